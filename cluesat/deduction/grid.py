"""The ticks, crosses and open clues that the rules work on, and the steps that led to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cluesat.deduction.facts import Facts
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEEN, Rule
from cluesat.deduction.view import View


class Inference(NamedTuple):
    """Some marks, the rule that gives them, and the marked cells and the clues that it used."""

    rule: Rule
    holds: int = 0
    lacks: int = 0
    because: int = 0
    events: tuple[int, ...] = ()


class Clash(Exception):
    """An inference goes against a mark, so no deal fits."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference


RuleFunction = Callable[["Grid"], Iterator[Inference]]


class Grid:
    """What is known. `steps` holds each inference that added a mark, cut down to the marks that were new."""

    __slots__ = ("clues", "layout", "no", "steps", "unknown", "wrong", "yes")

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.yes = self.no = 0
        self.unknown = layout.cells
        self.clues: dict[int, int] = {}
        """The cells of each clue that no tick explains yet, and the first event that gave it."""
        self.wrong: dict[int, int] = {}
        """The same for each wrong accusation that no cross explains yet."""
        self.steps: list[Inference] = []

    @classmethod
    def from_view(cls, view: View) -> "Grid":
        """A grid that the same deals fit. It knows nothing of how its marks were made."""
        grid = cls(view.layout)
        grid.observe(Facts(0, view.yes, view.no, view.needs))
        return grid

    def copy(self) -> "Grid":
        twin = Grid(self.layout)
        twin.yes, twin.no, twin.unknown = self.yes, self.no, self.unknown
        twin.clues, twin.wrong, twin.steps = dict(self.clues), dict(self.wrong), list(self.steps)
        return twin

    def observe(self, facts: Facts) -> bool:
        """Write down what an event says. True if any of it is news."""
        event, holds, lacks, clues, wrong = facts
        news = bool((holds & ~self.yes) | (lacks & ~self.no)) and self.mark(Inference(SEEN, holds, lacks, 0, (event,)))
        for cells in clues:
            if not cells & self.yes and cells not in self.clues:
                self.clues[cells] = event
                news = True
        if wrong and not wrong & self.no and wrong not in self.wrong:
            self.wrong[wrong] = event
            news = True
        return news

    def mark(self, inference: Inference) -> bool:
        """Make the marks. True if any is new."""
        rule, holds, lacks, because, events = inference
        if holds & self.no or lacks & self.yes:
            raise Clash(inference)
        new = (holds | lacks) & self.unknown
        if not new:
            return False
        if new != holds | lacks:
            inference = Inference(rule, holds & new, lacks & new, because, events)
        self.steps.append(inference)
        self.yes |= holds
        self.no |= lacks
        self.unknown ^= new
        if holds and self.clues:
            self.clues = {cells: event for cells, event in self.clues.items() if not cells & holds}
        if lacks and self.wrong:
            self.wrong = {cells: event for cells, event in self.wrong.items() if not cells & lacks}
        return True

    def settle(self, rules: Sequence[RuleFunction]) -> None:
        """Run the rules until nothing new follows, going back to the easiest after any progress."""
        progress = True
        while progress:
            progress = False
            for rule in rules:
                for inference in rule(self):
                    progress |= self.mark(inference)
                if progress:
                    break

    def needs(self) -> list[int]:
        """Sets of open cells, each in one column, that a deal must all meet.

        A wrong accusation is one too: the envelope holds some card other than its three.
        """
        needs = [cells & ~self.no for cells in self.clues]
        return needs + [self.layout.envelope & ~cells & ~self.no for cells in self.wrong]


def settled(layout: Layout, facts: Iterable[Facts], rules: Sequence[RuleFunction]) -> Grid:
    """The grid that some facts give, all at once."""
    grid = Grid(layout)
    for one in facts:
        grid.observe(one)
    grid.settle(rules)
    return grid
