"""Play the games of a plan: on a pool of workers, and perhaps into a folder."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from cluesat.errors import ClueError
from cluesat.experiments.batches import play_all
from cluesat.experiments.cluster import dask_pool, scheduler_address
from cluesat.experiments.entries import Entry, by_label
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Software, new_manifest, software_of
from cluesat.experiments.match import Match
from cluesat.experiments.pace import Progress, TimeLeft, is_watched
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record
from cluesat.experiments.results import Results
from cluesat.experiments.resuming import resumed
from cluesat.experiments.stored import write_tables
from cluesat.experiments.tally import Tally
from cluesat.experiments.workers import Place, Pool, local_pool
from cluesat.model.arguments import file_path, function, whole
from cluesat.notation.files import FilePath, source_of

JOBS_UNUSED = "jobs counts local workers, so it is not used with a scheduler, which has its own"


def play_plan(
    plan: Plan,
    entries: Sequence[Entry],
    out: FilePath | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress | Literal[False] | None,
) -> Results:
    """`entries` are in the order of the plan's labels."""
    plan.check()
    tell = _listener(progress)
    folder = None if out is None else Folder(file_path(out, "out"))
    with _pool(jobs, scheduler) as pool:
        match = _match(plan, entries, pool, transcripts=folder is not None)
        if folder is None:
            return _Run(plan, tell).play(match, pool)
        with folder.held(plan):
            known = folder.manifest() if folder.has_manifest() else None
            if known:
                plan, entries = resumed(folder, known, plan, entries)
                match = _match(plan, entries, pool, transcripts=True)
            run = _Run(plan, tell)
            run.read(folder)
            if known is None or run.done < run.total:
                _sign(folder, plan, entries, known.software if known and run.done else [])
            return run.play_into(folder, match, pool)


def _listener(progress: Progress | Literal[False] | None) -> Progress | None:
    if progress is None:
        return TimeLeft() if is_watched() else None
    return None if progress is False else function(progress, "progress", ("done", "total"))


def _pool(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(jobs)
    if jobs is not None:
        whole(jobs, "jobs", least=1)
        warnings.warn(JOBS_UNUSED, stacklevel=4)
    return dask_pool(scheduler_address(scheduler))


def _match(plan: Plan, entries: Sequence[Entry], pool: Pool, transcripts: bool) -> Match:
    match = Match(plan, by_label(entries), transcripts)
    return match if pool.place is Place.THIS_PROCESS else match.packed(with_source=pool.place is Place.CLUSTER)


def _sign(folder: Folder, plan: Plan, entries: Sequence[Entry], used: list[Software]) -> None:
    """Say who plays the games that are to come, and with what."""
    identities = {entry.label: entry.survey(folder.home).identity for entry in entries}
    software = software_of(identities)
    if used and used[-1].items() <= software.items():  # A player who joins is no change to the others.
        used = used[:-1]
    folder.save_manifest(new_manifest(plan, used if software in used else [*used, software], identities, folder.home))


class _Run:
    """The games of a plan that are done, and their tally."""

    def __init__(self, plan: Plan, progress: Progress | None) -> None:
        self.plan = plan
        self.tally = Tally(plan)
        self.done = 0
        self.total = self.tally.schedule.total
        self._progress = progress

    def play(self, match: Match, pool: Pool) -> Results:
        for record in play_all(match, self._missing(), pool):
            self._take(record)
        return self.tally.results()

    def read(self, folder: Folder) -> None:
        for record in folder.records(self.plan):
            self.tally.add(record)
            self.done += 1
        if self.done:
            self._tell()

    def play_into(self, folder: Folder, match: Match, pool: Pool) -> Results:
        """Play the games that a folder lacks, and keep each as it ends."""
        with folder.adding() as save:
            try:
                for record in play_all(match, self._missing(), pool):
                    save(record)
                    self._take(record)
            except ClueError as error:
                kept = f"{self.done:,} of {self.total:,} games are kept in {source_of(folder.path)}"
                error.args = (f"{error}\n{kept}, and the same command resumes",)
                raise
        return write_tables(folder, self.tally)

    def _take(self, record: Record) -> None:
        self.tally.add(record)
        self.done += 1
        self._tell()

    def _tell(self) -> None:
        if self._progress is not None:
            self._progress(self.done, self.total)

    def _missing(self) -> Iterator[int]:
        return (game for game in range(1, self.total + 1) if game not in self.tally.outcomes)
