"""The statistics of an experiment: from its games' outcomes to its `Results`.

A `Tally` takes batches of games in any order, and keeps a few bytes of each game. The rows and their differences are
then summed deal by deal, and a league's ratings come from fitting Luce's model to who won at which table.
A plan that plays until its differences are clear looks at them after fixed numbers of deals.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.export import Games
from cluesat.experiments.inference import Inference, InferenceTally, inference_of
from cluesat.experiments.intervals import RISK, Interval, Sums, is_clear_of_zero, student
from cluesat.experiments.outcomes import UNFINISHED, OutcomeArray, OutcomeStore, Played, RowKey, whole_deals
from cluesat.experiments.plan import Plan, baseline_label
from cluesat.experiments.results import Difference, Rating, Results, Row
from cluesat.experiments.schedule import Schedule


class Tally:
    """Collects an experiment's games and computes its results. A deal counts once every row has played all of it."""

    def __init__(self, plan: Plan, with_seconds: bool = False) -> None:
        self.plan = plan
        self.schedule = Schedule(plan)
        self.outcomes = OutcomeStore(with_seconds)
        self.games = 0
        self._microseconds = Counter[RowKey]()
        self._timed_games = Counter[RowKey]()
        self._fired = defaultdict[RowKey, set[str]](set)
        self._studies = {players: InferenceTally(plan, players) for players in plan.by_size if plan.inference}
        self._looks = {
            players: _Looks(self.schedule, self.outcomes, players) for players in plan.by_size if plan.until_clear
        }

    def add(self, played: Played) -> None:
        self.outcomes.add(played)
        self.games += len(played)
        self._microseconds.update(played.microseconds_by_row)
        self._timed_games.update(played.games_by_row)
        for row, rules in played.fired.items():
            self._fired[row] |= rules
        for (label, players), deal, study in played.studies:
            self._studies[players].add(deal, label, study)

    def deals_due(self) -> dict[int, int]:
        """Return, for each table size, the last deal that must be played before the run ends or looks again."""
        if self.plan.until_clear:
            return {players: looks.deals_due() for players, looks in self._looks.items()}
        return {players: table_plan.deals for players, table_plan in self.plan.by_size.items()}

    def missing(self, deals: Mapping[int, int]) -> list[list[range]]:
        """List the gaps in each block that has any, as far as the deal that `deals` gives for its table size."""
        return [gaps for span in self.schedule.spans_up_to(deals) if (gaps := list(self.outcomes.gaps(span)))]

    def whole_deals(self) -> dict[int, Sequence[int]]:
        """Return the deals that every row has played, for each table size that has any."""
        if self.games == self.schedule.total:
            return {players: range(1, table_plan.deals + 1) for players, table_plan in self.plan.by_size.items()}
        found: dict[int, Sequence[int]] = {}
        for players in self.plan.by_size:
            deals = array("I")
            for numbers, _ in whole_deals(self.schedule, self.outcomes, players):
                deals.extend(numbers)
            if deals:
                found[players] = deals
        return found

    def results(self, software: Sequence[dict[str, str]] = (), commands: Sequence[str] = ()) -> Results:
        plan = self.plan
        deals = self.whole_deals()
        sums = (
            [] if plan.league else [_summed(self.schedule, self.outcomes, players, plan.baseline) for players in deals]
        )
        rows = tuple(row for one_size in sums for row in one_size.rows())
        keys = {plan.key(row.player, row.players): RowKey(row.player, row.players) for row in rows}
        return Results(
            plan=plan,
            rows=rows,
            differences=tuple(difference for one_size in sums for difference in one_size.differences()),
            lengths={key: lengths for one_size in sums for key, lengths in one_size.lengths().items()},
            games_a_second={
                key: self._timed_games[row] * 1e6 / max(1, self._microseconds[row]) for key, row in keys.items()
            },
            inference=self._inference(deals),
            software=list(software),
            commands=list(commands),
            never_fired=self._never_fired(deals),
            ratings=_ratings(self.schedule, self.outcomes) if plan.league else (),
            baseline=plan.baseline,
            clear_after={players: games for players, looks in self._looks.items() if (games := looks.clear_after())},
            games=Games(self.schedule, self.outcomes, deals),
        )

    def _never_fired(self, deals: dict[int, Sequence[int]]) -> dict[str, list[str]]:
        """List, for each level that was ablated, the rules that made no mark in any of its games."""
        found: dict[str, list[str]] = {}
        for players in deals:
            for label, whole in self.plan.full_row_of.items():
                idle = found.setdefault(self.plan.key(whole, players), [])
                rule = self.plan.variant_of[label].rule
                if rule and rule not in self._fired[RowKey(whole, players)]:
                    idle.append(rule)
        return found

    def _inference(self, deals: dict[int, Sequence[int]]) -> Inference | None:
        if not self.plan.inference:
            return None
        return inference_of(self.plan, [(self._studies[players], whole) for players, whole in deals.items()])


