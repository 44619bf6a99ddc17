"""The bridge turns a JSON request into its JSON answer, both for the local server and for Python in a browser.

Slow requests that change nothing, such as those for advice, go to a second router so that they do not delay a tap.
The last few answers are remembered, so that a request which is sent again is not carried out twice.
"""

import json
import traceback
from pathlib import Path
from threading import Lock

from cluesat.apps.home import DECKS_FILE, GameFolder
from cluesat.apps.sessions import Request, Router
from cluesat.apps.shelf import Shelf
from cluesat.display.web import answer_to
from cluesat.errors import ClueError
from cluesat.notation.json_file import convert, plain_values

MOST_REMEMBERED = 16
FAULT = "cluesat has met a fault of its own. Your game is as it was last saved."


class Bridge:
    """Answers the requests about one folder of games. `where` tells the person where the games are saved."""

    def __init__(self, games: GameFolder, shelf: Shelf, where: str) -> None:
        self._routers = {aside: (Router(games, shelf, where), Lock()) for aside in (False, True)}
        self._answered: dict[str, str] = {}
        """The last few answers, by the id of each request."""

    def answer(self, text: str) -> str:
        try:
            request = convert(plain_values(text, "the request"), Request, "the request")
        except ClueError as error:
            return json.dumps({"error": str(error)})
        router, lock = self._routers[request.aside]
        with lock:
            if request.aside:
                return _answer(router, request)
            if request.id not in self._answered:
                self._answered[request.id] = _answer(router, request)
            if len(self._answered) > MOST_REMEMBERED:
                del self._answered[next(iter(self._answered))]
            return self._answered[request.id]

    def forget(self) -> None:
        """Forget the answers given. The worker calls this if the browser's store failed to keep a change."""
        self._answered.clear()


def _answer(router: Router, request: Request) -> str:
    try:
        reply, revision = router.take(request)
        return json.dumps(answer_to(reply) | {"revision": revision})
    except Exception:  # Without an answer, the page would think that the server had stopped, and retry for ever.
        traceback.print_exc()
        return json.dumps({"error": FAULT})


def in_a_browser(folder: str) -> Bridge:
    """Return the bridge that `assets/worker.js` uses. The worker copies `folder` to and from IndexedDB."""
    where = "in this browser alone. Export those that you want to keep"
    return Bridge(GameFolder(Path(folder)), Shelf(Path(folder, DECKS_FILE)), where)
