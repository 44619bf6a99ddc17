"""The review of a game from one seat, whether it was played at a table or in practice.

`review_of` finds when the envelope could first have been proved. It judges each question, move and accusation by
winding the notebook back to the moment of the choice, and it works out how the winner could have known. The result is
plain data, which `display/` puts into words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from cluesat.apps.sheet import EnvelopeStatus, verdict_of
from cluesat.counting.odds import Odds
from cluesat.deduction.explain import solution_lines
from cluesat.deduction.narrate import Line, outline_of
from cluesat.deduction.notebook import Notebook
from cluesat.game.history import Determinization, History, Walk
from cluesat.model.cards import ENVELOPE, Cards
from cluesat.model.events import Accusation, Game, Suggestion
from cluesat.model.limits import TooHard
from cluesat.notation.lines import write_event
from cluesat.strategy.advice import share_removed
from cluesat.strategy.adviser import advise

MOST_TURNS = 40
"""Only this many of the player's questions and moves are judged, counting from the first."""
DEALS_TRIED = 40
"""The number of fitting deals that stand in for the true one, when that is not known."""


class QuestionValue(NamedTuple):
    """A question, with the share of the doubt about the envelope that it could be expected to remove."""

    cards: Cards
    share: float
    room: str | None = None
    """The room that it is asked in, at a table where every question names one."""


class JudgedQuestion(NamedTuple):
    """One of the player's questions, beside the best in its room and the best in any room.

    There is no best question once the envelope is proved. If questions need no room, the two are the same.
    """

    event: int
    own: QuestionValue
    best_there: QuestionValue | None = None
    best_anywhere: QuestionValue | None = None


class MoveOptions(NamedTuple):
    """One of the player's moves, with the number of events before it and the rooms in which it could have ended."""

    events: int
    walk: Walk
    rooms: tuple[str, ...]


class JudgedMove(NamedTuple):
    """A move, with the best question where it ended and the best in any room that was in reach."""

    walk: Walk
    there: QuestionValue | None
    in_reach: QuestionValue | None
    had_proof: bool


class JudgedAccusation(NamedTuple):
    """The player's accusation, with its chance at that moment and the chance of the likeliest envelope."""

    event: int
    accusation: Accusation
    chance: float | None
    """This is None if one of its cards was not caught, or if there were no odds."""
    best_chance: float
    exact: bool


class KnownCard(NamedTuple):
    """A card of the envelope, and how the winner could have known it.

    `deals` counts the tried deals in which they could prove it. The event is the one that proved it most often.
    """

    card: str
    deals: int
    event: int | None
    line: str


class Win(NamedTuple):
    """How another player won. At a real table their hand is not known, so several fitting deals are `tried`."""

    player: str
    tried: int
    proved: int
    cards: tuple[KnownCard, ...]


@dataclass(frozen=True)
class Review:
    """All that the review found."""

    is_over: bool
    event: int
    """The first event after which a perfect notebook had the envelope, or else the last before the game ended."""
    verdict: EnvelopeStatus
    """What that notebook then knew."""
    proof: tuple[Line, ...]
    questions: tuple[JudgedQuestion, ...]
    unjudged: int
    """How many of the player's questions came while there were no odds to judge them by."""
    moves: tuple[JudgedMove, ...]
    accused: JudgedAccusation | None
    win: Win | None
    deal: dict[str, tuple[str, ...]] | None


def review_of(game: Game, truth: History | None = None, choices: Sequence[MoveOptions] = ()) -> Review:
    """Review a game as its owner saw it. The `truth` and the `choices` on the board are known only in practice."""
    accusations = [(number, event) for number, event in enumerate(game.events, 1) if isinstance(event, Accusation)]
    end, last = next(((number, event) for number, event in accusations if event.correct), (0, None))
    # The winning accusation is left out, since it reveals the envelope without the player having proved it.
    notebook = Notebook(replace(game, events=game.events[: end - 1]) if end else game)
    proved = max((notebook[card, ENVELOPE].turn or 0 for card in notebook.solution or ()), default=notebook.turn)
    when_proved = notebook.at(proved)
    hindsight = _Hindsight(notebook)
    until_the_end = [(number, event) for number, event in accusations if number <= notebook.turn + 1]
    own = next(((number, event) for number, event in until_the_end if event.by == game.me), None)
    is_lost = last is not None and last.by != game.me
    judged = hindsight.questions()
    return Review(
        is_over=bool(end or truth),
        event=proved,
        verdict=verdict_of(when_proved),
        proof=_proof(when_proved),
        questions=tuple(filter(None, judged)),
        unjudged=judged.count(None),
        moves=tuple(map(hindsight.move, choices[:MOST_TURNS])),
        accused=hindsight.accusation(*own) if own else None,
        win=_win(replace(game, events=game.events[:end]), last, truth) if last and is_lost else None,
        deal=truth.deal.by_place(truth.table) if truth else None,
    )


