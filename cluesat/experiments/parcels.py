"""A player on its way to a worker."""

import sys
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import cloudpickle

from cluesat.errors import PlayerError, blamed
from cluesat.experiments.entries import Entry
from cluesat.model.words import listed
from cluesat.modules import PACKAGE_PREFIX, open_folders, pin, reopen_folders
from cluesat.players.identity import Survey, differing
from cluesat.players.player import Maker


class Parcel(NamedTuple):
    label: str
    pickled: bytes
    folders: list[Path]
    """Those in which a worker on this machine finds the player's modules."""
    sources: dict[Path, bytes]
    """The player's files as they were when the run began, which is how such a worker imports them."""
    stated: dict[str, str]
    """What the worker should find in those files. A program may have changed it here, which the worker would miss."""

    @property
    def is_unchecked(self) -> bool:
        return bool(self.sources) and self.label not in _checked

    def opened(self) -> Maker:
        is_new = self.is_unchecked
        if is_new:
            pin(self.sources)
        with blamed(f"player {self.label} cannot be loaded on a worker", advice="Install it there"):
            reopen_folders(self.folders)
            maker: Maker = cloudpickle.loads(self.pickled)
        if is_new and (changed := differing(self.stated, Survey(maker).stated)):
            raise PlayerError(
                f"player {self.label} is another player when a worker imports it, because of {listed(changed)}. "
                "Reload a file that you have edited, give values as parameters or in a subclass, or use one job"
            )
        _checked.add(self.label)
        return maker


_checked = set[str]()
"""The players that this process has opened. A local worker serves a single run, so it checks each player once."""


def parcel_of(entry: Entry, survey: Survey, with_source: bool) -> Parcel:
    """`with_source` sends the player's own modules too, for machines that lack them."""
    with ExitStack() as undo:
        for module in _own_modules(survey) if with_source else ():
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        with blamed(f"player {entry.label} cannot be sent to a worker", advice="Try one job"):
            pickled = cloudpickle.dumps(entry.maker)
    if with_source:
        return Parcel(entry.label, pickled, [], {}, {})
    return Parcel(entry.label, pickled, open_folders(), survey.sources, survey.stated)


def _own_modules(survey: Survey) -> list[ModuleType]:
    """A folder's package stands for all the neighbours that were imported from it."""
    folders = [module for name, module in sys.modules.items() if name.startswith(PACKAGE_PREFIX) and "." not in name]
    return [*survey.modules, *folders]
