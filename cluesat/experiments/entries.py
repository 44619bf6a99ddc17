"""The players of an experiment, each under the label that the results give it.

A caller names players in many ways: by spec, by class, in a list or in a mapping. This module turns them all into
`Competitor`s, checks that no label stands for two players, and adds the rows of a sweep or an ablation.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, NamedTuple

from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError, blamed, located
from cluesat.experiments.plan import Variant
from cluesat.model.arguments import in_order, mapping, text, whole
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.names import Lexicon
from cluesat.notation.specs import Spec, read_parameter, split_values, write_literal
from cluesat.players.base import Maker
from cluesat.players.builtin import BUILT_IN
from cluesat.players.identity import Fingerprint
from cluesat.players.specs import BuiltInSpec, Entrant, PlayerSpec, find_player, listed_players, one_player


class Competitor(NamedTuple):
    """A player in an experiment: its label, what the caller gave, and how to make one for a seat."""

    label: str
    given: Entrant
    spec: PlayerSpec
    maker: Maker
    label_chosen: bool = False
    """Whether the caller chose the label. Otherwise it was made from the player's spec or class."""

    def varied(self, spec: PlayerSpec, parameters: Mapping[str, str]) -> "Competitor":
        """Return the same player under `spec`, with a label that shows the changed `parameters`."""
        label = str(Spec(self.label, parameters)) if self.label_chosen else spec.label
        return self._replace(label=_writable(label), spec=spec, maker=spec.maker)

    def fingerprint(self) -> Fingerprint:
        """Find everything that the player depends on. Raise `PlayerError` if its own code gets in the way."""
        with blamed(f"player {self.label} cannot be told from others"):
            return Fingerprint(self.maker)


def row_entries(levels: object, name: str = "levels") -> list[Competitor]:
    """Read the players to compare. `name` is the argument that errors blame."""
    labelled = mapping(levels, name)
    if labelled is not None:
        entries = [_labelled_entry(label, player) for label, player in labelled.items()]
    else:
        entries = [_entry(player) for player in listed_players(levels, name)]
    check_distinct(entries, name)
    return entries


def check_distinct(rows: Sequence[Competitor], name: str = "levels") -> None:
    """Raise `InputError` if two rows have the same label."""
    by_label(rows)
    for label, times in Counter(entry.label for entry in rows).items():
        if times > 1:
            raise InputError(f"{name} has {quoted(label)} twice. Name each player once", name)


def rival_entries(against: object) -> list[Competitor]:
    """Read the argument `against`. A rival may be named more than once."""
    if against is None:
        return []
    if callable(against) or isinstance(against, RuleSet) or (isinstance(against, str) and _is_one_file(against)):
        return [_entry(against)]
    rivals = listed_players(against, "against")
    if not rivals:
        raise InputError("against names no player. For all seats alike, leave it out", "against")
    return [_entry(rival) for rival in rivals]


def reader_entries(levels: Iterable[RuleSet]) -> list[Competitor]:
    """Wrap as players the levels of an inference study that have a user's rule, so that they can reach a worker."""
    return [_entry(rules, reader_label(str(rules))) for rules in levels if rules.own]


def reader_label(spec: str) -> str:
    """Return the label under which a level of an inference study is sent to workers and recorded in a folder."""
    return f"the level {spec}"


def label_given_to(player: object, rows: Sequence[Competitor]) -> object:
    """Return the label of the first row that was given as `player`. A label, or anything else, is returned as it is."""
    if isinstance(player, str) and any(row.label == player for row in rows):
        return player
    if isinstance(player, str | RuleSet):
        alike = [row for row in rows if isinstance(row.given, str | RuleSet) and str(row.given) == str(player)]
    else:
        alike = [row for row in rows if row.given is player]
    as_given = (row.label for row in alike if row.spec.label == find_player(row.given).label)  # A sweep changes it.
    return next(as_given, player)


def _is_one_file(typed: str) -> bool:
    """Tell whether text with a comma in it is the path of one player's file, and not a list of players."""
    return "," in typed and os.path.isfile(typed.rpartition(":")[0].strip())  # noqa: PTH113 - it never raises.


def by_label(entries: Iterable[Competitor]) -> dict[str, Competitor]:
    """Index players by label, and raise `InputError` if two different players share one."""
    found: dict[str, Competitor] = {}
    for entry in entries:
        first = found.setdefault(entry.label, entry)
        if not _are_alike(first, entry):
            label = quoted(entry.label)
            raise InputError(f"two different players are called {label}. Name them, as in {{'bold': player}}")
    return found


def _are_alike(first: Competitor, second: Competitor) -> bool:
    """Tell whether two entries are the same player."""
    named_alike = isinstance(first.given, str) and first.given == second.given and first.spec.label == second.spec.label
    if first.maker is second.maker or named_alike:
        return True
    identity = first.fingerprint().identity()
    return not identity.unknown and identity == second.fingerprint().identity()


def _labelled_entry(label: object, given: object) -> Competitor:
    if isinstance(label, int) and not isinstance(label, bool):
        whole(label, "a label")  # Python refuses to write out a huge one.
    return _entry(given, str(label))


def _entry(given: object, label: str | None = None) -> Competitor:
    player = one_player(given)
    spec = find_player(player)
    name = spec.label if label is None else label
    return Competitor(_writable(name), player, spec, spec.maker, label_chosen=label is not None)


