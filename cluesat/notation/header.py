"""The lines of a game file that describe its set-up, such as `players: Ann, Bob and Tom`.

`read_header` turns them into a game with no events, and `header_of` writes them. A list of new names may have several
readings, and is refused unless the hand sizes or its punctuation leave only one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.cards import CATEGORIES, FACE_UP, Deck, Table
from cluesat.model.events import Game
from cluesat.model.limits import MAX_CARDS, MIN_PLAYERS, ONLY_THREE_CATEGORIES
from cluesat.model.words import key, quoted, visible
from cluesat.notation.lines import read_long_list
from cluesat.notation.migrations import GAME_VERSION, check_version
from cluesat.notation.names import (
    ASIDE,
    QUOTED,
    UNCLOSED,
    Lexicon,
    card_lexicon,
    comment_of,
    in_quotes,
    means,
    names_of,
    seem_to_have_sizes,
    unquoted,
    without_comment,
    written,
    written_list,
)
from cluesat.notation.set_up import IN_ORDER, edition_of, new_game, new_table, remarks_on_sizes, states_answering
from cluesat.notation.speech import cards_in

Header = dict[str, str]
"""This maps the name of each line to what follows its colon."""

DECK_LINES = tuple(f"{category}s" for category in CATEGORIES)
TABLE_LINES = ("players", "hands", "piles", FACE_UP, "answering", "board")
HEADER_LINES = Lexicon(
    "header line",
    ("title", "version", "edition", *DECK_LINES, *TABLE_LINES, "me", "hand"),
    dict.fromkeys(("face-up", "face_up", "faceup"), FACE_UP),
)
QUOTED_TITLE = re.compile(rf"\s*+({QUOTED})\s*+(?:#.*)?")
MOST_READINGS = 16

_LABELLED = re.compile(r'((?i:face\s++up)|[^\s:#"“]++)\s*+:(.*)', re.DOTALL)
_LIST_TOKEN = re.compile(rf'{QUOTED}|[,;，；、\t]|[^\s,;，；、"“]++|["“]')
_COMMAS = frozenset(",;，；、\t")
_OTHER_SEPARATORS = frozenset({"/", "|", "+", "-", "–", "—", ">", "->", "→"})


def label_of(line: str) -> str | None:
    """Return what stands before the colon of a line that is built as a header line is."""
    match = _LABELLED.fullmatch(line)
    return match[1] if match else None


def header_line(line: str) -> tuple[str, str] | None:
    """Return the name and the rest of a header line, or None for any other line."""
    label = label_of(line)
    if label is None:
        return None
    value = line.partition(":")[2]
    if "," in value and not HEADER_LINES.fitting(label) and not HEADER_LINES.alike(label):
        raise InputError(f"{HEADER_LINES.refusal(label)}. If these are more cards, {ONLY_THREE_CATEGORIES}")
    name = HEADER_LINES.find(label)
    if name == "version":
        check_version(_number(phrase_in(value)), GAME_VERSION)
    return name, value


def title_in(text: str) -> str:
    if in_full := QUOTED_TITLE.fullmatch(text):
        return unquoted(in_full[1])
    return text.partition("#")[0].strip()


# Lists


def _items(text: str, or_else: frozenset[str] = frozenset()) -> list[list[str]]:
    """Split a list at its commas, or else at other marks. Each item is a list of words, with their double quotes."""
    tokens = _LIST_TOKEN.findall(without_comment(text).strip(" \t,;"))
    if '"' in tokens or "“" in tokens:
        raise InputError(UNCLOSED)
    separators = or_else if _COMMAS.isdisjoint(tokens) else _COMMAS
    items: list[list[str]] = [[]]
    for token in tokens:
        if token in separators:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _name(words: Iterable[str]) -> str:
    return " ".join(unquoted(word) if word[0] in '"“' else word for word in words)


def phrase_in(text: str) -> str:
    """Return the value of a line that holds one thing, without its quotes and its comment."""
    return ", ".join(map(_name, _items(text)))


def _is_and(word: str) -> bool:
    return word.lower() in ("and", "&")


def _cut_at_and(words: Sequence[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for word in words:
        if _is_and(word):
            pieces.append([])
        else:
            pieces[-1].append(word)
    return [piece for piece in pieces if piece]


class _Readings(NamedTuple):
    """The ways to read a list of new names. The first is taken if it `is_sure`, and the hand sizes agree."""

    lists: list[tuple[str, ...]]
    is_sure: bool


def _readings(text: str, field: str, elsewhere: str = "") -> _Readings:
    """Read the names of the players or of some cards. `elsewhere` is the rest of the file.

    An "and" before the last item joins two names, unless the file has the same words again. Any other "and", and any
    "&", could as well be part of one name.
    """
    comment = comment_of(text)
    if re.match(r"#\s*\d", comment) or (re.search("[,;]", comment) and not re.search(r"\s# ", text)):
        raise InputError('the "#" could start a comment or be part of a name. Put such a name in double quotes')
    items = _items(text, _OTHER_SEPARATORS)
    for word in (word for item in items for word in item if word[0] not in '"“'):
        if HEADER_LINES.whole(word.partition(":")[0] if ":" in word else "") or (
            field == "players" and ASIDE.search(word)
        ):
            raise InputError(f"{quoted(word)} may be no part of a name. List only names, and put an odd one in quotes")
    if field == "players" and seem_to_have_sizes([" ".join(item) for item in items]):
        raise InputError('the numbers could be hand sizes or parts of names. Give the sizes in a "hands:" line')
    if len(items) > MAX_CARDS:
        return _Readings([tuple(map(_name, items))], is_sure=True)
    if items and items[-1][-1].endswith(".") and items[-1][-1].count(".") == 1 and items[-1][-1] != ".":
        items[-1][-1] = items[-1][-1][:-1]
    if len(items) == 1:
        return _readings_without_commas(items[0], field)
    choices = []
    is_sure = True
    for item in items:
        words = item[1:] if _is_and(item[0]) and item[1:] else item
        pieces = _cut_at_and(words)
        if len(pieces) < 2:
            choices.append([[_name(words)]])
            continue
        choices.append([[*map(_name, pieces)], [_name(words)]])
        ends_the_list = item is items[-1] and words is item and len(pieces) == 2 and "&" not in words
        is_sure = is_sure and ends_the_list and key(_name(words)) not in " ".join(elsewhere.lower().split())
    lists = [tuple(name for names in chosen for name in names) for chosen in islice(product(*choices), MOST_READINGS)]
    return _Readings(lists, is_sure)


def _readings_without_commas(words: list[str], field: str) -> _Readings:
    pieces = _cut_at_and(words) or [words]
    by_and = tuple(map(_name, pieces))
    by_word = tuple(_name([word]) for piece in pieces for word in piece)
    if by_and == by_word or (field != "players" and len(pieces) > 1):
        return _Readings([by_and], is_sure=True)
    if field == "players" and len(pieces) < MIN_PLAYERS:
        return _Readings([by_word], is_sure=True)
    return _Readings([by_and, by_word], is_sure=False)


def names_listed(text: str, field: str) -> list[str]:
    """Read a list of new names where there are no hand sizes to settle how many there are."""
    readings = _readings(text, field)
    if not readings.is_sure:
        raise _more_than_one_list(readings.lists, field)
    return list(readings.lists[0])


def _more_than_one_list(lists: Sequence[tuple[str, ...]], field: str) -> InputError:
    first, second, *_ = lists
    differing = [[name for name in one if name not in other] for one, other in ((first, second), (second, first))]
    both = " or ".join(f"“{visible(', '.join(names))}”" for names in differing)
    cure = "Put commas between the names, and double quotes round a name that has a space"
    return InputError(f"the {field} can be read in more than one way: {both}. {cure}", field)


# Reading


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    """Blame any error raised inside on this header line."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), field) from None


