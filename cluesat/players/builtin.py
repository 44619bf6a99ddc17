"""The built-in players and what each may be given. A player's module is imported only when it is to play."""

from dataclasses import dataclass
from math import nan
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from cluesat.errors import InputError
from cluesat.model.words import quoted

# Parameters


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


def _chance(name: str, default: float, meaning: str) -> Number[float]:
    return Number(name, default, 0.0, 1.0, meaning)


MANNERS = (
    _chance("notes", 0.7, "The share of the others' turns that it writes down"),
    _chance("own", 0.3, "The chance that it puts a card of its own into a question"),
    _chance("pairs", 0.25, "The chance that it then puts in a second, to test one card alone"),
    _chance("loyal", 0.4, "The chance that such a card is the one of its own that it last named"),
    _chance("repeat", 0.3, "The chance that it names again a card of its last question that is still open"),
    _chance("echo", 0.1, "The chance that it takes up an open card of the question just before"),
    _chance("careless", 0.05, "The chance that it names any card at all"),
    _chance("focus", 0.3, "The chance that it names the open card with the most crosses, and not any open one"),
    _chance("stay", 0.3, "The chance that it stays in its last room or goes back there, whoever holds it"),
    _chance("reshow", 0.8, "The chance that it shows a card that the asker has seen, if it can"),
    _chance("hide", 0.5, "The chance that it keeps a room back, if it can show another card"),
    _chance("sure", 0.9, "How likely a guess must be before it accuses (1 is never without proof)"),
)
"""How a `person` plays."""


FIVE_LEVELS = ("basic", "counting", "clauses", "perfect", "smart")

_SAT = ("solver", "encoding")
_OWN_LEVEL = ("with", "without", *_SAT)
_ANY_LEVEL = ("level", *_OWN_LEVEL)


class BuiltIn(NamedTuple):
    source: str
    """Its class."""
    summary: str
    notebook: tuple[str, ...]
    """The parameters that change its notebook."""
    level: str = "perfect"
    numbers: tuple[Number[Any], ...] = ()
    version: int = 1
    """It goes up whenever a seed gives this player other games. A folder of its earlier games then takes no more."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The player's parameters, in the order in which a spec spells them."""
        return (*(number.name for number in self.numbers), *self.notebook)


def _standard(class_name: str, summary: str) -> BuiltIn:
    return BuiltIn(f"cluesat.players.standard:{class_name}", summary, _OWN_LEVEL, level=class_name.lower())


def _smart(class_name: str, summary: str, version: int) -> BuiltIn:
    return BuiltIn(
        f"cluesat.players.smart:{class_name}", summary, _ANY_LEVEL, numbers=(SAMPLES, WEIGHT), version=version
    )


BUILT_IN = MappingProxyType(
    {
        "basic": _standard("Basic", "Standard questions, on what it has seen"),
        "counting": _standard("Counting", "Standard questions, and it counts each hand"),
        "clauses": _standard("Clauses", "Standard questions, and it notes unseen shows too"),
        "perfect": _standard("Perfect", "Standard questions, with every mark that can be proved"),
        "smart": _smart("Smart", "The question that leaves the least doubt, on deals from CP-SAT", version=2),
        "bluffer": BuiltIn(
            "cluesat.players.standard:Bluffer", "Standard questions, and one in three a bluff", _ANY_LEVEL
        ),
        "expert": BuiltIn(
            "cluesat.players.smart:Expert", "Reads the others, and may accuse before the proof", _SAT, version=4
        ),
        "expert-safe": BuiltIn(
            "cluesat.players.smart:ExpertSafe", "Reads the others, and accuses only on proof", _SAT, version=4
        ),
        "most-crosses": BuiltIn(
            "cluesat.players.standard:MostCrosses", "Asks about the cards nearest to being settled", _ANY_LEVEL
        ),
        "smart-exact": _smart("SmartExact", "As smart, on exactly uniform deals", version=3),
        "person": BuiltIn(
            "cluesat.players.person:Person",
            "Plays as people do, with gaps in its notes, habits and guesses",
            _ANY_LEVEL,
            level="clauses",
            numbers=MANNERS,
        ),
    }
)
NAME_OF_SOURCE = MappingProxyType({player.source: name for name, player in BUILT_IN.items()})
