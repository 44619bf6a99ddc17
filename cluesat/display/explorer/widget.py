"""The explorer in Jupyter."""

from cluesat.apps.explorer.app import Exploration, Explorer
from cluesat.apps.explorer.position import CellReason, Outlook
from cluesat.apps.query import Finding
from cluesat.apps.replies import Reply
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.display.explorer.drawing import Data, drawn_finding, drawn_outlook, drawn_reason, drawn_timeline
from cluesat.display.html.markup import asset
from cluesat.display.widgets import AppWidget
from cluesat.model.arguments import Whole

import traitlets  # isort: skip


class ExplorerWidget(AppWidget):
    """A position to click on. `level`, and `turn`, which is the event on show, may be set from Python too."""

    _esm = asset("jupyter.js") + asset("explorer.js") + asset("explorer-widget.js")
    _css = "".join(map(asset, ("base.css", "sheet.css", "controls.css", "explorer.css")))
    _position = traitlets.Dict().tag(sync=True)
    turn = traitlets.CInt().tag(sync=True)
    level = traitlets.Unicode("perfect").tag(sync=True)

    def __init__(self, app: Explorer, level: str | RuleSet, turn: Whole | None) -> None:
        self._app = app
        spec = app.offer(level)
        shown = app.notebook(spec, app.events if turn is None else turn)
        super().__init__(app, level=spec, turn=shown.turn)
        self._draw(app.opening())

    @traitlets.validate("level")
    def _known_level(self, proposal: Data) -> str:
        offered = len(self._app.levels)
        spec = self._app.offer(proposal["value"])
        if len(self._app.levels) > offered:
            self._draw(self._app.opening())
        return spec

    @traitlets.validate("turn")
    def _known_event(self, proposal: Data) -> int:
        return max(0, min(int(proposal["value"]), self._app.events))

    @property
    def notebook(self) -> Notebook:
        """A new notebook of what is on show: that seat, level and event, with any events tried."""
        return self._app.notebook(self.level, self.turn)

    def __repr__(self) -> str:
        return f"<Explorer of {self.notebook!r}. Run the cell to use it>"

    def _draw(self, reply: Reply) -> Data | None:
        match reply.parts:
            case [CellReason() as reason]:
                return drawn_reason(reason)
            case [Finding() as finding]:
                return drawn_finding(finding)
            case [Outlook() as outlook]:
                return drawn_outlook(outlook)
            case [Exploration() as exploration]:
                with self.hold_sync():
                    self._position = _drawn(exploration)
                    self.turn = self.turn if exploration.event is None else exploration.event
        return None


def _drawn(exploration: Exploration) -> Data:
    data = drawn_timeline(exploration.timeline) | {"undo": exploration.can_undo, "real": exploration.real_events}
    if seating := exploration.seating:
        seats = [f"{name} ({player})" for name, player in seating.players.items()]
        data |= {"seats": seats, "seat": seating.seat, "truth": seating.truth}
    return data
