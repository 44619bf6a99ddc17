"""The explorer: which seat someone looks from, the events that they try, and their questions about a position."""

import os
from dataclasses import dataclass

from cluesat.apps.explorer.position import Position, Timeline
from cluesat.apps.query import finding_of
from cluesat.apps.replies import Refusal, Reply, first_word
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import ClueError, InputError
from cluesat.experiments.simulation import Simulation
from cluesat.model.arguments import AnyPath, Whole, file_path, whole
from cluesat.model.words import is_number, listed, quoted
from cluesat.notation.names import Lexicon
from cluesat.notation.storage import read_game

Source = Notebook | Simulation | AnyPath


@dataclass(frozen=True)
class Seating:
    """What a simulated game adds."""

    players: dict[str, str]
    """The name in each seat, and who played it."""
    seat: int
    truth: tuple[bool, ...]
    """Whether each cell is held."""


@dataclass(frozen=True)
class Exploration:
    timeline: Timeline
    real_events: int
    """How many of the first events are the game's own, and were not tried."""
    can_undo: bool
    seating: Seating | None
    event: int | None
    """The event to turn to, if the command has moved on or back."""


class Explorer:
    """Each seat keeps its own stack of what-ifs, and the source is never changed.

    The commands are `why LEVEL EVENT CELL`, `odds EVENT`, `query EVENT CLAIM`, `try EVENT LINE`, `undo` and `sit SEAT`.
    """

    def __init__(self, source: Source, seat: Whole = 1) -> None:
        self._simulation = source if isinstance(source, Simulation) else None
        self.levels = {str(level): rule_set(level) for level in Level}
        """Those on offer, by their specs."""
        self._stacks: dict[int, list[Position]] = {}
        if isinstance(source, Notebook):
            self._stacks[1] = [Position(source.game)]
        elif isinstance(source, str | bytes | os.PathLike):
            self._stacks[1] = [Position(read_game(file_path(source, "source")))]
        elif not self._simulation:
            raise InputError(f"explore takes a Notebook, a file or a simulated game, not {quoted(source)}")
        self._take_seat(whole(seat, "the seat"))
        self._commands = {
            "why": self._why,
            "odds": self._odds,
            "query": self._query,
            "try": self._try,
            "undo": self._undo,
            "sit": self._sit,
        }

    @property
    def events(self) -> int:
        return len(self._position.game.events)

    def notebook(self, level: str, event: Whole) -> Notebook:
        """A new notebook of this seat, with any events tried."""
        return self._position.notebook(self._offered(level)).at(event)

    def offer(self, level: str | RuleSet) -> str:
        """Put a set of rules beside the four levels, and give its spec."""
        rules = self.levels[level] if isinstance(level, str) and level in self.levels else rule_set(level)
        self._position.notebook(rules)
        self.levels[str(rules)] = rules
        return str(rules)

    def _offered(self, spec: str) -> RuleSet:
        """A command may come from a page, and so must not be able to name a file to import."""
        if spec not in self.levels:
            raise InputError(f"no level {quoted(spec)} is on offer. Choose {listed(self.levels, 'or')}")
        return self.levels[spec]

    def opening(self) -> Reply:
        return Reply((self._exploration(),))

    def take(self, line: str) -> Reply:
        name, rest = first_word(line)
        try:
            command = self._commands[Lexicon("command", list(self._commands)).find_typed(name)]
            return Reply((command(rest),))
        except ClueError as error:
            return Reply((Refusal(str(error)),))

    def _why(self, text: str) -> object:
        rest, _, cell = text.rpartition(" ")
        level, _, event = rest.rpartition(" ")
        if _number(cell) >= len(self._position.cells):
            raise InputError(f"no cell {cell}: the last is {len(self._position.cells) - 1}")
        return self._position.reason(self._offered(level), _number(event), _number(cell))

    def _odds(self, text: str) -> object:
        return self._position.outlook(_number(text), advice=True)

    def _query(self, text: str) -> object:
        event, _, claim = text.partition(" ")
        return finding_of(self.notebook(Level.PERFECT, _number(event)), claim, with_reason=True)

    def _try(self, text: str) -> object:
        """The line follows that event, in place of any later ones."""
        event, _, line = text.partition(" ")
        notebook = self.notebook(Level.PERFECT, _number(event))
        notebook.record(line)
        self._stack.append(Position(notebook.game))
        return self._exploration(event=notebook.turn)

    def _undo(self, text: str) -> object:
        if len(self._stack) == 1:
            raise InputError("there is nothing to undo")
        tried = self._stack.pop()
        return self._exploration(event=len(tried.game.events) - 1)

    def _sit(self, text: str) -> object:
        self._take_seat(_number(text))
        return self._exploration()

    def _take_seat(self, seat: int) -> None:
        if seat not in self._stacks:
            if not self._simulation:
                raise InputError("only a simulated game has other seats")
            self._stacks[seat] = [Position(self._simulation.notebook(seat, "basic").game)]
        self._seat = seat

    @property
    def _stack(self) -> list[Position]:
        return self._stacks[self._seat]

    @property
    def _position(self) -> Position:
        return self._stack[-1]

    def _exploration(self, event: int | None = None) -> Exploration:
        real_events = 0
        for own, shown in zip(self._stack[0].game.events, self._position.game.events, strict=False):
            if own != shown:
                break
            real_events += 1
        timeline = self._position.timeline(self.levels.values())
        return Exploration(timeline, real_events, len(self._stack) > 1, self._seating(), event)

    def _seating(self) -> Seating | None:
        if not self._simulation:
            return None
        history = self._simulation.history
        held = history.deal.by_place(history.table)
        players = dict(zip(history.table.players, self._simulation.levels, strict=True))
        return Seating(players, self._seat, tuple(card in held[place] for card, place in self._position.cells))


def _number(word: str) -> int:
    if not is_number(word):
        raise InputError(f"{quoted(word)} is not a whole number")
    return int(word)
