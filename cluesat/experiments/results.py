"""The figures of a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.experiments.inference import Inference
from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.game.history import Luck
from cluesat.game.state import State
from cluesat.model.arguments import AnyPath, Whole, file_path
from cluesat.model.words import counted
from cluesat.notation.set_up import seated_at
from cluesat.notation.storage import check_ending, save_file

if TYPE_CHECKING:
    from cluesat.experiments.export import Games

Progress = Callable[[int, int], None]
"""A callback that takes the games done and the total. Games that a folder already holds are reported in one call."""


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


class Simulation:
    """A game that was played. Seats are counted from 1."""

    def __init__(self, state: State, levels: Sequence[str], luck: Luck) -> None:
        self.history = state.history
        """The whole truth."""
        self.title = f"Seed {luck.seed}, deal {luck.deal}"
        self.levels = tuple(levels)
        """The player in each seat."""
        self.envelope = state.envelope
        self.hands = state.hands
        self.turns = state.turns
        self.winner = state.winner

    def notebook(self, seat: Whole | None = 1, level: str | RuleSet = "perfect") -> Notebook:
        """What one seat, or with None a spectator, wrote down, up to the last accusation."""
        viewer = None if seat is None else seated_at(self.history.table, seat)
        return Notebook(replace(self.history.seen_by(viewer), title=self.title), level)

    def __repr__(self) -> str:
        return f"<Simulation: {self.title}, {counted(self.turns, 'turn')}, winner {self.winner}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)
