"""A whole game as text: a title, a header, and an event a line."""

import re
from dataclasses import replace
from itertools import islice

from cluesat.errors import InputError, located
from cluesat.model.deck import CATEGORIES, Deck
from cluesat.model.game import Game
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.table import Table
from cluesat.model.words import quoted
from cluesat.notation.editions import states_answering
from cluesat.notation.effort import one_file
from cluesat.notation.lines import read_event, write_event
from cluesat.notation.names import Lexicon, names_of
from cluesat.notation.phrases import read_cards
from cluesat.notation.set_up import new_game, new_table
from cluesat.notation.titles import looks_like_a_slip
from cluesat.notation.tokens import QUOTED, Quoted, in_quotes, split, words_of, written, written_list
from cluesat.notation.versions import GAME_VERSION, check_version, version_of

DECK_LINES = tuple(f"{category}s" for category in CATEGORIES)
HEADER_LINES = Lexicon(
    "header line",
    ("title", "version", "edition", *DECK_LINES, "players", "hands", "piles", "answering", "board", "me", "hand"),
)
MOST_TITLES_CHECKED = 100
_HEADER = re.compile(r'([^\s:#"“]++)\s*+:(.*)', re.DOTALL)
_QUOTED_TITLE = re.compile(rf"\s*+({QUOTED})\s*+(?:#.*)?")


def lines_of(text: str) -> list[str]:
    """The lines as an editor numbers them."""
    return re.split(r"\r\n|\r|\n", text)


def header_line(line: str) -> tuple[str, str] | None:
    """The name and the rest of a header line; None for any other line."""
    match = _HEADER.fullmatch(line)
    return (HEADER_LINES.find(match[1], False), match[2]) if match else None


def event_lines(lines: list[str], events: int) -> list[int]:
    """Where among the lines of a game each of its events is, from 0. They are the last that say anything."""
    spoken = [at for at, line in enumerate(lines) if not _says_nothing(line)]
    return spoken[len(spoken) - events :]


def _says_nothing(line: str) -> bool:
    return not line.partition("#")[0].strip().strip(" \t,;")


@one_file()
def read_text(text: str, source: str) -> Game:
    above: dict[int, str] = {}
    header: dict[str, str] = {}
    header_at: dict[str, int] = {}
    body: dict[int, str] = {}
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.strip()
        if _says_nothing(line):
            continue
        with located(f"{source}, line {number}"):
            if found := header_line(line):
                name, value = found
                if name in header:
                    raise InputError(f'"{name}:" was already given on line {header_at[name]}')
                if body:
                    raise InputError(f'"{name}:" belongs above the first event, which is on line {min(body)}')
                if name == "version":
                    check_version(_number(_phrase(value), name), GAME_VERSION)
                header[name], header_at[name] = value, number
            else:
                (body if header else above)[number] = line
            if max(len(body), len(above)) > MAX_EVENTS:
                raise InputError(TOO_MANY_EVENTS)
    try:
        game = read_header(header)
    except InputError as error:
        at = header_at.get("hand" if error.field == "size" else error.field)
        at = at or header_at.get("me" if error.field == "size" else "players")
        raise InputError(f"{source}, line {at or min([*header_at.values(), *above], default=1)}: {error}") from None
    titles = []
    for number, line in above.items():
        with located(f"{source}, line {number}"):
            titles.append(_title_line(line, game.table))
    events = []
    names = names_of(game.table)
    for number, line in body.items():
        with located(f"{source}, line {number}"):
            events.append(read_event(line, names))
    origins = tuple(f"{source}, line {number}" for number in body)
    title = " ".join(filter(None, [*titles, game.title]))
    warnings = _title_warnings(above, game.table, source)
    return replace(game, events=tuple(events), title=title, origins=origins, warnings=warnings)


def _title_warnings(lines: dict[int, str], table: Table, source: str) -> tuple[str, ...]:
    cure = 'If it is not one, correct it; events go below the header. If it is, put "title:" before it'
    return tuple(
        f"{source}, line {number}: {quoted(line)} was taken for a title. {cure}"
        for number, line in islice(lines.items(), MOST_TITLES_CHECKED)
        if not _QUOTED_TITLE.fullmatch(line) and looks_like_a_slip(line, table, HEADER_LINES.names)
    )


def _title_line(line: str, table: Table) -> str:
    try:
        read_event(line, names_of(table))
    except InputError:
        return _title(line)
    raise InputError("this event stands above the header. Move it below")


