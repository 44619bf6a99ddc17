"""The geometry of the board, and where one roll can take a token.

A set of corridor squares is an integer with one bit for each square, so one step in every direction is four shifts.
The board itself is read from `notation/board.toml`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from cluesat.model.cards import members, singles
from cluesat.model.words import counted, quoted

Spot = str
"""Where a token stands: a corridor square such as "H18", or a room's name."""

DICE = {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}
"""The chance of each total of two dice."""


class Door(NamedTuple):
    room: str
    inside: str
    outside: str


class Extent(NamedTuple):
    """The outermost rows and columns of a room, counted from 0."""

    top: int
    bottom: int
    left: int
    right: int


class Standing(NamedTuple):
    """Where a player is, their roll if they have made it, the other tokens, and whether they were summoned there."""

    at: Spot
    roll: int | None = None
    tokens: Sequence[Spot] = ()
    summoned: bool = False


def square_name(row: int, column: int) -> str:
    return f"{chr(ord('A') + column)}{row + 1}"


def row_and_column(square: str) -> tuple[int, int]:
    """Return the row and the column of a square, counted from 0."""
    return int(square[1:]) - 1, ord(square[0]) - ord("A")


class Board:
    """The rooms, corridors, doors and secret passages.

    `plan` has one line for each row, with a dot for a corridor square and a room's letter for each of its squares.
    """

    def __init__(
        self,
        plan: Sequence[str],
        letters: Mapping[str, str],
        doors: Sequence[Door],
        starts: Sequence[str],
        passages: Iterable[Sequence[str]],
    ) -> None:
        self.height, self.width = len(plan), len(plan[0])
        self.rooms, self.doors, self.starts = tuple(letters.values()), tuple(doors), tuple(starts)
        self.passages = {one: other for a, b in passages for one, other in ((a, b), (b, a))}
        cells = {(row, column): sign for row, line in enumerate(plan) for column, sign in enumerate(line)}
        self.room_of = {square_name(*cell): letters[sign] for cell, sign in cells.items() if sign in letters}
        self._stride = self.width + 1  # A spare column, so that a step off one edge does not come in at the other.
        self._names = {r * self._stride + c: square_name(r, c) for (r, c), sign in cells.items() if sign == "."}
        self.bit = {name: 1 << number for number, name in self._names.items()}
        """This maps each corridor square to its bit."""
        self.corridors = sum(self.bit.values())
        self.doorsteps = {room: self.mask(door.outside for door in doors if door.room == room) for room in self.rooms}
        self.spots = (*self.rooms, *self.bit)
        self._distances: dict[Spot, dict[Spot, int]] = {}

    def mask(self, spots: Iterable[Spot]) -> int:
        """Return the set of the corridor squares among some spots."""
        mask = 0
        for spot in spots:
            mask |= self.bit.get(spot, 0)
        return mask

    def squares(self, mask: int) -> list[Spot]:
        return [self._names[number] for number in members(mask)]

    def floor(self, room: str) -> list[str]:
        """Return the squares of a room."""
        return [square for square, owner in self.room_of.items() if owner == room]

    def extent(self, room: str) -> Extent:
        rows, columns = zip(*map(row_and_column, self.floor(room)), strict=True)
        return Extent(min(rows), max(rows), min(columns), max(columns))

    def around(self, squares: int) -> int:
        """Return the corridor squares that are one step from any of these."""
        return (squares << 1 | squares >> 1 | squares << self._stride | squares >> self._stride) & self.corridors

    def exits(self, spot: Spot) -> int:
        """Return the corridor squares that are one step from a spot."""
        return self.doorsteps.get(spot) or self.around(self.bit[spot])

    def distances(self, start: Spot) -> dict[Spot, int]:
        """Return the fewest steps to each spot on an empty board, through no other room and no passage."""
        if start not in self._distances:
            found, seen = {start: 0}, 0
            front, steps = (self.bit[start], 0) if start in self.bit else (self.doorsteps[start], 1)
            while front:
                found |= dict.fromkeys(self.squares(front), steps)
                found |= {room: steps + 1 for room in self.rooms if room not in found and self.doorsteps[room] & front}
                seen |= front
                front, steps = self.around(front) & ~seen, steps + 1
            self._distances[start] = found
        return self._distances[start]


class Reach(Sequence[Spot]):
    """The spots to which a roll can take a token: its `rooms` first, and then its `squares`.

    A room may be entered with steps to spare, but a move to a square takes the whole roll. A token that can do neither
    goes as far as it can, and one that is shut in has nothing in reach.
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
        """Tell whether a path of this many steps ends on this square without crossing the `used` squares."""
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
        """Return the rule that keeps a spot out of reach, in words."""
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
