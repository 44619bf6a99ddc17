"""The reason why no fitting deal makes a claim true."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cluesat.deduction.conditions import NEVER, Condition
from cluesat.deduction.effort import TooHard, one_budget, top_up
from cluesat.deduction.explain.cores import core_of, fitting_deal
from cluesat.deduction.explain.proof import MOST_SPLITS, Prover, trace
from cluesat.deduction.explain.sentences import TOO_MANY_CASES, Narrator
from cluesat.deduction.explain.steps import MAY_BE_SPARE, Step, Steps
from cluesat.deduction.facts import game_facts
from cluesat.deduction.grid import Grid, Inference, settled
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.notebook import Notebook, condition_for, deal_meeting, perfected
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.deduction.sat.backbone import Backbone
from cluesat.model.budget import Budget, OverBudget
from cluesat.model.game import Game
from cluesat.notation.checks import scene_of
from cluesat.notation.query import Claim, claim_from, write_query

NEVER_TRUE = "It denies an event that says nothing about any card, or needs a show that no player could have made."


@dataclass(frozen=True)
class Disproof(Steps):
    """Why a claim is impossible. If it is `possible` after all, the steps give a deal in which it is true."""

    claim: str
    possible: bool
    events: list[int]
    """Enough to rule it out. None can be left out, unless the first step says so."""
    steps: list[str]
    depths: list[int] = field(repr=False)


def why_not(notebook: Notebook, claim: Claim) -> Disproof:
    """Explain why no fitting deal makes a claim true. For why it is proved, ask about `~claim`."""
    notebook = perfected(notebook)
    game = notebook.game
    query = claim_from(claim, scene_of(game))
    words = write_query(query, game.table)
    condition = condition_for(notebook, query)
    events: list[int] = []
    with one_budget() as budget:
        if deal := deal_meeting(notebook, condition):
            lines = [(0, "Nothing rules it out: it is true in this deal, which fits every event.")]
            lines += [(1, hand) for hand in Narrator(game).hands(deal)]
        else:
            try:
                events, lines = _disproof(game, condition, budget)
            except OverBudget:
                raise TooHard("the claim is impossible, but the reason is too tangled to give") from None
            lines.append((0, f"So this cannot be true: {words}."))
    steps = [step for _, step in lines]
    return Disproof(words, bool(deal), events, steps, [depth for depth, _ in lines])


def _disproof(game: Game, condition: Condition, budget: Budget) -> tuple[list[int], list[Step]]:
    if condition == NEVER:
        return [], [(0, NEVER_TRUE)]
    layout = layout_of(game.table)
    set_up, *events = game_facts(game, layout)
    core = core_of(events, lambda some: not fitting_deal(layout, [set_up, *some], budget, condition))
    top_up(budget)
    grid = settled(layout, [set_up, *core.events], CLAUSES.functions, budget)
    narrator = Narrator(game)
    cases = _Cases(grid, narrator)
    start = condition if condition.needs_all else Condition(True, parts=(condition,))
    refutation = list(cases.refuted(start, label=""))
    chain, _ = trace(grid.steps, cases.marks_used)
    lines = [] if core.minimal else [(0, MAY_BE_SPARE)]
    lines += [(0, f"{narrator.step(step)}.") for step in chain]
    return [facts.event for facts in core.events], [*lines, *refutation]


class _Cases:
    """Splits a claim into cases, until each is a supposition about cells that fails by itself."""

    def __init__(self, grid: Grid, narrator: Narrator) -> None:
        self._grid = grid
        self._narrator = narrator
        self._backbone = Backbone(grid.layout)
        self._prover = Prover()
        self._splits = 0
        self.marks_used = 0

    def refuted(self, case: Condition, label: str) -> Iterator[Step]:
        """The case needs all."""
        grid = self._grid
        claim = self._narrator.claim
        depth = label.count(".") + bool(label)
        _, holds, lacks, choices = case
        opening = f"Case {label}: {claim(holds, lacks)}." if label else f"Suppose that {claim(holds, lacks)}."
        if both := holds & lacks:
            yield from [
                (depth, opening),
                (depth + 1, f"It cannot be both so and not so that {claim(both & -both, 0)}."),
            ]
        elif against := (holds & grid.no) | (lacks & grid.yes):
            cell = against & -against
            self.marks_used |= cell
            yield from [
                (depth, opening),
                (depth + 1, f"But {claim(cell & grid.yes, cell & grid.no)}, so that cannot be."),
            ]
        elif deal := self._backbone.deal_meeting(grid, Condition(True, holds, lacks)):
            unmet = min((choice for choice in choices if not choice.is_met_by(deal)), key=_ways_to_meet)
            if holds | lacks:
                yield depth, opening
            elif label:
                yield depth, f"Case {label} has cases of its own."
            yield from self._split(case, unmet, label, depth + bool(holds | lacks or label))
        else:
            proof = self._prover.refute(grid, Inference(SEARCH, holds & grid.unknown, lacks & grid.unknown))
            self.marks_used |= proof.because
            yield from self._narrator.refutation(proof, label)

    def _split(self, case: Condition, choice: Condition, label: str, depth: int) -> Iterator[Step]:
        ways = list(choice.ways())
        self._splits += len(ways)
        if self._splits > MOST_SPLITS + len(ways):
            yield depth, TOO_MANY_CASES
            return
        yield (
            depth,
            f"The claim {'also ' if case.holds | case.lacks else ''}needs one of {len(ways):,} things. Take each case.",
        )
        others = tuple(other for other in case.parts if other is not choice)
        for number, way in enumerate(ways, 1):
            narrower = Condition(True, case.holds | way.holds, case.lacks | way.lacks, way.parts + others)
            yield from self.refuted(narrower, f"{label}.{number}" if label else str(number))


def _ways_to_meet(choice: Condition) -> int:
    return choice.holds.bit_count() + choice.lacks.bit_count() + len(choice.parts)