def _title(text: str) -> str:
    if in_full := _QUOTED_TITLE.fullmatch(text):
        return str(words_of(in_full[1])[0])
    return text.partition("#")[0].strip()


def read_table(header: dict[str, str]) -> Table:
    """The table that the header lines describe."""
    runs = {name: _runs(text, name) for name, text in header.items() if name not in ("title", "hand")}
    items = {name: [" ".join(run) for run in found] for name, found in runs.items()}
    if "players" not in header:
        raise InputError('there is no "players:" line. A game starts like "players: Ann, Bob, Cat"')
    edition: str | Deck = _phrase(header.get("edition", "classic"))
    if own := [name for name in DECK_LINES if name in header]:
        if "edition" in header:
            raise InputError("give an edition or a deck of your own, not both", own[0])
        if len(own) < 3:
            raise InputError('a deck of your own needs "suspects:", "weapons:" and "rooms:"', own[0])
        edition = Deck(tuple(items["suspects"]), tuple(items["weapons"]), tuple(items["rooms"]))
    players = runs["players"][0] if len(runs["players"]) == 1 else items["players"]
    sizes = [None if word == "?" else _number(word, "hands") for run in runs.get("hands", []) for word in run]
    piles = [(" ".join(run[:-1]), _number(run[-1], "piles")) for run in runs.get("piles", [])]
    answering = _phrase(header["answering"]).lower() if "answering" in header else None
    return new_table([*map(str, players)], edition, sizes if "hands" in header else None, piles, answering)


def read_header(header: dict[str, str]) -> Game:
    """The set-up that the header lines describe."""
    table = read_table(header)
    names = names_of(table)
    me = _phrase(header.get("me", "")) or None
    seat = table.index[found[0]] if me and len(found := names.players.fits(me)) == 1 else None
    try:
        words = [word for run in _runs(header.get("hand", ""), "hand") for word in (*run, ",")]
        hand = read_cards(words, names.cards, None if seat is None else table.sizes[seat])
    except InputError as error:
        raise InputError(str(error), "hand") from None
    board = _yes_or_no(header["board"], "board") if "board" in header else None
    return new_game(table, me, hand, _title(header.get("title", "")), board=board)


def _yes_or_no(text: str, field: str) -> bool:
    word = " ".join(word for run in _runs(text, field) for word in run)
    if word.lower() not in ("yes", "no", "true", "false"):
        raise InputError(f'{field} is "yes" or "no", not {quoted(word)}', field)
    return word.lower() in ("yes", "true")


def _runs(text: str, field: str) -> list[list[str]]:
    """The items of a list, which a semicolon separates as well as a comma."""
    try:
        return [run for part in split(words_of(text), ";") for run in split(part, ",")]
    except InputError as error:
        raise InputError(str(error), field) from None


def _phrase(text: str) -> str:
    return ", ".join(" ".join(run) for run in _runs(text, ""))


def _number(word: str, field: str) -> int:
    if type(word) is Quoted or not re.fullmatch(r"[0-9]{1,9}", word):
        raise InputError(f"{quoted(word)} is not a whole number", field)
    return int(word)


def write_text(game: Game) -> str:
    table, deck = game.table, game.table.deck
    lines = []
    if game.title:
        plain = game.title.isprintable() and _title(game.title) == game.title
        lines.append(f"title: {game.title if plain else in_quotes(game.title)}")
    lines.append(f"version: {version_of(game)}")
    if deck.edition:
        lines.append(f"edition: {deck.edition}")
    else:
        lines += [f"{name}: {written_list(cards)}" for name, cards in zip(DECK_LINES, deck.categories, strict=True)]
    lines.append(f"players: {written_list(table.players)}")
    lines.append(f"hands: {', '.join('?' if size is None else str(size) for size in table.sizes)}")
    if table.piles:
        lines.append(f"piles: {', '.join(f'{written(name)} {cards}' for name, cards in table.piles)}")
    if states_answering(table):
        lines.append(f"answering: {table.answering}")
    if game.board is not None:
        lines.append(f"board: {'yes' if game.board else 'no'}")
    if game.me is not None:
        lines += [f"me: {written(game.me)}", f"hand: {written_list(game.hand)}"]
    return "\n".join([*lines, "", *(write_event(event, table) for event in game.events), ""])
