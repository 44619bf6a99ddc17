"""This module treats the game as a race, and scores each choice by the chance of winning first.

Two fitted logistic models do the estimating. One gives each opponent's chance of winning on their next two turns, and
the other gives this seat's chance of winning if it waits. EXPERT accuses when its likeliest envelope is the better bet.
Both take the table's pace from how the opponents ask, and from the rounds in which nobody has won.

To choose a question, it scores every question on a few deals, and the best of them again on all the deals. For those,
it also allows for what the opponents would learn from the answer.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Floats, Indices
from cluesat.deduction.notebook import Notebook
from cluesat.model.cards import ROOM, Cards
from cluesat.strategy.advice import wasted_questions
from cluesat.strategy.beliefs import Beliefs
from cluesat.strategy.minds import HANDS, SLOTS, Masks, Minds, Truths, solved, union
from cluesat.strategy.scores import all_suggestions, among, cards_named, in_any_room, outcomes, promise
from cluesat.strategy.styles import Features, Numbers, Traits, chance_from, fitted

# Threats


_BITS = np.log2(np.arange(1, 66, dtype=np.float32))
"""The bits of doubt in a category, indexed by its number of wrong candidates."""


class Threats(NamedTuple):
    """Each opponent's chance of winning on their next turn and on the one after, indexed by opponent and deal."""

    next_turn: Numbers
    """The chance of winning on the next turn, if the game lasts until then."""
    turn_after: Numbers


