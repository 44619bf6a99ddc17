"""A model of how opponents choose the cards of their questions.

A habit is one way to choose a card, and a style is a mixture of habits. Nobody's style is known, so each is weighed by
how well it explains their play. `benchmarks/strategy/fit_expert.py` fits the numbers, and `fitted.json` keeps them.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from cluesat.counting.deals import Indices
from cluesat.model.cards import CATEGORIES
from cluesat.strategy.minds import HANDS, SLOTS, Masks, Minds, Truths, only_where

# Each card of a question is a choice among the cards that its asker could have named.


Figures = np.typing.NDArray[Any]


class Standings(NamedTuple):
    """The cards, sorted by how they stand in a player's notebook. Every card is in just one of these sets.

    A category is solved once the player knows its card in the envelope.
    """

    own: Masks
    """In an open category, when the question has no card of their own so far."""
    second_own: Masks
    third_own: Masks
    own_in_solved: Masks
    seen: Masks
    seen_in_solved: Masks
    deduced: Masks
    """To be out of the envelope, though never seen."""
    deduced_in_solved: Masks
    answer: Masks
    level: Masks
    """Candidates for the envelope, when as many hands may hold each."""
    vaguest: Masks
    """Otherwise, the candidates that the most hands may hold."""
    sharpest: Masks
    """And the fewest."""
    middling: Masks


class Mentions(NamedTuple):
    """Who has named each card so far, which everyone knows. Every card is in just one of these sets."""

    by_nobody: int
    by_the_asker: int
    just_before: int
    by_others: int


STANDINGS = Standings._fields
MENTIONS = Mentions._fields
NO_LAST_CARD = len(STANDINGS)


class CardChoice(NamedTuple):
    """One card of one question, in each deal. A kind of card is a mention together with a standing."""

    offered: Figures
    """How many cards there are of each kind."""
    named: Indices
    """The kind of the card that was named."""
    last: Indices
    """The standing of the card that this player named last time, or NO_LAST_CARD."""
    is_repeat: Truths
    size: Figures
    """How many cards the category has."""


def choices_in(minds: Minds, mind: int, named: int, last_named: int, mentions: Mentions) -> list[CardChoice]:
    """Return a choice for each card in `named`, in the order of the categories. It and `last_named` are card sets."""
    standings = np.array(_standings(minds, mind, minds.mask(named)))
    mentioned = np.array(mentions, minds.mask)[:, None, None]
    found = []
    for number, category in enumerate(minds.categories[:, 0].tolist()):
        cards = standings[:, number]
        card = named & category
        if not card:
            continue
        last_card = last_named & category
        offered = np.bitwise_count(mentioned & cards).reshape(-1, cards.shape[-1]).astype(np.float32)
        mention = next(at for at, some in enumerate(mentions) if some & card)
        kind = mention * len(STANDINGS) + _standing_of(card, cards)
        last = _standing_of(last_card, cards) if last_card else np.full(1, NO_LAST_CARD)
        is_repeat = np.full(1, card == last_card)
        found.append(CardChoice(offered, kind, last, is_repeat, np.full(1, category.bit_count(), np.float32)))
    return found


def _standing_of(card: int, standings: Masks) -> Indices:
    has_it = ((standings & standings.dtype.type(card)) != 0).view(np.uint8)
    numbers = np.arange(len(standings), dtype=np.uint8)[:, None]
    found: Indices = (numbers * has_it).max(axis=0).astype(np.intp)
    return found


def _standings(minds: Minds, mind: int, named: Any) -> Standings:
    """Return how the cards stand, indexed by category and deal."""
    doubts = minds.doubts[mind]
    seat = minds.seats[mind]
    in_open = only_where(doubts[SLOTS] != 0, minds.categories)
    in_solved = minds.categories & ~in_open
    own = minds.held[seat]
    seen = minds.seen[mind]
    possible = doubts[SLOTS] | minds.held[SLOTS]
    deduced = ~(possible | own | seen)

    is_own = (own & named & minds.categories) != 0
    own_so_far = np.zeros(is_own.shape, np.uint8)
    own_so_far[1:] += is_own[0]
    own_so_far[2:] += is_own[1]

    candidates = possible & in_open
    may_hold = np.delete((doubts | minds.held)[HANDS], seat, axis=0)
    vaguest, sharpest = _extremes(candidates, may_hold)
    return Standings(
        own=only_where(own_so_far == 0, own & in_open),
        second_own=only_where(own_so_far == 1, own & in_open),
        third_own=only_where(own_so_far == 2, own & in_open),
        own_in_solved=own & in_solved,
        seen=seen & in_open,
        seen_in_solved=seen & in_solved,
        deduced=deduced & in_open,
        deduced_in_solved=deduced & in_solved,
        answer=possible & in_solved,
        level=vaguest & sharpest,
        vaguest=vaguest & ~sharpest,
        sharpest=sharpest & ~vaguest,
        middling=candidates & ~(vaguest | sharpest),
    )


def _extremes(candidates: Masks, may_hold: Masks) -> tuple[Masks, Masks]:
    """Return the candidates that the most hands may hold, and those that the fewest may."""
    digits = [np.zeros_like(may_hold[0]) for _ in range(len(may_hold).bit_length())]
    """Each card's count of hands, in binary: a set of cards for each digit, lowest first."""
    for carried in may_hold:
        for place, digit in enumerate(digits):
            digits[place] = digit ^ carried
            carried = digit & carried
    most = fewest = candidates
    for digit in reversed(digits):
        most = _preferring(digit, most)
        fewest = _preferring(~digit, fewest)
    return most, fewest


