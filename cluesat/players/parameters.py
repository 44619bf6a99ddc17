"""The parameters of the built-in players."""

from dataclasses import dataclass
from math import nan
from typing import Generic, TypeVar

from cluesat.errors import InputError
from cluesat.model.words import quoted

T = TypeVar("T", int, float)


@dataclass(frozen=True)
class Number(Generic[T]):
    """A parameter that is a number, and a whole one if its default is."""

    name: str
    default: T
    least: T
    most: T
    meaning: str

    @property
    def bounds(self) -> str:
        return f"from {self.least:,g} to {self.most:,g}"

    def read(self, typed: str) -> T:
        try:
            value = float(typed)
        except ValueError:
            value = nan
        is_whole = isinstance(self.default, int)
        if not self.least <= value <= self.most or (is_whole and not value.is_integer()):
            kind = "a whole number" if is_whole else "a number"
            raise InputError(f"{self.name} is {kind} {self.bounds}, not {quoted(typed)}")
        return type(self.default)(abs(value))  # Or -0 would be a second spelling of 0.


SAMPLES = Number("samples", 120, 1, 10_000, "The most fitting deals that each question is played against")
WEIGHT = Number(
    "weight",
    0.3,
    0.0,
    1.0,
    "What a deal's weight is multiplied by each time that an opponent named a card of theirs in it",
)
