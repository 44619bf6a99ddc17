"""This module models how opponents choose the cards of their questions.

Each card of a question is a choice among the cards of its category. A habit is one way to make that choice: it names
the same card as last time, or else picks a card by its standing in the asker's notebook and by who has named it. A
style is a mixture of habits. Nobody's style is known, so Bayes' rule weighs each by how well it explains their play.
`benchmarks/strategy/fit_expert.py` fits the numbers, and `fitted.json` keeps them.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from cluesat.counting.deals import Indices
from cluesat.model.cards import USUAL_CATEGORIES
from cluesat.strategy.minds import HANDS, SLOTS, Masks, Minds, Truths, only_where

Numbers = np.typing.NDArray[Any]


class Standings(NamedTuple):
    """The cards, sorted by how they stand in a player's notebook. Every card is in just one of these sets.

    A category is solved once the player knows its card in the envelope, and is open until then. A candidate is a card
    of an open category that may be in the envelope.
    """

    own: Masks
    """The player's own cards in an open category, if the question has named none of their own so far."""
    second_own: Masks
    """The same cards, if it has named one. `third_own` is for when it has named two."""
    third_own: Masks
    own_in_solved: Masks
    seen: Masks
    """The cards that they have been shown, in an open category."""
    seen_in_solved: Masks
    deduced: Masks
    """The cards of an open category that they know to be out of the envelope, but have never seen."""
    deduced_in_solved: Masks
    answer: Masks
    """The envelope's card in a solved category."""
    level: Masks
    """All the candidates, if each could be in the same number of hands. Otherwise they are in the next three sets."""
    vaguest: Masks
    """The candidates that could be in the most hands."""
    sharpest: Masks
    """The candidates that could be in the fewest hands."""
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

    offered: Numbers
    """How many cards there are of each kind."""
    named: Indices
    """The kind of the card that was named."""
    last: Indices
    """The standing of the card that this player named last time, or NO_LAST_CARD."""
    is_repeat: Truths
    """Whether the player named this card last time too."""
    size: Numbers
    """How many cards the category has."""


def choices_in(minds: Minds, mind: int, named: int, last_named: int, mentions: Mentions) -> list[CardChoice]:
    """Describe the choice of each card of a question, in the order of the categories.

    `named` is the set of its cards, and `last_named` is the set that the same player named last time.
    """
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
    """Return, for each deal, the index of the standing that has this card."""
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
    # Count the hands for every card at once, in binary. Each digit is a set of cards, and the lowest comes first.
    digits = [np.zeros_like(may_hold[0]) for _ in range(len(may_hold).bit_length())]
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


# Habits


SLIP = 0.01
"""The chance that a player names a card at random. It keeps every deal's weight above 0, whatever they do."""


class Habits(NamedTuple):
    """The fitted habits, with one row for each."""

    preferences: Numbers
    """The weight of a card, by its standing."""
    mention_factors: Numbers
    """A factor on that weight, by who has named the card."""
    repeat_rates: Numbers
    """The chance of simply naming the last card again, by its standing. The column for NO_LAST_CARD is 0."""


class ChoiceChances(NamedTuple):
    """The chance that a card is named as a repeat, as a pick and as a slip, for each habit and deal."""

    repeated: Numbers
    picked: Numbers
    slipped: Numbers

    @property
    def chance(self) -> Numbers:
        """The chance that the card is named for any of these reasons."""
        found: Numbers = self.picked + (self.repeated + self.slipped)
        return found


def weights_of_kinds(habits: Habits) -> Numbers:
    """Return the weight that each habit gives to each kind of card."""
    found: Numbers = (habits.mention_factors[:, :, None] * habits.preferences[:, None, :]).reshape(
        len(habits.preferences), -1
    )
    return found


