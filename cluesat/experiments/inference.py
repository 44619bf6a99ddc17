"""The inference study, which compares levels of deduction on the same events, apart from the choice of questions.

A game ends when its quickest seat is done, and to stop reading there would flatter the weaker levels. So a worker first
extends the game (`extended_game`), and then reads it at each level from every seat (`study`). An `InferenceTally` sums
the games' studies, and `inference_of` gives the figures.
"""

import time  # Python in a browser has no `thread_time`, so that is looked up only when it is used.
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import mul, sub
from typing import NamedTuple

from cluesat.deduction.contradictions import blame_for
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Clash
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_notebook import reader_of
from cluesat.deduction.rule_sets import RuleSet, built_in_part
from cluesat.experiments.intervals import Interval, Sums
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Reading, Study
from cluesat.game.history import GameSeed, History
from cluesat.game.state import State, with_pieces_of
from cluesat.model.events import Accusation, Event, Game, Suggestion
from cluesat.model.play import whose_turn
from cluesat.players.base import Seat
from cluesat.players.loop import Loop
from cluesat.players.standard import Basic

# Extending a game


Turns = tuple[tuple[Event, ...], ...]


class _NeverAccuses(Basic):
    def accuse(self, seat: Seat) -> None:
        return None


class _LaterDice(NamedTuple):
    """The dice of a game's seed, from a given turn on."""

    game_seed: GameSeed
    turns_before: int

    def roll(self, turn: int) -> tuple[int, ...]:
        return self.game_seed.roll(self.turns_before + turn)


def extended_game(ended: State, game_seed: GameSeed, with_accusations: bool) -> History:
    """Extend a game with BASIC's questions, until BASIC knows the envelope in every seat that takes turns.

    The game keeps its own questions, and its wrong accusations if `with_accusations` is set. Everyone plays on, even
    those who were out. Without the board, each question counts as a turn. Where the rules allow no proof, the turn
    limit ends the extension.
    """
    history = ended.history
    table = history.table
    questions = tuple(event for event in history.events if isinstance(event, Suggestion))
    origin = History(table, history.deal, suspects=history.suspects, earlier=questions)
    if history.suspects:
        turns = _without_accusations(history.turns, with_accusations)
        last = history.walks[-1]
        if last.stayed and not turns[-1]:  # The player only accused, so they take that turn again.
            turns = turns[:-1]
            first = last.player
        else:
            first = table.after(last.player)[0]
        state = with_pieces_of(ended, origin, _LaterDice(game_seed, len(turns)), first)
    else:
        turns = _one_a_question(
            event for turn in _without_accusations(history.turns, with_accusations) for event in turn
        )
        state = State(origin, game_seed, whose_turn(table, questions))
    seats = len(table.active)
    loop = Loop(state, [_NeverAccuses] * seats, ["basic"] * seats, game_seed)
    askers = [loop.runners[table.index[player]].seat for player in table.active]
    later = loop.play(until=lambda: all(seat.notebook.solution for seat in askers)).history.turns
    return History(table, history.deal, (*turns, *(later if later[-1] else later[:-1])))


def _without_accusations(turns: Turns, keep_wrong: bool) -> Turns:
    def is_kept(event: Event) -> bool:
        return not isinstance(event, Accusation) or (keep_wrong and not event.correct)

    return tuple(tuple(filter(is_kept, turn)) for turn in turns)


def _one_a_question(events: Iterable[Event]) -> Turns:
    """Group events into turns of one question each. An accusation joins the question before it, or else the first."""
    turns: list[tuple[Event, ...]] = []
    for event in events:
        if not turns or (
            isinstance(event, Suggestion) and any(isinstance(earlier, Suggestion) for earlier in turns[-1])
        ):
            turns.append(())
        turns[-1] += (event,)
    return tuple(turns)


# Reading a game at each level


def study(history: History, levels: Mapping[str, RuleSet]) -> Study:
    """Read a game from every seat that takes turns, at each of the levels, which are keyed by their specs."""
    layout = layout_of(history.table)
    turn_ends = list(accumulate(map(len, history.turns), initial=0))
    readings = {
        level: Reading(solved=0, marks=[0] * len(turn_ends), rules={}, events=0, sat_calls=0, seconds=0.0)
        for level in levels
    }
    found = Study(readings, positions=0, ahead=0, sooner=0)
    for player in history.table.active:
        game = history.seen_by(player)
        facts = game_facts(game, layout)
        unknown = {}
        for level, rules in levels.items():
            engine = _run_engine(game, facts, rules, history, readings[level])
            unknown[level] = _add_seat(engine, turn_ends, readings[level])
        if Level.CLAUSES in unknown and Level.PERFECT in unknown:
            _compare(layout, unknown[Level.CLAUSES], unknown[Level.PERFECT], found)
    return found


