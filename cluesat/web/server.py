"""Serve the app on this machine, and to the local network if it is shared.

A command that `access` or `sharing` admits is handed to its owner's `Bridge`.
"""

import errno
import os
import socket
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from cluesat.errors import InputError
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.web.access import Guard
from cluesat.web.bridge import Bridge
from cluesat.web.sharing import Devices
from cluesat.web.site import LOCKED_PAGE, files, index_page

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


def listen(port: int, address: str = HOST) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"{address} is not an address of this machine") from None
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {os.strerror(error.errno or 0)}"
        raise InputError(f"port {port} {cause}. Choose another with --port, or any free one with --port 0") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Otherwise each answer is 40 ms late.
    return listener


def serve(app: Starlette, listeners: Sequence[socket.socket]) -> None:
    """Answer requests until Ctrl-C. They are not logged, because the page's address contains the token."""
    config = uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=2)
    uvicorn.Server(config).run(list(listeners))


def application(bridge: Bridge, port: int, token: str, devices: Devices | None = None) -> Starlette:
    """Build the web application. The page and every command need a token, but scripts and styles do not."""
    names = (HOST, "localhost", *([devices.address] if devices else []))
    hosts = {f"{name}:{port}".removesuffix(":80") for name in names}
    assets = files()
    guard = Guard(token)

    async def respond(request: Request) -> Response:
        host = request.headers.get("host")
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page.", 403)
        name, offered = request.path_params["name"], _offered_token(request)
        is_local = request.scope["server"][0] == HOST  # The host's own games are never served to the network.
        is_host = is_local and guard.admits(offered)
        is_invited = devices is not None and devices.invites(offered)
        if request.method == "POST" and name == "command":
            own = bridge if is_host else devices and devices.bridge_for(offered)
            return await _command(own, request) if own else PlainTextResponse(NO_TOKEN, 403)
        if request.method == "POST" and name == "join":
            secret = devices.new_secret() if devices and is_invited else None
            return JSONResponse(secret, headers=HEADERS) if secret else PlainTextResponse(NO_TOKEN, 403)
        if name == "proof" and is_local:
            return JSONResponse(guard.proof(request.query_params.get("challenge", "")), headers=HEADERS)
        if name in ("", "index.html"):
            if is_host or is_invited:
                return HTMLResponse(index_page("served-app.js" if is_host else "shared-app.js"), headers=HEADERS)
            return HTMLResponse(LOCKED_PAGE, 403, HEADERS)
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
