"""This module plays single games between computer players, in this process.

`simulate` is the public call. Puzzles and `check_rule` take their positions from games that `play_game` plays at a
`named_table`. To play many games and compare the players, see `experiments`.
"""

from collections.abc import Iterable, Sequence
from math import prod
from typing import TypeVar

from cluesat.errors import InputError
from cluesat.game.history import GameSeed, History
from cluesat.game.simulation import Simulation
from cluesat.game.state import State, dealt
from cluesat.model.arguments import Whole, in_order, mapping, whole
from cluesat.model.cards import Deck, Table
from cluesat.model.words import counted
from cluesat.notation.board import read_start
from cluesat.notation.set_up import IN_ORDER, Dummies, by_seat, dummies_listed, new_table, numbered_table
from cluesat.players.base import Maker, Player, Seat, check_covers
from cluesat.players.bot import Bot
from cluesat.players.faults import fault_policy
from cluesat.players.loop import DUMMY, Loop
from cluesat.players.processes import programs_closed
from cluesat.players.specs import Entrant, find_player, listed_players, one_player
from cluesat.players.standard import Basic

T = TypeVar("T")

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
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
    on_fault: str = "stop",
    move_seconds: float | None = None,
) -> Simulation:
    """Play one game between computer players. It is the game that `bench` plays with that seed and deal.

    Args:
        seed: The seed of the deals, the dice and the players' random choices.
        levels: One player for all the seats, or one for each seat that takes turns.
        players: The table size, dummies included. By default there is a seat for each of `levels` and each dummy, or
            four in all if `levels` is one player.
        edition: The name of a published deck, or a `Deck`.
        deal: Which of the seed's deals to play, counting from 1.
        board: Whether to play on the board.
        suspects: On the board, each seat's suspect.
        first: On the board, the rule for who starts.
        questions, answering, dummies: House rules, as `State.new` takes them.
        on_fault: What an illegal move, an exception or a late reply does: "stop" raises an error, "forfeit" puts the
            player out of the game, and "random" makes a legal choice for it.
        move_seconds: The time that a player of your own, or a program, may take over one decision.

    Returns:
        A `Simulation`, which has the true deal, the winner and each seat's notebook.

    Raises:
        InputError: An argument is invalid, the players do not fit the seats, or the board or an expert does not
            cover a house rule.
        PlayerError: A player cannot be loaded, or makes a fault that stops the game.

    >>> game = cluesat.simulate(1, ["perfect", "basic", "basic"])
    >>> game.levels
    ('perfect', 'basic', 'basic')
    >>> game.notebook(game.winner).solution == game.envelope
    True
    """
    game_seed = GameSeed(whole(seed, "seed"), whole(deal, "deal"))
    named = listed_players(levels, "levels")
    silent = dummies_listed(dummies)
    seats = USUAL_SEATS if len(named) == 1 else len(named) + len(silent)
    table = numbered_table(seats if players is None else players, edition, questions, answering, silent)
    state = dealt(table, game_seed, read_start(table, board, suspects, first))
    seating = _seating([find_player(player) for player in named], table)
    labels = {name: player.label for name, player in zip(table.active, seating, strict=True)}
    policy = fault_policy(on_fault, move_seconds)
    with programs_closed():
        Loop(state, [player.maker for player in seating], list(labels.values()), game_seed, policy).play()
    return Simulation(state, [labels.get(name, DUMMY) for name in table.players], game_seed)


def play_on(state: State, players: object, seed: Whole, on_fault: str, move_seconds: float | None) -> None:
    """Play a game on to its end, as `State.play` describes."""
    table = state.history.table
    if mapping(players, "players") is not None:
        given = list(by_seat(players, table.active, "players", "player"))
    elif isinstance(players, Iterable) and not isinstance(players, str) and not callable(players):
        given = list(in_order(players, "players"))
    else:
        given = [players] if isinstance(players, Player) else list(listed_players(players, "players"))
    labels, makers = zip(
        *_seating([_label_and_maker(player, table) for player in given], table, "players"), strict=True
    )
    game_seed = GameSeed(whole(seed, "seed"))
    with programs_closed():
        loop = Loop(state, makers, labels, game_seed, fault_policy(on_fault, move_seconds))
        for runner in loop.runners:
            runner.seat.own_seed = str(game_seed.seed)
        loop.play()


def _label_and_maker(player: object, table: Table) -> tuple[str, Maker]:
    """Return how to seat a player, which may be an object that has been made already."""
    if not isinstance(player, Player):
        spec = find_player(one_player(player))
        return spec.label, spec.maker
    label, seated = (player.label, player.inner) if isinstance(player, Bot) else (type(player).__name__, player)
    check_covers(type(seated), label, table)
    return label, lambda: seated


def _seating(named: list[T], table: Table, argument: str = "levels") -> list[T]:
    """Return a player for each seat that takes turns. A player that is named for a dummy's seat is not used."""
    if len(named) == 1:
        return named * len(table.active)
    if len(named) == len(table.players):
        return [named[table.index[name]] for name in table.active]
    if len(named) != len(table.active):
        seats = counted(len(table.active), "seat") + (" that take turns" if table.dummies else "")
        found = f"{argument} names {counted(len(named), 'player')} for {seats}"
        raise InputError(f"{found}. Name one for each seat, or one for all", argument)
    return named


def named_table(
    players: Whole,
    edition: str | Deck,
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
) -> Table:
    """Make a table whose players are Ann, Bob, Cat and so on."""
    names = NAMES[: len(numbered_table(players, edition).players)]
    return new_table(names, edition, IN_ORDER, answering=answering, questions=questions, dummies=dummies)


def play_game(table: Table, makers: Sequence[Maker], game_seed: GameSeed) -> History:
    """Play one game between these players, and return its history."""
    return Loop(dealt(table, game_seed, None), makers, table.active, game_seed).play().history


class Rash(Basic):
    """A BASIC player that guesses once six envelopes or fewer are left."""

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        candidates = seat.notebook.candidates
        return [seat.random.choice(cards) for cards in candidates] if prod(map(len, candidates)) <= 6 else None
