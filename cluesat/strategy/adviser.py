"""Advice for a person on what to ask next, and where to go.

`suggest` scores every suggestion on a few fitting deals, and then the best of them on many. EXPERT's judgement of the
position is worked out separately, since it is a belief and not a count.
"""

from collections.abc import Iterable, Sequence
from math import log
from random import Random

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices, envelope_numbers
from cluesat.counting.odds import Odds
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.errors import InputError
from cluesat.model.arguments import Whole, any_order, flag, name_list, seed_text, whole
from cluesat.model.board import Standing
from cluesat.model.cards import DUMMIES, Cards, Deck
from cluesat.model.events import Suggestion, cards_shown
from cluesat.model.play import players_gone, players_out
from cluesat.model.stream import Stream
from cluesat.notation.board import board_for, read_standing
from cluesat.notation.checks import taking_a_turn
from cluesat.notation.names import room_lexicon
from cluesat.strategy import race
from cluesat.strategy.advice import Advice, Belief, Question
from cluesat.strategy.beliefs import Beliefs
from cluesat.strategy.routes import best_move
from cluesat.strategy.scores import (
    all_suggestions,
    among,
    answering_ranks,
    best_by_room,
    cards_named,
    in_any_room,
    most_suggestions,
    outcomes_in_parts,
    promise,
    suggestions_to_try,
)

# EXPERT's judgement


def beliefs_in(odds: Odds, seed: str = "1") -> Beliefs:
    """Return the beliefs in a position. They depend only on the game and the seed."""
    notebook = odds.notebook
    shares = {notebook.deck.mask(cards): share for cards, share in odds.envelopes}
    return Beliefs(notebook, odds.fitting, shares, notebook.game.board, Stream(f"{seed}/beliefs"))


def judge(odds: Odds, rooms: Sequence[str], seed: str) -> Belief:
    """Return EXPERT's judgement of a position. Only its question depends on the rooms."""
    notebook = odds.notebook
    beliefs = beliefs_in(odds, seed)
    stakes = race.stakes(beliefs)
    threats = (race.threats(beliefs).next_turn @ beliefs.weights).clip(0, 1).tolist()
    chances = zip(beliefs.opponents, threats, beliefs.playing, strict=True)
    table = notebook.game.table
    rivals = {name: threat for name, threat, is_playing in chances if is_playing or name in table.dummies}
    askers = [name for name in rivals if name not in table.dummies]
    shown = cards_shown(table, notebook.events, notebook.me, notebook.hand)
    return Belief(
        envelope=stakes.envelope,
        chance=float(stakes.position.chance),
        waiting=stakes.waiting,
        accuse=stakes.accuse,
        ask=race.best_question(beliefs, rooms, guessing=True),
        threats=rivals,
        show={name: list(dict.fromkeys([*shown.get(name, ()), *notebook.hand])) for name in askers},
        envelopes=tuple(beliefs.envelopes()),
    )


# Every suggestion is tried on a few deals. Those to be listed, and some spare ones, are tried again on many.
FEW_DEALS = 1_500
MANY_DEALS = 8_000
SPARE_QUESTIONS = 32
DEALS_FOR_ALL = 2_500
"""The longest list of questions is scored on this many deals, and a shorter one on more in proportion."""


