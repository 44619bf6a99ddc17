"""The reasons for a mark, for an impossible claim, and for the solution.

A reason is found afresh. `why` and `why_not` shrink the events to a minimal core, settle a grid on those alone, and
trace the steps that lead to the mark. What the rules cannot reach is proved by refutation, in `proofs.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import or_

from cluesat.deduction.backbone import Backbone
from cluesat.deduction.contradictions import Core, check_fits, core_of, fitting_deal
from cluesat.deduction.engine import Mark, Value
from cluesat.deduction.facts import NEVER, Condition, Facts, game_facts
from cluesat.deduction.grid import Derivation, Grid, settled
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import SEARCH, Level
from cluesat.deduction.narrate import MAY_BE_SPARE, TOO_MANY_CASES, Narrator, Step, Steps
from cluesat.deduction.notebook import Notebook, perfected, snapshot
from cluesat.deduction.proofs import MOST_SPLITS, Prover, Refutation, trace
from cluesat.deduction.rule_sets import CLAUSES, PERFECT, RuleSet, own_reason, rule_set, up_to
from cluesat.model.cards import ENVELOPE, lowest, singles
from cluesat.model.events import Game
from cluesat.model.limits import Budget, OverBudget, TooHard, one_budget, top_up
from cluesat.model.words import listed
from cluesat.notation.checks import scene_of
from cluesat.notation.lines import write_query
from cluesat.notation.query import Claim, claim_from

# The reason for a cell


ANY_EVENT_MAY_COUNT = "A rule of your own had a part in this. It may have read any event so far."


@dataclass(frozen=True)
class Explanation(Steps):
    """Why a cell has its mark, or why it has none."""

    card: str
    place: str
    mark: Value
    """The cell's value."""
    level: Level | None
    """The lowest level that has the mark by `turn`."""
    turn: int | None
    """The first event after which the notebook has the mark."""
    events: list[int]
    """The events that are enough for that level to make the mark. The set-up is always assumed.

    None can be left out, unless the first step says so.
    """
    steps: list[str]
    """The reason, a sentence a step."""
    depths: list[int] = field(repr=False)
    """How far each step is nested in suppositions and cases."""
    premises: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """The other marked cells that the steps rest on."""
    deals: list[dict[str, str]] = field(default_factory=list, repr=False)
    """For a cell that nothing settles, a fitting deal that holds it and one that does not."""


def why(notebook: Notebook, card: str, place: str) -> Explanation:
    """Explain why one cell has its mark, or why it has none, by the notebook's own rules.

    Args:
        notebook: The notebook that has the cell.
        card: The cell's card.
        place: The cell's player or pile, or "envelope".

    Returns:
        An `Explanation`, which prints as sentences.

    Raises:
        InputError: The game has no such card or place.
        Contradiction: No deal fits the game.
        TooHard: The reason would take more work than is allowed.

    >>> print(cluesat.why(cluesat.load("examples/friday.clue"), "Wrench", "Cat"))
    In event 1, Cat showed Wrench.
    """
    notebook = snapshot(notebook)
    mark = notebook[card, place]
    cell = layout_of(notebook.game.table).at(mark.place, [mark.card])
    with one_budget() as budget:
        if notebook.rules != PERFECT:
            check_fits(notebook.game)
            top_up(budget)
        try:
            explain = _why_unknown if mark.value == "unknown" else _why_marked
            return explain(notebook, mark, cell, budget)
        except OverBudget:
            raise TooHard(
                "the clues are too tangled to give the reason for this cell. Choose level counting, or an earlier event"
            ) from None


