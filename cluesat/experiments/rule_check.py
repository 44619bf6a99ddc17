"""Checking a user's rule of deduction against PERFECT, in seeded games.

PERFECT has every mark that follows from the events, so a mark that it lacks is wrong. When the rule makes one, events
are removed one at a time for as long as the rule still goes wrong, which leaves a small counterexample.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_notebook import marks_yielded
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.deduction.user_rules import Rule
from cluesat.errors import InputError, RuleError
from cluesat.game.history import GameSeed
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import Deck
from cluesat.model.events import Game, Has, Lacks
from cluesat.model.words import counted, visible
from cluesat.notation.lines import write_event
from cluesat.players.simulate import Rash, named_table, play_game
from cluesat.players.standard import Basic, Bluffer, MostCrosses

TABLE_SIZES = (4, 3, 5, 6)
STYLES = (Basic, Basic, Bluffer, MostCrosses, Rash)
"""The players of the games that are read. Their games are long, and some of them accuse wrongly."""
MAX_GAMES = 100_000
EXTRA_RECORDS = 200
"""How many more records to search for a wrong mark in an open cell, which teaches more than one that clashes."""


def _shown_as_printed(result: object, printer: Any, cycle: bool) -> None:
    """Have Jupyter show a result in words, as `print` does."""
    printer.text(str(result))


@dataclass(frozen=True)
class Counterexample:
    """A position in which a rule makes a mark that does not follow, with as few events as could be found.

    `check_rule` gives it as `counterexample`. Print it to see the events, the wrong mark and a deal that refutes it.
    `card` and `place` are the cell of that mark.

    >>> @cluesat.rule("never-plum")
    ... def never_plum(notebook):
    ...     yield cluesat.Lacks("envelope", "Plum")
    >>> wrong = cluesat.check_rule(never_plum, games=1).counterexample
    >>> wrong.card, wrong.place, wrong.deal["Plum"]
    ('Plum', 'envelope', 'envelope')
    """

    notebook: Notebook
    """The position. It has the rule and its wrong mark, unless that mark clashes with the others."""
    claim: Has | Lacks
    deal: dict[str, str]
    """The place of each card, in a deal that fits every event and in which the claim is false."""

    @property
    def card(self) -> str:
        return self.claim.card

    @property
    def place(self) -> str:
        return self.claim.place

    _repr_pretty_ = _shown_as_printed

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
    """What `check_rule` found. Print it for a summary.

    A position is one seat's notebook after one event. The counts are summed over the positions that were read, up to
    any counterexample.

    >>> print(cluesat.check_rule("examples/my_rules.py:only_card_left", games=1))
    only-card-left made no ...
    """

    rule: str
    level: str
    positions: int
    """How many positions were read."""
    marks_gained: int
    """The marks that the level has with the rule, and lacks without it."""
    marks_missed: int
    """The marks that PERFECT has, and that the level lacks even with the rule."""
    marks_made: int
    """How many marks bear the rule's own name, each counted once."""
    counterexample: Counterexample | None
    """A small position in which the rule makes a wrong mark, or None."""

    @property
    def sound(self) -> bool:
        """Whether every mark that the rule made was right. That is evidence, and does not prove the rule."""
        return self.counterexample is None

    _repr_pretty_ = _shown_as_printed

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
    """Add a rule of your own to a level, and check each mark that it makes against PERFECT.

    Each game is read from every seat. The games are at tables of three to six, with bluffs and wrong accusations.

    Args:
        rule: The rule, or its spec, such as "my_rules.py:only_card_left".
        level: The level to add the rule to.
        games: How many games to read, at most 100,000.
        seed: The seed of the games.
        edition: The name of a published deck, or a `Deck`.

    Returns:
        A `RuleCheck`, which says what the rule gains, or has a counterexample if it made a wrong mark.

    Raises:
        InputError: An argument is invalid, or the rule is a built-in one.
        RuleError: The rule raises an exception, or yields something that is not a mark.

    >>> check = cluesat.check_rule("examples/my_rules.py:only_card_left", games=1)
    >>> check.sound, check.counterexample
    (True, None)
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
    """Play seeded games, and yield each as each of its seats saw it."""
    tables = [named_table(players, edition) for players in TABLE_SIZES]
    for deal in range(1, games + 1):
        table = tables[(deal - 1) % len(tables)]
        game_seed = GameSeed(seed, deal)
        styles = game_seed.generator("styles")
        history = play_game(table, [styles.choice(STYLES) for _ in table.players], game_seed)
        yield from map(history.seen_by, table.players)


@dataclass
class _Counts:
    positions: int = 0
    gained: int = 0
    missed: int = 0
    made: int = 0


class _WrongMark(NamedTuple):
    game: Game
    """The game up to the event after which the rule made the claim."""
    claim: Has | Lacks
    is_open: bool
    """Whether PERFECT leaves the claim's cell open."""


class _RuleTrial:
    """Tries a rule on one seat's game. Wrong marks are noted and held back, so that they cannot spoil the notebook."""

    def __init__(self, rule: Rule, base: RuleSet) -> None:
        self._rule = rule
        self._base = base
        self._wrong: list[_WrongMark] = []

    def first_wrong(self, game: Game, tally: _Counts) -> _WrongMark | None:
        """Read the game, adding to `tally`, until the rule makes a wrong mark. Return that mark, or None."""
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
        """Yield those of the rule's marks that PERFECT has too, and note the others."""
        proved = self._perfect.view
        for claim, holds, lacks in marks_yielded(self._rule, notebook):
            if holds & proved.yes or lacks & proved.no:
                yield claim
            else:
                self._wrong.append(
                    _WrongMark(self._perfect.game, claim, is_open=bool((holds | lacks) & proved.unknown))
                )


def _counterexample(rule: Rule, base: RuleSet, wrong: _WrongMark) -> Counterexample:
    """Shrink the game of a wrong mark as far as it will go, and find a deal that refutes the mark."""
    while smaller := next(_smaller(rule, base, wrong), None):
        wrong = smaller
    notebook = Notebook(wrong.game, base)
    deal = notebook.witness(~wrong.claim)
    assert deal
    with suppress(RuleError):
        notebook = Notebook(wrong.game, RuleSet(base, add=[rule]))
    return Counterexample(notebook, wrong.claim, deal)


def _smaller(rule: Rule, base: RuleSet, wrong: _WrongMark) -> Iterator[_WrongMark]:
    """Yield the wrong marks of the game with one event removed. If `wrong` is in an open cell, so must they be."""
    events = wrong.game.events
    games = (replace(wrong.game, events=events[:at] + events[at + 1 :]) for at in range(len(events)))
    return (one for one in _wrong_in(rule, base, games) if one.is_open or not wrong.is_open)


def _wrong_in(rule: Rule, base: RuleSet, games: Iterable[Game]) -> Iterator[_WrongMark]:
    """Yield the first wrong mark of each game that has one."""
    return filter(None, (_RuleTrial(rule, base).first_wrong(game, _Counts()) for game in games))
