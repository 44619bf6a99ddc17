"""A plan with its players: all that a worker needs to play any game of it."""

import copy
import shlex
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from time import process_time

import cloudpickle

from cluesat.errors import PlayerError, blame
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record, transcript_of
from cluesat.experiments.study import study
from cluesat.game.chance import Luck
from cluesat.players.board_referee import referee_for
from cluesat.players.roster import Maker


class Match:
    """Call it with a game's number for that game's record."""

    def __init__(self, plan: Plan, makers: Mapping[str, Maker], transcripts: bool) -> None:
        self.plan, self.transcripts = plan, transcripts
        self._makers: Mapping[str, Maker | bytes] = makers

    def packed(self, with_source: bool) -> "Match":
        """A copy for workers. `with_source` sends the players' own modules too, for machines that lack them."""
        twin = copy.copy(self)
        twin._makers = {name: _pack(name, self._maker(name), with_source) for name in self._makers}
        return twin

    def _maker(self, name: str) -> Maker:
        maker = self._makers[name]
        if not isinstance(maker, bytes):
            return maker
        try:
            found: Maker = cloudpickle.loads(maker)
        except Exception as error:
            raise PlayerError(f"player {name} cannot be loaded on a worker: {blame(error)}. Install it there") from None
        self._makers = {**self._makers, name: found}
        return found

    def __call__(self, game: int) -> Record:
        plan, fixture = self.plan, self.plan.fixture(game)
        seating, luck = plan.seating(fixture), Luck(plan.seed, fixture.deal)
        makers = [self._maker(name) for name in seating]
        start = process_time()
        try:
            referee = referee_for(plan.table, makers, luck, plan.start, seating)
            history = referee.play()
        except PlayerError as error:
            again = f"--seed {luck.seed} --deal {luck.deal} --levels {shlex.quote(','.join(seating))}{plan.flags}"
            raise PlayerError(f"{error}\nTo play that game again: cluesat simulate {again}") from error.__cause__
        seconds, winner = process_time() - start, history.winner
        return Record(
            game=game,
            deal=fixture.deal,
            player=plan.levels[fixture.row],
            seat=None if fixture.seat is None else fixture.seat + 1,
            turns=len(history.turns),
            winner=None if winner is None else winner + 1,
            wrong=[seat + 1 for seat in history.accusers(False)],
            finished=referee.over,
            seconds=round(seconds, 6),
            transcript=transcript_of(history) if self.transcripts else None,
            study=study(history, luck) if plan.inference else None,
        )


def own_module(maker: Maker) -> Path | None:
    """The file that defines a player, unless it is installed or part of cluesat."""
    name = getattr(maker, "__module__", "")
    file = getattr(sys.modules.get(name), "__file__", None)
    if not file or name.partition(".")[0] == "cluesat":
        return None
    installed = any(Path(file).is_relative_to(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib"))
    return None if installed else Path(file)


def _pack(name: str, maker: Maker, with_source: bool) -> bytes:
    by_value = with_source and own_module(maker) and maker.__module__ not in cloudpickle.list_registry_pickle_by_value()
    if by_value:
        cloudpickle.register_pickle_by_value(sys.modules[maker.__module__])
    try:
        return bytes(cloudpickle.dumps(maker))
    except Exception as error:
        raise PlayerError(f"player {name} cannot be sent to a worker: {blame(error)}. Try one job") from error
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(sys.modules[maker.__module__])
