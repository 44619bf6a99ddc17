"""Tables of figures."""

from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.tables import Figures


def figures_html(figures: Figures) -> Html:
    title, headings, rows, note, prose = figures

    def cell(value: str | float) -> Html:
        return tag("td", value) if isinstance(value, str) else tag("td.cs-bar", tag("span", style=f"width:{value:.1%}"))

    head = tag("thead", tag("tr", (tag("th", heading, scope="col") if heading else tag("td") for heading in headings)))
    body = tag("tbody", (tag("tr", tag("th", str(first), scope="row"), map(cell, rest)) for first, *rest in rows))
    table = tag("div.cs-scroll", tag("table.cs-prose" if prose else "table", head, body), tabindex=0)
    return joined([tag("p.cs-title", title), table if rows else None, tag("p.cs-note", note) if note else None])
