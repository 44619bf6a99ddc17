"""A player that is asked in English and replies in free text, such as a language model.

Each prompt stands alone: it is the seat's view as `describe` gives it, and then one request. `notation/replies.py`
reads the reply. No model's client is here, since the user's subclass makes the call.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cluesat.deduction.describe import game_in_words, names_in_words
from cluesat.errors import InputError
from cluesat.model.arguments import described
from cluesat.model.board import Reach
from cluesat.model.cards import Cards
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.board import the_board
from cluesat.notation.checks import check_one_of_each, check_question, what_to_name
from cluesat.notation.names import names_of, written
from cluesat.notation.replies import accusation_in, cards_in, choice_in
from cluesat.players.base import Player, Seat
from cluesat.players.faults import Fault

T = TypeVar("T")

LAST_LINE = 'End your reply with a line that has "Answer:" and then'
QUOTED_END = 57
"""A fault quotes this many characters from the end of a reply."""


class TextPlayer(Player):
    """A player that reads and writes text. Subclass it and define `reply`.

    A reply that cannot be read, or that names an invented card, is a fault of the player. It logs its `prompts`.

    >>> class Terse(cluesat.TextPlayer):
    ...     def reply(self, prompt):
    ...         return "Let me think. I ask about **Col. Mustard** with the dagger in the hall."
    >>> Terse().ask(cluesat.Seat.of(cluesat.load("examples/friday.clue")))
    ('Mustard', 'Knife', 'Hall')
    """

    level = "basic"  # No prompt has a deduction in it, so the cheapest notebook will do.
    _declined_after: int | None = None
    """How many events there had been when it last chose not to accuse."""

    @abstractmethod
    def reply(self, prompt: str) -> str:
        """Answer one prompt. Each has the rules and the whole game so far, so nothing need be remembered.

        Args:
            prompt: The seat's view, one request, and how to answer it.

        Returns:
            Any text that ends in the answer.
        """

    def ask(self, seat: Seat) -> Cards:
        table = seat.notebook.table
        room = seat.room
        wanted = "one suspect and one weapon" if room else what_to_name(table.deck, table.questions)
        where = f" You are in the {room}, so that is the room of your question." if room else ""

        def read(reply: str) -> Cards:
            cards = cards_in(reply, table)
            if room:
                cards = (*(card for card in cards if card not in table.deck.rooms), room)
            return check_question(cards, names_of(table))

        return self._consult(seat, f"It is your turn to ask.{where} {LAST_LINE} {wanted}.", "a question", read)

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        def read(reply: str) -> str:
            # The asker may be named after a suspect, as in "I show Plum the Rope".
            named = [card for card in cards_in(reply, seat.notebook.table) if card in cards or card != asker]
            if len(named) != 1 or named[0] not in cards:
                raise InputError(visible(f"it must name just one of {listed(cards)}"))
            return named[0]

        choices = names_in_words(cards, "or")
        request = f"{written(asker)} is asking, and you must show one card: {choices}. {LAST_LINE} that card."
        return self._consult(seat, request, "a card to show", read)

    def accuse(self, seat: Seat) -> Cards | None:
        """Prompt only as a turn ends, since nobody can win in between. On the board there must also be some news."""
        table = seat.notebook.table
        events = seat.notebook.turn
        if not seat.ending or (seat.tokens and events == self._declined_after):
            return None

        def read(reply: str) -> Cards | None:
            cards = accusation_in(reply, table)
            return None if cards is None else check_one_of_each(cards, names_of(table))

        request = (
            "Your turn is ending. Do you accuse now? A wrong accusation loses the game. To play on, end your reply "
            f'with the line "Answer: no". To accuse, end it with a line that has "Answer: accuse" and then '
            f"{what_to_name(table.deck)}."
        )
        accused = self._consult(seat, request, "an accusation or a refusal", read)
        self._declined_after = None if accused else events
        return accused

    def move(self, seat: Seat, choices: Sequence[str]) -> str:
        if len(choices) == 1:
            return choices[0]
        at = seat.tokens[seat.suspects[seat.name]]
        ways = _after_roll(choices) if isinstance(choices, Reach) else _before_roll(at, choices)
        lines = [
            "The game is played on a board. You can ask only in a room, and your question must name that room.",
            f"You are {f'in the {at}' if at in the_board().rooms else f'on the corridor square {at}'}.",
            *ways,
            f"{LAST_LINE} one of these: {', '.join(choices)}.",
        ]
        return self._consult(seat, "\n".join(lines), "a move", lambda reply: choice_in(reply, choices))

    def _consult(self, seat: Seat, request: str, wanted: str, read: Callable[[str], T]) -> T:
        seat.log(prompts=1)
        reply: object = self.reply(f"{game_in_words(seat.notebook.game)}\n\n{request}")
        if not isinstance(reply, str):
            raise Fault(f"replied with {described(reply)}, which is not text")
        try:
            return read(reply)
        except InputError as error:
            ending = " ".join(reply[-10 * QUOTED_END :].split())
            ending = ending if len(ending) <= QUOTED_END else f"...{ending[-QUOTED_END:]}"
            raise Fault(f"replied {quoted(ending)}, which cannot be read as {wanted}: {error}") from None


def _before_roll(at: str, choices: Sequence[str]) -> Iterator[str]:
    meanings = {
        ROLL: "Roll two dice, and then choose where to walk.",
        PASSAGE: f"Take the secret passage to the {the_board().passages.get(at)}, and ask there.",
        STAY: "Stay in this room, and ask here.",
    }
    yield "Choose how to move:"
    yield from (f"- {choice}: {meanings[choice]}" for choice in choices)


def _after_roll(reach: Reach) -> Iterator[str]:
    """Tell the way to each room, since the names of the squares say nothing to a reader without the board."""
    yield f"You have rolled {reach.roll}. Choose a room or a corridor square to move to."
    for room in reach.board.rooms:
        if room in reach.rooms:
            yield f"- You can enter the {room} now."
        elif reach.squares:
            steps = reach.board.distances(room)
            nearest = min(reach.squares, key=steps.__getitem__)
            yield f"- The square {nearest} is the nearest to the {room}, at {counted(steps[nearest], 'step')}."
