"""Rate many players by seating them together."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from cluesat.errors import InputError
from cluesat.experiments.entries import row_entries
from cluesat.experiments.pace import Progress
from cluesat.experiments.plan import MAX_GAMES
from cluesat.experiments.planning import new_plan, rounded_up
from cluesat.experiments.results import Results
from cluesat.experiments.simulation import USUAL_SEATS
from cluesat.model.arguments import AnyPath, Whole, whole
from cluesat.model.deck import Deck
from cluesat.players.roster import Entrant

MAX_ENTRANTS = 1000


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
    from cluesat.experiments.running import play_plan  # It loads numpy.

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
    return play_plan(replace(plan, league=True, deals=deals), entries, out, jobs, scheduler, progress)
