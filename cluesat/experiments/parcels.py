"""A player on its way to a worker."""

import sys
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import cloudpickle

from cluesat.errors import PlayerError, blamed
from cluesat.experiments.entries import Entry
from cluesat.modules import PACKAGE_PREFIX, open_folders, reopen_folders
from cluesat.players.identity import Identity, Survey, is_reachable
from cluesat.players.player import Maker


class Parcel(NamedTuple):
    label: str
    pickled: bytes
    folders: list[Path]
    """Those in which a worker on this machine finds the player's modules."""
    expected: Identity | None
    """For a player that the worker imports for itself, and so might find to be another."""

    def opened(self) -> Maker:
        with blamed(f"player {self.label} cannot be loaded on a worker", advice="Install it there"):
            reopen_folders(self.folders)
            maker: Maker = cloudpickle.loads(self.pickled)
        if self.expected and not self.expected.is_same_player(Survey(maker).identity):
            raise PlayerError(
                f"player {self.label} is another player when a worker imports it: its module is another file there, "
                "or its class was changed after the import. Make a subclass, or try one job"
            )
        return maker


def parcel_of(entry: Entry, with_source: bool) -> Parcel:
    """`with_source` sends the player's own modules too, for machines that lack them."""
    maker = entry.maker
    with ExitStack() as undo:
        for module in _own_modules(entry) if with_source else ():
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        with blamed(f"player {entry.label} cannot be sent to a worker", advice="Try one job"):
            pickled = cloudpickle.dumps(maker)
    if with_source:
        return Parcel(entry.label, pickled, [], None)
    imported = isinstance(maker, type) and is_reachable(maker) and maker.__module__ != "__main__"
    return Parcel(entry.label, pickled, open_folders(), entry.survey().identity if imported else None)


def _own_modules(entry: Entry) -> list[ModuleType]:
    """A folder's package stands for all the neighbours that were imported from it."""
    folders = [module for name, module in sys.modules.items() if name.startswith(PACKAGE_PREFIX) and "." not in name]
    return [*entry.survey().modules, *folders]