def _run_engine(game: Game, facts: list[Facts], rules: RuleSet, history: History, reading: Reading) -> Engine:
    """Deduce from one seat's facts, and add the time to `reading`. A user's rule is checked against the true deal."""
    layout = layout_of(game.table)
    started = time.thread_time()
    engine = Engine(layout, rules, reader_of(game, list(game.events)) if rules.own else None)
    try:
        for one in facts:
            engine.add(one)
        reading.seconds = round(reading.seconds + time.thread_time() - started, 6)
        if rules.own:
            deal = sum(layout.at(place, cards) for place, cards in history.deal.by_place(game.table).items())
            engine.grid.copy().observe(Facts(0, deal, layout.cells ^ deal))
    except Clash as clash:
        raise blame_for(clash, engine, game) from None
    return engine


def _add_seat(engine: Engine, turn_ends: list[int], reading: Reading) -> list[int]:
    """Add one seat's figures to `reading`, and return the seat's open cells after each turn."""
    layout = engine.layout
    unknown = [engine.unknown_after[event] for event in turn_ends]
    for turn, (before, after) in enumerate(pairwise([layout.cells, *unknown])):
        reading.marks[turn] += (before ^ after).bit_count()
    fired = Counter(reading.rules) + Counter(step.rule.label for step in engine.grid.steps)
    own = {rule.label: 0 for rule in engine.rules.own}  # A spec does not give the labels of a user's rules.
    reading.rules = own | fired
    solved = _solved_at(layout, engine.grid.yes, unknown)
    reading.solved += len(unknown) - 1 if solved is None else solved
    reading.unfinished += solved is None
    reading.events += len(engine.facts) - 1
    reading.sat_calls += engine.backbone.sat_calls if engine.backbone else 0
    return unknown


def _solved_at(layout: Layout, ticks: int, unknown: list[int]) -> int | None:
    """Return the first turn after which the envelope is known, or None. `ticks` are those at the end."""
    answers = ticks & layout.envelope
    if answers.bit_count() < len(layout.table.deck.categories):
        return None
    return next(turn for turn, cells in enumerate(unknown) if not cells & answers)


def _compare(layout: Layout, clauses: list[int], perfect: list[int], found: Study) -> None:
    """Add to `found` how far PERFECT was ahead of CLAUSES in one seat, given their open cells after each turn."""

    def open_turns(unknown: list[int]) -> int:
        return sum(1 for cells in unknown[:-1] if cells & layout.envelope)

    unsolved_turns = range(1, open_turns(clauses) + 1)
    found.positions += len(unsolved_turns)
    found.ahead += sum(perfect[turn] != clauses[turn] for turn in unsolved_turns)
    found.sooner += open_turns(perfect) < open_turns(clauses)


# The figures


@dataclass(frozen=True)
class LevelFigures:
    """One level's figures in an inference study, at one table size. Each mean is for one seat of one game.

    >>> basic, clauses = cluesat.bench("basic", games=1, inference_levels="basic,clauses", jobs=1).inference.levels
    >>> basic.later, clauses.later <= 0
    (None, True)
    """

    level: str
    envelope_turn: float
    """The turn at which a seat knows the envelope. One that never does counts at the last turn that was read."""
    envelope_ci: Interval
    envelope_turn_by_player: dict[str, float]
    """The same mean, over the games of each row alone."""
    marks_by_turn: list[float]
    """The marks that a seat has after the set-up and after each turn. A game that is over keeps its last count."""
    rules: dict[str, float]
    """How often each rule added marks."""
    sat_calls_an_event: float
    microseconds_an_event: float
    players: int
    later: float | None
    """How many turns after the first level this one knows the envelope, deal by deal. It is None for the first."""
    later_ci: Interval | None
    seats: int
    unfinished: int
    """The number of seats that never knew the envelope."""
    never_fired: list[str]
    """The rules that added none."""


@dataclass(frozen=True)
class Lead:
    """How far PERFECT is ahead of CLAUSES on the same events, at one table size.

    >>> (lead,) = cluesat.bench("basic", games=1, inference=True, jobs=1).inference.leads
    >>> 0 <= lead.ahead <= 1
    True
    """

    players: int
    ahead: float
    """The share of the turns before CLAUSES knows the envelope in which PERFECT has a mark that CLAUSES lacks."""
    ahead_ci: Interval
    sooner: float
    """The share of seats for which PERFECT knows the envelope sooner."""
    sooner_ci: Interval


