"""A player's identity lets a folder of results recognise the player again, and refuse one that has changed.

A `Fingerprint` starts from the player's class or function, and follows everything that it holds, reads and imports. It
turns each value into a description, which is a text that is the same in every run. The `Identity` keeps digests of the
descriptions and of the files that were reached, and the versions of the packages. Folders store these digests, so a
change to how a value is described would stop them from resuming.

A class from a Jupyter cell or a script has no file to itself, so it is known by the text of its functions and by the
values that they read. A lambda or a closure cannot be recognised at all.
"""

import copyreg
import dataclasses
import inspect
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from hashlib import file_digest, sha256
from importlib import metadata
from numbers import Integral, Real
from pathlib import Path, PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from cluesat.deduction.rule_sets import RuleSet
from cluesat.deduction.user_rules import Rule
from cluesat.model.words import visible
from cluesat.modules import files_imported, loaded_module, own_file, read_source
from cluesat.notation.json_file import Strict
from cluesat.players import standard
from cluesat.players.base import Maker, Player
from cluesat.players.builtin import BUILT_IN, NAME_OF_SOURCE
from cluesat.players.program import Program
from cluesat.source_code import SourceOutline, globals_read, is_stale, outline_of, source_of

Namespace = Mapping[str, Any]


class Identity(Strict, omit_defaults=True):
    """The record of a player that a folder of results keeps."""

    source: str
    """A built-in name, `file.py:Class`, or `module:Class` for one that is installed or was typed into a cell."""
    parameters: str = ""
    """A digest of the arguments that it is given, if there are any."""
    files: dict[str, str] = {}  # noqa: RUF012 - msgspec copies each of these.
    """The digest of each of the user's source files that it may import."""
    data: dict[str, str] = {}  # noqa: RUF012
    """The digest of each other file that its code or its parameters name."""
    values: dict[str, str] = {}  # noqa: RUF012
    """The digest of each class, function and variable that it reads, since a program can change those in memory."""
    versions: dict[str, str] = {}  # noqa: RUF012
    """The version of each built-in player and each package that its games depend on."""
    unknown: str = ""
    """The reason why the player cannot be recognised again, or an empty string if it can."""

    def edits_since(self, earlier: "Identity") -> list[str]:
        """List the files that have changed since `earlier` or, if none has, the values that have.

        An edit to a file often changes its values too, and it would not help to list both.
        """
        edited = differing(earlier.files, self.files)
        edited += [name for name, digest in earlier.data.items() if self.data.get(name) != digest]
        gone = [name for name in earlier.files if name not in self.files]
        new = [name for name in self.files if name not in earlier.files]
        return edited or differing(earlier.values, self.values) or gone + new


