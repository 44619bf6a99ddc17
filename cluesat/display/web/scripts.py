"""The modules in `assets` as one script, for Jupyter and for a saved page, where one module cannot fetch another."""

import re
from functools import cache

from cluesat.display.html.markup import asset

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """Each module comes after those that it imports. They share one scope, so their own names must differ."""
    return "\n".join(_EXPORT.sub("", _IMPORT.sub("", asset(name))) for name in dict.fromkeys(_in_order(entry)))


def _in_order(name: str) -> list[str]:
    return [*(module for imported in _IMPORT.findall(asset(name)) for module in _in_order(imported)), name]
