"""A line as words, each with the punctuation before it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cluesat.model.words import key, unaccented
from cluesat.notation.tokens import Quoted, words_of

QUERY = "??"
"""Stands for a question mark that touches the word before it, and so may cast doubt on that word."""
_DASHES = "-–—"
_PUNCTUATION = re.escape(f",:()[].!;/|\\>=→*_‘«»„”{_DASHES}")
_PIECE = re.compile(rf"(?P<gap>[{_PUNCTUATION} ]+)|\?+|[&+]|[^{_PUNCTUATION} ?&+]+")
_DENIED = re.compile(rf"[{_DASHES}!]\w")
"""`!rope` and `-dad` could mean "not". They stay one word, which is never understood."""
_SHORT_VERB = re.compile(r"(.+?)('s|'ve|'m)?")


class Word(NamedTuple):
    typed: str
    """Without its capitals, unless it stood in double quotes."""
    plain: str
    """Without accents and apostrophes too. Empty if it stood in double quotes."""
    gap: str
    """The punctuation before it."""


def spoken_words(line: str) -> list[Word]:
    """A dash is a word only at the end, where it means nobody."""
    words = []
    gap = ""
    for piece, is_gap in _pieces(line):
        if is_gap:
            gap += piece.strip()
            continue
        plain = "" if type(piece) is Quoted else _plain(piece)
        words.append(Word(piece, plain, gap))
        gap = ""
    before, dash, _ = re.sub(f"[{_DASHES}]", "-", gap).partition("-")
    return [*words, Word("-", "-", before)] if dash else words


def _plain(piece: str) -> str:
    return unaccented(piece[0] + piece[1:].replace("'", ""))


def _pieces(line: str) -> Iterator[tuple[str, bool]]:
    for run in words_of(line):
        if type(run) is Quoted or _DENIED.match(run):
            yield run, False
        else:
            yield from pieces_of(run)


def pieces_of(text: str) -> Iterator[tuple[str, bool]]:
    """Each word or run of punctuation, and whether it is punctuation."""
    follows_a_word = False
    for found in _PIECE.finditer(key(text)):
        piece = found[0]
        if found["gap"]:
            yield piece, True
        elif piece.startswith("?"):
            yield QUERY if follows_a_word else "?", False
        elif word := _SHORT_VERB.fullmatch(piece.strip("'")):
            yield from ((part, False) for part in word.groups() if part)
        follows_a_word = not found["gap"] and not piece.startswith("?")


def plain_words(name: str) -> tuple[str, ...]:
    return tuple(_plain(piece) for piece, is_gap in pieces_of(name) if not is_gap)
