"""A practice game in Jupyter."""

from typing import Any

from cluesat.apps.practice.app import Practice
from cluesat.apps.practice.hints import CardToShow
from cluesat.apps.practice.screen import Screen
from cluesat.apps.replies import Reply
from cluesat.apps.review import Review
from cluesat.deduction.notebook import Notebook
from cluesat.display.html.markup import asset, joined
from cluesat.display.html.sheet import notebook_html
from cluesat.display.html.tables import figures_html
from cluesat.display.practice.picture import board_picture
from cluesat.display.practice.words import hint_tables, log_line, status
from cluesat.display.reviewing import review_tables
from cluesat.display.widgets import AppWidget
from cluesat.strategy.advice import Advice, Belief

import traitlets  # isort: skip


class PracticeWidget(AppWidget):
    """The browser is sent the person's view and nothing more."""

    _esm = asset("jupyter.js") + asset("practice.js")
    _css = "".join(map(asset, ("base.css", "sheet.css", "controls.css", "practice.css")))
    _screen = traitlets.Dict().tag(sync=True)
    pause = traitlets.Float(0.9, min=0).tag(sync=True)
    """The seconds before each computer's turn."""

    def __init__(self, app: Practice) -> None:
        super().__init__(app)
        self._app = app
        self._draw(app.opening())

    @property
    def notebook(self) -> Notebook:
        """A copy of your notes."""
        return self._app.notebook

    def __repr__(self) -> str:
        return f"<A practice game as {self.notebook.me}. Run the cell to play>"

    def _draw(self, reply: Reply) -> str:
        """A hint is the answer to its request. A screen goes to every view of the game."""
        match reply.parts:
            case [Advice() | Belief() | CardToShow() as hint]:
                return joined(map(figures_html, hint_tables(hint)))
            case [Screen() as screen, Review() as review]:
                self._screen = _drawn(screen, reply.then) | {"review": joined(map(figures_html, review_tables(review)))}
            case [Screen() as screen]:
                self._screen = _drawn(screen, reply.then) | {"review": ""}
        return ""


def _drawn(screen: Screen, then: str | None) -> dict[str, Any]:
    players = [
        {"name": f"{name} ({who})", "playing": name == screen.turn and not screen.over, "out": name in screen.out}
        for name, who in screen.players.items()
    ]
    return {
        "status": status(screen),
        "players": players,
        "dice": screen.dice,
        "next": then,
        "legal": screen.legal,
        "room": screen.room,
        "choices": screen.choices,
        "cards": screen.sheet.categories,
        "log": [log_line(entry) for entry in screen.log.entries],
        "board": board_picture(screen),
        "sheet": notebook_html(screen.sheet),
    }
