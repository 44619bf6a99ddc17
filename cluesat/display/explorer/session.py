"""What someone exploring has done: which seat they look from, and the events that they have tried."""

import os

from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook
from cluesat.display.explorer.position import Data, Position
from cluesat.errors import InputError
from cluesat.experiments.simulation import Simulation, history_behind
from cluesat.model.words import quoted
from cluesat.notation.files import FilePath, read_game

Source = Notebook | Simulation | FilePath


class Exploration:
    """Each seat keeps its own stack of what-ifs, and the source is never changed."""

    def __init__(self, source: Source, seat: int) -> None:
        self.simulation = source if isinstance(source, Simulation) else None
        self._stacks: dict[int, list[Position]] = {}
        if isinstance(source, Notebook):
            self._stacks[1] = [Position(source.game)]
        elif isinstance(source, str | os.PathLike):
            self._stacks[1] = [Position(read_game(source))]
        elif not self.simulation:
            raise InputError(f"explore takes a Notebook, a file or a simulated game, not {quoted(source)}")
        self.sit(seat)

    def sit(self, seat: int) -> None:
        if seat not in self._stacks:
            if not self.simulation:
                raise InputError("only a simulated game has other seats")
            self._stacks[seat] = [Position(self.simulation.notebook(seat, "basic").game)]
        self.seat = seat

    @property
    def position(self) -> Position:
        return self._stacks[self.seat][-1]

    def record(self, line: str, turn: int) -> None:
        """Try an event after that turn, in place of any later ones."""
        notebook = self.position.books[Level.PERFECT].at(turn)
        notebook.record(line)
        self._stacks[self.seat].append(Position(notebook.game))

    def undo(self) -> None:
        if len(self._stacks[self.seat]) == 1:
            raise InputError("there is nothing to undo")
        self._stacks[self.seat].pop()

    def data(self) -> Data:
        stack = self._stacks[self.seat]
        own, tried = stack[0].game.events, self.position.game.events
        same = next(
            (turn for turn, (a, b) in enumerate(zip(own, tried, strict=False)) if a != b), min(len(own), len(tried))
        )
        data = self.position.data() | {"undo": len(stack) > 1, "real": same}
        if game := self.simulation:
            table = history_behind(game).table
            held = {
                (card, place)
                for place, hand in zip(table.places, (*game.hands, game.envelope), strict=True)
                for card in hand
            }
            seats = [f"{name} ({level})" for name, level in zip(table.players, game.levels, strict=True)]
            data |= {"seats": seats, "seat": self.seat, "truth": [cell in held for cell in self.position.cells]}
        return data
