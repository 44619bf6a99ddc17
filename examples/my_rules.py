"""Two rules of inference: one sound, and one that only sounds so.

Try: cluesat bench --levels "counting,counting(with=examples/my_rules.py:only_card_left)" --games 100
"""

from collections.abc import Iterator

import cluesat
from cluesat import Has, Notebook


@cluesat.rule("only-card-left")
def only_card_left(notebook: Notebook) -> Iterator[Has]:
    """Whoever showed one of three cards, and lacks two of them, holds the third."""
    for clue in notebook.clues:
        if len(clue.cards) == 1:
            yield Has(clue.place, clue.cards[0])


@cluesat.rule("third-card")
def third_card(notebook: Notebook) -> Iterator[Has]:
    """A well-known tip: whoever showed one of three cards, and holds two of them, holds the third. It is wrong."""
    for event in notebook.events:
        if isinstance(event, cluesat.Suggestion) and event.all_caught:
            for player in [answer.player for answer in event.answers if answer.shows and answer.player]:
                others = [card for card in event.caught if notebook[card, player].value != "yes"]
                if len(others) == 1:
                    yield Has(player, others[0])
