"""Versioned JSON as checked structures, with the path of the value at fault when it is not."""

import json
from collections.abc import Iterator, Mapping
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from cluesat.errors import InputError, located
from cluesat.model.arguments import described
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.versions import check_version

T = TypeVar("T")


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt key is refused, since ignoring it would lose what it says."""


def parse(text: str, source: str, newest: int) -> Any:
    """The plain values of a file whose version this release can read."""
    data = plain_values(text, source)
    if isinstance(data, dict):
        with located(f"{source}, $.version"):
            check_version(data.get("version"), newest)
    return data


def plain_values(text: str, source: str) -> Any:
    try:
        with located(source):
            return json.loads(text, object_pairs_hook=_no_twice)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}, column {error.colno}: broken JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{source}: broken JSON: a value is too long or too deeply nested") from None


def json_of(values: Mapping[str, object], source: str) -> str:
    """A program's dict as text, so that it is read just as a file is."""
    try:
        return json.dumps(dict(values), default=_plain, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{source}: JSON cannot hold this: {visible(f'{error!s:.300}')}") from None


def _plain(value: Any) -> object:
    """For numpy's values, and for any kind of mapping."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(described(value))


def _no_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise InputError(f"the key {quoted(name)} stands twice in one object")
        found[name] = value
    return found


def convert(data: object, shape: type[T], source: str, path: str = "$") -> T:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, ValueError) as error:
        for step, part, its_shape in _parts(data, shape, f"{source}, {path}"):
            convert(part, its_shape, source, path + step)  # A part that is at fault raises for itself.
        raise InputError(f"{source}, {path}: {visible(f'{error!s:.300}')}") from None


def _parts(data: object, shape: Any, where: str) -> Iterator[tuple[str, object, Any]]:
    """Each item or field of a value, with the step to it and the shape that it should have."""
    options = get_args(shape) if isinstance(shape, UnionType) else (shape,)
    if isinstance(data, list) and get_origin(options[0]) in (list, tuple):
        item_shape = get_args(options[0])[0]
        yield from ((f"[{at}]", item, item_shape) for at, item in enumerate(data))
    elif isinstance(data, dict) and get_origin(options[0]) is None:
        fields = get_type_hints(_option_meant(data, options, where))
        yield from ((f".{name}", value, fields[name]) for name, value in data.items() if name in fields)


def _option_meant(data: dict[str, object], options: tuple[Any, ...], where: str) -> Any:
    structs = [option for option in options if issubclass(option, msgspec.Struct)]
    if len(structs) < 2 or "type" not in data:
        return options[0]
    tags = [struct.__struct_config__.tag for struct in structs]
    if data["type"] not in tags:
        raise InputError(f"{where}.type: no type {quoted(data['type'])}. Choose {listed(tags, 'or')}")
    return structs[tags.index(data["type"])]
