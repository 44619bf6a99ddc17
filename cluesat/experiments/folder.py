"""An experiment on disk: a manifest, and a line for each game, added as the game ends."""

import codecs
import errno
import json
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from cluesat.errors import InputError
from cluesat.experiments.manifest import Manifest, read_manifest
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record, Study
from cluesat.experiments.schedule import Schedule
from cluesat.model.words import quoted, visible
from cluesat.notation.storage import FilePath, locked, save_file, source_of


class Folder:
    """The files of one experiment."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.manifest_file = self.path / "manifest.json"
        self.games_file = self.path / "games.jsonl"
        self._whole_bytes = 0

    @property
    def home(self) -> Path:
        return Path(os.path.realpath(self.path))

    def has_manifest(self) -> bool:
        with _disk(self.path, "read"):
            try:
                return stat.S_ISREG(self.manifest_file.stat().st_mode)
            except (FileNotFoundError, NotADirectoryError):
                return False

    def is_unplayed(self) -> bool:
        with _disk(self.games_file, "read"):
            return not self.games_file.exists() or self.games_file.stat().st_size == 0

    def manifest(self) -> Manifest:
        if not self.has_manifest():
            raise InputError(f"{source_of(self.path)}: no manifest.json here. Make results with: cluesat bench --out")
        return read_manifest(self.manifest_file)

    def save_manifest(self, manifest: Manifest) -> None:
        save_file(self.manifest_file, json.dumps(msgspec.to_builtins(manifest), indent=1) + "\n")

    def records(self, plan: Plan) -> Iterator[Record]:
        """Each whole record, checked. A last line that was cut short is passed over."""
        self._whole_bytes = 0
        schedule = Schedule(plan)
        seen = set[int]()
        unseen_from = 1  # Games end nearly in order, so only those past the first gap need remembering.
        with _disk(self.games_file, "read"), suppress(FileNotFoundError), self.games_file.open("rb") as file:
            for number, line in enumerate(file, 1):
                where = f"{source_of(self.games_file)}, line {number}"
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    try:
                        record = msgspec.json.decode(text, type=Record)
                    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
                        if not line.endswith(b"\n") and b"\r" not in line:
                            return
                        cause = visible(str(error))
                        raise InputError(f"{where}: not a record: {cause}. Delete the line to play it again") from None
                    if not _belongs(record, schedule):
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
        """Make the folder if need be, and keep other runs out of it."""
        for card in plan.deck.cards:
            if card.encode(errors="replace").decode() != card:
                raise InputError(f"the card {quoted(card)} has a lone surrogate, which no file can hold", "edition")
        with _disk(self.path, "used"):
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.manifest_file.exists() and any(_is_content(path) for path in self.path.iterdir()):
                raise InputError(f"{source_of(self.path)}: holds other files and no manifest.json. Choose a new folder")
        with locked(self.games_file, f"{source_of(self.path)}: another run is using this folder", patience=0):
            yield

    @contextmanager
    def adding(self) -> Iterator[Callable[[bytes], None]]:
        """Once `records` has been read to its end: a function that adds lines after the last whole one."""
        with _disk(self.games_file, "saved"):
            file = self.games_file.open("a+b", buffering=0)
        with file:
            with _disk(self.games_file, "saved"):
                file.truncate(self._whole_bytes)
                file.seek(max(0, self._whole_bytes - 1))
                line_is_open = file.read(1) not in (b"", b"\n")
            if line_is_open:
                self._append(file, b"\n")
            yield lambda lines: self._append(file, lines)

    def _append(self, file: BinaryIO, data: bytes) -> None:
        with _disk(self.games_file, "saved"):
            while data:
                written = file.write(data)
                if not written:
                    raise OSError(errno.EIO, "the disk took only a part of it")
                data = data[written:]


def _is_content(path: Path) -> bool:
    """Not hidden, and not what a run leaves if it is killed as it starts."""
    return not path.name.startswith(".") and (path.name != "games.jsonl" or path.stat().st_size > 0)


def _belongs(record: Record, schedule: Schedule) -> bool:
    if not 1 <= record.game <= schedule.total:
        return False
    plan = schedule.plan
    fixture = schedule.fixture(record.game)
    seats = [*record.wrong, *([] if record.winner is None else [record.winner])]
    return (
        (record.deal, record.player, record.seat) == (fixture.deal, fixture.player, fixture.seat)
        and record.players in (msgspec.UNSET, fixture.players)
        and all(1 <= seat <= fixture.players for seat in seats)
        and len(record.wrong) <= fixture.players
        and record.turns <= plan.sittings[fixture.players].turn_limit
        and (_is_whole(record.study, plan, fixture.players) if plan.inference else record.study is None)
    )


def _is_whole(study: Study | None, plan: Plan, players: int) -> bool:
    if study is None or set(study.levels) != set(plan.levels_read):
        return False
    lengths = {len(reading.marks) for reading in study.levels.values()}
    return len(lengths) == 1 and study.ahead <= study.positions and study.sooner <= players


@contextmanager
def _disk(path: Path, done: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{source_of(path)}: cannot be {done}: {error.strerror}") from None
