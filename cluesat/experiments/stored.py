"""An experiment read back from its folder, without playing."""

from cluesat.errors import InputError, located
from cluesat.experiments.folder import Folder
from cluesat.experiments.records import history_of
from cluesat.experiments.results import Results, Tally
from cluesat.experiments.simulation import Simulation
from cluesat.experiments.spreadsheet import save_games, save_rows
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
    save_games(folder.path / "games.csv", tally.plan, folder.records(tally.plan))
    save_rows(folder.path / "rows.csv", results)
    results.save_report(folder.path / "report.html")
    return results


def recorded_game(folder: FilePath, game: int) -> Simulation:
    source = Folder(file_path(folder, "folder"))
    plan = source.manifest().arguments
    record = next((record for record in source.records(plan) if record.game == game), None)
    if record is None:
        raise InputError(f"{source_of(folder)}: no game {game} is recorded. The plan has games 1 to {plan.total:,}")
    with located(f"{source_of(source.games_file)}, game {game}"):
        state = replayed(history_of(record.transcript, plan.table))
    return Simulation(state, plan.seating(plan.fixture(game)), Luck(plan.seed, record.deal))


def _tally(folder: Folder) -> Tally:
    tally = Tally(folder.manifest().arguments)
    for record in folder.records(tally.plan):
        tally.add(record)
    if not tally.deals:
        raise InputError(f"{source_of(folder.path)}: no deal has been played by every row yet. Resume the run")
    return tally
