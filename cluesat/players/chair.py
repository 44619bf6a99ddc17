"""One seat with its player, who is blamed by name for an exception or an illegal move."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import rule_set
from cluesat.errors import InputError, PlayerError, blame
from cluesat.game.chance import Luck
from cluesat.game.history import History
from cluesat.game.state import State
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion
from cluesat.model.reach import Reach
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checking import check_trio
from cluesat.notation.names import names_of
from cluesat.players.player import Maker, Player
from cluesat.players.seat import Seat

T = TypeVar("T")


class Chair:
    """Every call into the player's code goes through `consult`."""

    def __init__(self, state: State, history: History, number: int, make: Maker, label: str, luck: Luck) -> None:
        self._state = state
        self._number = number
        self._make = make
        self._label = label
        self._luck = luck
        self.renew_player()
        name = history.table.players[number - 1]
        notebook = Notebook(history.seen_by(name), self.consult(rule_set, self.player.level))
        self.seat = Seat(name, notebook, luck.generator(f"seat {number}"))
        self._names = names_of(history.table)

    def renew_player(self) -> None:
        self.player = self.consult(self._make)
        if not isinstance(self.player, Player):
            raise self._fault(f"gave {quoted(self.player)}, which is not a cluesat.Player")

    def question(self, room: str | None) -> Trio:
        self.seat.room = room
        suspect, weapon, named = self._trio("ask", self.consult(self.player.ask, self.seat))
        self.seat.room = None
        return suspect, weapon, room or named  # A player written for the game without a board names any room.

    def accusation(self, ending: bool) -> Trio | None:
        self.seat.ending = ending
        cards = self.consult(self.player.accuse, self.seat)
        return None if cards is None else self._trio("accuse", cards)

    def card_shown(self, asked: Suggestion) -> str:
        hand = self.seat.hand
        matching = tuple([card for card in asked.cards if card in hand])
        if len(matching) == 1:  # To ask would draw on the player's generator, and change its later choices.
            return matching[0]
        card = self.consult(self.player.show, self.seat, asked.by, matching)
        if not isinstance(card, str) or card not in matching:
            raise self._fault(f"made an illegal move: show() gave {quoted(card)}, not {listed(matching, 'or')}")
        return card

    def way(self, choices: Reach | tuple[str, ...]) -> str:
        choice = self.consult(self.player.move, self.seat, choices)
        if not isinstance(choice, str) or choice not in choices:
            rule = choices.refusal(str(choice)) if isinstance(choices, Reach) else f"choose {listed(choices, 'or')}"
            raise self._fault(f"made an illegal move: move() gave {quoted(choice)}, but {rule}")
        return choice

    def consult(self, decision: Callable[..., T], *arguments: Any) -> T:
        try:
            return decision(*arguments)
        except (Exception, SystemExit) as error:
            raise self._fault(f"raised {blame(error)}") from error

    def _trio(self, decision: str, cards: Sequence[str]) -> Trio:
        try:
            return check_trio(cards, self._names)
        except InputError as error:
            raise self._fault(f"made an illegal move in {decision}(): {error}") from None

    def _fault(self, what: str) -> PlayerError:
        where = f"seed {self._luck.seed}, deal {self._luck.deal}, seat {self._number}, turn {self._state.turns}"
        return PlayerError(visible(f"player {self._label} ({where}) {what}"))
