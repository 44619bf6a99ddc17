"""Every game between computer players runs through the loop in this module.

A `Loop` holds a `State` and a `PlayerRunner` for each seat. It asks the deciding player for an action, applies it, and
tells each seat's notebook what that seat saw. `bench`, `simulate` and practice all run it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any, TypeVar

from cluesat.deduction.facts import askers_facts, event_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.lazy_engine import SeatNotebook
from cluesat.deduction.rule_sets import rule_set
from cluesat.errors import InputError, PlayerError, blame
from cluesat.game.actions import ACCUSE, ASK, END, GAME_OVER, MOVE, SHOW, Action, Turn
from cluesat.game.history import GameSeed, History, Walk, seat_purpose
from cluesat.game.state import State
from cluesat.model.arguments import text
from cluesat.model.board import Reach
from cluesat.model.cards import ROOM, YES_OR_NO, Cards
from cluesat.model.events import Event, Suggestion, seen_by
from cluesat.model.limits import MAX_CARDS, MAX_EVENTS
from cluesat.model.play import STAY, choices_before_roll
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.board import the_board
from cluesat.notation.checks import check_one_of_each, check_question, is_one_of_each
from cluesat.notation.names import Names, names_of
from cluesat.players.base import Dummy, Maker, Player, Seat, check_covers

T = TypeVar("T")


class _Illegal(Exception):
    """An illegal move. Its message says what was wrong."""


class PlayerRunner:
    """One seat with its player, who is blamed by name for an exception or an illegal move.

    Every call into the player's code goes through `_consult`, and so does every look at what it returns.
    """

    def __init__(
        self, state: State, history: History, number: int, make: Maker, label: str, game_seed: GameSeed
    ) -> None:
        self._state = state
        self._number = number
        self._make = make
        self._label = label
        self._game_seed = game_seed
        check_covers(make, label, history.table)
        self.renew_player()
        name = history.table.players[number - 1]
        self.notebook = SeatNotebook(history.seen_by(name), self._consult(lambda: rule_set(self.player.level)))
        self.seat = Seat(name, self.notebook, game_seed.generator(seat_purpose(number)))
        self._hand = frozenset(self.notebook.hand)
        self._names = names_of(history.table)
        self._deck = history.table.deck
        self._asks_one_of_each = history.table.questions is None

    def renew_player(self) -> None:
        """Replace the player with a new one, which remembers nothing."""
        self.player = self._consult(self._new_player)

    def question(self, room: str | None) -> Cards:
        self.seat.room = room
        cards = self._consult(self._question)
        self.seat.room = None
        return (*cards[:ROOM], room) if room else cards  # A player written for the game without a board names any room.

    def accusation(self, ending: bool) -> Cards | None:
        self.seat.ending = ending
        cards = self._consult(self.player.accuse, self.seat)
        return None if cards is None else self._consult(self._checked, "accuse", check_one_of_each, cards)

    def card_shown(self, asked: Suggestion) -> str:
        matching = tuple([card for card in asked.cards if card in self._hand])
        if len(matching) == 1:  # To ask would draw on the player's generator, and change its later choices.
            return matching[0]
        return self._consult(self._card_shown, asked.by, matching)

    def move(self, choices: Reach | tuple[str, ...]) -> str:
        return self._consult(self._move, choices)

    def tell(self, event: Event) -> None:
        """Add an event to the seat's notebook. It can contradict only what the player itself has written there."""
        self._consult(self.seat.notebook.record, event)

    def _consult(self, decision: Callable[..., T], *arguments: Any) -> T:
        """Call the player's code, and turn any failure into a `PlayerError` that names the player."""
        try:
            return decision(*arguments)
        except _Illegal as illegal:
            raise self._fault(*illegal.args) from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._fault(f"raised {blame(error)}") from error

    def _new_player(self) -> Player:
        player = self._make()
        if not isinstance(player, Player):
            raise _Illegal(f"gave {quoted(player)}, which is not a cluesat.Player")
        return player

    def _question(self) -> Cards:
        cards = self.player.ask(self.seat)
        if type(cards) is list and self._asks_one_of_each and is_one_of_each(cards, self._deck):
            return tuple(cards)  # Most questions need no more than this.
        return self._checked("ask", check_question, cards)

    def _card_shown(self, asker: str, matching: tuple[str, ...]) -> str:
        card = self.player.show(self.seat, asker, matching)
        if not isinstance(card, str) or card not in matching:
            raise _Illegal(f"made an illegal move: show() gave {quoted(card)}, not {listed(matching, 'or')}")
        return matching[matching.index(card)]

    def _move(self, choices: Reach | tuple[str, ...]) -> str:
        choice = self.player.move(self.seat, choices)
        if not isinstance(choice, str) or choice not in choices:
            rule = choices.refusal(str(choice)) if isinstance(choices, Reach) else f"choose {listed(choices, 'or')}"
            raise _Illegal(f"made an illegal move: move() gave {quoted(choice)}, but {rule}")
        return text(choice, "a move")

    def _checked(self, decision: str, check: Callable[[object, Names], Cards], cards: object) -> Cards:
        """Check the cards of a player's question or accusation, and return them."""
        if type(cards) not in (tuple, list) and isinstance(cards, Iterator):
            cards = list(islice(cards, MAX_CARDS + 1))
            if len(cards) > MAX_CARDS:
                raise _Illegal(f"made an illegal move in {decision}(): it gave cards without end")
        try:
            return check(cards, self._names)
        except InputError as error:
            raise _Illegal(f"made an illegal move in {decision}(): {error}") from None

    def _fault(self, what: str) -> PlayerError:
        where = (
            f"seed {self._game_seed.seed}, deal {self._game_seed.deal}, seat {self._number}, turn {self._state.turns}"
        )
        lines = "\n".join(map(visible, what.split("\n")))
        return PlayerError(f"player {visible(self._label)} ({where}) {lines}")


