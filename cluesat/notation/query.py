"""Events and claims in every form that a program may give: objects, words, or JSON as a dict or as text.

The words of a claim are read by the same grammar as a line that is recorded. This module only groups its statements:
`not` binds most tightly, then `and`, then `or`, and then `if ... then`.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from cluesat.errors import InputError
from cluesat.model.arguments import mapping
from cluesat.model.cards import Table
from cluesat.model.events import TOO_DEEP, Combinable, Event, Leaves, Operator, Query, Suggestion, joined
from cluesat.model.limits import MAX_QUERY_DEPTH, MAX_QUERY_LENGTH
from cluesat.notation.checks import Scene
from cluesat.notation.json_file import json_of, read_json_event
from cluesat.notation.lines import read_long_form, write_event
from cluesat.notation.names import Unreadable, comment_of
from cluesat.notation.speech import STATEMENT, Part, read_line, read_parts

EventData = Event | str | Mapping[str, Any]
Claim = Query | EventData

_END = "the end"
_is_json = re.compile(r'\s*\{\s*"').match


def events_from(given: EventData, scene: Scene) -> tuple[Event, ...]:
    """Return the events in the table's own spelling. Only a line of text can mean more than one."""
    if isinstance(given, str):
        return (read_json_event(given, scene),) if "{" in given and _is_json(given) else read_line(given, scene)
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


def read_query(text: str, scene: Scene) -> Query | Event:
    """Read a claim in words. An error names its column."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"the query has more than {MAX_QUERY_LENGTH:,} characters, which is the limit")
    try:
        if comment := comment_of(text):
            raise Unreadable("a query has no comment. Quote a name with a #", len(text) - len(comment) + 1)
        if len(text.strip().splitlines()) > 1 and not re.search(r"\b(and|or|then)\b", text, re.IGNORECASE):
            raise Unreadable('join the lines of a query with "and" or "or"')
        event = read_long_form(text.strip(), scene)
        parts = read_parts(text, scene) if event is None else [Part(STATEMENT, (event,), 1)]
        return _Grouping([*parts, Part(_END, (), len(text) + 1)]).whole()
    except InputError as error:
        column = error.column if isinstance(error, Unreadable) else 1
        raise InputError(f"the query, column {column}: {error}") from None


class _Grouping:
    """A recursive descent over the statements, connectives and brackets of one claim."""

    def __init__(self, parts: list[Part]) -> None:
        self._left = parts[::-1]

    def whole(self) -> Query | Event:
        claim = self._claim(depth=0)
        self._expect(_END)
        return claim

    def _claim(self, depth: int) -> Query | Event:
        if self._left[-1].kind == "if":
            self._left.pop()
            condition = self._any(depth)
            self._expect("then")
            return joined("or", [joined("not", [condition]), self._any(depth)])
        if self._is_a_list():
            return self._run("and", ("and", ","), self._one, depth)
        return self._any(depth)

    def _is_a_list(self) -> bool:
        """Tell whether only conjunctions follow. Beside "or", a comma could mean either "and" or "or"."""
        level = 0
        for part in reversed(self._left):
            level += {"(": 1, ")": -1}.get(part.kind, 0)
            if level < 0 or (level == 0 and part.kind == "or"):
                return level < 0
        return True

    def _any(self, depth: int) -> Query | Event:
        return self._run("or", ("or",), self._all, depth)

    def _all(self, depth: int) -> Query | Event:
        return self._run("and", ("and",), self._one, depth)

    def _run(
        self, operator: Operator, kinds: tuple[str, ...], read: Callable[[int], Query | Event], depth: int
    ) -> Query | Event:
        first = read(depth)
        parts: list[Combinable] = [first]
        while self._left[-1].kind in kinds:
            self._left.pop()
            parts.append(read(depth))
        return joined(operator, parts) if parts[1:] else first

    def _one(self, depth: int) -> Query | Event:
        part = self._left.pop()
        if part.kind == STATEMENT:
            if any(isinstance(event, Leaves) for event in part.events):
                raise Unreadable("that a player leaves is no claim about the cards", part.column)
            return joined("and", [*part.events]) if part.events[1:] else part.events[0]
        if depth == MAX_QUERY_DEPTH:
            raise Unreadable(TOO_DEEP, part.column)
        if part.kind == "if":
            raise Unreadable('put brackets round a claim with "if" that is part of another', part.column)
        if part.kind == "not":
            has_parts = len(self._left[-1].events) > 1
            denied = ~self._one(depth + 1)
            if has_parts or self._left[-1].kind == ",":
                raise Unreadable('"not" could deny all that follows, or its first part. Add brackets', part.column)
            return denied
        inside = self._claim(depth + 1)
        self._expect(")")
        return inside

    def _expect(self, kind: str) -> None:
        part = self._left.pop()
        if part.kind == kind:
            return
        if part.kind == ")":
            raise Unreadable("this bracket was never opened" if kind == _END else '"then" is missing', part.column)
        if part.kind == "then":
            raise Unreadable('"then" needs an "if" before it. For two claims that both hold, write "and"', part.column)
        if part.kind == _END:
            missing = "a closing bracket" if kind == ")" else f'"{kind}"'
            raise Unreadable(f"{missing} is missing before the end", part.column)
        raise Unreadable('write "and" or "or" here, or add brackets', part.column)


def write_query(claim: Query | Event, table: Table) -> str:
    """Write a claim in words that read back as the same claim."""
    if not isinstance(claim, Query):
        return write_event(claim, table)
    parts = []
    for part in claim.parts:
        needs_brackets = part.operator != "not" if isinstance(part, Query) else isinstance(part, Suggestion)
        parts.append(f"({write_query(part, table)})" if needs_brackets else write_query(part, table))
    return f"not {parts[0]}" if claim.operator == "not" else f" {claim.operator} ".join(parts)
