"""The one place where events get their meaning. Every rule, solver and counter reads these facts.

An event becomes `Facts`: cells that are held, cells that are not, and clauses over cells. A query becomes a
`Condition`, which is a tree of conjunctions and disjunctions over the same cells. A claim that is recorded is both: its
condition is multiplied out into clauses, which become facts like those of any other event.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from cluesat.deduction.layout import Layout
from cluesat.errors import InputError, located
from cluesat.model.cards import FACE_UP, singles
from cluesat.model.events import (
    Accusation,
    Event,
    Game,
    Has,
    Known,
    Lacks,
    Leaves,
    OneOf,
    Query,
    Reveals,
    Shown,
    Suggestion,
    showable_cards,
)
from cluesat.model.limits import MAX_CLAUSES_A_FACT, MAX_CLAUSES_OF_FACTS
from cluesat.model.play import players_gone
from cluesat.notation.checks import Scene, check_event
from cluesat.notation.names import names_of


class Facts(NamedTuple):
    """What one event says about the cells."""

    event: int
    """Its number. The set-up is 0."""
    holds: int = 0
    lacks: int = 0
    clues: tuple[int, ...] = ()
    """Sets of cells, each within one column, of which at least one is held."""
    wrong: tuple[int, ...] = ()
    """Whole envelopes, as sets of cells, that are not the true one."""
    wide: tuple[int, ...] = ()
    """Sets of cells in any columns, of which at least one is held. An unnamed player's show and a claim give these."""
    leaves: int = 0
    """The column of a player who answers no more."""
    excused: int = 0
    """The cells from which an unnamed player could also have shown, if nobody had left before this event."""


def _whole_hand(place: str, cards: Iterable[str], number: int, layout: Layout) -> Facts:
    held = layout.at(place, cards)
    return Facts(number, held, layout.columns[place] & ~held)


def face_up_facts(layout: Layout) -> Facts:
    """Return what everyone sees before the first event."""
    face_up = layout.table.face_up
    return _whole_hand(FACE_UP, face_up, 0, layout) if face_up else Facts(0)


def own_hand_facts(game: Game, layout: Layout) -> Facts:
    return Facts(0) if game.me is None else _whole_hand(game.me, game.hand, 0, layout)


def set_up_facts(game: Game, layout: Layout) -> Facts:
    own = own_hand_facts(game, layout)
    if not layout.table.face_up:
        return own
    public = face_up_facts(layout)
    return Facts(0, own.holds | public.holds, own.lacks | public.lacks)


def event_facts(event: Event, number: int, layout: Layout, gone: Collection[str] = ()) -> Facts:
    """Lower one event to facts. The players in `gone` had left or revealed their hands before it."""
    if isinstance(event, Suggestion):
        return _answer_facts(event, number, layout, gone)
    match event:
        case Accusation():
            cells = layout.table.deck.mask(event.caught) << layout.envelope_shift
            if event.correct:
                return Facts(number, holds=cells)
            return Facts(number, wrong=(cells,) if event.all_caught else ())
        case Has(place, card):
            return Facts(number, holds=layout.at(place, [card]))
        case Lacks(place, card):
            return Facts(number, lacks=layout.at(place, [card]))
        case OneOf(place, some):
            return Facts(number, clues=(layout.at(place, some),))
        case Reveals(player, hand):
            return _whole_hand(player, hand, number, layout)._replace(leaves=layout.columns[player])
        case Leaves(player):
            return Facts(number, leaves=layout.columns[player])
        case Shown(by, card):
            return Facts(number, holds=layout.at(by, [card] if card else []))
        case Known(claim):
            return _claim_facts(claim, layout)._replace(event=number)


def _answer_facts(event: Suggestion, number: int, layout: Layout, gone: Collection[str]) -> Facts:
    rows = layout.rows
    caught = showable = 0
    for card in event.cards:
        if card is None:
            showable = layout.table.deck.mask(showable_cards(event, layout.table)) * layout.spread
        else:
            caught |= rows[card]
    showable = showable or caught
    holds = lacks = 0
    clues: tuple[int, ...] = ()
    for answer in event.answers:
        if answer.player is None:
            named = Facts(number, holds, lacks, clues)
            if answer.card is None:
                showers, excused = _unnamed_showers(event, showable, layout, gone)
                return named._replace(wide=(showers,), excused=excused)
            showers, excused = _unnamed_showers(event, rows[answer.card], layout, gone)
            return named._replace(lacks=lacks | (rows[answer.card] ^ showers), excused=excused & ~lacks)
        hand = layout.columns[answer.player]
        if not answer.shows:
            lacks |= hand & caught
        elif answer.card is None:
            clues += (hand & showable,)
        else:
            holds |= hand & rows[answer.card]
    return Facts(number, holds, lacks, clues)


