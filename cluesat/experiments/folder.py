"""An experiment on disk: a manifest, and a line for each game, added as the game ends."""

import codecs
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from cluesat.deduction.levels import Level
from cluesat.errors import InputError
from cluesat.experiments.manifest import Manifest, Software, check_same, read_manifest
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record
from cluesat.model.words import visible
from cluesat.notation.files import FilePath, save_file, source_of
from cluesat.notation.locks import locked
from cluesat.notation.versions import RESULTS_VERSION


class Folder:
    """The files of one experiment."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.manifest_file = self.path / "manifest.json"
        self.games_file = self.path / "games.jsonl"
        self._whole_bytes = 0

    def manifest(self) -> Manifest:
        if not self.manifest_file.is_file():
            raise InputError(f"{source_of(self.path)}: no manifest.json here. Make results with: cluesat bench --out")
        return read_manifest(self.manifest_file)

    def records(self, plan: Plan) -> Iterator[Record]:
        """Each whole record, checked. A last line that was cut short is passed over."""
        seen, self._whole_bytes = set[int](), 0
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
                    if not _belongs(record, plan):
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
    def opened(
        self, plan: Plan, software: Software, take: Callable[[Record], None]
    ) -> Iterator[Callable[[Record], None]]:
        """Start or resume: `take` gets each game already played, and the function given adds one."""
        with _disk(self.path, "used"):
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.manifest_file.exists() and any(_is_content(path) for path in self.path.iterdir()):
                raise InputError(f"{source_of(self.path)}: holds other files and no manifest.json. Choose a new folder")
        busy = f"{source_of(self.path)}: another run is using this folder"
        with locked(self.games_file, busy, patience=0), self._games_to_add() as file:
            known = self.manifest() if self.manifest_file.exists() else Manifest(RESULTS_VERSION, plan, [])
            check_same(known.arguments, plan, source_of(self.path))
            played = 0
            for record in self.records(plan):
                take(record)
                played += 1
            used = known.software if played else []
            if played < plan.total and software not in used:
                used = [*used, software]
            manifest = msgspec.to_builtins(Manifest(RESULTS_VERSION, plan, used))
            save_file(self.manifest_file, json.dumps(manifest, indent=1) + "\n")
            with _disk(self.games_file, "saved"):
                file.truncate(self._whole_bytes)
                file.seek(max(0, self._whole_bytes - 1))
                if file.read(1) not in (b"", b"\n"):
                    file.write(b"\n")
            yield lambda record: self._add(file, record)

    def _add(self, file: BinaryIO, record: Record) -> None:
        line = msgspec.json.encode(record) + b"\n"
        with _disk(self.games_file, "saved"):
            while line:
                line = line[file.write(line) :]

    def _games_to_add(self) -> BinaryIO:
        with _disk(self.path, "used"):
            return self.games_file.open("a+b", buffering=0)


def _is_content(path: Path) -> bool:
    """Not hidden, and not what a run leaves if it is killed as it starts."""
    return not path.name.startswith(".") and (path.name != "games.jsonl" or path.stat().st_size > 0)


def _belongs(record: Record, plan: Plan) -> bool:
    deal, row, seat = plan.fixture(record.game)
    seats = [*record.wrong, *([] if record.winner is None else [record.winner])]
    levels = list(record.study.levels) if record.study else []
    return (
        1 <= record.game <= plan.total
        and (record.deal, record.player, record.seat) == (deal, plan.levels[row], seat)
        and all(1 <= seat <= plan.players for seat in seats)
        and record.turns >= 0
        and set(levels) == (set(Level) if plan.inference else set())
    )


@contextmanager
def _disk(path: Path, done: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{source_of(path)}: cannot be {done}: {error.strerror}") from None
