"""The referee of the board game. Every rule of a turn is here, for people and computers alike."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.game.chance import Luck, highest_roller, two_dice
from cluesat.game.history import History, Walk
from cluesat.model.board import Spot, Start
from cluesat.model.deck import Trio
from cluesat.model.reach import Reach
from cluesat.model.table import Table
from cluesat.model.words import listed, quoted
from cluesat.notation.board import board_for
from cluesat.notation.checking import check_trio
from cluesat.players.referee import Referee, turn_limit
from cluesat.players.roster import Maker
from cluesat.strategy.routes import PASSAGE, ROLL, STAY, choices_before_roll

MOVE, ASK, SHOW, ACCUSE, END = "move", "ask", "show", "accuse", "end"
KINDS = (ROLL, PASSAGE, MOVE, ASK, SHOW, ACCUSE, END)


class Action(NamedTuple):
    """One step of a turn. `what` is a spot for a move, one card to show, and three to ask or to accuse."""

    kind: str
    what: Sequence[str] = ()


class Showing(NamedTuple):
    """A suggestion that waits for a player to show one of their cards."""

    cards: Trio
    seat: int
    choices: list[str]


class BoardReferee(Referee):
    """`act` takes one action of whoever is to decide, and `choose` asks that seat's player for one."""

    def __init__(
        self, table: Table, makers: Sequence[Maker], luck: Luck, start: Start, labels: Sequence[str] = ()
    ) -> None:
        super().__init__(table, makers, luck, labels)
        self.board, self.suspects = board_for(table.deck), start.suspects
        self.history.suspects = start.suspects
        self.tokens: dict[str, Spot] = dict(zip(table.deck.suspects, self.board.starts, strict=True))
        self.weapons: dict[str, str] = {}
        """The room of each weapon that has been named."""
        self.summoned: set[str] = set()
        self.showing: Showing | None = None
        for seat in self.seats:
            seat.tokens = MappingProxyType(self.tokens)
            seat.suspects = MappingProxyType(dict(zip(table.players, start.suspects, strict=True)))
        in_order = self.suspects.index(min(self.suspects, key=table.deck.index.__getitem__))
        self._limit = turn_limit(table, board=True)
        self.stopped = False
        """Whether the game is over, or has met the turn limit."""
        self._begin(highest_roller(len(self.seats), luck.generator("first")) if start.first == ROLL else in_order)

    def _begin(self, seat: int) -> None:
        self.turn, self.suspect = seat, self.suspects[seat]
        self.reach: Reach | None = None
        """Between a roll and its move."""
        self.fresh = True
        """Until the player rolls, takes a passage or suggests."""
        self.room = self.at if self.suspect in self.summoned else None
        """Where the player may suggest now."""
        self.summoned.discard(self.suspect)
        self.history.turns.append([])
        self.history.walks.append(Walk(self.table.players[seat], self.at, (), self.at))

    @property
    def at(self) -> Spot:
        return self.tokens[self.suspect]

    @property
    def deciding(self) -> int:
        """The seat whose action is awaited."""
        return self.showing.seat if self.showing else self.turn

    def refusal(self, kind: str) -> str | None:
        """The rule that forbids this kind of action now."""
        if self.stopped:
            return "the game is over"
        if kind == SHOW:
            return None if self.showing else "a card is shown only in answer to a suggestion"
        if self.showing:
            return "a suggestion must be answered first: show one of the cards"
        if kind in (ROLL, PASSAGE) and not self.fresh:
            return "a turn has one roll or one passage, and it comes before the suggestion"
        if kind == PASSAGE and self.at not in self.board.passages:
            return f"secret passages start only in {listed(self.board.passages)}"
        if kind == MOVE and self.reach is None:
            return "a token moves only after a roll" if self.fresh else "a turn has one move"
        if kind == ASK and self.room is None:
            if self.history.turns[-1]:
                return "a turn has one suggestion"
            return "a suggestion is made only in a room that you have just entered, or were summoned to"
        if kind == END and (self.fresh or self.reach is not None):
            return "a player may not pass: " + ("roll the dice" if self.fresh else "move your token")
        return None if kind in KINDS else f"no action {quoted(kind)}. Choose {listed(KINDS, 'or')}"

    def act(self, action: Action) -> None:
        """An illegal action raises InputError with its rule, and changes nothing."""
        kind, what = action
        if refusal := self.refusal(kind):
            raise InputError(refusal)
        if kind == ROLL:
            self._roll()
        elif kind == PASSAGE:
            self._arrive(self.board.passages[self.at])
        elif kind == MOVE and self.reach is not None:
            if what[0] not in self.reach:
                raise InputError(self.reach.refusal(what[0]))
            self._arrive(what[0])
        elif kind == ASK:
            self._ask(check_trio(what, self.names))
        elif kind == SHOW and self.showing:
            if what[0] not in self.showing.choices:
                raise InputError(f"the card must be yours and in the suggestion: {listed(self.showing.choices, 'or')}")
            cards, self.showing = self.showing.cards, None
            self.suggest(self.turn, cards, what[0])
        elif kind == ACCUSE:
            self.accuse(self.turn, check_trio(what, self.names))
            self._end()
        else:
            self._end()

    def _roll(self) -> None:
        dice = two_dice(self.luck.generator(f"dice {len(self.history.turns)}"))
        self.history.walks[-1] = self.history.walks[-1]._replace(dice=dice)
        self.fresh, self.room = False, None
        self.reach = Reach(self.board, self.at, sum(dice), self.tokens.values()) or None

    def _arrive(self, spot: Spot) -> None:
        self.tokens[self.suspect] = spot
        self.history.walks[-1] = self.history.walks[-1]._replace(end=spot)
        self.fresh, self.reach, self.room = False, None, None if spot in self.board.bit else spot

    def _ask(self, cards: Trio) -> None:
        suspect, weapon, room = cards
        if room != self.room:
            raise InputError(f"a suggestion names the room that you are in, which is {self.room}")
        if self.tokens[suspect] != room:
            self.summoned.add(suspect)
        self.tokens[suspect] = self.weapons[weapon] = room
        self.fresh, self.room = False, None
        seat, matching = self.answerers(self.turn, cards).popitem()
        if matching:
            self.showing = Showing(cards, seat, matching)
        else:
            self.suggest(self.turn, cards)

    def _end(self) -> None:
        if self.turn in self.out:
            self.tokens[self.suspect] = next((d.room for d in self.board.doors if d.outside == self.at), self.at)
        self.reach = self.room = None
        self.stopped = self.over or len(self.history.turns) >= self._limit
        if not self.stopped:
            self._begin(self.next_seat(self.turn))

    def choose(self) -> Action:
        """What the deciding seat's own player does next. It may accuse as its turn starts and as it ends."""
        seat = self.turn
        if self.showing:
            return Action(SHOW, [self.shown(self.showing.seat, self.table.players[seat], self.showing.choices)])
        if self.reach is not None:
            return Action(MOVE, [self._moved(self.reach)])
        if (self.fresh or self.room is None) and (cards := self.accusation(seat, not self.fresh)):
            return Action(ACCUSE, cards)
        if self.fresh:
            choices = choices_before_roll(self.board, self.at, self.tokens.values(), self.room is not None)
            if (choice := self._moved(choices) if choices[1:] else choices[0]) != STAY:
                return Action(choice)
        if self.room is None:
            return Action(END)
        self.seats[seat].room = self.room
        suspect, weapon, _ = self.question(seat)  # A player written for the game without a board names any room.
        self.seats[seat].room = None
        return Action(ASK, (suspect, weapon, self.room))

    def _moved(self, choices: Reach | tuple[str, ...]) -> str:
        choice = self.consult(self.turn, self.players[self.turn].move, self.seats[self.turn], choices)
        if not isinstance(choice, str) or choice not in choices:
            rule = choices.refusal(str(choice)) if isinstance(choices, Reach) else f"choose {listed(choices, 'or')}"
            raise self.fault(self.turn, f"made an illegal move: move() gave {quoted(choice)}, but {rule}")
        return choice

    def play(self) -> History:
        while not self.stopped:
            self.act(self.choose())
        return self.history


def referee_for(
    table: Table, makers: Sequence[Maker], luck: Luck, start: Start | None, labels: Sequence[str] = ()
) -> Referee:
    """On the board if there is a start, and otherwise without."""
    return BoardReferee(table, makers, luck, start, labels) if start else Referee(table, makers, luck, labels)
