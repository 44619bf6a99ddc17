"""The steps that a game is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from cluesat.errors import InputError
from cluesat.model.arguments import any_order, text
from cluesat.model.board import Spot
from cluesat.model.deck import Deck
from cluesat.model.play import PASSAGE, ROLL, STAY

MOVE, ASK, SHOW, ACCUSE, END = "move", "ask", "show", "accuse", "end"
BOARD_KINDS = (ROLL, PASSAGE, STAY, MOVE)
KINDS = (*BOARD_KINDS, ASK, SHOW, ACCUSE, END)

_DETAIL_OF = {ASK: "cards", ACCUSE: "cards", SHOW: "card", MOVE: "to"}
"""The one field that an action of each kind needs. The other kinds have none."""


@dataclass(frozen=True, slots=True, init=False)
class Action:
    """One step of a turn. `ask` and `accuse` have `cards`, `show` a `card`, and `move` a room or square `to`."""

    kind: str
    cards: tuple[str, ...] | None
    card: str | None
    to: Spot | None

    def __init__(
        self, kind: str, cards: Iterable[str] | None = None, card: str | None = None, to: Spot | None = None
    ) -> None:
        fill = object.__setattr__
        fill(self, "kind", _plain(kind))
        fill(self, "cards", cards if cards is None or type(cards) is tuple else _hashable(cards))
        fill(self, "card", card if card is None else _plain(card))
        fill(self, "to", to if to is None else _plain(to))

    def __repr__(self) -> str:
        details = {"cards": self.cards, "card": self.card, "to": self.to}
        given = "".join(f", {name}={value!r}" for name, value in details.items() if value is not None)
        return f"Action({self.kind!r}{given})"


def _plain(name: object) -> object:
    """What is not a name stays as it is, for `State.apply` to refuse with the rule."""
    return text(name, "a name") if type(name) is not str and isinstance(name, str) else name


def _hashable(cards: object) -> object:
    return cards if isinstance(cards, str) else tuple(map(_plain, any_order(cards, "cards")))


def check_details(action: Action) -> None:
    """Refuse an action that lacks the field of its kind, or has another."""
    wanted = _DETAIL_OF.get(action.kind)
    given = (action.cards is not None, action.card is not None, action.to is not None)
    if given != (wanted == "cards", wanted == "card", wanted == "to"):
        takes = f"takes {wanted}= and nothing else" if wanted else "takes no cards=, card= or to="
        raise InputError(f'the action "{action.kind}" {takes}')


@lru_cache(maxsize=64)
def naming_cards(kind: str, deck: Deck, room: str | None = None) -> tuple[Action, ...]:
    """Every `ask` or every `accuse`, or those that name one room. They take longer to make than a turn to play."""
    trios = product(deck.suspects, deck.weapons, [room] if room else deck.rooms)
    return tuple(Action(kind, trio) for trio in trios)
