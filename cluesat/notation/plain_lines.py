"""A short cut for the commonest line: a suggestion just as cluesat writes it, answered as far as the first to show."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cluesat.model.events import Answer, Suggestion
from cluesat.notation.names import Names
from cluesat.notation.tokens import written

Answers = tuple[Answer, ...]


class _Spellings(NamedTuple):
    """Of the names that need no quotes."""

    suspects: set[str]
    weapons: set[str]
    rooms: set[str]
    answers: dict[tuple[str, str], Answers]
    """By the asker and all that follows the question."""


def plain_suggestion(line: str, names: Names) -> Suggestion | None:
    """None for any other line, which the grammar must then read."""
    suspects, weapons, rooms, known_answers = _spellings(names)
    question, _, replies = line.partition("; ")
    by, _, asked = question.partition(" asks ")
    answers = known_answers.get((by, replies))
    cards = asked.split(", ", 3)
    if answers is None or len(cards) != 3:
        return None
    suspect, weapon, room = cards
    shown = answers[-1].card or room
    if suspect in suspects and weapon in weapons and room in rooms and shown in cards:
        return Suggestion(by, (suspect, weapon, room), answers)
    return None


@lru_cache(maxsize=64)
def _spellings(names: Names) -> _Spellings:
    table = names.table
    suspects, weapons, rooms = ({card for card in cards if written(card) == card} for cards in table.deck.categories)
    answers = {}
    if table.answering == "first" and all(written(player) == player for player in table.players):
        for asker in table.players:
            for replies, meant in _rounds(asker, suspects | weapons | rooms, names):
                answers[asker, replies] = meant
    return _Spellings(suspects, weapons, rooms, answers)


def _rounds(asker: str, cards: set[str], names: Names) -> Iterator[tuple[str, Answers]]:
    """Each way in which a question can go round, in words and as answers."""
    said = ""
    passes: Answers = ()
    for player in names.table.after(asker):
        yield f"{said}{player} shows", (*passes, Answer(player, True))
        for card in cards:
            yield f"{said}{player} shows {card}", (*passes, Answer(player, True, card))
        said += f"{player} passes; "
        passes += (Answer(player, False),)
    yield said.removesuffix("; "), passes
    if not names.players.fits("nobody", starts=False):
        yield "nobody shows", passes
