"""Setting up a game at a real table, by answering questions in a terminal or by filling in the web's form.

Both build the same thing, the header lines of a game file, and `notation/` reads and checks those as it would a
file's. `TableSetUp` is the dialog, and its `Interview` holds the lines so far and the questions that are still open.
The form arrives as a `SetUpForm`: `needs_of` tells the page what to ask next, and `game_of` gives the game.
`EvenDeal` tells both what is left over, and `Shelf` remembers the decks of themed boxes.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple

from cluesat.apps.editor import new_names
from cluesat.apps.protocol import Caution, Draft, Prompt, Refusal, Remark, Reply
from cluesat.deduction.contradictions import check_fits
from cluesat.errors import ClueError, InputError
from cluesat.model.cards import CATEGORIES, FACE_UP, Deck, Table, deal_clockwise
from cluesat.model.events import Game
from cluesat.model.limits import MAX_NAME_LENGTH, ONLY_THREE_CATEGORIES
from cluesat.model.words import check_names, counted, is_number, key, listed, quoted, visible
from cluesat.notation.header import (
    DECK_LINES,
    Header,
    header_line,
    header_of,
    names_listed,
    phrase_in,
    read_header,
    read_table,
    sizes_written,
)
from cluesat.notation.json_file import Strict, convert, json_of, parse
from cluesat.notation.names import Lexicon, comment_of, names_of, without_comment, written, written_list
from cluesat.notation.set_up import IN_ORDER, edition_of, editions, find_edition, new_game, new_table
from cluesat.notation.storage import drafted, encoded, read_file, saving, source_of

# What the questions and the form share


OWN_DECK = "own"
USUAL_PILE = "Table"
SET_ASIDE_BY_TWO = 4
"""The number of cards that lie on the table in the usual game for two."""


class EvenDeal(NamedTuple):
    """How the cards go round at a table. This decides what must be asked about the leftovers."""

    players: tuple[str, ...]
    each: int
    extra: int
    """The number of hands that get one card more, if every card that is not on the table is dealt."""
    left_over: int
    """The number of cards whose place must be asked. It is 0 if some cards already lie on the table."""
    pile: str | None
    """The pile in which the edition's rules put the leftovers, if there are any and it has one."""

    @classmethod
    def at(cls, table: Table) -> "EvenDeal":
        each, extra = divmod(sum(deal_clockwise(table.deck, len(table.players), table.stacks)), len(table.players))
        left_over = 0 if table.stacks else extra
        pile = edition_of(table.deck).leftovers_in if left_over else None
        return cls(table.players, each, extra, left_over, pile)

    @property
    def cards(self) -> int:
        """The number of cards that go to the hands."""
        return self.each * len(self.players) + self.extra

    def hands(self, larger: Iterable[str]) -> str:
        """Write the hand sizes, given some players who have a card more. A size that does not follow is unknown."""
        named = set(larger) & set(self.players)
        if len(named) > self.extra:
            raise InputError(f"Only {counted(self.extra, 'player')} can have a card more.")
        others = self.each if len(named) == self.extra else None
        return sizes_written(self.each + 1 if player in named else others for player in self.players)


def _face_down(table: Table, cards: int) -> str:
    """Write the `piles:` line for cards that lie face down. The pile has the edition's name for it, if it has one."""
    return f"{edition_of(table.deck).leftovers_in or USUAL_PILE} {cards}"


def _with_sizes_unknown(table: Table) -> Table:
    return replace(table, sizes=(None,) * len(table.players))


def _checked_game(header: Header) -> Game:
    """Return the game that a whole set-up describes, or raise if it is not valid or no deal fits it."""
    game = read_header(header)
    check_fits(game)
    return game


