"""What the grammar finds in a line, before the table's rules are applied. None is a name that was not caught."""

from typing import Literal, NamedTuple

THEM = ""
"""Stands for "him" or "her", as the one to whom a card is shown."""
Act = Literal["shows", "named", "has", "passes", "skips", "likewise", "nobody", "rest pass", "rest show"]
"""A player who is only `named` has no verb, and one who `has` a card need not have shown it."""
HowHeld = Literal["all", "one", "none"]
"""How many of some cards."""
Who = Literal["each", "one", "somebody", "nobody"]
"""Each of some places or one of them; some player, or none but the speaker."""


class Shown(NamedTuple):
    """A card, and who saw it, as far as the line says."""

    card: str | None = None
    to: str = THEM


class Reply(NamedTuple):
    """What some players did when asked."""

    players: tuple[str | None, ...]
    act: Act
    shown: Shown = Shown()


class Question(NamedTuple):
    by: str | None
    cards: tuple[str | None, ...]
    replies: tuple[Reply, ...]


class Accused(NamedTuple):
    by: str
    cards: tuple[str, ...]
    correct: bool
    judged: str = THEM
    """Who is said to be right or wrong."""


class Holding(NamedTuple):
    how: HowHeld
    cards: tuple[str, ...]


class Holders(NamedTuple):
    how: Who
    places: tuple[str, ...] = ()


class Facts(NamedTuple):
    holders: Holders
    holdings: tuple[Holding, ...]
