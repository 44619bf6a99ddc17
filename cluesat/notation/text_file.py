"""A whole game as text: a title, a header, and then the events."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from cluesat.errors import InputError, located
from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.table import FACE_UP, Table
from cluesat.model.words import key, quoted
from cluesat.notation.checks import Scene, scene_of
from cluesat.notation.effort import one_file
from cluesat.notation.header import (
    HEADER_LINES,
    QUOTED_TITLE,
    Header,
    header_line,
    header_of,
    label_of,
    players_in,
    read_edition,
    read_header,
    title_in,
)
from cluesat.notation.lines import read_event, write_event
from cluesat.notation.names import Lexicon, card_lexicon, names_of
from cluesat.notation.reading import read_line
from cluesat.notation.set_up import edition_of
from cluesat.notation.spoken.synonyms import is_a
from cluesat.notation.titles import looks_like_a_slip
from cluesat.notation.tokens import in_quotes

MOST_TITLES_CHECKED = 100


def lines_of(text: str) -> list[str]:
    """The lines as an editor numbers them."""
    return re.split(r"\r\n|\r|\n", text)


def says_nothing(line: str) -> bool:
    return not line.partition("#")[0].strip().strip(" \t,;")


@dataclass
class _Parts:
    """The lines of a file, sorted. Those above and below the header are by their numbers."""

    above: dict[int, str] = field(default_factory=dict)
    header: Header = field(default_factory=dict)
    header_at: dict[str, int] = field(default_factory=dict)
    body: dict[int, str] = field(default_factory=dict)
    players: Lexicon | None = None

    def add(self, number: int, line: str) -> None:
        found = None if self._starts_with_a_speaker(line) else header_line(line)
        if found:
            self._add_to_header(number, *found)
        else:
            (self.body if self.header else self.above)[number] = line
        if max(len(self.body), len(self.above)) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)

    def _add_to_header(self, number: int, name: str, value: str) -> None:
        if name in self.header:
            raise InputError(f'"{name}:" was already given on line {self.header_at[name]}')
        if self.body:
            raise InputError(f'"{name}:" belongs above the first event, which is on line {min(self.body)}')
        self.header[name] = value
        self.header_at[name] = number

    def _starts_with_a_speaker(self, line: str) -> bool:
        """As `sarah: green rope hall gran` does. A header line that may still come is never taken for one."""
        label = label_of(line)
        if label is None or "players" not in self.header:
            return False
        named = HEADER_LINES.fits(label, starts=False)
        if named and not self.body and named[0] not in self.header:
            return False
        self.players = self.players or Lexicon("player", players_in(self.header["players"]) or ["?"])
        is_me = is_a("me", key(label)) and len(line.split()) > 3
        return is_me or bool(self.players.fitting(label))

    def take_title_from_header(self, lines: list[str]) -> None:
        """A first line such as `Face up: the rematch`, which names no card, is a title."""
        number = self.header_at.get(FACE_UP)
        if number != min(self.header_at.values(), default=0) or len(self.header) == 1:
            return
        cards = card_lexicon(edition_of(read_edition(self.header)).deck)
        words = [word for word in re.findall(r"\w+", self.header[FACE_UP].partition("#")[0]) if len(word) > 2]
        if words != ["none"] and not any(cards.fitting(word) for word in words if not is_a("article", key(word))):
            del self.header[FACE_UP]
            self.above[number] = lines[number - 1].strip()

    def line_at_fault(self, error: InputError) -> int:
        at = self.header_at.get("hand" if error.field == "size" else error.field)
        at = at or self.header_at.get("me" if error.field == "size" else "players")
        return at or min([*self.header_at.values(), *self.above], default=1)


@one_file()
def read_text(text: str, source: str) -> Game:
    parts = _Parts()
    lines = lines_of(text)
    for number, line in enumerate(lines, 1):
        if not says_nothing(line):
            with located(f"{source}, line {number}"):
                parts.add(number, line.strip())
    try:
        parts.take_title_from_header(lines)
        game = read_header(parts.header)
    except InputError as error:
        raise InputError(f"{source}, line {parts.line_at_fault(error)}: {error}") from None
    titles = []
    for number, line in parts.above.items():
        with located(f"{source}, line {number}"):
            titles.append(_title_line(line, game.table))
    title = " ".join(filter(None, [*titles, game.title]))
    warnings = _title_warnings(parts.above, game.table, source) + _player_warnings(parts, source)
    return _with_events(replace(game, title=title, warnings=warnings), parts.body, source)


def _with_events(game: Game, body: dict[int, str], source: str) -> Game:
    events: list[Event] = []
    origins = []
    scene = scene_of(game)
    for number, line in body.items():
        origin = f"{source}, line {number}"
        with located(origin):
            found = read_line(line, scene).events
            if len(events) + len(found) > MAX_EVENTS:
                raise InputError(TOO_MANY_EVENTS)
        scene = scene.after(found)
        events += found
        origins += [origin] * len(found)
    return replace(game, events=tuple(events), origins=tuple(origins))


def _title_warnings(lines: dict[int, str], table: Table, source: str) -> tuple[str, ...]:
    cure = 'If it is not one, correct it; events go below the header. If it is, put "title:" before it'
    return tuple(
        f"{source}, line {number}: {quoted(line)} was taken for a title. {cure}"
        for number, line in islice(lines.items(), MOST_TITLES_CHECKED)
        if not QUOTED_TITLE.fullmatch(line) and looks_like_a_slip(line, table, HEADER_LINES.names)
    )


def _player_warnings(parts: _Parts, source: str) -> tuple[str, ...]:
    *_, last = players_in(parts.header["players"])
    if " and " not in last or in_quotes(last) in parts.header["players"]:
        return ()
    cure = "If they are two, put a comma between them. If not, put the name in double quotes"
    return (f"{source}, line {parts.header_at['players']}: {quoted(last)} was taken for one player. {cure}",)


def _title_line(line: str, table: Table) -> str:
    try:
        read_event(line, Scene(names_of(table)))
    except InputError:
        return title_in(line)
    raise InputError("this event stands above the header. Move it below")


def write_text(game: Game) -> str:
    header = (f"{name}: {value}" for name, value in header_of(game).items())
    return "\n".join([*header, "", *(write_event(event, game.table) for event in game.events), ""])
