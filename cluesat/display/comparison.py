"""The tables that report an experiment.

`all_tables` gives them in order: the rows or a league's ratings, the differences between rows, what each rule is worth,
the details, and the levels of inference. Each is a `Figures`, which any kind of screen can draw.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate, combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple

from cluesat.deduction.user_rules import BUILT_IN_RULES
from cluesat.display.text import Figures, Rows, paragraph
from cluesat.experiments.inference import Lead, LevelFigures
from cluesat.experiments.intervals import Interval, is_clear_of_zero
from cluesat.experiments.plan import Plan, seats_named
from cluesat.experiments.results import Difference, Rating, Results, Row
from cluesat.model.cards import YES_OR_NO, Deck
from cluesat.model.words import counted, listed

if TYPE_CHECKING:
    from cluesat.apps.grading import Grade

Folders = Mapping[str, Results]
"""The results in each folder, by the folder's name."""


def rating_tables(results: Results) -> list[Figures]:
    return [_ratings_table(results)] if results.ratings else []


def row_tables(results: Results) -> list[Figures]:
    return rating_tables(results) or [headline(results, rows) for rows in by_size(results).values()]


def difference_tables(results: Results, every_pair: bool = True) -> list[Figures]:
    return [table for table in (differences(results, every_pair), *_ablation_tables(results)) if table.rows]


def inference_tables(results: Results) -> list[Figures]:
    return [_levels_table(results, levels) for levels in levels_by_size(results).values()]


def all_tables(results: Results, whole: bool) -> list[Figures]:
    """Return an experiment's tables in order.

    Unless `whole` is true, only neighbouring rows are compared, and a large study leaves out its details.
    """
    has_details = whole or not (results.plan.ablate or len(results.plan.by_size) > 1)
    tables = [*row_tables(results), *difference_tables(results, every_pair=whole)]
    if has_details:
        tables += [_lengths_table(results), *(_seats_table(results, rows) for rows in by_size(results).values())]
    if whole or not worths_in_reading(results):
        for levels in levels_by_size(results).values():
            tables += [_levels_table(results, levels), *(_level_details(results, levels) if has_details else ())]
    return [table for table in tables if table.rows]


def command_paragraphs(results: Results) -> list[Figures]:
    """Return a paragraph for the command that made a folder, and for each that extended it."""
    return [paragraph("Extended by" if at else "Made by", command) for at, command in enumerate(results.commands)]


def of_folders(folders: Folders, tables_of: Callable[[Results], list[Figures]]) -> Iterator[Figures]:
    """Yield each folder's tables. If there are several folders, each title names its own."""
    for name, results in folders.items():
        for table in tables_of(results):
            title = f"{name}: {table.title}" if len(folders) > 1 else table.title
            yield table._replace(title=title, name=f"{table.name}-{_tag_of(results)}")


def _tag_of(*experiments: Results) -> str:
    """Return a tag that tells the tables of some experiments from those of others in the same paper.

    It stays the same when an experiment gets more games, or its rows are renamed.
    """
    plans = [replace(results.games.schedule.plan, deals=(), blocks=(), baseline=None) for results in experiments]
    return sha256(ascii([plan.choices() for plan in plans]).encode()).hexdigest()[:4]


def side_by_side(folders: Folders) -> list[Figures]:
    """Return one table with the rows of all the folders, or no table if there is only one folder."""
    rows = [(name, row) for name, results in folders.items() for row in results.rows]
    if len(folders) < 2 or not rows:
        return []
    columns = {
        "player": [row.player for _, row in rows],
        "folder": [name for name, _ in rows],
        "players": [str(row.players) for _, row in rows],
        "games": [f"{row.games:,}" for _, row in rows],
        "mean turns": [f"{row.mean_turns:.2f}" for _, row in rows],
        "95% interval": [span(row.turns_ci, ".2f") for _, row in rows],
    }
    if any(row.against for _, row in rows):
        columns["against"] = [row.against or "" for _, row in rows]
        columns["wins"] = ["" if row.win_rate is None else f"{row.win_rate:.1%}" for _, row in rows]
        columns["95% of wins"] = [span(row.win_ci, ".1%") for _, row in rows]
    columns |= _fault_columns([row for _, row in rows])
    settings = {
        name: _deals_words(one.plan) + (", on the board" if one.plan.board else "") for name, one in folders.items()
    }
    alike = len(set(settings.values())) == 1
    note = "" if alike else " ".join(f"{name}: {setting}." for name, setting in settings.items())
    cells: Rows = [list(line) for line in zip(*columns.values(), strict=True)]
    return [
        Figures("The rows of all the folders", list(columns), cells, note, name=f"folders-{_tag_of(*folders.values())}")
    ]


