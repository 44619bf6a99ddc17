"""A real table, as its component takes it."""

from typing import Any

from cluesat.apps.companion.screen import Overview
from cluesat.apps.desk.table import TableView
from cluesat.display.advising import advice_tables, gamble_in_brief, recommendation
from cluesat.display.html.markup import joined
from cluesat.display.html.sheet import draw_chance
from cluesat.display.html.tables import figures_html
from cluesat.display.tables import envelopes_table
from cluesat.display.web.pad import pad_html
from cluesat.display.wording import envelope_sentence, odds_heading, odds_kind
from cluesat.model.words import visible
from cluesat.notation.names import in_quotes


def drawn_table(view: TableView) -> dict[str, Any]:
    """A name stands in quotes, so that in a line it is never taken for a command. `labels` has how each is shown."""
    sheet = view.sheet

    def spelled(name: str | None) -> str | None:
        return None if name is None else in_quotes(name)

    return {
        "sheet": pad_html(sheet),
        "labels": {in_quotes(name): visible(name) for name in (*sheet.sizes, *sheet.cells)},
        "categories": [[*map(in_quotes, cards)] for cards in sheet.categories],
        "places": [*map(in_quotes, sheet.sizes)],
        "answerers": [[in_quotes(asker), [*map(in_quotes, order)]] for asker, order in view.answerers.items()],
        "everyone": view.everyone_answers,
        "me": spelled(sheet.owner),
        "toPlay": spelled(view.to_play),
        "winner": spelled(view.winner),
        "lines": [*map(visible, view.lines)],
        "shown": [visible(f"{', '.join(cards)} to {asker}") for asker, cards in view.shown.items()],
        "hand": [*map(in_quotes, view.hand)],
        "hasChanges": view.has_changes,
        "question": visible(view.question),
    }


def drawn_advice(overview: Overview) -> dict[str, Any]:
    """One line, any gamble, the reasons for them, and the odds of each open cell."""
    sheet, odds, advice = overview.sheet, overview.chances, overview.advice
    line = recommendation(advice).what if advice else envelope_sentence(sheet.verdict)
    drawn = {"line": visible(line), "html": joined(map(figures_html, advice_tables(advice) if advice else ()))}
    if advice and (gamble := gamble_in_brief(advice)):
        drawn["gamble"] = visible(f"Gamble: {gamble}")
    if odds is None:
        return drawn | {"chances": [], "odds": joined("This game is too tangled to count.")}
    drawn["legend"] = f"The grid shows {odds_kind(odds.exact)}."
    chances = [
        draw_chance(chance) if sheet.cells[card][place].value == "unknown" else ""
        for card, row in odds.cells.items()
        for place, chance in row.items()
    ]
    return drawn | {"chances": chances, "odds": figures_html(envelopes_table(odds)._replace(note=odds_heading(odds)))}
