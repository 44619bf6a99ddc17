"""Whatever a person types. The long and the short form come first, and then the way that people speak."""

from collections.abc import Callable
from typing import TypeVar

from cluesat.errors import InputError
from cluesat.notation.checks import Scene
from cluesat.notation.lines import read_cell, read_departure, read_event
from cluesat.notation.names import Lexicon, Names
from cluesat.notation.phrases import TwoReadings, read_cards
from cluesat.notation.spoken.hearing import Unheard, hear_cards, hear_cell, hear_line
from cluesat.notation.spoken.meaning import Reading
from cluesat.notation.tokens import words_of

T = TypeVar("T")


def read_line(line: str, scene: Scene) -> Reading:
    """The one or more events that a line means."""
    return _first_of(
        lambda: Reading.of(read_event(line, scene)),
        lambda: Reading.of(event) if (event := read_departure(line, scene)) else None,
        spoken=lambda: hear_line(line, scene),
    )


def cards_in(text: str, cards: Lexicon, count: int | None = None) -> list[str]:
    """A list of cards. `count`, if the words allow it, is how many there are."""
    words = ["," if word == ";" and type(word) is str else word for word in words_of(text)]
    return _first_of(lambda: read_cards(words, cards, count), spoken=lambda: hear_cards(text, cards, count))


def cell_in(text: str, names: Names, me: str | None) -> tuple[str, str]:
    """A card and then a place, which is the envelope unless given."""
    return _first_of(lambda: read_cell(text, names), spoken=lambda: hear_cell(text, Scene(names, me)))


def _first_of(*forms: Callable[[], T | None], spoken: Callable[[], T]) -> T:
    """If none reads it, the refusal is that of the last which took the text to be meant for it."""
    refusals = []
    for form in forms:
        try:
            if (found := form()) is not None:
                return found
        except TwoReadings:
            raise
        except InputError as refusal:
            refusals.append(refusal)
    try:
        return spoken()
    except Unheard:
        raise refusals[-1] from None
