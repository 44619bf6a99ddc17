"""The raw record of one game. Every table and plot is computed from these alone."""

from time import process_time

import msgspec

from cluesat.experiments.plan import Plan
from cluesat.players.roster import find_player
from cluesat.referee.chance import Luck
from cluesat.referee.referee import Referee


class Record(msgspec.Struct):
    """Seats are counted from 1."""

    game: int
    deal: int
    player: str
    seat: int | None
    turns: int
    winner: int | None
    wrong: list[int]
    """The seats that accused wrongly."""
    finished: bool
    seconds: float


def play_game(plan: Plan, game: int) -> Record:
    fixture = plan.fixture(game)
    makers = [find_player(name) for name in plan.seating(fixture)]
    start = process_time()
    referee = Referee(plan.table, makers, Luck(plan.seed, fixture.deal))
    history = referee.play()
    winner = history.winner
    return Record(
        game=game,
        deal=fixture.deal,
        player=plan.levels[fixture.row],
        seat=None if fixture.seat is None else fixture.seat + 1,
        turns=len(history.turns),
        winner=None if winner is None else winner + 1,
        wrong=[seat + 1 for seat in history.accusers(False)],
        finished=referee.over,
        seconds=round(process_time() - start, 6),
    )
