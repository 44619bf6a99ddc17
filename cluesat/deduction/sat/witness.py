"""A fitting deal, and the cells that it shows to be possible."""

from cluesat.deduction.grid import STEPS_A_CLUE, Grid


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


def meeting(witnesses: list[Witness], need: int, is_shared: bool) -> list[Witness]:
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
