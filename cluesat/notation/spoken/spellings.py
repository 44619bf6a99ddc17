"""The names that a run of spoken words may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from cluesat.model.words import key
from cluesat.notation.names import Lexicon, Names
from cluesat.notation.spoken.synonyms import Words
from cluesat.notation.spoken.words import plain_words

FEWEST_LETTERS = 3
"""Of a word that is cut short, unless it is the last word typed of a name's own spelling."""


class _Index:
    """Some spellings of some names, to be found by the first letter of any word."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        self.whole = defaultdict[Words, list[str]](list)
        self._tails = defaultdict[str, list[tuple[Words, str]]](list)
        for spelling, name in spellings:
            for words in {plain_words(spelling), plain_words(key(spelling).replace("'", ""))}:
                self.whole[words].append(name)
                for at, word in enumerate(words):
                    self._tails[word[:1]].append((words[at:], name))

    def cost_of(self, typed: Words) -> int:
        return len(self._tails.get(typed[0][:1], ()))

    def started_by(self, typed: Words, fewest_last_letters: int) -> list[str]:
        fewest = [FEWEST_LETTERS] * (len(typed) - 1) + [fewest_last_letters]
        return [
            name
            for words, name in self._tails.get(typed[0][:1], ())
            if len(words) >= len(typed) and all(map(_is_start, typed, words, fewest))
        ]


def _is_start(typed: str, word: str, fewest: int) -> bool:
    return typed == word or (len(typed) >= fewest and word.startswith(typed))


class Spellings:
    """The closest way of spelling wins: in full, without accents, the start of a name, the start of another name."""

    def __init__(self, lexicon: Lexicon, others: Mapping[str, str]) -> None:
        self.lexicon = lexicon
        self._own = _Index((name, name) for name in lexicon.names)
        self._others = _Index(others.items())
        self.most_words = max(map(len, [*self._own.whole, *self._others.whole]))

    def in_full(self, typed: str, plain: Words) -> list[str]:
        found = self.lexicon.fits(typed, starts=False) or self._own.whole.get(plain) or self._others.whole.get(plain)
        return list(dict.fromkeys(found or ()))

    def started_by(self, plain: Words) -> list[str]:
        found = self._own.started_by(plain, 1) or self._others.started_by(plain, FEWEST_LETTERS)
        return list(dict.fromkeys(found))

    def cost_of(self, plain: Words) -> int:
        """How many spellings `started_by` would try."""
        return self._own.cost_of(plain) + self._others.cost_of(plain)


@lru_cache(maxsize=64)
def card_spellings(cards: Lexicon) -> Spellings:
    return Spellings(cards, cards.others)


@lru_cache(maxsize=64)
def spellings_at(names: Names) -> dict[str, Spellings]:
    """A player who is called after a suspect may have that suspect's titles."""
    called = {key(player): player for player in names.table.players}
    titled = {spelling: called[key(card)] for spelling, card in names.cards.others.items() if key(card) in called}
    return {
        "card": card_spellings(names.cards),
        "player": Spellings(names.players, titled),
        "place": Spellings(names.places, titled),
    }
