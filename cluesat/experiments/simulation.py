"""One game between computer players, with the truth kept."""

from collections.abc import Sequence

from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.game.chance import Luck, numbered_table
from cluesat.game.history import History
from cluesat.model.words import check_whole, counted, quoted
from cluesat.notation.board import read_start
from cluesat.players.board_referee import referee_for
from cluesat.players.roster import Entrant, find_player, listed_players, player_name


class Simulation:
    """A game that was played. Seats are counted from 1."""

    def __init__(self, history: History, levels: Sequence[str], luck: Luck) -> None:
        self._history = history
        self.title = f"Seed {luck.seed}, deal {luck.deal}"
        self.levels = tuple(levels)
        """The player in each seat."""
        self.envelope, self.hands = history.deal
        self.turns = len(history.turns)
        self.winner = None if history.winner is None else history.winner + 1

    def notebook(self, seat: int | None = 1, level: str = "perfect") -> Notebook:
        """What one seat, or with None a spectator, wrote down, up to the last accusation."""
        if seat is not None and (type(seat) is not int or not 1 <= seat <= len(self.levels)):
            raise InputError(f"the seat must be from 1 to {len(self.levels)}, not {quoted(seat)}")
        return Notebook(self._history.seen_from(seat and seat - 1, self.title), level)

    def __repr__(self) -> str:
        return f"<Simulation: {self.title}, {counted(self.turns, 'turn')}, winner {self.winner}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def simulate(
    seed: int = 1,
    levels: Entrant | Sequence[Entrant] = "perfect",
    *,
    players: int = 4,
    edition: str = "classic",
    deal: int = 1,
    board: bool = False,
    suspects: Sequence[str] = (),
    first: str = "scarlett",
) -> Simulation:
    """Play one game, with one player for all seats or one for each. It is the game that `bench` plays on that deal."""
    check_whole(seed=seed, players=players, deal=deal)
    seating = listed_players(levels)
    table = numbered_table(players if len(seating) == 1 else len(seating), edition)
    seating *= len(table.players) if len(seating) == 1 else 1
    names, luck = [player_name(player) for player in seating], Luck(seed, deal)
    makers, start = [find_player(player) for player in seating], read_start(table, board, suspects, first)
    return Simulation(referee_for(table, makers, luck, start, names).play(), names, luck)


def history_behind(simulation: Simulation) -> History:
    """The whole truth, for the rest of this package to read."""
    return simulation._history
