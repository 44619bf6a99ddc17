"""Compare players on the same deals."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from cluesat.deduction.rule_sets import RuleSet
from cluesat.experiments.entries import reader_entries, rival_entries, row_entries
from cluesat.experiments.pace import Progress
from cluesat.experiments.planning import levels_to_read, new_plan
from cluesat.experiments.results import Results
from cluesat.experiments.variants import read_sweep, varied
from cluesat.model.arguments import AnyPath, Whole, flag
from cluesat.model.deck import Deck
from cluesat.players.built_in import FIVE_LEVELS
from cluesat.players.roster import Entrant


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
    from cluesat.experiments.running import play_plan  # It loads numpy.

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
