"""What tells one player from another: its source and its parameters, whatever it is called."""

import copyreg
import dataclasses
import dis
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from numbers import Integral, Real
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from cluesat.deduction.rule_sets import RuleSet
from cluesat.model.words import visible
from cluesat.modules import own_file
from cluesat.notation.json_file import Strict
from cluesat.players.built_in import NAME_OF_SOURCE
from cluesat.players.player import Maker


class Identity(Strict, omit_defaults=True):
    """All but the source are digests, and empty where there is nothing to digest."""

    source: str
    """A built-in name, `file.py:Class`, or `module:Class` for one that is installed."""
    parameters: str = ""
    """What a partial binds, a closure captures or a lambda says."""
    settings: str = ""
    """Plain values that a class holds or a function reads, which either an edit or a program may set."""
    code: str = ""

    def is_same_player(self, other: "Identity") -> bool:
        edited = self.code != other.code
        alike = self.source == other.source and self.parameters == other.parameters
        return alike and (edited or self.settings == other.settings)


class Survey:
    """A walk through all that a maker holds. Files are named from `home`, so that a project may move."""

    def __init__(self, maker: Maker, home: Path | None = None) -> None:
        self.modules: dict[ModuleType, Path] = {}
        """The user's own that it met, with their files."""
        self._home = home
        self._settings: list[str] = []
        self._fileless_code: list[str] = []
        self._told: dict[int, tuple[object, str]] = {}
        source = self._name(_core(maker))
        whole = self._tell(maker)
        files = [file.read_bytes() for file in self.modules.values() if file.is_file()]
        self.identity = Identity(
            source=visible(source),
            parameters="" if whole == source else _digest([whole]),
            settings=_digest(self._settings),
            code=_digest([*files, *self._fileless_code]),
        )

    def _name(self, defined: Any) -> str:
        """Where a class or a function is defined."""
        module_name = getattr(defined, "__module__", None) or ""
        module = sys.modules.get(module_name)
        source = f"{self._place(module) if module else module_name}:{defined.__qualname__}"
        return NAME_OF_SOURCE.get(source, source)

    def _place(self, module: ModuleType) -> str:
        file = own_file(module)
        if file is None:
            return module.__name__
        self.modules[module] = file
        return self._from_home(file)

    def _from_home(self, file: Path) -> str:
        with suppress(ValueError):  # On Windows, no path leads from one drive to another.
            file = Path(os.path.relpath(file, self._home)) if self._home else file
        return file.as_posix()

    def _tell(self, value: object) -> str:
        """A text that is the same in every run for equal values, and differs for others."""
        if value is None or type(value) in (bool, str, bytes, float, complex):
            return repr(value)
        if isinstance(value, Integral):
            return hex(int(value))
        if isinstance(value, Real):
            return repr(float(value))
        if id(value) not in self._told:
            self._told[id(value)] = value, "itself"  # The value is kept, so that no other takes its id.
            self._told[id(value)] = value, self._tell_compound(value)
        return self._told[id(value)][1]

    def _tell_compound(self, value: Any) -> str:
        if isinstance(value, type):
            return self._tell_class(value)
        if isinstance(value, FunctionType):
            return self._tell_function(value)
        if isinstance(value, ModuleType):
            return self._place(value)
        if type(value) is partial and not value.args and not value.keywords:
            return self._tell(value.func)
        if type(value) in (set, frozenset):
            return _digest(["set", *sorted(map(self._tell, value))])
        return _digest([type(value).__name__, *map(self._tell, _parts(value))])

    def _tell_class(self, class_: type) -> str:
        name = self._name(class_)
        if not _is_users(class_):
            return name
        ancestors = [ancestor for ancestor in class_.__mro__ if _is_users(ancestor)]
        methods = [method for ancestor in ancestors for method in _methods(ancestor)]
        for method in methods:
            self._note_code(method)
        if not is_reachable(class_):
            members = {key: value for key, value in vars(class_).items() if _is_written(key, value)}
            return _digest([name, self._tell(class_.__bases__), self._tell(members)])
        state = {name for method in methods for name in _names_used(method.__code__, "STORE_ATTR")}
        for ancestor in ancestors:
            self._note_settings(vars(ancestor), vars(ancestor).keys() - state)
        if class_.__module__ == "__main__":  # A script's variables are how it gives its own class parameters.
            written = {name for method in methods for name in _names_used(method.__code__, "STORE_GLOBAL")}
            read = {name for method in methods for name in _names_used(method.__code__, "LOAD_GLOBAL")}
            self._note_settings(vars(sys.modules["__main__"]), read - written)
        return name

    def _tell_function(self, function: FunctionType) -> str:
        name = self._name(function)
        if is_reachable(function) and not _is_users(function):
            return name
        self._note_code(function)
        code = function.__code__
        read = _names_used(code, "LOAD_GLOBAL") - _names_used(code, "STORE_GLOBAL")
        given: list[object] = [function.__defaults__, function.__kwdefaults__, _captured(function)]
        if code.co_name == "<lambda>":  # With no name to go by, it is what it says.
            given += [code, {key: value for key, value in function.__globals__.items() if key in read}]
        elif is_reachable(function):
            self._note_settings(function.__globals__, read)
        if function.__module__ not in sys.modules and (file := function.__globals__.get("__file__")):
            given.append(self._from_home(Path(file).resolve()))
        return _digest([name, self._tell(given)]) if any(given) else name

    def _note_settings(self, values: Any, names: Iterable[str]) -> None:
        for name in sorted(names):
            if name in values and not name.startswith("_") and _is_plain(values[name]):
                self._settings.append(f"{name}={self._tell(values[name])}")

    def _note_code(self, function: FunctionType) -> None:
        if "__file__" not in function.__globals__:  # It was typed into a notebook.
            self._fileless_code.append(self._tell(function.__code__))