def _check_deck_name(name: str) -> None:
    """Refuse a name under which a deck could not be chosen. A blank name stands for any free one."""
    if name.strip():
        check_names([name.strip()], "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})


def sizes_told(table: Table) -> str:
    """Say how many cards each hand and pile holds, as in `Ann 5, the others 4 or 5 each`."""
    held = list(zip(table.places, table.bounds, strict=False))
    told = [f"{place} {most}" for place, (least, most) in held if least == most]
    if unknown := [bounds for _, bounds in held if bounds[0] < bounds[1]]:
        told.append(f"{'the others ' if told else ''}{unknown[0][0]} or {unknown[0][1]} each")
    return ", ".join(told)


# Themed decks


SHELF_VERSION = 1
USUAL_NAME = "mine"
PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


class _Cards(Strict):
    suspects: tuple[str, ...]
    weapons: tuple[str, ...]
    rooms: tuple[str, ...]


class _Shelf(Strict):
    version: int
    decks: dict[str, _Cards]


class Shelf:
    """The themed decks that a person has typed, in one JSON file. A file that cannot be read is never overwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def decks(self) -> dict[str, Deck]:
        if not os.path.lexists(self.path):
            return {}
        source = source_of(self.path)
        shelf = convert(parse(read_file(self.path), source, SHELF_VERSION), _Shelf, source)
        return {name: Deck(cards.suspects, cards.weapons, cards.rooms) for name, cards in shelf.decks.items()}

    def keep(self, name: str, deck: Deck) -> str:
        """Remember a deck, and return the name that it is kept under. No other deck is ever replaced.

        A blank name means any free one. A name that belongs to other cards gets a number, as in "Harbour 2".
        """
        try:
            self.path.parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(self.path.parent)}: cannot be made: {error.strerror}") from None
        with saving(os.fspath(self.path)):
            decks = self.decks()
            name = _name_for(deck, name.strip(), decks)
            if name not in decks:
                self._write(decks | {name: deck})
        return name

    def _write(self, decks: dict[str, Deck]) -> None:
        is_new = not self.path.exists()
        cards = {name: dict(zip(_Cards.__struct_fields__, one.categories, strict=True)) for name, one in decks.items()}
        with drafted(os.fspath(self.path)) as file:
            file.write(encoded(json_of({"version": SHELF_VERSION, "decks": cards}, "the deck")))
        if is_new:
            with suppress(OSError):  # Some file systems have no modes.
                self.path.chmod(PRIVATE_FILE)


def _name_for(deck: Deck, wanted: str, decks: dict[str, Deck]) -> str:
    """Return a free name that is like the wanted one, or such a name that these very cards have already."""
    own = {key(name): name for name, other in decks.items() if other.categories == deck.categories}
    if own and not wanted:
        return next(iter(own.values()))
    taken = {key(name) for name in decks} - own.keys()
    stem = wanted or USUAL_NAME
    numbered = (f"{stem[: MAX_NAME_LENGTH - len(f' {number}')]} {number}" for number in count(2))
    name = next(name for name in chain([stem], numbered) if key(name) not in taken)
    return own.get(key(name), name)


# The questions: what each answer does to the header


QUESTIONS = ("players", "edition", *DECK_LINES, "deck name", "piles", "hands", "leftovers", FACE_UP, "me", "hand")
FIRST_QUESTIONS = frozenset({"players", "edition", "piles", "hands", "me", "hand"})
ASKED_AGAIN = ("hands", FACE_UP, "me", "hand")
"""Each of these is asked again if a later answer no longer agrees with it."""
UP = ("up", FACE_UP, "face-up")
UP_OR_DOWN = (*UP, "down", "face down", "face-down")
LISTS = ("players", *DECK_LINES)
"""The answers that give new names, in which a "#" need not start a comment."""


class Interview(NamedTuple):
    """The header lines that have been given so far, and the questions that are still to be asked."""

    header: Header
    pending: frozenset[str]
    decks: Mapping[str, Deck]
    """The themed decks that can be chosen by name."""
    table: Table | None = None
    on_table: int = 0
    """How many cards are known to be in no hand, while it is not yet known where they lie."""

    @property
    def question(self) -> str | None:
        """The next question, or None once the set-up is whole."""
        return next((question for question in QUESTIONS if question in self.pending), None)

    def given(self, lines: Header, *answered: str) -> "Interview":
        """Add header lines, and close their questions and those in `answered`."""
        return self._replace(header=self.header | lines, pending=self.pending - {*lines, *answered})

    def without(self, *names: str) -> "Interview":
        """Drop header lines."""
        return self._replace(header={name: value for name, value in self.header.items() if name not in names})

    def asking(self, *questions: str) -> "Interview":
        """Open questions again."""
        return self._replace(pending=self.pending | {*questions})

    def after(self, question: str, value: str) -> "Interview":
        """Return the interview after one answer, or raise InputError if the answer is refused."""
        if question in DECK_LINES:
            answers = _cards(self, question, value)
        elif question in _MEANINGS:
            answers = _MEANINGS[question](self, value)
        else:
            answers = self.given({question: value})
        if question in (*LISTS, "edition"):
            answers = _without_old_leftovers(answers, self)
        is_the_last = question == "hand" or (question == "me" and not value)
        if is_the_last:  # Header lines may have skipped some questions.
            answers = answers.given({}, "edition", "piles", "hands")
        return _settled(answers, question)


def _settled(answers: Interview, answered: str) -> Interview:
    """Work out the table. If the latest answer rules out an earlier one, ask for the earlier one again."""
    if "players" not in answers.header or answers.on_table or not answers.pending.isdisjoint(DECK_LINES):
        return answers
    try:
        table = _table_so_far(answers)
        if answers.pending.isdisjoint({"hands", "me", "hand"}):
            read_header(answers.header)
    except InputError as error:
        field = "hand" if error.field == "size" else error.field
        if field == answered or field not in ASKED_AGAIN or field not in answers.header:
            raise
        return _settled(answers.without(field).asking(field), answered)
    answers = answers._replace(table=table)
    return answers if len(table.players) == 2 else answers.given({}, "piles")


def _table_so_far(answers: Interview) -> Table:
    """Read the table. An edition with a Pool is not refused for leftovers that have not yet been asked about."""
    header = answers.header
    if "hands" in answers.pending and "hands" not in header and "edition" in header:
        dealt = read_table(header | {"hands": IN_ORDER})
        if EvenDeal.at(dealt).left_over:
            return _with_sizes_unknown(dealt)
    return read_table(header)


def _without_old_leftovers(answers: Interview, before: Interview) -> Interview:
    """Ask again about a pile of leftovers, if the deck's size or the number of players has changed."""
    old = before.table
    if old is None or not old.piles or "piles" not in answers.header or not answers.pending.isdisjoint(DECK_LINES):
        return answers
    new = read_table(answers.without("piles", FACE_UP).header | {"hands": IN_ORDER})
    if (len(new.players), len(new.deck.cards)) == (len(old.players), len(old.deck.cards)):
        return answers
    return answers.without("piles", "hands").asking("piles", "hands")


def _players(answers: Interview, value: str) -> Interview:
    """Take the list of players. Each keeps their hand size, wherever they now sit."""
    players = names_listed(value, "players")
    answers = answers.given({"players": written_list(players)})
    old = answers.table
    if old is None or "hands" not in answers.header:
        return answers
    names = new_names(old.players, tuple(players))
    if me := answers.header.get("me"):
        owner = names_of(old).players.find_typed(phrase_in(me))
        answers = answers.given({"me": written(names.get(owner, owner))})
    size_of = {names.get(player, player): size for player, size in zip(old.players, old.sizes, strict=True)}
    if set(size_of) != set(players):
        return answers.without("hands").asking("hands")
    return answers.given({"hands": sizes_written(size_of[player] for player in players)})


def _edition(answers: Interview, value: str) -> Interview:
    typed = phrase_in(value)
    if not typed:
        return answers.given({}, "edition")
    spaced = {name.replace("-", gap): name for name in editions() for gap in " _"}
    name = Lexicon("edition", [*editions(), *answers.decks, OWN_DECK], spaced).find_typed(typed)
    answers = answers.without("edition", *DECK_LINES).given({}, "edition", *DECK_LINES, "deck name")
    if name == OWN_DECK:
        return answers.asking(*DECK_LINES, "deck name")
    if name in answers.decks:
        return answers.given(dict(zip(DECK_LINES, map(written_list, answers.decks[name].categories), strict=True)))
    return answers.given({"edition": name})


def _cards(answers: Interview, category: str, value: str) -> Interview:
    cards = names_listed(value, category)
    if not cards:
        raise InputError(f"name the {category}: {ONLY_THREE_CATEGORIES}")
    check_names(cards, category, set())
    answers = answers.without("edition").given({category: written_list(cards)}, "edition")
    return answers.asking(*(line for line in DECK_LINES if line not in answers.header))


def _piles(answers: Interview, value: str) -> Interview:
    answers = answers.given({}, "piles", "leftovers")._replace(on_table=0)
    if key(value) in ("", "none", "no", "0"):
        return answers.without("piles")
    return answers.given({"piles": f"{USUAL_PILE} {value}" if is_number(value) else value})


def _hands(answers: Interview, value: str) -> Interview:
    answers = answers.given({}, "hands")
    table = answers.table
    if table is None:
        return answers.given({"hands": value})
    deal = EvenDeal.at(table)
    if deal.left_over and key(value) in UP_OR_DOWN:
        return _leftovers(answers.without("hands")._replace(on_table=deal.left_over), value)
    if key(value) == IN_ORDER:
        return answers.given({"hands": deal.hands(table.players[: deal.extra])})
    if not value:
        is_pooled = deal.pile and "hands" not in answers.header
        return _piles(answers, _face_down(table, deal.left_over)) if is_pooled else answers
    if not re.fullmatch(r"(?:[\d?\s,;]|and)+", value):
        raise InputError(f"{quoted(value)} is not understood. Type {IN_ORDER}, ?, up, down, or a size for each hand")
    sizes = re.split(r"(?:[\s,;]|and)+", value.strip(" ,;"))
    if len(sizes) == 1:
        sizes *= len(table.players)
    answers = answers.given({"hands": ", ".join(sizes)})
    if len(sizes) != len(table.players) or not all(map(is_number, sizes)):
        return answers
    return _with_the_rest_on_the_table(answers, table, in_hands=sum(map(int, sizes)))


def _with_the_rest_on_the_table(answers: Interview, table: Table, in_hands: int) -> Interview:
    """Ask where the other cards lie, if the hands do not hold all that there are to deal."""
    rest = len(table.deck.cards) - 3 - in_hands
    if in_hands == EvenDeal.at(table).cards or rest < 0:
        return answers
    answers = answers.without("piles", FACE_UP)
    return answers._replace(on_table=rest).asking("leftovers") if rest else answers


def _leftovers(answers: Interview, value: str) -> Interview:
    table = answers.table
    if key(value) not in UP_OR_DOWN or table is None:
        raise InputError("type up or down, or back to give other hand sizes")
    answers = answers.given({}, "leftovers")
    if key(value) in UP:
        return answers.asking(FACE_UP)
    return _piles(answers, _face_down(table, answers.on_table))


def _face_up(answers: Interview, value: str) -> Interview:
    table = answers.table
    answers = answers.given({FACE_UP: value}, "leftovers")
    if table is None:
        return answers
    named = len(read_table(answers.without("piles").header | {"hands": IN_ORDER}).face_up)
    if answers.on_table and named != answers.on_table:
        raise InputError(f"{counted(named, 'card')} named, but {answers.on_table} must lie face up")
    were_face_down = "hands" in answers.header and [pile.cards for pile in table.piles] == [named]
    return (answers.without("piles") if were_face_down else answers)._replace(on_table=0)


def _me(answers: Interview, value: str) -> Interview:
    if not value:
        return answers.without("me", "hand").given({}, "me", "hand")
    if answers.table:
        value = written(names_of(answers.table).players.find_typed(phrase_in(value)))
    answers = answers.given({"me": value})
    return answers if "hand" in answers.header else answers.asking("hand")


_MEANINGS: dict[str, Callable[[Interview, str], Interview]] = {
    "players": _players,
    "edition": _edition,
    "deck name": lambda answers, value: answers.given({}, "deck name"),
    "piles": _piles,
    "hands": _hands,
    "leftovers": _leftovers,
    FACE_UP: _face_up,
    "me": _me,
}


# The questions: their words


def _prompt_for(question: str, answers: Interview) -> tuple[str, Prompt]:
    """Return the text that goes before a question, which may be empty, and the question's prompt."""
    table = answers.table
    if question in DECK_LINES:
        return "", Prompt(f"The {question}, with commas: ")
    if table is None or question == "players":
        return "", Prompt("Players, clockwise: ")
    if question == "edition":
        names = (*editions(), *answers.decks)
        preface = f"Editions: {', '.join(names)}.\nFor a themed box, type {OWN_DECK}."
        return preface, Prompt("Edition [classic]: ", names)
    if question == "hands":
        return _about_hands(table, is_first_time="hands" not in answers.header)
    cards = tuple(map(written, table.deck.cards))
    prompts = {
        "deck name": Prompt("A name to choose this deck by next time [any]: "),
        "piles": Prompt("Face-down cards, as in 4 [none]: "),
        "leftovers": Prompt(f"That leaves {counted(answers.on_table, 'card')}. Face up or down: ", ("up", "down")),
        FACE_UP: Prompt("The cards that lie face up: ", cards),
        "me": Prompt("Which one are you [a spectator]: ", tuple(map(written, table.players))),
        "hand": Prompt("Your cards: ", cards),
    }
    return "", prompts[question]


def _about_hands(table: Table, is_first_time: bool) -> tuple[str, Prompt]:
    deal = EvenDeal.at(table)
    if not (deal.left_over and is_first_time):
        return "", Prompt(f"Their hand sizes, ? if not known [{sizes_written(table.sizes)}]: ")
    each = counted(deal.each, "card")
    pile = deal.pile
    sizes = deal_clockwise(table.deck, len(table.players))
    ways = {
        IN_ORDER: f"to the first players: {sizes_written(sizes)}",
        sizes_written(sizes[::-1]): "or any other hand sizes. Knowing them helps to prove more",
        "?" if pile else "Enter": "to some players, and you do not know which",
        "up, or down": "onto the table, face up or face down",
    }
    if pile:
        ways = {"Enter": f"face down in the {pile}, as this edition says"} | ways
    lines = [f"With {each} each, {deal.left_over} would be left over. How were they dealt?"]
    width = max(map(len, ways)) + 3
    lines += [f"  {typed:<{width}}{meaning}" for typed, meaning in ways.items()]
    usual = f"down, in the {pile}" if pile else "not known"
    return "\n".join(lines), Prompt(f"The leftovers [{usual}]: ", (IN_ORDER, "up", "down"))


def _echo(question: str, answers: Interview) -> str:
    """Say how the answer to a question was understood, or return "" if there is no need."""
    table = answers.table
    if table is None or answers.on_table or answers.question is None:
        return ""
    if question == "players":
        return f"  {counted(len(table.players), 'player')}: {listed(table.players)}."
    if question == "rooms":
        categories = zip(CATEGORIES, table.deck.categories, strict=True)
        return "\n".join(f"  {counted(len(cards), name)}: {', '.join(cards)}." for name, cards in categories)
    if question not in ("hands", "leftovers", FACE_UP):
        return ""
    return f"  Cards: {sizes_told(table)}."


# The questions: the dialog


class TableSetUp:
    """The dialog that sets up a new game, or corrects the set-up of an `earlier` one.

    Most answers become one line of the file's header. A header line, such as `piles: Table 4`, is an answer too.
    """

    def __init__(self, shelf: Shelf | None = None, earlier: Game | None = None) -> None:
        self.game: Game | None = None
        """The game before its first event, once every question is answered."""
        self.comments: list[str] = []
        self._shelf = shelf
        self._notes: list[Caution | Remark] = []
        decks = self._remembered()
        self._answers = Interview({}, FIRST_QUESTIONS, decks)
        if earlier:
            self._answers = Interview(header_of(earlier), frozenset(), decks, earlier.table)
        self._before: list[Interview] = []

    def _remembered(self) -> dict[str, Deck]:
        try:
            return self._shelf.decks() if self._shelf else {}
        except InputError as error:
            self._notes.append(Caution(f"your decks are not on offer: {error}"))
            return {}

    def opening(self) -> Reply:
        return self._reply(Remark("A new game. Enter takes the answer in brackets. Type back to change one."))

    def take(self, line: str) -> Reply:
        answer = line.strip()
        if answer.startswith("#"):
            self.comments.append(answer)
            return self._reply()
        if answer.lower() == "quit":
            return Reply(())
        if answer.lower() == "back":
            self._answers = self._before.pop() if self._before else self._answers
            return self._reply()
        try:
            question, value = header_line(answer) or (self._answers.question or "", answer)
            self._accept(question, value.strip() if question in LISTS else without_comment(value))
        except ClueError as error:
            if isinstance(error, InputError) and error.field == "size":
                self._answers = self._answers.asking("hands", "hand")
                return self._reply(Refusal(str(error)), Remark("Correct the hand sizes, or press Enter to keep them."))
            return self._reply(Refusal(str(error)), Draft(answer))
        self.comments += filter(None, [comment_of(answer)])
        return self._reply(*_remarks(_echo(question, self._answers)))

    def _accept(self, question: str, value: str) -> None:
        answers = self._answers.after(question, value)
        if question == "deck name" and answers.table:
            self._remember(value, answers.table.deck)
        if answers.question is None:
            self.game = _checked_game(answers.header)
        self._before.append(self._answers)
        self._answers = answers

    def _remember(self, name: str, deck: Deck) -> None:
        _check_deck_name(name)
        try:
            if self._shelf:
                self._notes.append(Remark(f"  Next time, choose this deck as {visible(self._shelf.keep(name, deck))}."))
        except InputError as error:
            self._notes.append(Caution(f"the deck was not remembered: {error}"))

    def _reply(self, *parts: object) -> Reply:
        parts = (*self._notes, *parts)
        self._notes = []
        question = self._answers.question
        if question is None:
            return Reply(parts)
        preface, prompt = _prompt_for(question, self._answers)
        return Reply((*parts, *_remarks(preface)), prompt)


def _remarks(text: str) -> list[Remark]:
    return [Remark(text)] if text else []


# The web's form


class SetUpForm(Strict):
    """What the person has chosen so far on the web's set-up page."""

    edition: str
    """The name of a published deck or of a remembered one, or else "own"."""
    own: tuple[str, str, str] = ("", "", "")
    """The suspects, the weapons and the rooms of a themed deck, as they were typed."""
    deck_name: str = ""
    players: tuple[str, ...] = ()
    me: str | None = None
    leftovers: Literal["dealt", "unknown", "up", "down"] | None = None
    """Where the cards are that an even deal leaves over, or None if the person has not said."""
    larger: tuple[str, ...] = ()
    """The players who are known to have been dealt a card more. There may be others."""
    face_up: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()


@dataclass(frozen=True)
class Needs:
    """What the later steps of the web's set-up must offer, given the earlier ones."""

    categories: tuple[tuple[str, ...], ...]
    left_over: int = 0
    on_table: int = 0
    """How many cards lie on the table, if any do."""
    pile: str | None = None
    """The pile in which the edition's rules put the leftovers, if it has one."""
    hand: tuple[int, int] = (0, 0)
    """The fewest and the most cards that the owner holds."""


def needs_of(form: SetUpForm, shelf: Shelf) -> Needs:
    """Return what the next steps must offer, for a form that is filled in only in part."""
    deck = _deck_of(form, shelf)
    if not form.players:
        return Needs(deck.categories)
    seated = new_table(form.players, deck, hands=IN_ORDER)
    deal = EvenDeal.at(seated)
    is_answered = form.leftovers is not None and (form.leftovers != "up" or bool(form.face_up))
    table = read_table(_table_lines(form, seated)) if is_answered else _with_sizes_unknown(seated)
    hand = table.bounds[table.index[form.me]] if form.me in table.players else (0, 0)
    return Needs(deck.categories, deal.left_over, _cards_on_table(deal), deal.pile, hand)


def game_of(form: SetUpForm, shelf: Shelf) -> Game:
    """Return the game that a whole form describes. It passes the same checks as one that was typed."""
    seated = new_table(form.players, _deck_of(form, shelf), hands=IN_ORDER)
    header = _table_lines(form, seated)
    if form.me is not None:
        header["me"] = written(form.me)
    if form.hand:
        header["hand"] = ", ".join(map(written, form.hand))
    return _checked_game(header)


def _table_lines(form: SetUpForm, seated: Table) -> Header:
    """Write the header lines of the form's table. `seated` gives its deck and players, but not its hand sizes."""
    header = header_of(new_game(seated, me=None, hand=None))
    del header["hands"]
    deal = EvenDeal.at(seated)
    on_table = _cards_on_table(deal)
    match form.leftovers:
        case "up":
            if len(form.face_up) != on_table:
                raise InputError(f"Choose the {counted(on_table, 'card')} that everyone can see.")
            return header | {FACE_UP: ", ".join(map(written, form.face_up))}
        case "down":
            return header | {"piles": _face_down(seated, on_table)}
        case "dealt":
            return header | {"hands": deal.hands(form.larger)}
        case None if deal.pile:
            raise InputError(f"Say whether the leftover cards lie in the {deal.pile} or were dealt to players.")
    return header | {"hands": deal.hands(larger=())}


def _cards_on_table(deal: EvenDeal) -> int:
    """Return how many cards lie on the table, if the person says that some do."""
    is_for_two = len(deal.players) == 2 and deal.cards > SET_ASIDE_BY_TWO
    return deal.left_over or (SET_ASIDE_BY_TWO if is_for_two else 0)


def _deck_of(form: SetUpForm, shelf: Shelf) -> Deck:
    if form.edition == OWN_DECK:
        _check_deck_name(form.deck_name)
        suspects, weapons, rooms = map(_cards_typed, form.own, DECK_LINES)
        return Deck(suspects, weapons, rooms)
    if form.edition not in editions() and (themed := shelf.decks().get(form.edition)):
        return themed
    return find_edition(form.edition).deck


def _cards_typed(text: str, category: str) -> list[str]:
    """Read the names in a text box, which has no comments. Several lines with no comma are one name each."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and "," not in text and '"' not in text:
        return lines
    if comment_of(text):
        raise InputError(f'Put a name with a "#" in double quotes, or give each of the {category} a line.')
    return names_listed(", ".join(lines), category)
