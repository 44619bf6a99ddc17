"""The themed decks that a person has typed before."""

import os
from pathlib import Path

from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.notation.json_file import Strict, convert, json_of, parse
from cluesat.notation.storage import drafted, encoded, read_file, saving, source_of

SHELF_VERSION = 1


class _Cards(Strict):
    suspects: tuple[str, ...]
    weapons: tuple[str, ...]
    rooms: tuple[str, ...]


class _Shelf(Strict):
    version: int
    decks: dict[str, _Cards]


class Shelf:
    """One JSON file. If it cannot be read, it is never written over."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def decks(self) -> dict[str, Deck]:
        if not os.path.lexists(self.path):
            return {}
        source = source_of(self.path)
        shelf = convert(parse(read_file(self.path), source, SHELF_VERSION), _Shelf, source)
        return {name: Deck(cards.suspects, cards.weapons, cards.rooms) for name, cards in shelf.decks.items()}

    def keep(self, name: str, deck: Deck) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(self.path.parent)}: cannot be made: {error.strerror}") from None
        with saving(os.fspath(self.path)):
            decks = self.decks() | {name: deck}
            cards = {
                name: dict(zip(_Cards.__struct_fields__, one.categories, strict=True)) for name, one in decks.items()
            }
            with drafted(os.fspath(self.path)) as file:
                file.write(encoded(json_of({"version": SHELF_VERSION, "decks": cards}, "the deck")))
