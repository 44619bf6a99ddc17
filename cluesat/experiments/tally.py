"""From raw records to results. What is kept of a game is a few bytes, and the order of the games cannot matter."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import sub

from cluesat.experiments.games import Games
from cluesat.experiments.inference import Inference, InferenceTally, inference_of
from cluesat.experiments.intervals import Sums
from cluesat.experiments.outcomes import Outcomes, outcome_of
from cluesat.experiments.plan import Plan, Sitting
from cluesat.experiments.records import Record
from cluesat.experiments.results import Difference, Rating, Results, Row
from cluesat.experiments.schedule import Schedule


class Tally:
    """A deal counts once every row has played all of it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.schedule = Schedule(plan)
        self.outcomes = Outcomes()
        self._microseconds = Counter[str]()
        self._timed_games = Counter[str]()
        self._fired = defaultdict[str, set[str]](set)
        self._studies = {players: InferenceTally(plan, players) for players in plan.sittings if plan.inference}

    def add(self, record: Record) -> None:
        players = self.schedule.fixture(record.game).players
        key = self.plan.key(record.player, players)
        self.outcomes[record.game] = outcome_of(record)
        self._microseconds[key] += round(record.seconds * 1e6)
        self._timed_games[key] += 1
        if record.fired:
            self._fired[key].update(record.fired)
        if record.study:
            self._studies[players].add(record.deal, record.player, record.study)

    def is_whole(self, players: int, deal: int) -> bool:
        games = (game for row in self.schedule.rows for game in self.schedule.games_of(players, deal, row))
        return all(game in self.outcomes for game in games)

    def whole_deals(self) -> dict[int, Sequence[int]]:
        """By table size, for the sizes that have any."""
        found: dict[int, Sequence[int]] = {}
        for players, sitting in self.plan.sittings.items():
            begun = range(1, min(sitting.deals, self.outcomes.last) + 1)
            if deals := array("I", (deal for deal in begun if self.is_whole(players, deal))):
                found[players] = begun if len(deals) == len(begun) else deals
        return found

    def results(self, software: Sequence[dict[str, str]] = ()) -> Results:
        deals = self.whole_deals()
        rows = {} if self.plan.league else dict(self._rows(deals))
        return Results(
            plan=self.plan,
            rows=tuple(row.figures(self.plan) for row in rows.values()),
            differences=tuple(self._differences(rows, deals)),
            lengths={key: dict(sorted(row.lengths.items())) for key, row in rows.items()},
            games_a_second={key: self._timed_games[key] * 1e6 / max(1, self._microseconds[key]) for key in rows},
            inference=self._inference(deals),
            software=list(software),
            never_fired=self._never_fired(deals),
            ratings=self._ratings(deals),
            games=Games(self.schedule, self.outcomes, deals),
        )

    def _rows(self, deals: dict[int, Sequence[int]]) -> Iterator[tuple[str, "_RowTally"]]:
        for players, whole in deals.items():
            for label in self.plan.levels:
                row = _RowTally(label, self.plan.sittings[players], racing=bool(self.plan.against))
                for deal in whole:
                    row.add(self.schedule.games_of(players, deal, label), self.outcomes)
                yield self.plan.key(label, players), row

    def _differences(self, rows: dict[str, "_RowTally"], deals: dict[int, Sequence[int]]) -> Iterator[Difference]:
        """Each row of an ablation is compared with its whole level, and the other rows with one another."""
        plan = self.plan
        others = [label for label in plan.levels if label not in plan.whole_of]
        pairs = [*((whole, label) for label, whole in plan.whole_of.items()), *combinations(others, 2)]
        for players in deals if rows else ():
            for baseline, player in pairs:
                yield rows[plan.key(player, players)].minus(rows[plan.key(baseline, players)], plan)

    def _never_fired(self, deals: dict[int, Sequence[int]]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for players in deals:
            for label, whole in self.plan.whole_of.items():
                key = self.plan.key(whole, players)
                idle = found.setdefault(key, [])
                rule = self.plan.variant_of[label].rule
                if rule and rule not in self._fired[key]:
                    idle.append(rule)
        return found

    def _inference(self, deals: dict[int, Sequence[int]]) -> Inference | None:
        if not self.plan.inference:
            return None
        return inference_of(self.plan, [(self._studies[players], whole) for players, whole in deals.items()])

    def _ratings(self, deals: dict[int, Sequence[int]]) -> tuple[Rating, ...]:
        if not self.plan.league:
            return ()
        from cluesat.experiments.standings import standings  # It loads numpy.

        ((players, whole),) = deals.items()
        return standings(self.schedule, self.outcomes, players, whole)


class _RowTally:
    def __init__(self, label: str, sitting: Sitting, racing: bool) -> None:
        self.label = label
        self.sitting = sitting
        self.racing = racing
        """Whether the row's player has one seat, and not all."""
        self.turns = array("i")
        self.wins = array("b")
        """Both by deal."""
        self.lengths = Counter[int]()
        self.seat_wins = [0] * sitting.players
        self.wrong = 0
        self.unfinished = 0

    def add(self, games: range, outcomes: Outcomes) -> None:
        """Count one deal."""
        turns = 0
        wins = 0
        for rotation, game in enumerate(games):
            outcome = outcomes[game]
            seat = rotation + 1 if self.racing else None
            turns += outcome.turns
            self.lengths[outcome.turns] += 1
            if outcome.winner and seat in (None, outcome.winner):
                wins += 1
                self.seat_wins[outcome.winner - 1] += 1
            self.wrong += outcome.wrong_accusations(seat)
            self.unfinished += not outcome.finished
        self.turns.append(turns)
        self.wins.append(wins)

    def figures(self, plan: Plan) -> Row:
        turns = Sums.of(self.turns, self.sitting.games_a_deal)
        wins = Sums.of(self.wins, self.sitting.games_a_deal)
        return Row(
            player=self.label,
            against=",".join(plan.rivals) or None,
            games=turns.deals * turns.games,
            mean_turns=turns.mean,
            turns_ci=turns.interval(1, self.sitting.turn_limit),
            win_rate=wins.mean if self.racing else None,
            win_ci=wins.share_interval() if self.racing else None,
            seat_wins=tuple(won / turns.deals for won in self.seat_wins),
            wrong_accusations=self.wrong,
            unfinished=self.unfinished,
            players=self.sitting.players,
        )

    def minus(self, baseline: "_RowTally", plan: Plan) -> Difference:
        turns = Sums.of(map(sub, self.turns, baseline.turns), self.sitting.games_a_deal)
        wins = Sums.of(map(sub, self.wins, baseline.wins), self.sitting.games_a_deal) if self.racing else None
        return Difference(
            player=plan.key(self.label, self.sitting.players),
            baseline=plan.key(baseline.label, self.sitting.players),
            turns=turns.mean,
            turns_ci=turns.interval(-self.sitting.turn_limit, self.sitting.turn_limit),
            win_rate=wins.mean if wins else None,
            win_ci=wins.interval(-1, 1) if wins else None,
        )
