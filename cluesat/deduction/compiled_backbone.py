"""A backbone whose witnesses come from a kernel. Each cross is still proved by the solver."""

from functools import lru_cache

import numpy as np

from cluesat.deduction.backbone import Backbone, Witness
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout
from cluesat.kernels.compiling import Numbers
from cluesat.kernels.witnesses import vouched_cells


class CompiledBackbone(Backbone):
    """For a table at which every size is known. It keeps no witness from one event to the next."""

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """To vouch for every cell costs it little more."""
        return False

    def _surviving(self, grid: Grid) -> list[Witness]:
        return []

    def _unvouched(self, grid: Grid, doubtful: int) -> int:
        length = (self.layout.size + 7) // 8
        sets = b"".join([cells.to_bytes(length, "little") for cells in (grid.yes, grid.unknown, *grid.needs())])
        vouched = np.zeros(length, np.uint8)
        vouched_cells(_holders(self.layout), self.layout.width, np.frombuffer(sets, np.uint8), vouched)
        return doubtful & ~int.from_bytes(vouched.tobytes(), "little")


@lru_cache(maxsize=64)
def _holders(layout: Layout) -> Numbers:
    """As the kernel's COLUMN, CARDS and ROOM."""
    rows = [(holder.shift // layout.width, holder.cells >> holder.shift, holder.most) for holder in layout.holders]
    return np.array(rows, np.uint64).view(np.int64)
