"""A fitting deal, and the cells that it shows to be possible."""

from collections.abc import Iterable

from cluesat.deduction.grid import Grid


class Witness:
    """It vouches for its own cells, and for all that it can reach by passing cards round a ring of holders.

    Each holder in a ring gives one card and gets one, so sizes hold. No holder gives the only card that meets one
    of its clues, so clues hold. The envelope's three slots may all change, so there each need keeps one card fixed.
    """

    __slots__ = ("deal", "fixed", "reached")

    def __init__(self, deal: int) -> None:
        self.deal = deal
        self.fixed = 0
        """The cells whose cards may not be passed."""
        self.reached = deal
        """The cells that it has been found to vouch for."""

    def meets(self, needs: Iterable[int], envelope: int) -> bool:
        """Take on more needs. False if the deal breaks one."""
        for need in needs:
            met = need & self.deal
            if not met:
                return False
            first = met & -met
            if (met == first or met & envelope) and not first & self.fixed:
                self.fixed |= first
                self.reached = self.deal
        return True

    def reach(self, grid: Grid, wanted: int) -> int:
        """Those of the wanted cells that it can fill."""
        unknown = grid.unknown
        movable = self.deal & unknown & ~self.fixed
        holders, asked = [], []
        for cells, _, _, shift in grid.layout.holders:
            if gives := cells & movable:
                holders.append(holder := [(cells & unknown) >> shift, gives >> shift])
                if cells & wanted:
                    asked.append((holder, (cells & wanted) >> shift, shift))
        reached = 0
        for holder, cards, shift in asked:
            passed, before = holder[1], 0
            while passed != before and cards & ~passed:
                before = passed
                for takes, gives in holders:
                    if passed & takes:
                        passed |= gives
            holder[1] = passed  # Whoever can pass this holder a card can get any of these back.
            reached |= (cards & passed) << shift
        self.reached |= reached
        return reached
