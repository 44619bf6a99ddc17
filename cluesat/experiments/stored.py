"""An experiment read back from its folder, without playing."""

from cluesat.errors import InputError, located
from cluesat.experiments.folder import Folder
from cluesat.experiments.records import history_of
from cluesat.experiments.results import Results
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.simulation import Simulation
from cluesat.experiments.spreadsheet import save_games, save_rows
from cluesat.experiments.tally import Tally
from cluesat.game.chance import Luck
from cluesat.game.replay import replayed
from cluesat.model.arguments import file_path
from cluesat.notation.files import FilePath, source_of


def load_results(folder: FilePath) -> Results:
    """The results in a folder that `bench` wrote, from its raw records. A run cut short gives its whole deals."""
    source = Folder(file_path(folder, "folder"))
    return _tally(source).results(source.manifest().software)


def redraw(folder: FilePath) -> Results:
    """Write a folder's tables and report afresh."""
    source = Folder(file_path(folder, "folder"))
    return write_tables(source, _tally(source))


def write_tables(folder: Folder, tally: Tally) -> Results:
    results = tally.results(folder.manifest().software)
    save_games(folder.path / "games.csv", tally.schedule, folder.records(tally.plan))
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


def _tally(folder: Folder) -> Tally:
    plan = folder.manifest().arguments
    tally = Tally(plan)
    recorded = 0
    for record in folder.records(plan):
        tally.add(record)
        recorded += 1
    if recorded == tally.schedule.total:
        return tally
    if not tally.whole_deals():
        raise InputError(f"{source_of(folder.path)}: no deal has been played by every row yet. Resume the run")
    whole = Tally(plan)  # A study's sums cannot tell the deals apart, so they are made again.
    for record in folder.records(plan):
        if tally.is_whole(tally.schedule.fixture(record.game).players, record.deal):
            whole.add(record)
    return whole
