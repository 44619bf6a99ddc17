"""These are the values that `suggest` returns. They are plain data, so a screen can draw them without `adviser.py`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from cluesat.deduction.notebook import Notebook
from cluesat.model.board import Spot
from cluesat.model.cards import Cards, Envelope
from cluesat.model.events import Suggestion


@dataclass(frozen=True)
class Move:
    """Advice on where to go on the board, as `advice.move` gives it.

    >>> notebook = cluesat.load("examples/friday.clue").at(3)
    >>> move = cluesat.suggest(notebook, at="Hall").move
    >>> move.how, move.to
    ('roll', None)
    """

    how: str
    """Before the dice "roll", "passage" or "stay"; after them "walk"."""
    to: Spot | None
    """Where the move ends. None if the dice are still to roll, or the token is shut in."""
    room: str
    """The room to make for, and to ask in."""
    instead: str | None = None
    """After the dice, "passage" or "stay" if that would be better than this roll."""


@dataclass(frozen=True)
class Belief:
    """EXPERT's judgement, which assumes that the opponents play as other players do.

    Unlike a mark or the exact odds, it can be wrong. `envelope` is the likeliest envelope, `chance` is the chance that
    it is right, and `ask` is the question that EXPERT would ask.

    >>> notebook = cluesat.load("examples/friday.clue").at(3)
    >>> belief = cluesat.suggest(notebook).belief
    >>> belief.envelopes[0] == (belief.envelope, belief.chance)
    True
    """

    envelope: Cards
    chance: float
    waiting: float
    """The chance of winning if your turn ended now with no accusation."""
    accuse: bool
    """Whether EXPERT would gamble on `envelope`, with nothing left to ask this turn. It is not advice to accuse."""
    ask: Cards
    threats: dict[str, float]
    """The chance that each opponent who is still playing could win on their next turn. A dummy's is 0."""
    show: dict[str, list[str]]
    """For each opponent who may still ask, your cards, with those that they have seen first."""
    envelopes: tuple[Envelope, ...] = field(default=(), repr=False)
    """Every envelope that is still possible, with its chance, likeliest first."""


@dataclass(frozen=True)
class Question:
    """A suggestion, and what to expect of it. `unanswered` is the chance that nobody shows a card.

    >>> notebook = cluesat.load("examples/friday.clue").at(3)
    >>> advice = cluesat.suggest(notebook, top=1)
    >>> advice.suggestions[0].bits_left < advice.bits_now
    True
    """

    cards: Cards
    bits_left: float
    """The mean entropy of the envelope after the answer."""
    shows: dict[str, float]
    """The chance that each opponent shows a card, in answering order."""
    unanswered: float


@dataclass(frozen=True)
class Advice:
    """The best questions, best first, as `suggest` returns them.

    `bits_now` is the entropy of the envelope. Once it is proved there are no questions, and `accuse` is set.

    >>> notebook = cluesat.load("examples/friday.clue").at(3)
    >>> advice = cluesat.suggest(notebook, top=2)
    >>> len(advice.suggestions), advice.to_dict()["accuse"]
    (2, None)
    """

    bits_now: float
    suggestions: tuple[Question, ...]
    """The questions that teach most by the odds alone, best first."""
    accuse: Cards | None = None
    """The envelope, only if it is proved."""
    exact: bool = True
    """Whether every question was scored on every fitting deal, and neither were sampled."""
    move: Move | None = None
    """Where to go, if you said where you stand. The questions are then for its room."""
    belief: Belief | None = None
    """EXPERT's judgement, which reads the opponents. All else here takes every fitting deal as equally likely.

    It is None under any house rule but dummies.
    """
    has_asked: bool = False
    """Whether the last event is your own question, so that all that is left of your turn is whether to accuse."""
    is_out: bool = False
    """Whether you have accused wrongly, or gone."""
    guess_odds: float | None = None
    """The chance of `belief.envelope` by the odds, which read nothing into how the others play."""
    guess_odds_exact: bool = True
    """Whether that chance was counted, and not estimated."""
    no_belief_under: tuple[str, ...] = field(default=(), repr=False)
    """The table's house rules that beliefs do not cover, in words."""
    answering: str = field(default="first", repr=False)
    """The table's way of answering. Under yes-or-no, a question's `shows` are the chances of a yes."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat suggest --json` prints."""
        data = asdict(self)
        del data["no_belief_under"], data["answering"]  # The game's header already says this.
        if self.belief:
            data["belief"]["envelopes"] = [envelope._asdict() for envelope in self.belief.envelopes]
        return data

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def share_removed(advice: Advice, question: Question) -> float:
    """Return the share of the doubt about the envelope that a question removes on average, free of rounding noise."""
    return round(1 - question.bits_left / advice.bits_now, 9) if advice.bits_now else 0.0


def wasted_questions(notebook: Notebook) -> list[Cards]:
    """Return the owner's questions that taught nothing.

    Players tend to show the same card again, so to repeat one of these would probably teach nothing either.
    """
    view = notebook.view
    return [
        event.caught
        for number, event in enumerate(notebook.events, 1)
        if isinstance(event, Suggestion) and event.by == notebook.me
        if event.all_caught and not view.added_marks(number)
    ]
