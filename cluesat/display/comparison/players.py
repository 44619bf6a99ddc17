"""The tables that compare the rows of an experiment."""

from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

from cluesat.display.comparison.phrases import (
    clear_of_zero,
    deals_words,
    seats_words,
    sized,
    software_remarks,
    span,
    table_words,
)
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.intervals import Interval
from cluesat.experiments.results import Difference, Rating, Results, Row
from cluesat.model.words import counted, listed


def by_size(results: Results) -> dict[int, list[Row]]:
    found: dict[int, list[Row]] = {}
    for row in results.rows:
        found.setdefault(row.players, []).append(row)
    return found


def headline(results: Results, rows: Sequence[Row]) -> Figures:
    """For the rows of one table size."""
    plan = results.plan
    players = rows[0].players
    longest = max(1, *(row.mean_turns for row in rows))
    cells: Rows = [
        [row.player, f"{row.mean_turns:.2f}", span(row.turns_ci, ".2f"), row.mean_turns / longest]
        if row.win_rate is None
        else [row.player, f"{row.win_rate:.1%}", span(row.win_ci, ".1%"), row.win_rate, f"{row.mean_turns:.2f}"]
        for row in rows
    ]
    figures = ["wins", "95% interval", "", "mean turns"] if plan.against else ["mean turns", "95% interval", ""]
    games = f"{counted(rows[0].games, 'game')} a row"
    title = f"{games}, {table_words(plan, players)}, {seats_words(plan, players)}, {deals_words(plan)}"
    return Figures(title, ["player", *figures], cells, " ".join(_remarks(results, rows)))


def _remarks(results: Results, rows: Sequence[Row]) -> list[str]:
    plan = results.plan
    sitting = plan.sittings[rows[0].players]
    remarks = [f"A fair share of wins is {1 / sitting.players:.1%}." if plan.against else "Fewer turns are better."]
    remarks += mishaps(rows)
    if any(row.unfinished for row in rows):
        remarks.append(f"An unfinished game counts as {sitting.turn_limit:,} turns.")
    if rows[0].games < sitting.games:
        remarks.append(f"The run was cut short: it plans {sitting.games:,} games a row.")
    if rows[-1] is results.rows[-1]:
        if unplayed := [players for players in plan.sittings if players not in by_size(results)]:
            remarks.append(f"No deal with {listed(unplayed, 'or')} players is whole yet.")
        remarks += software_remarks(results)
    return remarks


def mishaps(rows: Sequence[Row | Rating]) -> list[str]:
    told = []
    for row in rows:
        counts = {"wrong accusation": row.wrong_accusations, "unfinished game": row.unfinished}
        if some := [counted(number, noun) for noun, number in counts.items() if number]:
            told.append(f"{row.player}: {', '.join(some)}.")
    return told or ["No wrong accusation, no unfinished game."]


def gap(pair: Difference) -> tuple[float, Interval]:
    """In points of wins if there are rivals, and otherwise in turns."""
    if pair.win_rate is None or pair.win_ci is None:
        return pair.turns, pair.turns_ci
    low, high = pair.win_ci
    return 100 * pair.win_rate, (100 * low, 100 * high)


def differences(results: Results, every_pair: bool) -> Figures:
    """Those of an ablation have a table of their own."""
    plan = results.plan
    labels = [label for label in plan.levels if label not in plan.whole_of]
    pairs = list(combinations(labels, 2) if every_pair else pairwise(labels))
    wanted = {(plan.key(one, players), plan.key(other, players)) for players in plan.sittings for one, other in pairs}
    rows = Rows()
    for pair in results.differences:
        if (pair.baseline, pair.player) in wanted:
            mean, interval = gap(pair)
            rows.append(
                [f"{pair.player} - {pair.baseline}", f"{mean:+.2f}", span(interval, "+.2f"), clear_of_zero(interval)]
            )
    headings = ["players", "points of wins" if plan.against else "turns", "95% interval", "clear of 0"]
    return Figures("Differences, deal by deal", headings, rows)


def quantile(lengths: dict[int, int], share: float) -> int:
    """The fewest turns within which that share of the games ended."""
    wanted = share * sum(lengths.values())
    return next(turns for turns, games in zip(lengths, accumulate(lengths.values()), strict=True) if games >= wanted)


def lengths_table(results: Results) -> Figures:
    shares = {"shortest": 0.0, "10%": 0.1, "median": 0.5, "90%": 0.9, "longest": 1.0}
    rows: Rows = [
        [player, *(str(quantile(lengths, share)) for share in shares.values()), f"{results.games_a_second[player]:.1f}"]
        for player, lengths in results.lengths.items()
    ]
    return Figures("Turns in a game, and speed on one core", ["player", *shares, "games a second"], rows)


def seats_table(results: Results, rows: Sequence[Row]) -> Figures:
    plan = results.plan
    sitting = plan.sittings[rows[0].players]
    title = sized("The player's wins from each seat" if plan.against else "Wins by seat", plan, sitting.players)
    form = ".1%" if sitting.players <= 6 else ".0%"
    seats = sitting.start.suspects if sitting.start else map(str, range(1, sitting.players + 1))
    cells: Rows = [[row.player, *(format(share, form) for share in row.seat_wins)] for row in rows]
    return Figures(title, ["player", *seats], cells)
