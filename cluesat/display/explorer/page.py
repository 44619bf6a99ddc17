"""The explorer as one offline page, with every answer worked out beforehand."""

import json

from cluesat.deduction.levels import Level
from cluesat.display.explorer.position import Data, Position
from cluesat.display.html.markup import Html, asset, page, style, tag
from cluesat.model.game import Game


def explorer_page(game: Game) -> str:
    position, turns = Position(game), len(game.events)
    data = position.data()
    reasons: Data = {}
    for level in reversed(Level):
        for cell, since in enumerate(data["levels"][level]["since"]):
            # A reason is that of the lowest level with the mark, so levels that make it in one turn share it.
            if since is not None and f"{cell}/{since}" not in reasons:
                reasons[f"{cell}/{since}"] = position.reason(level, since, cell)
    odds, looks = [position.odds(turn, advice=False) for turn in range(turns + 1)], {"": 0}
    for found in odds:
        found["chances"] = [looks.setdefault(chance, len(looks)) for chance in found["chances"]]
    answers = {"position": data, "reasons": reasons, "odds": odds, "chances": list(looks)}
    # In a script, only these two can end the element or change how it is read.
    text = (
        json.dumps(answers, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/").replace("<!", "\\u003c!")
    )
    return page(
        game.title or "A game of Clue",
        style("sheet.css", "controls.css", "explorer.css"),
        tag("div", tag("noscript", "This page needs JavaScript."), id="explorer"),
        tag("script", Html(text), type="application/json", id="answers"),
        tag("script", Html(asset("explorer.js") + asset("explorer-page.js")), type="module"),
        scripts=True,
    )
