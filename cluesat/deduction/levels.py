"""The four levels of inference, and the record that describes a rule.

This module imports no solver, so anything that only names a level can import it cheaply.
"""

from dataclasses import dataclass
from enum import StrEnum

from cluesat.errors import InputError
from cluesat.model.words import listed, quoted


class Level(StrEnum):
    """How hard a notebook thinks: BASIC, COUNTING, CLAUSES or PERFECT. Each has the rules of those before it.

    A level is also a string, so "basic" serves for `Level.BASIC`.
    """

    BASIC = "basic"
    COUNTING = "counting"
    CLAUSES = "clauses"
    PERFECT = "perfect"

    @property
    def rank(self) -> int:
        """The position of the level, from 0 for BASIC."""
        return _RANKS[self]

    # As strings the levels would sort alphabetically, and `max` would take counting for harder than clauses.

    def __lt__(self, other: str) -> bool:
        return self.rank < _RANKS[other] if _is_level(other) else super().__lt__(other)

    def __gt__(self, other: str) -> bool:
        return self.rank > _RANKS[other] if _is_level(other) else super().__gt__(other)

    def __le__(self, other: str) -> bool:
        return self == other or self < other

    def __ge__(self, other: str) -> bool:
        return self == other or self > other


_RANKS: dict[str, int] = {level: rank for rank, level in enumerate(Level)}


def _is_level(other: object) -> bool:
    return isinstance(other, str) and other in _RANKS


def find_level(name: object) -> Level:
    """Return the level of this name. SMART is a way of asking, and its notebook is PERFECT."""
    spelled = name.lower() if isinstance(name, str) else ""
    if spelled == "smart":
        return Level.PERFECT
    if spelled not in _RANKS:
        raise InputError(f"no level {quoted(name)}. Choose {listed(Level, 'or')}")
    return Level(spelled)


@dataclass(frozen=True)
class RuleInfo:
    """The label of a rule, the lowest level that may use it, and the words that explain its marks."""

    label: str
    level: Level
    summary: str
    """What the rule says in general."""
    reason: str = ""
    """The reason that `why` gives for a mark, as a template. `Narrator.step` in `narrate.py` lists its fields."""


SEEN = RuleInfo("seen", Level.BASIC, "Your hand, a card shown to you, a pass, and whatever else you are told")
SEARCH = RuleInfo("search", Level.PERFECT, "A cell that no fitting deal holds is crossed out")
OWN_REASON = "the rule {label} applies"
"""The reason for a mark of a user's rule, about which nothing more is known."""
