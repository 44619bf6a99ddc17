"""The sentences and tables that every kind of screen shares.

Everything here is plain text. A table is a `Figures`, which the terminal, HTML, Markdown and LaTeX each draw in their
own way.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from cluesat.apps.sheet import EnvelopeStatus, Sheet, Summary
from cluesat.deduction.engine import Clue
from cluesat.deduction.explain import Disproof, Explanation
from cluesat.deduction.narrate import alternatives, capital, place_in_words
from cluesat.game.history import Walk
from cluesat.model.cards import ENVELOPE, USUAL_CATEGORIES, YES_OR_NO, Table, noun_for
from cluesat.model.events import Accusation, Event
from cluesat.model.words import counted, in_words, key, listed
from cluesat.notation.checks import any_cards
from cluesat.notation.lines import write_event

if TYPE_CHECKING:
    from cluesat.apps.claims import Finding
    from cluesat.apps.puzzles import Puzzle
    from cluesat.game.simulation import Simulation


# Sentences


LONGEST_FACT = 150
"""A recorded claim is cut to this many characters where it stands among the clues."""


def notebook_heading(sheet: Sheet) -> str:
    when = f"after event {sheet.events}" if sheet.events else "before the first event"
    return f"{whose_notebook(sheet)} at level {sheet.rules}, {when}"


def whose_notebook(sheet: Sheet) -> str:
    return f"{sheet.owner or 'A spectator'}'s notebook"


def size_words(sheet: Sheet, place: str) -> str:
    """Say how many cards a place holds, as a number or a range."""
    least, most = sheet.sizes[place]
    return str(least) if least == most else f"{least}-{most}"


def rules_sentences(rules: Sheet | Table) -> list[str]:
    """State each house rule of asking and answering. The usual game has none."""
    sentences = []
    if rules.questions:
        sentences.append(f"A question names {any_cards(rules.questions)}.")
    if rules.answering == YES_OR_NO:
        sentences.append("Everyone says whether they hold at least one of the cards, and nobody sees a card.")
    if dummies := rules.dummies:
        role = "are dummies, who answer and never ask" if dummies[1:] else "is a dummy, who answers and never asks"
        sentences.append(f"{listed(dummies)} {role}.")
    return sentences


def open_clues(sheet: Sheet) -> list[tuple[int, str]]:
    """Word the open clues and the open facts, oldest first, each with the number of its event."""
    clues = [(clue.turn, _clue_sentence(clue, sheet)) for clue in sheet.clues]
    facts = [
        (number, line if len(line) <= LONGEST_FACT else f"{line[: LONGEST_FACT - 3]}...")
        for number, line in sheet.open_facts.lines
    ]
    return sorted([*clues, *facts], key=lambda numbered: numbered[0])


def _clue_sentence(clue: Clue, sheet: Sheet) -> str:
    """Word a clue. If it lists all of a category's possible cards, and three or more, name the category."""
    cards = list(clue.cards)
    whole = []
    for heading, its_cards in zip(sheet.headings, sheet.categories, strict=True):
        possible = {card for card in its_cards if sheet.cells[card][clue.place].value != "no"}
        if len(possible) > 2 and possible.issubset(cards):
            cards = [card for card in cards if card not in possible]
            whole.append(noun_for(heading))
    return f"{clue.place} holds {alternatives(cards, whole, len(sheet.categories))}"


def envelope_sentence(verdict: EnvelopeStatus) -> str:
    if verdict.solution:
        return f"Solved: {', '.join(verdict.solution)}."
    parts = [
        listed(cards, "or") if len(cards) <= 3 else _several(len(cards), heading)
        for heading, cards in zip(verdict.headings, verdict.candidates, strict=True)
    ]
    return f"Still possible: {'; '.join(parts)}."


def _several(number: int, heading: str) -> str:
    """Count some cards of a category, as in "4 rooms" or `4 cards under "Motive"`."""
    noun = noun_for(heading)
    if noun in USUAL_CATEGORIES:
        return counted(number, noun)
    return f"{number} {heading}" if key(heading).endswith("s") else f'{number} cards under "{heading}"'


