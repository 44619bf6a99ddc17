"""Running an experiment, and reading one back from its folder.

`play_plan` opens a pool of workers and, if there is one, the folder. It plays the games that are missing, and adds each
batch to the folder and to a `Tally`, which gives the results. `load_results` fills a tally from the folder alone.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice, product
from typing import Literal

import msgspec

from cluesat.errors import ClueError, InputError, PlayerError, located
from cluesat.experiments.entries import Competitor, by_label
from cluesat.experiments.export import save_games, save_rows
from cluesat.experiments.folder import Folder, Manifest, Resumption, commands_with, new_manifest
from cluesat.experiments.outcomes import played_of
from cluesat.experiments.plan import Plan, check_plan
from cluesat.experiments.pools import Place, Pool, dask_pool, local_pool, play_all, run_once, scheduler_address
from cluesat.experiments.progress import Watcher, watcher_for
from cluesat.experiments.records import GameRecord, history_of
from cluesat.experiments.results import Progress, Results
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.stats import Tally, with_baseline
from cluesat.experiments.worker import GameRunner
from cluesat.game.history import GameSeed
from cluesat.game.simulation import Simulation
from cluesat.game.state import replayed
from cluesat.model.arguments import AnyPath, Whole, file_path, whole
from cluesat.model.words import quoted
from cluesat.modules import pinned
from cluesat.notation.storage import FilePath, source_of
from cluesat.players.base import check_covers
from cluesat.players.faults import STOP
from cluesat.players.identity import Fingerprint
from cluesat.players.processes import programs_closed

MAX_LOGGED_COLUMNS = 500
COMPILING = "Compiling the games, which takes some seconds the first time."
JOBS_UNUSED = "jobs counts local workers, so it is not used with a scheduler, which has its own"


def play_plan(
    plan: Plan,
    entries: Sequence[Competitor],
    out: AnyPath | None,
    jobs: Whole | None,
    scheduler: object,
    progress: Progress | Literal[False] | None,
    rules: AnyPath | None = None,
    readers: Sequence[Competitor] = (),
) -> Results:
    """Play a plan's games, or those that the folder `out` lacks, and return the results.

    `entries` are the players, in the order of the plan's labels. `readers` carry the user's own rules for an inference
    study. The other arguments are those of `bench`.
    """
    check_plan(plan)
    for entry, table_plan in product(entries, plan.by_size.values()):
        check_covers(entry.maker, entry.label, table_plan.table)
    rules_file = None if rules is None else file_path(rules, "rules")
    watcher = watcher_for(progress)
    folder = None if out is None else Folder(file_path(out, "out"))
    fingerprints = {label: entry.fingerprint() for label, entry in by_label([*entries, *readers]).items()}
    sources = {file: source for fingerprint in fingerprints.values() for file, source in fingerprint.sources.items()}
    with pinned(sources), programs_closed(), _pool(jobs, scheduler) as pool:
        runner = _runner(plan, [*entries, *readers], fingerprints, pool, rules_file, transcripts=folder is not None)
        if folder is None:
            tally = Tally(plan)
            _play(runner, tally, pool, watcher, save=lambda lines: None)
            return tally.results()
        with folder.held(plan):
            known = folder.manifest() if folder.has_manifest() else None
            if known:
                plan, entries, fingerprints = Resumption(folder, known, fingerprints).checked(plan, entries, readers)
                runner = _runner(plan, [*entries, *readers], fingerprints, pool, rules_file, transcripts=True)
            tally = _tally_of(plan, folder.records(plan))
            if known is None or tally.missing(tally.deals_due()):
                _record_players(folder, plan, fingerprints, known if tally.games else None)
            elif plan != known.arguments:
                folder.save_manifest(
                    msgspec.structs.replace(known, arguments=plan, commands=commands_with(plan, known))
                )
            can_resume = not any(fingerprint.identity().unknown for fingerprint in fingerprints.values())
            with folder.adding() as save, _noting_kept_games(folder, tally, can_resume):
                _play(runner, tally, pool, watcher, save)
            results = _results_in(folder, tally)
            _write_tables(folder, tally, results)
            return results


def _play(runner: GameRunner, tally: Tally, pool: Pool, watcher: Watcher, save: Callable[[bytes], None]) -> None:
    """Play the games that the tally lacks, and save and tally each batch as it ends.

    A plan that plays until it is clear goes from one look to the next. Any other is played in one go.
    """
    schedule = tally.schedule
    watcher(tally.games, schedule.total)
    while missing := tally.missing(due := tally.deals_due()):
        # A run that has not been clear so far is likely to go on for as long again.
        likely = tally.missing({players: 2 * deals for players, deals in due.items()})
        if not runner.wants_kernels and runner.help.is_worth_loading(sum(map(len, chain(*likely)))):
            runner.wants_kernels = True
            if not run_once(pool, runner.load_kernels, may_compile=False):
                watcher.say(COMPILING)
                run_once(pool, runner.load_kernels, may_compile=True)
        for played in play_all(runner.play, missing, pool):
            _check_logged_names(tally.outcomes.logged.names | played.logged.keys())
            save(played.lines)
            tally.add(played)
            watcher(tally.games, schedule.total)


def _check_logged_names(names: set[str]) -> None:
    if len(names) > MAX_LOGGED_COLUMNS:
        cause = f"the players have logged more than {MAX_LOGGED_COLUMNS} different names, such as {quoted(max(names))}"
        raise ClueError(f"{cause}. Each name is a column of the results, so use the same ones in every game")


@contextmanager
def _noting_kept_games(folder: Folder, tally: Tally, can_resume: bool) -> Iterator[None]:
    """Add to any error in the block how many games the folder has kept, and whether the run can resume."""
    try:
        yield
    except ClueError as error:
        total = f"{'at most ' if tally.plan.until_clear else ''}{tally.schedule.total:,}"
        kept = f"{tally.games:,} of {total} games are kept in {source_of(folder.path)}"
        resumes = ", and the same command resumes if its players are unchanged" if can_resume else ""
        may_go_on = can_resume and isinstance(error, PlayerError) and tally.plan.on_fault == STOP
        past = ". To play on past a fault, add --on-fault forfeit or --on-fault random" if may_go_on else ""
        error.args = (f"{error}\n{kept}{resumes}{past}",)
        raise


def _pool(jobs: Whole | None, scheduler: object) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return local_pool(jobs)
    if jobs is not None:
        whole(jobs, "jobs", least=1)
        warnings.warn(JOBS_UNUSED, stacklevel=4)
    return dask_pool(scheduler_address(scheduler))


def _runner(
    plan: Plan,
    entries: Sequence[Competitor],
    fingerprints: Mapping[str, Fingerprint],
    pool: Pool,
    rules_file: str | None,
    transcripts: bool,
) -> GameRunner:
    """Make the object that plays the batches, with its players pickled if it is to leave this process."""
    runner = GameRunner(plan, by_label(entries), transcripts, rules_file)
    return (
        runner
        if pool.place is Place.THIS_PROCESS
        else runner.packed(fingerprints, with_source=pool.place is Place.CLUSTER)
    )


def _record_players(
    folder: Folder, plan: Plan, fingerprints: Mapping[str, Fingerprint], known: Manifest | None
) -> None:
    """Record who plays the games that are to come. `known` is the manifest of the games that the folder has."""
    players = {label: fingerprint.identity(folder.home) for label, fingerprint in fingerprints.items()}
    earlier = known.players if known else {}
    for label in players.keys() & earlier.keys():
        # A file that has appeared since the first games is something that the player writes, such as a log.
        data = players[label].data
        players[label].data = {name: digest for name, digest in data.items() if digest in earlier[label].data.values()}
    folder.save_manifest(new_manifest(plan, players, folder.home, known))


# Reading a folder without playing


RECORDS_AT_ONCE = 1000


def load_results(folder: AnyPath) -> Results:
    """Read the results in a folder that `bench` or `league` wrote. No player's code is run.

    Args:
        folder: The folder that was given as `out`.

    Returns:
        The `Results`, computed from the games' records. If the run was cut short, they cover the deals that every row
            has played.

    Raises:
        InputError: The folder cannot be read, is damaged, or has no deal that every row has played.

    >>> played = cluesat.bench("basic", games=2, jobs=1, out="results")
    >>> cluesat.load_results("results").rows == played.rows
    True
    """
    return read_results(file_path(folder, "folder"), baseline=None, redraw=False)


def read_results(folder: FilePath, baseline: str | None, redraw: bool) -> Results:
    """Return a folder's results, from `baseline` if there is one. With `redraw`, also write its tables and report."""
    source = Folder(file_path(folder, "folder"))
    tally = _tally_of_folder(source)
    results = _results_in(source, tally)
    with located(source_of(source.path)):
        results = with_baseline(results, baseline)
    if redraw:
        _write_tables(source, tally, results)
    return results


