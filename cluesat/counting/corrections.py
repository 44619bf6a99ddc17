"""The smallest corrections of a record that no deal fits, likeliest first.

Each event whose removal would cure the contradiction is tried with the slips that people make at a table. By Bayes'
rule, a correction is weighed by how common its kind of slip is, times the number of deals that would then fit.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from cluesat.counting.counter import Counter
from cluesat.counting.deals import Fitting, count_meeting
from cluesat.deduction.contradictions import diagnose, fitting_deal
from cluesat.deduction.facts import condition_from, event_facts, game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.model.arguments import Whole, described, whole
from cluesat.model.cards import YES_OR_NO, Deck, Table
from cluesat.model.events import (
    Accusation,
    Answer,
    Event,
    Game,
    Has,
    Known,
    Lacks,
    Leaves,
    OneOf,
    Reveals,
    Shown,
    Suggestion,
    events_in,
    with_each_event,
)
from cluesat.model.limits import STEPS_ON_COUNTS, Budget, OverBudget, TooHard, one_budget
from cluesat.model.play import answering_order, players_gone
from cluesat.model.stream import Stream
from cluesat.model.words import listed, visible
from cluesat.notation.checks import check_event, scene_of
from cluesat.notation.lines import write_query
from cluesat.notation.names import names_of

# The slips that people make


# How often each kind is made, beside the others. These are judged, and not measured on people. Where a kind can go
# several ways, they share it.
OVERLOOKED_CARD = 1.0
MISHEARD_CARD = 0.3
WRONG_SHOWER = 0.5
WRONG_CARD_SHOWN = 0.2
WRONG_PLACE = 0.3
OPPOSITE_MEANT = 0.1
SWAPPED_SIZES = 1.0

MOST_STATEMENTS_DOUBTED = 12


class Slip(NamedTuple):
    """A possible mistake in one event, and the event as it would be without it."""

    text: str
    commonness: float
    meant: Event


def slips_in(game: Game, number: int) -> Iterator[Slip]:
    """Yield the slips that one event could have, each with its cards in the order of the deck."""
    gone = scene_of(game, before=number).gone
    for slip in _slips_of(game.events[number - 1], game.table, gone, f"In event {number}"):
        yield slip._replace(meant=check_event(slip.meant, names_of(game.table)))


def _slips_of(event: Event, table: Table, gone: Collection[str], where: str) -> Iterator[Slip]:
    yield from _misheard(event, table.deck, where)
    match event:
        case Suggestion():
            order = answering_order(table, event.by, gone)
            yield from (_wrong_replies if table.answering == YES_OR_NO else _false_passes)(event, where)
            yield from _wrong_cards_shown(event, where)
            yield from _wrong_showers(event, order, table.answering, where)
            if event.unnamed_show:
                meant = replace(event, answers=event.answers[:-1])
                yield Slip(f"{where}, no unnamed player showed a card after all", OPPOSITE_MEANT, meant)
        case Accusation(by, _, correct):
            verdict = "wrong" if correct else "right"
            yield Slip(f"{where}, {by}'s accusation was {verdict}", OPPOSITE_MEANT, replace(event, correct=not correct))
        case Has() | Lacks() | OneOf():
            yield from _wrong_facts(event, table, where)
        case Shown(by, _, to):
            others = [player for player in table.after(by) if player != to]
            for player in others:
                yield Slip(
                    f"{where}, {player} showed it, not {by}", WRONG_SHOWER / len(others), replace(event, by=player)
                )
        case Known():
            yield from _wrong_claims(event, table, where)


def _wrong_claims(fact: Known, table: Table, where: str) -> Iterator[Slip]:
    """Yield the claim with a slip in one of its first few statements."""
    statements = list(dict.fromkeys(event for event, _ in events_in(fact.claim) if not isinstance(event, Suggestion)))
    for statement in statements[:MOST_STATEMENTS_DOUBTED]:
        for _, commonness, meant in _slips_of(statement, table, (), where):
            claim = with_each_event(fact.claim, partial(_swapped, statement, meant))
            with suppress(InputError):  # The change may take it past the limit of clauses.
                event_facts(Known(claim), 0, layout_of(table))
                yield Slip(f'{where}, the fact was "{write_query(claim, table)}"', commonness, Known(claim))


def _swapped(old: Event, new: Event, event: Event) -> Event:
    return new if event == old else event


def _wrong_replies(event: Suggestion, where: str) -> Iterator[Slip]:
    """Yield the slips in which one player's yes was a no, or the other way round."""
    for answer in event.answers:
        if answer.player:
            answers = [replace(one, shows=not one.shows) if one is answer else one for one in event.answers]
            text = f"{where}, {answer.player} should have said {'no' if answer.shows else 'yes'}"
            yield Slip(
                text, OPPOSITE_MEANT if answer.shows else OVERLOOKED_CARD, replace(event, answers=tuple(answers))
            )


