"""An experiment on disk, and the check that a run may resume in it.

A folder has `manifest.json`, which holds the plan and says who played, and `games.jsonl`, which gets a line as each
game ends. All its other files are made from those two. A run may resume in a folder only if it is the same experiment,
with the same players, cards and rules.
"""

import codecs
import errno
import json
import os
import platform
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

import cluesat
from cluesat.errors import InputError, located
from cluesat.experiments.entries import Competitor, check_distinct
from cluesat.experiments.plan import Plan, TablePlan, as_fields, check_plan, seats_named
from cluesat.experiments.records import GameRecord, Study
from cluesat.experiments.schedule import Schedule, numbered_after
from cluesat.model.cards import Deck
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.json_file import Strict, convert, parse
from cluesat.notation.migrations import RESULTS_VERSION, lift_results
from cluesat.notation.set_up import edition_of
from cluesat.notation.storage import FilePath, locked, read_file, save_file, source_of
from cluesat.players.faults import STOP
from cluesat.players.identity import Fingerprint, Identity, differing

PACKAGES = ("python-sat", "ortools", "numpy")

Software = dict[str, str]
"""The version of Python and of each package that plays a part in a game."""


class Manifest(Strict, omit_defaults=True):
    """The contents of `manifest.json`."""

    version: int
    arguments: Plan
    software: list[Software]
    """There is more than one entry if the run was resumed after an upgrade."""
    players: dict[str, Identity] = {}  # noqa: RUF012 - msgspec copies it.
    """The identity of each row and rival, and of each level of a study that has a user's rule, by label."""
    home: str = ""
    """The folder's path when this was written. The paths of the players' files are relative to it."""
    commands: list[str] = []  # noqa: RUF012 - msgspec copies it.
    """The command that made the folder, and each that extended it. They are shown, and never run."""


