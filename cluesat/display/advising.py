"""Advice in one voice: first the one thing to do, and then the tables behind it."""

from typing import NamedTuple

from cluesat.display.tables import Figures, Rows, paragraph
from cluesat.display.wording import percent
from cluesat.strategy.advice import Advice, Belief, Move, Question, share_removed

SUREST = 0.999
"""A belief is never put at 100%."""
WAYS = {"passage": "take the secret passage", "stay": "stay and ask where you were summoned"}


class Recommendation(NamedTuple):
    what: str
    why: str = ""
    is_accusation: bool = False


def recommendation(advice: Advice) -> Recommendation:
    belief = advice.belief
    if advice.is_out:
        return Recommendation("You are out of the game, so you ask and accuse no more.")
    if advice.accuse or belief is None:
        return Recommendation(f"The envelope is proved. Accuse: {', '.join(advice.accuse or ())}.", is_accusation=True)
    if not any(question.shows for question in advice.suggestions):
        guess = f"{', '.join(belief.envelope)}, which is {_chance(belief.chance)} likely"
        return Recommendation(f"Nobody is left to answer. Accuse {guess}.", is_accusation=True)
    question = ", ".join(belief.ask)
    if advice.move:
        return Recommendation(f"{move_sentence(advice.move)} There, ask {question}.", _after_asking(belief))
    if not advice.has_asked:
        return Recommendation(f"Ask {question}.", _after_asking(belief))
    ending = at_end_of_turn(belief)
    return ending if belief.accuse else ending._replace(what=f"{ending.what} Next turn, ask {question}.")


def in_one_line(advice: Advice) -> Recommendation:
    belief = advice.belief
    recommended = recommendation(advice)
    if advice.move and advice.move.how != "stay":
        return Recommendation(move_sentence(advice.move))
    if belief is None or not belief.accuse:
        return recommended
    if recommended.is_accusation:
        return ending_in_one_line(belief)
    return recommended._replace(what=f"{recommended.what} Then it may be time to accuse.")


def ending_in_one_line(belief: Belief) -> Recommendation:
    if not belief.accuse:
        return Recommendation("Do not accuse yet.")
    sure = f"not proved, but {_chance(belief.chance)} likely"
    return Recommendation(f"Accuse {', '.join(belief.envelope)}: {sure}.", is_accusation=True)


def at_end_of_turn(belief: Belief) -> Recommendation:
    if not belief.accuse:
        return Recommendation("Do not accuse yet.", _best_guess(belief))
    why = f"It is not proved, but is {_chance(belief.chance)} likely. Waiting would win only {_chance(belief.waiting)}."
    return Recommendation(f"Accuse now: {', '.join(belief.envelope)}.", why, is_accusation=True)


def _after_asking(belief: Belief) -> str:
    if not belief.accuse:
        return f"Do not accuse yet. {_best_guess(belief)}"
    guess = f"{', '.join(belief.envelope)}: it is {_chance(belief.chance)} likely"
    return f"If you learn nothing more this turn, accuse {guess}, and waiting would win only {_chance(belief.waiting)}."


def _best_guess(belief: Belief) -> str:
    return f"The best guess, {', '.join(belief.envelope)}, is {_chance(belief.chance)} likely."


def _chance(belief: float) -> str:
    return percent(min(belief, SUREST))


def move_sentence(move: Move) -> str:
    if move.how == "roll":
        return f"Roll the dice, and make for {move.room}."
    if move.how in WAYS:
        return f"Do not roll: {WAYS[move.how]}{', in' if move.how == 'stay' else ' to'} {move.room}."
    walk = f"Walk into {move.room}." if move.to == move.room else f"Walk to {move.to}, on the way to {move.room}."
    instead = f" If you have not rolled yet, {WAYS[move.instead]} instead." if move.instead else ""
    return (walk if move.to else "You are shut in.") + instead


def advice_tables(advice: Advice) -> list[Figures]:
    lead = _lead(recommendation(advice))
    if advice.belief is None or not any(question.shows for question in advice.suggestions):
        return [lead]
    if not advice.belief.show:
        return [lead, _questions_table(advice)]
    return [lead, _opponents_table(advice.belief), _questions_table(advice)]


def ending_tables(belief: Belief) -> list[Figures]:
    """For a player who can only accuse, or end their turn."""
    return [_lead(at_end_of_turn(belief)), _opponents_table(belief)]


def _lead(recommended: Recommendation) -> Figures:
    return paragraph(recommended.what, recommended.why)


def _opponents_table(belief: Belief) -> Figures:
    rows: Rows = [[name, _chance(belief.threats[name]), ", ".join(cards)] for name, cards in belief.show.items()]
    headings = ["opponent", "could win next turn", "show them the first that fits"]
    note = "These read how the others play. They are no proof, but go by them first."
    return Figures("Beliefs about the others", headings, rows, note, prose=True)


def _questions_table(advice: Advice) -> Figures:
    rows: Rows = [
        [", ".join(question.cards), percent(share_removed(advice, question)), _likely_answers(question)]
        for question in advice.suggestions
    ]
    title = "The questions that teach most, by the exact odds alone"
    note = "These ignore how the others play, and the race. Follow the advice at the top."
    return Figures(title, ["question", "doubt removed", "who will show"], rows, note, prose=True)


def _likely_answers(question: Question) -> str:
    chances = sorted([*question.shows.items(), ("nobody", question.unanswered)], key=lambda pair: -pair[1])
    return ", ".join(f"{who} {percent(chance)}" for who, chance in chances[:3] if chance)
