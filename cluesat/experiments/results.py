"""`bench` and `league` return `Results`, which hold the rows, differences and ratings defined here.

These are plain values. `stats` computes the figures, and the `display` package draws them.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cluesat.experiments.inference import Inference
from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.model.arguments import AnyPath, file_path
from cluesat.notation.storage import check_ending, save_file

if TYPE_CHECKING:
    from cluesat.experiments.export import Games

Progress = Callable[[int, int], None]
"""A callback that takes the games done and the total. Games that a folder already holds are reported in one call."""


@dataclass(frozen=True)
class Row:
    """One player's results at one table size.

    Every interval is a 95% interval. An unfinished game counts in `mean_turns` at the turn limit. `against`, `win_rate`
    and `win_ci` are None unless the player had rivals.

    >>> (row,) = cluesat.bench("basic", against="basic", games=8, jobs=1).rows
    >>> row.games, row.win_rate
    (8, 0.25)
    """

    player: str
    against: str | None
    games: int
    mean_turns: float
    turns_ci: Interval
    """The interval of `mean_turns`."""
    win_rate: float | None
    win_ci: Interval | None
    seat_wins: tuple[float, ...]
    """The share of games that each seat won or, with rivals, the player's win rate from each seat. A dummy's is 0."""
    wrong_accusations: int
    unfinished: int
    players: int
    faults: int
    """The illegal moves, exceptions and late replies of the row's own player."""
    rival_faults: int
    """Those of the rivals, in this row's games."""


@dataclass(frozen=True)
class Difference:
    """The figures of `player` minus those of `baseline` at one table size, paired deal by deal.

    >>> (difference,) = cluesat.bench("basic,clauses", games=3, jobs=1).differences
    >>> difference.player, difference.baseline
    ('clauses', 'basic')
    """

    player: str
    baseline: str
    turns: float
    """The difference in mean turns. `turns_ci` is its 95% interval."""
    turns_ci: Interval
    win_rate: float | None
    """The difference in win rates, if there are rivals. `win_ci` is its 95% interval."""
    win_ci: Interval | None


@dataclass(frozen=True)
class Rating:
    """One player's place in a league. A lead of 400 points means ten times as many wins at the same table.

    >>> best, last = cluesat.league("basic,clauses", games=4, jobs=1).ratings
    >>> best.lead == best.rating - last.rating, last.lead
    (True, None)
    """

    player: str
    rating: float
    ci: Interval
    games: int
    win_rate: float
    lead: float | None
    """The points by which it leads the next player, or None for the last."""
    lead_ci: Interval | None
    wrong_accusations: int
    unfinished: int
    faults: int
    """The player's illegal moves, exceptions and late replies."""


@dataclass(frozen=True)
class Results:
    """A comparison of players on the same deals, as `bench`, `league` and `load_results` return it.

    A dictionary's key, and each side of a difference, is a player's label. With several table sizes it is `label@N`.

    >>> results = cluesat.bench("basic", players=[3, 4], games=2, jobs=1)
    >>> list(results.lengths), len(results.games)
    (['basic@3', 'basic@4'], 4)
    """

    plan: Plan
    """The arguments that decided these results."""
    rows: tuple[Row, ...]
    """A row for each player at each table size. A league has `ratings` instead."""
    differences: tuple[Difference, ...]
    """The paired difference of every two rows."""
    lengths: dict[str, dict[int, int]]
    """For each player, how many games took each number of turns."""
    games_a_second: dict[str, float]
    """Each row's speed on one core. Like any timing, this differs from run to run."""
    inference: Inference | None
    """The study of inference, if one was asked for."""
    software: list[dict[str, str]]
    """For results kept in a folder, the versions that played them."""
    commands: list[str]
    """For results kept in a folder, the command that made it and those that extended it. They are only text."""
    never_fired: dict[str, list[str]]
    """For each level that was ablated, the rules that made no mark in any of its games."""
    ratings: tuple[Rating, ...]
    """A league has these, best first, in place of rows."""
    baseline: str | None
    """The label of the row that the differences are from, or None if every pair of rows is compared."""
    clear_after: dict[int, int]
    """With `until_clear`, the games a row after which the differences were clear, by table size."""
    games: "Games" = field(compare=False)
    """A record of each game, for pandas."""

    @property
    def stopped_early(self) -> bool:
        """Whether `until_clear` left some of the plan's games out, because the differences were already clear.

        >>> results = cluesat.bench("basic,clauses", games=5000, until_clear=True, jobs=1)
        >>> results.stopped_early, results.clear_after[4] < 100
        (True, True)
        """
        return any(games < self.plan.by_size[players].games for players, games in self.clear_after.items())

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat bench --json` prints, which is everything but the single games.

        >>> cluesat.bench("basic", games=2, jobs=1).to_dict()["plan"]["players"]
        4
        """
        figures = asdict(replace(self, games=None))  # type: ignore[arg-type]
        del figures["games"]
        return figures | {"plan": self.plan.to_dict(), "stopped_early": self.stopped_early}

    def table(
        self,
        format: str = "markdown",
        only: str | None = None,
        *,
        baseline: str | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> str:
        """Return the tables as text.

        Args:
            format: "markdown", "latex" or "csv".
            only: "rows", "differences" or "inference", to get only that table.
            baseline: The label of a row, before any renaming. Each other row's difference from it is shown.
            labels: New names for rows and rivals, by their labels, such as `{"clauses": "Ours"}`.

        Raises:
            InputError: There is no such format, table or row, or two rows would have the same name.

        >>> cluesat.bench("basic", games=2, jobs=1).table("csv")
        'player,against,games,mean_turns,...'
        """
        from cluesat.display.documents import tables_text
        from cluesat.experiments.labels import relabelled
        from cluesat.experiments.stats import with_baseline

        return tables_text({"": relabelled(with_baseline(self, baseline), labels)}, format, only)

    def save_report(self, path: AnyPath) -> None:
        """Write one HTML page with every table and, if matplotlib is installed, the plots.

        Args:
            path: The file to write, whose name ends in `.html`.

        Raises:
            InputError: The name has another ending, or the file cannot be written.

        >>> cluesat.bench("basic", games=2, jobs=1).save_report("report.html")
        """
        from cluesat.display.documents import report_page

        path = file_path(path, "path")
        check_ending(path, "html")
        save_file(path, report_page(self))

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)
