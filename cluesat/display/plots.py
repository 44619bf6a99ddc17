"""Plots of an experiment and of a game's odds, drawn with matplotlib.

`result_plots` chooses the plots that suit an experiment, and `odds_plot` follows one game event by event. Figures are
made without pyplot, so they need no display. Importing this module needs the `plots` extra.
"""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import accumulate, cycle
from typing import TYPE_CHECKING, Any, NamedTuple

from cluesat.display.comparison import Worths, by_size, levels_by_size, sized, worths_in_play, worths_in_reading
from cluesat.display.text import odds_kind
from cluesat.errors import InputError
from cluesat.experiments.inference import LevelFigures
from cluesat.experiments.intervals import Interval
from cluesat.experiments.labels import new_names, relabelled
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Rating, Results, Row
from cluesat.extras import need
from cluesat.model.arguments import described
from cluesat.model.cards import ENVELOPE
from cluesat.model.words import visible
from cluesat.notation.specs import Cell

need("plots", "Plotting")

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter
from matplotlib.transforms import offset_copy

if TYPE_CHECKING:
    from cluesat.apps.grading import Grade
    from cluesat.counting.odds import Odds


# Fallback fonts


def _add_fallbacks(figure: Figure) -> None:
    """Add fonts for letters that the default font lacks. A letter that no installed font has stays a box."""
    for text in figure.findobj(Text):
        families = [family for letter in text.get_text() if not letter.isascii() and (family := _family_with(letter))]
        if families:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))


@cache
def _family_with(letter: str) -> str | None:
    """Return a font family that has `letter`, or None if the default font has it or no font does."""
    if _has(font_manager.findfont(font_manager.FontProperties()), letter):
        return None
    fonts = (font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name)
    return next((font.name for font in fonts if _has(font.fname, letter)), None)


def _has(font_file: str, letter: str) -> bool:
    try:
        return font_manager.get_font(font_file).get_char_index(ord(letter)) != 0
    except (OSError, RuntimeError):
        return False


# What all plots share


GREY = "#555555"
# Okabe and Ito's colours, which most colour-blind readers can tell apart. Lines differ in their dashes too.
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#d55e00", "#e69f00", "#56b4e9", GREY)
PALETTE = (*COLOURS, "#8c6d1f", "#5e3c99", "#a58fd6", "#a01c3c", "#9bc53d")
DASHES = ("-", "--", "-.", ":")
MARKERS = "osD^vP*Xp"
LONGEST_NAME = 48

_PLAYERS_BY_COLOUR = (
    *("basic", "counting", "clauses", "perfect", "smart", "most-crosses", "bluffer"),
    *("smart-exact", "expert", "expert-safe", "person"),
)
_PLAYERS_COLOURS = dict(zip(_PLAYERS_BY_COLOUR, PALETTE, strict=False))


class Plot(Figure):
    """A figure that Jupyter can show without pyplot."""

    def draw(self, renderer: Any) -> None:
        _add_fallbacks(self)
        super().draw(renderer)

    def png(self, dpi: int) -> bytes:
        with warnings.catch_warnings(action="ignore"):  # A name may hold a letter that the font lacks.
            self.savefig(picture := io.BytesIO(), format="png", dpi=dpi, metadata={"Software": None})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(90)


def figure_of(axes: object) -> Figure:
    """Return the top-level figure that holds a caller's axes."""
    if not isinstance(axes, Axes):
        raise InputError(f"ax is one of matplotlib's Axes, not {described(axes)}", "ax")
    return axes.figure.figure


def colour_of(player: str) -> str:
    """Return the colour that a player has in every plot, unless another series there has taken it."""
    return _PLAYERS_COLOURS.get(player) or COLOURS[sha256(visible(player).encode()).digest()[0] % len(COLOURS)]


class Style(NamedTuple):
    colour: str
    dashes: str
    marker: str


Styles = Mapping[str, Style]


def styles_of(names: Iterable[str]) -> dict[str, Style]:
    """Give each series a colour of its own, built-in players first. Past the palette, the markers and dashes differ."""
    styles = {}
    uses = dict.fromkeys(PALETTE, 0)
    for name in sorted(dict.fromkeys(names), key=lambda name: name not in _PLAYERS_COLOURS):
        colour = min((colour_of(name), *PALETTE), key=uses.__getitem__)
        variation = PALETTE.index(colour) + uses[colour]
        styles[name] = Style(colour, DASHES[variation % len(DASHES)], MARKERS[variation % len(MARKERS)])
        uses[colour] += 1
    return styles


