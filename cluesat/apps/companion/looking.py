"""What the companion needs for its commands that only look."""

from cluesat.apps.replies import Remark
from cluesat.apps.sheet import Listing, listing_of
from cluesat.errors import located
from cluesat.model.board import Standing
from cluesat.model.game import Game
from cluesat.model.words import is_number
from cluesat.notation.board import read_standing, typed_spot
from cluesat.notation.names import written


def events_of(game: Game) -> Listing | Remark:
    return listing_of(game, range(1, len(game.events) + 1)) if game.events else Remark("No events yet.")


def examples_for(game: Game) -> list[tuple[str, str]]:
    """With the shortest names, so that each fits its line."""
    first, second, *_ = map(written, sorted(game.table.players, key=lambda player: (player == game.me, len(player))))
    suspect, weapon, room = (written(min(cards, key=len)) for cards in game.table.deck.categories)
    cards = f"{suspect} {weapon} {room}"
    return [
        (f"{first} {cards} {second}", "who asked, the cards, who showed, or -"),
        (f"I asked {cards},", "say it as you would aloud, with ? for a"),
        (f"  {second} showed me {weapon}", "  card or a shower that you did not catch"),
        (f"I accused {cards} wrong", "or right"),
        (f"{second} has {suspect}", "or lacks it, leaves, or reveals their hand"),
    ]


def standing_in(text: str) -> Standing:
    words = text.lower().replace(",", " ").split()
    summoned = "summoned" in words
    own, _, others = " ".join(word for word in words if word != "summoned").partition("blocked")
    spot = own.split()
    roll = int(spot.pop()) if spot and is_number(spot[-1]) else None
    with located("at SPOT [ROLL] [summoned] [blocked SQUARES]"):
        return read_standing(typed_spot(" ".join(spot)), roll, map(typed_spot, others.split()), summoned)
