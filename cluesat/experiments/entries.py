"""The players of an experiment, each with its label."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError, blamed
from cluesat.model.arguments import mapping, whole
from cluesat.model.words import quoted
from cluesat.notation.specs import Spec
from cluesat.players.identity import Survey
from cluesat.players.player import Maker
from cluesat.players.roster import Entrant, find_player, listed_players, one_player
from cluesat.players.spec import PlayerSpec


class Entry(NamedTuple):
    label: str
    given: Entrant
    spec: PlayerSpec
    maker: Maker
    argument: str
    """Where the caller gave it, as Python: `levels[0]`, `levels['bold']` or `against`."""
    label_chosen: bool = False
    """Whether the label is the caller's own, and not made from the way that the player was named."""

    def varied(self, spec: PlayerSpec, parameters: Mapping[str, str]) -> "Entry":
        """For the same player with these parameters changed."""
        label = str(Spec(self.label, parameters)) if self.label_chosen else spec.label
        return self._replace(label=_writable(label), spec=spec, maker=spec.maker)

    def survey(self) -> Survey:
        with blamed(f"player {self.label} cannot be told from others"):
            return Survey(self.maker)


def row_entries(levels: object, name: str = "levels") -> list[Entry]:
    labelled = mapping(levels, name)
    if labelled is not None:
        entries = [_labelled_entry(label, player, name) for label, player in labelled.items()]
    else:
        players = listed_players(levels, name)
        alone = callable(levels) or isinstance(levels, RuleSet)
        entries = [_entry(player, name if alone else f"{name}[{at}]") for at, player in enumerate(players)]
    check_distinct(entries, name)
    return entries


def check_distinct(rows: Sequence[Entry], name: str = "levels") -> None:
    by_label(rows)
    for label, times in Counter(entry.label for entry in rows).items():
        if times > 1:
            raise InputError(f"{name} has {quoted(label)} twice. Name each player once", name)


def rival_entries(against: object) -> list[Entry]:
    if against is None:
        return []
    if callable(against) or isinstance(against, RuleSet) or (isinstance(against, str) and _is_one_file(against)):
        return [_entry(against, "against")]
    rivals = listed_players(against, "against")
    if not rivals:
        raise InputError("against names no player. For all seats alike, leave it out", "against")
    return [_entry(rival, f"against[{at}]") for at, rival in enumerate(rivals)]


def reader_entries(levels: Iterable[RuleSet]) -> list[Entry]:
    """For those of a study's levels that have a user's rule."""
    return [_entry(rules, "inference_levels", reader_label(str(rules))) for rules in levels if rules.own]


def reader_label(spec: str) -> str:
    return f"the level {spec}"


def _is_one_file(typed: str) -> bool:
    """A path may have a comma in it."""
    return "," in typed and os.path.isfile(typed.rpartition(":")[0].strip())  # noqa: PTH113 - it never raises.


def by_label(entries: Iterable[Entry]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for entry in entries:
        first = found.setdefault(entry.label, entry)
        if not _are_alike(first, entry):
            label = quoted(entry.label)
            raise InputError(f"two different players are called {label}. Name them, as in {{'bold': player}}")
    return found


def _are_alike(first: Entry, second: Entry) -> bool:
    named_alike = isinstance(first.given, str) and first.given == second.given and first.spec.label == second.spec.label
    if first.maker is second.maker or named_alike:
        return True
    identity = first.survey().identity()
    return not identity.unknown and identity == second.survey().identity()


def _labelled_entry(label: object, given: object, name: str) -> Entry:
    if isinstance(label, int) and not isinstance(label, bool):
        whole(label, "a label")  # Python refuses to write out a huge one.
    return _entry(given, f"{name}[{label!r}]", str(label))


def _entry(given: object, argument: str, label: str | None = None) -> Entry:
    player = one_player(given)
    spec = find_player(player)
    name = spec.label if label is None else label
    return Entry(_writable(name), player, spec, spec.maker, argument, label_chosen=label is not None)


def _writable(label: str) -> str:
    """No file can hold a lone surrogate."""
    return label.encode(errors="backslashreplace").decode()
