"""Whether a belief means what it says, against styles that no fit saw. It draws docs/pictures/calibration.png.

Run: python -m benchmarks.strategy.beliefs    (about five minutes on two cores)
 or: python -m benchmarks.strategy.beliefs FILE SUSPECT WEAPON ROOM
(a real game and its envelope; ? is a card not known)
"""

import sys
from itertools import chain, product
from math import log2
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import cluesat
from benchmarks.common import in_parallel
from benchmarks.strategy.fit_games import TABLE_SIZES
from benchmarks.strategy.styles import HELD_OUT
from cluesat.display.plots import GREY, Plot, colour_of, set_out
from cluesat.strategy.adviser import beliefs_in

SEED = 2028
GAMES = 200
LOOKS = 3
"""At how many points of a game a belief is asked for."""
BOLD = 0.6
BANDS = np.linspace(0, 1, 11)
PICTURE = Path(__file__).parents[2] / "docs/pictures/calibration.png"


class Look(NamedTuple):
    gain: float
    """The bits that the belief gives the truth, beyond the exact odds."""
    claim: float
    """The chance that it gives its likeliest envelope."""
    right: bool


def look_at(notebook, truth):
    """`truth` is the cards that are known to be in the envelope."""
    odds = cluesat.odds(notebook)
    believed = beliefs_in(odds).envelopes()

    def on_truth(envelopes):
        return sum(chance for cards, chance in envelopes if set(truth) <= set(cards))

    likeliest, claim = believed[0]
    return Look(log2(on_truth(believed) / on_truth(odds.envelopes)), claim, set(truth) <= set(likeliest))


def looks_in(case):
    """At points drawn evenly from those after a question at which one seat has no proof."""
    style, board, deal = case
    draw = Random(f"{style.__name__}/{board}/{deal}")
    players = draw.choice(TABLE_SIZES)
    game = cluesat.simulate(SEED, style, players=players, deal=deal, board=board)
    whole = game.notebook(draw.randint(1, players))
    points = [whole.at(turn) for turn in range(1, whole.turn + 1)]
    unproved = [notebook for notebook in points if not notebook.solution]
    return [look_at(notebook, game.envelope) for notebook in draw.sample(unproved, min(LOOKS, len(unproved)))]


def mean_and_margin(games, value, counts=lambda look: True):
    """Over the looks that count, with a 95% margin that takes the looks of one game as one observation."""
    sums = np.array([sum(value(look) for look in looks if counts(look)) for looks in games], float)
    sizes = np.array([sum(map(counts, looks)) for looks in games])
    mean = sums.sum() / sizes.sum()
    return mean, 1.96 * np.sqrt(((sums - mean * sizes) ** 2).sum()) / sizes.sum()


def gain_in(games):
    return "{:+.2f} ± {:.2f}".format(*mean_and_margin(games, lambda look: look.gain))


def report_bold_claims(games, setting):
    def is_bold(look):
        return look.claim > BOLD

    claimed, _ = mean_and_margin(games, lambda look: look.claim, is_bold)
    right, margin = mean_and_margin(games, lambda look: look.right, is_bold)
    count = sum(map(is_bold, chain(*games)))
    print(f"{setting}: {count:,} claims above {BOLD:.0%}, of {claimed:.1%}, were right {right:.1%} ± {margin:.1%}")


def draw_claims(axes, games, name, **style):
    bands = [lambda look, low=low: low < look.claim <= low + BANDS[1] for low in BANDS[:-1]]
    claimed = [100 * mean_and_margin(games, lambda look: look.claim, band)[0] for band in bands]
    right, margins = 100 * np.transpose([mean_and_margin(games, lambda look: look.right, band) for band in bands])
    axes.errorbar(claimed, right, margins, label=name, capsize=2, linewidth=1.2, **style)


def draw(without_board, on_board):
    plot = Plot(figsize=(5.2, 4.8), layout="constrained")
    axes = set_out(plot.subplots(), "EXPERT's likeliest envelope", "The chance that it claims (%)", "Right (%)")
    axes.plot([0, 100], [0, 100], color=GREY, linestyle=":", label="As claimed")
    draw_claims(axes, without_board, "Without the board", color=colour_of("expert"), marker="o")
    draw_claims(axes, on_board, "On the board", color=colour_of("perfect"), marker="s", linestyle="--")
    axes.legend(frameon=False)
    PICTURE.write_bytes(plot.png(110))


def judge_on_styles():
    by_board = {False: [], True: []}
    for style in HELD_OUT:
        games = in_parallel(looks_in, product([style], by_board, range(1, GAMES + 1)))
        by_board[False] += games[:GAMES]
        by_board[True] += games[GAMES:]
        print(f"| {style.__name__} | {gain_in(games[:GAMES])} | {gain_in(games[GAMES:])} |", flush=True)
    print(f"| All | {gain_in(by_board[False])} | {gain_in(by_board[True])} |")
    report_bold_claims(by_board[False], "Without the board")
    report_bold_claims(by_board[True], "On the board")
    draw(*by_board.values())


def judge_on_record(path, *cards):
    whole = cluesat.load(path)
    truth = [card for card in whole.deck.cards if card.casefold() in map(str.casefold, cards)]
    assert len(truth) == 3 - cards.count("?"), "give each card's whole name"
    points = (whole.at(turn) for turn in range(1, whole.turn + 1))
    looks = [look_at(notebook, truth) for notebook in points if not notebook.solution]
    gain = np.mean([look.gain for look in looks])
    worst = max((look.claim for look in looks if not look.right), default=0)
    print(f"{len(looks)} points: {gain:+.2f} bits, and at most {worst:.0%} on a wrong envelope")


if __name__ == "__main__":
    if sys.argv[1:]:
        judge_on_record(*sys.argv[1:])
    else:
        judge_on_styles()
