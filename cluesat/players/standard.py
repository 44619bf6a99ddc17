"""Players that choose each card of a question by looking along its row."""

from collections.abc import Sequence

from cluesat.deduction.grid import Grid
from cluesat.deduction.notebook import engine_of
from cluesat.players.player import Player
from cluesat.players.seat import Seat


class Perfect(Player):
    """Standard questions: in each category, the envelope candidate that the notebook knows least about."""

    def telling_cells(self, grid: Grid) -> int:
        """The candidate with the most of these cells in its row is the one to name."""
        return grid.unknown

    def ask(self, seat: Seat) -> Sequence[str]:
        grid = engine_of(seat.notebook).grid
        layout, telling = grid.layout, self.telling_cells(grid)
        deck = layout.table.deck
        question = []
        for category, candidates in enumerate(seat.notebook.candidates):
            if len(candidates) == 1:
                # Nobody else can show one of these, so any answer is about the other categories.
                choices = [card for card in seat.hand if deck.category[card] == category] or [*candidates]
            else:
                counts = [(telling >> deck.index[card] & layout.spread).bit_count() for card in candidates]
                most = max(counts)
                choices = [card for card, count in zip(candidates, counts, strict=True) if count == most]
            question.append(seat.random.choice(choices))
        return question


class Basic(Perfect):
    level = "basic"


class Counting(Perfect):
    level = "counting"


class Clauses(Perfect):
    level = "clauses"


class MostCrosses(Perfect):
    """Standard questions, but about the candidate that is nearest to being settled."""

    def telling_cells(self, grid: Grid) -> int:
        return grid.no
