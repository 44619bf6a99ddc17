"""This script measures the usual tips for the board game. One seat plays the same deals with each and without it.

Run: python -m benchmarks.strategy.tips
"""

from collections import Counter

import cluesat
from cluesat.model.board import Reach
from cluesat.model.play import PASSAGE
from cluesat.notation.board import the_board
from cluesat.players.standard import Perfect

SEED = 2027


def questions(seat):
    """Return each opponent's suggestions so far."""
    asked = [event for event in seat.notebook.events if isinstance(event, cluesat.Suggestion)]
    return {name: [e.cards for e in asked if e.by == name] for name in seat.notebook.players if name != seat.name}


class RandomCards(Perfect):
    def ask(self, seat):
        return [seat.random.choice(cards) for cards in seat.notebook.deck.categories]


class AnyRoom(Perfect):
    """It enters a room whenever one is in reach."""

    def move(self, seat, choices):
        best = super().move(seat, choices)
        if isinstance(choices, Reach) and choices.rooms and best not in choices.rooms:
            return max(choices.rooms, key=self.room_worth(seat).get)
        return best


class Beeline(Perfect):
    """It walks to the room that it most wants to ask about, past any other."""

    def room_worth(self, seat):
        wanted = self.favourites(seat, seat.notebook.view, seat.notebook.candidates[2])
        return {room: float(room in wanted) for room in seat.notebook.deck.rooms}

    def move(self, seat, choices):
        best, worth = super().move(seat, choices), self.room_worth(seat)
        if isinstance(choices, Reach) and worth.get(best) == 0 and choices.squares:
            distances = the_board().distances
            return min(choices.squares, key=lambda at: min(distances(room)[at] for room in worth if worth[room]))
        return best


def rival_to_summon(seat, rooms):
    """Return the suspect of an opponent who is in a corridor, within an average roll of one of these rooms."""
    board = the_board()
    for name, suspect in seat.suspects.items():
        at = seat.tokens[suspect]
        if name != seat.name and at in board.bit and any(board.distances(r)[at] <= 7 for r in rooms if r != seat.room):
            return suspect
    return None


class Summoner(Perfect):
    """It drags a rival away from a key room: one of the last three that may be in the envelope."""

    def ask(self, seat):
        suspect, weapon, room = super().ask(seat)
        rooms = seat.notebook.candidates[2]
        return (len(rooms) <= 3 and rival_to_summon(seat, rooms)) or suspect, weapon, room


class NoPassages(Perfect):
    def move(self, seat, choices):
        return super().move(seat, choices if isinstance(choices, Reach) else [c for c in choices if c != PASSAGE])


class Repeats(Perfect):
    """It asks first about candidates that one opponent has named more than once."""

    def suspicion(self, seat, card):
        return sum(max(0, Counter(sum(asked, ()))[card] - 1) for asked in questions(seat).values())

    def favourites(self, seat, view, candidates):
        scores = {card: self.suspicion(seat, card) for card in candidates}
        likeliest = [card for card in candidates if scores[card] == max(scores.values())]
        return likeliest if len(likeliest) == 1 < len(candidates) else super().favourites(seat, view, likeliest)


class Avoids(Repeats):
    """It asks last about candidates that an opponent who may hold them has left out of three or more questions."""

    def suspicion(self, seat, card):
        return -sum(
            len(asked) >= 3 and card not in sum(asked, ()) and seat.notebook[card, name].value == "unknown"
            for name, asked in questions(seat).items()
        )


class Guesser(Perfect):
    """It accuses at the end of a turn once no more than `most` envelopes are left."""

    most = 2

    def accuse(self, seat):
        suspects, weapons, rooms = seat.notebook.candidates
        if seat.ending and len(suspects) * len(weapons) * len(rooms) <= self.most:
            return cluesat.odds(seat.notebook).envelopes[0].cards
        return seat.notebook.solution


class BoldGuesser(Guesser):
    most = 4


TIPS = {  # The player with the tip, and the one without.
    "track who showed to whom": ("clauses", "counting"),
    "ask about unknown cards": ("perfect", RandomCards),
    "bluff": ("bluffer", "perfect"),
    "rooms first": (AnyRoom, Beeline),
    "summon a rival": (Summoner, "perfect"),
    "use the passages": ("perfect", NoPassages),
    "read repeated cards": (Repeats, "perfect"),
    "read avoided cards": (Avoids, "perfect"),
    "accuse with two envelopes left": (Guesser, "perfect"),
    "accuse with four left": (BoldGuesser, "perfect"),
}


def compare(tips, against, games=4000, board=True):
    """Print each tip's gain in wins. `tips` maps a name to the player with the tip and the one without."""
    players = {getattr(player, "__name__", player): player for pair in tips.values() for player in pair}
    results = cluesat.bench(players, against=against, games=games, seed=SEED, board=board)
    rates = {row.player: row.win_rate for row in results.rows}
    for tip, pair in tips.items():
        on, off = (getattr(player, "__name__", player) for player in pair)
        found = next(d for d in results.differences if {d.player, d.baseline} == {on, off})
        low, high = sorted(100 * end * (1 if found.player == on else -1) for end in found.win_ci)
        gain = 100 * (rates[on] - rates[off])
        print(f"{tip}: {rates[on]:.1%} with, {rates[off]:.1%} without, {gain:+.1f} ({low:+.1f} to {high:+.1f})")
    print(f"{sum(row.unfinished for row in results.rows)} unfinished games", flush=True)


if __name__ == "__main__":
    compare(TIPS, "perfect")
    compare({"bluff, against players who read questions": TIPS["bluff"]}, Repeats)
