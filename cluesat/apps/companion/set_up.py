"""The questions that start a game at a real table."""

from cluesat.apps.replies import Caution, Draft, Prompt, Refusal, Remark, Reply
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import ClueError, InputError
from cluesat.model.game import Game
from cluesat.model.table import Table
from cluesat.notation.editions import editions
from cluesat.notation.names import names_of
from cluesat.notation.text import header_line, read_header, read_table
from cluesat.notation.tokens import comment_of, written


class TableSetUp:
    """Each answer is one line of the file's header. Header lines themselves, such as `piles: Table 4`, work too."""

    def __init__(self) -> None:
        self.game: Game | None = None
        """The set-up, once it is whole."""
        self._header: dict[str, str] = {}
        self._table: Table | None = None
        self._pending = ["players", "edition", "piles", "hands", "me", "hand"]

    def opening(self) -> Reply:
        return self._asking(Remark("A new game. Enter takes the answer in brackets, and Tab completes names."))

    def take(self, line: str) -> Reply:
        answer = line.strip()
        if answer.lower() == "quit":
            return Reply(())
        try:
            self._note(*header_line(answer) or (self._pending[0], answer))
        except ClueError as error:
            if isinstance(error, InputError) and error.field == "size":
                self._pending = ["hands", "hand"]
                return self._asking(Refusal(str(error)), Remark("Correct the hand sizes, or press Enter to keep them."))
            return self._asking(Refusal(str(error)), Draft(answer))
        cautions = (Caution("the comment was dropped: the set-up keeps none"),) if comment_of(answer) else ()
        return Reply(cautions) if self.game else self._asking(*cautions)

    def _note(self, name: str, value: str) -> None:
        if self._table and name == "hands" and value.strip() == "?":
            value = ", ".join("?" for _ in self._table.players)
        header = self._header | {name: value} if value else self._header
        table = read_table(header) if "players" in header or name == "players" else None
        if table and name == "me" and value:
            header["me"] = written(names_of(table).players.find(value.strip(' "')))
        elif name in ("me", "hand"):
            game = read_header(header)
            check_fits(game)
            self.game = game
        self._header = header
        self._table = table
        self._pending = [question for question in self._pending if question != name]

    def _asking(self, *parts: object) -> Reply:
        table = self._table
        if table is None:
            return Reply(parts, Prompt("Players, clockwise: "))
        if self._pending[0] == "piles" and len(table.players) > 2:
            self._pending.pop(0)
        sizes = ", ".join("?" if size is None else str(size) for size in table.sizes)
        prompts = {
            "edition": Prompt("Edition [classic]: ", tuple(editions())),
            "piles": Prompt("Face-down cards, as in Table 4 [none]: "),
            "hands": Prompt(f"Their hand sizes, ? if not known [{sizes}]: "),
            "me": Prompt("Which one are you [a spectator]: ", tuple(map(written, table.players))),
            "hand": Prompt("Your cards: ", tuple(map(written, table.deck.cards))),
        }
        return Reply(parts, prompts[self._pending[0]])
