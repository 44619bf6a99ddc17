"""This module plays the games that EXPERT is fitted on.

Their seats go to built-in players, to `person` with all its manners, and to players with random tastes.
"""

from collections import Counter
from functools import partial
from math import exp
from random import Random
from typing import NamedTuple

import cluesat
from cluesat.players.builtin import MANNERS
from cluesat.players.person import Person
from cluesat.strategy.advice import wasted_questions

SEED = 700
TABLE_SIZES = (3, 4, 4, 4, 5, 6)
ALIKE = 0.55
"""The share of the tables at which every seat has the same player."""
SHARES = {
    "smart-exact": 14,
    "smart": 8,
    "most-crosses": 6,
    "perfect": 4,
    "basic": 2,
    "bluffer": 2,
    "person": 44,
    "quirky": 20,
}
USUAL_TASTES = {"own": 0, "seen": -1.5, "ruled out": -1, "open": 1.5, "answer": 1, "own in solved": 0.5}
"""The mean log of how much a quirky player likes each kind of card."""


class Lineup(NamedTuple):
    players: list
    board: bool
    alike: bool


class Quirky(Person):
    """A player who scores each card by random tastes, with no thought of what is good play."""

    def __init__(self, key):
        draw = Random(key)
        super().__init__(notes=min(1, 1.5 * draw.random()), sure=draw.choice([1, 1, 0.5, 0.3]), stay=draw.random())
        tastes = {kind: draw.gauss(usual, 1.5) for kind, usual in USUAL_TASTES.items()}
        self.tastes = [{kind: draw.gauss(taste, 0.8) for kind, taste in tastes.items()} for _ in range(3)]
        self.for_own_so_far = draw.choice([0, 0, -4, 2])
        self.for_own_last = [draw.choice([0, 0, 2, 4, -3]) for _ in range(3)]
        self.for_just_named = draw.choice([0, 0, 0, 2, -2])
        self.for_each_mention = draw.choice([0, 0, 0, 1, -1])
        self.whim = draw.choice([0, 0, 1, 3])
        self.whims = {}

    def ask(self, seat):
        asked = [event for event in seat.notebook.events if isinstance(event, cluesat.Suggestion)]
        own_questions = [event.cards for event in asked if event.by == seat.name]
        if len(own_questions) > 2 and wasted_questions(seat.notebook)[-2:] == own_questions[-2:]:
            return super().ask(seat)
        seen = {answer.card for event in asked if event.by == seat.name for answer in event.answers}
        mentions = Counter(card for event in asked for card in event.cards)
        question = []
        for category, cards in enumerate(seat.notebook.deck.categories):
            scores = []
            for card in cards:
                score = self.tastes[category][kind_of(card, seat, category, seen)]
                score += self.whims.setdefault(card, seat.random.gauss(0, self.whim))
                score += self.for_each_mention * min(3, mentions[card])
                if card in seat.hand:
                    score += self.for_own_so_far * len(set(question) & set(seat.hand))
                if own_questions and card in own_questions[-1]:
                    score += self.for_own_last[category]
                if asked and card in asked[-1].cards:
                    score += self.for_just_named
                scores.append(exp(score))
            question += seat.random.choices(cards, scores)
        return question


def kind_of(card, seat, category, seen):
    candidates = seat.notebook.candidates[category]
    is_solved = len(candidates) == 1
    if card in seat.hand:
        return "own in solved" if is_solved else "own"
    if card in candidates:
        return "answer" if is_solved else "open"
    return "seen" if card in seen else "ruled out"


def mixed_manners(draw):
    """Draw manners in which each habit is absent half of the time, and otherwise often near an extreme."""
    manners = {manner.name: draw.choice([0, draw.betavariate(0.8, 0.6)]) for manner in MANNERS}
    manners["notes"] = min(1, 1.4 * draw.random())
    manners["careless"] *= draw.random()
    return manners


def fixed_manners(draw):
    """Draw the manners of a person who keeps full notes, and has a few habits that they almost never break."""
    manners = {manner.name: draw.uniform(0.9, 1) if draw.random() < 0.3 else 0 for manner in MANNERS}
    manners["notes"] = 1
    manners["own"] = draw.choice([0, manners["own"], 1, draw.random()])
    manners["loyal"] = draw.choice([0, 1])
    manners["careless"] *= draw.choice([0, 0, 1])
    return manners


def any_person(draw):
    manners = draw.choice([mixed_manners, fixed_manners])(draw)
    manners["reshow"] = 1 - manners["reshow"]
    manners["sure"] = draw.choice([1, 1, draw.uniform(0.15, 0.6)])
    level = draw.choice(["counting", "clauses", "clauses", "perfect"])
    return f"person(level={level},{','.join(f'{name}={value:.2f}' for name, value in manners.items())})"


def any_player(draw):
    (name,) = draw.choices(list(SHARES), list(SHARES.values()))
    if name == "person":
        return any_person(draw)
    return partial(Quirky, draw.random()) if name == "quirky" else name


def lineup_of(deal, seed=SEED):
    draw = Random(f"{seed}/{deal}")
    seats = draw.choice(TABLE_SIZES)
    alike = draw.random() < ALIKE
    players = [any_player(draw)] * seats if alike else [any_player(draw) for _ in range(seats)]
    return Lineup(players, board=draw.random() < 0.4, alike=alike)


def history_of(deal):
    table = lineup_of(deal)
    return cluesat.simulate(SEED, table.players, deal=deal, board=table.board).history
