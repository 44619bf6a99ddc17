"""The companion keeps notes at a real table. It is the app behind `cluesat play` and the web's table page.

Each line that `Companion` takes is an event, a command, or a header line that corrects the set-up. Changes go through
the `Editor`, which saves them, and are answered with an `Overview` of the marks, the odds and the advice. A line that
no deal fits is not recorded, and corrections are offered for it.

Apart from the file, a reply depends only on the companion's `Memory`, which is plain data. A terminal leaves the memory
in the companion. A page keeps it, and any companion of the same file can `restore` it and go on.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cluesat.apps.editor import Editor, GameFile, UndoHistory
from cluesat.apps.offers import Offer, conflict_of, keyed, listed_offers, offers_for, quick_keys
from cluesat.apps.protocol import Commands, Draft, Help, Prompt, Refusal, Remark, Reply, check_line, command
from cluesat.apps.review import review_of
from cluesat.apps.setup import sizes_told
from cluesat.apps.setup_dialog import TableSetUp
from cluesat.apps.sheet import Chances, Listing, Sheet, chances_of, listing_of, reason_for, sheet_of
from cluesat.apps.shelf import Shelf
from cluesat.counting.odds import Odds
from cluesat.deduction.narrate import capital
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError, Contradiction, InputError, located
from cluesat.model.board import Standing
from cluesat.model.cards import YES_OR_NO, Table
from cluesat.model.events import Accusation, Event, Game, Lacks, Suggestion, cards_shown
from cluesat.model.play import players_out, whose_turn
from cluesat.model.words import counted, is_number, listed, quoted
from cluesat.notation.board import read_standing, typed_spot
from cluesat.notation.checks import scene_of
from cluesat.notation.header import HEADER_LINES, category_line, deck_lines, header_of, label_of, line_written
from cluesat.notation.lines import VERBS, write_event
from cluesat.notation.names import comment_of, names_of, room_lexicon, without_comment, written
from cluesat.notation.reseating import carried_over
from cluesat.notation.speech import cell_in, read_line
from cluesat.notation.storage import ChangedOnDisk, Journal, source_of
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

# What is shown after each change


class News(NamedTuple):
    """One line about what has just changed."""

    label: str
    text: str


@dataclass(frozen=True)
class Overview:
    """The marks, the odds and the advice, as they stand after a change."""

    sheet: Sheet
    chances: Chances | None
    """This is None if the game is too hard to count. The marks are still exact."""
    advice: Advice | None
    shown: dict[str, list[str]]
    """For each opponent who may still ask, the owner's cards that they have seen."""
    winner: str | None
    news: tuple[News, ...]
    why_no_odds: str = ""
    """A sentence that stands in for `chances` if there are none."""


def cards_seen(notebook: Notebook) -> dict[str, list[str]]:
    """Return, for each opponent who may still ask, the owner's cards that they have seen."""
    table = notebook.table
    if table.answering == YES_OR_NO:  # There is never a card to choose.
        return {}
    out = players_out(notebook.events)
    shown = cards_shown(table, notebook.events, notebook.me, notebook.hand)
    return {asker: cards for asker, cards in shown.items() if asker in table.active and asker not in out}


def overview_of(notebook: Notebook, room: str | None, news: Sequence[News]) -> Overview:
    """Work out the odds and the advice. If `room` is given, only questions in that room are advised."""
    shown = cards_seen(notebook)
    winner = winner_of(notebook.events)
    odds = Odds(notebook)
    try:
        chances = chances_of(odds)
    except ClueError as error:
        return Overview(sheet_of(notebook), None, None, shown, winner, tuple(news), f"{capital(str(error))}.")
    advice = advise(odds, room, top=1) if notebook.me in notebook.table.active and not winner else None
    return Overview(chances.sheet, chances, advice, shown, winner, tuple(news))


def _brief_text(events: Sequence[Event], table: Table) -> str:
    """Write the events of one line in the long form, but name together the players who lack the same cards."""
    lacked: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, Lacks):
            lacked.setdefault(event.place, []).append(event.card)
    alike: dict[str, list[str]] = {}
    for place, cards in lacked.items():
        alike.setdefault(listed(cards), []).append(place)
    lacks = [f"{listed(places)} {'lack' if places[1:] else 'lacks'} {cards}" for cards, places in alike.items()]
    others = [write_event(event, table) for event in events if not isinstance(event, Lacks)]
    return " / ".join([*lacks, *others])


