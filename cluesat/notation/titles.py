"""Tells a line that was meant as a title from an event or a header line with a slip in it."""

import re
from collections.abc import Container
from difflib import get_close_matches

from cluesat.errors import InputError
from cluesat.model.table import Table
from cluesat.model.words import key
from cluesat.notation.checks import Scene
from cluesat.notation.names import names_of
from cluesat.notation.reading import read_line
from cluesat.notation.set_up import editions
from cluesat.notation.tokens import KEYWORDS, VERBS

MOST_CHARACTERS = 200
"""How much of a line is looked at."""
LIKENESS = 0.75
SHARE_OF_OTHER_WORDS = 1 / 3


def looks_like_a_slip(line: str, table: Table, header_names: Container[str]) -> bool:
    """Whether the line is built as an event or a header line is, and most of its words are the game's."""
    words = re.findall(r"[^\s,;]+", key(line[:MOST_CHARACTERS]).partition("#")[0])
    if len(words) < 2:
        return False
    names = names_of(table)
    first, *rest = words
    if _is_said_at_a_table(line, table):
        return True
    if first in header_names:
        words = rest
    elif len(words) < 3:
        return False
    elif VERBS.isdisjoint(rest):
        cards = [word for word in rest if len(word) > 1 and names.cards.fits(word)]
        if len(cards) < (1 if names.places.fits(first) else 3):
            return False
    vocabulary = {word for name in (*table.places, *table.deck.cards, *editions()) for word in key(name).split()}
    others = [word for word in words if not _is_among(word, vocabulary)]
    return len(others) <= SHARE_OF_OTHER_WORDS * len(words)


def _is_said_at_a_table(line: str, table: Table) -> bool:
    try:
        read_line(line[:MOST_CHARACTERS], Scene(names_of(table), me=table.players[0]))
    except InputError:
        return False
    return True


def _is_among(word: str, vocabulary: set[str]) -> bool:
    """As it is, cut short or misspelt."""
    if word in vocabulary or word in KEYWORDS or word.isdecimal():
        return True
    if len(word) > 1 and any(known.startswith(word) for known in vocabulary):
        return True
    return bool(get_close_matches(word, vocabulary, cutoff=LIKENESS))
