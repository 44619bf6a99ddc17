"""A plan with its players: all that a worker needs to play any game of it."""

import copy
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
from cluesat.game.state import dealt
from cluesat.players.loop import Loop
from cluesat.players.player import Maker


class Match:
    """Call it with a game's number for that game's record."""

    def __init__(self, plan: Plan, makers: Mapping[str, Maker], transcripts: bool) -> None:
        self.plan = plan
        self.transcripts = transcripts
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
        plan = self.plan
        fixture = plan.fixture(game)
        seating = plan.seating(fixture)
        makers = [self._maker(name) for name in seating]
        luck = Luck(plan.seed, fixture.deal)
        started = process_time()
        try:
            state = Loop(dealt(plan.table, luck, plan.start), makers, seating, luck).play()
        except PlayerError as error:
            raise PlayerError(f"{error}\nTo play that game again: {plan.command_for(fixture)}") from error.__cause__
        seconds = process_time() - started
        history = state.history
        return Record(
            game=game,
            deal=fixture.deal,
            player=plan.levels[fixture.row],
            seat=fixture.seat,
            turns=state.turns,
            winner=state.winner,
            wrong=history.accusers(correct=False),
            finished=not state.unfinished,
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
