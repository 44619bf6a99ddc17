"""A whole game as text, which has a title, a header and then the events.

`read_text` sorts the lines into those three parts, and refuses a title that could have been meant as anything else.
A `Page` changes such a text in place, and keeps its comments.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from cluesat.errors import InputError, located
from cluesat.model.cards import FACE_UP, YES_OR_NO, Table
from cluesat.model.events import Event, Game
from cluesat.model.limits import MAX_CARDS, MAX_EVENTS, MAX_TITLE_LINES, TOO_MANY_EVENTS, Budget, OverBudget
from cluesat.model.words import key, quoted, visible
from cluesat.notation.checks import Scene, scene_of
from cluesat.notation.header import (
    HEADER_LINES,
    QUOTED_TITLE,
    Header,
    category_line,
    header_line,
    header_of,
    label_of,
    line_written,
    read_header,
    title_in,
)
from cluesat.notation.lines import FACT_LABEL, write_event
from cluesat.notation.migrations import lift_game_text
from cluesat.notation.names import Lexicon, comment_of, grammar_words, means, names_of, words_of
from cluesat.notation.set_up import IN_ORDER, NUMBERED, TableRules, editions, rules_of
from cluesat.notation.speech import read_line
from cluesat.notation.spreadsheet import as_typed, columns_in, is_like_a_row

STEPS_A_FILE = 4_000_000
"""This is enough for about 10,000 spoken lines of everyday length. Lines in the long form cost none of it."""
TOO_MUCH_SPEECH = (
    "the limit is about 10,000 short or spoken lines of everyday length. Write the rest in the long form, "
    'as in "Bob asks Plum, Rope, Hall; Dan shows"'
)


def lines_of(text: str) -> list[str]:
    """Split text at every kind of line break. Text that ends in one has an empty last line."""
    return re.split("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", text)


def says_nothing(line: str) -> bool:
    return not line.partition("#")[0].replace('""', "").strip().strip(" \t,;")


def write_text(game: Game) -> str:
    header = (line_written(name, value) for name, value in header_of(game).items())
    return "\n".join([*header, "", *(write_event(event, game.table) for event in game.events), ""])


def read_text(text: str, source: str) -> Game:
    """Read a game. `source` is what messages call the text."""
    sections = _sections_of(text, source)
    return _with_events(_set_up(sections, source), sections.body, source)


def read_text_rules(text: str, source: str) -> TableRules:
    """Read the deck and the rules in a game's header, which need not name the players."""
    sections = _sections_of(text, source)
    is_seated = "players" in sections.header
    if sections.header and not is_seated:
        sections.header |= {"players": ", ".join(NUMBERED), "hands": IN_ORDER}
    table = _set_up(sections, source).table
    try:
        return rules_of(table, is_seated)
    except InputError as error:
        raise InputError(f"{source}, line {sections.line_at_fault(error)}: {error}") from None


def _sections_of(text: str, source: str) -> "_Sections":
    sections = _Sections()
    for number, line in enumerate(lines_of(lift_game_text(text.rstrip("\x1a"))), 1):
        if not says_nothing(line) or columns_in(line):
            with located(f"{source}, line {number}"):
                sections.add(number, line)
    return sections


def _set_up(sections: "_Sections", source: str) -> Game:
    """Return the game that the title and the header describe, before its first event."""
    if "players" not in sections.header:
        _check_not_a_table({**sections.above, **sections.body}, source)
    try:
        game = read_header(sections.header, "\n".join(sections.body.values()))
    except InputError as error:
        raise InputError(f"{source}, line {sections.line_at_fault(error)}: {error}") from None
    titles = []
    for number, line in sections.above.items():
        with located(f"{source}, line {number}"):
            titles.append(_title_line(line, game, sections.header))
    return replace(game, title=" ".join(filter(None, [*titles, game.title])))


def _check_not_a_table(lines: dict[int, str], source: str) -> None:
    for number, line in lines.items():
        if columns_in(line) or (is_like_a_row(line) and " asks " not in line):
            header = '"players:" with the names clockwise, "me:" with your name, and "hand:" with your cards'
            raise InputError(f"{source}, line {number}: this looks like a table of turns. Above it, put {header}")