def label(name: str) -> str:
    """Escape a name, so that it is not read as mathematics or hidden from a legend by a leading underscore."""
    half = LONGEST_NAME // 2
    name = visible(name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}").replace("$", r"\$")
    return f" {name}" if name.startswith("_") else name


def _style_axes(axes: Axes, title: str, x: str, y: str) -> Axes:
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e4e4e4")
    return axes


def _name_the_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label the rows of a plot, from the top down."""
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.yaxis.grid(False)


def _error_bar(mean: float, interval: tuple[float, float]) -> list[list[float]]:
    low, high = interval
    return [[max(0, mean - low)], [max(0, high - mean)]]


def _add_legend(axes: Axes) -> None:
    axes.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_lines(axes: Axes, lines: Mapping[str, tuple[Any, Any]], marked: bool = False, **more: Any) -> None:
    styles = styles_of(lines)
    for name, (x, y) in lines.items():
        colour, dashes, marker = styles[name]
        marker = marker if marked else ""
        axes.plot(x, y, color=colour, linestyle=dashes, marker=marker, markersize=4, label=label(name), **more)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _add_legend(axes)


# Forest plots of rules and ratings


SPREAD = 0.7
"""How much of a line's height its table sizes share."""


def _draw_worths(axes: Axes, by_level: Mapping[str, Worths], styles: Styles) -> None:
    """Draw a line for each rule, in its level's colour, with a mark for each table size."""
    lines = [(level, rule, by_size) for level, worths in by_level.items() for rule, by_size in worths.items()]
    sizes = list(lines[0][2])
    offsets = {players: SPREAD * ((at + 0.5) / len(sizes) - 0.5) for at, players in enumerate(sizes)}
    markers = dict(zip(sizes, cycle(MARKERS), strict=False))
    axes.axvline(0, color=GREY, linewidth=1)
    for at, (level, _, worths) in enumerate(lines):
        if at % 2:
            axes.axhspan(at - 0.5, at + 0.5, color="#f4f4f4", zorder=0)
        for players, worth in worths.items():
            if not worth.remark:
                errors = _error_bar(worth.change, worth.interval)
                y = at + offsets[players]
                colour = styles[level].colour
                face = "white" if worth.is_floor else colour
                axes.errorbar(worth.change, y, xerr=errors, fmt=markers[players], color=colour, markersize=4, mfc=face)
    for at, (_, _, worths) in enumerate(lines):
        alike = len({worth.remark for worth in worths.values()}) == 1
        for players in sizes[:1] if alike else sizes:
            _write_remark(axes, at if alike else at + offsets[players], worths[players].remark)
    _name_the_rows(axes, [rule if len(by_level) == 1 else f"{level}: {rule}" for level, rule, _ in lines])
    for players, marker in markers.items() if sizes[1:] else ():
        axes.plot([], [], marker, color=GREY, markersize=4, label=f"{players} players")
    if any(worth.is_floor for _, _, worths in lines for worth in worths.values()):
        axes.plot([], [], "o", color=GREY, markersize=4, mfc="white", label="at least: some\nare unfinished")
    if axes.get_legend_handles_labels()[0]:
        _add_legend(axes)


def _write_remark(axes: Axes, y: float, remark: str) -> None:
    """Write a remark beside the zero line, on the side that has more room."""
    left, right = axes.get_xlim()
    shift, side = (-6, "right") if -left > right else (6, "left")
    axes.annotate(remark, (0, y), (shift, 0), textcoords="offset points", ha=side, va="center", color=GREY, fontsize=8)


def _draw_ratings(axes: Axes, ratings: Sequence[Rating], styles: Styles) -> None:
    axes.axvline(0, color=GREY, linewidth=1)
    for at, rating in enumerate(ratings):
        errors = _error_bar(rating.rating, rating.ci)
        axes.errorbar(rating.rating, at, xerr=errors, fmt="o", color=styles[rating.player].colour, capsize=3)
    _name_the_rows(axes, [rating.player for rating in ratings])


# Sweeps