def _false_passes(event: Suggestion, where: str) -> Iterator[Slip]:
    for answer in event.answers:
        if not answer.shows:
            cards = listed(card or "?" for card in event.cards)
            mistake = f"{answer.player} passed by mistake when {event.by} asked about {cards}"
            text = f'{where}, {mistake}. Note it as "{answer.player} skips"'
            others = [other for other in event.answers if other is not answer]
            yield Slip(text, OVERLOOKED_CARD, Suggestion(event.by, event.cards, tuple(others)))


def _misheard(event: Event, deck: Deck, where: str) -> Iterator[Slip]:
    if isinstance(event, Has | Lacks | Shown):
        named: tuple[str, ...] = (event.card,) if event.card else ()
    elif isinstance(event, Suggestion | Accusation):
        named = event.caught
    else:
        named = event.cards if isinstance(event, OneOf | Reveals) else ()
    for card in named:
        others = [other for other in deck.categories[deck.category[card]] if other not in named]
        for other in others:
            text = f"{where}, {card} was misheard: it was {other}"
            yield Slip(text, MISHEARD_CARD / len(others), _with_card(event, card, other))


def _with_card(event: Event, card: str, other: str) -> Event:
    if isinstance(event, Has | Lacks | Shown):
        return replace(event, card=other)
    assert isinstance(event, Suggestion | Accusation | OneOf | Reveals)
    cards = tuple(other if named == card else named for named in event.cards)
    if not isinstance(event, Suggestion):
        return replace(event, cards=cards)  # type: ignore[arg-type]
    answers = (replace(answer, card=other) if answer.card == card else answer for answer in event.answers)
    return Suggestion(event.by, cards, tuple(answers))


def _wrong_cards_shown(event: Suggestion, where: str) -> Iterator[Slip]:
    for answer in event.answers:
        for card in event.caught if answer.card else ():
            if card != answer.card:
                answers = (replace(answer, card=card) if one is answer else one for one in event.answers)
                text = f"{where}, {answer.player or 'someone'} showed {card}, not {answer.card}"
                yield Slip(text, WRONG_CARD_SHOWN / (len(event.cards) - 1), replace(event, answers=tuple(answers)))


def _wrong_showers(event: Suggestion, order: tuple[str, ...], answering: str, where: str) -> Iterator[Slip]:
    """Yield the slips in which another player showed the card, or one did where the record has nobody."""
    shows = [answer for answer in event.answers if answer.shows and answer.player]
    unnamed = [event.unnamed_show] if event.unnamed_show else []
    passers = {answer.player for answer in event.answers if not answer.shows}
    others = [player for player in order if all(player != show.player for show in shows)]
    all_passed = passers == set(order) and not unnamed
    for show in [Answer(None, True)] if all_passed else shows:
        for player in others:
            # The players who gave no answer must stay so, if one of them is to have been the unnamed shower.
            passing = [other for other in order if not unnamed or other in (*passers, show.player)]
            answers: dict[str | None, Answer] = {other: Answer(other, False) for other in passing}
            answers |= {other.player: other for other in shows if other is not show}
            answers[player] = replace(show, player=player)
            asked = order[: order.index(player) + 1] if answering == "first" else order
            meant = replace(event, answers=(*(answers[other] for other in asked if other in answers), *unnamed))
            instead = f", not {show.player}" if shows else " after all"
            act = "said yes" if answering == YES_OR_NO else "showed a card"
            if shows or answering != YES_OR_NO:  # A yes that was missed is a wrong reply.
                yield Slip(f"{where}, {player} {act}{instead}", WRONG_SHOWER / len(order), meant)


def _wrong_facts(event: Has | Lacks | OneOf, table: Table, where: str) -> Iterator[Slip]:
    others = [player for player in table.players if player != event.place]
    for player in others:
        text = f"{where}, {player} was meant, not {event.place}"
        yield Slip(text, WRONG_PLACE / len(others), replace(event, place=player))
    if isinstance(event, Has):
        yield Slip(f"{where}, {event.place} lacks {event.card}", OPPOSITE_MEANT, Lacks(event.place, event.card))
    elif isinstance(event, Lacks):
        yield Slip(f"{where}, {event.place} has {event.card} after all", OVERLOOKED_CARD, Has(event.place, event.card))


def swapped_sizes(game: Game) -> Iterator[tuple[str, Game]]:
    """Yield the game with each pair of hand sizes swapped. The owner can count their own hand, so theirs stays."""
    table = game.table
    seats = [seat for seat, player in enumerate(table.players) if player != game.me and table.sizes[seat] is not None]
    for one, other in combinations(seats, 2):
        sizes = list(table.sizes)
        if sizes[one] != sizes[other]:
            sizes[one], sizes[other] = sizes[other], sizes[one]
            held = f"{table.players[one]} holds {sizes[one]} and {table.players[other]} holds {sizes[other]}"
            text = f"The hand sizes are the other way round: {held}"
            yield text, replace(game, table=replace(table, sizes=tuple(sizes)))


