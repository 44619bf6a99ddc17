"""The built-in players and what each may be given. A player's module is imported only when it is to play."""

from types import MappingProxyType
from typing import Any, NamedTuple

from cluesat.players.parameters import MANNERS, SAMPLES, WEIGHT, Number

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
        """In the order of the usual spelling."""
        return (*(number.name for number in self.numbers), *self.notebook)


def _standard(class_name: str, summary: str) -> BuiltIn:
    return BuiltIn(f"cluesat.players.standard:{class_name}", summary, _OWN_LEVEL, level=class_name.lower())


def _smart(class_name: str, summary: str) -> BuiltIn:
    return BuiltIn(f"cluesat.players.smart:{class_name}", summary, _ANY_LEVEL, numbers=(SAMPLES, WEIGHT))


BUILT_IN = MappingProxyType(
    {
        "basic": _standard("Basic", "Standard questions, on what it has seen"),
        "counting": _standard("Counting", "Standard questions, and it counts each hand"),
        "clauses": _standard("Clauses", "Standard questions, and it notes unseen shows too"),
        "perfect": _standard("Perfect", "Standard questions, with every mark that can be proved"),
        "smart": _smart("Smart", "The question that leaves the least doubt, on deals from CP-SAT"),
        "bluffer": BuiltIn(
            "cluesat.players.standard:Bluffer", "Standard questions, and one in three a bluff", _ANY_LEVEL
        ),
        "expert": BuiltIn(
            "cluesat.players.expert:Expert", "Reads the others, and may accuse before the proof", _SAT, version=2
        ),
        "expert-safe": BuiltIn(
            "cluesat.players.expert:ExpertSafe", "Reads the others, and accuses only on proof", _SAT, version=2
        ),
        "most-crosses": BuiltIn(
            "cluesat.players.standard:MostCrosses", "Asks about the cards nearest to being settled", _ANY_LEVEL
        ),
        "smart-exact": _smart("SmartExact", "As smart, on exactly uniform deals"),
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
