"""Play an experiment."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from cluesat.errors import ClueError
from cluesat.experiments.batches import play_all
from cluesat.experiments.cluster import dask_pool, scheduler_address
from cluesat.experiments.entries import Entry, by_label, rival_entries, row_entries
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Software, new_manifest, software_of
from cluesat.experiments.match import Match
from cluesat.experiments.plan import Plan, new_plan
from cluesat.experiments.records import Record
from cluesat.experiments.results import Results, Tally
from cluesat.experiments.resuming import resumed
from cluesat.experiments.stored import write_tables
from cluesat.experiments.workers import Place, Pool, local_pool
from cluesat.model.arguments import file_path, function, whole
from cluesat.model.deck import Deck
from cluesat.notation.files import FilePath, source_of
from cluesat.players.built_in import FIVE_LEVELS
from cluesat.players.roster import Entrant

Progress = Callable[[int, int], None]

JOBS_UNUSED = "jobs counts local workers, so it is not used with a scheduler, which has its own"


def bench(
    levels: Entrant | Iterable[Entrant] | Mapping[str, Entrant] = FIVE_LEVELS,
    *,
    against: Entrant | None = None,
    players: int = 4,
    games: int = 200,
    seed: int = 1,
    edition: str | Deck = "classic",
    board: bool = False,
    suspects: Sequence[str] = (),
    first: str = "scarlett",
    inference: bool = False,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | Literal[False] | None = None,
) -> Results:
    """Play the same seeded deals for each player, and compare them. The arguments are those of `cluesat bench`.

    A player is a name or a subclass of `Player`; a mapping gives the rows names of your own. `progress` is told
    how many games are done, and of how many.
    """
    rows = row_entries(levels)
    rivals = rival_entries(against)
    plan = new_plan(
        [row.label for row in rows],
        against=rivals[0].label if rivals else None,
        players=players,
        games=games,
        seed=seed,
        edition=edition,
        inference=inference,
        board=board,
        suspects=suspects,
        first=first,
    )
    entries = rows + rivals
    tell = None if progress is None or progress is False else function(progress, "progress", ("done", "total"))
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
            if known is None or run.done < plan.total:
                _sign(folder, plan, entries, known.software if known and run.done else [])
            return run.play_into(folder, match, pool)


def _pool(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(jobs)
    if jobs is not None:
        whole(jobs, "jobs", least=1)
        warnings.warn(JOBS_UNUSED, stacklevel=3)
    return dask_pool(scheduler_address(scheduler))


def _match(plan: Plan, entries: Sequence[Entry], pool: Pool, transcripts: bool) -> Match:
    match = Match(plan, by_label(entries), transcripts)
    return match if pool.place is Place.THIS_PROCESS else match.packed(with_source=pool.place is Place.CLUSTER)


def _sign(folder: Folder, plan: Plan, entries: Sequence[Entry], used: list[Software]) -> None:
    """Say who plays the games that are to come, and with what."""
    identities = {entry.label: entry.survey(folder.home).identity for entry in entries}
    software = software_of(identities)
    folder.save_manifest(new_manifest(plan, used if software in used else [*used, software], identities, folder.home))


class _Run:
    """The games of a plan that are done, and their tally."""

    def __init__(self, plan: Plan, progress: Progress | None) -> None:
        self.plan = plan
        self.tally = Tally(plan)
        self.done = 0
        self._progress = progress
        self._played = bytearray(plan.total // 8 + 1)  # A bit a game, so that a long run needs little memory.

    def play(self, match: Match, pool: Pool) -> Results:
        for record in play_all(match, self._missing(), pool):
            self._take(record)
        return self.tally.results()

    def read(self, folder: Folder) -> None:
        for record in folder.records(self.plan):
            self._take(record)

    def play_into(self, folder: Folder, match: Match, pool: Pool) -> Results:
        """Play the games that a folder lacks, and keep each as it ends."""
        with folder.adding() as save:
            try:
                for record in play_all(match, self._missing(), pool):
                    save(record)
                    self._take(record)
            except ClueError as error:
                kept = f"{self.done:,} of {self.plan.total:,} games are kept in {source_of(folder.path)}"
                error.args = (f"{error}\n{kept}, and the same command resumes",)
                raise
        return write_tables(folder, self.tally)

    def _take(self, record: Record) -> None:
        self.tally.add(record)
        byte, bit = divmod(record.game, 8)
        self._played[byte] |= 1 << bit
        self.done += 1
        if self._progress is not None:
            self._progress(self.done, self.plan.total)

    def _missing(self) -> Iterator[int]:
        for game in range(1, self.plan.total + 1):
            byte, bit = divmod(game, 8)
            if not self._played[byte] & (1 << bit):
                yield game
