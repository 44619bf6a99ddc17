"""This module plays single games between computer players, in this process.

`simulate` is the public call. Puzzles and `check_rule` take their positions from games that `play_game` plays at a
`named_table`. To play many games and compare the players, see `experiments`.
"""

from collections.abc import Iterable, Sequence
from math import prod

from cluesat.errors import InputError
from cluesat.game.history import GameSeed, History
from cluesat.game.simulation import Simulation
from cluesat.game.state import State, dealt
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import Deck, Table
from cluesat.model.words import counted
from cluesat.notation.set_up import IN_ORDER, new_table, numbered_table
from cluesat.players.base import Maker, Seat
from cluesat.players.loop import Loop
from cluesat.players.specs import Entrant, find_player, listed_players
from cluesat.players.standard import Basic

USUAL_SEATS = 4
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Joe")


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
    """Play one game between computer players. It is the game that `bench` plays with that seed and deal.

    Args:
        seed: The seed of the deals, the dice and the players' random choices.
        levels: One player for all the seats, or one for each seat.
        players: The table size. By default it is the number of players in `levels`, or four if there is only one.
        edition: The name of a published deck, or a `Deck`.
        deal: Which of the seed's deals to play, counting from 1.
        board: Whether to play on the board.
        suspects: On the board, each seat's suspect.
        first: On the board, the rule for who starts.

    Returns:
        A `Simulation`, which has the true deal, the winner and each seat's notebook.

    Raises:
        InputError: An argument is invalid, or the players do not fit the seats.
        PlayerError: A player cannot be loaded, raises an exception or makes an illegal move.

    >>> game = cluesat.simulate(1, ["perfect", "basic", "basic"])
    >>> game.levels
    ('perfect', 'basic', 'basic')
    >>> game.notebook(game.winner).solution == game.envelope
    True
    """
    game_seed = GameSeed(whole(seed, "seed"), whole(deal, "deal"))
    named = listed_players(levels, "levels")
    seats = _seats(len(named), players)
    state = State.new(
        seats, game_seed.seed, game_seed.deal, edition=edition, board=board, suspects=suspects, first=first
    )
    specs = [find_player(player) for player in named]
    seating = specs * seats if len(specs) == 1 else specs
    names = [player.label for player in seating]
    makers = [player.maker for player in seating]
    return Simulation(Loop(state, makers, names, game_seed).play(), names, game_seed)


def _seats(named: int, players: Whole | None) -> int:
    """Work out the table size, given how many players were named."""
    if players is None:
        return USUAL_SEATS if named == 1 else named
    seats = whole(players, "players")
    if named not in (1, seats):
        found = f"levels names {counted(named, 'player')} for {counted(seats, 'seat')}"
        raise InputError(f"{found}. Name one for each seat, or one for all", "levels")
    return seats


def named_table(players: Whole, edition: str | Deck) -> Table:
    """Make a table whose players are Ann, Bob, Cat and so on."""
    return new_table(NAMES[: len(numbered_table(players, edition).players)], edition, IN_ORDER)


def play_game(table: Table, makers: Sequence[Maker], game_seed: GameSeed) -> History:
    """Play one game between these players, and return its history."""
    return Loop(dealt(table, game_seed, None), makers, table.players, game_seed).play().history


class Rash(Basic):
    """A BASIC player that guesses once six envelopes or fewer are left."""

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        candidates = seat.notebook.candidates
        return [seat.random.choice(cards) for cards in candidates] if prod(map(len, candidates)) <= 6 else None
