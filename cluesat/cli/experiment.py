"""What the commands that play or report an experiment share."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from cluesat.cli.common import console, note, players_aside, print_json, show_tables
from cluesat.errors import InputError

if TYPE_CHECKING:
    from cluesat.experiments.pace import Progress
    from cluesat.experiments.results import Results

UPDATE_SECONDS = 0.05


class Output:
    """The way that results are to be printed, checked before any game is played."""

    def __init__(self, format: str | None, only: str | None, as_json: bool) -> None:
        from cluesat.display.documents import find_format, find_part

        if as_json and (format is not None or only is not None):
            raise InputError("--json prints everything, so it does not go with --format or --table")
        self._format = None if format is None else find_format(format)
        self._only = None if only is None else find_part(only)
        self._as_json = as_json

    def print(self, folders: Mapping[str, "Results"]) -> None:
        from cluesat.display.documents import chosen_tables, tables_text

        if self._as_json:
            print_json(_as_data(folders))
        elif self._format:
            print(tables_text(folders, self._format, self._only), end="")
        else:
            show_tables(chosen_tables(folders, self._only, whole=False))


def _as_data(folders: Mapping[str, "Results"]) -> dict[str, Any]:
    if len(folders) == 1:
        return next(iter(folders.values())).to_dict()
    return {
        "rows": [{**asdict(row), "folder": name} for name, results in folders.items() for row in results.rows],
        "folders": {name: results.to_dict() for name, results in folders.items()},
    }


def play_and_print(
    play: "Callable[..., Results]", out: str | None, jobs: int | None, scheduler: str | None, output: Output
) -> None:
    """`play` is `bench` or `league`, with all its other arguments."""
    from cluesat.experiments.running import JOBS_UNUSED

    if scheduler is not None and jobs is not None:
        note(f"--{JOBS_UNUSED}.")
        jobs = None
    try:
        with _progress_shown() as progress, players_aside(), _hints_as_notes():
            results = play(out=out, jobs=jobs, scheduler=scheduler, progress=progress)
    except KeyboardInterrupt:
        if out is not None:
            note("Stopped. The finished games are kept, and the same command resumes.")
        raise
    output.print({"": results})
    if out is not None:
        note_saved_reports([out])


@contextmanager
def _hints_as_notes() -> Iterator[None]:
    from cluesat.experiments.speeding import Slower

    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any) -> None:
        note(f"{message}.") if category is Slower else show_others(message, category, *where)

    with warnings.catch_warnings():
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def note_saved_reports(folders: Sequence[str]) -> None:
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
    """As a bar on a terminal, and elsewhere as a line now and then."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from cluesat.experiments.pace import TimeLeft

    if not console(stderr=True).is_terminal:
        yield TimeLeft()
        return
    columns = "Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)

        next_update: float | None = None

        def tell(done: int, total: int) -> None:
            nonlocal next_update
            if next_update is None:  # The games that a folder already holds say nothing of the pace.
                bar.reset(task, completed=done, total=total)
            elif done < total and monotonic() < next_update:  # The kernels play games faster than the bar counts.
                return
            next_update = monotonic() + UPDATE_SECONDS
            bar.update(task, completed=done)

        yield tell
