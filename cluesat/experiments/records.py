"""The raw record of one game. Every table and plot is computed from these alone."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, NamedTuple

import msgspec

from cluesat.errors import InputError
from cluesat.experiments.plan import Schedule
from cluesat.game.history import Deal, History, Walk
from cluesat.kernels.games import ANSWER_BITS, ASKER_BITS, CARD_BITS, Endings
from cluesat.model.board import DICE
from cluesat.model.cards import Table, Trio
from cluesat.model.events import Accusation, Answer, Suggestion
from cluesat.notation.checks import Scene
from cluesat.notation.lines import write_event
from cluesat.notation.names import names_of
from cluesat.notation.speech import read_line

# The raw record of one game. Every table and plot is computed from these alone.


Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
"""Both go far past any real game, and stop short of what would overflow the statistics."""


class Transcript(msgspec.Struct, omit_defaults=True):
    """All that happened, so that a game can be told again without its players."""

    envelope: Trio
    hands: tuple[tuple[str, ...], ...]
    turns: list[list[str]]
    """Each turn's events, as the lines of a game file."""
    suspects: tuple[str, ...] = ()
    walks: tuple[Walk, ...] = ()


class Reading(msgspec.Struct, omit_defaults=True):
    """What one level made of a game, summed over its seats."""

    solved: Count
    """The turns at which the seats had the envelope."""
    marks: Annotated[list[Count], msgspec.Meta(min_length=1)]
    """The new marks of the set-up and of each turn."""
    rules: dict[str, Count]
    """How often each rule added marks."""
    events: Count
    sat_calls: Count
    seconds: Seconds
    unfinished: Count = 0
    """The seats that never had the envelope. In `solved` they count at the last turn."""


class Study(msgspec.Struct):
    """One game replayed through each level."""

    levels: dict[str, Reading]
    positions: Count
    """The seats' turns until CLAUSES had the envelope. This and the next two are 0 unless both levels were read."""
    ahead: Count
    """Those in which PERFECT had a mark that CLAUSES lacked."""
    sooner: Count
    """The seats for which PERFECT had the envelope before CLAUSES."""


class Record(msgspec.Struct):
    """Seats are counted from 1."""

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
    """For a whole level of an ablation, the rules that made marks for it."""


def transcript_of(history: History) -> Transcript:
    turns = [[write_event(event, history.table) for event in turn] for turn in history.turns]
    return Transcript(history.deal.envelope, history.deal.hands, turns, history.suspects, history.walks)


def history_of(transcript: Transcript | None, table: Table) -> History:
    """What the transcript says. Whether that keeps to the rules is for a replay to find."""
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


# Some games of a plan, as a worker sends them back: arrays, and the lines for a folder ready to write.


class RowKey(NamedTuple):
    label: str
    players: int


class Played:
    """The arrays have an entry for each game, in the same order."""

    def __init__(self) -> None:
        self.games = array("q")
        self.turns = array("H")
        self.winners = array("B")
        """0 for nobody."""
        self.wrong = array("H")
        """Bit `n` is set if seat `n` accused wrongly."""
        self.finished = array("B")
        self.seconds = array("f")
        self.games_by_row = Counter[RowKey]()
        self.microseconds_by_row = Counter[RowKey]()
        self.fired = defaultdict[RowKey, set[str]](set)
        self.studies: list[tuple[RowKey, int, Study]] = []
        """Each with its deal."""
        self.lines = b""

    def __len__(self) -> int:
        return len(self.games)

    def add(self, record: Record, players: int) -> None:
        row = RowKey(record.player, players)
        self.games.append(record.game)
        self.turns.append(record.turns)
        self.winners.append(record.winner or 0)
        self.wrong.append(sum(1 << seat for seat in set(record.wrong)))
        self.finished.append(record.finished)
        self.seconds.append(record.seconds)
        self.games_by_row[row] += 1
        self.microseconds_by_row[row] += round(record.seconds * 1e6)
        if record.fired:
            self.fired[row].update(record.fired)
        if record.study:
            self.studies.append((row, record.deal, record.study))


def played_of(records: Iterable[Record], schedule: Schedule) -> Played:
    played = Played()
    for record in records:
        played.add(record, schedule.block_of(record.game).players)
    return played


# From a kernel's log of numbers to the transcripts that the Python engine would have written.


REMEMBERED = 2**15


class QuestionLog:
    """The same lines come again and again, so each is written once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._turn = lru_cache(REMEMBERED)(self._written_turn)
        self._accusation = lru_cache(REMEMBERED)(self._written_accusation)
        self._cards = lru_cache(REMEMBERED)(table.deck.names)

    def transcripts(self, endings: Endings) -> Iterator[Transcript]:
        deals = endings.hands.view("uint64").tolist()
        counts = zip(endings.turns.tolist(), endings.questions.tolist(), endings.winners.tolist(), strict=True)
        for log, (*hands, envelope), (turns, questions, winner) in zip(endings.log, deals, counts, strict=True):
            told = list(map(self._turn, log[:questions].tolist()))
            if winner:
                last_question = told.pop() if questions == turns else []
                told.append([*last_question, self._accusation(winner, envelope)])
            suspect, weapon, room = self._cards(envelope)
            yield Transcript((suspect, weapon, room), tuple(map(self._cards, hands)), told)

    def _written_accusation(self, winner: int, envelope: int) -> str:
        table = self._table
        return write_event(Accusation(table.players[winner - 1], table.deck.trio(envelope), correct=True), table)

    def _written_turn(self, entry: int) -> list[str]:
        table = self._table
        entry, seat = divmod(entry, 1 << ASKER_BITS)
        entry, suspect = divmod(entry, 1 << CARD_BITS)
        entry, weapon = divmod(entry, 1 << CARD_BITS)
        entry, room = divmod(entry, 1 << CARD_BITS)
        cards = table.deck.cards[suspect], table.deck.cards[weapon], table.deck.cards[room]
        answers = []
        for player in table.after(table.players[seat]):
            entry, shown = divmod(entry, 1 << ANSWER_BITS)
            answers.append(Answer(player, shown > 0, cards[shown - 1] if shown else None))
            if shown and table.answering == "first":
                break
        return [write_event(Suggestion(table.players[seat], cards, tuple(answers)), table)]