# Wording


_ANSWERING_WORDS = {"first": "one card shown", "everyone": "everyone answers", YES_OR_NO: "yes-or-no answers"}


def span(interval: Interval | None, form: str) -> str:
    return " to ".join(format(end, form) for end in interval or ())


def _with_margin(mean: float, interval: Interval) -> str:
    low, high = interval
    return f"{mean:+.2f} ± {max(high - mean, mean - low):.2f}"


def _clear_of_zero(interval: Interval) -> str:
    return "yes" if is_clear_of_zero(interval) else "no"


def _table_words(plan: Plan, players: int) -> str:
    return f"{players} players{' on the board' if plan.board else ''}"


def _deals_words(plan: Plan) -> str:
    """Name the deck and each rule, unless it is the usual one, and then the seed."""
    words = [] if plan.edition == "classic" else [_deck_words(plan.deck)]
    if plan.questions:
        words.append(f"questions of any {counted(plan.questions, 'card')}")
    if plan.answering:
        words.append(_ANSWERING_WORDS[plan.answering])
    if plan.dummies:
        words.append(f"{'dummies' if plan.dummies[1:] else 'a dummy'} in {seats_named(plan.dummies)}")
    return ", ".join([*words, f"seed {plan.seed}"])


def _deck_words(deck: Deck) -> str:
    categories = "" if deck.is_usual else f" in {len(deck.categories)} categories"
    return deck.edition or f"your own deck of {len(deck.cards)} cards{categories}"


def _seats_words(plan: Plan, players: int) -> str:
    if len(plan.against) > 1:
        return f"one seat against {listed(plan.against)}"
    rivals = len(plan.by_size[players].seats) - 1
    return f"one seat against {rivals} {plan.against[0]}" if plan.against else "all seats alike"


def sized(title: str, plan: Plan, players: int) -> str:
    """Add the number of players to a title, if the experiment has several table sizes."""
    return f"{title}, with {players} players" if len(plan.by_size) > 1 else title


def _sized_name(name: str, plan: Plan, players: int) -> str:
    return f"{name}-{players}-players" if len(plan.by_size) > 1 else name


def _software_remarks(results: Results) -> list[str]:
    if len(results.software) < 2:
        return []
    return ["These games were not all played by the same software. manifest.json lists what changed."]


# Rows and their differences


def by_size(results: Results) -> dict[int, list[Row]]:
    found: dict[int, list[Row]] = {}
    for row in results.rows:
        found.setdefault(row.players, []).append(row)
    return found


def headline(results: Results, rows: Sequence[Row]) -> Figures:
    """Return the main table for the rows of one table size."""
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
    faults = _fault_columns(rows)
    cells = _with_columns(cells, faults)
    games = f"{counted(rows[0].games, 'game')} a row"
    title = f"{games}, {_table_words(plan, players)}, {_seats_words(plan, players)}, {_deals_words(plan)}"
    return Figures(
        title,
        ["player", *figures, *faults],
        cells,
        " ".join(_remarks(results, rows)),
        name=_sized_name("rows", plan, players),
    )


