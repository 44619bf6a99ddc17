"""This module words a practice game: its status line, its log, the latest news and the hints.

Everything here is plain text or a `Figures`, so the terminal and the browser say the same things.
"""

from cluesat.apps.practice import CardToShow, Hint, Screen, Told
from cluesat.display.advice import NOT_YET, advice_tables, best_guess, move_sentence, opponents_table, recommendation
from cluesat.display.text import Figures, paragraph, walk_sentence
from cluesat.display.turns import told
from cluesat.game.history import Walk
from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.words import listed
from cluesat.notation.board import the_board
from cluesat.notation.set_up import new_table
from cluesat.strategy.advice import Advice


def status(screen: Screen) -> str:
    """Say whose turn it is, and what the person has to do."""
    if screen.over:
        return "You win!" if screen.winner == screen.me else f"{screen.winner or 'Nobody'} wins."
    out = "You accused wrongly, and now only answer. " if screen.me in screen.out else ""
    if screen.asked:
        return f"{out}{screen.turn} asks {', '.join(screen.asked)}. Show {listed(screen.choices, 'or')}."
    if screen.waiting:
        return f"{out}{screen.turn}'s turn."
    if screen.reach:
        rooms = [spot for spot in screen.reach if spot in the_board().rooms]
        in_reach = f"Rooms in reach: {listed(rooms)}." if rooms else "No room is in reach."
        return f"You rolled {' + '.join(map(str, screen.dice))} = {sum(screen.dice)}. {in_reach}"
    if "roll" in screen.legal:
        summoned = f"You were summoned to {screen.room}, and may ask there without moving." if screen.room else ""
        return f"Your turn, {screen.me}. {summoned}".strip()
    return f"You are in {screen.room}, and may ask there." if screen.room else "End your turn, or accuse."


def log_line(entry: Walk | Told) -> tuple[str, str]:
    """Return an entry's event number, which is empty for a move, and its text."""
    if isinstance(entry, Walk):
        return "", walk_sentence(entry)
    out = f". {entry.puts_out} is out, but still answers" if entry.puts_out else ""
    return str(entry.number), entry.line + out


def latest_news(screen: Screen) -> list[str]:
    """Describe the last event. Before it comes the last one of this round in which the person took part, if any."""
    events = [entry.event for entry in screen.log.entries if isinstance(entry, Told)][-len(screen.players) :]
    own = [event for event in events[:-1] if _has_a_part(screen.me, event)]
    table = new_table(list(screen.players))
    return [told(event, table, screen.me) for event in (*own[-1:], *events[-1:])]


def _has_a_part(me: str, event: Event) -> bool:
    if isinstance(event, Suggestion):
        return event.by == me or any(answer.shows and answer.player == me for answer in event.answers)
    return isinstance(event, Accusation) and event.by == me


def hint_tables(hint: Advice | Hint | CardToShow) -> list[Figures]:
    """Return a hint and its reasons. Only a `Hint` may lead with a gamble, since `Advice` is meant for a real table."""
    if isinstance(hint, CardToShow):
        why = "They have seen it before." if hint.is_known else "Any of them would do."
        return [paragraph(f"Show {hint.card}.", why)]
    if isinstance(hint, Advice):
        return advice_tables(hint)
    belief = hint.advice.belief
    if belief is None or not hint.ends_turn:
        return advice_tables(hint.advice)
    guess = best_guess(hint.advice)
    if belief.accuse:
        lead = paragraph(f"Accuse now: {guess.cards}.", f"This is a gamble. {guess.stakes()}")
    else:
        lead = paragraph(NOT_YET, guess.in_full())
    return [lead, opponents_table(belief)]


def hint_line(hint: Hint | CardToShow) -> str:
    """Return a hint in one line, without its reasons."""
    if isinstance(hint, CardToShow):
        return f"Show {hint.card}."
    advice, belief = hint.advice, hint.advice.belief
    if advice.move and advice.move.how != "stay":
        return move_sentence(advice.move)
    if belief and hint.ends_turn:
        return f"Gamble: accuse {best_guess(advice).in_brief()}." if belief.accuse else NOT_YET
    what = recommendation(advice).what
    return f"{what} Then it may be time to accuse." if belief and belief.accuse else what
