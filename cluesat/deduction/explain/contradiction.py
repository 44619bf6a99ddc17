"""When no deal fits: which events are at odds, and which one to correct."""

from cluesat.deduction.explain.cores import fitting_deal, minimal
from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.errors import Contradiction
from cluesat.model.game import Game
from cluesat.model.words import listed
from cluesat.notation.lines import write_event


def check_fits(game: Game) -> None:
    """Raise Contradiction unless some deal fits the game."""
    layout = layout_of(game.table)
    if not fitting_deal(layout, game_facts(game, layout)):
        raise diagnose(game)


def diagnose(game: Game) -> Contradiction:
    """The error for a game that no deal fits."""
    layout = layout_of(game.table)
    set_up, *events = game_facts(game, layout)
    core = [facts.turn for facts in minimal(events, lambda some: not fitting_deal(layout, [set_up, *some]))]
    if not core:
        return Contradiction("no deal fits the set-up: the hand leaves no card of some category for the envelope")
    cures = [turn for turn in core if fitting_deal(layout, [set_up, *events[: turn - 1], *events[turn:]])]
    origins = dict(enumerate(game.origins, 1))
    last = core[-1]
    lines = [f"{origins[last]}: " if last in origins else ""]
    lines[0] += f"no deal fits: event {last} cannot be true. "
    lines[0] += "It goes against the set-up:" if len(core) == 1 else "These events cannot all be true:"
    for turn in core:
        where = f"  ({origins[turn].rpartition(', ')[2]})" if turn in origins else ""
        lines.append(f"  {turn:>{len(str(last))}}. {write_event(game.events[turn - 1], game.table)}{where}")
    if cures:
        lines.append(f"Correcting event {listed(cures, 'or')} alone would cure it.")
    else:
        lines.append("No single event would cure it: the set-up is wrong, or more than one event is.")
    return Contradiction("\n".join(lines), core, cures)
