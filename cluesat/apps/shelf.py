"""The shelf remembers the cards of themed boxes, so that a person has to type a deck only once.

The decks are kept by name in one JSON file, which only its owner can read. Both ways to set up a game offer them beside
the published editions.
"""

import os
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from cluesat.errors import InputError, located
from cluesat.model.cards import Deck
from cluesat.model.limits import MAX_NAME_LENGTH
from cluesat.model.words import check_names, key
from cluesat.notation.json_file import Strict, convert, json_of, parse
from cluesat.notation.set_up import editions
from cluesat.notation.storage import drafted, encoded, read_file, saving, source_of

OWN_DECK = "own"
"""What a person chooses, in place of an edition, to type the cards of a themed box."""
SHELF_VERSION = 1
USUAL_NAME = "mine"
PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


class _Shelf(Strict):
    version: int
    decks: dict[str, dict[str, tuple[str, ...]]]
    """For each deck, the cards of each category by its name, in order."""


class Shelf:
    """The themed decks that a person has typed, in one JSON file. A file that cannot be read is never overwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def decks(self) -> dict[str, Deck]:
        """Return the decks by name, or raise InputError if the file cannot be read."""
        if not os.path.lexists(self.path):
            return {}
        source = source_of(self.path)
        shelf = convert(parse(read_file(self.path), source, SHELF_VERSION), _Shelf, source)
        with located(source):
            return {name: Deck.of(categories) for name, categories in shelf.decks.items()}

    def keep(self, name: str, deck: Deck) -> str:
        """Remember a deck, and return the name that it is kept under. No other deck is ever replaced.

        A blank name means any free one. A name that belongs to other cards gets a number, as in "Harbour 2".
        """
        try:
            self.path.parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(self.path.parent)}: cannot be made: {error.strerror}") from None
        with saving(os.fspath(self.path)):
            decks = self.decks()
            name = _name_for(deck, name.strip(), decks)
            if name not in decks:
                self._write(decks | {name: deck})
        return name

    def _write(self, decks: dict[str, Deck]) -> None:
        is_new = not self.path.exists()
        cards = {name: dict(zip(one.headings, one.categories, strict=True)) for name, one in decks.items()}
        with drafted(os.fspath(self.path)) as file:
            file.write(encoded(json_of({"version": SHELF_VERSION, "decks": cards}, "the deck")))
        if is_new:
            with suppress(OSError):  # Some file systems have no modes.
                self.path.chmod(PRIVATE_FILE)


def _name_for(deck: Deck, wanted: str, decks: dict[str, Deck]) -> str:
    """Return the name under which this deck is already kept, if it is like `wanted`, or else a free name like it."""
    cards = (deck.headings, deck.categories)
    own = {key(name): name for name, other in decks.items() if (other.headings, other.categories) == cards}
    if own and not wanted:
        return next(iter(own.values()))
    taken = {key(name) for name in decks} - own.keys()
    stem = wanted or USUAL_NAME
    numbered = (f"{stem[: MAX_NAME_LENGTH - len(f' {number}')]} {number}" for number in count(2))
    name = next(name for name in chain([stem], numbered) if key(name) not in taken)
    return own.get(key(name), name)


def check_deck_name(name: str) -> None:
    """Refuse a name under which a deck could not be chosen. A blank name stands for any free one."""
    if name.strip():
        check_names([name.strip()], "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})
