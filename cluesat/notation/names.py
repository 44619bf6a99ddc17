"""The words of a line, and the names that they stand for.

A program gives a name whole: `Lexicon.find` takes any letter case, and a card's other names. A person may also leave
out accents and type only the start of a name: `Lexicon.match` is the one place where that is worked out. Text that
fits several names is never guessed.
"""

import difflib
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.model.cards import ENVELOPE, Deck, Table
from cluesat.model.limits import MAX_NAME_LENGTH
from cluesat.model.words import key, listed, quoted, unaccented, visible

Phrase = tuple[str, ...]


def _data(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))


# The words of the grammar


@cache
def meanings() -> dict[Phrase, list[str]]:
    """Return each phrase of `words.toml` with all that it can mean."""
    found = defaultdict[Phrase, list[str]](list)
    for meaning, patterns in _data("words.toml").items():
        for pattern in patterns:
            for choice in product(*map(_choices, pattern.split())):
                found[tuple(filter(None, choice))].append(meaning)
    return dict(found)


def _choices(part: str) -> list[str]:
    words = part.strip("[]").split("|")
    return [*words, ""] if part.startswith("[") else words


@cache
def grammar_words() -> frozenset[str]:
    return frozenset(word for phrase in meanings() for word in phrase)


def means(text: str, *wanted: str) -> bool:
    """Tell whether the text is a phrase of the grammar with one of these meanings."""
    return len(text) <= MAX_NAME_LENGTH and not set(wanted).isdisjoint(meanings().get(_plain_words(text), ()))


# Quotes and comments

QUOTED = r'"(?:[^"\\]++|\\.)*+"|“[^”]*+”'
"""This pattern never backtracks, so a long line needs no memory for each character."""
UNCLOSED = "a double quote is never closed"

ASIDE = re.compile(r"[():]|^(etc\.?|then|\S*clockwise|[-–—+]|\.\.\.|…)$", re.IGNORECASE)
"""A word like this in a list of players is likelier a remark than a part of a name."""

_QUOTE_OR_COMMENT = re.compile(rf'{QUOTED}|["“#]')
_NEEDS_NO_QUOTES = re.compile(r'[^\s,;，；、:#"“”{()]+( [^\s,;，；、:#"“”{()]+)*(?<!\.)')
_KEYWORDS = frozenset(
    {"asks", "suggests", "accuses", "has", "lacks", "shows", "passes", "skips", "reveals", "leaves"}
    | {"one", "of", "right", "wrong", "nobody", "none", "and", "&", "or", "not", "?", "-", "–", "—"}
)


def unquoted(text: str) -> str:
    """Return what stands between a pair of double quotes. Straight quotes take JSON's escapes."""
    try:
        return str(json.loads(text, strict=False)) if text[0] == '"' and "\\" in text else text[1:-1]
    except ValueError:
        return text[1:-1]


def in_quotes(text: str) -> str:
    return visible(json.dumps(text, ensure_ascii=False))


@lru_cache(maxsize=1024)
def written(name: str) -> str:
    """Return a name as a file holds it: in double quotes if it could be read as anything else."""
    is_plain = _NEEDS_NO_QUOTES.fullmatch(name) and visible(name) == name and _KEYWORDS.isdisjoint(key(name).split())
    is_plain = is_plain and not any(map(ASIDE.search, name.split()))
    return name if is_plain and not means(name, "me", "nobody", "someone") else in_quotes(name)


def written_list(names: Sequence[str]) -> str:
    """Return a list of new names as a header line holds it. A lone name of several words could be taken for a list."""
    is_lone = len(names) == 1 and not names[0].isalnum()
    return ", ".join(map(in_quotes if is_lone or seem_to_have_sizes(names) else written, names))


def seem_to_have_sizes(names: Sequence[str]) -> bool:
    """Tell whether a list is like `Ann 5, Bob 4`, and not like `Player 1, Player 2`."""
    stems = {stem for stem, _, last in (name.rpartition(" ") for name in names) if stem and last.isdecimal()}
    return len(stems) == len(names) > 1


def comment_of(line: str) -> str:
    """Return the line's comment with its `#`, or an empty string."""
    searched = line if "#" in line else ""
    at = 0
    while found := _QUOTE_OR_COMMENT.search(searched, at):
        if found[0] == "#":
            return line[found.start() :]
        if len(found[0]) == 1:  # No later quote of this kind is closed either, so none need be followed to the end.
            searched = searched.replace(found[0], " ")
        at = found.end()
    return ""


