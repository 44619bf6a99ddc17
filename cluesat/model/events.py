"""The events of a game, the queries that combine them, and the `Game` that lists them.

An event is a frozen value that says what happened, such as a `Suggestion` with its answers. `notation/checks.py` checks
it against the rules, and `deduction/facts.py` says what follows from it. An event may be made with any iterable of
cards, and a notebook gives it back with tuples. The `__init__` stubs below only declare that to type checkers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self

from cluesat.errors import InputError
from cluesat.model.arguments import described
from cluesat.model.cards import YES_OR_NO, Cards, Table
from cluesat.model.limits import MAX_QUERY_DEPTH, MAX_QUERY_EVENTS
from cluesat.model.words import counted, listed, visible

# Queries


Operator = Literal["and", "or", "not"]

TOO_DEEP = f"the query is nested more than {MAX_QUERY_DEPTH} deep, which is the limit"
TOO_LONG = f"the query has more than {MAX_QUERY_EVENTS:,} events, which is the limit"


class Combinable:
    """Anything that can be true of a deal, and so can be joined by `&` and `|` and denied by `~`."""

    __slots__ = ()

    def __and__(self, other: "Event | Query") -> "Query":
        return joined("and", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __or__(self, other: "Event | Query") -> "Query":
        return joined("or", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __invert__(self) -> "Query":
        return joined("not", [self])


@dataclass(frozen=True, slots=True)
class Query(Combinable):
    """A claim about the deal. Make one from events with `&`, `|` and `~`.

    >>> notebook = cluesat.Notebook.new(["Ann", "Bob", "Cat"])
    >>> notebook.possible(cluesat.Has("Bob", "Rope") & cluesat.Has("Cat", "Rope"))
    False
    """

    operator: Operator
    parts: "tuple[Event | Query, ...]"
    _depth: int = field(repr=False, compare=False)
    _events: int = field(repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("a query is neither true nor false alone. Join with &, | and ~, and ask nb.possible(query)")

    def to_dict(self) -> dict[str, Any]:
        """Return the query as it stands in a JSON game, as the claim of a fact."""
        return {"type": self.operator, "parts": [part.to_dict() for part in self.parts]}


def joined(operator: Operator, parts: list[Combinable]) -> Query:
    """Join parts into a query. A run of one operator is flattened, so that a long query is not a deep one."""
    flat: list[Event | Query] = []
    depth = 1
    events = 0
    for part in parts:
        if isinstance(part, Known) and isinstance(part.claim, Combinable):
            part = part.claim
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


def events_in(claim: "Query | Event", is_denied: bool = False) -> Iterator[tuple["Event", bool]]:
    """Yield each event of a claim, and whether it stands under an odd number of negations."""
    if not isinstance(claim, Query):
        yield claim, is_denied
        return
    for part in claim.parts:
        yield from events_in(part, is_denied != (claim.operator == "not"))


def with_each_event(claim: "Query | Event", change: Callable[["Event"], "Query | Event"]) -> "Query | Event":
    """Return the claim with a change made to each of its events."""
    if not isinstance(claim, Query):
        return change(claim)
    return joined(claim.operator, [with_each_event(part, change) for part in claim.parts])


# Events


Named = tuple[str | None, ...]
"""The cards that a player named, in the order of the deck. None stands for a card that was not caught."""


@dataclass(frozen=True, slots=True)
class Answer:
    """One player's reply to a suggestion.

    `card` is the card shown, if it was seen. `player` is None if somebody showed a card and it was not caught who.
    """

    player: str | None
    shows: bool
    """True if they showed a card or said yes, and False if they passed."""
    card: str | None = None


shared_answer = lru_cache(maxsize=1024)(Answer)
"""A table has few different answers, and it is quicker to look one up than to make it."""


class _Event(Combinable):
    __slots__ = ()
    _type: ClassVar[str]

    def to_dict(self: Any) -> dict[str, Any]:
        """Return the event as it stands in a JSON game. `Notebook.record` accepts the result."""
        fields = {name: list(value) if type(value) is tuple else value for name, value in asdict(self).items()}
        for answer in fields.get("answers", ()):
            if answer["card"] is None:
                del answer["card"]
        return {"type": self._type, **fields}

    def seen_by(self, player: str | None) -> Self:
        """Return the event without the shown cards that a player did not see.

        Args:
            player: The player's name, or None for a spectator.

        >>> event = cluesat.Suggestion("Ann", ("Plum", "Rope", "Hall"), (cluesat.Answer("Bob", True, "Rope"),))
        >>> [event.seen_by(player).answers[0].card for player in ("Ann", "bob", "Cat")]
        ['Rope', 'Rope', None]
        """
        if player is None:
            return self._seen_by(None)
        if not isinstance(player, str):
            raise InputError(f"seen_by takes a player's name, or None for a spectator, not {described(player)}")
        spelled = (name for name in self._those_who_see() if name and name.casefold() == player.casefold())
        return self._seen_by(next(spelled, player))

    def _those_who_see(self) -> Iterable[str | None]:
        return ()

    def _seen_by(self, player: str | None) -> Self:
        return self


class _Naming(_Event):
    """An event in which a player names some cards."""

    __slots__ = ()
    cards: Named

    @property
    def caught(self) -> Cards:
        """The named cards, without those that were not caught."""
        return tuple(filter(None, self.cards))

    @property
    def all_caught(self) -> bool:
        """Whether every card was caught."""
        return None not in self.cards


class _Statement(_Event):
    """An event that only says where cards are. Python's `and`, `or` and `not` would drop it without a word."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise TypeError("a claim is neither true nor false alone. Join with &, | and ~, and ask nb.possible(claim)")


