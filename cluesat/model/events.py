"""The things that can be written in a notebook.

Each takes any list of cards when it is made, as its `__init__` tells mypy. A notebook gives it back with tuples.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, TypeVar

from cluesat.errors import InputError
from cluesat.model.cards import Table, Trio
from cluesat.model.limits import MAX_QUERY_DEPTH, MAX_QUERY_EVENTS
from cluesat.model.words import counted, listed, visible

# And, or and not of events.


Operator = Literal["and", "or", "not"]

TOO_DEEP = f"the query is nested more than {MAX_QUERY_DEPTH} deep, which is the limit"
TOO_LONG = f"the query has more than {MAX_QUERY_EVENTS:,} events, which is the limit"


class Combinable:
    """What can be true of a deal, and so be joined by `&` and `|`, and denied by `~`."""

    __slots__ = ()

    def __and__(self, other: "Event | Query") -> "Query":
        return joined("and", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __or__(self, other: "Event | Query") -> "Query":
        return joined("or", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __invert__(self) -> "Query":
        return joined("not", [self])


@dataclass(frozen=True, slots=True)
class Query(Combinable):
    """A claim about the deal. Make one from events with `&`, `|` and `~`."""

    operator: Operator
    parts: "tuple[Event | Query, ...]"
    _depth: int = field(repr=False, compare=False)
    _events: int = field(repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("a query is neither true nor false alone. Join with &, | and ~, and ask nb.possible(query)")


def joined(operator: Operator, parts: list[Combinable]) -> Query:
    """A run of one operator is one query, so that a long run is not a deep one."""
    flat: list[Event | Query] = []
    depth = 1
    events = 0
    for part in parts:
        if not isinstance(part, Query):
            flat.append(part)  # type: ignore[arg-type]
            events += 1
            continue
        is_same_run = part.operator == operator != "not"
        flat += part.parts if is_same_run else [part]
        depth = max(depth, part._depth if is_same_run else part._depth + 1)
        events += part._events
    if depth > MAX_QUERY_DEPTH:
        raise InputError(TOO_DEEP)
    if events > MAX_QUERY_EVENTS:
        raise InputError(TOO_LONG)
    return Query(operator, tuple(flat), depth, events)


# The things that can be written in a notebook.
#
# Each takes any list of cards when it is made, as its `__init__` tells mypy. A notebook gives it back with tuples.


Named = tuple[str | None, str | None, str | None]
"""The suspect, the weapon and the room that a player named. None stands for a card that was not caught."""


@dataclass(frozen=True, slots=True)
class Answer:
    """One player's reply to a suggestion.

    `card` is the card shown, if it was seen. `player` is None if somebody showed a card and it was not caught who.
    """

    player: str | None
    shows: bool
    card: str | None = None


shared_answer = lru_cache(maxsize=1024)(Answer)
"""A table has few different answers, and to find one again is quicker than to make it."""


class _Event(Combinable):
    __slots__ = ()
    _type: ClassVar[str]

    def to_dict(self: Any) -> dict[str, Any]:
        """As it stands in a JSON game. `Notebook.record` takes it back."""
        return {"type": self._type, **asdict(self, dict_factory=_as_json)}


def _as_json(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    stated = [(name, value) for name, value in fields if value is not None or name != "card"]
    return {name: list(value) if type(value) is tuple else value for name, value in stated}


class _Naming(_Event):
    """An event in which a player names a suspect, a weapon and a room."""

    __slots__ = ()
    cards: Named

    @property
    def caught(self) -> tuple[str, ...]:
        """The named cards, without those that were not caught."""
        return tuple(filter(None, self.cards))

    @property
    def trio(self) -> Trio | None:
        """The three cards if all were caught, and otherwise None."""
        suspect, weapon, room = self.cards
        return (suspect, weapon, room) if suspect and weapon and room else None


class _Statement(_Event):
    """An event that only says where cards are. Python's `and`, `or` and `not` would drop it without a word."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise TypeError("a claim is neither true nor false alone. Join with &, | and ~, and ask nb.possible(claim)")


