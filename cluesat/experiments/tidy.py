"""Results as flat records, a figure to a cell, for CSV."""

from collections.abc import Iterator

from cluesat.experiments.columns import Cells, parameter_cells
from cluesat.experiments.intervals import Interval
from cluesat.experiments.results import Results


def _ends(name: str, interval: Interval | None) -> Cells:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def tidy_rows(results: Results) -> Iterator[Cells]:
    """One for each row, or for each player of a league."""
    plan = results.plan
    for row in results.rows:
        seat_wins = dict(enumerate(row.seat_wins, 1))
        cells: Cells = {
            "player": row.player,
            "against": row.against,
            "games": row.games,
            "mean_turns": row.mean_turns,
            **_ends("turns", row.turns_ci),
            "win_rate": row.win_rate,
            **_ends("win", row.win_ci),
            **{f"seat_{seat}_wins": seat_wins.get(seat) for seat in range(1, max(plan.sittings) + 1)},
            "wrong_accusations": row.wrong_accusations,
            "unfinished": row.unfinished,
            "players": row.players,
            "seed": plan.seed,
        }
        yield cells | parameter_cells(plan, row.player, taken={"folder", *cells})
    for rating in results.ratings:
        yield {
            "player": rating.player,
            "rating": rating.rating,
            **_ends("rating", rating.ci),
            "games": rating.games,
            "win_rate": rating.win_rate,
            "lead": rating.lead,
            **_ends("lead", rating.lead_ci),
            "wrong_accusations": rating.wrong_accusations,
            "unfinished": rating.unfinished,
            "players": max(plan.sittings),
            "seed": plan.seed,
        }


def tidy_differences(results: Results) -> Iterator[Cells]:
    plan = results.plan
    rows = {plan.key(row.player, row.players): row for row in results.rows}
    for difference in results.differences:
        row = rows[difference.player]
        rule = plan.variant_of[row.player].rule
        yield {
            "player": row.player,
            "baseline": rows[difference.baseline].player,
            "players": row.players,
            "turns": difference.turns,
            **_ends("turns", difference.turns_ci),
            "win_rate": difference.win_rate,
            **_ends("win", difference.win_ci),
            "unfinished": row.unfinished,
            "rule": rule,
            "never_fired": rule and rule in results.never_fired[difference.baseline],
        }


def tidy_inference(results: Results) -> Iterator[Cells]:
    for figures in results.inference.levels if results.inference else ():
        yield {
            "level": figures.level,
            "players": figures.players,
            "envelope_turn": figures.envelope_turn,
            **_ends("envelope", figures.envelope_ci),
            "later": figures.later,
            **_ends("later", figures.later_ci),
            "seats": figures.seats,
            "unfinished": figures.unfinished,
            "microseconds_an_event": figures.microseconds_an_event,
            "sat_calls_an_event": figures.sat_calls_an_event,
            "never_fired": "+".join(figures.never_fired),
        }