def _preferring(preferred: Masks, cards: Masks) -> Masks:
    """Return those of the cards that are preferred, or all of them if none is."""
    some = cards & preferred
    found: Masks = some | only_where(some == 0, cards)
    return found


# A habit is one way to choose a card of a category: name the last one again, or else pick by liking.


SLIP = 0.01
"""Anyone may name any card. This keeps every deal's weight above 0, whatever the opponents do."""


class Habits(NamedTuple):
    """The fitted habits, with one row for each."""

    likes: Figures
    """How much it likes a card, by its standing."""
    echoes: Figures
    """What that is multiplied by, by who has named the card."""
    again: Figures
    """The chance of naming the last card again without a thought, by its standing. The last column is 0."""


class Ways(NamedTuple):
    """The chance of a choice by each of the ways to make it, for each habit and deal."""

    repeated: Figures
    picked: Figures
    slipped: Figures

    @property
    def chance(self) -> Figures:
        found: Figures = self.picked + (self.repeated + self.slipped)
        return found


def liking_of_kinds(habits: Habits) -> Figures:
    found: Figures = (habits.echoes[:, :, None] * habits.likes[:, None, :]).reshape(len(habits.likes), -1)
    return found


def ways_to(choice: CardChoice, habits: Habits) -> Ways:
    """Return the chances of a choice by each way to make it.

    A repeat that a habit expects has about the same chance in every deal, and so is little evidence.
    """
    liking = liking_of_kinds(habits)
    again = habits.again.take(choice.last, axis=1)
    picked = liking.take(choice.named, axis=1)
    picked /= liking @ choice.offered
    picked *= 1 - again
    repeated = np.where(choice.is_repeat, again, 0) if choice.is_repeat.any() else np.zeros((1, 1), np.float32)
    return Ways(repeated, picked, SLIP / choice.size)


# A style is a kind of player: for each category, how likely each habit is. Nobody's is given, so all are weighed.


ALIKE = 0.5
"""The chance, before any evidence, that all the opponents have one style."""
LEAST_FIT = 1e-9
"""Of a habit, beside the one that fits best. Less would underflow."""


class Styles(NamedTuple):
    """The fitted styles of play, either for games with a board or for games without one."""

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


class _StylePosterior(NamedTuple):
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
    """Infer the opponents' traits from their play.

    Each setting says whether there is a board, and gives the styles of such games. The settings start equally likely.
    """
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


