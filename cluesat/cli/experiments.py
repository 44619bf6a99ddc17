"""The commands about computer players: `bench`, `league`, `report`, `simulate` and `players`.

`bench` and `league` play under a progress bar, and print their tables just as `report` does. A command's docstring is
its help. Commands import the library when they run, which keeps `--help` quick.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cluesat.cli.io import console, note, note_saved, players_aside, print_json, show_tables
from cluesat.cli.options import (
    AsJson,
    Baseline,
    EditionUnlessRules,
    First,
    Format,
    Jobs,
    MoveSeconds,
    OnBoard,
    OnFault,
    OnlyTable,
    Out,
    Rules,
    Scheduler,
    Seed,
    Suspects,
    players_option,
)
from cluesat.errors import InputError
from cluesat.model.words import quoted, visible

if TYPE_CHECKING:
    from cluesat.experiments.results import Progress, Results


USUAL_LEVELS = "basic, counting, clauses, perfect, smart"


def bench(
    context: typer.Context,
    levels: Annotated[str, players_option("The players to compare, a row each. See: cluesat players.")] = USUAL_LEVELS,
    against: Annotated[
        str | None, players_option("Seat each row's player among these rivals, from every seat.")
    ] = None,
    players: Annotated[
        str | None,
        typer.Option(
            metavar="N,...", help="Seats at the table, 2 to 10, or several sizes.", show_default="4, or as in --rules"
        ),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games a row, rounded up to whole deals.")] = 200,
    seed: Seed = 1,
    edition: EditionUnlessRules = None,
    rules: Rules = None,
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="A row for each value of a parameter. It may be given again."),
    ] = None,
    ablate: Annotated[bool, typer.Option("--ablate", help="Add a row without each rule of a level.")] = False,
    inference: Annotated[bool, typer.Option("--inference", help="Also read the same games at every level.")] = False,
    inference_levels: Annotated[
        str | None, typer.Option(metavar="LEVELS", help="Read the same games at these levels.")
    ] = None,
    until_clear: Annotated[
        bool, typer.Option("--until-clear", help="Stop before --games, once every difference is clear of 0.")
    ] = False,
    baseline: Baseline = None,
    on_fault: OnFault = "stop",
    move_seconds: MoveSeconds = None,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded games and compare players.

    Example: cluesat bench --levels clauses --ablate --players 3,4,5,6
    """
    import cluesat
    from cluesat.extras import installed

    output = Output(format, None, as_json)
    if levels == USUAL_LEVELS and not installed("smart"):
        note("smart needs OR-Tools (pip install ortools), so smart-exact plays in its place.")
        levels = levels.replace("smart", "smart-exact")
    play = partial(
        cluesat.bench,
        levels,
        against=against,
        players=None if players is None else _sizes(players),
        games=games,
        seed=seed,
        edition=edition,
        rules=rules,
        board=board,
        suspects=suspects,
        first=first,
        on_fault=on_fault,
        move_seconds=move_seconds,
        sweep=sweep,
        ablate=ablate,
        inference=inference,
        inference_levels=inference_levels,
        until_clear=until_clear,
        baseline=baseline,
    )
    _play_and_print(play, context.obj, out, jobs, scheduler, output)


def _sizes(typed: str) -> list[int]:
    try:
        return [int(size) for size in typed.split(",") if size.strip()]
    except ValueError:
        raise InputError(f"--players is a number of seats, or several as in 3,4,5, not {quoted(typed)}") from None


def league(
    context: typer.Context,
    entrants: Annotated[
        list[str], typer.Argument(metavar="PLAYERS...", help="With commas or spaces between. See: cluesat players.")
    ],
    players: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Seats at the table, 2 to 10.", show_default="as in --rules, or 4, or all if fewer"
        ),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games in all, rounded up to whole rounds.")] = 1000,
    seed: Seed = 1,
    edition: EditionUnlessRules = None,
    rules: Rules = None,
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    on_fault: OnFault = "stop",
    move_seconds: MoveSeconds = None,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = None,
    as_json: AsJson = False,
) -> None:
    """Seat many players together, and rate them.

    Example: cluesat league basic,clauses,bluffer,most-crosses bots/*.py
    """
    import cluesat
    from cluesat.notation.specs import spec_list

    output = Output(format, None, as_json)
    play = partial(
        cluesat.league,
        [spec for typed in entrants for spec in spec_list(typed, "entrants")],
        players=players,
        games=games,
        seed=seed,
        edition=edition,
        rules=rules,
        board=board,
        suspects=suspects,
        first=first,
        on_fault=on_fault,
        move_seconds=move_seconds,
    )
    _play_and_print(play, context.obj, out, jobs, scheduler, output)


