"""A parser that finds every way to read a line, so that a line with two readings can be refused.

A `Sentence` lists all that each run of words could be: a card, a player, a place, or a phrase of the grammar. A
`Pattern` then finds each way to read on from a word. Its results are remembered for each word, and it is not even tried
where its first word is missing, which keeps the time close to linear.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cluesat.model.cards import Deck
from cluesat.model.limits import MAX_CARDS, Budget
from cluesat.model.words import key, quoted
from cluesat.notation.names import Lexicon, Match, Phrase, could_be, in_quotes, meanings, titles_in, words_of

STEPS_A_WORD = 8
STEPS_A_RULE = 2
NEAR_WORDS = 20
"""No question and its replies have more words between two of their cards."""
_ANYBODY = ("pronoun", "them", "nobody", "someone", "everyone")
NAMES = ("card", "player", "place")
_FILLERS = ("opener", "next", "hesitation", "closer", "auxiliary")
NO_OWNER = 'these are a spectator\'s notes, so "I" and "me" name nobody'


class Found(NamedTuple):
    """One way to read the words up to `end`."""

    values: tuple[Any, ...]
    end: int
    doubt: str = ""
    """Why this reading cannot be taken, even if it is the only one. It still stands in the way of any other."""


@cache
def _phrase_starts() -> frozenset[Phrase]:
    return frozenset(phrase[:length] for phrase in meanings() for length in range(1, len(phrase) + 1))


class Sentence:
    """The words of a line, and all that could start at each of them."""

    def __init__(self, line: str, lexicons: Mapping[str, Lexicon], deck: Deck, me: str | None, budget: Budget) -> None:
        self.line = line
        self.lexicons = lexicons
        self.deck = deck
        self.question_size = len(deck.categories)
        self.budget = budget
        self.words = words_of(line)
        budget.spend(STEPS_A_WORD * len(self.words))
        self.starts = [self._phrases_at(at) for at in range(len(self.words))] + [{}]
        """For each word, what starts there: its readings by kind of name, or by the meaning of a phrase."""
        for kind, lexicon in lexicons.items():
            self._add_names(kind, lexicon)
        self._add_owner(me)
        self.meanings_typed = {meaning for starts in self.starts for meaning in starts}
        self.meanings = self.meanings_typed
        """A rule that needs a meaning which is not among these is never tried."""
        self.results: dict[tuple[Pattern, int], Sequence[Found]] = {}
        self.furthest = 0
        """The furthest word that any rule has reached."""
        self.wanted: list[frozenset[str]] = []
        """What the rules looked for there."""

    def try_every_rule(self) -> None:
        """Start again, and from now on try even the rules that cannot succeed, to learn how far they get."""
        self.meanings = {meaning for some in meanings().values() for meaning in some} | {"asker"}
        self.results.clear()

    def text(self, start: int, end: int) -> str:
        return self.line[self.words[start].start : self.words[end - 1].end]

    def note_wanted(self, at: int, kinds: frozenset[str]) -> None:
        if at > self.furthest:
            self.furthest = at
            self.wanted = []
        if at == self.furthest:
            self.wanted.append(kinds)

    def _phrases_at(self, at: int) -> dict[str, list[Found]]:
        found: dict[str, list[Found]] = {}
        phrase: Phrase = ()
        for end in range(at + 1, len(self.words) + 1):
            word = self.words[end - 1]
            phrase += (word.plain,)
            if (end > at + 1 and word.gap not in ("", "-")) or phrase not in _phrase_starts():
                break
            for meaning in meanings().get(phrase, ()):
                found.setdefault(meaning, []).append(Found((), end))
        return found

    def _add_names(self, kind: str, lexicon: Lexicon) -> None:
        runs = {(start, end): match for start in range(len(self.words)) for end, match in self._runs(start, lexicon)}
        parts = {part for run in runs if run[1] > run[0] + 1 for part in self._parts_of(run, runs, kind)}
        for (start, end), match in runs.items():
            titled = self._titled(start, end, runs) if kind == "card" else []
            if (start, end) in parts or (set(match.names) <= set(titled) and self._is_before_a_suspect(end, runs)):
                continue  # In "mr plum", the "mr" is not Mr Green.
            names = dict.fromkeys([*match.names, *titled])
            doubt = could_be(self.text(start, end), names) if len(match.names) > 1 else ""
            if kind == "card" and not doubt:
                doubt = self._doubt_about_card(start, end, runs)
            elif not doubt:
                doubt = self._doubt_about_player(start, end, match.names[0], runs)
                for filler in _FILLERS if match.is_whole and end == start + 1 else ():
                    self.starts[start].pop(filler, None)  # With a So at the table, "so" is never passed over.
            self.starts[start].setdefault(kind, []).extend(Found((name,), end, doubt) for name in names)

    def _doubt_about_card(self, start: int, end: int, runs: Mapping[tuple[int, int], Match]) -> str:
        """Notice two cards that sound like one, as "dining hall" does."""
        following = runs.get((end, end + 1))
        if following is None or runs[start, end].is_whole or self.words[end].gap:
            return ""
        card, other = runs[start, end].names[0], following.names[0]
        is_its_first_word = key(card).startswith(f"{self.words[start].plain} ")
        if is_its_first_word and card != other and self.deck.category[card] == self.deck.category[other]:
            return f"{quoted(self.text(start, end + 1))} could be one card or two. Put a comma between two"
        return ""

    def _doubt_about_player(self, start: int, end: int, name: str, runs: Mapping[tuple[int, int], Match]) -> str:
        """Return why these words cannot be taken for this player, or an empty string."""
        typed = self.text(start, end)
        longer = runs.get((start, end + 1))
        if longer and longer.is_whole and longer.names == (name,) and not runs[start, end].is_whole:
            return f"{quoted(self.text(start, end + 1))} could be that player, or the player and a card. Add a verb"
        if "hedge" in self.starts[start] and "".join(word.plain for word in self.words[end : end + 1]) == "have":
            return f'{quoted(self.text(start, end + 1))} could be a guess. For the player, write "{typed} has"'
        # A player may be called He or Nobody, and those words do not then lose their own meanings.
        meant = {meaning for meaning in _ANYBODY if Found((), end) in self.starts[start].get(meaning, ())}
        if not meant or (typed == name and meant <= {"pronoun", "them"}):
            return ""
        return f"{quoted(typed)} could be that word or that player. For the player, write {in_quotes(name)}"

    def _runs(self, start: int, lexicon: Lexicon) -> Iterator[tuple[int, Match]]:
        """Yield the end of each run of words from this one that matches some names."""
        words = self.words
        if not words[start].plain:
            if name := lexicon.whole(words[start].typed):
                yield start + 1, Match((name,), is_whole=True, may_go_on=False, steps=1)
            return
        for end in range(start + 1, len(words) + 1):
            match = lexicon.match(self.text(start, end))
            self.budget.spend(match.steps)
            if match.names:
                yield end, match
            if not match.may_go_on or end == len(words) or not words[end].plain or {",", ";"} & set(words[end].gap):
                return

    def _parts_of(
        self, run: tuple[int, int], runs: Mapping[tuple[int, int], Match], kind: str
    ) -> Iterator[tuple[int, int]]:
        """Yield the pieces of a longer name that nobody could mean alone, such as the "great" of "great hall"."""
        start, end = run
        self.budget.spend((end - start) ** 2)
        is_its_own_name = key(self.text(start, end)) == key(runs[run].names[0])
        has_a_title = runs[run].is_whole and self.words[start + 1].gap == "."
        for part in ((first, last) for first in range(start, end) for last in range(first + 1, end + 1)):
            if part != run and part in runs:
                is_the_same = runs[part].names == runs[run].names
                is_spare = (has_a_title or is_the_same) if part[0] == start else (is_its_own_name and is_the_same)
                if len(runs[part].names) > 1 or (is_spare and kind == "card"):
                    yield part

    def _titled(self, start: int, end: int, runs: Mapping[tuple[int, int], Match]) -> list[str]:
        """Return the cards whose title this word is: "rev" starts the Revolver, but is also the Reverend Green.

        A word means one card throughout a line, so in "green rev hall dan rev" it is the Revolver both times.
        """
        title = self.words[start].plain
        cards = titles_in(self.deck).get(title, []) if end == start + 1 and not runs[start, end].is_whole else []
        if not cards or runs[start, end].names == tuple(cards):
            return cards
        around = range(max(0, start - NEAR_WORDS), start)
        earlier = [at for at in around if self.words[at].plain == title]
        if not earlier or (earlier[0], earlier[0] + 2) in runs:
            return cards
        named = {
            name
            for at in around
            if (at, at + 1) in runs and self.words[at].plain != title
            for name in runs[at, at + 1].names
        }
        return [card for card in cards if card not in named]

    def _is_before_a_suspect(self, at: int, runs: Mapping[tuple[int, int], Match]) -> bool:
        following = runs.get((at, at + 1))
        return following is not None and self.words[at].gap in ("", ".") and following.names[0] in self.deck.suspects

    def _add_owner(self, me: str | None) -> None:
        for starts in self.starts if "player" in self.lexicons else ():
            for phrase, kinds in (("me", ("player", "place")), ("my_turn", ("asker",))):
                for found in starts.get(phrase, ()):
                    for kind in kinds:
                        if me or kind not in starts:
                            owner = me or self.lexicons["player"].names[0]
                            starts.setdefault(kind, []).append(Found((owner,), found.end, "" if me else NO_OWNER))


class Pattern(ABC):
    """A part of the grammar. `a + b` reads one and then the other, and `a | b` reads either.

    `first` holds all that its first word could be, and `may_be_empty` says whether it can read no word at all.
    `needs` holds some meanings of which one must be among its words, or is empty if names alone could do.
    """

    first: frozenset[str] = frozenset()
    may_be_empty = True
    needs: frozenset[str] = frozenset()

    @abstractmethod
    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        """Return each way to read on from a word."""

    def at(self, sentence: Sentence, start: int) -> Sequence[Found]:
        """Do as `read` does, but only once for each word, and not at all where the first word is missing."""
        if start >= sentence.furthest:
            sentence.note_wanted(start, self.first)
        if not self.may_be_empty and self.first.isdisjoint(sentence.starts[start]):
            return ()
        if self.needs and self.needs.isdisjoint(sentence.meanings):
            return ()
        found = sentence.results.get((self, start))
        if found is None:
            found = sentence.results[self, start] = self.read(sentence, start)
            sentence.budget.spend(STEPS_A_RULE + len(found))
        return found

    def after(self, firsts: Iterable[Found], sentence: Sentence) -> Sequence[Found]:
        """Return each way to go on from some readings."""
        return [
            Found(first.values + second.values, second.end, first.doubt or second.doubt)
            for first in firsts
            for second in self.at(sentence, first.end)
        ]

    def __add__(self, other: "Pattern") -> "Pattern":
        return _Sequence([*self.parts, other] if isinstance(self, _Sequence) else [self, other])

    def __or__(self, other: "Pattern") -> "Pattern":
        return _Choice([*self.options, other] if isinstance(self, _Choice) else [self, other])

    def gives(self, make: Callable[..., Any]) -> "Pattern":
        """Return a rule that reads the same words, and makes one value of all their values."""
        return _Value(self, make)

    def means(self, value: object) -> "Pattern":
        return self.gives(lambda *_: value)

    def together(self) -> "Pattern":
        """Return a rule that reads the same words, and gives their values as one tuple."""
        return self.gives(lambda *values: values)


class _Sequence(Pattern):
    def __init__(self, parts: list[Pattern]) -> None:
        self.parts = parts
        self.needs = min((part.needs for part in parts if part.needs), key=len, default=frozenset())
        for part in parts:
            if self.may_be_empty:
                self.first |= part.first
                self.may_be_empty = part.may_be_empty

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        found = self.parts[0].at(sentence, start)
        for part in self.parts[1:]:
            if not found:
                break
            found = part.after(found, sentence)
        return found


class _Choice(Pattern):
    def __init__(self, options: list[Pattern]) -> None:
        self.options = options
        self.first = frozenset().union(*(option.first for option in options))
        if all(option.needs for option in options):
            self.needs = frozenset().union(*(option.needs for option in options))
        self.may_be_empty = any(option.may_be_empty for option in options)

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        here = sentence.starts[start]
        options = [option for option in self.options if option.may_be_empty or not option.first.isdisjoint(here)]
        found = [found for option in options for found in option.at(sentence, start)]
        return list(dict.fromkeys(found)) if len(found) > 1 else found


class _Value(Pattern):
    def __init__(self, rule: Pattern, make: Callable[..., Any]) -> None:
        self.rule, self.make = rule, make
        self.first, self.may_be_empty, self.needs = rule.first, rule.may_be_empty, rule.needs

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        return [Found((self.make(*values),), end, doubt) for values, end, doubt in self.rule.read(sentence, start)]


class _Word(Pattern):
    may_be_empty = False

    def __init__(self, kinds: tuple[str, ...]) -> None:
        self.kinds = kinds
        self.first = frozenset(kinds)
        if self.first.isdisjoint(NAMES):
            self.needs = self.first

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        return [found for kind in self.kinds for found in sentence.starts[start].get(kind, ())]


class _Repeat(Pattern):
    def __init__(self, rule: Pattern, most: int) -> None:
        self.rule, self.most = rule, most
        self.first = rule.first

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        return self.after([Found((), start)], sentence)

    def after(self, firsts: Iterable[Found], sentence: Sentence) -> Sequence[Found]:
        found = latest = list(firsts)
        for _ in range(self.most):
            latest = list(dict.fromkeys(self.rule.after(latest, sentence)))
            if not latest:
                break
            sentence.budget.spend(STEPS_A_RULE * len(latest))
            found = found + latest
        return found


class _Times(Pattern):
    may_be_empty = False

    def __init__(self, rule: Pattern, count: Callable[[Sentence], int]) -> None:
        self.rule, self.count = rule, count
        self.first = rule.first

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        found = self.rule.at(sentence, start)
        for _ in range(self.count(sentence) - 1):
            found = self.rule.after(found, sentence)
        return found


class _Where(Pattern):
    def __init__(self, is_met: Callable[[Sentence, int], bool]) -> None:
        self.is_met = is_met

    def read(self, sentence: Sentence, start: int) -> Sequence[Found]:
        return self.after([Found((), start)], sentence)

    def after(self, firsts: Iterable[Found], sentence: Sentence) -> Sequence[Found]:
        return [first for first in firsts if self.is_met(sentence, first.end)]


def word(*kinds: str) -> Pattern:
    """Read a name of one of these kinds, or a phrase of `words.toml` with one of these meanings."""
    return _Word(kinds)


def maybe(rule: Pattern) -> Pattern:
    return _Repeat(rule, most=1)


def many(rule: Pattern) -> Pattern:
    """Read a rule any number of times, or not at all. No list is longer than a deck."""
    return _Repeat(rule, most=MAX_CARDS)


def times(rule: Pattern, count: Callable[[Sentence], int]) -> Pattern:
    """Read a rule once or more, exactly as often as the rules of the game say."""
    return _Times(rule, count)


def where(is_met: Callable[[Sentence, int], bool]) -> Pattern:
    """Read no word, but only where a test of the next word holds."""
    return _Where(is_met)


def before(rule: Pattern) -> Pattern:
    """Read no word, but only where the next words fit a rule."""
    return where(lambda sentence, at: bool(rule.at(sentence, at)))


def unless(rule: Pattern) -> Pattern:
    """Read no word, but only where the next words do not fit a rule."""
    return where(lambda sentence, at: not rule.at(sentence, at))


def gap(*marks: str) -> Pattern:
    """Read no word, but only where the punctuation before the next word is one of these."""
    return where(lambda sentence, at: at < len(sentence.words) and sentence.words[at].gap in marks)


NO_WORDS = where(lambda sentence, at: True)


def two_readings(text: str, readings: Iterable[str]) -> str:
    each = " or ".join(f"“{reading}”" for reading in readings)
    return f"{quoted(text)} can be read in more than one way: {each}. Write the one that you mean"
