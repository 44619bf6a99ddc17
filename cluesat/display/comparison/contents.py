"""Which tables an experiment has, and in what order."""

from collections.abc import Callable, Iterator, Mapping

from cluesat.display.comparison.ablation import ablation_tables, worths_in_reading
from cluesat.display.comparison.levels import level_details, levels_by_size, levels_table
from cluesat.display.comparison.phrases import deals_words, span
from cluesat.display.comparison.players import by_size, differences, headline, lengths_table, seats_table
from cluesat.display.comparison.ratings import ratings_table
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.results import Results

Folders = Mapping[str, Results]
"""By name."""


def row_tables(results: Results) -> list[Figures]:
    return (
        [ratings_table(results)] if results.ratings else [headline(results, rows) for rows in by_size(results).values()]
    )


def difference_tables(results: Results, every_pair: bool = True) -> list[Figures]:
    return [table for table in (differences(results, every_pair), *ablation_tables(results)) if table.rows]


def inference_tables(results: Results) -> list[Figures]:
    return [levels_table(results, levels) for levels in levels_by_size(results).values()]


def all_tables(results: Results, whole: bool) -> list[Figures]:
    """For a screen, which is not `whole`, only neighbours are compared, and a large study has no details."""
    has_details = whole or not (results.plan.ablate or len(results.plan.sittings) > 1)
    tables = [*row_tables(results), *difference_tables(results, every_pair=whole)]
    if has_details:
        tables += [lengths_table(results), *(seats_table(results, rows) for rows in by_size(results).values())]
    if whole or not worths_in_reading(results):
        for levels in levels_by_size(results).values():
            tables += [levels_table(results, levels), *(level_details(results, levels) if has_details else ())]
    return [table for table in tables if table.rows]


def of_folders(folders: Folders, tables_of: Callable[[Results], list[Figures]]) -> Iterator[Figures]:
    """Where there are several, each title names its folder."""
    for name, results in folders.items():
        for table in tables_of(results):
            yield table._replace(title=f"{name}: {table.title}") if len(folders) > 1 else table


def side_by_side(folders: Folders) -> list[Figures]:
    """One table with the rows of all the folders, if there are several."""
    rows = [(name, row) for name, results in folders.items() for row in results.rows]
    if len(folders) < 2 or not rows:
        return []
    columns = {
        "player": [row.player for _, row in rows],
        "folder": [name for name, _ in rows],
        "players": [str(row.players) for _, row in rows],
        "games": [f"{row.games:,}" for _, row in rows],
        "mean turns": [f"{row.mean_turns:.2f}" for _, row in rows],
        "95% interval": [span(row.turns_ci, ".2f") for _, row in rows],
    }
    if any(row.against for _, row in rows):
        columns["against"] = [row.against or "" for _, row in rows]
        columns["wins"] = ["" if row.win_rate is None else f"{row.win_rate:.1%}" for _, row in rows]
        columns["95% of wins"] = [span(row.win_ci, ".1%") for _, row in rows]
    settings = {
        name: deals_words(one.plan) + (", on the board" if one.plan.board else "") for name, one in folders.items()
    }
    alike = len(set(settings.values())) == 1
    note = "" if alike else " ".join(f"{name}: {setting}." for name, setting in settings.items())
    cells: Rows = [list(line) for line in zip(*columns.values(), strict=True)]
    return [Figures("The rows of all the folders", list(columns), cells, note)]
