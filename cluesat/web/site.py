"""Build the app as a static site, which runs Python in the browser with Pyodide.

Pyodide is fetched with npm and its wheels with pip, from whichever registries those are set to use. Each download
must have the hash that `runtime.toml` pins. The local server uses the same page and files.
"""

import gzip
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tomllib
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256, sha512
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo

from cluesat.display.html import ASSETS, asset
from cluesat.errors import ClueError, InputError
from cluesat.model.words import visible
from cluesat.notation.storage import source_of

# The one page of the app, and the files that it needs


POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'"
)
"""This policy keeps the page from asking any other host for anything."""
TEMPLATE = "index.html"
LOCKED_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cluesat</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="base.css">
<link rel="stylesheet" href="app.css">
<header><h1 style="padding-left: .6rem">cluesat</h1></header>
<main><div class="cluesat">
<h2>Open the address that cluesat printed</h2>
<p>This address has no token, or one that is out of date. The token keeps other people from your games.</p>
<p>On a phone, scan the QR code again. On the computer that runs <code>cluesat web</code>, open the whole address that
it printed, with the part after <code>?token=</code>. Your games are as you left them.</p>
</div></main>
</html>
"""
"""The server sends this in place of the app to a browser that lacks the token."""


def index_page(entry: str, build: str = "") -> str:
    """Return the app's page. `entry` is the module that starts it, and that decides how commands reach Python.

    Only a built site, which names its `build`, has a manifest. A served page's would lead to an address with no token.
    """
    manifest = '<link rel="manifest" href="app.webmanifest">' if build else ""
    return asset(TEMPLATE).format(policy=POLICY, entry=entry, build=build or _build_of_assets(), more=manifest)


@cache
def _build_of_assets() -> str:
    return _name_of_build(path.read_bytes() for path in files().values())


def _name_of_build(contents: Iterable[bytes]) -> str:
    return sha256(b"".join(sha256(content).digest() for content in contents)).hexdigest()[:16]


def files() -> dict[str, Path]:
    return {path.name: path for path in sorted(ASSETS.iterdir()) if path.name != TEMPLATE and path.suffix != ".ts"}


# Fetching Pyodide and its wheels


LINES_QUOTED = 6


@cache
def pins() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("runtime.toml").read_text(encoding="utf-8"))


def pyodide_files(scratch: Path) -> dict[str, bytes]:
    npm = shutil.which("npm")
    if npm is None:
        raise ClueError("to build the site needs npm, which comes with Node.js. Without --build, cluesat web does not")
    pinned = pins()["pyodide"]
    _run("npm", [npm, "pack", f"pyodide@{pinned['version']}", "--ignore-scripts", "--prefer-offline"], scratch)
    package = scratch / f"pyodide-{pinned['version']}.tgz"
    if _integrity(package.read_bytes()) != pinned["integrity"]:
        raise ClueError(f"the {package.name} that npm fetched does not have the expected hash, so nothing was built")
    with tarfile.open(package) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in pinned["files"]}
        return {name: member.read() for name, member in members.items() if member}


def wheels(scratch: Path) -> list[Path]:
    if find_spec("pip") is None:
        raise ClueError("to build the site needs pip in this Python. Run: python -m ensurepip")
    pinned = pins()["pyodide"]
    requirements = scratch / "wheels.txt"
    requirements.write_text("".join(f"{wheel} --hash=sha256:{digest}\n" for wheel, digest in pins()["wheels"].items()))
    target = ["--platform", pinned["platform"], "--python-version", pinned["python"], "--only-binary=:all:"]
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes", "-r", requirements.name]
    _run("pip", [*download, *target, "--quiet", "--disable-pip-version-check"], scratch)
    return sorted(scratch.glob("*.whl"))


def _run(client: str, command: Sequence[str], folder: Path, job: str = "fetch") -> None:
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        said = [f"  {visible(line)}" for line in ran.stderr.strip().splitlines()[-LINES_QUOTED:]]
        raise ClueError("\n".join([f"{client} could not {job} what the site runs on, so nothing was built:", *said]))


# Building the site


PACKAGE = Path(__file__).parents[1]
SERVICE_WORKER = "service-worker.js"
UNNEEDED_FOLDERS = {"tests", "__pycache__", "assets", "f2py", "include", "examples", "scripts"}
UNNEEDED_MODULES = (
    *("_pyrepl/", "doctest.", "pdb.", "unittest/", "xml/", "xmlrpc/", "wsgiref/"),
    *("http/", "multiprocessing/", "pickletools.", "pydoc."),
    *("numpy/fft/", "numpy/linalg/lapack_lite", "numpy/polynomial/", "numpy/testing/"),
    *("cluesat/cli/", "cluesat/display/plots.", "cluesat/experiments/environment.", "cluesat/experiments/pools."),
)
UNNEEDED_ENDINGS = {".a", ".h", ".pxd", ".pyx"}
NOTICE = """This site runs on Pyodide {version}, under the Mozilla Public License 2.0. Its source is at
https://github.com/pyodide/pyodide. The licences of the Python packages are with them in pyodide/packages.pack,
which is a zip archive compressed with gzip.
"""


def build(folder: Path) -> int:
    """Build the site in a folder, and return its size in bytes. Nothing is written until every download is done."""
    _check_free(folder)
    site = {name: path.read_bytes() for name, path in files().items()}
    site["NOTICE.txt"] = NOTICE.format(version=pins()["pyodide"]["version"]).encode()
    with TemporaryDirectory() as scratch:
        python = _python(Path(scratch))
    fetched = {name: _integrity(content) for name, content in python.items() if not name.endswith(".js")}
    site["worker.js"] = site["worker.js"].replace(b"HASHES = {}", f"HASHES = {json.dumps(fetched)}".encode())
    site |= python
    version = _name_of_build(site.values())
    site["index.html"] = index_page("static-app.js", version).encode()
    service_worker = site.pop(SERVICE_WORKER)
    listing = json.dumps({"version": version, "hashes": {name: _integrity(content) for name, content in site.items()}})
    site[SERVICE_WORKER] = service_worker.replace(b'{ version: "", hashes: {} }', listing.encode())
    shutil.rmtree(folder / "pyodide", ignore_errors=True)
    for name, content in site.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return sum(map(len, site.values()))


def _check_free(folder: Path) -> None:
    is_an_earlier_build = (folder / SERVICE_WORKER).is_file() and (folder / "pyodide").is_dir()
    if folder.exists() and not is_an_earlier_build and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{source_of(folder)}: something else is there. Name a new folder, or that of an earlier build"
        )


def _python(scratch: Path) -> dict[str, bytes]:
    """Return Pyodide and the packages by their names in the site, with bytecode for each module that is used.

    A script is named .js, since some hosts give .mjs a type that browsers refuse. A pack is a zip archive that is
    compressed as a whole, which is smaller, and which the browser unpacks sooner than Python would.
    """
    runtime = pyodide_files(scratch)
    packages = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in PACKAGE.rglob("*") if path.is_file()
    }
    for wheel in wheels(scratch):
        packages |= _unzipped(wheel.read_bytes())
    packages = {name: content for name, content in packages.items() if _is_needed(name)}
    for name, content in {**runtime, "python.zip": _zipped(packages)}.items():
        (scratch / name).write_bytes(content)
    _run("Node.js", [shutil.which("node") or "node", str(PACKAGE / "web/precompile.mjs")], scratch, "compile")

    def compiled(contents: dict[str, bytes]) -> bytes:
        bytecode = {name: scratch / "compiled" / f"{name}c" for name in contents if name.endswith(".py")}
        found = {f"{name}c": file.read_bytes() for name, file in bytecode.items() if file.exists()}
        sources = {name: content for name, content in contents.items() if f"{name}c" not in found}
        return gzip.compress(_zipped(sources | found), mtime=0)

    standard = _unzipped(runtime.pop("python_stdlib.zip"))
    library = compiled({name: content for name, content in standard.items() if not name.startswith(UNNEEDED_MODULES)})
    renamed = {f"pyodide/{name.replace('.mjs', '.js')}": content for name, content in runtime.items()}
    return renamed | {"pyodide/library.pack": library, "pyodide/packages.pack": compiled(packages)}


def _unzipped(packed: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _zipped(contents: dict[str, bytes]) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in sorted(contents):
            archive.writestr(ZipInfo(name), contents[name])  # With no date, each build is the same.
    return packed.getvalue()


def _integrity(content: bytes) -> str:
    """Return a hash in the form in which npm and browsers check one."""
    return f"sha512-{b64encode(sha512(content).digest()).decode()}"


def _is_needed(name: str) -> bool:
    path = PurePosixPath(name)
    is_a_stub = path.suffix == ".pyi" and path.parts[0] != PACKAGE.name
    if path.parts[0].endswith(".dist-info"):
        return "licen" in name.lower() or path.name == "METADATA"
    is_unused = name.startswith(UNNEEDED_MODULES) or UNNEEDED_FOLDERS & set(path.parts)
    return not (is_a_stub or is_unused or path.suffix in UNNEEDED_ENDINGS)
