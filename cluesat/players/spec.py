"""A player with its parameters, checked and in the usual spelling."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from cluesat.notation.specs import Cell, Spec
from cluesat.players.player import Maker


class PlayerSpec(ABC):
    name: str
    parameters: Mapping[str, str]
    """Those that were given, in the usual order and spelling."""

    @property
    def label(self) -> str:
        return str(Spec(self.name, self.parameters))

    @property
    @abstractmethod
    def maker(self) -> Maker:
        """What makes one for each seat of each game."""

    @property
    @abstractmethod
    def known_parameters(self) -> Sequence[str]:
        """The names of those that it could be given."""

    def takes(self, parameter: str) -> bool:
        return parameter in self.known_parameters

    @abstractmethod
    def value_of(self, parameter: str) -> Cell:
        """As it was given or else by default, for a column of a table. None if it has no such parameter."""

    @abstractmethod
    def changed(self, parameters: Mapping[str, str]) -> "PlayerSpec":
        """The same player, with these parameters in place of any that it has of those names."""
