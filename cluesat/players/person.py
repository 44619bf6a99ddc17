"""The player `person` asks as people do, with habits that its parameters set.

It starts from a plain question about open cards. Each of its manners, such as repeating a card or naming one of its
own, then changes that question by chance. It may also fail to write down other players' turns.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from cluesat.deduction.lazy_engine import SeatNotebook
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.model.cards import ROOM
from cluesat.model.events import Game, Named, Suggestion
from cluesat.model.stream import Stream
from cluesat.players.base import PlayerWithLevel, Seat, plain_worth
from cluesat.players.builtin import MANNERS
from cluesat.players.standard import own_in_category, within_house_rules
from cluesat.strategy.advice import wasted_questions

PATIENCE = 2
"""After this many questions in a row that taught nothing, a person drops its habits for a turn, so that games end."""
PULL_OF_A_ROOM = 4
"""On the board, a room that a person wants to stay in is worth this many times the best room."""


class Manners(NamedTuple):
    """The habits of one person, as numbers. `builtin.MANNERS` says what each means."""

    notes: float
    own: float
    pairs: float
    loyal: float
    repeat: float
    echo: float
    careless: float
    focus: float
    stay: float
    reshow: float
    hide: float
    sure: float


class Person(PlayerWithLevel):
    """A player with human habits. It keeps nothing but its notebook, so one made anew in mid-game plays the same."""

    level = "clauses"
    _cached_notes: tuple[Notebook, int, Notebook] | None = None

    def __init__(self, level: RuleSet | None = None, **manners: float) -> None:
        super().__init__(level)
        usual = {manner.name: manner.default for manner in MANNERS}
        self.manners = Manners(**usual | manners)

    def ask(self, seat: Seat) -> Sequence[str]:
        seat = self._with_own_notes(seat)
        wanted = self._one_of_each(seat)
        return within_house_rules(seat, wanted) if seat.notebook.table.house_rules else wanted

    def _one_of_each(self, seat: Seat) -> list[str]:
        plain = [self._open_card(seat, category) for category in range(len(seat.notebook.deck.categories))]
        if _is_stuck(seat):
            return plain
        question = [self._habitual_card(seat, category) or card for category, card in enumerate(plain)]
        for category in self._own_categories(seat):
            question[category] = self._own_card(seat, own_in_category(seat, question[category]))
        return question

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        if _by_chance(seat, self.manners.reshow):
            seen = seat.shown_to(asker)
            cards = [card for card in cards if card in seen] or cards
        if _by_chance(seat, self.manners.hide):
            cards = [card for card in cards if card not in seat.notebook.deck.rooms] or cards
        return seat.random.choice(cards)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        notes = self._with_own_notes(seat).notebook
        if notes.solution or not seat.ending:
            return notes.solution
        chance = 1 / prod(map(len, notes.candidates))
        if chance < self.manners.sure:
            return None
        return [seat.random.choice(_most_crossed(notes, cards)) for cards in notes.candidates]

    def room_worth(self, seat: Seat) -> dict[str, float]:
        seat = self._with_own_notes(seat)
        worth = plain_worth(seat)
        asked = _questions_by(seat.notebook, seat.name)
        last_room = asked[-1][ROOM] if asked else None
        if last_room and not _is_stuck(seat) and _fixed_draw(seat, f"stay {len(asked)}") < self.manners.stay:
            worth[last_room] = PULL_OF_A_ROOM * max(worth.values())
        return worth

    def _with_own_notes(self, seat: Seat) -> Seat:
        """Return the seat with a notebook that lacks the turns which this person did not write down."""
        whole = seat.notebook
        if self._cached_notes is None or self._cached_notes[:2] != (whole, whole.turn):
            draws = Stream(f"{seat.name}/{seat.hand}/notes")
            events = tuple(
                event
                for event in whole.events
                if draws.random() < self.manners.notes or not isinstance(event, Suggestion) or event.by == seat.name
            )
            game = Game(whole.table, whole.me, whole.hand, events)
            self._cached_notes = whole, whole.turn, SeatNotebook(game, whole.rules)
        return replace(seat, notebook=self._cached_notes[2])

    def _open_card(self, seat: Seat, category: int) -> str:
        """Choose a card that may be in the envelope or, once that card is known, one that nobody else can show."""
        candidates = seat.notebook.candidates[category]
        if len(candidates) == 1:
            return seat.random.choice([*own_in_category(seat, candidates[0]), *candidates])
        if _by_chance(seat, self.manners.focus):
            return seat.random.choice(_most_crossed(seat.notebook, candidates))
        return seat.random.choice(candidates)

    def _habitual_card(self, seat: Seat, category: int) -> str | None:
        """Return the card that a habit makes it name in a category, or None if no habit applies."""
        notebook = seat.notebook
        manners = self.manners
        candidates = notebook.candidates[category]
        own_last = _last_named(notebook, seat.name, category)
        just_named = _last_named(notebook, None, category)
        if own_last in notebook.deck.rooms and _by_chance(seat, manners.stay):
            return own_last
        if own_last in candidates and _by_chance(seat, manners.repeat):
            return own_last
        if just_named in candidates and _by_chance(seat, manners.echo):
            return just_named
        if _by_chance(seat, manners.careless):
            return seat.random.choice(notebook.deck.categories[category])
        return None

    def _own_categories(self, seat: Seat) -> list[int]:
        """Choose the categories in which to name a card from its hand. One open category is left to ask about."""
        if not _by_chance(seat, self.manners.own):
            return []
        notebook = seat.notebook
        category_of = notebook.deck.category
        free = range(ROOM if seat.room else len(notebook.deck.categories))
        held = [category for category in free if category in map(category_of.get, seat.hand)]
        seat.random.shuffle(held)
        if (favourite := _last_own_card(seat, seat.hand)) and _by_chance(seat, self.manners.loyal):
            held.sort(key=lambda category: category != category_of[favourite])
        chosen = held[: 2 if _by_chance(seat, self.manners.pairs) else 1]
        still_open = {category for category, cards in enumerate(notebook.candidates) if len(cards) > 1}
        while chosen and still_open <= set(chosen):
            chosen.pop()
        return chosen

    def _own_card(self, seat: Seat, cards: Sequence[str]) -> str:
        """Choose one of these cards from its hand. A loyal person prefers the one that it named last."""
        favourite = _last_own_card(seat, cards)
        return favourite if favourite and _by_chance(seat, self.manners.loyal) else seat.random.choice(cards)


def _by_chance(seat: Seat, chance: float) -> bool:
    return seat.random.random() < chance


def _fixed_draw(seat: Seat, purpose: str) -> float:
    """Return a number from 0 to 1 that is the same whenever it is drawn in this game for this purpose."""
    return Stream(f"{seat.name}/{seat.hand}/{purpose}").random()


def _questions_by(notebook: Notebook, player: str | None) -> list[Named]:
    """Return one player's questions, or everybody's if the player is None."""
    suggestions = (event for event in notebook.events if isinstance(event, Suggestion))
    return [event.cards for event in suggestions if player in (None, event.by)]


def _last_named(notebook: Notebook, player: str | None, category: int) -> str | None:
    """Return a card of this category from a player's last question, or with None from anybody's, if it has one."""
    for event in reversed(notebook.events):
        if isinstance(event, Suggestion) and player in (None, event.by):
            return next((card for card in event.cards if card in notebook.deck.categories[category]), None)
    return None


def _last_own_card(seat: Seat, among: Sequence[str]) -> str | None:
    """Return the card of `among` that this seat named most recently, if it has named any."""
    named = [card for question in _questions_by(seat.notebook, seat.name) for card in question if card in among]
    return named[-1] if named else None


def _most_crossed(notebook: Notebook, cards: Sequence[str]) -> list[str]:
    """Return those of the cards that have the most crosses in their rows."""
    view = notebook.view
    crosses = {card: (view.no & view.row(card)).bit_count() for card in cards}
    return [card for card in cards if crosses[card] == max(crosses.values())]


def _is_stuck(seat: Seat) -> bool:
    """Tell whether the seat's last few questions all taught nothing."""
    latest = _questions_by(seat.notebook, seat.name)[-PATIENCE:]
    return len(latest) == PATIENCE and latest == wasted_questions(seat.notebook)[-PATIENCE:]
