"""The deck and the table, which are all that the players know before the first event.

A `Deck` names the cards, and a `Table` adds the players, the hand sizes, the piles and the rules of asking. Both are
frozen, and check themselves when they are made. Inside the engine a set of cards is an integer with one bit for each
card, called a mask.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import any_order, described, mapping, text
from cluesat.model.limits import (
    MAX_CARDS,
    MAX_CATEGORIES,
    MAX_PILES,
    MAX_PLAYERS,
    MAX_QUESTION_SIZE,
    MIN_CATEGORIES,
    MIN_PLAYERS,
)
from cluesat.model.words import check_names, counted, key, listed, quoted, visible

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


USUAL_CATEGORIES = ("suspect", "weapon", "room")
USUAL_HEADINGS = ("suspects", "weapons", "rooms")
SUSPECT, WEAPON, ROOM = range(3)
"""The categories of a usual deck, which the board and the experts need."""

RESERVED_HEADINGS = frozenset(
    {"title", "version", "edition", "categories", "players", "hands", "piles", "face up", "face-up", "face_up"}
    | {"faceup", "questions", "answering", "dummies", "board", "me", "hand", "known"}
)
"""A game file uses these words before a colon, so no category can have one as its name."""

Cards = tuple[str, ...]


class Envelope(NamedTuple):
    """One card of each category, with the chance `p` that they are the envelope's."""

    cards: Cards
    p: float


@dataclass(frozen=True, init=False)
class Deck:
    """The cards of a game. For other categories than these three, use `Deck.of`.

    Args:
        suspects, weapons, rooms: The names of the cards in each category.
        edition: The name of a published deck, or None for a deck of your own. A game keeps this name only if the cards
            are that edition's.

    Raises:
        InputError: A category is empty, a name stands twice, or there are more than 64 cards.

    >>> cluesat.Deck(["Cook", "Maid"], ["Pan", "Urn"], ["Attic"]).cards
    ('Cook', 'Maid', 'Pan', 'Urn', 'Attic')
    """

    headings: tuple[str, ...]
    """The name of each category."""
    categories: tuple[Cards, ...]
    """The cards of each category, in order."""
    edition: str | None

    def __init__(
        self, suspects: Iterable[str], weapons: Iterable[str], rooms: Iterable[str], edition: str | None = None
    ) -> None:
        if not isinstance(edition, str | None):
            found = f"after the rooms comes the name of an edition, not {described(edition)}"
            raise InputError(f"{found}. For more categories, call Deck.of")
        self._fill(USUAL_HEADINGS, (suspects, weapons, rooms), edition)

    @classmethod
    def of(cls, categories: Mapping[str, Iterable[str]]) -> "Deck":
        """Make a deck of two to six categories, with names of their own. The envelope holds one card of each.

        Args:
            categories: The cards of each category by its name, in order.

        Raises:
            InputError: There are too few or too many categories, one is empty or is named like a header line, a name
                stands twice, or there are more than 64 cards.

        >>> cluesat.Deck.of({"ghosts": ["Nun", "Piper"], "rooms": ["Attic", "Crypt"]}).headings
        ('ghosts', 'rooms')
        """
        by_heading = mapping(categories, "categories")
        if by_heading is None:
            raise InputError(f"Deck.of takes the cards of each category by its name, not {described(categories)}")
        headings = tuple(text(heading, "the name of a category") for heading in by_heading)
        check_headings(headings)
        lists = list(by_heading.values())
        if set(headings) == set(USUAL_CATEGORIES):  # This is how JSON spells the usual three, in any order.
            return cls(*(lists[headings.index(category)] for category in USUAL_CATEGORIES))
        deck = object.__new__(cls)
        deck._fill(USUAL_HEADINGS if tuple(map(key, headings)) == USUAL_HEADINGS else headings, lists, None)
        return deck

    def _fill(self, headings: tuple[str, ...], lists: Iterable[Iterable[str]], edition: str | None) -> None:
        categories = []
        taken: set[str] = set()
        for heading, cards in zip(headings, lists, strict=True):
            field = visible(key(heading))
            names = tuple(text(name, f"each of {field}") for name in any_order(cards, field))
            if not names:
                raise InputError(f"a deck needs at least one {noun_for(heading)}", field)
            if len(taken) + len(names) > MAX_CARDS:
                raise InputError(f"the deck has more than {MAX_CARDS} cards, which is the limit", field)
            check_names(names, field, taken)
            categories.append(names)
        self.__dict__.update(headings=headings, categories=tuple(categories), edition=edition)

    @property
    def is_usual(self) -> bool:
        """Whether its categories are the suspects, the weapons and the rooms."""
        return self.headings == USUAL_HEADINGS

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        """What a sentence calls one card of each category."""
        return tuple(map(noun_for, self.headings))

    def cards_called(self, noun: str) -> Cards:
        """Return the cards of a usual category, such as "room", or none if the deck lacks that category."""
        return self.categories[self.nouns.index(noun)] if noun in self.nouns else ()

    @cached_property
    def suspects(self) -> Cards:
        return self.cards_called("suspect")

    @cached_property
    def weapons(self) -> Cards:
        return self.cards_called("weapon")

    @cached_property
    def rooms(self) -> Cards:
        return self.cards_called("room")

    @cached_property
    def cards(self) -> Cards:
        """All the cards, category by category."""
        return sum(self.categories, ())

    @cached_property
    def dealt(self) -> int:
        """The number of cards outside the envelope."""
        return len(self.cards) - len(self.categories)

    @cached_property
    def index(self) -> dict[str, int]:
        return {card: number for number, card in enumerate(self.cards)}

    @cached_property
    def category(self) -> dict[str, int]:
        """Map each card to the number of its category, counted from 0."""
        return {card: number for number, cards in enumerate(self.categories) for card in cards}

    def mask(self, cards: Iterable[str]) -> int:
        index, mask = self.index, 0
        for card in cards:
            mask |= 1 << index[card]
        return mask

    def names(self, mask: int) -> Cards:
        cards, names = self.cards, []
        while mask:  # This inlines `members`, which takes twice as long.
            bit = mask & -mask
            names.append(cards[bit.bit_length() - 1])
            mask ^= bit
        return tuple(names)


