"""Exams: questions about single cells of real games, each labelled with the lowest level that proves its answer.

To find questions, we play games and read each seat's record at all four levels at once. A record gives at most one
question of each kind, where a kind is a level and an answer. The exam then takes the kinds in turn.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import count as count_from
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from cluesat.deduction.describe import game_in_words, holder_in_words
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import rule_set
from cluesat.errors import ClueError
from cluesat.game.history import GameSeed
from cluesat.model.arguments import AnyPath, Whole, file_path, whole
from cluesat.model.cards import Deck, Table, singles
from cluesat.model.events import Accusation, Game
from cluesat.model.limits import TooHard
from cluesat.model.words import counted
from cluesat.notation.json_file import game_data
from cluesat.notation.names import written
from cluesat.notation.set_up import Dummies
from cluesat.notation.storage import save_file
from cluesat.players.simulate import Rash, named_table, play_game
from cluesat.players.standard import Basic

OPEN = "open"
LEVELS = (*map(str, Level), OPEN)
"""The levels of an exam, from the easiest. An open question has no proof at any level."""
YES, NO, UNKNOWN = ANSWERS = ("yes", "no", "unknown")

HOW_TO_ANSWER = (
    "The answer is yes if that is so in every deal that fits the rules and the events, no if it is so in none, and "
    'unknown otherwise. End your reply with a line that has "Answer:" and then yes, no or unknown.'
)


@dataclass(frozen=True)
class ExamQuestion:
    """One question of an exam: whether a place holds a card.

    Attributes:
        id: A digest of the question, so that a reply to another exam is never graded against it.
        question: The whole prompt, with the rules, the game and how to answer.
        answer: "yes", "no" or "unknown".
        level: The lowest level that proves the answer, or "open".
        game: The position. `Notebook(game, level)` reads it.
        card, place: The cell that it asks about.
    """

    id: str
    question: str = field(repr=False)
    answer: str
    level: str
    game: Game = field(repr=False)
    card: str
    place: str

    def to_dict(self) -> dict[str, Any]:
        """Return the question as a line of an exam's file has it."""
        metadata = {"level": self.level, "game": game_data(self.game), "card": self.card, "place": self.place}
        return {"id": self.id, "question": self.question, "answer": self.answer, "metadata": metadata}


class Exam(list[ExamQuestion]):
    """A list of questions."""

    def json_lines(self) -> str:
        """Return the text of the exam's file, which has one question on each line."""
        return "".join(f"{json.dumps(question.to_dict())}\n" for question in self)

    def save(self, path: AnyPath) -> Path | None:
        """Write the exam as JSON Lines, and return the backup of any game or exam that was in the way.

        Raises:
            InputError: The file cannot be written.
        """
        return save_file(file_path(path, "path"), self.json_lines())


# Finding questions


MAX_QUESTIONS = 10_000
EVENTS_TO_READ = 10_000
EVENTS_A_QUESTION = 60
"""The search for a rare kind ends after `EVENTS_TO_READ` events, and this many more for each question."""
EVENTS_A_CARD = 2
"""No position has more events than this for each card of the deck, which keeps a question short."""


class _Kind(NamedTuple):
    level: str
    answer: str


_ROUND = [
    _Kind(level, answer)
    for one, other in ((YES, NO), (NO, YES))
    for level, answer in zip(
        ("basic", "counting", OPEN, "clauses", "perfect"), (one, other, UNKNOWN, one, other), strict=True
    )
]
"""In this order, no answer is that of more than half of the first two questions, or of any greater number."""


class _Cell(NamedTuple):
    position: Game
    cell: int


def exam(
    count: Whole = 100,
    seed: Whole = 1,
    *,
    players: Whole = 4,
    edition: str | Deck = "classic",
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
) -> Exam:
    """Make an exam for a reasoner that reads text. A fifth of it is at each level, and a fifth is open.

    Each level has about as many answers of yes as of no. If a table gives too few questions of some level, the other
    levels make up the number.

    Args:
        count: How many questions, up to 10,000.
        seed: The same seed gives the same exam.
        players: How many players sit at the table, dummies included. They are called Ann, Bob, Cat and so on.
        edition: The name of an edition, or a `Deck`.
        questions, answering, dummies: House rules, as `Notebook.new` takes them.

    Returns:
        A list of `ExamQuestion` in a shuffled order, which can be saved.

    Raises:
        InputError: An argument cannot be used.
        ClueError: The table gives too few questions for an exam that no constant answer passes.

    >>> sorted(question.level for question in cluesat.exam(5))
    ['basic', 'clauses', 'counting', 'open', 'perfect']
    """
    wanted = whole(count, "count", 1, MAX_QUESTIONS)
    table = named_table(players, edition, questions, answering, dummies)
    chosen = _balanced(_found(table, whole(seed, "seed"), wanted), wanted)
    if len(chosen) < wanted:
        found = f"only {counted(len(chosen), 'question')} of the {wanted:,} could be found at this table"
        raise ClueError(f"{found}. Ask for fewer, or try more players or a larger deck")
    # An id is a digest, so this order says nothing about the answers.
    return Exam(sorted((_question(kind, cell) for kind, cell in chosen), key=lambda question: question.id))


