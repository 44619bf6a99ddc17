"""What one seat knows, as a row of bits. It reads the seat's notebook and what is public, and never the deal."""

from itertools import accumulate
from math import prod

import numpy as np

from cluesat.deduction.layout import layout_of
from cluesat.deduction.view import View
from cluesat.environments.numbering import Bits
from cluesat.game.state import State
from cluesat.model.bits import members
from cluesat.model.table import Table
from cluesat.notation.board import the_board


class Observer:
    def __init__(self, table: Table, board: bool) -> None:
        self._table = table
        self._layout = layout_of(table)
        deck = table.deck
        seats = len(table.players)
        grid = (len(table.places), len(deck.cards))
        self.shapes: dict[str, tuple[int, ...]] = {
            "yes": grid,
            "no": grid,
            "clued": grid,
            "clues": (seats, *(len(cards) + 1 for cards in deck.categories)),
            "wrong": tuple(map(len, deck.categories)),
            "seat": (seats,),
            "turn": (seats,),
            "out": (seats,),
            "asked": (len(deck.cards),),
        }
        if board:
            self.shapes["tokens"] = (len(deck.suspects), len(the_board().spots))
        ends = list(accumulate(map(prod, self.shapes.values())))
        self.size = ends[-1]
        self._slices = {
            name: slice(start, end) for name, start, end in zip(self.shapes, [0, *ends], ends, strict=False)
        }
        self._spots = {spot: at for at, spot in enumerate(the_board().spots)}
        self._in_category = [
            (category, at) for category, cards in enumerate(deck.categories) for at in range(len(cards))
        ]

    def parts(self, bits: Bits) -> dict[str, Bits]:
        """Each in its own shape. They share the row's memory."""
        return {name: bits[self._slices[name]].reshape(shape) for name, shape in self.shapes.items()}

    def observation(self, state: State, seat: int, view: View, wrong: list[tuple[str, ...]]) -> Bits:
        table = self._table
        layout = self._layout
        bits = np.zeros(self.size, np.int8)
        parts = self.parts(bits)
        clues = [need for need in view.needs if not need & layout.envelope and layout.in_one_column(need)]
        clued = 0
        for clue in clues:
            clued |= clue
            if place := self._place_of(clue):
                parts["clues"][place] = 1
        cells = view.yes | (view.no << layout.size) | (clued << (2 * layout.size))
        raw = np.frombuffer(cells.to_bytes(3 * layout.size // 8 + 1, "little"), np.uint8)
        bits[: 3 * layout.size] = np.unpackbits(raw, count=3 * layout.size, bitorder="little")
        for cards in wrong:
            parts["wrong"][tuple(self._in_category[table.deck.index[card]][1] for card in cards)] = 1
        parts["seat"][seat - 1] = 1
        parts["turn"][table.index[state.turn.player]] = 1
        for out in state.out:
            parts["out"][out - 1] = 1
        for card in state.turn.asked.caught if state.turn.asked else ():
            parts["asked"][table.deck.index[card]] = 1
        for suspect, spot in state.tokens.items():
            parts["tokens"][table.deck.index[suspect], self._spots[spot]] = 1
        return bits

    def _place_of(self, clue: int) -> tuple[int, ...] | None:
        """The hand, and in each category the clue's open card, or the last place if it has none left there.

        A clue with two open cards of one category has no place.
        """
        hand = 0
        cards = [-1, -1, -1]
        for cell in members(clue):
            hand, card = divmod(cell, self._layout.width)
            category, at = self._in_category[card]
            if cards[category] != -1:
                return None
            cards[category] = at
        return hand, *cards