def _set_up_help(game: Game) -> Help:
    """Show the set-up as the header lines that would correct it."""
    header = header_of(game)
    del header["version"]
    header["hands"] += f"  # {sizes_told(game.table)}"
    note = "To correct it, now or later, type a line like these."
    return Help(tuple((line_written(name, "").rstrip(), value) for name, value in header.items()), note, "The set-up")


# The app


QUESTIONS_LISTED = 5

MakeOverview = Callable[[Notebook, str | None, Sequence[News]], object]
"""A function that makes what is shown after a change, from the notebook, the room to advise for and the news."""


@dataclass(frozen=True)
class Memory:
    """All that the companion remembers between two lines and does not save in the file."""

    history: UndoHistory = field(default_factory=UndoHistory)
    room: str | None = None
    """The room to advise for, or None for any."""
    held: str = ""
    """A line that contradicted an earlier event. It is offered again once that event is corrected."""
    refused: str = ""
    """The line for which corrections are on offer."""
    offer_begun: str = ""
    """The key of a correction that was chosen, and that needs one more answer."""
    set_up_lines: tuple[str, ...] = ()
    """The lines so far of a correction of the set-up that needs more answers."""


class Companion:
    """The app for one game file. It raises Contradiction if no deal fits the file: see `CorrectionDialog`."""

    def __init__(self, journal: Journal, shelf: Shelf | None = None, overview: MakeOverview = overview_of) -> None:
        self._overview = overview
        self._editor = Editor(journal)
        self._shelf = shelf
        self._commands = Commands(self)
        self._chosen_room: str | None = None
        self._held = ""
        self._close_offers()
        self._close_set_up()

    def _close_offers(self) -> None:
        self._refused = self._offer_begun = ""
        self.offers: dict[str, Offer] = {}
        """The corrections on offer, by the key that takes each."""

    def _close_set_up(self) -> None:
        self._set_up: TableSetUp | None = None
        self._set_up_lines: tuple[str, ...] = ()
        self.set_up_question = ""
        """What the next line must answer, while a correction of the set-up needs more answers."""

    @property
    def memory(self) -> Memory:
        history = self._editor.history
        return Memory(history, self._chosen_room, self._held, self._refused, self._offer_begun, self._set_up_lines)

    def restore(self, memory: Memory) -> None:
        """Go on from the memory of a companion whose file had the same text. This never changes the game's file.

        The offers and the set-up's dialog are rebuilt from their lines, and dropped if those lines lead to neither.
        """
        if memory == self.memory:
            return
        self._editor.history = memory.history
        self._chosen_room = memory.room
        self._held = memory.held
        self._close_offers()
        self._close_set_up()
        with suppress(ClueError):
            for line in (memory.refused, *memory.set_up_lines):
                check_line(line)
            if memory.set_up_lines:
                self._replay_set_up(memory.set_up_lines)
            elif memory.refused:
                self._replay_refused(memory.refused)
                if memory.offer_begun in self.offers:
                    self._begin_offer(memory.offer_begun)

    def _replay_set_up(self, lines: tuple[str, ...]) -> None:
        set_up = TableSetUp(self._shelf, self._game)
        for line in lines:
            prompt = set_up.take(line).prompt
            if prompt is None:
                self._close_set_up()
                return
            self._keep_set_up_open(set_up, line, prompt)

    def _replay_refused(self, line: str) -> None:
        file, _ = self._file_with(line)
        try:
            self._editor.notebook_for(file.game)
        except Contradiction as error:
            self._offer_corrections(line, error)

    @property
    def notebook(self) -> Notebook:
        return self._editor.notebook

    @property
    def to_play(self) -> str | None:
        return _next_to_play(self._game)

    @property
    def _room(self) -> str | None:
        """The room to advise for. The chosen one may be gone, if undo has brought back another deck."""
        return self._chosen_room if self._chosen_room in self._game.table.deck.rooms else None

    @property
    def _game(self) -> Game:
        return self._editor.game

    @property
    def _odds(self) -> Odds:
        return Odds(self._editor.notebook)

    def opening(self) -> Reply:
        if not self._editor.events:
            start = Remark("Type what happens. Enter shows your notebook, and ? gives help.")
            return self._reply(_set_up_help(self._game), *map(Remark, self._game.remarks), start)
        news = f"{source_of(self._editor.journal.path)} has {counted(self._editor.events, 'event')}."
        return self._reply_with_overview([News("File", news), *(News("Note", remark) for remark in self._game.remarks)])

    def take(self, line: str) -> Reply:
        line = line.strip()
        offer = self.offers.get(line)
        if offer and offer.answers:
            return self._begin_offer(line)
        self._close_offers()
        try:
            check_line(line)
            if self._set_up:
                return self._correct_set_up(self._set_up, line)
            return self._take_offer(offer) if offer else self._carry_out(line)
        except ChangedOnDisk as error:
            return self._reply(*self._read_again(), Refusal(str(error)), Draft(line))
        except Contradiction as error:
            return self._reply(conflict_of(error))
        except ClueError as error:
            return self._reply(Refusal(str(error)), Draft(line))

    def _carry_out(self, line: str) -> Reply:
        """Take a line as a header line, a command, an event, a bare Enter or a comment."""
        name, _ = self._commands.split(line)
        if _is_a_header_line(line, self._game.table) and not self._is_an_event(line):
            return self._correct_set_up(TableSetUp(self._shelf, self._game), line)
        if name in self._commands and not self._is_an_event(line):
            return self._commands.carry_out(line)
        words = without_comment(line).split()
        if len(words) == 1 and not self._is_an_event(line):
            raise self._commands.lexicon.refusal(words[0])
        if words:
            return self._record(line)
        if not line:
            return self._reply_with_overview(self._last_event_news())
        self._editor.change(self._editor.file.edited(self._editor.events + 1, 0, (), line))
        return self._reply()

    def _is_an_event(self, line: str) -> bool:
        """Tell an event from a command. A player may have a command's name, and `me:` may start a question."""
        first, *_ = line.replace(":", " ").split()
        is_a_speaker = first.lower() == "me" or names_of(self._game.table).players.whole(first)
        if not is_a_speaker and first != line:
            return False
        try:
            read_line(line, scene_of(self._game))
        except InputError:
            return False
        return True

    def _read_again(self) -> tuple[object, ...]:
        """Read the file again after another program has changed it, and return what to show."""
        try:
            self._editor.read_again()
        except ClueError as unreadable:
            return (Refusal(str(unreadable)),)
        news = News("File", f"was read again, and now has {counted(self._editor.events, 'event')}.")
        return self._reply_with_overview([news]).parts

    def _reply(self, *parts: object) -> Reply:
        game = self._game
        names = map(written, game.table.deck.cards + game.table.places)
        words = (*names, *_verbs_at(game.table), *self._commands.names)
        player = self.to_play
        turn = f"{player}'s turn{' (you)' if player == game.me else ''}, " if player else ""
        return Reply(parts, Prompt(f"{turn}{self._editor.events + 1}> ", words, keys=quick_keys(self.offers)))

    def _reply_with_overview(self, news: list[News], *more: object) -> Reply:
        return self._reply(self._overview(self._editor.notebook, self._room, news), *more)

    # Lines that are not commands.

    def _record(self, line: str) -> Reply:
        """Add a line's events to the game, or offer corrections if no deal would fit."""
        before = self._game
        number = self._editor.events + 1
        file, events = self._file_with(line)
        try:
            self._editor.change(file)
        except Contradiction as error:
            edits = [f"edit {cure}" for cure in error.cures if cure < number]
            self._held = line if edits else ""
            self._offer_corrections(line, error)
            otherwise = "Until then nothing is recorded. You can also type the line again"
            otherwise += f", or type {listed(edits, 'or')}." if edits else "."
            return self._reply(conflict_of(error), listed_offers(self.offers, otherwise))
        self._held = ""
        warning = _out_of_turn_warning(before, events)
        return self._reply_with_overview([self._news_of(number, events), *([News("Note", warning)] if warning else [])])

    def _file_with(self, line: str) -> tuple[GameFile, Sequence[Event]]:
        """Return the file as it would be after an event, an `edit` or an `insert`, and the events that come in."""
        name, rest = self._commands.split(line)
        is_an_edit = name in ("edit", "insert") and not self._is_an_event(line)
        number, line = self._split_number(rest) if is_an_edit else (self._editor.events + 1, line)
        dropped = int(is_an_edit and name == "edit")
        if not 1 <= number <= self._editor.events + 1 - dropped:
            raise InputError(f"no event {number}")
        events = read_line(line, scene_of(self._game, before=number))
        return self._editor.file.edited(number, dropped, events, comment_of(line)), events

    def _offer_corrections(self, line: str, error: Contradiction) -> None:
        file, _ = self._file_with(line)
        self.offers = offers_for(file, error)
        self._refused = line

    def _offers_for_edit(self, line: str, error: Contradiction) -> Reply:
        self._offer_corrections(line, error)
        return self._reply(conflict_of(error), listed_offers(self.offers, "Until then nothing is changed."))

    def _begin_offer(self, key: str) -> Reply:
        offer = self.offers[key]
        self.offers = keyed(offer.answers)
        self._offer_begun = key
        return self._reply(listed_offers(self.offers, "Until then nothing is changed.", offer.question))

    def _keep_set_up_open(self, set_up: TableSetUp, line: str, prompt: Prompt) -> None:
        self._set_up = set_up
        self._set_up_lines += (line,)
        self.set_up_question = prompt.text

    def _take_offer(self, offer: Offer) -> Reply:
        self._editor.change(offer.file)
        self._held = ""
        return self._reply_with_overview(
            [*self._last_event_news(), News("Done", "The record is corrected. Undo takes that back.")]
        )

    def _correct_set_up(self, set_up: TableSetUp, line: str) -> Reply:
        """Give a line to the set-up's dialog, and change the file once the dialog has all its answers."""
        is_first_line = self._set_up is None
        reply = set_up.take(line)
        is_refused = any(isinstance(part, Refusal) for part in reply.parts)
        if reply.prompt and not (is_first_line and is_refused):
            self._keep_set_up_open(set_up, line, reply.prompt)
            return reply
        self._close_set_up()
        if set_up.game is None:
            return self._reply(*(part for part in reply.parts if not isinstance(part, Remark)))
        self.change_set_up(self.file_with_set_up(set_up.game, set_up.comments))
        kept = Remark(f"The set-up is corrected, with {counted(self._editor.events, 'event')} kept.")
        return self._reply(*reply.parts, _set_up_help(self._game), kept)

    def file_with_set_up(
        self, set_up: Game, comments: Sequence[str] = (), names: Mapping[str, str] | None = None
    ) -> GameFile:
        """Return the file with another set-up and the same events. `names` is as `carried_over` takes it."""
        return self._editor.file.with_set_up(carried_over(self._game, set_up, names), comments)

    def change_set_up(self, file: GameFile) -> None:
        self._editor.change(file)
        self._chosen_room = None
        self._close_offers()

    # The commands, in the order in which the help lists them.

    @command("hint [ROOM]", "the advice, with its reasons", shortcut="h", also=["suggest"])
    def _hint(self, text: str) -> Reply:
        return self._reply(advise(self._odds, self._room_in(text) or self._room, top=QUESTIONS_LISTED))

    @command("odds", "the chance of every cell", shortcut="o")
    def _list_odds(self, text: str) -> Reply:
        return self._reply(chances_of(self._odds))

    @command("notes", "the open clues", shortcut="n")
    def _notes(self, text: str) -> Reply:
        return self._reply(sheet_of(self.notebook))

    @command("list", "the events so far", shortcut="l")
    def _list(self, text: str) -> Reply:
        return self._reply(_event_listing(self._game))

    @command("why CARD [PLACE]", "the reason for a mark")
    def _why(self, text: str) -> Reply:
        card, place = cell_in(text, scene_of(self._game))
        return self._reply(reason_for(self._editor.notebook, card, place))

    @command("room [NAME]", "advise only questions in this room, or any")
    def _choose_room(self, text: str) -> Reply:
        self._chosen_room = self._room_in(text)
        return self._reply_with_overview([News("Room", self._room or "any")])

    @command("at SPOT [ROLL]", "where to go; add summoned, or blocked G17")
    def _at(self, text: str) -> Reply:
        return self._reply(advise(self._odds, top=3, standing=_standing_in(text)))

    @command("edit N [LINE]", "correct an event")
    def _edit(self, text: str) -> Reply:
        number, line = self._split_number(text)
        if not line:
            draft = f"edit {number} {self._editor.notebook.line(number)}"
            return self._reply(Draft(draft, plain_note=f"Correct this and type it: {draft}"))
        try:
            events = self._editor.replace(number, line)
        except Contradiction as error:
            return self._offers_for_edit(f"edit {text}", error)
        return self._reply_with_overview([self._news_of(number, events)], *self._release_held_line())

    @command("insert N LINE", "add an event before event N")
    def _insert(self, text: str) -> Reply:
        number, line = self._split_number(text)
        try:
            events = self._editor.insert(number, line)
        except Contradiction as error:
            return self._offers_for_edit(f"insert {text}", error)
        return self._reply_with_overview([self._news_of(number, events)])

    @command("delete N", "remove an event")
    def _delete(self, text: str) -> Reply:
        number, rest = self._split_number(text)
        if rest:
            raise InputError("delete takes one event")
        line = self._editor.notebook.line(number)
        self._editor.remove(number)
        return self._reply_with_overview([News("Deleted", f"Event {number}: {line}")], *self._release_held_line())

    @command("undo", "take back the last change", shortcut="u")
    def _undo(self, text: str) -> Reply:
        self._editor.undo()
        return self._reply_with_overview([News("Undone", self._last_event_sentence())])

    @command("redo", "put it back")
    def _redo(self, text: str) -> Reply:
        self._editor.redo()
        return self._reply_with_overview([News("Redone", self._last_event_sentence())])

    @command("setup", "see or correct the set-up", also=["set-up"])
    def _show_set_up(self, text: str) -> Reply:
        return self._reply(_set_up_help(self._game))

    @command("review", "look back on the game", shortcut="r")
    def _review(self, text: str) -> Reply:
        return self._reply(review_of(self._game))

    @command("help", "this list", shortcut="?")
    def _help(self, text: str) -> Reply:
        listing = self._commands.help(examples_for(self._game))
        refused = _commands_refused_at(self._game.table)
        return self._reply(replace(listing, rows=tuple(row for row in listing.rows if not row[0].startswith(refused))))

    @command("quit", "stop; everything is already saved", also=["exit"])
    def _quit(self, text: str) -> Reply:
        return Reply(())

    # Helpers of the commands.

    def _news_of(self, first: int, events: Sequence[Event]) -> News:
        numbers = range(first, first + len(events))
        label = f"Events {first}-{numbers[-1]}" if numbers[1:] else f"Event {first}"
        return News(label, _brief_text(events, self._game.table))

    def _last_event_news(self) -> list[News]:
        last = self._editor.events
        return [News(f"Event {last}", self._editor.notebook.line(last))] if last else []

    def _last_event_sentence(self) -> str:
        last = self._editor.events
        return (
            f"The last event is now {last}: {self._editor.notebook.line(last)}" if last else "There are no events now."
        )

    def _split_number(self, text: str) -> tuple[int, str]:
        """Split a command's argument into an event's number and the rest. The notebook checks the range."""
        number, _, rest = text.partition(" ")
        if not is_number(number):
            raise InputError(f"no event {quoted(number)}: the game has {counted(self._editor.events, 'event')}")
        return int(number), rest.strip()

    def _release_held_line(self) -> list[Draft]:
        if not self._held:
            return []
        line, self._held = self._held, ""
        which = f"the line that was refused: {line}"
        return [Draft(line, editable_note=f"Press Enter to record {which}", plain_note=f"Type again {which}")]

    def _room_in(self, text: str) -> str | None:
        return room_lexicon(self._game.table.deck).find_typed(text) if text else None