WIDE_RANGE = 10
"""Values that differ by this factor get a logarithmic scale."""
CROWDED = 40
"""Names with more letters than this between them are slanted."""
MOST_BANDS = 2
DODGE_POINTS = 4
"""How far apart neighbouring lines' error bars stand, if there is room."""
PLOT_POINTS = 240
"""Roughly the width of a plot beside a legend of long names. The error bars may take half of it."""


class _Line(NamedTuple):
    player: str
    setting: str
    """The parameters that tell this line from the player's others."""

    def __str__(self) -> str:
        return f"{self.player}, {self.setting}" if self.setting else self.player


def _headline_figure(row: Row) -> tuple[float, Interval]:
    return (row.mean_turns, row.turns_ci) if row.win_rate is None or not row.win_ci else (row.win_rate, row.win_ci)


def _sweep_lines(results: Results) -> dict[_Line, list[Row]]:
    lines: dict[_Line, list[Row]] = {}
    for row in results.rows:
        lines.setdefault(_line_of(results.plan, row), []).append(row)
    return lines


def _draw_sweep(axes: Axes, plan: Plan, lines: Mapping[_Line, list[Row]], names: Mapping[str, str]) -> None:
    """Plot each player against the first swept parameter, or the table size, with its 95% interval.

    A player that does not have the parameter is a horizontal line. A few lines lie in bands. More would make a wash, so
    they get error bars, and stand a little apart.
    """
    values = [_value(plan, row) for rows in lines.values() for row in rows if _is_varied(plan, row)]
    places = _set_scale(axes, list(dict.fromkeys(values)))
    styles = styles_of(map(str, lines))
    step = min(DODGE_POINTS, PLOT_POINTS / 2 / (len(lines) * len(places)))
    for at, (line, rows) in enumerate(lines.items()):
        style = styles[str(line)]
        if _is_varied(plan, rows[0]):
            by_place = {places[_value(plan, row)]: row for row in rows}
        else:
            by_place = dict.fromkeys((min(places.values()), max(places.values())), rows[0])
            style = style._replace(marker="")
        name = ", ".join(label(part) for part in (names[line.player], line.setting) if part)
        shift = None if len(lines) <= MOST_BANDS else step * (at - (len(lines) - 1) / 2)
        _draw_line(axes, name, by_place, style, shift)
    axes.margins(x=0.05 + step * len(lines) / 2 / PLOT_POINTS)
    _add_legend(axes)
    if plan.against:
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _draw_line(axes: Axes, name: str, rows: dict[float, Row], style: Style, shift: float | None) -> None:
    """Draw a line in a band or, if it has a `shift`, with error bars and that many points to the right."""
    places = sorted(rows)
    means, intervals = zip(*(_headline_figure(rows[place]) for place in places), strict=True)
    lows, highs = zip(*intervals, strict=True)
    colour, dashes, marker = style
    (line,) = axes.plot(places, means, color=colour, linestyle=dashes, marker=marker, markersize=4, label=name)
    if shift is None:
        axes.fill_between(places, lows, highs, color=colour, alpha=0.18, linewidth=0)
        return
    bars = axes.vlines(places, lows, highs, color=colour, linewidth=0.9)
    shifted = offset_copy(axes.transData, figure_of(axes), x=shift, units="points")
    line.set_transform(shifted)
    bars.set_transform(shifted)


def _is_varied(plan: Plan, row: Row) -> bool:
    if not plan.sweep:
        return True
    variant = plan.variant_of[row.player]
    siblings = [other for other in plan.variants if other.swept_from == variant.swept_from]
    return variant.swept_from is not None and any(other.parameters.get(plan.sweep[0]) is not None for other in siblings)


def _value(plan: Plan, row: Row) -> Cell:
    return plan.variant_of[row.player].parameters.get(plan.sweep[0]) if plan.sweep else row.players


def _line_of(plan: Plan, row: Row) -> _Line:
    variant = plan.variant_of[row.player]
    others = {name: variant.parameters.get(name) for name in plan.sweep[1:] if variant.swept_from}
    setting = [f"{name}={value}" for name, value in others.items() if value is not None]
    if plan.sweep and len(plan.by_size) > 1:
        setting.append(f"{row.players} players")
    return _Line(variant.swept_from or row.player, ", ".join(setting))


