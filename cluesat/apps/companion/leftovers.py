"""The ways to deal the cards that an even deal leaves over, as lines of a header."""

from cluesat.model.table import FACE_UP, Table
from cluesat.model.words import counted
from cluesat.notation.editions import find_edition
from cluesat.notation.header import Header

USUAL_PILE = "Table"
UP = ("up", FACE_UP, "face-up")
DOWN = ("down", "face down", "face-down")


def cards_to_deal(table: Table) -> int:
    return len(table.deck.cards) - 3 - sum(pile.cards for pile in table.stacks)


def left_over(table: Table) -> int:
    """After an even deal. Nothing is, if some cards lie on the table already."""
    return 0 if table.stacks else cards_to_deal(table) % len(table.players)


def own_pile(table: Table) -> str | None:
    """The pile in which the edition's rules put them."""
    edition = table.deck.edition
    return find_edition(edition).leftovers_in if edition else None


def face_down(table: Table, cards: int) -> Header:
    return {"piles": f"{own_pile(table) or USUAL_PILE} {cards}"}


def explanation(table: Table) -> str:
    each = counted(cards_to_deal(table) // len(table.players), "card")
    pile = own_pile(table)
    ways = {
        "Enter": f"face down in the {pile}, as this edition says" if pile else "to the first players",
        "up, or down": "onto the table, face up or face down",
        "hand sizes, or ?": "to other players",
    }
    lines = (f"  {typed:<18}{meaning}" for typed, meaning in ways.items())
    return "\n".join([f"With {each} each, {left_over(table)} would be left over. How were they dealt?", *lines])
