"""A practice game on disk: its set-up and every action. The deal and the dice follow from the seed."""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from cluesat.deduction.rule_sets import RuleSet, names_own_rule, rule_set
from cluesat.errors import InputError, located
from cluesat.game.actions import ACCUSE, ASK, MOVE, SHOW, Action
from cluesat.model.arguments import name_list, text, whole
from cluesat.model.words import listed, quoted, usual_spelling
from cluesat.notation.board import board_for, read_first
from cluesat.notation.json_file import Strict, convert, parse
from cluesat.notation.migrations import PRACTICE_VERSION, lift_practice
from cluesat.notation.names import card_lexicon
from cluesat.notation.set_up import find_edition
from cluesat.notation.specs import read_spec, spec_list
from cluesat.players.built_in import BUILT_IN
from cluesat.players.roster import find_player

YOU = "you"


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
        given = _given(choices)
        deck = find_edition(text(given.get("edition", "classic"), "edition")).deck
        against = _opponents(given.get("against", ["clauses"] * 3), tokens=len(board_for(deck).starts))
        seed = whole(given.get("seed", secrets.randbelow(10**9)), "seed")
        return cls(
            suspect=card_lexicon(deck, category=0).find(text(given.get("suspect", deck.suspects[0]), "suspect")),
            against=against,
            level=str(rule_set(given.get("level", "perfect"))),
            seed=seed,
            edition=str(deck.edition),
            first=read_first(given.get("first", "scarlett")),
        )

    @property
    def seating(self) -> dict[str, str]:
        """Each suspect that is played, and by whom. The computers take the first that are free."""
        suspects = find_edition(self.edition).deck.suspects
        free = [suspect for suspect in suspects if suspect != self.suspect]
        played = {self.suspect: YOU, **dict(zip(free, self.against, strict=False))}
        return {suspect: played[suspect] for suspect in suspects if suspect in played}

    def differences(self, choices: Mapping[str, object]) -> list[str]:
        """The choices that are given, and are not this game's."""
        own = msgspec.structs.asdict(self)
        given = _given(choices)
        wanted = self.chosen(**given) if "edition" in given else self.chosen(**own | given)
        return [name for name in given if getattr(wanted, name) != own[name]]


def _given(choices: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in choices.items() if value is not None}


def _opponents(names: Sequence[str], tokens: int) -> tuple[str, ...]:
    against = spec_list(names, "against")
    if not 1 <= len(against) < tokens:
        raise InputError(f"the board has {tokens} suspects, so name 1 to {tokens - 1} opponents, not {len(against)}")
    for opponent in against:  # Opening a file must not run code.
        name, _ = read_spec(opponent)
        if usual_spelling(name) not in BUILT_IN:
            raise InputError(f"practice is against {listed(BUILT_IN, 'or')}, not {quoted(name)}")
        if names_own_rule(opponent):
            raise InputError(f"in practice only your own notebook may have a rule of yours, and not {quoted(opponent)}")
    return tuple(find_player(opponent).label for opponent in against)


class _Saved(Strict):
    version: int
    practice: SetUp
    actions: list[str]


def write_practice(set_up: SetUp, actions: Sequence[str]) -> str:
    return json.dumps(msgspec.to_builtins(_Saved(PRACTICE_VERSION, set_up, list(actions))), indent=1) + "\n"


def read_practice(content: str, source: str, chosen: RuleSet | None = None) -> tuple[SetUp, list[str]]:
    """A user's rule is not imported on a file's word, so a level with one must be `chosen` again."""
    if '"practice"' not in content:
        raise InputError(f"{source}: not a practice game. For a new game, name a new file")
    data = parse(content, source, PRACTICE_VERSION)
    saved = convert(lift_practice(data) if isinstance(data, dict) else data, _Saved, source)
    choices = msgspec.structs.asdict(saved.practice)
    with located(f"{source}, $.practice"):
        if chosen and str(chosen) == saved.practice.level:
            choices["level"] = chosen
        elif names_own_rule(saved.practice.level):
            raise InputError(
                f"its level has a rule of yours. To run that, choose it again: {quoted(saved.practice.level)}"
            )
        return SetUp.chosen(**choices), saved.actions


def write_action(action: Action, asked: Sequence[str]) -> str:
    """A card that is shown goes by its number among those `asked`, so that a glance at the file does not reveal it."""
    if action.card:
        return f"{SHOW} {asked.index(action.card) + 1}"
    detail = action.to or ", ".join(action.cards or ())
    return f"{action.kind} {detail}".strip()


def read_action(line: str, asked: Sequence[str]) -> Action:
    kind, _, rest = line.strip().partition(" ")
    details = name_list(rest, "an action")
    if kind == MOVE and not details:
        raise InputError(f"{quoted(line)} is not an action: a move names a room, or a square such as H18")
    if len(details) != {MOVE: 1, SHOW: 1, ASK: 3, ACCUSE: 3}.get(kind, 0):
        raise InputError(f"{quoted(line)} is not an action")
    if kind == MOVE:
        return Action(MOVE, to=details[0])
    if kind == SHOW:
        by_number = {str(number): card for number, card in enumerate(asked, 1)}
        return Action(SHOW, card=by_number.get(details[0], details[0]))
    return Action(kind, details or None)