def _set_scale(axes: Axes, values: Sequence[Cell]) -> dict[Cell, float]:
    """Set up the x axis and return each value's position. Values that are not numbers are spaced evenly."""
    numbers = [value for value in values if isinstance(value, int | float) and not isinstance(value, bool)]
    are_numbers = len(numbers) == len(values)
    places: dict[Cell, float] = dict(zip(values, numbers if are_numbers else range(len(values)), strict=True))
    if are_numbers and 0 < WIDE_RANGE * min(numbers) <= max(numbers):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    names = [f"{number:g}" for number in numbers] if are_numbers else [label(str(value)) for value in values]
    if sum(map(len, names)) > CROWDED and not are_numbers:
        axes.set_xticks(list(places.values()), names, rotation=30, ha="right")
    else:
        axes.set_xticks(list(places.values()), names)
    return places


# The odds of a game


def odds_plot(odds: "Sequence[Odds]") -> Plot:
    """Plot each card's chance of being in the envelope, and the bits of doubt left, after each event."""
    events = [then.notebook.turn for then in odds]
    deck = odds[0].notebook.deck
    kind = odds_kind(all(then.exact for then in odds))
    rows = len(deck.categories) // 2 + 1
    figure = Plot((10, 2.9 * rows), layout="constrained")
    *panels, last = (figure.add_subplot(rows, 2, number) for number in range(1, len(deck.categories) + 2))
    for axes, noun, cards in zip(panels, deck.nouns, odds[0].notebook.candidates, strict=True):
        _style_axes(axes, label(f"The {noun}"), "event", f"{kind} in the envelope").set_ylim(-0.03, 1.03)
        chances = {card: (events, [then[card, ENVELOPE] for then in odds]) for card in cards}
        _draw_lines(axes, chances, marked=True)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    draw_doubt(last, odds)
    return figure


def draw_doubt(axes: Axes, odds: "Sequence[Odds]") -> None:
    _style_axes(axes, "Doubt about the envelope", "event", "bits left")
    axes.plot([then.notebook.turn for then in odds], [then.bits for then in odds], color="#222222", marker=".")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


# Choosing the plots of an experiment


MOST_LINES = len(PALETTE)
"""A plot of the details is left out if it would have more lines than this."""
TALLEST = 40
"""The greatest height of a figure, in inches."""


class Chart(NamedTuple):
    title: str
    x: str
    y: str
    draw: Callable[[Axes], None]
    lines: float = 0
    """How many lines of text it needs, one above another."""

    def draw_on(self, axes: Axes) -> None:
        self.draw(_style_axes(axes, self.title, self.x, self.y))

    def figure(self) -> Plot:
        height = min(TALLEST, max(3.4, 1 + 0.25 * self.lines))
        figure = Plot((7.2, height), layout="constrained")
        self.draw_on(figure.subplots())
        return figure


def result_plots(results: Results) -> dict[str, Plot]:
    """Return each plot of an experiment, by its title."""
    return {chart.title: chart.figure() for chart in (headline_chart(results), *_details(results))}


def headline_chart(results: Results, labels: object = None) -> Chart:
    """Choose the main plot of an experiment. A player that `labels` renames keeps its colour."""
    names = new_names(results.plan, labels)
    styles = {names[player]: style for player, style in styles_of(results.plan.levels).items()}
    shown = relabelled(results, labels)
    plan = shown.plan
    if shown.ratings:
        draw = partial(_draw_ratings, ratings=shown.ratings, styles=styles)
        return Chart("Ratings", "points, with 95% interval", "player", draw, len(shown.ratings))
    if worths := worths_in_play(shown):
        measure = "change in points of wins" if plan.against else "more turns in a game"
        styles = {names[player]: style for player, style in styles_of(results.plan.full_row_of.values()).items()}
        return _forest("is worth", measure, worths, styles)
    title = "Games won" if plan.against else "Turns to solve the case"
    measure = f"share of games against {label(', '.join(plan.against))}" if plan.against else "mean turns"
    if plan.sweep or len(plan.by_size) > 1:
        along = label(plan.sweep[0]) if plan.sweep else "players at the table"
        measure = "share of games" if plan.against else measure
        lines = _sweep_lines(results)
        draw = partial(_draw_sweep, plan=results.plan, lines=lines, names=names)
        return Chart(title, along, f"{measure}, with 95% interval", draw, 1.2 * len(lines))
    draw = partial(_bars, plan=plan, rows=shown.rows, styles=styles)
    return Chart(title, f"{measure}, with 95% interval", "player", draw, len(shown.rows))


