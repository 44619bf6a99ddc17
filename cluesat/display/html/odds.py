"""Odds as a heat map."""

from cluesat.apps.sheet import Chances
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.html.sheet import SIGNS, Drawn, draw_chance, sheet_html
from cluesat.display.html.tables import figures_html
from cluesat.display.tables import envelopes_table
from cluesat.display.wording import odds_heading


def odds_html(odds: Chances) -> Html:
    def draw(card: str, place: str) -> Drawn:
        value = odds.sheet.cells[card][place].value
        if value == "unknown":
            chance = odds.cells[card][place]
            return Drawn(draw_chance(chance), f"{chance:.4g}")
        return Drawn(tag(f"span.cs-{value}", SIGNS[value]), "")

    heading = tag("p.cs-title", odds_heading(odds))
    return joined([heading, sheet_html(odds.sheet, draw), figures_html(envelopes_table(odds))])
