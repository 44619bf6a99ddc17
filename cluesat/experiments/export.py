"""Results as flat tables, which pandas and spreadsheets read as they are.

`Games` has a record for each game, and the `tidy_` functions give a record for each row of figures, with one number in
each cell. A folder's `games.csv` and `rows.csv` are written from the same columns.
"""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import compress, repeat
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.intervals import Interval
from cluesat.experiments.outcomes import (
    FINISHED,
    UNPLAYED,
    OutcomeArray,
    OutcomeStore,
    in_pieces,
    of_deals,
    whole_deals,
)
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.experiments.schedule import Fixture, Schedule
from cluesat.model.words import counted, visible
from cluesat.notation.specs import Cell
from cluesat.notation.storage import replacing

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


Cells = dict[str, Cell]
"""One flat record, by column name."""


# The table of games


class Games(Sequence[Cells]):
    """An experiment's games, as a sequence of flat records that `pandas.DataFrame` takes as it is.

    The games are ordered by table size, deal, row and seat. Each record is made only when it is read.

    >>> games = cluesat.bench("basic,clauses", games=2, jobs=1).games
    >>> [(game["deal"], game["player"]) for game in games]
    [(1, 'basic'), (1, 'clauses'), (2, 'basic'), (2, 'clauses')]
    """

    def __init__(self, schedule: Schedule, outcomes: OutcomeStore, deals: Mapping[int, Sequence[int]]) -> None:
        """Make the table of `deals`, which lists for each table size the deals that every row has played."""
        self.schedule = schedule
        self.outcomes = outcomes
        self._deals = deals
        self._columns = _GameColumns(schedule.plan, outcomes, with_seconds=False)

    def _games_a_deal(self, players: int) -> int:
        return len(self.schedule.rows) * self.schedule.plan.by_size[players].games_a_deal

    def __len__(self) -> int:
        return sum(len(deals) * self._games_a_deal(players) for players, deals in self._deals.items())

    @overload
    def __getitem__(self, index: int) -> Cells: ...

    @overload
    def __getitem__(self, index: slice) -> list[Cells]: ...

    def __getitem__(self, index: int | slice) -> Cells | list[Cells]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[at] for at in chosen]
        for players, deals in self._deals.items():
            deals_before, within = divmod(chosen, self._games_a_deal(players))
            if deals_before < len(deals):
                found = of_deals(self.schedule, self.outcomes, players, np.array([deals[deals_before]]))
                return next(self._records(found, slice(within, within + 1)))
            chosen -= len(deals) * self._games_a_deal(players)
        raise IndexError(index)

    def __iter__(self) -> Iterator[Cells]:
        for players in self._deals:
            for _, some in whole_deals(self.schedule, self.outcomes, players):
                yield from self._records(some, slice(None))

    def _records(self, some: OutcomeArray, part: slice) -> Iterator[Cells]:
        games = some["game"].ravel()[part].tolist()
        rows = self._columns.rows(games, list(map(self.schedule.fixture, games)), some.ravel()[part])
        return (dict(zip(self._columns.names, row, strict=True)) for row in rows)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'game')}: give them to pandas.DataFrame>"


_RESULT = ("game", "deal", "player", "against", "seat", "turns", "winner", "won", "wrong_accusations", "finished")
_SETTING = ("players", "seed")