def _unnamed_showers(event: Suggestion, rows: int, layout: Layout, gone: Collection[str]) -> tuple[int, int]:
    """Return the cells in these rows of the players with no part in the event: those still there, and those gone."""
    answered = {answer.player for answer in event.answers}
    silent = [player for player in layout.table.after(event.by) if player not in answered]
    present = sum(layout.columns[player] for player in silent if player not in gone)
    absent = sum(layout.columns[player] for player in silent if player in gone)
    return rows & present, rows & absent


def askers_facts(event: Suggestion, onlookers: Facts, layout: Layout) -> Facts:
    """Return what the asker learns, given what the onlookers do. Every shower is named, and every card was seen."""
    holds = 0
    for answer in event.answers:
        if answer.player and answer.card:
            holds |= layout.columns[answer.player] & layout.rows[answer.card]
    return Facts(onlookers.event, holds, onlookers.lacks)


def facts_from(first: int, game: Game, layout: Layout) -> Iterator[Facts]:
    """Yield the facts of each event from the number `first` on."""
    gone = set(players_gone(game.events[: first - 1]))
    clauses = 0
    for number, event in enumerate(game.events[first - 1 :], first):
        if isinstance(event, Known):
            with located(game.origins[number - 1] if number <= len(game.origins) else f"event {number}"):
                facts = event_facts(event, number, layout)
                clauses = with_clauses_of(facts, clauses)
        else:
            facts = event_facts(event, number, layout, gone)
        if facts.leaves:
            gone.add(layout.place_name(facts.leaves))
        yield facts


def game_facts(game: Game, layout: Layout) -> list[Facts]:
    """List the facts of the set-up and of each event, so that an index is an event's number."""
    return [set_up_facts(game, layout), *facts_from(1, game, layout)]


def taken_alone(some: Iterable[Facts]) -> Iterator[Facts]:
    """Yield the facts of some of a game's events, as if there had been no others.

    A player whose departure is not among them could then have been an unnamed shower.
    """
    left = 0
    for facts in some:
        left |= facts.leaves
        back = facts.excused and facts.excused & ~left
        if not back:
            yield facts
        elif facts.wide:
            yield facts._replace(wide=(facts.wide[0] | back,))
        else:
            yield facts._replace(lacks=facts.lacks & ~back)


def position_facts(layout: Layout, yes: int, no: int, needs: Sequence[int]) -> Facts:
    """Turn the marks and the needs of a view back into facts."""
    clues = tuple(need for need in needs if layout.in_one_column(need))
    wide = tuple(need for need in needs if not layout.in_one_column(need))
    return Facts(0, yes, no, clues, wide=wide)


# Queries as conditions on cells


class Condition(NamedTuple):
    """A conjunction if `needs_all`, and otherwise a disjunction, of some literals and some parts.

    `holds` has the positive literals and `lacks` the negative ones. Each part is of the other kind.
    """

    needs_all: bool
    holds: int = 0
    lacks: int = 0
    parts: tuple["Condition", ...] = ()

    def is_met_by(self, deal: int) -> bool:
        if self.needs_all:
            if self.holds & ~deal or self.lacks & deal:
                return False
            return not self.parts or all(part.is_met_by(deal) for part in self.parts)
        return bool(self.holds & deal or self.lacks & ~deal) or any(part.is_met_by(deal) for part in self.parts)

    def denied(self) -> "Condition":
        """Return the negation, by De Morgan's laws."""
        return Condition(not self.needs_all, self.lacks, self.holds, tuple([part.denied() for part in self.parts]))

    def given(self, yes: int, no: int) -> "Condition":
        """Simplify the condition under some ticks and crosses. The result may be ALWAYS or NEVER."""
        needs_all, holds, lacks, parts = self
        if needs_all and (holds & no or lacks & yes):
            return NEVER
        if not needs_all and (holds & yes or lacks & no):
            return ALWAYS
        unknown = ~(yes | no)
        if needs_all and not parts:
            return Condition(True, holds & unknown, lacks & unknown)
        return combined(needs_all, [part.given(yes, no) for part in parts], holds & unknown, lacks & unknown)

    def ways(self) -> Iterator["Condition"]:
        """Split a disjunction into its conjunctions."""
        yield from (Condition(True, holds=cell) for cell in singles(self.holds))
        yield from (Condition(True, lacks=cell) for cell in singles(self.lacks))
        yield from self.parts

    @property
    def cells(self) -> int:
        cells = self.holds | self.lacks
        for part in self.parts:
            cells |= part.cells
        return cells

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)


ALWAYS = Condition(needs_all=True)
NEVER = Condition(needs_all=False)


def combined(needs_all: bool, parts: list[Condition], holds: int = 0, lacks: int = 0) -> Condition:
    """Join conditions and literals into a flattened conjunction or disjunction. A lone literal is a conjunction."""
    others: dict[Condition, None] = {}
    for part in parts:
        its_kind, its_holds, its_lacks, its_parts = part
        things = its_holds.bit_count() + its_lacks.bit_count() + len(its_parts)
        if its_kind == needs_all or (things == 1 and not its_parts):
            holds |= its_holds
            lacks |= its_lacks
            if its_parts:
                others.update(dict.fromkeys(its_parts))
        elif things:
            others[part] = None
        else:
            return part  # This is NEVER in a conjunction, or ALWAYS in a disjunction.
    cells = holds.bit_count() + lacks.bit_count()
    if not cells and len(others) == 1:
        return next(iter(others))
    return Condition(needs_all or (cells == 1 and not others), holds, lacks, tuple(others))


