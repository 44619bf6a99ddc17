"""The reason for a mark."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.apps.sheet import Listing, Reason
from cluesat.deduction.explain.outline import HOW_TO_SEE_ALL, Outline, ends_of, outline_of, whole_reason
from cluesat.display.terminal.look import CLUE_STYLE, plain
from cluesat.display.wording import explanation_heading, finding_sentences
from cluesat.model.words import counted

if TYPE_CHECKING:
    from cluesat.apps.query import Finding


def listing_screen(listing: Listing) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style=CLUE_STYLE, min_width=3)
    for number, line in listing.lines:
        table.add_row(str(number), plain(line))
    return table


def step_lines(outline: Outline) -> list[Table]:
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
    parts += step_lines(outline)
    if outline.left_out:
        parts += [Text(), Text(f"{outline.note} {HOW_TO_SEE_ALL}")]
    return Group(*parts)


def finding_screen(finding: "Finding", full: bool) -> Group:
    asked, answer = finding_sentences(finding)
    reason: list[RenderableType] = (
        [Text(), reason_screen(finding.reason, full, finding.reason_is_of_another)] if finding.reason else []
    )
    return Group(plain(asked, "bold"), plain(answer), *reason)
