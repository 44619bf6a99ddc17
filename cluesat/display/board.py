"""This module draws the board of a practice game as SVG.

One unit is one square. Each spot that the person can move to is a button, and `assets/board.js` turns a tap on it into
a move. The terminal draws its own board in `screens.py`, with the same colours for the tokens.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from cluesat.apps.practice import Screen
from cluesat.display.html import Html, tag
from cluesat.model.board import Board, row_and_column, square_name
from cluesat.notation.board import the_board

TOKEN_COLOURS = ("#d62839", "#e0a800", "#e8e4da", "#1f9d55", "#2b7de9", "#9450c8")
"""The tokens' colours, in the order of the deck's suspects."""
DARK_INK = (1, 2)
"""The tokens that are too pale for white letters."""
SIDES = {(-1, 0): "M{x} {y}h1", (1, 0): "M{x} {below}h1", (0, -1): "M{x} {y}v1", (0, 1): "M{right} {y}v1"}


def _floor(squares: Sequence[str]) -> str:
    """Return the SVG path that fills these squares."""
    return "".join(f"M{column} {row}h1v1h-1z" for row, column in map(row_and_column, squares))


@cache
def _room(board: Board, room: str) -> tuple[str, str, float, float]:
    """Return a room's floor and walls as SVG paths, with a gap for each door, and the x and y of its centre."""
    squares = board.floor(room)
    doors = {(door.inside, door.outside) for door in board.doors}
    walls = ""
    for square in squares:
        y, x = row_and_column(square)
        for (down, across), side in SIDES.items():
            beyond = square_name(y + down, x + across)
            if beyond not in squares and (square, beyond) not in doors:
                walls += side.format(x=x, y=y, below=y + 1, right=x + 1)
    top, bottom, left, right = board.extent(room)
    return _floor(squares), walls, (left + right + 1) / 2, (top + bottom + 1) / 2


def _as_button(spot: str) -> dict[str, object]:
    """Return the attributes that make a spot a button."""
    return {"data_spot": spot, "role": "button", "tabindex": 0, "aria_label": f"Move to {spot}"}


def _square(square: str) -> Html:
    """Draw a square that is in reach, with a dot so that it does not depend on colour alone."""
    row, column = row_and_column(square)
    dot = tag("circle.cs-dot", cx=column + 0.5, cy=row + 0.5, r=0.18)
    return tag("g", tag("title", square), tag("path.cs-floor", d=_floor([square])), dot, **_as_button(square))


def _rooms(board: Board, screen: Screen) -> Iterator[Html]:
    for room in board.rooms:
        floor, walls, x, y = _room(board, room)
        weapons = [weapon for weapon, where in screen.weapons.items() if where == room]
        notes = [", ".join(weapons[at : at + 2]) for at in range(0, len(weapons), 2)]
        words = room.split()
        yield tag(
            "g",
            tag("path.cs-floor", d=floor),
            tag("path.cs-wall", d=walls),
            (tag("text.cs-name", word, x=x, y=y - 0.85 * (len(words) - at)) for at, word in enumerate(words)),
            tag("text.cs-passage", f"⇄ {board.passages[room]}", x=x, y=y + 1.45) if room in board.passages else None,
            (
                tag("text.cs-aside", note, x=x, y=y + (2.05 if room in board.passages else 1.25) + 0.55 * at)
                for at, note in enumerate(notes)
            ),
            data_room=room,
            **(_as_button(room) if room in screen.reach else {}),
        )


def _tokens(board: Board, screen: Screen) -> Iterator[Html]:
    for number, (suspect, spot) in enumerate(screen.tokens.items()):
        if spot in board.rooms:
            together = [other for other, where in screen.tokens.items() if where == spot]
            _, _, x, y = _room(board, spot)
            x, y = x + min(1.3, 5 / len(together)) * (together.index(suspect) - (len(together) - 1) / 2), y + 0.1
        else:
            y, x = (at + 0.5 for at in row_and_column(spot))
        yield tag(
            "g.cs-token.cs-mine" if suspect == screen.me else "g.cs-token",
            tag("title", f"{suspect}, in {spot}"),
            tag("circle", cx=x, cy=y, r=0.62, fill=TOKEN_COLOURS[number]),
            tag("text", suspect[:2], x=x, y=y + 0.23, style=f"fill:{'#000' if number in DARK_INK else '#fff'}"),
        )


def board_picture(screen: Screen) -> Html:
    """Draw the board with its tokens and weapons, and mark the spots that the person can move to."""
    board = the_board()
    squares = [spot for spot in screen.reach if spot in board.bit]
    return tag(
        "svg.cs-board",
        tag("path.cs-corridor", d=_floor(list(board.bit))),
        _rooms(board, screen),
        map(_square, squares),
        _tokens(board, screen),
        viewBox=f"-0.2 -0.2 {board.width + 0.4} {board.height + 0.4}",
        role="group",
        aria_label="The board",
    )
