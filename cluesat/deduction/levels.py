"""The levels of inference, and the names of their rules."""

from enum import Enum, StrEnum

from cluesat.errors import InputError
from cluesat.model.words import listed, quoted


class Level(StrEnum):
    """How hard a notebook thinks. Each level has all the rules of those before it."""

    BASIC = "basic"
    COUNTING = "counting"
    CLAUSES = "clauses"
    PERFECT = "perfect"

    @property
    def rank(self) -> int:
        return list(Level).index(self)


def find_level(name: str) -> Level:
    """The level of this name. SMART is a way of asking, and its notebook is PERFECT."""
    try:
        return Level("perfect" if str(name).lower() == "smart" else str(name).lower())
    except ValueError:
        raise InputError(f"no level {quoted(name)}. Choose {listed(Level, 'or')}") from None


class Rule(Enum):
    """How a mark was earned, and the lowest level that may use it."""

    SEEN = "seen", Level.BASIC
    ONE_PLACE = "one-place", Level.BASIC
    LAST_PLACE = "last-place", Level.BASIC
    ONE_ANSWER = "one-answer", Level.BASIC
    LAST_ANSWER = "last-answer", Level.BASIC
    FULL_HAND = "full-hand", Level.COUNTING
    LAST_CARDS = "last-cards", Level.COUNTING
    LAST_OF_CLUE = "last-of-clue", Level.CLAUSES
    WRONG_ACCUSATION = "wrong-accusation", Level.CLAUSES
    CLUES_FILL_HAND = "clues-fill-hand", Level.CLAUSES
    SEARCH = "search", Level.PERFECT

    def __init__(self, label: str, level: Level) -> None:
        self.label = label
        self.level = level
