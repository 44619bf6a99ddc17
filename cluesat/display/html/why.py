"""The reason for a mark."""

from cluesat.deduction.explain.outline import Outline, ends_of, numbers_told, outline_of, whole_reason
from cluesat.deduction.explain.why import Explanation
from cluesat.deduction.explain.why_not import Disproof
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.wording import explanation_heading
from cluesat.model.words import listed


def explanation_html(reason: Explanation | Disproof, headed: bool = True) -> Html:
    outline = outline_of(reason.depths, reason.steps)
    parts = [tag("p.cs-title", explanation_heading(reason)) if headed else None, steps_html(outline)]
    if outline.left_out:
        summary = tag("summary.cs-note", f"{outline.note} Show them all.")
        parts.append(tag("details", [summary, steps_html(whole_reason(reason.depths, reason.steps))]))
    if reason.events:
        events = "events" if reason.events[1:] else "event"
        parts.append(tag("p.cs-note", f"It rests on {events} {numbers_told(reason.events)}."))
    _, events_left_out, _ = ends_of(reason.events)
    if events_left_out:
        summary = tag("summary.cs-note", "Show all the events.")
        parts.append(tag("details", [summary, tag("p.cs-note", listed(reason.events))]))
    return joined(parts)


def steps_html(outline: Outline) -> Html:
    steps = (
        tag("li", step, style=f"margin-left:{min(depth, 8) * 1.2:.1f}em" if depth else None)
        for depth, step, _ in outline.lines
    )
    return tag("ul.cs-steps", steps)