def without_comment(line: str) -> str:
    return line.removesuffix(comment_of(line)).strip()


# The words of a line

DOUBT = "??"
"""This stands for a question mark that touches the word before it, and so may cast doubt on that word."""

_TOKEN = re.compile(
    rf"""(?P<quoted>{QUOTED})
    | (?P<stray>["“\#])
    | (?P<gap>(?:[-=]++>|[,;:./|\[\]→…，；、]|(?<=[\w)"”!])!|(?<=[\w.])[-–—](?=\w))++)
    | (?P<dash>[-–—]++(?!\w))
    | \?++ | [()&+]
    | (?i:(?<=[\w"”])['’](?:s|ve|m)\b)
    | [-–—]*+ (?:[^\s"“\#,;:./|\[\]→…，；、?()&+'’!–—-] | ['’](?!(?i:s|ve|m)\b) | (?<![\w!])!)++
    | \S""",
    re.VERBOSE,
)


class Unreadable(InputError):
    """A line has no reading, or more than one. `column` counts from 1."""

    def __init__(self, message: str, column: int = 1) -> None:
        super().__init__(message)
        self.column = column


class Word(NamedTuple):
    typed: str
    plain: str
    """The word in lower case and without accents. It is empty if the word stood in double quotes."""
    gap: str
    """The punctuation between this word and the one before."""
    start: int
    end: int


def words_of(line: str) -> list[Word]:
    """Split a line that has no comment into words. A dash, a bracket and a question mark are words too."""
    words = []
    gap = ""
    for token in _TOKEN.finditer(line):
        typed, kind = token[0], token.lastgroup
        if kind == "gap":
            gap += typed.replace("，", ",").replace("、", ",").replace("；", ";")
            continue
        if kind == "stray":
            raise Unreadable(UNCLOSED, token.start() + 1)
        if kind == "quoted":
            typed, plain = unquoted(typed), ""
        elif kind == "dash":
            plain = "-"
        elif typed[0] == "?":
            touches_a_word = token.start() > 0 and not gap and not line[token.start() - 1].isspace()
            plain = DOUBT if touches_a_word else "?"
        else:
            plain = _plain(typed)
        words.append(Word(typed, plain, gap, *token.span()))
        gap = ""
    return words


@lru_cache(maxsize=4096)
def _plain(word: str) -> str:
    plain = unaccented(word).replace("n't", "nt").replace("&", "and")
    return plain if plain in ("'s", "'ve", "'m") else plain.strip("'‘") or word


def _plain_words(name: str) -> Phrase:
    return tuple(word.plain for word in words_of(re.sub('["“”#]', " ", name)))


# Names

FEWEST_LETTERS = 3
"""A word that is cut short needs this many letters, unless it is the last word typed of a name's own spelling."""
END_LETTERS = 30
"""A hint compares only this many letters at each end of a name, since its time grows with the cube of the length."""

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})


class _Tail(NamedTuple):
    """The words of one spelling of a name, from some word on."""

    words: Phrase
    name: str
    is_all: bool
    is_own: bool


class Match(NamedTuple):
    names: tuple[str, ...]
    is_whole: bool
    may_go_on: bool
    """Whether the same text with more words could match a name."""
    steps: int
    """What the search costs, in the units of a `Budget`."""


