"""The referee, who alone knows the deal: it collects answers, checks accusations and tells each seat its part."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cluesat.deduction.levels import find_level
from cluesat.deduction.notebook import Notebook, record_checked
from cluesat.errors import InputError, PlayerError, blame
from cluesat.game.chance import Luck, shuffle_and_deal
from cluesat.game.history import History
from cluesat.model.deck import Trio
from cluesat.model.events import Accusation, Answer, Event, Suggestion, seen_by
from cluesat.model.table import Table
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checking import check_trio
from cluesat.notation.names import names_of
from cluesat.players.player import Player
from cluesat.players.roster import Maker, player_name
from cluesat.players.seat import Seat

T = TypeVar("T")


def turn_limit(table: Table, board: bool = False) -> int:
    """A game that is still going after this many turns is unfinished. Built-in players never come near it."""
    return (12 if board else 4) * len(table.deck.cards) * len(table.players)


class Referee:
    """One game without a board. Seats are counted from 0."""

    def __init__(self, table: Table, makers: Sequence[Maker], luck: Luck, labels: Sequence[str] = ()) -> None:
        self.table, self.luck = table, luck
        self.history = History(table, shuffle_and_deal(table, luck.generator("deal")))
        self.out: set[int] = set()
        self.over = False
        self.labels = labels or [player_name(maker) for maker in makers]
        self.names = names_of(table)
        self.players = [self._made(seat, make) for seat, make in enumerate(makers)]
        self.seats = [
            Seat(
                name,
                Notebook(self.history.seen_from(seat), self.consult(seat, find_level, self.players[seat].level)),
                luck.generator(f"seat {seat + 1}"),
            )
            for seat, name in enumerate(table.players)
        ]

    def _made(self, seat: int, make: Maker) -> Player:
        player = self.consult(seat, make)
        if not isinstance(player, Player):
            raise self.fault(seat, f"gave {quoted(player)}, which is not a cluesat.Player")
        return player

    def play(self) -> History:
        """Take turns until someone is right, everyone is wrong, or the turn limit is met."""
        seat, limit = 0, turn_limit(self.table)
        while not self.over and len(self.history.turns) < limit:
            self.history.turns.append([])
            if not self._offer_accusation(seat, ending=False):
                self.suggest(seat, self.question(seat))
                self._offer_accusation(seat, ending=True)
            seat = self.next_seat(seat)
        return self.history

    def next_seat(self, seat: int) -> int:
        """Who plays after this seat: a wrong accuser takes no more turns."""
        seats = len(self.seats)
        return next((s % seats for s in range(seat + 1, seat + seats) if s % seats not in self.out), seat)

    def question(self, seat: int) -> Trio:
        return self._trio(seat, "ask", self.consult(seat, self.players[seat].ask, self.seats[seat]))

    def accusation(self, seat: int, ending: bool) -> Trio | None:
        self.seats[seat].ending = ending
        cards = self.consult(seat, self.players[seat].accuse, self.seats[seat])
        return None if cards is None else self._trio(seat, "accuse", cards)

    def _offer_accusation(self, seat: int, ending: bool) -> bool:
        """True if the player takes it."""
        if cards := self.accusation(seat, ending):
            self.accuse(seat, cards)
        return cards is not None

    def answerers(self, seat: int, cards: Trio) -> dict[int, list[str]]:
        """Each seat that must answer a suggestion, in order, with its matching cards."""
        found = {}
        for name in self.table.after(self.table.players[seat]):
            other = self.table.index[name]
            found[other] = [card for card in cards if card in self.history.deal.hands[other]]
            if found[other] and self.table.answering == "first":
                break
        return found

    def suggest(self, seat: int, cards: Trio, chosen: str | None = None) -> None:
        """`chosen` is the card to show, if its holder has already picked one."""
        asker, answers = self.table.players[seat], []
        for other, matching in self.answerers(seat, cards).items():
            card = chosen if chosen in matching else self.shown(other, asker, matching) if matching else None
            answers.append(Answer(self.table.players[other], card is not None, card))
        self.announce(Suggestion(asker, cards, tuple(answers)))

    def accuse(self, seat: int, cards: Trio) -> None:
        correct = cards == self.history.deal.envelope
        if not correct:
            self.out.add(seat)
        self.over = correct or len(self.out) == len(self.seats)
        self.announce(Accusation(self.table.players[seat], cards, correct))

    def announce(self, event: Event) -> None:
        self.history.turns[-1].append(event)
        if not self.over:
            for number, seat in enumerate(self.seats):
                self.consult(number, record_checked, seat.notebook, seen_by(event, seat.name))

    def shown(self, seat: int, asker: str, matching: list[str]) -> str:
        if len(matching) == 1:
            return matching[0]
        card = self.consult(seat, self.players[seat].show, self.seats[seat], asker, tuple(matching))
        if not isinstance(card, str) or card not in matching:
            raise self.fault(seat, f"made an illegal move: show() gave {quoted(card)}, not {listed(matching, 'or')}")
        return card

    def _trio(self, seat: int, decision: str, cards: Sequence[str]) -> Trio:
        try:
            return check_trio(cards, self.names)
        except InputError as error:
            raise self.fault(seat, f"made an illegal move in {decision}(): {error}") from None

    def consult(self, seat: int, decision: Callable[..., T], *arguments: Any) -> T:
        """Call a player's code, and blame the player if it raises."""
        try:
            return decision(*arguments)
        except (Exception, SystemExit) as error:
            raise self.fault(seat, f"raised {blame(error)}") from error

    def fault(self, seat: int, what: str) -> PlayerError:
        where = f"seed {self.luck.seed}, deal {self.luck.deal}, seat {seat + 1}, turn {len(self.history.turns)}"
        return PlayerError(visible(f"player {self.labels[seat]} ({where}) {what}"))