# Rows and their differences


class _Measures:
    """The running sums of turns and of wins, for a row or for the difference of two rows."""

    def __init__(self, games_a_deal: int) -> None:
        self.turns = Sums(games_a_deal)
        self.wins = Sums(games_a_deal)


class _RowTally:
    """Sums the rows of one table size, and the differences of the plan's pairs of rows."""

    def __init__(self, schedule: Schedule, store: OutcomeStore, players: int, baseline: str | None) -> None:
        self._store = store
        self._plan = plan = schedule.plan
        self._table_plan = table_plan = plan.by_size[players]
        index = {label: at for at, label in enumerate(plan.levels)}
        pairs = [(index[first], index[second]) for first, second in plan.pairs(baseline)]
        self._rows = [_Measures(table_plan.games_a_deal) for _ in plan.levels]
        self._pairs = {pair: _Measures(table_plan.games_a_deal) for pair in pairs}
        # A report may choose another baseline than the run had, and that must not narrow any interval.
        self._claims = max(len(pairs), len(plan.pairs(plan.baseline))) * len(plan.by_size)
        self._lengths = np.zeros((len(plan.levels), table_plan.turn_limit + 1), np.int64)
        self._seat_wins = np.zeros((len(plan.levels), players + 1), np.int64)
        self._wrong = np.zeros(len(plan.levels), np.int64)
        self._unfinished = np.zeros(len(plan.levels), np.int64)
        self._faults = np.zeros(len(plan.levels), np.int64)
        self._rival_faults = np.zeros(len(plan.levels), np.int64)

    def add(self, outcomes: OutcomeArray) -> None:
        """Add some deals' outcomes, which are indexed by deal, row and rotation."""
        winners = outcomes["winner"]
        wrong = outcomes["wrong"]
        all_faults = faults = self._store.faults_in(outcomes["game"])
        if self._plan.against:  # Only the row's own seat counts.
            seats = np.array(self._table_plan.seats)
            winners = np.where(winners == seats, winners, 0)
            wrong = wrong & (1 << seats)
            faults = self._store.faults_in(outcomes["game"], seats)
        self._faults += faults.sum(axis=(0, 2))
        self._rival_faults += (all_faults - faults).sum(axis=(0, 2))
        self._wrong += np.bitwise_count(wrong).sum(axis=(0, 2), dtype=np.int64)
        self._unfinished += (outcomes["state"] == UNFINISHED).sum(axis=(0, 2))
        turns = outcomes["turns"].sum(axis=2, dtype=np.int64)
        wins = (winners > 0).sum(axis=2, dtype=np.int64)
        for at, row in enumerate(self._rows):
            row.turns.add_all(turns[:, at])
            row.wins.add_all(wins[:, at])
            self._lengths[at] += np.bincount(outcomes["turns"][:, at].ravel(), minlength=self._lengths.shape[1])
            self._seat_wins[at] += np.bincount(winners[:, at].ravel(), minlength=self._seat_wins.shape[1])
        for (baseline, player), pair in self._pairs.items():
            pair.turns.add_all(turns[:, player] - turns[:, baseline])
            pair.wins.add_all(wins[:, player] - wins[:, baseline])

    def rows(self) -> Iterator[Row]:
        has_rivals = bool(self._plan.against)
        for at, row in enumerate(self._rows):
            turns_ci, win_ci = self._row_intervals(row)
            yield Row(
                player=self._plan.levels[at],
                against=",".join(self._plan.against) or None,
                games=row.turns.deals * row.turns.games,
                mean_turns=row.turns.mean,
                turns_ci=turns_ci,
                win_rate=row.wins.mean if has_rivals else None,
                win_ci=win_ci if has_rivals else None,
                seat_wins=tuple(won / row.turns.deals for won in self._seat_wins[at, 1:].tolist()),
                wrong_accusations=int(self._wrong[at]),
                unfinished=int(self._unfinished[at]),
                players=self._table_plan.players,
                faults=int(self._faults[at]),
                rival_faults=int(self._rival_faults[at]),
            )

    def differences(self) -> Iterator[Difference]:
        has_rivals = bool(self._plan.against)
        for (baseline, player), pair in self._pairs.items():
            turns_ci, win_ci = self._pair_intervals(pair, self._rows[baseline], self._rows[player])
            yield Difference(
                player=self._key(player),
                baseline=self._key(baseline),
                turns=pair.turns.mean,
                turns_ci=turns_ci,
                win_rate=pair.wins.mean if has_rivals else None,
                win_ci=win_ci if has_rivals else None,
            )

    def _row_intervals(self, row: _Measures) -> tuple[Interval, Interval]:
        """Return the intervals of a row's turns and of its wins."""
        limit = self._table_plan.turn_limit
        if not self._plan.until_clear:
            return row.turns.interval(1, limit), row.wins.share_interval()
        return row.turns.sequence(1, limit, RISK, surprise=row.turns.mean), row.wins.sequence(0, 1, RISK, surprise=1)

    def _pair_intervals(self, pair: _Measures, *rows: _Measures) -> tuple[Interval, Interval]:
        """Return the intervals of the difference of two rows, in turns and in wins.

        If the run may stop on them, the differences share one risk. The surprise that they allow for is a deal that
        differs by the length of a whole game, or in the winner of every game.
        """
        limit = self._table_plan.turn_limit
        if not self._plan.until_clear:
            return pair.turns.interval(-limit, limit), pair.wins.interval(-1, 1)
        risk = RISK / self._claims
        length = max(row.turns.mean for row in rows)
        return pair.turns.sequence(-limit, limit, risk, surprise=length), pair.wins.sequence(-1, 1, risk, surprise=1)

    def lengths(self) -> dict[str, dict[int, int]]:
        by_row = enumerate(self._lengths.tolist())
        return {self._key(at): {turns: games for turns, games in enumerate(counts) if games} for at, counts in by_row}

    def _key(self, row: int) -> str:
        return self._plan.key(self._plan.levels[row], self._table_plan.players)