def differing(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    """List the keys that both mappings have, with different values."""
    return [name for name, value in first.items() if second.get(name, value) != value]


class _Name(NamedTuple):
    """The name of a class, function or variable. `file` is None unless it is in one of the user's files."""

    file: Path | None
    name: str

    def relative_to(self, home: Path | None) -> str:
        """Write the name as `file.py:name`, with the path of the file relative to `home`."""
        return visible(f"{_relative(self.file, home)}:{self.name}" if self.file else self.name)


class Fingerprint:
    """Everything that a player depends on, found by following its `maker`.

    The `_describe` methods turn values into text. On the way, they call the `_add` methods, which collect the files and
    packages that the values come from.
    """

    def __init__(self, maker: Maker) -> None:
        self.modules: set[ModuleType] = set()
        """The user's modules that the player needs and that have been loaded."""
        self.sources: dict[Path, bytes] = {}
        """The user's source files that the player may import."""
        self.expected: dict[str, str] = {}
        """What a worker should find when it imports those files itself: their classes and constants, by digest."""
        self._namespaces: dict[Path, Namespace] = {}
        self._outlines: list[SourceOutline] = []
        self._data: set[Path] = set()
        self._values = defaultdict[_Name, list[str]](list)
        self._versions: dict[str, str] = {}
        self._unknown = ""
        self._strings_seen: set[str | PurePath] = set()
        self._descriptions: dict[int, tuple[object, str]] = {}

        called = _innermost(maker)
        self._source = _name_of(called)
        description = self._describe(maker) if called is not Program else self._describe_program(maker)
        self._parameters = "" if description == _short_name(called) else _digest([description])
        self._add_loaded_values()
        if self._source.file and called.__module__ != "__main__":
            self.expected["its file"] = str(self._source.file)

    def identity(self, home: Path | None = None) -> Identity:
        """Return the identity. Paths are relative to `home`, so that a project may be moved."""
        return Identity(
            source=self._source.relative_to(home),
            parameters=self._parameters,
            files={_relative(file, home): _digest([self.sources[file]]) for file in sorted(self.sources)},
            data={_relative(file, home): digest for file, digest in self._data_digests.items()},
            values={name.relative_to(home): _digest(parts) for name, parts in self._values.items()},
            versions=self._versions,
            unknown=visible(self._unknown),
        )

    @cached_property
    def _data_digests(self) -> dict[Path, str]:
        """The digests of the data files, leaving out logs and other files that the player writes."""
        digests = {}
        outputs = {PurePath(string).name for outline in self._outlines for string in outline.outputs}
        for path in sorted(self._data):
            if path.name in outputs or path.suffix == ".log":
                continue
            with suppress(OSError), path.open("rb") as file:
                digests[path] = _digest([file_digest(file, "sha256").digest()])
        return digests

    def _mark_unknown(self, reason: str) -> None:
        """Record why the player cannot be recognised again. Only the first reason is kept."""
        self._unknown = self._unknown or reason

    def _describe(self, value: object) -> str:
        """Return a text that is the same in every run for equal values, and differs for others."""
        if isinstance(value, str | PurePath) and value not in self._strings_seen:
            self._strings_seen.add(value)
            self._add_files_named(str(value), Path.cwd())
        if value is None or type(value) in (bool, str, bytes, float, complex):
            return repr(value)
        if isinstance(value, Integral):
            return hex(int(value))
        if isinstance(value, Real):
            return repr(float(value))
        if id(value) not in self._descriptions:
            # The first entry ends any cycle. It also keeps the value alive, so that no other object takes its id.
            self._descriptions[id(value)] = value, "itself"
            self._descriptions[id(value)] = value, self._describe_compound(value)
        return self._descriptions[id(value)][1]

    def _describe_compound(self, value: Any) -> str:
        """Describe a value that is not a plain number or string."""
        if isinstance(value, type):
            return self._describe_class(value)
        if isinstance(value, ModuleType):
            self._add_module(value)
            return value.__name__.rpartition(".")[2]
        if inspect.isroutine(value) and hasattr(value, "__wrapped__") and not isinstance(value, MethodType):
            return self._describe(value.__wrapped__)
        if isinstance(value, FunctionType):
            return self._describe_function(value)
        if type(value) is partial and not value.args and not value.keywords:
            return self._describe(value.func)
        if type(value) in (set, frozenset):
            return _digest(["set", *sorted(map(self._describe, value))])
        try:
            parts = _parts(value)
        except Exception:
            self._mark_unknown(f"it holds a {type(value).__name__}, which has no value to compare")
            parts = []
        return _digest([type(value).__name__, *map(self._describe, parts)])

    def _describe_program(self, maker: Any) -> str:
        """Describe a program by its command, and add each file that the command names, as a word or after an `=`."""
        (words,) = maker.args
        for name in [*words, *(word.partition("=")[2] for word in words)]:
            if os.path.isfile(name):  # noqa: PTH113 - it never raises.
                self._data.add(Path(name).resolve())
        return _digest([repr(words), self._describe(maker.keywords)])

    def _describe_class(self, class_: type) -> str:
        """Return a class's name, and add its module or, if it cannot be imported, its members."""
        name = _name_of(class_)
        module = sys.modules.get(class_.__module__)
        if name.name in BUILT_IN and not name.file:
            self._add_built_in(name.name)
        elif module and (_is_importable(class_) or class_.__module__ == "builtins"):
            self._add_module(module, defines_player=issubclass(class_, Player))
            if name.file:
                self._describe(class_.__bases__)
        else:
            members = _members(class_)
            texts = [source_of(member) for member in members.values() if isinstance(member, FunctionType)]
            caches = {cache for text in texts for cache in outline_of(text).caches}
            settings = {key: member for key, member in members.items() if key not in caches}
            self._values[name].append(self._describe([class_.__bases__, settings]))
        return _short_name(class_)

    def _describe_function(self, function: FunctionType) -> str:
        """Return a function's name, and add its module or, if it cannot be imported, its text and its globals."""
        name = _name_of(function)
        if _is_importable(function):
            self._add_module(sys.modules[function.__module__], defines_player=name == self._source)
            return _short_name(function)
        text = source_of(function)
        if function.__name__ == "<lambda>" or set(function.__code__.co_freevars) - {"__class__"}:
            self._mark_unknown("it rests on a lambda or a closure, where a class or a functools.partial is needed")
        elif is_stale(function):
            self._mark_unknown(_edited_since_loaded(function))
        elif not text:
            self._mark_unknown(f"Python has not kept the source of {function.__qualname__}")
        else:
            outline = outline_of(text)
            self._add_references(outline, function.__globals__, name.file)
            self._values[name].append(self._describe([text, function.__defaults__, function.__kwdefaults__]))
            for variable in sorted((function.__globals__.keys() & globals_read(text)) - outline.caches):
                description = self._describe(function.__globals__[variable])
                self._values[_Name(name.file, variable)].append(description)
        if (module := sys.modules.get(function.__module__)) and name.file and module.__name__ != "__main__":
            self.modules.add(module)
        return _short_name(function)

    def _add_built_in(self, name: str) -> None:
        """Add a built-in player's version, and those of the packages that could change its games."""
        player = BUILT_IN[name]
        self._versions[name] = str(player.version)
        if not player.source.startswith(standard.__name__):
            self._add_package("numpy")
        if name == "smart":
            self._add_package("ortools")

    def _add_package(self, name: str) -> None:
        """Add the version of an installed package."""
        if name not in sys.stdlib_module_names and name not in self._versions:
            with suppress(metadata.PackageNotFoundError, ValueError):
                self._versions[name] = metadata.version(name)

    def _add_module(self, module: ModuleType, defines_player: bool = False) -> None:
        """Add a module of the user's by its file, and an installed module by its package."""
        package = module.__name__.partition(".")[0]
        if file := own_file(module):
            self._add_file(file, vars(module))
        elif package == "cluesat" or package in sys.stdlib_module_names:
            return
        elif defines_player:  # An installed player can be edited or installed again under the same version.
            self._values[_Name(None, f"the package {package}")] = [_digest(_installed_sources(package))]
        elif hasattr(module, "__path__") and not getattr(module, "__file__", None):
            for submodule in [one for one in vars(module).values() if isinstance(one, ModuleType)]:
                self._describe(submodule)
        else:
            self._add_package(package)

    def _add_file(self, file: Path, importer: Namespace) -> None:
        """Add a data file, or a source file and all that it refers to. `importer` has the globals that led here."""
        if file in self.sources:
            return
        if file.suffix != ".py":
            self._data.add(file)
            return
        try:
            self.sources[file] = read_source(file)
        except OSError:
            self._mark_unknown(f"{file.name} cannot be read")
            return
        if module := loaded_module(file, importer):
            self.modules.add(module)
            self._namespaces[file] = vars(module)
        self._add_references(outline_of(self.sources[file]), importer, file)

    def _add_references(self, outline: SourceOutline, importer: Namespace, file: Path | None) -> None:
        """Add the modules that some code imports, and the files that its strings name."""
        self._outlines.append(outline)
        self._add_package("cluesat")
        if outline.has_dynamic_imports:
            self._mark_unknown(f"{file.name if file else 'it'} works out what to import as it runs")
        for name in sorted(outline.imports):
            files = files_imported(name, file, importer)
            for imported in files:
                self._add_file(imported, importer)
            if not files:
                self._add_package(name.partition(".")[0])
        folders = [Path.cwd(), *([file.parent] if file else [])]
        # A path is often put together from the name of a folder and the name of a file.
        inner = [folder / string for folder in folders for string in outline.strings if string.isidentifier()]
        for folder in {*folders, *filter(os.path.isdir, inner)}:
            for string in sorted(outline.strings):
                self._add_files_named(string, folder, importer)

    def _add_files_named(self, string: str, folder: Path, importer: Namespace = MappingProxyType({})) -> None:
        """Add the files that a string names, as a path or in a spec such as `basic(with=rules.py:mine)`."""
        if "\n" in string:
            return
        for name in [string, *re.findall(r"[^(=+,]+\.py\b", string)]:
            if os.path.isfile(folder / name):  # noqa: PTH113 - it never raises.
                self._add_file((folder / name).resolve(), importer)
        for module in re.findall(r"[=+]\s*([\w.]+):\w", string):
            for file in files_imported(module, None, importer):
                self._add_file(file, importer)

    def _add_loaded_values(self) -> None:
        """Add the present values of the files' classes and variables, which a program may have changed in memory."""
        files = list(self.sources)
        for file in files:
            names_read = {name for outline in self._outlines for name in outline.names_read}
            caches = {name for outline in self._outlines for name in outline.caches}
            literals = outline_of(self.sources[file]).literals
            namespace = self._namespaces.get(file, literals)
            for function in filter(is_stale, _functions_in(namespace)):
                self._mark_unknown(_edited_since_loaded(function))
            for variable, value in list(namespace.items()):
                is_own_class = isinstance(value, type) and _name_of(value).file == file
                if is_own_class:
                    members = {key: member for key, member in _members(value).items() if key not in caches}
                    parts = [
                        *map(_short_name, value.__bases__),
                        *members,
                        *map(self._describe_member, members.values()),
                    ]
                elif variable in names_read and variable not in caches and not variable.startswith("__"):
                    parts = [self._describe_member(value)]
                else:
                    continue
                self._values[_Name(file, variable)] = parts
                if is_own_class or variable in literals:
                    self.expected[_Name(file, variable).relative_to(None)] = _digest(parts)
            files += [new for new in self.sources if new not in files]

    def _describe_member(self, value: Any) -> str:
        """Describe a value in a user's module or class.

        Data is described in full. Other objects need only a name, since the file's digest covers their code.
        """
        if isinstance(value, str | PurePath) and os.path.isabs(value):  # noqa: PTH117 - it may be any string.
            self._add_files_named(str(value), Path.cwd())
            return PurePath(value).name if PurePath(value).suffix else "a folder"  # The project may move.
        if isinstance(value, type | FunctionType):
            is_self_contained = value.__module__ == "__main__" or _is_importable(value)
            return self._describe(value) if is_self_contained else value.__qualname__
        return self._describe(value) if _is_data(value) else type(value).__name__


def is_reachable(defined: Any) -> bool:
    """Tell whether its own name, in its own module, gives this very class or function."""
    module = sys.modules.get(getattr(defined, "__module__", None) or "")
    return getattr(module, getattr(defined, "__qualname__", ""), None) is defined


def _is_importable(defined: Any) -> bool:
    """Tell whether a class or a function is defined by name in a module, so that the module's source stands for it."""
    found: Any = sys.modules.get(defined.__module__)
    for name in defined.__qualname__.split("."):
        found = getattr(found, name, None)
    found = found.function if isinstance(found, Rule) else getattr(found, "__func__", found)
    return defined.__module__ != "__main__" and (found is defined or inspect.unwrap(found) is defined)


def _innermost(maker: Any) -> Any:
    """Return the class or function that a maker calls, looking through any `partial`."""
    if isinstance(maker, partial):
        return _innermost(maker.func)
    return maker if hasattr(maker, "__qualname__") else type(maker)


def _name_of(defined: Any) -> _Name:
    """Name a class or a function. A built-in player gets the name that users know it by."""
    module = getattr(defined, "__module__", None) or ""
    if file := own_file(sys.modules.get(module)):
        return _Name(file, defined.__qualname__)
    source = f"{module}:{defined.__qualname__}"
    return _Name(None, NAME_OF_SOURCE.get(source, source))


def _short_name(defined: Any) -> str:
    """Name a class or a function in a way that does not depend on where its file is."""
    file, name = _name_of(defined)
    return f"{file.name}:{name}" if file else name


def _relative(file: Path, home: Path | None) -> str:
    with suppress(ValueError):  # On Windows, no path leads from one drive to another.
        file = Path(os.path.relpath(file, home)) if home else file
    return visible(file.as_posix())


def _edited_since_loaded(function: FunctionType) -> str:
    return f"{Path(function.__code__.co_filename).name} was edited after Python had loaded it"


def _members(class_: type) -> dict[str, Any]:
    """Return the members that a class's author wrote, and not those that Python or a decorator added."""

    def is_written(name: str, member: object) -> bool:
        if not name.startswith("_") or not (name.endswith("_") or name.startswith("_abc_")):
            return not inspect.isdatadescriptor(member) or isinstance(member, property)
        code = inspect.unwrap(member).__code__ if isinstance(member, FunctionType) else None
        return code is not None and code.co_qualname.endswith(f"{class_.__name__}.{name}")

    return {name: member for name, member in sorted(vars(class_).items()) if is_written(name, member)}


def _functions_in(namespace: Namespace, with_classes: bool = True) -> Iterator[FunctionType]:
    """Yield the user's functions in the namespace of a module or a class."""
    for value in list(namespace.values()):
        if isinstance(value, type):
            if with_classes and _name_of(value).file:
                yield from _functions_in(vars(value), with_classes=False)
            continue
        for held in _parts(value) if isinstance(value, Rule | property | cached_property) else [value]:
            function = inspect.unwrap(held) if inspect.isroutine(held) else None
            if isinstance(function, FunctionType) and _name_of(function).file:
                yield function


def _installed_sources(package: str) -> list[bytes]:
    """Read every source file of an installed package."""
    module = sys.modules[package]
    files = [file for folder in getattr(module, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    return [file.read_bytes() for file in files or [Path(inspect.getfile(module))]]


def _is_data(value: Any, depth: int = 10) -> bool:
    """Tell whether a value is made only of numbers, strings, paths, rule sets, arrays and containers of them."""
    if value is None or isinstance(value, str | bytes | Real | PurePath | RuleSet):
        return True
    if type(value).__module__ == "numpy":
        return hasattr(value, "dtype")
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    elif isinstance(value, SimpleNamespace):
        parts = list(vars(value).values())
    elif dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    else:
        return False
    return depth > 0 and all(_is_data(part, depth - 1) for part in parts)


def _parts(value: Any) -> list[Any]:
    """List what a value is made of. This raises for a value that cannot be pickled, such as an open file."""
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        named = all(type(key) is str for key in value)
        return [(key, value[key]) for key in (sorted(value) if named else value)]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, Rule):
        return [value.function]
    if isinstance(value, RuleSet):
        return [*value.labels, *value.sat, *value.own]
    if dataclasses.is_dataclass(value):
        return [type(value), *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
    reduce = copyreg.dispatch_table.get(type(value))
    parts = reduce(value) if reduce else value.__reduce_ex__(4)
    return [parts] if isinstance(parts, str) else [list(part) if isinstance(part, Iterator) else part for part in parts]


def _digest(parts: Iterable[str | bytes]) -> str:
    """Return a short SHA-256 digest of some texts, in the form that a folder stores."""
    raw = [part if isinstance(part, bytes) else part.encode(errors="backslashreplace") for part in parts]
    joined = b"\0".join(raw)
    return f"sha256 {sha256(joined).hexdigest()[:12]}"
