"""From played games to results. What is kept of a game is a few bytes, and the order of the games cannot matter."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

from cluesat.experiments.deals import whole_deals
from cluesat.experiments.games import Games
from cluesat.experiments.inference import Inference, InferenceTally, inference_of
from cluesat.experiments.outcomes import Outcomes
from cluesat.experiments.plan import Plan
from cluesat.experiments.played import Played, RowKey
from cluesat.experiments.results import Results
from cluesat.experiments.rows import RowSums
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.standings import standings


class Tally:
    """A deal counts once every row has played all of it."""

    def __init__(self, plan: Plan, with_seconds: bool = False) -> None:
        self.plan = plan
        self.schedule = Schedule(plan)
        self.outcomes = Outcomes(with_seconds)
        self.games = 0
        self._microseconds = Counter[RowKey]()
        self._timed_games = Counter[RowKey]()
        self._fired = defaultdict[RowKey, set[str]](set)
        self._studies = {players: InferenceTally(plan, players) for players in plan.sittings if plan.inference}

    def add(self, played: Played) -> None:
        self.outcomes.add(played)
        self.games += len(played)
        self._microseconds.update(played.microseconds_by_row)
        self._timed_games.update(played.games_by_row)
        for row, rules in played.fired.items():
            self._fired[row] |= rules
        for (label, players), deal, study in played.studies:
            self._studies[players].add(deal, label, study)

    def whole_deals(self) -> dict[int, Sequence[int]]:
        """By table size, for the sizes that have any."""
        if self.games == self.schedule.total:
            return {players: range(1, sitting.deals + 1) for players, sitting in self.plan.sittings.items()}
        found: dict[int, Sequence[int]] = {}
        for players in self.plan.sittings:
            deals = array("I")
            for some in whole_deals(self.schedule, self.outcomes, players):
                deals.extend(some.deals.tolist())
            if deals:
                found[players] = deals
        return found

    def results(self, software: Sequence[dict[str, str]] = ()) -> Results:
        plan = self.plan
        deals = self.whole_deals()
        sums = [] if plan.league else [RowSums(self.schedule, self.outcomes, players) for players in deals]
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
            never_fired=self._never_fired(deals),
            ratings=standings(self.schedule, self.outcomes) if plan.league else (),
            games=Games(self.schedule, self.outcomes, deals),
        )

    def _never_fired(self, deals: dict[int, Sequence[int]]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for players in deals:
            for label, whole in self.plan.whole_of.items():
                idle = found.setdefault(self.plan.key(whole, players), [])
                rule = self.plan.variant_of[label].rule
                if rule and rule not in self._fired[RowKey(whole, players)]:
                    idle.append(rule)
        return found

    def _inference(self, deals: dict[int, Sequence[int]]) -> Inference | None:
        if not self.plan.inference:
            return None
        return inference_of(self.plan, [(self._studies[players], whole) for players, whole in deals.items()])