@dataclass
class _Sections:
    """The lines of a file, sorted into its header and those above and below it, which go by their numbers."""

    above: dict[int, str] = field(default_factory=dict)
    header: Header = field(default_factory=dict)
    header_at: dict[str, int] = field(default_factory=dict)
    body: dict[int, str] = field(default_factory=dict)

    def add(self, number: int, line: str) -> None:
        cell = as_typed(line)
        if cell and (self.header or HEADER_LINES.whole(label_of(cell) or "")):
            line = cell
        if ":" in line and (found := self._header_line(line.strip())):
            self._add_to_header(number, *found)
        else:
            (self.body if self.header else self.above)[number] = line
        if max(len(self.body), len(self.above)) > MAX_EVENTS + 1:  # The heading of a table is no event.
            raise InputError(TOO_MANY_EVENTS)

    def _header_line(self, line: str) -> tuple[str, str] | None:
        own = category_line(line, self.header)
        if own and own[0] not in self.header:
            return own
        if FACT_LABEL.match(line) or self._starts_with_a_speaker(line):
            return None
        return own or header_line(line, self.header)

    def _add_to_header(self, number: int, name: str, value: str) -> None:
        if name in self.header:
            raise InputError(f'"{visible(name)}:" was already given on line {self.header_at[name]}')
        if self.body:
            raise InputError(f'"{visible(name)}:" belongs above the first event, which is on line {min(self.body)}')
        if len(self.above) > MAX_TITLE_LINES:
            raise InputError(f"more than {MAX_TITLE_LINES} lines stand above the header, which is a title's limit")
        self.header[name] = value
        self.header_at[name] = number

    def _starts_with_a_speaker(self, line: str) -> bool:
        """Notice a line such as `sarah: green rope hall gran`. A header line that may still come is never one."""
        label = label_of(line)
        if label is None or "players" not in self.header:
            return False
        name = HEADER_LINES.whole(label)
        if name and not self.body and name not in self.header:
            return False
        is_me = means(label, "me") and len(line.split()) > 3
        return is_me or bool(_players_named(self.header["players"]).fitting(label))

    def line_at_fault(self, error: InputError) -> int:
        at = self.header_at.get("hand" if error.field == "size" else error.field)
        at = at or self.header_at.get("me" if error.field == "size" else "players")
        return at or min([*self.header_at.values(), *self.above], default=1)


@lru_cache(maxsize=1)
def _players_named(text: str) -> Lexicon:
    return Lexicon("player", re.findall(r'[^\s,;"“”]+', text)[:MAX_CARDS], barred=grammar_words())


def _with_events(game: Game, body: dict[int, str], source: str) -> Game:
    origins: list[str] = []
    scene = scene_of(game)
    budget = Budget(STEPS_A_FILE)
    columns = None
    for number, line in body.items():
        origin = f"{source}, line {number}"
        with located(origin):
            if heading := columns_in(line):
                columns = heading.at(game.table)
                continue
            try:
                row = columns.read(line, scene, budget) if columns else None
                events = read_line(line, scene, budget) if row is None else (row,)
            except OverBudget:
                raise InputError(TOO_MUCH_SPEECH) from None
            if len(origins) + len(events) > MAX_EVENTS:
                raise InputError(TOO_MANY_EVENTS)
        scene = scene.after(events)
        origins += [origin] * len(events)
    return replace(game, events=scene.events, origins=tuple(origins))


# Titles

MOST_TITLE_CHARACTERS = 200
"""Only so much of a line is looked at to tell whether it is a title."""
LIKENESS = 0.75
_SET_UP_WORDS = frozenset({"yes", "no", "true", "false", "first", "everyone", "everybody", "all", "order", "?", "each"})
_VERBS = ("asks", "accuses", "has", "has_not", "lacks", "shows", "passes", "reveals", "revealed")


