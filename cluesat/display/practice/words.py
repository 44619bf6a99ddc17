"""What both screens say."""

from cluesat.apps.practice.game import Practice
from cluesat.apps.practice.review import Review
from cluesat.display.tables import Figures, Rows, advice_tables, belief_table, paragraph
from cluesat.display.wording import envelope_sentence, walk_sentence
from cluesat.model.events import Accusation
from cluesat.model.table import ENVELOPE
from cluesat.model.words import listed
from cluesat.notation.lines import write_event

TOKEN_COLOURS = ("#d62839", "#e0a800", "#e8e4da", "#1f9d55", "#2b7de9", "#9450c8")
"""In the order of the deck's suspects."""
DARK_INK = (1, 2)
"""The tokens that are too pale for white letters."""


def status(game: Practice) -> str:
    """Whose turn it is, and what is wanted."""
    scene, legal = game.scene, game.legal
    if game.over:
        return "You win!" if scene.winner == game.me else f"{scene.winner or 'Nobody'} wins."
    if scene.asked:
        return f"{game.turn} asks {', '.join(scene.asked)}. Show {listed(scene.choices, 'or')}."
    if game.waiting:
        return f"{game.turn}'s turn."
    if scene.reach:
        rooms = f"Rooms in reach: {listed(scene.reach.rooms)}." if scene.reach.rooms else "No room is in reach."
        return f"You rolled {' + '.join(map(str, game.story[-1][0].dice))} = {scene.reach.roll}. {rooms}"
    if "roll" in legal:
        summoned = f"You were summoned to {scene.room}, and may ask there without moving." if scene.room else ""
        return f"Your turn, {game.me}. {summoned}".strip()
    return f"You are in {scene.room}, and may ask there." if scene.room else "End your turn, or accuse."


def log(game: Practice) -> list[tuple[str, str]]:
    """Each thing that has happened, with its number if the notebook has one for it."""
    lines, number, table, story = [], 0, game.notebook.game.table, game.story
    for walk, events in story[: -1 if game.scene.reach else None]:
        if not walk.stayed:
            lines.append(("", walk_sentence(walk)))
        for event in events:
            number += 1
            wrong = isinstance(event, Accusation) and not event.correct
            lines.append(
                (str(number), write_event(event, table) + f". {walk.player} is out, but still answers" * wrong)
            )
    return lines


def hint_tables(game: Practice) -> list[Figures]:
    """Only the part of the advice that bears on what the person may do now."""
    if game.scene.choices:
        return [paragraph(f"Show {game.card_to_show()}.", "EXPERT believes that it gives the least away.")]
    advice = game.hint()
    if advice.belief and not advice.move and "ask" not in game.legal:
        return [belief_table(advice.belief, asking=False)]
    return advice_tables(advice)


def review_tables(review: Review) -> list[Figures]:
    history, notebook = review.history, review.notebook
    places = zip((*history.table.players, ENVELOPE), (*history.deal.hands, history.deal.envelope), strict=True)
    tables = [Figures("The true deal", ["place", "cards"], [[p, ", ".join(cards)] for p, cards in places], prose=True)]
    if review.proof:
        steps: Rows = [
            ["" if at else reason.card, "· " * depth + step]
            for reason in review.proof
            for at, (depth, step) in enumerate(zip(reason.depths, reason.steps, strict=True))
        ]
        title = f"You could have proved the envelope after turn {notebook.turn}"
        tables.append(Figures(title, ["card", "how"], steps, prose=True))
    else:
        tables.append(paragraph("You could not have proved the envelope", envelope_sentence(notebook)))
    rows: Rows = [
        [
            f"{turn}. {', '.join(own.cards)}",
            f"{bits - own.bits_left:.2f}",
            f"{bits - best.bits_left:.2f}",
            "yours" if own.bits_left <= best.bits_left + 1e-9 else ", ".join(best.cards[:2]),
        ]
        for turn, bits, own, best in review.questions
    ]
    headings = ["you asked", "bits", "best", "the best in that room"]
    note = "Bits are what a question could be expected to teach, before its answer."
    return tables + [Figures("Your questions", headings, rows, note, prose=True)] * bool(rows)
