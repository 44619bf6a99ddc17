"""The questions that have failed to add a mark."""

from cluesat.deduction.notebook import Notebook
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion


def fruitless(notebook: Notebook) -> list[Trio]:
    """The owner's questions that taught nothing. Players repeat a card, so they would teach nothing again."""
    unknown = notebook.view.unknown_after
    return [
        event.cards
        for number, event in enumerate(notebook.events, 1)
        if unknown[number] == unknown[number - 1] and isinstance(event, Suggestion) and event.by == notebook.me
    ]
