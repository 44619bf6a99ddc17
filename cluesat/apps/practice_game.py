"""A practice game, in which one person plays against the computer, and the file that it is saved in.

The file holds the `SetUp` and every action, and is saved after each. The deal and the dice follow from the seed, so
`PracticeGame` resumes a game by replaying its actions on a fresh `State`. The commands are in `practice.py`.
"""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from cluesat.apps.review import MoveOptions, Review, review_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, names_own_rule, rule_set
from cluesat.errors import InputError, located
from cluesat.game.actions import ACCUSE, ASK, KINDS, MOVE, SHOW, Action, refusal
from cluesat.game.history import GameSeed
from cluesat.game.state import State, dealt
from cluesat.model.arguments import name_list, text, whole
from cluesat.model.cards import Deck
from cluesat.model.events import Suggestion
from cluesat.model.limits import MIN_PLAYERS
from cluesat.model.play import PASSAGE, STAY, Start
from cluesat.model.words import key, listed, quoted, usual_spelling, visible
from cluesat.notation.board import board_for, read_first, the_board
from cluesat.notation.json_file import Strict, convert, parse
from cluesat.notation.migrations import PRACTICE_VERSION, lift_practice
from cluesat.notation.names import card_lexicon
from cluesat.notation.set_up import IN_ORDER, find_edition, new_table, numbered_table
from cluesat.notation.specs import read_spec, spec_list
from cluesat.notation.storage import FilePath, Journal, source_of
from cluesat.players.base import Player
from cluesat.players.builtin import BUILT_IN
from cluesat.players.loop import Loop
from cluesat.players.specs import find_player, is_a_program

# The file


YOU = "you"


class SetUp(Strict):
    """The choices that a practice game starts from."""

    suspect: str
    against: tuple[str, ...]
    level: str
    seed: int
    edition: str
    first: str

    @classmethod
    def chosen(cls, **choices: Any) -> "SetUp":
        """Check the choices and spell them in the usual way. One that is missing or None takes its default."""
        given = _given(choices)
        edition = given.get("edition", "classic")
        if isinstance(edition, Deck):
            numbered_table(MIN_PLAYERS, edition).refuse_house_rules("practice is on the board, which")
        deck = find_edition(text(edition, "edition")).deck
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
        """Who plays each suspect that is in the game. The computers take the first suspects that are free."""
        suspects = find_edition(self.edition).deck.suspects
        free = [suspect for suspect in suspects if suspect != self.suspect]
        played = {self.suspect: YOU, **dict(zip(free, self.against, strict=False))}
        return {suspect: played[suspect] for suspect in suspects if suspect in played}

    def differences(self, choices: Mapping[str, object]) -> list[str]:
        """List the names of the choices that are given and differ from this game's."""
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
    for opponent in against:  # To check any other player would import it, and opening a file must not run code.
        name, parameters = read_spec(opponent)
        if usual_spelling(name) not in BUILT_IN and not is_a_program(opponent):
            raise InputError(f"practice is against {listed([*BUILT_IN, 'a program'], 'or')}, not {quoted(name)}")
        if any(names_own_rule(value) for parameter, value in parameters.items() if key(parameter) != "command"):
            raise InputError(f"in practice only your own notebook may have a rule of yours, and not {quoted(opponent)}")
    return tuple(find_player(opponent).label for opponent in against)


class _Saved(Strict):
    version: int
    practice: SetUp
    actions: list[str]


def _write_practice(set_up: SetUp, actions: Sequence[str]) -> str:
    return json.dumps(msgspec.to_builtins(_Saved(PRACTICE_VERSION, set_up, list(actions))), indent=1) + "\n"


def read_practice(content: str, source: str, chosen: RuleSet | None = None) -> tuple[SetUp, list[str]]:
    """Return a file's set-up and actions. A level with a user's rule is refused unless the caller chose it too."""
    saved = _read_saved(content, source)
    level = saved.practice.level
    choices = msgspec.structs.asdict(saved.practice)
    with located(f"{source}, $.practice"):
        if _would_run_unchosen_rule(level, chosen):
            raise InputError(f"its level has a rule of yours. To run that, choose it again: {quoted(level)}")
        if chosen and str(chosen) == level:
            choices["level"] = chosen
        return SetUp.chosen(**choices), saved.actions


def _read_saved(content: str, source: str) -> _Saved:
    if '"practice"' not in content:
        raise InputError(f"{source}: not a practice game. For a new game, name a new file")
    data = parse(content, source, PRACTICE_VERSION)
    return convert(lift_practice(data) if isinstance(data, dict) else data, _Saved, source)


def _would_run_unchosen_rule(level: str, chosen: RuleSet | None) -> bool:
    """Tell whether a saved level names a user's rule that was not chosen. A file alone must never run code."""
    return names_own_rule(level) and (chosen is None or str(chosen) != level)


