"""The one loop in which players drive a game."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import MappingProxyType

from cluesat.deduction.facts import askers_facts, event_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.seat_notebook import tell_later
from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action
from cluesat.game.chance import Luck
from cluesat.game.history import Walk
from cluesat.game.state import State, answerer_of, apply_checked
from cluesat.game.turn import ENDING, GAME_OVER
from cluesat.model.events import Event, Suggestion, seen_by
from cluesat.model.play import STAY, choices_before_roll
from cluesat.notation.board import the_board
from cluesat.players.chair import Chair
from cluesat.players.player import Maker

_END = Action(END)
_shared_action = lru_cache(maxsize=4096)(Action)


class Loop:
    """A state, and a player for each of its seats. `luck` seeds their generators."""

    def __init__(self, state: State, makers: Sequence[Maker], labels: Sequence[str], luck: Luck) -> None:
        self.state = state
        history = state.history
        seating = enumerate(zip(makers, labels, strict=True), 1)
        self.chairs = [Chair(state, history, number, make, label, luck) for number, (make, label) in seating]
        self._chair_of = dict(zip(history.table.players, self.chairs, strict=True))
        self._table = history.table
        self._layout = layout_of(history.table)
        self._one_shows = history.table.answering == "first"
        self._tokens = state.tokens
        if self._tokens:
            suspects = dict(zip(history.table.players, history.suspects, strict=True))
            for chair in self.chairs:
                chair.seat.tokens = MappingProxyType(self._tokens)
                chair.seat.suspects = MappingProxyType(suspects)

    def play(self, until: Callable[[], bool] | None = None) -> State:
        """Let the players act until the game is over, or `until` says to stop."""
        state = self.state
        while state.turn.kinds != GAME_OVER and not (until and until()):
            event = apply_checked(state, self.choose())
            if event is not None or self._tokens:
                self._pass_on(event)
        return state

    @property
    def deciding(self) -> Chair:
        seat = self.state.to_move
        assert seat, "nobody decides once the game is over"
        return self.chairs[seat - 1]

    def choose(self) -> Action:
        """What the deciding player does next. It is offered an accusation as its turn starts, and as it ends."""
        turn = self.state.turn
        if asked := turn.asked:
            answerer = answerer_of(self.state, asked)
            return _shared_action(SHOW, None, self._chair_of[answerer].card_shown(asked))
        chair = self._chair_of[turn.player]
        if turn.walk:
            if turn.reach:
                return Action(MOVE, to=chair.way(turn.reach))
            if turn.room:
                return _shared_action(ASK, chair.question(turn.room))
        ending = turn.kinds == ENDING
        if cards := chair.accusation(ending):
            return Action(ACCUSE, cards)
        if ending:
            return _END
        if turn.walk:
            return Action(self._way_to_start(chair, turn.walk, summoned=STAY in turn.kinds))
        return _shared_action(ASK, chair.question(None))

    def _way_to_start(self, chair: Chair, walk: Walk, summoned: bool) -> str:
        choices = choices_before_roll(the_board(), walk.start, self._tokens.values(), summoned)
        return choices[0] if len(choices) == 1 else chair.way(choices)

    def apply(self, action: Action) -> None:
        """Take an action, and tell each seat its part of what comes of it."""
        self._pass_on(self.state.apply(action))

    def _pass_on(self, event: Event | None) -> None:
        if self._tokens:
            self._tokens.update(self.state.tokens)
        if event is not None and self.state.turn.kinds != GAME_OVER:
            self._tell(event)

    def _tell(self, event: Event) -> None:
        """Whoever shows a card learns no more than those who look on, though their record has the card."""
        onlooked = seen_by(event, None)
        facts = event_facts(onlooked, 0, self._layout)
        told = [(onlooked, facts)] * len(self.chairs)
        if isinstance(event, Suggestion):
            index = self._table.index
            told[index[event.by]] = event, askers_facts(event, facts, self._layout)
            for answer in event.answers:
                if answer.card and answer.player:
                    told[index[answer.player]] = event if self._one_shows else seen_by(event, answer.player), facts
        for at, chair in enumerate(self.chairs):
            seen, its_facts = told[at]
            if chair.seat.notebook is not chair.notebook or not tell_later(chair.notebook, seen, its_facts):
                chair.tell(seen)
