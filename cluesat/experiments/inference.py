"""The figures that compare levels of inference on the same events."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import mul, sub

from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import built_in_part
from cluesat.experiments.intervals import Interval, Sums
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Reading, Study


@dataclass(frozen=True)
class LevelFigures:
    """Means for one seat of one game, at one table size."""

    level: str
    envelope_turn: float
    """A seat that never has the envelope counts at the last turn that was read."""
    envelope_ci: Interval
    envelope_turn_by_player: dict[str, float]
    """The same, in the games of each row."""
    marks_by_turn: list[float]
    """From the set-up on. A game that is over keeps its last count."""
    rules: dict[str, float]
    sat_calls_an_event: float
    microseconds_an_event: float
    players: int
    later: float | None
    """How many turns after the first level it has the envelope, deal by deal. None for the first itself."""
    later_ci: Interval | None
    seats: int
    unfinished: int
    """Those of the seats that never had the envelope."""
    never_fired: list[str]


@dataclass(frozen=True)
class Lead:
    """That of PERFECT over CLAUSES, at one table size."""

    players: int
    ahead: float
    """Until CLAUSES has the envelope, the share of turns in which PERFECT has a mark that it lacks."""
    ahead_ci: Interval
    sooner: float
    """The share of seats for which PERFECT has the envelope sooner."""
    sooner_ci: Interval


@dataclass(frozen=True)
class Inference:
    """The same games, read at each level."""

    levels: tuple[LevelFigures, ...]
    leads: tuple[Lead, ...]
    """Empty unless both levels were read. If there is just one, the fields below repeat it."""
    perfect_ahead: float | None = None
    perfect_ahead_ci: Interval | None = None
    perfect_sooner: float | None = None
    perfect_sooner_ci: Interval | None = None


class _ByDeal:
    """A total for each deal."""

    def __init__(self) -> None:
        self._totals = array("q")

    def add(self, deal: int, value: int) -> None:
        self._totals.extend([0] * (deal + 1 - len(self._totals)))
        self._totals[deal] += value

    def of(self, deals: Sequence[int]) -> Sequence[int]:
        return array("q", (self._totals[deal] for deal in deals))


class _LevelTally:
    def __init__(self) -> None:
        self.solved = _ByDeal()
        self.solved_by_row = Counter[str]()
        self.marks = Counter[int]()
        self.rules = Counter[str]()
        self.counts = Counter[str]()

    def add(self, deal: int, row: str, reading: Reading) -> None:
        self.solved.add(deal, reading.solved)
        self.solved_by_row[row] += reading.solved
        self.marks.update(dict(enumerate(reading.marks)))
        self.rules.update(reading.rules)
        self.counts.update(events=reading.events, sat_calls=reading.sat_calls, unfinished=reading.unfinished)
        self.counts["microseconds"] += round(reading.seconds * 1e6)


class InferenceTally:
    """For one table size. It must be given the games of whole deals, in any order, and no others."""

    def __init__(self, plan: Plan, players: int) -> None:
        self._plan = plan
        self._players = players
        self._seats_a_deal = len(plan.levels) * plan.sittings[players].games_a_deal * players
        self._levels = {level: _LevelTally() for level in plan.levels_read}
        self._positions = _ByDeal()
        self._ahead = _ByDeal()
        self._sooner = _ByDeal()

    def add(self, deal: int, row: str, study: Study) -> None:
        for level, tally in self._levels.items():
            tally.add(deal, row, study.levels[level])
        self._positions.add(deal, study.positions)
        self._ahead.add(deal, study.ahead)
        self._sooner.add(deal, study.sooner)

    def figures(self, level: str, deals: Sequence[int]) -> LevelFigures:
        plan = self._plan
        tally = self._levels[level]
        first = self._levels[plan.levels_read[0]]
        solved = Sums.of(tally.solved.of(deals), self._seats_a_deal)
        later = Sums.of(map(sub, tally.solved.of(deals), first.solved.of(deals)), self._seats_a_deal)
        last_turn = max(tally.marks)
        seats = len(deals) * self._seats_a_deal
        events = max(1, tally.counts["events"])
        built_in = built_in_part(level).labels
        rules = [*built_in, *sorted(tally.rules.keys() - built_in)]
        return LevelFigures(
            level=level,
            envelope_turn=solved.mean,
            envelope_ci=solved.interval(0, last_turn),
            envelope_turn_by_player={
                plan.key(row, self._players): tally.solved_by_row[row] * len(plan.levels) / seats for row in plan.levels
            },
            marks_by_turn=[total / seats for total in accumulate(tally.marks[turn] for turn in range(last_turn + 1))],
            rules={rule: tally.rules[rule] / seats for rule in rules},
            sat_calls_an_event=tally.counts["sat_calls"] / events,
            microseconds_an_event=tally.counts["microseconds"] / events,
            players=self._players,
            later=None if tally is first else later.mean,
            later_ci=None if tally is first else later.interval(-last_turn, last_turn),
            seats=seats,
            unfinished=tally.counts["unfinished"],
            never_fired=[rule for rule in rules if not tally.rules[rule]],
        )

    def lead(self, deals: Sequence[int]) -> Lead:
        ahead = self._ahead.of(deals)
        positions = self._positions.of(deals)
        share, interval = Sums.of(ahead).share_of(Sums.of(positions), sum(map(mul, ahead, positions)))
        sooner = Sums.of(self._sooner.of(deals), self._seats_a_deal)
        return Lead(self._players, share, interval, sooner.mean, sooner.share_interval())


def inference_of(plan: Plan, tallies: Sequence[tuple[InferenceTally, Sequence[int]]]) -> Inference:
    """From each table size's tally and whole deals."""
    levels = tuple(tally.figures(level, deals) for tally, deals in tallies for level in plan.levels_read)
    has_both = {Level.CLAUSES, Level.PERFECT} <= set(plan.levels_read)
    leads = tuple(tally.lead(deals) for tally, deals in tallies if has_both)
    if len(leads) != 1:
        return Inference(levels, leads)
    (lead,) = leads
    return Inference(levels, leads, lead.ahead, lead.ahead_ci, lead.sooner, lead.sooner_ci)
