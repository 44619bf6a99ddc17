"""Looking back on a game from one seat."""

from typing import NamedTuple

from cluesat.counting.odds import Odds
from cluesat.deduction.explain.why import Explanation, why
from cluesat.deduction.notebook import Notebook
from cluesat.game.history import History
from cluesat.model.events import Suggestion
from cluesat.model.table import ENVELOPE
from cluesat.strategy.advice import Question, advise


class Asked(NamedTuple):
    """One of the seat's questions, beside the best in that room."""

    turn: int
    bits_before: float
    own: Question
    best: Question


class Review(NamedTuple):
    history: History
    notebook: Notebook
    """At level perfect: when it first had the envelope, or else just before the game ended."""
    proof: list[Explanation]
    """Of each card in the envelope, if all three could be proved."""
    questions: list[Asked]


def review(history: History, seat: int) -> Review:
    game = history.seen_from(seat)
    whole = Notebook(game).at(len(game.events) - (history.winner is not None))  # The winner's accusation is no proof.
    proof = [why(whole, card, ENVELOPE) for card in whole.solution or ()]
    proved = max((reason.turn or 0 for reason in proof), default=whole.turn)
    questions = []
    for turn, event in enumerate(game.events[:proved], 1):
        if isinstance(event, Suggestion) and event.by == game.me:
            advice = advise(
                Odds(whole.at(turn - 1)), event.cards[2], top=len(game.table.deck.cards) ** 2, judging=False
            )
            own = next(question for question in advice.suggestions if question.cards == event.cards)
            questions.append(Asked(turn, advice.bits_now, own, advice.suggestions[0]))
    return Review(history, whole.at(proved), proof, questions)
