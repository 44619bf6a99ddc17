"""The grouping of a claim's statements by its connectives and brackets.

`not` binds most tightly, then `and`, then `or`, and then `if ... then`. The statements have already been read, in the
long form or by the grammar.
"""

from collections.abc import Callable
from typing import NamedTuple

from cluesat.model.events import TOO_DEEP, Combinable, Event, Leaves, Operator, Query, joined
from cluesat.model.limits import MAX_QUERY_DEPTH
from cluesat.notation.names import Unreadable

STATEMENT = "statement"
_END = "the end"


class Part(NamedTuple):
    """A statement of a line with its events, or else a connective or a bracket."""

    kind: str
    events: tuple[Event, ...]
    column: int


def grouped(parts: list[Part], text: str) -> Query | Event:
    """Return the claim that the parts of some text make, or raise Unreadable."""
    return _Grouping([*parts, Part(_END, (), len(text) + 1)]).whole()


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
        if kind == "then":
            raise Unreadable('an "if" needs a "then". Write it here', part.column)
        raise Unreadable('write "and" or "or" here, or add brackets', part.column)
