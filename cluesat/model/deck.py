"""A deck of cards in three categories."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import any_order, described, text
from cluesat.model.bits import members
from cluesat.model.limits import MAX_CARDS, ONLY_THREE_CATEGORIES
from cluesat.model.words import check_names

CATEGORIES = ("suspect", "weapon", "room")
ROOM = CATEGORIES.index("room")

Trio = tuple[str, str, str]
"""A suspect, a weapon and a room, in that order."""


class Envelope(NamedTuple):
    """Three cards, and the chance that they are the ones."""

    cards: Trio
    p: float


@dataclass(frozen=True)
class Deck:
    """The cards of a game. `edition` is the name of a published deck, and None for one of your own.

    A deck is its cards: a game keeps the name only if they are that edition's.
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
        """0, 1 or 2 for each card."""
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
