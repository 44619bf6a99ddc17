"""The ticks, crosses and open clues that the rules work on, and the steps that led to them.

In SAT terms a grid is a partial assignment with its trail, and the clauses that it does not yet satisfy. `Grid.settle`
propagates: it runs the rules until nothing new follows, and raises `Clash` at a conflict.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from cluesat.deduction.facts import Facts, position_facts, taken_alone
from cluesat.deduction.layout import Layout, View
from cluesat.deduction.levels import SEEN, RuleInfo
from cluesat.model.limits import STEPS_A_CLUE, STEPS_A_MARK, STEPS_A_SETTLING, STEPS_AN_EVENT, Budget, allowance

MANY_CLUES = 40
"""With more clues than this, it pays to work out which of them need no second look."""


class Derivation(NamedTuple):
    """Some marks that one rule gives. Each set of cells is an integer, as `layout.py` lays them out.

    Attributes:
        rule: The rule that gives them.
        holds: The cells to tick.
        lacks: The cells to cross out.
        because: The marked cells that the rule used.
        events: The numbers of the events whose clues it used.
    """

    rule: RuleInfo
    holds: int = 0
    lacks: int = 0
    because: int = 0
    events: tuple[int, ...] = ()


class HittingSet(NamedTuple):
    """A few cells that between them meet all of a hand's clues but the fresh ones, or 0 if none were found."""

    cells: int
    retry_at: int
    """How many clues the grid must have before it is worth looking again."""


class Clash(Exception):
    """A conflict: a derivation goes against a mark, so no deal fits."""

    def __init__(self, inference: Derivation) -> None:
        self.inference = inference


RuleFunction = Callable[["Grid"], Iterator[Derivation]]


