"""Unsatisfiable cores: when no deal fits a game, which events are at odds, and which one to correct.

A core here is a set of events and not of clauses. `core_of` shrinks one by bisection until it is minimal, and
explanations use it too, to find the fewest events that force a mark. `diagnose` words a core as an error.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from cluesat.deduction.backbone import Backbone
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import ALWAYS, Condition, Facts, event_facts, facts_from, game_facts, set_up_facts
from cluesat.deduction.grid import Clash, settled
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.narrate import Narrator, ends_of, numbers_told
from cluesat.deduction.rule_sets import CLAUSES, PERFECT
from cluesat.errors import ClueError, Contradiction, RuleError
from cluesat.model.events import Game, Known
from cluesat.model.limits import Budget, OverBudget, allowance, one_budget, top_up
from cluesat.model.words import counted, visible
from cluesat.notation.lines import write_event

# Minimal cores


# When a long run of events are all needed, so most likely are those before. No budget is enough to try a huge core.
LONG_RUN = 40
HUGE_CORE = 2_000


class Core(NamedTuple):
    """Events that together force something. Unless it is `minimal`, some of them may not be needed."""

    events: list[Facts]
    minimal: bool


def fitting_deal(layout: Layout, facts: Sequence[Facts], budget: Budget, condition: Condition = ALWAYS) -> int:
    """Return some deal that fits the facts and meets the condition, or 0."""
    try:
        grid = settled(layout, facts, CLAUSES.functions, budget)
    except Clash:
        return 0
    return Backbone(layout).deal_meeting(grid, condition)


def core_of(events: Sequence[Facts], enough: Callable[[list[Facts]], bool]) -> Core:
    """Return events that are `enough`, of which none can be left out, and which end as early as possible.

    All the events together must be enough, and adding an event must never spoil that. Each member costs
    one bisection, so a long game is no slower than its logarithm.
    """
    firsts: dict[tuple[object, ...], Facts] = {}
    for facts in events:
        firsts.setdefault(facts[1:], facts)
    rest = list(firsts.values())
    needed: list[Facts] = []
    in_a_row = 0
    try:
        while rest:
            before = len(rest)
            _shorten(rest, needed, enough, last_is_likely=in_a_row > 1)
            in_a_row = in_a_row + 1 if len(rest) == before else 0
            if rest:
                needed.insert(0, rest.pop())
            if in_a_row > LONG_RUN and len(rest) > HUGE_CORE:
                break
    except OverBudget:
        pass
    return Core(rest + needed, minimal=not rest)


def _shorten(
    rest: list[Facts], needed: list[Facts], enough: Callable[[list[Facts]], bool], last_is_likely: bool
) -> None:
    """Cut `rest` to its shortest prefix that is enough with `needed`. It stays enough even if the budget runs out."""
    least = 0
    length = len(rest) - 1 if last_is_likely else len(rest) // 2
    while least < len(rest):
        if enough(rest[:length] + needed):
            del rest[length:]
        else:
            least = length + 1
        length = (least + len(rest)) // 2


# Diagnosing a game that no deal fits


NO_SUCH_DEAL = "No deal with this set-up makes it true"


def check_fits(game: Game) -> bool:
    """Raise Contradiction if no deal fits the game. Return False if it would take too long to tell, and else True."""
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
    """Return the error for a game that no deal fits, with its core and the events whose correction would cure it."""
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
    is_a_claim = isinstance(game.events[number - 1], Known)
    if 0 in facts.wide or any(not row & ~facts.lacks for row in layout.rows.values()):
        return NO_SUCH_DEAL if is_a_claim else "No player is left who could have shown the card"
    placed_elsewhere = layout.cards_in(facts.holds & ~set_up.holds) * layout.spread
    held = set_up.holds & (facts.lacks | placed_elsewhere)
    lacked = 0 if held else set_up.lacks & facts.holds
    for clue in facts.clues + facts.wide:
        if not clue & ~set_up.lacks:
            lacked |= clue
        elif not layout.cards_in(clue) & ~layout.cards_in(set_up.holds & ~clue):
            held |= set_up.holds & layout.cards_in(clue) * layout.spread
    where = f", in which {Narrator(game).claim(held, lacked)}" if held or lacked else ""
    return NO_SUCH_DEAL if is_a_claim and not where else f"It goes against the set-up{where}"


def _other_sizes_would_fit(game: Game) -> bool:
    """Return whether a deal would fit if the larger hands of an even deal had gone to other players."""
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
    """Describe the events that are at odds, a line each, and say which one to correct."""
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


# Feeding an engine, and finding what is to blame if its marks clash


def catch_up(engine: Engine, game: Game) -> None:
    """Give an engine the events of a game that it has not had yet, all on one budget."""
    layout = engine.layout
    with one_budget() as budget:
        try:
            if not engine.facts:
                engine.add(set_up_facts(game, layout), budget)
            for facts in facts_from(len(engine.facts), game, layout):
                engine.add(facts, budget)
        except Clash as clash:
            raise blame_for(clash, engine, game) from None


def blame_for(clash: Clash, engine: Engine, game: Game) -> ClueError:
    """Return the error for a clash. The events are to blame unless a deal fits them, and then a user's rule is."""
    if not engine.rules.own:
        return diagnose(game)
    perfect = Engine(engine.layout, PERFECT)
    try:
        catch_up(perfect, game)
    except ClueError as error:
        return error
    proved = perfect.grid
    own_labels = {rule.label for rule in engine.rules.own}
    own_steps = [step for step in [*engine.grid.steps, clash.inference] if step.rule.label in own_labels]
    unproved = [step for step in own_steps if step.holds & ~proved.yes or step.lacks & ~proved.no]
    false = [step for step in unproved if step.holds & proved.no or step.lacks & proved.yes]
    step = (false or unproved)[0]
    claim = Narrator(game).claim(step.holds, step.lacks)
    verdict = "is false" if false else "does not follow from the events"
    fault = f"the rule {step.rule.label} is not sound: it marked that {claim}, which {verdict}"
    clashed = f"The marks clash by event {len(engine.facts) - 1}, though a deal fits"
    return RuleError(visible(f"{fault}. {clashed}. cluesat.check_rule finds a small case"))
