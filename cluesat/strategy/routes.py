"""This module chooses where to walk, by weighing what each room would teach against the turns needed to get there.

A room's worth is discounted for each turn of the trip, averaged over the dice. The value of a spot looks two
suggestions ahead, so a player prefers a room that is near another good one.
"""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np

from cluesat.errors import InputError
from cluesat.model.board import DICE, Board, Reach, Spot, Standing
from cluesat.model.play import PASSAGE, ROLL, STAY, choices_before_roll
from cluesat.strategy.advice import Move

WALK = "walk"

TURN_DISCOUNT = 0.7
"""A factor on a suggestion's worth for each turn that it is put off."""
SECOND_VISIT = 0.5
"""What is left of a room's worth after one suggestion there."""


@cache
def _share_left(steps: int) -> float:
    """Return the mean share of a room's worth that is left on entering it from this many steps away."""
    return 1.0 if steps <= 0 else TURN_DISCOUNT * sum(p * _share_left(steps - roll) for roll, p in DICE.items())


class _Atlas:
    """For each spot and room, the steps between them and the share of the room's worth that survives the trip."""

    def __init__(self, board: Board) -> None:
        rooms = len(board.rooms)
        self.index = {spot: number for number, spot in enumerate(board.spots)}
        self.steps = np.array([[board.distances(room)[spot] for room in board.rooms] for spot in board.spots])
        walking = np.vectorize(lambda steps: _share_left(int(steps)))(self.steps)
        np.fill_diagonal(walking, 0)
        self.walking = np.ascontiguousarray(walking.T)
        between = walking[:rooms].copy()
        for one, other in board.passages.items():
            between[self.index[one], self.index[other]] = TURN_DISCOUNT
        for via in range(rooms):
            between = np.maximum(between, np.outer(between[:, via], between[via]))
        np.fill_diagonal(between, SECOND_VISIT * TURN_DISCOUNT**2)
        self.between = between
        rolls = np.array(list(DICE))[:, None]
        self.in_reach = [(steps > 0) & (steps <= rolls) for steps in self.steps.T]
        """For each room, roll and spot, whether the spot is at most that far from the room."""


_atlas = cache(_Atlas)


class RoutePlanner:
    """The value of each spot to one player, which is the worth of the next suggestion and of the one after it."""

    def __init__(self, board: Board, worth: Mapping[str, float]) -> None:
        self.board, self._atlas = board, _atlas(board)
        now = np.array([worth.get(room, -1) for room in board.rooms], float)
        if not 0 <= now.min() <= now.max() < np.inf:
            raise InputError("room_worth() must give every room a number from 0 up")
        self._entering = now + (self._atlas.between * now).max(axis=1)
        self._prospects = self._atlas.walking * self._entering[:, None]
        self._values = self._prospects.max(axis=0)
        self._values[: len(now)] = self._entering

    def value(self, spot: Spot) -> float:
        """Return the value of ending a move on this spot."""
        return float(self._values[self._atlas.index[spot]])

    def heading(self, spot: Spot) -> str:
        """Return the room to walk to from this spot."""
        return self.board.rooms[int(self._prospects[:, self._atlas.index[spot]].argmax())]

    def after_roll(self, reach: Collection[Spot]) -> Spot:
        """Return the best spot that a roll can reach."""
        best_first = map(self.board.spots.__getitem__, np.argsort(-self._values, kind="stable").tolist())
        return next(filter(reach.__contains__, best_first))

    def before_roll(self, room: str, choices: Collection[str]) -> str:
        """Choose the best of rolling, taking the passage and staying, for a token in a room."""
        best_by_roll = (self._values * self._atlas.in_reach[self._atlas.index[room]]).max(axis=1).tolist()
        values = {
            PASSAGE: self.value(self.board.passages.get(room, room)),
            STAY: self.value(room),
            ROLL: sum(p * best for p, best in zip(DICE.values(), best_by_roll, strict=True)),
        }
        return max((choice for choice in values if choice in choices), key=values.__getitem__)


def best_move(board: Board, worth: Mapping[str, float], standing: Standing) -> Move:
    """Advise a player where to go, before or after the roll, given the worth of each room."""
    at, roll, tokens, summoned = standing
    planner = RoutePlanner(board, worth)
    choices = choices_before_roll(board, at, tokens, summoned)
    without_dice = {how: board.passages[at] if how == PASSAGE else at for how in choices if how != ROLL}
    if roll is None:
        how = planner.before_roll(at, choices) if without_dice else ROLL
        end = without_dice.get(how)
        return Move(how, end, end or planner.heading(at))
    reach = Reach(board, at, roll, tokens)
    to = planner.after_roll(reach) if reach else None
    better = [how for how, end in without_dice.items() if to is None or planner.value(end) > planner.value(to)]
    instead = max(better, key=lambda how: planner.value(without_dice[how]), default=None)
    if to is None and instead:
        return Move(WALK, None, without_dice[instead], instead)
    return Move(WALK, to, to if to in board.rooms else planner.heading(to or at), instead)
