"""The commands that test a reasoner that reads text: `exam` and `grade`.

A command's docstring is its help. Commands import the library when they run, which keeps `--help` quick.
"""

import sys
from collections import Counter
from typing import Annotated

import typer

from cluesat.cli.io import note, print_json, show_tables, spinner_hidden
from cluesat.cli.options import AsJson, EditionUnlessRules, Rules, Seed, TableSize
from cluesat.errors import InputError
from cluesat.model.words import counted, listed

PICTURES = (".png", ".svg", ".pdf")


def exam(
    count: Annotated[int, typer.Option(metavar="N", help="How many questions.")] = 100,
    seed: Seed = 1,
    players: TableSize = None,
    edition: EditionUnlessRules = None,
    rules: Rules = None,
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to write it; - is standard output.")] = "-",
) -> None:
    """Write questions for a language model, as JSON Lines.

    Example: cluesat exam --count 100 --seed 1 --out exam.jsonl
    """
    from cluesat.apps import exam as exams
    from cluesat.experiments.plan import given_rules
    from cluesat.notation.storage import check_writable, source_of

    if out != "-":
        check_writable(out)
    questions = exams.exam(count, seed, **given_rules(rules, edition).table_arguments(players))
    if out == "-":
        with spinner_hidden():
            sys.stdout.write(questions.json_lines())
        return
    backup = questions.save(out)
    levels = Counter(question.level for question in questions)
    shares = listed(f"{levels[level]:,} {level}" for level in exams.LEVELS)
    kept = f" The file that was there is kept as {source_of(backup)}" if backup else ""
    note(f"Saved {counted(len(questions), 'question')} in {source_of(out)}: {shares}.{kept}")


def grade(
    exam: Annotated[str, typer.Argument(metavar="EXAM", help="The file that cluesat exam wrote.")],
    answers: Annotated[str, typer.Argument(metavar="ANSWERS", help="JSON Lines of {id, reply}; - is standard input.")],
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help=f"Draw the score in a {listed(PICTURES, 'or')} file too.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score the replies to an exam, level by level.

    Example: cluesat grade exam.jsonl answers.jsonl --plot score.png
    """
    from cluesat.apps import grading
    from cluesat.display.comparison import grade_table
    from cluesat.notation.storage import drafted, saving, source_of

    if exam == answers == "-":
        raise InputError("only one of EXAM and ANSWERS can be standard input")
    if plot is not None and not plot.lower().endswith(PICTURES):
        raise InputError(f"{source_of(plot)}: a plot's name ends in {listed(PICTURES, 'or')}")
    result = grading.grade(exam, answers)
    if plot is not None:
        from cluesat.display.plots import grade_chart

        with saving(plot), drafted(plot) as file:
            grade_chart(result).figure().savefig(file, format=plot.lower().rpartition(".")[2], dpi=150)
        note(f"Saved {source_of(plot)}")
    if as_json:
        print_json(result.to_dict())
    else:
        show_tables([grade_table(result)])
