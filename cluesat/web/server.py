"""Serve the app on this machine, to whoever has the token.

The machine's other users can reach 127.0.0.1 too, so the page and every command need a token, which is made from a
secret that only this user can read. A command that has it is handed to the `Bridge`.
"""

import errno
import hmac
import os
import secrets
import socket
import stat
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from cluesat.errors import InputError
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.web.bridge import Bridge
from cluesat.web.site import LOCKED_PAGE, files, index_page

# The token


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
        return {"run": self._run, "proof": self._signed(f"server {self._run} {challenge}")}

    def admits(self, offered: str) -> bool:
        """Tell whether `offered` is the token or this run's ticket. The comparison takes constant time."""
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
    """Open the address through a private file that redirects to it, since other users can see a command line."""
    with TemporaryDirectory(prefix="cluesat-") as folder:
        page = Path(folder, "open.html")
        page.touch(mode=stat.S_IRUSR | stat.S_IWUSR)
        page.write_text(REDIRECT.format(address=escape(address)), encoding="utf-8")
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


# The server


HOST = "127.0.0.1"
MAX_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2
"""A file that is imported grows by a third on its way."""
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",  # The page's address carries the token.
    "X-Content-Type-Options": "nosniff",
}
NO_TOKEN = "This request lacks the token. Open the whole address that cluesat web printed."
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {os.strerror(error.errno or 0)}"
        raise InputError(f"port {port} {cause}. Choose another with --port, or any free one with --port 0") from None


def serve(bridge: Bridge, listener: socket.socket, token: str) -> None:
    """Answer requests until Ctrl-C. They are not logged, because the page's address contains the token."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Otherwise each answer is 40 ms late.
    app = application(bridge, listener.getsockname()[1], token)
    config = uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def application(bridge: Bridge, port: int, token: str) -> Starlette:
    """Build the web application. The page and every command need the token, but scripts and styles do not."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    assets = files()
    guard = Guard(token)

    async def respond(request: Request) -> Response:
        host = request.headers.get("host")
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page.", 403)
        name = request.path_params["name"]
        has_token = guard.admits(_offered_token(request))
        if request.method == "POST" and name == "command":
            return await _command(bridge, request) if has_token else PlainTextResponse(NO_TOKEN, 403)
        if name == "proof":
            return JSONResponse(guard.proof(request.query_params.get("challenge", "")), headers=HEADERS)
        if name in ("", "index.html"):
            page, status = (index_page("served-app.js"), 200) if has_token else (LOCKED_PAGE, 403)
            return HTMLResponse(page, status, HEADERS)
        if name not in assets:
            return PlainTextResponse("There is no such file.", 404)
        return Response(assets[name].read_bytes(), headers=HEADERS, media_type=TYPES[assets[name].suffix])

    return Starlette(routes=[Route("/{name:path}", respond, methods=["GET", "POST"])])


def _offered_token(request: Request) -> str:
    """Return a request's token. It is never in a cookie, since a browser sends those to every port."""
    return request.query_params.get("token") or request.headers.get("authorization", "").removeprefix("Bearer ")


async def _command(bridge: Bridge, request: Request) -> Response:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        return JSONResponse({"error": "a command is sent as JSON"}, 415)
    too_large = JSONResponse({"error": f"that is larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit"}, 413)
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        return too_large
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                return too_large
    except ClientDisconnect:
        return Response(status_code=400)
    answer = await run_in_threadpool(bridge.answer, body.decode(errors="replace"))
    return Response(answer, headers=HEADERS, media_type="application/json")