def percent(chance: float, decimals: int = 0) -> str:
    """Format a chance as a percentage, without rounding it to 0% or up to 100%."""
    step = 10.0**-decimals
    if 100 * chance < step / 2 + 1e-12:
        return f"<{step:.{decimals}f}%"
    if 100 - step / 2 - 1e-12 < 100 * chance and chance != 1:
        return f">{100 - step:.{decimals}f}%"
    return f"{chance:.{decimals}%}"


def percent_or_zero(chance: float) -> str:
    """Format a chance for which zero means impossible, and not merely small."""
    return percent(chance) if chance else "0%"


def odds_kind(exact: bool) -> str:
    """Name a chance that takes every fitting deal to be equally likely, so that it is not taken for a belief."""
    return "exact odds" if exact else "estimated odds"


def envelopes_kind(odds: Summary) -> str:
    """Name the envelopes' chances, which can be estimates even where the cells were counted."""
    return odds_kind(odds.exact and not odds.envelopes_error)


def odds_heading(odds: Summary) -> str:
    if odds.exact:
        return f"Exact odds over {counted(odds.deals, 'fitting deal')}, taken as equally likely"
    deals = f"about {odds.deals:.2e} fitting deals (within {ceil(100 * odds.deals_error)}%)"
    return f"Too many to count: estimated odds over {deals}, with each chance within {points(odds.error)}"


def points(margin: float) -> str:
    """Format a margin of error in percentage points, rounded up so that it still holds."""
    return f"{ceil(1000 * margin) / 10:.1f} points"


def finding_sentences(finding: "Finding") -> tuple[str, str]:
    """Return the claim as it was understood, and the answer to it."""
    asked = f"{finding.claim}, given {finding.given}" if finding.given else finding.claim
    deals = "deal that fits" + (" and has what is given" if finding.given else "")
    if finding.proved:
        return asked, f"Proved: it is true in every {deals}."
    if not finding.possible:
        return asked, f"Impossible: it is true in no {deals}."
    if finding.chance is None:
        return asked, "Possible, but not proved. Its chance is too tangled to count."
    chance = f"{percent(finding.chance, 1)} by the {odds_kind(finding.exact)}"
    return asked, f"Possible, but not proved. Its chance is {chance}."


def puzzle_heading(puzzle: "Puzzle") -> str:
    needs = f", with the rule {puzzle.rule}" if puzzle.rule else ""
    return f"{puzzle.notebook.game.title} (level {puzzle.level}{needs})"


def puzzle_setting(puzzle: "Puzzle") -> str:
    """Tell all that a solver needs besides the events: any deck or rules that are not the box's, and the hands."""
    game = puzzle.notebook.game
    table, deck = game.table, game.table.deck
    sentences = []
    if deck.edition is None:
        categories = zip(deck.headings, deck.categories, strict=True)
        lists = (f"{heading}: {', '.join(cards)}" for heading, cards in categories)
        sentences.append(f"The envelope holds one card of each category ({'; '.join(lists)}).")
    hands = listed(f"{player} ({size})" for player, size in zip(table.players, table.sizes, strict=True))
    sentences.append(f"The players, with how many cards each has, are {hands}.")
    sentences += rules_sentences(table)
    sentences.append(f"You are {game.me}, and hold {listed(game.hand) or 'nothing'}.")
    return " ".join(sentences)


def how_to_read(table: Table) -> str:
    """Say what a puzzle asks for, and what its answers mean."""
    wanted = "the suspect, the weapon and the room" if table.deck.is_usual else "the card of each category"
    no, yes = ("says no", "says yes") if table.answering == YES_OR_NO else ("passes", "shows a card")
    if table.question_size == 1:
        answers = f"A player who {no} does not hold the card asked for. One who {yes} holds it."
    else:
        cards = f"the {in_words(table.question_size)} cards asked for"
        answers = f"A player who {no} holds none of {cards}. One who {yes} holds at least one of them."
    return f"Find {wanted} in the envelope. {answers} Every event is needed."


