"""Try a what-if on a copy of a game, and line up the result with the real game."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.model.events import Answer, Event, Suggestion
from cluesat.model.words import visible
from cluesat.notation.checks import scene_of
from cluesat.notation.lines import write_event
from cluesat.notation.names import names_of
from cluesat.notation.speech import read_line

_QUESTION = re.compile(r"(?:what (?:would have happened )?if|suppose(?: that)?),? (.+)", re.IGNORECASE)
_NOT_HAPPENED = re.compile(r"event ([0-9]{1,8}) (?:had not|hadn't|had never) happened", re.IGNORECASE)
_SHOWN = re.compile(
    r"(?P<player>.+?)(?:'d| had)? show(?:n|ed|s)(?: me)?(?: the)? (?P<card>.+?)"
    r"(?: instead(?: of .+?)?)?(?: in event (?P<event>[0-9]{1,8}))?",
    re.IGNORECASE,
)
LONGEST_QUESTION = 500
FORMS = (
    'Ask "what if Bob had shown the Rope?", "what if Bob had the Rope?" or "what if event 2 had not happened?". '
    "For anything else, change the event's whole line"
)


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
    """Read a typed what-if. A question finds its own event, and any other line is an event for `number`."""
    words = " ".join(line.split()).rstrip("?. ") if len(line) <= LONGEST_QUESTION else ""
    question = _QUESTION.fullmatch(words)
    words = question[1] if question else words
    if undone := _NOT_HAPPENED.fullmatch(words):
        return WhatIf(seat, "remove", int(undone[1]))
    names = names_of(notebook.table)
    shown = _SHOWN.fullmatch(words) if question or edit == "change" or "had shown" in words.lower() else None
    player = shown and (notebook.me if shown["player"].lower() == "i" else shown["player"])
    if shown and player and names.players.fitting(player) and names.cards.fitting(shown["card"]):
        among = range(1, notebook.turn + 1)
        only = int(shown["event"]) if shown["event"] else number if edit == "change" and not question else None
        answer = Answer(names.players.find_typed(player), True, names.cards.find_typed(shown["card"]))
        number, event = _answered_with(answer, {at: notebook.events[at - 1] for at in among if only in (None, at)})
        return WhatIf(seat, "change", number, write_event(event, notebook.table))
    if not question:
        return WhatIf(seat, edit, number, line)
    try:
        read_line(words, scene_of(notebook.game))
    except InputError as error:
        raise InputError(f"{FORMS}. As an event, this is not understood: {error}") from None
    return WhatIf(seat, edit, number, words)


def _answered_with(show: Answer, events: Mapping[int, Event]) -> tuple[int, Suggestion]:
    """Find the latest of some events in which a player could have shown a card, and make it so."""
    for number, event in reversed(list(events.items())):
        answers = event.answers if isinstance(event, Suggestion) and show.card in event.cards else ()
        if show in answers:
            raise InputError(visible(f"{show.player} did show {show.card}, in event {number}"))
        if isinstance(event, Suggestion) and any(one.shows and one.player == show.player for one in answers):
            return number, replace(event, answers=tuple(show if one.player == show.player else one for one in answers))
    where = "that is not an event" if len(events) == 1 else "there is no event"
    reason = f"{where} in which {show.card} was asked about and {show.player} showed a card"
    raise InputError(visible(f'{reason}. To suppose it anyway, add the event "{show.player} has {show.card}"'))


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
