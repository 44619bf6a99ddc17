"""This module fits the habits and the styles by expectation-maximisation, to games whose deals are known."""

from typing import NamedTuple

import numpy as np

import cluesat
from benchmarks.strategy.fit_games import history_of, lineup_of
from cluesat.deduction.layout import layout_of
from cluesat.model.cards import USUAL_CATEGORIES
from cluesat.strategy.beliefs import acts_in
from cluesat.strategy.minds import Minds
from cluesat.strategy.styles import (
    MENTIONS,
    STANDINGS,
    CardChoice,
    HabitRecord,
    Habits,
    StyleRecord,
    chances_of_choice,
    weights_of_kinds,
)

BLIND_AGAIN = (0, 0.05, 0.5, 0.9)
"""The first habits are blind: they ignore what the player knows. These are their first chances of a repeat."""
BLIND = len(BLIND_AGAIN)
HABITS = 20
STYLES = 16
ROUNDS = 150
PRETENDED_CHOICES = 3
"""Each count gains this many neutral choices, so that a kind that is seldom seen is taken to be ordinary."""
STRANGE_HABIT = 0.03
"""The chance that a player of any style has a habit from outside that style."""
STRANGER = 0.08
"""The chance of a style that has only blind habits, and so leaves the exact odds as they are."""
HABIT_NAMES = [f"blind {n + 1}" for n in range(BLIND)] + [f"habit {n + 1}" for n in range(HABITS - BLIND)]


class Watched(NamedTuple):
    """What one player did in one game."""

    group: tuple
    """Players who are known to share a style have the same group."""
    board: bool
    questions: list
    accusations: list
    delayed: bool | None
    """Whether they played on after they could have solved the envelope, or None if they never could have."""
    won: bool


def true_minds(history, seats):
    """Return a model of what these seats know, in the true deal."""
    table = history.table
    places = {card: place for place, held in enumerate([*history.deal.hands, history.deal.envelope]) for card in held}
    truth = np.array([[places[card] for card in table.deck.cards]], np.int8)
    return Minds(layout_of(table), truth, seats, np.random.default_rng(0))


def watch(deal):
    """Play one game, and return its history and what each player did."""
    history = history_of(deal)
    table = lineup_of(deal)
    seats = range(len(table.players))
    events = history.events[:-1] if history.winner else history.events
    minds = true_minds(history, seats)
    acts = []
    first_solved = {}
    for act in acts_in(events, minds):
        acts.append(act)
        if isinstance(act.event, cluesat.Suggestion) and minds.has_solved(act.mind)[0]:
            first_solved.setdefault(act.mind, act.event)
    players = []
    for seat in seats:
        own = [act for act in acts if act.mind == seat]
        questions = [act for act in own if isinstance(act.event, cluesat.Suggestion)]
        accusations = [act.choices for act in own if isinstance(act.event, cluesat.Accusation)]
        won = history.winner == seat + 1
        delayed = not (won and first_solved[seat] is events[-1]) if seat in first_solved else None
        group = (deal, 0 if table.alike else seat)
        if questions:
            players.append(Watched(group, table.board, [act.choices for act in questions], accusations, delayed, won))
    return history, players


def joined(acts):
    """Join the choices of many acts into one `CardChoice` for each category, with a column for each act."""
    by_category = zip(*acts, strict=True)
    return [CardChoice(*(np.concatenate(part, axis=-1) for part in zip(*some, strict=True))) for some in by_category]


def one_hot(numbers, count):
    return np.eye(count, dtype=np.float32)[numbers]


