"""What the Jupyter widgets share: a script that asks, and Python that answers."""

from typing import Any

from cluesat.errors import ClueError
from cluesat.extras import need

need("jupyter", "A widget")

import anywidget  # noqa: E402


class AnsweringWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """A request `{"id", "do": "x", ...}` calls `_do_x(...)`. A refusal goes back as its message."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._answer)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        arguments = {name: value for name, value in request.items() if name not in ("id", "do")}
        try:
            self.send({"id": request["id"], "answer": getattr(self, f"_do_{request['do']}")(**arguments)})
        except ClueError as error:
            self.send({"id": request["id"], "error": str(error)})
