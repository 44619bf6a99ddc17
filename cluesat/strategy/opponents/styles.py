"""A style is a kind of player: for each category, how likely each habit is. Nobody's is given, so all are weighed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cluesat.strategy.opponents.choices import Figures
from cluesat.strategy.opponents.minds import Truths

ALIKE = 0.5
"""The chance, before any evidence, that all the opponents have one style."""
LEAST_FIT = 1e-9
"""Of a habit, beside the one that fits best. Less would underflow."""


class Styles(NamedTuple):
    """Those of games with a board, or those of games without."""

    shares: Figures
    """The chance of each, before any evidence."""
    habits: Figures
    """By category, style and habit."""
    dawdling: Figures
    """The chance that it does not accuse when the rules here first have the envelope."""
    pace: Figures
    """The log of its wins a turn, beside the usual."""

    def wary(self, wariness: float) -> "Styles":
        shares = self.shares * np.exp(wariness * self.pace)
        return self._replace(shares=shares / shares.sum())


class Play(NamedTuple):
    """The evidence about each opponent, in each deal."""

    questions: Figures
    """How many times likelier their choices were than at random, by opponent, category, habit and deal."""
    dawdled: Truths
    """By opponent and deal."""


class Verdict(NamedTuple):
    log_chance: Figures
    """Of all the play, in each deal."""
    styles: Figures
    """The chance of each style, by opponent, style and deal."""


class Traits(NamedTuple):
    """What to expect of the opponents, in each deal."""

    log_chance: Figures
    pace: Figures
    """By opponent and deal."""
    dawdling: Figures
    board: Figures
    """The chance that the game has one."""


def traits_from(play: Play, settings: Sequence[tuple[bool, Styles]]) -> Traits:
    """Each setting is whether there is a board, and the styles of such games. They start equally likely."""
    best = play.questions.max(axis=2, keepdims=True)
    by_habit = np.maximum(play.questions / best, LEAST_FIT)
    verdicts = [_verdict(by_habit, play.dawdled, styles) for _, styles in settings]
    log_chances = np.array([verdict.log_chance for verdict in verdicts])
    total = np.logaddexp.reduce(log_chances)

    pace = np.zeros(play.dawdled.shape, np.float32)
    dawdling = np.zeros_like(pace)
    board = np.zeros_like(pace[0])
    for (has_board, styles), verdict in zip(settings, verdicts, strict=True):
        share = np.exp(verdict.log_chance - total).astype(np.float32)
        pace += share * (styles.pace @ verdict.styles)
        dawdling += share * (styles.dawdling @ verdict.styles)
        board += share if has_board else 0
    return Traits(total + np.log(best).sum(axis=(0, 1, 2), dtype=float), pace, dawdling, board)


def _verdict(by_habit: Figures, dawdled: Truths, styles: Styles) -> Verdict:
    """The opponents have one style between them, or each their own."""
    by_style = (styles.habits @ by_habit).prod(axis=1)
    if dawdled.any():
        by_style *= np.where(dawdled[:, None], styles.dawdling[:, None], 1)
    shares = styles.shares[:, None]
    each_alone = (styles.shares @ by_style)[:, None]
    by_style /= each_alone  # So that, had each their own style, the play's chance would now be 1.

    alike = ALIKE * shares * by_style.prod(axis=0)
    total = (1 - ALIKE) + alike.sum(axis=0)
    chances = ((1 - ALIKE) * shares * by_style + alike) / total
    return Verdict(np.log(total) + np.log(each_alone).sum(axis=(0, 1), dtype=float), chances)
