"""The companion's loop: each line is an event or a command, and every change is saved before it is shown."""

from cluesat.cli.common import console, show, show_tables
from cluesat.cli.prompting import Prompter, command_word, commands_of, help_table
from cluesat.counting.odds import Odds
from cluesat.deduction.explain.why import why
from cluesat.deduction.notebook import Notebook
from cluesat.display.tables import advice_tables
from cluesat.display.terminal.companion import companion_screen, labelled
from cluesat.display.terminal.look import plain
from cluesat.display.terminal.notebook import notebook_screen
from cluesat.display.terminal.odds import odds_screen
from cluesat.display.terminal.why import explanation_screen, numbered_events
from cluesat.errors import ClueError, Contradiction, InputError, located
from cluesat.model.words import counted, listed, quoted
from cluesat.notation.board import read_standing
from cluesat.notation.files import source_of
from cluesat.notation.journal import ChangedOnDisk, Journal
from cluesat.notation.lines import read_cell, read_event, write_event
from cluesat.notation.names import Lexicon, card_among, names_of
from cluesat.notation.tokens import REPLIES, VERBS, comment_of, words_of, written
from cluesat.strategy.advice import advise


class Companion:
    """One sitting with one file."""

    def __init__(self, journal: Journal, prompter: Prompter) -> None:
        self.journal, self.prompter = journal, prompter
        self.room: str | None = None
        self.held = ""
        """A line that went against an earlier turn, to be offered again once that is corrected."""
        self.commands = commands_of(self)
        self._load(journal.text)

    def _load(self, text: str | None) -> None:
        notebook = Notebook(self.journal.read(text or ""))
        self.journal.text, self.notebook, self.names = text, notebook, names_of(notebook.game.table)
        self.undone: list[str] = []
        self.done: list[str] = []

    def run(self) -> None:
        events = counted(self.notebook.turn, "event")
        self._redraw("File", f"{source_of(self.journal.path)} has {events}. Type a turn, or help.")
        while True:
            names = map(written, self.notebook.deck.cards + self.notebook.places)
            line = self.prompter.ask(f"{self.notebook.turn + 1}> ", [*names, *VERBS, *REPLIES, *self.commands])
            try:
                self.take(line)
            except ChangedOnDisk as error:
                self._catch_up(error, line)
            except ClueError as error:
                self.prompter.refuse(error)
                self.prompter.draft = self.prompter.draft or ("" if isinstance(error, Contradiction) else line)

    def take(self, line: str) -> None:
        first, _, rest = line.partition(" ")
        command = self.commands.get(command_word(first, suggest="hint"))
        if command and not (self.names.players.fits(first, starts=False) and self._is_event(line)):
            command(rest.strip())
        elif len(words := words_of(line)) == 1:
            raise Lexicon("command", list(self.commands)).refusal(words[0], starts=False)
        elif words:
            self._record(line)
        elif line:
            self._change(self.journal.spliced(self.notebook.turn + 1, False, comment=line))

    def _is_event(self, line: str) -> bool:
        try:
            return bool(read_event(line, self.names))
        except InputError:
            return False

    def _record(self, line: str) -> None:
        turn = self.notebook.turn + 1
        try:
            self._splice(turn, False, line)
        except Contradiction as error:
            earlier = [number for number in error.cures if number != turn]
            offer = "Nothing was recorded."
            if earlier:
                self.held = line
                offer += f" If the mistake is in an earlier turn, type {listed((f'edit {n}' for n in earlier), 'or')}."
            raise Contradiction(f"No deal fits: {str(error).partition(': no deal fits: ')[2]}\n{offer}") from None
        self.held = ""

    def _splice(self, turn: int, drop: bool, line: str | None) -> None:
        event = None if line is None else read_event(line, self.names)
        old = self._line(turn) if event is None else ""
        self._change(self.journal.spliced(turn, drop, event, comment_of(line or "")))
        self._redraw(f"Turn {turn}", self._line(turn) if event else f"is deleted: {old}")

    def _change(self, text: str) -> None:
        self.done.append(self._save(text))
        self.undone.clear()

    def _save(self, text: str) -> str:
        """Make this the file's text if some deal fits it, and return the text that it replaces."""
        notebook, before = Notebook(self.journal.read(text)), self.journal.text or ""
        self.journal.save(text)
        self.notebook = notebook
        return before

    def _catch_up(self, error: ChangedOnDisk, line: str) -> None:
        try:
            self._load(self.journal.on_disk())
            self._redraw("File", f"was read again, and now has {counted(self.notebook.turn, 'event')}.")
        except ClueError as unreadable:
            self.prompter.refuse(unreadable)
        self.prompter.refuse(error)
        self.prompter.draft = line

    def _redraw(self, label: str, news: str) -> None:
        try:
            show(lambda look: companion_screen(Odds(self.notebook), self.room, look))
        except ClueError:  # Too tangled to count, but the change is saved and the marks are exact.
            self.do_notes("")
        console().print(labelled(label + " " * (len(label) > 7), news, "yellow"))

    def _line(self, turn: int) -> str:
        return write_event(self.notebook.events[turn - 1], self.names.table)

    def _turn(self, text: str) -> tuple[int, str]:
        """The turn's number that starts some text, and the rest."""
        number, _, rest = text.partition(" ")
        if not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= self.notebook.turn):
            raise InputError(f"no turn {quoted(number)}: the game has {counted(self.notebook.turn, 'event')}")
        return int(number), rest.strip()

    def _offer_held(self) -> None:
        if self.held:
            again = "Press Enter to record" if self.prompter.interactive else "Type again"
            console().print(plain(f"{again} the line that was refused: {self.held}"))
            self.prompter.draft, self.held = self.held, ""

    def do_why(self, text: str) -> None:
        """why CARD PLACE: the reason for a mark; the place is the envelope unless given"""
        reason = why(self.notebook, *read_cell(text, self.names))
        console().print(explanation_screen(reason, self.notebook.game))

    def do_room(self, text: str) -> None:
        """room NAME: advise only questions in this room; room alone lifts that"""
        self.room = card_among(self.notebook.deck, 2, text) if text else None
        self._redraw("Room", self.room or "any")

    def do_hint(self, text: str) -> None:
        """hint: the five best questions, and EXPERT's beliefs"""
        show_tables(advice_tables(advise(Odds(self.notebook), text or self.room)))

    def do_at(self, text: str) -> None:
        """at SPOT [ROLL]: where to go; add summoned, or blocked and other tokens' squares"""
        words = text.lower().replace(",", " ").split()
        own, _, others = (part.split() for part in " ".join(w for w in words if w != "summoned").partition("blocked"))
        roll = int(own.pop()) if own and own[-1].isdecimal() and len(own[-1]) < 9 else None
        with located("at SPOT [ROLL] [summoned] [blocked SQUARES]"):
            standing = read_standing(" ".join(own), roll, others, "summoned" in words)
        show_tables(advice_tables(advise(Odds(self.notebook), top=3, standing=standing)))

    def do_odds(self, text: str) -> None:
        """odds: the chance of every cell"""
        show(lambda look: odds_screen(Odds(self.notebook), look))

    def do_notes(self, text: str) -> None:
        """notes: the notebook, with its open clues"""
        show(lambda look: notebook_screen(self.notebook, look))

    def do_list(self, text: str) -> None:
        """list: the turns so far"""
        turns = list(range(1, self.notebook.turn + 1))
        console().print(numbered_events(self.notebook.game, turns) if turns else "No turns yet.")

    def do_edit(self, text: str) -> None:
        """edit N LINE: correct a turn; edit N alone brings up its line"""
        turn, line = self._turn(text)
        if line:
            self._splice(turn, True, line)
            self._offer_held()
        else:
            self.prompter.draft = f"edit {turn} {self._line(turn)}"
            if not self.prompter.interactive:
                console().print(plain(f"Correct this and type it: {self.prompter.draft}"))

    def do_insert(self, text: str) -> None:
        """insert N LINE: add a turn that you missed, before turn N"""
        turn, line = self._turn(text)
        self._splice(turn, False, line)

    def do_delete(self, text: str) -> None:
        """delete N: remove a turn"""
        turn, rest = self._turn(text)
        if rest:
            raise InputError("delete takes one turn")
        self._splice(turn, True, None)
        self._offer_held()

    def do_undo(self, text: str) -> None:
        """undo: take back the last change"""
        if not self.done and not self.notebook.turn:
            raise InputError("there is nothing to undo")
        self.undone.append(self._save(self.done[-1] if self.done else self.journal.spliced(self.notebook.turn, True)))
        del self.done[-1:]
        self._redraw("Undone", self._last())

    def do_redo(self, text: str) -> None:
        """redo: put it back"""
        if not self.undone:
            raise InputError("there is nothing to redo")
        self.done.append(self._save(self.undone[-1]))
        self.undone.pop()
        self._redraw("Redone", self._last())

    def _last(self) -> str:
        turn = self.notebook.turn
        return f"The last turn is now {turn}: {self._line(turn)}" if turn else "There are no turns now."

    def do_help(self, text: str) -> None:
        """help: this list"""
        first, second, *_ = map(written, self.notebook.players)
        cards = [written(cards[-1]) for cards in self.notebook.deck.categories]
        asked = f"{first} {' '.join(cards)}"
        examples = [
            (f"{asked} {second}", "who asked, the cards, who showed"),
            (f"{asked} {second} {cards[1]}", "and the card, if you saw it"),
            (f"{asked} -", "nobody showed"),
            (f"{first} accuses {' '.join(cards)}; wrong", "a wrong accusation"),
            (f"{second} has {cards[0]}", "also lacks, and has one of"),
        ]
        console().print(help_table(self.commands, examples))

    def do_quit(self, text: str) -> None:
        """quit: stop; everything is already saved"""
        raise EOFError
