"""Names in a run of words with no commas, where `rev green` may be one card or two."""

from collections.abc import Callable, Iterator, Sized
from functools import partial
from typing import TypeVar

from cluesat.errors import InputError
from cluesat.model.limits import MAX_CARDS
from cluesat.model.words import quoted, visible
from cluesat.notation.effort import spend_on_names
from cluesat.notation.names import Lexicon
from cluesat.notation.tokens import split

T = TypeVar("T")

MOST_WORDS = 4 * MAX_CARDS
MOST_TRIES = 20_000
STEPS_A_NAME = 1.5


class TwoReadings(InputError):
    """The words could mean either of two things."""

    @classmethod
    def of(cls, words: str, one: str, other: str) -> "TwoReadings":
        both = f"“{visible(one)}” or “{visible(other)}”"
        return cls(f"{quoted(words)} can be read in more than one way: {both}. Write the one that you mean")


class Phrase:
    """Tries every way to cut words into names, and remembers why the most promising attempt failed."""

    def __init__(self, words: list[str]) -> None:
        _check_length(words)
        self.words = words
        self._tries = 0
        self._found: dict[tuple[Lexicon, int], list[tuple[str, int]]] = {}
        self._furthest = -1.0
        self._refusal: Callable[[], InputError] = partial(InputError, "a name is missing")
        """Made only if no reading works, since a hint costs far more than a reading."""

    def fail(self, at: float, refusal: InputError) -> None:
        self._fail_lazily(at, lambda: refusal)

    def _fail_lazily(self, at: float, refusal: Callable[[], InputError]) -> None:
        if at > self._furthest:
            self._furthest = at
            self._refusal = refusal

    def names(self, lexicon: Lexicon, at: int) -> list[tuple[str, int]]:
        """Each name that can be read at this word, longest first, with the position after it."""
        self._tries += 1
        if self._tries > MOST_TRIES:
            raise InputError("the names are hard to tell apart. Put commas between them")
        found = self._found.get((lexicon, at))
        if found is None:
            found = self._found[lexicon, at] = self._names_at(lexicon, at)
        spend_on_names(STEPS_A_NAME * (1 + len(found)))
        return found

    def _names_at(self, lexicon: Lexicon, at: int) -> list[tuple[str, int]]:
        if at == len(self.words):
            self.fail(at, InputError(f"the line ends where a {lexicon.kind} is needed"))
            return []
        found = []
        for end in range(min(len(self.words), at + lexicon.most_words), at, -1):
            typed = " ".join(self.words[at:end])
            search = lexicon.steps_a_search if end > at + 1 else 0  # Single words repeat, and so are remembered.
            spend_on_names(STEPS_A_NAME + len(typed) / 40 + search)
            fitting = lexicon.fits(typed)
            if len(fitting) == 1:
                found.append((fitting[0], end))
        if not found:
            self._fail_lazily(at, partial(lexicon.refusal, self.words[at]))
        return found

    def only(self, readings: Iterator[T], write: Callable[[T], str]) -> T:
        """The one reading of the words."""
        found = list(dict.fromkeys(readings))
        if not found:
            raise self._refusal()
        if len(found) > 1:
            raise TwoReadings.of(" ".join(self.words), write(found[0]), write(found[1]))
        return found[0]


def _check_length(words: Sized) -> None:
    if len(words) > MOST_WORDS:
        raise InputError(f"the line has more than {MOST_WORDS} words")


def read_cards(words: list[str], cards: Lexicon, count: int | None = None) -> list[str]:
    """A list of cards, with or without commas. `count`, if the words allow it, is how many there are."""
    runs = split(words, ",")
    _check_length(runs)
    if len(runs) == count:
        return [cards.find_as_spelled(" ".join(run)) for run in runs]
    return [card for run in runs for card in _read_run(run, cards, count if len(runs) == 1 else None)]


def _read_run(words: list[str], cards: Lexicon, count: int | None) -> tuple[str, ...]:
    if count is None and len(found := cards.fits(" ".join(words))) == 1:
        return (found[0],)
    phrase = Phrase(words)

    def readings(at: int, before: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        if at == len(words):
            spend_on_names(len(before) / 10)
            yield before
            return
        for card, end in phrase.names(cards, at):
            if card in before:
                spend_on_names(STEPS_A_NAME)
                phrase.fail(at, InputError(f"{quoted(card)} is named twice"))
            else:
                yield from readings(end, (*before, card))

    every = list(readings(0, ()))
    return phrase.only(iter([reading for reading in every if len(reading) == count] or every), ", ".join)
