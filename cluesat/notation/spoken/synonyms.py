"""The words of the grammar, from `synonyms.toml`."""

import tomllib
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

Words = tuple[str, ...]


@cache
def meanings() -> dict[Words, list[str]]:
    """For each phrase, all that it can mean."""
    found = defaultdict[Words, list[str]](list)
    listed = tomllib.loads(Path(__file__).with_name("synonyms.toml").read_text(encoding="utf-8"))
    for meaning, patterns in listed.items():
        for pattern in patterns:
            for choice in product(*map(_choices, pattern.split())):
                found[tuple(filter(None, choice))].append(meaning)
    return dict(found)


def _choices(part: str) -> list[str]:
    words = part.strip("[]").split("|")
    return [*words, ""] if part.startswith("[") else words


@cache
def starts() -> frozenset[Words]:
    """The first words of each phrase, from one to all."""
    return frozenset(phrase[:length] for phrase in meanings() for length in range(1, len(phrase) + 1))


@cache
def known_words() -> frozenset[str]:
    return frozenset(word for phrase in meanings() for word in phrase)


def is_a(meaning: str, word: str) -> bool:
    return meaning in meanings().get((word,), ())
