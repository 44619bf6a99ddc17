"""This module turns a person's choices into a new game at a real table.

The choices become the header lines of a game file, which `notation/` reads and checks as it would a file's. `EvenDeal`
works out which cards are left over, and so what must be asked about them. The web's page sends its choices as a
`SetUpForm`: `needs_of` tells it what to ask next, and `game_of` returns the game. The terminal asks for the same
choices in `setup_dialog.py`.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import msgspec

from cluesat.apps.shelf import OWN_DECK, Shelf, check_deck_name
from cluesat.deduction.contradictions import check_fits
from cluesat.errors import InputError
from cluesat.model.cards import FACE_UP, USUAL_HEADINGS, Cards, Deck, Table, check_headings, deal_clockwise
from cluesat.model.events import Game
from cluesat.model.words import counted, key, visible
from cluesat.notation.header import (
    Header,
    header_of,
    names_listed,
    read_header,
    read_table,
    sizes_written,
)
from cluesat.notation.json_file import Strict
from cluesat.notation.names import comment_of, written, written_list
from cluesat.notation.set_up import IN_ORDER, edition_of, editions, find_edition, new_game, new_table, states_answering

USUAL_PILE = "Table"
DEAL_LINES = ("hands", "piles", FACE_UP)
SET_ASIDE_BY_TWO = 4
"""The number of cards that lie on the table in the usual game for two."""


class EvenDeal(NamedTuple):
    """The result of dealing equally to every player. It decides what must be asked about the leftover cards."""

    players: tuple[str, ...]
    each: int
    extra: int
    """The number of hands that get one card more, if every card that is not on the table is dealt."""
    left_over: int
    """The number of cards whose place must be asked. It is 0 if some cards already lie on the table."""
    pile: str | None
    """The pile in which the edition's rules put the leftovers, if there are any and it has one."""

    @classmethod
    def at(cls, table: Table) -> "EvenDeal":
        each, extra = divmod(sum(deal_clockwise(table.deck, len(table.players), table.stacks)), len(table.players))
        left_over = 0 if table.stacks else extra
        pile = edition_of(table.deck).leftovers_in if left_over else None
        return cls(table.players, each, extra, left_over, pile)

    @property
    def cards(self) -> int:
        """The number of cards that go to the hands."""
        return self.each * len(self.players) + self.extra

    def hands(self, larger: Iterable[str]) -> str:
        """Write the hand sizes, given some players who have a card more. A size that does not follow is unknown."""
        named = set(larger) & set(self.players)
        if len(named) > self.extra:
            raise InputError(f"Only {counted(self.extra, 'player')} can have a card more.")
        others = self.each if len(named) == self.extra else None
        return sizes_written(self.each + 1 if player in named else others for player in self.players)


def face_down_line(table: Table, cards: int) -> str:
    """Write the `piles:` line for cards that lie face down. The pile has the edition's name for it, if it has one."""
    return f"{edition_of(table.deck).leftovers_in or USUAL_PILE} {cards}"


def with_sizes_unknown(table: Table) -> Table:
    return replace(table, sizes=(None,) * len(table.players))


def cards_under(heading: str, deck: Deck) -> Cards:
    """Return the cards of a deck's category by its name, or none if it has no such category."""
    return dict(zip(map(key, deck.headings), deck.categories, strict=True)).get(key(heading), ())


def checked_game(header: Header) -> Game:
    """Return the game that a complete header describes. Raise if it is not valid, or if no deal fits it."""
    game = read_header(header)
    check_fits(game)
    return game


def sizes_told(table: Table) -> str:
    """Say how many cards each hand and pile holds, as in `Ann 5, the others 4 or 5 each`."""
    held = list(zip(table.places, table.bounds, strict=False))
    told = [f"{place} {most}" for place, (least, most) in held if least == most]
    if unknown := [bounds for _, bounds in held if bounds[0] < bounds[1]]:
        told.append(f"{'the others ' if told else ''}{unknown[0][0]} or {unknown[0][1]} each")
    return ", ".join(told)


# The web's form


class SetUpForm(Strict):
    """What the person has chosen so far on the web's set-up page."""

    edition: str
    """The name of a published deck or of a remembered one, or else "own"."""
    headings: tuple[str, ...] | None = None
    """The names of a themed deck's categories, or None if the person has not named them."""
    own: tuple[str, ...] = ()
    """The cards of each category of a themed deck, as they were typed."""
    deck_name: str = ""
    players: tuple[str, ...] = ()
    questions: int | None = None
    answering: str | None = None
    """Who answers a question, or None to follow the edition."""
    dummies: tuple[str, ...] | None = None
    me: str | None = None
    leftovers: Literal["dealt", "unknown", "up", "down", "kept"] | None = None
    """Where the cards are that an even deal leaves over, or None if the person has not said."""
    kept: Header = msgspec.field(default_factory=dict)
    """The header lines of a deal that no other choice of `leftovers` describes, as a typed file may have."""
    larger: tuple[str, ...] = ()
    """The players who are known to have been dealt a card more. There may be others."""
    face_up: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()
    renamed: dict[str, str] = msgspec.field(default_factory=dict)
    """In a correction of the set-up, the earlier name of each player who has a new one."""
    corrections: tuple[str, ...] = ()
    """The keys of the corrections that were chosen for turns which go against a corrected set-up."""


@dataclass(frozen=True)
class Needs:
    """What the later steps of the web's set-up must offer, given the earlier ones."""

    headings: tuple[str, ...]
    categories: tuple[Cards, ...]
    left_over: int = 0
    on_table: int = 0
    """How many cards lie on the table, if any do."""
    pile: str | None = None
    """The pile in which the edition's rules put the leftovers, if it has one."""
    hand: tuple[int, int] = (0, 0)
    """The fewest and the most cards that the owner holds."""


