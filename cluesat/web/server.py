"""Serves the app to this machine alone."""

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
from cluesat.web.bridge import Bridge
from cluesat.web.shell import files, index_page

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2
"""A file that is imported grows by a third on its way."""
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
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


def serve(bridge: Bridge, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer would wait 40 ms for its body.
    app = application(bridge, listener.getsockname()[1])
    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2)).run([listener])


def application(bridge: Bridge, port: int) -> Starlette:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    assets = files()

    async def respond(request: Request) -> Response:
        host = request.headers.get("host")
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page.", 403)
        name = request.path_params["name"]
        if request.method == "POST" and name == "command":
            return await _command(bridge, request)
        if name in ("", "index.html"):
            return HTMLResponse(index_page("by-server.js"), headers=HEADERS)
        if name not in assets:
            return PlainTextResponse("There is no such file.", 404)
        return Response(assets[name].read_bytes(), headers=HEADERS, media_type=TYPES[assets[name].suffix])

    return Starlette(routes=[Route("/{name:path}", respond, methods=["GET", "POST"])])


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
