"""The report of an experiment: one page, with its plots inside it."""

import base64

from cluesat.display.comparison import all_tables
from cluesat.display.html.markup import Html, page, tag
from cluesat.display.html.tables import figures_html
from cluesat.experiments.results import Results
from cluesat.extras import MissingExtra

METHOD = (
    "Every row plays the same deals. Intervals are 95%, and take the deal as their unit: Student's for means and "
    "differences, Wilson's for win rates. An unfinished game counts at the turn limit."
)


def _plots(results: Results) -> list[Html]:
    try:
        from cluesat.display.plots import result_plots
    except MissingExtra as error:
        return [tag("p.cs-note", f"{error}. Then redraw with: cluesat report")]
    pictures = {name: base64.b64encode(figure.png(130)).decode() for name, figure in result_plots(results).items()}
    return [tag("img", src=f"data:image/png;base64,{picture}", alt=name) for name, picture in pictures.items()]


def report_page(results: Results) -> str:
    first, *others = map(figures_html, all_tables(results, every_pair=True))
    versions = [", ".join(f"{name} {version}" for name, version in used.items()) for used in results.software]
    return page(
        "A comparison of Clue players",
        first,
        tag("div.cs-plots", _plots(results)),
        others,
        tag("p.cs-title", "Method"),
        tag("p", METHOD),
        (tag("p.cs-note", f"Played with {line}.") for line in versions),
    )
