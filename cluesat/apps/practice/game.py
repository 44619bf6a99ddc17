"""A practice game: one person against the computer. Both screens drive this, and see only its view."""

from collections.abc import Sequence
from typing import NamedTuple

from cluesat.apps.practice.file import SetUp, read_action, read_practice, write_action, write_practice
from cluesat.apps.practice.review import Review, review
from cluesat.counting.odds import Odds
from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError, located
from cluesat.game.chance import Luck
from cluesat.game.history import Walk
from cluesat.model.board import Spot, Standing, Start
from cluesat.model.deck import Trio
from cluesat.model.events import Event, seen_by
from cluesat.model.reach import Reach
from cluesat.model.words import listed
from cluesat.notation.checking import new_table
from cluesat.notation.files import FilePath, source_of
from cluesat.notation.journal import Journal
from cluesat.players.board_referee import ASK, KINDS, MOVE, SHOW, Action, BoardReferee
from cluesat.players.player import Player
from cluesat.players.roster import Maker, find_player
from cluesat.strategy.advice import Advice, advise
from cluesat.strategy.opponents.judgement import card_to_show
from cluesat.strategy.routes import PASSAGE, ROLL


class Scene(NamedTuple):
    """What anyone at the table can see, and the choices that the person has."""

    tokens: dict[str, Spot]
    weapons: dict[str, str]
    reach: Reach | None
    room: str | None
    """Where the person may suggest."""
    asked: Trio | None
    """A suggestion that the person must answer with one of `choices`."""
    choices: tuple[str, ...]
    out: tuple[str, ...]
    winner: str | None


class _Person(Player):
    def __init__(self, level: str) -> None:
        self.level = level

    def ask(self, seat: object) -> Sequence[str]:
        raise InputError("a person makes their own suggestions")


