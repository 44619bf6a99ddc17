"""The one page of the app, and the files that it needs."""

from pathlib import Path

from cluesat.display.html.markup import ASSETS, asset

POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'"
)
"""It keeps the page from asking any other host for anything."""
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
    """`entry` is the module that starts the app with its way of carrying commands."""
    return asset(TEMPLATE).replace("{policy}", POLICY).replace("{entry}", entry)


def files() -> dict[str, Path]:
    return {path.name: path for path in sorted(ASSETS.iterdir()) if path.name != TEMPLATE and path.suffix != ".ts"}