def new_manifest(plan: Plan, players: dict[str, Identity], home: Path, known: Manifest | None) -> Manifest:
    """Make the manifest for the games that are to come. `known` is that of the games that the folder has."""
    earlier = known.software if known else []
    current = {"cluesat": cluesat.__version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            current[package] = version(package)
    is_listed = any(current.items() <= used.items() for used in earlier)
    names_files = any(one.files or one.data or one.values for one in players.values())
    software = earlier if is_listed else [*earlier, current]
    return Manifest(
        RESULTS_VERSION, plan, software, players, str(home) if names_files else "", commands_with(plan, known)
    )


_typed_command = ContextVar[str | None]("typed_command", default=None)


@contextmanager
def typed_as(command: str) -> Iterator[None]:
    """Have any folder that is written in the block keep this command line, in place of a call from Python."""
    token = _typed_command.set(command)
    try:
        yield
    finally:
        _typed_command.reset(token)


def commands_with(plan: Plan, known: Manifest | None) -> list[str]:
    """Return a folder's commands with that of this run, unless it only repeats the last."""
    earlier = known.commands if known else []
    command = visible(_typed_command.get() or _call_in_words(plan))
    return earlier if earlier[-1:] == [command] else [*earlier, command]


def _call_in_words(plan: Plan) -> str:
    games = counted(max(table_plan.games for table_plan in plan.by_size.values()), "game")
    words = [f"{'entrants' if plan.league else 'levels'} {_in_words(plan.levels)}", games]
    for name, value in plan.choices().items():
        if name not in ("levels", "league", "deals", "variants", "blocks"):
            words.append(_setting_in_words(name, value))
    return f"cluesat.{'league' if plan.league else 'bench'} was called from Python, with {'; '.join(words)}"


def _read_manifest(path: Path) -> Manifest:
    """Read and check a manifest of any version."""
    source = source_of(path)
    data = parse(read_file(path), source, RESULTS_VERSION)
    if isinstance(data, dict):
        data = lift_results(data)
        if isinstance(data.get("arguments"), dict):
            try:
                data["arguments"] = as_fields(data["arguments"])
            except InputError as error:
                raise InputError(f"{source}, $.arguments.edition.{error.field}: {error}") from None
    manifest = convert(data, Manifest, source)
    with located(f"{source}, $.arguments"):
        check_plan(manifest.arguments)
        Schedule(manifest.arguments)
    return manifest


class Folder:
    """The files of one experiment."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.manifest_file = self.path / "manifest.json"
        self.games_file = self.path / "games.jsonl"
        self._whole_bytes = 0

    @property
    def home(self) -> Path:
        """The folder's real path, to which the paths of the players' files are relative."""
        return Path(os.path.realpath(self.path))

    def has_manifest(self) -> bool:
        with _disk_errors(self.path, "read"):
            try:
                return stat.S_ISREG(self.manifest_file.stat().st_mode)
            except (FileNotFoundError, NotADirectoryError):
                return False

    def is_unplayed(self) -> bool:
        with _disk_errors(self.games_file, "read"):
            return not self.games_file.exists() or self.games_file.stat().st_size == 0

    def manifest(self) -> Manifest:
        if not self.has_manifest():
            raise InputError(f"{source_of(self.path)}: no manifest.json here. Make results with: cluesat bench --out")
        return _read_manifest(self.manifest_file)

    def save_manifest(self, manifest: Manifest) -> None:
        data = msgspec.to_builtins(manifest) | {"arguments": manifest.arguments.to_dict()}
        save_file(self.manifest_file, json.dumps(data, indent=1) + "\n")

    def records(self, plan: Plan) -> Iterator[GameRecord]:
        """Yield each record, and raise `InputError` for a damaged one. A last line that was cut short is skipped."""
        self._whole_bytes = 0
        schedule = Schedule(plan)
        seen = set[int]()
        unseen_from = 1  # Games end nearly in order, so only those past the first gap need remembering.
        with _disk_errors(self.games_file, "read"), suppress(FileNotFoundError), self.games_file.open("rb") as file:
            for number, line in enumerate(file, 1):
                where = f"{source_of(self.games_file)}, line {number}"
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    try:
                        record = msgspec.json.decode(text, type=GameRecord)
                    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
                        if not line.endswith(b"\n") and b"\r" not in line:
                            return
                        cause = visible(str(error))
                        raise InputError(f"{where}: not a record: {cause}. Delete the line to play it again") from None
                    if not _fits_schedule(record, schedule):
                        raise InputError(f"{where}: game {record.game} is not a game of this experiment")
                    if record.game < unseen_from or record.game in seen:
                        raise InputError(f"{where}: game {record.game} is recorded twice. Delete one of the lines")
                    seen.add(record.game)
                    while unseen_from in seen:
                        seen.remove(unseen_from)
                        unseen_from += 1
                    yield record
                self._whole_bytes += len(line)

    @contextmanager
    def held(self, plan: Plan) -> Iterator[None]:
        """Make the folder if need be, and keep other runs out of it while the block runs."""
        for card in plan.deck.cards:
            if card.encode(errors="replace").decode() != card:
                raise InputError(f"the card {quoted(card)} has a lone surrogate, which no file can hold", "edition")
        with _disk_errors(self.path, "used"):
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.manifest_file.exists() and any(_is_content(path) for path in self.path.iterdir()):
                raise InputError(f"{source_of(self.path)}: holds other files and no manifest.json. Choose a new folder")
        with locked(self.games_file, f"{source_of(self.path)}: another run is using this folder", patience=0):
            yield

    @contextmanager
    def adding(self) -> Iterator[Callable[[bytes], None]]:
        """Provide a function that appends lines after the last whole one. Read `records` to its end first."""
        with _disk_errors(self.games_file, "saved"):
            file = self.games_file.open("a+b", buffering=0)
        with file:
            with _disk_errors(self.games_file, "saved"):
                file.truncate(self._whole_bytes)
                file.seek(max(0, self._whole_bytes - 1))
                line_is_open = file.read(1) not in (b"", b"\n")
            if line_is_open:
                self._append(file, b"\n")
            yield lambda lines: self._append(file, lines)

    def _append(self, file: BinaryIO, data: bytes) -> None:
        with _disk_errors(self.games_file, "saved"):
            while data:
                written = file.write(data)
                if not written:
                    raise OSError(errno.EIO, "the disk took only a part of it")
                data = data[written:]


def _is_content(path: Path) -> bool:
    """Tell whether a file counts as content. Hidden files do not, nor the empty `games.jsonl` of a killed run."""
    return not path.name.startswith(".") and (path.name != "games.jsonl" or path.stat().st_size > 0)


def _fits_schedule(record: GameRecord, schedule: Schedule) -> bool:
    """Tell whether a record could be that of the schedule's game with its number."""
    if not 1 <= record.game <= schedule.total:
        return False
    plan = schedule.plan
    fixture = schedule.fixture(record.game)
    table_plan = plan.by_size[fixture.players]
    seats = [*record.wrong, *([] if record.winner is None else [record.winner])]
    return (
        (record.deal, record.player, record.seat) == (fixture.deal, fixture.player, fixture.seat)
        and record.players in (msgspec.UNSET, fixture.players)
        and all(seat in table_plan.seats for seat in seats)
        and len(record.wrong) <= fixture.players
        and record.turns <= table_plan.turn_limit
        and (not record.faults or (len(record.faults) == fixture.players and plan.on_fault != STOP))
        and (_study_fits(record.study, plan, fixture.players) if plan.inference else record.study is None)
    )


def _study_fits(study: Study | None, plan: Plan, players: int) -> bool:
    """Tell whether a study has a reading at each of the plan's levels, and figures that are possible."""
    if study is None or set(study.levels) != set(plan.levels_read):
        return False
    lengths = {len(reading.marks) for reading in study.levels.values()}
    return len(lengths) == 1 and study.ahead <= study.positions and study.sooner <= players


@contextmanager
def _disk_errors(path: Path, done: str) -> Iterator[None]:
    """Turn an `OSError` into an `InputError` which says that `path` cannot be read, saved or used."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{source_of(path)}: cannot be {done}: {error.strerror}") from None


# Resuming


MUST_AGREE = (
    *("league", "against", "players", "seed", "edition", "board", "suspects", "first"),
    *("questions", "answering", "dummies"),
    *("inference", "inference_levels", "ablate", "until_clear"),
    *("on_fault", "move_seconds"),
)
NEW_FOLDER = "Choose a new folder"
_RULE_WORDS: dict[str, Callable[[Plan], str]] = {
    "questions": lambda plan: f"of any {counted(plan.questions, 'card')}" if plan.questions else "of one of each",
    "answering": lambda plan: quoted(plan.answering or edition_of(plan.edition).answering),
    "dummies": lambda plan: f"in {seats_named(plan.dummies)}",
}
"""What follows the name of each rule, where a message gives its value."""


class _Change(NamedTuple):
    """One way in which a run differs from a folder's experiment."""

    what: str
    advice: str = NEW_FOLDER


class Resumption:
    """Compares a run with the experiment in the folder where it is to resume."""

    def __init__(self, folder: Folder, known: Manifest, fingerprints: Mapping[str, Fingerprint]) -> None:
        self._folder = folder
        self._known = known
        self._fingerprints = fingerprints

    def checked(
        self, plan: Plan, entries: Sequence[Competitor], readers: Sequence[Competitor]
    ) -> tuple[Plan, list[Competitor], dict[str, Fingerprint]]:
        """Return the plan, its players and their fingerprints under the folder's labels, or raise `InputError`.

        The run may have more deals, rows and table sizes than the folder has.
        """
        old = self._known.arguments
        self._refuse([_Change(change) for change in _plan_changes(old, plan)])
        rows = entries[: len(plan.levels)]
        places = [*self._places_of_rows(rows), *range(len(rows), len(entries))]
        labels = dict(zip(places, old.labels, strict=True))
        pairs = [*((label, entries[at]) for at, label in labels.items()), *((one.label, one) for one in readers)]
        self._refuse([change for label, entry in pairs if (change := self._player_change(label, entry))])

        renamed = [entry._replace(label=labels.get(at, entry.label)) for at, entry in enumerate(entries)]
        check_distinct(renamed[: len(rows)])
        fingerprints = {
            new.label: self._fingerprints[entry.label]
            for new, entry in zip([*renamed, *readers], [*entries, *readers], strict=True)
        }
        levels = tuple(entry.label for entry in renamed[: len(rows)])
        baseline = None if plan.baseline is None else levels[plan.levels.index(plan.baseline)]
        if old.until_clear and baseline != old.baseline:  # The baseline decides where such a run stops.
            self._refuse([_Change(f"baseline {old.baseline or 'none'}, not {baseline or 'none'}")])
        plan = replace(
            plan, levels=levels, baseline=baseline, against=old.against, edition=old.edition, answering=old.answering
        )
        return numbered_after(old, plan), renamed, fingerprints

    def _refuse(self, changes: Sequence[_Change]) -> None:
        """Raise an `InputError` that lists the changes, if there are any."""
        if changes:
            differences = visible(listed(dict.fromkeys(change.what for change in changes)))
            advice = {change.advice for change in changes}
            remedy = advice.pop() if len(advice) == 1 else NEW_FOLDER
            raise InputError(
                f"{source_of(self._folder.path)}: holds a different experiment, with {differences}. {remedy}"
            )

    def _places_of_rows(self, rows: Sequence[Competitor]) -> list[int]:
        """Find where each of the folder's rows is among these. They must keep their order."""
        old = self._known.arguments
        if len(rows) == len(old.levels):
            return list(range(len(rows)))
        places: list[int] = []
        for label in old.levels:
            later = range(places[-1] + 1 if places else 0, len(rows))
            same_label = [at for at in later if rows[at].label == label]
            same_player = (at for at in later if not self._player_change(label, rows[at]))
            place = next(chain(same_label, same_player), None)
            if place is None or old.league:
                change = f"levels {_in_words(old.levels)}, not {_in_words(tuple(row.label for row in rows))}"
                in_league = f"A league's seatings rest on who is in it. {NEW_FOLDER}"
                adding = "To add a player, name these too, in their order. Or choose a new folder"
                self._refuse([_Change(change, in_league if old.league else adding)])
            else:
                places.append(place)
        return places

    def _player_change(self, label: str, entry: Competitor) -> _Change | None:
        """Say how `entry` differs from the player that the folder calls `label`, if it does."""
        if entry.label_chosen and entry.label != label:
            return _Change(f"a row called {label}, not {entry.label}")
        if entry.label == label and self._folder.is_unplayed():
            return None
        theirs = self._known.players.get(label) or Identity(label, unknown="the folder does not record its code")
        fingerprint = self._fingerprints[entry.label]
        # A folder may have moved alone, and then its players' files are named from where it was.
        homes = [self._folder.home, *([Path(self._known.home)] if self._known.home else [])]
        homes.sort(key=lambda home: fingerprint.identity(home).source != theirs.source)
        changes = [_change_of(label, theirs, fingerprint.identity(home), home) for home in homes]
        return changes[0] if all(changes) else None


def _change_of(label: str, theirs: Identity, ours: Identity, home: Path) -> _Change | None:
    """Say how the identity of a run's player differs from the one that the folder recorded, if it does."""

    def unknown(reason: str) -> _Change:
        return _Change(f"a player as {label} that cannot be shown to be this one, because {reason}")

    if theirs.unknown:
        return unknown(theirs.unknown)
    if theirs.source != ours.source:
        return _Change(f"another player as {label} ({theirs.source}, not {ours.source})")
    edits = ours.edits_since(theirs)
    files = [name for name in edits if name in theirs.files | theirs.data | ours.files]
    if ours.unknown and not files:
        return unknown(ours.unknown)
    if theirs.parameters != ours.parameters and not files:
        return _Change(f"another player as {label} ({theirs.source}, with other parameters)")
    if edits:
        names = listed([_from_here(name, home) if name in files or ".py:" in name else name for name in edits])
        has, it = ("has", "it") if len(edits) == 1 else ("have", "them")
        advice = f"{NEW_FOLDER}, or restore {it}"
        return _Change(f"another player as {label} ({names} {has} changed since its games were played)", advice)
    if upgraded := differing(theirs.versions, ours.versions):
        versions = listed([f"{name} version {theirs.versions[name]}, not {ours.versions[name]}" for name in upgraded])
        return _Change(f"another player as {label} (its games were played by {versions})")
    return None


def _from_here(name: str, home: Path) -> str:
    """Name a file as the user would, given its path from the folder."""
    file = (home / name).resolve()
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def _plan_changes(known: Plan, plan: Plan) -> Iterator[str]:
    """List how two plans differ, ignoring their players."""
    sizes = [players for players in known.by_size if players in plan.by_size]
    pairs = [(known.by_size[players], plan.by_size[players]) for players in sizes]
    answers_alike = all(theirs.table.answering == ours.table.answering for theirs, ours in pairs)
    editions_answer = known.answering is None and plan.answering is None
    alike = {
        "against": len(known.against) == len(plan.against),
        "players": len(sizes) == len(known.by_size),
        "edition": (known.deck.headings, known.deck.categories) == (plan.deck.headings, plan.deck.categories)
        and (answers_alike or not editions_answer),
        "answering": answers_alike or editions_answer,
        "on_fault": known.on_fault in (STOP, plan.on_fault),  # No game that was kept under stop had a fault.
        "suspects": all(_suspects(theirs) == _suspects(ours) for theirs, ours in pairs),
    }
    for name in MUST_AGREE:
        theirs = getattr(known, name)
        ours = getattr(plan, name)
        if alike.get(name, theirs == ours):
            continue
        if isinstance(theirs, Deck) and isinstance(ours, Deck):
            yield f"a deck of other {'categories' if theirs.cards == ours.cards else 'cards'}"
        elif name in _RULE_WORDS:
            yield f"{name} {_RULE_WORDS[name](known)}, not {_RULE_WORDS[name](plan)}"
        else:
            yield f"{_setting_in_words(name, theirs)}, not {_in_words(ours)}"
    for had, asked in pairs:
        if asked.deals < had.deals and asked.games_a_deal == had.games_a_deal:
            yield f"{counted(had.games, 'game')}{'' if known.league else ' a row'}, not {asked.games:,}"
            return


def _suspects(table_plan: TablePlan) -> tuple[str, ...]:
    return table_plan.start.suspects if table_plan.start else ()


def _setting_in_words(name: str, value: object) -> str:
    return f"{name.replace('_', ' ')} {_in_words(value)}"


def _in_words(value: object) -> str:
    """Write the value of a plan's field as an error message shows it."""
    if isinstance(value, Deck):
        return "of your own"
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return (",".join(map(str, value)) if isinstance(value, tuple) else str(value)) or "none"
