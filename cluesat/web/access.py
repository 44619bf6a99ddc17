"""Keeps the machine's other users out. They can reach 127.0.0.1 too, so every request needs a token."""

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

    Each port has its own, so that a server on one port cannot be made to vouch for a stranger on another.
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


class Guard:
    """Checks the requests to one run of the server.

    While the server is stopped anyone may take its port, and an open page goes on calling there. So a page does not
    send the token with its commands. It has the server prove that it knows the token, and then sends a ticket that
    is made from the token and is good for this run alone. `assets/by-server.js` is the page's half of this.
    """

    def __init__(self, token: str) -> None:
        self._token = token
        self._run = secrets.token_hex(16)

    def proof(self, challenge: str) -> dict[str, str]:
        return {"run": self._run, "proof": self._signed(f"server {self._run} {challenge}")}

    def admits(self, offered: str) -> bool:
        """Return whether that is the token or this run's ticket. The time taken tells nothing of either."""
        accepted = (self._token, self._signed(f"page {self._run}"))
        return any(hmac.compare_digest(offered.encode(errors="replace"), one.encode()) for one in accepted)

    def _signed(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(errors="replace"), "sha256").hexdigest()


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
    """Open the address by way of a private file that redirects to it, as every user can see a command line."""
    with TemporaryDirectory(prefix="cluesat-") as folder:
        page = Path(folder, "open.html")
        page.touch(mode=stat.S_IRUSR | stat.S_IWUSR)
        page.write_text(REDIRECT.format(address=escape(address)), encoding="utf-8")
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