class _GameColumns:
    """The columns that `results.games` and `games.csv` share. `escape` is applied to the text of every cell."""

    def __init__(self, plan: Plan, store: OutcomeStore, with_seconds: bool, escape: Callable[[str], str] = str) -> None:
        self._plan = plan
        self._store = store
        self._with_seconds = with_seconds
        is_mixed = plan.league or len(plan.against) > 1
        self._seats = [f"seat_{seat}" for seat in range(1, max(plan.by_size) + 1) if is_mixed]
        faults = ["faults", "rival_faults"] if plan.against else ["faults"]
        taken = {*_RESULT, "seconds", *_SETTING, *self._seats, *faults}
        parameters = {label: _parameter_cells(plan, label, taken) for label in plan.levels}
        names = list(dict.fromkeys(name for cells in parameters.values() for name in cells))
        self._logged = _logged_columns(store.logged.names, taken={*taken, *names})
        seconds = ["seconds"] if with_seconds else []
        self.names = (*_RESULT, *seconds, *_SETTING, *names, *self._seats, *faults, *self._logged.values())

        def escaped(value: Cell) -> Cell:
            return escape(value) if isinstance(value, str) else value

        self._labels = {label: escape(label) for label in plan.labels}
        self._against = escape(",".join(plan.against)) or None
        self._parameters = {
            label: tuple(escaped(cells.get(name)) for name in names) for label, cells in parameters.items()
        }

    def rows(
        self, games: Iterable[int], fixtures: Sequence[Fixture], outcomes: OutcomeArray
    ) -> Iterator[tuple[Cell, ...]]:
        """Yield each game's cells. A league's game belongs to no one player, so it gives the winner and its seat."""
        plan = self._plan
        labels = self._labels
        ends = zip(*(outcomes[field].tolist() for field in ("state", "winner", "turns", "wrong")), strict=True)
        times = zip(outcomes["seconds"].astype(float).round(6).tolist()) if self._with_seconds else repeat(())
        counts = self._counts(outcomes["game"], fixtures)
        for game, fixture, end, seconds, counted_cells in zip(games, fixtures, ends, times, counts, strict=False):
            state, winner, turns, wrong = end
            deal, row, seat, seating, players = fixture
            seated = self._seated(seating, players)
            won = None if seat is None else int(seat == winner)
            accusations = wrong.bit_count() if seat is None else (wrong >> seat) & 1
            player: Cell = labels[row]
            if plan.league:
                seat = winner or None
                player = seated[winner - 1] if winner else None
            result = game, deal, player, self._against, seat, turns, winner or None, won, accusations, state == FINISHED
            yield *result, *seconds, players, plan.seed, *self._parameters[row], *seated, *counted_cells

    def _counts(self, games: NDArray[np.int64], fixtures: Sequence[Fixture]) -> Iterator[tuple[Cell, ...]]:
        """Yield each game's faults and logged numbers. A whole number is written without a point."""
        faults = self._store.faults_in(games)
        columns = [faults.tolist()]
        if self._plan.against:
            own = self._store.faults_in(games, np.array([one.seat for one in fixtures])) if faults.any() else faults
            columns = [own.tolist(), (faults - own).tolist()]
        for name in self._logged:
            numbers = self._store.logged.of(name, games).tolist()
            columns.append(
                [int(number) if number.is_integer() and abs(number) < 2**53 else number for number in numbers]
            )
        return zip(*columns, strict=True)

    def _seated(self, seating: tuple[str, ...], players: int) -> list[Cell]:
        """Return the cells that name each seat's player, if the table has those columns."""
        if not self._seats:
            return []
        labels = self._plan.by_size[players].by_seat([self._labels[label] for label in seating])
        return [*labels, *[None] * (len(self._seats) - players)]


def _parameter_cells(plan: Plan, label: str, taken: set[str]) -> Cells:
    """Return a row's parameters by column. A name that another column has `taken` gets the prefix `parameter_`."""
    parameters = plan.variant_of[label].parameters
    return {f"parameter_{name}" if name in taken else name: value for name, value in parameters.items()}


def _logged_columns(names: set[str], taken: set[str]) -> dict[str, str]:
    """Return the column of each logged name, in sorted order. A name that is `taken` gets the prefix `logged_`."""
    columns = {}
    used = taken | names
    for name in sorted(names):
        column = name
        while name in taken and column in used:
            column = f"logged_{column}"
        used.add(column)
        columns[name] = column
    return columns


# The tables of figures


