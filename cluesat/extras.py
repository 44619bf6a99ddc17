"""The optional libraries, and the error that says how to install one that is missing."""

from importlib.util import find_spec
from typing import NamedTuple

from cluesat.errors import ClueError


class _Extra(NamedTuple):
    module: str
    packages: str
    remark: str = ""
    also: tuple[str, ...] = ()
    """The other modules that it needs."""


_EXTRAS = {
    "plots": _Extra("matplotlib", "matplotlib"),
    "widgets": _Extra("anywidget", "anywidget", 'For JupyterLab and the plots as well: pip install ".[jupyter]"'),
    "web": _Extra("uvicorn", "starlette uvicorn segno ifaddr", also=("starlette", "segno", "ifaddr")),
    "cluster": _Extra("distributed", '"dask[distributed]"'),
    "fast": _Extra("numba", "numba"),
    "pettingzoo": _Extra("pettingzoo", "pettingzoo"),
    "smart": _Extra("ortools", "ortools", "Where OR-Tools has no build for your Python, smart-exact plays as well"),
}


class MissingExtra(ClueError, ImportError):
    """A feature needs a library that is not installed."""


def installed(extra: str) -> bool:
    needed = _EXTRAS[extra]
    return all(find_spec(module) is not None for module in (needed.module, *needed.also))


def need(extra: str, feature: str) -> None:
    """Raise MissingExtra, with the line that installs it, unless the extra is installed."""
    if not installed(extra):
        _, packages, remark, _ = _EXTRAS[extra]
        sentences = [
            f"{feature} needs the {extra} extra",
            f'In a clone of cluesat: pip install ".[{extra}]"',
            f"Anywhere else: pip install {packages}",
            remark,
        ]
        raise MissingExtra(". ".join(filter(None, sentences)))
