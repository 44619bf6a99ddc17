"""The editions, and the checks that every set-up passes.

Text, JSON and programs all make their `Table` with `new_table` and their `Game` with `new_game`, so that a set-up has
the same defaults and the same errors wherever it is given.
"""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import Whole, any_order, described, flag, in_order, mapping, name_list, text, whole
from cluesat.model.cards import FACE_UP, Cards, Deck, Pile, Table, deal_clockwise, with_face_up
from cluesat.model.events import Game
from cluesat.model.limits import MAX_PLAYERS, MIN_PLAYERS
from cluesat.model.words import check_names, counted, key, listed, quoted, visible
from cluesat.notation.checks import distinct
from cluesat.notation.names import Lexicon, card_lexicon, names_of

IN_ORDER = "in order"
"""As hand sizes, this says that the first players were dealt the extra cards."""
NUMBERED = tuple(f"P{seat}" for seat in range(1, MAX_PLAYERS + 1))
"""The names of the seats in a simulated game."""

Sizes = Iterable[Whole | str | None] | Mapping[str, Whole | str | None]
Piles = Mapping[str, Whole] | Iterable[tuple[str, Whole]]
Dummies = Iterable[str | Whole]
"""Each dummy is given by its name, or by its seat counted from 1."""

# Editions


class Edition(NamedTuple):
    """A deck with its rules. Each published one is a TOML file in the folder `editions`."""

    deck: Deck
    answering: str = "first"
    leftovers_in: str | None = None
    """The pile in which its rules leave what an even deal does not use, or None if they deal every card."""