class Practice:
    """The players are called by their suspects, and sit in the deck's order."""

    def __init__(self, set_up: SetUp, journal: Journal | None = None, actions: Sequence[str] = ()) -> None:
        self.set_up, self._journal = set_up, journal
        self.levels = set_up.seating
        self.me = set_up.suspect
        self._seat = list(self.levels).index(self.me)
        self._makers: list[Maker] = [
            (lambda: _Person(set_up.level)) if suspect == self.me else find_player(level)
            for suspect, level in self.levels.items()
        ]
        self._replay(actions)

    @classmethod
    def open(cls, path: FilePath | None, **choices: object) -> "Practice":
        """Resume a file, or start a game that is saved there. Choices that are None take their defaults."""
        journal = None if path is None else Journal(path)
        if journal is None or not (journal.text or "").strip():
            game = cls(SetUp.chosen(**choices), journal)
            game._save([])
            return game
        set_up, actions = read_practice(journal.text or "", source_of(journal.path))
        if other := listed(set_up.differences(choices)):
            raise InputError(
                f"{source_of(journal.path)}: has another choice of {other}. For a new game, name a new file"
            )
        with located(source_of(journal.path), ", "):
            return cls(set_up, journal, actions)

    def _replay(self, actions: Sequence[str]) -> None:
        table = new_table(list(self.levels), self.set_up.edition)
        start = Start(table.players, self.set_up.first)
        self._referee = BoardReferee(table, self._makers, Luck(self.set_up.seed), start, list(self.levels.values()))
        self._actions: list[str] = []
        for number, line in enumerate(actions):
            with located(f"$.actions[{number}]"):
                self._take(read_action(line, self._shuffled()))
        self._answer()

    def _take(self, action: Action) -> None:
        cards = self._shuffled()
        self._referee.act(action)
        self._actions.append(write_action(action, cards))

    def _shuffled(self) -> list[str]:
        """The cards of a suggestion that awaits its answer, in an order that only the seed tells."""
        showing = self._referee.showing
        return self._referee.luck.generator(f"show {len(self._actions)}").sample(showing.cards, 3) if showing else []

    def _computer_acts(self) -> None:
        """Its chance depends on the action's number alone, so a resumed game goes on as it would have."""
        referee = self._referee
        referee.seats[referee.deciding].random = referee.luck.generator(f"action {len(self._actions)}")
        self._take(referee.choose())

    def _answer(self) -> None:
        """At once, as is the person's card if they have no choice."""
        showing = self._referee.showing
        if showing and (showing.seat != self._seat or len(showing.choices) == 1):
            self._computer_acts()

    def _save(self, before: list[str]) -> None:
        try:
            if self._journal:
                self._journal.save(write_practice(self.set_up, self._actions))
        except InputError:
            self._replay(before)
            raise

    def act(self, kind: str, *what: str) -> None:
        """The person's action. If it is illegal or cannot be saved, nothing changes."""
        if self.waiting:
            raise InputError("you accused wrongly, so you only answer" if self.out else f"it is {self.turn}'s turn")
        before = list(self._actions)
        self._take(Action(kind, what))
        self._answer()
        self._save(before)

    def advance(self) -> None:
        """Let a computer play to the end of its turn, or until the person must choose a card to show."""
        referee, before = self._referee, list(self._actions)
        turn = len(referee.history.turns)
        if self.waiting:
            referee.players[referee.turn] = self._makers[referee.turn]()
            while self.waiting and len(referee.history.turns) == turn:
                self._computer_acts()
                self._answer()
            self._save(before)

    @property
    def over(self) -> bool:
        return self._referee.stopped

    @property
    def waiting(self) -> bool:
        """Whether a computer is to act."""
        return not self.over and self._referee.deciding != self._seat

    @property
    def out(self) -> bool:
        return self._seat in self._referee.out

    @property
    def turn(self) -> str:
        """Whose turn it is."""
        return self._referee.suspect

    @property
    def legal(self) -> list[str]:
        """The kinds of action that the person may take now."""
        return [] if self.waiting else [kind for kind in KINDS if not self._referee.refusal(kind)]

    def check(self, kind: str) -> None:
        """Refuse this kind of action with its rule, before anyone is asked for the details."""
        if kind not in self.legal:
            self.act(kind)

    @property
    def notebook(self) -> Notebook:
        """A copy of the person's notes, at the level of help that they chose."""
        return self._referee.seats[self._seat].notebook.copy()

    @property
    def scene(self) -> Scene:
        referee = self._referee
        mine = not self.waiting and not self.over
        showing = referee.showing if mine else None
        return Scene(
            dict(referee.tokens),
            dict(referee.weapons),
            referee.reach if mine else None,
            referee.room if mine else None,
            showing.cards if showing else None,
            tuple(showing.choices) if showing else (),
            tuple(referee.suspects[seat] for seat in sorted(referee.out)),
            None if referee.history.winner is None else referee.suspects[referee.history.winner],
        )

    @property
    def story(self) -> list[tuple[Walk, list[Event]]]:
        """Each turn as the person saw it."""
        history = self._referee.history
        return [
            (walk, [seen_by(e, self.me) for e in events])
            for walk, events in zip(history.walks, history.turns, strict=True)
        ]

    def hint(self) -> Advice:
        """The best that can be done with what the person has seen, whatever the level of their notebook."""
        legal, scene, odds = self.legal, self.scene, Odds(self.notebook)
        if self.over:
            raise InputError("the game is over")
        roll, at = scene.reach.roll if scene.reach else None, scene.tokens[self.me]
        if not {ROLL, PASSAGE, MOVE} & set(legal):
            return advise(odds, scene.room or odds.envelopes[0].cards[2], top=3)
        return advise(odds, top=3, standing=Standing(at, roll, tuple(scene.tokens.values()), ASK in legal))

    def card_to_show(self) -> str:
        """Of the cards that the person must choose among, the one that gives least away."""
        self.check(SHOW)
        return card_to_show(Odds(self.notebook), self.turn, self.scene.choices)

    def review(self) -> Review:
        if not self.over:
            raise InputError("the review shows the hidden cards, so it comes when the game is over")
        return review(self._referee.history, self._seat)
