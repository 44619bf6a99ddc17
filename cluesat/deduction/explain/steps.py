"""What every reason has: sentences, and the events that they rest on."""

from dataclasses import asdict
from typing import Any

from cluesat.deduction.explain.outline import HOW_TO_SEE_ALL, outline_of
from cluesat.model.words import visible

Step = tuple[int, str]
"""A sentence, after its depth."""

MAY_BE_SPARE = "Some of the events that this rests on may not be needed: to find the fewest would take too long."


class Steps:
    events: list[int]
    steps: list[str]
    depths: list[int]

    def to_dict(self: Any) -> dict[str, Any]:
        """As its command prints it with `--json`."""
        return asdict(self)

    def __str__(self) -> str:
        outline = outline_of(self.depths, self.steps)
        lines = ["  " * line.depth + visible(line.text) for line in outline.lines]
        if outline.left_out:
            lines.append(f"{outline.note} {HOW_TO_SEE_ALL}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)
