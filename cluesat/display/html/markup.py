"""HTML in which every string is escaped unless it was itself made here."""

from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path

from cluesat.model.words import visible

ASSETS = Path(__file__).parents[1] / "web" / "assets"


class Html(str):
    """Markup, as opposed to text."""


Content = str | Iterable["Content"] | None


def joined(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        # Jupyter would typeset what lies between two dollar signs, unless one of them stands in a tag of its own.
        return Html(escape(visible(content), quote=False).replace("$", "<span>$</span>"))
    return Html("".join(map(joined, content or ())))


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """An element. `name` may carry classes, as in `td.yes`; `_` in an attribute's name is `-`."""
    name, *classes = name.split(".")
    pairs = {"class": " ".join(filter(None, classes)) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(visible(str(value)))}"' for key, value in pairs.items() if value is not None
    )
    return Html(f"<{name}{written}>" if name == "img" else f"<{name}{written}>{joined(content)}</{name}>")


@cache
def asset(name: str) -> str:
    """A style sheet or a script of this package."""
    return (ASSETS / name).read_text(encoding="utf-8")


def style(*names: str) -> Html:
    return Html(f"<style>{''.join(map(asset, names))}</style>")


def page(title: str, *body: Content, scripts: bool = False) -> str:
    """A whole page, which its own policy keeps from fetching anything."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:" + "; script-src 'unsafe-inline'" * scripts
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(visible(title))}</title>{style('page.css', 'base.css')}</head>\n"
        f"<body>{tag('main.cluesat', tag('h1', title), *body)}</body></html>\n"
    )
