"""Hold a user's rule against PERFECT, in seeded games."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import prod
from typing import NamedTuple

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_notebook import marks_yielded
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.deduction.user_rules import Rule
from cluesat.errors import InputError, RuleError
from cluesat.game.history import History, Luck
from cluesat.game.state import dealt
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import Deck, Table
from cluesat.model.events import Game, Has, Lacks
from cluesat.model.words import counted, visible
from cluesat.notation.lines import write_event
from cluesat.notation.set_up import IN_ORDER, new_table, numbered_table
from cluesat.players.base import Maker, Seat
from cluesat.players.loop import Loop
from cluesat.players.standard import Basic, Bluffer, MostCrosses

# Games for their events: long ones, among players with short names, and if wanted with wrong accusations.


NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Joe")


class Rash(Basic):
    """It guesses once a few envelopes are left."""

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        candidates = seat.notebook.candidates
        return [seat.random.choice(cards) for cards in candidates] if prod(map(len, candidates)) <= 6 else None


def named_table(players: Whole, edition: str | Deck) -> Table:
    return new_table(NAMES[: len(numbered_table(players, edition).players)], edition, IN_ORDER)


def history_of(table: Table, makers: Sequence[Maker], luck: Luck) -> History:
    return Loop(dealt(table, luck, None), makers, table.players, luck).play().history


# Hold a user's rule against PERFECT, in seeded games.


TABLE_SIZES = (4, 3, 5, 6)
STYLES = (Basic, Basic, Bluffer, MostCrosses, Rash)
MAX_GAMES = 100_000
EXTRA_RECORDS = 200
"""Records, for a wrong mark in a cell that is open. That teaches more than one which goes against another."""


@dataclass(frozen=True)
class Counterexample:
    """A position in which a rule makes a mark that does not follow, with as few events as could be found."""

    notebook: Notebook
    """It has the rule, and so the mark, unless that clashes with its others."""
    claim: Has | Lacks
    deal: dict[str, str]
    """It fits every event, and the claim is false in it."""

    @property
    def card(self) -> str:
        return self.claim.card

    @property
    def place(self) -> str:
        return self.claim.place

    def __str__(self) -> str:
        notebook = self.notebook
        lines = [f"{notebook.me} holds {', '.join(notebook.hand)}, at a table of {len(notebook.players)}."]
        lines += [f"  {number}. {notebook.line(number)}" for number in range(1, notebook.turn + 1)]
        lines.append(f"The rule marks that {write_event(self.claim, notebook.game.table)}. But this deal fits too:")
        for place in notebook.places:
            lines.append(f"  {place}: {', '.join(card for card, held_by in self.deal.items() if held_by == place)}")
        return "\n".join(map(visible, lines))


@dataclass(frozen=True)
class RuleCheck:
    """The counts are summed over positions: each seat's notebook after each event, up to any counterexample."""

    rule: str
    level: str
    positions: int
    marks_gained: int
    """Those that the level has with the rule, and not without."""
    marks_missed: int
    """Those that PERFECT has, and the level lacks even with the rule."""
    marks_made: int
    """How many marks bear the rule's own name, each counted once."""
    counterexample: Counterexample | None

    @property
    def sound(self) -> bool:
        """Whether every mark that it made was proved. That is evidence, and no proof that it always will be."""
        return self.counterexample is None

    def __str__(self) -> str:
        if self.counterexample:
            return f"{self.rule} is not sound. {self.counterexample}"
        verdict = "made no wrong mark" if self.marks_made else "made no new mark at all"
        return (
            f"{self.rule} {verdict} in {counted(self.positions, 'position')}. With it, {visible(self.level)} gains "
            f"{counted(self.marks_gained, 'mark')}, and still misses {self.marks_missed:,} that perfect has."
        )


