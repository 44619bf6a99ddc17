"""The table of a league."""

from cluesat.display.comparison.phrases import clear_of_zero, deals_words, software_remarks, span, table_words
from cluesat.display.comparison.players import mishaps
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.results import Results
from cluesat.model.words import counted


def ratings_table(results: Results) -> Figures:
    plan = results.plan
    (sitting,) = plan.sittings.values()
    rows: Rows = [
        [
            rating.player,
            f"{rating.rating:+z.0f}",
            span(rating.ci, "+z.0f"),
            f"{rating.games:,}",
            f"{rating.win_rate:.1%}",
            clear_of_zero(rating.lead_ci) if rating.lead_ci else "",
        ]
        for rating in results.ratings
    ]
    remarks = [
        "A lead of 400 points is ten times as many wins at the same table, and 0 is the mean strength.",
        f"A fair share of wins is {1 / sitting.players:.1%}.",
        *mishaps(results.ratings),
        *([f"The run was cut short: it plans {sitting.games:,} games."] if len(results.games) < sitting.games else []),
        *software_remarks(results),
    ]
    title = (
        f"A league of {counted(len(results.games), 'game')}, {table_words(plan, sitting.players)}, {deals_words(plan)}"
    )
    return Figures(
        title, ["player", "rating", "95% interval", "games", "wins", "clear of the next"], rows, " ".join(remarks)
    )
