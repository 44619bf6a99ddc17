"""The names of the levels of inference, and what a rule is."""

from dataclasses import dataclass
from enum import StrEnum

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


@dataclass(frozen=True)
class Rule:
    """How a mark was earned, and the lowest level that may use it."""

    label: str
    level: Level
    reason: str = ""
    """The first half of its sentence. `Narrator.step` fills in the fields."""


SEEN = Rule("seen", Level.BASIC)
SEARCH = Rule("search", Level.PERFECT)