def is_reachable(defined: Any) -> bool:
    """Whether its own name, in its own module, gives this very class or function."""
    module = sys.modules.get(getattr(defined, "__module__", None) or "")
    return getattr(module, getattr(defined, "__qualname__", ""), None) is defined


def _core(maker: Any) -> Any:
    """The class or function that is called in the end."""
    if isinstance(maker, partial):
        return _core(maker.func)
    return maker if hasattr(maker, "__qualname__") else type(maker)


def _is_users(defined: Any) -> bool:
    module = sys.modules.get(defined.__module__)
    made_on_the_spot = isinstance(defined, type) and defined.__module__ == "abc" and not is_reachable(defined)
    local = "<locals>" in defined.__qualname__
    return local or made_on_the_spot or module is None or module.__name__ == "__main__" or bool(own_file(module))


def _is_written(name: str, member: object) -> bool:
    """Whether a class has this member from its author, and not from Python."""
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | Real | RuleSet)


def _methods(class_: type) -> list[FunctionType]:
    members = (getattr(member, "__func__", member) for member in vars(class_).values())
    return [member for member in members if isinstance(member, FunctionType)]


def _captured(function: FunctionType) -> list[object]:
    values = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The cell is still empty.
            values.append(cell.cell_contents)
    return values


def _names_used(code: CodeType, operation: str) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == operation}
    inner = (_names_used(part, operation) for part in code.co_consts if isinstance(part, CodeType))
    return names.union(*inner)


def _parts(value: Any) -> Iterable[object]:
    """What a value is made of."""
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        named = all(type(key) is str for key in value)
        return [(key, value[key]) for key in (sorted(value) if named else value)]
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, RuleSet):
        return *value.labels, *value.sat, *(rule.function for rule in value.own)
    if dataclasses.is_dataclass(value):
        return [type(value), *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
    return _pickled_parts(value)


def _pickled_parts(value: Any) -> Iterable[object]:
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:  # A lock or an open file, say, which has no value to compare.
        return [type(value)]
    return [parts] if isinstance(parts, str) else [list(part) if isinstance(part, Iterator) else part for part in parts]


def _digest(parts: Iterable[str | bytes]) -> str:
    raw = [part if isinstance(part, bytes) else part.encode(errors="backslashreplace") for part in parts]
    joined = b"\0".join(raw)
    return f"sha256 {sha256(joined).hexdigest()[:12]}" if raw else ""
