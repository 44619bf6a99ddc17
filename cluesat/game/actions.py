"""The actions that a game is made of, the turn that says which are open, and the pieces on the board."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.game.history import Walk
from cluesat.model.arguments import any_order, text
from cluesat.model.board import Reach, Spot
from cluesat.model.cards import Cards, Deck, Table
from cluesat.model.events import Event, Suggestion
from cluesat.model.limits import MAX_LISTED
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.model.words import listed, quoted
from cluesat.notation.board import board_for, the_board

MOVE, ASK, SHOW, ACCUSE, END = "move", "ask", "show", "accuse", "end"
BOARD_KINDS = (ROLL, PASSAGE, STAY, MOVE)
KINDS = (*BOARD_KINDS, ASK, SHOW, ACCUSE, END)
FORFEIT = "forfeit"
"""A player may give up whenever they may accuse. It is never listed among the legal actions."""

_DETAIL_OF = {ASK: "cards", ACCUSE: "cards", SHOW: "card", MOVE: "to"}
"""The one field that an action of each kind needs. The other kinds have none."""


@dataclass(frozen=True, slots=True, init=False)
class Action:
    """One step of a turn. `ask` and `accuse` have `cards`, `show` a `card`, and `move` a room or square `to`."""

    kind: str
    """One of "ask", "show", "accuse", "end", "roll", "passage", "stay", "move" and "forfeit"."""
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

    def _details(self) -> dict[str, Any]:
        details = {"cards": self.cards, "card": self.card, "to": self.to}
        return {name: value for name, value in details.items() if value is not None}

    def to_dict(self) -> dict[str, Any]:
        """Return the action as plain values, which JSON can hold. `Action(**values)` makes it again.

        >>> cluesat.Action("show", card="Rope").to_dict()
        {'kind': 'show', 'card': 'Rope'}
        """
        return {"kind": self.kind, **self._details(), **({"cards": list(self.cards)} if self.cards else {})}

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self._details().items())
        return f"Action({self.kind!r}{given})"


def _plain(name: object) -> object:
    """Return a name as plain text. Anything else is left as it is, so that `State.apply` can refuse it."""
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
def naming_cards(kind: str, table: Table, room: str | None = None) -> tuple[Action, ...]:
    """Return every `ask` or every `accuse`, or those that name one room. They are slow to make, so they are cached."""
    deck = table.deck
    count = table.question_count if kind == ASK else prod(map(len, deck.categories))
    if count > MAX_LISTED:
        many = f"there are {count:,} ways to {kind}, and at most {MAX_LISTED:,} can be listed"
        raise InputError(f'{many}. Make the one that you want with Action("{kind}", cards)')
    if kind == ASK and table.questions:
        return tuple(Action(kind, cards) for cards in combinations(deck.cards, table.questions))
    return tuple(Action(kind, cards) for cards in product(*deck.categories) if room is None or room in cards)


# A turn


# The kinds of action that are open at each point of a turn. On the board, it starts with a choice of ways to move.
MUST_MOVE = (MOVE, ACCUSE)
MUST_ASK = (ASK, ACCUSE)
MAY_ASK = (ASK, ACCUSE, END)
MUST_SHOW = (SHOW,)
ENDING = (ACCUSE, END)
GAME_OVER = ()


class Turn(NamedTuple):
    """The turn that is being played, or the last one of a game that is over."""

    player: str
    """The name of the player whose turn it is."""
    kinds: tuple[str, ...]
    """The kinds of action that may come next."""
    walk: Walk | None = None
    """On the board, the move so far."""
    events: tuple[Event, ...] = ()
    reach: Reach | None = None
    """Between a roll and its move, where the token may go."""
    asked: Suggestion | None = None
    """A suggestion that waits for a card, with its answers so far."""

    @property
    def room(self) -> str | None:
        """On the board, the room in which the player may ask now."""
        return self.walk.end if self.walk and ASK in self.kinds else None


def refusal(turn: Turn, kind: object) -> str:
    """Return the rule that forbids a kind of action which is not open, in words."""
    fresh = ROLL in turn.kinds
    if turn.kinds == GAME_OVER:
        return "the game is over"
    if not isinstance(kind, str) or kind not in (*KINDS, FORFEIT):
        return f"no action {quoted(kind)}. Choose {listed(KINDS, 'or')}"
    if kind in BOARD_KINDS and not turn.walk:
        return f"{quoted(kind)} is an action on the board, and this game has none"
    if kind == SHOW:
        return "a card is shown only in answer to a suggestion"
    if turn.asked:
        return "a suggestion must be answered first: show one of the cards"
    if kind == PASSAGE and fresh:
        return f"secret passages start only in {listed(the_board().passages)}"
    if kind == STAY:
        return "a player stays only as their turn starts, in a room that a suggestion has brought them to"
    if kind in (ROLL, PASSAGE):
        return "a turn has one roll or one passage, and it comes before the suggestion"
    if kind == MOVE:
        return "a token moves only after a roll" if fresh else "a turn has one move"
    if kind == ASK and turn.events:
        return "a turn has one suggestion"
    if kind == ASK and STAY in turn.kinds:
        return "to ask in the room that you were summoned to, first stay"
    if kind == ASK:
        return "a suggestion is made only in a room that you have just entered, or were summoned to"
    wanted = "roll the dice" if fresh else "move your token" if turn.reach else "ask or accuse"
    return f"a player may not pass: {wanted}"


# The pieces


class Pieces(NamedTuple):
    """Where everything stands. Clones of a game share this, so each change makes a new one."""

    tokens: dict[str, Spot]
    """Of every suspect, played or not."""
    weapons: dict[str, str]
    """The room of each weapon that has been named."""
    summoned: frozenset[str]
    """The suspects that a suggestion has moved since their last turn began."""

    @classmethod
    def set_out(cls, deck: Deck) -> "Pieces":
        return cls(dict(zip(deck.suspects, board_for(deck).starts, strict=True)), {}, frozenset())

    def moved(self, suspect: str, to: Spot) -> "Pieces":
        return Pieces(self.tokens | {suspect: to}, self.weapons, self.summoned)

    def gathered(self, cards: Cards) -> "Pieces":
        """Return the pieces after a suggestion has brought its suspect and its weapon to its room."""
        suspect, weapon, room = cards
        summoned = self.summoned if self.tokens[suspect] == room else self.summoned | {suspect}
        return Pieces(self.tokens | {suspect: room}, self.weapons | {weapon: room}, summoned)

    def summons_spent(self, suspect: str) -> "Pieces":
        return Pieces(self.tokens, self.weapons, self.summoned - {suspect})

    def door_cleared(self, suspect: str) -> "Pieces":
        """Return the pieces after a token that will move no more has gone into the room whose door it blocks."""
        for door in the_board().doors:
            if door.outside == self.tokens[suspect]:
                return self.moved(suspect, door.room)
        return self
