"""Every game between computer players runs through the loop in this module.

A `Loop` holds a `State`, and for each seat a `PlayerRunner`, which `runner.py` defines. It asks the deciding player for
an action, applies it, and tells each seat's notebook what that seat saw. `bench`, `simulate` and practice all run it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import MappingProxyType

from cluesat.deduction.facts import askers_facts, event_facts
from cluesat.deduction.layout import layout_of
from cluesat.game.actions import ACCUSE, ASK, END, FORFEIT, GAME_OVER, MOVE, SHOW, Action, Turn
from cluesat.game.history import GameSeed, Walk
from cluesat.game.state import State
from cluesat.model.cards import YES_OR_NO
from cluesat.model.events import Event, Suggestion
from cluesat.model.limits import MAX_EVENTS
from cluesat.model.play import STAY, choices_before_roll
from cluesat.notation.board import the_board
from cluesat.players.base import Dummy, Maker
from cluesat.players.faults import FaultPolicy
from cluesat.players.runner import PlayerRunner

DUMMY = "dummy"
_END = Action(END)
_FORFEIT = Action(FORFEIT)
_STOP_AT_A_FAULT = FaultPolicy()
_shared_action = lru_cache(maxsize=4096)(Action)


class Loop:
    """A game's state and a player for each of its seats. `game_seed` seeds the players' generators.

    `makers` and `labels` are for the seats that take turns, in order. The loop itself answers for a dummy.
    """

    def __init__(
        self,
        state: State,
        makers: Sequence[Maker],
        labels: Sequence[str],
        game_seed: GameSeed,
        policy: FaultPolicy = _STOP_AT_A_FAULT,
    ) -> None:
        self.state = state
        history = state.history
        seating = dict(zip(history.table.active, zip(makers, labels, strict=True), strict=True))
        self.runners = [
            PlayerRunner(state, history, number, *seating.get(name, (Dummy, DUMMY)), game_seed, policy)
            for number, name in enumerate(history.table.players, 1)
        ]
        self._runner_of = dict(zip(history.table.players, self.runners, strict=True))
        self._table = history.table
        self._layout = layout_of(history.table)
        self._one_shows = history.table.answering == "first"
        self._tokens = state.tokens
        if self._tokens:
            suspects = dict(zip(history.table.players, history.suspects, strict=True))
            for runner in self.runners:
                runner.seat.tokens = MappingProxyType(self._tokens)
                runner.seat.suspects = MappingProxyType(suspects)
        self._last_event: Event | None = None
        self._has_ended = state.over
        for runner in self.runners if not self._has_ended else ():
            runner.start()

    def play(self, until: Callable[[], bool] | None = None) -> State:
        """Let the players act until the game is over, or `until` says to stop."""
        state = self.state
        turn = state.turn
        try:
            while turn.kinds != GAME_OVER and not (until and until()):
                event = state.apply_checked(self._choice_in(turn))
                turn = state.turn
                if self._tokens or turn.kinds == GAME_OVER:
                    self._broadcast(event)
                elif event is not None:
                    self._tell(event)
            self.end_if_over()
        except BaseException:
            self._dismiss()
            raise
        return state

    def end_if_over(self) -> None:
        """Tell the players, once, that the game is over."""
        if self.state.over and not self._has_ended:
            self._has_ended = True
            for runner in self.runners:
                runner.end(self._last_event)
            self._dismiss()

    def _dismiss(self) -> None:
        for runner in self.runners:
            runner.dismiss()

    @property
    def deciding(self) -> PlayerRunner:
        seat = self.state.to_move
        assert seat, "nobody decides once the game is over"
        return self.runners[seat - 1]

    def choose(self) -> Action:
        """Return the deciding player's next action. It is offered an accusation as its turn starts, and as it ends."""
        return self._choice_in(self.state.turn)

    def _choice_in(self, turn: Turn) -> Action:
        if asked := turn.asked:
            answerer = self.state.answerer(asked)
            return _shared_action(SHOW, None, self._runner_of[answerer].card_shown(asked))
        runner = self._runner_of[turn.player]
        ending = END in turn.kinds  # This is so as a turn starts, too, if the player has asked every question.
        if turn.reach:
            action = Action(MOVE, to=runner.move(turn.reach))
        elif turn.walk and turn.room:
            action = _shared_action(ASK, runner.question(turn.room))
        elif cards := runner.accusation(ending):
            action = Action(ACCUSE, cards)
        elif ending:
            action = _END
        elif turn.walk:
            action = Action(self._start_of_move(runner, turn.walk, summoned=STAY in turn.kinds))
        else:
            action = _shared_action(ASK, runner.question(None))
        return _FORFEIT if runner.has_forfeited else action

    def _start_of_move(self, runner: PlayerRunner, walk: Walk, summoned: bool) -> str:
        """Choose between rolling, the passage and staying. The player is asked only if there is a choice."""
        choices = choices_before_roll(the_board(), walk.start, self._tokens.values(), summoned)
        return choices[0] if len(choices) == 1 else runner.move(choices)

    def apply(self, action: Action) -> None:
        """Take an action, and tell each seat what it sees of the result."""
        self._broadcast(self.state.apply(action))

    def _broadcast(self, event: Event | None) -> None:
        """Update the seats' view of the tokens, and tell them of the event if there was one."""
        if self._tokens:
            self._tokens.update(self.state.tokens)
        if self.state.over:
            self._last_event = event  # Only a player with an `end` has any use for it.
        elif event is not None:
            self._tell(event)

    def _tell(self, event: Event) -> None:
        """Tell the seats of an event. A player who shows a card records it, but learns no more than an onlooker."""
        onlooked = event.seen_by(None)
        facts = event_facts(onlooked, MAX_EVENTS, self._layout)  # Its number must follow those of any earlier notes.
        told = [(onlooked, facts)] * len(self.runners)
        if isinstance(event, Suggestion) and self._table.answering != YES_OR_NO:
            index = self._table.index
            told[index[event.by]] = event, askers_facts(event, facts, self._layout)
            for answer in event.answers:
                if answer.card and answer.player:
                    told[index[answer.player]] = event if self._one_shows else event.seen_by(answer.player), facts
        for at, runner in enumerate(self.runners):
            seen, its_facts = told[at]
            if runner.seat.notebook is not runner.notebook or not runner.notebook.record_lazily(seen, its_facts):
                runner.tell(seen)
