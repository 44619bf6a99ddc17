"""A user's player with keyword arguments: `bots.py:Gambler(threshold=0.7)`."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from inspect import Parameter

from cluesat.errors import InputError
from cluesat.notation.names import Lexicon
from cluesat.notation.specs import Cell, as_cell, read_literal, write_literal
from cluesat.players.player import Maker, Player
from cluesat.players.spec import PlayerSpec


class WithKeywords(partial[Player]):
    """Each player gets values of its own, or one that changed a list would change the games after it."""

    def __call__(self) -> Player:
        return self.func(**deepcopy(self.keywords))


class OwnSpec(PlayerSpec):
    def __init__(self, name: str, plain: Maker, parameters: Mapping[str, str]) -> None:
        self.name = name
        self._plain = plain
        self._values = {parameter: read_literal(parameters[parameter]) for parameter in sorted(parameters)}
        self.parameters = {parameter: write_literal(value) for parameter, value in self._values.items()}
        taken = _parameters_of(plain)
        by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        self._defaults = {one.name: one.default for one in taken if one.kind in by_name}
        self._takes_any = any(one.kind is Parameter.VAR_KEYWORD for one in taken)
        for parameter in self._values:
            self._check(parameter)

    def _check(self, parameter: str) -> None:
        if self.takes(parameter):
            return
        if not self._defaults:
            raise InputError(f"it takes no parameters. Give its class an __init__(self, {parameter}=...)")
        raise Lexicon("parameter", self.known_parameters).refusal(parameter)

    @property
    def maker(self) -> Maker:
        return WithKeywords(self._plain, **self._values) if self._values else self._plain

    @property
    def known_parameters(self) -> Sequence[str]:
        return list(self._defaults)

    def takes(self, parameter: str) -> bool:
        return self._takes_any or super().takes(parameter)

    def value_of(self, parameter: str) -> Cell:
        with suppress(InputError):  # A default need not be a literal, and there may be none.
            return as_cell({**self._defaults, **self._values}.get(parameter))
        return None

    def changed(self, parameters: Mapping[str, str]) -> "OwnSpec":
        return OwnSpec(self.name, self._plain, {**self.parameters, **parameters})


def _parameters_of(maker: Maker) -> list[Parameter]:
    try:
        return list(inspect.signature(maker).parameters.values())
    except (TypeError, ValueError):  # Not every callable says what it takes.
        return []
