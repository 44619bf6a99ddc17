"""One seat with its player, who is blamed by name for an exception or an illegal move."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from cluesat.deduction.rule_sets import rule_set
from cluesat.deduction.seat_notebook import SeatNotebook
from cluesat.errors import InputError, PlayerError, blame
from cluesat.game.chance import Luck, seat_purpose
from cluesat.game.history import History
from cluesat.game.state import State
from cluesat.model.arguments import text
from cluesat.model.deck import Trio
from cluesat.model.events import Event, Suggestion
from cluesat.model.limits import MAX_CARDS
from cluesat.model.reach import Reach
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checks import check_trio
from cluesat.notation.names import names_of
from cluesat.players.player import Maker, Player
from cluesat.players.seat import Seat

T = TypeVar("T")


class _Illegal(Exception):
    """A move that the rules forbid, with the words that say so."""


class Chair:
    """Every call into the player's code goes through `_consult`, and so does every look at what it gives."""

    def __init__(self, state: State, history: History, number: int, make: Maker, label: str, luck: Luck) -> None:
        self._state = state
        self._number = number
        self._make = make
        self._label = label
        self._luck = luck
        self.renew_player()
        name = history.table.players[number - 1]
        self.notebook = SeatNotebook(history.seen_by(name), self._consult(lambda: rule_set(self.player.level)))
        self.seat = Seat(name, self.notebook, luck.generator(seat_purpose(number)))
        self._holds = frozenset(self.notebook.hand).__contains__
        self._names = names_of(history.table)

    def renew_player(self) -> None:
        self.player = self._consult(self._new_player)

    def question(self, room: str | None) -> Trio:
        self.seat.room = room
        suspect, weapon, named = self._consult(self._question)
        self.seat.room = None
        return suspect, weapon, room or named  # A player written for the game without a board names any room.

    def accusation(self, ending: bool) -> Trio | None:
        self.seat.ending = ending
        cards = self._consult(self.player.accuse, self.seat)
        return None if cards is None else self._consult(self._trio, "accuse", cards)

    def card_shown(self, asked: Suggestion) -> str:
        matching = tuple(filter(self._holds, asked.caught))
        if len(matching) == 1:  # To ask would draw on the player's generator, and change its later choices.
            return matching[0]
        return self._consult(self._card_shown, asked.by, matching)

    def way(self, choices: Reach | tuple[str, ...]) -> str:
        return self._consult(self._way, choices)

    def tell(self, event: Event) -> None:
        """The player may have written in its notebook what this contradicts."""
        self._consult(self.seat.notebook.record, event)

    def _consult(self, decision: Callable[..., T], *arguments: Any) -> T:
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

    def _question(self) -> Trio:
        return self._trio("ask", self.player.ask(self.seat))

    def _card_shown(self, asker: str, matching: tuple[str, ...]) -> str:
        card = self.player.show(self.seat, asker, matching)
        if not isinstance(card, str) or card not in matching:
            raise _Illegal(f"made an illegal move: show() gave {quoted(card)}, not {listed(matching, 'or')}")
        return matching[matching.index(card)]

    def _way(self, choices: Reach | tuple[str, ...]) -> str:
        choice = self.player.move(self.seat, choices)
        if not isinstance(choice, str) or choice not in choices:
            rule = choices.refusal(str(choice)) if isinstance(choices, Reach) else f"choose {listed(choices, 'or')}"
            raise _Illegal(f"made an illegal move: move() gave {quoted(choice)}, but {rule}")
        return text(choice, "a move")

    def _trio(self, decision: str, cards: object) -> Trio:
        if type(cards) not in (tuple, list) and isinstance(cards, Iterator):
            cards = list(islice(cards, MAX_CARDS + 1))
            if len(cards) > MAX_CARDS:
                raise _Illegal(f"made an illegal move in {decision}(): it gave cards without end")
        try:
            return check_trio(cards, self._names)
        except InputError as error:
            raise _Illegal(f"made an illegal move in {decision}(): {error}") from None

    def _fault(self, what: str) -> PlayerError:
        where = f"seed {self._luck.seed}, deal {self._luck.deal}, seat {self._number}, turn {self._state.turns}"
        lines = "\n".join(map(visible, what.split("\n")))
        return PlayerError(f"player {visible(self._label)} ({where}) {lines}")
