"""The game as a race, in which each choice is scored by the chance of winning first.

Two fitted logistic models do the estimating. One gives each opponent's chance of winning on their next two turns, and
the other gives this seat's chance of winning if it waits. EXPERT accuses when its likeliest envelope is the better bet.
"""

from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Floats, Indices
from cluesat.deduction.notebook import Notebook
from cluesat.model.cards import ROOM, Trio
from cluesat.strategy.advice import wasted_questions
from cluesat.strategy.beliefs import Beliefs
from cluesat.strategy.minds import HANDS, SLOTS, Masks, Minds, Truths, solved, union
from cluesat.strategy.scores import all_suggestions, among, outcomes, promise, trio_named
from cluesat.strategy.styles import Figures, Signs, Traits, chance_from, fitted

# Threats


_BITS = np.log2(np.arange(1, 66, dtype=np.float32))
"""The bits of doubt in a category, indexed by its number of wrong candidates."""


class Threats(NamedTuple):
    """Each opponent's chance of winning on their next turn and on the one after, indexed by opponent and deal."""

    next_turn: Figures
    """The chance of winning on the next turn, if it comes."""
    turn_after: Figures


def threats_of(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Threats:
    """Return the opponents' chances of winning soon, as they stand at the end of this seat's turn."""
    signs = nearness(minds, doubts, traits, playing)
    record = fitted().record
    chances = (chance_from(signs, weights) for weights in (record.next_turn, record.turn_after))
    return Threats(*(np.where(playing[:, None], chance, 0) for chance in chances))


def nearness(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Signs:
    """Return the features from which the model estimates how soon each opponent will finish."""
    rivals = doubts[..., SLOTS, :]
    hands = doubts[..., HANDS, :]
    other_hands = max(1, hands.shape[-2] - 1)
    rival_counts = np.bitwise_count(rivals)
    bits = _BITS.take(rival_counts).sum(axis=-2)

    # By category: in how many hands the true card may still be, for all that they know.
    hiding_places = _count(np.bitwise_count(hands[..., None, :, :] & minds.held[SLOTS, None]))
    hidden = _count(hiding_places) / np.float32(other_hands)
    rivals_places = _count(np.bitwise_count(hands & union(rivals)[..., None, :]))
    vagueness = rivals_places / (np.float32(other_hands) * (1 + _count(rival_counts)))

    turns_before = (playing.cumsum() - 1).astype(np.float32)[:, None]
    is_solved = solved(doubts).astype(np.float32)
    is_room_open = (rival_counts[..., ROOM, :] > 0).astype(np.float32)
    return {
        "always": 1,
        "bits": bits,
        "bits_squared": bits * bits / 8,
        "open_categories": _count(rival_counts > 0).astype(np.float32),
        "room_open": is_room_open,
        "hidden": hidden,
        "wholly_hidden": _count(hiding_places == other_hands).astype(np.float32),
        "vagueness": vagueness,
        "turns_before": turns_before,
        "turns_before_if_hidden": turns_before * hidden / 3,
        "crowd": other_hands - 3,
        "solved": is_solved,
        "solved_but_dawdling": is_solved * traits.dawdling,
        "pace": traits.pace,
        "pace_by_bits": traits.pace * bits / 3,
        "pace_if_hidden": traits.pace * hidden,
        "board": traits.board,
        "board_if_room_open": traits.board * is_room_open,
    }


def _count(numbers: Figures) -> Figures:
    """Sum over the last axis but one, in the smallest type that holds the result, which is quicker."""
    found: Figures = numbers.sum(axis=-2, dtype=np.uint16 if numbers.shape[-2] > 3 else np.uint8)
    return found


# Every question is tried on a few deals, and the best of them again on all.
FEW_DEALS = 300
SHORTLIST = 10
FINALISTS = 5
"""For this many questions, it is also worked out what the opponents would learn from the answer."""
WITHOUT_GUESSING = 0.8
"""What is left of the prospects of a player who must wait for proof."""
WORTH_OF_A_BIT = 0.002
"""Among questions that are as likely to win, the one that leaves less doubt comes first."""


class RacePosition(NamedTuple):
    """How things stand as this seat's turn ends. Each may be an array, with an entry for each answer to a question."""

    chance: Figures
    """The chance that the likeliest envelope is the true one."""
    bits: Figures
    one_more_turn: Figures
    """The chance that no opponent wins before this seat's next turn."""
    and_another: Figures
    """The same for the round after."""


class Stakes(NamedTuple):
    envelope: Trio
    position: RacePosition
    waiting: float
    """The chance of winning by waiting."""

    @property
    def accuse(self) -> bool:
        return bool(self.position.chance > self.waiting)


def threats(beliefs: Beliefs) -> Threats:
    return threats_of(beliefs.minds, beliefs.minds.doubts, beliefs.traits, beliefs.playing)


def lasting(threats: Threats) -> list[Figures]:
    """Return, for each deal, the chance that nobody wins in the next round, and that nobody does in the one after."""
    return [(1 - chances).prod(axis=-2) for chances in threats]


def stakes(beliefs: Beliefs) -> Stakes:
    ((envelope, chance),) = beliefs.envelopes(1)
    survival = [np.minimum(1, chances @ beliefs.weights) for chances in lasting(threats(beliefs))]
    position = RacePosition(np.asarray(chance), np.asarray(beliefs.bits), *survival)
    return Stakes(envelope, position, float(waiting(beliefs, position)))


def prospects(beliefs: Beliefs, position: RacePosition) -> Signs:
    """Return the features from which the model estimates whether waiting would bring the win."""
    chance, bits, one_more_turn, and_another = position
    board = float(beliefs.traits.board @ beliefs.weights)
    pace = float(beliefs.traits.pace.mean(axis=0) @ beliefs.weights)
    return {
        "always": 1,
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


def waiting(beliefs: Beliefs, position: RacePosition) -> Figures:
    """Return the chance of winning without accusing now. Another turn is worth at least the present guess."""
    is_a_race = beliefs.playing.any()
    betters_it = chance_from(prospects(beliefs, position), beliefs.model.record.prospects) if is_a_race else 1
    found: Figures = position.one_more_turn * (position.chance + (1 - position.chance) * betters_it)
    return found


class PossibleAnswers(NamedTuple):
    """An entry for each answer that some suggestion may get."""

    suggestion: Indices
    chance: Floats
    position: RacePosition

    def mean(self, values: Figures) -> Floats:
        """Return the mean of a figure over the answers to each suggestion."""
        return np.asarray(np.bincount(self.suggestion, self.chance * values), float)


def answers_to(beliefs: Beliefs, suggestions: Indices, weights: Floats, overheard: bool) -> PossibleAnswers:
    """List the answers that the suggestions may get.

    If they are `overheard`, the opponents learn too, which is slow.
    """
    found = outcomes(beliefs.deals, weights, beliefs.layout, beliefs.me, suggestions, beliefs.gone)
    replies = found.replies
    answer = replies.suggestion * replies.kinds + replies.seen
    chances = np.bincount(answer, found.chance)
    possible = np.flatnonzero(chances)

    def mean_given_answer(values: Figures) -> Figures:
        means: Figures = np.bincount(answer, found.chance * values)[possible] / chances[possible]
        return means

    of_envelope = found.joint_chance / found.answer_chance
    of_likeliest = np.zeros(len(chances))
    np.maximum.at(of_likeliest, answer, of_envelope)
    minds = beliefs.minds
    doubts = minds.looking_on(suggestions, beliefs.gone) if overheard else minds.doubts
    entries = replies.suggestion * len(weights) + replies.deal if overheard else replies.deal
    lasts = lasting(threats_of(minds, doubts, beliefs.traits, beliefs.playing))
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
    """A few questions, with an entry for each."""

    questions: Indices
    worth: Floats
    """About the chance of winning after it, if the opponents learned nothing from the answer."""
    leak: Floats
    """How much of that is lost to what they do learn."""

    @property
    def values(self) -> Floats:
        return self.worth - self.leak


def shortlist(beliefs: Beliefs, room: str | None, guessing: bool) -> Shortlist:
    """Find the best few questions. If some must teach something, only those are tried, so that every game ends."""
    notebook = beliefs.notebook
    suggestions = all_suggestions(notebook.deck, room)
    promises = promise(notebook.view, beliefs.me, suggestions, beliefs.gone)
    promises[np.isin(suggestions, _spare_cards(notebook, room)).any(axis=1)] = -2
    promises[among(suggestions, wasted_questions(notebook), notebook.deck)] = -1
    guessing = guessing and bool(beliefs.playing.any())
    is_worth_trying = promises >= min(1, promises.max())
    tried = suggestions[is_worth_trying]
    tie_breaks = 1e-6 * promises[is_worth_trying]

    few = beliefs.thinned(FEW_DEALS)
    rough_worth = question_values(few, tried, guessing)
    good = _highest(rough_worth + tie_breaks, SHORTLIST)
    worth = question_values(beliefs, tried[good], guessing) + tie_breaks[good]
    finalists = _highest(worth, FINALISTS)
    best = good[finalists]
    leak = rough_worth[best] - question_values(few, tried[best], guessing, overheard=True)
    return Shortlist(tried[best], worth[finalists], leak)


def _highest(values: Floats, count: int) -> Indices:
    return np.argsort(-values, kind="stable")[:count]


def _spare_cards(notebook: Notebook, room: str | None) -> list[int]:
    """Return the asker's cards that need not be tried, since any of their cards in one category does as well."""
    deck = notebook.deck
    free_choices = deck.categories[: ROOM if room else None]
    own_by_category = ([card for card in cards if card in notebook.hand] for cards in free_choices)
    return [deck.index[card] for own in own_by_category for card in own[1:]]


def best_question(beliefs: Beliefs, room: str | None, guessing: bool) -> Trio:
    best = shortlist(beliefs, room, guessing)
    return trio_named(best.questions[best.values.argmax()], beliefs.notebook.deck)
