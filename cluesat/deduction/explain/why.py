"""The reason for any cell."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from cluesat.deduction.explain.contradiction import check_fits
from cluesat.deduction.explain.cores import fitting_deal, minimal
from cluesat.deduction.explain.proof import Prover, trace
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Inference, settled
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import SEARCH, Level
from cluesat.deduction.marks import Mark, Value
from cluesat.deduction.notebook import Notebook, perfected, snapshot
from cluesat.deduction.rule_sets import PERFECT, RuleSet, rule_set, up_to
from cluesat.deduction.sat.backbone import Backbone
from cluesat.model.bits import lowest


@dataclass(frozen=True)
class Explanation:
    """Why a cell has its mark, or why it has none."""

    card: str
    place: str
    mark: Value
    level: Level | None
    """The lowest level that has the mark by `turn`."""
    turn: int | None
    """The first event after which the notebook has the mark."""
    events: list[int]
    """Enough for that level to make the mark; none can be left out. The set-up is always assumed."""
    steps: list[str]
    depths: list[int] = field(repr=False)
    """How far each step is nested in suppositions and cases."""
    premises: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """The other marked cells that the steps rest on."""
    deals: list[dict[str, str]] = field(default_factory=list, repr=False)
    """For a cell that nothing settles, a fitting deal that holds it and one that does not."""

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat why --json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        return "\n".join("  " * depth + step for depth, step in zip(self.depths, self.steps, strict=True))

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def why(notebook: Notebook, card: str, place: str) -> Explanation:
    """Explain one cell, by the notebook's own rules."""
    notebook = snapshot(notebook)
    game = notebook.game
    if notebook.rules != PERFECT:
        check_fits(game)
    mark = notebook[card, place]
    layout = layout_of(game.table)
    cell = layout.at(mark.place, [mark.card])
    if mark.turn is None:
        return _why_unknown(notebook, mark, cell)

    holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
    set_up, *events = game_facts(replace(game, events=game.events[: mark.turn]), layout)
    follows = partial(_follows, layout, set_up, holds, lacks)
    easiest_first = (up_to(notebook.rules, level) for level in Level)
    rules = next(rules for rules in easiest_first if rules == notebook.rules or follows(rules, events))
    core = minimal(events, partial(follows, rules))

    grid = settled(layout, [set_up, *core], rules.functions)
    proof = Prover().refute(grid, Inference(SEARCH, lacks, holds)) if cell & grid.unknown else None
    chain, _ = trace(grid.steps, proof.because if proof else cell)
    narrator = Narrator(game)
    told = [(0, f"{narrator.step(step)}.") for step in chain]
    if proof:
        told += [*narrator.refutation(proof), (0, f"So {narrator.claim(holds, lacks)}.")]
    return Explanation(
        mark.card,
        mark.place,
        mark.value,
        rules.level,
        mark.turn,
        events=[facts.event for facts in core],
        steps=[step for _, step in told],
        depths=[depth for depth, _ in told],
        premises=layout.names(sum(step.holds | step.lacks for step in chain) & ~cell),
    )


def _follows(layout: Layout, set_up: Facts, holds: int, lacks: int, rules: RuleSet, events: list[Facts]) -> bool:
    if rules.level is Level.PERFECT:
        return not fitting_deal(layout, [set_up, *events, Facts(0, lacks, holds)])
    return not settled(layout, [set_up, *events], rules.functions).unknown & (holds | lacks)


def _why_unknown(notebook: Notebook, mark: Mark, cell: int) -> Explanation:
    view = perfected(notebook).view
    layout = view.layout
    narrator = Narrator(notebook.game)
    unknown = partial(Explanation, mark.card, mark.place, "unknown", None, None, [])
    set_up, *events = game_facts(notebook.game, layout)
    if not cell & view.unknown:
        holds, lacks = cell & view.yes, cell & view.no
        level = next(level for level in Level if _follows(layout, set_up, holds, lacks, rule_set(level), events))
        steps = [
            f"The rules of level {notebook.rules} do not settle this cell.",
            f"Level {level} does: {narrator.claim(holds, lacks)}. Ask at that level for the reason.",
        ]
        return unknown(steps, [0, 0])
    grid = settled(layout, [set_up, *events, Facts(0, view.yes, view.no)], ())
    backbone = Backbone(layout)
    first = backbone.find(grid, cell, cell)
    elsewhere = layout.row(cell) & view.unknown & ~cell
    second = backbone.find(grid, lowest(elsewhere, 1), first & ~cell)
    told = [(0, "Nothing settles this cell: both of these deals fit every event.")]
    for deal, which in ((first, "one"), (second, "the other")):
        told.append((0, f"In {which}, {narrator.claim(cell & deal, cell & ~deal)}:"))
        for place, column in layout.columns.items():
            if deal & column:
                told.append((1, f"{place}: {', '.join(layout.card_names(deal & column))}."))
    deals = [dict(layout.names(deal)) for deal in (first, second)]
    return unknown([step for _, step in told], [depth for depth, _ in told], [], deals)
