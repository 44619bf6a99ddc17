"""The way from a game's events to all three cards of its envelope, with no step told twice."""

from cluesat.deduction.explain.proof import Prover, Refutation, trace
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.explain.steps import Step
from cluesat.deduction.facts import game_facts
from cluesat.deduction.grid import Grid, Inference, settled
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import own_reason
from cluesat.model.bits import singles
from cluesat.model.table import ENVELOPE
from cluesat.model.words import listed


def solution_lines(notebook: Notebook) -> list[Step]:
    """The notebook has its solution."""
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
        grid.mark(Inference(SEARCH, holds=answer, because=proof.because))
        grid.settle(functions)

    narrator = Narrator(game)
    lines: list[Step] = []
    for step in trace(grid.steps, answers)[0]:
        if step.rule is SEARCH:
            lines += [*narrator.refutation(proofs[step.holds]), (0, f"So {narrator.claim(step.holds, 0)}.")]
        else:
            lines.append((0, f"{narrator.step(step)}."))
    return [*lines, (0, f"The envelope holds {listed(envelope)}.")]


def _own_steps(notebook: Notebook) -> list[Inference]:
    layout = notebook.view.layout
    reasons = {rule.label: own_reason(rule.label, notebook.rules) for rule in notebook.rules.own}
    steps = []
    for mark in notebook.marks:
        if mark.rule in reasons:
            cell = layout.at(mark.place, [mark.card])
            holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
            steps.append(Inference(reasons[mark.rule], holds, lacks))
    return steps


def _easiest_answer(grid: Grid, answers: int) -> tuple[int, Refutation]:
    """Of those that the rules leave open, the one whose absence fails soonest."""
    proofs = {cell: Prover().refute(grid, Inference(SEARCH, lacks=cell)) for cell in singles(answers & grid.unknown)}
    return min(proofs.items(), key=lambda found: _length(found[1]))


def _length(proof: Refutation) -> int:
    return 1 + len(proof.chain) + sum(map(_length, proof.cases))
