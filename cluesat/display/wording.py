"""Sentences that every kind of screen shares."""

from typing import TYPE_CHECKING

from cluesat.deduction.marks import Clue
from cluesat.deduction.notebook import Notebook
from cluesat.model.deck import CATEGORIES
from cluesat.model.words import counted, listed

if TYPE_CHECKING:
    from cluesat.experiments.plan import Plan


def notebook_heading(notebook: Notebook) -> str:
    when = f"after turn {notebook.turn}" if notebook.turn else "before the first turn"
    return f"{notebook.me or 'A spectator'}'s notebook at level {notebook.level}, {when}"


def clue_sentence(clue: Clue) -> str:
    return f"{clue.place} holds {listed(clue.cards, 'or')}"


def envelope_sentence(notebook: Notebook) -> str:
    if notebook.solution:
        return f"Solved: {', '.join(notebook.solution)}."
    parts = [
        listed(cards, "or") if len(cards) <= 3 else f"{counted(len(cards), category)}"
        for category, cards in zip(CATEGORIES, notebook.candidates, strict=True)
    ]
    return f"Still possible: {'; '.join(parts)}."


def plan_heading(plan: "Plan", games: int) -> str:
    seats = f"one seat against {plan.players - 1} {plan.against}" if plan.against else "all seats alike"
    edition = "" if plan.edition == "classic" else f", {plan.edition}"
    return f"{counted(games, 'game')} a row, {plan.players} players, {seats}{edition}, seed {plan.seed}"
