"""The board's data file, and the spots and suspects that people type."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from cluesat.errors import InputError
from cluesat.model.arguments import Whole, any_order, flag, name_list, text, whole
from cluesat.model.board import DICE, Board, Door, Spot, Standing
from cluesat.model.cards import SUSPECT, Deck, Table
from cluesat.model.play import Start
from cluesat.model.words import counted, key, listed, quoted
from cluesat.notation.names import Lexicon, card_lexicon, room_lexicon
from cluesat.notation.set_up import editions


@cache
def the_board() -> Board:
    data = tomllib.loads(Path(__file__).with_name("board.toml").read_text(encoding="utf-8"))
    letters = {room["letter"]: name for name, room in data["rooms"].items()}
    doors = [Door(name, *door) for name, room in data["rooms"].items() for door in room["doors"]]
    return Board(data["plan"], letters, doors, data["starts"], data["passages"])


def board_for(deck: Deck) -> Board:
    """Return the board, if this deck can be played on it."""
    board = the_board()

    def fits(deck: Deck) -> bool:
        return deck.is_usual and set(deck.rooms) == set(board.rooms) and len(deck.suspects) == len(board.starts)

    if not fits(deck):
        fitting = listed((name for name, edition in editions().items() if fits(edition.deck)), "or")
        which = f"the {deck.edition} edition" if deck.edition else "this deck"
        raise InputError(f"the rooms or suspects of {which} are not the board's. The board is for {fitting}")
    return board


@cache
def _rooms() -> Lexicon:
    return room_lexicon(editions()["classic"].deck)


def typed_spot(typed: str) -> Spot:
    """Read a spot as a person types it, for whom the start of a room's name is enough."""
    return read_spot(_rooms().find_typed(typed) if _rooms().fitting(typed) else typed)


def typed_suspect(typed: str) -> str:
    """Return the whole name of a suspect on the board of whom a person has typed the start. Other text is unchanged."""
    decks = (editions()[name].deck for name in ("classic", "orchid"))
    fitting = {name for deck in decks for name in card_lexicon(deck, category=SUSPECT).fitting(typed)}
    return fitting.pop() if len(fitting) == 1 else typed


def read_spot(typed: object) -> Spot:
    """Return the room or the square that is named. A square inside a room means that room."""
    board = the_board()
    typed = text(typed, "a room or a square")
    if typed in board.bit or typed in board.rooms:
        return typed
    if not typed:
        raise InputError("name a room, or a square such as H18")
    if not re.fullmatch(r"[a-z]\d+", key(typed)):
        return _rooms().find(typed)
    square = key(typed).upper()
    if square not in board.bit and square not in board.room_of:
        raise InputError(f"no token can stand on {quoted(square)}: it is neither a corridor square nor in a room")
    return board.room_of.get(square, square)


def read_standing(at: str, roll: Whole | None, blocked: Iterable[str], summoned: bool) -> Standing:
    total = None if roll is None else whole(roll, "the roll", min(DICE), max(DICE))
    tokens = [read_spot(spot) for spot in name_list(blocked, "blocked", any_order)]
    standing = Standing(read_spot(at), total, tokens, flag(summoned, "summoned"))
    if standing.summoned and standing.at not in the_board().rooms:
        raise InputError(f"a token is summoned to a room, and {standing.at} is in a corridor")
    return standing


def read_first(typed: object) -> str:
    first = key(text(typed, "first"))
    if first not in ("scarlett", "roll"):
        raise InputError(f'first is "scarlett" or "roll", not {quoted(typed)}')
    return first


def read_start(table: Table, board: bool, suspects: Iterable[str] = (), first: str = "scarlett") -> Start | None:
    """Return how the game begins, or None without a board. By default the seats take the suspects in order."""
    named = name_list(suspects, "suspects")
    first = read_first(first)
    if not flag(board, "board"):
        if named or first != "scarlett":
            raise InputError("suspects and first are choices for a game on the board, so they need board")
        return None
    table.refuse_house_rules("the board")
    seats, tokens = len(table.players), len(board_for(table.deck).starts)
    if seats > tokens:
        raise InputError(f"the board has {tokens} suspects, so at most {tokens} can play, not {seats}")
    chosen = (
        tuple(card_lexicon(table.deck, category=SUSPECT).find(name) for name in named) or table.deck.suspects[:seats]
    )
    if len(chosen) != seats or len(set(chosen)) < seats:
        found = counted(len(set(chosen)), "different suspect")
        raise InputError(f"{found} for {seats} players. Name one for each seat, and none twice")
    return Start(chosen, first)
