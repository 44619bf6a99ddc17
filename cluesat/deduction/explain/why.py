"""The reason for any cell."""

from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from cluesat.deduction.explain.contradiction import check_fits
from cluesat.deduction.explain.cores import fitting_deal, minimal
from cluesat.deduction.explain.proof import Prover, trace
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Inference, settled
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH, Level
from cluesat.deduction.marks import Mark, Value
from cluesat.deduction.notebook import Notebook, engine_of, perfected
from cluesat.deduction.rules import RULES
from cluesat.deduction.sat.backbone import Backbone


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
    """Explain one cell, at the notebook's level."""
    engine = engine_of(notebook)
    if notebook.level is not Level.PERFECT:
        check_fits(notebook.game)
    mark, layout = notebook[card, place], engine.layout
    cell = layout.at(mark.place, [mark.card])
    if mark.turn is None:
        return _why_unknown(notebook, mark, cell)

    holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
    set_up, *events = engine.facts[: mark.turn + 1]
    follows = partial(_follows, layout, set_up, holds, lacks)
    level = next(level for level in Level if level is notebook.level or follows(level, events))
    core = minimal(events, partial(follows, level))

    grid, narrator = settled(layout, [set_up, *core], RULES[level]), Narrator(notebook.game)
    proof = Prover().refute(grid, Inference(SEARCH, lacks, holds)) if cell & grid.unknown else None
    chain, _ = trace(grid.steps, proof.because if proof else cell)
    told = [(0, f"{narrator.step(step)}.") for step in chain]
    if proof:
        told += [*narrator.refutation(proof), (0, f"So {narrator.claim(holds, lacks)}.")]
    premises = layout.names(sum(step.holds | step.lacks for step in chain) & ~cell)
    turns, steps, depths = [facts.turn for facts in core], [step for _, step in told], [depth for depth, _ in told]
    return Explanation(mark.card, mark.place, mark.value, level, mark.turn, turns, steps, depths, premises)


def _follows(layout: Layout, set_up: Facts, holds: int, lacks: int, level: Level, events: list[Facts]) -> bool:
    if level is Level.PERFECT:
        return not fitting_deal(layout, [set_up, *events, Facts(0, lacks, holds)])
    return not settled(layout, [set_up, *events], RULES[level]).unknown & (holds | lacks)


def _why_unknown(notebook: Notebook, mark: Mark, cell: int) -> Explanation:
    grid = engine_of(perfected(notebook)).grid
    layout, narrator = grid.layout, Narrator(notebook.game)
    unknown = partial(Explanation, mark.card, mark.place, "unknown", None, None, [])
    if not cell & grid.unknown:
        set_up, *events = engine_of(notebook).facts
        holds, lacks = cell & grid.yes, cell & grid.no
        level = next(level for level in Level if _follows(layout, set_up, holds, lacks, level, events))
        steps = [
            f"The rules of level {notebook.level} do not settle this cell.",
            f"Level {level} does: {narrator.claim(holds, lacks)}. Ask at that level for the reason.",
        ]
        return unknown(steps, [0, 0])
    backbone = Backbone(layout)
    first = backbone.find(grid, cell, cell)
    elsewhere = layout.row(cell) & grid.unknown & ~cell
    second = backbone.find(grid, elsewhere & -elsewhere, first & ~cell)
    told = [(0, "Nothing settles this cell: both of these deals fit every event.")]
    for deal, which in ((first, "one"), (second, "the other")):
        told.append((0, f"In {which}, {narrator.claim(cell & deal, cell & ~deal)}:"))
        columns = [deal & layout.cards << shift for shift in layout.shifts]
        told += [
            (1, f"{layout.place_name(cells)}: {', '.join(layout.card_names(cells))}.") for cells in columns if cells
        ]
    deals = [dict(layout.names(deal)) for deal in (first, second)]
    return unknown([step for _, step in told], [depth for depth, _ in told], [], deals)