# Working out whose turn it is, although some turns are never recorded


def winner_of(events: Sequence[Event]) -> str | None:
    return next((event.by for event in events if isinstance(event, Accusation) and event.correct), None)


def _last_to_play(events: Sequence[Event]) -> str | None:
    return next((event.by for event in reversed(events) if isinstance(event, Suggestion | Accusation)), None)


def _next_to_play(game: Game) -> str | None:
    """Return the player whose turn it is, or None once the game is over."""
    if winner_of(game.events) or players_out(game.events).issuperset(game.table.active):
        return None
    return whose_turn(game.table, game.events)


def _out_of_turn_warning(game: Game, events: Sequence[Event]) -> str:
    """Return a warning if these events are a turn of a player who is not next, and otherwise an empty string."""
    turn = next((event for event in events if isinstance(event, Suggestion | Accusation)), None)
    if turn is None:
        return ""
    player, last = turn.by, _last_to_play(game.events)
    out = players_out(game.events)
    if player in out:
        return f"{player} was out of the game. If that is a slip, type undo."
    if last is None or (player == last and isinstance(turn, Accusation)):
        return ""
    order = game.table.after(last)
    between = order[: order.index(player)] if player in order else order
    skipped = [other for other in between if other in game.table.active and other not in out]
    if not skipped:
        return ""
    return f"Skipped: {listed(skipped)}. If they asked, type insert {len(game.events) + 1} and the line."


