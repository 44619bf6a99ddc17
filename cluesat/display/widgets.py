"""The Jupyter widgets for the explorer and for practice.

Each shows the same component as the web app does, and carries its commands to an app over the widget's channel.
"""

import secrets
from typing import Any

from cluesat.apps.explorer import Exploration, Explorer, Viewpoint
from cluesat.apps.practice import Practice
from cluesat.apps.protocol import Refusal, Reply
from cluesat.apps.sheet import sheet_of
from cluesat.counting.comparison import Comparison
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.display.html import Html, asset, comparison_html, notebook_html, shown, styled, tag
from cluesat.display.web import Answer, answer_to, script
from cluesat.errors import ClueError
from cluesat.extras import need
from cluesat.model.arguments import Whole, whole

need("widgets", "A widget")

import anywidget
import traitlets
from IPython.display import display, update_display


def _styles(own: str) -> str:
    return "".join(map(asset, ("base.css", "sheet.css", "controls.css", own)))


class AppWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """A widget that passes each `{"id", "command"}` message to an app, and sends back the answer.

    Jupyter keeps a widget alive for as long as its channel is open. The channel is therefore opened only when the
    widget is shown, and closed when its last view has gone.

    A widget needs Python behind it, so a second output holds a still picture of its notebook. That is kept current,
    and is what a saved file shows. It cannot be part of the first, since an update would draw the widget afresh.
    """

    _is_wanted = False
    _still = traitlets.Unicode().tag(sync=True)
    """The CSS class of the still picture, and the id by which it is updated."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(_still=f"cs-still-{secrets.token_hex(8)}", **traits)
        self._has_still = False
        self.on_msg(self._on_message)

    def _still_html(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options)
        return data | {"text/html": self._still_html()}, metadata

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data | {"text/html": "<span></span>"}, metadata=metadata, raw=True)
        display(self._still_output(), raw=True, display_id=self._still)
        self._has_still = True

    def _still_output(self) -> dict[str, str]:
        return {"text/html": str(tag(f"div.{self._still}", Html(self._still_html())))}

    def _update_still(self, change: object = None) -> None:
        if self._has_still:
            update_display(self._still_output(), raw=True, display_id=self._still)

    def open(self) -> None:
        if self._is_wanted:
            super().open()

    @property
    def model_id(self) -> str:
        self._is_wanted = True
        self.open()
        return str(self.comm.comm_id)

    def _take(self, line: str) -> Reply:
        """Have the app carry out a command."""
        raise NotImplementedError

    def _share(self, answer: Answer) -> None:
        """Store in a trait the part of an answer that every view of the widget must show."""
        raise NotImplementedError

    def _close_channel(self) -> None:
        """Close the channel. If the widget is shown again, it opens a new one."""
        self.close()
        self._model_id = None
        for hook in ("_repr_mimebundle_", "_ipython_display_"):  # To close a widget sets one of them to None.
            self.__dict__.pop(hook, None)

    def _on_message(self, _: object, request: dict[str, Any], buffers: object) -> None:
        if request.get("unseen"):
            self._close_channel()
            return
        answer = answer_to(Reply((Refusal("Python was interrupted, or met a fault. Try again"),)))
        try:
            answer = answer_to(self._take(request["command"]))
            self._share(answer)
        except ClueError as error:
            answer = answer_to(Reply((Refusal(str(error)),)))
        finally:
            self.send({"id": request["id"], "answer": answer})


class ExplorerWidget(AppWidget):
    """The explorer as a Jupyter widget. `cluesat.explore` makes one.

    Attributes:
        level: The spec of the level on show. Setting it redraws the widget.
        turn: The number of the event on show. Setting it redraws the widget.
        compare: The level to compare with, or "". Setting it redraws the widget.
    """

    _esm = script("explorer-widget.js")
    _css = _styles("explorer.css")
    _position = traitlets.Dict().tag(sync=True)
    turn = traitlets.CInt().tag(sync=True)
    level = traitlets.Unicode("perfect").tag(sync=True)
    compare = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, app: Explorer, level: str | RuleSet, turn: Whole | None, seat: Whole, compare: str | RuleSet | None
    ) -> None:
        self._app = app
        self._viewpoint = Viewpoint(whole(seat, "the seat"))
        spec = app.offer(level, self._viewpoint)
        other = "" if compare is None else app.offer(compare, self._viewpoint)
        notebook = app.notebook(self._viewpoint, spec, self._last_event() if turn is None else turn)
        app.comparison(self._viewpoint, spec, notebook.turn)  # This refuses a baseline of another table.
        super().__init__(level=spec, turn=notebook.turn, compare=other)
        self._share(answer_to(app.opening(self._viewpoint)))
        self.observe(self._update_still, ["level", "turn", "compare", "_position"])

    @traitlets.validate("level", "compare")
    def _known_level(self, proposal: dict[str, Any]) -> str:
        if proposal["trait"].name == "compare" and not proposal["value"]:
            return ""
        offered = len(self._app.levels)
        spec = self._app.offer(proposal["value"], self._viewpoint)
        if len(self._app.levels) > offered:
            self._share(answer_to(self._app.opening(self._viewpoint)))
        return spec

    @traitlets.validate("turn")
    def _known_event(self, proposal: dict[str, Any]) -> int:
        return max(0, min(int(proposal["value"]), self._last_event()))

    def _last_event(self) -> int:
        return len(self._app.position(self._viewpoint).game.events)

    @property
    def notebook(self) -> Notebook:
        """A new notebook for the seat, level and event on show, including any what-ifs."""
        return self._app.notebook(self._viewpoint, self.level, min(self.turn, self._last_event()))

    @property
    def changes(self) -> Comparison:
        """How the notebook on show differs from the real game, or from the notebook that it is compared with."""
        return self._app.comparison(self._viewpoint, self.level, min(self.turn, self._last_event()))

    def _still_html(self) -> str:
        changes = self.changes
        notebook = changes.after
        if self.compare:
            grids = comparison_html(notebook.compare(self._app.levels[self.compare]))
        elif changes.before.game != notebook.game:
            grids = comparison_html(changes, ("As it was", "With the what-ifs"))
        else:
            grids = notebook_html(sheet_of(notebook))
        events = (tag("li", notebook.line(number)) for number in range(1, notebook.turn + 1))
        return styled(grids, tag("p.cs-title", "The events"), tag("ol", events))

    def __repr__(self) -> str:
        return f"<Explorer of {self.notebook!r}>"

    def _take(self, line: str) -> Reply:
        reply = self._app.take(line, self._viewpoint)
        for part in reply.parts:
            if isinstance(part, Exploration):
                self._viewpoint = part.viewpoint
        return reply

    def _share(self, answer: Answer) -> None:
        if "position" in answer:
            with self.hold_sync():
                self._position = answer.pop("position")
                self.turn = self.turn if answer["event"] is None else answer["event"]


class PracticeWidget(AppWidget):
    """A practice game as a Jupyter widget. `cluesat.practice` makes one.

    The browser is sent only what the person may see, and never the deal.

    Attributes:
        pause: The seconds to wait before each computer's turn.
    """

    _esm = script("practice-widget.js")
    _css = _styles("practice.css")
    _latest = traitlets.Dict().tag(sync=True)
    _saved = traitlets.Unicode().tag(sync=True)
    pause = traitlets.Float(0.9, min=0).tag(sync=True)
    """The seconds before each computer's turn."""

    def __init__(self, app: Practice, saved: str) -> None:
        """Show a game. `saved` is a sentence that says where it is saved."""
        super().__init__(_saved=saved)
        self._app = app
        self._share(answer_to(app.opening()))

    @property
    def notebook(self) -> Notebook:
        """A copy of your notes."""
        return self._app.notebook

    def _still_html(self) -> str:
        return shown(self.notebook)

    def __repr__(self) -> str:
        return f"<A practice game as {self.notebook.me}>"

    def _take(self, line: str) -> Reply:
        return self._app.take(line)

    def _share(self, answer: Answer) -> None:
        if "practice" in answer:
            self._latest = answer
            self._update_still()