def _writable(label: str) -> str:
    """Escape any lone surrogate in a label, since no file can hold one."""
    return label.encode(errors="backslashreplace").decode()


# Sweeps and ablations


MAX_ROWS = 500

Sweep = dict[str, tuple[str, ...]]
"""Each parameter's values, as they would be typed."""


class _VariedRow(NamedTuple):
    entry: Competitor
    variant: Variant


def read_sweep(given: Any) -> Sweep:
    """Read a sweep from a mapping, or from one or several texts such as `samples=10,30,120`."""
    if given is None:
        return {}
    pairs: list[tuple[Any, Any]]
    if (named := mapping(given, "sweep")) is not None:
        pairs = list(named.items())
    else:
        typed = [given] if isinstance(given, str) else in_order(given, "sweep")
        pairs = [read_parameter(text(one, "each of sweep"), "in the sweep, ") for one in typed]
    sweep: Sweep = {}
    for name, values in pairs:
        if text(name, "a parameter of sweep") in sweep:
            raise InputError(f"sweep has {quoted(name)} twice. Give all its values at once", "sweep")
        sweep[name] = split_values(values) if isinstance(values, str) else tuple(map(_typed, in_order(values, name)))
        if not sweep[name]:
            raise InputError(f"sweep has no value for {quoted(name)}", "sweep")
    return sweep


def _typed(value: object) -> str:
    """Write a value as it would be typed in a spec."""
    return str(value) if isinstance(value, RuleSet) else write_literal(value)


def varied(entries: Sequence[Competitor], sweep: Sweep, ablate: bool) -> tuple[list[Competitor], tuple[Variant, ...]]:
    """Apply a sweep and an ablation to the players, and return the rows' players and their variants.

    There are no variants if no row has a parameter.
    """
    for parameter in sweep:
        _check_someone_takes(parameter, entries)
    if sweep and sum(prod(map(len, _part_for(sweep, entry).values())) for entry in entries) > MAX_ROWS:
        raise InputError(f"the sweep is past the limit of {MAX_ROWS} rows", "sweep")
    rows = [row for entry in entries for row in _swept(entry, _part_for(sweep, entry))]
    if ablate:
        rows = _ablated(rows)
    players = [row.entry for row in rows]
    check_distinct(players, "the sweep" if sweep else "the ablation")
    columns = dict.fromkeys([*sweep, *(name for player in players for name in player.spec.parameters)])
    variants = (
        replace(variant, parameters={name: entry.spec.value_of(name) for name in columns}) for entry, variant in rows
    )
    return players, tuple(variants) if columns else ()


def _part_for(sweep: Sweep, entry: Competitor) -> Sweep:
    """Return the part of a sweep whose parameters this player takes."""
    return {name: values for name, values in sweep.items() if entry.spec.takes(name)}


def _check_someone_takes(parameter: str, entries: Sequence[Competitor]) -> None:
    """Raise `InputError`, with a hint, if none of the players takes a swept parameter."""
    if any(entry.spec.takes(parameter) for entry in entries):
        return
    known = list(dict.fromkeys(name for entry in entries for name in entry.spec.known_parameters))
    if owners := [name for name, player in BUILT_IN.items() if parameter in player.parameters]:
        needs = ", on a notebook with the rule search" if parameter in ("solver", "encoding") else ""
        cause = f"{parameter} is a parameter of {listed(owners)}{needs}"
    elif parameter == "players":
        cause = "For several table sizes, give them as players, as in --players 3,4,5"
    elif known:
        cause = f"There is {Lexicon('parameter', known).refusal(parameter)}"
    else:
        cause = "They take no parameters"
    names = visible(listed(entry.label for entry in entries))
    raise InputError(f"the sweep of {quoted(parameter)} fits no player of {names}. {cause}", "sweep")


def _swept(entry: Competitor, sweep: Sweep) -> Iterator[_VariedRow]:
    """Yield a row for each combination of the sweep's values."""
    if not sweep:
        yield _VariedRow(entry, Variant())
        return
    for values in product(*sweep.values()):
        setting = dict(zip(sweep, values, strict=True))
        with located(f"in the sweep, {quoted(Spec(entry.label, setting))}"):
            spec = entry.spec.changed(setting)
        yield _VariedRow(entry.varied(spec, _as_spelled(setting, spec.parameters)), Variant(swept_from=entry.label))


def _as_spelled(setting: Mapping[str, str], usual: Mapping[str, str]) -> dict[str, str]:
    """Give a setting's values their usual spelling, so that equal settings get equal labels."""
    return {name: usual.get(name, typed) for name, typed in setting.items()}


def _ablated(rows: Sequence[_VariedRow]) -> list[_VariedRow]:
    """Follow each row that has rules to lose with one row for each rule, which lacks that rule."""
    found: list[_VariedRow] = []
    for row in rows:
        whole = len(found)
        found.append(row)
        spec = row.entry.spec
        if isinstance(spec, BuiltInSpec):
            for rule in spec.rules_to_lose:
                entry = row.entry.varied(spec.without(rule), {"without": rule})
                found.append(_VariedRow(entry, Variant(whole=whole, rule=rule)))
    if len(found) == len(rows):
        able = [name for name, player in BUILT_IN.items() if "without" in player.parameters]
        raise InputError(f"ablate fits none of these players. It takes rules out of {listed(able)}", "ablate")
    if len(found) > MAX_ROWS:
        raise InputError(f"the ablation is past the limit of {MAX_ROWS} rows", "ablate")
    return found
