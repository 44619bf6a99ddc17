"""The tables that compare players and levels."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from cluesat.display.tables import Figures, Rows
from cluesat.experiments.inference import Inference
from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.model.words import counted


def _span(interval: Interval | None, form: str) -> str:
    return " to ".join(format(end, form) for end in interval or ())


def _heading(plan: Plan, games: int) -> str:
    seats = f"one seat against {plan.players - 1} {plan.against}" if plan.against else "all seats alike"
    deck = plan.edition if isinstance(plan.edition, str) else f"your own deck of {len(plan.edition.cards)} cards"
    edition = "" if deck == "classic" else f", {deck}"
    board = " on the board" if plan.board else ""
    return f"{counted(games, 'game')} a row, {plan.players} players{board}, {seats}{edition}, seed {plan.seed}"


def headline(results: Results) -> Figures:
    plan, longest = results.plan, max(1, *(row.mean_turns for row in results.rows))
    rows: Rows = [
        [row.player, f"{row.mean_turns:.2f}", _span(row.turns_ci, ".2f"), row.mean_turns / longest]
        if row.win_rate is None
        else [row.player, f"{row.win_rate:.1%}", _span(row.win_ci, ".1%"), row.win_rate, f"{row.mean_turns:.2f}"]
        for row in results.rows
    ]
    notes = [f"A fair share of wins is {1 / plan.players:.1%}." if plan.against else "Fewer turns are better."]
    notes += [
        f"{row.player}: {counted(row.wrong_accusations, 'wrong accusation')}, "
        f"{counted(row.unfinished, 'unfinished game')}."
        for row in results.rows
        if row.wrong_accusations or row.unfinished
    ] or ["No wrong accusation, no unfinished game."]
    if (games := results.rows[0].games) < plan.deals * plan.games_a_deal:
        notes.append(f"The run was cut short: it plans {plan.deals * plan.games_a_deal:,} games a row.")
    if len(results.software) > 1:
        notes.append("The run was resumed after its players or packages had changed: see manifest.json.")
    figures = ["wins", "95% interval", "", "mean turns"] if plan.against else ["mean turns", "95% interval", ""]
    return Figures(_heading(plan, games), ["player", *figures], rows, " ".join(notes))


def differences(results: Results, every_pair: bool) -> Figures:
    racing, rows = results.plan.against is not None, Rows()
    for pair in results.differences:
        if every_pair or (pair.baseline, pair.player) in pairwise(results.plan.levels):
            scale, (low, high) = 100 if racing else 1, pair.win_ci or pair.turns_ci
            mean = pair.turns if pair.win_rate is None else pair.win_rate
            span = _span((scale * low, scale * high), "+.2f")
            clear = "no" if low <= 0 <= high else "yes"
            rows.append([f"{pair.player} - {pair.baseline}", f"{scale * mean:+.2f}", span, clear])
    headings = ["players", "points of wins" if racing else "turns", "95% interval", "clear of 0"]
    return Figures("Differences, deal by deal", headings, rows)


def quantile(lengths: dict[int, int], share: float) -> int:
    """The fewest turns within which that share of the games ended."""
    wanted = share * sum(lengths.values())
    return next(turns for turns, games in zip(lengths, accumulate(lengths.values()), strict=True) if games >= wanted)


def _lengths(results: Results) -> Figures:
    shares = {"shortest": 0.0, "10%": 0.1, "median": 0.5, "90%": 0.9, "longest": 1.0}
    rows: Rows = [
        [player, *(str(quantile(lengths, share)) for share in shares.values()), f"{results.games_a_second[player]:.1f}"]
        for player, lengths in results.lengths.items()
    ]
    return Figures("Turns in a game, and speed on one core", ["player", *shares, "games a second"], rows)


def _seats(results: Results) -> Figures:
    title = "The player's wins from each seat" if results.plan.against else "Wins by seat"
    form = ".1%" if results.plan.players <= 6 else ".0%"
    rows: Rows = [[row.player, *(format(w, form) for w in row.seat_wins)] for row in results.rows]
    return Figures(title, ["player", *(results.plan.suspects or map(str, range(1, results.plan.players + 1)))], rows)


def _inference(found: Inference) -> Iterator[Figures]:
    levels, names = found.levels, [figures.level for figures in found.levels]
    yield Figures(
        "The same games, read at each level",
        ["level", "envelope at turn", "95% interval", "µs an event", "SAT calls"],
        [
            [
                f.level,
                f"{f.envelope_turn:.2f}",
                _span(f.envelope_ci, ".2f"),
                f"{f.microseconds_an_event:.0f}",
                f"{f.sat_calls_an_event:.2f}",
            ]
            for f in levels
        ],
        f"Until clauses has the envelope, perfect has a mark that it lacks in {found.perfect_ahead:.1%} of turns "
        f"({_span(found.perfect_ahead_ci, '.1%')}). It has the envelope sooner in {found.perfect_sooner:.1%} of "
        f"seats ({_span(found.perfect_sooner_ci, '.1%')}).",
    )
    if len(players := levels[0].envelope_turn_by_player) > 1:
        rows: Rows = [[p, *(f"{f.envelope_turn_by_player[p]:.2f}" for f in levels)] for p in players]
        yield Figures("The envelope's turn, by whose games were read", ["games of", *names], rows)
    turns = range(0, min(len(levels[0].marks_by_turn), 41), 5)
    rows = [[str(turn), *(f"{f.marks_by_turn[turn]:.1f}" for f in levels)] for turn in turns]
    yield Figures("Marks known", ["after turn", *names], rows)
    rows = [[rule, *(f"{f.rules[rule]:.2f}" if rule in f.rules else "" for f in levels)] for rule in levels[-1].rules]
    yield Figures("Times a rule adds marks, in one seat's game", ["rule", *names], rows)


def all_tables(results: Results, every_pair: bool) -> list[Figures]:
    tables = [headline(results), differences(results, every_pair), _lengths(results), _seats(results)]
    return [table for table in [*tables, *(_inference(results.inference) if results.inference else ())] if table.rows]
