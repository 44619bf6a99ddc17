"""The questions that start a new game: at a real table, or for practice."""

import os
import re
from pathlib import Path
from typing import Any

from cluesat.apps.practice.file import SetUp
from cluesat.apps.practice.game import Practice
from cluesat.cli.common import console
from cluesat.cli.prompting import Prompter
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import ClueError, InputError
from cluesat.model.game import Game
from cluesat.model.table import Table
from cluesat.model.words import listed
from cluesat.notation.editions import editions
from cluesat.notation.names import names_of
from cluesat.notation.text import header_line, read_header, read_table
from cluesat.notation.tokens import written
from cluesat.players.roster import built_in_names

PRACTICE_QUESTIONS = {
    "suspect": "Your suspect [Scarlett]: ",
    "against": "One to five opponents [clauses, clauses, clauses]: ",
    "level": "Your notebook's level: basic, counting, clauses or perfect [perfect]: ",
}


def ask_set_up(prompter: Prompter) -> Game:
    """Each answer is one line of the file's header. Header lines themselves, such as `piles: Table 4`, work too."""
    console().print("A new game. Enter takes the answer in brackets, and Tab completes names.")
    header: dict[str, str] = {}
    pending = ["players", "edition", "piles", "hands", "me", "hand"]
    while True:
        table = read_table(header) if "players" in header else None
        if pending[0] == "piles" and table and len(table.players) > 2:
            pending.pop(0)
        answer = prompter.ask(*_question(pending[0], table))
        if answer.lower() == "quit":
            raise EOFError
        try:
            name, value = header_line(answer) or (pending[0], answer)
            if table and name == "hands" and value.strip() == "?":
                value = ", ".join("?" * len(table.players))
            tried = header | {name: value} if value else header
            table = read_table(tried) if "players" in tried or name == "players" else None
            if table and name == "me" and value:
                tried["me"] = written(names_of(table).players.find(value.strip(' "')))
            elif name in ("me", "hand"):
                check_fits(game := read_header(tried))
                return game
        except ClueError as error:
            prompter.refuse(error)
            prompter.draft = answer
            if getattr(error, "field", "") == "size":
                pending, prompter.draft = ["hands", "hand"], ""
                console().print("Correct the hand sizes, or press Enter to keep them.")
            continue
        header, pending = tried, [question for question in pending if question != name]


def _question(name: str, table: Table | None) -> tuple[str, list[str]]:
    """The prompt, and the words that Tab completes."""
    if table is None:
        return "Players, clockwise: ", []
    sizes = ", ".join("?" if size is None else str(size) for size in table.sizes)
    return {
        "edition": ("Edition [classic]: ", list(editions())),
        "piles": ("Face-down cards, as in Table 4 [none]: ", []),
        "hands": (f"Their hand sizes, ? if not known [{sizes}]: ", []),
        "me": ("Which one are you [a spectator]: ", [written(player) for player in table.players]),
        "hand": ("Your cards: ", [written(card) for card in table.deck.cards]),
    }[name]


def open_practice(file: str | None, choices: dict[str, Any], prompter: Prompter) -> tuple[Practice, str]:
    """With no file, the newest game in this folder goes on, unless it is over or another set-up is asked for."""
    if file == "-":
        raise InputError("practice saves after every action, so it needs the name of a file")
    chosen = any(value is not None for value in choices.values())
    if file is None:
        names = [re.fullmatch(r"practice-(\d+)\.json", path.name) for path in Path().glob("practice-*.json")]
        newest = max((int(name[1]) for name in names if name), default=0)
        if Path(last := f"practice-{newest}.json").is_file():
            game = Practice.open(last)
            if not game.over and not game.set_up.differences(choices):
                return game, last
        file = f"practice-{newest + 1}.json"
    pending = list(PRACTICE_QUESTIONS) if prompter.interactive and not chosen and not os.path.lexists(file) else []
    if pending:
        console().print(
            f"A new game. Enter takes the answer in brackets. Opponents are {listed(built_in_names(), 'or')}."
        )
    while pending:
        name = pending[0]
        typed = prompter.ask(PRACTICE_QUESTIONS[name], built_in_names() if name == "against" else ())
        answer = {name: typed or None}
        try:
            SetUp.chosen(**answer)
            choices, pending = choices | answer, pending[1:]
        except InputError as error:
            prompter.refuse(error)
    return Practice.open(file, **choices), file
