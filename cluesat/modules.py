"""This module imports the files that hold users' players and rules.

Each folder is imported as a package of its own, so that two files of one name never mix. A run pins the text of the
files that it started with, so that an edit cannot reach its workers. Both are done by finders on `sys.meta_path`.
"""

import builtins
import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PACKAGE_PREFIX = "_players_"


def load_module(where: str) -> ModuleType:
    """Import a `.py` file, or the module of that name in the current folder or wherever else Python finds it."""
    invalidate_caches()
    if where.endswith(".py"):
        file = Path(where).resolve()
        return _open_folder(file.parent).module_of(file)
    folder = _open_folder(Path.cwd())
    return import_module(f"{folder.package}.{where}" if folder.holds(where) else where)


def own_file(module: ModuleType | None) -> Path | None:
    """Return the module's file, or None if it is installed or part of cluesat."""
    file = getattr(module, "__file__", None)
    if module is None or not file or module.__name__.partition(".")[0] == "cluesat":
        return None
    return _own_path(os.path.abspath(file))  # noqa: PTH100 - links are resolved once, in the cache.


@lru_cache(maxsize=4096)
def _own_path(file: str) -> Path | None:
    """Resolve a path, or return None if it is in the standard library or an installed package."""
    path = Path(file).resolve()
    libraries = (Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib"))
    is_installed = any(map(path.is_relative_to, libraries)) or {"site-packages", "dist-packages"} & set(path.parts)
    return None if is_installed else path


def files_imported(name: str, file: Path | None, importer: Mapping[str, Any]) -> list[Path]:
    """List the user's files that `import name` would run in `file`, without importing anything.

    `importer` has the globals of the module that led to `file`. The last part of `name` may be an attribute or a star.
    """
    dots = len(name) - len(name.lstrip("."))
    first, *rest = parts = name[dots:].split(".")
    folder = _folder_of(importer)
    specs = []
    if dots:
        if file is None or dots > len(file.parents):
            return []
        locations = [str(file.parents[dots - 1])]
        specs.append(PathFinder.find_spec("__init__", locations))
    elif first in ("cluesat", "__main__"):
        return []
    elif folder and file != folder.path / f"{first}.py" and folder.holds(first):
        locations = [str(folder.path)]
    else:
        top = PathFinder.find_spec(first, [str(Path.cwd())])
        with suppress(ImportError, ValueError):
            top = find_spec(first) or top
        specs.append(top)
        locations = list(top.submodule_search_locations or ()) if top else []
        parts = rest
    for part in parts:
        if part == "*":
            stems = [path.stem for location in locations for path in sorted(Path(location).iterdir())]
            specs += [PathFinder.find_spec(stem, locations) for stem in stems if stem.isidentifier()]
        spec = PathFinder.find_spec(part, locations)
        specs.append(spec)
        locations = list(spec.submodule_search_locations or ()) if spec else []
    paths = (_own_path(spec.origin) for spec in specs if spec and spec.origin and spec.has_location)
    return [path for path in paths if path]


def loaded_module(file: Path, importer: Mapping[str, Any]) -> ModuleType | None:
    """Return the copy of a file's module that the module with the globals `importer` would use, if it is loaded."""
    named = [(name, module) for name, module in list(sys.modules.items()) if isinstance(module, ModuleType)]
    copies = {
        name: module
        for name, module in named
        if str(vars(module).get("__file__")).endswith(file.name) and own_file(module) == file
    }
    if importer.get("__name__") in copies:
        return copies[importer["__name__"]]
    folder = _folder_of(importer)
    plain = [name for name in copies if not name.startswith((PACKAGE_PREFIX, "__m"))]
    in_folder = [name for name in copies if folder and name.startswith(folder.package)]
    return next((copies[name] for name in plain + in_folder), None)


def _folder_of(importer: Mapping[str, Any]) -> "_Folder | None":
    """Return the folder whose package holds the module with the globals `importer`, if there is one."""
    package = str(importer.get("__name__")).partition(".")[0]
    return next((one for one in sys.meta_path if isinstance(one, _Folder) and one.package == package), None)


def read_source(file: Path) -> bytes:
    """Read a source file. If the file is pinned, return the text that it had then."""
    resolved = file.resolve()
    for finder in sys.meta_path:
        if isinstance(finder, _Pins) and resolved in finder.sources:
            return finder.sources[resolved]
    return file.read_bytes()


def pin(sources: Mapping[Path, bytes]) -> "_Pins":
    """Import these files from the given text from now on, so that an edit cannot reach a run that has started."""
    pins = _Pins(sources)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), pins)
    return pins


