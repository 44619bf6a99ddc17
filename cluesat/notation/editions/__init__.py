"""The published decks. Each is one TOML file in this folder."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.model.table import Table
from cluesat.model.words import key, listed, quoted


class Edition(NamedTuple):
    deck: Deck
    answering: str
    leftovers_in: str | None = None
    """The pile in which its rules leave what an even deal does not use. None if they deal every card."""


@cache
def editions() -> dict[str, Edition]:
    found = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        deck = Deck(data["suspects"], data["weapons"], data["rooms"], path.stem)
        found[path.stem] = Edition(deck, data["answering"], data.get("leftovers_in"))
    return found


def find_edition(name: object) -> Edition:
    found = editions().get(_spelled(name)) if isinstance(name, str) else None
    if found is None:
        raise InputError(f"no edition {quoted(name)}. Choose {listed(editions(), 'or')}", "edition")
    return found


def truly_named(deck: Deck) -> Deck:
    """The deck without its edition's name, unless its cards are that edition's."""
    published = editions().get(_spelled(deck.edition or ""))
    if published and published.deck.categories == deck.categories:
        return published.deck
    return replace(deck, edition=None) if deck.edition is not None else deck


def _spelled(name: str) -> str:
    return key(name).replace(" ", "-").replace("_", "-")


def states_answering(table: Table) -> bool:
    """Whether a file must say who answers: it goes without saying only where "first" is also the default."""
    usual = find_edition(table.deck.edition).answering if table.deck.edition else "first"
    return "everyone" in (table.answering, usual)
