"""What can be done about a record that no deal fits, with a key for each."""

from dataclasses import dataclass
from typing import NamedTuple

from cluesat.apps.companion.record import Record
from cluesat.apps.replies import Refusal
from cluesat.deduction.explain.outline import numbers_told
from cluesat.errors import Contradiction
from cluesat.mending.corrections import Correction, corrections, set_aside
from cluesat.model.events import Event
from cluesat.notation.lines import write_event

MOST_EVENTS_LISTED = 6


@dataclass(frozen=True)
class Offers:
    rows: tuple[tuple[str, str], ...]
    """Each key, and what it would do. The likeliest is first."""
    otherwise: str


class Offer(NamedTuple):
    text: str
    record: Record


def offers_for(record: Record, error: Contradiction) -> dict[str, Offer]:
    found = [Offer(correction.text, _corrected(record, correction)) for correction in corrections(error)]
    if doubtful := error.cures or error.events:
        found.append(_setting_aside(record, doubtful))
    return {str(key): offer for key, offer in enumerate(found, 1)}


def listed_offers(offers: dict[str, Offer], otherwise: str) -> Offers:
    return Offers(tuple((key, offer.text) for key, offer in offers.items()), otherwise)


def conflict_of(error: Contradiction) -> Refusal:
    """Short enough to leave room for the offers."""
    if len(error.events) > MOST_EVENTS_LISTED:
        return Refusal(f"No deal fits: events {numbers_told(error.events)} cannot all be true.")
    message = str(error)
    return Refusal(message[0].upper() + message[1:])


def _corrected(record: Record, correction: Correction) -> Record:
    if correction.event is None:
        return record.with_set_up(correction.game)
    return _replaced(record, correction.event, (correction.game.events[correction.event - 1],), "corrected from")


def _setting_aside(record: Record, numbers: list[int]) -> Offer:
    """Every event that could be the wrong one goes, as a mark from any that stayed might be false."""
    for number in reversed(numbers):
        record = _replaced(record, number, set_aside(record.game.events[number - 1]), "set aside")
    which = f"events {numbers_told(numbers)}, as any may be wrong" if numbers[1:] else f"event {numbers[0]}"
    return Offer(f"Set aside the answers of {which}, and play on", record)


def _replaced(record: Record, number: int, events: tuple[Event, ...], why: str) -> Record:
    """The old line stays, as a comment."""
    old = write_event(record.game.events[number - 1], record.game.table)
    return record.edited(number, 1, events, f"# {why}: {old}")
