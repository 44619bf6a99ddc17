"""One player's go: how far it has come, and the rule against each thing that may not come next."""

from typing import NamedTuple

from cluesat.game.actions import ACCUSE, ASK, BOARD_KINDS, END, KINDS, MOVE, SHOW
from cluesat.game.history import Walk
from cluesat.model.events import Event, Suggestion
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.model.reach import Reach
from cluesat.model.words import listed, quoted
from cluesat.notation.board import the_board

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
    """The rule that forbids a kind of action which is not open."""
    fresh = ROLL in turn.kinds
    if turn.kinds == GAME_OVER:
        return "the game is over"
    if not isinstance(kind, str) or kind not in KINDS:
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
