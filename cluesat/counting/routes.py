"""Where to walk: what each room would teach, against the turns that it takes to get there."""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np

from cluesat.model.board import DICE, Board, Spot
from cluesat.model.reach import Reach

ROLL, PASSAGE, STAY = "roll", "passage", "stay"

PATIENCE = 0.7
"""What a suggestion is worth for each turn that it is put off."""
SECOND_VISIT = 0.5
"""What is left of a room's worth after one suggestion there."""


@cache
def _walk(steps: int) -> tuple[float, float]:
    """The mean turns to enter a room so many steps away, and the mean share of its worth that is left by then."""
    if steps <= 0:
        return 0.0, 1.0
    rests = [(chance, *_walk(steps - roll)) for roll, chance in DICE.items()]
    return 1 + sum(p * turns for p, turns, _ in rests), PATIENCE * sum(p * share for p, _, share in rests)


def turns_to_walk(board: Board, start: Spot, room: str) -> float:
    return _walk(board.distances(room)[start])[0]


class _Atlas:
    """For each spot and room, the steps between them and the share of the room's worth that survives the trip."""

    def __init__(self, board: Board) -> None:
        rooms = len(board.rooms)
        self.index = {spot: number for number, spot in enumerate(board.spots)}
        self.steps = np.array([[board.distances(room)[spot] for room in board.rooms] for spot in board.spots])
        self.walking = np.vectorize(lambda steps: _walk(int(steps))[1])(self.steps)
        np.fill_diagonal(self.walking, 0)
        between = self.walking[:rooms].copy()
        for one, other in board.passages.items():
            between[self.index[one], self.index[other]] = PATIENCE
        for via in range(rooms):
            between = np.maximum(between, np.outer(between[:, via], between[via]))
        np.fill_diagonal(between, SECOND_VISIT * PATIENCE**2)
        self.between = between


_atlas = cache(_Atlas)


class Outlook:
    """The value of each spot to one player: the next suggestion's worth, and the one's after it."""

    def __init__(self, board: Board, worth: Mapping[str, float]) -> None:
        self.board, self._atlas = board, _atlas(board)
        now = np.array([worth[room] for room in board.rooms], float)
        self._entering = now + (self._atlas.between * now).max(axis=1)
        self._prospects = self._atlas.walking * self._entering
        self._values = self._prospects.max(axis=1)
        self._values[: len(now)] = self._entering

    def value(self, spot: Spot) -> float:
        """Of ending a move there."""
        return float(self._values[self._atlas.index[spot]])

    def heading(self, spot: Spot) -> str:
        """The room to walk to from there."""
        return self.board.rooms[int(self._prospects[self._atlas.index[spot]].argmax())]

    def after_roll(self, reach: Reach) -> Spot:
        spots, order = self.board.spots, list[int](np.argsort(-self._values, kind="stable").tolist())
        return next(spots[n] for n in order if spots[n] in reach)

    def before_roll(self, room: str, choices: Collection[str]) -> str:
        """The best of rolling, the passage and staying, for a token in a room."""
        steps = self._atlas.steps[:, self._atlas.index[room]]
        values = {
            PASSAGE: self.value(self.board.passages.get(room, room)),
            STAY: self.value(room),
            ROLL: sum(p * float(self._values[(steps > 0) & (steps <= roll)].max()) for roll, p in DICE.items()),
        }
        return max((choice for choice in values if choice in choices), key=values.__getitem__)