def _summed(schedule: Schedule, outcomes: OutcomeStore, players: int, baseline: str | None) -> _RowTally:
    """Sum the deals of one table size that every row has played."""
    sums = _RowTally(schedule, outcomes, players, baseline)
    for _, some in whole_deals(schedule, outcomes, players):
        sums.add(some)
    return sums


def with_baseline(results: Results, baseline: object) -> Results:
    """Return the results with each row's difference from the row `baseline`, or as they are if that is None."""
    if baseline is None:
        return results
    label = baseline_label(results.plan, baseline)
    sizes = dict.fromkeys(row.players for row in results.rows)
    sums = (_summed(results.games.schedule, results.games.outcomes, players, label) for players in sizes)
    return replace(results, baseline=label, differences=tuple(pair for one in sums for pair in one.differences()))


# Playing until the differences are clear


FIRST_LOOK = 20
"""The fewest deals after which a run may stop."""
LOOK_GROWTH = 1.2
"""Each look comes after this many times the deals of the one before."""


class _Looks:
    """Decides when one table size has played enough.

    It looks at the first 20 deals, then at the first 24, and so on. The run plays no later deal until a look is over,
    so where it stops depends on the games alone.
    """

    def __init__(self, schedule: Schedule, outcomes: OutcomeStore, players: int) -> None:
        self._schedule = schedule
        self._outcomes = outcomes
        self._plan = plan = schedule.plan
        self._table_plan = plan.by_size[players]
        self._sums = _RowTally(schedule, outcomes, players, plan.baseline)
        self._deals_seen = 0
        self._is_clear = False

    def deals_due(self) -> int:
        """Take every look whose deals are played, and return the deals of the next look, or else of the last."""
        while not self._is_clear and self._deals_seen < self._table_plan.deals:
            deals = range(self._deals_seen + 1, self._next_look() + 1)
            found = list(whole_deals(self._schedule, self._outcomes, self._table_plan.players, deals))
            if sum(len(numbers) for numbers, _ in found) < len(deals):
                return deals[-1]
            for _, some in found:
                self._sums.add(some)
            self._deals_seen = deals[-1]
            self._is_clear = all(is_clear_of_zero(pair.win_ci or pair.turns_ci) for pair in self._deciding())
        return self._deals_seen

    def clear_after(self) -> int | None:
        """Return the games that each row had played when a look found the differences clear, if one has."""
        deals = self.deals_due()
        return deals * self._table_plan.games_a_deal if self._is_clear else None

    def _next_look(self) -> int:
        cycle = max(1, len(self._plan.against))  # Mixed rivals take their places in turn, and each turn must count.
        deals = max(FIRST_LOOK, ceil(self._deals_seen * LOOK_GROWTH))
        return min(self._table_plan.deals, ceil(deals / cycle) * cycle)

    def _deciding(self) -> list[Difference]:
        """List the differences that must be clear."""
        if self._plan.baseline is None:
            return list(self._sums.differences())
        baseline = self._plan.key(self._plan.baseline, self._table_plan.players)
        return [pair for pair in self._sums.differences() if pair.baseline == baseline]


