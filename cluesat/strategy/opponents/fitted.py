"""The numbers that `benchmarks/fit_expert.py` fits, and the file that keeps them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from cluesat.model.deck import CATEGORIES
from cluesat.strategy.opponents.choices import MENTIONS, STANDINGS, Figures
from cluesat.strategy.opponents.habits import Habits
from cluesat.strategy.opponents.styles import Styles

FILE = Path(__file__).with_name("fitted.json")

Weights = dict[str, float]


class HabitRecord(msgspec.Struct):
    likes: Weights
    echoes: Weights
    again: Weights


class StyleRecord(msgspec.Struct):
    share: float
    dawdling: float
    pace: float
    habits: dict[str, Weights]
    """By category, and then by the habit's name."""


class Caution(msgspec.Struct):
    """How far to trust the reading of the opponents."""

    power: float
    """That the chance of the play is raised to. Below 1, it takes two choices to say what one would."""
    exact_share: float
    """The part of a belief that is just the exact odds."""
    wariness: float = 0
    """Above 0, the quicker a style is, the likelier it is taken to be before any evidence."""


IN_PLAY = Caution(power=1, exact_share=0.005, wariness=4)
"""EXPERT's own. It beats a slow player anyway, so to take a quick one for a slow one costs more than the reverse."""


class Record(msgspec.Struct):
    habits: dict[str, dict[str, HabitRecord]]
    """By category and name."""
    accusing: dict[str, HabitRecord]
    """By category."""
    styles_without_board: dict[str, StyleRecord]
    styles_on_board: dict[str, StyleRecord]
    caution: Caution
    """For the beliefs that people are told. It is fitted on styles that the habits were not."""
    next_turn: Weights
    """Of the signs that an opponent will win on their next turn."""
    turn_after: Weights
    prospects: Weights
    """Of the signs that another turn would bring the win."""


class Model(NamedTuple):
    """The record, with its tables as arrays."""

    record: Record
    asking: list[Habits]
    """By category."""
    accusing: list[Habits]
    styles: dict[bool, Styles]
    """By whether there is a board."""


@cache
def fitted() -> Model:
    return model_of(msgspec.json.decode(FILE.read_bytes(), type=Record))


def model_of(record: Record) -> Model:
    names = list(record.habits[CATEGORIES[0]])
    return Model(
        record,
        asking=[_habits([record.habits[category][name] for name in names]) for category in CATEGORIES],
        accusing=[_habits([record.accusing[category]]) for category in CATEGORIES],
        styles={
            False: _styles(list(record.styles_without_board.values()), names),
            True: _styles(list(record.styles_on_board.values()), names),
        },
    )


def _habits(records: Sequence[HabitRecord]) -> Habits:
    return Habits(
        likes=_table((habit.likes for habit in records), STANDINGS),
        echoes=_table((habit.echoes for habit in records), MENTIONS),
        again=_table((habit.again for habit in records), (*STANDINGS, "no last card")),
    )


def _styles(records: Sequence[StyleRecord], habit_names: Sequence[str]) -> Styles:
    habits = [_table((style.habits[category] for style in records), habit_names) for category in CATEGORIES]
    return Styles(
        shares=np.array([style.share for style in records], np.float32),
        habits=np.array(habits),
        dawdling=np.array([style.dawdling for style in records], np.float32),
        pace=np.array([style.pace for style in records], np.float32),
    )


def _table(rows: Iterable[Mapping[str, float]], columns: Sequence[str]) -> Figures:
    """What a row leaves out is 0."""
    return np.array([[row.get(column, 0) for column in columns] for row in rows], np.float32)