def _remarks(results: Results, rows: Sequence[Row]) -> list[str]:
    plan = results.plan
    table_plan = plan.by_size[rows[0].players]
    remarks = [f"A fair share of wins is {table_plan.fair_share:.1%}." if plan.against else "Fewer turns are better."]
    remarks += mishaps(rows)
    remarks += _fault_remarks(plan, rows)
    if any(row.unfinished for row in rows):
        remarks.append(f"An unfinished game counts as {table_plan.turn_limit:,} turns.")
    remarks += _ending_remarks(results, rows[0])
    if rows[-1] is results.rows[-1]:
        if unplayed := [players for players in plan.by_size if players not in by_size(results)]:
            remarks.append(f"No deal with {listed(unplayed, 'or')} players is whole yet.")
        remarks += _software_remarks(results)
    return remarks


def _ending_remarks(results: Results, row: Row) -> list[str]:
    """Say why the run ended where it did at this row's table size, unless it simply played all its games."""
    plan = results.plan
    planned = plan.by_size[row.players].games
    if not plan.until_clear:
        return [f"The run was cut short: it plans {planned:,} games a row."] if row.games < planned else []
    every = "every difference" if plan.baseline is None else f"every difference from {plan.baseline}"
    limit = f"{counted(planned, 'game')} a row"
    if row.players in results.clear_after and row.games < planned:
        return [f"The run stopped early, short of its limit of {limit}, because {every} was clear of 0."]
    if row.players in results.clear_after:
        return [f"The run reached its limit of {limit} with {every} clear of 0."]
    if row.games < planned:
        return [f"The run was cut short: it plays until {every} is clear of 0, or up to {limit}."]
    return [f"The run reached its limit of {limit} before {every} was clear of 0."]


def _fault_columns(rows: Sequence[Row | Rating]) -> dict[str, list[str]]:
    """Return the columns that count faults, leaving out any that has none."""
    counts = {
        "faults": [row.faults for row in rows],
        "rivals' faults": [row.rival_faults for row in rows if isinstance(row, Row)],
    }
    return {heading: [f"{number:,}" for number in numbers] for heading, numbers in counts.items() if any(numbers)}


def _with_columns(cells: Rows, columns: Mapping[str, Sequence[str]]) -> Rows:
    return [[*row, *(column[at] for column in columns.values())] for at, row in enumerate(cells)]


def _fault_remarks(plan: Plan, rows: Sequence[Row | Rating]) -> list[str]:
    remarks = [f"A decision may take {plan.move_seconds:g} s."] if plan.move_seconds else []
    if not _fault_columns(rows):
        return remarks
    if plan.on_fault != "forfeit":
        return [*remarks, "A random move takes the place of a fault."]
    shortens = "" if plan.against or plan.league else ", which can end it sooner"
    return [*remarks, f"A player with a fault forfeits the game{shortens}."]


def mishaps(rows: Sequence[Row | Rating]) -> list[str]:
    told = []
    for row in rows:
        counts = {"wrong accusation": row.wrong_accusations, "unfinished game": row.unfinished}
        if some := [counted(number, noun) for noun, number in counts.items() if number]:
            told.append(f"{row.player}: {', '.join(some)}.")
    return told or ["No wrong accusation, no unfinished game."]


def gap(pair: Difference) -> tuple[float, Interval]:
    """Return a difference and its interval, in points of win rate if there are rivals and otherwise in turns."""
    if pair.win_rate is None or pair.win_ci is None:
        return pair.turns, pair.turns_ci
    low, high = pair.win_ci
    return 100 * pair.win_rate, (100 * low, 100 * high)


ALWAYS_VALID = "These intervals hold all together, however often the run looked at them."


def differences(results: Results, every_pair: bool) -> Figures:
    """Compare each row with the baseline, or else every pair of rows, or only neighbours.

    A run that stops on its differences always shows every pair. An ablation's rows have a table of their own.
    """
    plan = results.plan
    labels = [label for label in plan.levels if label not in plan.full_row_of]
    if results.baseline is None:
        pairs = list(combinations(labels, 2) if every_pair or plan.until_clear else pairwise(labels))
        title = "Differences, deal by deal"
        name = "differences"
    else:
        pairs = [(results.baseline, label) for label in plan.levels]
        title = f"Differences from {results.baseline}, deal by deal"
        name = f"differences-from-row-{plan.levels.index(results.baseline) + 1}"
    wanted = {(plan.key(one, players), plan.key(other, players)) for players in plan.by_size for one, other in pairs}
    rows = Rows()
    for pair in results.differences:
        if (pair.baseline, pair.player) in wanted:
            mean, interval = gap(pair)
            rows.append(
                [f"{pair.player} - {pair.baseline}", f"{mean:+.2f}", span(interval, "+.2f"), _clear_of_zero(interval)]
            )
    headings = ["players", "points of wins" if plan.against else "turns", "95% interval", "clear of 0"]
    return Figures(title, headings, rows, ALWAYS_VALID if plan.until_clear else "", name=name)


