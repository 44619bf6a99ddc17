"""A name with parameters, such as `smart(samples=30,weight=0.5)`. This is the grammar alone: values stay text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import name_list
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
    """The parameters are in the brackets at the very end, since a path may have brackets of its own."""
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
    """Whether it names a user's file or module, and not a player or a rule by its label."""
    return ":" in typed or typed.strip().endswith(".py")


def read_parameter(typed: str, where: str = "") -> tuple[str, str]:
    """The two sides of `name=value`."""
    found = _PARAMETER.fullmatch(typed)
    if not found or not found[2].strip():
        raise InputError(f"{where}{quoted(typed)} is not NAME=VALUE. Join several rules with +, as in without=a+b")
    return found[1], found[2].strip()


def by_usual_name(parameters: Mapping[str, str], known: Sequence[str]) -> dict[str, str]:
    """Built-in parameters, whose names may be typed in any case and whose values may be in quotes."""
    names = Lexicon("parameter", known)
    found = {names.find(name, starts=False): value.strip("'\"") for name, value in parameters.items()}
    if len(found) < len(parameters):
        raise InputError("a parameter is given twice")
    return found


def spec_list(values: Any, name: str) -> tuple[str, ...]:
    """Several specs, given one by one or in one text with commas between."""
    return _split(values, quoting_depth=1) if isinstance(values, str) else name_list(values, name)


def split_values(typed: str) -> tuple[str, ...]:
    """At each comma that is outside brackets and quotes."""
    return _split(typed, quoting_depth=0)


def _split(typed: str, quoting_depth: int) -> tuple[str, ...]:
    commas = [at for at, depth in _depths(typed, quoting_depth) if typed[at] == "," and not depth]
    bounds = zip([-1, *commas], [*commas, len(typed)], strict=True)
    parts = (typed[after + 1 : end].strip() for after, end in bounds)
    return tuple(filter(None, parts))


def _last_bracket(typed: str) -> int:
    """Where the round bracket opens that the last character closes, or else the length."""
    outermost = [at for at, depth in _depths(typed, quoting_depth=1) if not depth]
    if len(outermost) < 2 or outermost[-1] != len(typed) - 1:
        return len(typed)
    opening = outermost[-2]
    return opening if typed[opening] + typed[-1] == "()" else len(typed)


def _depths(typed: str, quoting_depth: int) -> Iterator[tuple[int, int]]:
    """Each position that is not in quotes, and how many brackets are round it. A quote in a name is just a sign."""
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
