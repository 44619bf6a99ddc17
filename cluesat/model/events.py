"""The five things that can be written in a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from cluesat.model.deck import Trio


@dataclass(frozen=True, slots=True)
class Answer:
    """One player's reply to a suggestion. `card` is the card shown, if it was seen."""

    player: str
    shows: bool
    card: str | None = None


shared_answer = lru_cache(maxsize=1024)(Answer)
"""A table has few different answers, and to find one again is quicker than to make it."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A question and the replies that are known. Nothing is assumed about a player who is not listed."""

    by: str
    cards: Trio
    answers: tuple[Answer, ...] = ()


@dataclass(frozen=True, slots=True)
class Accusation:
    """A claim about the envelope, and whether it was right."""

    by: str
    cards: Trio
    correct: bool


@dataclass(frozen=True, slots=True)
class Has:
    """A place holds a card."""

    place: str
    card: str


@dataclass(frozen=True, slots=True)
class Lacks:
    """A place does not hold a card."""

    place: str
    card: str


@dataclass(frozen=True, slots=True)
class OneOf:
    """A place holds at least one of some cards."""

    place: str
    cards: tuple[str, ...]


Event = Suggestion | Accusation | Has | Lacks | OneOf


E = TypeVar("E", bound=Event)


def seen_by(event: E, player: str | None) -> E:
    """The event as one player, or a spectator, sees it: a shown card is between two people."""
    if not isinstance(event, Suggestion) or event.by == player:
        return event
    answers: tuple[Answer, ...] = ()
    for answer in event.answers:
        is_hidden = answer.card is not None and answer.player != player
        answers += (shared_answer(answer.player, True) if is_hidden else answer,)
    return type(event)(event.by, event.cards, answers)


def cards_shown(events: Iterable[Event], by: str | None, hand: Sequence[str]) -> dict[str, list[str]]:
    """For each asker, the cards that one player is known to have shown them."""
    shown: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, Suggestion):
            for answer in event.answers:
                if answer.player == by and answer.shows:
                    cards = [answer.card] if answer.card else [card for card in event.cards if card in hand]
                    if len(cards) == 1 and cards[0] not in shown.get(event.by, ()):
                        shown.setdefault(event.by, []).append(cards[0])
    return shown
