"""The explorer's data as its script takes it: every cell, reason and table already drawn."""

from typing import Any

from cluesat.apps.explorer.app import Exploration
from cluesat.apps.explorer.position import CellReason, Course, Outlook, Timeline
from cluesat.apps.query import Finding
from cluesat.apps.replies import Refusal
from cluesat.deduction.levels import Level
from cluesat.display.advising import advice_tables
from cluesat.display.html.markup import joined, tag
from cluesat.display.html.sheet import Drawn, draw_chance, draw_mark, draw_open, legend, sheet_html
from cluesat.display.html.tables import figures_html
from cluesat.display.html.why import explanation_html
from cluesat.display.tables import envelopes_table, paragraph
from cluesat.display.wording import envelope_sentence, finding_sentences, odds_heading, whose_notebook
from cluesat.model.words import visible

Data = dict[str, Any]


def drawn_timeline(timeline: Timeline) -> Data:
    """`drawings` holds each look of a cell once. A level gives each cell the events at which its look changes."""
    sheet = timeline.courses[Level.PERFECT].sheet
    drawings: dict[Drawn, int] = {}
    levels = {str(level): _drawn_course(course, drawings) for level, course in timeline.courses.items()}
    return {
        "sheet": sheet_html(sheet, lambda card, place: draw_open(())),
        "whose": visible(whose_notebook(sheet)),
        "events": [visible(line) for line in timeline.lines],
        "levels": levels,
        "drawings": list(drawings),
    }


def drawn_exploration(exploration: Exploration) -> Data:
    data = drawn_timeline(exploration.timeline) | {"undo": exploration.can_undo, "real": exploration.real_events}
    if seating := exploration.seating:
        seats = [f"{name} ({player})" for name, player in seating.players.items()]
        data |= {"seats": seats, "seat": seating.seat, "truth": seating.truth}
    return data


def _drawn_course(course: Course, drawings: dict[Drawn, int]) -> Data:
    cells = [cell for row in course.sheet.cells.values() for cell in row.values()]
    changes = []
    for cell, clue_changes in zip(cells, course.clue_changes, strict=True):
        looks = {event: draw_open(clues) for event, clues in clue_changes}
        if cell.event is not None:
            looks[cell.event] = draw_mark(cell, new=cell.event > 0)
            looks[cell.event + 1] = draw_mark(cell, new=False)
        changes.append([(event, drawings.setdefault(look, len(drawings))) for event, look in looks.items()])
    return {
        "changes": changes,
        "since": [cell.event for cell in cells],
        "legend": legend(course.sheet.level),
        "verdicts": [visible(envelope_sentence(verdict)) for verdict in course.verdicts],
    }


def drawn_reason(reason: CellReason) -> Data:
    return {"html": explanation_html(reason.explanation), "events": reason.explanation.events, "cells": reason.premises}


def drawn_finding(finding: Finding) -> Data:
    asked, answer = finding_sentences(finding)
    assert finding.reason
    disproof = finding.reason.explanation
    is_open = finding.possible and not finding.proved
    reason = tag(
        "details",
        tag("summary", "A deal in which it is true" if is_open else "Why"),
        explanation_html(disproof, finding.reason_is_of_another),
    )
    return {
        "html": joined([tag("p.cs-title", asked), tag("p", answer), reason]),
        "events": disproof.events,
        "cells": [],
    }


def drawn_outlook(outlook: Outlook) -> Data:
    """A chance for each cell, and the tables to go beside them."""
    odds = outlook.summary
    if isinstance(odds, Refusal):
        return {"html": tag("p", odds.message), "chances": []}
    advice = advice_tables(outlook.advice) if outlook.advice else []
    tables = [paragraph("The chances in the grid", f"{odds_heading(odds)}."), *advice, envelopes_table(odds)]
    chances = list(map(draw_chance, outlook.chances))
    return {"html": joined(map(figures_html, tables)), "chances": chances}
