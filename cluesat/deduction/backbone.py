"""The backbone of the formula: the literals that are true in every model. Level PERFECT marks exactly these.

Only negative literals need proving, since the rules tick the last place left in a row. So each open cell is a candidate
to be crossed out, and the solver is asked for a model under the assumption that the cell is true. If there is none, the
cell is crossed out. If there is one, it is kept as a witness.

Three things save most of the solver's calls:

- A witness clears every cell that it holds, and every cell that it could hold after passing cards round a cycle of
  holders. This is a form of model rotation. Such cells are called covered.
- Witnesses are kept from one event to the next, for as long as they satisfy the new clauses.
- A witness that a new clause rules out can often be repaired by a swap or two.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from cluesat.deduction.cnf import literals_of
from cluesat.deduction.facts import NEVER, Condition, Facts
from cluesat.deduction.grid import MANY_CLUES, Derivation, Grid
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.matching import search
from cluesat.deduction.rules import one_answer_a_category, one_place_a_card
from cluesat.deduction.solver import USUAL_SAT, Sat, Solver
from cluesat.model.limits import STEPS_A_CLUE, STEPS_A_HOLDER_REACHED, STEPS_A_WITNESS

FIRST_CONFLICT_BUDGET = 200
CONFLICTS_A_BRANCH = 20  # About what one branch of the matching search costs.
MOST_IDLE_VARIABLES = 200
"""Each idle selector variable makes a model longer, so with more than this the solver is started afresh."""
WITNESSES_KEPT_UP = 2
MOST_REPAIRED = 4
"""When fewer than WITNESSES_KEPT_UP survive an event, this many of the latest are tried for repair."""


class Backbone:
    """The solver and the witnesses of one grid, which may gain facts but never lose any."""

    def __init__(self, layout: Layout, sat: Sat = USUAL_SAT) -> None:
        self.layout = layout
        self._sat = sat
        self.sat_calls = 0
        self._solver: Solver | None = None
        self._witnesses: list[Witness] = []
        self._covered = 0
        self._events: tuple[int, ...] = ()

    def forget_coverage(self) -> None:
        """Forget which cells are covered. Call this after each new fact, which may rule out any witness."""
        self._covered = 0

    def rule(self, grid: Grid) -> Iterator[Derivation]:
        """Cross out the first cell that is false in every model, and leave the rest to the easier rules."""
        candidates = grid.unknown & ~self._covered
        if not candidates:
            return
        if not self._covered:
            self._witnesses = self._surviving(grid)
            candidates = self._uncovered(grid, candidates)
        while candidates:
            cell = candidates & -candidates
            # A deal that meets a clue twice over has more cards to pass round.
            deal = self.find(grid, cell, reduce(or_, grid.clues, candidates) & grid.unknown)
            if not deal:
                self._covered = grid.unknown & ~candidates
                yield Derivation(SEARCH, 0, cell, grid.yes | grid.no, self._open_events(grid))
                return
            witness = Witness(deal, grid)
            self._witnesses.append(witness)
            candidates &= ~deal
            if candidates:
                candidates &= ~witness.reach(grid, candidates)
        self._covered = grid.unknown

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """Return True if the witnesses cheaply show that two envelopes fit. The easier rules must have run."""
        open_answers = grid.unknown & self.layout.envelope
        if not open_answers:
            return False
        self._witnesses = self._surviving(grid)
        if not self._witnesses:
            self._witnesses.append(Witness(self.find(grid), grid))
        first, *others = self._witnesses
        alternatives = open_answers & ~first.deal
        return any(other.deal & alternatives for other in others) or bool(first.reach(grid, alternatives))

    def _surviving(self, grid: Grid) -> "list[Witness]":
        """Return the witnesses that satisfy what is new since the grid was last settled."""
        witnesses = self._witnesses
        if grid.newly_marked:
            witnesses = [witness for witness in witnesses if not witness.deal & grid.no]
            for witness in witnesses:
                witness.reached = witness.deal
        if grid.fresh:
            envelope = self.layout.envelope
            needs = [cells for cells in grid.fresh if cells in grid.clues or cells in grid.wide]
            needs += [envelope ^ cells for cells in grid.fresh if cells in grid.wrong]
            for need in needs:
                witnesses = _satisfying(witnesses, need, is_shared=bool(need & envelope) or need in grid.wide)
        if len(witnesses) < WITNESSES_KEPT_UP and len(witnesses) < len(self._witnesses):
            self._repair_into(witnesses, grid)
        return witnesses

    def _repair_into(self, witnesses: "list[Witness]", grid: Grid) -> None:
        """Add repaired copies of the latest lost witnesses to the list, until it has enough."""
        if len(grid.clues) + len(grid.wide) > MANY_CLUES:
            return
        for lost in self._witnesses[: -MOST_REPAIRED - 1 : -1]:
            if lost not in witnesses and (deal := repaired(lost.deal, lost.fixed, grid)):
                witnesses.append(Witness(deal, grid))
                if len(witnesses) == WITNESSES_KEPT_UP:
                    return

    def _uncovered(self, grid: Grid, candidates: int) -> int:
        """Return the candidates that no witness covers."""
        reached = 0
        for witness in self._witnesses:
            reached |= witness.reached
        candidates &= ~reached
        asked = 0
        for witness in reversed(self._witnesses):
            if not candidates:
                break
            candidates &= ~witness.reach(grid, candidates)
            asked += 1
        grid.budget.spend(
            STEPS_A_WITNESS * len(self._witnesses) + STEPS_A_HOLDER_REACHED * len(self.layout.holders) * asked
        )
        return candidates

    def _open_events(self, grid: Grid) -> tuple[int, ...]:
        """Return the events of the open clauses. Crosses that rest on the same events share one tuple."""
        events = tuple(sorted([*grid.clues.values(), *grid.still_wide().values(), *grid.wrong.values()]))
        if events != self._events:
            self._events = events
        return self._events

    def find(self, grid: Grid, cells: int = 0, wanted: int = 0) -> int:
        """Return a deal that fits a settled grid and holds all the `cells`, or 0. It prefers the `wanted` cells."""
        solver = self._current_solver(grid)
        if wanted != cells:
            solver.lean_toward(wanted)
        condition = Condition(True, cells)
        return self._solve(grid, solver, literals_of(condition), condition)

    def deal_meeting(self, grid: Grid, condition: Condition) -> int:
        """Return a deal that fits a settled grid and meets a condition, or 0. The formula keeps its models."""
        condition = condition.given(grid.yes, grid.no)
        if condition == NEVER:
            return 0
        if not grid.unknown:
            return grid.yes
        for witness in self._witnesses:
            if condition.is_met_by(witness.deal):
                return witness.deal
        if self._solver and self._solver.idle_variables > MOST_IDLE_VARIABLES:
            self._solver = None
        solver = self._current_solver(grid)
        if condition.needs_all and not condition.parts:
            return self._solve(grid, solver, literals_of(condition), condition)
        with solver.supposing(condition, grid.budget) as assumptions:
            return self._solve(grid, solver, assumptions, condition)

    def _current_solver(self, grid: Grid) -> Solver:
        solver = self._solver = self._solver or Solver(self.layout, grid.budget, self._sat)
        solver.tell(grid)
        return solver

    def _solve(self, grid: Grid, solver: Solver, assumptions: list[int], condition: Condition) -> int:
        """Return a deal that meets the condition, or 0. The `assumptions` say the same as the condition.

        Clause learning takes exponential time on pigeonholes, and the matching search does on tangles of clues. So they
        take turns, each twice as long as the last, until one has the answer or the grid's budget is spent.
        """
        conflicts = FIRST_CONFLICT_BUDGET
        branches = None
        while True:
            self.sat_calls += 1
            deal = solver.deal_with(assumptions, conflicts, grid.budget)
            if deal is not None:
                return deal
            branches = branches or search(grid, condition)
            for _ in range(conflicts // CONFLICTS_A_BRANCH):
                deal = next(branches, None)
                if deal != 0:
                    return deal or 0
            conflicts = min(2 * conflicts, FIRST_CONFLICT_BUDGET + solver.conflicts_within(grid.budget))


# Witnesses


class Witness:
    """A model of the formula, which covers its own cells and all that it can reach by passing cards round a cycle.

    Each holder in a cycle gives one card and gets one, so hand sizes still hold. No holder gives the only card that
    satisfies one of its clauses, so clauses still hold. The envelope's slots may all change at once, so each clause
    about the envelope keeps one card fixed. So does each clause over several columns, since a cycle may take a card
    from every holder that satisfies it. A cycle may end with a hand giving up the only card of a clause, if it gets
    another that satisfies the same clauses.
    """

    __slots__ = ("deal", "fixed", "pinned", "reached")

    def __init__(self, deal: int, grid: Grid) -> None:
        self.deal = deal
        self.reached = deal
        """The cells that it has been found to cover."""
        envelope = grid.layout.envelope
        fixed = 0
        for clue in grid.clues:
            met = clue & deal
            if met.bit_count() == 1 or met & envelope:
                fixed |= met & -met
        pinned = 0
        for clause in grid.wide:
            met = clause & deal
            pinned |= met & -met
        self.pinned = pinned
        """The fixed cells for which no other card of the same hand may stand in."""
        self.fixed = fixed | pinned
        """The cells whose cards may not be passed."""
        if grid.wrong:
            answers = deal & envelope
            for named in {cells & answers for cells in grid.wrong}:
                self.fix(answers ^ named)
        grid.budget.spend(STEPS_A_CLUE * (3 * len(grid.clues) + 3 * len(grid.wide) + len(grid.wrong)))

    def fix(self, met: int) -> None:
        """Fix one of the cells by which the witness satisfies a clause, so that its card is not passed."""
        first = met & -met
        if not first & self.fixed:
            self.fixed |= first
            self.reached = self.deal

    def reach(self, grid: Grid, wanted: int) -> int:
        """Return those of the `wanted` cells that the witness can fill by passing cards round a cycle."""
        unknown = grid.unknown
        movable = self.deal & unknown & ~self.fixed
        holders = []
        for cells, _, _, shift in grid.layout.holders:
            if gives := cells & movable:
                holders.append((cells, shift, (cells & unknown) >> shift, gives >> shift))
        reached = 0
        stuck = []
        known_from = 0  # The open cards of the holder that is known to get the most back.
        known_cards = 0
        for cells, shift, its_open_cards, gives in holders:
            wants = (cells & wanted) >> shift
            if not wants:
                continue
            passed = gives
            before = 0
            while passed != before and wants & ~passed:
                before = passed
                if passed & known_from:  # Whoever can pass that holder a card can get any of its cards back.
                    passed |= known_cards
                    if not wants & ~passed:
                        break
                for _, _, takes, its_cards in holders:
                    if passed & takes:
                        passed |= its_cards
            if passed.bit_count() > known_cards.bit_count():
                known_from = its_open_cards
                known_cards = passed
            reached |= (wants & passed) << shift
            if wants & ~passed:
                stuck.append((wants & ~passed, passed, shift))
        if stuck and self.fixed:
            for card, stand_ins in self._exchanges(grid):
                for wants, passed, shift in stuck:
                    if wants & card and passed & stand_ins:
                        reached |= card << shift
        self.reached |= reached
        return reached

    def _exchanges(self, grid: Grid) -> list[tuple[int, int]]:
        """List each fixed card of a hand with the cards that would satisfy its clauses in its place.

        A cycle may also take one other card from that hand, so a clue that is met twice counts as well.
        """
        layout = grid.layout
        fixed = self.fixed & ~(layout.envelope | self.pinned)
        stand_ins: dict[int, int] = {}
        for clue in grid.clues:
            if (cells := clue & fixed) and (clue & self.deal).bit_count() <= 2:
                for cell in (cells & -cells, cells & (cells - 1)):
                    stand_ins[cell] = stand_ins.get(cell, grid.unknown) & clue
        stand_ins.pop(0, None)
        found = []
        for cell, cells in stand_ins.items():
            shift = (cell.bit_length() - 1) // layout.width * layout.width
            found.append((cell >> shift, cells >> shift))
        return found


def _satisfying(witnesses: list[Witness], need: int, is_shared: bool) -> list[Witness]:
    """Return the witnesses that satisfy a new clause, and fix the cards that it depends on.

    The clause `is_shared` if several holders could satisfy it.
    """
    kept = []
    for witness in witnesses:
        if met := need & witness.deal:
            kept.append(witness)
            if met & witness.fixed:
                witness.reached = witness.deal
            if is_shared or met.bit_count() == 1:
                witness.fix(met)
            if is_shared:
                witness.pinned |= met & -met
    return kept


# Repairing a witness


MOST_SWAPS = 4


def repaired(deal: int, fixed: int, grid: Grid) -> int:
    """Swap cards until a deal fits a settled grid, and return it, or else 0. No `fixed` card is given in exchange."""
    possible = grid.yes | grid.unknown
    for _ in range(MOST_SWAPS):
        targets = _first_fault(deal, grid)
        if not targets:
            return 0 if grid.wrong and deal & grid.layout.envelope in grid.wrong else deal
        swap = _swap_into(targets & possible, deal, deal & ~grid.yes & ~fixed, possible, grid.layout)
        if not swap:
            return 0
        deal ^= swap
        fixed |= swap & targets
    return 0


def _first_fault(deal: int, grid: Grid) -> int:
    """Return the row of a card that lies in a crossed cell, or else the cells of an unsatisfied clause, or 0."""
    if crossed := deal & grid.no:
        return grid.layout.row(crossed & -crossed)
    for clue in grid.clues | grid.wide if grid.wide else grid.clues:
        if not clue & deal:
            return clue
    return 0


def _swap_into(targets: int, deal: int, spare: int, possible: int, layout: Layout) -> int:
    """Return the four cells that change when a card moves to a target and a spare card takes its place, or 0."""
    while targets:
        target = targets & -targets
        targets ^= target
        source = layout.row(target) & deal
        taker, _, _, taker_shift = layout.holder_of[target.bit_length()]
        giver, _, _, giver_shift = layout.holder_of[source.bit_length()]
        if cards := ((spare & taker) >> taker_shift) & ((possible & giver) >> giver_shift):
            card = cards & -cards
            return target | source | (card << taker_shift) | (card << giver_shift)
    return 0


# A variant


class ShadowBackbone(Backbone):
    """The backbone for a notebook that lacks a rule of BASIC, without which the witnesses would mislead it.

    It searches on a shadow grid of its own, which has all those rules, and hands over only the crosses.
    """

    def __init__(self, layout: Layout, sat: Sat) -> None:
        super().__init__(layout, sat)
        self._shadow = Grid(layout)
        self._functions = (one_place_a_card, one_answer_a_category, super().rule)

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """Return False, since the shortcut would need the shadow grid to be settled first."""
        return False

    def rule(self, grid: Grid) -> Iterator[Derivation]:
        shadow = self._shadow
        shadow.budget = grid.budget
        shadow.observe(Facts(0, grid.yes, grid.no, tuple(grid.clues), tuple(grid.wrong), tuple(grid.wide)))
        shadow.settle(self._functions)
        if crosses := shadow.no & grid.unknown:
            yield Derivation(SEARCH, 0, crosses & -crosses, grid.yes | grid.no, self._open_events(grid))
