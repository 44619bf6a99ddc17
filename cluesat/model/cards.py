"""The deck and the table, which are all that the players know before the first event.

A `Deck` names the cards, and a `Table` adds the players, the hand sizes and the piles. Both are frozen, and check
themselves when they are made. Inside the engine a set of cards is an integer with one bit for each card, called a mask.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import any_order, described, text
from cluesat.model.limits import MAX_CARDS, MAX_PILES, MAX_PLAYERS, MIN_PLAYERS, ONLY_THREE_CATEGORIES
from cluesat.model.words import check_names, counted, listed, quoted

# Masks


def members(mask: int) -> Iterator[int]:
    """Yield the position of each set bit, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def singles(mask: int) -> Iterator[int]:
    """Yield each set bit as a mask of its own, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


def lowest(mask: int, count: int) -> int:
    """Return a mask of the `count` lowest set bits."""
    rest = mask
    for _ in range(count):
        rest &= rest - 1
    return mask ^ rest


# The deck


CATEGORIES = ("suspect", "weapon", "room")
ROOM = CATEGORIES.index("room")

Trio = tuple[str, str, str]
"""A suspect, a weapon and a room, in that order."""


class Envelope(NamedTuple):
    """A suspect, a weapon and a room, with the chance `p` that they are in the envelope."""

    cards: Trio
    p: float


@dataclass(frozen=True)
class Deck:
    """The cards of a game.

    Args:
        suspects, weapons, rooms: The names of the cards in each category.
        edition: The name of a published deck, or None for a deck of your own. A game keeps this name only if the cards
            are that edition's.

    Raises:
        InputError: A category is empty, a name stands twice, or there are more than 64 cards.

    >>> cluesat.Deck(["Cook", "Maid"], ["Pan", "Urn"], ["Attic"]).cards
    ('Cook', 'Maid', 'Pan', 'Urn', 'Attic')
    """

    suspects: tuple[str, ...]
    weapons: tuple[str, ...]
    rooms: tuple[str, ...]
    edition: str | None = None

    if TYPE_CHECKING:

        def __init__(
            self, suspects: Iterable[str], weapons: Iterable[str], rooms: Iterable[str], edition: str | None = None
        ) -> None: ...

    def __post_init__(self) -> None:
        if not isinstance(self.edition, str | None):
            found = described(self.edition)
            raise InputError(f"{ONLY_THREE_CATEGORIES}. After them comes the name of an edition, not {found}")
        taken: set[str] = set()
        for category in CATEGORIES:
            field = f"{category}s"
            names = tuple(text(name, f"each of {field}") for name in any_order(getattr(self, field), field))
            object.__setattr__(self, field, names)
            if not names:
                raise InputError(f"a deck needs at least one {category}: {ONLY_THREE_CATEGORIES}", field)
            if len(taken) + len(names) > MAX_CARDS:
                raise InputError(f"the deck has more than {MAX_CARDS} cards, which is the limit", field)
            check_names(names, field, taken)

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], ...]:
        return self.suspects, self.weapons, self.rooms

    @cached_property
    def cards(self) -> tuple[str, ...]:
        return self.suspects + self.weapons + self.rooms

    @cached_property
    def index(self) -> dict[str, int]:
        return {card: number for number, card in enumerate(self.cards)}

    @cached_property
    def category(self) -> dict[str, int]:
        """Map each card to 0 for a suspect, 1 for a weapon or 2 for a room."""
        return {card: number for number, cards in enumerate(self.categories) for card in cards}

    def mask(self, cards: Iterable[str]) -> int:
        index, mask = self.index, 0
        for card in cards:
            mask |= 1 << index[card]
        return mask

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(self.cards[card] for card in members(mask))

    def trio(self, mask: int) -> Trio:
        suspect, weapon, room = self.names(mask)
        return suspect, weapon, room


# The table


ENVELOPE = "envelope"
FACE_UP = "face up"
"""The place of the leftover cards that everyone sees."""


class Pile(NamedTuple):
    """A named pile of face-down cards, which never answers a question. `cards` is its size."""

    name: str
    cards: int


def with_face_up(piles: tuple[Pile, ...], face_up: tuple[str, ...]) -> tuple[Pile, ...]:
    return (*piles, Pile(FACE_UP, len(face_up))) if face_up else piles


def deal_clockwise(deck: Deck, players: int, piles: tuple[Pile, ...] = ()) -> tuple[int, ...]:
    """Return the hand sizes that result when the first player is dealt the first card."""
    each, extra = divmod(max(0, len(deck.cards) - 3 - sum(pile.cards for pile in piles)), max(1, players))
    return tuple(each + (seat < extra) for seat in range(players))


@dataclass(frozen=True)
class Table:
    """The set-up of a game, as `notebook.game.table` gives it.

    Attributes:
        deck: The cards.
        players: The players' names, clockwise.
        sizes: Each player's hand size, or None where it is not known.
        piles: The piles of face-down cards.
        answering: "first" if only the first player who can show a card does so, and otherwise "everyone".
        face_up: The leftover cards that everyone sees.

    >>> cluesat.Notebook.new(["Ann", "Bob", "Cat"]).game.table.places
    ('Ann', 'Bob', 'Cat', 'envelope')
    """

    deck: Deck
    players: tuple[str, ...]
    sizes: tuple[int | None, ...]
    piles: tuple[Pile, ...] = ()
    answering: str = "first"
    face_up: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not MIN_PLAYERS <= len(self.players) <= MAX_PLAYERS:
            found = counted(len(self.players), "player")
            raise InputError(f"{found}, but the limit is {MIN_PLAYERS} to {MAX_PLAYERS} players", "players")
        if len(self.stacks) > MAX_PILES:
            raise InputError(f"{len(self.stacks)} piles, but the limit is {MAX_PILES}", "piles")
        taken = {ENVELOPE, FACE_UP} if self.face_up else {ENVELOPE}
        check_names(self.players, "players", taken)
        check_names((pile.name for pile in self.piles), "piles", taken)
        if self.answering not in ("first", "everyone"):
            raise InputError(f'answering is "first" or "everyone", not {quoted(self.answering)}', "answering")
        self._check_face_up()
        self._check_sizes()

    def __hash__(self) -> int:
        """Hash only a part of the table, since each notebook looks it up in several caches."""
        return hash((self.players, self.deck.rooms))

    def _check_face_up(self) -> None:
        for category, cards in zip(CATEGORIES, self.deck.categories, strict=True):
            if set(cards) <= set(self.face_up):
                raise InputError(f"every {category} lies face up, which leaves none for the envelope", FACE_UP)

    def _check_sizes(self) -> None:
        if len(self.sizes) != len(self.players):
            found = counted(len(self.sizes), "hand size")
            raise InputError(f"{found} for {len(self.players)} players", "hands")
        stated = [("piles", pile.cards) for pile in self.piles]
        stated += [("hands", size) for size in self.sizes if size is not None]
        for field, size in stated:
            if not 0 <= size <= MAX_CARDS:
                raise InputError(f"{quoted(size)} is not a number of cards from 0 to {MAX_CARDS}", field)
        dealt = len(self.deck.cards) - 3
        if sum(pile.cards for pile in self.stacks) > dealt:
            raise InputError(f"the piles hold more than the {dealt} cards outside the envelope", "piles")
        least, most = map(sum, zip(*self.bounds, strict=True))
        if not least <= dealt <= most:
            total = least if least == most else f"{least} to {most}"
            parts = {"hands": self.players, "piles": self.piles, "cards face up": self.face_up}
            what = listed(name for name, some in parts.items() if some)
            raise InputError(f"the {what} add up to {total} cards, but {dealt} are dealt", "hands")

    @cached_property
    def stacks(self) -> tuple[Pile, ...]:
        """The piles, and then the cards that lie face up as one more."""
        return with_face_up(self.piles, self.face_up)

    @cached_property
    def places(self) -> tuple[str, ...]:
        """The columns of a notebook: the players, the piles, any cards face up, and last the envelope."""
        return (*self.players, *(pile.name for pile in self.stacks), ENVELOPE)

    @cached_property
    def index(self) -> dict[str, int]:
        return {place: number for number, place in enumerate(self.places)}

    @cached_property
    def bounds(self) -> tuple[tuple[int, int], ...]:
        """The smallest and largest size of each hand and pile."""
        even = deal_clockwise(self.deck, len(self.players), self.stacks)
        sizes = (*self.sizes, *(pile.cards for pile in self.stacks))
        return tuple((even[-1], even[0]) if size is None else (size, size) for size in sizes)

    def after(self, player: str) -> tuple[str, ...]:
        """Return the other players, in the order in which they answer this one."""
        return self._orders[player]

    @cached_property
    def _orders(self) -> dict[str, tuple[str, ...]]:
        players = self.players
        return {player: players[seat + 1 :] + players[:seat] for seat, player in enumerate(players)}
