"""What tells one player from another: its source files, by digest, and its parameters.

A class from a Jupyter cell or a script has no file to itself, so it goes by the text of its functions and by the values
that they read. A lambda or a closure has no identity.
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
from cluesat.source_code import SourceOutline, globals_read, is_stale, outline_of, source_of

Namespace = Mapping[str, Any]


class Identity(Strict, omit_defaults=True):
    """What a folder of results records of a player."""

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
    """The version of each built-in player and each package that its games rest on."""
    unknown: str = ""
    """Why it cannot be recognised again, if it cannot."""

    def edits_since(self, earlier: "Identity") -> list[str]:
        """List the files that have changed or, if none has, the values. One change often brings others with it."""
        edited = differing(earlier.files, self.files)
        edited += [name for name, digest in earlier.data.items() if self.data.get(name) != digest]
        gone = [name for name in earlier.files if name not in self.files]
        new = [name for name in self.files if name not in earlier.files]
        return edited or differing(earlier.values, self.values) or gone + new


def differing(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    """List the keys that both mappings have, with different values."""
    return [name for name, value in first.items() if second.get(name, value) != value]


class _Name(NamedTuple):
    """A name in one of the user's files, or with no file, a name that is complete as it stands."""

    file: Path | None
    name: str

    def seen_from(self, home: Path | None) -> str:
        return visible(f"{_relative(self.file, home)}:{self.name}" if self.file else self.name)


