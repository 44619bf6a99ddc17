"""The whole truth about a game, which is its seed, its deal and its events so far.

`History` records that truth, and gives each seat's view of it. `Determinization` goes the other way: it draws at
random a truth that fits what one seat has seen.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.model.board import Spot
from cluesat.model.cards import YES_OR_NO, Cards, Deck, Table
from cluesat.model.events import Accusation, Answer, Departure, Event, Game, Shown, Suggestion
from cluesat.model.stream import Stream
from cluesat.model.words import listed, visible
from cluesat.notation.checks import distinct

if TYPE_CHECKING:
    from cluesat.counting.deals import Fitting


# Chance


DEAL_PURPOSE = "deal"


def seat_purpose(seat: int) -> str:
    return f"seat {seat}"


class Dice(Protocol):
    def roll(self, turn: int) -> tuple[int, ...]:
        """Return the two dice of a turn. Turns count from 1."""


class GameSeed(NamedTuple):
    """The source of all chance in deal number `deal` of seed `seed`.

    Each purpose has a generator of its own, so that no use of one disturbs another. Renaming a purpose would change
    every seeded game.
    """

    seed: int
    deal: int = 1

    @property
    def prefix(self) -> str:
        """The text that, followed by a purpose, seeds that purpose's generator."""
        return f"{self.seed}/{self.deal}/"

    def generator(self, purpose: str) -> Random:
        return Stream(self.prefix + purpose)

    def roll(self, turn: int) -> tuple[int, ...]:
        return _two_dice(self.generator(f"dice {turn}"))


class Deal(NamedTuple):
    """The truth: the envelope, each player's hand, and the cards of each pile."""

    envelope: Cards
    hands: tuple[tuple[str, ...], ...]
    piles: tuple[tuple[str, ...], ...] = ()

    def by_place(self, table: Table) -> dict[str, tuple[str, ...]]:
        return dict(zip(table.places, (*self.hands, *self.piles, self.envelope), strict=True))


def shuffle_and_deal(table: Table, random: Random) -> Deal:
    deck = table.deck
    envelope = tuple([random.choice(cards) for cards in deck.categories])
    rest = [card for card in deck.cards if card not in envelope]
    random.shuffle(rest)
    seats = len(table.players)
    return Deal(envelope, tuple(deck.names(deck.mask(rest[seat::seats])) for seat in range(seats)))


def deal_of(deck: Deck, hands: Sequence[Cards]) -> Deal:
    """Return the deal in which the players hold these cards, and the envelope holds the rest."""
    held = distinct(card for hand in hands for card in hand)
    left = [[card for card in cards if card not in held] for cards in deck.categories]
    for noun, cards in zip(deck.nouns, left, strict=True):
        if len(cards) != 1:
            found = f"they leave {listed(cards) or 'none'}"
            raise InputError(visible(f"the hands must leave one {noun} for the envelope, but {found}"), "hands")
    return Deal(tuple(cards[0] for cards in left), tuple(deck.names(deck.mask(hand)) for hand in hands))


def highest_roller(players: tuple[str, ...], random: Random) -> str:
    """Roll for who goes first. Players who tie roll again."""
    left = list(players)
    while len(left) > 1:
        rolls = {player: sum(_two_dice(random)) for player in left}
        left = [player for player in left if rolls[player] == max(rolls.values())]
    return left[0]


def _two_dice(random: Random) -> tuple[int, int]:
    return random.randint(1, 6), random.randint(1, 6)


class Walk(NamedTuple):
    """How a player moved in one turn. With no dice, it took a passage or stayed."""

    player: str
    start: Spot
    dice: tuple[int, ...]
    """The two dice, or nothing for a passage or a stay."""
    end: Spot

    @property
    def stayed(self) -> bool:
        return not self.dice and self.start == self.end


