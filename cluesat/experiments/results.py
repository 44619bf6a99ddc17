"""From raw records to the figures of a comparison, in memory that does not grow with the games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from cluesat.experiments.inference import Inference, InferenceTally
from cluesat.experiments.intervals import Interval, Sums
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record
from cluesat.model.arguments import file_path
from cluesat.model.play import turn_limit
from cluesat.notation.files import FilePath
from cluesat.notation.saving import check_ending, save_file


@dataclass(frozen=True)
class Row:
    """One player's results. An unfinished game counts in `mean_turns` at the turn limit."""

    player: str
    against: str | None
    games: int
    mean_turns: float
    turns_ci: Interval
    win_rate: float | None
    win_ci: Interval | None
    seat_wins: tuple[float, ...]
    """The share of games that each seat won; with `against`, the player's win rate from that seat."""
    wrong_accusations: int
    unfinished: int


@dataclass(frozen=True)
class Difference:
    """`player` minus `baseline`, deal by deal."""

    player: str
    baseline: str
    turns: float
    turns_ci: Interval
    win_rate: float | None
    win_ci: Interval | None


@dataclass(frozen=True)
class Results:
    """A comparison of players on the same deals."""

    plan: Plan
    rows: tuple[Row, ...]
    differences: tuple[Difference, ...]
    lengths: dict[str, dict[int, int]]
    """For each player, how many games took each number of turns."""
    games_a_second: dict[str, float]
    """On one core. Like any timing, this differs from run to run."""
    inference: Inference | None
    software: list[dict[str, str]]
    """For results kept in a folder, the versions that played them."""

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat bench --json` prints."""
        return asdict(self)

    def save_report(self, path: FilePath) -> None:
        """Write one HTML page with every table and, if matplotlib is installed, the plots."""
        from cluesat.display.html.report import report_page

        path = file_path(path, "path")
        check_ending(path, "html")
        save_file(path, report_page(self))

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


class _RowTally:
    def __init__(self, plan: Plan) -> None:
        self.turns, self.wins = Sums(plan.games_a_deal), Sums(plan.games_a_deal)
        self.lengths = Counter[int]()
        self.seat_wins = [0] * plan.players
        self.wrong = self.unfinished = self.microseconds = 0

    def add(self, games: list[Record]) -> tuple[int, int]:
        """Count one deal, and return its turns and wins."""
        turns = wins = 0
        for game in games:
            turns += game.turns
            self.lengths[game.turns] += 1
            if game.winner and game.seat in (None, game.winner):
                wins += 1
                self.seat_wins[game.winner - 1] += 1
            self.wrong += sum(game.seat in (None, seat) for seat in game.wrong)
            self.unfinished += not game.finished
            self.microseconds += round(game.seconds * 1e6)
        self.turns.add(turns)
        self.wins.add(wins)
        return turns, wins


class Tally:
    """Takes records in any order. A deal counts once every row has played all of it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._waiting: dict[int, list[Record]] = {}
        self._rows = {player: _RowTally(plan) for player in plan.levels}
        self._inference = InferenceTally(plan) if plan.inference else None
        self._pairs = {
            pair: (Sums(plan.games_a_deal), Sums(plan.games_a_deal)) for pair in combinations(plan.levels, 2)
        }

    def add(self, record: Record) -> None:
        games = self._waiting.setdefault(record.deal, [])
        games.append(record)
        if len(games) == len(self._rows) * self.plan.games_a_deal:
            del self._waiting[record.deal]
            if self._inference:
                self._inference.add(games)
            totals = {name: row.add([g for g in games if g.player == name]) for name, row in self._rows.items()}
            for (baseline, player), both in self._pairs.items():
                for sums, theirs, ours in zip(both, totals[baseline], totals[player], strict=True):
                    sums.add(ours - theirs)

    @property
    def deals(self) -> int:
        return self._rows[self.plan.levels[0]].turns.deals

    def results(self, software: Sequence[dict[str, str]] = ()) -> Results:
        plan, limit = self.plan, turn_limit(self.plan.table, self.plan.board)
        games = self.deals * plan.games_a_deal
        rows = tuple(
            Row(
                player,
                plan.against,
                games,
                row.turns.mean,
                row.turns.interval(1, limit),
                row.wins.mean if plan.against else None,
                row.wins.share_interval() if plan.against else None,
                tuple(wins / self.deals for wins in row.seat_wins),
                row.wrong,
                row.unfinished,
            )
            for player, row in self._rows.items()
        )
        differences = tuple(
            Difference(
                player,
                baseline,
                turns.mean,
                turns.interval(-limit, limit),
                wins.mean if plan.against else None,
                wins.interval(-1, 1) if plan.against else None,
            )
            for (baseline, player), (turns, wins) in self._pairs.items()
        )
        lengths = {player: dict(sorted(row.lengths.items())) for player, row in self._rows.items()}
        speeds = {player: games * 1e6 / max(1, row.microseconds) for player, row in self._rows.items()}
        inference = self._inference.results() if self._inference else None
        return Results(plan, rows, differences, lengths, speeds, inference, list(software))
