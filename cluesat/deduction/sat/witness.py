"""A fitting deal, and the cells that it shows to be possible."""

from cluesat.deduction.grid import STEPS_A_CLUE, Grid


class Witness:
    """It vouches for its own cells, and for all that it can reach by passing cards round a ring of holders.

    Each holder in a ring gives one card and gets one, so sizes hold. No holder gives the only card that meets one
    of its clues, so clues hold. The envelope's three slots may all change, so there each need keeps one card fixed.
    """

    __slots__ = ("deal", "fixed", "reached")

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
        self.fixed = fixed
        """The cells whose cards may not be passed."""
        if grid.wrong:
            answers = deal & envelope
            for named in {cells & answers for cells in grid.wrong}:
                self.fix(answers ^ named)
        grid.budget.spend(STEPS_A_CLUE * (3 * len(grid.clues) + len(grid.wrong)))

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
        asked = []
        for cells, _, _, shift in grid.layout.holders:
            if gives := cells & movable:
                holders.append(holder := [(cells & unknown) >> shift, gives >> shift])
                if wants := cells & wanted:
                    asked.append((holder, wants >> shift, shift))
        reached = 0
        for holder, cards, shift in asked:
            passed = holder[1]
            before = 0
            while passed != before and cards & ~passed:
                before = passed
                for takes, gives in holders:
                    if passed & takes:
                        passed |= gives
            holder[1] = passed  # Whoever can pass this holder a card can get any of these back.
            reached |= (cards & passed) << shift
        self.reached |= reached
        return reached


def meeting(witnesses: list[Witness], need: int, envelope: int) -> list[Witness]:
    """Those that meet one more need. They pass no card that would break it."""
    kept = []
    for witness in witnesses:
        if met := need & witness.deal:
            kept.append(witness)
            if need & envelope or met.bit_count() == 1:
                witness.fix(met)
    return kept
