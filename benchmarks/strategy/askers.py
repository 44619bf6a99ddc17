"""These players have random traits, so that a few classes give a wide field for EXPERT to be fitted on.

`Quirky` has odd tastes, `Amateur` is a person who finishes late, and `Contestant` is a bot such as people write.
"""

from collections import Counter
from math import exp, prod
from random import Random

import numpy as np

import cluesat
from benchmarks.strategy.styles import Style, questions
from cluesat.counting.counter import sample_of_deals
from cluesat.counting.deals import envelope_numbers
from cluesat.players.person import Person
from cluesat.strategy.advice import wasted_questions
from cluesat.strategy.scores import all_suggestions, among, cards_named, replies

DEALS = 48
NEVER = 1000
"""This is the cost of a card or a question that a bot does not want."""
USUAL_TASTES = {"own": 0, "seen": -1.5, "ruled out": -1, "open": 1.5, "answer": 1, "own in solved": 0.5}
"""The mean log of how much a quirky player likes each kind of card."""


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


class Amateur(Person):
    """A person who keeps poor notes, will not walk far, and may go on asking after they have the answer."""

    def __init__(self, key):
        draw = Random(key)
        most = {"own": 0.9, "loyal": 1, "repeat": 0.7, "stay": 0.8, "careless": 0.4, "echo": 0.3}
        habits = {name: draw.random() * limit for name, limit in most.items()}
        super().__init__(notes=draw.choice([0, 0, 0.1, 0.3, 0.7]), focus=0, sure=1, **habits)
        self.level = draw.choice(["basic", "basic", "counting", "clauses"])
        self.lateness = draw.choice([0, 0.3, 0.6])
        self.laziness = draw.choice([0, 2, 10])

    def accuse(self, seat):
        return None if seat.random.random() < self.lateness else super().accuse(seat)

    def room_worth(self, seat):
        return {room: worth + self.laziness for room, worth in super().room_worth(seat).items()}


class Contestant(Style):
    """A bot that gives every question a cost by one simple method, and asks the cheapest.

    Its ties are broken at random or by a fixed list of the cards. Its deductions may be incomplete or slightly wrong.
    """

    def __init__(self, key):
        draw = Random(key)
        self.key = key
        self.method = draw.choice(METHODS)
        levels = ["basic", "counting", "clauses", "clauses", "perfect"]
        self.level = "perfect" if self.method is by_sampled_answers else draw.choice(levels)
        self.takes_worst = draw.random() < 0.6
        self.measure = draw.randrange(3)
        self.list_ = draw.choice([None, None, "shared", "shared", "own"])
        self.never_repeats = draw.random() < 0.6
        self.padding = draw.choice(["own", "own", "answer", "either", "any"])
        self.own_cost = draw.choice([NEVER, NEVER, NEVER, 0])
        self.mistakes = draw.choice([0, 0, 0, 0.1, 0.25])
        self.guesses_at = draw.choice([1, 1, 1, 1, 2, 4])
        self.shows = draw.choice([None, None, 0, -1])

    def candidates(self, seat):
        """Return what it takes to be open. It may cross out a card of a question whose answer it did not see."""
        crossed = set()
        for number, event in enumerate(questions(seat) if self.mistakes else ()):
            draw = Random(f"{seat.hand}/{number}")
            if event.by != seat.name and any(one.shows for one in event.answers) and draw.random() < self.mistakes:
                crossed.add(draw.choice(event.cards))
        return [[card for card in cards if card not in crossed] or cards for cards in seat.notebook.candidates]

    def change(self, seat, plain):
        deck = seat.notebook.deck
        rows = all_suggestions(seat.notebook.table, seat.room)
        costs = self.method(self, seat, rows).round(6)
        if self.never_repeats:
            costs += 10 * NEVER * among(rows, [event.cards for event in questions(seat, seat.name)], deck)
        best = rows[costs == costs.min()].tolist()
        if self.list_ is None:
            return cards_named(seat.random.choice(best), deck)
        owner = seat.name if self.list_ == "own" else ""
        places = Random(f"{self.key}/{owner}").sample(range(len(deck.cards)), len(deck.cards))
        return cards_named(min(best, key=lambda row: [places[card] for card in row]), deck)

    def card_by_card(self, seat, rows, cost_of):
        """Add up the costs of each question's cards. `cost_of` gives that of a card which is still open."""
        costs = []
        for cards, candidates in zip(seat.notebook.deck.categories, self.candidates(seat), strict=True):
            own = [card for card in cards if card in seat.hand]
            if len(candidates) == 1:
                padding = {"own": own or candidates, "answer": candidates, "either": [*own, *candidates], "any": cards}
                costs += [NEVER * (card not in padding[self.padding]) for card in cards]
            else:
                extra = dict.fromkeys(own, self.own_cost) | dict.fromkeys(candidates, 0)
                costs += [cost_of(card) + extra.get(card, NEVER) for card in cards]
        return np.array(costs, float)[rows].sum(axis=1)

    def show(self, seat, asker, cards):
        return super().show(seat, asker, cards) if self.shows is None else cards[self.shows]

    def accuse(self, seat):
        candidates = self.candidates(seat)
        is_sure = prod(map(len, candidates)) <= (self.guesses_at if seat.ending else 1)
        return [seat.random.choice(cards) for cards in candidates] if is_sure else None


