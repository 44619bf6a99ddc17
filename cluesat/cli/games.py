"""The commands about a single game: `solve`, `odds`, `why`, `suggest`, `query`, `export` and `puzzle`.

Each calls the library once, and prints the answer as a screen or as JSON. A command's docstring is its help. Commands
import the library when they run, which keeps `--help` quick.
"""

import os
import stat
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from cluesat.cli.io import note, note_saved, open_notebook, players_aside, print_json, show, show_tables, spinner_hidden
from cluesat.cli.options import PUZZLE_LEVEL, AsJson, EditionUnlessRules, File, LevelName, Rules, Seed, TableSize, Turn
from cluesat.errors import InputError

if TYPE_CHECKING:
    from cluesat.model.events import Game
    from cluesat.notation.names import Lexicon


def solve(file: File, level: LevelName = "perfect", turn: Turn = None, as_json: AsJson = False) -> None:
    """Show the notebook of a game: all that is proved.

    Example: cluesat solve examples/friday.clue --level clauses --turn 5
    """
    notebook = open_notebook(file, level, turn)
    if as_json:
        grid = {card: {p: notebook[card, p].value for p in notebook.places} for card in notebook.deck.cards}
        clues = [asdict(clue) for clue in notebook.clues]
        print_json({"level": str(notebook.rules), "grid": grid, "solution": notebook.solution, "clues": clues})
    else:
        from cluesat.apps.sheet import sheet_of
        from cluesat.display.grid import notebook_screen

        show(lambda look: notebook_screen(sheet_of(notebook), look))


def odds(file: File, turn: Turn = None, as_json: AsJson = False) -> None:
    """Show the chance of every cell and every envelope.

    Example: cluesat odds examples/friday.clue
    """
    from cluesat.apps.sheet import chances_of
    from cluesat.counting.odds import Odds
    from cluesat.display.grid import odds_screen

    found = Odds(open_notebook(file, turn=turn))
    if as_json:
        print_json(found.to_dict())
    else:
        show(lambda look: odds_screen(chances_of(found), look))


def why(
    file: File,
    card: Annotated[str, typer.Argument(metavar="CARD", help="The row.")],
    place: Annotated[str, typer.Argument(metavar="PLACE", help="The column: a player, a pile or envelope.")],
    level: LevelName = "perfect",
    turn: Turn = None,
    as_json: AsJson = False,
    full: Annotated[bool, typer.Option("--full", help="Print every step of a long reason, not its outline.")] = False,
) -> None:
    """Give the reason for a mark, step by step.

    Example: cluesat why examples/two-clues.clue Green envelope
    """
    from cluesat.apps.sheet import reason_for
    from cluesat.display.terminal import reason_screen
    from cluesat.model.limits import one_budget
    from cluesat.notation.names import names_of

    with one_budget():
        notebook = open_notebook(file, level, turn)
        names = names_of(notebook.game.table)
        reason = reason_for(notebook, names.cards.find_typed(card), names.places.find_typed(place))
    if as_json:
        print_json(reason.explanation.to_dict())
    else:
        show(lambda look: reason_screen(reason, full))


def suggest(
    file: File,
    room: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The room that you must name, or several to choose from.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="SPOT", help="The room or square where you stand, to be told where to go.")
    ] = None,
    roll: Annotated[int | None, typer.Option(metavar="N", help="The total of your dice, once you have rolled.")] = None,
    blocked: Annotated[list[str] | None, typer.Option(metavar="SQUARES", help="Other tokens' squares.")] = None,
    summoned: Annotated[
        bool, typer.Option("--summoned", help="A suggestion has just moved you to where you stand.")
    ] = False,
    top: Annotated[int, typer.Option(metavar="N", help="How many questions to list.")] = 5,
    no_beliefs: Annotated[bool, typer.Option("--no-beliefs", help="Give only the ranking by the odds.")] = False,
    seed: Seed = 1,
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Advise on what to ask next, and where to go.

    Example: cluesat suggest examples/friday.clue --room Library
    """
    import cluesat
    from cluesat.display.advice import advice_tables
    from cluesat.model.arguments import name_list
    from cluesat.notation.board import typed_spot
    from cluesat.notation.names import room_lexicon

    notebook = open_notebook(file, turn=turn)
    rooms = [found for typed in room or () for found in _rooms_typed(typed, room_lexicon(notebook.deck))] or None
    at = at and typed_spot(at)
    tokens = [typed_spot(spot) for spot in name_list(",".join(blocked or ()), "blocked")]
    where: dict[str, Any] = {"at": at, "roll": roll, "blocked": tokens, "summoned": summoned}
    advice = cluesat.suggest(notebook, rooms, seed=seed, top=top, beliefs=not no_beliefs, **where)
    if as_json:
        print_json(advice.to_dict())
    else:
        show_tables(advice_tables(advice))


def _rooms_typed(typed: str, rooms: "Lexicon") -> list[str]:
    """Read one room, or several with commas between them. A room's own name may have a comma."""
    return [rooms.find_typed(name.strip()) for name in ([typed] if rooms.whole(typed) else typed.split(","))]