def condition_of(claim: Query | Event, layout: Layout, scene: Scene) -> Condition:
    """Turn a claim into a condition. Each of its events is checked, and means what it would if recorded now."""
    if isinstance(claim, Query):
        parts = [condition_of(part, layout, scene) for part in claim.parts]
        if claim.operator == "not":
            return combined(True, [parts[0].denied()])
        return combined(claim.operator == "and", parts)
    if isinstance(claim, Known):
        return condition_of(claim.claim, layout, scene)
    if type(claim) is Has or type(claim) is Lacks:  # Most of a query is single cells, in the table's own spelling.
        try:
            cell = layout.rows[claim.card] & layout.columns[claim.place]
            return Condition(True, cell) if type(claim) is Has else Condition(True, 0, cell)
        except (KeyError, TypeError):
            pass
    return condition_from(event_facts(check_event(claim, scene.names), 0, layout, scene.gone))


def condition_from(facts: Facts) -> Condition:
    """Return the condition that a deal meets if these facts are true of it."""
    needs = [Condition(False, holds=cells) for cells in (*facts.clues, *facts.wide)]
    needs += [Condition(False, lacks=cells) for cells in facts.wrong]
    return combined(True, needs, facts.holds, facts.lacks) if needs else Condition(True, facts.holds, facts.lacks)


# Recorded claims as clauses


def _claim_facts(claim: Query | Event, layout: Layout) -> Facts:
    """Lower a claim to facts, and give each of its clauses the form that the easiest rule can use.

    A card is in one place, so to lack it is to hold it elsewhere. That makes any clause a positive one.
    """
    holds = lacks = 0
    clues, wrong, wide = [], [], []
    for positive, negative in _multiplied_out(condition_of(claim, layout, Scene(names_of(layout.table))), layout):
        if (positive | negative).bit_count() == 1:
            holds |= positive
            lacks |= negative
        elif positive and not negative and layout.in_one_column(positive):
            clues.append(positive)
        elif not positive and _is_an_envelope(negative, layout):
            wrong.append(negative)
        else:
            wide.append(positive | _elsewhere(negative, layout))
    if holds & lacks:
        return Facts(0, wide=(0,))
    return Facts(0, holds, lacks, tuple(clues), tuple(wrong), tuple(wide))


def _is_an_envelope(cells: int, layout: Layout) -> bool:
    return cells.bit_count() == len(layout.slots) and all(cells & slot.cells for slot in layout.slots)


def _elsewhere(cells: int, layout: Layout) -> int:
    """Return the other cells in the rows of these."""
    return (layout.cards_in(cells) * layout.spread) ^ cells


def _multiplied_out(condition: Condition, layout: Layout) -> list[tuple[int, int]]:
    """Return a condition in CNF, as the positive and the negative cells of each clause.

    It distributes "or" over "and", and so needs no helper variable that the counters would have to know of.
    """
    if condition.needs_all:
        units = [(cell, 0) for cell in singles(condition.holds)] + [(0, cell) for cell in singles(condition.lacks)]
        clauses: dict[tuple[int, int], None] = {}
        for part in condition.parts:
            clauses |= dict.fromkeys(_multiplied_out(part, layout))
            _check_clauses(len(clauses))
        return [*units, *clauses]
    so_far = [(condition.holds, condition.lacks)]
    for part in condition.parts:
        factor = _multiplied_out(part, layout)
        _check_clauses(len(so_far) * len(factor))
        so_far = list(dict.fromkeys((one[0] | other[0], one[1] | other[1]) for one in so_far for other in factor))
    return [clause for clause in so_far if not _is_always_true(*clause, layout)]


def _is_always_true(positive: int, negative: int, layout: Layout) -> bool:
    """Tell whether a clause has a cell with both signs, or denies that one card is in two places."""
    return bool(positive & negative) or layout.cards_in(negative).bit_count() < negative.bit_count()


def _check_clauses(count: int) -> None:
    if count > MAX_CLAUSES_A_FACT:
        cure = 'Record it in parts, or with fewer "and"s inside an "or"'
        raise InputError(f"this fact takes more than {MAX_CLAUSES_A_FACT} clauses, which is the limit. {cure}", "claim")


def with_clauses_of(claim: Facts, earlier: int) -> int:
    """Add a recorded claim's clauses to the number of the earlier claims', and refuse a total past the limit."""
    total = earlier + len(claim.clues) + len(claim.wrong) + len(claim.wide)
    if total > MAX_CLAUSES_OF_FACTS:
        raise InputError(f"the facts of this game take more than {MAX_CLAUSES_OF_FACTS:,} clauses, which is the limit")
    return total
