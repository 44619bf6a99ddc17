"""Experiments as library calls: play one, or read one back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack

from cluesat.errors import ClueError, InputError, located
from cluesat.experiments.batches import play_all
from cluesat.experiments.cluster import dask_pool
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import software_of
from cluesat.experiments.match import Match
from cluesat.experiments.plan import Plan, settled
from cluesat.experiments.records import Record, history_of
from cluesat.experiments.results import Results, Tally
from cluesat.experiments.simulation import Simulation
from cluesat.experiments.spreadsheet import save_games, save_rows
from cluesat.experiments.workers import local_pool
from cluesat.game.chance import Luck
from cluesat.model.words import quoted, split_names
from cluesat.notation.files import FilePath, source_of
from cluesat.players.roster import FIVE_LEVELS, Entrant, Maker, find_player, listed_players, player_name


def bench(
    levels: Entrant | Sequence[Entrant] | Mapping[str, Entrant] = FIVE_LEVELS,
    *,
    against: Entrant | None = None,
    players: int = 4,
    games: int = 200,
    seed: int = 1,
    edition: str = "classic",
    board: bool = False,
    suspects: Sequence[str] = (),
    first: str = "scarlett",
    inference: bool = False,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """Play the same seeded deals for each player, and compare them. The arguments are those of `cluesat bench`.

    A player is a name or a subclass of `Player`; a mapping gives the rows names of your own. `progress` is told
    how many games are done, and of how many.
    """
    rival, entrants = None if against is None else player_name(against), _rows(levels)
    makers = _makers(entrants if against is None else [*entrants, *_rows([against])])
    rows, tokens = tuple(dict(entrants)), tuple(split_names(suspects))
    plan = settled(Plan(rows, rival, players, games, seed, edition, bool(inference), bool(board), tokens, first))
    tally, match = Tally(plan), Match(plan, makers, transcripts=out is not None)
    played, done = bytearray(plan.total // 8 + 1), 0

    def take(record: Record) -> None:
        nonlocal done
        tally.add(record)
        played[record.game >> 3] |= 1 << record.game % 8
        done += 1
        if progress:
            progress(done, plan.total)

    with ExitStack() as stack:
        pool = stack.enter_context(local_pool(jobs) if scheduler is None else dask_pool(scheduler))
        match = match if pool.here else match.packed(with_source=scheduler is not None)
        save = None if out is None else stack.enter_context(Folder(out).opened(plan, software_of(makers), take))
        missing = (game for game in range(1, plan.total + 1) if not played[game >> 3] >> game % 8 & 1)
        try:
            for record in play_all(match, missing, pool):
                if save:
                    save(record)
                take(record)
        except ClueError as error:
            if out is not None:
                kept = f"{done:,} of {plan.total:,} games are kept in {source_of(out)}, and the same command resumes"
                error.args = (f"{error}\n{kept}",)
            raise
        return tally.results() if out is None else _write_tables(Folder(out), tally)


def _rows(levels: Entrant | Sequence[Entrant] | Mapping[str, Entrant]) -> list[tuple[str, Entrant]]:
    if isinstance(levels, Mapping):
        return [(str(name), player) for name, player in levels.items()]
    return [(player_name(player), player) for player in listed_players(levels)]


def _makers(entrants: list[tuple[str, Entrant]]) -> dict[str, Maker]:
    makers: dict[str, Maker] = {}
    for name, player in entrants:
        if makers.setdefault(name, maker := find_player(player)) is not maker:
            raise InputError(f"two different players are called {quoted(name)}. Name them, as in {{'bold': player}}")
    return makers


def _tally(folder: Folder) -> Tally:
    tally = Tally(folder.manifest().arguments)
    for record in folder.records(tally.plan):
        tally.add(record)
    if not tally.deals:
        raise InputError(f"{source_of(folder.path)}: no deal has been played by every row yet. Resume the run")
    return tally


def _write_tables(folder: Folder, tally: Tally) -> Results:
    results = tally.results(folder.manifest().software)
    save_games(folder.path / "games.csv", tally.plan, folder.records(tally.plan))
    save_rows(folder.path / "rows.csv", results)
    results.save_report(folder.path / "report.html")
    return results


def load_results(folder: FilePath) -> Results:
    """The results in a folder that `bench` wrote, from its raw records. A run cut short gives its whole deals."""
    source = Folder(folder)
    return _tally(source).results(source.manifest().software)


def redraw(folder: FilePath) -> Results:
    """Write a folder's tables and report afresh."""
    return _write_tables(Folder(folder), _tally(Folder(folder)))


def recorded_game(folder: FilePath, game: int) -> Simulation:
    source = Folder(folder)
    plan = source.manifest().arguments
    found: Iterator[Record] = (record for record in source.records(plan) if record.game == game)
    if (record := next(found, None)) is None:
        raise InputError(f"{source_of(folder)}: no game {game} is recorded. The plan has games 1 to {plan.total:,}")
    with located(f"{source_of(source.games_file)}, game {game}"):
        history = history_of(record.transcript, plan.table)
    return Simulation(history, plan.seating(plan.fixture(game)), Luck(plan.seed, record.deal))