def check_rule(
    rule: Rule | str,
    level: str | RuleSet = "counting",
    games: Whole = 50,
    *,
    seed: Whole = 1,
    edition: str | Deck = "classic",
) -> RuleCheck:
    """Add a rule to a level, and read games from every seat. A mark is wrong unless PERFECT has it too.

    The games are at tables of three to six, with bluffs and wrong accusations.
    """
    checked = _own_rule(rule)
    base = RuleSet(rule_set(level), without=[checked])
    tally = _Counts()
    records = _seats_games(whole(games, "games", 1, MAX_GAMES), whole(seed, "seed"), edition)
    counterexample = None
    for game in records:
        if wrong := _RuleTrial(checked, base).first_wrong(game, tally):
            later = _wrong_in(checked, base, islice(records, EXTRA_RECORDS))
            clearest = next((one for one in chain([wrong], later) if one.is_open), wrong)
            counterexample = _counterexample(checked, base, clearest)
            break
    return RuleCheck(checked.label, str(base), tally.positions, tally.gained, tally.missed, tally.made, counterexample)


def _own_rule(rule: Rule | str) -> Rule:
    own = RuleSet("basic", add=[rule]).own
    if not own:
        raise InputError(f"{visible(str(rule))} is built in. check_rule takes a rule of your own")
    return own[0]


def _seats_games(games: int, seed: int, edition: str | Deck) -> Iterator[Game]:
    tables = [named_table(players, edition) for players in TABLE_SIZES]
    for deal in range(1, games + 1):
        table = tables[(deal - 1) % len(tables)]
        luck = Luck(seed, deal)
        styles = luck.generator("styles")
        history = history_of(table, [styles.choice(STYLES) for _ in table.players], luck)
        yield from map(history.seen_by, table.players)


@dataclass
class _Counts:
    positions: int = 0
    gained: int = 0
    missed: int = 0
    made: int = 0


class _WrongMark(NamedTuple):
    game: Game
    """Up to the event after which the claim was made."""
    claim: Has | Lacks
    is_open: bool
    """Whether PERFECT has no mark in its cell."""


class _RuleTrial:
    """One seat's game. The rule's marks pass through a filter, so that a wrong one cannot spoil the notebook."""

    def __init__(self, rule: Rule, base: RuleSet) -> None:
        self._rule = rule
        self._base = base
        self._wrong: list[_WrongMark] = []

    def first_wrong(self, game: Game, tally: _Counts) -> _WrongMark | None:
        start = replace(game, events=())
        self._perfect = perfect = Notebook(start)
        plain = Notebook(start, self._base)
        helped = Notebook(start, RuleSet(self._base, add=[Rule(self._rule.label, self._proved_marks)]))
        for event in game.events:
            if self._wrong:
                break
            for notebook in (perfect, plain, helped):
                notebook.record(event)
            open_cells = helped.view.unknown
            tally.positions += 1
            tally.gained += (plain.view.unknown & ~open_cells).bit_count()
            tally.missed += (open_cells & ~perfect.view.unknown).bit_count()
        tally.made += sum(mark.rule == self._rule.label for mark in helped.marks)
        return max(self._wrong, key=lambda wrong: wrong.is_open, default=None)

    def _proved_marks(self, notebook: Notebook) -> Iterator[Has | Lacks]:
        proved = self._perfect.view
        for claim, holds, lacks in marks_yielded(self._rule, notebook):
            if holds & proved.yes or lacks & proved.no:
                yield claim
            else:
                self._wrong.append(
                    _WrongMark(self._perfect.game, claim, is_open=bool((holds | lacks) & proved.unknown))
                )


def _counterexample(rule: Rule, base: RuleSet, wrong: _WrongMark) -> Counterexample:
    while smaller := next(_smaller(rule, base, wrong), None):
        wrong = smaller
    notebook = Notebook(wrong.game, base)
    deal = notebook.witness(~wrong.claim)
    assert deal
    with suppress(RuleError):
        notebook = Notebook(wrong.game, RuleSet(base, add=[rule]))
    return Counterexample(notebook, wrong.claim, deal)


def _smaller(rule: Rule, base: RuleSet, wrong: _WrongMark) -> Iterator[_WrongMark]:
    """With one event fewer, and no less clear."""
    events = wrong.game.events
    games = (replace(wrong.game, events=events[:at] + events[at + 1 :]) for at in range(len(events)))
    return (one for one in _wrong_in(rule, base, games) if one.is_open or not wrong.is_open)


def _wrong_in(rule: Rule, base: RuleSet, games: Iterable[Game]) -> Iterator[_WrongMark]:
    return filter(None, (_RuleTrial(rule, base).first_wrong(game, _Counts()) for game in games))
