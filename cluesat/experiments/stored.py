"""An experiment read back from its folder, without playing."""

from collections.abc import Iterator
from itertools import islice

from cluesat.errors import InputError, located
from cluesat.experiments.folder import Folder
from cluesat.experiments.plan import Plan
from cluesat.experiments.played import played_of
from cluesat.experiments.records import Record, history_of
from cluesat.experiments.results import Results
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.simulation import Simulation
from cluesat.experiments.spreadsheet import save_games, save_rows
from cluesat.experiments.tally import Tally
from cluesat.game.chance import Luck
from cluesat.game.replay import replayed
from cluesat.model.arguments import AnyPath, file_path
from cluesat.notation.storage import FilePath, source_of

RECORDS_AT_ONCE = 1000


def load_results(folder: AnyPath) -> Results:
    """The results in a folder that `bench` wrote, from its raw records. A run cut short gives its whole deals."""
    source = Folder(file_path(folder, "folder"))
    return _tally(source).results(source.manifest().software)


def redraw(folder: FilePath) -> Results:
    """Write a folder's tables and report afresh."""
    source = Folder(file_path(folder, "folder"))
    return write_tables(source, _tally(source))


def write_tables(folder: Folder, tally: Tally) -> Results:
    results = tally.results(folder.manifest().software)
    save_games(folder.path / "games.csv", tally.schedule, tally.outcomes)
    save_rows(folder.path / "rows.csv", results)
    results.save_report(folder.path / "report.html")
    return results


def recorded_game(folder: FilePath, game: int) -> Simulation:
    source = Folder(file_path(folder, "folder"))
    plan = source.manifest().arguments
    schedule = Schedule(plan)
    record = next((record for record in source.records(plan) if record.game == game), None)
    if record is None:
        raise InputError(f"{source_of(folder)}: no game {game} is recorded. The plan has games 1 to {schedule.total:,}")
    fixture = schedule.fixture(game)
    with located(f"{source_of(source.games_file)}, game {game}"):
        state = replayed(history_of(record.transcript, plan.sittings[fixture.players].table))
    return Simulation(state, fixture.seating, Luck(plan.seed, record.deal))


def tally_of(plan: Plan, records: Iterator[Record]) -> Tally:
    tally = Tally(plan, with_seconds=True)
    while played := played_of(islice(records, RECORDS_AT_ONCE), tally.schedule):
        tally.add(played)
    return tally


def _tally(folder: Folder) -> Tally:
    plan = folder.manifest().arguments
    tally = tally_of(plan, folder.records(plan))
    whole = tally.whole_deals()
    if not whole:
        raise InputError(f"{source_of(folder.path)}: no deal has been played by every row yet. Resume the run")
    if not plan.inference or tally.games == tally.schedule.total:
        return tally
    counted = {players: set(deals) for players, deals in whole.items()}

    def without_study_unless_whole(record: Record) -> Record:
        """A study's sums cannot tell the deals apart, so they are made again."""
        if record.deal not in counted.get(tally.schedule.block_of(record.game).players, ()):
            record.study = None
        return record

    return tally_of(plan, map(without_study_unless_whole, folder.records(plan)))
