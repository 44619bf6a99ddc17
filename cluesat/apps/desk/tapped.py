"""A set-up that is tapped on a page. At each step it says what the next must ask."""

from dataclasses import dataclass
from typing import Literal

from cluesat.apps.companion import leftovers
from cluesat.apps.companion.answers import OWN_DECK
from cluesat.apps.companion.decks import Shelf
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.model.game import Game
from cluesat.model.table import Table
from cluesat.model.words import check_names, counted, key
from cluesat.notation.header import DECK_LINES, names_listed
from cluesat.notation.json_file import Strict
from cluesat.notation.set_up import editions, find_edition, new_game, new_table

SET_ASIDE_BY_TWO = 4
"""So many cards lie on the table in the usual game for two."""


class Tapped(Strict):
    edition: str
    """The name of a published deck or of a remembered one, or else "own"."""
    own: tuple[str, str, str] = ("", "", "")
    """The suspects, the weapons and the rooms of a themed deck, as they were typed."""
    deck_name: str = ""
    players: tuple[str, ...] = ()
    me: str | None = None
    leftovers: Literal["dealt", "unknown", "up", "down"] | None = None
    larger: tuple[str, ...] = ()
    """Those who were dealt a card more."""
    face_up: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()


@dataclass(frozen=True)
class Needs:
    """What the steps that follow have to offer."""

    categories: tuple[tuple[str, ...], ...]
    left_over: int = 0
    on_table: int = 0
    """How many cards lie on the table, if any do."""
    usual: str = "dealt"
    hand: tuple[int, int] = (0, 0)
    """The fewest and the most cards that the owner holds."""


def deck_of(tapped: Tapped, shelf: Shelf) -> Deck:
    if tapped.edition != OWN_DECK:
        return (tapped.edition not in editions() and shelf.decks().get(tapped.edition)) or find_edition(
            tapped.edition
        ).deck
    if tapped.deck_name.strip():
        check_names([tapped.deck_name.strip()], "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})
    suspects, weapons, rooms = map(names_listed, (", ".join(text.splitlines()) for text in tapped.own), DECK_LINES)
    return Deck(suspects, weapons, rooms)


def needs_of(tapped: Tapped, shelf: Shelf) -> Needs:
    deck = deck_of(tapped, shelf)
    if not tapped.players:
        return Needs(deck.categories)
    dealt = new_table(tapped.players, _edition(deck))
    usual = "down" if leftovers.left_over(dealt) and leftovers.own_pile(dealt) else "dealt"
    is_known = tapped.leftovers is not None and (tapped.leftovers != "up" or bool(tapped.face_up))
    table = _table(tapped, dealt) if is_known else dealt
    hand = table.bounds[table.index[tapped.me]] if tapped.me in table.players else (0, 0)
    return Needs(deck.categories, leftovers.left_over(dealt), _on_table(dealt), usual, hand)


def game_of(tapped: Tapped, shelf: Shelf) -> Game:
    table = _table(tapped, new_table(tapped.players, _edition(deck_of(tapped, shelf))))
    game = new_game(table, tapped.me, tapped.hand)
    check_fits(game)
    return game


def _edition(deck: Deck) -> str | Deck:
    """By its name, a published deck brings its way of answering."""
    return deck.edition or deck


def _on_table(dealt: Table) -> int:
    is_for_two = len(dealt.players) == 2 and leftovers.cards_to_deal(dealt) > SET_ASIDE_BY_TWO
    return leftovers.left_over(dealt) or (SET_ASIDE_BY_TWO if is_for_two else 0)


def _table(tapped: Tapped, dealt: Table) -> Table:
    players, edition = dealt.players, _edition(dealt.deck)
    spare, on_table = leftovers.left_over(dealt), _on_table(dealt)
    match tapped.leftovers:
        case "up":
            if len(tapped.face_up) != on_table:
                raise InputError(f"choose the {counted(on_table, 'card')} that everyone can see")
            return new_table(players, edition, face_up=tapped.face_up)
        case "down":
            return new_table(players, edition, piles={leftovers.face_down_pile(dealt): on_table})
        case "unknown":
            return new_table(players, edition, hands=[None] * len(players))
    if len(tapped.larger) != spare:
        raise InputError(f"choose the {counted(spare, 'player')} with a card more")
    each = leftovers.cards_to_deal(dealt) // len(players)
    return new_table(players, edition, hands=[each + 1 if player in tapped.larger else each for player in players])
