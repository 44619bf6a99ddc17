"""The explorer in Jupyter."""

from typing import Any

from cluesat.apps.explorer.app import Explorer
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.display.web.answers import Answer, answer_to
from cluesat.display.web.scripts import script
from cluesat.display.widgets import AppWidget, styles
from cluesat.model.arguments import Whole

import traitlets  # isort: skip


class ExplorerWidget(AppWidget):
    """A position to click on. `level`, and `turn`, which is the event on show, may be set from Python too."""

    _esm = script("explorer-widget.js")
    _css = styles("explorer.css")
    _position = traitlets.Dict().tag(sync=True)
    turn = traitlets.CInt().tag(sync=True)
    level = traitlets.Unicode("perfect").tag(sync=True)

    def __init__(self, app: Explorer, level: str | RuleSet, turn: Whole | None) -> None:
        self._app = app
        spec = app.offer(level)
        shown = app.notebook(spec, app.events if turn is None else turn)
        super().__init__(app, level=spec, turn=shown.turn)
        self._share(answer_to(app.opening()))

    @traitlets.validate("level")
    def _known_level(self, proposal: dict[str, Any]) -> str:
        offered = len(self._app.levels)
        spec = self._app.offer(proposal["value"])
        if len(self._app.levels) > offered:
            self._share(answer_to(self._app.opening()))
        return spec

    @traitlets.validate("turn")
    def _known_event(self, proposal: dict[str, Any]) -> int:
        return max(0, min(int(proposal["value"]), self._app.events))

    @property
    def notebook(self) -> Notebook:
        """A new notebook of what is on show: that seat, level and event, with any events tried."""
        return self._app.notebook(self.level, self.turn)

    def __repr__(self) -> str:
        return f"<Explorer of {self.notebook!r}. Run the cell to use it>"

    def _share(self, answer: Answer) -> None:
        if "position" in answer:
            with self.hold_sync():
                self._position = answer.pop("position")
                self.turn = self.turn if answer["event"] is None else answer["event"]
