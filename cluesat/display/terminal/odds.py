"""Odds, advice and explanations."""

from rich.console import Group
from rich.text import Text

from cluesat.counting.advice import Advice
from cluesat.counting.odds import Odds
from cluesat.display.terminal.look import Look, lines, new_table, plain
from cluesat.display.terminal.sheet import sheet
from cluesat.display.wording import advice_heading, likely_answers, odds_heading, percent

ENVELOPES_LISTED = 5


def chance_cell(chance: float) -> Text:
    return Text(f" {percent(chance)}", "bold" if chance >= 0.5 else "dim" if chance < 0.1 else "")


def odds_screen(odds: Odds, look: Look) -> Group:
    def cell(card: str, place: str, width: int) -> Text:
        value = odds.notebook[card, place].value
        if value == "unknown":
            return chance_cell(odds[card, place])
        return Text(f" {look.mark(value)}", "bold" if value == "yes" else "dim")

    table = new_table(look, f"Likeliest of {len(odds.envelopes):,}" if odds.envelopes[1:] else "Envelope", "chance", "")
    for cards, chance in odds.envelopes[:ENVELOPES_LISTED]:
        table.add_row(plain(", ".join(cards)), percent(chance, 1), look.bar(chance, 20))
    return Group(lines(plain(odds_heading(odds), "bold"), "", *sheet(odds.notebook, cell, look), ""), table)


def advice_screen(advice: Advice, look: Look) -> Group:
    heading = plain(advice_heading(advice), "bold")
    if advice.accuse:
        return Group(heading)
    table = new_table(look, "ask", "bits taught")
    table.add_column("who will show", overflow="fold")
    for question in advice.suggestions:
        taught = f"{advice.bits_now - question.bits_left:.2f}"
        table.add_row(plain(", ".join(question.cards)), taught, plain(likely_answers(question)))
    return Group(heading, "", table)