def _why_marked(notebook: Notebook, mark: Mark, cell: int, budget: Budget) -> Explanation:
    game = notebook.game
    layout = layout_of(game.table)
    holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
    set_up, *events = game_facts(replace(game, events=game.events[: mark.turn]), layout)
    follows = partial(_follows, layout, budget, set_up, holds, lacks)
    built_in = notebook.rules.built_in
    if notebook.rules.own and not (mark.rule in built_in.labels and follows(built_in, events)):
        return _why_by_own_rule(notebook, mark)
    easiest_first = (up_to(built_in, level) for level in Level)
    rules = next(rules for rules in easiest_first if rules == built_in or follows(rules, events))
    core = core_of(events, partial(follows, rules))

    top_up(budget)
    grid = settled(layout, [set_up, *core.events], rules.functions, budget)
    proof = Prover().refute(grid, Derivation(SEARCH, lacks, holds)) if cell & grid.unknown else None
    chain, _ = trace(grid.steps, proof.because if proof else cell)
    if not core.minimal and not proof:
        used = {number for step in chain for number in step.events}
        excused = reduce(or_, (facts.excused for facts in core.events if facts.event in used), 0)
        core = Core([facts for facts in core.events if facts.event in used or facts.leaves & excused], minimal=False)
    narrator = Narrator(game)
    told = [] if core.minimal else [(0, MAY_BE_SPARE)]
    told += [(0, f"{narrator.step(step)}.") for step in chain]
    if proof:
        told += [*narrator.refutation(proof), (0, f"So {narrator.claim(holds, lacks)}.")]
    return Explanation(
        mark.card,
        mark.place,
        mark.value,
        rules.level,
        mark.turn,
        events=[facts.event for facts in core.events],
        steps=[step for _, step in told],
        depths=[depth for depth, _ in told],
        premises=layout.names(sum(step.holds | step.lacks for step in chain) & ~cell),
    )


def _why_by_own_rule(notebook: Notebook, mark: Mark) -> Explanation:
    """Explain a mark by the steps that the notebook took, since a user's rule cannot say what it used."""
    needed = {(mark.card, mark.place)}
    chain: list[Mark] = []
    for earlier in reversed(notebook.marks):
        if (earlier.card, earlier.place) in needed:
            chain.insert(0, earlier)
            needed.update(() if earlier.rule == SEARCH.label else earlier.premises)
    narrator = Narrator(notebook.game)
    steps = [ANY_EVENT_MAY_COUNT, *(f"{narrator.last_step(one)}." for one in chain)]
    events = list(range(1, (mark.turn or 0) + 1))
    premises = [(one.card, one.place) for one in chain[:-1]]
    return Explanation(
        mark.card, mark.place, mark.value, mark.level, mark.turn, events, steps, [0] * len(steps), premises
    )


def _follows(
    layout: Layout, budget: Budget, set_up: Facts, holds: int, lacks: int, rules: RuleSet, events: list[Facts]
) -> bool:
    if rules.level is Level.PERFECT:
        return not fitting_deal(layout, [set_up, *events, Facts(0, lacks, holds)], budget)
    return not settled(layout, [set_up, *events], rules.functions, budget).unknown & (holds | lacks)


def _why_unknown(notebook: Notebook, mark: Mark, cell: int, budget: Budget) -> Explanation:
    unknown = partial(Explanation, mark.card, mark.place, "unknown", None, None, [])
    not_settled = f"The rules of level {notebook.rules} do not settle this cell."
    try:
        view = perfected(notebook).view
    except TooHard:
        return unknown([not_settled, "To find out whether level perfect does would take too long."], [0, 0])
    top_up(budget)
    layout = view.layout
    narrator = Narrator(notebook.game)
    set_up, *events = game_facts(notebook.game, layout)
    if not cell & view.unknown:
        holds, lacks = cell & view.yes, cell & view.no
        follows = partial(_follows, layout, budget, set_up, holds, lacks)
        level = next(level for level in Level if level is Level.PERFECT or follows(rule_set(level), events))
        steps = [
            not_settled,
            f"Level {level} does: {narrator.claim(holds, lacks)}. Ask at that level for the reason.",
        ]
        return unknown(steps, [0, 0])
    grid = settled(layout, [set_up, *events, Facts(0, view.yes, view.no)], (), budget)
    backbone = Backbone(layout)
    first = backbone.find(grid, cell, cell)
    elsewhere = layout.row(cell) & view.unknown & ~cell
    second = backbone.find(grid, lowest(elsewhere, 1), first & ~cell)
    told = [(0, "Nothing settles this cell: both of these deals fit every event.")]
    for deal, which in ((first, "one"), (second, "the other")):
        told.append((0, f"In {which}, {narrator.claim(cell & deal, cell & ~deal)}:"))
        told += [(1, hand) for hand in narrator.hands(deal)]
    deals = [dict(layout.names(deal)) for deal in (first, second)]
    return unknown([step for _, step in told], [depth for depth, _ in told], [], deals)


