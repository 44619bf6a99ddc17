"""The names of the built-in players. A player's module is imported only when it is to play."""

from types import MappingProxyType

from cluesat.model.words import key

FIVE_LEVELS = ("basic", "counting", "clauses", "perfect", "smart")

BUILT_IN = MappingProxyType(
    {
        "basic": "cluesat.players.standard:Basic",
        "counting": "cluesat.players.standard:Counting",
        "clauses": "cluesat.players.standard:Clauses",
        "perfect": "cluesat.players.standard:Perfect",
        "smart": "cluesat.players.smart:Smart",
        "bluffer": "cluesat.players.standard:Bluffer",
        "expert": "cluesat.players.expert:Expert",
        "expert-safe": "cluesat.players.expert:ExpertSafe",
        "most-crosses": "cluesat.players.standard:MostCrosses",
        "smart-exact": "cluesat.players.smart:SmartExact",
    }
)
"""Each name, and the class that it stands for."""
NAME_OF_SOURCE = MappingProxyType({source: name for name, source in BUILT_IN.items()})


def usual_spelling(typed: str) -> str:
    return key(typed).replace("_", "-")
