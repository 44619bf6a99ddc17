"""A habit is one way to choose a card of a category: name the last one again, or else pick by liking."""

from typing import NamedTuple

import numpy as np

from cluesat.strategy.opponents.choices import Choice, Figures

SLIP = 0.01
"""Anyone may name any card. This keeps every deal's weight above 0, whatever the opponents do."""


class Habits(NamedTuple):
    """A row for each habit."""

    likes: Figures
    """How much it likes a card, by its standing."""
    echoes: Figures
    """What that is multiplied by, by who has named the card."""
    again: Figures
    """The chance of naming the last card again without a thought, by its standing. The last column is 0."""


class Ways(NamedTuple):
    """The chance of a choice by each of the ways to make it, for each habit and deal."""

    repeated: Figures
    picked: Figures
    slipped: Figures

    @property
    def chance(self) -> Figures:
        found: Figures = self.picked + (self.repeated + self.slipped)
        return found


def liking_of_kinds(habits: Habits) -> Figures:
    found: Figures = (habits.echoes[:, :, None] * habits.likes[:, None, :]).reshape(len(habits.likes), -1)
    return found


def ways_to(choice: Choice, habits: Habits) -> Ways:
    """A repeat that a habit expects has about the same chance in every deal, and so is little evidence."""
    liking = liking_of_kinds(habits)
    again = habits.again.take(choice.last, axis=1)
    picked = liking.take(choice.named, axis=1)
    picked /= liking @ choice.offered
    picked *= 1 - again
    repeated = np.where(choice.is_repeat, again, 0) if choice.is_repeat.any() else np.zeros((1, 1), np.float32)
    return Ways(repeated, picked, SLIP / choice.size)
