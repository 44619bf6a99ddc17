"""Checks on the arguments of the public calls. Each function returns a plain value, or raises InputError.

They accept what people naturally pass, such as numpy's numbers and arrays, paths and generators, and refuse what has
no single meaning. `name` is the name of the argument, for use in the message.
"""

import inspect
import operator
import os
from collections.abc import Callable, Iterable, KeysView, Mapping, Sequence, Set
from itertools import islice
from typing import Any, SupportsIndex

from cluesat.errors import InputError
from cluesat.model.words import listed, quoted

Whole = int | SupportsIndex
AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

MOST_ITEMS = 100_000
"""No argument needs this many items. The limit stops a generator that never ends."""
MOST_BITS = 4096
"""This limits a whole number, since Python refuses to write out one that is much larger."""


def whole(value: Any, name: str, least: int | None = None, most: int | None = None) -> int:
    try:
        number = None if _is_truth(value) else operator.index(value)
    except TypeError:
        number = None
    if number is None:
        raise InputError(f"{name} is a whole number, not {described(value)}", name)
    if number.bit_length() > MOST_BITS:
        raise InputError(f"{name} has more than {MOST_BITS} bits", name)
    if (least is not None and number < least) or (most is not None and number > most):
        bounds = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be {bounds}, not {quoted(number)}", name)
    return int(number)


def flag(value: Any, name: str) -> bool:
    """Check an option that is on or off. A word such as "no" is refused, since Python would take it for true."""
    if value is None:
        return False
    if _is_truth(value) or (getattr(value, "ndim", 0) == 0 and hasattr(value, "__index__") and value in (0, 1)):
        return bool(value)
    raise InputError(f"{name} is True or False, not {described(value)}", name)


def truth(value: Any, name: str) -> bool:
    """Check a fact that is true or false. None, 0 and 1 are refused, since they are likely to be slips."""
    if not _is_truth(value):
        raise InputError(f'"{name}" is true or false, not {described(value)}', name)
    return bool(value)


def text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} is text, not {described(value)}", name)
    return str.__str__(value)  # A plain one, for a subclass such as numpy's or an enum.


def seed_text(value: object, name: str = "seed") -> str:
    """Return a seed as text, for the calls whose seed may also be a word."""
    return str(value) if isinstance(value, str | float) else str(whole(value, name))


def in_order(values: Any, name: str) -> tuple[Any, ...]:
    """Return items whose order matters. A set is refused."""
    if isinstance(values, Set) and not isinstance(values, KeysView):
        raise InputError(f"{name} is a set, which has no order. Give a list", name)
    if isinstance(values, str | bytes | bytearray | Mapping):
        raise InputError(f"{described(values)} is not a list, as {name} must be", name)
    try:
        iterator = iter(values)
    except TypeError:
        raise InputError(f"{described(values)} is not a list, as {name} must be", name) from None
    items = tuple(islice(iterator, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise InputError(f"{name} has more than {MOST_ITEMS:,} items", name)
    return items


def any_order(values: Any, name: str) -> tuple[Any, ...]:
    """Return items whose order does not matter. A set is sorted, so that every run is alike."""
    return in_order(sorted(values, key=quoted) if isinstance(values, Set) else values, name)


def name_list(values: Any, name: str, items: Callable[[Any, str], Iterable[Any]] = in_order) -> tuple[str, ...]:
    """Return names that were given as a list, or as one text with commas between them."""
    if isinstance(values, str):
        return tuple(part.strip() for part in values.split(",") if part.strip())
    return tuple(text(item, f"each of {name}") for item in items(values, name))


def mapping(values: Any, name: str) -> dict[Any, Any] | None:
    """Return any kind of mapping, such as a pandas Series with labels, as a dict. Return None for anything else."""
    if isinstance(values, Mapping):
        return dict(values)
    if getattr(values, "ndim", None) == 1 and hasattr(values, "items"):
        pairs = list(values.items())
        if all(isinstance(label, str) for label, _ in pairs):
            if len(dict(pairs)) < len(pairs):
                raise InputError(f"{name} has a label twice", name)
            return dict(pairs)
    return None


def file_path(value: Any, name: str) -> str:
    try:
        path = os.fsdecode(value)
        os.fsencode(path)
    except (TypeError, ValueError):
        raise InputError(f"{name} is the name of a file, not {described(value)}", name) from None
    if not path or "\0" in path:
        raise InputError(f"{quoted(path)} cannot be the name of a file", name)
    return path


def function(value: Any, name: str, takes: Sequence[str]) -> Any:
    """Check that a value can be called with the arguments that `takes` names."""
    if not callable(value):
        raise InputError(f"{name} is a function, not {described(value)}", name)
    try:
        inspect.signature(value).bind(*takes)
    except TypeError:
        raise InputError(f"{name} is a function that takes {listed(takes)}", name) from None
    except ValueError:  # Some built-in functions do not say what they take.
        pass
    return value


def described(value: object) -> str:
    """Describe a value with its type, since the text "4" is refused where the number 4 is not."""
    if value is None or type(value) is bool:
        return str(value)
    return f"the {'text' if isinstance(value, str) else type(value).__name__} {quoted(value)}"


def _is_truth(value: Any) -> bool:
    if type(value) is bool:
        return True
    return getattr(value, "ndim", None) == 0 and getattr(getattr(value, "dtype", None), "kind", "") == "b"