def suggest(
    notebook: Notebook,
    room: str | Iterable[str] | None = None,
    *,
    seed: Whole = 1,
    top: Whole = 5,
    at: str | None = None,
    roll: Whole | None = None,
    blocked: Iterable[str] = (),
    summoned: bool = False,
    beliefs: bool = True,
) -> Advice:
    """Advise the notebook's owner on what to ask, and on where to go if they say where they stand.

    Args:
        notebook: The position. It is read at level PERFECT.
        room: A room that every question must name, or several of which it must name one.
        seed: The seed of the sample, where there are too many deals to score them all.
        top: How many questions to list.
        at: The room or square where you stand on the board. The advice then first chooses where to go.
        roll: Your roll, if you have made it.
        blocked: The squares on which other tokens stand.
        summoned: Whether a suggestion brought your token to this room.
        beliefs: Whether to work out EXPERT's judgement. Without it the advice comes sooner, and `belief` is None.

    Returns:
        The `Advice`. Its `suggestions` are the questions that teach the most about the envelope, best first.

    Raises:
        InputError: A name is unknown, `roll`, `blocked` or `summoned` is given without `at`, or the board does not
            cover a house rule.

    >>> advice = cluesat.suggest(cluesat.load("examples/friday.clue").at(3), room="Hall", top=2)
    >>> [question.cards[2] for question in advice.suggestions]
    ['Hall', 'Hall']
    """
    notebook = perfected(notebook)
    standing = None
    if at is None:
        if roll is not None or name_list(blocked, "blocked", any_order) or flag(summoned, "summoned"):
            raise InputError("roll, blocked and summoned need at: the room or square where you stand")
    elif room is None:
        standing = read_standing(at, roll, blocked, summoned)
    else:
        raise InputError("give room to ask there, or at to be told where to go, but not both")
    return advise(Odds(notebook), room, seed, top, standing, judging=flag(beliefs, "beliefs"))


