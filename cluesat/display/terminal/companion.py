"""What the companion shows after each line."""

from rich.text import Text

from cluesat.counting.odds import Odds
from cluesat.display.terminal.look import Look, lines, plain
from cluesat.display.terminal.notebook import legend, mark_cells
from cluesat.display.terminal.odds import chance_cell
from cluesat.display.terminal.sheet import sheet
from cluesat.display.wording import belief_sentences, likely_answers, percent
from cluesat.model.events import cards_shown
from cluesat.model.table import ENVELOPE
from cluesat.model.words import counted
from cluesat.strategy.advice import advise
from cluesat.strategy.opponents.judgement import Belief


def labelled(label: str, text: str, style: str = "") -> Text:
    return Text.assemble((f"{label:<8}", "bold"), plain(text, style))


def _beliefs(belief: Belief) -> list[Text]:
    nearest = sorted(belief.threats, key=belief.threats.__getitem__)[-1:]
    rival = "".join(f" {name} could win next turn: {percent(belief.threats[name])}." for name in nearest)
    figures, verdict = belief_sentences(belief)
    return [
        labelled("Belief", figures, "italic"),
        labelled("", verdict + rival, "bold yellow" if belief.accuse else "italic"),
        labelled("", f"EXPERT would ask {', '.join(belief.ask)}.", "italic"),
    ]


def companion_screen(odds: Odds, room: str | None, look: Look) -> Text:
    """The notebook with the envelope's chances, then the lines that matter most, which stay in view longest."""
    notebook = odds.notebook
    marks = mark_cells(notebook, look)

    def cell(card: str, place: str, width: int) -> Text:
        is_open = place == ENVELOPE and notebook[card, place].value == "unknown"
        return chance_cell(odds[card, place]) if is_open else marks(card, place, width)

    found = [Text(), *sheet(notebook, cell, look), *legend(notebook, look), Text()]
    if notebook.solution:
        found.append(labelled("Accuse", f"{', '.join(notebook.solution)}. It is proved.", "bold green"))
    else:
        cards, chance = odds.envelopes[0]
        others = f"of {counted(len(odds.envelopes), 'envelope')}{'' if odds.exact else ', estimated'}"
        found.append(labelled("Likely", f"{', '.join(cards)}: {percent(chance, 1)}, the best {others}"))
        if notebook.me:
            advice = advise(odds, room, top=1)
            best = advice.suggestions[0]
            found.append(labelled("Ask", f"{', '.join(best.cards)} ({likely_answers(best, 2)})"))
            found += _beliefs(advice.belief) if advice.belief else []
    if shown := cards_shown(notebook.events, notebook.me, notebook.hand):
        found.append(labelled("Shown", "; ".join(f"{', '.join(cards)} to {asker}" for asker, cards in shown.items())))
    return lines(*found)
