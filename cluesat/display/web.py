"""Draw an app's reply for a browser.

`answer_to` turns a reply into JSON in which every cell, reason and table is already escaped markup, so that the
scripts in `assets` only choose what to show. `assets/types.d.ts` gives the shape of that JSON. `explorer_page` puts
the same drawings into one file that works offline.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

from cluesat.apps.claims import Finding
from cluesat.apps.companion import Overview
from cluesat.apps.contest import ContestSoFar, Figure, PlayerRow
from cluesat.apps.explorer import CellReason, EventOdds, Exploration, LevelHistory, Timeline, all_answers
from cluesat.apps.home import Download, HomePage, ListedGame
from cluesat.apps.offers import Offers
from cluesat.apps.practice import CardToShow, Hint, Screen
from cluesat.apps.protocol import Caution, Help, Refusal, Remark, Reply
from cluesat.apps.puzzles import TYPED_MARKS, Nudge, Task, WorkedAnswer
from cluesat.apps.review import Review
from cluesat.apps.setup import Needs, SetUpForm
from cluesat.apps.sheet import Chances, ChangeSummary, Listing, Reason, Sheet
from cluesat.apps.table import TableState, TableView
from cluesat.deduction.levels import Level
from cluesat.display.advice import advice_tables
from cluesat.display.board import board_picture
from cluesat.display.html import (
    Content,
    Drawn,
    Html,
    answer_html,
    asset,
    changes_html,
    draw_chance,
    draw_mark,
    draw_open,
    explanation_html,
    figures_html,
    joined,
    legend,
    odds_html,
    pad_html,
    page,
    sheet_html,
    style,
    tag,
    task_html,
)
from cluesat.display.practice import hint_tables, latest_news, log_line, status
from cluesat.display.review import review_tables
from cluesat.display.table import drawn_advice, drawn_table
from cluesat.display.text import (
    envelope_sentence,
    envelopes_table,
    explanation_heading,
    finding_sentences,
    how_to_read,
    odds_heading,
    open_clues,
    paragraph,
    whose_notebook,
)
from cluesat.display.turns import as_turns
from cluesat.experiments.intervals import is_clear_of_zero
from cluesat.model.events import Game
from cluesat.model.words import counted, visible
from cluesat.notation.board import the_board
from cluesat.strategy.advice import Advice

# Scripts


_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """Join a module of `assets` and its imports into one script, for Jupyter or a saved page, which cannot fetch them.

    Each module comes after those that it imports. They share one scope, so their top-level names must differ.
    """
    return "\n".join(_EXPORT.sub("", _IMPORT.sub("", asset(name))) for name in dict.fromkeys(_in_order(entry)))


def _in_order(name: str) -> list[str]:
    """List a module after all that it imports, directly or not. A name may appear more than once."""
    return [*(module for imported in _IMPORT.findall(asset(name)) for module in _in_order(imported)), name]


# The explorer


Data = dict[str, Any]


def drawn_timeline(timeline: Timeline) -> Data:
    """Draw a game at every level and event.

    Each distinct drawing of a cell is stored once, in `drawings`. For each cell, a level lists the events at which the
    drawing changes, with the index of the new one.
    """
    sheet = timeline.levels[Level.PERFECT].sheet
    drawings: dict[Drawn, int] = {}
    levels = {str(level): _drawn_level(history, drawings) for level, history in timeline.levels.items()}
    return {
        "sheet": sheet_html(sheet, lambda card, place: draw_open(())),
        "whose": visible(whose_notebook(sheet)),
        "events": [visible(line) for line in timeline.lines],
        "levels": levels,
        "drawings": list(drawings),
    }


def drawn_exploration(exploration: Exploration) -> Data:
    viewpoint = exploration.viewpoint
    data = drawn_timeline(exploration.timeline)
    data |= {
        "viewpoint": msgspec.to_builtins(viewpoint),
        "undo": bool(viewpoint.in_force),
        "changed": exploration.changed_events,
    }
    if seating := exploration.seating:
        seats = [f"{name} ({player})" for name, player in seating.players.items()]
        data |= {"seats": seats, "seat": viewpoint.seat, "truth": seating.truth}
    return data


def _drawn_level(history: LevelHistory, drawings: dict[Drawn, int]) -> Data:
    cells = [cell for row in history.sheet.cells.values() for cell in row.values()]
    changes = []
    for cell, clue_changes in zip(cells, history.clue_changes, strict=True):
        looks = {event: draw_open(clues) for event, clues in clue_changes}
        if cell.event is not None:
            looks[cell.event] = draw_mark(cell, new=cell.event > 0)
            looks[cell.event + 1] = draw_mark(cell, new=False)
        changes.append([(event, drawings.setdefault(look, len(drawings))) for event, look in looks.items()])
    return {
        "changes": changes,
        "since": [cell.event for cell in cells],
        "legend": legend(history.sheet.level),
        "verdicts": [visible(envelope_sentence(verdict)) for verdict in history.verdicts],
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


def drawn_odds(event_odds: EventOdds) -> Data:
    """Draw a chance for each cell, and the tables that go beside them."""
    odds = event_odds.summary
    if isinstance(odds, Refusal):
        return {"html": tag("p", odds.message), "chances": []}
    advice = advice_tables(event_odds.advice) if event_odds.advice else []
    tables = [paragraph("The chances in the grid", f"{odds_heading(odds)}."), *advice, envelopes_table(odds)]
    chances = list(map(draw_chance, event_odds.chances))
    return {"html": joined(map(figures_html, tables)), "chances": chances}


# The explorer as one offline page


def explorer_page(game: Game) -> str:
    answers = all_answers(game)
    odds = [drawn_odds(event_odds) for event_odds in answers.odds]
    looks = {"": 0}
    for drawn in odds:
        drawn["chances"] = [looks.setdefault(chance, len(looks)) for chance in drawn["chances"]]
    data = {
        "position": drawn_timeline(answers.timeline),
        "reasons": {key: drawn_reason(reason) for key, reason in answers.reasons.items()},
        "odds": odds,
        "chances": list(looks),
    }
    text = visible(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    # Inside a script element, only these two sequences can end it or change how it is parsed.
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!")
    return page(
        answers.title or "A game of Clue",
        style("sheet.css", "controls.css", "explorer.css"),
        tag("div", tag("noscript", "This page needs JavaScript."), id="explorer"),
        tag("script", Html(text), type="application/json", id="answers"),
        tag("script", Html(script("exported-page.js")), type="module"),
        scripts=True,
    )


# Practice


def drawn_practice(screen: Screen, then: str | None) -> dict[str, Any]:
    """Draw a practice game. The page is sent only what the person may see, and never the deal."""
    rooms = the_board().rooms
    players = [
        {"name": name, "who": who, "playing": name == screen.turn and not screen.over, "out": name in screen.out}
        for name, who in screen.players.items()
    ]
    return {
        "status": status(screen),
        "news": latest_news(screen),
        "players": players,
        "dice": screen.dice,
        "next": then,
        "legal": screen.legal,
        "room": screen.room,
        "rooms": [{"name": room, "inReach": room in screen.reach} for room in rooms] if screen.reach else [],
        "choices": screen.choices,
        "cards": screen.sheet.categories,
        "places": list(screen.sheet.sizes),
        "log": [log_line(entry) for entry in screen.log.entries],
        "board": board_picture(screen),
        "sheet": pad_html(screen.sheet),
    }


# The lab's comparison


def drawn_standings(standings: ContestSoFar) -> Data:
    """Draw a row for each player, with the interval as a bar on a scale that all the rows share."""
    rows, rival = standings.rows, standings.against
    scale = min(max(row.figure.interval[1] for row in rows), 2 * max(row.figure.mean for row in rows)) or 1

    def number(value: float) -> str:
        return f"{value:.0%}" if rival else f"{value:.1f}"

    def drawn(row: PlayerRow, above: str) -> Html:
        mean, (low, high) = row.figure
        places = {"mean": mean, "low": low, "high": high}
        shares = ";".join(f"--{name}:{min(1, value / scale):.1%}" for name, value in places.items())
        heading = tag(
            "p", tag("b", row.player), tag("span", tag("b", number(mean)), f" ({number(low)} to {number(high)})")
        )
        gain = tag("p.cs-note", _gain_told(row.gain, above, bool(rival))) if row.gain else None
        return tag("li", heading, tag("div.cs-range", style=shares), gain)

    if rival:
        title = f"Games won against {counted(standings.seats - 1, rival + ' player')}"
        note = f"More is better, and a fair share is {1 / standings.seats:.0%}. Each deal is played from every seat."
    else:
        title = f"Turns that a game takes, with {standings.seats} players alike"
        note = "Fewer is better. Every player gets the same deals."
    players = tag("ol.cs-standings", map(drawn, rows, ["", *(row.player for row in rows)]))
    html = joined([tag("h2", title), players, tag("p.cs-note", f"{note} The brackets hold 95% intervals.")])
    return {"html": html, "deals": standings.deals, "isDone": standings.is_done}


def _gain_told(gain: Figure, above: str, is_wins: bool) -> str:
    if not is_clear_of_zero(gain.interval):
        return f"It is not yet clear whether this differs from {above}."
    size, *ends = (abs(value) * (100 if is_wins else 1) for value in (gain.mean, *gain.interval))
    more, digits = gain.mean > 0, 0 if is_wins else 1
    unit = f"points {'more' if more else 'less'}" if is_wins else f"turns {'more' if more else 'fewer'}"
    return f"That is {size:.{digits}f} {unit} than {above} ({min(ends):.{digits}f} to {max(ends):.{digits}f})."


# From a reply to an answer


Answer = dict[str, Any]
_SENT_AS_THEY_ARE = {
    HomePage: "home",
    ListedGame: "entry",
    Needs: "needs",
    SetUpForm: "form",
    Download: "download",
    Nudge: "nudge",
    TableState: "state",
}
"""The parts that need no drawing, and the key of each in an answer."""


def answer_to(reply: Reply) -> Answer:
    answer: Answer = {}
    notes = []
    for part in reply.parts:
        if isinstance(part, Caution | Remark):
            notes.append(_sentence(part.message if isinstance(part, Caution) else part.text))
        else:
            answer |= _drawn(part, reply)
    return answer | {"notes": notes} if notes else answer


def in_a_players_words(answer: Answer) -> Answer:
    """Reword the messages of an answer for the pages on which a game is played."""

    def reworded(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: reworded(inner) for key, inner in value.items()}
        return as_turns(value) if isinstance(value, str) else [*map(reworded, value)]

    return answer | {key: reworded(answer[key]) for key in ("error", "notes", "offers", "panel") if key in answer}


def _sentence(message: str) -> str:
    return "\n".join(map(visible, message.split("\n")))


def _drawn(part: object, reply: Reply) -> Answer:
    match part:
        case Refusal():
            return {"error": _sentence(part.message)}
        case TableView():
            return {"table": drawn_table(part)}
        case ContestSoFar():
            return {"standings": drawn_standings(part)}
        case Offers():
            return {"offers": part.rows, "offersAsk": part.question}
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
        case ChangeSummary():
            heading = tag("p.cs-title", "What has changed")
            return {
                "reason": {
                    "html": joined([heading, changes_html(part, "The notebook")]),
                    "events": [],
                    "cells": part.cells,
                }
            }
        case EventOdds():
            return {"eventOdds": drawn_odds(part)}
        case Task():
            return {"puzzle": _drawn_task(part)}
    if key := _SENT_AS_THEY_ARE.get(type(part)):
        return {key: msgspec.to_builtins(part)}
    found = _panel(part)
    return {"panel": {"title": visible(found[0]), "html": joined(found[1])}} if found else {}


def _panel(part: object) -> tuple[str, Content] | None:
    """Return the title and the content of a part that is shown in a panel, or None for any other part."""
    match part:
        case Reason():
            steps = explanation_html(part.explanation, headed=False)
            return explanation_heading(part.explanation, with_level=False), [steps, _listing_html(part.rests_on)]
        case Advice() | Hint() | CardToShow():
            return "Hint", map(figures_html, hint_tables(part))
        case Review():
            return "The review", map(figures_html, review_tables(part))
        case Help():
            rows = (tag("div", tag("dt", typed), tag("dd", meaning)) for typed, meaning in _unwrapped(part.rows))
            return part.title or "What you can type", [tag("dl.cs-terms", rows), tag("p.cs-note", part.note)]
        case Chances():
            return "The odds", odds_html(part)
        case Listing():
            return "The turns", _listing_html(part)
        case Sheet():
            clues = Listing(tuple(open_clues(part)))
            return "Open clues", [_listing_html(clues), tag("p", envelope_sentence(part.verdict))]
        case WorkedAnswer():
            return "The answer", answer_html(part.puzzle)
    return None


def _unwrapped(rows: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Join each indented row of a help to the one above, since a page wraps its own lines."""
    whole: list[tuple[str, str]] = []
    for typed, meaning in rows:
        start, begun = whole.pop() if typed.startswith(" ") else ("", "")
        whole.append((start + typed, begun + meaning))
    return whole


def _listing_html(listing: Listing) -> Html | None:
    return (
        tag("ol.cs-events", (tag("li", line, value=number) for number, line in listing.lines))
        if listing.lines
        else None
    )


def _drawn_task(task: Task) -> Answer:
    sign_of = {value: sign for sign, value in TYPED_MARKS.items()}
    given = "".join(sign_of[cell.value] for row in task.start.cells.values() for cell in row.values())
    reading = tag("p.cs-note", how_to_read(task.puzzle.notebook.table))
    story = joined([task_html(task.puzzle, headed=False), reading])
    return {"sheet": pad_html(task.start), "given": given, "html": story}