def quantile(lengths: dict[int, int], share: float) -> int:
    """Return the fewest turns within which `share` of the games ended."""
    wanted = share * sum(lengths.values())
    return next(turns for turns, games in zip(lengths, accumulate(lengths.values()), strict=True) if games >= wanted)


def _lengths_table(results: Results) -> Figures:
    shares = {"shortest": 0.0, "10%": 0.1, "median": 0.5, "90%": 0.9, "longest": 1.0}
    rows: Rows = [
        [player, *(str(quantile(lengths, share)) for share in shares.values()), f"{results.games_a_second[player]:.1f}"]
        for player, lengths in results.lengths.items()
    ]
    return Figures(
        "Turns in a game, and speed on one core", ["player", *shares, "games a second"], rows, name="lengths"
    )


def _seats_table(results: Results, rows: Sequence[Row]) -> Figures:
    plan = results.plan
    table_plan = plan.by_size[rows[0].players]
    title = sized("The player's wins from each seat" if plan.against else "Wins by seat", plan, table_plan.players)
    form = ".1%" if table_plan.players <= 6 else ".0%"
    seats = table_plan.start.suspects if table_plan.start else map(str, table_plan.seats)
    cells: Rows = [[row.player, *(format(row.seat_wins[seat - 1], form) for seat in table_plan.seats)] for row in rows]
    return Figures(title, ["player", *seats], cells, name=_sized_name("seats", plan, table_plan.players))


# Ablations


MOST_UNFINISHED = 0.5
"""If more than this share of games is unfinished, a mean reflects only the turn limit."""


class Worth(NamedTuple):
    """The effect of taking one rule out of a level."""

    change: float
    interval: Interval
    never_fired: bool
    unfinished: float
    """The share of games or seats that did not finish, and were counted at the last turn."""

    @property
    def is_floor(self) -> bool:
        """Tell whether the change is only a lower bound, because some games are unfinished."""
        return 0 < self.unfinished <= MOST_UNFINISHED

    @property
    def remark(self) -> str:
        """Return the words to show when the change means nothing, or else an empty string."""
        if self.never_fired:
            return "never fired"
        return f"{self.unfinished:.0%} unfinished" if self.unfinished > MOST_UNFINISHED else ""


Worths = dict[str, dict[int, Worth]]
"""The worth of each rule, by rule and then by the number of players."""


def worths_in_play(results: Results) -> dict[str, Worths]:
    """Return what each rule is worth in play, for each level that was ablated."""
    plan = results.plan
    differences = {(pair.baseline, pair.player): pair for pair in results.differences}
    found: dict[str, Worths] = {}
    for row in results.rows:
        if rule := plan.variant_of[row.player].rule:
            full = plan.full_row_of[row.player]
            pair = differences[plan.key(full, row.players), plan.key(row.player, row.players)]
            unfinished = 0 if plan.against else row.unfinished / row.games
            worth = Worth(*gap(pair), rule in results.never_fired[pair.baseline], unfinished)
            found.setdefault(full, {}).setdefault(rule, {})[row.players] = worth
    return found


