"""The steps of a proof as plain sentences.

`Narrator` fills in each rule's template with the names of one game. A reason that is too long to read is shown as an
outline, which keeps its outermost steps and counts the rest.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, reduce
from itertools import groupby
from operator import or_
from typing import Any, NamedTuple, TypeVar

from cluesat.deduction.engine import Mark
from cluesat.deduction.facts import event_facts
from cluesat.deduction.grid import Derivation
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import OWN_REASON, SEARCH, Level, RuleInfo
from cluesat.deduction.matching import Shortage
from cluesat.deduction.proofs import Refutation, Split
from cluesat.deduction.user_rules import BUILT_IN_BY_LABEL
from cluesat.model.cards import ENVELOPE, FACE_UP, YES_OR_NO
from cluesat.model.events import Accusation, Departure, Game, Known, OneOf, Reveals, Shown, Suggestion, showable_cards
from cluesat.model.words import counted, listed, visible
from cluesat.notation.lines import write_query

# Outlines of long reasons and lists


T = TypeVar("T")

MOST_WHOLE = 100
"""A list of up to this many steps or events is shown in full."""
OUTLINE_LINES = 40
EACH_END = 15
HOW_TO_SEE_ALL = "`cluesat why --full` on the saved game prints them all, and in Python they are the reason's `steps`."


class Line(NamedTuple):
    depth: int
    text: str
    left_out: int = 0
    """How many steps it stands in for, if it is not one itself."""


class ReasonOutline(NamedTuple):
    lines: list[Line]

    @property
    def left_out(self) -> int:
        return sum(line.left_out for line in self.lines)

    @property
    def note(self) -> str:
        return f"This is an outline, which leaves out {counted(self.left_out, 'step')}."


def ends_of(items: Sequence[T]) -> tuple[Sequence[T], int, Sequence[T]]:
    """Return the first few items, how many are left out, and the last few. A short list is all among the first."""
    if len(items) <= MOST_WHOLE:
        return items, 0, []
    return items[:EACH_END], len(items) - 2 * EACH_END, items[-EACH_END:]


def numbers_told(numbers: Sequence[int], last: str = "and") -> str:
    """Write numbers as `1, 2 and 3`. The middle of a long list is only counted."""
    first, left_out, final = ends_of(numbers)
    between = [f"... ({left_out:,} more) ..."] if left_out else []
    return listed([*first, *between, *final], last)


def whole_reason(depths: Sequence[int], steps: Sequence[str]) -> ReasonOutline:
    return ReasonOutline([Line(depth, step) for depth, step in zip(depths, steps, strict=True)])


def outline_of(depths: Sequence[int], steps: Sequence[str]) -> ReasonOutline:
    """Return all of a short reason. Of a long one, keep the outermost steps and count each run of the others."""
    whole = whole_reason(depths, steps)
    if len(steps) <= MOST_WHOLE:
        return whole
    folds = (_folded(whole.lines, depth) for depth in range(max(depths), 1, -1))
    lines = next((lines for lines in folds if len(lines) <= OUTLINE_LINES), None) or _folded(whole.lines, 1)
    if len(lines) > OUTLINE_LINES:
        lines = [*lines[:EACH_END], _gap(lines[EACH_END:-EACH_END]), *lines[-EACH_END:]]
    return ReasonOutline(lines)


def _folded(lines: list[Line], depth: int) -> list[Line]:
    folded: list[Line] = []
    for too_deep, run in groupby(lines, lambda line: line.depth > depth):
        some = list(run)
        folded += [_gap(some)] if too_deep else some
    return folded


def _gap(lines: list[Line]) -> Line:
    steps = sum(line.left_out or 1 for line in lines)
    return Line(min(line.depth for line in lines), f"... {counted(steps, 'step')} left out ...", steps)


# What every reason has


Step = tuple[int, str]
"""A sentence, after its depth."""

MAY_BE_SPARE = "Some of the events that this rests on may not be needed: to find the fewest would take too long."


class Steps:
    """The base of every reason: its sentences, their depths, and the events that they rest on."""

    events: list[int]
    steps: list[str]
    depths: list[int]

    def to_dict(self: Any) -> dict[str, Any]:
        """Return the reason as its command prints it with `--json`."""
        return asdict(self)

    def __str__(self) -> str:
        outline = outline_of(self.depths, self.steps)
        lines = ["  " * line.depth + visible(line.text) for line in outline.lines]
        if outline.left_out:
            lines.append(f"{outline.note} {HOW_TO_SEE_ALL}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


# Sentences


TOO_MANY_CASES = "The cases from here are too many to list; a complete search finds that all fail."
LONGEST_CLAIM_QUOTED = 200


def place_in_words(place: str) -> str:
    return {ENVELOPE: "the envelope", FACE_UP: "the face-up pile"}.get(place, place)


def alternatives(cards: Sequence[str], whole: Sequence[str], categories: int) -> str:
    """Word a choice among some cards and some whole categories, as in `Plum, Hall or a weapon`.

    `whole` has the noun of each whole category, and `categories` is how many the deck has.
    """
    return "a card" if len(whole) == categories else listed([*cards, *(f"a {noun}" for noun in whole)], "or")


class Narrator:
    """A writer of the sentences of proofs about one game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.layout = layout_of(game.table)

    def claim(self, holds: int, lacks: int) -> str:
        """Word some marks, as in `Bob holds Rope, and Cat and Dan do not hold Hall`."""
        parts = [f"{self._place(cells)} holds {self._cards(cells)}" for cells in self.layout.by_column(holds)]
        alike: dict[str, list[str]] = {}
        for cells in self.layout.by_column(lacks):
            alike.setdefault(self._cards(cells, "or"), []).append(self._place(cells))
        parts += [f"{listed(who)} {'do' if who[1:] else 'does'} not hold {cards}" for cards, who in alike.items()]
        return ", and ".join(parts)

    def hands(self, deal: int) -> list[str]:
        """Return a sentence for each place that has a card in the deal."""
        held = {place: self.layout.card_names(deal & column) for place, column in self.layout.columns.items()}
        return [f"{place}: {', '.join(cards)}." for place, cards in held.items() if cards]

    def step(self, step: Derivation) -> str:
        """Word one application of a rule, without a full stop."""
        cells, claim = step.holds | step.lacks, self.claim(step.holds, step.lacks)
        if not step.rule.reason:
            return self._seen(step, claim)
        column = self.layout.cards << (cells.bit_length() - 1) // self.layout.width * self.layout.width
        place, marked = self._place(cells), step.because & column
        elsewhere = step.because & ~column
        for number in step.events if elsewhere else ():
            elsewhere &= ~self._wide_cells(number)
        adding_up = " (as the hand sizes must add up)" if elsewhere else ""
        fields: dict[str, Callable[[], str]] = {
            "label": lambda: step.rule.label,
            "place": lambda: place,
            "cards": lambda: self._cards(cells),
            "category": lambda: self._category(cells),
            "ticks": lambda: self.claim(step.because, 0),
            "marked": lambda: self._cards(marked) or "no cards",
            "unmarked": lambda: self._cards(column & ~marked),
            "size": lambda: counted((column & ~marked).bit_count(), "card"),
            "adding_up": lambda: adding_up,
            "clue": lambda: self._clue(step.events[0], cells, step.because),
            "crossed": lambda: self._crossed(marked, step.events[0]),
            "accusation": lambda: self._accusation(step.events[0]),
            "filling": lambda: self._filling(step, place, marked, adding_up),
        }
        reason = re.sub(r"{(\w+)}", lambda field: fields[field[1]](), step.rule.reason)
        return capital(f"{reason}, so {claim}")

    def last_step(self, mark: Mark) -> str:
        """Word the step that made one mark, without a full stop."""
        cell = self.layout.at(mark.place, [mark.card])
        rule = BUILT_IN_BY_LABEL.get(str(mark.rule)) or RuleInfo(str(mark.rule), Level.BASIC, "", OWN_REASON)
        if rule is SEARCH:
            return f"Every other way breaks a clue or a hand size, so {self.claim(0, cell)}"
        holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
        because = sum(self.layout.at(place, [card]) for card, place in mark.premises)
        return self.step(Derivation(rule, holds, lacks, because, mark.events))

    def refutation(self, proof: Refutation, label: str = "") -> Iterator[tuple[int, str]]:
        """Yield each sentence of a refutation, after its depth."""
        depth = label.count(".") + bool(label)
        supposed = self.claim(proof.supposed.holds, proof.supposed.lacks)
        yield depth, f"Case {label}: {supposed}." if label else f"Suppose that {supposed}."
        for step in proof.chain:
            yield depth + 1, f"{self.step(step)}."
        match proof.end:
            case Derivation() as step:
                yield depth + 1, f"{self.step(step)}."
                yield depth + 1, f"But {self.claim(step.lacks, step.holds)}, so that cannot be."
            case Shortage() as shortage:
                yield depth + 1, f"{capital(self._shortage(shortage))}, so that cannot be."
            case Split() as split:
                yield depth + 1, f"{capital(self._split(split))}. Take each case."
                for number, case in enumerate(proof.cases, 1):
                    yield from self.refutation(case, f"{label}.{number}" if label else str(number))
            case None:
                yield depth + 1, TOO_MANY_CASES

    def _seen(self, step: Derivation, claim: str) -> str:
        number = step.events[0]
        if not number:
            return f"From the set-up, {claim}"
        event = self.game.events[number - 1]
        if isinstance(event, Suggestion):
            return self._seen_in_answers(step, event, number)
        if isinstance(event, Accusation):
            return f"In event {number}, {event.by}'s accusation was right, so {claim}"
        if isinstance(event, Reveals):
            return f"In event {number}, {event.player} revealed their whole hand, so {claim}"
        if isinstance(event, Shown):
            return f"In event {number}, {event.by} showed {event.card} to {event.to or 'everyone'}"
        return f"Event {number} says that {claim}"

    def _seen_in_answers(self, step: Derivation, event: Suggestion, number: int) -> str:
        acts = [f"{self._place(cells)} showed {self._cards(cells)}" for cells in self.layout.by_column(step.holds)]
        if not step.lacks:
            return f"In event {number}, {listed(acts)}"
        passed = {answer.player for answer in event.answers if not answer.shows}
        crossed = [self.layout.place_name(cells) for cells in self.layout.by_column(step.lacks)]
        if passers := [place for place in crossed if place in passed]:
            acts.append(f"{listed(passers)} {self._said_no} {', '.join(event.caught)}")
        if (show := event.unnamed_show) and passers != crossed:
            gone = [self._departure(place) for place in crossed if self._departures.get(place, number) < number]
            acts.append(f"an unnamed player showed {show.card} to {event.by}{f' ({listed(gone)})' if gone else ''}")
        return f"In event {number}, {listed(acts)}, so {self.claim(0, step.lacks)}"

    @property
    def _said_no(self) -> str:
        return "said no to" if self.game.table.answering == YES_OR_NO else "passed on"

    def _is_a_claim(self, number: int) -> bool:
        return isinstance(self.game.events[number - 1], Known)

    def _fact(self, number: int) -> str:
        """Cite a recorded claim, with its words if they are few."""
        event = self.game.events[number - 1]
        assert isinstance(event, Known)
        words = write_query(event.claim, self.game.table)
        return f"the fact in event {number}" + (f" ({words})" if len(words) <= LONGEST_CLAIM_QUOTED else "")

    def _fact_with(self, number: int, crosses: int) -> str:
        """Cite a recorded claim, and the crosses that leave one of its clauses fewer ways to be true."""
        held = self.layout.left_out_of(crosses)
        marks = self.claim(held, crosses & ~(self.layout.cards_in(held) * self.layout.spread))
        return f"{self._fact(number)} is true" + (f", and {marks}" if marks else "")

    def _clue_cards(self, number: int) -> tuple[str, ...]:
        event = self.game.events[number - 1]
        if isinstance(event, Suggestion):
            return showable_cards(event, self.game.table)
        if isinstance(event, Accusation):
            return event.caught
        return event.cards if isinstance(event, OneOf) else ()

    def _clue_choices(self, number: int) -> str:
        event = self.game.events[number - 1]
        if not isinstance(event, Suggestion):
            return listed(self._clue_cards(number), "or")
        table = self.game.table
        if table.questions:
            return listed(event.caught, "or") if event.all_caught else "a card"
        missed = [noun for noun, card in zip(table.deck.nouns, event.cards, strict=True) if card is None]
        return alternatives(event.caught, missed, len(event.cards))

    def _clue(self, number: int, cells: int, because: int) -> str:
        if self._is_a_claim(number):
            return self._fact_with(number, because)
        aside = self._shower_aside(number, cells, because)
        return f"by clue {number}, {self._place(cells)} holds {self._clue_choices(number)}{aside}"

    def _wide_cells(self, number: int) -> int:
        """Return the cells of an event's clauses over several columns, as they would be if nobody had left."""
        return reduce(or_, event_facts(self.game.events[number - 1], number, self.layout).wide, 0) if number else 0

    def _shower_aside(self, number: int, cells: int, because: int) -> str:
        """If the clue on these cells comes from an unnamed player's show, say in brackets why it was theirs."""
        is_unnamed = self._wide_cells(number) & self.layout.columns[self.layout.place_name(cells)]
        return f" ({self._only_showers(number, cells, because)})" if is_unnamed else ""

    def _only_showers(self, number: int, cells: int, because: int) -> str:
        """Say why only the owners of `cells` could have been the unnamed shower, given the crosses in `because`."""
        event = self.game.events[number - 1]
        assert isinstance(event, Suggestion)
        showers = [self._place(column) for column in self.layout.by_column(cells)]
        reasons = [f"{event.by} asked"]
        for shows, act in ((False, "passed"), (True, "showed another card")):
            if players := [answer.player for answer in event.answers if answer.player and answer.shows is shows]:
                reasons.append(f"{listed(players)} {act}")
        lacking = []
        for column in self.layout.by_column(self._wide_cells(number)):
            player = self._place(column)
            if player not in showers and column & ~because:
                reasons.append(self._departure(player))
            elif player not in showers:
                lacking.append(player)
        if lacking:
            reasons.append(f"{listed(lacking)} cannot hold {self._clue_choices(number)}")
        return f"only {listed(showers, 'or')} could have shown in event {number}, since {listed(reasons)}"

    @cached_property
    def _departures(self) -> dict[str, int]:
        """The number of the event in which each player first left or revealed their hand."""
        numbered = reversed(list(enumerate(self.game.events, 1)))
        return {event.player: number for number, event in numbered if isinstance(event, Departure)}

    def _departure(self, player: str) -> str:
        return f"{player} stopped answering at event {self._departures[player]}"

    def _accusation(self, number: int) -> str:
        if self._is_a_claim(number):
            return f"{self._fact(number)} is true"
        return f"the accusation in event {number} ({', '.join(self._clue_cards(number))}) was wrong"

    def _crossed(self, cells: int, number: int) -> str:
        if not cells or self._is_a_claim(number):
            return ""
        return f"; {self._cards(cells)} {'are' if cells & (cells - 1) else 'is'} crossed out there"

    def _filling(self, step: Derivation, place: str, because: int, adding_up: str) -> str:
        if any(map(self._is_a_claim, step.events)):
            sources = [self._fact(n) if self._is_a_claim(n) else f"clue {n}" for n in dict.fromkeys(step.events)]
            room = f"{place} has room for only {counted(len(step.events), 'more card')}{adding_up}"
            fill = "a clue that takes it" if len(step.events) == 1 else "clues that share no card and take them all"
            return f"{room}, and from {listed(sources)} {'come' if step.events[1:] else 'comes'} {fill}"
        marked = self.layout.card_names(because)
        clued = {card for number in step.events for card in self._clue_cards(number)}
        held = [card for card in marked if card not in clued]
        left = {number: [card for card in self._clue_cards(number) if card not in marked] for number in step.events}
        clues = listed(f"clue {number} ({listed(cards, 'or')})" for number, cards in left.items())
        asides = "".join(self._shower_aside(number, step.lacks, step.because) for number in step.events)
        room = f"{place} has room for only {counted(len(left), 'card')}{adding_up}"
        fill = "takes it" if len(left) == 1 else "share no card and take them all"
        return f"{room}{f' besides {listed(held)}' if held else ''}, and {clues} {fill}{asides}"

    def _shortage(self, shortage: Shortage) -> str:
        holders = [
            f"the envelope's {self._category(hand.cells)}" if hand in self.layout.slots else self._place(hand.cells)
            for hand in shortage.holders
        ]
        cards = f"{counted(shortage.cards.bit_count(), 'card')} ({self._cards(shortage.cards)})"
        if shortage.crowded:
            room = sum(hand.most for hand in shortage.holders)
            return f"there is no place for {cards} except {listed(holders)}, with room for only {room} in all"
        needed = counted(sum(hand.least for hand in shortage.holders), "card")
        return f"{listed(holders)} must have {needed} in all, but the crosses leave them only {cards}"

    def _split(self, split: Split) -> str:
        cells = sum(case.holds | case.lacks for case in split.cases)
        columns = self.layout.by_column(cells)
        match split.kind:
            case "clue" | "wide" if self._is_a_claim(split.events[0]):
                return f"{self._fact_with(split.events[0], split.because)}, so {self._one_holds(columns)}"
            case "clue":
                column = self.layout.columns[self.layout.place_name(cells)]
                return self._clue(split.events[0], cells, split.because) + self._crossed(
                    split.because & column, split.events[0]
                )
            case "wide":
                return f"{self._only_showers(split.events[0], cells, split.because)}, so {self._one_holds(columns)}"
            case "accusation":
                return f"{self._accusation(split.events[0])}, so the envelope lacks {self._cards(cells, 'or')}"
            case "row":
                return f"only {listed(map(self._place, columns), 'or')} can hold {self._cards(cells)}"
        return f"the envelope's {self._category(cells)} is {self._cards(cells, 'or')}"

    def _one_holds(self, columns: Sequence[int]) -> str:
        return ", or ".join(f"{self._place(column)} holds {self._cards(column, 'or')}" for column in columns)

    def _place(self, cells: int) -> str:
        return place_in_words(self.layout.place_name(cells))

    def _cards(self, cells: int, last: str = "and") -> str:
        return listed(self.layout.card_names(cells), last)

    def _category(self, cells: int) -> str:
        deck = self.game.table.deck
        return deck.nouns[deck.category[self.layout.card_names(cells)[0]]]


def capital(sentence: str) -> str:
    """Capitalise a sentence unless it opens with a name, which stays as its owner spells it."""
    ours = sentence.startswith(("the ", "every ", "by clue ", "there ", "only "))
    return sentence[0].upper() + sentence[1:] if ours else sentence