@cache
def editions() -> dict[str, Edition]:
    found = {}
    for path in sorted(Path(__file__).with_name("editions").glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        deck = Deck(data["suspects"], data["weapons"], data["rooms"], path.stem)
        found[path.stem] = Edition(deck, data["answering"], data.get("leftovers_in"))
    return found


def find_edition(name: object) -> Edition:
    found = editions().get(_spelled(name)) if isinstance(name, str) else None
    if found is None:
        raise InputError(f"no edition {quoted(name)}. Choose {listed(editions(), 'or')}", "edition")
    return found


def edition_of(edition: str | Deck) -> Edition:
    """Return a deck's rules. It has those of the edition that it names, if its cards are that edition's."""
    if not isinstance(edition, Deck):
        return find_edition(edition)
    published = editions().get(_spelled(edition.edition or ""))
    if published and published.deck.categories == edition.categories:
        return published
    return Edition(edition if edition.edition is None else Deck(edition.suspects, edition.weapons, edition.rooms))


def _spelled(name: str) -> str:
    return key(name).replace(" ", "-").replace("_", "-")


def states_answering(table: Table) -> bool:
    """Tell whether a file must say who answers. It goes without saying only where "first" is also the default."""
    return {table.answering, edition_of(table.deck).answering} != {"first"}


# Tables

_shared_table = lru_cache(maxsize=64)(Table)
"""The same table comes again and again, and so need be checked only once."""


def new_table(
    players: Iterable[str] | Mapping[str, Whole | None],
    edition: str | Deck = "classic",
    hands: Sizes | None = None,
    piles: Piles | None = None,
    answering: str | None = None,
    face_up: Iterable[str] | None = None,
    questions: Whole | None = None,
    dummies: Dummies | None = None,
) -> Table:
    """Return a table. Hand sizes that are not given are unknown, unless an even deal leaves no choice."""
    box = edition_of(edition)
    deck = box.deck
    seen = () if face_up is None else _face_up(face_up, deck)
    sized = mapping(players, "players")
    names = tuple(text(name, "each of players") for name in in_order(sized.keys() if sized else players, "players"))
    stacks = () if piles is None else _piles(piles)
    dealt = deal_clockwise(deck, len(names), with_face_up(stacks, seen))
    is_even = len(set(dealt)) < 2
    if hands is None:
        sizes = _sizes(sized, names) if sized else dealt if is_even else (None,) * len(names)
    else:
        sizes = dealt if isinstance(hands, str) and key(hands) == IN_ORDER else _sizes(hands, names)
        if sized and sizes != _sizes(sized, names):
            raise InputError("players and hands give different hand sizes. Give them once", "hands")
    answering = box.answering if answering is None else _spelled(text(answering, "answering"))
    question_size = None if questions is None else whole(questions, "questions")
    table = _shared_table(deck, names, sizes, stacks, answering, seen, question_size, _dummies(dummies, names))
    if box.leftovers_in and hands is None and not (is_even or sized or stacks):
        spare = sum(dealt) % len(names)
        pile, unknown = f"{box.leftovers_in} {spare}", ", ".join("?" * len(names))
        both = f"could lie in the {box.leftovers_in} (piles: {pile}) or have been dealt (hands: {unknown})"
        raise InputError(f"an even deal leaves {counted(spare, 'card')} over, which {both}. Say which", "hands")
    return table


def remarks_on_sizes(game: Game, how: str) -> tuple[str, ...]:
    """Return a remark for a game that was given no hand sizes, if knowing them could add marks."""
    table = game.table
    sizes = list(deal_clockwise(table.deck, len(table.players), table.stacks))
    if game.me:
        sizes.remove(len(game.hand))
    if len(set(sizes)) < 2:
        return ()
    unknown = f"It is not known who holds {sizes[0]} cards and who holds {sizes[-1]}"
    return (f"{unknown}. Count the hands and add {how}, and more may be proved.",)


def _face_up(cards: Iterable[str], deck: Deck) -> tuple[str, ...]:
    try:
        return distinct(map(card_lexicon(deck).find, any_order(cards, "face_up")))
    except InputError as error:
        raise InputError(str(error), FACE_UP) from None


def dummies_listed(dummies: Dummies | None) -> tuple[str | Whole, ...]:
    """Return the names or seats that were given. A bare number is refused, since it could be a seat or a count."""
    if dummies is None:
        return ()
    if not hasattr(dummies, "__iter__"):
        raise InputError(f"dummies is a list of names or of seats, not {described(dummies)}", "dummies")
    return name_list(dummies, "dummies") if isinstance(dummies, str) else any_order(dummies, "dummies")


def _dummies(dummies: Dummies | None, players: tuple[str, ...]) -> tuple[str, ...]:
    """Return the dummies in the order of their seats."""
    given = dummies_listed(dummies)
    if not given:
        return ()
    try:
        lexicon = Lexicon("player", players)
        named = distinct(
            lexicon.find(one) if isinstance(one, str) else players[whole(one, "a dummy's seat", 1, len(players)) - 1]
            for one in given
        )
    except InputError as error:
        raise InputError(str(error), "dummies") from None
    return tuple(player for player in players if player in named)


def by_seat(given: object, players: Sequence[str], field: str, what: str, cure: str = "") -> tuple[Any, ...]:
    """Return values in the order of the seats, from a list in that order or from a value for each name."""
    by_name = mapping(given, field)
    if by_name is None:
        return in_order(given, field)
    check_names(players, "players", set())
    found = {}
    for name, value in by_name.items():
        player = Lexicon("player", players).find(name) if players else name
        if player in found:
            raise InputError(f"{field} gives {visible(player)}'s {what} twice", field)
        found[player] = value
    if missing := [player for player in players if player not in found]:
        raise InputError(visible(f"{field} has no {what} for {listed(missing)}{cure}"), field)
    return tuple(found[player] for player in players)


def _sizes(hands: Sizes, players: tuple[str, ...]) -> tuple[int | None, ...]:
    return tuple(map(_size, by_seat(hands, players, "hands", "size", ". Give None if it is not known")))


def hands_given(hands: object, table: Table) -> tuple[Cards, ...]:
    """Return the cards of each seat, in the deck's spelling, from those that a program has given."""
    given = by_seat(hands, table.players, "hands", "cards")
    if len(given) != len(table.players):
        raise InputError(f"{counted(len(given), 'hand')} for {len(table.players)} players", "hands")
    return tuple(tuple(map(card_lexicon(table.deck).find, any_order(hand, "each of hands"))) for hand in given)


def _size(size: object) -> int | None:
    unknown = size is None or (isinstance(size, str) and size == "?")
    return None if unknown else whole(size, "a hand's size")


def _piles(piles: Piles) -> tuple[Pile, ...]:
    by_name = mapping(piles, "piles")
    found = []
    for pile in any_order(piles, "piles") if by_name is None else by_name.items():
        pair = in_order(pile, "each of piles")
        if len(pair) != 2:
            raise InputError(f"a pile is a name and a number of cards, not {quoted(pile)}", "piles")
        found.append(Pile(text(pair[0], "a pile's name"), whole(pair[1], "a pile's size")))
    return tuple(found)


def numbered_table(
    players: Whole,
    edition: str | Deck = "classic",
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies | None = None,
) -> Table:
    """Return the table of a simulated game. Its players are P1, P2 and so on, and are dealt to in order."""
    count = whole(players, "players")
    if not MIN_PLAYERS <= count <= MAX_PLAYERS:
        raise InputError(f"a table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {count}")
    return new_table(NUMBERED[:count], edition, IN_ORDER, answering=answering, questions=questions, dummies=dummies)


class TableRules(NamedTuple):
    """A deck and the rules of asking, as `numbered_table` takes them. They suit a table of any size."""

    edition: str | Deck = "classic"
    questions: int | None = None
    answering: str | None = None
    """This is None where it is the edition's own rule."""
    dummies: tuple[int, ...] = ()
    """The seats of the dummies, counted from 1."""
    players: int | None = None
    """The size of the table that the rules came from, if that is known."""


def rules_of(table: Table, is_seated: bool = True) -> TableRules:
    """Return a table's rules, for games that deal every card. Unless it `is_seated`, its size is left out."""
    if table.stacks:
        field, rule = ("piles", "piles") if table.piles else (FACE_UP, "cards that lie face up")
        raise InputError(f"a simulated game deals every card to the players, so it does not cover {rule}", field)
    return TableRules(
        edition=table.deck.edition or table.deck,
        questions=table.questions,
        answering=None if table.answering == edition_of(table.deck).answering else table.answering,
        dummies=tuple(table.index[dummy] + 1 for dummy in table.dummies),
        players=len(table.players) if is_seated else None,
    )


def seated_at(table: Table, seat: object) -> str:
    """Return the player in a seat, which is counted from 1 or given by its player's name."""
    if isinstance(seat, str) and not seat.strip().isdecimal():
        return names_of(table).players.find(seat)
    return table.players[whole(seat, "the seat", 1, len(table.players)) - 1]


def new_game(
    table: Table,
    me: str | None,
    hand: Iterable[str] | None,
    title: str | None = "",
    board: bool | None = None,
) -> Game:
    """Return a game before its first event."""
    names, field = names_of(table), "me"
    try:
        me = None if me is None else names.players.find(me)
        field = "hand"
        cards = distinct(map(names.cards.find, any_order(() if hand is None else hand, "hand")))
    except InputError as error:
        raise InputError(str(error), field) from None
    title = "" if title is None else text(title, "title")
    return Game(table, me, cards, title=title, board=None if board is None else flag(board, "board"))
