"""The value of a parameter: a Python literal, or a bare word. Nothing is ever evaluated."""

import ast
import re
import warnings
from math import inf, isnan
from numbers import Integral, Real

from cluesat.errors import InputError
from cluesat.model.arguments import described, flag, text, whole
from cluesat.model.words import quoted

MAX_DEPTH = 10

Cell = str | int | float | bool | None
"""What one cell of a table can hold."""

_CONSTANTS = {"true": True, "false": False, "none": None, "inf": inf, "-inf": -inf}
_WORD = re.compile(r"[^\W\d][\w./+-]*")
_KINDS = "a number, a word, text in quotes, True, False, None, or a list, tuple or dict of those"


def read_literal(typed: str) -> object:
    if typed.lower() in _CONSTANTS:
        return _CONSTANTS[typed.lower()]
    if _WORD.fullmatch(typed):
        return typed
    try:
        with warnings.catch_warnings(action="ignore"):  # Of an unknown escape, which stays as it was typed.
            value = ast.literal_eval(typed)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, OverflowError):
        raise InputError(f"{quoted(typed)} is not a value, and nothing is evaluated. Give {_KINDS}") from None
    write_literal(value)  # Which refuses a set, and whatever else has no one spelling.
    return value


def write_literal(value: object) -> str:
    """The usual spelling, which `read_literal` reads back."""
    if isinstance(value, str) and _WORD.fullmatch(value) and value.lower() not in _CONSTANTS:
        return text(value, "a value")
    return str(value) if isinstance(value, float) and abs(value) == inf else _written(value, MAX_DEPTH)


def as_cell(value: object) -> Cell:
    """The value itself, unless it has parts or JSON has no number for it."""
    if isinstance(value, float) and abs(value) != inf:
        return value
    return value if value is None or isinstance(value, str | int) else write_literal(value)


def _written(value: object, depth: int) -> str:
    if not depth:
        raise InputError(f"a value has more than {MAX_DEPTH} brackets, one inside another")
    if isinstance(value, list | tuple):
        items = ",".join(_written(item, depth - 1) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        pairs = (f"{_written(key, depth - 1)}:{_written(item, depth - 1)}" for key, item in value.items())
        return f"{{{','.join(pairs)}}}"
    return _written_alone(value)


def _written_alone(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, str):
        return repr(text(value, "a value"))
    if type(value).__name__ == "bool":  # Python's or numpy's.
        return str(flag(value, "a value"))
    if isinstance(value, Integral):
        return str(whole(value, "a value"))
    if isinstance(value, Real) and not isnan(value):
        return repr(float(value)).replace("inf", "1e999")
    raise InputError(f"{described(value)} cannot be the value of a parameter. Give {_KINDS}")
