"""A seat's view of a game in plain English, for a reasoner that reads text.

The text has the rules, the set-up and each event, and no deduction. It says all that `facts.py` takes from the game, so
whatever PERFECT proves follows from the text alone.
"""

from collections.abc import Collection, Iterable, Iterator

from cluesat.deduction.facts import Condition, condition_of
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.narrate import place_in_words
from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.model.cards import ENVELOPE, FACE_UP, YES_OR_NO, Table
from cluesat.model.events import (
    Accusation,
    Answer,
    Departure,
    Event,
    Game,
    Has,
    Known,
    Lacks,
    Leaves,
    Named,
    OneOf,
    Reveals,
    Shown,
    Suggestion,
)
from cluesat.model.words import counted, listed
from cluesat.notation.checks import Scene, what_to_name
from cluesat.notation.names import names_of, written


def describe(notebook: Notebook) -> str:
    """Return a notebook's game in plain English, with the rules. It has no deduction, and leaves out the title.

    Args:
        notebook: The notebook of a player or of a spectator. Its level makes no difference.

    Raises:
        InputError: This is not a notebook.

    >>> text = cluesat.describe(cluesat.load("examples/friday.clue"))
    >>> "You are Ann" in text
    True
    """
    check_notebook(notebook)
    return game_in_words(notebook.game)


def game_in_words(game: Game) -> str:
    parts = [_deck_lines(game.table), _rule_lines(game.table), _set_up_lines(game), _event_lines(game)]
    return "\n\n".join("\n".join(lines) for lines in parts)


def names_in_words(names: Iterable[str], last: str = "and") -> str:
    """List some names, with double quotes round any that could be read as something else."""
    return listed(map(written, names), last)


def holder_in_words(place: str, table: Table) -> str:
    if place in table.players:
        return written(place)
    is_own_name = place != ENVELOPE and not (table.face_up and place == FACE_UP)
    return f"the pile {written(place)}" if is_own_name else place_in_words(place)


# The rules and the set-up


_ANSWERING = {
    "first": (
        "The other players answer in order, starting after the asker. A player who holds none of the named cards "
        "passes. The first who holds any of them must show one to the asker alone, and then nobody else answers."
    ),
    "everyone": (
        "Every other player answers. A player who holds none of the named cards passes. Each player who holds any of "
        "them must show one to the asker alone."
    ),
    YES_OR_NO: (
        "Every other player answers, and nobody sees a card. A player who holds none of the named cards says no. A "
        "player who holds at least one of them says yes."
    ),
}


def _deck_lines(table: Table) -> Iterator[str]:
    yield "This is a game of Clue. There is one copy of each card, in these categories:"
    for heading, cards in zip(table.deck.headings, table.deck.categories, strict=True):
        yield f"- {written(heading)}: {', '.join(map(written, cards))}"


def _rule_lines(table: Table) -> Iterator[str]:
    yield "The rules:"
    yield "- An envelope hides exactly one card of each category. All the other cards are dealt, and never move."
    question = what_to_name(table.deck, table.questions)
    yield f"- On a turn, a player asks about {question}. The asker may name cards of their own."
    yield f"- {_ANSWERING[table.answering]}"
    yield (
        "- A player may accuse, by naming one card of each category. If all of them are in the envelope, that player "
        "wins. Otherwise the player takes no more turns, but still answers."
    )
    yield "- Every answer is true. Assume nothing about a player whose answer is not listed."


def _set_up_lines(game: Game) -> Iterator[str]:
    table = game.table
    yield "The players, in order round the table:"
    for player, (least, most) in zip(table.players, table.bounds, strict=False):
        size = counted(most, "card") if least == most else f"{least} or {most} cards"
        role = ", and is a dummy who answers and never takes a turn" if player in table.dummies else ""
        yield f"- {written(player)} has {size}{role}."
    for pile in table.piles:
        yield f"The pile {written(pile.name)} has {counted(pile.cards, 'card')} face down, and never answers."
    if table.face_up:
        yield f"The face-up pile, which everyone sees, is exactly {names_in_words(table.face_up)}."
    if game.me is None:
        yield "You are a spectator, and hold no cards."
    else:
        yield f"You are {written(game.me)}. Your whole hand is {names_in_words(game.hand) or 'empty'}."


# The events


def _event_lines(game: Game) -> Iterator[str]:
    yield "What has happened so far:" if game.events else "Nothing has happened yet."
    gone: set[str] = set()
    for number, event in enumerate(game.events, 1):
        yield f"{number}. {_event_in_words(event, game.table, gone)}"
        if isinstance(event, Departure):
            gone.add(event.player)


def _event_in_words(event: Event, table: Table, gone: Collection[str]) -> str:
    match event:
        case Suggestion(by, cards, answers):
            replies = [_answer_in_words(answer, event, table, gone) for answer in answers]
            return " ".join([f"{written(by)} asked about {_named(cards, table, table.questions)}.", *replies])
        case Accusation(by, cards, correct):
            return f"{written(by)} accused {_named(cards, table)}, and was {'right' if correct else 'wrong'}."
        case Has(place, card):
            return f"It is known that {holder_in_words(place, table)} holds {written(card)}."
        case Lacks(place, card):
            return f"It is known that {holder_in_words(place, table)} does not hold {written(card)}."
        case OneOf(place, some):
            return f"It is known that {holder_in_words(place, table)} holds at least one of {names_in_words(some)}."
        case Reveals(player, hand):
            laid_down = names_in_words(hand) or "empty"
            return f"{written(player)} laid down their whole hand, which is {laid_down}, and answers no more."
        case Leaves(player):
            return f"{written(player)} left with their cards still hidden, and answers no more."
        case Shown(by, card, to):
            what = written(card) if card else "a card that you did not see"
            return f"Outside any question, {written(by)} showed {what} to {written(to) if to else 'everyone'}."
        case Known(claim):
            layout = layout_of(table)
            condition = condition_of(claim, layout, Scene(names_of(table)))
            return f"It is known that {_condition_in_words(condition, layout)}."


def _named(cards: Named, table: Table, any_cards: int | None = None) -> str:
    nouns = ["card"] * len(cards) if any_cards else table.deck.nouns
    return listed(
        written(card) if card else f"a {noun} that you did not catch" for card, noun in zip(cards, nouns, strict=True)
    )


def _answer_in_words(answer: Answer, event: Suggestion, table: Table, gone: Collection[str]) -> str:
    if table.answering == YES_OR_NO and not answer.card:
        did = "said yes" if answer.shows else "said no"
    elif answer.shows:
        did = f"showed {written(answer.card) if answer.card else 'one of those cards'}"
    else:
        did = "passed"
    if answer.player:
        return f"{written(answer.player)} {did}."
    accounted_for = {*gone, *(other.player for other in event.answers)}
    others = [player for player in table.after(event.by) if player not in accounted_for]
    return f"Someone {did}: it was {names_in_words(others, 'or')}."


def _condition_in_words(condition: Condition, layout: Layout) -> str:
    """Word a recorded claim. Each part that joins others stands in brackets."""
    parts = [
        f"{holder_in_words(place, layout.table)} {verb} {written(card)}"
        for verb, cells in (("holds", condition.holds), ("does not hold", condition.lacks))
        for card, place in layout.names(cells)
    ]
    parts += [f"({_condition_in_words(part, layout)})" for part in condition.parts]
    if not parts:
        return "the rules hold" if condition.needs_all else "no deal fits"
    if len(parts) == 1:
        return parts[0]
    return f"{'all of these are' if condition.needs_all else 'at least one of these is'} true: {'; '.join(parts)}"
