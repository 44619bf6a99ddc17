"""What the Jupyter widgets share: a component that sends commands, and an app that takes them."""

from contextlib import suppress
from typing import Any

from cluesat.apps.replies import App, Refusal, Reply
from cluesat.display.html.markup import asset
from cluesat.display.web.answers import Answer, answer_to
from cluesat.errors import ClueError
from cluesat.extras import need

need("widgets", "A widget")

import anywidget  # noqa: E402


def styles(own: str) -> str:
    return "".join(map(asset, ("base.css", "sheet.css", "controls.css", own)))


class AppWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """Carries each `{"id", "command"}` to an app, and sends back the answer.

    Jupyter keeps a widget alive for as long as its channel is open. So that is opened only when the widget is shown,
    and closed when its last view has gone.
    """

    _is_wanted = False

    def __init__(self, app: App, **traits: Any) -> None:
        super().__init__(**traits)
        self._take = app.take
        self.on_msg(self._on_message)

    def open(self) -> None:
        if self._is_wanted:
            super().open()

    @property
    def model_id(self) -> str:
        self._is_wanted = True
        self.open()
        return str(self.comm.comm_id)

    def _share(self, answer: Answer) -> None:
        """Put in a trait whatever every view of the widget must show."""
        raise NotImplementedError

    def _let_go(self) -> None:
        """Close the channel, but leave the widget fit to be shown again on a new one."""
        self.close()
        self._model_id = None
        with suppress(AttributeError):
            del self._repr_mimebundle_

    def _on_message(self, _: object, request: dict[str, Any], buffers: object) -> None:
        if request.get("unseen"):
            self._let_go()
            return
        answer = answer_to(Reply((Refusal("Python was interrupted, or met a fault. Try again"),)))
        try:
            answer = answer_to(self._take(request["command"]))
            self._share(answer)
        except ClueError as error:
            answer = answer_to(Reply((Refusal(str(error)),)))
        finally:
            self.send({"id": request["id"], "answer": answer})
