"""Looking back on a game from one seat."""

from dataclasses import dataclass
from typing import NamedTuple

from cluesat.apps.sheet import Verdict, verdict_of
from cluesat.counting.odds import Odds
from cluesat.deduction.explain.why import Explanation, why
from cluesat.deduction.notebook import Notebook
from cluesat.game.history import History
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion
from cluesat.model.table import ENVELOPE
from cluesat.strategy.advice import Question
from cluesat.strategy.adviser import advise


class Asked(NamedTuple):
    """One of the player's questions, beside the best in that room."""

    event: int
    bits_before: float
    own: Question
    best: Question


@dataclass(frozen=True)
class Review:
    deal: dict[str, tuple[str, ...]]
    event: int
    """The first after which a perfect notebook had the envelope, or else the last before the game ended."""
    verdict: Verdict
    """What that notebook then knew."""
    proof: tuple[Explanation, ...]
    """Of each card in the envelope, if all three could be proved."""
    questions: tuple[Asked, ...]


def review_of(history: History, player: str) -> Review:
    notebook = Notebook(history.seen_by(player))
    if history.winner:  # The winner's accusation is no proof.
        notebook = notebook.at(notebook.turn - 1)
    proof = tuple(why(notebook, card, ENVELOPE) for card in notebook.solution or ())
    proved = max((reason.turn or 0 for reason in proof), default=notebook.turn)
    questions = tuple(
        _asked(notebook.at(number - 1), event.cards)
        for number, event in enumerate(notebook.events[:proved], 1)
        if isinstance(event, Suggestion) and event.by == player
    )
    return Review(history.deal.by_place(history.table), proved, verdict_of(notebook.at(proved)), proof, questions)


def _asked(before: Notebook, cards: Trio) -> Asked:
    deck = before.deck
    every_question = len(deck.suspects) * len(deck.weapons)
    advice = advise(Odds(before), room=cards[2], top=every_question, judging=False)
    own = next(question for question in advice.suggestions if question.cards == cards)
    return Asked(before.turn + 1, advice.bits_now, own, advice.suggestions[0])
