"""Odds as a heat map."""

from cluesat.counting.odds import Odds
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.html.sheet import SIGNS, Cell, Drawn, draw_chance, sheet
from cluesat.display.html.tables import figures_html
from cluesat.display.tables import envelopes_table
from cluesat.display.wording import odds_heading


def odds_html(odds: Odds) -> Html:
    def draw(cell: Cell) -> Drawn:
        value = odds.notebook[cell].value
        if value == "unknown":
            return Drawn(draw_chance(odds[cell]), f"{odds[cell]:.4g}")
        return Drawn(tag(f"span.cs-{value}", SIGNS[value]), "")

    return joined(
        [tag("p.cs-title", odds_heading(odds)), sheet(odds.notebook, draw), figures_html(envelopes_table(odds))]
    )