# A league's ratings


POINTS = 400 / log(10)
"""The rating points for one unit of log strength, on Elo's scale."""


def _ratings(schedule: Schedule, outcomes: OutcomeStore) -> tuple[Rating, ...]:
    """Rate a league's players, best first. A game that nobody won says nothing about strength."""
    labels = schedule.plan.levels
    (table_plan,) = schedule.plan.by_size.values()
    seats = len(table_plan.seats)
    index = {label: at for at, label in enumerate(labels)}
    # The seat that a player has, by its place in the first seating and by rotation.
    seat_numbers = np.array(table_plan.seats)[(np.arange(seats)[:, None] + np.arange(seats)) % seats]
    some_tables = []
    some_wins = []
    wrong = np.zeros(len(labels), np.int64)
    unfinished = np.zeros(len(labels), np.int64)
    faults = np.zeros(len(labels), np.int64)
    for _, ends in whole_deals(schedule, outcomes, table_plan.players):
        seatings = (schedule.fixture(game).seating for game in ends["game"][:, 0, 0].tolist())
        table = np.array([[index[label] for label in seating] for seating in seatings], np.intp)
        some_tables.append(table)
        some_wins.append((ends["winner"] == seat_numbers).sum(axis=2, dtype=np.int8))
        np.add.at(wrong, table, ((ends["wrong"] >> seat_numbers) & 1).sum(axis=2))
        np.add.at(unfinished, table, (ends["state"] == UNFINISHED).sum(axis=2))
        for place, its_seats in enumerate(seat_numbers):
            np.add.at(faults, table[:, place], outcomes.faults_in(ends["game"][:, 0], its_seats).sum(axis=1))
    tables = np.concatenate(some_tables)
    wins = np.concatenate(some_wins).astype(float)

    logs, covariance = _fit(tables, wins, len(labels))
    deals_played = np.bincount(tables.ravel(), minlength=len(labels)).tolist()
    won = np.bincount(tables.ravel(), wins.ravel(), len(labels)).tolist()
    points = (POINTS * logs).tolist()
    best_first = sorted(range(len(labels)), key=lambda at: -round(points[at], 6))

    def around(value: float, variance: float, at: int) -> Interval:
        margin = student(max(1, deals_played[at] - 1)) * POINTS * sqrt(max(0, variance))
        return value - margin, value + margin

    def lead_of(at: int, behind: int | None) -> tuple[float | None, Interval | None]:
        if behind is None:
            return None, None
        lead = points[at] - points[behind]
        return lead, around(lead, covariance[at, at] + covariance[behind, behind] - 2 * covariance[at, behind], at)

    return tuple(
        Rating(
            labels[at],
            points[at],
            around(points[at], covariance[at, at], at),
            deals_played[at] * seats,
            won[at] / max(1, deals_played[at] * seats),
            *lead_of(at, behind),
            wrong_accusations=int(wrong[at]),
            unfinished=int(unfinished[at]),
            faults=int(faults[at]),
        )
        for at, behind in zip(best_first, [*best_first[1:], None], strict=True)
    )


