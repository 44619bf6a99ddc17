"""These are the players of standard questions, who choose each card of a question by looking along its row.

`Perfect` holds the strategy. `Basic`, `Counting` and `Clauses` differ from it only in the level of their notebooks, and
`MostCrosses` and `Bluffer` vary the question. `kernels/games.py` plays the same games, and must change with this file.
"""

from collections.abc import Sequence
from itertools import count

from cluesat.deduction.layout import View
from cluesat.model.cards import ROOM, Cards
from cluesat.model.play import questions_asked
from cluesat.players.base import PlayerWithLevel, Seat

FAVOURITE = 1.25
"""On the board, how much more a room is worth if it is one that the player would choose to name."""


class Perfect(PlayerWithLevel):
    """A player of standard questions. In each category it names the candidate that its notebook knows least about."""

    def telling_cells(self, view: View) -> int:
        """Return the cells to count. The candidate with the most of them in its row is the one to name."""
        return view.unknown

    def favourites(self, seat: Seat, view: View, cards: Sequence[str]) -> list[str]:
        """Return those of one category's candidates for the envelope that this player would name."""
        if len(cards) == 1:
            # Nobody else can show one of these, so any answer is about the other categories.
            return own_in_category(seat, cards[0]) or [*cards]
        telling = self.telling_cells(view)
        rows = view.layout.rows
        best: list[str] = []
        most = 0
        for card in cards:
            count = (telling & rows[card]).bit_count()
            if count > most:
                best, most = [card], count
            elif count == most:
                best.append(card)
        return best

    def one_of_each(self, seat: Seat) -> list[str]:
        """Choose a card of each category to ask about."""
        view = seat.notebook.view
        question = []
        for cards in view.layout.by_category(~view.no >> view.layout.envelope_shift):
            question.append(seat.random.choice(self.favourites(seat, view, cards)))
        return question

    def ask(self, seat: Seat) -> Sequence[str]:
        wanted = self.one_of_each(seat)
        return within_house_rules(seat, wanted) if seat.notebook.table.house_rules else wanted

    def room_worth(self, seat: Seat) -> dict[str, float]:
        worth = super().room_worth(seat)
        for room in self.favourites(seat, seat.notebook.view, seat.notebook.candidates[ROOM]):
            worth[room] *= FAVOURITE
        return worth


class Basic(Perfect):
    level = "basic"


class Counting(Perfect):
    level = "counting"


class Clauses(Perfect):
    level = "clauses"


class MostCrosses(Perfect):
    """A player that names, in each category, the candidate that is nearest to being settled."""

    def telling_cells(self, view: View) -> int:
        return view.no


class Bluffer(Perfect):
    """A player that, on one turn in three, names a card of its own in an unsolved category, if it has one there."""

    def one_of_each(self, seat: Seat) -> list[str]:
        question = super().one_of_each(seat)
        free_to_choose = seat.notebook.candidates[: ROOM if seat.room else None]
        unsolved = [category for category, candidates in enumerate(free_to_choose) if len(candidates) > 1]
        if unsolved and seat.random.randrange(3) == 0:
            category = seat.random.choice(unsolved)
            if own := own_in_category(seat, question[category]):
                question[category] = seat.random.choice(own)
        return question


def own_in_category(seat: Seat, card: str) -> list[str]:
    """Return the seat's own cards in the category of `card`."""
    category = seat.notebook.deck.category
    kind = category[card]
    return [own for own in seat.hand if category[own] == kind]


# House rules


TRIES_A_CHANGE = 10
"""A player tries this many ways to change one card of a question that it has asked, and as many to change two."""


def within_house_rules(seat: Seat, wanted: list[str]) -> Sequence[str]:
    """Turn one card of each category into a question of the table's size that this seat has not asked before."""
    notebook = seat.notebook
    table = notebook.table
    deck = table.deck
    still_open = [card for cards in notebook.candidates if len(cards) > 1 for card in cards]
    unshowable = [*seat.hand, *(cards[0] for cards in notebook.candidates if len(cards) == 1)]
    if table.questions:
        wanted = _resized(seat, wanted, still_open, unshowable)
    asked = questions_asked(notebook.events, seat.name)
    question = deck.names(deck.mask(wanted))
    attempts = count()
    while question in asked and len(asked) < table.question_count:
        changes = 1 + next(attempts) // TRIES_A_CHANGE
        # Any other card is named only once there seems to be no new question among those that could teach something.
        pool = [*still_open, *unshowable] if changes <= 2 * len(wanted) else deck.cards
        question = _changed(seat, wanted, min(changes, len(wanted)), pool)
    return question


def _resized(seat: Seat, wanted: list[str], still_open: list[str], unshowable: list[str]) -> list[str]:
    """Drop or add cards. Those that may be in the envelope come first, and then those that nobody else can show."""

    def shuffled(cards: Sequence[str]) -> list[str]:
        return seat.random.sample(cards, len(cards))

    best_first = sorted(shuffled(wanted), key=lambda card: card not in still_open)
    for more in (still_open, unshowable, seat.notebook.deck.cards):
        best_first += shuffled(more)
    return list(dict.fromkeys(best_first))[: seat.notebook.table.question_size]


def _changed(seat: Seat, wanted: list[str], changes: int, pool: Sequence[str]) -> Cards:
    """Return a question in which some of the wanted cards have been drawn again from the pool."""
    table = seat.notebook.table
    deck = table.deck
    question = list(wanted)
    for at in seat.random.sample(range(len(question)), changes):
        if table.questions:
            allowed = [card for card in pool if card not in question]
        else:
            allowed = [card for card in pool if deck.category[card] == at]
        question[at] = seat.random.choice([*allowed, question[at]])
    return deck.names(deck.mask(question))
