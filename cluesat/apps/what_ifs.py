"""What-ifs: edits that are tried on a copy of a game, and how the result lines up with the real game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.model.events import Answer, Event, Suggestion
from cluesat.model.words import visible
from cluesat.notation.lines import write_event
from cluesat.notation.names import names_of

_WHAT_IF = re.compile(r"\s*what\s+if\b[\s,]*(.*?)[\s?.]*", re.IGNORECASE | re.DOTALL)
_HAD_SHOWN = re.compile(
    r"(.+?)(?:'d| had)? (?:shown|showed)(?: me| us)?(?: the)? (.+?)(?: instead)?[\s?.]*", re.IGNORECASE
)
LONGEST_QUESTION = 500


@dataclass(frozen=True)
class WhatIf:
    """An edit that was tried in one seat. The later events stay."""

    seat: int
    edit: Literal["insert", "change", "remove"]
    number: int
    """The number of the event that it changes or removes, or that the first new one gets."""
    line: str = ""

    def make(self, notebook: Notebook) -> None:
        if self.edit == "remove":
            notebook.remove(self.number)
        elif self.edit == "change":
            notebook.replace(self.number, self.line)
        else:
            notebook.insert(self.number, self.line)


def what_if_typed(seat: int, edit: Literal["insert", "change"], number: int, line: str, notebook: Notebook) -> WhatIf:
    """Read a typed what-if. "What if Bob had shown the Rope?" finds its own event, and any other line is an event."""
    asked = _WHAT_IF.fullmatch(line) if len(line) <= LONGEST_QUESTION else None
    line = asked[1] if asked else line
    is_unreal = len(line) <= LONGEST_QUESTION and (asked or "had shown" in line.lower())
    shown = _HAD_SHOWN.fullmatch(line) if is_unreal else None
    names = names_of(notebook.table)
    if not shown or not names.cards.fitting(shown[2]):
        return WhatIf(seat, edit, number, line)
    player = notebook.me if notebook.me and shown[1].lower() == "i" else names.players.find_typed(shown[1])
    number, event = _with_card_shown(notebook.events, player, names.cards.find_typed(shown[2]), number, edit)
    return WhatIf(seat, "change", number, write_event(event, notebook.table))


def _with_card_shown(events: Sequence[Event], player: str, card: str, number: int, edit: str) -> tuple[int, Suggestion]:
    """Find the event on show, or else the latest one, in which the player could have shown the card, and change it."""
    fitting = {
        at: event
        for at, event in enumerate(events, 1)
        if isinstance(event, Suggestion)
        and card in event.cards
        and any(answer.shows and answer.player == player for answer in event.answers)
    }
    if not fitting:
        otherwise = f'To suppose it anyway, type "{player} has {card}"'
        raise InputError(visible(f"{player} showed a card in no event that asked about {card}. {otherwise}"))
    found = number if edit == "change" and number in fitting else max(fitting)
    event = fitting[found]
    answers = (Answer(player, True, card) if answer.player == player else answer for answer in event.answers)
    return found, Suggestion(event.by, event.cards, tuple(answers))


class Alignment:
    """Lines up the events of a game that was tried with those of the real one."""

    def __init__(self, real: Sequence[str], tried: Sequence[str]) -> None:
        self.changed: list[int] = []
        """The numbers of the tried events that the real game does not have."""
        self.real_number = [0] * (len(tried) + 1)
        """For the set-up and each tried event, how many real events had happened by then."""
        for kind, start, end, first, last in SequenceMatcher(None, real, tried, autojunk=False).get_opcodes():
            for step, number in enumerate(range(first + 1, last + 1), 1):
                self.real_number[number] = min(start + step, end)
            self.real_number[last] = end
            if kind != "equal":
                self.changed += range(first + 1, last + 1)
