import io
import warnings

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import cluesat
from cluesat.display.plots import result_plots
from tests.games import FRIDAY, small_game


def run(levels, **options):
    return cluesat.bench(levels, games=4, jobs=1, **options)


def test_a_sweep_is_a_line_in_a_band_on_the_callers_axes():
    results = run("smart-exact,basic", sweep="samples=20,2", players=3)
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert cluesat.plot(results, ax=right) is figure
    swept, level = right.lines
    many, few, basic = results.rows
    assert swept.get_xydata().tolist() == [[2, few.mean_turns], [20, many.mean_turns]]
    assert set(level.get_ydata()) == {basic.mean_turns}
    assert set(right.collections[0].get_paths()[0].vertices[:, 1]) == {*few.turns_ci, *many.turns_ci}
    assert not left.has_data()
    cluesat.plot(cluesat.load(FRIDAY).at(2), ax=left)
    assert len(left.lines[0].get_xdata()) == 3


@pytest.mark.parametrize("series", [5, 12, 15])
def test_many_series_differ_in_colour_or_marker_and_have_bars_for_bands(series):
    results = cluesat.bench({f"p{at}": "basic" for at in range(series)}, players=[2, 3], games=2, jobs=1)
    (axes,) = cluesat.plot(results).axes
    assert len({to_hex(line.get_color()) for line in axes.lines}) == min(series, 12)
    assert len({(to_hex(line.get_color()), line.get_marker()) for line in axes.lines}) == series
    bars = [[tuple(segment[:, 1]) for segment in bars.get_segments()] for bars in axes.collections]
    assert bars == [[row.turns_ci for row in results.rows[at::series]] for at in range(series)]
    assert len({line.get_transform().transform((2, 0))[0] for line in axes.lines}) == series


def test_a_renamed_row_keeps_its_colour():
    results = run("basic,clauses")
    (plain,) = cluesat.plot(results).axes
    (axes,) = cluesat.plot(results, labels={"clauses": "$Ours$"}).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["basic", r"\$Ours\$"]
    assert [bar.get_facecolor() for bar in axes.patches] == [bar.get_facecolor() for bar in plain.patches]
    swept = run("most-crosses", sweep="level=basic,clauses")
    assert cluesat.plot(swept, labels={"most-crosses": "Ours"}).axes[0].lines[0].get_label() == "Ours"


def test_an_ablation_is_a_forest_in_which_an_idle_rule_says_so():
    results = run("clauses", ablate=True)
    (axes,) = cluesat.plot(results).axes
    rules = [label.get_text() for label in axes.get_yticklabels()]
    assert rules == list(cluesat.RuleSet("clauses").labels[1:])
    points = {rules[round(y)]: x for bar in axes.containers for x, y in bar.lines[0].get_xydata()}
    assert points["last-of-clue"] == results.differences[6].turns
    assert ("never fired", (0, 7)) in [(text.get_text(), text.xy) for text in axes.texts]
    assert "wrong-accusation" not in points


@pytest.mark.parametrize("player", ["clauses", "basic(with=full-hand)"])
def test_a_player_keeps_one_colour_in_every_plot_of_every_run(player):
    colours = set()
    for results in (run(f"counting,{player}", inference=True), run(player, players=[3, 4])):
        for figure in result_plots(results).values():
            colours |= {to_hex(line.get_color()) for line in figure.axes[0].lines if line.get_label() == player}
    counting, bar = cluesat.plot(run(f"counting,{player}")).axes[0].patches
    assert colours == {to_hex(bar.get_facecolor())} != {to_hex(counting.get_facecolor())}


def test_a_letter_that_the_usual_font_lacks_is_drawn_in_one_that_has_it():
    deck = cluesat.Deck(
        ["\N{CIRCLED LATIN CAPITAL LETTER A}", "b"], ["c", "d"], ["e", "f"]
    )  # matplotlib brings STIX too.
    with warnings.catch_warnings(action="error"):
        cluesat.plot(cluesat.Notebook.new(["Ann", "Bob"], edition=deck)).savefig(io.BytesIO())


@pytest.mark.parametrize("seed", range(4))
def test_the_plot_has_a_panel_for_each_category(seed):
    notebook = cluesat.Notebook(small_game(seed, house_rules=True))
    *panels, _ = cluesat.plot(notebook).axes
    odds = cluesat.odds(notebook)
    for axes, noun, cards in zip(panels, notebook.deck.nouns, notebook.at(0).candidates, strict=True):
        assert axes.get_title("left") == f"The {noun}"
        assert [line.get_ydata()[-1] for line in axes.lines] == [odds[card, "envelope"] for card in cards]


def test_the_plot_draws_the_odds_after_each_event():
    notebook = cluesat.load(FRIDAY)
    suspects, _, _, doubt = cluesat.plot(notebook).axes
    odds = [cluesat.odds(notebook.at(turn)) for turn in range(10)]
    green = next(line for line in suspects.lines if line.get_label() == "Green")
    assert list(green.get_ydata()) == [then["Green", "envelope"] for then in odds]
    assert list(doubt.lines[0].get_ydata()) == [then.bits for then in odds]
