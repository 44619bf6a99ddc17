"""In the practice app a person plays the board game against the computer.

Each line that `Practice` takes is an action or a view command. It turns an action into an `Action` for the
`PracticeGame`, which holds the rules and saves the file, and replies with a `Screen`. While a computer is to act, the
reply asks the host to send `wait`, so that each host can set its own pace. The file holds all that a page
shows. Only the terminal uses the one thing that the app remembers besides, which is how much of the log it has printed.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cluesat.apps.practice_game import PracticeGame, SetUp
from cluesat.apps.protocol import Commands, Prompt, Refusal, Remark, Reply, command
from cluesat.apps.sheet import Sheet, reason_for, sheet_of
from cluesat.counting.odds import Odds
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.errors import ClueError, InputError
from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action
from cluesat.game.history import Walk
from cluesat.model.board import Spot, Standing
from cluesat.model.cards import Cards
from cluesat.model.events import Event, cards_shown
from cluesat.model.play import PASSAGE, ROLL, players_out
from cluesat.model.words import key, listed, quoted
from cluesat.notation.board import the_board, typed_spot
from cluesat.notation.checks import Scene, one_of_each
from cluesat.notation.lines import write_event
from cluesat.notation.names import Lexicon, card_lexicon, names_of
from cluesat.notation.set_up import editions
from cluesat.notation.speech import cards_in, cell_in
from cluesat.notation.storage import ChangedOnDisk
from cluesat.players.builtin import BUILT_IN
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

# Hints


QUESTIONS_LISTED = 3


@dataclass(frozen=True)
class CardToShow:
    """The hint for a person who must show a card: which one to show."""

    card: str
    is_known: bool
    """Whether the asker has seen it before."""


@dataclass(frozen=True)
class Hint:
    """The hint on the person's own turn. The opponents are known to be computers, so it may put a gamble first."""

    advice: Advice
    ends_turn: bool = False
    """Whether all that the person can still do is to accuse or to end their turn."""


def hint_for(game: PracticeGame) -> Hint | CardToShow:
    """Advise on what the person may do now. This uses all that they have seen, whatever their notebook's level."""
    if game.state.over:
        raise InputError("the game is over")
    notebook = game.notebook
    turn = game.state.turn
    if game.choices:
        seen = cards_shown(notebook.table, notebook.events, notebook.me, notebook.hand).get(turn.player, ())
        card = max(game.choices, key=lambda card: card in seen)
        return CardToShow(card, card in seen)
    odds = Odds(notebook)
    if ROLL in game.legal or MOVE in game.legal:
        tokens = game.state.tokens
        roll = turn.reach.roll if turn.reach else None
        standing = Standing(tokens[game.me], roll, tuple(tokens.values()), summoned=ASK in game.legal)
        return Hint(advise(odds, top=QUESTIONS_LISTED, standing=standing))
    advice = advise(odds, game.room, top=QUESTIONS_LISTED)
    if game.room:  # The last event may be the person's own question of an earlier turn.
        return Hint(replace(advice, has_asked=False))
    return Hint(advice, ends_turn=True)


# The screen. Nothing on it depends on a card that is hidden from the person


@dataclass(frozen=True)
class Told:
    """One event, with its number in the notebook."""

    number: int
    line: str
    puts_out: str | None
    """The player who is now out, if the event is a wrong accusation."""
    brief: str
    """The line without its passes."""
    event: Event


@dataclass(frozen=True)
class Log:
    """The moves and events of the game so far, in order."""

    entries: tuple[Walk | Told, ...]


@dataclass(frozen=True)
class Screen:
    """The board, the notebook and the log, with what the person may do next."""

    me: str
    players: dict[str, str]
    """Who plays each suspect that is in the game."""
    out: tuple[str, ...]
    tokens: dict[str, Spot]
    weapons: dict[str, str]
    turn: str
    """The player whose turn it is."""
    dice: tuple[int, ...]
    waiting: bool
    over: bool
    winner: str | None
    legal: tuple[str, ...]
    usual: str | None
    """The kind of action that an empty command takes."""
    reach: tuple[Spot, ...]
    """After the person's roll, the rooms and then the squares that they may move to."""
    room: str | None
    """The room in which the person may ask now."""
    asked: Cards | None
    """A suggestion that the person must answer with one of `choices`."""
    choices: tuple[str, ...]
    sheet: Sheet
    log: Log
    news_from: int
    """The first entry of the log that the person has not yet been shown."""
    hint: Hint | CardToShow | None = None


@dataclass(frozen=True)
class BoardView:
    """The board alone, for a screen that has no room for it beside the notebook."""

    screen: Screen