class Fingerprint:
    """A walk through all that a maker holds, reads and imports."""

    def __init__(self, maker: Maker) -> None:
        self.modules: set[ModuleType] = set()
        """The user's modules that the player needs and that have been loaded."""
        self.sources: dict[Path, bytes] = {}
        """The user's source files that the player may import."""
        self.stated: dict[str, str] = {}
        """The values that a worker should find when it imports those files for itself."""
        self._namespaces: dict[Path, Namespace] = {}
        self._outlines: list[SourceOutline] = []
        self._data: set[Path] = set()
        self._values = defaultdict[_Name, list[str]](list)
        self._versions: dict[str, str] = {}
        self._unknown = ""
        self._strings_seen: set[str | PurePath] = set()
        self._told: dict[int, tuple[object, str]] = {}

        core = _core(maker)
        self._source = _name_of(core)
        whole = self._tell(maker)
        self._parameters = "" if whole == _short_name(core) else _digest([whole])
        self._note_namespaces()
        if self._source.file and core.__module__ != "__main__":
            self.stated["its file"] = str(self._source.file)

    def identity(self, home: Path | None = None) -> Identity:
        """Return the identity. Files are named from `home`, so that a project may move."""
        return Identity(
            source=self._source.seen_from(home),
            parameters=self._parameters,
            files={_relative(file, home): _digest([self.sources[file]]) for file in sorted(self.sources)},
            data={_relative(file, home): digest for file, digest in self._data_digests.items()},
            values={name.seen_from(home): _digest(told) for name, told in self._values.items()},
            versions=self._versions,
            unknown=visible(self._unknown),
        )

    @cached_property
    def _data_digests(self) -> dict[Path, str]:
        digests = {}
        outputs = {PurePath(string).name for outline in self._outlines for string in outline.outputs}
        for path in sorted(self._data):
            if path.name in outputs or path.suffix == ".log":
                continue
            with suppress(OSError), path.open("rb") as file:
                digests[path] = _digest([file_digest(file, "sha256").digest()])
        return digests

    def _give_up(self, reason: str) -> None:
        self._unknown = self._unknown or reason

    def _tell(self, value: object) -> str:
        """Return a text that is the same in every run for equal values, and differs for others."""
        if isinstance(value, str | PurePath) and value not in self._strings_seen:
            self._strings_seen.add(value)
            self._note_files_named(str(value), Path.cwd())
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
        if isinstance(value, ModuleType):
            self._note_module(value)
            return value.__name__.rpartition(".")[2]
        if inspect.isroutine(value) and hasattr(value, "__wrapped__") and not isinstance(value, MethodType):
            return self._tell(value.__wrapped__)
        if isinstance(value, FunctionType):
            return self._tell_function(value)
        if type(value) is partial and not value.args and not value.keywords:
            return self._tell(value.func)
        if type(value) in (set, frozenset):
            return _digest(["set", *sorted(map(self._tell, value))])
        try:
            parts = _parts(value)
        except Exception:
            self._give_up(f"it holds a {type(value).__name__}, which has no value to compare")
            parts = []
        return _digest([type(value).__name__, *map(self._tell, parts)])

    def _tell_class(self, class_: type) -> str:
        name = _name_of(class_)
        module = sys.modules.get(class_.__module__)
        if name.name in BUILT_IN and not name.file:
            self._note_built_in(name.name)
        elif module and (_is_importable(class_) or class_.__module__ == "builtins"):
            self._note_module(module, defines_player=issubclass(class_, Player))
            if name.file:
                self._tell(class_.__bases__)
        else:
            members = _members(class_)
            texts = [source_of(member) for member in members.values() if isinstance(member, FunctionType)]
            scratch = {name for text in texts for name in outline_of(text).scratch}
            settings = {key: member for key, member in members.items() if key not in scratch}
            self._values[name].append(self._tell([class_.__bases__, settings]))
        return _short_name(class_)

    def _tell_function(self, function: FunctionType) -> str:
        name = _name_of(function)
        if _is_importable(function):
            self._note_module(sys.modules[function.__module__], defines_player=name == self._source)
            return _short_name(function)
        text = source_of(function)
        if function.__name__ == "<lambda>" or set(function.__code__.co_freevars) - {"__class__"}:
            self._give_up("it rests on a lambda or a closure, where a class or a functools.partial is needed")
        elif is_stale(function):
            self._give_up(_edited_since_loaded(function))
        elif not text:
            self._give_up(f"Python has not kept the source of {function.__qualname__}")
        else:
            self._note_outline(outline_of(text), function.__globals__, name.file)
            self._values[name].append(self._tell([text, function.__defaults__, function.__kwdefaults__]))
            for variable in sorted((function.__globals__.keys() & globals_read(text)) - outline_of(text).scratch):
                told = self._tell(function.__globals__[variable])
                self._values[_Name(name.file, variable)].append(told)
        if (module := sys.modules.get(function.__module__)) and name.file and module.__name__ != "__main__":
            self.modules.add(module)
        return _short_name(function)

    def _note_built_in(self, name: str) -> None:
        """The players that ask standard questions keep their games whatever the versions of the packages are."""
        player = BUILT_IN[name]
        self._versions[name] = str(player.version)
        if not player.source.startswith(standard.__name__):
            self._note_package("numpy")
        if name == "smart":
            self._note_package("ortools")

    def _note_package(self, name: str) -> None:
        if name not in sys.stdlib_module_names and name not in self._versions:
            with suppress(metadata.PackageNotFoundError, ValueError):
                self._versions[name] = metadata.version(name)

    def _note_module(self, module: ModuleType, defines_player: bool = False) -> None:
        package = module.__name__.partition(".")[0]
        if file := own_file(module):
            self._note_source(file, vars(module))
        elif package == "cluesat" or package in sys.stdlib_module_names:
            return
        elif defines_player:  # An installed player can be edited or installed again under the same version.
            self._values[_Name(None, f"the package {package}")] = [_digest(_installed_sources(package))]
        elif hasattr(module, "__path__") and not getattr(module, "__file__", None):
            for submodule in [one for one in vars(module).values() if isinstance(one, ModuleType)]:
                self._tell(submodule)
        else:
            self._note_package(package)

    def _note_source(self, file: Path, importer: Namespace) -> None:
        if file in self.sources or file in self._data:
            return
        if file.suffix != ".py":
            self._data.add(file)
            return
        try:
            self.sources[file] = read_source(file)
        except OSError:
            self._give_up(f"{file.name} cannot be read")
            return
        if module := loaded_module(file, importer):
            self.modules.add(module)
            self._namespaces[file] = vars(module)
        self._note_outline(outline_of(self.sources[file]), importer, file)

    def _note_outline(self, outline: SourceOutline, importer: Namespace, file: Path | None) -> None:
        self._outlines.append(outline)
        self._note_package("cluesat")
        if outline.hides_imports:
            self._give_up(f"{file.name if file else 'it'} works out what to import as it runs")
        for name in sorted(outline.imports):
            files = files_imported(name, file, importer)
            for imported in files:
                self._note_source(imported, importer)
            if not files:
                self._note_package(name.partition(".")[0])
        folders = [Path.cwd(), *([file.parent] if file else [])]
        # A path is often put together from the name of a folder and the name of a file.
        inner = [folder / string for folder in folders for string in outline.strings if string.isidentifier()]
        for folder in {*folders, *filter(os.path.isdir, inner)}:
            for string in sorted(outline.strings):
                self._note_files_named(string, folder, importer)

    def _note_files_named(self, string: str, folder: Path, importer: Namespace = MappingProxyType({})) -> None:
        """A string may be the path of a file, or a spec such as `basic(with=rules.py:mine)`."""
        if "\n" in string:
            return
        for name in [string, *re.findall(r"[^(=+,]+\.py\b", string)]:
            if os.path.isfile(folder / name):  # noqa: PTH113 - it never raises.
                self._note_source((folder / name).resolve(), importer)
        for module in re.findall(r"[=+]\s*([\w.]+):\w", string):
            for file in files_imported(module, None, importer):
                self._note_source(file, importer)

    def _note_namespaces(self) -> None:
        """Note what the files' classes and variables hold now, which is what the games will be played with."""
        files = list(self.sources)
        for file in files:
            read = {name for outline in self._outlines for name in outline.read}
            scratch = {name for outline in self._outlines for name in outline.scratch}
            literals = outline_of(self.sources[file]).literals
            namespace = self._namespaces.get(file, literals)
            for function in filter(is_stale, _functions_in(namespace)):
                self._give_up(_edited_since_loaded(function))
            for variable, value in list(namespace.items()):
                is_own_class = isinstance(value, type) and _name_of(value).file == file
                if is_own_class:
                    members = {key: member for key, member in _members(value).items() if key not in scratch}
                    parts = [*map(_short_name, value.__bases__), *members, *map(self._tell_held, members.values())]
                elif variable in read and variable not in scratch and not variable.startswith("__"):
                    parts = [self._tell_held(value)]
                else:
                    continue
                self._values[_Name(file, variable)] = parts
                if is_own_class or variable in literals:
                    self.stated[_Name(file, variable).seen_from(None)] = _digest(parts)
            files += [new for new in self.sources if new not in files]

    def _tell_held(self, value: Any) -> str:
        """Tell a value that a file holds. The file's digest already stands for its code and its other objects."""
        if isinstance(value, str | PurePath) and os.path.isabs(value):  # noqa: PTH117 - it may be any string.
            self._note_files_named(str(value), Path.cwd())
            return PurePath(value).name if PurePath(value).suffix else "a folder"  # The project may move.
        if isinstance(value, type | FunctionType):
            is_self_contained = value.__module__ == "__main__" or _is_importable(value)
            return self._tell(value) if is_self_contained else value.__qualname__
        return self._tell(value) if _is_data(value) else type(value).__name__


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


