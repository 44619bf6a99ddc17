"""A game's formula in the DIMACS format, which other SAT solvers and model counters read."""

from cluesat.deduction.cnf import Clause, Formula
from cluesat.deduction.layout import layout_of
from cluesat.model.events import Game
from cluesat.notation.names import written


def write_dimacs(game: Game) -> str:
    """Return a game's formula as DIMACS. Its models, projected on the named variables, are the deals that fit."""
    formula = Formula(game, "seqcounter")
    layout = layout_of(game.table)
    set_up = "what is seen from the start" if game.table.face_up else "my hand"
    sections: dict[str, list[Clause]] = {}
    for origin, clause in zip(formula.origins, formula.clauses, strict=True):
        if origin.event is None:
            comment = "one place a card, one answer a category, and the hand sizes"
        elif origin.event == 0:
            comment = set_up
        else:
            comment = str(origin)
        sections.setdefault(comment, []).append(clause)
    sections.get(set_up, []).sort(key=lambda unit: (unit[0] < 0, abs(unit[0])))  # Its ticks come first.
    lines = ["c t pmc", f"c A game of Clue. Variables 1 to {layout.size} are cells; the rest count cards."]
    for variable, (card, place) in enumerate(layout.names(layout.cells), 1):
        lines.append(f"c var {variable} {written(place)} has {written(card)}")
    lines.append(f"p cnf {formula.nv} {len(formula.clauses)}")
    lines.append(f"c p show {' '.join(map(str, range(1, layout.size + 1)))} 0")
    for comment, section in sections.items():
        lines += [f"c {comment}", *(" ".join(map(str, [*clause, 0])) for clause in section)]
    return "\n".join(lines) + "\n"
