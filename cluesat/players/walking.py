"""What each room is worth to a player on the board."""

from collections import Counter

from cluesat.players.seat import Seat
from cluesat.strategy.fruitless import fruitless

OTHER_CARDS = 0.7
"""The worth of a free question about a suspect and a weapon, beside 1 for a room that may be in the envelope."""
NO_OTHER_CARDS = 0.01
"""The same, once the suspect and the weapon are known."""
HOLDERS_ANSWER = 0.3
"""What the answer of the room's holder is worth, beside 1 for that of each player before them."""
IN_VAIN = 0.25
"""What is left of a room's worth for each question there that taught nothing. So nobody walks in a circle for ever."""


def plain_worth(seat: Seat) -> dict[str, float]:
    """A room that is ruled out still serves to ask about other cards, as far round the table as its holder."""
    notebook = seat.notebook
    view = notebook.view
    suspects, weapons, rooms = notebook.candidates
    free_question = OTHER_CARDS if len(suspects) > 1 or len(weapons) > 1 else NO_OTHER_CARDS
    own = notebook.players.index(seat.name)
    answering = notebook.players[own + 1 :] + notebook.players[:own]
    may_hold = [view.column(player) & ~view.no for player in answering]

    def share_of_table(room: str) -> float:
        row = view.row(room)
        for players_before, cells in enumerate(may_hold):
            if cells & row:
                return (players_before + HOLDERS_ANSWER) / len(may_hold)
        return 1

    open_rooms = rooms if len(rooms) > 1 else ()
    return {room: 1.0 if room in open_rooms else free_question * share_of_table(room) for room in notebook.deck.rooms}


def tired(seat: Seat, worth: dict[str, float]) -> dict[str, float]:
    tries = Counter(room for _, _, room in fruitless(seat.notebook))
    if not tries:
        return worth
    fewest = min(tries[room] for room in seat.notebook.deck.rooms)
    return {room: value * IN_VAIN ** (tries[room] - fewest) for room, value in worth.items()}
