"""A practice game, as its component takes it. It is the person's view, and nothing more."""

from typing import Any

from cluesat.apps.practice.screen import Screen
from cluesat.display.practice.picture import board_picture
from cluesat.display.practice.words import latest_news, log_line, status
from cluesat.display.web.pad import pad_html
from cluesat.notation.board import the_board


def drawn_practice(screen: Screen, then: str | None) -> dict[str, Any]:
    rooms = the_board().rooms
    players = [
        {"name": name, "who": who, "playing": name == screen.turn and not screen.over, "out": name in screen.out}
        for name, who in screen.players.items()
    ]
    return {
        "status": status(screen),
        "news": latest_news(screen),
        "players": players,
        "dice": screen.dice,
        "next": then,
        "legal": screen.legal,
        "room": screen.room,
        "rooms": [{"name": room, "inReach": room in screen.reach} for room in rooms] if screen.reach else [],
        "choices": screen.choices,
        "cards": screen.sheet.categories,
        "places": list(screen.sheet.sizes),
        "log": [log_line(entry) for entry in screen.log.entries],
        "board": board_picture(screen),
        "sheet": pad_html(screen.sheet),
    }
