"""Which practice game to play: the newest that is saved, or a new one, set up by answering questions."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from cluesat.apps.practice.file import SetUp
from cluesat.apps.practice.game import PracticeGame
from cluesat.apps.replies import Prompt, Refusal, Remark, Reply
from cluesat.errors import InputError
from cluesat.model.words import key, listed, quoted
from cluesat.notation.set_up import editions
from cluesat.players.built_in import BUILT_IN

PROMPTS = {
    "suspect": Prompt("Your suspect [Scarlett]: "),
    "against": Prompt("One to five opponents [clauses, clauses, clauses]: ", tuple(BUILT_IN)),
    "level": Prompt("Your notebook's level: basic, counting, clauses or perfect [perfect]: "),
}


def usual_file(choices: Mapping[str, object]) -> str:
    """That of the newest game in this folder, or the next name if it is over or another set-up is asked for."""
    names = [re.fullmatch(r"practice-(\d+)\.json", path.name) for path in Path().glob("practice-*.json")]
    newest = max((int(name[1]) for name in names if name), default=0)
    last = f"practice-{newest}.json"
    if Path(last).is_file():
        game = PracticeGame.open(last)
        if not game.state.over and not game.set_up.differences(choices):
            return last
    return f"practice-{newest + 1}.json"


def chosen_file(file: str | None, choices: Mapping[str, object]) -> str:
    """Return the file for a program's game. A game that could not be saved is not started."""
    if file is None:
        if not os.access(".", os.W_OK):
            raise InputError("practice saves after every action, and this folder cannot be written. Give file= a path")
        return usual_file(choices)
    suspects = {key(suspect) for edition in editions().values() for suspect in edition.deck.suspects}
    if key(file) in suspects and not os.path.lexists(file):
        raise InputError(
            f"{quoted(file)} would be the name of a file. To play as that suspect, give suspect={quoted(file)}"
        )
    return file


class PracticeSetUp:
    def __init__(self) -> None:
        self.choices: dict[str, str | None] = {}

    def opening(self) -> Reply:
        opponents = listed(BUILT_IN, "or")
        return self._asking(Remark(f"A new game. Enter takes the answer in brackets. Opponents are {opponents}."))

    def take(self, line: str) -> Reply:
        answer = {self._pending[0]: line.strip() or None}
        try:
            SetUp.chosen(**answer)
        except InputError as error:
            return self._asking(Refusal(str(error)))
        self.choices |= answer
        return self._asking()

    @property
    def _pending(self) -> list[str]:
        return [name for name in PROMPTS if name not in self.choices]

    def _asking(self, *parts: object) -> Reply:
        return Reply(parts, PROMPTS[self._pending[0]] if self._pending else None)
