"""What a folder of results says about itself."""

import hashlib
import platform
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import cluesat
from cluesat.errors import InputError, located
from cluesat.experiments.match import own_module
from cluesat.experiments.plan import Plan
from cluesat.model.words import listed, visible
from cluesat.notation.files import read_file, source_of
from cluesat.notation.json_data import Strict, convert, parse
from cluesat.notation.versions import RESULTS_VERSION
from cluesat.players.player import Maker

Software = dict[str, str]
"""The version of each package that decides a game, and a digest of each custom player's file."""


class Manifest(Strict):
    version: int
    arguments: Plan
    software: list[Software]
    """More than one, if a run was resumed after any of it had changed."""


def software_of(makers: Mapping[str, Maker]) -> Software:
    found = {"cluesat": cluesat.__version__, "python": platform.python_version()}
    found |= {package: version(package) for package in ("python-sat", "ortools", "numpy")}
    for name, maker in makers.items():
        if (file := own_module(maker)) and file.is_file():
            found[name] = f"sha256 {hashlib.sha256(file.read_bytes()).hexdigest()[:12]}"
    return found


def read_manifest(path: Path) -> Manifest:
    source = source_of(path)
    manifest = convert(parse(read_file(path), source, RESULTS_VERSION), Manifest, source)
    with located(f"{source}, $.arguments"):
        manifest.arguments.check()
    return manifest


def check_same(known: Plan, plan: Plan, folder: str) -> None:
    """Refuse another experiment. More deals of the same one are welcome."""
    theirs, ours = asdict(known), asdict(plan)
    changes = [
        f"{name} {_told(theirs[name])}, not {_told(ours[name])}"
        for name in ours
        if theirs[name] != ours[name] and name != "deals"
    ]
    if not changes and plan.deals < known.deals:
        changes = [f"{known.deals * known.games_a_deal:,} games a row, not {plan.deals * plan.games_a_deal:,}"]
    if changes:
        raise InputError(
            visible(f"{folder}: holds a different experiment, with {listed(changes)}. Choose a new folder")
        )


def _told(value: object) -> str:
    words = {None: "none", True: "on", False: "off"}
    return (
        ",".join(value) if isinstance(value, tuple) else words[value] if isinstance(value, bool | None) else str(value)
    )