def _title_line(line: str, game: Game, header: Header) -> str:
    """Return the title in a line above the header, unless the line could have been meant as anything else."""
    line = line.strip().rstrip(" \t,;")
    if QUOTED_TITLE.fullmatch(line):
        return title_in(line)
    start = re.sub('["“”]', " ", title_in(line)[:MOST_TITLE_CHARACTERS])
    as_title = 'If it is the title, put "title:" before it'
    if columns_in(line) or _is_an_event(start, game.table):
        raise InputError(f"this event stands above the header. Move it below. {as_title}")
    if _is_like_a_header_line(start, game.table, header):
        example = 'A header line has a colon, as in "answering: everyone"'
        raise InputError(f"{quoted(start)} could be a part of the set-up. {example}. {as_title}")
    if _is_like_an_event(start, game.table):
        raise InputError(f"{quoted(start)} could be an event. Events go below the header. {as_title}")
    return title_in(line)


def _is_an_event(line: str, table: Table) -> bool:
    with suppress(InputError):
        return bool(read_line(line, Scene(names_of(table), me=table.players[0])))
    return False


def _is_like(word: str, lexicon: Lexicon) -> bool:
    """Tell whether a word is one of these names, the start of one, or one with a slip in it."""
    if len(word) > 1 and lexicon.fitting(word):
        return True
    known = [part for name in lexicon.names for part in key(name).split()][: 4 * MAX_CARDS]
    return len(word) > 2 and word not in grammar_words() and bool(get_close_matches(word, known, 1, LIKENESS))


def _is_like_an_event(line: str, table: Table) -> bool:
    """Tell whether a line has a card, and either somebody who could hold it or a verb of the game."""
    names = names_of(table)
    words = [word.plain for word in words_of(line)]
    cards = [word for word in words if _is_like(word, names.cards)]
    people = [
        word for word in words if _is_like(word, names.places) or means(word, "me", "nobody", "someone") or word == "my"
    ]
    has_a_verb = any(means(word, *_VERBS) for word in words) and words[0] != "who"
    names_the_answer = any(means(word, "murderer") for word in words)
    has_two_parts = any(card != person for card in cards for person in people)
    is_out = ("is", "out") in pairwise(words)
    somebody_goes = bool(people) and (is_out or any(means(word, "leaves", "accuses") for word in words))
    return has_two_parts or somebody_goes or (bool(cards) and (has_a_verb or names_the_answer))


def _is_like_a_header_line(line: str, table: Table, header: Header) -> bool:
    names = names_of(table)
    words = [word.plain for word in words_of(line)]
    text = " ".join(words)
    spaced_editions = {name.replace("-", " "): name for name in editions()}

    def is_a_value(word: str) -> bool:
        is_a_name = _is_like(word, names.cards) or _is_like(word, names.places)
        starts_an_edition = any(edition.startswith(f"{word}-") or edition == word for edition in editions())
        return is_a_name or starts_an_edition or word.isdecimal() or word in _SET_UP_WORDS

    label, *rest = words or [""]
    is_labelled = HEADER_LINES.whole(label) or (len(label) > 4 and _is_like(label, HEADER_LINES))
    if is_labelled and any(map(is_a_value, rest)):
        return True
    if re.match(r"i (am|'m) ", text) and any(map(names.players.fitting, rest)):
        return True
    if "face up" in text or "faceup" in text:
        return FACE_UP not in header
    if re.search(r"(anti|counter) ?clockwise|\b(has|have|got) (\d+|the extras?)\b", text):
        return True
    if "face down" in text or re.search(r"\bcards? (in the middle|on the table|left over|set aside)", text):
        return "piles" not in header
    if re.search(r"\b(every(one|body)|all) (answers?|shows?)\b", text):
        return table.answering == "first"
    if re.search(r"\byes or no\b", text):
        return table.answering != YES_OR_NO
    if re.search(r"\bdumm(y|ies)\b", text) and any(map(names.players.fitting, words)):
        return not table.dummies
    if edition := spaced_editions.get(text.removesuffix(" edition")):
        return edition != table.deck.edition
    sizes = [word for word in words if word.isdecimal() and len(word) < 3]
    return len(sizes) > 1 and all(word in sizes or names.players.fitting(word) for word in words)


# Changing a file


