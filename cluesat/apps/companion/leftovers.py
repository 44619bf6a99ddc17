"""The ways to deal the cards that an even deal leaves over, as lines of a header."""

from cluesat.model.table import FACE_UP, Table
from cluesat.model.words import counted
from cluesat.notation.header import Header
from cluesat.notation.set_up import edition_of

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
    return edition_of(table.deck).leftovers_in


def face_down(table: Table, cards: int) -> Header:
    return {"piles": f"{own_pile(table) or USUAL_PILE} {cards}"}


def explanation(table: Table) -> str:
    each = counted(cards_to_deal(table) // len(table.players), "card")
    pile = own_pile(table)
    usual = (
        f"they lie face down in the {pile}, as this edition says" if pile else "they were dealt to the first players"
    )
    return (
        f"With {each} each, {left_over(table)} would be left over. Enter means that {usual}.\n"
        "Type up or down if they lie on the table, or else the hand sizes, or ? if you do not know who has more."
    )
