"""Libraries that only some features need."""

from importlib.util import find_spec

from cluesat.errors import ClueError

_EXTRAS = {
    "plots": ("matplotlib", "matplotlib"),
    "jupyter": ("anywidget", "anywidget jupyterlab matplotlib"),
    "cluster": ("distributed", '"dask[distributed]"'),
}


class MissingExtra(ClueError, ImportError):
    """A feature needs a library that is not installed."""


def need(extra: str, feature: str) -> None:
    """Refuse, with the line that mends it, unless the extra is installed."""
    module, packages = _EXTRAS[extra]
    if find_spec(module) is None:
        raise MissingExtra(
            f'{feature} needs the {extra} extra. In a clone of cluesat: pip install ".[{extra}]". '
            f"Anywhere else: pip install {packages}"
        )
