"""The wording of advice, which every screen shares: first the one thing to do, and then the tables behind it.

Advice tells a person to accuse only on proof. Where EXPERT would accuse without one, a second line offers that as a
gamble. Under house rules that beliefs do not cover, the question to ask is the first of the ranking.
"""

from typing import NamedTuple

from cluesat.display.text import Figures, Rows, odds_kind, paragraph, percent
from cluesat.model.cards import YES_OR_NO
from cluesat.model.words import listed
from cluesat.strategy.advice import Advice, Belief, Move, Question, share_removed

SUREST = 0.999
"""The highest chance that is shown for something that is not proved."""
WAYS = {"passage": "take the secret passage", "stay": "stay and ask where you were summoned"}
NOT_YET = "Do not accuse yet."
NOBODY_ANSWERS = "Nobody is left to answer, so no question can prove the envelope."


class Recommendation(NamedTuple):
    what: str
    why: str = ""
    is_accusation: bool = False


class BestGuess(NamedTuple):
    """The envelope that EXPERT believes in most, with each of its figures as a screen shows it."""

    cards: str
    kind: str
    """The kind of `odds`: "exact odds" or "estimated odds"."""
    odds: str
    belief: str
    waiting: str

    def in_brief(self) -> str:
        return f"{self.cards} ({self.kind} {self.odds}, belief {self.belief})"

    def in_full(self) -> str:
        by_belief = f"{self.belief} by a belief about how the others play"
        return f"The best guess is {self.cards}. It is {self.odds} likely by the {self.kind}, and {by_belief}."

    def stakes(self) -> str:
        return (
            f"It is {self.odds} likely by the {self.kind}. A belief about how the others play puts it at "
            f"{self.belief}, and your chance of winning by waiting at {self.waiting}. A wrong guess puts you out."
        )


def best_guess(advice: Advice) -> BestGuess:
    """Return the best guess of advice that has a belief."""
    belief = advice.belief
    assert belief
    assert advice.guess_odds is not None
    return BestGuess(
        cards=", ".join(belief.envelope),
        kind=odds_kind(advice.guess_odds_exact),
        odds=_chance(advice.guess_odds),
        belief=_chance(belief.chance),
        waiting=_chance(belief.waiting),
    )


def recommendation(advice: Advice) -> Recommendation:
    """Say what to do next. It is an accusation only if the envelope is proved."""
    if advice.is_out:
        return Recommendation("You are out of the game, so you ask and accuse no more.")
    if advice.accuse:
        return Recommendation(f"The envelope is proved. Accuse: {', '.join(advice.accuse)}.", is_accusation=True)
    belief = advice.belief
    if belief is None:
        return _by_ranking(advice)
    guess = best_guess(advice)
    if not _anyone_answers(advice):
        return Recommendation(NOBODY_ANSWERS, guess.in_full())
    question = ", ".join(belief.ask)
    if not _asks_first(advice):
        why = f"You could gamble on {guess.cards}. {guess.stakes()}" if belief.accuse else guess.in_full()
        return Recommendation(f"{NOT_YET} Next turn, ask {question}.", why)
    what = f"{move_sentence(advice.move)} There, ask {question}." if advice.move else f"Ask {question}."
    if belief.accuse:
        return Recommendation(what, f"After asking, you could gamble on {guess.cards}. {guess.stakes()}")
    return Recommendation(what, f"{NOT_YET} {guess.in_full()}")


def _by_ranking(advice: Advice) -> Recommendation:
    """Recommend the question that teaches most, and say why there is no belief to go by."""
    rules = listed(advice.no_belief_under, "or")
    no_belief = rules and f"There is no belief about how the others play, since beliefs do not cover {rules}."
    if not _anyone_answers(advice):
        return Recommendation(NOBODY_ANSWERS, no_belief)
    question = ", ".join(advice.suggestions[0].cards)
    what = f"Ask {question}." if _asks_first(advice) else f"{NOT_YET} Next turn, ask {question}."
    return Recommendation(what, f"Accuse only once the envelope is proved. {no_belief}".strip())


def gamble_in_brief(advice: Advice) -> str:
    """Return the gamble for a screen that has one line for it, or "" if there is none to offer."""
    if advice.belief is None:
        return ""
    guess = best_guess(advice).in_brief()
    if not _anyone_answers(advice):
        return f"{guess}."
    if not advice.belief.accuse:
        return ""
    return f"{guess}, after asking." if _asks_first(advice) else f"{guess}."


def _anyone_answers(advice: Advice) -> bool:
    return any(question.shows for question in advice.suggestions)


def _asks_first(advice: Advice) -> bool:
    """Tell whether a question is still to come before this turn ends."""
    return advice.move is not None or not advice.has_asked


def _chance(unproved: float) -> str:
    return percent(min(unproved, SUREST))


def move_sentence(move: Move) -> str:
    if move.how == "roll":
        return f"Roll the dice, and make for {move.room}."
    if move.how in WAYS:
        return f"Do not roll: {WAYS[move.how]}{', in' if move.how == 'stay' else ' to'} {move.room}."
    walk = f"Walk into {move.room}." if move.to == move.room else f"Walk to {move.to}, on the way to {move.room}."
    instead = f" If you have not rolled yet, {WAYS[move.instead]} instead." if move.instead else ""
    return (walk if move.to else "You are shut in.") + instead


def advice_tables(advice: Advice) -> list[Figures]:
    what, why, _ = recommendation(advice)
    lead = paragraph(what, why)
    if advice.is_out or not _anyone_answers(advice):
        return [lead]
    if advice.belief is None or not advice.belief.show:
        return [lead, _questions_table(advice)]
    return [lead, opponents_table(advice.belief), _questions_table(advice)]


def opponents_table(belief: Belief) -> Figures:
    rows: Rows = [[name, _chance(belief.threats[name]), ", ".join(cards)] for name, cards in belief.show.items()]
    headings = ["opponent", "could win next turn", "if they ask, show in this order"]
    note = "These chances are beliefs, which rest on how the others seem to play."
    return Figures("Beliefs about the others", headings, rows, note, prose=True)


def _questions_table(advice: Advice) -> Figures:
    rows: Rows = [
        [", ".join(question.cards), percent(share_removed(advice, question)), _likely_answers(question)]
        for question in advice.suggestions
    ]
    title = "The questions that teach most, by the odds alone"
    sampled = "the deals that fit" if advice.belief else "the deals that fit, or of the questions"
    kind = odds_kind(advice.exact) + ("" if advice.exact else f", from a sample of {sampled}")
    note = f"These are {kind}. They ignore how the others play, and the race."
    if advice.belief:
        note += " Follow the advice at the top."
    answers = "who will say yes" if advice.answering == YES_OR_NO else "who will show"
    return Figures(title, ["question", "doubt removed", answers], rows, note, prose=True)


def _likely_answers(question: Question) -> str:
    chances = sorted([*question.shows.items(), ("nobody", question.unanswered)], key=lambda pair: -pair[1])
    return ", ".join(f"{who} {percent(chance)}" for who, chance in chances[:3] if chance)
