"""The lines of a game file that describe its set-up, such as `players: Ann, Bob and Tom`.

`read_header` turns them into a game with no events, and `header_of` writes them. A list of new names may have several
readings, and is refused unless the hand sizes or its punctuation leave only one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.cards import FACE_UP, USUAL_HEADINGS, Deck, Table, check_headings
from cluesat.model.events import Game
from cluesat.model.limits import MAX_CARDS, MAX_NAME_LENGTH, MIN_PLAYERS
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation.lines import read_long_list
from cluesat.notation.migrations import GAME_VERSION, check_version
from cluesat.notation.names import (
    ASIDE,
    QUOTED,
    UNCLOSED,
    Lexicon,
    card_lexicon,
    comment_of,
    grammar_words,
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
"""This maps the name of each line to what follows its colon. The line of a category has the `key` of its name."""

TABLE_LINES = ("players", "hands", "piles", FACE_UP, "questions", "answering", "dummies", "board")
ONE_OF_EACH = "one of each"
"""After `questions:`, this says what also goes without saying."""
HEADER_LINES = Lexicon(
    "header line",
    ("title", "version", "edition", "categories", *USUAL_HEADINGS, *TABLE_LINES, "me", "hand"),
    dict.fromkeys(("face-up", "face_up", "faceup"), FACE_UP),
)
QUOTED_TITLE = re.compile(rf"\s*+({QUOTED})\s*+(?:#.*)?")
MOST_READINGS = 16
MORE_CATEGORIES = 'For a category of your own, first list all the categories, as in "categories: ghosts, guests, rooms"'

_LABELLED = re.compile(r'((?i:face\s++up)|[^\s:#"“]++)\s*+:(.*)', re.DOTALL)
_CATEGORY_LINE = re.compile(rf'({QUOTED}|[^:#"“]{{1,{2 * MAX_NAME_LENGTH}}}+)\s*+:')
_LIST_TOKEN = re.compile(rf'{QUOTED}|[,;，；、\t]|[^\s,;，；、"“]++|["“]')
_COMMAS = frozenset(",;，；、\t")
_OTHER_SEPARATORS = frozenset({"/", "|", "+", "-", "–", "—", ">", "->", "→"})


def label_of(line: str) -> str | None:
    """Return what stands before the colon of a line that is built as a header line is."""
    match = _LABELLED.fullmatch(line)
    return match[1] if match else None


def headings_in(header: Header) -> tuple[str, ...]:
    """Return the names of the categories that a header's deck has, if it is not an edition."""
    return _headings_listed(header["categories"]) if "categories" in header else USUAL_HEADINGS


@lru_cache(maxsize=16)
def _headings_listed(text: str) -> tuple[str, ...]:
    with _blaming("categories"):
        headings = tuple(names_listed(text, "categories"))
    if len(headings) == 1 and headings[0].isdecimal():
        raise InputError('give the names of the categories, as in "categories: ghosts, guests, rooms"', "categories")
    check_headings(headings)
    return headings


def category_line(line: str, header: Header) -> tuple[str, str] | None:
    """Return the name and the rest of a line for one of the header's `categories`, or None for any other line."""
    found = _CATEGORY_LINE.match(line) if "categories" in header else None
    name = found and key(_name([found[1]]))
    return (name, line[found.end() :]) if found and name and name in map(key, headings_in(header)) else None


def header_line(line: str, header: Header) -> tuple[str, str] | None:
    """Return the name and the rest of a header line that any game may have, or None for any other line.

    `header` has the lines above it, in case this one is a misspelling of one of their categories.
    """
    label = label_of(line)
    if label is None:
        return None
    value = line.partition(":")[2]
    if "categories" in header and not HEADER_LINES.whole(label):
        raise Lexicon("header line", [*headings_in(header), *HEADER_LINES.names]).refusal(label)
    if "," in value and not HEADER_LINES.fitting(label) and not HEADER_LINES.alike(label):
        raise InputError(f"{HEADER_LINES.refusal(label)}. {MORE_CATEGORIES}")
    name = HEADER_LINES.find(label)
    if name == "categories":
        _headings_listed(value)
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
    readings = {}
    for field in ("players", *_lines_of_cards(header)):
        with _blaming(field):
            elsewhere = "\n".join([*(text for name, text in header.items() if name not in (field, "title")), events])
            readings[field] = _readings(header[field], field, elsewhere)
    return _settled_by_sizes(header, readings)


