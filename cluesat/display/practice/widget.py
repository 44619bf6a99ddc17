"""A practice game in Jupyter."""

from typing import Any

from cluesat.apps.practice.game import Practice
from cluesat.deduction.notebook import Notebook
from cluesat.display.html.markup import asset, joined
from cluesat.display.html.sheet import notebook_html
from cluesat.display.html.tables import figures_html
from cluesat.display.practice.picture import board_picture
from cluesat.display.practice.words import hint_tables, log, review_tables, status
from cluesat.display.widgets import AnsweringWidget

import traitlets  # isort: skip


class PracticeWidget(AnsweringWidget):
    """The browser is sent the person's view and nothing more."""

    _esm = asset("jupyter.js") + asset("practice.js")
    _css = "".join(map(asset, ("base.css", "sheet.css", "controls.css", "practice.css")))
    _screen = traitlets.Dict().tag(sync=True)
    pause = traitlets.Float(0.9, min=0).tag(sync=True)
    """The seconds before each computer's turn."""

    def __init__(self, game: Practice) -> None:
        self._game = game
        super().__init__(_screen=self._drawn())

    @property
    def notebook(self) -> Notebook:
        """A copy of your notes."""
        return self._game.notebook

    def __repr__(self) -> str:
        return f"<A practice game as {self._game.me}. Run the cell to play>"

    def _drawn(self) -> dict[str, Any]:
        game = self._game
        scene, notebook = game.scene, game.notebook
        return {
            "status": status(game),
            "players": [
                [f"{name} ({who})", name == game.turn and not game.over, name in scene.out]
                for name, who in game.levels.items()
            ],
            "dice": game.story[-1][0].dice,
            "waiting": game.waiting,
            "legal": game.legal,
            "room": scene.room,
            "choices": scene.choices,
            "cards": notebook.deck.categories,
            "log": log(game),
            "board": board_picture(scene, game.me),
            "sheet": notebook_html(notebook),
            "review": joined(map(figures_html, review_tables(game.review()))) if game.over else "",
        }

    def _do_act(self, kind: str, what: list[str]) -> None:
        self._game.act(kind, *what)
        self._screen = self._drawn()

    def _do_advance(self) -> None:
        self._game.advance()
        self._screen = self._drawn()

    def _do_hint(self) -> str:
        return joined(map(figures_html, hint_tables(self._game)))