@dataclass(frozen=True)
class Inference:
    """The figures of an inference study, in which the same games are read at each level of deduction.

    >>> inference = cluesat.bench("basic", games=1, inference=True, jobs=1).inference
    >>> [figures.level for figures in inference.levels]
    ['basic', 'counting', 'clauses', 'perfect']
    """

    levels: tuple[LevelFigures, ...]
    """The figures of each level at each table size."""
    leads: tuple[Lead, ...]
    """The lead of PERFECT over CLAUSES at each table size. This is empty unless both levels were read."""


class _ByDeal:
    """A total for each deal."""

    def __init__(self) -> None:
        self._totals = array("q")

    def add(self, deal: int, value: int) -> None:
        self._totals.extend([0] * (deal + 1 - len(self._totals)))
        self._totals[deal] += value

    def of(self, deals: Sequence[int]) -> Sequence[int]:
        return array("q", (self._totals[deal] for deal in deals))


class _LevelTally:
    """The sums of one level's readings."""

    def __init__(self) -> None:
        self.solved = _ByDeal()
        self.solved_by_row = Counter[str]()
        self.marks = Counter[int]()
        self.rules = Counter[str]()
        self.counts = Counter[str]()

    def add(self, deal: int, row: str, reading: Reading) -> None:
        self.solved.add(deal, reading.solved)
        self.solved_by_row[row] += reading.solved
        self.marks.update(dict(enumerate(reading.marks)))
        self.rules.update(reading.rules)
        self.counts.update(events=reading.events, sat_calls=reading.sat_calls, unfinished=reading.unfinished)
        self.counts["microseconds"] += round(reading.seconds * 1e6)


class InferenceTally:
    """Sums the studies of one table size. It must be given all the games of a deal or none, in any order."""

    def __init__(self, plan: Plan, players: int) -> None:
        self._plan = plan
        self._players = players
        table_plan = plan.by_size[players]
        self._seats_a_deal = len(plan.levels) * table_plan.games_a_deal * len(table_plan.seats)
        self._levels = {level: _LevelTally() for level in plan.levels_read}
        self._positions = _ByDeal()
        self._ahead = _ByDeal()
        self._sooner = _ByDeal()

    def add(self, deal: int, row: str, study: Study) -> None:
        for level, tally in self._levels.items():
            tally.add(deal, row, study.levels[level])
        self._positions.add(deal, study.positions)
        self._ahead.add(deal, study.ahead)
        self._sooner.add(deal, study.sooner)

    def figures(self, level: str, deals: Sequence[int]) -> LevelFigures:
        plan = self._plan
        tally = self._levels[level]
        first = self._levels[plan.levels_read[0]]
        solved = Sums.of(tally.solved.of(deals), self._seats_a_deal)
        later = Sums.of(map(sub, tally.solved.of(deals), first.solved.of(deals)), self._seats_a_deal)
        last_turn = max(tally.marks)
        seats = len(deals) * self._seats_a_deal
        events = max(1, tally.counts["events"])
        built_in = built_in_part(level).labels
        rules = [*built_in, *sorted(tally.rules.keys() - built_in)]
        return LevelFigures(
            level=level,
            envelope_turn=solved.mean,
            envelope_ci=solved.interval(0, last_turn),
            envelope_turn_by_player={
                plan.key(row, self._players): tally.solved_by_row[row] * len(plan.levels) / seats for row in plan.levels
            },
            marks_by_turn=[total / seats for total in accumulate(tally.marks[turn] for turn in range(last_turn + 1))],
            rules={rule: tally.rules[rule] / seats for rule in rules},
            sat_calls_an_event=tally.counts["sat_calls"] / events,
            microseconds_an_event=tally.counts["microseconds"] / events,
            players=self._players,
            later=None if tally is first else later.mean,
            later_ci=None if tally is first else later.interval(-last_turn, last_turn),
            seats=seats,
            unfinished=tally.counts["unfinished"],
            never_fired=[rule for rule in rules if not tally.rules[rule]],
        )

    def lead(self, deals: Sequence[int]) -> Lead:
        ahead = self._ahead.of(deals)
        positions = self._positions.of(deals)
        share, interval = Sums.of(ahead).share_of(Sums.of(positions), sum(map(mul, ahead, positions)))
        sooner = Sums.of(self._sooner.of(deals), self._seats_a_deal)
        return Lead(self._players, share, interval, sooner.mean, sooner.share_interval())


def inference_of(plan: Plan, tallies: Sequence[tuple[InferenceTally, Sequence[int]]]) -> Inference:
    """Compute a study's figures, given each table size's tally and the deals that every row has played."""
    levels = tuple(tally.figures(level, deals) for tally, deals in tallies for level in plan.levels_read)
    has_both = {Level.CLAUSES, Level.PERFECT} <= set(plan.levels_read)
    leads = tuple(tally.lead(deals) for tally, deals in tallies if has_both)
    return Inference(levels, leads)