DUMMY = "dummy"
_END = Action(END)
_shared_action = lru_cache(maxsize=4096)(Action)


class Loop:
    """A game's state and a player for each of its seats. `game_seed` seeds the players' generators.

    `makers` and `labels` are for the seats that take turns, in order. The loop itself answers for a dummy.
    """

    def __init__(self, state: State, makers: Sequence[Maker], labels: Sequence[str], game_seed: GameSeed) -> None:
        self.state = state
        history = state.history
        seating = dict(zip(history.table.active, zip(makers, labels, strict=True), strict=True))
        self.runners = [
            PlayerRunner(state, history, number, *seating.get(name, (Dummy, DUMMY)), game_seed)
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

    def play(self, until: Callable[[], bool] | None = None) -> State:
        """Let the players act until the game is over, or `until` says to stop."""
        state = self.state
        turn = state.turn
        while turn.kinds != GAME_OVER and not (until and until()):
            event = state.apply_checked(self._choice_in(turn))
            turn = state.turn
            if self._tokens:
                self._broadcast(event)
            elif event is not None and turn.kinds != GAME_OVER:
                self._tell(event)
        return state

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
        if turn.walk:
            if turn.reach:
                return Action(MOVE, to=runner.move(turn.reach))
            if turn.room:
                return _shared_action(ASK, runner.question(turn.room))
        ending = END in turn.kinds  # This is so as a turn starts, too, if the player has asked every question.
        if cards := runner.accusation(ending):
            return Action(ACCUSE, cards)
        if ending:
            return _END
        if turn.walk:
            return Action(self._start_of_move(runner, turn.walk, summoned=STAY in turn.kinds))
        return _shared_action(ASK, runner.question(None))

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
        if event is not None and self.state.turn.kinds != GAME_OVER:
            self._tell(event)

    def _tell(self, event: Event) -> None:
        """Tell the seats of an event. A player who shows a card records it, but learns no more than an onlooker."""
        onlooked = seen_by(event, None)
        facts = event_facts(onlooked, MAX_EVENTS, self._layout)  # Its number must follow those of any earlier notes.
        told = [(onlooked, facts)] * len(self.runners)
        if isinstance(event, Suggestion) and self._table.answering != YES_OR_NO:
            index = self._table.index
            told[index[event.by]] = event, askers_facts(event, facts, self._layout)
            for answer in event.answers:
                if answer.card and answer.player:
                    told[index[answer.player]] = event if self._one_shows else seen_by(event, answer.player), facts
        for at, runner in enumerate(self.runners):
            seen, its_facts = told[at]
            if runner.seat.notebook is not runner.notebook or not runner.notebook.record_lazily(seen, its_facts):
                runner.tell(seen)
