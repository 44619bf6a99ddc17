"""This module plays a position to its end with quick players, in deals that are drawn from EXPERT's beliefs."""

import numpy as np

import cluesat
from cluesat.game.history import Deal, Determinization, GameSeed
from cluesat.game.state import State
from cluesat.model.play import next_player, players_out
from cluesat.players.loop import Loop
from cluesat.players.standard import MostCrosses


class Believed(Determinization):
    """A guess at the hidden part of a game, whose deal is given and not drawn."""

    def __init__(self, table, places, random):
        self._table = table
        self._random = random
        held = [tuple(np.array(table.deck.cards)[places == place].tolist()) for place in range(len(table.places))]
        self.deal = Deal(held[-1], tuple(held[:-1]))
        self.seed = GameSeed(random.getrandbits(64))


def wins_in_playouts(beliefs, questions, count, random):
    """Return the share of playouts that are won after each question. A question of None ends the turn.

    Every question is tried on the same deals and dice.
    """
    notes = beliefs.notebook.game
    table = notes.table
    seats = len(table.players)
    after_me = next_player(table, beliefs.me, players_out(notes.events))
    wins = np.zeros(len(questions))
    for places in random.choices(beliefs.deals, beliefs.weights.tolist(), k=count):
        guess = Believed(table, places, random)
        history = guess.history_until(notes)
        for at, question in enumerate(questions):
            state = State(history, guess.seed, beliefs.me if question else after_me)
            loop = Loop(state, [MostCrosses] * seats, ["playout"] * seats, guess.seed)
            if question:
                loop.apply(cluesat.Action("ask", question))
            wins[at] += loop.play().winner == table.index[beliefs.me] + 1
    return wins / count
