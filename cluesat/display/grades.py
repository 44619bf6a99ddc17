"""The table that reports the grade of an exam."""

from cluesat.apps.grading import Grade
from cluesat.display.comparison import span
from cluesat.display.text import Figures, Rows


def grade_table(grade: Grade) -> Figures:
    rows: Rows = [
        [row.level, f"{row.right:,} of {row.questions:,}", f"{row.rate:.1%}", span(row.ci, ".1%"), row.rate]
        for row in (*grade.rows, grade.total)
    ]
    answer, rate = grade.best_constant
    note = (
        f'The best constant answer, "{answer}", scores {rate:.1%}. '
        f"Open questions that were answered yes or no: {grade.overclaimed:,}. "
        f"Unreadable replies: {grade.unreadable:,}. Missing replies: {grade.missing:,}."
    )
    title = "The score, by the lowest level that proves each answer"
    return Figures(title, ["level", "right", "rate", "95% interval", ""], rows, note)