def screen_of(game: PracticeGame, news_from: int) -> Screen:
    """Return what the person sees now. The entries of the log from `news_from` on are shown as new."""
    state = game.state
    turn = state.turn
    players = list(game.seating)
    choices = game.choices
    return Screen(
        me=game.me,
        players=dict(game.seating),
        out=tuple(players[seat - 1] for seat in state.out),
        tokens=state.tokens,
        weapons=state.weapons,
        turn=turn.player,
        dice=turn.walk.dice if turn.walk else (),
        waiting=game.waiting,
        over=state.over,
        winner=players[state.winner - 1] if state.winner else None,
        legal=tuple(game.legal),
        usual=_usual_action(game),
        reach=tuple(turn.reach) if turn.reach and not game.waiting else (),
        room=game.room,
        asked=turn.asked.caught if turn.asked and choices else None,
        choices=tuple(choices),
        sheet=sheet_of(game.notebook),
        log=_log_of(game),
        news_from=news_from,
    )


def _usual_action(game: PracticeGame) -> str | None:
    """Return the action that Enter takes: to roll or to end the turn, but never to give up a suggestion."""
    legal = game.legal
    return None if ASK in legal else next((kind for kind in (ROLL, END) if kind in legal), None)


def _log_of(game: PracticeGame) -> Log:
    history = game.state.history
    turns = list(zip(history.walks, history.turns, strict=True))
    if game.state.turn.reach:  # A roll enters the log only together with its move.
        turns.pop()
    entries: list[Walk | Told] = []
    number = 0
    for walk, events in turns:
        if not walk.stayed:
            entries.append(walk)
        for event in events:
            number += 1
            seen = event.seen_by(game.me)
            line = write_event(seen, history.table)
            brief = "; ".join(clause for clause in line.split("; ") if not clause.endswith(" passes"))
            entries.append(Told(number, line, walk.player if players_out([event]) else None, brief, seen))
    return Log(tuple(entries))


# The app


ENTRIES_ON_RESUMING = 6
"""The number of log entries that count as news when a game is resumed."""
WAIT = "wait"


class Practice:
    """The app for one practice game. `take` raises ChangedOnDisk if another program has changed the file."""

    def __init__(self, game: PracticeGame, advising: bool = False) -> None:
        """Open the app on a game. If `advising` is true, each screen comes with its hint."""
        self._advising = advising
        self._game = game
        self._names = names_of(game.state.history.table)
        self._deck = self._names.table.deck
        self._news_from = max(0, len(_log_of(game).entries) - ENTRIES_ON_RESUMING)
        self._commands = Commands(self)

    @property
    def notebook(self) -> Notebook:
        return self._game.notebook

    def opening(self) -> Reply:
        return self._screen()

    def take(self, line: str) -> Reply:
        usual = WAIT if self._game.waiting else _usual_action(self._game)
        line = line.strip() or usual or ""
        name, _ = self._commands.split(line)
        try:
            if not name:
                return self._screen()
            is_a_command = name in self._commands or self._commands.lexicon.fitting(name)
            if not is_a_command and _is_a_spot(line):
                return self._go(line)
            return self._commands.carry_out(line)
        except ChangedOnDisk:
            raise
        except ClueError as error:
            return self._reply(Refusal(str(error)))

    def _reply(self, *parts: object) -> Reply:
        return Reply(parts, Prompt(f"{self._game.me}> ", (*self._deck.cards, *self._commands.names)))

    def _screen(self) -> Reply:
        game = self._game
        screen = screen_of(game, self._news_from)
        if screen.over:
            return Reply((screen, game.review()))
        if screen.waiting:
            return Reply((screen,), then=WAIT)
        return self._reply(replace(screen, hint=hint_for(game)) if self._advising else screen)

    def _act(self, action: Action) -> Reply:
        entries_before = len(_log_of(self._game).entries)
        self._game.act(action)
        self._news_from = entries_before
        return self._screen()

    # The commands, in the order in which the help lists them. A screen sends a hidden one when a reply asks it to.

    @command("roll", "throw the two dice")
    def _roll(self, text: str) -> Reply:
        return self._act(Action(ROLL))

    @command("go SPOT", "move to a room, or a square such as H18; go can be left out", also=["move"])
    def _go(self, text: str) -> Reply:
        self._game.check(MOVE)
        return self._act(Action(MOVE, to=typed_spot(text)))

    @command("toward ROOM", "move as near to a room as the roll allows")
    def _toward(self, text: str) -> Reply:
        self._game.check(MOVE)
        board = the_board()
        target = typed_spot(text)

        def remoteness(spot: Spot) -> tuple[bool, int]:
            """Rank a spot by its distance from the target, but put every other room last."""
            another_room = spot != target and spot in board.rooms
            return another_room, board.distances(target)[spot]

        return self._act(Action(MOVE, to=min(self._game.state.turn.reach or (), key=remoteness)))

    @command("passage", "in place of a roll, from one corner room to the opposite")
    def _passage(self, text: str) -> Reply:
        return self._act(Action(PASSAGE))

    @command("ask SUSPECT WEAPON", "make a suggestion in your room", also=["suggest"])
    def _ask(self, text: str) -> Reply:
        self._game.check(ASK)
        cards = cards_in(text, self._deck, counts=[2])
        if set(cards).isdisjoint(self._deck.rooms):
            cards.append(self._game.state.tokens[self._game.me])
        return self._act(Action(ASK, self._one_of_each(cards)))

    @command("show CARD", "choose which card to show")
    def _show(self, text: str) -> Reply:
        self._game.check(SHOW)
        fitting = Lexicon("card", self._game.choices).fitting(text)
        card = fitting[0] if len(fitting) == 1 else card_lexicon(self._deck).find_typed(text)
        return self._act(Action(SHOW, card=card))

    @command("accuse SUSPECT WEAPON ROOM", "once in a game, from anywhere")
    def _accuse(self, text: str) -> Reply:
        self._game.check(ACCUSE)
        if text:
            return self._propose(text)
        return Reply((), Prompt("The suspect, weapon and room: ", self._deck.cards, start="propose "))

    @command("end", "end your turn")
    def _end(self, text: str) -> Reply:
        return self._act(Action(END))

    @command("board", "the board; () marks the squares in reach", shortcut="b")
    def _board(self, text: str) -> Reply:
        return self._reply(BoardView(screen_of(self._game, self._news_from)))

    @command("hint", "what to do now, and why", shortcut="h")
    def _hint(self, text: str) -> Reply:
        return self._reply(hint_for(self._game))

    @command("notes", "your notebook, with its open clues", shortcut="n")
    def _notes(self, text: str) -> Reply:
        return self._reply(sheet_of(self.notebook))

    @command("why CARD [PLACE]", "the reason for a mark")
    def _why(self, text: str) -> Reply:
        card, place = cell_in(text, Scene(self._names, self._game.me))
        notebook = self.notebook
        if notebook[card, place].value == "unknown":
            notebook = perfected(notebook)
        return self._reply(reason_for(notebook, card, place))

    @command("list", "the game so far", shortcut="l")
    def _list(self, text: str) -> Reply:
        return self._reply(_log_of(self._game))

    @command("help", "this list", shortcut="?")
    def _help(self, text: str) -> Reply:
        return self._reply(self._commands.help([("Enter", "roll, or end your turn")]))

    @command("quit", "stop; the same file resumes with the same dice", also=["exit"])
    def _quit(self, text: str) -> Reply:
        return Reply(())

    @command(WAIT, hidden=True)
    def _wait(self, text: str) -> Reply:
        self._game.advance()
        return self._screen()

    @command("propose CARDS", hidden=True)
    def _propose(self, text: str) -> Reply:
        cards = ", ".join(self._trio(text))
        return Reply((), Prompt(f"Accuse {cards}? If it is wrong you are out [yes/no]: ", start=f"confirm {cards}; "))

    @command("confirm CARDS; ANSWER", hidden=True)
    def _confirm(self, text: str) -> Reply:
        cards, _, answer = text.partition(";")
        if answer.strip().lower() in ("y", "yes"):
            return self._act(Action(ACCUSE, self._trio(cards)))
        return self._reply()

    def _trio(self, text: str) -> Cards:
        return self._one_of_each(cards_in(text, self._deck, counts=[3]))

    def _one_of_each(self, cards: list[str]) -> Cards:
        return tuple(filter(None, one_of_each(cards, self._deck)))


