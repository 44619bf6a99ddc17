"""The reader of whatever a person types: from the words of a line to its events.

A line that is not in the long form is read in every way that the grammar allows. A reading that breaks a rule of the
game, such as a question with two suspects, is dropped. The line is taken only if all the other readings agree.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from cluesat.errors import InputError
from cluesat.model.cards import ENVELOPE, Deck, Table
from cluesat.model.events import Event, Known, Query, Suggestion
from cluesat.model.limits import MAX_QUERY_LENGTH, MAX_SPOKEN_LENGTH, Budget, OverBudget
from cluesat.model.words import key, visible
from cluesat.notation import grammar
from cluesat.notation.checks import Scene, distinct
from cluesat.notation.grouping import STATEMENT, Part, grouped
from cluesat.notation.lines import FACT_LABEL, read_long_form, write_event
from cluesat.notation.meaning import Doubtful, check_is_no_reply, check_is_no_single_card, events_meant
from cluesat.notation.names import (
    Lexicon,
    Names,
    Unreadable,
    card_lexicon,
    comment_of,
    in_quotes,
    without_comment,
)
from cluesat.notation.parser import Found, Pattern, Sentence, two_readings
from cluesat.notation.refusals import refusal_of, refusal_of_line

T = TypeVar("T")

STEPS_A_LINE = 100_000
STEPS_A_CHARACTER = 40
MOST_STEPS = 5_000_000
"""A line may take some steps, and some more for each character up to this many. An everyday line takes about 300."""
STEPS_A_READING = 20
MOST_READINGS_LISTED = 4
TOO_TANGLED = "the line has too many readings to try. Write its names in full, with commas between them"
CONJUNCTIONS = ("and", "then", ",")


def read_line(line: str, scene: Scene, budget: Budget | None = None) -> tuple[Event, ...]:
    """Return the events that a line records, or raise InputError. The lines of a file share a `budget`.

    A line that starts with `known:`, or that has "or", "not", "if" or a bracket between its statements, is one fact.
    """
    text = _checked(line, scene.table)
    event = read_long_form(text, scene)
    if event is not None:
        return (event,)
    label = FACT_LABEL.match(_within_limit(text))
    words = text[label.end() :] if label else text
    parts = read_parts(words, scene, budget)
    if label or any(part.kind not in (STATEMENT, *CONJUNCTIONS) for part in parts):
        return (scene.checked(Known(grouped(parts, words))),)
    return tuple(event for part in parts for event in part.events)


def read_query(text: str, scene: Scene) -> Query | Event:
    """Read a claim in words. An error names its column."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"the query has more than {MAX_QUERY_LENGTH:,} characters, which is the limit")
    if label := FACT_LABEL.match(text):
        text = " " * label.end() + text[label.end() :]
    try:
        if comment := comment_of(text):
            raise Unreadable("a query has no comment. Quote a name with a #", len(text) - len(comment) + 1)
        if len(text.strip().splitlines()) > 1 and not re.search(r"\b(and|or|then)\b", text, re.IGNORECASE):
            raise Unreadable('join the lines of a query with "and" or "or"')
        event = read_long_form(text.strip(), scene)
        return grouped(read_parts(text, scene) if event is None else [Part(STATEMENT, (event,), 1)], text)
    except InputError as error:
        column = error.column if isinstance(error, Unreadable) else 1
        raise InputError(f"the query, column {column}: {error}") from None


def _checked(line: str, table: Table) -> str:
    """Return a line without its comment. Refuse it if it is several lines, or if its `#` could be part of a name."""
    text = line.strip()
    if not text.isprintable() and len(text.splitlines()) > 1:
        raise InputError("give one line at a time")
    if "#" not in text:
        return text
    comment = "".join(key(comment_of(text)).split())
    for name in (*table.deck.cards, *table.places):
        if "#" in name and comment.startswith("".join(key(name[name.index("#") :]).split())):
            raise InputError(
                f'the "#" could start a comment or be part of a name. For the name, write {in_quotes(name)}'
            )
    return without_comment(text)


def _within_limit(text: str) -> str:
    if len(text) > MAX_SPOKEN_LENGTH:
        raise InputError(f"the line has more than {MAX_SPOKEN_LENGTH:,} characters, the limit outside the long form")
    return text


