"""A formula in the cards' names, with its clauses folded under where they come from."""

from itertools import groupby, islice

from cluesat.deduction.formula import Clause, Formula, Origin
from cluesat.display.html.markup import Html, joined, tag
from cluesat.model.words import counted

MOST_CLAUSES = 8
MOST_ORIGINS = 100
HEADINGS = {
    "card": "Each card is in one place",
    "size": "Hands have sizes",
    "envelope": "The envelope has one card of each category",
    "hand": "Your hand",
    "event": "The events",
}


def formula_html(formula: Formula) -> Html:
    cells = sum(formula.cell(variable) is not None for variable in range(1, formula.nv + 1))
    helpers = counted(formula.nv - cells, "helper") if formula.nv > cells else "no helpers"
    title = f"{counted(len(formula.clauses), 'clause')} on {cells:,} cells and {helpers} ({formula.encoding})"
    pairs = zip(formula.origins, formula.clauses, strict=False)
    groups = [(origin, [clause for _, clause in run]) for origin, run in groupby(pairs, lambda pair: pair[0])]
    parts = [tag("p.cs-title", title)]
    for kind, run in groupby(groups, lambda group: group[0].kind):
        of_kind = list(run)
        total = counted(sum(len(clauses) for _, clauses in of_kind), "clause")
        folds = [_origin_html(formula, origin, clauses) for origin, clauses in islice(of_kind, MOST_ORIGINS)]
        heading = tag("summary", HEADINGS[kind], tag("span.cs-note", f" ({total})"))
        parts.append(
            tag("details.cs-fold", heading, folds, _more(len(of_kind) - len(folds)), open=kind == "event" or None)
        )
    if added := len(formula.clauses) - len(formula.origins):
        parts.append(tag("p.cs-note", f"And {counted(added, 'clause')} of your own." if added > 0 else ""))
    return joined(parts)


def _origin_html(formula: Formula, origin: Origin, clauses: list[Clause]) -> Html:
    lines = [
        tag("li", " or ".join(_literal(formula, literal) for literal in clause)) for clause in clauses[:MOST_CLAUSES]
    ]
    heading = tag("summary", str(origin), tag("span.cs-note", f" ({len(clauses):,})"))
    return tag("details.cs-fold", heading, tag("ul.cs-steps", lines), _more(len(clauses) - len(lines)))


def _literal(formula: Formula, literal: int) -> str:
    """Under its origin, a helper need not name that again."""
    return (
        formula.meaning(literal) if formula.cell(literal) else f"{'not ' if literal < 0 else ''}helper {abs(literal)}"
    )


def _more(count: int) -> Html | None:
    return tag("p.cs-note", f"... and {count:,} more") if count else None
