"""And, or and not of events."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NoReturn

from cluesat.errors import InputError
from cluesat.model.limits import MAX_QUERY_DEPTH, MAX_QUERY_EVENTS

if TYPE_CHECKING:
    from cluesat.model.events import Event

Operator = Literal["and", "or", "not"]

TOO_DEEP = f"the query is nested more than {MAX_QUERY_DEPTH} deep, which is the limit"
TOO_LONG = f"the query has more than {MAX_QUERY_EVENTS:,} events, which is the limit"


class Combinable:
    """What can be true of a deal, and so be joined by `&` and `|`, and denied by `~`."""

    __slots__ = ()

    def __and__(self, other: "Event | Query") -> "Query":
        return joined("and", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __or__(self, other: "Event | Query") -> "Query":
        return joined("or", [self, other]) if isinstance(other, Combinable) else NotImplemented

    def __invert__(self) -> "Query":
        return joined("not", [self])


@dataclass(frozen=True, slots=True)
class Query(Combinable):
    """A claim about the deal. Make one from events with `&`, `|` and `~`."""

    operator: Operator
    parts: "tuple[Event | Query, ...]"
    _depth: int = field(repr=False, compare=False)
    _events: int = field(repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("a query is neither true nor false alone. Join with &, | and ~, and ask nb.possible(query)")


def joined(operator: Operator, parts: list[Combinable]) -> Query:
    """A run of one operator is one query, so that a long run is not a deep one."""
    flat: list[Event | Query] = []
    depth = 1
    events = 0
    for part in parts:
        if not isinstance(part, Query):
            flat.append(part)  # type: ignore[arg-type]
            events += 1
            continue
        is_same_run = part.operator == operator != "not"
        flat += part.parts if is_same_run else [part]
        depth = max(depth, part._depth if is_same_run else part._depth + 1)
        events += part._events
    if depth > MAX_QUERY_DEPTH:
        raise InputError(TOO_DEEP)
    if events > MAX_QUERY_EVENTS:
        raise InputError(TOO_LONG)
    return Query(operator, tuple(flat), depth, events)
