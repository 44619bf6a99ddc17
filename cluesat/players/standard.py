"""These are the players of standard questions, who choose each card of a question by looking along its row.

`Perfect` holds the strategy. `Basic`, `Counting` and `Clauses` differ from it only in the level of their notebooks, and
`MostCrosses` and `Bluffer` vary the question. `kernels/games.py` plays the same games, and must change with this file.
"""

from collections.abc import Sequence

from cluesat.deduction.layout import View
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

    def ask(self, seat: Seat) -> Sequence[str]:
        view = seat.notebook.view
        choose = seat.random.choice
        suspects, weapons, rooms = view.layout.by_category(~view.no >> view.layout.envelope_shift)
        suspect = choose(self.favourites(seat, view, suspects))
        weapon = choose(self.favourites(seat, view, weapons))
        return suspect, weapon, choose(self.favourites(seat, view, rooms))

    def room_worth(self, seat: Seat) -> dict[str, float]:
        worth = super().room_worth(seat)
        _, _, rooms = seat.notebook.candidates
        for room in self.favourites(seat, seat.notebook.view, rooms):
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

    def ask(self, seat: Seat) -> Sequence[str]:
        question = list(super().ask(seat))
        free_to_choose = seat.notebook.candidates[: 2 if seat.room else 3]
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
