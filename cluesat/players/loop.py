"""The one loop in which players drive a game."""

from collections.abc import Callable, Sequence
from types import MappingProxyType

from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action
from cluesat.game.chance import Luck
from cluesat.game.history import Walk
from cluesat.game.state import State
from cluesat.game.turn import ENDING
from cluesat.model.events import Event, seen_by_each
from cluesat.model.play import STAY, choices_before_roll
from cluesat.notation.board import the_board
from cluesat.players.chair import Chair
from cluesat.players.player import Maker

_END = Action(END)


class Loop:
    """A state, and a player for each of its seats. `luck` seeds their generators."""

    def __init__(self, state: State, makers: Sequence[Maker], labels: Sequence[str], luck: Luck) -> None:
        self.state = state
        history = state.history
        seating = enumerate(zip(makers, labels, strict=True), 1)
        self.chairs = [Chair(state, history, number, make, label, luck) for number, (make, label) in seating]
        self._players = history.table.players
        self._tokens = state.tokens
        if self._tokens:
            suspects = dict(zip(history.table.players, history.suspects, strict=True))
            for chair in self.chairs:
                chair.seat.tokens = MappingProxyType(self._tokens)
                chair.seat.suspects = MappingProxyType(suspects)

    def play(self, until: Callable[[], bool] = lambda: False) -> State:
        """Let the players act until the game is over, or `until` says to stop."""
        state = self.state
        while not state.over and not until():
            self.apply(self.choose())
        return state

    @property
    def deciding(self) -> Chair:
        seat = self.state.to_move
        assert seat, "nobody decides once the game is over"
        return self.chairs[seat - 1]

    def choose(self) -> Action:
        """What the deciding player does next. It is offered an accusation as its turn starts, and as it ends."""
        turn, chair = self.state.turn, self.deciding
        if turn.asked:
            return Action(SHOW, card=chair.card_shown(turn.asked))
        if turn.reach:
            return Action(MOVE, to=chair.way(turn.reach))
        if turn.room:
            return Action(ASK, chair.question(turn.room))
        ending = turn.kinds == ENDING
        if cards := chair.accusation(ending):
            return Action(ACCUSE, cards)
        if ending:
            return _END
        if turn.walk:
            return Action(self._way_to_start(chair, turn.walk, summoned=STAY in turn.kinds))
        return Action(ASK, chair.question(None))

    def _way_to_start(self, chair: Chair, walk: Walk, summoned: bool) -> str:
        choices = choices_before_roll(the_board(), walk.start, self._tokens.values(), summoned)
        return choices[0] if len(choices) == 1 else chair.way(choices)

    def apply(self, action: Action) -> None:
        """Take an action, and tell each seat its part of what comes of it."""
        state = self.state
        event = state.apply(action)
        if self._tokens:
            self._tokens.update(state.tokens)
        if event and not state.over:
            self._tell(event)

    def _tell(self, event: Event) -> None:
        for chair, seen in zip(self.chairs, seen_by_each(event, self._players), strict=True):
            chair.tell(seen)
