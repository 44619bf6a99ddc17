"""The parts that a grammar is made of. A rule gives every way to read on from a word, so that none is missed."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cluesat.notation.spoken.sentence import Found, Sentence

Reader = Callable[[Sentence, int], Iterable[Found]]


class Rule:
    """`a + b` is one and then the other, and `a | b` is either."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def at(self, sentence: Sentence, start: int) -> list[Found]:
        found = sentence.known.get((self, start))
        if found is None:
            found = sentence.known[self, start] = list(dict.fromkeys(self._reader(sentence, start)))
        sentence.budget.spend(1 + len(found))
        return found

    def __add__(self, other: "Rule") -> "Rule":
        return Rule(lambda sentence, start: other.after(self.at(sentence, start), sentence))

    def __or__(self, other: "Rule") -> "Rule":
        return Rule(lambda sentence, start: self.at(sentence, start) + other.at(sentence, start))

    def after(self, firsts: list[Found], sentence: Sentence) -> Iterator[Found]:
        for first in firsts:
            for second in self.at(sentence, first.end):
                yield Found(first.values + second.values, second.end, first.doubt or second.doubt)

    def gives(self, make: Callable[..., Any]) -> "Rule":
        """The same words, with one value made of all of theirs."""

        def read(sentence: Sentence, start: int) -> Iterator[Found]:
            return (Found((make(*values),), end, doubt) for values, end, doubt in self.at(sentence, start))

        return Rule(read)

    def means(self, value: object) -> "Rule":
        return self.gives(lambda *_: value)

    def unheeded(self) -> "Rule":
        """The same words, with no value."""
        return Rule(lambda sentence, start: (found._replace(values=()) for found in self.at(sentence, start)))


NO_WORDS = Rule(lambda sentence, start: [Found((), start)])


def word(kind: str) -> Rule:
    """A name of some kind, or a phrase of `synonyms.toml`."""
    return Rule(lambda sentence, start: sentence.read(kind, start))


def maybe(rule: Rule) -> Rule:
    return NO_WORDS | rule


def many(rule: Rule) -> Rule:
    """Any number of times, or none."""

    def read(sentence: Sentence, start: int) -> Iterator[Found]:
        so_far = [Found((), start)]
        while so_far:
            yield from so_far
            so_far = list(dict.fromkeys(rule.after(so_far, sentence)))

    return Rule(read)


def unless(rule: Rule) -> Rule:
    """No words, but only where those that follow do not fit the rule."""
    return Rule(lambda sentence, start: [] if rule.at(sentence, start) else [Found((), start)])


def gap(fits: Callable[[str], bool]) -> Rule:
    """No words, but only where the punctuation before the next is as wanted."""

    def read(sentence: Sentence, start: int) -> list[Found]:
        is_met = start < len(sentence.words) and fits(sentence.words[start].gap)
        return [Found((), start)] if is_met else []

    return Rule(read)
