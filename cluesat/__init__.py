"""A deduction engine for the board game Clue (Cluedo).

The names here are the public library. Each is imported when first used, so that a program, or
`cluesat --help`, pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cluesat.counting.odds import Odds as Odds
    from cluesat.counting.odds import odds as odds
    from cluesat.deduction.explain.why import Explanation as Explanation
    from cluesat.deduction.explain.why import why as why
    from cluesat.deduction.levels import Level as Level
    from cluesat.deduction.marks import Clue as Clue
    from cluesat.deduction.marks import Mark as Mark
    from cluesat.deduction.notebook import Notebook as Notebook
    from cluesat.deduction.notebook import load as load
    from cluesat.deduction.notebook import loads as loads
    from cluesat.display.jupyter import explore as explore
    from cluesat.display.jupyter import plot as plot
    from cluesat.display.jupyter import practice as practice
    from cluesat.errors import ClueError as ClueError
    from cluesat.errors import Contradiction as Contradiction
    from cluesat.errors import InputError as InputError
    from cluesat.errors import PlayerError as PlayerError
    from cluesat.experiments.bench import bench as bench
    from cluesat.experiments.bench import load_results as load_results
    from cluesat.experiments.results import Results as Results
    from cluesat.experiments.simulation import Simulation as Simulation
    from cluesat.experiments.simulation import simulate as simulate
    from cluesat.model.deck import Deck as Deck
    from cluesat.model.events import Accusation as Accusation
    from cluesat.model.events import Answer as Answer
    from cluesat.model.events import Has as Has
    from cluesat.model.events import Lacks as Lacks
    from cluesat.model.events import OneOf as OneOf
    from cluesat.model.events import Suggestion as Suggestion
    from cluesat.players.player import Player as Player
    from cluesat.players.seat import Seat as Seat
    from cluesat.strategy.advice import Advice as Advice
    from cluesat.strategy.advice import suggest as suggest
else:
    _HOMES = {
        "strategy.advice": ["Advice", "suggest"],
        "counting.odds": ["Odds", "odds"],
        "deduction.explain.why": ["Explanation", "why"],
        "deduction.levels": ["Level"],
        "deduction.marks": ["Clue", "Mark"],
        "deduction.notebook": ["Notebook", "load", "loads"],
        "errors": ["ClueError", "Contradiction", "InputError", "PlayerError"],
        "experiments.bench": ["bench", "load_results"],
        "experiments.results": ["Results"],
        "experiments.simulation": ["Simulation", "simulate"],
        "display.jupyter": ["explore", "plot", "practice"],
        "players.player": ["Player"],
        "players.seat": ["Seat"],
        "model.deck": ["Deck"],
        "model.events": ["Accusation", "Answer", "Has", "Lacks", "OneOf", "Suggestion"],
    }
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"cluesat.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'cluesat' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]


__version__ = "0.1.0"