def _verdict(by_habit: Figures, dawdled: Truths, styles: Styles) -> _StylePosterior:
    """Weigh the styles, allowing that the opponents share one style or that each has their own."""
    by_style = (styles.habits @ by_habit).prod(axis=1)
    if dawdled.any():
        by_style *= np.where(dawdled[:, None], styles.dawdling[:, None], 1)
    shares = styles.shares[:, None]
    each_alone = (styles.shares @ by_style)[:, None]
    by_style /= each_alone  # So that, had each their own style, the play's chance would now be 1.

    alike = ALIKE * shares * by_style.prod(axis=0)
    total = (1 - ALIKE) + alike.sum(axis=0)
    chances = ((1 - ALIKE) * shares * by_style + alike) / total
    return _StylePosterior(np.log(total) + np.log(each_alone).sum(axis=(0, 1), dtype=float), chances)


# Logistic models


Signs = Mapping[str, Figures | float]


def chance_from(signs: Signs, weights: Mapping[str, float]) -> Figures:
    score = sum(weight * signs[name] for name, weight in weights.items())
    return logistic(np.asarray(score))


def logistic(score: Figures) -> Figures:
    """Return the logistic function, computed from the hyperbolic tangent, which cannot overflow."""
    found: Figures = 0.5 + 0.5 * np.tanh(0.5 * score)
    return found


FILE = Path(__file__).with_name("fitted.json")

Weights = dict[str, float]


class HabitRecord(msgspec.Struct):
    likes: Weights
    echoes: Weights
    again: Weights


class StyleRecord(msgspec.Struct):
    share: float
    dawdling: float
    pace: float
    habits: dict[str, Weights]
    """By category, and then by the habit's name."""


class Trust(msgspec.Struct):
    """How far to trust the reading of the opponents."""

    power: float
    """That the chance of the play is raised to. Below 1, it takes two choices to say what one would."""
    exact_share: float
    """The part of a belief that is just the exact odds."""
    wariness: float = 0
    """Above 0, the quicker a style is, the likelier it is taken to be before any evidence."""


IN_PLAY = Trust(power=1, exact_share=0.005, wariness=4)
"""EXPERT's own. It beats a slow player anyway, so to take a quick one for a slow one costs more than the reverse."""


class FittedNumbers(msgspec.Struct):
    habits: dict[str, dict[str, HabitRecord]]
    """By category and name."""
    accusing: dict[str, HabitRecord]
    """By category."""
    styles_without_board: dict[str, StyleRecord]
    styles_on_board: dict[str, StyleRecord]
    caution: Trust
    """For the beliefs that people are told. It is fitted on styles that the habits were not."""
    next_turn: Weights
    """Of the signs that an opponent will win on their next turn."""
    turn_after: Weights
    prospects: Weights
    """Of the signs that another turn would bring the win."""


class Model(NamedTuple):
    """The fitted numbers, with their tables as arrays."""

    record: FittedNumbers
    asking: list[Habits]
    """By category."""
    accusing: list[Habits]
    styles: dict[bool, Styles]
    """By whether there is a board."""


@cache
def fitted() -> Model:
    return model_of(msgspec.json.decode(FILE.read_bytes(), type=FittedNumbers))


def model_of(record: FittedNumbers) -> Model:
    names = list(record.habits[CATEGORIES[0]])
    return Model(
        record,
        asking=[_habits([record.habits[category][name] for name in names]) for category in CATEGORIES],
        accusing=[_habits([record.accusing[category]]) for category in CATEGORIES],
        styles={
            False: _styles(list(record.styles_without_board.values()), names),
            True: _styles(list(record.styles_on_board.values()), names),
        },
    )


def _habits(records: Sequence[HabitRecord]) -> Habits:
    return Habits(
        likes=_table((habit.likes for habit in records), STANDINGS),
        echoes=_table((habit.echoes for habit in records), MENTIONS),
        again=_table((habit.again for habit in records), (*STANDINGS, "no last card")),
    )


def _styles(records: Sequence[StyleRecord], habit_names: Sequence[str]) -> Styles:
    habits = [_table((style.habits[category] for style in records), habit_names) for category in CATEGORIES]
    return Styles(
        shares=np.array([style.share for style in records], np.float32),
        habits=np.array(habits),
        dawdling=np.array([style.dawdling for style in records], np.float32),
        pace=np.array([style.pace for style in records], np.float32),
    )


def _table(rows: Iterable[Mapping[str, float]], columns: Sequence[str]) -> Figures:
    """Return rows of named values as an array, with 0 for whatever a row leaves out."""
    return np.array([[row.get(column, 0) for column in columns] for row in rows], np.float32)
