"""The lines of a game file that describe its set-up."""

import re
from collections.abc import Iterable

from cluesat.errors import InputError
from cluesat.model.deck import CATEGORIES, Deck
from cluesat.model.game import Game
from cluesat.model.limits import ONLY_THREE_CATEGORIES
from cluesat.model.table import FACE_UP, Table
from cluesat.model.words import quoted
from cluesat.notation.migrations import GAME_VERSION, check_version, version_of
from cluesat.notation.names import Lexicon, card_lexicon, names_of
from cluesat.notation.reading import cards_in
from cluesat.notation.set_up import edition_of, new_game, new_table, states_answering
from cluesat.notation.tokens import QUOTED, Quoted, in_quotes, split, words_of, written, written_list

Header = dict[str, str]
"""What follows the colon, by the name of each line."""

DECK_LINES = tuple(f"{category}s" for category in CATEGORIES)
TABLE_LINES = ("players", "hands", "piles", FACE_UP, "answering", "board")
HEADER_LINES = Lexicon(
    "header line",
    ("title", "version", "edition", *DECK_LINES, *TABLE_LINES, "me", "hand"),
    dict.fromkeys(("face-up", "face_up", "faceup"), FACE_UP),
)
QUOTED_TITLE = re.compile(rf"\s*+({QUOTED})\s*+(?:#.*)?")
_LABELLED = re.compile(r'((?i:face\s++up)|[^\s:#"“]++)\s*+:(.*)', re.DOTALL)


def label_of(line: str) -> str | None:
    """What stands before the colon of a line that is built as a header line is."""
    match = _LABELLED.fullmatch(line)
    return match[1] if match else None


def header_line(line: str) -> tuple[str, str] | None:
    """The name and the rest of a header line; None for any other line."""
    label = label_of(line)
    if label is None:
        return None
    value = line.partition(":")[2]
    is_unheard_of = not HEADER_LINES.fits(label) and not HEADER_LINES.alike(label)
    if is_unheard_of and "," in value:
        raise InputError(f"{HEADER_LINES.refusal(label, False)}. If these are more cards, {ONLY_THREE_CATEGORIES}")
    name = HEADER_LINES.find(label, False)
    if name == "version":
        check_version(_number(_phrase(value), name), GAME_VERSION)
    return name, value


def title_in(text: str) -> str:
    if in_full := QUOTED_TITLE.fullmatch(text):
        return str(words_of(in_full[1])[0])
    return text.partition("#")[0].strip()


def players_in(text: str) -> list[str]:
    """Without commas, each word is a player."""
    runs = _runs(text, "players")
    return [*map(str, runs[0])] if len(runs) == 1 else [" ".join(run) for run in runs]


def read_edition(header: Header) -> str | Deck:
    own = [name for name in DECK_LINES if name in header]
    if not own:
        return _phrase(header.get("edition", "classic"))
    if "edition" in header:
        raise InputError("give an edition or a deck of your own, not both", own[0])
    if len(own) < len(DECK_LINES):
        needs = 'a deck of your own needs "suspects:", "weapons:" and "rooms:"'
        raise InputError(f"{needs}: {ONLY_THREE_CATEGORIES}", own[0])
    suspects, weapons, rooms = (tuple(" ".join(run) for run in _runs(header[name], name)) for name in DECK_LINES)
    return Deck(suspects, weapons, rooms)


def read_table(header: Header) -> Table:
    """The table that the header lines describe."""
    runs = {name: _runs(text, name) for name, text in header.items() if name not in ("title", "hand")}
    if "players" not in header:
        raise InputError('there is no "players:" line. A game starts like "players: Ann, Bob, Cat"')
    edition = read_edition(header)
    sizes = [None if word == "?" else _number(word, "hands") for run in runs.get("hands", []) for word in run]
    piles = [(" ".join(run[:-1]), _number(run[-1], "piles")) for run in runs.get("piles", [])]
    answering = _phrase(header["answering"]).lower() if "answering" in header else None
    face_up = _cards(header, FACE_UP, card_lexicon(edition_of(edition).deck))
    players = players_in(header["players"])
    return new_table(players, edition, sizes if "hands" in header else None, piles, answering, face_up)


def read_header(header: Header) -> Game:
    """The set-up that the header lines describe."""
    table = read_table(header)
    names = names_of(table)
    me = _phrase(header.get("me", "")) or None
    seat = table.index[found[0]] if me and len(found := names.players.fits(me)) == 1 else None
    hand = _cards(header, "hand", names.cards, None if seat is None else table.sizes[seat])
    board = _yes_or_no(header["board"], "board") if "board" in header else None
    return new_game(table, me, hand, title_in(header.get("title", "")), board=board)


def _cards(header: Header, field: str, cards: Lexicon, count: int | None = None) -> list[str]:
    text = header.get(field, "")
    if field == FACE_UP and _phrase(text).lower() == "none":
        return []
    try:
        return cards_in(text, cards, count)
    except InputError as error:
        raise InputError(str(error), field) from None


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


def sizes_written(sizes: Iterable[int | None]) -> str:
    return ", ".join("?" if size is None else str(size) for size in sizes)


def header_of(game: Game) -> Header:
    """In the order in which a file has it."""
    table, deck = game.table, game.table.deck
    header = {}
    if game.title:
        is_plain = game.title.isprintable() and title_in(game.title) == game.title
        header["title"] = game.title if is_plain else in_quotes(game.title)
    header["version"] = str(version_of(game))
    if deck.edition:
        header["edition"] = deck.edition
    else:
        header |= {name: written_list(cards) for name, cards in zip(DECK_LINES, deck.categories, strict=True)}
    header["players"] = written_list(table.players)
    header["hands"] = sizes_written(table.sizes)
    if table.piles:
        header["piles"] = ", ".join(f"{written(name)} {cards}" for name, cards in table.piles)
    if table.face_up:
        header[FACE_UP] = written_list(table.face_up)
    if states_answering(table):
        header["answering"] = table.answering
    if game.board is not None:
        header["board"] = "yes" if game.board else "no"
    if game.me is not None:
        header |= {"me": written(game.me), "hand": written_list(game.hand)}
    return header
