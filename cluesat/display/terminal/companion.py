"""What the companion shows after each line."""

from functools import partial

from rich.console import Group
from rich.table import Table
from rich.text import Text

from cluesat.apps.companion.offers import Offers
from cluesat.apps.companion.screen import Overview
from cluesat.apps.sheet import Chances, Sheet
from cluesat.display.advising import gamble_in_brief, recommendation
from cluesat.display.tables import envelopes_table
from cluesat.display.terminal.fitting import Row, cropped, fitted, labelled
from cluesat.display.terminal.look import Look, lines, plain
from cluesat.display.terminal.notebook import clue_lines
from cluesat.display.terminal.pad import pad_legend, pad_lines
from cluesat.display.terminal.tables import figures_screen
from cluesat.display.wording import envelope_sentence, envelopes_kind, odds_kind, percent
from cluesat.model.words import counted, listed

KEYS = "h hint   o odds   n notes   l list   u undo   r review   ? help"
ENVELOPES_LISTED = 3


def companion_screen(overview: Overview, look: Look) -> Text:
    """The lines that matter most are the last, and so stay in view longest."""
    kind = odds_kind(overview.chances.exact) if overview.chances else ""
    rows = [Row(cropped(pad_legend(look, kind), look), need=1), Row(Text(), need=5)]
    if overview.shown:
        rows.append(Row(labelled("Shown", _cards_shown(overview.shown), look), need=3))
    rows.append(Row(_advice_line(overview, look)))
    if overview.advice and (gamble := gamble_in_brief(overview.advice)):
        rows.append(Row(labelled("Gamble", gamble, look), need=2))
    rows += [Row(labelled(label, text, look, "yellow")) for label, text in overview.news]
    rows.append(Row(cropped(Text(KEYS, "dim"), look), need=4))
    odds = overview.chances.cells if overview.chances else None
    return fitted(partial(pad_lines, overview.sheet, look, odds=odds), rows, look)


def _cards_shown(shown: dict[str, list[str]]) -> str:
    """Say who has seen which cards. Those who have seen the same are named together, to save lines."""
    askers_by_cards: dict[str, list[str]] = {}
    for asker, cards in shown.items():
        askers_by_cards.setdefault(", ".join(cards), []).append(asker)
    return "; ".join(f"{cards} to {listed(askers)}" for cards, askers in askers_by_cards.items())


def _advice_line(overview: Overview, look: Look) -> Text:
    verdict = overview.sheet.verdict
    if overview.winner and verdict.solution:
        return labelled(
            "Over", f"{overview.winner} won with {', '.join(verdict.solution)}. Type r for the review.", look, "bold"
        )
    if overview.advice:
        what, _, is_accusation = recommendation(overview.advice)
        return labelled("Advice", what, look, "bold green" if is_accusation else "bold")
    if verdict.solution or not overview.chances:
        return labelled("Known", envelope_sentence(verdict), look)
    odds = overview.chances
    cards, chance = odds.likeliest[0]
    likeliest = f"{', '.join(cards)}: {envelopes_kind(odds)} {percent(chance, 1)}"
    return labelled("Likely", f"{likeliest}, the best of {counted(odds.envelopes, 'envelope')}", look)


def notes_screen(sheet: Sheet, look: Look) -> Text:
    below = [*clue_lines(sheet)[1:], plain(envelope_sentence(sheet.verdict), "bold")]
    return lines(*pad_lines(sheet, look, look.height - 2 - len(below)), cropped(pad_legend(look), look), *below)


def chances_screen(odds: Chances, look: Look) -> Group:
    grid = pad_lines(odds.sheet, look, look.height - 6 - ENVELOPES_LISTED, odds.cells, in_every_cell=True)
    kind = odds_kind(odds.exact).capitalize()
    heading = plain(f"{kind}, if every deal that fits is as likely as any other", "bold")
    likeliest = envelopes_table(odds)
    return Group(
        lines(heading, *grid), figures_screen([likeliest._replace(rows=likeliest.rows[:ENVELOPES_LISTED])], look)
    )


def offers_screen(offers: Offers) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold yellow", justify="right", min_width=3)
    for key, text in offers.rows:
        table.add_row(key, plain(f"{text}."))
    return Group(
        Text("Press the key for what happened. The likeliest is first.", "bold"), table, plain(offers.otherwise)
    )