def check_headings(headings: Sequence[str]) -> None:
    """Refuse names of categories that are too few or too many, or that a game file could not hold."""
    if not MIN_CATEGORIES <= len(headings) <= MAX_CATEGORIES:
        limit = f"{MIN_CATEGORIES} to {MAX_CATEGORIES} categories"
        raise InputError(f"a deck has {limit}, not {len(headings):,}", "categories")
    check_names(headings, "categories", set())
    for heading in headings:
        if key(heading) in RESERVED_HEADINGS:
            cause = f"a category cannot be called {quoted(heading)}, since a game file has a line of that name"
            raise InputError(f"{cause}. Choose another name", "categories")


def noun_for(heading: str) -> str:
    """Return what one card of a category is called. No singular is guessed for a name that is not a usual one."""
    singular = key(heading).removesuffix("s")
    if singular in USUAL_CATEGORIES:
        return singular
    return visible(f"card among the {heading}" if key(heading).endswith("s") else f'card under "{heading}"')


# The table


ENVELOPE = "envelope"
FACE_UP = "face up"
"""The place of the leftover cards that everyone sees."""

YES_OR_NO = "yes-or-no"
ANSWERING = ("first", "everyone", YES_OR_NO)
DUMMIES = "dummy hands"


class Pile(NamedTuple):
    """A named pile of face-down cards, which never answers a question. `cards` is its size."""

    name: str
    cards: int


def with_face_up(piles: tuple[Pile, ...], face_up: tuple[str, ...]) -> tuple[Pile, ...]:
    return (*piles, Pile(FACE_UP, len(face_up))) if face_up else piles


def deal_clockwise(deck: Deck, players: int, piles: tuple[Pile, ...] = ()) -> tuple[int, ...]:
    """Return the hand sizes that result when the first player is dealt the first card."""
    each, extra = divmod(max(0, deck.dealt - sum(pile.cards for pile in piles)), max(1, players))
    return tuple(each + (seat < extra) for seat in range(players))


