"""Names in a run of words with no commas, where `rev green` may be one card or two."""

from collections.abc import Iterator
from typing import TypeVar

from cluesat.errors import InputError
from cluesat.model.limits import MAX_CARDS
from cluesat.model.words import quoted
from cluesat.notation.names import Lexicon
from cluesat.notation.tokens import split

T = TypeVar("T")

MOST_WORDS = 4 * MAX_CARDS
MOST_STEPS = 20_000


class Phrase:
    """Tries every way to cut words into names, and remembers why the most promising attempt failed."""

    def __init__(self, words: list[str]) -> None:
        if len(words) > MOST_WORDS:
            raise InputError(f"the line has more than {MOST_WORDS} words")
        self.words = words
        self._steps = 0
        self._furthest = -1.0
        self._refusal = InputError("a name is missing")

    def fail(self, at: float, refusal: InputError) -> None:
        if at > self._furthest:
            self._furthest, self._refusal = at, refusal

    def names(self, lexicon: Lexicon, at: int) -> Iterator[tuple[str, int]]:
        """Each name that can be read at this word, longest first, with the position after it."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise InputError("the names are hard to tell apart. Put commas between them")
        if at == len(self.words):
            self.fail(at, InputError(f"the line ends where a {lexicon.kind} is needed"))
            return
        read = False
        for end in range(min(len(self.words), at + lexicon.most_words), at, -1):
            found = lexicon.fits(" ".join(self.words[at:end]))
            if len(found) == 1:
                read = True
                yield found[0], end
        if not read and at > self._furthest:
            self.fail(at, lexicon.refusal(self.words[at]))

    def only(self, readings: Iterator[T]) -> T:
        """The one reading of the words."""
        found = list(dict.fromkeys(readings))
        if not found:
            raise self._refusal
        if len(found) > 1:
            text = quoted(" ".join(self.words))
            raise InputError(f"{text} can be read in more than one way. Write it in full, with commas")
        return found[0]


def read_cards(words: list[str], cards: Lexicon, count: int | None = None) -> list[str]:
    """A list of cards, with or without commas. `count`, if the words allow it, is how many there are."""
    runs = split(words, ",")
    if len(runs) == count:
        return [cards.find(" ".join(run)) for run in runs]
    return [card for run in runs for card in _read_run(run, cards, count if len(runs) == 1 else None)]


def _read_run(words: list[str], cards: Lexicon, count: int | None) -> tuple[str, ...]:
    if count is None and len(found := cards.fits(" ".join(words))) == 1:
        return (found[0],)
    phrase = Phrase(words)

    def readings(at: int, before: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        if at == len(words):
            yield before
            return
        for card, end in phrase.names(cards, at):
            if card in before:
                phrase.fail(at, InputError(f"{quoted(card)} is named twice"))
            else:
                yield from readings(end, (*before, card))

    every = list(readings(0, ()))
    return phrase.only(iter([reading for reading in every if len(reading) == count] or every))
