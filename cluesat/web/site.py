"""Builds the app as a static site."""

import io
import json
import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cluesat.errors import InputError
from cluesat.notation.storage import source_of
from cluesat.web.runtime import pins, pyodide_files, wheels
from cluesat.web.shell import files, index_page

PACKAGE = Path(__file__).parents[1]
KEEPER = "service-worker.js"
UNNEEDED_FOLDERS = {"tests", "__pycache__", "assets", "f2py", "include", "examples"}
UNNEEDED_ENDINGS = {".a", ".h", ".pxd", ".pyx"}
NOTICE = """This site runs on Pyodide {version}, under the Mozilla Public License 2.0. Its source is at
https://github.com/pyodide/pyodide. The licences of the Python packages are with them in python.zip.
"""


def build(folder: Path) -> int:
    """Gives the site's size in bytes. Nothing is written until all of it is at hand."""
    _check_free(folder)
    site = {name: path.read_bytes() for name, path in files().items()}
    site["index.html"] = index_page("by-worker.js").encode()
    site["NOTICE.txt"] = NOTICE.format(version=pins()["pyodide"]["version"]).encode()
    with TemporaryDirectory() as scratch:
        site |= {f"pyodide/{name}": content for name, content in pyodide_files(Path(scratch)).items()}
        site["python.zip"] = _python_packages(wheels(Path(scratch)))
    site[KEEPER] = _with_list_of_files(site.pop(KEEPER), site)
    shutil.rmtree(folder / "pyodide", ignore_errors=True)
    for name, content in site.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return sum(map(len, site.values()))


def _check_free(folder: Path) -> None:
    is_an_earlier_build = (folder / KEEPER).is_file() and (folder / "python.zip").is_file()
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


def _with_list_of_files(keeper: bytes, site: dict[str, bytes]) -> bytes:
    """Its bytes change with any file's, and that is how a browser learns of an update."""
    version = sha256(b"".join(sha256(content).digest() for content in site.values())).hexdigest()[:16]
    listing = json.dumps({"version": version, "files": sorted(site)})
    return keeper.replace(b'{ version: "", files: [""] }', listing.encode())