def _ends(name: str, interval: Interval | None) -> Cells:
    """Split an interval into two cells."""
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def tidy_rows(results: Results) -> Iterator[Cells]:
    """Yield a record for each row of the results, or for each player of a league."""
    plan = results.plan
    for row in results.rows:
        seat_wins = dict(enumerate(row.seat_wins, 1))
        cells: Cells = {
            "player": row.player,
            "against": row.against,
            "games": row.games,
            "mean_turns": row.mean_turns,
            **_ends("turns", row.turns_ci),
            "win_rate": row.win_rate,
            **_ends("win", row.win_ci),
            **{f"seat_{seat}_wins": seat_wins.get(seat) for seat in range(1, max(plan.by_size) + 1)},
            "wrong_accusations": row.wrong_accusations,
            "unfinished": row.unfinished,
            "faults": row.faults,
            "rival_faults": row.rival_faults,
            "players": row.players,
            "seed": plan.seed,
        }
        yield cells | _parameter_cells(plan, row.player, taken={"folder", *cells})
    for rating in results.ratings:
        yield {
            "player": rating.player,
            "rating": rating.rating,
            **_ends("rating", rating.ci),
            "games": rating.games,
            "win_rate": rating.win_rate,
            "lead": rating.lead,
            **_ends("lead", rating.lead_ci),
            "wrong_accusations": rating.wrong_accusations,
            "unfinished": rating.unfinished,
            "faults": rating.faults,
            "players": max(plan.by_size),
            "seed": plan.seed,
        }


def tidy_differences(results: Results) -> Iterator[Cells]:
    """Yield a record for each pair of rows that was compared."""
    plan = results.plan
    rows = {plan.key(row.player, row.players): row for row in results.rows}
    for difference in results.differences:
        row = rows[difference.player]
        baseline = rows[difference.baseline].player
        rule = plan.variant_of[row.player].rule if plan.full_row_of.get(row.player) == baseline else None
        yield {
            "player": row.player,
            "baseline": baseline,
            "players": row.players,
            "turns": difference.turns,
            **_ends("turns", difference.turns_ci),
            "win_rate": difference.win_rate,
            **_ends("win", difference.win_ci),
            "unfinished": row.unfinished,
            "rule": rule,
            "never_fired": rule and rule in results.never_fired[difference.baseline],
        }


def tidy_inference(results: Results) -> Iterator[Cells]:
    """Yield a record for each level and table size of an inference study."""
    for figures in results.inference.levels if results.inference else ():
        yield {
            "level": figures.level,
            "players": figures.players,
            "envelope_turn": figures.envelope_turn,
            **_ends("envelope", figures.envelope_ci),
            "later": figures.later,
            **_ends("later", figures.later_ci),
            "seats": figures.seats,
            "unfinished": figures.unfinished,
            "microseconds_an_event": figures.microseconds_an_event,
            "sat_calls_an_event": figures.sat_calls_an_event,
            "never_fired": "+".join(figures.never_fired),
        }


# CSV files


def save_games(path: Path, schedule: Schedule, outcomes: OutcomeStore) -> None:
    """Write a CSV file with a line for each game that was played, in the order of the games' numbers."""
    columns = _GameColumns(schedule.plan, outcomes, with_seconds=True, escape=_as_text)
    with _csv_file(path, schedule.plan, columns.names) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, columns.names))
        for span in schedule.spans():
            for games in in_pieces(span[: max(0, outcomes.last + 1 - span.start)]):
                table = outcomes[games]
                played = table["state"] != UNPLAYED
                if played.any():
                    writer.writerows(compress(columns.rows(games, schedule.fixtures(games), table), played.tolist()))


def save_rows(path: Path, results: Results) -> None:
    """Write a CSV file with a line for each row of the results."""
    with _csv_file(path, results.plan) as file:
        write_csv(file, tidy_rows(results))


def write_csv(file: "SupportsWrite[str]", rows: Iterable[Cells]) -> None:
    """Write a heading and the rows, which must all have the same keys in the same order."""
    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_as_text, row))
        writer.writerow(_as_text(value) if isinstance(value, str) else value for value in row.values())


@contextmanager
def _csv_file(path: Path, plan: Plan, headings: Sequence[str] = ()) -> "Iterator[SupportsWrite[str]]":
    all_text = [*headings, *plan.labels, *(str(variant.parameters) for variant in plan.variants)]
    with replacing(path) as file:
        if not all(visible(words).isascii() for words in all_text):
            file.write("\ufeff")  # Without this mark, Excel does not take a file for UTF-8.
        yield file


def _as_text(name: str) -> str:
    """Escape a name that a spreadsheet would otherwise run as a formula."""
    name = visible(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
