"""The explorer in Jupyter."""

from cluesat.deduction.levels import find_level
from cluesat.deduction.notebook import Notebook
from cluesat.display.explorer.position import Data
from cluesat.display.explorer.session import Exploration
from cluesat.display.html.markup import asset
from cluesat.display.widgets import AnsweringWidget

import traitlets  # isort: skip


class Explorer(AnsweringWidget):
    """A position to click on. `turn` and `level` may be set from Python too."""

    _esm = asset("jupyter.js") + asset("explorer.js") + asset("explorer-widget.js")
    _css = "".join(map(asset, ("base.css", "sheet.css", "controls.css", "explorer.css")))
    _position = traitlets.Dict().tag(sync=True)
    turn = traitlets.Int().tag(sync=True)
    level = traitlets.Unicode("perfect").tag(sync=True)

    def __init__(self, exploration: Exploration, level: str, turn: int | None) -> None:
        self._exploration = exploration
        turn = len(exploration.position.game.events) if turn is None else turn
        exploration.position.books[find_level(level)].at(turn)  # This refuses a turn that the game lacks.
        super().__init__(_position=exploration.data(), level=level, turn=turn)

    @traitlets.validate("level")
    def _known_level(self, proposal: Data) -> str:
        return str(find_level(proposal["value"]))

    @traitlets.validate("turn")
    def _known_turn(self, proposal: Data) -> int:
        return max(0, min(int(proposal["value"]), len(self._exploration.position.game.events)))

    @property
    def notebook(self) -> Notebook:
        """A new notebook of what is on show: that seat, level and turn, with any events tried."""
        return self._exploration.position.books[find_level(self.level)].at(self.turn)

    def __repr__(self) -> str:
        return f"<Explorer of {self.notebook!r}. Run the cell to use it>"

    def _show(self, turn: int) -> None:
        with self.hold_sync():
            self._position, self.turn = self._exploration.data(), turn

    def _do_reason(self, level: str, turn: int, cell: int) -> Data:
        return self._exploration.position.reason(find_level(level), turn, cell)

    def _do_odds(self, turn: int) -> Data:
        return self._exploration.position.odds(turn, advice=True)

    def _do_record(self, line: str, turn: int) -> None:
        self._exploration.record(line, turn)
        self._show(turn + 1)

    def _do_undo(self) -> None:
        before = len(self._exploration.position.game.events) - 1
        self._exploration.undo()
        self._show(before)

    def _do_sit(self, seat: int) -> None:
        self._exploration.sit(seat)
        self._show(self.turn)
