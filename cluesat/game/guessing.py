"""A whole truth for one seat's partial view: a deal that fits it, and the cards that were shown out of its sight."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from cluesat.deduction.notebook import Notebook
from cluesat.game.chance import Deal, Luck
from cluesat.game.history import History
from cluesat.model.events import Accusation, Answer, Departure, Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.stream import Stream

if TYPE_CHECKING:
    from cluesat.counting.fitting import Fitting


class Guess:
    """Drawn from the seed and from what was seen, and from nothing else, so that it can give no secret away."""

    def __init__(self, seen: Game, seed: int) -> None:
        self._random = Stream(f"guess/{seed}")
        self._table = table = seen.table
        (places,) = _fitting(seen).draw(1, self._random).tolist()
        held: list[list[str]] = [[] for _ in table.places]
        for card, place in zip(table.deck.cards, places, strict=True):
            held[place].append(card)
        *others, (suspect, weapon, room) = map(tuple, held)
        seats = len(table.players)
        self.deal = Deal((suspect, weapon, room), tuple(others[:seats]), tuple(others[seats:]))
        self.luck = Luck(self._random.getrandbits(64))

    def history_until(self, notes: Game) -> History:
        """A game that is taken up where these notes end. Facts such as `Bob has Rope` stay their owner's."""
        told = (event for event in notes.events if isinstance(event, Suggestion | Accusation | Departure))
        return History(self._table, self.deal, earlier=self.filled(told), notes=notes)

    def filled(self, events: Iterable[Event]) -> tuple[Event, ...]:
        return tuple(self.with_cards(event) if isinstance(event, Suggestion) else event for event in events)

    def with_cards(self, event: Suggestion) -> Suggestion:
        """Fill in each card that was not seen with a matching card of the shower's, at random.

        A show stays as it is if its player or a card of the question was not caught, since every seat would see
        what was filled in there.
        """
        answers = []
        for answer in event.answers:
            if answer.shows and answer.card is None and answer.player and (trio := event.trio):
                hand = self.deal.hands[self._table.index[answer.player]]
                card = self._random.choice([card for card in trio if card in hand])
                answer = Answer(answer.player, True, card)
            answers.append(answer)
        return replace(event, answers=tuple(answers))


@lru_cache(maxsize=1)
def _fitting(seen: Game) -> "Fitting":
    """A search draws many deals for one position, so the last count is kept."""
    from cluesat.counting.count import deals_to_draw

    return deals_to_draw(Notebook(seen).view)
