"""Results as CSV, which pandas and spreadsheets read as it is."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record
from cluesat.experiments.results import Results
from cluesat.model.words import visible
from cluesat.notation.saving import replacing


def save_games(path: Path, plan: Plan, records: Iterable[Record]) -> None:
    """A line a game, in the order of their numbers."""
    _save(
        path,
        (
            {
                "game": record.game,
                "deal": record.deal,
                "player": record.player,
                "against": plan.against,
                "seat": record.seat,
                "turns": record.turns,
                "winner": record.winner,
                "won": record.seat and int(record.seat == record.winner),
                "wrong_accusations": sum(record.seat in (None, seat) for seat in record.wrong),
                "finished": record.finished,
                "seconds": record.seconds,
            }
            for record in _in_order(records)
        ),
        plan.labels,
    )


def save_rows(path: Path, results: Results) -> None:
    """A line a player."""
    _save(
        path,
        (
            {
                "player": row.player,
                "against": row.against,
                "games": row.games,
                "mean_turns": row.mean_turns,
                **dict(zip(("turns_low", "turns_high"), row.turns_ci, strict=True)),
                "win_rate": row.win_rate,
                **dict(zip(("win_low", "win_high"), row.win_ci or (None, None), strict=True)),
                **{f"seat_{seat}_wins": share for seat, share in enumerate(row.seat_wins, 1)},
                "wrong_accusations": row.wrong_accusations,
                "unfinished": row.unfinished,
            }
            for row in results.rows
        ),
        results.plan.labels,
    )


def _in_order(records: Iterable[Record]) -> Iterator[Record]:
    """Games end nearly in order, so few wait here at a time."""
    waiting, due = {}, 1
    for record in records:
        waiting[record.game] = record
        while due in waiting:
            yield waiting.pop(due)
            due += 1
    yield from (waiting[game] for game in sorted(waiting))


def _save(path: Path, rows: Iterable[dict[str, object]], labels: Iterable[str]) -> None:
    """The labels are all the text in the rows."""
    with replacing(path) as file:
        if not all(visible(label).isascii() for label in labels):
            file.write("\ufeff")  # Without this mark, Excel does not take a file for UTF-8.
        writer = csv.writer(file, lineterminator="\n")
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(row)
            writer.writerow(_as_text(value) if isinstance(value, str) else value for value in row.values())


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    name = visible(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