class Page:
    """The lines of a game file, to be changed in a way that keeps its comments, its title and all other lines.

    Each event has a line of its own.
    """

    def __init__(self, text: str, events: int) -> None:
        self._ending = "\r\n" if "\r\n" in text else "\n"
        self._lines = lines_of(text)
        if self._lines[-1]:
            self._lines.append("")
        self._events = events
        self._columns = next(filter(None, map(columns_in, self._lines)), None)

    @classmethod
    def of(cls, text: str, game: Game) -> "Page":
        """Make a page from any text, and the game just as it was read from it."""
        by_line = defaultdict[str, list[Event]](list)
        for origin, event in zip(game.origins, game.events, strict=True):
            by_line[origin].append(event)
        page = cls(lift_game_text(text.rstrip("\x1a")), len(by_line))
        for at, events in zip(page._places()[-2::-1], reversed(by_line.values()), strict=True):
            if len(events) > 1:
                page._lines[at : at + 1] = _written(events, game.table, [page._comment(at)])
        page._events = len(game.events)
        if "version" in page._header_places():
            page._set_header_line("version", header_of(game)["version"])
        return page

    @property
    def text(self) -> str:
        return self._ending.join(self._lines)

    def _places(self) -> list[int]:
        """Return the index of each event's line, and then of the end. They are the last lines that say anything."""
        spoken = [at for at, line in enumerate(self._lines) if not says_nothing(line) and not columns_in(line)]
        return [*spoken[len(spoken) - self._events :], len(self._lines) - 1]

    def _comment(self, at: int) -> str:
        """Return the comment of a line. The notes of a spreadsheet's row are one too."""
        notes = self._columns.notes_in(self._lines[at]) if self._columns else ""
        return comment_of(self._lines[at]) or (notes and f"# {notes}")

    def splice(self, number: int, dropped: int, events: Sequence[Event], table: Table, comment: str = "") -> None:
        """Replace `dropped` events with `events`, starting at event `number`."""
        *old, following = self._places()[number - 1 : number + dropped]
        comments = [self._comment(at) for at in old]
        for at in reversed(old):
            del self._lines[at]
        first = old[0] if old else following
        self._lines[first:first] = _written(events, table, [*comments, comment])
        self._events += len(events) - dropped

    def respell(self, game: Game) -> None:
        """Write every event in the long form, for when a change would alter what the other lines mean."""
        for at, event in zip(self._places(), game.events, strict=False):
            self._lines[at : at + 1] = _written([event], game.table, [self._comment(at)])

    def set_header(self, before: Game, game: Game) -> None:
        """Write the header lines that differ between two games."""
        old, new = header_of(before), header_of(game)
        of_own_categories = [name for name in old | new if name not in HEADER_LINES.names]
        for name in [*(name for name in of_own_categories if name not in new), *HEADER_LINES.names, *of_own_categories]:
            if old.get(name) != new.get(name) or (name == "hands" and before.table != game.table):
                self._set_header_line(name, new.get(name))

    def _set_header_line(self, name: str, value: str | None) -> None:
        places = self._header_places()
        at = places.get(name, max(places.values()) + 1)
        comment = comment_of(self._lines.pop(at)) if name in places else ""
        if line := _with_comments("" if value is None else line_written(name, value), [comment]):
            self._lines.insert(at, line)

    def _header_places(self) -> dict[str, int]:
        header: Header = {}
        places = {}
        for at, spelled in enumerate(self._lines[: self._places()[0]]):
            line = as_typed(spelled.strip()) or spelled.strip()
            own = category_line(line, header)
            if name := own[0] if own else HEADER_LINES.whole(label_of(line) or ""):
                header[name] = line.partition(":")[2]
                places[name] = at
        return places


def _written(events: Sequence[Event], table: Table, comments: Iterable[str]) -> list[str]:
    first, *rest = [write_event(event, table) for event in events] or [""]
    return [*filter(None, [_with_comments(first, comments)]), *rest]


def _with_comments(line: str, comments: Iterable[str]) -> str:
    return "  ".join(dict.fromkeys(filter(None, [line, *comments])))