def read_table(header: Header, events: str = "") -> Table:
    """Return the table that the header lines describe. `events` is the text below them."""
    if "players" not in header:
        raise InputError('there is no "players:" line. A game starts like "players: Ann, Bob, Cat"')
    own = [name for name in DECK_LINES if name in header]
    if own and "edition" in header:
        raise InputError("give an edition or a deck of your own, not both", own[0])
    if 0 < len(own) < len(DECK_LINES):
        needs = 'a deck of your own needs "suspects:", "weapons:" and "rooms:"'
        raise InputError(f"{needs}: {ONLY_THREE_CATEGORIES}", own[0])
    readings = {}
    for field in ("players", *own):
        with _blaming(field):
            elsewhere = "\n".join([*(text for name, text in header.items() if name not in (field, "title")), events])
            readings[field] = _readings(header[field], field, elsewhere)
    return _settled_by_sizes(header, readings)


def _settled_by_sizes(header: Header, readings: dict[str, _Readings]) -> Table:
    """Choose among the readings of the lists. Only hand sizes that were given can rule one out."""
    likeliest, *others = islice(product(*(one.lists for one in readings.values())), MOST_READINGS)
    fitting = [likeliest, *others]
    if others and isinstance(_sizes(header), list):
        fitting = []
        for lists in (likeliest, *others):
            with suppress(InputError):
                _table(header, *lists)
                fitting.append(lists)
    chosen = fitting[0] if fitting else likeliest
    for at, (field, reading) in enumerate(readings.items()):
        left = list(dict.fromkeys(one[at] for one in fitting))
        if len(left) > 1 and not (reading.is_sure and chosen[at] == reading.lists[0]):
            raise _more_than_one_list(left, field)
    return _table(header, *chosen)


