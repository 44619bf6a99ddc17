"""A practice game as the person may see it: nothing here depends on a card that is hidden from them."""

from dataclasses import dataclass

from cluesat.apps.practice.game import PracticeGame
from cluesat.apps.practice.hints import CardToShow, Hint
from cluesat.apps.sheet import Sheet, sheet_of
from cluesat.game.actions import ASK, END
from cluesat.game.history import Walk
from cluesat.model.board import Spot
from cluesat.model.deck import Trio
from cluesat.model.events import Event, seen_by
from cluesat.model.play import ROLL, players_out
from cluesat.notation.lines import write_event


@dataclass(frozen=True)
class Told:
    """One event, with its number in the notebook."""

    number: int
    line: str
    puts_out: str | None
    """The player, if it is a wrong accusation."""
    brief: str
    """Without the passes."""
    event: Event


@dataclass(frozen=True)
class Log:
    entries: tuple[Walk | Told, ...]


@dataclass(frozen=True)
class Screen:
    me: str
    players: dict[str, str]
    """Each suspect that is played, and by whom."""
    out: tuple[str, ...]
    tokens: dict[str, Spot]
    weapons: dict[str, str]
    turn: str
    """Whose it is."""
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
    """Where the person may ask."""
    asked: Trio | None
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
        usual=usual_action(game),
        reach=tuple(turn.reach) if turn.reach and not game.waiting else (),
        room=game.room,
        asked=turn.asked.trio if turn.asked and choices else None,
        choices=tuple(choices),
        sheet=sheet_of(game.notebook),
        log=log_of(game),
        news_from=news_from,
    )


def usual_action(game: PracticeGame) -> str | None:
    """To roll or to end the turn, but never to pass up a suggestion."""
    legal = game.legal
    return None if ASK in legal else next((kind for kind in (ROLL, END) if kind in legal), None)


def log_of(game: PracticeGame) -> Log:
    history = game.state.history
    turns = list(zip(history.walks, history.turns, strict=True))
    if game.state.turn.reach:  # A roll is told with its move.
        turns.pop()
    entries: list[Walk | Told] = []
    number = 0
    for walk, events in turns:
        if not walk.stayed:
            entries.append(walk)
        for event in events:
            number += 1
            seen = seen_by(event, game.me)
            line = write_event(seen, history.table)
            brief = "; ".join(clause for clause in line.split("; ") if not clause.endswith(" passes"))
            entries.append(Told(number, line, walk.player if players_out([event]) else None, brief, seen))
    return Log(tuple(entries))