def _found(table: Table, seed: int, wanted: int) -> dict[_Kind, list[_Cell]]:
    """Collect different cells of each kind, until each has its share of the exam or the search has gone far enough."""
    shares = Counter(islice(cycle(_ROUND), wanted))
    found: dict[_Kind, dict[_Cell, None]] = {kind: {} for kind in _ROUND}
    events_left = EVENTS_TO_READ + EVENTS_A_QUESTION * wanted
    for record, random in _records(table, seed):
        for kind, cells in _cells_by_kind(record).items():
            events, mask = random.choice(cells)
            position = replace(record, events=record.events[:events])
            found[kind][_Cell(position, random.choice(list(singles(mask))))] = None
        events_left -= 1 + len(record.events)
        if events_left <= 0 or all(len(found[kind]) >= share for kind, share in shares.items()):
            break
    return {kind: list(cells) for kind, cells in found.items()}


def _records(table: Table, seed: int) -> Iterator[tuple[Game, Random]]:
    """Yield each seat's record of one game after another. In half the games one player guesses, and is often wrong."""
    seats = len(table.active)
    for deal in count_from(1):
        game_seed = GameSeed(seed, deal)
        makers = [Rash if seat == deal % (2 * seats) else Basic for seat in range(seats)]
        history = play_game(table, makers, game_seed)
        random = game_seed.generator("exam")
        for player in table.active:
            record = history.seen_by(player)
            events = [event for event in record.events if not (isinstance(event, Accusation) and event.correct)]
            yield replace(record, events=tuple(events[: EVENTS_A_CARD * len(table.deck.cards)])), random


def _cells_by_kind(record: Game) -> dict[_Kind, list[tuple[int, int]]]:
    """List, for each kind, the numbers of the events after which it has cells, each with those cells.

    A cell that the record simply states is of no kind.
    """
    layout = layout_of(record.table)
    engines = {str(level): Engine(layout, rule_set(level)) for level in Level}
    found: dict[_Kind, list[tuple[int, int]]] = {}
    stated = 0
    for facts in game_facts(record, layout):
        stated |= facts.holds | facts.lacks | sum(clue for clue in facts.clues if clue.bit_count() == 1)
        left = layout.cells & ~stated
        cells = {}
        for level, engine in engines.items():
            try:
                engine.add(facts)
            except TooHard:
                return found
            cells[_Kind(level, YES)] = left & engine.grid.yes
            cells[_Kind(level, NO)] = left & engine.grid.no
            left &= engine.grid.unknown
        cells[_Kind(OPEN, UNKNOWN)] = left
        for kind, mask in cells.items():
            if mask and facts.event:
                found.setdefault(kind, []).append((facts.event, mask))
    return found


def _balanced(found: dict[_Kind, list[_Cell]], wanted: int) -> list[tuple[_Kind, _Cell]]:
    """Take the kinds in turn. Within a level, yes and no differ by one at most, and no answer has over half in all."""
    chosen: list[tuple[_Kind, _Cell]] = []
    taken = Counter[_Kind]()
    answers = Counter[str]()
    before = None
    while before != len(chosen):
        before = len(chosen)
        for kind in _ROUND:
            opposite = _Kind(kind.level, {YES: NO, NO: YES, UNKNOWN: UNKNOWN}[kind.answer])
            has_room = len(chosen) < wanted and answers[kind.answer] < max(1, wanted // 2)
            if has_room and taken[kind] < len(found[kind]) and taken[kind] <= taken[opposite]:
                chosen.append((kind, found[kind][taken[kind]]))
                taken[kind] += 1
                answers[kind.answer] += 1
    return chosen


def _question(kind: _Kind, found: _Cell) -> ExamQuestion:
    game = found.position
    ((card, place),) = layout_of(game.table).names(found.cell)
    asked = f"Question: Does {holder_in_words(place, game.table)} hold {written(card)}?"
    text = f"{game_in_words(game)}\n\n{asked}\n{HOW_TO_ANSWER}"
    digest = sha256(text.encode()).hexdigest()[:12]
    return ExamQuestion(f"q{digest}", text, kind.answer, kind.level, game, card, place)
