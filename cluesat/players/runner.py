"""One seat with its player, whose every decision is checked.

Each call into a player's code goes through `PlayerRunner._consult`, and so does each look at what it returns. A fault
either stops the game with an error that names the player, or is counted and replaced by a random legal choice.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, TypeVar

from cluesat.deduction.lazy_engine import SeatNotebook
from cluesat.deduction.rule_sets import rule_set
from cluesat.errors import InputError, PlayerError, blame
from cluesat.game.history import GameSeed, History, seat_purpose
from cluesat.game.state import State
from cluesat.model.arguments import text
from cluesat.model.board import Reach
from cluesat.model.cards import ROOM, Cards
from cluesat.model.events import Event, Suggestion
from cluesat.model.limits import MAX_CARDS
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checks import check_one_of_each, check_question, is_one_of_each
from cluesat.notation.names import Names, names_of
from cluesat.players.base import Maker, Player, Seat, check_covers
from cluesat.players.faults import FORFEIT, STOP, Fault, FaultPolicy, TooSlow, within
from cluesat.players.program import Program

T = TypeVar("T")


class PlayerRunner:
    """A seat, its player, and the number of that player's `faults` in this game."""

    def __init__(
        self,
        state: State,
        history: History,
        number: int,
        make: Maker,
        label: str,
        game_seed: GameSeed,
        policy: FaultPolicy,
    ) -> None:
        self._state = state
        self._number = number
        self._make = make
        self._label = label
        self._game_seed = game_seed
        self._policy = policy
        self.faults = 0
        self.has_forfeited = False
        check_covers(make, label, history.table)
        self.player = self._required(self._new_player)
        self._rules = self._required(lambda: rule_set(self.player.level))
        # A program keeps its own time, and a built-in player's games must not depend on the machine.
        is_timed = policy.move_seconds and not type(self.player).__module__.startswith("cluesat.players.")
        self._seconds = policy.move_seconds if is_timed else None
        name = history.table.players[number - 1]
        self.notebook = SeatNotebook(history.seen_by(name), self._rules)
        self.seat = Seat(name, self.notebook, game_seed.generator(seat_purpose(number)), seconds=policy.move_seconds)
        self._hand = frozenset(self.notebook.hand)
        self._names = names_of(history.table)
        self._table = history.table

    # The start and the end of a game

    def start(self) -> None:
        if hook := self._hook("start"):
            self._consult(hook, self.player, self.seat)

    def end(self, last: Event | None) -> None:
        """Tell the player that the game is over. `last` is an event that ended it, and that its notebook lacks."""
        if hook := self._hook("end"):
            if last is not None:
                self.tell(last.seen_by(self.seat.name))
            self._consult(hook, self.player, self.seat, self._state.clone())

    def _hook(self, name: str) -> Callable[..., object] | None:
        """Return a method of the player's class, unless it is the one that does nothing."""
        hook = getattr(type(self.player), name)
        return hook if hook is not getattr(Player, name) and callable(hook) else None

    def dismiss(self) -> None:
        """Free what the player holds, however the game ended."""
        if isinstance(self.player, Program):
            self.player.release()

    def renew_player(self) -> None:
        """Replace the player with a new one, which remembers nothing."""
        self.dismiss()
        self.player = self._required(self._new_player)
        self.start()

    # Decisions

    def question(self, room: str | None) -> Cards:
        self.seat.room = room
        cards = self._consult(self._question) or self._random_question()
        self.seat.room = None
        return (*cards[:ROOM], room) if room else cards  # A player written for the game without a board names any room.

    def accusation(self, ending: bool) -> Cards | None:
        """Return the player's accusation, if any. After a fault there is none, since one at random would lose."""
        self.seat.ending = ending
        cards = self._consult(self.player.accuse, self.seat)
        return None if cards is None else self._consult(self._checked, "accuse", check_one_of_each, cards)

    def card_shown(self, asked: Suggestion) -> str:
        matching = tuple([card for card in asked.cards if card in self._hand])
        if len(matching) == 1:  # To ask would draw on the player's generator, and change its later choices.
            return matching[0]
        self.seat.asked = asked.caught
        card = self._consult(self._card_shown, asked.by, matching) or self._random.choice(matching)
        self.seat.asked = ()
        return card

    def move(self, choices: Reach | tuple[str, ...]) -> str:
        return self._consult(self._move, choices) or self._random.choice(choices)

    def tell(self, event: Event) -> None:
        """Add an event to the seat's notebook. It can contradict only what the player itself has written there."""
        if self._consult(self.seat.notebook.record, event) is None:
            self._renew_notebook()

    def _new_player(self) -> Player:
        player = self._make()
        if not isinstance(player, Player):
            raise Fault(f"gave {quoted(player)}, which is not a cluesat.Player")
        return player

    def _question(self) -> Cards:
        cards = self.player.ask(self.seat)
        if type(cards) is list and self._table.questions is None and is_one_of_each(cards, self._table.deck):
            return tuple(cards)  # Most questions need no more than this.
        return self._checked("ask", check_question, cards)

    def _card_shown(self, asker: str, matching: tuple[str, ...]) -> str:
        card = self.player.show(self.seat, asker, matching)
        if not isinstance(card, str) or card not in matching:
            raise Fault(f"made an illegal move: show() gave {quoted(card)}, not {listed(matching, 'or')}")
        return matching[matching.index(card)]

    def _move(self, choices: Reach | tuple[str, ...]) -> str:
        choice = self.player.move(self.seat, choices)
        if not isinstance(choice, str) or choice not in choices:
            rule = choices.refusal(str(choice)) if isinstance(choices, Reach) else f"choose {listed(choices, 'or')}"
            raise Fault(f"made an illegal move: move() gave {quoted(choice)}, but {rule}")
        return text(choice, "a move")

    def _checked(self, decision: str, check: Callable[[object, Names], Cards], cards: object) -> Cards:
        """Check the cards of a player's question or accusation, and return them."""
        if type(cards) not in (tuple, list) and isinstance(cards, Iterator):
            cards = list(islice(cards, MAX_CARDS + 1))
            if len(cards) > MAX_CARDS:
                raise Fault(f"made an illegal move in {decision}(): it gave cards without end")
        try:
            return check(cards, self._names)
        except InputError as error:
            raise Fault(f"made an illegal move in {decision}(): {error}") from None

    # Faults

    def _consult(self, decision: Callable[..., T], *arguments: Any) -> T | None:
        """Call the player's code. Return None after a fault that the policy lets pass, or once it has forfeited."""
        if self.has_forfeited:
            return None
        try:
            return within(self._seconds, decision, *arguments) if self._seconds else decision(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if self._policy.on_fault == STOP:
                raise self._error(error) from _cause(error)
            if isinstance(error, TooSlow):  # It may have been interrupted half-way through a mark.
                self._renew_notebook()
        self.faults += 1
        self.has_forfeited = self._policy.on_fault == FORFEIT
        return None

    def _required(self, step: Callable[[], T]) -> T:
        """Take a step of making the player. No game can go on without it, whatever the policy."""
        try:
            return step()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._error(error) from _cause(error)

    def _error(self, error: BaseException) -> PlayerError:
        if isinstance(error, TooSlow):
            what = f"took longer than {self._seconds:g} s over a decision"
        else:
            what = str(error) if isinstance(error, Fault) else f"raised {blame(error)}"
        seed = self._game_seed
        where = f"seed {seed.seed}, deal {seed.deal}, seat {self._number}, turn {self._state.turns}"
        lines = "\n".join(map(visible, what.split("\n")))
        return PlayerError(f"player {visible(self._label)} ({where}) {lines}")

    def _renew_notebook(self) -> None:
        self.notebook = SeatNotebook(self._state.history.seen_by(self.seat.name), self._rules)
        self.seat.notebook = self.notebook

    @cached_property
    def _random(self) -> Random:
        return self._game_seed.generator(f"faults of {seat_purpose(self._number)}")

    def _random_question(self) -> Cards:
        deck, size = self._table.deck, self._table.questions
        cards: Sequence[str] = (
            self._random.sample(deck.cards, size) if size else [*map(self._random.choice, deck.categories)]
        )
        return deck.names(deck.mask(cards))


def _cause(error: BaseException) -> BaseException | None:
    """Return the exception of a player's own, whose traceback is worth keeping."""
    return None if isinstance(error, Fault | TooSlow) else error
