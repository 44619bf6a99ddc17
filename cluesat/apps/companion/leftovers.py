"""The ways to deal the cards that an even deal leaves over."""

from cluesat.model.table import FACE_UP, Table
from cluesat.notation.set_up import find_edition

USUAL_PILE = "Table"
UP = ("up", FACE_UP, "face-up")
WAYS = (*UP, "down", "face down", "face-down")


def cards_to_deal(table: Table) -> int:
    return len(table.deck.cards) - 3 - sum(pile.cards for pile in table.stacks)


def left_over(table: Table) -> int:
    """After an even deal. Nothing is, if some cards lie on the table already."""
    return 0 if table.stacks else cards_to_deal(table) % len(table.players)


def own_pile(table: Table) -> str | None:
    """The pile in which the edition's rules put them."""
    edition = table.deck.edition
    return find_edition(edition).leftovers_in if edition else None


def face_down_pile(table: Table) -> str:
    return own_pile(table) or USUAL_PILE


def face_down(table: Table, cards: int) -> str:
    return f"{face_down_pile(table)} {cards}"


def sizes_told(table: Table) -> str:
    """Say how many cards each hand and pile holds, as in `Ann 5, the others 4 or 5 each`."""
    held = list(zip(table.places, table.bounds, strict=False))
    told = [f"{place} {most}" for place, (least, most) in held if least == most]
    if unknown := [bounds for _, bounds in held if bounds[0] < bounds[1]]:
        told.append(f"{'the others ' if told else ''}{unknown[0][0]} or {unknown[0][1]} each")
    return ", ".join(told)