def worths_in_reading(results: Results) -> Worths:
    """Return what each rule is worth when all levels read the same events.

    The result is empty unless each level after the first lacks exactly one of its rules.
    """
    if not results.inference or not results.plan.ablate:
        return {}
    whole, *others = results.plan.levels_read
    rules = {figures.level: set(figures.rules) for figures in results.inference.levels}
    if not all(rules[level] < rules[whole] and len(rules[level]) == len(rules[whole]) - 1 for level in others):
        return {}
    idle = {figures.players: figures.never_fired for figures in results.inference.levels if figures.level == whole}
    found: Worths = {}
    for figures in results.inference.levels:
        if figures.later is not None and figures.later_ci is not None:
            (rule,) = rules[whole] - rules[figures.level]
            never_fired = rule in idle[figures.players]
            worth = Worth(figures.later, figures.later_ci, never_fired, figures.unfinished / figures.seats)
            found.setdefault(rule, {})[figures.players] = worth
    return found


def _ablation_tables(results: Results) -> Iterator[Figures]:
    measure = "The change in points of wins" if results.plan.against else "How many turns longer a game is"
    for whole, worths in worths_in_play(results).items():
        name = f"rules-of-row-{results.plan.levels.index(whole) + 1}"
        yield _table(f"What each rule of {whole} is worth", name, worths, f"{measure} without the rule")
    if worths := worths_in_reading(results):
        title = f"What each rule of {results.plan.levels_read[0]} is worth on the same events"
        yield _table(title, "rules-read", worths, "How many turns later a seat has the envelope without the rule")


def _table(title: str, name: str, worths: Worths, measure: str) -> Figures:
    sizes = list(next(iter(worths.values())))
    rows: Rows = [[rule, *map(_cell, by_table.values())] for rule, by_table in worths.items()]
    note = f"{measure}, deal by deal, with its 95% margin."
    if shares := [worth.unfinished for by_table in worths.values() for worth in by_table.values() if worth.is_floor]:
        note += f" After > the true figure is larger, since some ({max(shares):.1%} at most) are unfinished."
    return Figures(title, ["without", *(f"{players} players" for players in sizes)], rows, note, name=name)


def _cell(worth: Worth) -> str:
    return worth.remark or f"{'>' if worth.is_floor else ''}{_with_margin(worth.change, worth.interval)}"


# Levels of inference


def levels_by_size(results: Results) -> dict[int, list[LevelFigures]]:
    found: dict[int, list[LevelFigures]] = {}
    for figures in results.inference.levels if results.inference else ():
        found.setdefault(figures.players, []).append(figures)
    return found


def _levels_table(results: Results, levels: Sequence[LevelFigures]) -> Figures:
    """Compare the levels of inference at one table size."""
    players = levels[0].players
    columns = {
        "level": [figures.level for figures in levels],
        "envelope at turn": [f"{figures.envelope_turn:.2f}" for figures in levels],
        "95% interval": [span(figures.envelope_ci, ".2f") for figures in levels],
    }
    remarks = []
    if results.plan.inference_levels and levels[1:]:
        columns["after the first"] = [_later(figures) for figures in levels]
    if any(figures.unfinished for figures in levels):
        columns["unfinished"] = [f"{figures.unfinished / figures.seats:.1%}" for figures in levels]
        remarks.append("A seat that never has the envelope is unfinished, and counts at the last turn.")
    columns["µs an event"] = [f"{figures.microseconds_an_event:.0f}" for figures in levels]
    columns["SAT calls"] = [f"{figures.sat_calls_an_event:.2f}" for figures in levels]
    leads = results.inference.leads if results.inference else ()
    remarks += [_lead_sentence(lead) for lead in leads if lead.players == players]
    remarks += _idle_rules(levels)
    rows: Rows = [list(cells) for cells in zip(*columns.values(), strict=True)]
    title = sized("The same games, read at each level", results.plan, players)
    return Figures(title, list(columns), rows, " ".join(remarks), name=_sized_name("inference", results.plan, players))


def _later(figures: LevelFigures) -> str:
    return "" if figures.later is None or figures.later_ci is None else _with_margin(figures.later, figures.later_ci)


def _lead_sentence(lead: Lead) -> str:
    return (
        f"Until clauses has the envelope, perfect has a mark that it lacks in {lead.ahead:.1%} of turns "
        f"({span(lead.ahead_ci, '.1%')}). It has the envelope sooner in {lead.sooner:.1%} of "
        f"seats ({span(lead.sooner_ci, '.1%')})."
    )


