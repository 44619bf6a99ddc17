"""From a kernel's log of numbers to the transcripts that the Python engine would have written."""

from collections.abc import Iterator
from functools import lru_cache

from cluesat.experiments.records import Transcript
from cluesat.kernels.games import ANSWER_BITS, ASKER_BITS, CARD_BITS, Endings
from cluesat.model.events import Accusation, Answer, Suggestion
from cluesat.model.table import Table
from cluesat.notation.lines import write_event

REMEMBERED = 2**15


class QuestionLog:
    """The same lines come again and again, so each is written once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._turn = lru_cache(REMEMBERED)(self._written_turn)
        self._accusation = lru_cache(REMEMBERED)(self._written_accusation)
        self._cards = lru_cache(REMEMBERED)(table.deck.names)

    def transcripts(self, endings: Endings) -> Iterator[Transcript]:
        deals = endings.hands.view("uint64").tolist()
        counts = zip(endings.turns.tolist(), endings.questions.tolist(), endings.winners.tolist(), strict=True)
        for log, (*hands, envelope), (turns, questions, winner) in zip(endings.log, deals, counts, strict=True):
            told = list(map(self._turn, log[:questions].tolist()))
            if winner:
                last_question = told.pop() if questions == turns else []
                told.append([*last_question, self._accusation(winner, envelope)])
            suspect, weapon, room = self._cards(envelope)
            yield Transcript((suspect, weapon, room), tuple(map(self._cards, hands)), told)

    def _written_accusation(self, winner: int, envelope: int) -> str:
        table = self._table
        return write_event(Accusation(table.players[winner - 1], table.deck.trio(envelope), correct=True), table)

    def _written_turn(self, entry: int) -> list[str]:
        table = self._table
        entry, seat = divmod(entry, 1 << ASKER_BITS)
        entry, suspect = divmod(entry, 1 << CARD_BITS)
        entry, weapon = divmod(entry, 1 << CARD_BITS)
        entry, room = divmod(entry, 1 << CARD_BITS)
        cards = table.deck.cards[suspect], table.deck.cards[weapon], table.deck.cards[room]
        answers = []
        for player in table.after(table.players[seat]):
            entry, shown = divmod(entry, 1 << ANSWER_BITS)
            answers.append(Answer(player, shown > 0, cards[shown - 1] if shown else None))
            if shown and table.answering == "first":
                break
        return [write_event(Suggestion(table.players[seat], cards, tuple(answers)), table)]
