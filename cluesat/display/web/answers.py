"""An app's reply as a component's answer. `assets/types.d.ts` has its shape."""

from typing import Any

import msgspec

from cluesat.apps.companion.offers import Offers
from cluesat.apps.companion.screen import Overview
from cluesat.apps.desk.games import Entry
from cluesat.apps.desk.home import Download, Overlook
from cluesat.apps.desk.table import Headlines, TableView
from cluesat.apps.desk.tapped import Needs
from cluesat.apps.explorer.app import Exploration
from cluesat.apps.explorer.position import CellReason, Outlook
from cluesat.apps.practice.hints import CardToShow, Hint
from cluesat.apps.practice.screen import Screen
from cluesat.apps.puzzles.solving import TYPED_MARKS, Nudge, Task, Worked
from cluesat.apps.query import Finding
from cluesat.apps.replies import Caution, Help, Refusal, Remark, Reply
from cluesat.apps.review import Review
from cluesat.apps.sheet import Chances, Listing, Reason, Sheet
from cluesat.display.explorer.drawing import drawn_exploration, drawn_finding, drawn_outlook, drawn_reason
from cluesat.display.html.markup import Content, Html, joined, tag
from cluesat.display.html.odds import odds_html
from cluesat.display.html.puzzles import HOW_TO_READ, answer_html, task_html
from cluesat.display.html.tables import figures_html
from cluesat.display.html.why import explanation_html
from cluesat.display.practice.words import hint_tables
from cluesat.display.reviewing import review_tables
from cluesat.display.web.pad import pad_html
from cluesat.display.web.practice import drawn_practice
from cluesat.display.web.table import drawn_advice, drawn_table
from cluesat.display.wording import clue_sentence, envelope_sentence, explanation_heading
from cluesat.model.words import visible
from cluesat.strategy.advice import Advice

Answer = dict[str, Any]


def answer_to(reply: Reply) -> Answer:
    answer: Answer = {}
    notes = []
    for part in reply.parts:
        if isinstance(part, Caution | Remark):
            notes.append(_sentence(part.message if isinstance(part, Caution) else part.text))
        else:
            answer |= _drawn(part, reply)
    return answer | {"notes": notes} if notes else answer


def _sentence(message: str) -> str:
    return "\n".join(map(visible, message.split("\n")))


def _drawn(part: object, reply: Reply) -> Answer:
    match part:
        case Refusal():
            return {"error": _sentence(part.message)}
        case TableView():
            return {"table": drawn_table(part)}
        case Headlines():
            return {"news": [[label, visible(text)] for label, text in part.news]}
        case Offers():
            return {"offers": part.rows}
        case Overview():
            return {"advice": drawn_advice(part)}
        case Screen():
            return {"practice": drawn_practice(part, reply.then)}
        case Exploration():
            return {"position": drawn_exploration(part), "event": part.event}
        case CellReason():
            return {"reason": drawn_reason(part)}
        case Finding():
            return {"reason": drawn_finding(part)}
        case Outlook():
            return {"outlook": drawn_outlook(part)}
        case Task():
            return {"puzzle": _drawn_task(part)}
        case Overlook() | Entry() | Needs() | Download() | Nudge():
            return {type(part).__name__.lower(): msgspec.to_builtins(part)}
    found = _panel(part)
    return {"panel": {"title": visible(found[0]), "html": joined(found[1])}} if found else {}


def _panel(part: object) -> tuple[str, Content] | None:
    """The title and the content of what is only to be read."""
    match part:
        case Reason():
            steps = explanation_html(part.explanation, headed=False)
            return explanation_heading(part.explanation, with_level=False), [steps, _listing_html(part.rests_on)]
        case Advice() | Hint() | CardToShow():
            return "Hint", map(figures_html, hint_tables(part))
        case Review():
            return "The review", map(figures_html, review_tables(part))
        case Help():
            rows = (tag("div", tag("dt", typed), tag("dd", meaning)) for typed, meaning in part.rows)
            return part.title or "What you can type", [tag("dl.cs-terms", rows), tag("p.cs-note", part.note)]
        case Chances():
            return "The odds", odds_html(part)
        case Listing():
            return "The events", _listing_html(part)
        case Sheet():
            clues = Listing(tuple((clue.turn, clue_sentence(clue, part)) for clue in part.clues))
            return "Open clues", [_listing_html(clues), tag("p", envelope_sentence(part.verdict))]
        case Worked():
            return "The answer", answer_html(part.puzzle)
    return None


def _listing_html(listing: Listing) -> Html | None:
    return (
        tag("ol.cs-events", (tag("li", line, value=number) for number, line in listing.lines))
        if listing.lines
        else None
    )


def _drawn_task(task: Task) -> Answer:
    sign_of = {value: sign for sign, value in TYPED_MARKS.items()}
    given = "".join(sign_of[cell.value] for row in task.start.cells.values() for cell in row.values())
    story = joined([task_html(task.puzzle, headed=False), tag("p.cs-note", HOW_TO_READ)])
    return {"sheet": pad_html(task.start), "given": given, "html": story}