class Grid:
    """All that is known about the cells. `steps` has each derivation that added a mark, cut down to its new marks."""

    __slots__ = (
        "_settled_by",
        "budget",
        "clues",
        "fresh",
        "hitting_sets",
        "layout",
        "newly_marked",
        "no",
        "steps",
        "unknown",
        "wide",
        "wrong",
        "yes",
    )  # fmt: skip

    def __init__(self, layout: Layout, budget: Budget | None = None) -> None:
        self.layout = layout
        self.budget = budget or allowance()
        """What the rules and the solver may still spend on this grid and its copies."""
        self.yes = self.no = 0
        self.unknown = layout.cells
        self.clues: dict[int, int] = {}
        """The cells of each clue that no tick explains yet, and the first event that gave it.

        Those of a clue's cells that are not crossed out all lie in one column.
        """
        self.wide: dict[int, int] = {}
        """The same for each clause over several columns. It joins the clues once only one of them could meet it."""
        self.wrong: dict[int, int] = {}
        """The same for each wrong accusation that no cross explains yet."""
        self.steps: list[Derivation] = []
        self.newly_marked = layout.cells
        """The cells marked since the grid was last settled."""
        self.fresh: list[int] = []
        """The clues, wide clauses and wrong accusations that were added since then."""
        self.hitting_sets: dict[int, HittingSet] = {}
        """The hitting set of each hand, keyed by its cells. They are kept only where clues are many."""
        self._settled_by: Sequence[RuleFunction] = ()

    @classmethod
    def from_view(cls, view: View) -> "Grid":
        """Return a grid that the same deals fit. It knows nothing of how its marks were made."""
        grid = cls(view.layout)
        grid.observe(position_facts(view.layout, view.yes, view.no, view.needs))
        return grid

    def copy(self) -> "Grid":
        twin = Grid(self.layout, self.budget)
        twin.yes, twin.no, twin.unknown = self.yes, self.no, self.unknown
        twin.clues, twin.wrong, twin.steps = dict(self.clues), dict(self.wrong), list(self.steps)
        twin.wide = dict(self.wide)
        twin.newly_marked = self.newly_marked
        twin.fresh = list(self.fresh)
        twin.hitting_sets = dict(self.hitting_sets)
        twin._settled_by = self._settled_by
        return twin

    def observe(self, facts: Facts, with_clues: bool = True) -> bool:
        """Write down what an event says, and return whether any of it is new."""
        event, holds, lacks, _, _, wide, _, _ = facts
        if 0 in wide:  # No player could have shown the card, or a claim denies itself.
            raise Clash(Derivation(SEEN, events=(event,)))
        news = bool((holds & ~self.yes) | (lacks & ~self.no)) and self.mark(Derivation(SEEN, holds, lacks, 0, (event,)))
        return (with_clues and self.note_clues(facts)) or news

    def note_clues(self, facts: Facts) -> bool:
        """Write down an event's clues, wide clauses and wrong accusations, and return whether any is new."""
        event, _, _, clues, wrong, wide, _, _ = facts
        news = False
        for cells in clues:
            if not cells & self.yes and cells not in self.clues:
                self.clues[cells] = event
                self.fresh.append(cells)
                news = True
        for cells in wrong:
            if not cells & self.no and cells not in self.wrong:
                self.wrong[cells] = event
                self.fresh.append(cells)
                news = True
        for cells in wide:
            if not cells & self.yes and cells not in self.wide:
                self.wide[cells] = event
                self.fresh.append(cells)
                if self.layout.in_one_column(cells & self.unknown):
                    self.clues.setdefault(cells, event)
                news = True
        return news

    def _add_clues_among(self, wide: Iterable[int]) -> None:
        """Make a clue of each of these clauses that only a single place could meet. The oldest clue stays first."""
        in_one_column = self.layout.in_one_column
        confined = [cells for cells in wide if cells not in self.clues and in_one_column(cells & self.unknown)]
        if confined:
            self.budget.left -= 2 * STEPS_A_CLUE * len(self.clues)
            clues = self.clues | {cells: self.wide[cells] for cells in confined}
            self.clues = dict(sorted(clues.items(), key=itemgetter(1)))
            self.fresh += confined

    def mark(self, inference: Derivation) -> bool:
        """Make a derivation's marks, and return whether any is new. Raise Clash if one goes against a mark."""
        rule, holds, lacks, because, events = inference
        if holds & self.no or lacks & self.yes:
            raise Clash(inference)
        new = (holds | lacks) & self.unknown
        if not new:
            return False
        if new != holds | lacks:
            inference = Derivation(rule, holds & new, lacks & new, because, events)
        self.steps.append(inference)
        return self.write(holds, lacks)

    def write(self, holds: int, lacks: int) -> bool:
        """Make marks that are known to be true, without keeping a reason. Return whether any is new."""
        new = (holds | lacks) & self.unknown
        if not new:
            return False
        self.yes |= holds
        self.no |= lacks
        self.unknown ^= new
        self.newly_marked |= new
        if holds & new and self.clues:
            self.clues = self._without(self.clues, holds)
        if self.wrong and lacks & new & self.layout.envelope:
            self.wrong = self._without(self.wrong, lacks)
        if self.wide:
            if holds & new:
                self.wide = self._without(self.wide, holds)
            if crosses := lacks & new:
                self.budget.left -= 2 * STEPS_A_CLUE * len(self.wide)
                self._add_clues_among([cells for cells in self.wide if cells & crosses])
        return True

    def _without(self, told: dict[int, int], marked: int) -> dict[int, int]:
        """Return the clauses that these marks do not satisfy. The dict is new, as a rule may be reading the old."""
        if len(told) > MANY_CLUES:
            self.budget.left -= 2 * STEPS_A_CLUE * len(told)  # Not `spend`: a mark that is proved is always made.
        return {cells: event for cells, event in told.items() if not cells & marked}

    def unchecked(self, told: dict[int, int]) -> Iterable[int]:
        """Return those of `clues`, or of `wrong`, that may say more than they did when the grid was last settled."""
        if len(told) <= MANY_CLUES:
            return told
        if self.newly_marked:
            self.budget.spend(2 * STEPS_A_CLUE * len(told))
            return told
        return [cells for cells in dict.fromkeys(self.fresh) if cells in told]

    def settle(self, rules: Sequence[RuleFunction]) -> None:
        """Run the rules until nothing new follows, going back to the easiest after any progress."""
        if rules is not self._settled_by:
            self._settled_by = rules
            self.newly_marked = self.layout.cells
        progress = True
        while progress:
            progress = False
            for rule in rules:
                for inference in rule(self):
                    progress |= self.mark(inference)
                if progress:
                    break
        self.newly_marked = 0
        self.fresh.clear()

    def still_wide(self) -> dict[int, int]:
        """Return those of `wide` that several places could still meet."""
        self.budget.left -= 2 * STEPS_A_CLUE * len(self.wide)
        return {cells: event for cells, event in self.wide.items() if cells not in self.clues}

    def needs(self) -> list[int]:
        """List the open clauses, each as a set of cells of which a deal must hold one.

        A wrong accusation is one too: the envelope holds some card other than the accused ones. Only those of
        `wide` can span several columns.
        """
        possible = self.yes | self.unknown
        needs = [cells & possible for cells in self.clues]
        if self.wide:
            needs += [cells & possible for cells in self.still_wide()]
        if self.wrong:
            answers = self.layout.envelope & possible
            needs += [answers ^ cells for cells in self.wrong]
        return needs


def settled(
    layout: Layout, facts: Sequence[Facts], rules: Sequence[RuleFunction], budget: Budget | None = None
) -> Grid:
    """Return the grid that some facts give when they are all taken at once."""
    grid = Grid(layout, budget)
    grid.budget.spend(STEPS_A_SETTLING + STEPS_AN_EVENT * len(facts))
    for one in taken_alone(facts):
        grid.observe(one)
    grid.settle(rules)
    grid.budget.spend(STEPS_A_MARK * len(grid.steps))
    return grid
