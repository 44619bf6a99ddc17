"""Players that choose each card of a question by looking along its row."""

from collections.abc import Sequence

from cluesat.deduction.grid import Grid
from cluesat.deduction.notebook import engine_of
from cluesat.players.player import Player, built_in
from cluesat.players.seat import Seat

FAVOURITE = 1.25
"""On the board, how much more a room is worth if it is one that the player would choose to name."""


@built_in("perfect")
class Perfect(Player):
    """Standard questions: in each category, the envelope candidate that the notebook knows least about."""

    def telling_cells(self, grid: Grid) -> int:
        """The candidate with the most of these cells in its row is the one to name."""
        return grid.unknown

    def favourites(self, seat: Seat, category: int, candidates: Sequence[str]) -> list[str]:
        """The cards of one category that it would name."""
        grid, deck = engine_of(seat.notebook).grid, seat.notebook.deck
        if len(candidates) == 1:
            # Nobody else can show one of these, so any answer is about the other categories.
            return [card for card in seat.hand if deck.category[card] == category] or [*candidates]
        telling = self.telling_cells(grid)
        counts = [(telling >> deck.index[card] & grid.layout.spread).bit_count() for card in candidates]
        most = max(counts)
        return [card for card, count in zip(candidates, counts, strict=True) if count == most]

    def ask(self, seat: Seat) -> Sequence[str]:
        return [seat.random.choice(self.favourites(seat, *each)) for each in enumerate(seat.notebook.candidates)]

    def room_worth(self, seat: Seat) -> dict[str, float]:
        worth = super().room_worth(seat)
        for room in self.favourites(seat, 2, seat.notebook.candidates[2]):
            worth[room] *= FAVOURITE
        return worth


@built_in("basic")
class Basic(Perfect):
    level = "basic"


@built_in("counting")
class Counting(Perfect):
    level = "counting"


@built_in("clauses")
class Clauses(Perfect):
    level = "clauses"


@built_in("most-crosses")
class MostCrosses(Perfect):
    """Standard questions, but about the candidate that is nearest to being settled."""

    def telling_cells(self, grid: Grid) -> int:
        return grid.no


@built_in("bluffer")
class Bluffer(Perfect):
    """On one turn in three, it names a card of its own in one unsolved category, if it has one there."""

    def ask(self, seat: Seat) -> Sequence[str]:
        question, deck = list(super().ask(seat)), seat.notebook.deck
        named = enumerate(seat.notebook.candidates[: 2 if seat.room else 3])
        unsolved = [category for category, candidates in named if len(candidates) > 1]
        if unsolved and seat.random.randrange(3) == 0:
            category = seat.random.choice(unsolved)
            if own := [card for card in seat.hand if deck.category[card] == category]:
                question[category] = seat.random.choice(own)
        return question
