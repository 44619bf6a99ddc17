"""Practice: each line is one action, or a look at the game. The rules are all the game's."""

from dataclasses import replace

from cluesat.apps.practice.game import PracticeGame
from cluesat.apps.practice.hints import hint_for
from cluesat.apps.practice.screen import BoardView, log_of, screen_of, usual_action
from cluesat.apps.replies import Command, Prompt, Refusal, Reply, by_name, first_word, help_for
from cluesat.apps.sheet import reason_for, sheet_of
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.errors import ClueError, InputError
from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action
from cluesat.model.board import Spot
from cluesat.model.deck import Trio
from cluesat.model.play import PASSAGE, ROLL
from cluesat.notation.board import the_board, typed_spot
from cluesat.notation.checks import Scene, as_trio
from cluesat.notation.names import Lexicon, card_lexicon, names_of
from cluesat.notation.speech import cards_in, cell_in
from cluesat.notation.storage import ChangedOnDisk

RECALLED_ENTRIES = 6
"""How much of the log counts as news when a game is resumed."""
WAIT = "wait"


class Practice:
    """One sitting with one game. `take` raises ChangedOnDisk, since the sitting cannot then go on."""

    def __init__(self, game: PracticeGame, advising: bool = False) -> None:
        """If `advising`, each screen comes with its hint."""
        self._advising = advising
        self._game = game
        self._names = names_of(game.state.history.table)
        self._deck = self._names.table.deck
        self._news_from = max(0, len(log_of(game).entries) - RECALLED_ENTRIES)
        commands = [
            Command("roll", "throw the two dice", lambda text: self._act(Action(ROLL))),
            Command("go SPOT", "move to a room, or a square such as H18; go can be left out", self._go),
            Command("toward ROOM", "move as near to a room as the roll allows", self._toward),
            Command(
                "passage",
                "in place of a roll, from one corner room to the opposite",
                lambda text: self._act(Action(PASSAGE)),
            ),
            Command("ask SUSPECT WEAPON", "make a suggestion in your room", self._ask),
            Command("show CARD", "choose which card to show", self._show),
            Command("accuse SUSPECT WEAPON ROOM", "once in a game, from anywhere", self._accuse),
            Command("end", "end your turn", lambda text: self._act(Action(END))),
            Command("board", "or b: the board; () marks the squares in reach", self._board),
            Command("hint", "or h: what to do now, and why", lambda text: self._reply(hint_for(game))),
            Command("notes", "or n: your notebook, with its open clues", self._sheet),
            Command("why CARD [PLACE]", "the reason for a mark", self._why),
            Command("list", "or l: the game so far", lambda text: self._reply(log_of(game))),
            Command("help", "or ?: this list", self._help),
            Command("quit", "stop; the same file resumes with the same dice", lambda text: Reply(())),
        ]
        self._commands = by_name(commands)
        self._follow_ups = {WAIT: self._wait, "propose": self._propose, "confirm": self._confirm}
        """What a screen sends because a reply told it to. A person need not know them."""

    @property
    def notebook(self) -> Notebook:
        return self._game.notebook

    def opening(self) -> Reply:
        return self._screen()

    def take(self, line: str) -> Reply:
        usual = WAIT if self._game.waiting else usual_action(self._game)
        name, rest = first_word(line.strip() or usual or "", suggest="ask", move="go", h="hint", b="board")
        try:
            if not name:
                return self._screen()
            if name in self._follow_ups:
                return self._follow_ups[name](rest)
            commands = Lexicon("command", list(self._commands))
            if not commands.fitting(name) and _is_a_spot(line):
                return self._go(line)
            return self._commands[commands.find_typed(name)].run(rest)
        except ChangedOnDisk:
            raise
        except ClueError as error:
            return self._reply(Refusal(str(error)))

    def _reply(self, *parts: object) -> Reply:
        return Reply(parts, Prompt(f"{self._game.me}> ", (*self._deck.cards, *self._commands)))

    def _screen(self) -> Reply:
        game = self._game
        screen = screen_of(game, self._news_from)
        if screen.over:
            return Reply((screen, game.review()))
        if screen.waiting:
            return Reply((screen,), then=WAIT)
        return self._reply(replace(screen, hint=hint_for(game)) if self._advising else screen)

    def _act(self, action: Action) -> Reply:
        told = len(log_of(self._game).entries)
        self._game.act(action)
        self._news_from = told
        return self._screen()

    def _wait(self, text: str) -> Reply:
        self._game.advance()
        return self._screen()

    def _go(self, text: str) -> Reply:
        self._game.check(MOVE)
        return self._act(Action(MOVE, to=typed_spot(text)))

    def _toward(self, text: str) -> Reply:
        self._game.check(MOVE)
        board = the_board()
        target = typed_spot(text)

        def remoteness(spot: Spot) -> tuple[bool, int]:
            another_room = spot != target and spot in board.rooms
            return another_room, board.distances(target)[spot]

        return self._act(Action(MOVE, to=min(self._game.state.turn.reach or (), key=remoteness)))

    def _ask(self, text: str) -> Reply:
        self._game.check(ASK)
        cards = cards_in(text, self._deck, counts=[2])
        if set(cards).isdisjoint(self._deck.rooms):
            cards.append(self._game.state.tokens[self._game.me])
        return self._act(Action(ASK, as_trio(cards, self._deck)))

    def _show(self, text: str) -> Reply:
        self._game.check(SHOW)
        fitting = Lexicon("card", self._game.choices).fitting(text)
        return self._act(
            Action(SHOW, card=fitting[0] if len(fitting) == 1 else card_lexicon(self._deck).find_typed(text))
        )

    def _accuse(self, text: str) -> Reply:
        self._game.check(ACCUSE)
        if text:
            return self._propose(text)
        return Reply((), Prompt("The suspect, weapon and room: ", self._deck.cards, start="propose "))

    def _propose(self, text: str) -> Reply:
        cards = ", ".join(self._trio(text))
        return Reply((), Prompt(f"Accuse {cards}? If it is wrong you are out [yes/no]: ", start=f"confirm {cards}; "))

    def _confirm(self, text: str) -> Reply:
        cards, _, answer = text.partition(";")
        if answer.strip().lower() in ("y", "yes"):
            return self._act(Action(ACCUSE, self._trio(cards)))
        return self._reply()

    def _trio(self, text: str) -> Trio:
        return as_trio(cards_in(text, self._deck, counts=[3]), self._deck)

    def _board(self, text: str) -> Reply:
        return self._reply(BoardView(screen_of(self._game, self._news_from)))

    def _sheet(self, text: str) -> Reply:
        return self._reply(sheet_of(self.notebook))

    def _why(self, text: str) -> Reply:
        card, place = cell_in(text, Scene(self._names, self._game.me))
        notebook = self.notebook
        if notebook[card, place].value == "unknown":
            notebook = perfected(notebook)
        return self._reply(reason_for(notebook, card, place))

    def _help(self, text: str) -> Reply:
        return self._reply(help_for(self._commands, [("Enter", "roll, or end your turn")]))


def _is_a_spot(line: str) -> bool:
    try:
        typed_spot(line.strip())
    except InputError:
        return False
    return True
