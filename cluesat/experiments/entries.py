"""The players of an experiment, each with its label."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cluesat.errors import InputError, blamed
from cluesat.model.arguments import mapping, whole
from cluesat.model.words import quoted
from cluesat.players.identity import Survey
from cluesat.players.player import Maker
from cluesat.players.roster import Entrant, find_player, listed_players, one_player, player_name


class Entry(NamedTuple):
    label: str
    given: Entrant
    maker: Maker
    argument: str
    """Where the caller gave it, as Python: `levels[0]`, `levels['bold']` or `against`."""
    label_chosen: bool = False
    """Whether the label is the caller's own, and not made from the way that the player was named."""

    def survey(self, home: Path | None = None) -> Survey:
        with blamed(f"player {self.label} cannot be told from others"):
            return Survey(self.maker, home)


def row_entries(levels: object) -> list[Entry]:
    labelled = mapping(levels, "levels")
    if labelled is not None:
        entries = [_labelled_entry(label, player) for label, player in labelled.items()]
    else:
        players = listed_players(levels, "levels")
        alone = callable(levels)
        entries = [_entry(player, "levels" if alone else f"levels[{at}]") for at, player in enumerate(players)]
    by_label(entries)
    for label, times in Counter(entry.label for entry in entries).items():
        if times > 1:
            raise InputError(f"levels has {quoted(label)} twice. Name each player once", "levels")
    return entries


def rival_entries(against: object) -> list[Entry]:
    """One, or none."""
    return [] if against is None else [_entry(against, "against")]


def by_label(entries: Iterable[Entry]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for entry in entries:
        first = found.setdefault(entry.label, entry)
        if first.maker is not entry.maker and first.survey().identity != entry.survey().identity:
            label = quoted(entry.label)
            raise InputError(f"two different players are called {label}. Name them, as in {{'bold': player}}")
    return found


def _labelled_entry(label: object, given: object) -> Entry:
    if isinstance(label, int) and not isinstance(label, bool):
        whole(label, "a label")  # Python refuses to write out a huge one.
    return _entry(given, f"levels[{label!r}]", str(label))


def _entry(given: object, argument: str, label: str | None = None) -> Entry:
    player = one_player(given)
    name = player_name(player) if label is None else label
    writable = name.encode(errors="backslashreplace").decode()  # No file can hold a lone surrogate.
    return Entry(writable, player, find_player(player), argument, label_chosen=label is not None)