def read_parts(text: str, scene: Scene, budget: Budget | None = None) -> list[Part]:
    """Return the statements and connectives of a line that has no comment, or raise Unreadable."""
    with _sentence(text, _lexicons(scene.names), scene.table.deck, scene.me, budget) as sentence:
        sentence.question_size = scene.table.question_size
        parts = _LineReader(sentence, scene).parts()
        if parts is None:
            sentence.try_every_rule()
            _LineReader(sentence, scene).parts()
            raise refusal_of_line(sentence, scene.table)
        return parts


def cards_in(text: str, deck: Deck, players: tuple[str, ...] = (), counts: Collection[int] = ()) -> list[str]:
    """Read a list of cards. If the words allow lists of several lengths, one of the `counts` is meant."""
    cards = card_lexicon(deck, players)
    if not text.strip(" \t,;"):
        return []

    def best(readings: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        return [reading for reading in readings if len(reading) in counts] or readings

    with _sentence(_within_limit(text), {"card": cards}, deck) as sentence:
        return list(_only_reading(sentence, grammar.HAND_LIST, distinct, best))


def cell_in(text: str, scene: Scene) -> tuple[str, str]:
    """Read a card and then a place, which is the envelope unless it is given."""
    card, *place = read_names(text, grammar.CELL, scene)
    return card, place[0] if place else ENVELOPE


def read_names(text: str, rule: Pattern, scene: Scene, budget: Budget | None = None) -> tuple[Any, ...]:
    """Read some text by one rule of the grammar, and return the names in it."""
    with _sentence(_within_limit(text), _lexicons(scene.names), scene.table.deck, scene.me, budget) as sentence:
        return _only_reading(sentence, rule, tuple, list)


def _lexicons(names: Names) -> dict[str, Lexicon]:
    return {"card": names.cards, "player": names.players, "place": names.places}


@contextmanager
def _sentence(
    text: str, lexicons: Mapping[str, Lexicon], deck: Deck, me: str | None = None, shared: Budget | None = None
) -> Iterator[Sentence]:
    """Yield the sentence of some text, with a budget for reading it.

    If the `shared` one runs out, its owner is told.
    """
    allowance = min(MOST_STEPS, STEPS_A_LINE + STEPS_A_CHARACTER * len(text))
    budget = Budget(allowance)
    try:
        yield Sentence(text, lexicons, deck, me, budget)
    except OverBudget:
        raise Unreadable(TOO_TANGLED) from None
    if shared:
        shared.spend(allowance - budget.left)


def _only_reading(
    sentence: Sentence,
    rule: Pattern,
    check: Callable[[Any], tuple[T, ...]],
    best: Callable[[list[tuple[T, ...]]], list[tuple[T, ...]]],
) -> tuple[T, ...]:
    """Return the one reading of a whole sentence by a rule.

    `check` may refuse a reading, and `best` narrows the rest.
    """
    sentence.try_every_rule()
    doubts: dict[tuple[T, ...], str] = {}
    errors = []
    for found in rule.at(sentence, 0):
        sentence.note_wanted(found.end, frozenset())
        if found.end == len(sentence.words):
            try:
                reading = check(found.values)
            except InputError as error:
                errors.append(error)
            else:
                doubts[reading] = found.doubt and doubts.get(reading, found.doubt)
    if not doubts:
        raise errors[0] if errors else refusal_of(sentence)
    readings = best(list(doubts))
    if doubt := next(filter(None, map(doubts.get, readings)), ""):
        raise Unreadable(doubt)
    if len(readings) > 1:
        each = (visible(", ".join(map(str, reading))) for reading in readings[:MOST_READINGS_LISTED])
        raise Unreadable(two_readings(sentence.line, each))
    return readings[0]


# Every reading of a line


class _Path(NamedTuple):
    """One reading of the words so far, as its last part and the reading before that."""

    before: "_Path | None"
    part: Part | None
    end: int
    scene: Scene
    doubt: Unreadable | None = None
    """Why the line must be refused if this reading reaches its end."""
    error: Unreadable | None = None
    """The rule of the game that this reading breaks. It is kept only to be reported if there is no other."""


class _LineReader:
    """A reader that follows all the readings of a line from left to right.

    Readings that meet at one word have the same future, so they go on as one, which is in doubt if they differed.
    That keeps the time linear even for a claim of thousands of statements.
    """

    def __init__(self, sentence: Sentence, scene: Scene) -> None:
        self._sentence = sentence
        self._start = _Path(None, None, 0, scene)
        self._before_statement = defaultdict[int, list[_Path]](list)
        self._after_statement = defaultdict[int, list[_Path]](list)

    def parts(self) -> list[Part] | None:
        """Return the parts of the one reading, or None if the grammar has none. Any other fault raises Unreadable."""
        sentence = self._sentence
        if not sentence.words:
            raise Unreadable("the line is empty")
        for found in grammar.OPENING.at(sentence, 0):
            self._before_statement[found.end].append(_Path(self._start, None, found.end, self._start.scene))
        finished = []
        for at in range(len(sentence.words) + 1):
            if at in self._after_statement:
                path = self._merged(self._after_statement.pop(at))
                finished += [path for found in grammar.ENDING.at(sentence, at) if found.end == len(sentence.words)]
                self._follow(path, grammar.BRACKET, self._after_statement)
                self._follow(path, grammar.CONNECTIVE, self._before_statement)
            if at in self._before_statement:
                path = self._merged(self._before_statement.pop(at))
                self._follow(path, grammar.PREFIX, self._before_statement)
                for found in grammar.STATEMENT.at(sentence, at):
                    self._after_statement[found.end].append(self._with_statement(path, found))
        if not finished:
            return None
        path = self._merged(finished)
        if refusal := path.error or path.doubt:
            raise refusal
        return _parts_since(None, path)

    def _column(self, at: int) -> int:
        return self._sentence.words[at].start + 1

    def _follow(self, path: _Path, rule: Pattern, paths: dict[int, list[_Path]]) -> None:
        for (kind,), end, _ in rule.at(self._sentence, path.end):
            scene = path.scene if kind in CONJUNCTIONS else self._start.scene
            part = Part(kind, (), self._column(path.end))
            paths[end].append(path._replace(before=path, part=part, end=end, scene=scene))

    def _with_statement(self, path: _Path, found: Found) -> _Path:
        self._sentence.budget.spend(STEPS_A_READING)
        column = self._column(path.end)
        doubt = path.doubt or (Unreadable(found.doubt, column) if found.doubt else None)
        error = path.error
        events: tuple[Event, ...] = ()
        last = path.scene.events[-1] if len(path.scene.events) > len(self._start.scene.events) else None
        question = last if isinstance(last, Suggestion) else None
        try:
            events = tuple(event for said in found.values for event in events_meant(said, path.scene, question))
            check_is_no_reply(events, question)
            check_is_no_single_card(events, self._sentence.text(path.end, found.end), path.scene.table.deck)
        except Doubtful as reason:
            doubt = doubt or Unreadable(str(reason), column)
        except InputError as broken:
            error = error or Unreadable(found.doubt or str(broken), column)
        scene = path.scene if path.part and path.part.kind == "not" else path.scene.after(events)
        return _Path(path, Part(STATEMENT, events, column), found.end, scene, doubt, error)

    def _merged(self, paths: list[_Path]) -> _Path:
        sound = [path for path in paths if not path.error]
        if len(sound) < 2:
            return sound[0] if sound else min(paths, key=lambda path: len(str(path.error)))
        fork = _last_in_common(sound)
        readings: dict[tuple[object, ...], _Path] = {}
        for path in sorted(sound, key=lambda path: path.doubt is not None):
            readings.setdefault(tuple(part[:2] for part in _parts_since(fork, path)), path)
        first, *others = readings.values()
        if not others:
            return first
        doubt = next((path.doubt for path in readings.values() if path.doubt), None)
        if doubt is None:
            table = first.scene.table
            each = [_written(_parts_since(fork, path), table) for path in readings.values()][:MOST_READINGS_LISTED]
            doubt = Unreadable(two_readings(self._sentence.text(fork.end, first.end), each), self._column(fork.end))
        return first._replace(doubt=doubt)


def _last_in_common(paths: Sequence[_Path]) -> _Path:
    heads = list(paths)
    while any(head is not heads[0] for head in heads):
        furthest = max(heads, key=lambda head: (head.end, head.before is not None and head.before.end == head.end))
        heads = [head.before or head if head is furthest else head for head in heads]
    return heads[0]


def _parts_since(fork: _Path | None, last: _Path) -> list[Part]:
    parts = []
    path: _Path | None = last
    while path is not None and path is not fork:
        if path.part:
            parts.append(path.part)
        path = path.before
    return parts[::-1]


def _written(parts: Iterable[Part], table: Table) -> str:
    words = (" and ".join(write_event(event, table) for event in part.events) or part.kind for part in parts)
    return " ".join(words).replace(" , ", ". ")
