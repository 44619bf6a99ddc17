"""The columns of the table of games, which `results.games` and `games.csv` share."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

from cluesat.experiments.outcomes import FINISHED, Table
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Fixture
from cluesat.notation.specs import Cell

Cells = dict[str, Cell]

_RESULT = ("game", "deal", "player", "against", "seat", "turns", "winner", "won", "wrong_accusations", "finished")
_SETTING = ("players", "seed")


class Columns:
    """`written` changes each text, if it is given."""

    def __init__(self, plan: Plan, with_seconds: bool, written: Callable[[str], str] = str) -> None:
        self._plan = plan
        self._with_seconds = with_seconds
        is_mixed = plan.league or len(plan.rivals) > 1
        self._seats = [f"seat_{seat}" for seat in range(1, max(plan.sittings) + 1) if is_mixed]
        taken = {*_RESULT, "seconds", *_SETTING, *self._seats}
        parameters = {label: parameter_cells(plan, label, taken) for label in plan.levels}
        names = list(dict.fromkeys(name for cells in parameters.values() for name in cells))
        self.names = (*_RESULT, *(["seconds"] if with_seconds else []), *_SETTING, *names, *self._seats)

        def as_written(value: Cell) -> Cell:
            return written(value) if isinstance(value, str) else value

        self._labels = {label: written(label) for label in plan.labels}
        self._against = written(",".join(plan.rivals)) or None
        self._parameters = {
            label: tuple(as_written(cells.get(name)) for name in names) for label, cells in parameters.items()
        }

    def rows(self, games: Iterable[int], fixtures: Iterable[Fixture], outcomes: Table) -> Iterator[tuple[Cell, ...]]:
        """A league's game is of no one row, so there the player and the seat are the winner's."""
        plan = self._plan
        labels = self._labels
        ends = zip(*(outcomes[field].tolist() for field in ("state", "winner", "turns", "wrong")), strict=True)
        times = zip(outcomes["seconds"].astype(float).round(6).tolist()) if self._with_seconds else repeat(())
        for game, fixture, (state, winner, turns, wrong), seconds in zip(games, fixtures, ends, times, strict=False):
            deal, row, seat, seating = fixture
            won = seat and int(seat == winner)
            accusations = wrong.bit_count() if seat is None else (wrong >> seat) & 1
            player: Cell = labels[row]
            if plan.league:
                seat = winner or None
                player = labels[seating[winner - 1]] if winner else None
            result = game, deal, player, self._against, seat, turns, winner or None, won, accusations, state == FINISHED
            yield *result, *seconds, len(seating), plan.seed, *self._parameters[row], *self._seated(seating)

    def _seated(self, seating: tuple[str, ...]) -> list[Cell]:
        if not self._seats:
            return []
        return [*(self._labels[label] for label in seating), *[None] * (len(self._seats) - len(seating))]


def parameter_cells(plan: Plan, label: str, taken: set[str]) -> Cells:
    """A parameter that is called as another column is gets `parameter_` before its name."""
    parameters = plan.variant_of[label].parameters
    return {f"parameter_{name}" if name in taken else name: value for name, value in parameters.items()}
