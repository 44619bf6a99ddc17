"""Fits every number in cluesat/strategy/opponents/fitted.json, from games on seeds that nothing else uses.

Run: python benchmarks/fit_expert.py [plain] [board]    (both by default: about a quarter of an hour on two cores)
"""

import json
import sys
from functools import partial
from itertools import chain

import loky
import numpy as np

import cluesat
from cluesat.deduction.layout import layout_of
from cluesat.players.expert import Expert
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.habits import FITTED, card_classes, habits, logistic, nearness
from cluesat.strategy.opponents.minds import Minds, solved

SEED = 700
STYLES = ("smart-exact", "most-crosses", "perfect", "bluffer", "basic")  # The quick ones first: see race.outlook.
TABLES = (4, 3, 4, 5, 4, 6)
HABIT_GAMES = {False: 1200, True: 400}
RACE_GAMES = {False: (900, 3000), True: (300, 900)}
RIVALS = ("smart-exact", "most-crosses", "smart-exact", "perfect", "most-crosses", "bluffer", "smart-exact")
FIRST_GUESS = [0, -0.5, 0, 0, 0, 2.5, 0, 0, 0]


def in_parallel(work, games):
    with loky.ProcessPoolExecutor(env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
        return list(pool.map(work, games, chunksize=20))


def regress(signs, outcome, floor=0.0):
    """Weights by which floor + (1 - floor) * logistic(signs @ weights) best predicts the outcome."""
    weights, ridge = np.zeros(signs.shape[1]), 0.3 * np.eye(signs.shape[1])
    for _ in range(60):
        share = logistic(signs @ weights)
        chance, slope = floor + (1 - floor) * share, (1 - floor) * share * (1 - share)
        scale = slope / np.maximum(chance * (1 - chance), 1e-3)
        step = np.linalg.solve(
            signs.T * (scale * slope) @ signs + ridge, signs.T @ (scale * (outcome - chance)) - ridge @ weights
        )
        weights += step / max(1, np.abs(step).max())
    return weights


def watch(style, board, deal):
    """One game with all cards face up: the classes behind each question, and how near each seat was at each turn."""
    players = TABLES[deal % len(TABLES)]
    history = cluesat.simulate(SEED, style, players=players, deal=deal, board=board).history
    table = history.table
    places = {card: seat for seat, hand in enumerate([*history.deal.hands, history.deal.envelope]) for card in hand}
    truth = np.array([[places[card] for card in table.deck.cards]], np.int8)
    minds = Minds(layout_of(table), truth, range(players), np.random.default_rng(0))
    offered, named, dawdled, signs, left = [], [], [], [], []
    for turn, events in enumerate(history.turns):
        seat = turn % players
        if events and isinstance(events[0], cluesat.Suggestion):
            classes = card_classes(minds, seat)[:, : 2 if board else 3, 0].T
            offered += list(np.bitwise_count(classes))
            named += list(classes & minds.kind(table.deck.mask(events[0].cards)) != 0)
            minds.hear(events[0])
            if solved(minds.think(minds.doubts))[seat, 0]:
                dawdled.append(len(events) == 1)
        gaps = (np.arange(players) - seat - 1) % players
        for gap, row in zip(gaps, nearness(minds, minds.doubts, gaps[:, None])[..., 0].T, strict=True):
            if gap < players - 1 and turn + gap + 1 < len(history.turns):
                signs.append(row)
                left.append((len(history.turns) - turn - gap - 2) / players)  # Rounds from that turn to the last.
    return offered, named, dawdled, signs, left


def fit_habits(board):
    fitted = {"asking": [], "dawdling": [], "finishing": []}
    for style in STYLES:
        games = in_parallel(partial(watch, style, board), range(1, HABIT_GAMES[board] + 1))
        offered, named, dawdled, signs, left = (np.array([*chain(*part)], float) for part in zip(*games, strict=True))
        liking = np.ones(offered.shape[1])
        for _ in range(300):  # Hunter's iteration for Luce's model of choice, with a prior of one choice a class.
            liking = (named.sum(axis=0) + 1) / ((offered / (offered @ liking)[:, None]).sum(axis=0) + 1)
        fitted["asking"].append(liking / liking.max())
        fitted["dawdling"].append((dawdled.sum() + 5) / (len(dawdled) + 10))
        fitted["finishing"].append([regress(signs[left >= n], left[left >= n] == n) for n in (0, 1)])
    at_random = {"asking": np.ones_like(liking), "dawdling": 0.5, "finishing": fitted["finishing"][-1]}
    fitted = {name: [*rows, at_random[name]] for name, rows in fitted.items()}
    return fitted | {"finishing": np.swapaxes(fitted["finishing"], 0, 1), "prospects": FIRST_GUESS}


def wait_and_see(board, deal):
    """A game in which EXPERT never guesses, so that the worth of waiting shows at the end of each of its turns."""
    turns = []

    class Watcher(Expert):
        def accuse(self, seat):
            if seat.ending and not seat.notebook.solution:
                stakes = race.stakes(beliefs := self.beliefs(seat))
                turns.append((stakes, race.outlook(beliefs, stakes.chance, stakes.bits, stakes.survival)))
            return seat.notebook.solution

    players = TABLES[deal % len(TABLES)]
    seating, seat = [RIVALS[deal % len(RIVALS)]] * players, deal // len(TABLES) % players
    seating[seat] = Watcher
    game = cluesat.simulate(SEED + 1, seating, deal=deal, board=board)
    return [(stakes, signs, stakes.envelope == game.envelope) for stakes, signs in turns], game.winner == seat + 1


def fit_prospects(games, weights):
    """Longstaff and Schwartz's method: regress what each wait brought, given the later choices that the fit makes."""
    for _ in range(6):
        rows, wins = [], 0
        for turns, proved in games:
            value, reached = float(proved), proved
            for stakes, signs, right in reversed(turns):
                if reached:
                    rows.append([*signs, stakes.chance, value])
                later = stakes.survival[0] * (stakes.chance + (1 - stakes.chance) * logistic(signs @ weights))
                value, reached = float(right) if stakes.chance > later else value, True
            wins += value
        rows = np.array(rows)
        weights = regress(rows[:, :-2], rows[:, -1], rows[:, -2])
    print(f"{len(games)} games, {wins / len(games):.1%} won", flush=True)
    return weights


def save(board, figures):
    fitted = json.loads(FITTED.read_text()) if FITTED.exists() else {}
    part = fitted.setdefault("board" if board else "plain", {})
    part |= {
        name: np.vectorize(lambda x: float(f"{x:.3g}"))(np.array(rows, float)).tolist()
        for name, rows in figures.items()
    }
    parts = (
        ",\n".join(f'  "{name}": {json.dumps(rows)}'.replace("], [", "],\n    [") for name, rows in p.items())
        for p in fitted.values()
    )
    FITTED.write_text(
        "{\n" + ",\n".join(f' "{name}": {{\n{p}\n }}' for name, p in zip(fitted, parts, strict=True)) + "\n}\n"
    )
    habits.cache_clear()


if __name__ == "__main__":
    for board in (False, True):
        if ("board" if board else "plain") in sys.argv or not sys.argv[1:]:
            save(board, fit_habits(board))
            for count in RACE_GAMES[board]:
                games = in_parallel(partial(wait_and_see, board), range(1, count + 1))
                save(board, {"prospects": fit_prospects(games, habits(board).prospects)})