def chances_of_choice(choice: CardChoice, habits: Habits) -> ChoiceChances:
    """Return the chance that each habit makes this choice.

    A repeat that a habit expects has about the same chance in every deal, and so is little evidence.
    """
    weights = weights_of_kinds(habits)
    repeat_rates = habits.repeat_rates.take(choice.last, axis=1)
    picked = weights.take(choice.named, axis=1)
    picked /= weights @ choice.offered
    picked *= 1 - repeat_rates
    repeated = np.where(choice.is_repeat, repeat_rates, 0) if choice.is_repeat.any() else np.zeros((1, 1), np.float32)
    return ChoiceChances(repeated, picked, SLIP / choice.size)


# Styles


SAME_STYLE = 0.5
"""The prior chance that all the opponents share one style."""
MIN_LIKELIHOOD = 1e-9
"""A floor on a habit's likelihood, as a fraction of the best habit's, so that products do not underflow."""


class Styles(NamedTuple):
    """The fitted styles of play, either for games with a board or for games without one."""

    shares: Numbers
    """The prior chance of each style."""
    habits: Numbers
    """The chance that a style has a habit, indexed by category, style and habit."""
    delay_rate: Numbers
    """The chance that a player does not accuse as soon as `Minds` finds that they could know the envelope."""
    pace: Numbers
    """The log of the style's wins per turn, relative to the average. A quick style is above 0."""


class Evidence(NamedTuple):
    """What each opponent's play says about their style, in each deal."""

    questions: Numbers
    """How many times likelier their choices were than random ones, indexed by opponent, category, habit and deal."""
    delayed: Truths
    """Whether they could have known the envelope and did not accuse, indexed by opponent and deal."""
    turns: Numbers


class _StylePosterior(NamedTuple):
    """The result of weighing one set of styles against the opponents' play."""

    log_chance: Numbers
    """The log likelihood of all the opponents' play, in each deal."""
    styles: Numbers
    """The chance of each style, by opponent, style and deal."""


class Traits(NamedTuple):
    """What to expect of the opponents, in each deal."""

    log_chance: Numbers
    """The log likelihood of all the opponents' play."""
    pace: Numbers
    """The expected pace, indexed by opponent and deal."""
    turns: Numbers
    """How many turns each opponent has taken without winning."""
    board: Numbers
    """The chance that the game has a board."""


def traits_from(evidence: Evidence, settings: Sequence[tuple[bool, Styles]]) -> Traits:
    """Infer the opponents' traits from their play.

    Each setting says whether there is a board, and gives the styles of such games. The settings start equally likely.
    """
    best = evidence.questions.max(axis=2, keepdims=True)
    by_habit = np.maximum(evidence.questions / best, MIN_LIKELIHOOD)
    posteriors = [_style_posterior(by_habit, evidence.delayed, styles) for _, styles in settings]
    log_chances = np.array([posterior.log_chance for posterior in posteriors])
    total = np.logaddexp.reduce(log_chances)

    pace = np.zeros(evidence.delayed.shape, np.float32)
    board = np.zeros_like(pace[0])
    for (has_board, styles), posterior in zip(settings, posteriors, strict=True):
        share = np.exp(posterior.log_chance - total).astype(np.float32)
        pace += share * (styles.pace @ posterior.styles)
        board += share if has_board else 0
    return Traits(total + np.log(best).sum(axis=(0, 1, 2), dtype=float), pace, evidence.turns, board)


def _style_posterior(by_habit: Numbers, delayed: Truths, styles: Styles) -> _StylePosterior:
    """Weigh the styles, allowing that the opponents share one style or that each has their own."""
    by_style = (styles.habits @ by_habit).prod(axis=1)
    if delayed.any():
        by_style *= np.where(delayed[:, None], styles.delay_rate[:, None], 1)
    shares = styles.shares[:, None]
    each_alone = (styles.shares @ by_style)[:, None]
    by_style /= each_alone  # The likelihood is now 1 for opponents whose styles are independent.

    alike = SAME_STYLE * shares * by_style.prod(axis=0)
    total = (1 - SAME_STYLE) + alike.sum(axis=0)
    chances = ((1 - SAME_STYLE) * shares * by_style + alike) / total
    return _StylePosterior(np.log(total) + np.log(each_alone).sum(axis=(0, 1), dtype=float), chances)


# Logistic models


