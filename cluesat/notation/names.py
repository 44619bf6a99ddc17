"""From what people type to the names of a table. What fits several names, or none, is never guessed."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from cluesat.errors import InputError
from cluesat.model.deck import CATEGORIES, Deck
from cluesat.model.limits import MAX_NAME_LENGTH
from cluesat.model.table import Table
from cluesat.model.words import key, listed, quoted, unaccented, visible
from cluesat.notation.effort import affords_hint, spend_on_names

MOST_COMPOSED = 4
"""So many characters can be one in another Unicode form."""
MOST_REMEMBERED = 4096
END_LETTERS = 30
"""Of a long name, only so many at each end are compared for a hint, as the time grows with the cube of the length."""


class Lexicon:
    """The names of one kind of thing, and the other spellings that mean them."""

    def __init__(self, kind: str, names: Sequence[str], others: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._own = {key(name): name for name in names}
        self.others = dict(others or {})
        self._whole = {**self.others, **self._own}
        self._exact = {**self._whole, **{name: name for name in names}}
        self.most_words = max(len(spelling.split()) for spelling in self._whole)
        self._most_letters = MOST_COMPOSED * max(map(len, self._whole))
        self._letters = sum(map(len, self._own))
        self.steps_a_search = len(self._own) / 8 + self._letters / 500
        """What it costs to look for the names that start with some text."""
        self._started: dict[str, list[str]] = {}

    def fits(self, typed: str, starts: bool = True) -> list[str]:
        """The name that `typed` spells in full or else, with `starts`, each with a word that starts so."""
        if name := self._exact.get(typed):
            return [name]
        if len(typed) > self._most_letters and len("".join(typed.split())) > self._most_letters:
            return []
        typed = key(typed)
        if name := self._whole.get(typed):
            return [name]
        return list(self._starting(typed)) if starts and typed else []

    def _starting(self, typed: str) -> list[str]:
        found = self._started.get(typed)
        if found is None:
            start = f" {typed}"
            found = [name for spelling, name in self._own.items() if start in f" {spelling}"]
            if len(self._started) >= MOST_REMEMBERED:
                self._started.clear()
            self._started[typed] = found
        return found

    def find(self, typed: object, starts: bool = True) -> str:
        """The one name that `typed` fits. With `starts`, it may also lack the name's accents."""
        found = self.fitting(typed) if starts and isinstance(typed, str) else []
        return found[0] if len(found) == 1 else self.find_as_spelled(typed, starts)

    def fitting(self, typed: str) -> list[str]:
        """The names that `typed` fits, or else those that it fits but for their accents."""
        if found := self.fits(typed):
            return found
        bare = unaccented(typed)
        whole = [name for name in self.names if unaccented(name) == bare]
        return whole or [name for name in self.names if bare and f" {bare}" in f" {unaccented(name)}"]

    def find_as_spelled(self, typed: object, starts: bool = True) -> str:
        if not isinstance(typed, str):
            raise InputError(f"a {self.kind} is given by name, not as {quoted(typed)}")
        if name := self._exact.get(typed):
            return name
        found = self.fits(typed, starts)
        if len(found) != 1:
            raise self.refusal(typed, starts)
        return found[0]

    def refusal(self, typed: str, starts: bool = True) -> InputError:
        """Why `typed` names no single thing, with the names that come nearest."""
        near = self.fits(typed)
        if starts and len(near) > 1:
            return InputError(visible(f"{quoted(typed)} could be {listed(near, 'or')}. Type more of it"))
        near = near or self.alike(typed)
        hint = f"Did you mean {listed(near, 'or')}?" if near else f"Choose from {listed(self.names)}"
        spend_on_names(len(hint) / 50)
        return InputError(f"no {self.kind} {quoted(typed)}. {visible(hint)}")

    def alike(self, typed: str) -> list[str]:
        """The names that are spelled most nearly so."""
        wanted = _ends(key(typed[:MAX_NAME_LENGTH]))
        if not affords_hint(10 * len(self._whole) + self._letters * len(wanted)):
            return []
        spellings = {word: name for own, name in self._own.items() for word in own.split()} | self._whole
        matcher = difflib.SequenceMatcher(b=wanted)
        likeness = {}
        for spelling in spellings:
            matcher.set_seq1(_ends(spelling))
            likeness[spelling] = matcher.ratio()
        enough = max(0.6, max(likeness.values()) - 0.1)
        close = sorted((s for s in spellings if likeness[s] >= enough), key=likeness.__getitem__, reverse=True)
        return list(dict.fromkeys(spellings[spelling] for spelling in close))


def _ends(spelling: str) -> str:
    return spelling if len(spelling) <= 2 * END_LETTERS else spelling[:END_LETTERS] + spelling[-END_LETTERS:]


@cache
def _other_names() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("other_names.toml").read_text(encoding="utf-8"))


def _other_spellings(deck: Deck) -> dict[str, str]:
    """Other editions' names for the deck's cards, and each suspect's name with its titles."""
    own = {key(card): card for card in deck.cards}
    others = {}
    for group in _other_names()["same"]:
        cards = [own[key(name)] for name in group if key(name) in own]
        if len(cards) == 1:
            others.update({key(name): cards[0] for name in group})
    plain = others | own
    for name, titles in _other_names()["titles"].items():
        for spelling in [spelling for spelling, card in plain.items() if card == plain.get(key(name))]:
            for title in titles:
                others.update({f"{key(title)}{gap}{spelling}": plain[spelling] for gap in (" ", ". ", ".")})
    return others


@cache
def titles() -> frozenset[str]:
    """Each word that may stand before a suspect's name."""
    return frozenset(key(title) for some in _other_names()["titles"].values() for title in some)


@lru_cache(maxsize=64)
def card_lexicon(deck: Deck) -> Lexicon:
    return Lexicon("card", deck.cards, _other_spellings(deck))


class Names:
    """The lexicons of one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.cards = card_lexicon(table.deck)
        self.players = Lexicon("player", table.players)
        self.places = Lexicon("place", table.places, {"the envelope": table.places[-1]})

    def cell(self, cell: object) -> tuple[str, str]:
        """The card and the place that a user means."""
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise InputError(f'a cell is a card and a place, as in ["Rope", "envelope"], not {quoted(cell)}')
        return self.cards.find(cell[0]), self.places.find(cell[1])


def card_among(deck: Deck, category: int, typed: str) -> str:
    """The card of one category that `typed` fits, whatever other cards start the same way."""
    cards = deck.categories[category]
    others = {spelling: card for spelling, card in _other_spellings(deck).items() if card in cards}
    return Lexicon(CATEGORIES[category], cards, others).find(typed)


@lru_cache(maxsize=64)
def names_of(table: Table) -> Names:
    return Names(table)
