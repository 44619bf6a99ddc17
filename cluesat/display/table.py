"""Draw a real table for its page: the notebook, the turns, and the advice.

`assets/types.d.ts` gives the shape of what is sent. Names are quoted, so that none in a tapped line is taken for a
command, and `labels` says how to show each.
"""

from typing import Any

from cluesat.apps.companion import Overview
from cluesat.apps.table import TableView
from cluesat.display.advice import advice_tables, gamble_in_brief, recommendation
from cluesat.display.html import (
    draw_chance,
    figures_html,
    joined,
    pad_html,
    tag,
)
from cluesat.display.text import (
    envelope_sentence,
    envelopes_table,
    odds_heading,
    odds_kind,
    paragraph,
)
from cluesat.display.turns import told
from cluesat.model.cards import YES_OR_NO, noun_for
from cluesat.model.events import Accusation, Departure, Event, Game, Suggestion
from cluesat.model.play import players_out
from cluesat.model.words import listed, visible
from cluesat.notation.lines import NOT_CAUGHT, write_event
from cluesat.notation.names import in_quotes


def drawn_table(view: TableView) -> dict[str, Any]:
    game, sheet = view.game, view.sheet
    table = game.table
    gone: dict[str, int] = {}
    turns = []
    for number, event in enumerate(game.events, 1):
        turns.append(_drawn_turn(event, game, frozenset(gone)))
        if isinstance(event, Departure):
            gone.setdefault(event.player, number)
    sizes = zip(table.players, table.bounds, strict=False)
    return {
        "sheet": pad_html(sheet),
        "labels": {in_quotes(name): visible(name) for name in (*sheet.sizes, *sheet.cells)},
        "categories": [[*map(in_quotes, cards)] for cards in sheet.categories],
        "nouns": [*map(noun_for, sheet.headings)],
        "rooms": [*map(visible, table.deck.rooms)],
        "places": [*map(in_quotes, sheet.sizes)],
        "players": [*map(in_quotes, table.players)],
        "askers": [*map(in_quotes, table.active)],
        "out": sorted(map(in_quotes, players_out(game.events))),
        "gone": {in_quotes(player): number for player, number in gone.items()},
        "sizes": {in_quotes(player): bounds for player, bounds in sizes},
        "questions": table.questions,
        "answering": table.answering,
        "me": _spelled(game.me),
        "hand": [*map(in_quotes, game.hand)],
        "toPlay": _spelled(view.to_play),
        **({} if view.to_play else {"result": [*map(visible, _result(view))]}),
        "verdict": visible(envelope_sentence(sheet.verdict)),
        "turns": turns,
        "shown": [visible(f"{asker} has seen your {listed(cards)}.") for asker, cards in view.shown.items()],
        "hasChanges": view.has_changes,
        "question": visible(view.question),
    }


def _spelled(name: str | None) -> str | None:
    return None if name is None else in_quotes(name)


def _drawn_turn(event: Event, game: Game, gone: frozenset[str]) -> dict[str, Any]:
    """Draw an event in words. A question or an accusation also has the `draft` that the composer edits."""
    line = write_event(event, game.table)
    turn = {"text": visible(told(event, game.table, game.me, gone)), "line": visible(line)}
    if not isinstance(event, Suggestion | Accusation):
        return turn
    if isinstance(event, Accusation):
        answer, seen = "right" if event.correct else "wrong", []
    else:
        answer = line.removeprefix(write_event(Suggestion(event.by, event.cards), game.table)).removeprefix("; ")
        seen = [in_quotes(one.card) for one in event.answers if one.card]
    draft = {
        "asker": in_quotes(event.by),
        "accuses": isinstance(event, Accusation),
        "cards": [_spelled(card) or NOT_CAUGHT for card in event.cards],
        "answer": {"clauses": answer, "seen": seen, "label": visible(_answer_in_brief(event, game))},
    }
    return turn | {"draft": draft}


def _answer_in_brief(event: Suggestion | Accusation, game: Game) -> str:
    if isinstance(event, Accusation):
        return "Right" if event.correct else "Wrong"
    did = "said yes" if game.table.answering == YES_OR_NO else "showed"
    shows = [f"{one.player or 'Someone'} {did} {one.card or ''}".strip() for one in event.answers if one.shows]
    return ", ".join(shows) or (f"Nobody {did}" if event.answers else "Answer not known")


def _result(view: TableView) -> tuple[str, str]:
    """Say who won, and what was in the envelope if that is known."""
    winner = "You" if view.winner and view.winner == view.game.me else view.winner or "Nobody"
    right = [event.caught for event in view.game.events if isinstance(event, Accusation) and event.correct]
    envelope = view.sheet.verdict.solution or (right[0] if right else ())
    return f"{winner} won", f"The envelope held {listed(envelope)}." if envelope else ""


def drawn_advice(overview: Overview) -> dict[str, Any]:
    """Draw the advice in one line, any gamble, the reasons for them, and the odds of each open cell."""
    sheet, odds, advice = overview.sheet, overview.chances, overview.advice
    line = recommendation(advice).what if advice else envelope_sentence(sheet.verdict)
    lead, *tables = advice_tables(advice) if advice else [paragraph(line, "")]
    drawn = {"line": visible(line), "lead": figures_html(lead), "html": joined(map(figures_html, tables))}
    if advice and (gamble := gamble_in_brief(advice)):
        drawn["gamble"] = visible(f"To gamble, accuse {gamble}")
    if odds is None:
        return drawn | {"chances": [], "odds": tag("p", overview.why_no_odds), "legend": visible(overview.why_no_odds)}
    drawn["legend"] = f"The grid shows {odds_kind(odds.exact)}."
    chances = [
        draw_chance(chance) if sheet.cells[card][place].value == "unknown" else ""
        for card, row in odds.cells.items()
        for place, chance in row.items()
    ]
    return drawn | {"chances": chances, "odds": figures_html(envelopes_table(odds)._replace(note=odds_heading(odds)))}
