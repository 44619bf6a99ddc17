"""Play an experiment."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from cluesat.errors import ClueError, InputError
from cluesat.experiments.batches import play_all
from cluesat.experiments.cluster import dask_pool
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Software, software_of
from cluesat.experiments.match import Match
from cluesat.experiments.plan import Plan, new_plan
from cluesat.experiments.records import Record
from cluesat.experiments.results import Results, Tally
from cluesat.experiments.stored import write_tables
from cluesat.experiments.workers import Pool, local_pool
from cluesat.model.words import quoted
from cluesat.notation.files import FilePath, source_of
from cluesat.players.built_in import FIVE_LEVELS
from cluesat.players.player import Maker
from cluesat.players.roster import Entrant, find_player, listed_players, player_name

Progress = Callable[[int, int], None]


def bench(
    levels: Entrant | Sequence[Entrant] | Mapping[str, Entrant] = FIVE_LEVELS,
    *,
    against: Entrant | None = None,
    players: int = 4,
    games: int = 200,
    seed: int = 1,
    edition: str = "classic",
    board: bool = False,
    suspects: Sequence[str] = (),
    first: str = "scarlett",
    inference: bool = False,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Play the same seeded deals for each player, and compare them. The arguments are those of `cluesat bench`.

    A player is a name or a subclass of `Player`; a mapping gives the rows names of your own. `progress` is told
    how many games are done, and of how many.
    """
    rows = _labelled(levels)
    rivals = [] if against is None else _labelled([against])
    makers = _makers(rows + rivals)
    plan = new_plan(
        list(dict(rows)),
        against=None if against is None else player_name(against),
        players=players,
        games=games,
        seed=seed,
        edition=edition,
        inference=inference,
        board=board,
        suspects=suspects,
        first=first,
    )
    run = _Run(plan, progress)
    match = Match(plan, makers, transcripts=out is not None)
    with local_pool(jobs) if scheduler is None else dask_pool(scheduler) as pool:
        if not pool.here:
            match = match.packed(with_source=scheduler is not None)
        if out is None:
            return run.play(match, pool)
        return run.play_into(Folder(out), software_of(makers), match, pool)


def _labelled(players: Entrant | Sequence[Entrant] | Mapping[str, Entrant]) -> list[tuple[str, Entrant]]:
    if isinstance(players, Mapping):
        return [(str(label), player) for label, player in players.items()]
    return [(player_name(player), player) for player in listed_players(players)]


def _makers(labelled: list[tuple[str, Entrant]]) -> dict[str, Maker]:
    makers: dict[str, Maker] = {}
    for label, player in labelled:
        maker = find_player(player)
        if makers.setdefault(label, maker) is not maker:
            raise InputError(f"two different players are called {quoted(label)}. Name them, as in {{'bold': player}}")
    return makers


class _Run:
    """The games of a plan that are done, and their tally."""

    def __init__(self, plan: Plan, progress: Progress | None) -> None:
        self.plan = plan
        self.tally = Tally(plan)
        self.done = 0
        self._progress = progress
        self._played = bytearray(plan.total // 8 + 1)  # A bit a game, so that a long run needs little memory.

    def play(self, match: Match, pool: Pool) -> Results:
        for record in play_all(match, self._missing(), pool):
            self._take(record)
        return self.tally.results()

    def play_into(self, folder: Folder, software: Software, match: Match, pool: Pool) -> Results:
        """Start or resume in a folder, which keeps each game as it ends."""
        with folder.opened(self.plan, software, self._take) as save:
            try:
                for record in play_all(match, self._missing(), pool):
                    save(record)
                    self._take(record)
            except ClueError as error:
                kept = f"{self.done:,} of {self.plan.total:,} games are kept in {source_of(folder.path)}"
                error.args = (f"{error}\n{kept}, and the same command resumes",)
                raise
            return write_tables(folder, self.tally)

    def _take(self, record: Record) -> None:
        self.tally.add(record)
        byte, bit = divmod(record.game, 8)
        self._played[byte] |= 1 << bit
        self.done += 1
        if self._progress:
            self._progress(self.done, self.plan.total)

    def _missing(self) -> Iterator[int]:
        for game in range(1, self.plan.total + 1):
            byte, bit = divmod(game, 8)
            if not self._played[byte] & (1 << bit):
                yield game