def threats_of(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Threats:
    """Return the opponents' chances of winning soon, as they stand at the end of this seat's turn."""
    features = threat_features(minds, doubts, traits, playing)
    record = fitted().record
    chances = (chance_from(features, weights) for weights in (record.next_turn, record.turn_after))
    return Threats(*(np.where(playing[:, None], chance, 0) for chance in chances))


def threat_features(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Features:
    """Return the features from which the model estimates how soon each opponent will finish."""
    wrong_candidates = doubts[..., SLOTS, :]
    hands = doubts[..., HANDS, :]
    other_hands = max(1, hands.shape[-2] - 1)
    wrong_counts = np.bitwise_count(wrong_candidates)
    bits = _BITS.take(wrong_counts).sum(axis=-2)

    # For each category, count the hands that the opponent thinks may hold the envelope's card.
    hiding_places = _count(np.bitwise_count(hands[..., None, :, :] & minds.held[SLOTS, None]))
    hidden = _count(hiding_places) / np.float32(other_hands)
    wrong_places = _count(np.bitwise_count(hands & union(wrong_candidates)[..., None, :]))
    vagueness = wrong_places / (np.float32(other_hands) * (1 + _count(wrong_counts)))

    turns_before = (playing.cumsum() - 1).astype(np.float32)[:, None]
    rounds = traits.turns / 4
    return {
        "always": 1,
        "bits": bits,
        "bits_squared": bits * bits / 8,
        "open_categories": _count(wrong_counts > 0).astype(np.float32),
        "hidden": hidden,
        "vagueness": vagueness,
        "turns_before": turns_before,
        "crowd": other_hands - 3,
        "solved": solved(doubts).astype(np.float32),
        "rounds": rounds,
        "rounds_by_bits": rounds * bits / 3,
        "rounds_by_pace": rounds * traits.pace,
        "pace": traits.pace,
        "pace_by_bits": traits.pace * bits / 3,
        "pace_if_hidden": traits.pace * hidden,
        "board": traits.board,
    }


def _count(numbers: Numbers) -> Numbers:
    """Sum over the last axis but one, in the smallest type that holds the result, which is quicker."""
    found: Numbers = numbers.sum(axis=-2, dtype=np.uint16 if numbers.shape[-2] > 3 else np.uint8)
    return found


# Accusing and asking


FEW_DEALS = 300
"""The number of deals on which every question is scored."""
SHORTLIST = 12
"""The number of questions that are scored again, on all the deals and with what the opponents would learn."""
WITHOUT_GUESSING = 0.8
"""A factor on the chance of winning by waiting, for a player who accuses only with proof."""
WORTH_OF_A_BIT = 0.002
"""A small penalty for each bit of doubt that is left, which breaks ties between questions."""


class RacePosition(NamedTuple):
    """The state of the race as this seat's turn ends. A field may have an entry for each answer to a question."""

    chance: Numbers
    """The chance that the likeliest envelope is the true one."""
    bits: Numbers
    """The entropy of the envelope."""
    one_more_turn: Numbers
    """The chance that no opponent wins before this seat's next turn."""
    and_another: Numbers
    """The chance that no opponent wins in the round after that."""


class Stakes(NamedTuple):
    """The choice between accusing the likeliest `envelope` now and waiting."""

    envelope: Cards
    position: RacePosition
    waiting: float
    """The chance of winning by waiting."""

    @property
    def accuse(self) -> bool:
        """Whether accusing is the better bet."""
        return bool(self.position.chance > self.waiting)


def threats(beliefs: Beliefs) -> Threats:
    """Return the opponents' chances of winning soon, given what they know now."""
    return threats_of(beliefs.minds, beliefs.minds.doubts, beliefs.traits, beliefs.playing)


def survival_chances(threats: Threats) -> list[Numbers]:
    """Return, for each deal, the chance that nobody wins in the next round, and that nobody does in the one after."""
    return [(1 - chances).prod(axis=-2) for chances in threats]


def stakes(beliefs: Beliefs) -> Stakes:
    """Compare accusing now with waiting."""
    ((envelope, chance),) = beliefs.envelopes(1)
    survival = [np.minimum(1, chances @ beliefs.weights) for chances in survival_chances(threats(beliefs))]
    position = RacePosition(np.asarray(chance), np.asarray(beliefs.bits), *survival)
    return Stakes(envelope, position, float(waiting(beliefs, position)))


def waiting_features(beliefs: Beliefs, position: RacePosition) -> Features:
    """Return the features from which the model estimates whether waiting would bring the win."""
    chance, bits, one_more_turn, and_another = position
    board = float(beliefs.traits.board @ beliefs.weights)
    pace = float(beliefs.traits.pace[beliefs.not_dummies].mean(axis=0) @ beliefs.weights)
    rounds = float(beliefs.traits.turns[beliefs.not_dummies, 0].mean()) / 4
    return {
        "always": 1,
        "rounds": rounds,
        "rounds_by_bits": rounds * bits / 3,
        "rounds_by_pace": rounds * pace,
        "bits": bits,
        "bits_squared": bits * bits / 8,
        "chance": chance,
        "one_more_turn": one_more_turn,
        "and_another": and_another,
        "and_another_by_bits": and_another * bits / 3,
        "pace": pace,
        "pace_by_bits": pace * bits / 3,
        "crowd": float(np.log(max(1, beliefs.playing.sum()) / 3)),
        "board": board,
        "board_by_bits": board * bits / 3,
    }


def waiting(beliefs: Beliefs, position: RacePosition) -> Numbers:
    """Return the chance of winning without accusing now. Another turn is worth at least the present guess."""
    is_a_race = beliefs.playing.any()
    wins_later = chance_from(waiting_features(beliefs, position), beliefs.model.record.prospects) if is_a_race else 1
    found: Numbers = position.one_more_turn * (position.chance + (1 - position.chance) * wins_later)
    return found


class PossibleAnswers(NamedTuple):
    """Every answer that any of some suggestions may get, with its chance and the position that it leads to."""

    suggestion: Indices
    chance: Floats
    position: RacePosition

    def mean(self, values: Numbers) -> Floats:
        """Return the mean of a figure over the answers to each suggestion."""
        return np.asarray(np.bincount(self.suggestion, self.chance * values), float)


def answers_to(beliefs: Beliefs, suggestions: Indices, weights: Floats, overheard: bool) -> PossibleAnswers:
    """List the answers that the suggestions may get.

    With `overheard`, the positions allow for what the opponents learn from each answer, which is slow.
    """
    found = outcomes(beliefs.deals, weights, beliefs.layout, beliefs.me, suggestions, beliefs.gone)
    replies = found.replies
    answer = replies.suggestion * replies.kinds + replies.seen
    chances = np.bincount(answer, found.chance)
    possible = np.flatnonzero(chances)

    def mean_given_answer(values: Numbers) -> Numbers:
        means: Numbers = np.bincount(answer, found.chance * values)[possible] / chances[possible]
        return means

    of_envelope = found.joint_chance / found.answer_chance
    of_likeliest = np.zeros(len(chances))
    np.maximum.at(of_likeliest, answer, of_envelope)
    minds = beliefs.minds
    doubts = minds.doubts_after(suggestions, beliefs.gone) if overheard else minds.doubts
    entries = replies.suggestion * len(weights) + replies.deal if overheard else replies.deal
    lasts = survival_chances(threats_of(minds, doubts, beliefs.traits, beliefs.playing))
    survival = [mean_given_answer(chances.take(entries)) for chances in lasts]
    position = RacePosition(of_likeliest[possible], mean_given_answer(-np.log2(of_envelope)), *survival)
    return PossibleAnswers(possible // replies.kinds, np.asarray(chances[possible], float), position)


def question_values(beliefs: Beliefs, suggestions: Indices, guessing: bool, overheard: bool = False) -> Floats:
    """Estimate the chance of winning after each suggestion, by accusing or by waiting."""
    # A proof must rule out the unlikely deals too, so without guessing they count for more.
    weights = beliefs.weights if guessing else np.sqrt(beliefs.weights) / np.sqrt(beliefs.weights).sum()
    answers = answers_to(beliefs, suggestions, weights, overheard)
    position = answers.position
    later = waiting(beliefs, position)
    is_proved = position.chance > 1 - 1e-9
    values = np.maximum(position.chance, later) if guessing else np.where(is_proved, 1, WITHOUT_GUESSING * later)
    return answers.mean(values - WORTH_OF_A_BIT * position.bits)


class Shortlist(NamedTuple):
    """The best few questions, with their scores."""

    questions: Indices
    worth: Floats
    """The estimated chance of winning after each question, if the opponents learned nothing from the answer."""
    leak: Floats
    """The part of that chance which is lost to what they do learn."""

    @property
    def values(self) -> Floats:
        return self.worth - self.leak


def shortlist(beliefs: Beliefs, rooms: Sequence[str], guessing: bool) -> Shortlist:
    """Find the best few questions.

    If any questions are sure to teach something, only those are tried, so that every game ends.
    """
    notebook = beliefs.notebook
    suggestions = in_any_room(partial(all_suggestions, beliefs.layout.table), rooms)
    promises = promise(notebook.view, beliefs.me, suggestions, beliefs.gone)
    promises[np.isin(suggestions, _spare_cards(notebook, is_room_given=bool(rooms))).any(axis=1)] = -2
    promises[among(suggestions, wasted_questions(notebook), notebook.deck)] = -1
    guessing = guessing and bool(beliefs.playing.any())
    is_worth_trying = promises >= min(1, promises.max())
    tried = suggestions[is_worth_trying]
    tie_breaks = 1e-6 * promises[is_worth_trying]

    few = beliefs.thinned(FEW_DEALS)
    rough_worth = question_values(few, tried, guessing)
    best = np.argsort(-(rough_worth + tie_breaks), kind="stable")[:SHORTLIST]
    worth = question_values(beliefs, tried[best], guessing) + tie_breaks[best]
    leak = rough_worth[best] - question_values(few, tried[best], guessing, overheard=True)
    return Shortlist(tried[best], worth, leak)


def _spare_cards(notebook: Notebook, is_room_given: bool) -> list[int]:
    """Return the asker's own cards that need not be tried, since one card of theirs in a category stands for all."""
    deck = notebook.deck
    free_choices = deck.categories[: ROOM if is_room_given else None]
    own_by_category = ([card for card in cards if card in notebook.hand] for cards in free_choices)
    return [deck.index[card] for own in own_by_category for card in own[1:]]


def best_question(beliefs: Beliefs, rooms: Sequence[str], guessing: bool) -> Cards:
    """Return the question that gives the best chance of winning. It must name one of `rooms`, if there are any."""
    best = shortlist(beliefs, rooms, guessing)
    return cards_named(best.questions[best.values.argmax()], beliefs.notebook.deck)
