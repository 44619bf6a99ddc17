"""The plots of an experiment."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from cluesat.display.comparison.ablation import Worths, worths_in_play, worths_in_reading
from cluesat.display.comparison.levels import levels_by_size
from cluesat.display.comparison.phrases import sized
from cluesat.display.comparison.players import by_size
from cluesat.display.plots.drawing import GREY, Plot, colour_of, draw_lines, error_bar, label, name_the_rows, set_out
from cluesat.display.plots.forest import draw_ratings, draw_worths
from cluesat.display.plots.sweep import draw_sweep, headline_figure
from cluesat.experiments.inference import LevelFigures
from cluesat.experiments.results import Results, Row

MOST_LINES = 12
"""A plot of the details is left out if it would have more."""
TALLEST = 40
"""In inches."""


class Chart(NamedTuple):
    title: str
    x: str
    y: str
    draw: Callable[[Axes], None]
    lines: float = 0
    """How many lines of text it needs, one above another."""

    def draw_on(self, axes: Axes) -> None:
        self.draw(set_out(axes, self.title, self.x, self.y))

    def figure(self) -> Plot:
        height = min(TALLEST, max(3.4, 1 + 0.25 * self.lines))
        figure = Plot((7.2, height), layout="constrained")
        self.draw_on(figure.subplots())
        return figure


def result_plots(results: Results) -> dict[str, Plot]:
    """Each plot of a comparison, by its title."""
    return {chart.title: chart.figure() for chart in (headline_chart(results), *_details(results))}


def headline_chart(results: Results) -> Chart:
    plan = results.plan
    if results.ratings:
        draw = partial(draw_ratings, ratings=results.ratings)
        return Chart("Ratings", "points, with 95% interval", "player", draw, len(results.ratings))
    if worths := worths_in_play(results):
        measure = "change in points of wins" if plan.against else "more turns in a game"
        return _forest("is worth", measure, worths)
    title = "Games won" if plan.against else "Turns to solve the case"
    measure = f"share of games against {label(', '.join(plan.rivals))}" if plan.against else "mean turns"
    if plan.sweep or len(plan.sittings) > 1:
        along = label(plan.sweep[0]) if plan.sweep else "players at the table"
        measure = "share of games" if plan.against else measure
        return Chart(title, along, f"{measure}, with 95% band", partial(_lines, results=results))
    return Chart(title, f"{measure}, with 95% interval", "player", partial(_bars, rows=results.rows), len(results.rows))


def _forest(claim: str, measure: str, by_level: dict[str, Worths]) -> Chart:
    whose = f" of {label(*by_level)}" if len(by_level) == 1 else ""
    lines = sum(max(1, 0.45 * len(sizes)) for worths in by_level.values() for sizes in worths.values())
    draw = partial(draw_worths, by_level=by_level)
    return Chart(f"What each rule{whose} {claim}", f"{measure}, with 95% interval", "without", draw, lines)


def _details(results: Results) -> Iterator[Chart]:
    plan = results.plan
    if worths := worths_in_reading(results):
        yield _forest("is worth on the same events", "turns later to have the envelope", {plan.levels_read[0]: worths})
    if plan.ablate:
        return
    for players, rows in by_size(results).items():
        if len(rows) <= MOST_LINES:
            title = sized("The spread of game lengths", plan, players)
            yield Chart(title, "turn", "games over by then", partial(_lengths, results=results, rows=rows))
            yield Chart(sized("Wins by seat", plan, players), "seat", "share of games won", partial(_seats, rows=rows))
    for players, levels in levels_by_size(results).items():
        if len(levels) <= MOST_LINES:
            title = sized("Marks known, on the same events", plan, players)
            yield Chart(title, "turn", "ticks and crosses in a notebook", partial(_marks, levels=levels))


def _lines(axes: Axes, results: Results) -> None:
    draw_sweep(axes, results)
    if results.plan.against:
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _bars(axes: Axes, rows: Sequence[Row]) -> None:
    racing = rows[0].win_rate is not None
    for at, row in enumerate(rows):
        mean, interval = headline_figure(row)
        axes.barh(at, mean, xerr=error_bar(mean, interval), color=colour_of(row.player), capsize=3)
        figure = format(mean, ".1%" if racing else ".1f")
        axes.annotate(figure, (interval[1], at), (4, 0), textcoords="offset points", va="center")
    if racing:
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.axvline(1 / rows[0].players, color=GREY, linestyle="--", label="fair share")
        axes.legend(frameon=False, fontsize=9, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    axes.margins(x=0.12)
    name_the_rows(axes, [row.player for row in rows])


def _lengths(axes: Axes, results: Results, rows: Sequence[Row]) -> None:
    ended = {}
    for row in rows:
        lengths = results.lengths[results.plan.key(row.player, row.players)]
        shares = [games / row.games for games in accumulate(lengths.values())]
        ended[row.player] = [min(lengths) - 1, *lengths], [0, *shares]
    draw_lines(axes, ended, map(colour_of, ended), drawstyle="steps-post")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _seats(axes: Axes, rows: Sequence[Row]) -> None:
    wins = {row.player: (range(1, row.players + 1), row.seat_wins) for row in rows}
    draw_lines(axes, wins, map(colour_of, wins), marker="o")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set_ylim(bottom=0)


def _marks(axes: Axes, levels: Sequence[LevelFigures]) -> None:
    marks = {figures.level: (range(len(figures.marks_by_turn)), figures.marks_by_turn) for figures in levels}
    draw_lines(axes, marks, map(colour_of, marks))
