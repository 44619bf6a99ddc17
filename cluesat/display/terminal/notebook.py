"""The notebook: ticks, crosses and small clue numbers."""

from rich.text import Text

from cluesat.apps.sheet import Cell, Sheet
from cluesat.display.terminal.look import CLUE_STYLE, LEVEL_STYLES, NEW_STYLE, Look, flowed, lines, plain
from cluesat.display.terminal.sheet import DrawCell, sheet_lines
from cluesat.display.wording import clue_sentence, envelope_sentence, notebook_heading

MOST_CLUES_LISTED = 20


def notebook_screen(sheet: Sheet, look: Look) -> Text:
    top = [plain(sheet.title, "bold")] if sheet.title else []
    top.append(plain(notebook_heading(sheet), "" if sheet.title else "bold"))
    if sheet.events:
        top.append(plain(f"{sheet.events}. {sheet.last_line}", "dim"))
    grid = sheet_lines(sheet, mark_cells(sheet, look), look)
    verdict = plain(envelope_sentence(sheet.verdict), "bold" if sheet.verdict.solution else "")
    return lines(*top, "", *grid, "", *legend(sheet, look), *clue_lines(sheet), "", verdict)


def mark_cells(sheet: Sheet, look: Look) -> DrawCell:
    def draw(card: str, place: str, width: int) -> Text:
        cell = sheet.cells[card][place]
        if cell.value != "unknown":
            return _mark(cell, sheet.is_new(cell), look)
        if not cell.clues:
            return Text(f" {look.mark('unknown')}", "dim")
        numbers = [str(number) for number in cell.clues[-width:]]
        more = ""
        while numbers and len(more + " ".join(numbers)) >= width:
            del numbers[0]
            more = look.sign("⁺", "+")
        return Text(" " + more + look.small(look.sign(" ", ",").join(numbers)), CLUE_STYLE)

    return draw


def _mark(mark: Cell, new: bool, look: Look) -> Text:
    style = "" if mark.seen or mark.level is None else LEVEL_STYLES[mark.level]
    sign = Text(look.mark(mark.value), f"bold {style}".strip() if mark.value == "yes" else style)
    if not mark.seen and not look.colour:
        sign.append("'")
    return Text.assemble(("[", NEW_STYLE), sign, ("]", NEW_STYLE)) if new else Text.assemble(" ", sign)


def legend(sheet: Sheet, look: Look) -> list[Text]:
    items = [Text(f"{look.mark('yes')} holds"), Text(f"{look.mark('no')} does not")]
    if sheet.clues:
        items.append(Text.assemble((look.small("12"), CLUE_STYLE), " open clue"))
    if sheet.events:
        items.append(Text.assemble(("[ ]", NEW_STYLE), " new"))
    if look.colour:
        levels = [Text(level, style) for level, style in LEVEL_STYLES.items() if level.rank <= sheet.level.rank]
        items.append(Text("plain: seen; deduced: ") + Text(" ").join(levels))
    else:
        items.append(Text("' deduced, not seen"))
    return flowed(items, look.width)


def clue_lines(sheet: Sheet) -> list[Text]:
    clues = sheet.clues
    width = len(str(sheet.events)) + 2
    found = [
        Text.assemble((f"{clue.turn:>{width}}  ", CLUE_STYLE), plain(clue_sentence(clue, sheet)))
        for clue in clues[-MOST_CLUES_LISTED:]
    ]
    title = "Open clues" if len(found) == len(clues) else f"The newest of {len(clues):,} open clues"
    return [Text(), Text(title, "bold"), *found] if clues else []
