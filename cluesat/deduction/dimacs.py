"""A game as plain DIMACS CNF, for any SAT solver or model counter."""

from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.sat.encoding import clauses, counting_clauses, last_variable
from cluesat.model.game import Game
from cluesat.notation.lines import write_event
from cluesat.notation.names import written


def write_dimacs(game: Game) -> str:
    """The formula whose models, projected on the named variables, are the deals that fit the game."""
    layout = layout_of(game.table)
    rules = counting_clauses(layout, "seqcounter")
    sections = [("one place a card, one answer a category, and the hand sizes", rules)]
    for facts in game_facts(game, layout):
        if facts.event:
            told = f"event {facts.event}: {write_event(game.events[facts.event - 1], game.table)}"
        else:
            told = "what is seen from the start" if game.table.face_up else "my hand"
        sections.append((told, list(clauses(facts))))
    lines = ["c t pmc", f"c A game of Clue. Variables 1 to {layout.size} are cells; the rest count cards."]
    for variable, (card, place) in enumerate(layout.names(layout.cells), 1):
        lines.append(f"c var {variable} {written(place)} has {written(card)}")
    lines.append(f"p cnf {last_variable(layout, 'seqcounter')} {sum(len(found) for _, found in sections)}")
    lines.append(f"c p show {' '.join(map(str, range(1, layout.size + 1)))} 0")
    for comment, found in sections:
        if found:
            lines += [f"c {comment}", *(" ".join(map(str, [*clause, 0])) for clause in found)]
    return "\n".join(lines) + "\n"
