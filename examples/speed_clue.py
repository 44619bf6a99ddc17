"""A player that runs a bot of the Speed Clue contest (sadakatsu/SpeedClueContest), which talks over a local socket.

Try it: cluesat bench --levels 'examples/speed_clue.py(command="java -jar Bot.jar")' --against smart-exact

The bot is started as `COMMAND NAME PORT`, connects to that port of 127.0.0.1, and is kept for later games. Messages
have no terminator, so each waits for its reply. The contest has the classic cards, three to six players and no board.
"""

import atexit
import shlex
import socket
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

import cluesat

CLASSIC = cluesat.Notebook.new(["A", "B"]).deck
CODES = {card: card.removeprefix("Lead ")[:2] for card in CLASSIC.cards}
CARDS = {code.lower(): card for card, code in CODES.items()}
NAME = "bot"
SECONDS = 30
"""How long a bot may take to connect, or to reply."""


class Connection:
    """A running bot, and its socket."""

    def __init__(self, command: str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  It lives as long as the bot.
        self._socket: socket.socket | None = None
        with socket.create_server(("127.0.0.1", 0)) as listener:
            words = [*shlex.split(command), NAME, str(listener.getsockname()[1])]
            self._process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=self._errors, stderr=self._errors)
            atexit.register(self.close)
            listener.settimeout(0.1)
            deadline = monotonic() + SECONDS
            while self._socket is None and self._process.poll() is None and monotonic() < deadline:
                with suppress(TimeoutError):
                    self._socket, _ = listener.accept()
        self.say("", f"{NAME} alive")

    def say(self, message: str, *starts: str) -> list[str]:
        """Send a message, and return the words of the reply, which must begin in one of these ways."""
        try:
            if self._socket is None:
                raise ConnectionError("the bot did not connect")
            self._socket.settimeout(SECONDS)
            self._socket.sendall(message.encode())
            reply = ""
            while not reply:  # The line end of the last reply may come by itself.
                received = self._socket.recv(4096)
                if not received:
                    raise ConnectionError("the bot hung up")
                reply = received.decode(errors="replace").replace("\0", " ").strip().lower()
            if not reply.startswith(starts):
                raise ConnectionError(f"the bot replied {reply!r:.100}")
        except BaseException as error:
            tail = self.kill()
            if isinstance(error, OSError):
                raise ConnectionError(
                    f"after {message or 'its start'!r}: {error}. Its output ended: {tail!r}"
                ) from None
            raise
        return reply.split()

    def close(self) -> None:
        with suppress(ConnectionError):
            self.say("done", "dead")
            self.kill()

    def kill(self) -> str:
        """End the bot, and return the end of what it printed."""
        atexit.unregister(self.close)
        self._process.kill()
        self._process.wait()
        if self._socket:
            self._socket.close()
        with self._errors:
            self._errors.seek(max(0, self._errors.seek(0, 2) - 500))
            return self._errors.read().decode(errors="replace")


_idle = defaultdict[str, list[Connection]](list)


def codes(cards: Sequence[str]) -> str:
    return " ".join(CODES[card] for card in cards)


class SpeedClue(cluesat.Player):
    """A seat that a contest's bot plays. It is told of the latest events before each of its decisions."""

    level = "basic"

    def __init__(self, command: str) -> None:
        self.command = command
        self._bot: Connection | None = None
        self._told = 0

    def start(self, seat: cluesat.Seat) -> None:
        table = seat.notebook.table
        is_usual = (table.questions, table.answering, table.dummies) == (None, "first", ())
        if table.deck.categories != CLASSIC.categories or not is_usual or seat.tokens or len(table.players) > 6:
            raise ValueError("the contest has the classic cards and rules, at most six players, and no board")
        self._told = 0

    def _say(self, seat: cluesat.Seat, message: str, *starts: str) -> list[str]:
        """Bring the bot up to date, and send it a message. After a fault, a new bot is told the whole game."""
        players = seat.notebook.players
        bot, self._bot = self._bot, None
        if bot is None:
            bot = _idle[self.command].pop() if _idle[self.command] else Connection(self.command)
            bot.say(f"reset {len(players)} {players.index(seat.name)} {codes(seat.hand)}", "ok")
            self._told = 0
        for event in seat.notebook.events[self._told :]:
            if isinstance(event, cluesat.Suggestion):
                shown = [answer for answer in event.answers if answer.shows and answer.player]
                shower = players.index(shown[0].player) if shown else "-"
                card = codes([answer.card for answer in shown if answer.card])
                bot.say(f"suggestion {players.index(event.by)} {codes(event.caught)} {shower} {card}".strip(), "ok")
            elif isinstance(event, cluesat.Accusation) and event.all_caught:
                verdict = "+" if event.correct else "-"
                bot.say(f"accusation {players.index(event.by)} {codes(event.caught)} {verdict}", "ok")
        self._told = seat.notebook.turn
        reply = bot.say(message, *starts) if message else []
        self._bot = bot
        return [CARDS.get(word, word) for word in reply[1:]]

    def ask(self, seat: cluesat.Seat) -> Sequence[str]:
        return self._say(seat, "suggest", "suggest")

    def show(self, seat: cluesat.Seat, asker: str, cards: Sequence[str]) -> str:
        question = f"disprove {seat.notebook.players.index(asker)} {codes(seat.asked)}"
        return " ".join(self._say(seat, question, "show"))

    def accuse(self, seat: cluesat.Seat) -> Sequence[str] | None:
        return (self._say(seat, "accuse", "accuse", "-") or None) if seat.ending else None

    def end(self, seat: cluesat.Seat, state: cluesat.State) -> None:
        self._say(seat, "")
        if self._bot:
            _idle[self.command].append(self._bot)
            self._bot = None