@dataclass(frozen=True, slots=True)
class Suggestion(_Naming):
    """A question and the replies that are known. Nothing is assumed about a player who is not listed.

    Attributes:
        by: The player who asked.
        cards: One card of each category, or as many as the table's `questions` says. None stands for a card that was
            not caught.
        answers: An `Answer` for each reply that is known.

    >>> notebook = cluesat.Notebook.new(["Ann", "Bob", "Cat"])
    >>> _ = notebook.record(cluesat.Suggestion("Ann", ["Plum", "Rope", "Hall"], [cluesat.Answer("Bob", False)]))
    >>> notebook.possible("Bob has Rope")
    False
    """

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

    def _those_who_see(self) -> Iterable[str | None]:
        return self.by, *(answer.player for answer in self.answers if answer.card)

    def _seen_by(self, player: str | None) -> Self:
        if self.by == player:
            return self
        answers: tuple[Answer, ...] = ()
        for answer in self.answers:
            is_hidden = answer.card is not None and (player is None or answer.player != player)
            answers += (shared_answer(answer.player, True) if is_hidden else answer,)
        return type(self)(self.by, self.cards, answers)


@dataclass(frozen=True, slots=True)
class Accusation(_Naming):
    """An accusation `by` a player. It names one card of each category, and is `correct` if they are the envelope's."""

    _type = "accusation"
    by: str
    """The player who accuses."""
    cards: Named
    """One card of each category. None stands for a card that was not caught."""
    correct: bool
    """Whether they are the envelope's."""

    if TYPE_CHECKING:

        def __init__(self, by: str, cards: Iterable[str | None], correct: bool) -> None: ...


@dataclass(frozen=True, slots=True)
class Has(_Statement):
    """The fact that a place holds a card. A place is a player, a pile or "envelope"."""

    _type = "has"
    place: str
    card: str


@dataclass(frozen=True, slots=True)
class Lacks(_Statement):
    """The fact that a place does not hold a card."""

    _type = "lacks"
    place: str
    card: str


@dataclass(frozen=True, slots=True)
class OneOf(_Statement):
    """The fact that a place holds at least one of some cards."""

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


