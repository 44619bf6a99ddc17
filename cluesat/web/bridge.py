"""The bridge turns a JSON request into its JSON answer, both for the local server and for Python in a browser.

Advice and the lab each have a router of their own, so that slow work never delays a tap. A change leaves a receipt in a
file, so that a request which is sent again is not carried out twice, even by a new server or another tab.
"""

import json
import traceback
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from cluesat.apps.home import DECKS_FILE, GameFolder
from cluesat.apps.sessions import OPEN, Request, Router
from cluesat.apps.shelf import PRIVATE_FOLDER, Shelf
from cluesat.display.web import Answer, answer_to, in_a_players_words
from cluesat.errors import ClueError
from cluesat.notation.json_file import convert, plain_values

RECEIPTS_FILE = ".receipts"
MOST_RECEIPTS = 50
LAB_PAGES = ("explore", "watch", "puzzle", "compare")
FAULT = "cluesat has met a fault of its own. Your game is as it was last saved."


class Receipts:
    """The ids of the last few changes, each with the parts of its answer that the game's file does not give."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, Answer]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, Answer])
        except (OSError, msgspec.MsgspecError):
            return {}

    def add(self, request_id: str, answer: Answer) -> None:
        """Keep a receipt. If that fails, the revision that a request names still keeps a turn from being doubled."""
        earlier = list(self.read().items())[1 - MOST_RECEIPTS :]
        receipts = {name: _only(receipt, "entry", "notes") for name, receipt in earlier}
        receipts[request_id] = _only(answer, "entry", "notes", "state")
        with suppress(OSError):
            self._path.parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
            self._path.write_text(json.dumps(receipts), encoding="ascii")


def _only(answer: Answer, *keys: str) -> Answer:
    return {key: answer[key] for key in keys if key in answer}


class Bridge:
    """Answers the requests about one folder of games. `where` tells the person where the games are saved."""

    def __init__(self, games: GameFolder, shelf: Shelf, where: str) -> None:
        self._routers = {lane: (Router(games, shelf, where), Lock()) for lane in ("taps", "aside", "lab")}
        self._receipts = Receipts(shelf.path.with_name(RECEIPTS_FILE))

    def answer(self, text: str) -> str:
        try:
            request = convert(plain_values(text, "the request"), Request, "the request")
        except ClueError as error:
            return json.dumps({"error": str(error)})
        router, lock = self._routers["lab" if request.page in LAB_PAGES else "aside" if request.aside else "taps"]
        with lock:
            return json.dumps(self._once(router, request) if request.acts else _answer(router, request))

    def _once(self, router: Router, request: Request) -> Answer:
        receipt = self._receipts.read().get(request.id)
        if receipt is not None:
            look = msgspec.structs.replace(request, command=OPEN, data=receipt.get("state"))
            return _answer(router, look) | _only(receipt, "entry", "notes")
        answer = _answer(router, request)
        if "error" not in answer and "offers" not in answer:
            self._receipts.add(request.id, answer)
        return answer


def _answer(router: Router, request: Request) -> Answer:
    try:
        reply, revision = router.take(request)
        answer = answer_to(reply) | {"revision": revision}
        return in_a_players_words(answer) if request.page in ("table", "practice") else answer
    except Exception:  # Without an answer, the page would think that the server had stopped, and retry for ever.
        traceback.print_exc()
        return {"error": FAULT}


def own_folder(folder: Path, where: str) -> Bridge:
    """Return the bridge for a folder that holds its own themed decks beside its games."""
    return Bridge(GameFolder(folder), Shelf(folder / DECKS_FILE), where)


def in_a_browser(folder: str) -> Bridge:
    """Return the bridge that `assets/worker.js` uses. The worker copies `folder` to and from IndexedDB."""
    return own_folder(Path(folder), "in this browser alone")