Features = Mapping[str, Numbers | float]


def chance_from(features: Features, weights: Mapping[str, float]) -> Numbers:
    """Evaluate a logistic model, given its features and its weights by name."""
    score = sum(weight * features[name] for name, weight in weights.items())
    return logistic(np.asarray(score))


def logistic(score: Numbers) -> Numbers:
    """Return the logistic function, computed from the hyperbolic tangent, which cannot overflow."""
    found: Numbers = 0.5 + 0.5 * np.tanh(0.5 * score)
    return found


# The fitted numbers


FILE = Path(__file__).with_name("fitted.json")

Weights = dict[str, float]


class HabitRecord(msgspec.Struct):
    """One row of `Habits`, as `fitted.json` stores it."""

    preferences: Weights
    mention_factors: Weights
    repeat_rates: Weights


class StyleRecord(msgspec.Struct):
    """One of the `Styles`, as `fitted.json` stores it."""

    share: float
    delay_rate: float
    pace: float
    habits: dict[str, Weights]
    """The chance of each habit, by category and then by the habit's name."""


class Calibration(msgspec.Struct):
    """The settings that decide how strongly the opponents' play moves a belief away from the exact odds."""

    power: float
    """The likelihood of the play is raised to this power. A power below 1 weakens the evidence."""
    exact_share: float
    """The share of the exact odds that is mixed into every belief."""


class FittedNumbers(msgspec.Struct):
    """The contents of `fitted.json`."""

    habits: dict[str, dict[str, HabitRecord]]
    """The habits of asking, by category and name."""
    accusing: dict[str, HabitRecord]
    """The one habit of accusing, by category."""
    styles_without_board: dict[str, StyleRecord]
    styles_on_board: dict[str, StyleRecord]
    calibration: Calibration
    next_turn: Weights
    """The weights of `race.threat_features` for a win on the next turn. `turn_after` is for the turn after that."""
    turn_after: Weights
    prospects: Weights
    """The weights of `race.waiting_features`."""


class Model(NamedTuple):
    """The fitted numbers, with their tables as arrays."""

    record: FittedNumbers
    asking: list[Habits]
    """The habits for each category."""
    accusing: list[Habits]
    styles: dict[bool, Styles]
    """The styles, by whether there is a board."""


@cache
def fitted() -> Model:
    """Load the model from `fitted.json`."""
    return model_of(msgspec.json.decode(FILE.read_bytes(), type=FittedNumbers))


def model_of(record: FittedNumbers) -> Model:
    """Turn the stored numbers into arrays."""
    names = list(record.habits[USUAL_CATEGORIES[0]])
    return Model(
        record,
        asking=[_habits([record.habits[category][name] for name in names]) for category in USUAL_CATEGORIES],
        accusing=[_habits([record.accusing[category]]) for category in USUAL_CATEGORIES],
        styles={
            False: _styles(list(record.styles_without_board.values()), names),
            True: _styles(list(record.styles_on_board.values()), names),
        },
    )


def _habits(records: Sequence[HabitRecord]) -> Habits:
    return Habits(
        preferences=_table((habit.preferences for habit in records), STANDINGS),
        mention_factors=_table((habit.mention_factors for habit in records), MENTIONS),
        repeat_rates=_table((habit.repeat_rates for habit in records), (*STANDINGS, "no last card")),
    )


def _styles(records: Sequence[StyleRecord], habit_names: Sequence[str]) -> Styles:
    habits = [_table((style.habits[category] for style in records), habit_names) for category in USUAL_CATEGORIES]
    return Styles(
        shares=np.array([style.share for style in records], np.float32),
        habits=np.array(habits),
        delay_rate=np.array([style.delay_rate for style in records], np.float32),
        pace=np.array([style.pace for style in records], np.float32),
    )


def _table(rows: Iterable[Mapping[str, float]], columns: Sequence[str]) -> Numbers:
    """Return rows of named values as an array, with 0 for whatever a row leaves out."""
    return np.array([[row.get(column, 0) for column in columns] for row in rows], np.float32)
