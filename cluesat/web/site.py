"""Build the app as a static site, which runs Python in the browser with Pyodide.

Pyodide is fetched with npm and its wheels with pip, from whichever registries those are set to use. Each download
must have the hash that `runtime.toml` pins. The local server uses the same page and files.
"""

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
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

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
<p>This address has no token, or one that is out of date. The token keeps your games from other users of this
machine.</p>
<p>Go to the terminal in which <code>cluesat web</code> is running, and open the whole address that it printed, with
the part after <code>?token=</code>. Your games are as you left them.</p>
</div></main>
</html>
"""
"""The server sends this in place of the app to a browser that lacks the token."""


def index_page(entry: str) -> str:
    """Return the app's page. `entry` is the module that starts it, and that decides how commands reach Python."""
    return asset(TEMPLATE).replace("{policy}", POLICY).replace("{entry}", entry)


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
    if f"sha512-{b64encode(sha512(package.read_bytes()).digest()).decode()}" != pinned["integrity"]:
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


def _run(client: str, command: Sequence[str], folder: Path) -> None:
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        said = [f"  {visible(line)}" for line in ran.stderr.strip().splitlines()[-LINES_QUOTED:]]
        raise ClueError("\n".join([f"{client} could not fetch what the site runs on, so nothing was built:", *said]))


# Building the site


PACKAGE = Path(__file__).parents[1]
SERVICE_WORKER = "service-worker.js"
UNNEEDED_FOLDERS = {"tests", "__pycache__", "assets", "f2py", "include", "examples"}
UNNEEDED_ENDINGS = {".a", ".h", ".pxd", ".pyx"}
NOTICE = """This site runs on Pyodide {version}, under the Mozilla Public License 2.0. Its source is at
https://github.com/pyodide/pyodide. The licences of the Python packages are with them in python.zip.
"""


def build(folder: Path) -> int:
    """Build the site in a folder, and return its size in bytes. Nothing is written until every download is done."""
    _check_free(folder)
    site = {name: path.read_bytes() for name, path in files().items()}
    site["index.html"] = index_page("static-app.js").encode()
    site["NOTICE.txt"] = NOTICE.format(version=pins()["pyodide"]["version"]).encode()
    with TemporaryDirectory() as scratch:
        site |= {f"pyodide/{name}": content for name, content in pyodide_files(Path(scratch)).items()}
        site["python.zip"] = _python_packages(wheels(Path(scratch)))
    site[SERVICE_WORKER] = _with_list_of_files(site.pop(SERVICE_WORKER), site)
    shutil.rmtree(folder / "pyodide", ignore_errors=True)
    for name, content in site.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return sum(map(len, site.values()))


def _check_free(folder: Path) -> None:
    is_an_earlier_build = (folder / SERVICE_WORKER).is_file() and (folder / "python.zip").is_file()
    if folder.exists() and not is_an_earlier_build and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{source_of(folder)}: something else is there. Name a new folder, or that of an earlier build"
        )


def _python_packages(wheel_files: Iterable[Path]) -> bytes:
    contents = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in PACKAGE.rglob("*") if path.is_file()
    }
    for wheel_file in wheel_files:
        with ZipFile(wheel_file) as wheel:
            contents |= {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in sorted(filter(_is_needed, contents)):
            archive.writestr(ZipInfo(name), contents[name], ZIP_DEFLATED)  # With no date, each build is the same.
    return packed.getvalue()


def _is_needed(name: str) -> bool:
    path = PurePosixPath(name)
    is_a_stub = path.suffix == ".pyi" and path.parts[0] != PACKAGE.name
    is_a_licence = path.parts[0].endswith(".dist-info")
    return is_a_licence or not (is_a_stub or path.suffix in UNNEEDED_ENDINGS or UNNEEDED_FOLDERS & set(path.parts))


def _with_list_of_files(service_worker: bytes, site: dict[str, bytes]) -> bytes:
    """Write the site's file names and their hash into the service worker. A new hash makes browsers update."""
    version = sha256(b"".join(sha256(content).digest() for content in site.values())).hexdigest()[:16]
    listing = json.dumps({"version": version, "files": sorted(site)})
    return service_worker.replace(b'{ version: "", files: [""] }', listing.encode())
