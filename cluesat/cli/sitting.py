"""A practice game at the keyboard: each line is one action, and the game itself holds the rules."""

from rich.table import Table

from cluesat.apps.practice.game import Practice
from cluesat.cli.common import console, show, show_tables
from cluesat.cli.prompting import Prompter, command_word, commands_of, help_table
from cluesat.deduction.explain.why import why
from cluesat.deduction.notebook import perfected
from cluesat.display.practice.terminal import practice_screen
from cluesat.display.practice.words import hint_tables, log, review_tables, status
from cluesat.display.terminal.look import CLUE_STYLE, plain
from cluesat.display.terminal.notebook import notebook_screen
from cluesat.display.terminal.why import explanation_screen
from cluesat.errors import ClueError
from cluesat.model.words import listed
from cluesat.notation.board import read_spot, the_board
from cluesat.notation.checking import in_order
from cluesat.notation.files import source_of
from cluesat.notation.journal import ChangedOnDisk
from cluesat.notation.lines import read_cell
from cluesat.notation.names import Lexicon, names_of
from cluesat.notation.phrases import read_cards
from cluesat.notation.tokens import words_of

TO_TYPE = {
    "roll": "roll",
    "passage": "passage",
    "move": "go ROOM or SQUARE, toward ROOM",
    "ask": "ask SUSPECT WEAPON",
    "show": "show CARD",
    "accuse": "accuse",
    "end": "end",
}


class Sitting:
    def __init__(self, game: Practice, file: str, prompter: Prompter) -> None:
        self.game, self.file, self.prompter = game, file, prompter
        self.names, self.commands = names_of(game.notebook.game.table), commands_of(self)
        self._news = max(0, len(log(game)) - 6)
        """Where the log's unread lines start."""

    def run(self) -> None:
        console().print(plain(f"This game is saved in {source_of(self.file)} after every action. Type help for help."))
        self._go_on()
        while not self.game.over:
            line = self.prompter.ask(f"{self.game.me}> ", [*self.names.table.deck.cards, *self.commands])
            try:
                self._take(line)
            except ChangedOnDisk:
                raise
            except ClueError as error:
                self.prompter.refuse(error)
        console().print()
        show_tables(review_tables(self.game.review()))

    def _default(self) -> str | None:
        """What Enter does. It never passes up a suggestion."""
        legal = self.game.legal
        return next((kind for kind in ("roll", "end") if kind in legal and "ask" not in legal), None)

    def _take(self, line: str) -> None:
        first, _, rest = (line or self._default() or "").partition(" ")
        if first:
            self.commands[Lexicon("command", list(self.commands)).find(command_word(first, suggest="ask"))](
                rest.strip()
            )

    def _act(self, kind: str, *what: str) -> None:
        self.game.act(kind, *what)
        self._go_on()

    def _go_on(self) -> None:
        game = self.game
        while game.waiting:
            game.advance()
        show(lambda look: practice_screen(game, look))
        lines = log(game)
        self._tell(lines[self._news :])
        self._news = len(lines)
        console().print(plain(status(game), "bold yellow"))
        if not game.over:
            options = [TO_TYPE[kind] + " (Enter)" * (kind == self._default()) for kind in game.legal]
            console().print(plain(f"Type {listed([*options, 'hint'], 'or')}.", "dim"))

    def _tell(self, lines: list[tuple[str, str]]) -> None:
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right", style=CLUE_STYLE, min_width=2)
        for number, line in lines:
            table.add_row(number, plain(line))
        if lines:
            console().print(table)

    def do_roll(self, text: str) -> None:
        """roll: throw the two dice"""
        self._act("roll")

    def do_go(self, text: str) -> None:
        """go SPOT: move to a room, or to a square such as H18; () marks those in reach"""
        self.game.check("move")
        self._act("move", read_spot(text))

    def do_toward(self, text: str) -> None:
        """toward ROOM: move as near to a room as the roll allows"""
        self.game.check("move")
        board, target = the_board(), read_spot(text)
        self._act(
            "move",
            min(
                self.game.scene.reach or (),
                key=lambda s: (s != target and s in board.rooms, board.distances(target)[s]),
            ),
        )

    def do_passage(self, text: str) -> None:
        """passage: in place of a roll, go between Kitchen and Study, or Conservatory and Lounge"""
        self._act("passage")

    def do_ask(self, text: str) -> None:
        """ask SUSPECT WEAPON: make a suggestion in your room"""
        self.game.check("ask")
        cards, deck = read_cards(words_of(text), self.names.cards, 2), self.names.table.deck
        room = [] if set(cards) & set(deck.rooms) else [self.game.scene.room or ""]
        self._act("ask", *in_order(cards + room, deck))

    def do_show(self, text: str) -> None:
        """show CARD: choose which card to show"""
        self.game.check("show")
        fitting = Lexicon("card", self.game.scene.choices).fits(text)
        self._act("show", fitting[0] if len(fitting) == 1 else self.names.cards.find(text))

    def do_accuse(self, text: str) -> None:
        """accuse SUSPECT WEAPON ROOM: once in a game, from anywhere"""
        self.game.check("accuse")
        typed = text or self.prompter.ask("The suspect, weapon and room: ", self.names.table.deck.cards)
        cards = in_order(read_cards(words_of(typed), self.names.cards, 3), self.names.table.deck)
        if self.prompter.ask(f"Accuse {', '.join(cards)}? If it is wrong you are out [yes/no]: ").lower() in (
            "y",
            "yes",
        ):
            self._act("accuse", *cards)

    def do_end(self, text: str) -> None:
        """end: end your turn"""
        self._act("end")

    def do_hint(self, text: str) -> None:
        """hint: what to do now"""
        show_tables(hint_tables(self.game))

    def do_notes(self, text: str) -> None:
        """notes: your whole notebook, with its open clues"""
        show(lambda look: notebook_screen(self.game.notebook, look))

    def do_why(self, text: str) -> None:
        """why CARD PLACE: the reason for a mark; the place is the envelope unless given"""
        notebook, cell = self.game.notebook, read_cell(text, self.names)
        reason = why(perfected(notebook) if notebook[cell].value == "unknown" else notebook, *cell)
        console().print(explanation_screen(reason, notebook.game))

    def do_list(self, text: str) -> None:
        """list: the game so far"""
        self._tell(log(self.game))

    def do_help(self, text: str) -> None:
        """help: this list"""
        console().print(help_table(self.commands, [("Enter", "roll, or end your turn")]))

    def do_quit(self, text: str) -> None:
        """quit: stop; the same file resumes with the same dice"""
        raise EOFError