# The reason why a claim is impossible


NEVER_TRUE = "It denies an event that says nothing about any card, or needs a show that no player could have made."


@dataclass(frozen=True)
class Disproof(Steps):
    """Why a claim is impossible. If it is `possible` after all, the steps give a deal in which it is true."""

    claim: str
    """The claim in words."""
    possible: bool
    events: list[int]
    """The events that are enough to rule it out. None can be left out, unless the first step says so."""
    steps: list[str]
    """The reason, a sentence a step."""
    depths: list[int] = field(repr=False)
    """How deep each step is indented."""


def why_not(notebook: Notebook, claim: Claim) -> Disproof:
    """Explain why no fitting deal makes a claim true. To learn why a claim is proved, ask about `~claim`.

    Args:
        notebook: The notebook. Its level makes no difference.
        claim: A line of text, an event, or events combined with `&`, `|` and `~`.

    Returns:
        A `Disproof`. If the claim is possible after all, its steps give a deal in which it is true.

    Raises:
        InputError: The claim cannot be read.
        TooHard: The reason would take more work than is allowed.

    >>> cluesat.why_not(cluesat.load("examples/friday.clue"), "Bob has Wrench").events
    [1]
    """
    notebook = perfected(notebook)
    game = notebook.game
    query = claim_from(claim, scene_of(game))
    words = write_query(query, game.table)
    condition = notebook.condition_for(query)
    events: list[int] = []
    with one_budget() as budget:
        if deal := notebook.deal_meeting(condition):
            lines = [(0, "Nothing rules it out: it is true in this deal, which fits every event.")]
            lines += [(1, hand) for hand in Narrator(game).hands(deal)]
        else:
            try:
                events, lines = _disproof(game, condition, budget)
            except OverBudget:
                raise TooHard("the claim is impossible, but the reason is too tangled to give") from None
            lines.append((0, f"So this cannot be true: {words}."))
    steps = [step for _, step in lines]
    return Disproof(words, bool(deal), events, steps, [depth for depth, _ in lines])


def _disproof(game: Game, condition: Condition, budget: Budget) -> tuple[list[int], list[Step]]:
    if condition == NEVER:
        return [], [(0, NEVER_TRUE)]
    layout = layout_of(game.table)
    set_up, *events = game_facts(game, layout)
    core = core_of(events, lambda some: not fitting_deal(layout, [set_up, *some], budget, condition))
    top_up(budget)
    grid = settled(layout, [set_up, *core.events], CLAUSES.functions, budget)
    narrator = Narrator(game)
    cases = _Cases(grid, narrator)
    start = condition if condition.needs_all else Condition(True, parts=(condition,))
    refutation = list(cases.refuted(start, label=""))
    chain, _ = trace(grid.steps, cases.marks_used)
    lines = [] if core.minimal else [(0, MAY_BE_SPARE)]
    lines += [(0, f"{narrator.step(step)}.") for step in chain]
    return [facts.event for facts in core.events], [*lines, *refutation]


