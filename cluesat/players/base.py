"""A `Player` makes the decisions of one seat, and a `Seat` is all that it may look at.

A seat holds a notebook and a seeded generator, and never the deal. Every decision but `ask` has a default. On the
board, the default is to rate each room, and to let `strategy/routes.py` choose the way.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.model.arguments import text
from cluesat.model.board import Reach, Spot
from cluesat.model.cards import Table
from cluesat.model.events import Suggestion, cards_shown
from cluesat.model.words import visible
from cluesat.notation.board import the_board
from cluesat.notation.names import names_of
from cluesat.strategy.advice import wasted_questions


@dataclass
class Seat:
    """One player's view of a game, which each method of a `Player` is given. Its notebook is kept up to date for it.

    >>> import random
    >>> notebook = cluesat.simulate(1, "clauses").notebook(1).at(0)
    >>> seat = cluesat.Seat("P1", notebook, random.Random(1))
    >>> len(seat.hand), seat.shown_to("P2")
    (5, [])
    """

    name: str
    notebook: Notebook
    random: Random
    """The seat's own seeded generator. A player that uses no other plays the same game every time."""
    room: str | None = None
    """On the board, the room that a suggestion must name; without a board, None."""
    ending: bool = False
    """True while the player is offered the accusation at the end of its turn, with nothing left to ask."""
    suspects: Mapping[str, str] = field(default_factory=dict)
    """On the board, each player's suspect."""
    tokens: Mapping[str, Spot] = field(default_factory=dict)
    """On the board, where each suspect stands."""

    @property
    def hand(self) -> tuple[str, ...]:
        """The cards that this seat holds."""
        return self.notebook.hand

    def shown_to(self, player: str) -> list[str]:
        """Return the cards that this seat has already shown to a player.

        Args:
            player: The name of the player who asked.

        Raises:
            InputError: There is no such player.
        """
        asker = text(player, "player")
        if asker not in self.notebook.players:
            asker = names_of(self.notebook.table).players.find(asker)
        events = [event for event in self.notebook.events if type(event) is not Suggestion or event.by == asker]
        return cards_shown(self.notebook.table, events, self.name, self.hand).get(asker, [])


# The worth of a room


OTHER_CARDS = 0.7
"""The worth of asking about a suspect and a weapon alone, where a room that may be in the envelope is worth 1."""
NO_OTHER_CARDS = 0.01
"""The same, once the suspect and the weapon are known."""
HOLDERS_ANSWER = 0.3
"""The worth of the answer of the room's holder, where that of each player before them is worth 1."""
WASTED_DISCOUNT = 0.25
"""A factor on a room's worth for each question there that taught nothing. It stops a player from walking in circles."""


def plain_worth(seat: Seat) -> dict[str, float]:
    """Rate each room by the notebook alone.

    A room that is ruled out still serves to ask about the other two cards. Such a question stops at the holder of the
    room, so it is worth more the more players answer before them.
    """
    notebook = seat.notebook
    view = notebook.view
    suspects, weapons, rooms = notebook.candidates
    free_question = OTHER_CARDS if len(suspects) > 1 or len(weapons) > 1 else NO_OTHER_CARDS
    own = notebook.players.index(seat.name)
    answering = notebook.players[own + 1 :] + notebook.players[:own]
    may_hold = [view.column(player) & ~view.no for player in answering]

    def share_of_table(room: str) -> float:
        row = view.row(room)
        for players_before, cells in enumerate(may_hold):
            if cells & row:
                return (players_before + HOLDERS_ANSWER) / len(may_hold)
        return 1

    open_rooms = rooms if len(rooms) > 1 else ()
    return {room: 1.0 if room in open_rooms else free_question * share_of_table(room) for room in notebook.deck.rooms}


def discount_wasted(seat: Seat, worth: dict[str, float]) -> dict[str, float]:
    """Lower the worth of each room by the questions that this seat has wasted there."""
    tries = Counter(room for _, _, room in wasted_questions(seat.notebook))
    if not tries:
        return worth
    fewest = min(tries[room] for room in seat.notebook.deck.rooms)
    return {room: value * WASTED_DISCOUNT ** (tries[room] - fewest) for room, value in worth.items()}


class Player(ABC):
    """A strategy. Subclass it and define `ask`; every other decision has a default.

    A new player is made for each seat of each game. Each method is given the player's `Seat`.

    >>> class Hopeful(cluesat.Player):
    ...     def ask(self, seat):
    ...         return [seat.random.choice(cards) for cards in seat.notebook.candidates]
    >>> cluesat.simulate(1, Hopeful).winner in (1, 2, 3, 4)
    True
    """

    level: str | RuleSet = "perfect"
    """The level of the notebook that is kept for this player."""
    needs_usual_rules = False
    """Whether a table with any house rule refuses this player."""

    @abstractmethod
    def ask(self, seat: Seat) -> Sequence[str]:
        """Choose a suggestion.

        Args:
            seat: The player's view of the game.

        Returns:
            One card of each category, or as many different cards as `seat.notebook.table.questions` says. On the board,
            `seat.room` takes the place of the room.
        """

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        """Choose a card to show. By default it is one that the asker has already seen, if there is one.

        Args:
            seat: The player's view of the game.
            asker: The name of the player who asked.
            cards: The cards that match. If only one matches, it is shown without a call.

        Returns:
            One of `cards`.
        """
        seen = seat.shown_to(asker)
        return seat.random.choice([card for card in cards if card in seen] or cards)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        """Decide whether to accuse. This is called as a turn starts, and again as it ends, when `seat.ending` is true.

        Args:
            seat: The player's view of the game.

        Returns:
            One card of each category, or None to go on. By default it is the envelope, once that is proved.
        """
        return seat.notebook.solution

    def room_worth(self, seat: Seat) -> dict[str, float]:
        """Rate what a suggestion in each room of the board would teach. The default `move` heads for the best rooms.

        Args:
            seat: The player's view of the game.

        Returns:
            A number for every room, on any scale from 0 up.
        """
        return plain_worth(seat)

    def move(self, seat: Seat, choices: Sequence[str]) -> str:
        """Choose how to move on the board.

        Args:
            seat: The player's view of the game.
            choices: Before the dice, some of "roll", "passage" and "stay". After them, the rooms and squares in reach.

        Returns:
            One of `choices`.
        """
        from cluesat.strategy.routes import RoutePlanner  # It loads numpy, which a game without a board may not need.

        planner = RoutePlanner(the_board(), discount_wasted(seat, self.room_worth(seat)))
        if isinstance(choices, Reach):
            return planner.after_roll(choices)
        return planner.before_roll(seat.tokens[seat.suspects[seat.name]], choices)


class PlayerWithLevel(Player):
    """A player that can be given a level when it is made, in place of its class's level."""

    def __init__(self, level: RuleSet | None = None) -> None:
        if level:
            self.level = level


Maker = Callable[[], Player]
"""A player's class, or anything else that makes one when called."""


class Dummy(PlayerWithLevel):
    """The seat of a dummy hand. It shows cards as any player does by default, and is never asked for more."""

    level = "basic"

    def ask(self, seat: Seat) -> Sequence[str]:
        raise InputError("a dummy takes no turns")


def check_covers(make: Maker, label: str, table: Table) -> None:
    """Raise InputError if the table has a house rule that this player does not cover."""
    if table.house_rules and getattr(getattr(make, "func", make), "needs_usual_rules", False):
        table.refuse_house_rules(f"the player {visible(label)}")
