"""The notebook: ticks, crosses and small clue numbers."""

from rich.text import Text

from cluesat.deduction.marks import Mark
from cluesat.deduction.notebook import Notebook
from cluesat.display.terminal.look import CLUE_STYLE, LEVEL_STYLES, NEW_STYLE, Look, flowed, lines, plain
from cluesat.display.terminal.sheet import Cell, sheet
from cluesat.display.wording import clue_numbers, clue_sentence, envelope_sentence, notebook_heading
from cluesat.notation.lines import write_event

MOST_CLUES_LISTED = 20


def notebook_screen(notebook: Notebook, look: Look) -> Text:
    game = notebook.game
    top = [plain(game.title, "bold")] if game.title else []
    top.append(plain(notebook_heading(notebook), "" if game.title else "bold"))
    if game.events:
        top.append(plain(f"{notebook.turn}. {write_event(game.events[-1], game.table)}", "dim"))
    grid = sheet(notebook, mark_cells(notebook, look), look)
    return lines(*top, "", *grid, "", *legend(notebook, look), *_clues(notebook), "", verdict(notebook))


def verdict(notebook: Notebook) -> Text:
    return plain(envelope_sentence(notebook), "bold" if notebook.solution else "")


def mark_cells(notebook: Notebook, look: Look) -> Cell:
    numbers = clue_numbers(notebook.clues)

    def cell(card: str, place: str, width: int) -> Text:
        mark = notebook[card, place]
        if mark.value != "unknown":
            return _mark(mark, notebook.turn > 0 and mark.turn == notebook.turn, look)
        if not numbers[card, place]:
            return Text(f" {look.mark('unknown')}", "dim")
        turns, more = list(map(str, numbers[card, place])), ""
        while turns and len(more + " ".join(turns)) >= width:
            turns, more = turns[1:], look.sign("⁺", "+")
        return Text(" " + more + look.small(look.sign(" ", ",").join(turns)), CLUE_STYLE)

    return cell


def _mark(mark: Mark, new: bool, look: Look) -> Text:
    style = "" if mark.seen or mark.level is None else LEVEL_STYLES[mark.level]
    sign = Text(look.mark(mark.value), f"bold {style}".strip() if mark.value == "yes" else style)
    if not mark.seen and not look.colour:
        sign.append("'")
    return Text.assemble(("[", NEW_STYLE), sign, ("]", NEW_STYLE)) if new else Text.assemble(" ", sign)


def legend(notebook: Notebook, look: Look) -> list[Text]:
    items = [Text(f"{look.mark('yes')} holds"), Text(f"{look.mark('no')} does not")]
    if notebook.clues:
        items.append(Text.assemble((look.small("12"), CLUE_STYLE), " open clue"))
    if notebook.turn:
        items.append(Text.assemble(("[ ]", NEW_STYLE), " this turn"))
    if look.colour:
        levels = [Text(level, style) for level, style in LEVEL_STYLES.items() if level.rank <= notebook.level.rank]
        items.append(Text("plain: seen; deduced: ") + Text(" ").join(levels))
    else:
        items.append(Text("' deduced, not seen"))
    return flowed(items, look.width)


def _clues(notebook: Notebook) -> list[Text]:
    clues = notebook.clues
    width = len(str(notebook.turn)) + 2
    found = [
        Text.assemble((f"{clue.turn:>{width}}  ", CLUE_STYLE), plain(clue_sentence(clue)))
        for clue in clues[-MOST_CLUES_LISTED:]
    ]
    title = "Open clues" if len(found) == len(clues) else f"The newest of {len(clues):,} open clues"
    return [Text(), Text(title, "bold"), *found] if clues else []