def report(
    folder: Annotated[
        list[str], typer.Argument(metavar="DIR...", help="Folders that bench or league wrote with --out.")
    ],
    format: Format = None,
    only: OnlyTable = None,
    baseline: Baseline = None,
    as_json: AsJson = False,
) -> None:
    """Redraw the tables and plots of runs, or print them for a paper.

    Example: cluesat report results --format latex
    """
    from cluesat.experiments.run import read_results

    output = Output(format, only, as_json)
    output.print({name: read_results(name, baseline, redraw=format is None) for name in folder}, with_commands=True)
    if format is None:
        _note_saved_reports(folder)


def simulate(
    seed: Seed = 1,
    levels: Annotated[str, players_option("One player for all seats, or one a seat.")] = "perfect",
    players: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Seats at the table, 2 to 10.",
            show_default="as in --rules, or as many as --levels names, or 4",
        ),
    ] = None,
    edition: EditionUnlessRules = None,
    rules: Rules = None,
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    on_fault: OnFault = "stop",
    move_seconds: MoveSeconds = None,
    deal: Annotated[int, typer.Option(metavar="N", min=1, help="Which of the seed's deals to play.")] = 1,
    seat: Annotated[int, typer.Option(metavar="K", help="Whose record to save, from 1.")] = 1,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Save that seat's record here.")] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="DIR", help="Tell a game that bench --out recorded here, and play none.")
    ] = None,
    number: Annotated[int, typer.Option("--game", metavar="N", help="Which of the recorded games.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Play one game and tell it turn by turn.

    Example: cluesat simulate --seed 7 --levels smart,basic,basic --seat 2 --out game.clue
    """
    import cluesat
    from cluesat.display.text import story_tables
    from cluesat.experiments.plan import given_rules
    from cluesat.notation.json_file import write_json
    from cluesat.notation.storage import save_game, source_of
    from cluesat.notation.text_file import write_text

    if replay is None:
        given = given_rules(rules, edition)
        with players_aside():
            played = cluesat.simulate(
                seed,
                levels,
                players=given.players if players is None else players,
                edition=given.edition,
                deal=deal,
                board=board,
                suspects=suspects,
                first=first,
                questions=given.questions,
                answering=given.answering,
                dummies=given.dummies,
                on_fault=on_fault,
                move_seconds=move_seconds,
            )
    else:
        from cluesat.experiments.run import recorded_game

        played = recorded_game(replay, number)
    game = played.notebook(seat, "basic").game
    if out is not None and out != "-":
        backup = save_game(game, out)
        note_saved(visible(f"{game.me}'s record in {source_of(out)}"), backup)
    if as_json or out == "-":
        print((write_json if as_json else write_text)(game), end="")
    else:
        show_tables(story_tables(played))


OWN_PLAYERS = (
    "Your own is bots.py:Gambler, or just bots.py if it defines one player. "
    "A program in any language is \"program(command='node bot.js')\"."
)
SPECS = (
    'They go in brackets, which a shell needs quotes round: "smart(samples=30,weight=0.5)", '
    '"clauses(without=full-hand+last-cards)", "bots.py:Gambler(threshold=0.7)".'
)


def players(as_json: AsJson = False) -> None:
    """List the players and the rules, with their parameters.

    Example: cluesat players
    """
    from cluesat.display.text import Figures, Rows
    from cluesat.players.specs import catalogue

    found = catalogue()
    if as_json:
        print_json(asdict(found))
        return
    named: Rows = [[one.name, one.summary] for one in found.players]
    takers: dict[str, list[str]] = {}
    for player in found.players:
        takers.setdefault(", ".join(player.parameters), []).append(player.name)
    taken: Rows = [[", ".join(names), parameters] for parameters, names in takers.items()]
    parameters: Rows = [[one.name, str(one.default), one.meaning] for one in found.parameters]
    rules: Rows = [[one.name, str(one.level), one.summary] for one in found.rules]
    show_tables(
        [
            Figures("Players", ["player", "how it plays"], named, OWN_PLAYERS, prose=True),
            Figures("What each takes", ["players", "parameters"], taken, prose=True),
            Figures("Parameters", ["name", "default", "meaning"], parameters, SPECS, prose=True),
            Figures("Rules", ["rule", "from level", "what it says"], rules, prose=True),
        ]
    )


# Running an experiment and printing its results


class Output:
    """The options for printing results, which are checked before any game is played."""

    def __init__(self, format: str | None, only: str | None, as_json: bool) -> None:
        from cluesat.display.documents import find_format, find_part

        if as_json and (format is not None or only is not None):
            raise InputError("--json prints everything, so it does not go with --format or --table")
        self._format = None if format is None else find_format(format)
        self._only = None if only is None else find_part(only)
        self._as_json = as_json

    def print(self, folders: Mapping[str, "Results"], with_commands: bool = False) -> None:
        from cluesat.display.comparison import command_paragraphs, of_folders
        from cluesat.display.documents import chosen_tables, tables_text

        if self._as_json:
            print_json(_as_data(folders))
        elif self._format:
            print(tables_text(folders, self._format, self._only), end="")
        else:
            commands = of_folders(folders, command_paragraphs) if with_commands and not self._only else ()
            show_tables([*chosen_tables(folders, self._only, whole=False), *commands])


def _as_data(folders: Mapping[str, "Results"]) -> dict[str, Any]:
    if len(folders) == 1:
        return next(iter(folders.values())).to_dict()
    return {
        "rows": [{**asdict(row), "folder": name} for name, results in folders.items() for row in results.rows],
        "folders": {name: results.to_dict() for name, results in folders.items()},
    }


def _play_and_print(
    play: "Callable[..., Results]",
    typed: Sequence[str],
    out: str | None,
    jobs: int | None,
    scheduler: str | None,
    output: Output,
) -> None:
    """Run an experiment and print its results.

    `play` is `bench` or `league` with its other arguments bound, and `typed` is the command line after `cluesat`.
    """
    from cluesat.experiments.folder import typed_as
    from cluesat.experiments.run import JOBS_UNUSED
    from cluesat.experiments.worker import shell_line

    if scheduler is not None and jobs is not None:
        note(f"--{JOBS_UNUSED}.")
        jobs = None
    try:
        with (
            _progress_shown() as progress,
            players_aside(),
            _hints_as_notes(),
            typed_as(shell_line(["cluesat", *typed])),
        ):
            results = play(out=out, jobs=jobs, scheduler=scheduler, progress=progress)
    except KeyboardInterrupt:
        if out is not None:
            note("Stopped. The finished games are kept, and the same command resumes.")
        raise
    output.print({"": results})
    if out is not None:
        _note_saved_reports([out])


@contextmanager
def _hints_as_notes() -> Iterator[None]:
    """Print a warning that a run could be faster as a plain note."""
    from cluesat.experiments.fast import Slower

    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any) -> None:
        note(f"{message}.") if category is Slower else show_others(message, category, *where)

    with warnings.catch_warnings():
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def _note_saved_reports(folders: Sequence[str]) -> None:
    from cluesat.extras import MissingExtra, need
    from cluesat.notation.storage import source_of

    note("")
    for folder in dict.fromkeys(folders):
        note(f"Saved {source_of(Path(folder, 'report.html'))}, with games.csv and rows.csv beside it")
    try:
        need("plots", "The report has its tables, but plotting")
    except MissingExtra as error:
        note(str(error))


@contextmanager
def _progress_shown() -> "Iterator[Progress]":
    """Yield a callback that shows progress, as a bar on a terminal and as an occasional line elsewhere."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from cluesat.experiments.progress import TimeLeft, Watcher

    class Bar(Watcher):
        has_begun = False

        def __call__(self, done: int, total: int) -> None:
            if self.has_begun:
                bar.update(task, completed=done)
            else:  # The games that a folder already holds say nothing of the pace.
                bar.reset(task, completed=done, total=total)
            self.has_begun = True

        def say(self, line: str) -> None:
            note(line)

    if not console(stderr=True).is_terminal:
        yield TimeLeft()
        return
    columns = "Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield Bar()
