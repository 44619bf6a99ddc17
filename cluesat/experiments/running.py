"""Play the games of a plan: on a pool of workers, and perhaps into a folder."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from typing import Literal

from cluesat.errors import ClueError
from cluesat.experiments.batches import play_all
from cluesat.experiments.cluster import dask_pool, scheduler_address
from cluesat.experiments.entries import Entry, by_label
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Manifest, new_manifest
from cluesat.experiments.match import Match
from cluesat.experiments.pace import Progress, TimeLeft, is_watched
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.experiments.resuming import Resumption
from cluesat.experiments.speeding import pays
from cluesat.experiments.stored import tally_of, write_tables
from cluesat.experiments.tally import Tally
from cluesat.experiments.workers import Place, Pool, local_pool
from cluesat.model.arguments import AnyPath, Whole, file_path, function, whole
from cluesat.modules import pinned
from cluesat.notation.storage import source_of
from cluesat.players.identity import Survey

JOBS_UNUSED = "jobs counts local workers, so it is not used with a scheduler, which has its own"


def play_plan(
    plan: Plan,
    entries: Sequence[Entry],
    out: AnyPath | None,
    jobs: Whole | None,
    scheduler: object,
    progress: Progress | Literal[False] | None,
    readers: Sequence[Entry] = (),
) -> Results:
    """`entries` are in the order of the plan's labels. `readers` carry any user's rules for a study of inference."""
    plan.check()
    tell = _listener(progress)
    folder = None if out is None else Folder(file_path(out, "out"))
    surveys = {label: entry.survey() for label, entry in by_label([*entries, *readers]).items()}
    sources = {file: source for survey in surveys.values() for file, source in survey.sources.items()}
    with pinned(sources), _pool(jobs, scheduler) as pool:
        match = _match(plan, [*entries, *readers], surveys, pool, transcripts=folder is not None)
        if folder is None:
            tally = Tally(plan)
            _play(match, entries, tally, pool, tell, save=lambda lines: None)
            return tally.results()
        with folder.held(plan):
            known = folder.manifest() if folder.has_manifest() else None
            if known:
                plan, entries, surveys = Resumption(folder, known, surveys).checked(plan, entries, readers)
                match = _match(plan, [*entries, *readers], surveys, pool, transcripts=True)
            tally = tally_of(plan, folder.records(plan))
            if known is None or tally.games < tally.schedule.total:
                _sign(folder, plan, surveys, known if tally.games else None)
            can_resume = not any(survey.identity().unknown for survey in surveys.values())
            with folder.adding() as save, _told_what_is_kept(folder, tally, can_resume):
                _play(match, entries, tally, pool, tell, save)
            return write_tables(folder, tally)


def _play(
    match: Match,
    entries: Sequence[Entry],
    tally: Tally,
    pool: Pool,
    tell: Progress | None,
    save: Callable[[bytes], None],
) -> None:
    """The games that the tally lacks."""
    schedule = tally.schedule
    missing = [list(tally.outcomes.gaps(span)) for span in schedule.spans()]
    match.wants_kernels = pays(schedule, by_label(entries), chain(*missing), workers=pool.batches() // 2)
    if tell and tally.games:
        tell(tally.games, schedule.total)
    for played in play_all(match.play, missing, pool):
        save(played.lines)
        tally.add(played)
        if tell:
            for done in range(tally.games - len(played), tally.games):
                tell(done + 1, schedule.total)


@contextmanager
def _told_what_is_kept(folder: Folder, tally: Tally, can_resume: bool) -> Iterator[None]:
    try:
        yield
    except ClueError as error:
        kept = f"{tally.games:,} of {tally.schedule.total:,} games are kept in {source_of(folder.path)}"
        resumes = ", and the same command resumes if its players are unchanged" if can_resume else ""
        error.args = (f"{error}\n{kept}{resumes}",)
        raise


def _listener(progress: Progress | Literal[False] | None) -> Progress | None:
    if progress is None:
        return TimeLeft() if is_watched() else None
    return None if progress is False else function(progress, "progress", ("done", "total"))


def _pool(jobs: Whole | None, scheduler: object) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(jobs)
    if jobs is not None:
        whole(jobs, "jobs", least=1)
        warnings.warn(JOBS_UNUSED, stacklevel=4)
    return dask_pool(scheduler_address(scheduler))


def _match(plan: Plan, entries: Sequence[Entry], surveys: Mapping[str, Survey], pool: Pool, transcripts: bool) -> Match:
    match = Match(plan, by_label(entries), transcripts)
    return match if pool.place is Place.THIS_PROCESS else match.packed(surveys, with_source=pool.place is Place.CLUSTER)


def _sign(folder: Folder, plan: Plan, surveys: Mapping[str, Survey], known: Manifest | None) -> None:
    """Record who plays the games that are to come. `known` is the manifest of the games that the folder has."""
    players = {label: survey.identity(folder.home) for label, survey in surveys.items()}
    earlier = known.players if known else {}
    for label in players.keys() & earlier.keys():
        # A file that has appeared since the first games is something that the player writes, such as a log.
        data = players[label].data
        players[label].data = {name: digest for name, digest in data.items() if digest in earlier[label].data.values()}
    folder.save_manifest(new_manifest(plan, players, folder.home, known.software if known else []))
