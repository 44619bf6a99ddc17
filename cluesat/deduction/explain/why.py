"""The reason for any cell."""

from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import or_

from cluesat.deduction.effort import TooHard, one_budget, top_up
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.deduction.explain.cores import Core, core_of, fitting_deal
from cluesat.deduction.explain.proof import Prover, trace
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.explain.steps import MAY_BE_SPARE, Steps
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Inference, settled
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import SEARCH, Level
from cluesat.deduction.marks import Mark, Value
from cluesat.deduction.notebook import Notebook, perfected, snapshot
from cluesat.deduction.rule_sets import PERFECT, RuleSet, rule_set, up_to
from cluesat.deduction.sat.backbone import Backbone
from cluesat.model.bits import lowest
from cluesat.model.budget import Budget, OverBudget

ANY_EVENT_MAY_COUNT = "A rule of your own had a part in this. It may have read any event so far."


@dataclass(frozen=True)
class Explanation(Steps):
    """Why a cell has its mark, or why it has none."""

    card: str
    place: str
    mark: Value
    level: Level | None
    """The lowest level that has the mark by `turn`."""
    turn: int | None
    """The first event after which the notebook has the mark."""
    events: list[int]
    """Enough for that level to make the mark; the set-up is always assumed.

    None can be left out, unless the first step says so.
    """
    steps: list[str]
    depths: list[int] = field(repr=False)
    """How far each step is nested in suppositions and cases."""
    premises: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """The other marked cells that the steps rest on."""
    deals: list[dict[str, str]] = field(default_factory=list, repr=False)
    """For a cell that nothing settles, a fitting deal that holds it and one that does not."""


def why(notebook: Notebook, card: str, place: str) -> Explanation:
    """Explain one cell, by the notebook's own rules."""
    notebook = snapshot(notebook)
    mark = notebook[card, place]
    cell = layout_of(notebook.game.table).at(mark.place, [mark.card])
    with one_budget() as budget:
        if notebook.rules != PERFECT:
            check_fits(notebook.game)
            top_up(budget)
        try:
            explain = _why_unknown if mark.value == "unknown" else _why_marked
            return explain(notebook, mark, cell, budget)
        except OverBudget:
            raise TooHard(
                "the clues are too tangled to give the reason for this cell. Choose level counting, or an earlier event"
            ) from None


def _why_marked(notebook: Notebook, mark: Mark, cell: int, budget: Budget) -> Explanation:
    game = notebook.game
    layout = layout_of(game.table)
    holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
    set_up, *events = game_facts(replace(game, events=game.events[: mark.turn]), layout)
    follows = partial(_follows, layout, budget, set_up, holds, lacks)
    built_in = notebook.rules.built_in
    if notebook.rules.own and not (mark.rule in built_in.labels and follows(built_in, events)):
        return _why_by_own_rule(notebook, mark)
    easiest_first = (up_to(built_in, level) for level in Level)
    rules = next(rules for rules in easiest_first if rules == built_in or follows(rules, events))
    core = core_of(events, partial(follows, rules))

    top_up(budget)
    grid = settled(layout, [set_up, *core.events], rules.functions, budget)
    proof = Prover().refute(grid, Inference(SEARCH, lacks, holds)) if cell & grid.unknown else None
    chain, _ = trace(grid.steps, proof.because if proof else cell)
    if not core.minimal and not proof:
        used = {number for step in chain for number in step.events}
        excused = reduce(or_, (facts.excused for facts in core.events if facts.event in used), 0)
        core = Core([facts for facts in core.events if facts.event in used or facts.leaves & excused], minimal=False)
    narrator = Narrator(game)
    told = [] if core.minimal else [(0, MAY_BE_SPARE)]
    told += [(0, f"{narrator.step(step)}.") for step in chain]
    if proof:
        told += [*narrator.refutation(proof), (0, f"So {narrator.claim(holds, lacks)}.")]
    return Explanation(
        mark.card,
        mark.place,
        mark.value,
        rules.level,
        mark.turn,
        events=[facts.event for facts in core.events],
        steps=[step for _, step in told],
        depths=[depth for depth, _ in told],
        premises=layout.names(sum(step.holds | step.lacks for step in chain) & ~cell),
    )


def _why_by_own_rule(notebook: Notebook, mark: Mark) -> Explanation:
    """The way that the notebook went, as such a rule cannot say what it used."""
    needed = {(mark.card, mark.place)}
    chain: list[Mark] = []
    for earlier in reversed(notebook.marks):
        if (earlier.card, earlier.place) in needed:
            chain.insert(0, earlier)
            needed.update(() if earlier.rule == SEARCH.label else earlier.premises)
    narrator = Narrator(notebook.game)
    steps = [ANY_EVENT_MAY_COUNT, *(f"{narrator.last_step(one)}." for one in chain)]
    events = list(range(1, (mark.turn or 0) + 1))
    premises = [(one.card, one.place) for one in chain[:-1]]
    return Explanation(
        mark.card, mark.place, mark.value, mark.level, mark.turn, events, steps, [0] * len(steps), premises
    )


def _follows(
    layout: Layout, budget: Budget, set_up: Facts, holds: int, lacks: int, rules: RuleSet, events: list[Facts]
) -> bool:
    if rules.level is Level.PERFECT:
        return not fitting_deal(layout, [set_up, *events, Facts(0, lacks, holds)], budget)
    return not settled(layout, [set_up, *events], rules.functions, budget).unknown & (holds | lacks)


def _why_unknown(notebook: Notebook, mark: Mark, cell: int, budget: Budget) -> Explanation:
    unknown = partial(Explanation, mark.card, mark.place, "unknown", None, None, [])
    not_settled = f"The rules of level {notebook.rules} do not settle this cell."
    try:
        view = perfected(notebook).view
    except TooHard:
        return unknown([not_settled, "To find out whether level perfect does would take too long."], [0, 0])
    top_up(budget)
    layout = view.layout
    narrator = Narrator(notebook.game)
    set_up, *events = game_facts(notebook.game, layout)
    if not cell & view.unknown:
        holds, lacks = cell & view.yes, cell & view.no
        follows = partial(_follows, layout, budget, set_up, holds, lacks)
        level = next(level for level in Level if level is Level.PERFECT or follows(rule_set(level), events))
        steps = [
            not_settled,
            f"Level {level} does: {narrator.claim(holds, lacks)}. Ask at that level for the reason.",
        ]
        return unknown(steps, [0, 0])
    grid = settled(layout, [set_up, *events, Facts(0, view.yes, view.no)], (), budget)
    backbone = Backbone(layout)
    first = backbone.find(grid, cell, cell)
    elsewhere = layout.row(cell) & view.unknown & ~cell
    second = backbone.find(grid, lowest(elsewhere, 1), first & ~cell)
    told = [(0, "Nothing settles this cell: both of these deals fit every event.")]
    for deal, which in ((first, "one"), (second, "the other")):
        told.append((0, f"In {which}, {narrator.claim(cell & deal, cell & ~deal)}:"))
        told += [(1, hand) for hand in narrator.hands(deal)]
    deals = [dict(layout.names(deal)) for deal in (first, second)]
    return unknown([step for _, step in told], [depth for depth, _ in told], [], deals)
