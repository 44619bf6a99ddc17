"""All that a spec can name: the built-in players, their parameters, the rules, the solvers and the encodings."""

from dataclasses import dataclass

from cluesat.deduction.levels import Level
from cluesat.deduction.own_rules import BUILT_IN_RULES, NO_RULES
from cluesat.deduction.sat.choices import ENCODINGS, USUAL_SAT, WITH_NATIVE, installed_solvers
from cluesat.model.words import listed
from cluesat.notation.specs import Cell
from cluesat.players.built_in import BUILT_IN
from cluesat.players.built_in_spec import BuiltInSpec
from cluesat.players.parameters import MANNERS, SAMPLES, WEIGHT


@dataclass(frozen=True)
class PlayerEntry:
    name: str
    summary: str
    parameters: dict[str, Cell]
    """With their defaults."""


@dataclass(frozen=True)
class ParameterEntry:
    name: str
    default: Cell
    meaning: str


@dataclass(frozen=True)
class RuleEntry:
    name: str
    level: Level
    summary: str


@dataclass(frozen=True)
class Catalogue:
    players: list[PlayerEntry]
    parameters: list[ParameterEntry]
    rules: list[RuleEntry]
    solvers: tuple[str, ...]
    encodings: tuple[str, ...]


def catalogue() -> Catalogue:
    rules = [RuleEntry(rule.label, rule.level, rule.summary) for rule in BUILT_IN_RULES]
    return Catalogue([_player(name) for name in BUILT_IN], _parameters(), rules, installed_solvers(), ENCODINGS)


def _player(name: str) -> PlayerEntry:
    spec = BuiltInSpec(name, {})
    defaults = {parameter: spec.value_of(parameter) for parameter in spec.known_parameters}
    return PlayerEntry(name, BUILT_IN[name].summary, defaults)


def _parameters() -> list[ParameterEntry]:
    encodings = f"{listed(ENCODINGS, 'or')}. Only {listed(WITH_NATIVE)} have native; the others start from seqcounter"
    numbers = SAMPLES, WEIGHT, *MANNERS
    return [
        *(ParameterEntry(one.name, one.default, f"{one.meaning}, {one.bounds}") for one in numbers),
        ParameterEntry("level", str(Level.PERFECT), "The notebook that it asks from. A person's is clauses"),
        ParameterEntry("with", NO_RULES, "Rules to put in, joined by +"),
        ParameterEntry("without", NO_RULES, "Rules to take out, joined by +"),
        ParameterEntry("solver", USUAL_SAT.solver, f"For the rule search: {listed(installed_solvers(), 'or')}"),
        ParameterEntry("encoding", USUAL_SAT.encoding, f"How the solver counts cards: {encodings}"),
    ]