def _table(header: Header, players: tuple[str, ...], *cards: tuple[str, ...]) -> Table:
    with _blaming("edition"):
        edition = None if cards else phrase_in(header.get("edition", "classic"))
    deck = Deck(cards[0], cards[1], cards[2]) if edition is None else edition_of(edition).deck
    with _blaming("piles"):
        piles = [(_name(words[:-1]), _number(words[-1])) for words in _piles(header.get("piles", ""))]
    with _blaming("answering"):
        answering = phrase_in(header["answering"]).lower() if "answering" in header else None
    with _blaming(FACE_UP):
        face_up = _cards(header.get(FACE_UP, ""), deck, players)
    return new_table(players, deck, _sizes(header), piles, answering, face_up)


def _cards(text: str, deck: Deck, players: tuple[str, ...], counts: Sequence[int] = ()) -> list[str]:
    text = without_comment(text)
    exact = read_long_list(text, card_lexicon(deck, players))
    if exact is not None:
        return exact
    return [] if means(text, "nothing") else cards_in(text, deck, players, counts)


def _sizes(header: Header) -> list[int | None] | str | None:
    if "hands" not in header:
        return None
    with _blaming("hands"):
        words = [word for item in _items(header["hands"]) for word in item if not _is_and(word)]
        if key(" ".join(words)) == IN_ORDER:
            return IN_ORDER
        return [None if word == "?" else _number(word) for word in words]


def _piles(text: str) -> Iterator[list[str]]:
    """Yield the words of each pile. An "and" after a number starts the next one."""
    for item in [] if means(without_comment(text), "nothing") else _items(text):
        start = 0
        for at, word in enumerate(item[:-1]):
            if _is_and(word) and (at == 0 or (at > start + 1 and item[at - 1].isdecimal())):
                yield from [item[start:at]] if at else []
                start = at + 1
        yield item[start:]


def read_header(header: Header, events: str = "") -> Game:
    """Return the game that the header lines describe, before its first event."""
    table = read_table(header, events)
    with _blaming("me"):
        typed = phrase_in(header.get("me", ""))
        me = names_of(table).players.find_typed(typed) if typed else None
    with _blaming("hand"):
        counts = table.bounds[table.index[me]] if me else ()
        hand = _cards(header.get("hand", ""), table.deck, table.players, counts)
    with _blaming("board"):
        board = _yes_or_no(phrase_in(header["board"])) if "board" in header else None
    game = new_game(table, me, hand, title_in(header.get("title", "")), board)
    return game if "hands" in header else replace(game, remarks=remarks_on_sizes(game, 'a "hands:" line'))


def _yes_or_no(word: str) -> bool:
    if word.lower() not in ("yes", "no", "true", "false"):
        raise InputError(f'board is "yes" or "no", not {quoted(word)}')
    return word.lower() in ("yes", "true")


def _number(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word):
        raise InputError(f"{quoted(word)} is not a whole number")
    return int(word)


# Writing


def sizes_written(sizes: Iterable[int | None]) -> str:
    return ", ".join("?" if size is None else str(size) for size in sizes)


def header_of(game: Game) -> Header:
    """Return the header lines of a game, in the order in which a file has them."""
    table, deck = game.table, game.table.deck
    header = {}
    if game.title:
        is_plain = game.title.isprintable() and title_in(game.title) == game.title
        header["title"] = game.title if is_plain else in_quotes(game.title)
    header["version"] = str(GAME_VERSION)
    if deck.edition:
        header["edition"] = deck.edition
    else:
        header |= {name: written_list(cards) for name, cards in zip(DECK_LINES, deck.categories, strict=True)}
    header["players"] = written_list(table.players)
    header["hands"] = sizes_written(table.sizes)
    if table.piles:
        header["piles"] = ", ".join(f"{written(name)} {cards}" for name, cards in table.piles)
    if table.face_up:
        header[FACE_UP] = ", ".join(map(written, table.face_up))
    if states_answering(table):
        header["answering"] = table.answering
    if game.board is not None:
        header["board"] = "yes" if game.board else "no"
    if game.me is not None:
        header |= {"me": written(game.me), "hand": ", ".join(map(written, game.hand))}
    return header
