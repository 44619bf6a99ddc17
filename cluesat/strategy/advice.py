"""Advice as plain values, which a screen can draw without the code that works them out."""

from dataclasses import asdict, dataclass, field
from typing import Any

from cluesat.deduction.notebook import Notebook
from cluesat.model.board import Spot
from cluesat.model.cards import Envelope, Trio
from cluesat.model.events import Suggestion


@dataclass(frozen=True)
class Move:
    """Advice on where to go on the board."""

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
    """What follows if the opponents play as others do. Unlike a mark or the exact odds, it can be wrong."""

    envelope: Trio
    chance: float
    waiting: float
    """The chance of winning if your turn ended now with no accusation."""
    accuse: bool
    """Whether EXPERT would gamble on `envelope`, with nothing left to ask this turn. It is not advice to accuse."""
    ask: Trio
    threats: dict[str, float]
    """The chance that each opponent who is still playing could win on their next turn."""
    show: dict[str, list[str]]
    """For each of those opponents, your cards, with those that they have seen first."""
    envelopes: tuple[Envelope, ...] = field(default=(), repr=False)
    """Every one that is still possible, likeliest first."""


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
    """The envelope, only if it is proved."""
    exact: bool = True
    """Whether the questions were scored on every fitting deal, and not on a sample."""
    move: Move | None = None
    """Where to go, if you said where you stand. The questions are then for its room."""
    belief: Belief | None = None
    """EXPERT's judgement, which reads the opponents. All else here takes every fitting deal as equally likely."""
    has_asked: bool = False
    """Whether the last event is your own question, so that all that is left of your turn is whether to accuse."""
    is_out: bool = False
    """Whether you have accused wrongly, or gone."""
    guess_odds: float | None = None
    """The chance of `belief.envelope` by the odds, which read nothing into how the others play."""
    guess_odds_exact: bool = True
    """Whether that chance was counted, and not estimated."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat suggest --json` prints."""
        data = asdict(self)
        if self.belief:
            data["belief"]["envelopes"] = [envelope._asdict() for envelope in self.belief.envelopes]
        return data

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def share_removed(advice: Advice, question: Question) -> float:
    """Return the share of the doubt about the envelope that a question removes on average, free of rounding noise."""
    return round(1 - question.bits_left / advice.bits_now, 9) if advice.bits_now else 0.0


# Wasted questions


def wasted_questions(notebook: Notebook) -> list[Trio]:
    """Return the owner's questions that taught nothing. Players show the same card again, so they would again."""
    view = notebook.view
    return [
        trio
        for number, event in enumerate(notebook.events, 1)
        if isinstance(event, Suggestion) and event.by == notebook.me
        if not view.added_marks(number) and (trio := event.trio)
    ]
