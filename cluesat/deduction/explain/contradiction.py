"""When no deal fits: which events are at odds, and which one to correct."""

from collections.abc import Sequence
from dataclasses import replace

from cluesat.deduction.effort import allowance, one_budget, top_up
from cluesat.deduction.explain.cores import core_of, fitting_deal
from cluesat.deduction.explain.outline import ends_of, numbers_told
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.facts import Facts, event_facts, game_facts, set_up_facts
from cluesat.deduction.layout import layout_of
from cluesat.errors import Contradiction
from cluesat.model.budget import OverBudget
from cluesat.model.game import Game
from cluesat.model.words import counted, visible
from cluesat.notation.lines import write_event


def check_fits(game: Game) -> bool:
    """Raise Contradiction if no deal fits the game. False if it would take too long to tell."""
    layout = layout_of(game.table)
    with one_budget() as budget:
        try:
            deal = fitting_deal(layout, game_facts(game, layout), budget)
        except OverBudget:
            return False
        if not deal:
            raise diagnose(game)
    return True


def diagnose(game: Game) -> Contradiction:
    """The error for a game that no deal fits."""
    layout = layout_of(game.table)
    set_up, *events = game_facts(game, layout)
    budget = allowance()

    def fit(some: Sequence[Facts]) -> bool:
        return bool(fitting_deal(layout, [set_up, *some], budget))

    found = core_of(events, lambda some: not fit(some))
    core = [facts.event for facts in found.events]
    if not core:
        cause = "the cards that you see leave no card of some category for the envelope"
        return Contradiction(f"no deal fits the set-up: {cause}", game=game)
    complete = found.minimal
    cures: list[int] = []
    if not complete:
        budget.left = 0  # There are too many events to try each, so the cures get only what every task is sure of.
    top_up(budget)
    try:
        for number in reversed(core):  # The last is the likeliest.
            if fit(events[: number - 1] + events[number:]):
                cures.insert(0, number)
    except OverBudget:
        complete = False
    where = f"{visible(game.origins[core[-1] - 1])}: " if core[-1] <= len(game.origins) else ""
    return Contradiction(
        f"{where}no deal fits: {_conflict_told(game, core, cures, complete)}", core, cures, complete, game
    )


def _fault_of(game: Game, number: int) -> str:
    """Say why one event cannot be true by itself, and if it is simple, where the set-up puts its cards."""
    layout = layout_of(game.table)
    set_up = set_up_facts(game, layout)
    facts = event_facts(game.events[number - 1], number, layout)
    if 0 in facts.shows or any(not row & ~facts.lacks for row in layout.rows.values()):
        return "No player is left who could have shown the card"
    placed_elsewhere = layout.cards_in(facts.holds & ~set_up.holds) * layout.spread
    held = set_up.holds & (facts.lacks | placed_elsewhere)
    lacked = 0 if held else set_up.lacks & facts.holds
    for clue in facts.clues + facts.shows:
        if not clue & ~set_up.lacks:
            lacked |= clue
        elif not layout.cards_in(clue) & ~layout.cards_in(set_up.holds & ~clue):
            held |= set_up.holds & layout.cards_in(clue) * layout.spread
    where = f", in which {Narrator(game).claim(held, lacked)}" if held or lacked else ""
    return f"It goes against the set-up{where}"


def _other_sizes_would_fit(game: Game) -> bool:
    """If the larger hands of an even deal went to other players."""
    table = game.table
    stated = [size for size in table.sizes if size is not None]
    if not stated or max(stated) - min(stated) != 1:
        return False
    unsized = replace(game, table=replace(table, sizes=(None,) * len(table.players)))
    layout = layout_of(unsized.table)
    try:
        return bool(fitting_deal(layout, game_facts(unsized, layout), allowance()))
    except OverBudget:
        return False


def _conflict_told(game: Game, core: Sequence[int], cures: Sequence[int], complete: bool) -> str:
    """The events that are at odds, a line each, and which one to correct."""
    last = core[-1]
    if not complete:
        lines = [f"there is a mistake by event {last}. These events cannot all be true, though some may play no part:"]
    elif len(core) == 1:
        lines = [f"event {last} cannot be true. {_fault_of(game, last)}:"]
    else:
        lines = [f"event {last} cannot be true. These events cannot all be true:"]
    first, left_out, final = ends_of(core)
    lines += [_event_line(game, number, last) for number in first]
    if left_out:
        lines.append(f"  ... and {counted(left_out, 'event')} between, which --json and the error's .events list ...")
    lines += [_event_line(game, number, last) for number in final]
    if cures:
        lines.append(f"Correcting event {numbers_told(cures, 'or')} alone would cure it.")
    elif complete:
        lines.append("No single event would cure it: the set-up is wrong, or more than one event is.")
    if complete and _other_sizes_would_fit(game):
        lines.append("With other hand sizes every event could be true, so check who holds how many cards.")
    if not complete:
        lines.append("To narrow it down further, or to find every cure, would take too long.")
    return "\n".join(map(visible, lines))


def _event_line(game: Game, number: int, last: int) -> str:
    line = f"  {number:>{len(str(last))}}. {write_event(game.events[number - 1], game.table)}"
    if number > len(game.origins):
        return line
    place_in_file = game.origins[number - 1].rpartition(", ")[2]
    return f"{line}  ({place_in_file})"