def explanation_heading(reason: Explanation | Disproof, with_level: bool = True) -> str:
    if isinstance(reason, Disproof):
        return f"{'Possible' if reason.possible else 'Impossible'}: {reason.claim}"
    place = capital(place_in_words(reason.place))
    if reason.mark == "unknown":
        return f"{place} may or may not hold {reason.card}"
    since = f"event {reason.turn}" if reason.turn else "the set-up"
    verb = "holds" if reason.mark == "yes" else "does not hold"
    level = f", at level {reason.level}" if with_level else ""
    return f"{place} {verb} {reason.card}: known since {since}{level}"


def walk_sentence(walk: Walk) -> str:
    if not walk.dice:
        return f"{walk.player} takes the passage to {walk.end}"
    going = "does not move" if walk.start == walk.end else f"walks to {walk.end}"
    return f"{walk.player} rolls {sum(walk.dice)} and {going}"


# Tables


Rows = list[list[str | float]]


class Figures(NamedTuple):
    """A table whose first column names its rows. A number among the cells is a bar, from 0 to 1."""

    title: str
    headings: list[str]
    rows: Rows
    note: str = ""
    prose: bool = False
    """Whether the last column is words, which may wrap, and not a figure."""
    name: str = ""
    """A name of letters, digits and hyphens, by which a document can refer to the table."""

    def with_columns(self, columns: Sequence[int]) -> "Figures":
        rows = [[row[at] for at in columns] for row in self.rows]
        return self._replace(headings=[self.headings[at] for at in columns], rows=rows)

    def without_bars(self) -> "Figures":
        """Return the table without its bars, which are the columns that have no heading."""
        return self.with_columns([at for at, heading in enumerate(self.headings) if heading])


def envelopes_table(odds: Summary) -> Figures:
    rows: Rows = [[", ".join(cards), percent(p, 1), p] for cards, p in odds.likeliest]
    title = f"The likeliest of {odds.envelopes:,} envelopes" if rows[1:] else "The only envelope that fits"
    margin = f"Estimated, each within {points(odds.envelopes_error)}." if odds.envelopes_error else ""
    return Figures(title, ["envelope", envelopes_kind(odds), ""], rows, margin)


def paragraph(title: str, text: str = "") -> Figures:
    """Return a title and some text, as a table with no rows."""
    return Figures(title, [], [], text)


def deal_table(title: str, held: Mapping[str, Sequence[str]]) -> Figures:
    return Figures(title, ["place", "cards"], [[place, ", ".join(cards)] for place, cards in held.items()], prose=True)


def _told(event: Event, table: Table) -> str:
    """Word an event of a simulated game, in which an accusation that names no card is a forfeit."""
    return f"{event.by} forfeits" if isinstance(event, Accusation) and not event.caught else write_event(event, table)


def story_tables(game: "Simulation") -> list[Figures]:
    """Tell a simulated game in two tables: the true deal, and then each turn."""
    history = game.history
    labels = [", ".join(parts) for parts in zip(history.suspects, game.levels, strict=False)] or game.levels
    names = [f"{name} ({label})" for name, label in zip(history.table.players, labels, strict=True)]
    held = dict(zip([*names, ENVELOPE], [*game.hands, game.envelope], strict=True))
    turns: Rows = []
    event_numbers = count(1)
    for number, events in enumerate(history.turns):
        told = [("", walk_sentence(walk)) for walk in history.walks[number : number + 1] if not walk.stayed]
        told += [(str(next(event_numbers)), _told(event, history.table)) for event in events]
        turns += [["" if at else str(number + 1), *line] for at, line in enumerate(told)]
    outcome = f"{names[game.winner - 1]} wins" if game.winner else "Nobody has won"
    end = f"{outcome} after {counted(game.turns, 'turn')}."
    return [
        deal_table(game.title, held),
        Figures("The game", ["turn", "event", "what happened"], turns, end, prose=True),
    ]
