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
from cluesat.notation.names import comment_of
from cluesat.notation.set_up import IN_ORDER, editions, find_edition, new_game, new_table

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
    """Where the cards are that an even deal leaves over, or None if the person has not said."""
    larger: tuple[str, ...] = ()
    """The players who are known to have been dealt a card more. There may be others."""
    face_up: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()


@dataclass(frozen=True)
class Needs:
    """What the steps that follow have to offer."""

    categories: tuple[tuple[str, ...], ...]
    left_over: int = 0
    on_table: int = 0
    """How many cards lie on the table, if any do."""
    pile: str | None = None
    """The pile in which the edition's rules put the leftovers, if it has one."""
    hand: tuple[int, int] = (0, 0)
    """The fewest and the most cards that the owner holds."""


def deck_of(tapped: Tapped, shelf: Shelf) -> Deck:
    if tapped.edition != OWN_DECK:
        return (tapped.edition not in editions() and shelf.decks().get(tapped.edition)) or find_edition(
            tapped.edition
        ).deck
    if tapped.deck_name.strip():
        check_names([tapped.deck_name.strip()], "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})
    suspects, weapons, rooms = map(_cards_typed, tapped.own, DECK_LINES)
    return Deck(suspects, weapons, rooms)


def _cards_typed(text: str, category: str) -> list[str]:
    """A box has no comments, and several lines with no comma are a name each, whatever their words."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and "," not in text and '"' not in text:
        return lines
    if comment_of(text):
        raise InputError(f'Put a name with a "#" in double quotes, or give each of the {category} a line.')
    return names_listed(", ".join(lines), category)


def needs_of(tapped: Tapped, shelf: Shelf) -> Needs:
    deck = deck_of(tapped, shelf)
    if not tapped.players:
        return Needs(deck.categories)
    dealt = _evenly_dealt(tapped.players, deck)
    is_known = tapped.leftovers is not None and (tapped.leftovers != "up" or bool(tapped.face_up))
    table = _table(tapped, dealt) if is_known else _all_in_hands(dealt, larger=())
    hand = table.bounds[table.index[tapped.me]] if tapped.me in table.players else (0, 0)
    return Needs(deck.categories, leftovers.left_over(dealt), _on_table(dealt), _own_pile(dealt), hand)


def game_of(tapped: Tapped, shelf: Shelf) -> Game:
    table = _table(tapped, _evenly_dealt(tapped.players, deck_of(tapped, shelf)))
    game = new_game(table, tapped.me, tapped.hand)
    check_fits(game)
    return game


def _evenly_dealt(players: tuple[str, ...], deck: Deck) -> Table:
    """Return a table that serves to check the names and count the leftovers. No game takes its hand sizes."""
    return new_table(players, deck, hands=IN_ORDER)


def _own_pile(dealt: Table) -> str | None:
    return leftovers.own_pile(dealt) if leftovers.left_over(dealt) else None


def _on_table(dealt: Table) -> int:
    is_for_two = len(dealt.players) == 2 and leftovers.cards_to_deal(dealt) > SET_ASIDE_BY_TWO
    return leftovers.left_over(dealt) or (SET_ASIDE_BY_TWO if is_for_two else 0)


def _table(tapped: Tapped, dealt: Table) -> Table:
    """Return the table that the person has described. A hand size that does not follow from it is unknown."""
    players, deck, on_table = dealt.players, dealt.deck, _on_table(dealt)
    match tapped.leftovers:
        case "up":
            if len(tapped.face_up) != on_table:
                raise InputError(f"Choose the {counted(on_table, 'card')} that everyone can see.")
            return new_table(players, deck, face_up=tapped.face_up)
        case "down":
            piles = {leftovers.face_down_pile(dealt): on_table}
            return new_table(players, deck, piles=piles)
        case "dealt":
            return _all_in_hands(dealt, tapped.larger)
    if tapped.leftovers is None and (pile := _own_pile(dealt)):
        raise InputError(f"Say whether the leftover cards lie in the {pile} or were dealt to players.")
    return _all_in_hands(dealt, larger=())


def _all_in_hands(dealt: Table, larger: tuple[str, ...]) -> Table:
    """Return the table at which every card is dealt, and the players `larger` are among those with a card more."""
    each, spare = divmod(leftovers.cards_to_deal(dealt), len(dealt.players))
    named = set(larger) & set(dealt.players)
    if len(named) > spare:
        raise InputError(f"Only {counted(spare, 'player')} can have a card more.")
    others = each if len(named) == spare else None
    hands = [each + 1 if player in named else others for player in dealt.players]
    return new_table(dealt.players, dealt.deck, hands=hands)
