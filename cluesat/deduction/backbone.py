"""`search` for a notebook that lacks a rule of BASIC, without which the backbone's witnesses would mislead it."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING

from cluesat.deduction.cnf import literals_of
from cluesat.deduction.facts import NEVER, Condition, Facts
from cluesat.deduction.grid import MANY_CLUES, Derivation, Grid
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.matching import search
from cluesat.deduction.rules import one_answer_a_category, one_place_a_card
from cluesat.deduction.solver import USUAL_SAT, Sat, Solver
from cluesat.model.limits import STEPS_A_CLUE, STEPS_A_HOLDER_REACHED, STEPS_A_WITNESS

if TYPE_CHECKING:
    from cluesat.kernels.compiling import Numbers

# A fitting deal, and the cells that it shows to be possible.


class Witness:
    """It vouches for its own cells, and for all that it can reach by passing cards round a ring of holders.

    Each holder in a ring gives one card and gets one, so sizes hold. No holder gives the only card that meets one
    of its clues, so clues hold. The envelope's three slots may all change, so there each need keeps one card fixed.
    So does each show by an unnamed player, since a ring may take a card from every hand that meets it.
    A ring may end with a hand giving up the only card of a clue, if it gets another that meets the same clues.
    """

    __slots__ = ("deal", "fixed", "pinned", "reached")

    def __init__(self, deal: int, grid: Grid) -> None:
        self.deal = deal
        self.reached = deal
        """The cells that it has been found to vouch for."""
        envelope = grid.layout.envelope
        fixed = 0
        for clue in grid.clues:
            met = clue & deal
            if met.bit_count() == 1 or met & envelope:
                fixed |= met & -met
        pinned = 0
        for show in grid.shows:
            met = show & deal
            pinned |= met & -met
        self.pinned = pinned
        """The fixed cells for which no other card of the same hand may stand in."""
        self.fixed = fixed | pinned
        """The cells whose cards may not be passed."""
        if grid.wrong:
            answers = deal & envelope
            for named in {cells & answers for cells in grid.wrong}:
                self.fix(answers ^ named)
        grid.budget.spend(STEPS_A_CLUE * (3 * len(grid.clues) + 3 * len(grid.shows) + len(grid.wrong)))

    def fix(self, met: int) -> None:
        """Keep one of the cells by which it meets a need."""
        first = met & -met
        if not first & self.fixed:
            self.fixed |= first
            self.reached = self.deal

    def reach(self, grid: Grid, wanted: int) -> int:
        """Those of the wanted cells that it can fill."""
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
        """Each fixed card of a hand, and the cards that would meet its clues in its place.

        A ring may also take one other card from that hand, so a clue that is met twice counts as well.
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
    """Those that meet one more need, which several holders may share. They pass no card that would break it."""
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


# A deal that a new fact rules out can often be made to fit again by a swap or two, which costs less than a new one.


MOST_SWAPS = 4


def repaired(deal: int, fixed: int, grid: Grid) -> int:
    """A deal that fits a settled grid, or 0. The cards of `fixed` cells are not given in exchange."""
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
    """The row of a card that lies in a crossed cell, or else the cells of a clue or show that is not met, or 0."""
    if crossed := deal & grid.no:
        return grid.layout.row(crossed & -crossed)
    for clue in grid.clues | grid.shows if grid.shows else grid.clues:
        if not clue & deal:
            return clue
    return 0


def _swap_into(targets: int, deal: int, spare: int, possible: int, layout: Layout) -> int:
    """The four cells that change when a card moves to one of the targets, and a spare card to where it was; or 0."""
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


# PERFECT: the cells on which all fitting deals agree, from one long-lived SAT solver.
#
# Only crosses need proving, since the last place left in a row is ticked by the rules. An open cell stays
# open as long as some fitting deal, a witness, holds it. Each witness vouches for its own cells and for all
# that it can reach by passing cards round; the solver is asked, under an assumption, only about the rest.


