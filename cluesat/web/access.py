"""Decide who may use the server.

The machine's other users can reach 127.0.0.1 too, so the page and every command need a token, which is made from a
secret that only this user can read.
"""

import hmac
import os
import secrets
import stat
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from threading import Thread

SECRET_FILE = "web-secret"
SECRET_BYTES = 32
TOKEN_LENGTH = 32
OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO
REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>cluesat</title>
<a href="{address}">Open cluesat</a>
"""


def token_for(port: int, settings: Path) -> str:
    """Return this user's token for a port. It is the same after a restart, so that an open page can go on.

    Each port has its own token, so that a proof from the server on one port is useless to a program on another.
    """
    file = settings / SECRET_FILE
    secret = _kept_secret(file) or _new_secret(file)
    return hmac.new(secret, str(port).encode(), "sha256").hexdigest()[:TOKEN_LENGTH]


def _kept_secret(file: Path) -> bytes | None:
    """Return the secret, unless it is missing or damaged, or another user could have read or written it."""
    try:
        status = file.stat()
        is_exposed = os.name == "posix" and (status.st_uid != os.getuid() or (status.st_mode & OTHER_USERS))
        return None if is_exposed or status.st_size != SECRET_BYTES else file.read_bytes()
    except OSError:
        return None


def _new_secret(file: Path) -> bytes:
    """Make a secret and keep it in the file. If it cannot be kept, it lasts until the server stops."""
    secret = secrets.token_bytes(SECRET_BYTES)
    with suppress(OSError):
        file.parent.mkdir(mode=stat.S_IRWXU, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as draft:  # Only its owner can read it.
            draft.write(secret)
        try:
            Path(draft.name).replace(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return secret


def signed(text: str, token: str) -> str:
    return hmac.new(token.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def is_same(offered: str, secret: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


class Guard:
    """Checks the requests to one run of the server.

    While the server is stopped anyone may take its port, and an open page goes on calling there. So a page does not
    send the token with its commands. It has the server prove that it knows the token, and then sends a ticket that
    is made from the token and is good for this run alone. `assets/served-app.js` is the page's half of this.
    """

    def __init__(self, token: str) -> None:
        self._token = token
        self._run = secrets.token_hex(16)

    def proof(self, challenge: str) -> dict[str, str]:
        return {"run": self._run, "proof": signed(f"server {self._run} {challenge}", self._token)}

    def admits(self, offered: str) -> bool:
        """Tell whether `offered` is the token or this run's ticket."""
        return is_same(offered, self._token) | is_same(offered, signed(f"page {self._run}", self._token))


@contextmanager
def private_files() -> Iterator[None]:
    """Make every file and folder that is created meanwhile readable by its owner alone."""
    before = os.umask(OTHER_USERS)
    try:
        yield
    finally:
        os.umask(before)


@contextmanager
def opened_in_a_browser(address: str) -> Iterator[None]:
    """Open the address through a private file that redirects to it, since other users can see a command line."""
    with TemporaryDirectory(prefix="cluesat-") as folder:
        page = Path(folder, "open.html")
        page.touch(mode=stat.S_IRUSR | stat.S_IWUSR)
        page.write_text(REDIRECT.format(address=escape(address)), encoding="utf-8")
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
