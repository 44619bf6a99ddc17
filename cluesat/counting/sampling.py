"""A sample of the deals that fit a view, by a kernel where the count is small enough for one."""

from random import Random

import numpy as np

from cluesat.counting.count import deals_to_draw
from cluesat.counting.deals import Deals, as_array
from cluesat.counting.layers import drawn_ranks
from cluesat.counting.states import Scheme
from cluesat.deduction.view import View
from cluesat.kernels import switch

MOST_STATES = 200_000
MOST_NEEDS = 60
"""Within both, the Python engine's budget is ample, so it too would count exactly."""


def sample_of_deals(view: View, limit: int, random: Random) -> Deals:
    """Every deal once if there are at most `limit`, and otherwise that many drawn."""
    deals = _by_kernel(view, limit, random) if switch.are_on() and view.unknown else None
    return deals_to_draw(view).sample(limit, random) if deals is None else deals


def _by_kernel(view: View, limit: int, random: Random) -> Deals | None:
    from cluesat.kernels.layers import count_paths, walk

    scheme = Scheme(view) if len(view.needs) <= MOST_NEEDS else None
    if scheme is None or scheme.bits >= 64:
        return None
    move_rows = []
    choice_rows = []
    for move in scheme.moves:
        for field, meets in zip(move.fields, move.meets, strict=True):
            choice_rows.append((field.place, 1 << field.offset, meets, field.mask, field.needs))
        move_rows.append((move.card, move.expiring, move.limits, len(choice_rows)))
    moves = np.array(move_rows, np.int64)
    choices = np.array(choice_rows, np.int64)
    paths = count_paths(moves, choices, scheme.start, scheme.guards, scheme.rooms, MOST_STATES)
    if not len(paths.ways) or paths.ways[1] >= 2**53:
        return None
    count = round(paths.ways[1])
    ranks = np.arange(count) if count <= limit else drawn_ranks(count, limit, random)
    deals = as_array([view.yes], view.layout).repeat(len(ranks), axis=0)
    walk(moves, choices, paths, ranks, deals)
    return deals