# Weighing the corrections


DEALS = 2_000
MOST_SUSPECT_EVENTS = 40


@dataclass(frozen=True)
class Correction:
    """One change that would let a deal fit the game."""

    text: str
    """The mistake, in plain words."""
    event: int | None
    """The number of the event that it changes, or None if it changes the set-up."""
    chance: float
    """The chance that this was the mistake, if just one was made and it is of a kind that is looked for."""
    game: Game = field(repr=False)
    """The game with the correction made."""


def corrections(error: Contradiction, top: Whole = 3) -> list[Correction]:
    """List the likeliest corrections of a game that no deal fits.

    Each is weighed by how common its kind of mistake is, times the number of deals that would then fit. If no single
    correction would be enough, these are for the first point at which no deal fitted.

    Args:
        error: The `Contradiction` that cluesat raised.
        top: The most corrections to return.

    Returns:
        A list of `Correction`, likeliest first. It is empty if the error does not name all the events at odds.

    Raises:
        InputError: `error` is not such a contradiction, or `top` is less than 1.

    >>> try:
    ...     cluesat.load("examples/friday.clue").record("Bob has Wrench")
    ... except cluesat.Contradiction as error:
    ...     len(cluesat.corrections(error, top=2))
    2
    """
    if not isinstance(error, Contradiction) or not isinstance(error.game, Game):
        raise InputError(f"corrections takes a Contradiction that cluesat raised, not {described(error)}")
    top = whole(top, "top", least=1)
    if not (error.events and error.complete):
        return []
    game = error.game
    with one_budget():
        found = _weighed(game, error.cures)
        if not found and error.events[-1] < len(game.events):
            found = _up_to(error.events[-1], game)
    total = sum(correction.chance for correction in found)
    likeliest = sorted(found, key=lambda correction: -correction.chance)[:top]
    return [replace(correction, chance=correction.chance / total) for correction in likeliest]


def _up_to(number: int, game: Game) -> list[Correction]:
    start = replace(game, events=game.events[:number])
    later = game.events[number:]
    found = _weighed(start, diagnose(start).cures)
    return [replace(one, game=replace(one.game, events=one.game.events + later)) for one in found]


def _weighed(game: Game, suspect_events: Sequence[int]) -> list[Correction]:
    """List the corrections with their weights. In a tangled game, list those that are found within the budget."""
    counter = Counter(Budget(STEPS_ON_COUNTS), rough=True)
    found: list[Correction] = []
    with suppress(TooHard, OverBudget), one_budget() as budget:
        for text, resized in swapped_sizes(game):
            layout = layout_of(resized.table)
            if _reveals_agree(resized) and fitting_deal(layout, game_facts(resized, layout), budget):
                deals = _fitting(Notebook(resized), counter).count
                found.append(Correction(visible(text), None, SWAPPED_SIZES * deals, resized))
        for number in reversed(suspect_events[-MOST_SUSPECT_EVENTS:]):
            found.extend(_of_event(game, number, counter))
    return found


def _reveals_agree(game: Game) -> bool:
    table = game.table
    revealed = (event for event in game.events if isinstance(event, Reveals))
    return all(table.sizes[table.index[event.player]] in (None, len(event.cards)) for event in revealed)


def _fitting(notebook: Notebook, counter: Counter) -> Fitting:
    counter.budget.spend(0)
    try:
        return counter.deals(notebook.view)
    except ClueError:
        raise OverBudget from None


def _of_event(game: Game, number: int, counter: Counter) -> Iterator[Correction]:
    rest = with_event(game, number, *set_aside(game.events[number - 1]))
    try:
        without = Notebook(rest)
    except Contradiction:  # The fault is that this player stopped answering, which no correction takes back.
        return
    gone = players_gone(game.events[: number - 1])
    fitting = _fitting(without, counter)
    deals = fitting.sample(DEALS, Stream("corrections"))
    for text, commonness, meant in slips_in(game, number):
        condition = condition_from(event_facts(meant, number, fitting.layout, gone))
        hits = count_meeting(condition, deals, fitting.layout)
        if hits or (len(deals) < fitting.count and without.deal_meeting(condition)):
            weight = commonness * fitting.count * max(hits, 1 / 2) / len(deals)
            yield Correction(visible(text), number, weight, with_event(game, number, meant))


def with_event(game: Game, number: int, *events: Event) -> Game:
    """Return the game with these events in place of the event of that number."""
    return replace(game, events=(*game.events[: number - 1], *events, *game.events[number:]), origins=())


def set_aside(event: Event) -> tuple[Event, ...]:
    """Return what is left of an event without all that it says about the cards."""
    if isinstance(event, Suggestion):
        return (Suggestion(event.by, event.cards),)
    return (Leaves(event.player),) if isinstance(event, Reveals) else ()
