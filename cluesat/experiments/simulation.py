"""One game between computer players, with the truth kept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.game.history import Luck
from cluesat.game.state import State
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import Deck
from cluesat.model.words import counted
from cluesat.notation.set_up import seated_at
from cluesat.players.loop import Loop
from cluesat.players.specs import Entrant, find_player, listed_players

USUAL_SEATS = 4


class Simulation:
    """A game that was played. Seats are counted from 1."""

    def __init__(self, state: State, levels: Sequence[str], luck: Luck) -> None:
        self.history = state.history
        """The whole truth."""
        self.title = f"Seed {luck.seed}, deal {luck.deal}"
        self.levels = tuple(levels)
        """The player in each seat."""
        self.envelope = state.envelope
        self.hands = state.hands
        self.turns = state.turns
        self.winner = state.winner

    def notebook(self, seat: Whole | None = 1, level: str | RuleSet = "perfect") -> Notebook:
        """What one seat, or with None a spectator, wrote down, up to the last accusation."""
        viewer = None if seat is None else seated_at(self.history.table, seat)
        return Notebook(replace(self.history.seen_by(viewer), title=self.title), level)

    def __repr__(self) -> str:
        return f"<Simulation: {self.title}, {counted(self.turns, 'turn')}, winner {self.winner}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def simulate(
    seed: Whole = 1,
    levels: Entrant | Iterable[Entrant] = "perfect",
    *,
    players: Whole | None = None,
    edition: str | Deck = "classic",
    deal: Whole = 1,
    board: bool = False,
    suspects: Iterable[str] = (),
    first: str = "scarlett",
) -> Simulation:
    """Play one game, with one player for all seats or one for each. It is the game that `bench` plays on that deal.

    One player fills four seats, unless `players` says how many.
    """
    luck = Luck(whole(seed, "seed"), whole(deal, "deal"))
    named = listed_players(levels, "levels")
    seats = _seats(len(named), players)
    state = State.new(seats, luck.seed, luck.deal, edition=edition, board=board, suspects=suspects, first=first)
    specs = [find_player(player) for player in named]
    seating = specs * seats if len(specs) == 1 else specs
    names = [player.label for player in seating]
    makers = [player.maker for player in seating]
    return Simulation(Loop(state, makers, names, luck).play(), names, luck)


def _seats(named: int, players: Whole | None) -> int:
    if players is None:
        return USUAL_SEATS if named == 1 else named
    seats = whole(players, "players")
    if named not in (1, seats):
        found = f"levels names {counted(named, 'player')} for {counted(seats, 'seat')}"
        raise InputError(f"{found}. Name one for each seat, or one for all", "levels")
    return seats
