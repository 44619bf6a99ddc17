"""The companion: each line is an event to record, or a command."""

from cluesat.apps.companion.notes import Notes
from cluesat.apps.companion.screen import News, overview_of
from cluesat.apps.replies import (
    Caution,
    Command,
    Draft,
    Prompt,
    Refusal,
    Remark,
    Reply,
    by_name,
    check_line,
    first_word,
    help_for,
)
from cluesat.apps.sheet import chances_of, listing_of, reason_for, sheet_of
from cluesat.counting.odds import Odds
from cluesat.errors import ClueError, Contradiction, InputError, located
from cluesat.model.board import Standing
from cluesat.model.words import counted, is_number, listed, quoted
from cluesat.notation.board import read_standing
from cluesat.notation.files import source_of
from cluesat.notation.journal import ChangedOnDisk, Journal
from cluesat.notation.lines import read_cell, read_event
from cluesat.notation.names import Lexicon, card_among
from cluesat.notation.tokens import REPLIES, VERBS, comment_of, words_of, written
from cluesat.strategy.adviser import advise


class Companion:
    """One sitting with one file."""

    def __init__(self, journal: Journal) -> None:
        self._notes = Notes(journal)
        self._room: str | None = None
        self._held = ""
        """A line that went against an earlier event, to be offered again once that is corrected."""
        commands = [
            Command("why CARD PLACE", "the reason for a mark; the place is the envelope unless given", self._why),
            Command("room NAME", "advise only questions in this room; room alone lifts that", self._choose_room),
            Command("hint", "the advice, with the figures behind it", self._hint),
            Command("at SPOT [ROLL]", "where to go; add summoned, or blocked and other tokens' squares", self._at),
            Command("odds", "the chance of every cell", self._odds),
            Command("notes", "the notebook, with its open clues", self._sheet),
            Command("list", "the events so far", self._list),
            Command("edit N LINE", "correct an event; edit N alone brings up its line", self._edit),
            Command("insert N LINE", "add an event that you missed, before event N", self._insert),
            Command("delete N", "remove an event", self._delete),
            Command("undo", "take back the last change", self._undo),
            Command("redo", "put it back", self._redo),
            Command("help", "this list", self._help),
            Command("quit", "stop; everything is already saved", lambda text: Reply(())),
        ]
        self._commands = by_name(commands)

    def opening(self) -> Reply:
        source = source_of(self._notes.journal.path)
        news = f"{source} has {counted(self._notes.events, 'event')}. Type what happens, or help."
        return self._changed("File", news, *self._warnings())

    def take(self, line: str) -> Reply:
        line = line.strip()
        try:
            return self._carry_out(line)
        except ChangedOnDisk as error:
            return self._reply(*self._caught_up(), Refusal(str(error)), Draft(line))
        except Contradiction as error:
            return self._reply(Refusal(str(error)))
        except ClueError as error:
            return self._reply(Refusal(str(error)), Draft(line))

    def _carry_out(self, line: str) -> Reply:
        check_line(line)
        name, rest = first_word(line, suggest="hint")
        if name in self._commands and not self._is_a_players_line(line):
            return self._commands[name].run(rest)
        words = words_of(line)
        if len(words) == 1:
            raise Lexicon("command", list(self._commands)).refusal(words[0], starts=False)
        if words:
            return self._record(line)
        if line:
            self._notes.add_comment(line)
        return self._reply(*self._dropped_comment(line))

    def _warnings(self) -> list[Caution]:
        return [Caution(warning) for warning in self._notes.notebook.game.warnings]

    def _dropped_comment(self, line: str) -> list[Caution]:
        journal = self._notes.journal
        if not (journal.is_json and comment_of(line)):
            return []
        return [Caution(f"the comment was dropped: {source_of(journal.path)} is JSON, which holds none")]

    def _is_a_players_line(self, line: str) -> bool:
        """A player may have the name of a command."""
        names = self._notes.names
        if not names.players.fits(line.partition(" ")[0], starts=False):
            return False
        try:
            read_event(line, names)
        except InputError:
            return False
        return True

    def _caught_up(self) -> tuple[object, ...]:
        try:
            self._notes.read_again()
        except ClueError as unreadable:
            return (Refusal(str(unreadable)),)
        news = f"was read again, and now has {counted(self._notes.events, 'event')}."
        return self._changed("File", news, *self._warnings()).parts

    def _reply(self, *parts: object) -> Reply:
        notebook = self._notes.notebook
        names = map(written, notebook.deck.cards + notebook.places)
        words = (*names, *sorted(VERBS | REPLIES), *self._commands)
        return Reply(parts, Prompt(f"{self._notes.events + 1}> ", words))

    def _changed(self, label: str, news: str, *more: object) -> Reply:
        return self._reply(overview_of(self._notes.notebook, self._room), News(label, news), *more)

    # Commands that change the file.

    def _record(self, line: str) -> Reply:
        number = self._notes.events + 1
        try:
            self._notes.add(line)
        except Contradiction as error:
            offer = "Nothing was recorded."
            if edits := [f"edit {cure}" for cure in error.cures if cure != number]:
                self._held = line
                offer += f" If the mistake is in an earlier event, type {listed(edits, 'or')}."
            return self._reply(Refusal(f"{error}\n{offer}"))
        self._held = ""
        return self._written(number, line)

    def _edit(self, text: str) -> Reply:
        number, line = self._numbered(text)
        if not line:
            draft = f"edit {number} {self._notes.notebook.line(number)}"
            return self._reply(Draft(draft, plain_note=f"Correct this and type it: {draft}"))
        self._notes.replace(number, line)
        return self._written(number, line, *self._held_line())

    def _insert(self, text: str) -> Reply:
        number, line = self._numbered(text)
        self._notes.insert(number, line)
        return self._written(number, line)

    def _delete(self, text: str) -> Reply:
        number, rest = self._numbered(text)
        if rest:
            raise InputError("delete takes one event")
        line = self._notes.notebook.line(number)
        self._notes.remove(number)
        return self._changed(f"Event {number}", f"is deleted: {line}", *self._held_line())

    def _undo(self, text: str) -> Reply:
        self._notes.undo()
        return self._changed("Undone", self._last_event())

    def _redo(self, text: str) -> Reply:
        self._notes.redo()
        return self._changed("Redone", self._last_event())

    def _written(self, number: int, typed: str, *more: object) -> Reply:
        return self._changed(f"Event {number}", self._notes.notebook.line(number), *self._dropped_comment(typed), *more)

    def _numbered(self, text: str) -> tuple[int, str]:
        """The event's number that starts some text, and the rest."""
        number, _, rest = text.partition(" ")
        if not (is_number(number) and 1 <= int(number) <= self._notes.events):
            raise InputError(f"no event {quoted(number)}: the game has {counted(self._notes.events, 'event')}")
        return int(number), rest.strip()

    def _held_line(self) -> list[Draft]:
        if not self._held:
            return []
        line, self._held = self._held, ""
        which = f"the line that was refused: {line}"
        return [Draft(line, editable_note=f"Press Enter to record {which}", plain_note=f"Type again {which}")]

    def _last_event(self) -> str:
        last = self._notes.events
        return (
            f"The last event is now {last}: {self._notes.notebook.line(last)}" if last else "There are no events now."
        )

    # Commands that only look.

    def _why(self, text: str) -> Reply:
        card, place = read_cell(text, self._notes.names)
        return self._reply(reason_for(self._notes.notebook, card, place))

    def _choose_room(self, text: str) -> Reply:
        self._room = card_among(self._notes.notebook.deck, 2, text) if text else None
        return self._changed("Room", self._room or "any")

    def _hint(self, text: str) -> Reply:
        return self._reply(advise(Odds(self._notes.notebook), text or self._room))

    def _at(self, text: str) -> Reply:
        standing = _read_standing(text)
        return self._reply(advise(Odds(self._notes.notebook), top=3, standing=standing))

    def _odds(self, text: str) -> Reply:
        return self._reply(chances_of(Odds(self._notes.notebook)))

    def _sheet(self, text: str) -> Reply:
        return self._reply(sheet_of(self._notes.notebook))

    def _list(self, text: str) -> Reply:
        if not self._notes.events:
            return self._reply(Remark("No events yet."))
        return self._reply(listing_of(self._notes.notebook.game, range(1, self._notes.events + 1)))

    def _help(self, text: str) -> Reply:
        notebook = self._notes.notebook
        first, second, *_ = map(written, notebook.players)
        suspect, weapon, room = (written(cards[-1]) for cards in notebook.deck.categories)
        cards = f"{suspect} {weapon} {room}"
        examples = [
            (f"{first} {cards} {second}", "who asked, the cards, who showed"),
            (f"{first} {cards} {second} {weapon}", "and the card, if you saw it"),
            (f"{first} {cards} -", "nobody showed"),
            (f"{first} accuses {cards}; wrong", "a wrong accusation"),
            (f"{second} has {suspect}", "also lacks, and has one of"),
        ]
        return self._reply(help_for(self._commands, examples))


def _read_standing(text: str) -> Standing:
    words = text.lower().replace(",", " ").split()
    summoned = "summoned" in words
    own, _, others = " ".join(word for word in words if word != "summoned").partition("blocked")
    spot = own.split()
    roll = int(spot.pop()) if spot and is_number(spot[-1]) else None
    with located("at SPOT [ROLL] [summoned] [blocked SQUARES]"):
        return read_standing(" ".join(spot), roll, others.split(), summoned)
