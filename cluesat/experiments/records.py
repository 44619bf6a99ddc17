"""The record of one game, as a line of a folder's `games.jsonl` stores it.

Every table and plot can be computed from these records alone. A record's transcript lets its game be replayed without
the players.
"""

from typing import Annotated

import msgspec

from cluesat.errors import InputError
from cluesat.game.history import Deal, History, Walk
from cluesat.model.board import DICE
from cluesat.model.cards import Cards, Table
from cluesat.notation.checks import Scene
from cluesat.notation.lines import write_event
from cluesat.notation.names import names_of
from cluesat.notation.speech import read_line

Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
Logged = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
"""These limits are far beyond any real game, and low enough that the statistics cannot overflow."""


class Transcript(msgspec.Struct, omit_defaults=True):
    """The deal and all that happened in a game."""

    envelope: Cards
    hands: tuple[tuple[str, ...], ...]
    turns: list[list[str]]
    """Each turn's events, as the lines of a game file."""
    suspects: tuple[str, ...] = ()
    walks: tuple[Walk, ...] = ()


class Reading(msgspec.Struct, omit_defaults=True):
    """What one level of deduction made of a game, summed over the seats."""

    solved: Count
    """The sum of the turns at which the seats knew the envelope."""
    marks: Annotated[list[Count], msgspec.Meta(min_length=1)]
    """The number of new marks in the set-up and in each turn."""
    rules: dict[str, Count]
    """How often each rule added marks."""
    events: Count
    sat_calls: Count
    seconds: Seconds
    unfinished: Count = 0
    """The number of seats that never knew the envelope. In `solved` they count at the last turn."""


class Study(msgspec.Struct):
    """One game's readings, by level, and the counts that compare PERFECT with CLAUSES."""

    levels: dict[str, Reading]
    positions: Count
    """The number of turns, over all seats, before CLAUSES knew the envelope. It is 0 unless both levels were read."""
    ahead: Count
    """The number of those positions in which PERFECT had a mark that CLAUSES lacked."""
    sooner: Count
    """The number of seats for which PERFECT knew the envelope before CLAUSES."""


class GameRecord(msgspec.Struct):
    """One game of an experiment. Seats count from 1, and `seat` is None unless the row's player had just one."""

    game: Count
    deal: Count
    player: str
    seat: Count | None
    turns: Count
    winner: Count | None
    wrong: list[Count]
    """The seats that accused wrongly."""
    finished: bool
    seconds: Seconds
    transcript: Transcript | None = None
    study: Study | None = None
    players: Count | msgspec.UnsetType = msgspec.UNSET
    """The table's size, if the experiment has several."""
    fired: list[str] | msgspec.UnsetType = msgspec.UNSET
    """If the row's player is being ablated, the rules that made marks for it."""
    faults: list[Count] | msgspec.UnsetType = msgspec.UNSET
    """The number of faults in each seat, if the game had any."""
    logged: dict[str, Logged] | msgspec.UnsetType = msgspec.UNSET
    """The numbers that the row's player logged, summed over its seats. In a league, every seat counts."""


def transcript_of(history: History) -> Transcript:
    """Write a game's history as a transcript."""
    turns = [[write_event(event, history.table) for event in turn] for turn in history.turns]
    return Transcript(history.deal.envelope, history.deal.hands, turns, history.suspects, history.walks)


def history_of(transcript: Transcript | None, table: Table) -> History:
    """Read a transcript back as a history. Only a replay can tell whether that history keeps to the rules."""
    if not transcript or tuple(map(len, transcript.hands)) != table.sizes:
        raise InputError("the record has no transcript of a game at this table")
    if sorted(sum(transcript.hands, transcript.envelope)) != sorted(table.deck.cards):
        raise InputError("the record's deal is not the cards of the deck")
    _check_walks(transcript, table)
    names = names_of(table)
    turns = tuple(tuple(event for line in turn for event in read_line(line, Scene(names))) for turn in transcript.turns)
    return History(table, Deal(transcript.envelope, transcript.hands), turns, transcript.suspects, transcript.walks)


def _is_roll(dice: tuple[int, ...]) -> bool:
    return sum(dice) in DICE and min(dice) > 0


def _check_walks(transcript: Transcript, table: Table) -> None:
    if not transcript.suspects and not transcript.walks:
        return
    suspects = set(transcript.suspects).intersection(table.deck.suspects)
    if not len(suspects) == len(transcript.suspects) == len(table.players):
        raise InputError("the record needs a suspect for each seat")
    if len(transcript.walks) != len(transcript.turns):
        raise InputError("the record needs a walk for each turn")
    for number, walk in enumerate(transcript.walks, 1):
        if walk.player not in table.players or (walk.dice and not _is_roll(walk.dice)):
            raise InputError(f"turn {number}: the walk needs a player of this table, and a roll of 2 to 12 or none")
