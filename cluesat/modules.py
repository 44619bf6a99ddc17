"""The modules of users' players and rules. Each folder is a package of its own, so two files of one name never mix."""

import builtins
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PACKAGE_PREFIX = "_players_"


def load_module(where: str) -> ModuleType:
    """The module of a `.py` file, or the one of that name in the current folder or else wherever Python finds it."""
    invalidate_caches()
    if where.endswith(".py"):
        file = Path(where).resolve()
        return _opened(file.parent).module_of(file)
    folder = _opened(Path.cwd())
    return import_module(f"{folder.package}.{where}" if folder.holds(where) else where)


def own_file(module: ModuleType | None) -> Path | None:
    """The module's file, unless it is installed or part of cluesat."""
    file = getattr(module, "__file__", None)
    if module is None or not file or module.__name__.partition(".")[0] == "cluesat":
        return None
    path = Path(file).resolve()
    libraries = (Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib"))
    return None if any(map(path.is_relative_to, libraries)) else path


def open_folders() -> list[Path]:
    return [finder.path for finder in sys.meta_path if isinstance(finder, _Folder)]


def reopen_folders(paths: Sequence[Path]) -> None:
    """Let a worker import what its parent has loaded, under the same names."""
    for path in set(paths) - set(open_folders()):
        _opened(path)


def _opened(path: Path) -> "_Folder":
    for finder in sys.meta_path:
        if isinstance(finder, _Folder) and finder.path == path:
            finder.forget_if_edited()
            return finder
    folder = _Folder(path)
    sys.meta_path.insert(0, folder)
    if str(path) not in sys.path:
        sys.path.append(str(path))  # For those that import by name, such as pickle. Last, so that it hides nothing.
    return folder


class _Folder:
    """Finds a folder's modules, and turns their `import neighbour` to that folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.package = PACKAGE_PREFIX + sha256(os.fsencode(path)).hexdigest()[:12]
        self.sources: dict[Path, bytes] = {}

    def module_of(self, file: Path) -> ModuleType:
        file.stat()  # A missing file is better told by its path than by its module's name.
        return import_module(f"{self.package}.{file.stem.replace('.', '/')}")

    def forget_if_edited(self) -> None:
        if all(file.is_file() and file.read_bytes() == source for file, source in self.sources.items()):
            return
        self.sources.clear()
        for name in [name for name in sys.modules if name.partition(".")[0] == self.package]:
            del sys.modules[name]

    def holds(self, name: str) -> bool:
        """Whether that name means a module of this folder, and not a library or what the user has imported."""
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
        if "/" in inner:  # It stands for a dot in a file's name.
            spec = spec_from_file_location(name, self.path / f"{inner.replace('/', '.')}.py")
        else:
            spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        return spec

    def import_(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """`__import__`, for this folder's modules."""
        importer = globals or {}
        means_a_library = importer.get("__file__") == str(self.path / f"{name}.py")  # A file does not import itself.
        from_c = isinstance(fromlist, list)  # Such a caller looks for the result under the plain name.
        if level or means_a_library or from_c or not self.holds(name):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = builtins.__import__(f"{self.package}.{name}", fromlist=fromlist or ())
        return module if fromlist else sys.modules[f"{self.package}.{name.partition('.')[0]}"]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, folder: _Folder) -> None:
        super().__init__(name, path)
        self._folder = folder

    def get_code(self, fullname: str) -> CodeType:
        """From the source, since cached bytecode misses an edit made within the second."""
        source = self.get_data(self.path)
        self._folder.sources[Path(self.path)] = source
        return self.source_to_code(source, self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._folder.import_}
        super().exec_module(module)
