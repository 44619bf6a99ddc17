"""Odds as a heat map, and advice."""

from cluesat.counting.advice import Advice
from cluesat.counting.odds import Odds
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.html.sheet import SIGNS, Cell, Drawn, draw_chance, sheet
from cluesat.display.html.tables import figures_html
from cluesat.display.tables import advice_table, envelopes_table
from cluesat.display.wording import advice_heading, odds_heading


def odds_html(odds: Odds) -> Html:
    def draw(cell: Cell) -> Drawn:
        value = odds.notebook[cell].value
        if value == "unknown":
            return Drawn(draw_chance(odds[cell]), f"{odds[cell]:.4g}")
        return Drawn(tag(f"span.cs-{value}", SIGNS[value]), "")

    return joined(
        [tag("p.cs-title", odds_heading(odds)), sheet(odds.notebook, draw), figures_html(envelopes_table(odds))]
    )


def advice_html(advice: Advice) -> Html:
    return tag("p.cs-title", advice_heading(advice)) if advice.accuse else figures_html(advice_table(advice))
