"""The game as a race: each choice is scored by the chance of being first."""

from typing import Any, NamedTuple

import numpy as np

from cluesat.counting.deals import Floats, Indices
from cluesat.model.deck import Trio
from cluesat.model.events import cards_shown
from cluesat.strategy.fruitless import fruitless
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.opponents.habits import Figures, logistic
from cluesat.strategy.opponents.minds import solved
from cluesat.strategy.progress import promise
from cluesat.strategy.scores import all_suggestions, among, outcomes, trio_named

FEW_DEALS, MANY_DEALS, SHORTLIST = 300, 1000, 8
WITHOUT_GUESSING = 0.8
"""What is left of the prospects of a player who must wait for proof."""


class Stakes(NamedTuple):
    """A position as this seat's turn ends."""

    envelope: Trio
    chance: float
    bits: float
    survival: Floats
    """The chance of getting another turn, and then of one more."""
    waiting: float
    """The chance of winning by waiting."""

    @property
    def accuse(self) -> bool:
        return self.chance > self.waiting


def outlook(beliefs: Beliefs, chance: Any, bits: Any, survival: Any) -> Figures:
    """Signs that another turn would bring the win."""
    quick = float(beliefs.styles[:, :2].sum(axis=1).mean(axis=0) @ beliefs.weights)
    crowd = np.log(max(1, beliefs.playing.sum()) / 3)
    signs = 1, bits, bits * bits / 8, chance, survival[0], survival[1], survival[1] * bits / 3, quick, crowd
    return np.stack(np.broadcast_arrays(*signs), axis=-1)


def waiting(beliefs: Beliefs, chance: Any, bits: Any, survival: Any) -> Any:
    """Another turn is worth at least the guess that is on offer now."""
    better = logistic(outlook(beliefs, chance, bits, survival) @ beliefs.habits.prospects)
    return survival[0] * (chance + (1 - chance) * (better if beliefs.playing.any() else 1))


def _lasting(threats: Figures) -> Figures:
    found: Figures = (1 - threats).prod(axis=-2)
    return found


def stakes(beliefs: Beliefs) -> Stakes:
    envelope, chance, bits = beliefs.likeliest()
    survival = 1 - ((1 - _lasting(beliefs.threats())) @ beliefs.weights).clip(0, 1)
    return Stakes(envelope, chance, bits, survival, float(waiting(beliefs, chance, bits, survival)))


def _survival_after(beliefs: Beliefs, suggestions: Indices) -> Figures:
    """For each suggestion and deal, the chance of another turn once the onlookers have heard the answers."""
    minds, everyone = beliefs.minds, beliefs.layout.table.answering == "everyone"
    cards = (minds.kind(1) << suggestions.astype(minds.kind)).sum(axis=1, dtype=minds.kind)[:, None, None]
    doubts, heard = np.repeat(minds.doubts[None], len(suggestions), axis=0), []
    for holder in minds.seats:
        passes = minds.held[holder] & cards == 0
        doubts[:, :, holder] &= ~(cards * passes)
        heard.append(minds.clue(holder, cards))
        cards = cards if everyone else cards * passes
    return _lasting(beliefs.threats(minds.think(doubts, heard)))


def question_values(beliefs: Beliefs, suggestions: Indices, guessing: bool, leaks: bool) -> tuple[Floats, Floats]:
    """For each suggestion, the chance of winning after it, by accusing or by waiting; and the bits that it leaves."""
    weights = beliefs.weights if guessing else np.sqrt(beliefs.weights) / np.sqrt(beliefs.weights).sum()
    found = outcomes(beliefs.deals, weights, beliefs.layout, beliefs.me, suggestions)
    replies, size = found.replies, len(suggestions) * found.replies.kinds
    answers, share = replies.suggestion * replies.kinds + replies.seen, found.joint_chance / found.answer_chance
    if leaks:
        lasting = (
            _survival_after(beliefs, suggestions)
            .reshape(2, -1)
            .take(replies.suggestion * len(weights) + replies.deal, axis=1)
        )
    else:
        lasting = _lasting(beliefs.threats()).take(replies.deal, axis=1)
    chance, best = np.bincount(answers, found.chance, size), np.zeros(size)
    np.maximum.at(best, answers, share)
    real = np.flatnonzero(chance)
    chance, best = chance[real], best[real]
    bits, *survival = (np.bincount(answers, found.chance * each)[real] / chance for each in (-np.log2(share), *lasting))
    later = waiting(beliefs, best, bits, survival)
    value = np.maximum(best, later) if guessing else np.where(best > 1 - 1e-9, 1, WITHOUT_GUESSING * later)
    values, bits_left = (np.asarray(np.bincount(real // replies.kinds, chance * each), float) for each in (value, bits))
    return values, bits_left


def best_question(beliefs: Beliefs, room: str | None, guessing: bool, leaks: bool = True) -> Trio:
    """Only questions that must teach something are tried, if there are any, so that every game ends."""
    notebook = beliefs.notebook
    suggestions = all_suggestions(notebook.deck, room)
    sure = promise(notebook.view, beliefs.me, suggestions)
    sure[among(suggestions, fruitless(notebook), notebook.deck)] = -1

    def ranked(sample: Beliefs, rows: Indices, leaks: bool) -> Indices:
        values, bits = question_values(sample, suggestions[rows], guessing and any(beliefs.playing), leaks)
        return rows[np.argsort(0.002 * bits - values - 1e-6 * sure[rows], kind="stable")]

    shortlist = ranked(beliefs.thinned(FEW_DEALS), np.flatnonzero(sure >= min(1, sure.max())), False)[:SHORTLIST]
    best = ranked(beliefs.thinned(MANY_DEALS), shortlist, leaks)[0]
    return trio_named(suggestions[best], notebook.deck)


def cards_to_show(beliefs: Beliefs) -> dict[str, list[str]]:
    """For each opponent, this seat's cards: those that they have seen, then those that would help them least."""
    some, notebook = beliefs.thinned(FEW_DEALS), beliefs.notebook
    minds, hand = some.minds, notebook.hand
    shown = np.array([notebook.deck.mask([card]) for card in hand], minds.kind)[:, None, None, None]
    doubts = minds.think(minds.doubts & ~shown)
    left = np.log2(1.0 + np.bitwise_count(doubts[..., -3:, :]), dtype=float).sum(axis=-2)
    nearer = (np.maximum(some.threats(doubts)[0], solved(doubts)) - 0.05 * left) @ some.weights
    seen = cards_shown(notebook.events, notebook.me, hand)
    return {
        name: [
            card
            for *_, card in sorted(
                (card not in seen.get(name, ()), near, card) for near, card in zip(column, hand, strict=True)
            )
        ]
        for name, column in zip(beliefs.opponents, nearer.T.tolist(), strict=True)
    }