@dataclass(frozen=True)
class History:
    """The deal and each turn's events, with every shown card."""

    table: Table
    deal: Deal
    turns: tuple[tuple[Event, ...], ...] = ()
    suspects: tuple[str, ...] = ()
    """On the board, each seat's token."""
    walks: tuple[Walk, ...] = ()
    """On the board, one for each turn."""
    earlier: tuple[Event, ...] = ()
    """In a game that was taken up midway, all that the whole table saw before the first of `turns`."""
    notes: Game | None = None
    """The notebook that it was taken up from. That stands for `earlier` in its owner's eyes, and in nobody else's."""

    @property
    def events(self) -> tuple[Event, ...]:
        return (*self.earlier, *chain.from_iterable(self.turns))

    def accusers(self, correct: bool) -> list[int]:
        """The seats, counted from 1, that accused rightly or wrongly. A forfeit names no card, and is neither."""
        return [self.table.index[event.by] + 1 for event in self._accusations() if event.correct is correct]

    def _accusations(self) -> Iterator[Accusation]:
        return (event for event in self.events if isinstance(event, Accusation) and (event.correct or event.caught))

    @property
    def winner(self) -> int | None:
        return next(iter(self.accusers(correct=True)), None)

    def seen_by(self, player: str | None) -> Game:
        """Return the record that one player, or a spectator, would have kept."""
        before = self.notes_of(player)
        if not any(self.turns):
            return before
        since = (event.seen_by(player) for event in chain.from_iterable(self.turns))
        return replace(before, events=(*before.events, *since))

    def notes_of(self, player: str | None) -> Game:
        """Return that player's record as it stood before the first of `turns`."""
        if self.notes and self.notes.me == player:
            return self.notes
        hand = () if player is None else self.deal.hands[self.table.index[player]]
        events = tuple(event.seen_by(player) for event in self.earlier)
        return Game(self.table, player, hand, events, board=True if self.suspects else None)


# Guessing the truth


class Determinization:
    """A whole truth that fits one seat's view: a deal, and the cards that were shown out of its sight.

    It is drawn from the seed and from what the seat saw, and from nothing else, so it can give no secret away.
    """

    def __init__(self, seen: Game, seed: int) -> None:
        self._random = Stream(f"guess/{seed}")
        self._table = table = seen.table
        (places,) = _fitting(seen).draw(1, self._random).tolist()
        held: list[list[str]] = [[] for _ in table.places]
        for card, place in zip(table.deck.cards, places, strict=True):
            held[place].append(card)
        *others, envelope = map(tuple, held)
        seats = len(table.players)
        self.deal = Deal(envelope, tuple(others[:seats]), tuple(others[seats:]))
        self.seed = GameSeed(self._random.getrandbits(64))

    def history_until(self, notes: Game) -> History:
        """Return a history that starts where these notes end. Only their owner knows facts such as `Bob has Rope`."""
        told = (event for event in notes.events if isinstance(event, Suggestion | Accusation | Departure | Shown))
        return History(self._table, self.deal, earlier=self.filled(told), notes=notes)

    def filled(self, events: Iterable[Event]) -> tuple[Event, ...]:
        return tuple(map(self._filled, events))

    def _filled(self, event: Event) -> Event:
        if isinstance(event, Shown) and event.to and not event.card and (hand := self._hand_of(event.by)):
            return replace(event, card=self._random.choice(hand))
        return self.with_cards(event) if isinstance(event, Suggestion) else event

    def _hand_of(self, player: str) -> Cards:
        return self.deal.hands[self._table.index[player]]

    def with_cards(self, event: Suggestion) -> Suggestion:
        """Fill in each card that was not seen with a matching card of the shower's, at random.

        A show stays as it is if its player or a card of the question was not caught, since every seat would see
        what was filled in there.
        """
        if self._table.answering == YES_OR_NO or not event.all_caught:
            return event
        answers = []
        for answer in event.answers:
            if answer.shows and answer.card is None and answer.player:
                card = self._random.choice([card for card in event.caught if card in self._hand_of(answer.player)])
                answer = Answer(answer.player, True, card)
            answers.append(answer)
        return replace(event, answers=tuple(answers))


@lru_cache(maxsize=1)
def _fitting(seen: Game) -> "Fitting":
    """Count the fitting deals. A search draws many deals for one position, so the last count is cached."""
    from cluesat.counting.counter import deals_to_draw

    return deals_to_draw(Notebook(seen).view)
