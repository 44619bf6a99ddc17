"""The report of an experiment: one page, with its plots inside it."""

import base64

from cluesat.display.comparison.contents import all_tables, row_tables
from cluesat.display.html.markup import Html, page, tag
from cluesat.display.html.tables import figures_html
from cluesat.experiments.results import Results
from cluesat.extras import MissingExtra

METHOD = (
    "Every row plays the same deals. Intervals are 95%, and take the deal as their unit: Student's for means and "
    "differences, Wilson's for win rates. An unfinished game counts at the turn limit."
)
LEAGUE_METHOD = (
    "Each deal is played in every rotation of its table. Ratings are the fit of Luce's model, in which each player "
    "wins in proportion to its strength. Their intervals are 95%, and take the deal as their unit."
)


def _plots(results: Results) -> list[Html]:
    try:
        from cluesat.display.plots.results import result_plots
    except MissingExtra as error:
        return [tag("p.cs-note", f"{error}. Then redraw with: cluesat report")]
    pictures = {name: base64.b64encode(figure.png(130)).decode() for name, figure in result_plots(results).items()}
    return [tag("img", src=f"data:image/png;base64,{picture}", alt=name) for name, picture in pictures.items()]


def report_page(results: Results) -> str:
    tables = list(map(figures_html, all_tables(results, whole=True)))
    headlines = len(row_tables(results))
    versions = [", ".join(f"{name} {version}" for name, version in used.items()) for used in results.software]
    return page(
        "A comparison of Clue players",
        tables[:headlines],
        tag("div.cs-plots", _plots(results)),
        tables[headlines:],
        tag("p.cs-title", "Method"),
        tag("p", LEAGUE_METHOD if results.ratings else METHOD),
        (tag("p.cs-note", f"Played with {line}.") for line in versions),
    )
