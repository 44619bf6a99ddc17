"""Fetches Pyodide with npm and its wheels with pip, from whichever registries those are set to use."""

import shutil
import subprocess
import sys
import tarfile
import tomllib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha512
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cluesat.errors import ClueError
from cluesat.model.words import visible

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