def _idle_rules(levels: Sequence[LevelFigures]) -> Iterator[str]:
    for rule in _rules_in(levels):
        having = [figures.level for figures in levels if rule in figures.rules]
        idle = [figures.level for figures in levels if rule in figures.never_fired]
        if idle:
            yield f"The rule {rule} never fired{'' if idle == having else f' at {listed(idle)}'}."


def _rules_in(levels: Sequence[LevelFigures]) -> list[str]:
    found = dict.fromkeys(rule for figures in levels for rule in figures.rules)
    built_in = [rule.label for rule in BUILT_IN_RULES if rule.label in found]
    return [*built_in, *(rule for rule in found if rule not in built_in)]


def _level_details(results: Results, levels: Sequence[LevelFigures]) -> Iterator[Figures]:
    def table(title: str, name: str, first_heading: str, rows: Rows) -> Figures:
        headings = [first_heading, *(figures.level for figures in levels)]
        size = levels[0].players
        return Figures(sized(title, results.plan, size), headings, rows, name=_sized_name(name, results.plan, size))

    if len(players := levels[0].envelope_turn_by_player) > 1:
        rows: Rows = [[row, *(f"{figures.envelope_turn_by_player[row]:.2f}" for figures in levels)] for row in players]
        yield table("The envelope's turn, by whose games were read", "envelope", "games of", rows)
    turns = range(0, min(len(levels[0].marks_by_turn), 41), 5)
    rows = [[str(turn), *(f"{figures.marks_by_turn[turn]:.1f}" for figures in levels)] for turn in turns]
    yield table("Marks known", "marks", "after turn", rows)
    rows = [[rule, *(_times(figures, rule) for figures in levels)] for rule in _rules_in(levels)]
    yield table("Times a rule adds marks, in one seat's game", "firings", "rule", rows)


def _times(figures: LevelFigures, rule: str) -> str:
    if rule not in figures.rules:
        return ""
    return "never" if rule in figures.never_fired else f"{figures.rules[rule]:.2f}"


# Leagues


def _ratings_table(results: Results) -> Figures:
    plan = results.plan
    (table_plan,) = plan.by_size.values()
    rows: Rows = [
        [
            rating.player,
            f"{rating.rating:+z.0f}",
            span(rating.ci, "+z.0f"),
            f"{rating.games:,}",
            f"{rating.win_rate:.1%}",
            _clear_of_zero(rating.lead_ci) if rating.lead_ci else "",
        ]
        for rating in results.ratings
    ]
    remarks = [
        "A lead of 400 points is ten times as many wins at the same table, and 0 is the mean strength.",
        f"A fair share of wins is {table_plan.fair_share:.1%}.",
        *mishaps(results.ratings),
        *_fault_remarks(plan, results.ratings),
        *(
            [f"The run was cut short: it plans {table_plan.games:,} games."]
            if len(results.games) < table_plan.games
            else []
        ),
        *_software_remarks(results),
    ]
    games = counted(len(results.games), "game")
    title = f"A league of {games}, {_table_words(plan, table_plan.players)}, {_deals_words(plan)}"
    faults = _fault_columns(results.ratings)
    headings = ["player", "rating", "95% interval", "games", "wins", "clear of the next", *faults]
    return Figures(title, headings, _with_columns(rows, faults), " ".join(remarks), name="ratings")


# The grade of an exam


def grade_table(grade: "Grade") -> Figures:
    rows: Rows = [
        [row.level, f"{row.right:,} of {row.questions:,}", f"{row.rate:.1%}", span(row.ci, ".1%"), row.rate]
        for row in (*grade.rows, grade.total)
    ]
    answer, rate = grade.best_constant
    note = (
        f'The best constant answer, "{answer}", scores {rate:.1%}. '
        f"Open questions that were answered yes or no: {grade.overclaimed:,}. "
        f"Unreadable replies: {grade.unreadable:,}. Missing replies: {grade.missing:,}."
    )
    title = "The score, by the lowest level that proves each answer"
    return Figures(title, ["level", "right", "rate", "95% interval", ""], rows, note)