def needs_of(form: SetUpForm, shelf: Shelf) -> Needs:
    """Return what the next steps must offer, for a form that is filled in only in part."""
    deck = _deck_of(form, shelf)
    if not form.players:
        return Needs(deck.headings, deck.categories)
    seated = _seated(form, deck)
    deal = EvenDeal.at(seated)
    is_answered = form.leftovers is not None and (form.leftovers != "up" or bool(form.face_up))
    table = read_table(_table_lines(form, seated)) if is_answered else with_sizes_unknown(seated)
    hand = table.bounds[table.index[form.me]] if form.me in table.players else (0, 0)
    return Needs(deck.headings, deck.categories, deal.left_over, _cards_on_table(deal), deal.pile, hand)


def game_of(form: SetUpForm, shelf: Shelf) -> Game:
    """Return the game that a whole form describes. It passes the same checks as one that was typed."""
    seated = _seated(form, _deck_of(form, shelf))
    header = _table_lines(form, seated)
    if form.me is not None:
        header["me"] = written(form.me)
    if form.hand:
        header["hand"] = ", ".join(map(written, form.hand))
    return checked_game(header)


def corrected_set_up(game: Game, form: SetUpForm, shelf: Shelf) -> Game:
    """Return the set-up that a form describes, with what the form does not ask taken from the game."""
    return replace(game_of(form, shelf), title=game.title, board=game.board)


def form_of(game: Game) -> SetUpForm:
    """Return the form that describes a game's set-up."""
    table, deck = game.table, game.table.deck
    form = SetUpForm(
        edition=deck.edition or OWN_DECK,
        headings=None if deck.is_usual else deck.headings,
        own=("",) * len(deck.headings) if deck.edition else tuple(map(written_list, deck.categories)),
        players=table.players,
        questions=table.questions,
        answering=table.answering if states_answering(table) else None,
        dummies=table.dummies or None,
        me=game.me,
        face_up=table.face_up,
        hand=game.hand,
    )
    seated = _seated(form, deck)
    deal = EvenDeal.at(seated)
    larger = tuple(player for player, size in zip(table.players, table.sizes, strict=True) if size == deal.each + 1)
    for way in (*(["unknown"] if deal.left_over else []), "dealt", "up", "down"):
        tried = msgspec.structs.replace(form, leftovers=way, larger=larger if way == "dealt" else ())
        with suppress(InputError):
            if read_table(_table_lines(tried, seated)) == table:
                return tried
    kept = {name: line for name, line in header_of(game).items() if name in DEAL_LINES}
    return msgspec.structs.replace(form, leftovers="kept", kept=kept)


def _seated(form: SetUpForm, deck: Deck) -> Table:
    """Return the form's table with its rules, as if every card were dealt clockwise."""
    return new_table(
        form.players, deck, IN_ORDER, answering=form.answering, questions=form.questions, dummies=form.dummies
    )


def _table_lines(form: SetUpForm, seated: Table) -> Header:
    """Write the header lines of the form's table. `seated` gives all but its hand sizes and leftovers."""
    header = header_of(new_game(seated, me=None, hand=None))
    del header["hands"]
    deal = EvenDeal.at(seated)
    on_table = _cards_on_table(deal)
    match form.leftovers:
        case "up":
            if len(form.face_up) != on_table:
                raise InputError(f"Choose the {counted(on_table, 'card')} that everyone can see.")
            return header | {FACE_UP: ", ".join(map(written, form.face_up))}
        case "kept":
            return header | {name: line for name, line in form.kept.items() if name in DEAL_LINES}
        case "down":
            return header | {"piles": face_down_line(seated, on_table)}
        case "dealt":
            return header | {"hands": deal.hands(form.larger)}
        case None if deal.pile:
            raise InputError(f"Say whether the leftover cards lie in the {deal.pile} or were dealt to players.")
    return header | {"hands": deal.hands(larger=())}


def _cards_on_table(deal: EvenDeal) -> int:
    """Return how many cards lie on the table, if the person says that some do."""
    is_for_two = len(deal.players) == 2 and deal.cards > SET_ASIDE_BY_TWO
    return deal.left_over or (SET_ASIDE_BY_TWO if is_for_two else 0)


def _deck_of(form: SetUpForm, shelf: Shelf) -> Deck:
    if form.edition == OWN_DECK:
        check_deck_name(form.deck_name)
        return _deck_typed(form)
    if form.edition not in editions() and (themed := shelf.decks().get(form.edition)):
        return themed
    return find_edition(form.edition).deck


def _deck_typed(form: SetUpForm) -> Deck:
    """Read a themed deck. Among categories that the person named, a usual one that is blank has the classic cards."""
    headings = USUAL_HEADINGS if form.headings is None else tuple(name.strip() for name in form.headings)
    if "" in headings:
        raise InputError(f"Give category {headings.index('') + 1} a name.")
    check_headings(headings)
    if len(form.own) != len(headings):
        raise InputError(f"The deck has {len(headings)} categories, but {counted(len(form.own), 'list')} of cards.")
    categories: dict[str, Iterable[str]] = {}
    for heading, text in zip(headings, form.own, strict=True):
        classic = cards_under(heading, find_edition("classic").deck) if form.headings else ()
        categories[heading] = _cards_typed(text, visible(heading)) or classic
    return Deck.of(categories)


def _cards_typed(text: str, category: str) -> list[str]:
    """Read the names in a text box, which has no comments. Several lines with no comma are one name each."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and "," not in text and '"' not in text:
        return lines
    if comment_of(text):
        raise InputError(f'Put a name with a "#" in double quotes, or give each of the {category} a line.')
    return names_listed(", ".join(lines), category)
