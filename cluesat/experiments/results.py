"""The figures of a comparison."""

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cluesat.experiments.inference import Inference
from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.model.arguments import AnyPath, file_path
from cluesat.notation.storage import check_ending, save_file

if TYPE_CHECKING:
    from cluesat.experiments.export import Games


@dataclass(frozen=True)
class Row:
    """One player's results at one table size. An unfinished game counts in `mean_turns` at the turn limit."""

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
    players: int


@dataclass(frozen=True)
class Difference:
    """`player` minus `baseline`, deal by deal, at one table size."""

    player: str
    baseline: str
    turns: float
    turns_ci: Interval
    win_rate: float | None
    win_ci: Interval | None


@dataclass(frozen=True)
class Rating:
    """One player's place in a league. A lead of 400 points is ten times as many wins at the same table."""

    player: str
    rating: float
    ci: Interval
    games: int
    win_rate: float
    lead: float | None
    """Over the next player, if there is one."""
    lead_ci: Interval | None
    wrong_accusations: int
    unfinished: int


@dataclass(frozen=True)
class Results:
    """A comparison of players on the same deals. With several table sizes, a key or a difference reads `label@N`."""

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
    never_fired: dict[str, list[str]]
    """For each whole level of an ablation, the rules that made no mark in any of its games."""
    ratings: tuple[Rating, ...]
    """A league has these, best first, in place of rows."""
    games: "Games" = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat bench --json` prints."""
        figures = asdict(replace(self, games=None))  # type: ignore[arg-type]
        del figures["games"]
        return figures | {"plan": self.plan.to_dict()}

    def table(self, format: str = "markdown", only: str | None = None) -> str:
        """The tables as `markdown`, `latex` or `csv`. `only` is `rows`, `differences` or `inference`."""
        from cluesat.display.documents import tables_text

        return tables_text({"": self}, format, only)

    def save_report(self, path: AnyPath) -> None:
        """Write one HTML page with every table and, if matplotlib is installed, the plots."""
        from cluesat.display.documents import report_page

        path = file_path(path, "path")
        check_ending(path, "html")
        save_file(path, report_page(self))

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)
