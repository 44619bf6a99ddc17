"""What the Jupyter widgets share: a script that sends commands, and an app that takes them."""

from typing import Any

from cluesat.apps.replies import App, Refusal, Reply
from cluesat.errors import ClueError
from cluesat.extras import need

need("widgets", "A widget")

import anywidget  # noqa: E402


class AppWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """Carries each `{"id", "command"}` to an app, and sends back what `_draw` makes of the reply, or its refusal."""

    def __init__(self, app: App, **traits: Any) -> None:
        super().__init__(**traits)
        self._take = app.take
        self.on_msg(self._answer)

    def _draw(self, reply: Reply) -> object:
        raise NotImplementedError

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        try:
            reply = self._take(request["command"])
        except ClueError as error:
            reply = Reply((Refusal(str(error)),))
        refusals = [part.message for part in reply.parts if isinstance(part, Refusal)]
        if refusals:
            self.send({"id": request["id"], "error": "\n".join(refusals)})
        else:
            self.send({"id": request["id"], "answer": self._draw(reply)})
