"""A line's words, with everything that each run of them could be."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from cluesat.model.budget import Budget
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.names import titles
from cluesat.notation.spoken.spellings import Spellings
from cluesat.notation.spoken.synonyms import known_words, meanings, starts
from cluesat.notation.spoken.words import QUERY, Word

STEPS_A_WORD = 2_000
JOINERS = ("and", "or", "to", "glue")
NO_OWNER = 'the notes are a spectator\'s, so "I" and "me" name nobody'


Run = tuple[int, int]
"""Where some words start and end."""
Runs = dict[Run, list[str]]
"""The names that each fits."""


class Found(NamedTuple):
    """One way to read the words up to `end`."""

    values: tuple[Any, ...]
    end: int
    doubt: str = ""
    """Why this reading cannot be taken, even if it is the only one."""


class Sentence:
    """It also remembers how far any reading got, and what was wanted there."""

    def __init__(self, words: list[Word], spellings: Mapping[str, Spellings], me: str | None = None) -> None:
        self.words = words
        self.spellings = spellings
        self.me = me
        self.allowance = STEPS_A_WORD * (len(words) + 5)
        self.budget = Budget(self.allowance)
        self.known: dict[tuple[object, int], list[Found]] = {}
        """What each rule has found at each word."""
        self.furthest = 0
        self.wanted: set[str] = set()
        self._phrases = [self._phrases_at(at) for at in range(len(words) + 1)]
        self._names: dict[str, list[list[Found]]] = {}

    def read(self, kind: str, at: int) -> list[Found]:
        """Each name of this kind, or each phrase with this meaning, that starts here or after filler words."""
        if at > self.furthest:
            self.furthest = at
            self.wanted = set()
        if at == self.furthest:
            self.wanted.add(kind)
        self.budget.spend(1)
        phrases = self._phrases[at]
        if kind in self.spellings:
            found = list(self.names(kind)[at])
        else:
            found = [Found((), end) for end in phrases.get(kind, ())]
        for end in phrases.get("filler", ()):
            found += self.read(kind, end)
        return found

    def is_over_at(self, at: int) -> bool:
        self.read("end", at)
        return at == len(self.words) or any(map(self.is_over_at, self._phrases[at].get("filler", ())))

    def _phrases_at(self, at: int) -> dict[str, list[int]]:
        """For each meaning, where its phrases end. No punctuation stands inside one but a hyphen."""
        found: dict[str, list[int]] = {}
        phrase: tuple[str, ...] = ()
        for end, word in enumerate(self.words[at:], at + 1):
            if (phrase and word.gap not in ("", "-")) or (*phrase, word.plain) not in starts():
                break
            phrase += (word.plain,)
            for meaning in meanings().get(phrase, ()):
                found.setdefault(meaning, []).append(end)
        if at < len(self.words) and self.words[at].plain == QUERY:
            found["query"] = [at + 1]
        return found

    def names(self, kind: str) -> list[list[Found]]:
        """By the word at which they start."""
        if kind not in self._names:
            runs = dict(self._runs(self.spellings[kind]))
            found: list[list[Found]] = [[] for _ in self._phrases]
            parts = self._parts_of_names(runs, kind)
            for (start, end), names in runs.items():
                if (start, end) not in parts and not self._is_a_title(start, end, runs):
                    doubt = self._doubt(start, end, names, kind)
                    found[start] += [Found((name,), end, doubt) for name in names]
            for start, phrases in enumerate(self._phrases):
                for end in phrases.get("me", ()) if kind != "card" else ():
                    if self.me or not found[start]:
                        owner = self.me or self.spellings[kind].lexicon.names[0]
                        found[start].append(Found((owner,), end, "" if self.me else NO_OWNER))
            self._names[kind] = found
        return self._names[kind]

    def _runs(self, spellings: Spellings) -> Iterator[tuple[Run, list[str]]]:
        """Each run of words that fits some names."""
        for start in range(len(self.words)):
            for end in range(start + 1, min(len(self.words), start + spellings.most_words) + 1):
                run = self.words[start:end]
                if end > start + 1 and (not run[-1].plain or not run[0].plain or {",", ";"} & set(run[-1].gap)):
                    break
                if names := self._fitting(start, end, spellings):
                    yield (start, end), names

    def _fitting(self, start: int, end: int, spellings: Spellings) -> list[str]:
        run = self.words[start:end]
        typed = " ".join(word.typed for word in run)
        plain = tuple(word.plain for word in run)
        self.budget.spend(len(run) + spellings.cost_of(plain) / 4)
        if not plain[0]:
            return spellings.lexicon.fits(typed)
        if names := spellings.in_full(typed, plain):
            return names
        return [] if self._is_a_small_word(start) or self._is_a_small_word(end - 1) else spellings.started_by(plain)

    def _is_a_small_word(self, at: int) -> bool:
        """Such a word is never the start of a name: "and" is not Andy, and in "dad passed a card" there is no Ann."""
        phrases = self._phrases[at]
        if "article" in phrases and 0 < at < len(self.words) - 1:
            return self.words[at + 1].plain not in known_words() or "unseen" in self._phrases[at + 1]
        return any(at + 1 in phrases.get(meaning, ()) for meaning in JOINERS)

    def _parts_of_names(self, runs: Runs, kind: str) -> set[Run]:
        """Those that need not be tried alone: the "room" of "dining room", which is vague, and so its "dining".

        The "rev" of "rev green" is another card, and the start of a player's name may be followed by a card.
        """
        parts: set[Run] = set()
        for (start, end), names in runs.items():
            self.budget.spend((end - start) ** 2)
            inside = [run for run in combinations(range(start, end + 1), 2) if run in runs and run != (start, end)]
            vague = [run for run in inside if runs[run][1:]]
            is_one_name = kind == "card" and all(runs[run] == names for run in inside if run not in vague)
            parts.update(vague, (run for run in inside if is_one_name and run[0] == start))
        return parts

    def _is_a_title(self, start: int, end: int, runs: Runs) -> bool:
        """In "miss peacock", "miss" must not be taken for Scarlett."""
        word = self.words[start].plain
        if word not in titles() or any(word in name.lower() for name in runs[start, end]):
            return False
        spellings = self.spellings["card"].lexicon.others
        titled = {card for spelling, card in spellings.items() if spelling.split()[0] in titles()}
        is_before_a_suspect = not titled.isdisjoint(runs.get((end, end + 1), ()))
        return end == start + 1 and is_before_a_suspect and self.words[end].gap in ("", ".")

    def _doubt(self, start: int, end: int, names: list[str], kind: str) -> str:
        """A word such as "no" is not taken for Nora, even if the line has no other reading."""
        typed = " ".join(word.typed for word in self.words[start:end])
        if names[1:]:
            return visible(f"{quoted(typed)} could be {listed(names, 'or')}. Type more of it")
        meanings = {meaning for meaning, ends in self._phrases[start].items() if end in ends}
        is_cut_short = not self.spellings[kind].lexicon.fits(typed, starts=False)
        if kind != "card" and is_cut_short and meanings - {"article", "me"}:
            return visible(f"{quoted(typed)} is a word. If it is {names[0]}, type more of the name")
        return ""
