"""What to ask next."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import log
from random import Random
from typing import Any

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices, envelope_numbers
from cluesat.counting.odds import Odds, layers_of
from cluesat.deduction.layout import Layout
from cluesat.deduction.notebook import Notebook, engine_of
from cluesat.errors import InputError
from cluesat.model.board import Standing
from cluesat.model.deck import Trio
from cluesat.model.events import Accusation
from cluesat.model.table import Table
from cluesat.model.words import quoted
from cluesat.notation.board import board_for, read_standing
from cluesat.notation.names import card_among
from cluesat.strategy.opponents.judgement import Belief, judge
from cluesat.strategy.progress import promise
from cluesat.strategy.routes import Move, best_move
from cluesat.strategy.scores import all_suggestions, answering_ranks, outcomes

# Every suggestion is tried on a few deals, and the shortlist again on many.
FEW_DEALS, MANY_DEALS, SHORTLIST = 1_500, 8_000, 32


@dataclass(frozen=True)
class Question:
    """A suggestion, and what to expect of it."""

    cards: Trio
    bits_left: float
    """The mean entropy of the envelope after the answer."""
    shows: dict[str, float]
    """The chance that each opponent shows a card, in answering order."""
    unanswered: float


@dataclass(frozen=True)
class Advice:
    """The best questions, best first. With the envelope proved there are none, and `accuse` names it."""

    bits_now: float
    suggestions: tuple[Question, ...]
    accuse: Trio | None = None
    exact: bool = True
    """Whether the questions were scored on every fitting deal, and not on a sample."""
    move: Move | None = None
    """Where to go, if you said where you stand. The questions are then for its room."""
    belief: Belief | None = None
    """EXPERT's judgement, which reads the opponents. All else here takes every fitting deal as equally likely."""

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat suggest --json` prints."""
        return asdict(self)

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def suggest(
    notebook: Notebook,
    room: str | None = None,
    *,
    seed: int = 1,
    top: int = 5,
    at: str | None = None,
    roll: int | None = None,
    blocked: Sequence[str] = (),
    summoned: bool = False,
) -> Advice:
    """The `top` questions that teach the most about the envelope, among those that name `room` if it is given.

    Given the room or square that you are `at`, it first chooses where to go: before the dice, or with their `roll`.
    """
    odds = Odds(notebook)
    if at is None:
        if roll is not None or blocked or summoned:
            raise InputError("roll, blocked and summoned need at: the room or square where you stand")
        return advise(odds, room, seed, top)
    if room is not None:
        raise InputError("give room to ask there, or at to be told where to go, but not both")
    return advise(odds, None, seed, top, read_standing(at, roll, blocked, summoned))


def advise(
    odds: Odds,
    room: str | None = None,
    seed: int = 1,
    top: int = 5,
    standing: Standing | None = None,
    judging: bool = True,
) -> Advice:
    notebook = odds.notebook
    engine, asker = engine_of(notebook), notebook.me
    layout, deck = engine.layout, notebook.deck
    room = None if room is None else card_among(deck, 2, room)
    suggestions = all_suggestions(deck, room)
    if not isinstance(top, int) or top < 1:
        raise InputError(f"top must be at least 1, not {quoted(top)}")
    if notebook.solution:
        return Advice(0.0, (), notebook.solution)
    if asker is None:
        raise InputError('a spectator asks no questions. For advice, the game needs "me" and "hand"')
    out = any(isinstance(event, Accusation) and event.by == asker for event in notebook.events)
    if out and standing:
        raise InputError("you accused wrongly, so you move no more")
    random = Random(f"{seed}")
    deals = layers_of(odds).sample(MANY_DEALS, random)
    exact = odds.exact and odds.deals <= MANY_DEALS

    def best(tried: Deals, among: Indices, count: int) -> tuple[Indices, Floats]:
        gains = bits_gained(tried, layout, asker, among, exact and tried is deals)
        order = np.lexsort((-promise(engine.grid, asker, among), -gains.round(9)))[:count]
        return among[order], gains[order]

    few, move = deals[random.sample(range(len(deals)), FEW_DEALS)] if len(deals) > FEW_DEALS else deals, None
    if standing:
        worth = bits_gained(few, layout, asker, suggestions, exact and few is deals).clip(0)
        by_room = (worth + 1e-4 * promise(engine.grid, asker, suggestions)).reshape(-1, len(deck.rooms)).max(axis=0)
        move = best_move(board_for(deck), dict(zip(deck.rooms, by_room.tolist(), strict=True)), standing)
        suggestions = all_suggestions(deck, move.room)
    if few is not deals and len(suggestions) > SHORTLIST + top:
        suggestions, _ = best(few, suggestions, SHORTLIST + top)
    suggestions, gains = best(deals, suggestions, top)
    bits, ranks = odds.bits, answering_ranks(deals, layout.table, asker)
    questions = [
        Question(
            deck.trio(sum(1 << card for card in cards)),
            min(bits, max(0.0, bits - gain)),
            *_who_shows(ranks[cards], layout.table, asker),
        )
        for cards, gain in zip(suggestions.tolist(), gains.tolist(), strict=True)
    ]
    belief = judge(odds, move.room if move else room, random) if judging and not out else None
    return Advice(bits, tuple(questions), None, exact, move, belief)


def bits_gained(deals: Deals, layout: Layout, asker: str, suggestions: Indices, complete: bool) -> Floats:
    """What each suggestion is expected to teach. A sample flatters it, so Miller and Madow's term comes off."""
    weights = np.full(len(deals), 1 / len(deals))
    shares = np.bincount(envelope_numbers(deals, layout), weights)
    gains = []
    for some in np.array_split(suggestions, 1 + len(suggestions) * len(deals) // 2**16):  # To stay in the cache.
        found = outcomes(deals, weights, layout, asker, some)
        pairs, answers = found.mean(1 / found.joint_chance), found.mean(1 / found.answer_chance)
        freedom = pairs - answers - len(shares) + 1
        bias = 0 if complete else freedom / (2 * len(deals) * log(2))
        gains.append(-shares @ np.log2(shares) - found.bits_left() - bias)
    return np.concatenate(gains)


def _who_shows(ranks: Deals, table: Table, asker: str) -> tuple[dict[str, float], float]:
    order, first = table.after(asker), ranks.min(axis=0)
    showing = first[None] if table.answering == "first" else ranks
    shows = {player: float((showing == rank).any(axis=0).mean()) for rank, player in enumerate(order)}
    return shows, float((first == len(order)).mean())
