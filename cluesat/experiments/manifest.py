"""What a folder of results says about itself."""

import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import cluesat
from cluesat.errors import InputError, located
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Schedule
from cluesat.notation.json_file import Strict, convert, parse
from cluesat.notation.migrations import RESULTS_VERSION, lift_results
from cluesat.notation.storage import read_file, source_of
from cluesat.players.identity import Identity

PACKAGES = ("python-sat", "ortools", "numpy")

Software = dict[str, str]
"""The version of Python and of each package that plays a part in a game."""


class Manifest(Strict, omit_defaults=True):
    version: int
    arguments: Plan
    software: list[Software]
    """There is more than one entry if the run was resumed after an upgrade."""
    players: dict[str, Identity] = {}  # noqa: RUF012 - msgspec copies it.
    """The identity of each row and rival, and of each level of a study that has a user's rule, by label."""
    home: str = ""
    """Where the folder was, from which the players' files are named."""


def new_manifest(plan: Plan, players: dict[str, Identity], home: Path, earlier: list[Software]) -> Manifest:
    """Make the manifest for the games that are to come. `earlier` played the games that the folder has."""
    current = {"cluesat": cluesat.__version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            current[package] = version(package)
    is_listed = any(current.items() <= used.items() for used in earlier)
    names_files = any(one.files or one.data or one.values for one in players.values())
    software = earlier if is_listed else [*earlier, current]
    return Manifest(RESULTS_VERSION, plan, software, players, str(home) if names_files else "")


def read_manifest(path: Path) -> Manifest:
    source = source_of(path)
    data = parse(read_file(path), source, RESULTS_VERSION)
    try:
        manifest = convert(lift_results(data) if isinstance(data, dict) else data, Manifest, source)
    except InputError as error:
        if not error.field:
            raise
        raise InputError(f"{source}, $.arguments.edition.{error.field}: {error}") from None  # The deck's own check.
    with located(f"{source}, $.arguments"):
        manifest.arguments.check()
        Schedule(manifest.arguments)
    return manifest