class Lexicon:
    """The names of one kind of thing.

    `others` maps the keys of other spellings to their names, and `nicknames` those that only a person may type.
    A word in `barred` never starts an abbreviation. Neither it nor a word in `uncut` stands for a longer word.
    """

    def __init__(
        self,
        kind: str,
        names: Sequence[str],
        others: Mapping[str, str] | None = None,
        *,
        nicknames: Mapping[str, str] | None = None,
        barred: Set[str] = frozenset(),
        uncut: Set[str] = frozenset(),
    ) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._others = {**(nicknames or {}), **(others or {})}
        self._own = {key(name): name for name in names}
        self._whole = {**(others or {}), **self._own, **{name: name for name in names}}
        self._barred = barred
        self._uncut = barred | uncut
        self.match = lru_cache(maxsize=4096)(self._match)

    @property
    def spellings(self) -> Mapping[str, str]:
        """Each way to spell a name in full, with that name."""
        return self._whole

    def whole(self, text: str) -> str | None:
        """Return the name that the text spells in full, if there is one."""
        return self._whole.get(text) or self._whole.get(key(text))

    def find(self, given: object) -> str:
        """Return the name that a program has given in full, or raise InputError."""
        if not isinstance(given, str):
            raise InputError(f"a {self.kind} is given by name, not as {quoted(given)}")
        if name := self._whole.get(given) or self.whole(given):
            return name
        raise self.refusal(given)

    def fitting(self, typed: str) -> tuple[str, ...]:
        """Return each name that a person could mean by this text."""
        return (name,) if (name := self.whole(typed)) else self.match(key(typed)[: 2 * MAX_NAME_LENGTH]).names

    def find_typed(self, typed: str) -> str:
        """Return the one name that a person could mean by this text, or raise InputError."""
        names = self.fitting(typed)
        if len(names) == 1:
            return names[0]
        raise InputError(could_be(typed, names)) if names else self.refusal(typed)

    def refusal(self, typed: str) -> InputError:
        """Return the error for text that names nothing, with the names that come nearest."""
        near = self.fitting(typed) or self.started_by(typed) or self.alike(typed)
        hint = f"Did you mean {listed(near, 'or')}?" if near else f"Choose from {listed(self.names)}"
        return InputError(f"no {self.kind} {quoted(typed)}. {visible(hint)}")

    def started_by(self, typed: str) -> list[str]:
        """Return the names with a word that starts so, even if the text may not stand for them."""
        start = unaccented(typed)
        tails = self._tails.get(start[:2], ())
        return list(dict.fromkeys(tail.name for tail in tails if tail.is_own and tail.words[0].startswith(start)))

    def alike(self, typed: str, least: float = 0.0) -> list[str]:
        """Return the names that the text could be a misspelling of, the nearest first."""
        spellings = {word: name for own, name in self._own.items() for word in own.split()} | self._others | self._own
        matcher = difflib.SequenceMatcher(b=_ends(key(typed[:MAX_NAME_LENGTH])))
        likeness = {}
        for spelling in spellings:
            matcher.set_seq1(_ends(spelling))
            likeness[spelling] = matcher.ratio()
        enough = max(least, 0.6, max(likeness.values(), default=0) - 0.1)
        close = sorted((one for one in spellings if likeness[one] >= enough), key=likeness.__getitem__, reverse=True)
        return list(dict.fromkeys(spellings[spelling] for spelling in close))

    @cached_property
    def _tails(self) -> dict[str, list[_Tail]]:
        """Index every word of every spelling by its first letter, and by its first two."""
        index = defaultdict[str, list[_Tail]](list)
        for spellings, is_own in ((self._own, True), (self._others, False)):
            for spelling, name in spellings.items():
                for words in _ways_to_type(spelling):
                    for at, word in enumerate(words):
                        for start in {word[:1], word[:2]}:
                            index[start].append(_Tail(words[at:], name, at == 0, is_own))
        return dict(index)

    def _match(self, typed: str) -> Match:
        """Find the names that some text could mean.

        The closest kind of match wins: a whole name, a whole name but for accents, the start of a name, and last the
        start of one of its other spellings.
        """
        words = _plain_words(typed)
        tails = self._tails.get(words[0][:2], []) if words else []
        begun = [
            tail for tail in tails if len(tail.words) >= len(words) and all(map(str.startswith, tail.words, words))
        ]
        may_go_on = any(len(tail.words) > len(words) for tail in begun)
        name = self.whole(typed)
        whole = [name] if name else [tail.name for tail in begun if tail.is_all and tail.words == words]
        started = [tail for tail in begun if self._abbreviates(words, tail)]
        names = whole or [tail.name for tail in started if tail.is_own] or [tail.name for tail in started]
        return Match(tuple(dict.fromkeys(names)), bool(whole), may_go_on, 1 + len(tails) * len(words) // 4)

    def _abbreviates(self, words: Phrase, tail: _Tail) -> bool:
        for at, word in enumerate(words):
            may_be_short = tail.is_own and at == len(words) - 1
            is_cut = word != tail.words[at]
            if is_cut and (word in self._uncut or (len(word) < FEWEST_LETTERS and not may_be_short)):
                return False
        return words[0] not in self._barred


def could_be(typed: str, names: Iterable[str]) -> str:
    return visible(f"{quoted(typed)} could be {listed(names, 'or')}. Type more of it")


def _ways_to_type(spelling: str) -> Iterator[Phrase]:
    """Yield the words of a name with its accents dropped or spelled out, and with or without apostrophes."""
    spellings = (spelling, spelling.translate(_UMLAUTS))
    yield from dict.fromkeys(_plain_words(text) for one in spellings for text in (one, one.replace("'", "")))


def _ends(spelling: str) -> str:
    return spelling if len(spelling) <= 2 * END_LETTERS else spelling[:END_LETTERS] + spelling[-END_LETTERS:]


# The names at a table


@cache
def _other_names() -> dict[str, Any]:
    return _data("other_names.toml")


@lru_cache(maxsize=64)
def _other_spellings(deck: Deck) -> dict[str, str]:
    """Return other editions' names for the deck's cards, and each suspect's name with its titles."""
    own = {key(card): card for card in deck.cards}
    others = {}
    for group in _other_names()["same"]:
        cards = [own[key(name)] for name in group if key(name) in own]
        if len(cards) == 1:
            others.update({key(name): cards[0] for name in group})
    untitled = others | own
    for name, titles in _other_names()["titles"].items():
        for spelling in [spelling for spelling, card in untitled.items() if card == untitled.get(key(name))]:
            for title, gap in product(titles, (" ", ". ", ".")):
                others[f"{key(title)}{gap}{spelling}"] = untitled[spelling]
    return others


@lru_cache(maxsize=64)
def titles_in(deck: Deck) -> dict[str, list[str]]:
    """Return each title, such as "rev", with the cards of the deck that bear it."""
    found = defaultdict[str, list[str]](list)
    for name, titles in _other_names()["titles"].items():
        for title in map(key, titles):
            if card := _other_spellings(deck).get(f"{title} {key(name)}"):
                found[title].append(card)
    return dict(found)


def _words_in(names: Iterable[str]) -> set[str]:
    return {word for name in names for words in _ways_to_type(key(name)) for word in words}


def _one_word_names(names: Iterable[str]) -> set[str]:
    return {words[0] for name in names for words in _ways_to_type(key(name)) if len(words) == 1}


@lru_cache(maxsize=64)
def card_lexicon(deck: Deck, players: tuple[str, ...] = (), category: int | None = None) -> Lexicon:
    """Return the lexicon of a deck or of one category. A player's name never abbreviates a card."""
    cards = deck.cards if category is None else deck.categories[category]
    others = {spelling: card for spelling, card in _other_spellings(deck).items() if card in cards}
    kind = "card" if category is None else deck.nouns[category]
    return Lexicon(kind, cards, others, barred=grammar_words() | _one_word_names(players), uncut=_words_in(players))


def room_lexicon(deck: Deck) -> Lexicon:
    """Return the lexicon of a deck's rooms, or raise InputError if it has none."""
    if not deck.rooms:
        raise InputError(visible(f"this deck has no rooms. Its categories are {listed(deck.headings)}"))
    return card_lexicon(deck, category=deck.category[deck.rooms[0]])


class Names:
    """The lexicons of one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.cards = card_lexicon(table.deck, table.players)
        self.players = self._lexicon("player", table.players, {})
        self.places = self._lexicon("place", table.places, {"the envelope": ENVELOPE})

    def _lexicon(self, kind: str, names: Sequence[str], others: Mapping[str, str]) -> Lexicon:
        """Return the lexicon of the players or of the places.

        A player who is named after a suspect has that suspect's titles. A card's name, such as "Hall", never
        abbreviates Hallie.
        """
        deck = self.table.deck
        players = {key(player): player for player in self.table.players}
        spellings = _other_spellings(deck)
        nicknames = {spelling: players[key(card)] for spelling, card in spellings.items() if key(card) in players}
        uncut = _one_word_names([*deck.cards, *(spelling for spelling in spellings if spelling.isalpha())])
        return Lexicon(kind, names, others, nicknames=nicknames, barred=grammar_words(), uncut=uncut)

    def __reduce__(self) -> tuple[Callable[[Table], "Names"], tuple[Table]]:
        return names_of, (self.table,)

    def cell(self, cell: object) -> tuple[str, str]:
        """Return the card and the place that a program has given as a pair."""
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise InputError(f'a cell is a card and a place, as in ["Rope", "envelope"], not {quoted(cell)}')
        return self.cards.find(cell[0]), self.places.find(cell[1])


@lru_cache(maxsize=64)
def names_of(table: Table) -> Names:
    return Names(table)
