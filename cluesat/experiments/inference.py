"""The figures that compare levels of inference on the same events."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import ALL_RULES
from cluesat.experiments.intervals import Interval, Sums
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record


@dataclass(frozen=True)
class LevelFigures:
    """Means for one seat of one game."""

    level: str
    envelope_turn: float
    envelope_ci: Interval
    envelope_turn_by_player: dict[str, float]
    """The same, in the games of each row."""
    marks_by_turn: list[float]
    """From the set-up on. A game that is over keeps its last count."""
    rules: dict[str, float]
    sat_calls_an_event: float
    microseconds_an_event: float


@dataclass(frozen=True)
class Inference:
    """The same games, read at each level."""

    levels: tuple[LevelFigures, ...]
    perfect_ahead: float
    """Until CLAUSES has the envelope, the share of turns in which PERFECT has a mark that it lacks."""
    perfect_ahead_ci: Interval
    perfect_sooner: float
    """The share of seats for which PERFECT has the envelope sooner than CLAUSES."""
    perfect_sooner_ci: Interval


class InferenceTally:
    """Takes all the records of one deal at a time."""

    def __init__(self, plan: Plan) -> None:
        self._seats = len(plan.levels) * plan.games_a_deal * plan.players
        self._solved = {level: Sums(self._seats) for level in Level}
        self._by_player = {level: dict.fromkeys(plan.levels, 0) for level in Level}
        self._marks = {level: Counter[int]() for level in Level}
        self._counts = {level: Counter[str]() for level in Level}
        self._sooner, self._ahead, self._positions, self._both = Sums(self._seats), Sums(), Sums(), 0

    def add(self, games: list[Record]) -> None:
        studies = [(game.player, game.study) for game in games if game.study]
        for level in Level:
            self._solved[level].add(sum(study.levels[level].solved for _, study in studies))
            for player, study in studies:
                reading = study.levels[level]
                self._by_player[level][player] += reading.solved
                self._marks[level].update(dict(enumerate(reading.marks)))
                self._counts[level].update(reading.rules, events=reading.events, sat_calls=reading.sat_calls)
                self._counts[level]["microseconds"] += round(reading.seconds * 1e6)
        ahead, positions = sum(study.ahead for _, study in studies), sum(study.positions for _, study in studies)
        self._sooner.add(sum(study.sooner for _, study in studies))
        self._ahead.add(ahead)
        self._positions.add(positions)
        self._both += ahead * positions

    def _figures(self, level: Level) -> LevelFigures:
        solved, counts, marks = self._solved[level], self._counts[level], self._marks[level]
        seats, events = solved.deals * self._seats, max(1, counts["events"])
        return LevelFigures(
            str(level),
            solved.mean,
            solved.interval(0, max(marks)),
            {name: total * len(self._by_player[level]) / seats for name, total in self._by_player[level].items()},
            [total / seats for total in accumulate(marks[turn] for turn in range(len(marks)))],
            {rule.label: counts[rule.label] / seats for rule in ALL_RULES if rule.level.rank <= level.rank},
            counts["sat_calls"] / events,
            counts["microseconds"] / events,
        )

    def results(self) -> Inference:
        ahead = self._ahead.share_of(self._positions, self._both)
        return Inference(tuple(map(self._figures, Level)), *ahead, self._sooner.mean, self._sooner.share_interval())