def _lines_of_cards(header: Header) -> list[str]:
    """Return the names of the lines that list a deck of the game's own, in order. An edition has none."""
    names = [key(heading) for heading in headings_in(header)]
    given = [name for name in ("categories", *USUAL_HEADINGS) if name in header]
    if not given:
        return []
    if "edition" in header:
        raise InputError("give an edition or a deck of your own, not both", given[0])
    if stray := [name for name in USUAL_HEADINGS if name in header and name not in names]:
        raise InputError(f'"{stray[0]}" is not among the categories. Add it there, or leave this line out', stray[0])
    if missing := [quoted(f"{name}:") for name in names if name not in header]:
        if "categories" in header:
            raise InputError(
                f"each category needs a line with its cards, and there is no {listed(missing, 'or')}", given[0]
            )
        raise InputError(f'a deck of your own needs "suspects:", "weapons:" and "rooms:". {MORE_CATEGORIES}', given[0])
    return names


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
    deck = Deck.of(dict(zip(headings_in(header), cards, strict=True))) if edition is None else edition_of(edition).deck
    with _blaming("piles"):
        piles = [(_name(words[:-1]), _number(words[-1])) for words in _piles(header.get("piles", ""))]
    with _blaming("answering"):
        answering = phrase_in(header["answering"]).lower().replace("/", " or ") if "answering" in header else None
    with _blaming(FACE_UP):
        face_up = _cards(header.get(FACE_UP, ""), deck, players)
    with _blaming("questions"):
        questions = _question_size(phrase_in(header.get("questions", ONE_OF_EACH)))
    with _blaming("dummies"):
        dummies = _dummies(header.get("dummies", ""), players)
    return new_table(players, deck, _sizes(header), piles, answering, face_up, questions, dummies)


def _question_size(text: str) -> int | None:
    if key(text) in (ONE_OF_EACH, "each"):
        return None
    if number := re.fullmatch(r"(?:any )?([0-9]{1,9})(?: cards?)?", key(text)):
        return int(number[1])
    raise InputError(f'questions is a number of cards, such as 2, or "{ONE_OF_EACH}", not {quoted(text)}')


def _dummies(text: str, players: tuple[str, ...]) -> list[str]:
    """Read a list of players. An item that is not one whole name may be several, with spaces or "and" between them."""
    lexicon = Lexicon("player", players, barred=grammar_words())
    text = without_comment(text)
    if not lexicon.whole(text) and means(text, "nothing", "nobody", "nope"):
        return []
    found = []
    for item in _items(text, _OTHER_SEPARATORS):
        for piece in [item] if lexicon.whole(_name(item)) else _cut_at_and(item):
            is_several = not lexicon.fitting(_name(piece)) and all(map(lexicon.fitting, piece))
            found += [lexicon.find_typed(name) for name in (piece if is_several else [_name(piece)])]
    return found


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


def deck_lines(deck: Deck) -> Header:
    """Return the header lines that list a deck's cards."""
    lines = {} if deck.is_usual else {"categories": written_list(deck.headings)}
    return lines | {key(name): written_list(cards) for name, cards in zip(deck.headings, deck.categories, strict=True)}


def line_written(name: str, value: str) -> str:
    """Return one header line as a file holds it."""
    return f"{name if name in HEADER_LINES.names else written(name)}: {value}"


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
        header |= deck_lines(deck)
    header["players"] = written_list(table.players)
    header["hands"] = sizes_written(table.sizes)
    if table.piles:
        header["piles"] = ", ".join(f"{written(name)} {cards}" for name, cards in table.piles)
    if table.face_up:
        header[FACE_UP] = ", ".join(map(written, table.face_up))
    if table.questions:
        header["questions"] = str(table.questions)
    if states_answering(table):
        header["answering"] = table.answering
    if table.dummies:
        header["dummies"] = ", ".join(map(written, table.dummies))
    if game.board is not None:
        header["board"] = "yes" if game.board else "no"
    if game.me is not None:
        header |= {"me": written(game.me), "hand": ", ".join(map(written, game.hand))}
    return header
