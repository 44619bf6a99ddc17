"""A practice game in Jupyter."""

from cluesat.apps.practice.app import Practice
from cluesat.deduction.notebook import Notebook
from cluesat.display.web.answers import Answer, answer_to
from cluesat.display.web.scripts import script
from cluesat.display.widgets import AppWidget, styles

import traitlets  # isort: skip


class PracticeWidget(AppWidget):
    """The browser is sent the person's view and nothing more."""

    _esm = script("practice-widget.js")
    _css = styles("practice.css")
    _latest = traitlets.Dict().tag(sync=True)
    _saved = traitlets.Unicode().tag(sync=True)
    pause = traitlets.Float(0.9, min=0).tag(sync=True)
    """The seconds before each computer's turn."""

    def __init__(self, app: Practice, saved: str) -> None:
        """`saved` says where."""
        super().__init__(app, _saved=saved)
        self._app = app
        self._share(answer_to(app.opening()))

    @property
    def notebook(self) -> Notebook:
        """A copy of your notes."""
        return self._app.notebook

    def __repr__(self) -> str:
        return f"<A practice game as {self.notebook.me}. Run the cell to play>"

    def _share(self, answer: Answer) -> None:
        if "practice" in answer:
            self._latest = answer
