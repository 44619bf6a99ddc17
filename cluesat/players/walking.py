"""What each room is worth to a player on the board."""

from collections import Counter

import numpy as np

from cluesat.counting.deals import Floats
from cluesat.deduction.notebook import engine_of
from cluesat.players.seat import Seat
from cluesat.strategy.progress import fruitless

OTHER_CARDS = 0.7
"""The worth of a free question about a suspect and a weapon, beside 1 for a room that may be in the envelope."""
IN_VAIN = 0.25
"""What is left of a room's worth for each question there that taught nothing. So nobody walks in a circle for ever."""


def plain_worth(seat: Seat) -> dict[str, float]:
    """A room that is ruled out still serves to ask about other cards, as far round the table as its holder."""
    grid = engine_of(seat.notebook).grid
    layout, deck = grid.layout, seat.notebook.deck
    suspects, weapons, rooms = seat.notebook.candidates
    rest = OTHER_CARDS if len(suspects) > 1 or len(weapons) > 1 else 0.01
    may_hold = [~grid.no >> layout.shifts[layout.table.index[player]] for player in layout.table.after(seat.name)]
    worth = {}
    for room in deck.rooms:
        before = next((rank + 0.3 for rank, cards in enumerate(may_hold) if cards >> deck.index[room] & 1), None)
        worth[room] = 1.0 if room in rooms and len(rooms) > 1 else rest * (before / len(may_hold) if before else 1)
    return worth


def scored_worth(seat: Seat, bits_left: Floats) -> dict[str, float]:
    """From every suggestion's score: what the best in each room teaches beyond the worst. Plain worth breaks ties."""
    rooms, plain = seat.notebook.deck.rooms, plain_worth(seat)
    gains = bits_left.max(initial=0, where=np.isfinite(bits_left)) - bits_left.reshape(-1, len(rooms)).min(axis=0)
    return {room: max(0, gain) + 1e-3 * plain[room] for room, gain in zip(rooms, gains.tolist(), strict=True)}


def tired(seat: Seat, worth: dict[str, float]) -> dict[str, float]:
    tries = Counter(cards[2] for cards in fruitless(seat.notebook))
    fewest = min(tries[room] for room in seat.notebook.deck.rooms)
    return {room: value * IN_VAIN ** (tries[room] - fewest) for room, value in worth.items()} if tries else worth
