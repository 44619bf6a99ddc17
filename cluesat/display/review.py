"""The review of a game as tables, in a player's words.

It says when the envelope could have been proved, compares each question and move with the best one, and tells how the
winner could know.
"""

from cluesat.apps.review import JudgedAccusation, JudgedMove, JudgedQuestion, KnownCard, QuestionValue, Review, Win
from cluesat.display.text import (
    Figures,
    Rows,
    deal_table,
    envelope_sentence,
    odds_kind,
    paragraph,
    percent,
    percent_or_zero,
)
from cluesat.model.words import counted
from cluesat.notation.board import the_board

HAD_PROOF = "to accuse: you had the proof"
LEAST_LOSS = 0.015
"""A choice counts as the best unless another would have removed this much more of the doubt."""


def review_tables(review: Review) -> list[Figures]:
    tables = [_when_known(review)]
    if review.accused:
        tables.append(_accusation(review.accused))
    if review.questions:
        tables.append(_questions_table(review.questions, with_rooms=not review.moves))
    if review.unjudged:
        title = f"{counted(review.unjudged, 'question')} of yours cannot be judged"
        tables.append(paragraph(title, "Too much was still open for the odds to be worked out."))
    if review.moves:
        tables.append(_moves_table(review.moves))
    if review.win:
        tables.append(_win_table(review.win))
    if review.proof:
        steps: Rows = [["· " * line.depth + line.text] for line in review.proof]
        tables.append(Figures("How you could have known", ["step by step"], steps, prose=True))
    return [*tables, deal_table("The true deal", review.deal)] if review.deal else tables


def _when_known(review: Review) -> Figures:
    verdict = envelope_sentence(review.verdict)
    if review.proof:
        when = f"after event {review.event}" if review.event else "from the start"
        was_out = review.accused and not review.accused.accusation.correct and review.accused.event <= review.event
        if was_out:
            return paragraph(f"Your notes proved the envelope {when}, when you were already out", verdict)
        return paragraph(f"You could have proved the envelope {when}", verdict)
    title = "You could not have proved the envelope" if review.is_over else "The envelope cannot be proved yet"
    return paragraph(title, verdict)


def _accusation(accused: JudgedAccusation) -> Figures:
    event, accusation, chance, best_chance, exact = accused
    title = f"Your accusation in event {event} was {'right' if accusation.correct else 'wrong'}"
    if chance is None:
        cause = "Too much was still open" if accusation.all_caught else "Your notes do not have all of its cards"
        return paragraph(title, f"{cause}, so its chance is not known.")
    cards = ", ".join(accusation.caught)
    if chance > 1 - 1e-9:
        return paragraph(title, f"{cards} was proved.")
    by_odds = f"By the {odds_kind(exact)}"
    if not chance:
        likeliest = f"{by_odds}, the likeliest envelope had a chance of {percent(best_chance)}."
        return paragraph(title, f"Your notes had ruled out {cards}. {likeliest}")
    better = f", and the likeliest envelope had {percent(best_chance)}" if best_chance > chance + LEAST_LOSS else ""
    return paragraph(title, f"{by_odds}, {cards} had a chance of {percent(chance)}{better}.")


def _share(worth: QuestionValue) -> str:
    return percent_or_zero(worth.share)


def _questions_table(questions: tuple[JudgedQuestion, ...], with_rooms: bool) -> Figures:
    rows: Rows = [
        [f"{asked.event}. {', '.join(asked.own.cards)}", _share(asked.own), _better_question(asked, with_rooms)]
        for asked in questions
    ]
    note = "A question is worth the share of your doubt that it would remove, on average."
    return Figures("Your questions", ["you asked", "worth", "better"], rows, note, prose=True)


def _better_question(asked: JudgedQuestion, with_rooms: bool) -> str:
    there, anywhere = asked.best_there, asked.best_anywhere
    if there is None or anywhere is None:
        return HAD_PROOF
    better = []
    if there.share > asked.own.share + LEAST_LOSS:
        better.append(f"{', '.join(card for card in there.cards if card != there.room)} {_share(there)}")
    if with_rooms and anywhere.share > there.share + LEAST_LOSS:
        better.append(f"a move to {anywhere.room} {_share(anywhere)}")
    return "; ".join(better) or "none"


def _moves_table(moves: tuple[JudgedMove, ...]) -> Figures:
    rows: Rows = [[_move_text(move), _share(move.there) if move.there else "0%", _better_move(move)] for move in moves]
    note = "A move is worth the best question where it ends."
    return Figures("Your moves", ["you", "worth", "better"], rows, note, prose=True)


def _move_text(move: JudgedMove) -> str:
    walk = move.walk
    if not walk.dice:
        return f"stayed in {walk.end}" if walk.stayed else f"took the passage to {walk.end}"
    return f"rolled {sum(walk.dice)}, {'into' if walk.end in the_board().rooms else 'to'} {walk.end}"


def _better_move(move: JudgedMove) -> str:
    there, best = move.there, move.in_reach
    if best is None:
        return HAD_PROOF if move.had_proof else "none: no room was in reach"
    is_better = best.share > (there.share if there else 0) + LEAST_LOSS
    return f"{best.room} {_share(best)}" if is_better else "none"


def _win_table(win: Win) -> Figures:
    rows: Rows = [[known.card, _how_known(known, win.tried)] for known in win.cards]
    if win.tried > 1:
        note = f"{win.player} would have had a proof in {win.proved} of {win.tried} deals that fit your notes."
    else:
        note = f"{win.player} had a proof." if win.proved else f"{win.player} had no proof, and guessed."
    title = f"How {win.player} could know"
    return Figures(title, ["card", "settled for them"], rows, note, prose=True) if rows else paragraph(title, note)


def _how_known(known: KnownCard, tried: int) -> str:
    if known.event is None:
        return "never: it was a guess"
    by = f"by event {known.event}: {known.line}" if known.event else "by their own hand"
    return by if known.deals == tried else f"in {known.deals} of {tried} deals, most often {by}"
