"""A game at every turn and level, drawn in advance, so that the script that shows it deduces and draws nothing."""

from typing import Any

from cluesat.counting.odds import Odds
from cluesat.deduction.explain.why import why
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.html.sheet import Drawn, draw_chance, draw_mark, draw_open, legend, reasons, sheet
from cluesat.display.html.tables import figures_html
from cluesat.display.html.why import explanation_html
from cluesat.display.tables import advice_tables, envelopes_table
from cluesat.display.wording import clue_numbers, envelope_sentence, odds_heading
from cluesat.errors import ClueError, InputError
from cluesat.model.game import Game
from cluesat.model.words import visible
from cluesat.notation.lines import write_event
from cluesat.strategy.advice import advise

MOST_EVENTS = 500

Data = dict[str, Any]


class Position:
    """Cells are numbered row by row."""

    def __init__(self, game: Game) -> None:
        if len(game.events) > MOST_EVENTS:
            raise InputError(
                f"a game to explore has at most {MOST_EVENTS} events. Wind it back with .at({MOST_EVENTS})"
            )
        self.game = game
        self.books = {level: Notebook(game, level) for level in reversed(Level)}
        self.cells = [(card, place) for card in game.table.deck.cards for place in game.table.places]
        self._numbers = {cell: number for number, cell in enumerate(self.cells)}

    def data(self) -> Data:
        """`drawings` holds each look of a cell once. A level gives each cell the turns at which its look changes."""
        drawings: dict[Drawn, int] = {}
        levels = {str(level): self._level(self.books[level], drawings) for level in Level}
        return {
            "sheet": sheet(self.books[Level.PERFECT], lambda cell: draw_open(())),
            "places": len(self.game.table.places),
            "whose": visible(f"{self.game.me or 'A spectator'}'s notebook"),
            "events": [visible(write_event(event, self.game.table)) for event in self.game.events],
            "levels": levels,
            "drawings": list(drawings),
        }

    def _level(self, book: Notebook, drawings: dict[Drawn, int]) -> Data:
        turns = [book.at(turn) for turn in range(book.turn + 1)]
        told, numbers = reasons(book), [clue_numbers(then.clues) for then in turns]
        marks, changes = [book[cell] for cell in self.cells], []
        for cell, mark in zip(self.cells, marks, strict=True):
            looks = {
                turn: draw_open(clues[cell])
                for turn, clues in enumerate(numbers[: mark.turn])
                if not turn or clues[cell] != numbers[turn - 1][cell]
            }
            if mark.turn is not None:
                looks[mark.turn] = draw_mark(mark, told[cell], mark.turn > 0)
                looks[mark.turn + 1] = draw_mark(mark, told[cell], False)
            changes.append([(turn, drawings.setdefault(look, len(drawings))) for turn, look in looks.items()])
        return {
            "changes": changes,
            "since": [mark.turn for mark in marks],
            "legend": legend(book.level),
            "verdicts": [visible(envelope_sentence(then)) for then in turns],
        }

    def reason(self, level: Level, turn: int, cell: int) -> Data:
        found = why(self.books[level].at(turn), *self.cells[cell])
        premises = [self._numbers[premise] for premise in found.premises]
        return {"html": explanation_html(found), "events": found.events, "cells": premises}

    def odds(self, turn: int, advice: bool) -> Data:
        """A chance for each cell that `perfect` leaves open, and the tables to go beside them."""
        try:
            odds = Odds(self.books[Level.PERFECT].at(turn))
        except ClueError as error:
            return {"html": tag("p", str(error)), "chances": []}
        parts: list[Html] = [figures_html(envelopes_table(odds)._replace(note=f"{odds_heading(odds)}."))]
        if advice and self.game.me:
            parts += map(figures_html, advice_tables(advise(odds, top=3)))
        chances = [draw_chance(odds[cell]) if odds.notebook[cell].value == "unknown" else "" for cell in self.cells]
        return {"html": joined(parts), "chances": chances}
