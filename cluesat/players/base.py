"""A `Player` makes the decisions of one seat, and a `Seat` is all that it may look at.

A seat holds a notebook and a seeded generator, and never the deal. Every decision but `ask` has a default. On the
board, the default is to rate each room, and to let `strategy/routes.py` choose the way.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from random import Random

from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.game.state import State
from cluesat.model.arguments import Whole, described, seed_text, text
from cluesat.model.board import Reach, Spot
from cluesat.model.cards import DUMMIES, Cards, Table
from cluesat.model.events import Suggestion, cards_shown
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.model.stream import Stream
from cluesat.model.words import quoted, visible
from cluesat.notation.board import the_board
from cluesat.notation.names import names_of, room_lexicon
from cluesat.strategy.advice import wasted_questions

MAX_LOGGED = 32
MAX_LOG_NAME = 40
MAX_LOGGED_NUMBER = 1e15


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
    """This player's name."""
    notebook: Notebook
    """What this player has seen and deduced. Read it, and do not record in it."""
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
    asked: Cards = ()
    """While the player chooses a card to show, all the cards of the question."""
    seconds: float | None = None
    """The time that one decision may take, if there is a limit."""
    logged: dict[str, float] = field(default_factory=dict)
    """The totals of all that `log` has been given in this game."""
    own_seed: str = field(default="", repr=False)
    """The seed that was given for the players' choices, if it is not also the seed of the deal."""

    @classmethod
    def of(cls, notebook: Notebook, seed: Whole | str = 1, room: str | None = None) -> "Seat":
        """Make the seat of a notebook's owner, to ask a player what it would do there.

        The seat follows the notebook as you record more events. A player's `accuse` decides as if the turn were ending.

        Args:
            notebook: The notes of any player, at any level.
            seed: The seed of the player's random choices.
            room: On the board, the room that a question must name.

        Raises:
            InputError: The notebook is a spectator's, or there is no such room.

        >>> cluesat.Seat.of(cluesat.load("examples/friday.clue")).name
        'Ann'
        """
        check_notebook(notebook)
        if notebook.me is None:
            raise InputError('a spectator has no seat. The game needs "me" and "hand"')
        if room is not None:
            notebook.table.refuse_house_rules("the board", but=DUMMIES)
            room = room_lexicon(notebook.deck).find(room)
        own_seed = seed_text(seed)
        return cls(notebook.me, notebook, Stream(f"{own_seed}/seat"), room, ending=True, own_seed=own_seed)

    def log(self, /, **numbers: float) -> None:
        """Add to some numbers of your own, which are kept with the game and become columns of `results.games`.

        Raises:
            InputError: A value is not a finite number, a name is longer than 40 characters, or there are more than 32.

        >>> seat = cluesat.Seat.of(cluesat.load("examples/friday.clue"))
        >>> seat.log(tokens=120)
        >>> seat.log(tokens=30)
        >>> seat.logged
        {'tokens': 150}
        """
        totals = dict(self.logged)
        for name, number in numbers.items():
            if not 0 < len(name) <= MAX_LOG_NAME or not name.isprintable():
                raise InputError(f"a logged name has 1 to {MAX_LOG_NAME} printable characters, not {quoted(name)}")
            if not isinstance(number, Real) or not abs(number) <= MAX_LOGGED_NUMBER:
                raise InputError(f"{name} must be a number of at most {MAX_LOGGED_NUMBER:g}, not {described(number)}")
            totals[name] = totals.get(name, 0) + (int(number) if isinstance(number, Integral) else float(number))
        if len(totals) > MAX_LOGGED:
            raise InputError(f"a player may log at most {MAX_LOGGED} different names in a game")
        self.logged.update(totals)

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

    def start(self, seat: Seat) -> None:  # noqa: B027  It is optional.
        """Get ready for a game. This is called once, before any decision.

        Args:
            seat: The player's view of the game.
        """

    def end(self, seat: Seat, state: State) -> None:  # noqa: B027  It is optional.
        """Learn how the game ended. This is called once, unless the player has forfeited.

        Args:
            seat: The player's view of the game, with its last event.
            state: The finished game, with its true deal and its winner.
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
        if isinstance(choices, Reach) or {ROLL, PASSAGE, STAY}.isdisjoint(choices):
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
