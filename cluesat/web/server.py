"""Serves the app on this machine, to whoever has the token."""

import errno
import os
import socket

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
from cluesat.web.shell import LOCKED_PAGE, files, index_page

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
    """Answer requests until Ctrl-C. They are not logged, as an address carries the token."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer would wait 40 ms for its body.
    app = application(bridge, listener.getsockname()[1], token)
    config = uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def application(bridge: Bridge, port: int, token: str) -> Starlette:
    """Scripts and styles are the same for everyone. The page and every command need the token."""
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
            page, status = (index_page("by-server.js"), 200) if has_token else (LOCKED_PAGE, 403)
            return HTMLResponse(page, status, HEADERS)
        if name not in assets:
            return PlainTextResponse("There is no such file.", 404)
        return Response(assets[name].read_bytes(), headers=HEADERS, media_type=TYPES[assets[name].suffix])

    return Starlette(routes=[Route("/{name:path}", respond, methods=["GET", "POST"])])


def _offered_token(request: Request) -> str:
    """It is never in a cookie, since a browser sends those to every port of the machine."""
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
