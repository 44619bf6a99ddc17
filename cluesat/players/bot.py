"""Any player as an object, which can be asked for a move in any notebook, whoever runs the game.

In cluesat's own games the loop keeps each seat's notebook at its player's level, and checks each decision. Outside them
a `Bot` does both.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from cluesat.deduction.notebook import Notebook, snapshot
from cluesat.deduction.rule_sets import rule_set
from cluesat.errors import InputError, PlayerError, blamed
from cluesat.game.state import State
from cluesat.model.arguments import any_order, described
from cluesat.model.cards import ROOM, Cards
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checks import check_one_of_each, check_question
from cluesat.notation.names import names_of
from cluesat.players.base import Player, Seat, check_covers
from cluesat.players.specs import Entrant, PlayerSpec, find_player, one_player


def player(spec: Entrant) -> Player:
    """Make a player that you can ask for its moves, with a `Seat` from `Seat.of`.

    It reads the seat's game at its own level, whatever the level of the notebook, and never changes that notebook.

    Args:
        spec: A spec such as "expert" or "smart(samples=30)", a `RuleSet`, or a subclass of `Player`.

    Returns:
        A new `Player`. Its `ask` and `accuse` return cards in the order of the deck, and `ask` names the seat's room.

    Raises:
        InputError: There is no such player or parameter.
        PlayerError: A player of your own cannot be imported or made.

    >>> seat = cluesat.Seat.of(cluesat.load("examples/friday.clue").at(3), room="Hall")
    >>> cluesat.player("smart-exact").ask(seat)[2]
    'Hall'
    """
    return Bot(find_player(one_player(spec)))


class Bot(Player):
    """A player that hands each decision to another, with a seat that suits it. It has the other's attributes too."""

    def __init__(self, spec: PlayerSpec) -> None:
        self.label = spec.label
        self._make = spec.maker
        with blamed(f"player {self.label} cannot be made"):
            self.inner = self._make()
        if not isinstance(self.inner, Player):
            raise PlayerError(f"player {self.label} gave {quoted(self.inner)}, which is not a cluesat.Player")
        self.level = self.inner.level
        self._notebook: Notebook | None = None

    def _own(self, seat: Seat) -> Seat:
        """Return the seat with a private notebook at this player's level. It is kept while the game is the same."""
        if not isinstance(seat, Seat):
            raise InputError(f"a player takes a Seat, not {described(seat)}. Make one with cluesat.Seat.of(notebook)")
        given, rules = snapshot(seat.notebook), rule_set(self.level)
        check_covers(self._make, self.label, given.table)
        if self._notebook is None or self._notebook.game != given.game:
            self._notebook = given if given.rules == rules else Notebook(given.game, rules)
        return replace(seat, notebook=self._notebook)

    def ask(self, seat: Seat) -> Cards:
        own = self._own(seat)
        cards = check_question(self.inner.ask(own), names_of(own.notebook.table))
        return (*cards[:ROOM], own.room) if own.room else cards

    def accuse(self, seat: Seat) -> Cards | None:
        own = self._own(seat)
        cards = self.inner.accuse(own)
        return None if cards is None else check_one_of_each(cards, names_of(own.notebook.table))

    def show(self, seat: Seat, asker: str, cards: Iterable[str]) -> str:
        """Choose which of these cards to show. Any that the seat does not hold are passed over."""
        own = self._own(seat)
        names = names_of(own.notebook.table)
        asked = [names.cards.find(card) for card in any_order(cards, "cards")]
        asker = names.players.find(asker)
        matching = tuple(dict.fromkeys(card for card in asked if card in own.hand))
        if not matching:
            raise InputError(visible(f"{own.name} holds none of {listed(asked) or 'no cards'}, and so passes"))
        own.asked = own.asked or tuple(asked)
        return matching[0] if len(matching) == 1 else self.inner.show(own, asker, matching)

    def room_worth(self, seat: Seat) -> dict[str, float]:
        return self.inner.room_worth(self._own(seat))

    def move(self, seat: Seat, choices: Sequence[str]) -> str:
        return self.inner.move(self._own(seat), choices)

    def start(self, seat: Seat) -> None:
        self.inner.start(self._own(seat))

    def end(self, seat: Seat, state: State) -> None:
        self.inner.end(self._own(seat), state)

    def __getattr__(self, name: str) -> Any:
        if name == "inner":  # It is missing only while a copy is being made.
            raise AttributeError(name)
        return getattr(self.inner, name)

    def __repr__(self) -> str:
        return f"<Player {self.label}>"