def _proof(notebook: Notebook) -> tuple[Line, ...]:
    if not notebook.solution:
        return ()
    depths, steps = zip(*solution_lines(notebook), strict=True)
    return tuple(outline_of(depths, steps).lines)


class _Hindsight:
    """Judges each choice by what was known when it was made."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._ranked = cache(self._every_question)

    def _every_question(self, events: int) -> list[QuestionValue]:
        """Rank the questions after that many events, best first. After a proof the list is empty.

        If there are too many to rank them all, the one that was asked next is among those that are.
        """
        following = self._notebook.events[events : events + 1]
        asked = next((event.caught for event in following if isinstance(event, Suggestion) and event.all_caught), ())
        odds = Odds(self._notebook.at(events))
        advice = advise(odds, top=self._notebook.table.question_count, judging=False, including=asked)
        return [
            QuestionValue(question.cards, share_removed(advice, question), self._room_of(question.cards))
            for question in advice.suggestions
        ]

    def _room_of(self, cards: Cards) -> str | None:
        table = self._notebook.table
        return cards[table.deck.category[table.deck.rooms[0]]] if table.deck.rooms and not table.questions else None

    def _best_in(self, rooms: Sequence[str | None], events: int) -> QuestionValue | None:
        return next((worth for worth in self._ranked(events) if worth.room in rooms), None)

    def questions(self) -> tuple[JudgedQuestion | None, ...]:
        """Judge each of the player's questions whose cards were all caught. None stands for one that had no odds."""
        numbered = enumerate(self._notebook.events, 1)
        own = [(at, event) for at, event in numbered if isinstance(event, Suggestion) and event.by == self._notebook.me]
        return tuple(self._asked(number, event.caught) for number, event in own[:MOST_TURNS] if event.all_caught)

    def _asked(self, number: int, cards: Cards) -> JudgedQuestion | None:
        try:
            ranked = self._ranked(number - 1)
        except TooHard:
            return None
        if not ranked:
            return JudgedQuestion(number, QuestionValue(cards, 0.0))
        own = next(worth for worth in ranked if worth.cards == cards)
        return JudgedQuestion(number, own, self._best_in([own.room], number - 1), ranked[0])

    def move(self, choice: MoveOptions) -> JudgedMove:
        events = min(choice.events, self._notebook.turn)
        there, in_reach = self._best_in([choice.walk.end], events), self._best_in(choice.rooms, events)
        return JudgedMove(choice.walk, there, in_reach, had_proof=not self._ranked(events))

    def accusation(self, number: int, accusation: Accusation) -> JudgedAccusation:
        odds = Odds(self._notebook.at(number - 1))
        try:
            envelopes = odds.envelopes
        except TooHard:
            return JudgedAccusation(number, accusation, None, 0.0, exact=False)
        chance = dict(envelopes).get(accusation.caught, 0.0) if accusation.all_caught else None
        return JudgedAccusation(number, accusation, chance, envelopes[0].p, odds.exact and not odds.envelopes_error)


def _win(game: Game, accusation: Accusation, truth: History | None) -> Win:
    """Work out what the winner could prove before `accusation`, which is the game's last event."""
    winner = accusation.by
    if truth:
        seen = [truth.seen_by(winner)]
    else:
        seen = [_as_seen_by(winner, game, Determinization(game, seed)) for seed in range(DEALS_TRIED)]
    notebooks = [Notebook(replace(one, events=one.events[:-1])) for one in seen]
    told = seen[0] if truth else game
    cards = []
    for card in accusation.caught:
        marks = [notebook[card, ENVELOPE] for notebook in notebooks]
        settled = Counter(mark.turn for mark in marks if mark.value == "yes")
        event = settled.most_common(1)[0][0] if settled else None
        line = write_event(told.events[event - 1], game.table) if event else ""
        cards.append(KnownCard(card, settled.total(), event, line))
    return Win(winner, len(notebooks), sum(1 for notebook in notebooks if notebook.solution), tuple(cards))


def _as_seen_by(player: str, game: Game, guess: Determinization) -> Game:
    """Return the game as `player` saw it in a guessed deal, with each event under its own number.

    A fact that only the owner noted is taken to be known to everyone.
    """
    history = History(game.table, guess.deal, earlier=guess.filled(game.events))
    return history.notes_of(player)
