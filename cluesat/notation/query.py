"""A query in words: lines of events joined by `and`, `or` and `not`, with brackets."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from cluesat.errors import InputError, located
from cluesat.model.arguments import mapping
from cluesat.model.events import Event, Leaves
from cluesat.model.limits import MAX_QUERY_DEPTH, MAX_QUERY_EVENTS, MAX_QUERY_LENGTH
from cluesat.model.queries import TOO_DEEP, TOO_LONG, Combinable, Operator, Query, joined
from cluesat.model.table import Table
from cluesat.model.words import quoted
from cluesat.notation.checks import Scene
from cluesat.notation.effort import one_file
from cluesat.notation.json_file import json_of, read_json_event
from cluesat.notation.lines import write_event
from cluesat.notation.names import Names
from cluesat.notation.reading import read_line
from cluesat.notation.tokens import QUOTED, VERBS, in_quotes, keyword, words_of, written

_IN_QUOTES = re.compile(rf'{QUOTED}|“[^”]*+”|["“]')
_SIGN = re.compile(r"[()]|(?<![^\s(),;])(?:and|or|not)(?![^\s(),;])", re.IGNORECASE)
_END = "the end"


class _Token(NamedTuple):
    kind: str
    """An operator, a bracket, "event" or the end."""
    text: str
    column: int

    @property
    def place(self) -> str:
        return f"the query, column {self.column}"


def read_query(text: str, scene: Scene) -> Query | Event:
    """`not` binds most tightly, and `or` least."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"the query has more than {MAX_QUERY_LENGTH:,} characters, which is the limit")
    with one_file():
        return _Reader(_tokens(text, scene.names), scene).whole()


def _tokens(text: str, names: Names) -> list[_Token]:
    unquoted = _IN_QUOTES.sub(_blanked, text)
    for name in _confusable(names):
        if found := re.search(r"\s*".join(map(re.escape, name.split())), unquoted, re.IGNORECASE):
            where = f"the query, column {found.start() + 1}"
            raise InputError(f"{where}: {quoted(name)} could be one name or several words. Put a name in double quotes")
    if "#" in unquoted:
        raise InputError(f"the query, column {unquoted.index('#') + 1}: a query has no comment. Quote a name with a #")
    tokens = []
    start = 0
    for sign in [*_SIGN.finditer(unquoted), None]:
        between = text[start : sign.start() if sign else None]
        if between.strip(" ,;\t\r\n"):
            column = start + len(between) - len(between.lstrip()) + 1
            tokens.append(_Token("event", " ".join(between.splitlines()).strip(), column))
        if sign:
            tokens.append(_Token(sign[0].lower(), sign[0], sign.start() + 1))
            start = sign.end()
    return [*tokens, _Token(_END, "", len(text) + 1)]


def _blanked(name: re.Match[str]) -> str:
    if len(name[0]) == 1:
        raise InputError(f"the query, column {name.start() + 1}: a double quote is never closed")
    return "_" * len(name[0])


@lru_cache(maxsize=64)
def _confusable(names: Names) -> list[str]:
    """The names with a bracket or an operator in them, which the grammar of lines leaves unquoted."""
    return [name for name in (*names.table.deck.cards, *names.table.places) if _SIGN.search(name)]


class _Reader:
    def __init__(self, tokens: list[_Token], scene: Scene) -> None:
        self._left = tokens[::-1]
        self._scene = scene
        self._events = 0

    def whole(self) -> Query | Event:
        query = self._any(depth=0)
        self._expect(_END)
        return query

    def _any(self, depth: int) -> Query | Event:
        return self._run("or", self._all, depth)

    def _all(self, depth: int) -> Query | Event:
        return self._run("and", self._one, depth)

    def _run(self, operator: Operator, read: Callable[[int], Query | Event], depth: int) -> Query | Event:
        start = self._left[-1]
        first = read(depth)
        parts: list[Combinable] = [first]
        while self._left[-1].kind == operator:
            self._left.pop()
            parts.append(read(depth))
        with located(start.place):
            return joined(operator, parts) if parts[1:] else first

    def _one(self, depth: int) -> Query | Event:
        token = self._left.pop()
        if token.kind == "event":
            return self._event(token)
        if token.kind not in ("not", "("):
            raise InputError(f'{token.place}: a claim such as "{self._example}" is missing before {_told(token)}')
        if depth == MAX_QUERY_DEPTH:
            raise InputError(f"{token.place}: {TOO_DEEP}")
        if token.kind == "not":
            denied = self._one(depth + 1)
            with located(token.place):
                return ~denied
        inside = self._any(depth + 1)
        self._expect(")")
        return inside

    def _event(self, token: _Token) -> Query | Event:
        self._events += 1
        with located(token.place):
            if self._events > MAX_QUERY_EVENTS:
                raise InputError(TOO_LONG)
            try:
                events = read_line(token.text, self._scene).events
            except InputError:
                words = [keyword(word) for word in words_of(token.text)]
                if VERBS.isdisjoint(words) or words[-1] in VERBS:
                    whole = f'"{self._example}" or "not {self._example}"'
                    raise InputError(f"{quoted(token.text)} is not a whole claim. Write one like {whole}") from None
                raise
            if any(isinstance(event, Leaves) for event in events):
                raise InputError("that a player leaves is no claim about the cards")
            return joined("and", [*events]) if events[1:] else events[0]

    def _expect(self, kind: str) -> None:
        token = self._left.pop()
        if token.kind == kind:
            return
        if token.kind == ")":
            raise InputError(f"{token.place}: this bracket was never opened")
        wanted = "a closing bracket" if token.kind == _END else '"and" or "or"'
        raise InputError(f"{token.place}: {wanted} is missing before {_told(token)}")

    @property
    def _example(self) -> str:
        table = self._scene.table
        return f"{written(table.players[-1])} has {written(table.deck.weapons[0])}"


def _told(token: _Token) -> str:
    return _END if token.kind == _END else quoted(token.text)


def write_query(claim: Query | Event, table: Table) -> str:
    """With brackets round every part that has parts."""
    if not isinstance(claim, Query):
        return write_event(claim, table, _spelled)
    parts = []
    for part in claim.parts:
        needs_brackets = isinstance(part, Query) and part.operator != "not"
        parts.append(f"({write_query(part, table)})" if needs_brackets else write_query(part, table))
    return f"not {parts[0]}" if claim.operator == "not" else f" {claim.operator} ".join(parts)


def _spelled(name: str) -> str:
    return in_quotes(name) if _SIGN.search(name) else written(name)


EventData = Event | str | Mapping[str, Any]
Claim = Query | EventData

_is_json = re.compile(r'\s*\{\s*"').match


def events_from(given: EventData, scene: Scene) -> tuple[Event, ...]:
    """In the table's own spelling. Only a line of text can mean more than one."""
    if isinstance(given, str):
        return (read_json_event(given, scene),) if "{" in given and _is_json(given) else read_line(given, scene).events
    if not isinstance(given, Combinable) and (fields := mapping(given, "the event")) is not None:
        return (read_json_event(json_of(fields, "the event"), scene),)
    return (scene.checked(given),)


def claim_from(given: Claim, scene: Scene) -> Query | Event:
    if isinstance(given, Query):
        return joined(given.operator, [claim_from(part, scene) for part in given.parts])
    if isinstance(given, str) and not _is_json(given):
        return read_query(given, scene)
    (event,) = events_from(given, Scene(scene.names))
    return event