@contextmanager
def pinned(sources: Mapping[Path, bytes]) -> Iterator[None]:
    """Pin these files until the block ends."""
    pins = pin(sources)
    try:
        yield
    finally:
        sys.meta_path.remove(pins)


class _Pins:
    """An import finder for the pinned files that are imported by their plain names."""

    def __init__(self, sources: Mapping[Path, bytes]) -> None:
        self.sources = sources

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if self.sources else None
        if spec is None or spec.origin is None or Path(spec.origin).resolve() not in self.sources:
            return None
        spec.loader = _SourceLoader(name, spec.origin)
        return spec


def open_folders() -> list[Path]:
    """List the folders that modules have been loaded from."""
    return [finder.path for finder in sys.meta_path if isinstance(finder, _Folder)]


def reopen_folders(paths: Sequence[Path]) -> None:
    """Open the folders of a parent process in a worker, so that its modules have the same names there."""
    for path in set(paths) - set(open_folders()):
        _open_folder(path)


def _open_folder(path: Path) -> "_Folder":
    """Return the finder for a folder, and install one if the folder is new."""
    for finder in sys.meta_path:
        if isinstance(finder, _Folder) and finder.path == path:
            finder.forget_if_edited()
            return finder
    folder = _Folder(path)
    sys.meta_path.insert(0, folder)
    if str(path) not in sys.path:
        sys.path.append(str(path))  # pickle imports by plain name. The folder goes last, so it hides no library.
    return folder


class _Folder:
    """An import finder for one folder's modules. It makes their `import neighbour` look in that folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.package = PACKAGE_PREFIX + sha256(os.fsencode(path)).hexdigest()[:12]
        self.sources: dict[Path, bytes] = {}

    def module_of(self, file: Path) -> ModuleType:
        file.stat()  # If the file is missing, the error should give its path and not the module's name.
        return import_module(f"{self.package}.{file.stem.replace('.', '/')}")

    def forget_if_edited(self) -> None:
        """Unload all of the folder's modules if any of their files has changed, so that they are imported again."""
        if all(file.is_file() and read_source(file) == source for file, source in self.sources.items()):
            return
        self.sources.clear()
        for name in [name for name in sys.modules if name.partition(".")[0] == self.package]:
            del sys.modules[name]

    def holds(self, name: str) -> bool:
        """Tell whether a name means a module of this folder, and not a library or one that the user has imported."""
        top = name.partition(".")[0]
        spec = PathFinder.find_spec(top, [str(self.path)]) if top else None
        if spec is None:
            return False
        loaded = sys.modules.get(top)
        if spec.origin is None:  # A plain directory gives way to any module of its name.
            elsewhere = loaded.__spec__ if loaded else find_spec(top)
            return elsewhere is None or elsewhere.origin is None
        return loaded is None or own_file(loaded) not in (None, Path(spec.origin).resolve())

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package != self.package:
            return None
        if not inner:
            root = ModuleSpec(name, None)
            root.submodule_search_locations = [str(self.path)]
            return root
        if "/" in inner:  # A slash stands for a dot in the file's name.
            spec = spec_from_file_location(name, self.path / f"{inner.replace('/', '.')}.py")
        else:
            spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FolderLoader(name, spec.loader.path, self)
        return spec

    def import_(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Stand in for `__import__` in this folder's modules."""
        importer = globals or {}
        means_a_library = importer.get("__file__") == str(self.path / f"{name}.py")  # A file does not import itself.
        from_c = isinstance(fromlist, list)  # Such a caller looks for the result under the plain name.
        if level or means_a_library or from_c or not self.holds(name):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = builtins.__import__(f"{self.package}.{name}", fromlist=fromlist or ())
        return module if fromlist else sys.modules[f"{self.package}.{name.partition('.')[0]}"]


class _SourceLoader(SourceFileLoader):
    """A loader that respects pinned files, and never uses cached bytecode."""

    def get_code(self, fullname: str) -> CodeType:
        """Compile the source, since cached bytecode misses an edit made within the second."""
        return self.source_to_code(self._source(), self.path)

    def _source(self) -> bytes:
        return read_source(Path(self.path))


class _FolderLoader(_SourceLoader):
    """The loader of a folder's modules. It remembers their text, and gives them the folder's `__import__`."""

    def __init__(self, name: str, path: str, folder: _Folder) -> None:
        super().__init__(name, path)
        self._folder = folder

    def _source(self) -> bytes:
        source = self._folder.sources[Path(self.path)] = super()._source()
        return source

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._folder.import_}
        super().exec_module(module)
