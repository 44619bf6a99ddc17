"""The reason for a mark."""

from cluesat.deduction.explain.why import Explanation
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.wording import explanation_heading
from cluesat.model.words import listed


def explanation_html(reason: Explanation) -> Html:
    steps = (
        tag("li", step, style=f"margin-left:{min(depth, 8) * 1.2:.1f}em" if depth else None)
        for depth, step in zip(reason.depths, reason.steps, strict=True)
    )
    events = f"It rests on {'events' if reason.events[1:] else 'event'} {listed(reason.events)}."
    note = tag("p.cs-note", events) if reason.events else None
    return joined([tag("p.cs-title", explanation_heading(reason)), tag("ul.cs-steps", steps), note])