@dataclass(frozen=True)
class Table:
    """The set-up of a game, as `notebook.game.table` gives it.

    Attributes:
        deck: The cards.
        players: The players' names, clockwise.
        sizes: Each player's hand size, or None where it is not known.
        piles: The piles of face-down cards.
        answering: "first" if only the first player who can show a card does so, "everyone" if all of them do, and
            "yes-or-no" if everyone says whether they hold one of the cards and nobody sees it.
        face_up: The leftover cards that everyone sees.
        questions: How many different cards a question names, or None if it names one of each category.
        dummies: The players who answer in their seats, and never take a turn.

    >>> cluesat.Notebook.new(["Ann", "Bob", "Cat"]).game.table.places
    ('Ann', 'Bob', 'Cat', 'envelope')
    """

    deck: Deck
    players: tuple[str, ...]
    sizes: tuple[int | None, ...]
    piles: tuple[Pile, ...] = ()
    answering: str = "first"
    face_up: tuple[str, ...] = ()
    questions: int | None = None
    dummies: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not MIN_PLAYERS <= len(self.players) <= MAX_PLAYERS:
            found = counted(len(self.players), "player")
            raise InputError(f"{found}, but the limit is {MIN_PLAYERS} to {MAX_PLAYERS} players", "players")
        if len(self.stacks) > MAX_PILES:
            raise InputError(f"{len(self.stacks)} piles, but the limit is {MAX_PILES}", "piles")
        taken = {ENVELOPE, FACE_UP} if self.face_up else {ENVELOPE}
        check_names(self.players, "players", taken)
        check_names((pile.name for pile in self.piles), "piles", taken)
        self._check_rules()
        self._check_face_up()
        self._check_sizes()

    def __hash__(self) -> int:
        """Hash only a part of the table, since each notebook looks it up in several caches."""
        return hash((self.players, self.deck.categories[-1]))

    def _check_rules(self) -> None:
        if self.answering not in ANSWERING:
            choices = listed(map(quoted, ANSWERING), "or")
            raise InputError(f"answering is {choices}, not {quoted(self.answering)}", "answering")
        most = min(MAX_QUESTION_SIZE, len(self.deck.cards))
        if self.questions is not None and not 1 <= self.questions <= most:
            raise InputError(f"a question names 1 to {most} cards, not {quoted(self.questions)}", "questions")
        if not self.active:
            raise InputError("every player is a dummy, which leaves nobody to take a turn", "dummies")

    def _check_face_up(self) -> None:
        for category, cards in zip(self.deck.nouns, self.deck.categories, strict=True):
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
        dealt = self.deck.dealt
        if sum(pile.cards for pile in self.stacks) > dealt:
            raise InputError(f"the piles hold more than the {dealt} cards outside the envelope", "piles")
        least, most = map(sum, zip(*self.bounds, strict=True))
        if not least <= dealt <= most:
            total = least if least == most else f"{least} to {most}"
            parts = {"hands": self.players, "piles": self.piles, "cards face up": self.face_up}
            what = listed(name for name, some in parts.items() if some)
            raise InputError(f"the {what} add up to {total} cards, but {dealt} are dealt", "hands")

    @cached_property
    def active(self) -> tuple[str, ...]:
        """The players who take turns, which is all but the dummies."""
        return tuple(player for player in self.players if player not in self.dummies)

    @cached_property
    def question_size(self) -> int:
        """How many cards a question names."""
        return self.questions or len(self.deck.categories)

    @cached_property
    def question_count(self) -> int:
        """The number of different questions."""
        return comb(len(self.deck.cards), self.questions) if self.questions else prod(map(len, self.deck.categories))

    @cached_property
    def house_rules(self) -> tuple[str, ...]:
        """Each rule in which this table departs from every edition, in words."""
        rules = {
            "categories other than suspects, weapons and rooms": not self.deck.is_usual,
            f"questions of any {counted(self.question_size, 'card')}": self.questions is not None,
            "yes-or-no answers": self.answering == YES_OR_NO,
            DUMMIES: bool(self.dummies),
        }
        return tuple(rule for rule, applies in rules.items() if applies)

    @property
    def has_usual_questions(self) -> bool:
        """Whether a question names a suspect, a weapon and a room, and is answered with a card."""
        return self.house_rules in ((), (DUMMIES,))

    def refuse_house_rules(self, part: str, but: str = "") -> None:
        """Raise InputError if the table has a house rule, since this part of cluesat covers none but the one named."""
        if rules := [rule for rule in self.house_rules if rule != but]:
            raise InputError(f"{part} does not cover {listed(rules, 'or')}")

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