def _core(maker: Any) -> Any:
    """Return the class or function that is called in the end."""
    if isinstance(maker, partial):
        return _core(maker.func)
    return maker if hasattr(maker, "__qualname__") else type(maker)


def _name_of(defined: Any) -> _Name:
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
    """Return the members that a class has from its author, and not from Python or a decorator."""

    def is_written(name: str, member: object) -> bool:
        if not name.startswith("_") or not (name.endswith("_") or name.startswith("_abc_")):
            return not inspect.isdatadescriptor(member) or isinstance(member, property)
        code = inspect.unwrap(member).__code__ if isinstance(member, FunctionType) else None
        return code is not None and code.co_qualname.endswith(f"{class_.__name__}.{name}")

    return {name: member for name, member in sorted(vars(class_).items()) if is_written(name, member)}


def _functions_in(namespace: Namespace, with_classes: bool = True) -> Iterator[FunctionType]:
    """Yield the functions of the user's that a module or a class holds."""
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
    module = sys.modules[package]
    files = [file for folder in getattr(module, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    return [file.read_bytes() for file in files or [Path(inspect.getfile(module))]]


def _is_data(value: Any, depth: int = 10) -> bool:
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
    raw = [part if isinstance(part, bytes) else part.encode(errors="backslashreplace") for part in parts]
    joined = b"\0".join(raw)
    return f"sha256 {sha256(joined).hexdigest()[:12]}"