def _is_a_spot(line: str) -> bool:
    try:
        typed_spot(line.strip())
    except InputError:
        return False
    return True


# Choosing a saved game, or setting up a new one


PROMPTS = {
    "suspect": Prompt("Your suspect [Scarlett]: "),
    "against": Prompt("One to five opponents [clauses, clauses, clauses]: ", tuple(BUILT_IN)),
    "level": Prompt("Your notebook's level: basic, counting, clauses or perfect [perfect]: "),
}


def usual_file(choices: Mapping[str, object]) -> str:
    """Return the file of the newest game in this folder if it can be resumed, and otherwise the next name."""
    names = [re.fullmatch(r"practice-(\d+)\.json", path.name) for path in Path().glob("practice-*.json")]
    newest = max((int(name[1]) for name in names if name), default=0)
    last = f"practice-{newest}.json"
    if Path(last).is_file() and PracticeGame.can_resume(last, choices):
        return last
    return f"practice-{newest + 1}.json"


def chosen_file(file: str | None, choices: Mapping[str, object]) -> str:
    """Return the file for `cluesat.practice`, and refuse to start a game that could not be saved."""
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
    """The dialog that asks for the choices of a new game."""

    def __init__(self) -> None:
        self.choices: dict[str, str | None] = {}

    def opening(self) -> Reply:
        opponents = listed(BUILT_IN, "or")
        return self._next_question(
            Remark(f"A new game. Enter takes the answer in brackets. Opponents are {opponents}.")
        )

    def take(self, line: str) -> Reply:
        answer = {self._unanswered[0]: line.strip() or None}
        try:
            SetUp.chosen(**answer)
        except InputError as error:
            return self._next_question(Refusal(str(error)))
        self.choices |= answer
        return self._next_question()

    @property
    def _unanswered(self) -> list[str]:
        return [name for name in PROMPTS if name not in self.choices]

    def _next_question(self, *parts: object) -> Reply:
        return Reply(parts, PROMPTS[self._unanswered[0]] if self._unanswered else None)