def query(
    file: File,
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="Events joined by and, or and not, with brackets.")],
    given: Annotated[
        str | None, typer.Option(metavar="CLAIM", help="Look only at the deals in which this is true.")
    ] = None,
    why: Annotated[
        bool, typer.Option("--why", help="Say why it is impossible or proved, or else show a deal.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="As --why, with every step of a long reason.")] = False,
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a claim is possible or proved, and its chance.

    Example: cluesat query examples/friday.clue "Bob has Green and not Cat has Kitchen"
    """
    from cluesat.apps.claims import finding_of
    from cluesat.display.terminal import finding_screen
    from cluesat.model.limits import one_budget

    with one_budget():
        finding = finding_of(open_notebook(file, turn=turn), claim, given, with_reason=why or full)
    if as_json:
        print_json(finding.to_dict())
    else:
        show(lambda look: finding_screen(finding, full))


class Form(StrEnum):
    JSON = "json"
    CLUE = "clue"
    DIMACS = "dimacs"
    HTML = "html"


def export(
    file: File,
    to: Annotated[Form, typer.Option(case_sensitive=False, help="The form to write.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to write it; - is standard output.")] = "-",
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Convert a game to another form, or to a page to click on.

    Example: cluesat export examples/friday.clue --to dimacs --out friday.cnf
    """
    from cluesat.notation.storage import check_ending, check_size, encoded, save_file, source_of

    is_game = to in (Form.CLUE, Form.JSON)
    if not is_game and _is_own_input(file, out):
        where = "standard output" if out == "-" else source_of(out)
        raise InputError(f"{where}: not saved, as that is the game being read, and {to} would destroy it")
    check_ending(out, to)
    text = _written(open_notebook(file, "basic", turn).game, to)
    if out != "-":
        if is_game:
            check_size(text, out)
        backup = save_file(out, text)
        note_saved(source_of(out), backup)
    if as_json and to is not Form.JSON:
        print_json({"to": to, "text": text})
    elif as_json or out == "-":
        with spinner_hidden():
            sys.stdout.buffer.write(encoded(text))
            sys.stdout.buffer.flush()


def _is_own_input(file: str, out: str) -> bool:
    """Tell whether `out` is the regular file that is being read, by any path, link or redirection."""
    try:
        read = _identity(file, sys.stdin)
        written = _identity(out, sys.stdout)
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(read.st_mode) and os.path.samestat(read, written)


def _identity(path: str, stream: TextIO) -> os.stat_result:
    return os.fstat(stream.fileno()) if path == "-" else Path(path).stat()


def _written(game: "Game", form: Form) -> str:
    if form is Form.HTML:
        from cluesat.display.web import explorer_page

        return explorer_page(game)
    from cluesat.deduction.dimacs import write_dimacs
    from cluesat.notation.json_file import write_json
    from cluesat.notation.text_file import write_text

    return {Form.JSON: write_json, Form.CLUE: write_text, Form.DIMACS: write_dimacs}[form](game)


def puzzle(
    level: Annotated[str | None, PUZZLE_LEVEL] = None,
    rule: Annotated[
        str | None, typer.Option("--rule", metavar="RULE", help="A rule without which it cannot be solved.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many puzzles.")] = 3,
    seed: Seed = 1,
    players: TableSize = None,
    edition: EditionUnlessRules = None,
    rules: Rules = None,
    answers: Annotated[bool, typer.Option("--answers", help="Print the worked answers too.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write a game file for each here, and a sheet to print.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make puzzles that need exactly one level or rule.

    Example: cluesat puzzle --level clauses --rule clues-fill-hand --count 2
    """
    from cluesat.apps.puzzles import SHEET, puzzles
    from cluesat.display.terminal import puzzles_screen
    from cluesat.experiments.plan import given_rules
    from cluesat.model.words import counted
    from cluesat.notation.storage import source_of

    given = given_rules(rules, edition)
    with players_aside():
        found = puzzles(level, count, seed, rule=rule, **given.table_arguments(players))
    if out is not None:
        found.save(out)
        note(f"Saved {counted(len(found), 'game file')} and the sheet {SHEET} in {source_of(out)}")
    if as_json:
        print_json(found.to_dict())
    elif answers or out is None:
        show(lambda look: puzzles_screen(found, answers))
