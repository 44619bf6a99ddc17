"""The lab's sittings. Each is wholly described by its name, so it can be made again after a restart."""

from cluesat.apps.explorer.app import Explorer
from cluesat.apps.puzzles.search import puzzles
from cluesat.apps.puzzles.solving import Solving
from cluesat.deduction.levels import Level
from cluesat.errors import InputError
from cluesat.experiments.simulation import simulate
from cluesat.extras import installed
from cluesat.model.words import is_number, listed, quoted
from cluesat.players.built_in import BUILT_IN


def players_on_offer() -> dict[str, str]:
    """With what each does. Where OR-Tools is missing, `smart-exact` stands in for `smart`."""
    return {name: player.summary for name, player in BUILT_IN.items() if name != "smart" or installed("smart")}


def offered_player(name: str) -> str:
    """A page may not name a file to import, or a spec."""
    if name not in players_on_offer():
        raise InputError(f"no player {quoted(name)} is on offer. Choose {listed(players_on_offer(), 'or')}")
    return name


def offered_level(name: str) -> Level:
    if name not in list(Level):
        raise InputError(f"no level {quoted(name)} is on offer. Choose {listed(Level, 'or')}")
    return Level(name)


def _number(word: str, what: str) -> int:
    if not is_number(word):
        raise InputError(f"the {what} is a whole number of up to eight digits, not {quoted(word)}")
    return int(word)


def watching(name: str) -> Explorer:
    """`perfect 4 7` is four such players, with seed 7."""
    player, players, seed, *_ = *name.split(" ", 2), "", ""
    return Explorer(simulate(_number(seed, "seed"), offered_player(player), players=_number(players, "table")))


def solving(name: str) -> Solving:
    """`clauses 7` is the first puzzle of that level with seed 7."""
    level, _, seed = name.partition(" ")
    (puzzle,) = puzzles(offered_level(level), 1, _number(seed, "seed"))
    return Solving(puzzle)