class _Cases:
    """A splitter of a claim into cases, each of which is a supposition about cells that fails by itself."""

    def __init__(self, grid: Grid, narrator: Narrator) -> None:
        self._grid = grid
        self._narrator = narrator
        self._backbone = Backbone(grid.layout)
        self._prover = Prover()
        self._splits = 0
        self.marks_used = 0

    def refuted(self, case: Condition, label: str) -> Iterator[Step]:
        """Refute `case`, which is a conjunction."""
        grid = self._grid
        claim = self._narrator.claim
        depth = label.count(".") + bool(label)
        _, holds, lacks, choices = case
        opening = f"Case {label}: {claim(holds, lacks)}." if label else f"Suppose that {claim(holds, lacks)}."
        if both := holds & lacks:
            yield from [
                (depth, opening),
                (depth + 1, f"It cannot be both so and not so that {claim(both & -both, 0)}."),
            ]
        elif against := (holds & grid.no) | (lacks & grid.yes):
            cell = against & -against
            self.marks_used |= cell
            yield from [
                (depth, opening),
                (depth + 1, f"But {claim(cell & grid.yes, cell & grid.no)}, so that cannot be."),
            ]
        elif deal := self._backbone.deal_meeting(grid, Condition(True, holds, lacks)):
            unmet = min((choice for choice in choices if not choice.is_met_by(deal)), key=_ways_to_meet)
            if holds | lacks:
                yield depth, opening
            elif label:
                yield depth, f"Case {label} has cases of its own."
            yield from self._split(case, unmet, label, depth + bool(holds | lacks or label))
        else:
            proof = self._prover.refute(grid, Derivation(SEARCH, holds & grid.unknown, lacks & grid.unknown))
            self.marks_used |= proof.because
            yield from self._narrator.refutation(proof, label)

    def _split(self, case: Condition, choice: Condition, label: str, depth: int) -> Iterator[Step]:
        ways = list(choice.ways())
        self._splits += len(ways)
        if self._splits > MOST_SPLITS + len(ways):
            yield depth, TOO_MANY_CASES
            return
        yield (
            depth,
            f"The claim {'also ' if case.holds | case.lacks else ''}needs one of {len(ways):,} things. Take each case.",
        )
        others = tuple(other for other in case.parts if other is not choice)
        for number, way in enumerate(ways, 1):
            narrower = Condition(True, case.holds | way.holds, case.lacks | way.lacks, way.parts + others)
            yield from self.refuted(narrower, f"{label}.{number}" if label else str(number))


def _ways_to_meet(choice: Condition) -> int:
    return choice.holds.bit_count() + choice.lacks.bit_count() + len(choice.parts)


# The reason for the solution


def solution_lines(notebook: Notebook) -> list[Step]:
    """List the steps from the events to all the cards of the envelope, each told once. It must be solved."""
    envelope = notebook.solution
    assert envelope
    game = notebook.game
    layout = layout_of(game.table)
    functions = notebook.rules.functions
    answers = layout.at(ENVELOPE, envelope)
    grid = settled(layout, game_facts(game, layout), functions)
    for step in _own_steps(notebook):
        grid.mark(step)
        grid.settle(functions)
    proofs: dict[int, Refutation] = {}
    while answers & grid.unknown:
        answer, proof = _easiest_answer(grid, answers)
        proofs[answer] = proof
        grid.mark(Derivation(SEARCH, holds=answer, because=proof.because))
        grid.settle(functions)

    narrator = Narrator(game)
    lines: list[Step] = []
    for step in trace(grid.steps, answers)[0]:
        if step.rule is SEARCH:
            lines += [*narrator.refutation(proofs[step.holds]), (0, f"So {narrator.claim(step.holds, 0)}.")]
        else:
            lines.append((0, f"{narrator.step(step)}."))
    return [*lines, (0, f"The envelope holds {listed(envelope)}.")]


def _own_steps(notebook: Notebook) -> list[Derivation]:
    layout = notebook.view.layout
    reasons = {rule.label: own_reason(rule.label, notebook.rules) for rule in notebook.rules.own}
    steps = []
    for mark in notebook.marks:
        if mark.rule in reasons:
            cell = layout.at(mark.place, [mark.card])
            holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
            steps.append(Derivation(reasons[mark.rule], holds, lacks))
    return steps


def _easiest_answer(grid: Grid, answers: int) -> tuple[int, Refutation]:
    """Return the open card of the solution whose absence has the shortest refutation, and that refutation."""
    proofs = {cell: Prover().refute(grid, Derivation(SEARCH, lacks=cell)) for cell in singles(answers & grid.unknown)}
    return min(proofs.items(), key=lambda found: _length(found[1]))


def _length(proof: Refutation) -> int:
    return 1 + len(proof.chain) + sum(map(_length, proof.cases))