def _results_in(folder: Folder, tally: Tally) -> Results:
    manifest = folder.manifest()
    return tally.results(manifest.software, manifest.commands)


def _write_tables(folder: Folder, tally: Tally, results: Results) -> None:
    save_games(folder.path / "games.csv", tally.schedule, tally.outcomes)
    save_rows(folder.path / "rows.csv", results)
    results.save_report(folder.path / "report.html")


def recorded_game(folder: FilePath, game: int) -> Simulation:
    """Replay one of a folder's games from its transcript."""
    source = Folder(file_path(folder, "folder"))
    plan = source.manifest().arguments
    schedule = Schedule(plan)
    record = next((record for record in source.records(plan) if record.game == game), None)
    if record is None:
        raise InputError(f"{source_of(folder)}: no game {game} is recorded. The plan has games 1 to {schedule.total:,}")
    fixture = schedule.fixture(game)
    table_plan = plan.by_size[fixture.players]
    with located(f"{source_of(source.games_file)}, game {game}"):
        state = replayed(history_of(record.transcript, table_plan.table))
    return Simulation(state, table_plan.by_seat(fixture.seating), GameSeed(plan.seed, record.deal))


def _tally_of(plan: Plan, records: Iterator[GameRecord]) -> Tally:
    tally = Tally(plan, with_seconds=True)
    while played := played_of(islice(records, RECORDS_AT_ONCE), tally.schedule):
        tally.add(played)
    return tally


def _tally_of_folder(folder: Folder) -> Tally:
    """Tally a folder's games, and raise `InputError` if no deal has been played by every row."""
    plan = folder.manifest().arguments
    tally = _tally_of(plan, folder.records(plan))
    whole = tally.whole_deals()
    if not whole:
        raise InputError(f"{source_of(folder.path)}: no deal has been played by every row yet. Resume the run")
    if not plan.inference or tally.games == tally.schedule.total:
        return tally
    counted = {players: set(deals) for players, deals in whole.items()}

    def without_study_unless_whole(record: GameRecord) -> GameRecord:
        """Drop the study of a game whose deal is incomplete, since a tally cannot take it out again."""
        if record.deal not in counted.get(tally.schedule.block_of(record.game).players, ()):
            record.study = None
        return record

    return _tally_of(plan, map(without_study_unless_whole, folder.records(plan)))
