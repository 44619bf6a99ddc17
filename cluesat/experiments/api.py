"""The one public call, which can be imported without PettingZoo."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.experiments.entries import read_sweep, reader_entries, rival_entries, row_entries, varied
from cluesat.experiments.plan import MAX_GAMES, levels_to_read, new_plan, rounded_up
from cluesat.experiments.results import Progress, Results, Simulation
from cluesat.extras import need
from cluesat.game.history import Luck
from cluesat.game.state import State
from cluesat.model.arguments import AnyPath, Whole, flag, whole
from cluesat.model.cards import Deck
from cluesat.model.words import counted
from cluesat.players.builtin import FIVE_LEVELS
from cluesat.players.loop import Loop
from cluesat.players.specs import Entrant, find_player, listed_players

if TYPE_CHECKING:
    from cluesat.experiments.environment import ClueEnv


USUAL_SEATS = 4
MAX_ENTRANTS = 1000


def bench(
    levels: Entrant | Iterable[Entrant] | Mapping[str, Entrant] = FIVE_LEVELS,
    *,
    against: Entrant | Iterable[Entrant] | None = None,
    players: Whole | Iterable[Whole] = 4,
    games: Whole = 200,
    seed: Whole = 1,
    edition: str | Deck = "classic",
    board: bool = False,
    suspects: Iterable[str] = (),
    first: str = "scarlett",
    sweep: Mapping[str, Iterable[object]] | str | Iterable[str] | None = None,
    ablate: bool = False,
    inference: bool = False,
    inference_levels: str | RuleSet | Iterable[str | RuleSet] | None = None,
    out: AnyPath | None = None,
    jobs: Whole | None = None,
    scheduler: object = None,
    progress: Progress | Literal[False] | None = None,
) -> Results:
    """Play the same seeded deals for each player, and compare them. The arguments are those of `cluesat bench`.

    A player is a spec or a subclass of `Player`; a mapping gives the rows names of your own. `progress` is told
    how many games are done, and of how many. Unless it is given, or False, a run of over a minute prints the time
    left in a terminal or in Jupyter.
    """
    from cluesat.experiments.run import play_plan  # It loads numpy.

    settings = read_sweep(sweep)
    ablate = flag(ablate, "ablate")
    rows, variants = varied(row_entries(levels), settings, ablate)
    rivals = rival_entries(against)
    levels_read = [] if inference_levels is None else levels_to_read(inference_levels, ablate)
    plan = new_plan(
        [row.label for row in rows],
        [rival.label for rival in rivals],
        players=players,
        games=games,
        seed=seed,
        edition=edition,
        board=board,
        suspects=suspects,
        first=first,
    )
    plan = replace(
        plan,
        inference=flag(inference, "inference") or bool(levels_read),
        inference_levels=tuple(map(str, levels_read)),
        sweep=tuple(settings),
        ablate=ablate,
        variants=variants,
    )
    return play_plan(plan, rows + rivals, out, jobs, scheduler, progress, reader_entries(levels_read))


# Rate many players by seating them together.


def league(
    entrants: str | Iterable[Entrant] | Mapping[str, Entrant],
    *,
    players: Whole | None = None,
    games: Whole = 1000,
    seed: Whole = 1,
    edition: str | Deck = "classic",
    board: bool = False,
    suspects: Iterable[str] = (),
    first: str = "scarlett",
    out: AnyPath | None = None,
    jobs: Whole | None = None,
    scheduler: object = None,
    progress: Progress | Literal[False] | None = None,
) -> Results:
    """Results with `ratings`. `games` is for the whole league, and is rounded up to whole rounds.

    A table has four seats, or as many as there are entrants if that is fewer. The other arguments are those of `bench`.
    """
    from cluesat.experiments.run import play_plan  # It loads numpy.

    entries = row_entries(entrants, "entrants")
    if not 2 <= len(entries) <= MAX_ENTRANTS:
        raise InputError(f"a league has from 2 to {MAX_ENTRANTS:,} players, not {len(entries):,}", "entrants")
    seats = min(USUAL_SEATS, len(entries)) if players is None else whole(players, "players")
    games = whole(games, "games", 1, MAX_GAMES)
    plan = new_plan(
        [entry.label for entry in entries],
        [],
        players=seats,
        games=games,
        seed=seed,
        edition=edition,
        board=board,
        suspects=suspects,
        first=first,
    )
    deals = rounded_up(games, len(entries) * seats) // seats
    return play_plan(replace(plan, league=True, deals=(deals,)), entries, out, jobs, scheduler, progress)


# The one public call, which can be imported without PettingZoo.


def pettingzoo_env(
    players: Whole = 4,
    board: bool = False,
    *,
    level: str | RuleSet = "perfect",
    opponents: Entrant | Iterable[Entrant | None] | Mapping[int, Entrant] | None = None,
    edition: str | Deck = "classic",
    render_mode: str | None = None,
) -> "ClueEnv":
    """A turn-based environment, whose agents see their notebooks at this level.

    `opponents` play by themselves: one player in every seat but the first, or a player or None for each seat, or a
    mapping from seats. The other seats are the agents.
    """
    need("pettingzoo", "The environment")
    from cluesat.experiments.environment import ClueEnv

    return ClueEnv(players, board, level, opponents, edition, render_mode)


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
