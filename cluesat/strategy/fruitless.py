"""The questions that have failed to add a mark."""

from cluesat.deduction.notebook import Notebook
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion


def fruitless(notebook: Notebook) -> list[Trio]:
    """The owner's questions that taught nothing. Players repeat a card, so they would teach nothing again."""
    view = notebook.view
    return [
        trio
        for number, event in enumerate(notebook.events, 1)
        if isinstance(event, Suggestion) and event.by == notebook.me
        if not view.added_marks(number) and (trio := event.trio)
    ]