def advise(
    odds: Odds,
    room: str | Iterable[str] | None = None,
    seed: Whole = 1,
    top: Whole = 5,
    standing: Standing | None = None,
    judging: bool = True,
    including: Cards = (),
) -> Advice:
    """Return the advice in a position. If only some questions can be scored, `including` is one of them."""
    notebook = odds.notebook
    deck = notebook.deck
    table = notebook.game.table
    rooms = _rooms(room, deck)
    if standing:
        table.refuse_house_rules("the board", but=DUMMIES)
        board_for(deck)
    top = whole(top, "top", least=1)
    random = Stream(seed_text(seed))
    out = notebook.me in players_out(notebook.events)
    if notebook.solution:
        return Advice(0.0, (), notebook.solution, is_out=out)
    if notebook.me is None:
        raise InputError('a spectator asks no questions. For advice, the game needs "me" and "hand"')
    taking_a_turn(notebook.me, table)
    if out and standing:
        raise InputError("you accused wrongly or have gone, so you move no more")

    bits_now = odds.bits  # With too many envelopes this is refused, before any work on the questions.
    complete = odds.exact and odds.deals <= MANY_DEALS
    many = _Trial(odds, notebook.me, odds.fitting.sample(MANY_DEALS, random), complete)
    few = many.thinned(FEW_DEALS, random)
    move = None
    if standing:
        move = best_move(board_for(deck), few.room_worth(), standing)
        rooms = [move.room]
    suggestions, are_all = _to_score(notebook, rooms, including, random)
    if few is not many and len(suggestions) > top + SPARE_QUESTIONS:
        suggestions, _ = few.best(suggestions, top + SPARE_QUESTIONS)
    many = many.thinned(DEALS_FOR_ALL * most_suggestions(table) // len(suggestions), random)
    questions = many.questions(suggestions, top)
    belief = judge(odds, rooms, seed_text(seed)) if judging and table.has_usual_questions and not out else None
    has_asked = any(isinstance(event, Suggestion) and event.by == notebook.me for event in notebook.events[-1:])
    guess_odds = dict(odds.envelopes).get(belief.envelope, 0.0) if belief else None
    is_counted = odds.exact and not odds.envelopes_error
    is_exact = many.complete and are_all
    return Advice(
        bits_now,
        questions,
        exact=is_exact,
        move=move,
        belief=belief,
        has_asked=has_asked,
        is_out=out,
        guess_odds=guess_odds,
        guess_odds_exact=is_counted,
        no_belief_under=tuple(rule for rule in table.house_rules if rule != DUMMIES),
        answering=table.answering,
    )


def _rooms(given: str | Iterable[str] | None, deck: Deck) -> list[str]:
    if given is None:
        return []
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    rooms = [room_lexicon(deck).find(room) for room in (any_order(given, "room") if is_several else [given])]
    if not rooms:
        raise InputError("room lists no room. For questions about any room, leave it out", "room")
    return list(dict.fromkeys(rooms))


def _to_score(notebook: Notebook, rooms: Sequence[str], including: Cards, random: Random) -> tuple[Indices, bool]:
    """Return the suggestions to score, and whether they are all that name one of the rooms."""
    table = notebook.table
    named: Sequence[str | None] = [*rooms] or [None]
    some = {room: suggestions_to_try(notebook.view, str(notebook.me), random, room) for room in named}
    found = in_any_room(lambda room: all_suggestions(table, room) if (tried := some[room]) is None else tried, rooms)
    if len(found) > most_suggestions(table):
        found = found[sorted(random.sample(range(len(found)), most_suggestions(table)))]
    elif all(tried is None for tried in some.values()):
        return found, True
    if including and not among(found, [including], table.deck).any():
        found = np.vstack([found, [table.deck.index[card] for card in including]])
    return found, False


class _Trial:
    """Some fitting deals, to try suggestions on. They are `complete` if there are no others."""

    def __init__(self, odds: Odds, asker: str, deals: Deals, complete: bool) -> None:
        self.odds = odds
        self.asker = asker
        self.deals = deals
        self.complete = complete
        self.gone = players_gone(odds.notebook.events)
        self.view = odds.notebook.view
        self.table = self.view.layout.table

    def thinned(self, most: int, random: Random) -> "_Trial":
        if len(self.deals) <= most:
            return self
        kept = random.sample(range(len(self.deals)), most)
        return _Trial(self.odds, self.asker, self.deals[kept], complete=False)

    def bits_gained(self, suggestions: Indices) -> Floats:
        """Return what each suggestion should teach, less the Miller-Madow correction for the bias of a sample."""
        deals, layout = self.deals, self.view.layout
        weights = np.full(len(deals), 1 / len(deals))
        shares = np.bincount(envelope_numbers(deals, layout), weights)
        gains = []
        for found in outcomes_in_parts(deals, weights, layout, self.asker, suggestions, self.gone):
            pairs = found.mean(1 / found.joint_chance)
            answers = found.mean(1 / found.answer_chance)
            freedom = pairs - answers - len(shares) + 1
            bias = 0 if self.complete else freedom / (2 * len(deals) * log(2))
            gains.append(-shares @ np.log2(shares) - found.bits_left() - bias)
        return np.concatenate(gains)

    def best(self, suggestions: Indices, count: int) -> tuple[Indices, Floats]:
        """Return the best few suggestions, best first, and what each gains."""
        gains = self.bits_gained(suggestions)
        tie_breaks = promise(self.view, self.asker, suggestions, self.gone)
        order = np.lexsort((-tie_breaks, -gains.round(9)))[:count]
        return suggestions[order], gains[order]

    def room_worth(self) -> dict[str, float]:
        suggestions = all_suggestions(self.table)
        tie_breaks = 1e-4 * promise(self.view, self.asker, suggestions, self.gone)
        return best_by_room(self.bits_gained(suggestions).clip(0) + tie_breaks, self.table.deck)

    def questions(self, suggestions: Indices, count: int) -> tuple[Question, ...]:
        """Return the best of the suggestions, with what to expect of each."""
        suggestions, gains = self.best(suggestions, count)
        bits = self.odds.bits
        order = self.table.after(self.asker)
        ranks = answering_ranks(self.deals, self.table, self.asker, self.gone)
        rank_of = {player: rank for rank, player in enumerate(order) if player not in self.gone}
        found = []
        for cards, gain in zip(suggestions.tolist(), gains.tolist(), strict=True):
            first = ranks[cards].min(axis=0)
            showing = first[None] if self.table.answering == "first" else ranks[cards]
            shows = {player: float((showing == rank).any(axis=0).mean()) for player, rank in rank_of.items()}
            unanswered = float((first == len(order)).mean())
            bits_left = min(bits, max(0.0, bits - gain))
            found.append(Question(cards_named(cards, self.table.deck), bits_left, shows, unanswered))
        return tuple(found)
