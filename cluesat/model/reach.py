"""Where one roll can take a token."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from cluesat.model.bits import singles
from cluesat.model.board import Board, Spot
from cluesat.model.words import counted, quoted


class Reach(Sequence[Spot]):
    """The rooms within the roll, and the squares at the end of a path of just that length.

    A token with neither goes as far as it can. One that is shut in has nothing in reach.
    """

    def __init__(self, board: Board, start: Spot, roll: int, tokens: Iterable[Spot] = ()) -> None:
        self.board, self.start, self.roll = board, start, roll
        own = board.bit.get(start, 0)
        self._taken = board.mask(tokens) & ~own
        free = ~(self._taken | own)
        # Entry n has the ends of walks of n + 1 steps. A walk may cross itself, so a path must still be found.
        self._walks = [board.exits(start) & free]
        passed = own
        for _ in range(roll - 1):
            passed |= self._walks[-1]
            self._walks.append(board.around(self._walks[-1]) & free)
        self.rooms = tuple(room for room, outside in board.doorsteps.items() if outside & passed and room != start)

    def _has_path(self, end: int, steps: int, used: int = 0) -> bool:
        """Whether a path of so many steps ends on this square, keeping off those that are used."""
        if not end & self._walks[steps - 1]:
            return False
        before = self.board.around(end) & ~used
        return steps == 1 or any(self._has_path(square, steps - 1, used | end) for square in singles(before))

    @cached_property
    def steps(self) -> int:
        """The length of a move that ends in a corridor."""
        if self.rooms:
            return self.roll
        lengths = range(self.roll, 0, -1)
        return next((n for n in lengths if any(self._has_path(end, n) for end in singles(self._walks[n - 1]))), 0)

    @cached_property
    def squares(self) -> tuple[Spot, ...]:
        return tuple(square for square in self.board.squares(self._walks[self.steps - 1]) if square in self)

    def __contains__(self, spot: object) -> bool:
        if not isinstance(spot, str):
            return False
        return spot in self.rooms or (self.steps > 0 and self._has_path(self.board.bit.get(spot, 0), self.steps))

    def __iter__(self) -> Iterator[Spot]:
        yield from self.rooms
        yield from self.squares

    def __getitem__(self, at: Any) -> Any:
        return (*self.rooms, *self.squares)[at]

    def __repr__(self) -> str:
        return repr(self[:])

    def __len__(self) -> int:
        return len(self.rooms) + len(self.squares)

    def __bool__(self) -> bool:
        return self.steps > 0

    def refusal(self, spot: Spot) -> str:
        """The rule that keeps a spot out of reach."""
        distance = self.board.distances(self.start).get(spot)
        if distance is None:
            return f"{quoted(spot)} is neither a room nor a corridor square"
        if spot == self.start:
            again = "enter the room that it left in the same turn" if spot in self.board.rooms else "stay where it is"
            return f"a token may not {again}"
        if self.board.bit.get(spot, 0) & self._taken:
            return f"{spot} is taken, and two tokens may not share a square"
        if distance > self.roll:
            return f"{spot} is {counted(distance, 'step')} away, and the roll is {self.roll}"
        if self._taken and spot in Reach(self.board, self.start, self.roll):
            return f"other tokens block the way to {spot}, and a token may not step through another"
        return f"a move in the corridors takes exactly {self.steps} steps, on no square twice, and none ends on {spot}"
