"""What a folder of results says about itself."""

import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import cluesat
from cluesat.errors import InputError, located
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Schedule
from cluesat.notation.json_file import Strict, convert, parse
from cluesat.notation.migrations import LATER_PLAYERS, PLAIN_RESULTS, RESULTS_VERSION
from cluesat.notation.storage import read_file, source_of
from cluesat.players.built_in import BUILT_IN, EXPERT_VERSION, EXPERTS
from cluesat.players.identity import Identity

PACKAGES = ("python-sat", "ortools", "numpy")
EXPERT = "EXPERT"
EARLIER_GAMES = "games played before"

Software = dict[str, str]
"""The version of EXPERT and of each package that decides a game, and a digest of each custom player's code.

One that has another EXPERT than the one before it also has EARLIER_GAMES.
"""


class Manifest(Strict, omit_defaults=True):
    version: int
    arguments: Plan
    software: list[Software]
    """More than one, if a run was resumed after any of it had changed."""
    players: dict[str, Identity] = {}  # noqa: RUF012 - msgspec copies it.
    """By label, but for the built-in ones under their own names."""
    home: str = ""
    """Where the folder was, from which the players' files are named."""

    def identity_of(self, label: str) -> Identity | None:
        """None if the folder does not say."""
        if label in self.players:
            return self.players[label]
        return Identity(label) if label in BUILT_IN and not self.digests_of(label) else None

    def digests_of(self, label: str) -> list[str]:
        return [used[label] for used in self.software if used.get(label, "").startswith("sha256")]


def new_manifest(plan: Plan, software: Sequence[Software], identities: Mapping[str, Identity], home: Path) -> Manifest:
    """In the lowest version that can hold it."""
    players = {label: one for label, one in identities.items() if label not in BUILT_IN or one != Identity(label)}
    if not players and plan.is_plain and LATER_PLAYERS.isdisjoint(identities):
        return Manifest(PLAIN_RESULTS, plan, list(software))
    has_files = any(one.code for one in players.values())
    return Manifest(RESULTS_VERSION, plan, list(software), players, str(home) if has_files else "")


def software_of(identities: Mapping[str, Identity]) -> Software:
    found = {"cluesat": cluesat.__version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    if any(identity.source in EXPERTS for identity in identities.values()):
        found[EXPERT] = str(EXPERT_VERSION)
    for label, identity in identities.items():
        if identity.code:
            found[f"player {label}" if label in found else label] = identity.code
    return found


def software_after(known: Manifest | None, games: int, software: Software) -> list[Software]:
    """All that has been used, when a folder with so many games goes on with this."""
    if known is None or not games:
        return [software]
    *earlier, last = known.software or [{}]
    had_expert = any(one and one.source in EXPERTS for one in map(known.identity_of, known.arguments.labels))
    if had_expert:
        last = last | {EXPERT: last.get(EXPERT, "1")}  # The first was not written down.
        if last[EXPERT] != software.get(EXPERT):
            return [*earlier, last, software | {EARLIER_GAMES: str(games)}]
    versions = {name: used for name, used in last.items() if name != EARLIER_GAMES}
    if versions.items() <= software.items():  # A player who joins is no change to the others.
        return [*earlier, last | software]
    return [*earlier, last] if software in earlier else [*earlier, last, software]


def read_manifest(path: Path) -> Manifest:
    source = source_of(path)
    data = parse(read_file(path), source, RESULTS_VERSION)
    try:
        manifest = convert(data, Manifest, source)
    except InputError as error:
        if not error.field:
            raise
        raise InputError(f"{source}, $.arguments.edition.{error.field}: {error}") from None  # The deck's own check.
    with located(f"{source}, $.arguments"):
        manifest.arguments.check()
        Schedule(manifest.arguments)
    return manifest