# What can be typed at a table


def _is_a_header_line(line: str, table: Table) -> bool:
    return bool(HEADER_LINES.whole(label_of(line) or "") or category_line(line, deck_lines(table.deck)))


def _verbs_at(table: Table) -> tuple[str, ...]:
    """Return the words of events that Tab completes."""
    if table.answering != YES_OR_NO:
        return VERBS
    return (*(verb for verb in VERBS if verb not in ("shows", "passes")), "says", "yes", "no")


def _commands_refused_at(table: Table) -> tuple[str, ...]:
    """Return how the usage starts of each command that a table's rules leave nothing to do."""
    is_usable = {"room [": bool(table.deck.rooms), "at SPOT": table.has_usual_questions}
    return tuple(usage for usage, usable in is_usable.items() if not usable)


def examples_for(game: Game) -> list[tuple[str, str]]:
    """Return the example lines for the help. They use the shortest names, so that each fits its row."""
    table = game.table
    players = sorted(table.players, key=lambda player: (player == game.me, len(player)))
    asking = next(player for player in players if player in table.active)
    answering = next(player for player in players if player != asking)
    asker, answerer = written(asking), written(answering)
    opponent = asker if answering == game.me else answerer
    shortest = [written(min(cards, key=len)) for cards in table.deck.categories]
    named = [*map(written, sorted(table.deck.cards, key=len)[: table.questions])] if table.questions else shortest
    cards, envelope = " ".join(named), " ".join(shortest)
    if table.answering == YES_OR_NO:
        who, answer, missed = "who said yes", "said yes", "card"
    else:
        who, answer, missed = "who showed", f"showed me {named[1 % len(named)]}", "card or a shower"
    examples = [
        (f"{asker} {cards} {answerer}", f"who asked, the cards, {who}, or -"),
        (f"I asked {cards},", "say it as you would aloud, with ? for a"),
        (f"  {opponent} {answer}", f"  {missed} that you did not catch"),
        (f"I accused {envelope} wrong", "or right"),
        (f"{answerer} has {shortest[0]}", "or lacks it, leaves, or reveals their hand"),
    ]
    if not table.has_usual_questions:
        claim = f"{answerer} has {shortest[0]} or {asker} has {shortest[1]}"
        examples.append((claim, "or any other claim about where cards are"))
    return examples


# Helpers of the view commands


def _event_listing(game: Game) -> Listing | Remark:
    return listing_of(game, range(1, len(game.events) + 1)) if game.events else Remark("No events yet.")


def _standing_in(text: str) -> Standing:
    """Read the argument of `at`: a spot, and then perhaps a roll, `summoned` and the blocked squares."""
    words = text.lower().replace(",", " ").split()
    summoned = "summoned" in words
    own, _, others = " ".join(word for word in words if word != "summoned").partition("blocked")
    spot = own.split()
    roll = int(spot.pop()) if spot and is_number(spot[-1]) else None
    with located("at SPOT [ROLL] [summoned] [blocked SQUARES]"):
        return read_standing(typed_spot(" ".join(spot)), roll, map(typed_spot, others.split()), summoned)
