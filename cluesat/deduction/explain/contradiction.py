"""When no deal fits: which events are at odds, and which one to correct."""

from collections.abc import Sequence

from cluesat.deduction.explain.cores import fitting_deal, minimal
from cluesat.deduction.facts import Facts, game_facts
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

    def fit(some: Sequence[Facts]) -> bool:
        return bool(fitting_deal(layout, [set_up, *some]))

    core = [facts.event for facts in minimal(events, lambda some: not fit(some))]
    if not core:
        return Contradiction("no deal fits the set-up: the hand leaves no card of some category for the envelope")
    cures = [number for number in core if fit(events[: number - 1] + events[number:])]
    where = f"{game.origins[core[-1] - 1]}: " if core[-1] <= len(game.origins) else ""
    return Contradiction(f"{where}no deal fits: {conflict_told(game, core, cures)}", core, cures)


def conflict_told(game: Game, core: Sequence[int], cures: Sequence[int]) -> str:
    """The events that are at odds, a line each, and which one to correct."""
    last = core[-1]
    against = "It goes against the set-up:" if len(core) == 1 else "These events cannot all be true:"
    lines = [f"event {last} cannot be true. {against}"]
    for number in core:
        line = f"  {number:>{len(str(last))}}. {write_event(game.events[number - 1], game.table)}"
        if number <= len(game.origins):
            place_in_file = game.origins[number - 1].rpartition(", ")[2]
            line += f"  ({place_in_file})"
        lines.append(line)
    if cures:
        lines.append(f"Correcting event {listed(cures, 'or')} alone would cure it.")
    else:
        lines.append("No single event would cure it: the set-up is wrong, or more than one event is.")
    return "\n".join(lines)
