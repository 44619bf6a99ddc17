"""What the set-up says: each question, and the answer as it was understood."""

from cluesat.apps.companion import leftovers
from cluesat.apps.companion.answers import OWN_DECK, Answers
from cluesat.apps.replies import Prompt
from cluesat.model.deck import CATEGORIES
from cluesat.model.table import FACE_UP, Table, deal_clockwise
from cluesat.model.words import counted, listed
from cluesat.notation.header import DECK_LINES, sizes_written
from cluesat.notation.names import written
from cluesat.notation.set_up import IN_ORDER, editions


def asking(question: str, answers: Answers) -> tuple[str, Prompt]:
    """What to know before answering, if anything, and the question."""
    table = answers.table
    if question in DECK_LINES:
        return "", Prompt(f"The {question}, with commas: ")
    if table is None or question == "players":
        return "", Prompt("Players, clockwise: ")
    if question == "edition":
        names = (*editions(), *answers.decks)
        return f"Editions: {', '.join(names)}.\nFor a themed box, type {OWN_DECK}.", Prompt(
            "Edition [classic]: ", names
        )
    if question == "hands":
        return _about_hands(table, is_first_time="hands" not in answers.header)
    cards = tuple(map(written, table.deck.cards))
    prompts = {
        "deck name": Prompt("A name to choose this deck by next time [any]: "),
        "piles": Prompt("Face-down cards, as in 4 [none]: "),
        "leftovers": Prompt(f"That leaves {counted(answers.on_table, 'card')}. Face up or down: ", ("up", "down")),
        FACE_UP: Prompt("The cards that lie face up: ", cards),
        "me": Prompt("Which one are you [a spectator]: ", tuple(map(written, table.players))),
        "hand": Prompt("Your cards: ", cards),
    }
    return "", prompts[question]


def _about_hands(table: Table, is_first_time: bool) -> tuple[str, Prompt]:
    spare = leftovers.left_over(table)
    if not (spare and is_first_time):
        return "", Prompt(f"Their hand sizes, ? if not known [{sizes_written(table.sizes)}]: ")
    each = counted(leftovers.cards_to_deal(table) // len(table.players), "card")
    pile = leftovers.own_pile(table)
    sizes = deal_clockwise(table.deck, len(table.players))
    ways = {
        IN_ORDER: f"to the first players: {sizes_written(sizes)}",
        sizes_written(sizes[::-1]): "or any other hand sizes. Knowing them helps to prove more",
        "?" if pile else "Enter": "to some players, and you do not know which",
        "up, or down": "onto the table, face up or face down",
    }
    if pile:
        ways = {"Enter": f"face down in the {pile}, as this edition says"} | ways
    lines = [f"With {each} each, {spare} would be left over. How were they dealt?"]
    width = max(map(len, ways)) + 3
    lines += [f"  {typed:<{width}}{meaning}" for typed, meaning in ways.items()]
    usual = f"down, in the {pile}" if pile else "not known"
    return "\n".join(lines), Prompt(f"The leftovers [{usual}]: ", (IN_ORDER, "up", "down"))


def echo(question: str, answers: Answers) -> str:
    table = answers.table
    if table is None or answers.on_table or answers.question is None:
        return ""
    if question == "players":
        return f"  {counted(len(table.players), 'player')}: {listed(table.players)}."
    if question == "rooms":
        categories = zip(CATEGORIES, table.deck.categories, strict=True)
        return "\n".join(f"  {counted(len(cards), name)}: {', '.join(cards)}." for name, cards in categories)
    if question not in ("hands", "leftovers", FACE_UP):
        return ""
    return f"  Cards: {leftovers.sizes_told(table)}."