def owners(seat, card):
    view = seat.notebook.view
    return (view.unknown & view.row(card)).bit_count()


def down_the_list(bot, seat, rows):
    """It names any open cards, so its list or chance decides."""
    return bot.card_by_card(seat, rows, lambda card: 0)


def by_owners(bot, seat, rows):
    """It names the cards with the fewest possible owners, or the most."""
    return bot.card_by_card(seat, rows, lambda card: (owners(seat, card) or 1) * (1 if bot.measure else -1))


def by_times_named(bot, seat, rows):
    """It names the cards that it, or the whole table, has named least."""
    times = Counter(card for event in questions(seat, seat.name if bot.measure else None) for card in event.cards)
    return bot.card_by_card(seat, rows, times.__getitem__)


def by_cards_shown(bot, seat, rows):
    """It asks what would teach most if it were shown the least useful of the cards, or an average one."""
    notebook = seat.notebook
    gains, can_be_shown = [], []
    for cards, candidates in zip(notebook.deck.categories, bot.candidates(seat), strict=True):
        for card in cards:
            share = (card in candidates) / len(candidates)
            gains.append(
                [share, owners(seat, card) * (card in candidates), share + owners(seat, card) / 10][bot.measure]
            )
            can_be_shown.append(card not in seat.hand and [card] != list(candidates))
    gains, can_be_shown = np.array(gains, float)[rows], np.array(can_be_shown)[rows]
    if bot.takes_worst:
        return -np.where(can_be_shown, gains, NEVER).min(axis=1) * can_be_shown.any(axis=1)
    return -(gains * can_be_shown).sum(axis=1) / np.maximum(1, can_be_shown.sum(axis=1))


def by_sampled_answers(bot, seat, rows):
    """It asks what leaves the fewest sampled deals or envelopes, after the worst answer or an average one."""
    view = seat.notebook.view
    deals = sample_of_deals(view, DEALS, seat.random)
    found = replies(deals, view.layout.table, seat.name, rows)
    answers = found.suggestion * found.kinds + found.seen
    chances = np.bincount(answers, found.chance, len(rows) * found.kinds).reshape(len(rows), -1)
    left = np.bincount(answers, minlength=chances.size).reshape(chances.shape)
    if bot.measure:
        pairs = np.unique(answers * DEALS + envelope_numbers(deals, view.layout)[found.deal])
        left = np.bincount(pairs // DEALS, minlength=chances.size).reshape(chances.shape)
    return left.max(axis=1).astype(float) if bot.takes_worst else (left * chances).sum(axis=1)


METHODS = (down_the_list, by_owners, by_owners, by_times_named, by_cards_shown, by_cards_shown, by_sampled_answers)