# Luce's model, in which each player at a table wins in proportion to its strength


Floats = NDArray[np.float64]
Tables = NDArray[np.intp]

PRIOR = 0.1
"""The precision of a weak prior on each log strength, so that a player who never wins still has one."""
MAX_STEPS = 200
TOLERANCE = 1e-10


class _Fit(NamedTuple):
    log_strengths: Floats
    """The mean strength is at 0. Unlike the mean of the logarithms, it is not swayed by a player who never wins."""
    covariance: Floats


def _fit(tables: Tables, wins: Floats, entrants: int) -> _Fit:
    """Fit the entrants' strengths by Newton's method.

    Both arrays have a row for each deal. `tables` says who sat at its table, and `wins` how many of its games each of
    them won.
    """
    logs = np.zeros(entrants)
    for _ in range(MAX_STEPS):
        residuals, information = _derivatives(logs, tables, wins)
        gradient = np.bincount(tables.ravel(), residuals.ravel(), entrants) - PRIOR * logs
        step = np.linalg.solve(information, gradient)
        longest = np.abs(step).max()
        logs += step / max(1, longest)  # Far from the maximum, a full Newton step can overshoot.
        if longest < TOLERANCE:
            break
    strengths = np.exp(logs)
    centring = np.eye(entrants) - strengths / strengths.sum()
    covariance = centring @ _covariance(logs, tables, wins) @ centring.T
    return _Fit(logs - np.log(strengths.mean()), covariance)


def _derivatives(logs: Floats, tables: Tables, wins: Floats) -> tuple[Floats, Floats]:
    """Return each seat's wins minus its expected wins, and the curvature of the log posterior."""
    strengths = np.exp(logs)[tables]
    chances = strengths / strengths.sum(axis=1, keepdims=True)
    expected = chances * wins.sum(axis=1, keepdims=True)
    expected_in_all = np.bincount(tables.ravel(), expected.ravel(), len(logs))
    information = np.diag(expected_in_all + PRIOR) - _pair_sums(tables, expected, chances, len(logs))
    return wins - expected, information


def _covariance(logs: Floats, tables: Tables, wins: Floats) -> Floats:
    """Return the sandwich estimate of the covariance, which holds however the games of one deal are correlated."""
    entrants = len(logs)
    residuals, information = _derivatives(logs, tables, wins)
    degrees_of_freedom = max(1, len(tables) - entrants + 1)
    spread = _pair_sums(tables, residuals, residuals, entrants) * len(tables) / degrees_of_freedom
    spread += np.eye(entrants)  # Deals that all agree count as if one game had gone otherwise.
    inverse = np.linalg.inv(information)
    return np.asarray(inverse @ spread @ inverse, float)


def _pair_sums(tables: Tables, left: Floats, right: Floats, entrants: int) -> Floats:
    """Sum, for each pair of entrants and over the tables that they share, one's `left` times the other's `right`."""
    sums = np.zeros((entrants, entrants))
    for seat in range(tables.shape[1]):
        np.add.at(sums, (tables[:, [seat]], tables), left[:, [seat]] * right)
    return sums
