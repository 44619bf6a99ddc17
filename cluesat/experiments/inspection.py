"""The code that asks a cluster's worker what software it has."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, metadata
from pathlib import Path

from cluesat.experiments.folder import PACKAGES

Versions = dict[str, str]


def inspector() -> tuple[Callable[[], Versions], Callable[[Versions, bytes], tuple[str, Versions, bytes]]]:
    """Inner functions travel with their code, so these run on a worker with any cluesat, or with none."""

    def versions() -> Versions:
        """Two checkouts may share a version's number, so cluesat's has a digest of its files beside it."""
        found = {}
        with suppress(ImportError):
            package = import_module("cluesat")
            folder = Path(package.__path__[0])
            files = sorted(file.relative_to(folder).parts for kind in ("*.py", "*.toml") for file in folder.rglob(kind))
            source = "".join(folder.joinpath(*parts).read_text(encoding="utf-8") for parts in files)
            found["cluesat"] = f"{package.__version__} (code {hashlib.sha256(source.encode()).hexdigest()[:8]})"
        for name in PACKAGES:
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(name)
        return found

    def run_if_alike(ours: Versions, call: bytes) -> tuple[str, Versions, bytes]:
        """The worker's address, its versions and, if those are ours, the result of the call."""
        worker = import_module("distributed").get_worker()
        if not hasattr(worker, "cluesat_versions"):
            worker.cluesat_versions = versions()
        theirs = worker.cluesat_versions
        if not ours.items() <= theirs.items():
            return worker.address, theirs, b""
        function, arguments = pickle.loads(call)
        return worker.address, theirs, pickle.dumps(function(*arguments))

    return versions, run_if_alike
