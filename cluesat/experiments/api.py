"""The public calls `bench`, `league` and `pettingzoo_env` are the ways into this package.

`bench` and `league` check their arguments, make a `Plan` of them, and pass it to `run.play_plan`. Modules that need
numpy or PettingZoo are imported inside the calls, so this one loads neither.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.experiments.entries import label_given_to, read_sweep, reader_entries, rival_entries, row_entries, varied
from cluesat.experiments.plan import MAX_GAMES, baseline_label, deals_for, given_rules, levels_to_read, new_plan
from cluesat.experiments.results import Progress, Results
from cluesat.extras import need
from cluesat.model.arguments import AnyPath, Whole, flag, whole
from cluesat.model.cards import Deck
from cluesat.notation.set_up import Dummies
from cluesat.players.builtin import FIVE_LEVELS
from cluesat.players.faults import fault_policy
from cluesat.players.simulate import USUAL_SEATS
from cluesat.players.specs import Entrant

if TYPE_CHECKING:
    from cluesat.experiments.environment import ClueEnv


MAX_ENTRANTS = 1000


def bench(
    levels: Entrant | Iterable[Entrant] | Mapping[str, Entrant] = FIVE_LEVELS,
    *,
    against: Entrant | Iterable[Entrant] | None = None,
    players: Whole | Iterable[Whole] | None = None,
    games: Whole = 200,
    seed: Whole = 1,
    edition: str | Deck | None = None,
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
    rules: AnyPath | None = None,
    board: bool = False,
    suspects: Iterable[str] = (),
    first: str = "scarlett",
    sweep: Mapping[str, Iterable[object]] | str | Iterable[str] | None = None,
    ablate: bool = False,
    inference: bool = False,
    inference_levels: str | RuleSet | Iterable[str | RuleSet] | None = None,
    until_clear: bool = False,
    baseline: Entrant | None = None,
    on_fault: str = "stop",
    move_seconds: float | None = None,
    out: AnyPath | None = None,
    jobs: Whole | None = None,
    scheduler: object = None,
    progress: Progress | Literal[False] | None = None,
) -> Results:
    """Play the same seeded deals for each player, and compare the players, as `cluesat bench` does.

    Args:
        levels: The players to compare, one for each row. A player is a spec such as "clauses", a `RuleSet`, or a
            subclass of `Player`. A mapping gives the rows names of your own.
        against: The rival or rivals in the other seats. Each deal is then played from every seat, and the main figure
            is the win rate. Without rivals, the row's player has every seat, and the main figure is the length of a
            game.
        players: The table size, dummies included, or several sizes. By default it is four, or that of `rules`.
        games: The games for each row and table size. With rivals, this is rounded up to whole deals.
        seed: The seed of the deals, the dice and the players' random choices.
        edition: The name of a published deck, or a `Deck`. By default it is "classic".
        questions, answering, dummies: House rules, as `State.new` takes them. Players and rivals sit only in the seats
            that take turns.
        rules: A game file whose header gives the deck and the rules, in place of the four arguments above.
        board: Whether to play on the board.
        suspects: On the board, each seat's suspect.
        first: On the board, the rule for who starts.
        sweep: Values to try for the players' parameters, such as `{"samples": [10, 30]}` or "samples=10,30". Each
            combination gets a row.
        ablate: Whether to add a row for each rule of a player, in which the player lacks that rule.
        inference: Whether to read each game again at every level of deduction, from every seat.
        inference_levels: The levels to read the games at. This turns `inference` on.
        until_clear: Whether to stop before `games`, once every difference is clear of 0. The intervals are then wider,
            and stay valid however often they are looked at.
        baseline: One of the rows, by its label or as it was given. The differences are then those from this row.
        on_fault: What an illegal move, an exception or a late reply does. It may "stop" the run, "forfeit" that
            player's game, or be replaced by a "random" move.
        move_seconds: The time that a player may take over one decision. By default there is no limit.
        out: A folder to keep the games and the report in. If it holds part of this experiment, the run resumes.
        jobs: The number of worker processes, by default one for each core.
        scheduler: A Dask scheduler's address, or a Dask cluster or client, whose workers play the games.
        progress: A function that is called with the games done and the total, or False for silence. By default, a run
            of over a minute prints the time left in a terminal or in Jupyter.

    Returns:
        The `Results`, with a row for each player and table size. The rows do not depend on the workers.

    Raises:
        InputError: An argument is invalid, the board or an expert does not cover a house rule, or `out` cannot be
            used or holds a different experiment.
        PlayerError: A player cannot be loaded, or has a fault while `on_fault` is "stop".
        ClueError: A worker or the scheduler was lost.

    >>> results = cluesat.bench(["basic", "clauses"], games=5, jobs=1)
    >>> [(row.player, row.games) for row in results.rows]
    [('basic', 5), ('clauses', 5)]
    >>> results.differences[0].turns < 0
    True
    """
    from cluesat.experiments.run import play_plan  # It loads numpy.

    given = given_rules(rules, edition, questions, answering, dummies)
    settings = read_sweep(sweep)
    ablate = flag(ablate, "ablate")
    rows, variants = varied(row_entries(levels), settings, ablate)
    rivals = rival_entries(against)
    levels_read = [] if inference_levels is None else levels_to_read(inference_levels, ablate)
    plan = new_plan(
        [row.label for row in rows],
        [rival.label for rival in rivals],
        players=(given.players or USUAL_SEATS) if players is None else players,
        games=games,
        seed=seed,
        rules=given,
        board=board,
        suspects=suspects,
        first=first,
        policy=fault_policy(on_fault, move_seconds),
    )
    plan = replace(
        plan,
        inference=flag(inference, "inference") or bool(levels_read),
        inference_levels=tuple(map(str, levels_read)),
        sweep=tuple(settings),
        ablate=ablate,
        variants=variants,
        until_clear=flag(until_clear, "until_clear"),
    )
    if baseline is not None:
        plan = replace(plan, baseline=baseline_label(plan, label_given_to(baseline, rows)))
    return play_plan(plan, rows + rivals, out, jobs, scheduler, progress, rules, reader_entries(levels_read))


def league(
    entrants: str | Iterable[Entrant] | Mapping[str, Entrant],
    *,
    players: Whole | None = None,
    games: Whole = 1000,
    seed: Whole = 1,
    edition: str | Deck | None = None,
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
    rules: AnyPath | None = None,
    board: bool = False,
    suspects: Iterable[str] = (),
    first: str = "scarlett",
    on_fault: str = "stop",
    move_seconds: float | None = None,
    out: AnyPath | None = None,
    jobs: Whole | None = None,
    scheduler: object = None,
    progress: Progress | Literal[False] | None = None,
) -> Results:
    """Rate many players by seating them together, as `cluesat league` does.

    Args:
        entrants: From 2 to 1,000 players, given as the `levels` of `bench` are.
        players: The table size, dummies included. By default it is that of `rules`, or else four, or less if the
            entrants and the dummies are fewer.
        games: The games in the whole league. This is rounded up to whole rounds, in each of which every entrant has
            every seat equally often.
        seed, edition, questions, answering, dummies, rules, board, suspects, first: As for `bench`.
        on_fault, move_seconds, out, jobs, scheduler, progress: As for `bench`.

    Returns:
        `Results` that have `ratings`, best first, in place of rows.

    Raises:
        InputError: An argument is invalid, the board or an expert does not cover a house rule, or `out` cannot be
            used or holds a different experiment.
        PlayerError: A player cannot be loaded, or has a fault while `on_fault` is "stop".
        ClueError: A worker or the scheduler was lost.

    >>> results = cluesat.league(["basic", "counting", "clauses"], games=9, jobs=1)
    >>> [rating.games for rating in results.ratings]
    [9, 9, 9]
    """
    from cluesat.experiments.run import play_plan  # It loads numpy.

    entries = row_entries(entrants, "entrants")
    if not 2 <= len(entries) <= MAX_ENTRANTS:
        raise InputError(f"a league has from 2 to {MAX_ENTRANTS:,} players, not {len(entries):,}", "entrants")
    given = given_rules(rules, edition, questions, answering, dummies)
    usual_size = given.players or min(USUAL_SEATS, len(entries) + len(given.dummies))
    size = usual_size if players is None else whole(players, "players")
    games = whole(games, "games", 1, MAX_GAMES)
    plan = new_plan(
        [entry.label for entry in entries],
        [],
        players=size,
        games=games,
        seed=seed,
        rules=given,
        board=board,
        suspects=suspects,
        first=first,
        policy=fault_policy(on_fault, move_seconds),
    )
    deals = deals_for(games, len(plan.by_size[size].seats), deals_a_round=len(entries))
    return play_plan(replace(plan, league=True, deals=(deals,)), entries, out, jobs, scheduler, progress, rules)


def pettingzoo_env(
    players: Whole = 4,
    board: bool = False,
    *,
    level: str | RuleSet = "perfect",
    opponents: Entrant | Iterable[Entrant | None] | Mapping[int, Entrant] | None = None,
    edition: str | Deck = "classic",
    render_mode: str | None = None,
) -> "ClueEnv":
    """Make a turn-based PettingZoo environment, in which each agent observes its own notebook.

    Args:
        players: The number of seats.
        board: Whether to play on the board.
        level: The level of deduction of the agents' notebooks.
        opponents: The computer players. Give one for every seat but the first, a list with a player or None for each
            seat, or a mapping from seats to players. The other seats are the agents.
        edition: The name of a published deck, or a `Deck` of suspects, weapons and rooms.
        render_mode: "ansi" to have `render` return the events as text, "human" to print them, or None.

    Returns:
        An AEC environment. Call its `reset` before the first step.

    Raises:
        InputError: An argument is invalid, the deck has other categories, or no seat is left for an agent.
        ClueError: The extra `pettingzoo` is not installed.

    >>> env = cluesat.pettingzoo_env(players=3, opponents="clauses")
    >>> env.reset(seed=1)
    >>> env.agents
    ['seat_1']
    >>> sorted(env.observe("seat_1"))
    ['action_mask', 'observation']
    """
    need("pettingzoo", "The environment")
    from cluesat.experiments.environment import ClueEnv

    return ClueEnv(players, board, level, opponents, edition, render_mode)
