"""The grammar of a spec, which is a name with parameters such as `smart(samples=30,weight=0.5)`."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from math import inf, isnan
from numbers import Integral, Real
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import described, flag, name_list, text, whole
from cluesat.model.words import quoted
from cluesat.notation.names import Lexicon

MAX_PARAMETERS_LENGTH = 2000

_OPENING = "([{"
_CLOSING = ")]}"
_STRING = re.compile(r"""'(?:[^'\\]|\\.){0,2000}+'|"(?:[^"\\]|\\.){0,2000}+\"""")
_PARAMETER = re.compile(r"\s*([^\W\d][\w-]*)\s*=(.*)", re.DOTALL)


class Spec(NamedTuple):
    name: str
    parameters: Mapping[str, str]

    def __str__(self) -> str:
        told = ",".join(f"{name}={value}" for name, value in self.parameters.items())
        return f"{self.name}({told})" if told else self.name


def read_spec(typed: str) -> Spec:
    """Split a spec. Its parameters are in the last brackets, since a path may have brackets of its own."""
    typed = typed.strip()
    start = _last_bracket(typed)
    name = typed[:start].strip()
    last_part = name.rpartition(":")[2]
    if not name.endswith(".py") and ("(" in last_part or ")" in last_part):
        raise InputError(f"the brackets of {quoted(typed)} do not pair up at its end, as in smart(samples=30)")
    inside = typed[start + 1 : -1]
    if len(inside) > MAX_PARAMETERS_LENGTH:
        raise InputError(f"the parameters of {quoted(name)} are past the limit of {MAX_PARAMETERS_LENGTH:,} characters")
    parameters: dict[str, str] = {}
    for part in split_values(inside):
        parameter, value = read_parameter(part, f"in {quoted(typed)}, ")
        if parameter in parameters:
            raise InputError(f"{quoted(typed)} gives {parameter} twice")
        parameters[parameter] = value
    return Spec(name, parameters)


def is_source(typed: str) -> bool:
    """Tell whether a spec names a user's file or module, and not a player or a rule by its label."""
    return ":" in typed or typed.strip().endswith(".py")


def read_parameter(typed: str, where: str = "") -> tuple[str, str]:
    """Return the two sides of `name=value`."""
    found = _PARAMETER.fullmatch(typed)
    if not found or not found[2].strip():
        raise InputError(f"{where}{quoted(typed)} is not NAME=VALUE. Join several rules with +, as in without=a+b")
    return found[1], found[2].strip()


def by_usual_name(parameters: Mapping[str, str], known: Sequence[str]) -> dict[str, str]:
    """Read built-in parameters, whose names may be typed in any case and whose values may be in quotes."""
    names = Lexicon("parameter", known)
    found = {names.find(name): value.strip("'\"") for name, value in parameters.items()}
    if len(found) < len(parameters):
        raise InputError("a parameter is given twice")
    return found


def spec_list(values: Any, name: str) -> tuple[str, ...]:
    """Return specs that were given as a list, or as one text with commas between them."""
    return _split(values, quoting_depth=1) if isinstance(values, str) else name_list(values, name)


def split_values(typed: str) -> tuple[str, ...]:
    """Split at each comma that is outside brackets and quotes."""
    return _split(typed, quoting_depth=0)


def _split(typed: str, quoting_depth: int) -> tuple[str, ...]:
    commas = [at for at, depth in _depths(typed, quoting_depth) if typed[at] == "," and not depth]
    bounds = zip([-1, *commas], [*commas, len(typed)], strict=True)
    parts = (typed[after + 1 : end].strip() for after, end in bounds)
    return tuple(filter(None, parts))


def _last_bracket(typed: str) -> int:
    """Return the position of the bracket that the last character closes, or the length if it closes none."""
    outermost = [at for at, depth in _depths(typed, quoting_depth=1) if not depth]
    if len(outermost) < 2 or outermost[-1] != len(typed) - 1:
        return len(typed)
    opening = outermost[-2]
    return opening if typed[opening] + typed[-1] == "()" else len(typed)


def _depths(typed: str, quoting_depth: int) -> Iterator[tuple[int, int]]:
    """Yield each position outside quotes with its depth in brackets. A quote inside a name opens nothing."""
    depth = 0
    at = 0
    while at < len(typed):
        if depth >= quoting_depth and (string := _STRING.match(typed, at)):
            at = string.end()
            continue
        if depth and typed[at] in _CLOSING:
            depth -= 1
        yield at, depth
        if typed[at] in _OPENING:
            depth += 1
        at += 1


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
        with warnings.catch_warnings(action="ignore"):  # An unknown escape stays as it was typed.
            value = ast.literal_eval(typed)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, OverflowError):
        raise InputError(f"{quoted(typed)} is not a value, and nothing is evaluated. Give {_KINDS}") from None
    write_literal(value)  # This refuses a set, and whatever else has no single spelling.
    return value


def write_literal(value: object) -> str:
    """Return the usual spelling of a value, which `read_literal` reads back."""
    if isinstance(value, str) and _WORD.fullmatch(value) and value.lower() not in _CONSTANTS:
        return text(value, "a value")
    return str(value) if isinstance(value, float) and abs(value) == inf else _written(value, MAX_DEPTH)


def as_cell(value: object) -> Cell:
    """Return a value for a table: itself, or its spelling if it has parts or JSON has no number for it."""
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
