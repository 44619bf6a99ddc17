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
from cluesat.model.words import key, listed, quoted, visible


class Lexicon:
    """The names of one kind of thing, and the other spellings that mean them."""

    def __init__(self, kind: str, names: Sequence[str], others: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._own = {key(name): name for name in names}
        self._whole = {**(others or {}), **self._own}
        self._exact = {**self._whole, **{name: name for name in names}}
        self.most_words = max(len(spelling.split()) for spelling in self._whole)

    def fits(self, typed: str, starts: bool = True) -> list[str]:
        """The name that `typed` spells in full or else, with `starts`, each with a word that starts so."""
        name = self._exact.get(typed) or self._whole.get(typed := key(typed))
        if name:
            return [name]
        if not (starts and typed):
            return []
        return [name for spelling, name in self._own.items() if f" {typed}" in f" {spelling}"]

    def find(self, typed: object, starts: bool = True) -> str:
        """The one name that `typed` fits."""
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
        spellings = {word: name for own, name in self._own.items() for word in own.split()} | self._whole
        matcher = difflib.SequenceMatcher(b=key(typed[:MAX_NAME_LENGTH]))
        likeness = {}
        for spelling in spellings:
            matcher.set_seq1(spelling)
            likeness[spelling] = matcher.ratio()
        enough = max(0.6, max(likeness.values()) - 0.1)
        close = sorted((s for s in spellings if likeness[s] >= enough), key=likeness.__getitem__, reverse=True)
        near = near or list(dict.fromkeys(spellings[spelling] for spelling in close))
        hint = f"Did you mean {listed(near, 'or')}?" if near else f"Choose from {listed(self.names)}"
        return InputError(f"no {self.kind} {quoted(typed)}. {visible(hint)}")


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


class Names:
    """The lexicons of one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.cards = Lexicon("card", table.deck.cards, _other_spellings(table.deck))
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
