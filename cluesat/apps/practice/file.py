"""A practice game on disk: its set-up and every action. The deal and the dice follow from the seed."""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from cluesat.deduction.levels import find_level
from cluesat.errors import InputError, located
from cluesat.model.words import check_whole, listed, quoted, split_names
from cluesat.notation.board import board_for, read_start
from cluesat.notation.checking import new_table
from cluesat.notation.editions import find_edition
from cluesat.notation.json_form import Strict, decode
from cluesat.notation.names import card_among
from cluesat.notation.versions import PRACTICE_VERSION
from cluesat.players.board_referee import ACCUSE, ASK, MOVE, SHOW, Action
from cluesat.players.roster import built_in_names, usual_spelling


class SetUp(Strict):
    suspect: str
    against: tuple[str, ...]
    level: str
    seed: int
    edition: str
    first: str

    @classmethod
    def chosen(cls, **choices: Any) -> "SetUp":
        """Checked and in the usual spelling, with a default for each choice that is missing or None."""
        given = {name: value for name, value in choices.items() if value is not None}
        deck, seed = find_edition(given.get("edition", "classic")).deck, given.get("seed", secrets.randbelow(10**9))
        against = tuple(usual_spelling(str(name)) for name in split_names(given.get("against", ["clauses"] * 3)))
        most = len(board_for(deck).starts) - 1
        if not 1 <= len(against) <= most:
            raise InputError(f"the board has {most + 1} suspects, so name 1 to {most} opponents, not {len(against)}")
        if strangers := [name for name in against if name not in built_in_names()]:  # Opening a file must not run code.
            raise InputError(f"practice is against {listed(built_in_names(), 'or')}, not {quoted(strangers[0])}")
        check_whole(seed=seed)
        start = read_start(new_table(deck.suspects, deck), True, (), given.get("first", "scarlett"))
        suspect, level = card_among(deck, 0, given.get("suspect", deck.suspects[0])), given.get("level", "perfect")
        return cls(suspect, against, str(find_level(level)), seed, str(deck.edition), start.first if start else "")

    @property
    def seating(self) -> dict[str, str]:
        """Each suspect that is played, and by whom. The computers take the first that are free."""
        suspects = find_edition(self.edition).deck.suspects
        free = [suspect for suspect in suspects if suspect != self.suspect]
        played = {self.suspect: "you", **dict(zip(free, self.against, strict=False))}
        return {suspect: played[suspect] for suspect in suspects if suspect in played}

    def differences(self, choices: Mapping[str, object]) -> list[str]:
        """The choices that are given, and are not this game's."""
        own = msgspec.structs.asdict(self)
        given = {name: value for name, value in choices.items() if value is not None}
        wanted = self.chosen(**given) if "edition" in given else self.chosen(**own | given)
        return [name for name in given if getattr(wanted, name) != own[name]]


class _Saved(Strict):
    version: int
    practice: SetUp
    actions: list[str]


def write_practice(set_up: SetUp, actions: Sequence[str]) -> str:
    return json.dumps(msgspec.to_builtins(_Saved(PRACTICE_VERSION, set_up, list(actions))), indent=1) + "\n"


def read_practice(text: str, source: str) -> tuple[SetUp, list[str]]:
    if '"practice"' not in text:
        raise InputError(f"{source}: not a practice game. For a new game, name a new file")
    saved = decode(text, _Saved, source, PRACTICE_VERSION)
    with located(f"{source}, $.practice"):
        return SetUp.chosen(**msgspec.structs.asdict(saved.practice)), saved.actions


def write_action(action: Action, asked: Sequence[str]) -> str:
    """A card that is shown goes by its number among those `asked`, so that a glance at the file does not reveal it."""
    what = [str(asked.index(action.what[0]) + 1)] if asked else action.what
    return f"{action.kind} {', '.join(what)}".strip()


def read_action(line: str, asked: Sequence[str]) -> Action:
    kind, _, rest = line.strip().partition(" ")
    what = split_names(rest)
    if len(what) != {MOVE: 1, SHOW: 1, ASK: 3, ACCUSE: 3}.get(kind, 0):
        raise InputError(f"{quoted(line)} is not an action")
    if kind == SHOW:
        what = [{str(number): card for number, card in enumerate(asked, 1)}.get(what[0], "")]
    return Action(kind, what)
