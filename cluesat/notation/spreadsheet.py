"""A spreadsheet's table of turns, as it stands below a game's header.

Its heading says what each column means, and each later row is read as one question.
"""

import csv
import re
from itertools import zip_longest
from typing import Any, NamedTuple

from cluesat.errors import InputError, located
from cluesat.model.cards import USUAL_CATEGORIES, Table
from cluesat.model.events import Suggestion
from cluesat.model.limits import Budget
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation import grammar
from cluesat.notation.checks import Scene
from cluesat.notation.lines import read_long_form
from cluesat.notation.meaning import suggestion_of
from cluesat.notation.names import in_quotes, means, without_comment
from cluesat.notation.parser import Pattern
from cluesat.notation.speech import read_names

ASKER, SHOWN_BY, CARD_SHOWN, NOTES, PASSED_OVER = "asker", "shown by", "card", "notes", ""
_HEADINGS = {
    ASKER: r"asker|asked by|asking|who asked|player|suggester|suggested by|guesser",
    "suspect": r"suspect|person|character",
    "weapon": r"weapon",
    "room": r"room|location|place",
    SHOWN_BY: r"(shown|showed|answered|disproved|refuted) by|shower|who (showed|answered)|responder|answerer|refuter",
    CARD_SHOWN: r"card|card (shown|seen)|shown card",
    NOTES: r"notes?|comments?",
    PASSED_OVER: r"|#|no|number|turn|round",
}
LONGEST_HEADING = 1000
_QUOTED_CELL = r'"((?:[^"]++|"")*+)"'
_QUOTED_CELLS = re.compile(rf"\s*+{_QUOTED_CELL}(?:[,;\t]++{_QUOTED_CELL})*+[,;\s]*+")
_IN_A_HEADING = re.compile(f"weapon|{_HEADINGS[SHOWN_BY]}".replace(" ", "[ _-]"))
_NOBODY_OR_UNKNOWN = 'Did nobody show a card, or is it not known who did? Write "nobody" or "someone"'


