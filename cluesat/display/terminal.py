"""Text, tables, reasons and puzzles for a terminal, drawn with rich.

Functions return renderables and print nothing. A `Look` tells them the terminal's size, and whether it has colour and
Unicode. Names from a game go through `plain`, so they are never read as markup or escape codes.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.apps.sheet import Listing, Reason, listing_of
from cluesat.deduction.levels import Level
from cluesat.deduction.narrate import HOW_TO_SEE_ALL, ReasonOutline, ends_of, outline_of, whole_reason
from cluesat.display.text import Figures, explanation_heading, finding_sentences, puzzle_heading, puzzle_setting
from cluesat.model.words import counted, visible

if TYPE_CHECKING:
    from cluesat.apps.claims import Finding
    from cluesat.apps.puzzles import Puzzle


# Signs, colours and text


LEVEL_STYLES = {Level.BASIC: "blue", Level.COUNTING: "green", Level.CLAUSES: "magenta", Level.PERFECT: "red"}
CLUE_STYLE = "cyan"
NEW_STYLE = "bold yellow"
BAR_STYLE = "cyan"
ANY_HEIGHT = 10_000
"""The height that is assumed for a pipe or a file."""


@dataclass(frozen=True)
class Look:
    """The size of a terminal, and whether it can show colour and Unicode."""

    width: int
    colour: bool
    unicode: bool
    height: int = ANY_HEIGHT

    def sign(self, fancy: str, plain: str) -> str:
        return fancy if self.unicode else plain

    def mark(self, value: str) -> str:
        return {"yes": self.sign("✓", "Y"), "no": self.sign("✗", "x"), "unknown": self.sign("·", ".")}[value]

    def small(self, text: str) -> str:
        return self.sign(text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")), text)

    def rule(self, width: int) -> str:
        return self.sign("─", "-") * width

    def bar(self, share: float, width: int) -> Text:
        whole, eighths = divmod(round(8 * width * share), 8)
        return Text(self.sign("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), "#" * round(width * share)), BAR_STYLE)


def look_of(console: Console) -> Look:
    colour = console.color_system is not None and not console.no_color
    has_height = console.is_terminal or "LINES" in os.environ
    return Look(console.width, colour, not console.options.ascii_only, console.height if has_height else ANY_HEIGHT)


def plain(text: object, style: str = "") -> Text:
    """Return text with its control characters spelled out, and with no markup read."""
    return Text(visible(str(text)), style)


def lines(*parts: Text | str) -> Text:
    return Text("\n").join(part if isinstance(part, Text) else plain(part) for part in parts)


def flowed(items: list[Text], width: int, gap: str = "   ") -> list[Text]:
    """Set items side by side, on as few lines as hold them whole."""
    rows: list[Text] = []
    for item in items:
        if rows and rows[-1].cell_len + len(gap) + item.cell_len <= width:
            rows[-1].append(gap).append(item)
        else:
            rows.append(Text().append(item))
    return rows


# Tables


GAP = 3
SHORTEST_BAR = 8
LONGEST_BAR = 30


def figures_screen(tables: Iterable[Figures], look: Look) -> Group:
    parts: list[RenderableType] = []
    for figures in tables:
        parts += ["", _words(figures.title, look, "bold")]
        for number, piece in enumerate(_pieces(figures, look) if figures.rows else ()):
            parts += ["", _table(piece, look)] if number else [_table(piece, look)]
        if figures.note:
            parts.append(_words(figures.note, look))
    return Group(*parts[1:])


def _words(text: str, look: Look, style: str = "") -> Text:
    return plain(text.replace("µ", look.sign("µ", "u")).replace("±", look.sign("±", "+-")), style)


def _widths(figures: Figures, look: Look, wrapped: bool = False) -> list[int]:
    """Return each column's width with its gap, ignoring bars. If `wrapped`, headings and names may wrap."""
    widths = []
    for at, (heading, *cells) in enumerate(zip(figures.headings, *figures.rows, strict=True)):
        texts = [cell for cell in cells if isinstance(cell, str)]
        if wrapped:
            texts = [*_two_lines(heading), *(" ".join(texts).split() if at == 0 else texts)]
        else:
            texts.append(heading)
        widths.append(GAP + max((_words(text, look).cell_len for text in texts), default=0))
    return widths


def _two_lines(heading: str) -> tuple[str, str]:
    """Split a heading between words into two lines that are as even as possible."""
    words = heading.split()
    halves = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words) + 1)]
    return min(halves, key=lambda lines: max(map(len, lines)))


