"""The explorer as one offline page, with every answer worked out beforehand."""

import json

from cluesat.apps.explorer.in_advance import AllAnswers
from cluesat.display.explorer.drawing import drawn_outlook, drawn_reason, drawn_timeline
from cluesat.display.html.markup import Html, page, style, tag
from cluesat.display.web.scripts import script
from cluesat.model.words import visible


def explorer_page(answers: AllAnswers) -> str:
    odds = [drawn_outlook(outlook) for outlook in answers.outlooks]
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
    # In a script, only these two can end the element or change how it is read.
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!")
    return page(
        answers.title or "A game of Clue",
        style("sheet.css", "controls.css", "explorer.css"),
        tag("div", tag("noscript", "This page needs JavaScript."), id="explorer"),
        tag("script", Html(text), type="application/json", id="answers"),
        tag("script", Html(script("by-page.js")), type="module"),
        scripts=True,
    )
