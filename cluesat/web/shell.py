"""The one page of the app, and the files that it needs."""

from pathlib import Path

from cluesat.display.html.markup import ASSETS, asset

POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'"
)
"""It keeps the page from asking any other host for anything."""
TEMPLATE = "index.html"


def index_page(entry: str) -> str:
    """`entry` is the module that starts the app with its way of carrying commands."""
    return asset(TEMPLATE).replace("{policy}", POLICY).replace("{entry}", entry)


def files() -> dict[str, Path]:
    return {path.name: path for path in sorted(ASSETS.iterdir()) if path.name != TEMPLATE and path.suffix != ".ts"}
