"""An experiment's games as a tidy table: a flat record for each, made only when it is read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import overload

from cluesat.experiments.outcomes import Outcome, Outcomes
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Fixture, Schedule
from cluesat.model.words import counted
from cluesat.notation.literals import Cell

Cells = dict[str, Cell]


class Games(Sequence[Cells]):
    """By table size, deal, row and seat. `pandas.DataFrame` takes it as it is."""

    def __init__(self, schedule: Schedule, outcomes: Outcomes, deals: Mapping[int, Sequence[int]]) -> None:
        """`deals` has, for each table size, those that every row has played."""
        self._schedule = schedule
        self._outcomes = outcomes
        self._deals = deals

    def _games_a_deal(self, players: int) -> int:
        return len(self._schedule.rows) * self._schedule.plan.sittings[players].games_a_deal

    def __len__(self) -> int:
        return sum(len(deals) * self._games_a_deal(players) for players, deals in self._deals.items())

    @overload
    def __getitem__(self, index: int) -> Cells: ...

    @overload
    def __getitem__(self, index: slice) -> list[Cells]: ...

    def __getitem__(self, index: int | slice) -> Cells | list[Cells]:
        chosen = range(len(self))[index]
        return self._cells(self._number(chosen)) if isinstance(chosen, int) else [self[at] for at in chosen]

    def __iter__(self) -> Iterator[Cells]:
        for players, deals in self._deals.items():
            for deal in deals:
                for row in self._schedule.rows:
                    yield from map(self._cells, self._schedule.games_of(players, deal, row))

    def _number(self, at: int) -> int:
        for players, deals in self._deals.items():
            deals_before, within = divmod(at, self._games_a_deal(players))
            if deals_before < len(deals):
                row, rotation = divmod(within, self._schedule.plan.sittings[players].games_a_deal)
                return self._schedule.games_of(players, deals[deals_before], self._schedule.rows[row])[rotation]
            at -= len(deals) * self._games_a_deal(players)
        raise IndexError(at)

    def _cells(self, game: int) -> Cells:
        plan = self._schedule.plan
        fixture = self._schedule.fixture(game)
        return with_setting(result_cells(plan, game, fixture, self._outcomes[game]), plan, fixture)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'game')}: give them to pandas.DataFrame>"


def result_cells(plan: Plan, game: int, fixture: Fixture, outcome: Outcome) -> Cells:
    """A league's game is of no one row, so there the player and the seat are the winner's."""
    winning_player = fixture.seating[outcome.winner - 1] if outcome.winner else None
    return {
        "game": game,
        "deal": fixture.deal,
        "player": winning_player if plan.league else fixture.player,
        "against": ",".join(plan.rivals) or None,
        "seat": outcome.winner if plan.league else fixture.seat,
        "turns": outcome.turns,
        "winner": outcome.winner,
        "won": fixture.seat and int(fixture.seat == outcome.winner),
        "wrong_accusations": outcome.wrong_accusations(fixture.seat),
        "finished": outcome.finished,
    }


def with_setting(cells: Cells, plan: Plan, fixture: Fixture) -> Cells:
    """The cells, then the table's size, the seed and the parameters, and at a mixed table the player in each seat."""
    seating: Cells = {}
    if plan.league or len(plan.rivals) > 1:
        seating = dict.fromkeys(f"seat_{seat}" for seat in range(1, max(plan.sittings) + 1))
        seating.update(zip(list(seating), fixture.seating, strict=False))
    cells = {**cells, "players": fixture.players, "seed": plan.seed}
    return cells | parameter_cells(plan, fixture.player, taken={"seconds", *cells, *seating}) | seating


def parameter_cells(plan: Plan, label: str, taken: set[str]) -> Cells:
    """A parameter that is called as another column is gets `parameter_` before its name."""
    parameters = plan.variant_of[label].parameters
    return {f"parameter_{name}" if name in taken else name: value for name, value in parameters.items()}
