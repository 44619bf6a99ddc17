"""Every action of a game by number."""

import numpy as np
from numpy.typing import NDArray

from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action, naming_cards
from cluesat.game.state import State
from cluesat.model.deck import Deck
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.notation.board import the_board

Bits = NDArray[np.int8]


class Numbering:
    """Questions, accusations, cards to show and `end`; then on the board the ways to start a turn, and the moves."""

    def __init__(self, deck: Deck, board: bool) -> None:
        actions = [*naming_cards(ASK, deck), *naming_cards(ACCUSE, deck)]
        self._trios = len(actions) // 2
        self._rooms = deck.rooms
        actions += [*(Action(SHOW, card=card) for card in deck.cards), Action(END)]
        if board:
            actions += [*map(Action, (ROLL, PASSAGE, STAY)), *(Action(MOVE, to=spot) for spot in the_board().spots)]
        self.actions = tuple(actions)
        self._number = {action.to or action.kind: at for at, action in enumerate(actions)}
        self._first_show = 2 * self._trios
        self._cards = deck.index

    def mask(self, state: State) -> Bits:
        """As `legal_actions`, which would take far longer for the hundreds that name three cards."""
        turn = state.turn
        mask = np.zeros(len(self.actions), np.int8)
        for kind in turn.kinds:
            if kind == ASK and turn.room:
                mask[self._rooms.index(turn.room) : self._trios : len(self._rooms)] = 1
            elif kind == ASK:
                mask[: self._trios] = 1
            elif kind == ACCUSE:
                mask[self._trios : 2 * self._trios] = 1
            elif kind == SHOW:
                mask[[self._first_show + self._cards[str(action.card)] for action in state.legal_actions()]] = 1
            elif kind == MOVE:
                mask[[self._number[spot] for spot in turn.reach or ()]] = 1
            else:
                mask[self._number[kind]] = 1
        return mask
