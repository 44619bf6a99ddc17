"""A short cut for the commonest line: a suggestion just as cluesat writes it, with each answer in its turn."""

from functools import lru_cache
from typing import NamedTuple, cast

from cluesat.model.events import Answer, Suggestion
from cluesat.notation.names import Names
from cluesat.notation.tokens import written


class _Spellings(NamedTuple):
    """Of the names that need no quotes."""

    players: set[str]
    categories: dict[str, int]
    answers: dict[str, Answer]


def plain_suggestion(line: str, names: Names) -> Suggestion | None:
    """None for any other line, which the grammar must then read."""
    players, categories, known_answers = _spellings(names)
    question, *replies = line.split("; ", len(names.table.players))
    by, _, asked = question.partition(" asks ")
    cards = asked.split(", ", 3)
    if by not in players or list(map(categories.get, cards)) != [0, 1, 2]:
        return None
    order = names.table.after(by)
    if replies == ["nobody shows"] and not names.players.fits("nobody", starts=False):
        replies = [f"{player} passes" for player in order]
    if not 0 < len(replies) <= len(order):
        return None
    answers = tuple(map(known_answers.get, replies))
    is_first = names.table.answering == "first"
    if not is_first and len(answers) < len(order):
        return None
    has_shown = False
    for at, answer in enumerate(answers):
        if answer is None or answer.player != order[at] or (has_shown and is_first):
            return None
        if answer.card and answer.card not in cards:
            return None
        has_shown = answer.shows
    suspect, weapon, room = cards
    return Suggestion(by, (suspect, weapon, room), cast("tuple[Answer, ...]", answers))


@lru_cache(maxsize=64)
def _spellings(names: Names) -> _Spellings:
    deck = names.table.deck
    players = {player for player in names.table.players if written(player) == player}
    categories = {card: deck.category[card] for card in deck.cards if written(card) == card}
    answers = {}
    for player in players:
        answers[f"{player} passes"] = Answer(player, False)
        answers[f"{player} shows"] = Answer(player, True)
        answers.update({f"{player} shows {card}": Answer(player, True, card) for card in categories})
    return _Spellings(players, categories, answers)