def _pieces(figures: Figures, look: Look) -> Iterator[Figures]:
    """Split a table to fit the width without cutting any figure.

    Bars are dropped first. Columns that still do not fit make another table, which repeats the first column.
    """
    has_room_for_bars = sum(_widths(figures, look)) - GAP + SHORTEST_BAR <= look.width
    if figures.prose or has_room_for_bars:
        yield figures
        return
    figures = figures.without_bars()
    names, *widths = _widths(figures, look, wrapped=True)
    room = look.width + GAP - min(names, look.width // 2)
    columns: list[int] = []
    used = 0
    for column, width in enumerate(widths, 1):
        if columns and used + width > room:
            yield figures.with_columns([0, *columns])
            columns = []
            used = 0
        columns.append(column)
        used += width
    yield figures.with_columns([0, *columns])


def _table(figures: Figures, look: Look) -> Table:
    spare = look.width - sum(_widths(figures, look))
    is_tight = spare + GAP < 0 and not figures.prose
    narrowest = _widths(figures, look, wrapped=True)
    table = Table(box=box.SIMPLE_HEAD if look.unicode else None, show_edge=False, pad_edge=False, padding=(0, 1))
    for at, heading in enumerate(figures.headings):
        name = _words(heading, look)
        if at == 0 or (figures.prose and at == len(figures.headings) - 1):
            table.add_column(name, overflow="fold")
        elif heading and is_tight:
            table.add_column(name, justify="right", width=narrowest[at] - GAP)
        else:
            table.add_column(name, justify="right" if heading else "left", no_wrap=True, overflow="crop")
    bar = max(SHORTEST_BAR, min(LONGEST_BAR, spare))
    for row in figures.rows:
        table.add_row(*(_words(cell, look) if isinstance(cell, str) else look.bar(cell, bar) for cell in row))
    return table


# Reasons


def listing_screen(listing: Listing) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style=CLUE_STYLE, min_width=3)
    for number, line in listing.lines:
        table.add_row(str(number), plain(line))
    return table


def _step_lines(outline: ReasonOutline) -> list[Table]:
    lines = []
    for depth, step, _ in outline.lines:
        line = Table.grid()
        line.add_row("  " * depth + "- ", plain(step))
        lines.append(line)
    return lines


def reason_screen(reason: Reason, full: bool = False, headed: bool = True, with_level: bool = True) -> Group:
    explanation = reason.explanation
    parts: list[RenderableType] = (
        [plain(explanation_heading(explanation, with_level), "bold"), Text()] if headed else []
    )
    events = reason.rests_on.lines
    first, events_left_out, final = (events, 0, ()) if full else ends_of(events)
    if events:
        parts += [Text("It rests on", "bold"), listing_screen(Listing(tuple(first)))]
        if events_left_out:
            parts.append(
                Text(f"... and {counted(events_left_out, 'event')} between, which `cluesat why --full` lists ...")
            )
            parts.append(listing_screen(Listing(tuple(final))))
        parts.append(Text())
    outline = (whole_reason if full else outline_of)(explanation.depths, explanation.steps)
    parts += _step_lines(outline)
    if outline.left_out:
        parts += [Text(), Text(f"{outline.note} {HOW_TO_SEE_ALL}")]
    return Group(*parts)


def finding_screen(finding: "Finding", full: bool) -> Group:
    asked, answer = finding_sentences(finding)
    reason: list[RenderableType] = (
        [Text(), reason_screen(finding.reason, full, finding.reason_is_of_another)] if finding.reason else []
    )
    return Group(plain(asked, "bold"), plain(answer), *reason)


# Puzzles


def puzzles_screen(puzzles: "Sequence[Puzzle]", with_answers: bool) -> Group:
    parts: list[RenderableType] = []
    for puzzle in puzzles:
        events = listing_of(puzzle.notebook.game, range(1, puzzle.notebook.turn + 1))
        parts += [plain(puzzle_heading(puzzle), "bold"), plain(puzzle_setting(puzzle)), listing_screen(events), Text()]
    if not with_answers:
        return Group(*parts, Text("What is in each envelope? --answers tells, and --out DIR writes a sheet to print."))
    for puzzle in puzzles:
        parts.append(plain(f"The answer to {puzzle.notebook.game.title.lower()}", "bold"))
        parts += [*_step_lines(whole_reason(puzzle.depths, puzzle.steps)), Text()]
    return Group(*parts[:-1])


# Fitting a screen to the terminal's height


LABEL_WIDTH = 8


class FooterLine(NamedTuple):
    """A line under the grid."""

    text: Text
    drop_order: int = 0
    """On a short screen the line with the highest number is dropped first. A line with 0 is always shown."""


def labelled(label: str, text: str, look: Look, style: str = "") -> Text:
    """Put a label before `text`, and indent any further lines to where the text starts."""
    start = Text(f"{label} ".ljust(LABEL_WIDTH), "bold")
    wrapped = plain(text, style).wrap(Console(), max(LABEL_WIDTH, look.width - start.cell_len))
    for line in wrapped:
        line.rstrip()
    return Text.assemble(start, Text("\n" + " " * start.cell_len).join(wrapped))


def cropped(text: Text, look: Look) -> Text:
    text.truncate(look.width, overflow="ellipsis" if look.unicode else "crop")
    return text


def fitted(pad: Callable[[int], list[Text]], rows: list[FooterLine], look: Look) -> Text:
    """Draw the grid and as many of `rows` as fit, leaving a line for the prompt.

    `pad` is called with a height, and draws the grid within it if it can.
    """
    console = Console(width=look.width)
    heights = [len(row.text.wrap(console, look.width)) for row in rows]
    room = look.height - 1
    grid = pad(room - sum(heights))
    kept = set(range(len(rows)))
    for at in sorted(kept, key=lambda at: -rows[at].drop_order):
        if rows[at].drop_order and len(grid) + sum(heights[at] for at in kept) > room:
            kept.remove(at)
    return lines(*grid, *(rows[at].text for at in sorted(kept)))