def _unchosen_programs(set_up: SetUp, choices: Mapping[str, Any]) -> list[str]:
    """List the programs of a saved game, unless the caller has chosen its opponents. A file alone never starts one."""
    return [] if choices.get("against") is not None else list(filter(is_a_program, set_up.against))


def _rules_chosen(choices: Mapping[str, Any]) -> RuleSet | None:
    return None if choices.get("level") is None else rule_set(choices["level"])


def _write_action(action: Action, asked: Sequence[str]) -> str:
    """Write an action. A shown card is written as its number in `asked`, so that the file does not reveal it."""
    if action.card:
        return f"{SHOW} {asked.index(action.card) + 1}"
    detail = action.to or ", ".join(action.cards or ())
    return f"{action.kind} {detail}".strip()


def _read_action(line: str, asked: Sequence[str]) -> Action:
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


# The game


_STAY = Action(STAY)


class _Person(Player):
    """Holds the person's seat and notebook. It never chooses an action."""

    def __init__(self, level: str | RuleSet) -> None:
        self.level = level

    def ask(self, seat: object) -> Sequence[str]:
        raise InputError("a person makes their own suggestions")


class PracticeGame:
    """A game in progress. The players are called by their suspects, and sit in the deck's order.

    Each random choice is keyed by the number of actions in the file, so a resumed game goes on as it would have.
    Staying in a room and asking there count as one action, as they do for the person.
    """

    def __init__(
        self, set_up: SetUp, journal: Journal | None = None, actions: Sequence[str] = (), rules: RuleSet | None = None
    ) -> None:
        """Replay `actions`. Give `rules` if the set-up's level has a rule that its spec cannot import."""
        self._level = rules or set_up.level
        self.set_up = set_up
        self.journal = journal
        self.me = set_up.suspect
        self.seating = set_up.seating
        self.seat = list(self.seating).index(self.me) + 1
        self._game_seed = GameSeed(set_up.seed)
        self._replay(actions)

    @classmethod
    def open(cls, path: FilePath | None, **choices: Any) -> "PracticeGame":
        """Resume a file, or start a game that is saved there. Choices that are None take their defaults."""
        journal = None if path is None else Journal(path)
        rules = _rules_chosen(choices)
        if journal is None or not (journal.text or "").strip():
            game = cls(SetUp.chosen(**choices), journal, rules=rules)
            game._save(before=[])
            return game
        source = source_of(journal.path)
        set_up, actions = read_practice(journal.text or "", source, rules)
        if other := listed(set_up.differences(choices)):
            raise InputError(f"{source}: has another choice of {other}. For a new game, name a new file")
        if _unchosen_programs(set_up, choices):
            again = f"To start that, choose the opponents again: {visible(','.join(set_up.against))}"
            raise InputError(f"{source}: one of its opponents is a program. {again}")
        with located(source, ", "):
            return cls(set_up, journal, actions, rules)

    @classmethod
    def can_resume(cls, path: FilePath, choices: Mapping[str, Any]) -> bool:
        """Tell whether a file holds a game that is not over, and whose set-up agrees with the choices."""
        journal = Journal(path)
        content, source = journal.text or "", source_of(journal.path)
        if not content.strip():
            return True
        rules = _rules_chosen(choices)
        if _would_run_unchosen_rule(_read_saved(content, source).practice.level, rules):
            return False
        set_up, _ = read_practice(content, source, rules)
        if set_up.differences(choices) or _unchosen_programs(set_up, choices):
            return False
        return not cls.open(path, **choices).state.over

    @property
    def state(self) -> State:
        return self._loop.state

    @property
    def waiting(self) -> bool:
        """Whether a computer is to act."""
        return self.state.to_move not in (None, self.seat)

    @property
    def legal(self) -> list[str]:
        """The kinds of action that the person may take now."""
        if self.waiting:
            return []
        kinds = [ASK if kind == STAY else kind for kind in self.state.turn.kinds]
        return sorted(kinds, key=KINDS.index)

    @property
    def room(self) -> str | None:
        """The room in which the person may ask now, if any."""
        return self.state.tokens[self.me] if ASK in self.legal else None

    @property
    def choices(self) -> list[str]:
        """The cards from which the person must choose one to show."""
        return [] if self.waiting else [action.card for action in self._shows() if action.card]

    @property
    def notebook(self) -> Notebook:
        """A copy of the person's notes, at the level of help that they chose."""
        return self._loop.runners[self.seat - 1].seat.notebook.copy()

    def check(self, kind: str) -> None:
        """Raise InputError, naming the rule, if the person may not take this kind of action now."""
        if self.waiting and self.seat in self.state.out:
            raise InputError("you accused wrongly, so you only answer")
        if self.waiting:
            raise InputError(f"it is {self.state.turn.player}'s turn")
        if kind not in self.legal:
            raise InputError(refusal(self.state.turn, kind))

    def act(self, action: Action) -> None:
        """Take the person's action. If it is illegal or cannot be saved, nothing changes."""
        self.check(action.kind)
        before = list(self._actions)
        self._take(action)
        self._answer()
        self._save(before)

    def advance(self) -> None:
        """Let a computer play to the end of its turn, or until the person must choose a card to show."""
        if not self.waiting:
            return
        before = list(self._actions)
        turn = self.state.turns
        self._loop.deciding.renew_player()  # A resumed game has new players, so every turn starts with one.
        while self.waiting and self.state.turns == turn:
            self._computer_acts()
            self._answer()
        self._save(before)

    def _replay(self, actions: Sequence[str]) -> None:
        set_up = self.set_up
        table = new_table(list(self.seating), set_up.edition, IN_ORDER)
        state = dealt(table, self._game_seed, Start(table.players, set_up.first))
        labels = list(self.seating.values())
        makers = [(lambda: _Person(self._level)) if label == YOU else find_player(label).maker for label in labels]
        self._loop = Loop(state, makers, labels, self._game_seed)
        self._actions: list[str] = []
        self._rooms_open: dict[int, set[str]] = {}
        """The rooms in which the person could have asked, by the number of the turn."""
        for number, line in enumerate(actions):
            with located(f"$.actions[{number}]"):
                self._take(_read_action(line, self._shuffled()))
        self._answer()

    def _take(self, action: Action) -> None:
        cards = self._shuffled()
        self._note_rooms_open()
        if action.kind == ASK and STAY in self.state.turn.kinds:
            trial = self.state.clone()  # If the question is refused, the player must not have stayed.
            trial.apply(_STAY)
            trial.apply(action)
            self._loop.apply(_STAY)
        self._loop.apply(action)
        self._actions.append(_write_action(action, cards))

    def _note_rooms_open(self) -> None:
        turn = self.state.turn
        if turn.player != self.me or not turn.walk:
            return
        board = the_board()
        rooms = self._rooms_open.setdefault(self.state.turns, set())
        rooms.update(spot for spot in turn.reach or () if spot in board.rooms)
        if PASSAGE in turn.kinds:
            rooms.add(board.passages[turn.walk.start])
        if STAY in turn.kinds:
            rooms.add(turn.walk.start)

    def review(self) -> Review:
        """Look back on the game from the person's seat, with the true deal and the moves that were open."""
        history = self.state.history
        choices = []
        events = 0
        for number, (walk, told) in enumerate(zip(history.walks, history.turns, strict=True), 1):
            only_accused = walk.stayed and not any(isinstance(event, Suggestion) for event in told)
            if walk.player == self.me and not only_accused:
                choices.append(MoveOptions(events, walk, tuple(sorted(self._rooms_open.get(number, ())))))
            events += len(told)
        return review_of(history.seen_by(self.me), history, choices)

    def _shuffled(self) -> list[str]:
        """Return the cards of the suggestion that awaits an answer, shuffled by the game's seed."""
        asked = self.state.turn.asked
        return self._game_seed.generator(f"show {len(self._actions)}").sample(asked.caught, 3) if asked else []

    def _computer_acts(self) -> None:
        self._loop.deciding.seat.random = self._game_seed.generator(f"action {len(self._actions)}")
        action = self._loop.choose()
        if action.kind == STAY:
            self._loop.apply(action)
            action = self._loop.choose()
        self._take(action)

    def _answer(self) -> None:
        """Show a card at once, if a computer must show one or the person has only one to show."""
        shows = self._shows()
        if shows and (self.waiting or len(shows) == 1):
            self._computer_acts()

    def _shows(self) -> list[Action]:
        return self.state.legal_actions() if self.state.turn.asked else []

    def _save(self, before: list[str]) -> None:
        """Save the game. If that fails, go back to the actions `before` and raise."""
        try:
            if self.journal:
                self.journal.save(_write_practice(self.set_up, self._actions))
        except InputError:
            self._replay(before)
            raise
        self._loop.end_if_over()


def ending_of(set_up: SetUp, actions: Sequence[str]) -> str:
    """Say how a saved game ended. The actions are all in the file, so the cheapest players can replay them."""
    if actions and actions[-1].startswith(ACCUSE):
        plain = msgspec.structs.replace(set_up, against=("basic",) * len(set_up.against), level="basic")
        game = PracticeGame(plain, actions=actions)
        if game.state.over:
            winner = game.state.winner
            return f"{'You' if winner == game.seat else list(game.seating)[winner - 1] if winner else 'Nobody'} won"
    return "Unfinished" if actions else "Not begun"