@dataclass(frozen=True, slots=True)
class Shown(_Event):
    """A card that a player shows outside a question.

    Attributes:
        by: The player who holds the card.
        card: The card, or None if it was not seen.
        to: The player who sees it, or None for everyone.

    >>> notebook = cluesat.Notebook.new(["Ann", "Bob", "Cat"])
    >>> notebook.record("Bob shows Rope to everyone")
    Shown(by='Bob', card='Rope', to=None)
    """

    _type = "shown"
    by: str
    card: str | None
    to: str | None

    def _those_who_see(self) -> Iterable[str | None]:
        return self.by, self.to

    def _seen_by(self, player: str | None) -> Self:
        return self if self.to is None or player in (self.by, self.to) else replace(self, card=None)


@dataclass(frozen=True, slots=True)
class Known(_Statement):
    """The fact that a claim about where cards are is true. To record a `Query` is to record this.

    >>> notebook = cluesat.Notebook.new(["Ann", "Bob", "Cat"])
    >>> fact = notebook.record(cluesat.Has("Bob", "Rope") | cluesat.Has("Cat", "Rope"))
    >>> notebook["Rope", "envelope"].value
    'no'
    """

    _type = "known"
    claim: "Query | Event"

    def to_dict(self) -> dict[str, Any]:
        """Return the event as it stands in a JSON game. `Notebook.record` accepts the result."""
        return {"type": self._type, "claim": self.claim.to_dict()}

    def _seen_by(self, player: str | None) -> Self:
        return replace(self, claim=with_each_event(self.claim, lambda event: event.seen_by(player)))


Departure = Reveals | Leaves
Event = Suggestion | Accusation | Has | Lacks | OneOf | Reveals | Leaves | Shown | Known


def showable_cards(event: Suggestion, table: Table) -> Cards:
    """List the cards that an unseen show may have been: those that were caught, and any that a missed one could be."""
    if table.questions:
        return event.caught if event.all_caught else table.deck.cards
    missed = (cards for named, cards in zip(event.cards, table.deck.categories, strict=True) if named is None)
    return sum(missed, event.caught)


def cards_shown(table: Table, events: Iterable[Event], by: str | None, hand: Sequence[str]) -> dict[str, list[str]]:
    """Map each player to the cards that the player `by`, who holds `hand`, is known to have shown them."""
    shown: dict[str, list[str]] = {}
    for card, to in _shows_by(by, hand, events, table) if by is not None else ():
        if card not in shown.setdefault(to, []):
            shown[to].append(card)
    return shown


def _shows_by(by: str, hand: Sequence[str], events: Iterable[Event], table: Table) -> Iterator[tuple[str, str]]:
    for event in events:
        if isinstance(event, Suggestion) and table.answering != YES_OR_NO:
            for answer in event.answers:
                if answer.player == by and answer.card:
                    yield answer.card, event.by
                elif answer.player == by and answer.shows and event.all_caught:
                    matching = [card for card in event.caught if card in hand]
                    if len(matching) == 1:
                        yield matching[0], event.by
        elif isinstance(event, Shown) and event.by == by and event.card:
            for player in [event.to] if event.to else table.after(event.by):
                yield event.card, player


# A game


@dataclass(frozen=True)
class Game:
    """One player's record of a game, as `notebook.game` gives it.

    Attributes:
        table: The set-up.
        me: The player whose record this is, or None for a spectator.
        hand: That player's cards.
        events: The events so far.
        title: The game's title.
        board: Whether it is played on a board, or None if the record does not say.
        origins: Where each event was read, as in `friday.clue, line 9`, for use in messages.
        remarks: What the author of the file could add to it.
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
        left = self.table.deck.dealt
        least = max(least, left - sum(high for _, high in bounds))
        most = min(most, left - sum(low for low, _ in bounds))
        if not least <= len(self.hand) <= most:
            size = least if least == most else f"{least} or {most}"
            found = counted(len(self.hand), "card")
            raise InputError(f"the hand lists {found}, but {visible(self.me)} holds {size}", "size")