FIRST_CONFLICT_BUDGET = 200
CONFLICTS_A_BRANCH = 20  # About what one branch of the matching search costs.
MOST_IDLE_VARIABLES = 200
"""Each makes a model longer, so past these the solver is started afresh."""
WITNESSES_KEPT_UP = 2
MOST_REPAIRED = 4
"""When fewer survive a fact, so many of the latest are tried for mending."""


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
        """Call after each new fact, which may rule out any witness."""
        self._covered = 0

    def rule(self, grid: Grid) -> Iterator[Derivation]:
        """Cross out the first cell that no fitting deal holds, and leave the rest to the easier rules."""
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
        """True if one deal shows, at little cost, that the envelope is not settled. The easier rules have run."""
        open_answers = grid.unknown & self.layout.envelope
        if not open_answers:
            return False
        self._witnesses = self._surviving(grid)
        if not self._witnesses:
            self._witnesses.append(Witness(self.find(grid), grid))
        first, *others = self._witnesses
        alternatives = open_answers & ~first.deal
        return any(other.deal & alternatives for other in others) or bool(first.reach(grid, alternatives))

    def _surviving(self, grid: Grid) -> list[Witness]:
        """The witnesses that fit what is new since the grid was last settled."""
        witnesses = self._witnesses
        if grid.stirred:
            witnesses = [witness for witness in witnesses if not witness.deal & grid.no]
            for witness in witnesses:
                witness.reached = witness.deal
        if grid.fresh:
            envelope = self.layout.envelope
            needs = [cells for cells in grid.fresh if cells in grid.clues or cells in grid.shows]
            needs += [envelope ^ cells for cells in grid.fresh if cells in grid.wrong]
            for need in needs:
                witnesses = _satisfying(witnesses, need, is_shared=bool(need & envelope) or need in grid.shows)
        if len(witnesses) < WITNESSES_KEPT_UP and len(witnesses) < len(self._witnesses):
            self._repair_into(witnesses, grid)
        return witnesses

    def _repair_into(self, witnesses: list[Witness], grid: Grid) -> None:
        if len(grid.clues) + len(grid.shows) > MANY_CLUES:
            return
        for lost in self._witnesses[: -MOST_REPAIRED - 1 : -1]:
            if lost not in witnesses and (deal := repaired(lost.deal, lost.fixed, grid)):
                witnesses.append(Witness(deal, grid))
                if len(witnesses) == WITNESSES_KEPT_UP:
                    return

    def _uncovered(self, grid: Grid, candidates: int) -> int:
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
        """The events of the open clues. Crosses that rest on the same thousands of them share one tuple."""
        events = tuple(sorted([*grid.clues.values(), *grid.wide_shows().values(), *grid.wrong.values()]))
        if events != self._events:
            self._events = events
        return self._events

    def find(self, grid: Grid, cells: int = 0, wanted: int = 0) -> int:
        """A deal that fits a settled grid and holds all the `cells`, or 0. It leans toward the `wanted` cells."""
        solver = self._current_solver(grid)
        if wanted != cells:
            solver.lean_toward(wanted)
        condition = Condition(True, cells)
        return self._solve(grid, solver, literals_of(condition), condition)

    def deal_meeting(self, grid: Grid, condition: Condition) -> int:
        """A deal that fits a settled grid and meets a condition, or 0. The solver is left with the same deals."""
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
        """The assumptions are those of the condition.

        Clause learning takes exponential time on pigeonholes, and matching does on tangles of clues, so
        they take turns, each twice as long as the last, until one has the answer or the grid's budget is spent.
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


# `search` for a notebook that lacks a rule of BASIC, without which the backbone's witnesses would mislead it.


class ShadowBackbone(Backbone):
    """It searches on a grid of its own, which has all those rules, and hands over only the crosses."""

    def __init__(self, layout: Layout, sat: Sat) -> None:
        super().__init__(layout, sat)
        self._shadow = Grid(layout)
        self._functions = (one_place_a_card, one_answer_a_category, super().rule)

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """That would need the shadow to be settled first."""
        return False

    def rule(self, grid: Grid) -> Iterator[Derivation]:
        shadow = self._shadow
        shadow.budget = grid.budget
        shadow.observe(Facts(0, grid.yes, grid.no, tuple(grid.clues), shows=tuple(grid.shows)))
        for cells in grid.wrong:
            shadow.observe(Facts(0, wrong=cells))
        shadow.settle(self._functions)
        if crosses := shadow.no & grid.unknown:
            yield Derivation(SEARCH, 0, crosses & -crosses, grid.yes | grid.no, self._open_events(grid))


class CompiledBackbone(Backbone):
    """For a table at which every size is known. It keeps no witness from one event to the next."""

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """To vouch for every cell costs it little more."""
        return False

    def _surviving(self, grid: Grid) -> list[Witness]:
        return []

    def _uncovered(self, grid: Grid, candidates: int) -> int:
        import numpy as np

        from cluesat.kernels.witnesses import vouched_cells

        length = (self.layout.size + 7) // 8
        sets = b"".join([cells.to_bytes(length, "little") for cells in (grid.yes, grid.unknown, *grid.needs())])
        covered = np.zeros(length, np.uint8)
        vouched_cells(_kernel_holders(self.layout), self.layout.width, np.frombuffer(sets, np.uint8), covered)
        return candidates & ~int.from_bytes(covered.tobytes(), "little")


@lru_cache(maxsize=64)
def _kernel_holders(layout: Layout) -> "Numbers":
    """As the kernel's COLUMN, CARDS and ROOM."""
    import numpy as np

    rows = [(holder.shift // layout.width, holder.cells >> holder.shift, holder.most) for holder in layout.holders]
    return np.array(rows, np.uint64).view(np.int64)