def _forest(claim: str, measure: str, by_level: dict[str, Worths], styles: Styles) -> Chart:
    whose = f" of {label(*by_level)}" if len(by_level) == 1 else ""
    lines = sum(max(1, 0.45 * len(sizes)) for worths in by_level.values() for sizes in worths.values())
    draw = partial(_draw_worths, by_level=by_level, styles=styles)
    return Chart(f"What each rule{whose} {claim}", f"{measure}, with 95% interval", "without", draw, lines)


def _details(results: Results) -> Iterator[Chart]:
    plan = results.plan
    if worths := worths_in_reading(results):
        by_level = {plan.levels_read[0]: worths}
        yield _forest("is worth on the same events", "turns later to have the envelope", by_level, styles_of(by_level))
    if plan.ablate:
        return
    for players, rows in by_size(results).items():
        if len(rows) <= MOST_LINES:
            title = sized("The spread of game lengths", plan, players)
            yield Chart(title, "turn", "games over by then", partial(_lengths, results=results, rows=rows), len(rows))
            draw = partial(_seats, rows=rows, seats=plan.by_size[players].seats)
            yield Chart(sized("Wins by seat", plan, players), "seat", "share of games won", draw, len(rows))
    for players, levels in levels_by_size(results).items():
        if len(levels) <= MOST_LINES:
            title = sized("Marks known, on the same events", plan, players)
            yield Chart(title, "turn", "ticks and crosses in a notebook", partial(_marks, levels=levels), len(levels))


def _bars(axes: Axes, plan: Plan, rows: Sequence[Row], styles: Styles) -> None:
    racing = rows[0].win_rate is not None
    for at, row in enumerate(rows):
        mean, interval = _headline_figure(row)
        axes.barh(at, mean, xerr=_error_bar(mean, interval), color=styles[row.player].colour, capsize=3)
        figure = format(mean, ".1%" if racing else ".1f")
        axes.annotate(figure, (interval[1], at), (4, 0), textcoords="offset points", va="center")
    if racing:
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.axvline(plan.by_size[rows[0].players].fair_share, color=GREY, linestyle="--", label="fair share")
        axes.legend(frameon=False, fontsize=9, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    axes.margins(x=0.12)
    _name_the_rows(axes, [row.player for row in rows])


def _lengths(axes: Axes, results: Results, rows: Sequence[Row]) -> None:
    ended = {}
    for row in rows:
        lengths = results.lengths[results.plan.key(row.player, row.players)]
        shares = [games / row.games for games in accumulate(lengths.values())]
        ended[row.player] = [min(lengths) - 1, *lengths], [0, *shares]
    _draw_lines(axes, ended, drawstyle="steps-post")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _seats(axes: Axes, rows: Sequence[Row], seats: Sequence[int]) -> None:
    wins = {row.player: (seats, [row.seat_wins[seat - 1] for seat in seats]) for row in rows}
    _draw_lines(axes, wins, marked=True)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set_ylim(bottom=0)


def _marks(axes: Axes, levels: Sequence[LevelFigures]) -> None:
    marks = {figures.level: (range(len(figures.marks_by_turn)), figures.marks_by_turn) for figures in levels}
    _draw_lines(axes, marks)


# The grade of an exam


def grade_chart(grade: "Grade") -> Chart:
    def draw(axes: Axes) -> None:
        rows = [*grade.rows, grade.total]
        for at, row in enumerate(rows):
            colour = _PLAYERS_COLOURS.get(row.level, "#999999")
            axes.barh(at, row.rate, xerr=_error_bar(row.rate, row.ci), color=colour, capsize=3)
        answer, rate = grade.best_constant
        axes.plot(rate, len(rows) - 1, "D", color="black", mfc="white", zorder=3, label=f'always "{answer}"')
        axes.legend(frameon=False, fontsize=9, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
        axes.set_xlim(0, 1.02)
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        _name_the_rows(axes, [f"{row.level} ({row.right:,} of {row.questions:,})" for row in rows])

    return Chart("The score by level", "right answers, with 95% interval", "lowest level that proves it", draw)