class HabitFit:
    """A fit of the habits of one category. The first `blind` habits like all standings equally."""

    def __init__(self, choice, habits, blind):
        self.choice = choice
        self.habits = habits
        self.blind = blind
        self._named = one_hot(choice.named, len(MENTIONS) * len(STANDINGS))
        self._last = one_hot(choice.last, len(STANDINGS) + 1)[:, :-1]
        self.ways = chances_of_choice(choice, habits)

    def improve(self, shares):
        """Take one step of the fit, in which the preferences move by Hunter's iteration.

        `shares` gives each habit's responsibility for each choice.
        """
        chance = self.ways.chance
        picked = shares * self.ways.picked / chance
        repeated = shares * self.ways.repeated / chance
        shape = -1, len(MENTIONS), len(STANDINGS)
        named = (picked @ self._named).reshape(shape)
        offered = ((picked / (weights_of_kinds(self.habits) @ self.choice.offered)) @ self.choice.offered.T).reshape(
            shape
        )

        preferences = smoothed(named.sum(axis=1), (offered * self.habits.mention_factors[:, :, None]).sum(axis=1))
        preferences[: self.blind] = 1
        mention_factors = smoothed(named.sum(axis=2), (offered * preferences[:, None, :]).sum(axis=2))

        repeats = repeated @ self._last
        chances_to = (repeated + picked) @ self._last
        usual = repeats.sum(axis=1, keepdims=True) / (1 + chances_to.sum(axis=1, keepdims=True))
        repeat_rates = (repeats + PRETENDED_CHOICES * usual) / (chances_to + PRETENDED_CHOICES)
        repeat_rates[: self.blind] = usual[: self.blind]
        if self.blind:
            mention_factors[0] = 1  # One habit stays at pure chance.
        self.habits = Habits(preferences, mention_factors, np.pad(repeat_rates, [(0, 0), (0, 1)]))
        self.ways = chances_of_choice(self.choice, self.habits)

    def records(self):
        def named(names, row):
            return dict(zip(names, row.tolist(), strict=False))

        rows = zip(*self.habits, strict=True)
        return [
            HabitRecord(named(STANDINGS, preferences), named(MENTIONS, mention_factors), named(STANDINGS, repeat_rates))
            for preferences, mention_factors, repeat_rates in rows
        ]


def smoothed(named, offered):
    """Return how many times more often each kind was named than chance would have it, pulled towards 1."""
    expected = offered * named.sum(axis=1, keepdims=True) / (1e-9 + offered.sum(axis=1, keepdims=True))
    return (named + PRETENDED_CHOICES) / (expected + PRETENDED_CHOICES)


def first_habits(generator):
    preferences = np.exp(generator.normal(0, 1, (HABITS, len(STANDINGS))))
    preferences[:, STANDINGS.index("answer") :] *= 4
    preferences[:BLIND] = 1
    repeat_rates = np.concatenate([BLIND_AGAIN, generator.uniform(0.02, 0.6, HABITS - BLIND)])
    repeat_rates = np.pad(np.repeat(repeat_rates[:, None], len(STANDINGS), axis=1), [(0, 0), (0, 1)])
    return Habits(
        *(table.astype(np.float32) for table in (preferences, np.ones((HABITS, len(MENTIONS))), repeat_rates))
    )