@dataclass(frozen=True, slots=True)
class Suggestion(_Naming):
    """A question and the replies that are known. Nothing is assumed about a player who is not listed."""

    _type = "suggestion"
    by: str
    cards: Named
    answers: tuple[Answer, ...] = ()

    if TYPE_CHECKING:

        def __init__(self, by: str, cards: Iterable[str | None], answers: Iterable[Answer] = ()) -> None: ...

    @property
    def unnamed_show(self) -> Answer | None:
        """The answer of somebody who showed a card, if it was not caught who."""
        return self.answers[-1] if self.answers and self.answers[-1].player is None else None


@dataclass(frozen=True, slots=True)
class Accusation(_Naming):
    """A claim about the envelope, and whether it was right."""

    _type = "accusation"
    by: str
    cards: Named
    correct: bool

    if TYPE_CHECKING:

        def __init__(self, by: str, cards: Iterable[str | None], correct: bool) -> None: ...


@dataclass(frozen=True, slots=True)
class Has(_Statement):
    """A place holds a card."""

    _type = "has"
    place: str
    card: str


@dataclass(frozen=True, slots=True)
class Lacks(_Statement):
    """A place does not hold a card."""

    _type = "lacks"
    place: str
    card: str


@dataclass(frozen=True, slots=True)
class OneOf(_Statement):
    """A place holds at least one of some cards."""

    _type = "one_of"
    place: str
    cards: tuple[str, ...]

    if TYPE_CHECKING:

        def __init__(self, place: str, cards: Iterable[str]) -> None: ...


@dataclass(frozen=True, slots=True)
class Reveals(_Event):
    """A player lays down their whole hand, and answers no more."""

    _type = "reveals"
    player: str
    cards: tuple[str, ...]

    if TYPE_CHECKING:

        def __init__(self, player: str, cards: Iterable[str]) -> None: ...


@dataclass(frozen=True, slots=True)
class Leaves(_Event):
    """A player answers no more, and their cards stay hidden."""

    _type = "leaves"
    player: str


Departure = Reveals | Leaves
Event = Suggestion | Accusation | Has | Lacks | OneOf | Reveals | Leaves


E = TypeVar("E", bound=Event)


def seen_by(event: E, player: str | None) -> E:
    """The event as one player, or a spectator, sees it: a shown card is between two people."""
    if not isinstance(event, Suggestion) or event.by == player:
        return event
    answers: tuple[Answer, ...] = ()
    for answer in event.answers:
        is_hidden = answer.card is not None and (player is None or answer.player != player)
        answers += (shared_answer(answer.player, True) if is_hidden else answer,)
    return type(event)(event.by, event.cards, answers)


def cards_shown(events: Iterable[Event], by: str | None, hand: Sequence[str]) -> dict[str, list[str]]:
    """For each asker, the cards that one player is known to have shown them."""
    shown: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, Suggestion) and by is not None:
            for answer in event.answers:
                if answer.player == by and answer.shows:
                    cards = [answer.card] if answer.card else [card for card in event.trio or () if card in hand]
                    if len(cards) == 1 and cards[0] not in shown.get(event.by, ()):
                        shown.setdefault(event.by, []).append(cards[0])
    return shown


# One seat's record of a game.


@dataclass(frozen=True)
class Game:
    """A table, whose notebook this is (None for a spectator's), their hand, and the events so far.

    `board` is whether it is played on a board, or None if the record does not say.
    `origins` says where each event was read, as in `friday.clue, line 9`, for messages. `remarks` tell the author
    of a file what they could add to it.
    """

    table: Table
    me: str | None = None
    hand: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    title: str = ""
    board: bool | None = field(default=None, kw_only=True)
    origins: tuple[str, ...] = field(default=(), compare=False, repr=False)
    remarks: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.me is None:
            if self.hand:
                raise InputError('a hand needs "me", to say whose it is', "hand")
            return
        if seen := [card for card in self.hand if card in self.table.face_up]:
            raise InputError(visible(f"{listed(seen)} cannot be both in the hand and face up"), "hand")
        bounds = list(self.table.bounds)
        least, most = bounds.pop(self.table.index[self.me])
        left = len(self.table.deck.cards) - 3
        least = max(least, left - sum(high for _, high in bounds))
        most = min(most, left - sum(low for low, _ in bounds))
        if not least <= len(self.hand) <= most:
            size = least if least == most else f"{least} or {most}"
            found = counted(len(self.hand), "card")
            raise InputError(f"the hand lists {found}, but {visible(self.me)} holds {size}", "size")
