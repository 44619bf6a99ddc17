"""This script checks that EXPERT's beliefs are calibrated, against styles of play that no fit saw.

It draws docs/pictures/calibration.png. Given a real game and its envelope, it scores that game instead.

Run: python -m benchmarks.strategy.beliefs    (about three minutes on two cores)
 or: python -m benchmarks.strategy.beliefs FILE SUSPECT WEAPON ROOM
In the second form, write ? for a card that is not known.
"""

import sys
from itertools import islice
from math import log2
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import cluesat
from benchmarks.common import in_parallel, mean_and_margin
from benchmarks.strategy.fit_games import TABLE_SIZES
from benchmarks.strategy.styles import HELD_OUT
from cluesat.display.plots import GREY, Plot, _style_axes, colour_of
from cluesat.strategy.adviser import beliefs_in

SEED = 2028
GAMES = {False: 140, True: 60}
"""The games of each style, without a board and on it."""
POINTS_A_GAME = 5
BOLD = 0.4
BANDS = np.linspace(0, 1, 11)
PICTURE = Path(__file__).parents[2] / "docs/pictures/calibration.png"


class BeliefScore(NamedTuple):
    """How good the belief was at one point of a game."""

    gain: float
    """The bits that the belief gives the truth, beyond the exact odds."""
    claim: float
    """The chance that it gives its likeliest envelope."""
    right: bool


def score_belief(notebook, truth):
    """Score the belief at one position. `truth` holds the cards that are known to be in the envelope."""
    odds = cluesat.odds(notebook)
    believed = beliefs_in(odds).envelopes()

    def on_truth(envelopes):
        return sum(chance for cards, chance in envelopes if set(truth) <= set(cards))

    likeliest, claim = believed[0]
    return BeliefScore(log2(on_truth(believed) / on_truth(odds.envelopes)), claim, set(truth) <= set(likeliest))


def scores_in(case):
    """Score one seat's belief at a few random points of a game, at which it has no proof yet."""
    style, board, deal = case
    draw = Random(f"{style.__name__}/{board}/{deal}")
    players = draw.choice(TABLE_SIZES)
    game = cluesat.simulate(SEED, style, players=players, deal=deal, board=board)
    whole = game.notebook(draw.randint(1, players))
    points = [whole.at(turn) for turn in range(1, whole.turn + 1)]
    unproved = [notebook for notebook in points if not notebook.solution]
    chosen = draw.sample(unproved, min(POINTS_A_GAME, len(unproved)))
    return [score_belief(notebook, game.envelope) for notebook in chosen]


def summary(games):
    """Give the gain, and the points by which the bold claims exceed the share that is right."""

    def is_bold(score):
        return score.claim > BOLD

    gain = mean_and_margin(games, lambda score: score.gain)
    excess = 100 * np.array(mean_and_margin(games, lambda score: score.claim - score.right, is_bold))
    return "{:+.2f} ± {:.2f} | {:+.0f} ± {:.0f}".format(*gain, *excess)


def draw_claims(axes, games, name, **style):
    bands = [lambda score, low=low: low < score.claim <= low + BANDS[1] for low in BANDS[:-1]]
    claimed = [100 * mean_and_margin(games, lambda score: score.claim, band)[0] for band in bands]
    right, margins = 100 * np.transpose([mean_and_margin(games, lambda score: score.right, band) for band in bands])
    axes.errorbar(claimed, right, margins, label=name, capsize=2, linewidth=1.2, **style)


def draw(without_board, on_board):
    plot = Plot(figsize=(5.2, 4.8), layout="constrained")
    axes = _style_axes(plot.subplots(), "EXPERT's likeliest envelope", "The chance that it claims (%)", "Right (%)")
    axes.plot([0, 100], [0, 100], color=GREY, linestyle=":", label="As claimed")
    draw_claims(axes, without_board, "Without the board", color=colour_of("expert"), marker="o")
    draw_claims(axes, on_board, "On the board", color=colour_of("perfect"), marker="s", linestyle="--")
    axes.legend(frameon=False)
    PICTURE.write_bytes(plot.png(110))


def judge_on_styles():
    by_board = {False: [], True: []}
    cases = [(board, deal) for board, count in GAMES.items() for deal in range(1, count + 1)]
    all_games = iter(in_parallel(scores_in, [(style, *case) for style in HELD_OUT for case in cases]))
    for style in HELD_OUT:
        games = list(islice(all_games, len(cases)))
        for (board, _), scores in zip(cases, games, strict=True):
            by_board[board].append(scores)
        print(f"| {style.__name__} | {summary(games)} |")
    print(f"| Without a board | {summary(by_board[False])} |\n| On the board | {summary(by_board[True])} |")
    print(f"| All | {summary(by_board[False] + by_board[True])} |")
    draw(*by_board.values())


def judge_on_record(path, *cards):
    whole = cluesat.load(path)
    truth = [card for card in whole.deck.cards if card.casefold() in map(str.casefold, cards)]
    assert len(truth) == 3 - cards.count("?"), "give each card's whole name"
    points = (whole.at(turn) for turn in range(1, whole.turn + 1))
    scores = [score_belief(notebook, truth) for notebook in points if not notebook.solution]
    gain = np.mean([score.gain for score in scores])
    worst = max((score.claim for score in scores if not score.right), default=0)
    print(f"{len(scores)} points: {gain:+.2f} bits, and at most {worst:.0%} on a wrong envelope")


if __name__ == "__main__":
    if sys.argv[1:]:
        judge_on_record(*sys.argv[1:])
    else:
        judge_on_styles()