class StyleFit:
    """A fit of the styles of the players in one setting: on the board, or without it."""

    def __init__(self, players, generator):
        starts = [at for at, player in enumerate(players) if not at or player.group != players[at - 1].group]
        self._starts = np.array(starts)
        self._sizes = np.diff([*starts, len(players)])
        self._delayed = np.array([player.delayed is True for player in players])
        self._accused = np.array([player.delayed is False for player in players])
        self._wins = np.array([player.won for player in players])
        self._turns = np.array([len(player.questions) for player in players])
        self.shares = np.full(STYLES, 1 / STYLES)
        self.habits = np.repeat(generator.dirichlet(np.ones(HABITS), (1, STYLES)), 3, axis=0)
        self.delay_rate = np.full(STYLES, 0.3)
        self.pace = np.zeros(STYLES)

    def improve(self, by_habit):
        """Take one step of the fit, and return the chance that each player has each habit.

        `by_habit` gives the likelihood of each player's choices, by category and habit.
        """
        by_category = self.habits @ by_habit
        logs = np.log(by_category).sum(axis=0)
        logs += np.outer(np.log(self.delay_rate), self._delayed) + np.outer(np.log(1 - self.delay_rate), self._accused)
        by_group = np.add.reduceat(logs, self._starts, axis=1) + np.log(self.shares)[:, None]
        of_groups = np.exp(by_group - np.logaddexp.reduce(by_group))
        of_players = np.repeat(of_groups, self._sizes, axis=1)

        scaled = of_players / by_category
        has_habit = by_habit * (self.habits.swapaxes(1, 2) @ scaled)
        counts = self.habits * (scaled @ by_habit.swapaxes(1, 2)) + 0.1
        self.habits = counts / counts.sum(axis=2, keepdims=True)
        self.shares = (of_groups.sum(axis=1) + 1) / (len(self._starts) + STYLES)
        self.delay_rate = (of_players @ self._delayed + 3) / (of_players @ (self._delayed | self._accused) + 6)
        usual_rate = self._wins.sum() / self._turns.sum()
        self.pace = np.log((of_players @ self._wins + 5) / (usual_rate * of_players @ self._turns + 5))
        return has_habit

    def records(self):
        anyones = (self.shares @ self.habits)[:, None]
        habits = (1 - STRANGE_HABIT) * self.habits + STRANGE_HABIT * anyones
        found = {}
        for rank, style in enumerate(np.argsort(-self.shares), 1):
            by_category = [dict(zip(HABIT_NAMES, row, strict=True)) for row in habits[:, style].tolist()]
            found[f"style {rank}"] = StyleRecord(
                share=(1 - STRANGER) * self.shares[style],
                delay_rate=self.delay_rate[style],
                pace=self.pace[style],
                habits=dict(zip(USUAL_CATEGORIES, by_category, strict=True)),
            )
        blind = dict.fromkeys(HABIT_NAMES[:BLIND], 1 / BLIND)
        stranger = StyleRecord(
            STRANGER, delay_rate=1, pace=self.pace.min(), habits=dict.fromkeys(USUAL_CATEGORIES, blind)
        )
        return found | {"stranger": stranger}


def fit_asking(players):
    """Return the habits by category, the styles without a board, and the styles on the board."""
    generator = np.random.default_rng(1)
    players = sorted(players, key=lambda player: player.board)
    first_on_board = sum(not player.board for player in players)
    settings = slice(first_on_board), slice(first_on_board, None)
    styles = [StyleFit(players[some], generator) for some in settings]
    start = first_habits(generator)
    choices = joined(question for player in players for question in player.questions)
    habits = [HabitFit(choice, start, BLIND) for choice in choices]
    counts = np.array([len(player.questions) for player in players])

    for _ in range(ROUNDS):
        logs = np.array([np.add.reduceat(np.log(fit.ways.chance), counts.cumsum() - counts, axis=1) for fit in habits])
        by_habit = np.exp(logs - logs.max(axis=1, keepdims=True), dtype=float)
        has_habit = [fit.improve(by_habit[..., some]) for fit, some in zip(styles, settings, strict=True)]
        for fit, shares in zip(habits, np.concatenate(has_habit, axis=-1).astype(np.float32), strict=True):
            fit.improve(np.repeat(shares, counts, axis=1))

    by_category = [dict(zip(HABIT_NAMES, fit.records(), strict=True)) for fit in habits]
    return dict(zip(USUAL_CATEGORIES, by_category, strict=True)), *(fit.records() for fit in styles)


def fit_accusing(players):
    """Return one habit for each category, fitted to the wrong accusations."""
    found = {}
    choices = joined(accusation for player in players for accusation in player.accusations)
    for category, choice in zip(USUAL_CATEGORIES, choices, strict=True):
        start = Habits(np.ones((1, len(STANDINGS))), np.ones((1, len(MENTIONS))), np.zeros((1, len(STANDINGS) + 1)))
        fit = HabitFit(choice, start, blind=0)
        for _ in range(ROUNDS):
            fit.improve(1)
        (found[category],) = fit.records()
    return found