class Columns(NamedTuple):
    """The heading of a table of turns. A column that is not understood has None for its meaning."""

    delimiter: str
    headings: list[str]
    meanings: list[str | None]
    asked: tuple[str, ...] = ()
    """The meanings of the columns that hold a question's cards."""

    def at(self, table: Table) -> "Columns":
        """Return the columns as they are read at a table, or raise InputError if they do not suit its questions."""
        deck = table.deck
        if table.questions:
            asked = tuple(f"card {number}" for number in range(1, table.questions + 1))
        else:
            asked = USUAL_CATEGORIES if deck.is_usual else tuple(map(key, deck.headings))
        by_spelling = {name.removesuffix("s"): name for name in asked}
        meanings = [
            by_spelling.get(key(heading).removesuffix("s")) or by_spelling.get(meaning or "", meaning)
            for heading, meaning in zip(self.headings, self.meanings, strict=True)
        ]
        names = visible(", ".join(name.capitalize() for name in asked))
        columns = f"The columns are Asker, {names}, Shown by and Card, with Turn and Notes if you like"
        for heading, meaning in zip(self.headings, meanings, strict=True):
            is_known = meaning in asked or meaning in (ASKER, SHOWN_BY, CARD_SHOWN, NOTES, PASSED_OVER)
            if not is_known or (meaning and meanings.count(meaning) > 1):
                raise InputError(f"the column {quoted(heading)} is not understood. {columns}")
        if missing := [quoted(name) for name in (ASKER, *asked, SHOWN_BY) if name not in meanings]:
            raise InputError(f"the table has no column {listed(missing, 'or')}. {columns}")
        return self._replace(meanings=meanings, asked=asked)

    def notes_in(self, line: str) -> str:
        cells = self._cells(line)
        return cells[self.meanings.index(NOTES)] if NOTES in self.meanings and len(cells) == len(self.meanings) else ""

    def read(self, line: str, scene: Scene, budget: Budget) -> Suggestion | None:
        """Return the event of a row, or None for a line of any other kind."""
        cells = self._cells(line)
        row = dict(zip(self.meanings, cells, strict=False))
        asker = row.get(ASKER, "")
        has_an_asker = not asker or means(asker, "me") or scene.names.players.fitting(asker)
        is_a_row = len(cells) >= len(self.headings) - 1 or (len(cells) > len(self.asked) and has_an_asker)
        if not is_a_row or read_long_form(without_comment(line), scene) is not None:
            return None
        for heading, cell in zip_longest(self.headings, cells, fillvalue=""):
            if cell and not heading and not cell.isdecimal():
                raise InputError(f"{quoted(cell)} stands in a column that has no heading")

        def names_in(column: str, rule: Pattern, if_empty: str = "") -> tuple[Any, ...]:
            cell = row.get(column)
            with located(f"under {quoted(self.headings[self.meanings.index(column)])}", ", "):
                if not cell:
                    raise InputError(f"the cell is empty. {if_empty}")
                is_one_name = not cell.isalpha() and (scene.names.cards.whole(cell) or scene.names.players.whole(cell))
                return read_names(in_quotes(cell) if is_one_name else cell, rule, scene, budget)

        (by,) = names_in(ASKER, grammar.PLAYER, "Name the player who asked")
        cards = [names_in(kind, grammar.ROW_CARD, 'Write "?" for a card that was not caught')[0] for kind in self.asked]
        showers = names_in(SHOWN_BY, grammar.ROW_SHOWERS, _NOBODY_OR_UNKNOWN)
        shown = key(row.get(CARD_SHOWN, ""))
        if showers and means(shown, "nothing"):
            raise InputError(
                f'{quoted(shown)} could mean a pass, or a card that was not seen. For the second, write "?"'
            )
        is_empty = shown in ("", "n/a") or means(shown, "nothing")
        (card,) = (None,) if is_empty else names_in(CARD_SHOWN, grammar.ROW_SHOWN)
        if card and not showers:
            raise InputError(f"{quoted(card)} is shown, but the row also says that nobody showed a card")
        reply = grammar.Response("shows" if showers else "nobody", showers, grammar.Showing(card))
        return suggestion_of(grammar.Asked(by, tuple(cards), (reply,)), scene)

    def _cells(self, line: str) -> list[str]:
        """Split a row into cells. A cell may hold a "#", so only one with a space on each side starts a comment."""
        return _cells(without_comment(line) if " # " in line else line, self.delimiter)


def columns_in(line: str) -> Columns | None:
    """Return the columns if this line is the heading of a table of turns."""
    if len(line) > LONGEST_HEADING or not _IN_A_HEADING.search(line.lower()):
        return None
    for delimiter in ",;\t|":
        headings = _cells(line, delimiter)
        meanings = [_meaning_of(heading) for heading in headings]
        if set(USUAL_CATEGORIES) <= set(meanings) or {ASKER, SHOWN_BY} <= set(meanings):
            return Columns(delimiter, headings, meanings)
    return None


def is_like_a_row(line: str) -> bool:
    return max(map(line.count, ",;\t")) > len(USUAL_CATEGORIES)


def as_typed(line: str) -> str:
    """Return a line as it was typed, if a spreadsheet has put it in quotes as one cell or as a cell for each item.

    For any other line, the result is an empty string.
    """
    if not _QUOTED_CELLS.fullmatch(line):
        return ""
    first, *others = (cell.replace('""', '"').strip() for cell in re.findall(_QUOTED_CELL, line))
    is_a_header_line = ":" in first
    return ", ".join(filter(None, [first, *others])) if is_a_header_line or not any(others) else ""


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _meaning_of(heading: str) -> str | None:
    words = key(heading).replace("_", " ").replace("-", " ").strip(" .?:")
    return next((meaning for meaning, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None)
