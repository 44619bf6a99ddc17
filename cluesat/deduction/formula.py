"""A game as a python-sat formula that knows what its variables and clauses mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any, Literal

from pysat.formula import CNF

from cluesat.deduction.cnf import (
    ENCODINGS,
    NATIVE,
    at_most_constraints,
    at_most_pair,
    cardinalities,
    clauses,
    counting_clauses,
    counting_groups,
    last_variable,
)
from cluesat.deduction.facts import face_up_facts, game_facts, own_hand_facts
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.errors import InputError
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import CATEGORIES
from cluesat.model.events import Game
from cluesat.model.words import counted
from cluesat.notation.lines import write_event
from cluesat.notation.names import Lexicon, names_of, written

# A game as a python-sat formula that knows what its variables and clauses mean.


DIRECT = "direct"
MAX_DIRECT_CLAUSES = 1_000_000

Clause = list[int]


@dataclass(frozen=True)
class Origin:
    """Where some clauses come from: a constraint of the game, a hand that is seen from the start, or an event."""

    kind: Literal["card", "size", "envelope", "hand", "event"]
    text: str
    event: int | None = None
    """The number of an event, or 0 for the owner's hand and the cards face up."""

    def __str__(self) -> str:
        return f"event {self.event}: {self.text}" if self.event else self.text


class Formula(CNF):  # type: ignore[misc]
    """Its models, read on the cells, are the deals that fit. The cells come first, and then any helper variables."""

    clauses: list[Clause]
    nv: int

    def __init__(self, game: Game, encoding: str) -> None:
        super().__init__()
        self._game = game
        self._layout = layout = layout_of(game.table)
        self.encoding = encoding
        self.origins: list[Origin] = []
        """One for each clause that it was made with."""
        self._counted_for: dict[int, Origin] = {}
        for origin, group in zip(_constraints(layout), _groups(layout, encoding), strict=True):
            self._extend(origin, group)
            if encoding != DIRECT:
                helpers = (abs(literal) for clause in group for literal in clause if abs(literal) > layout.size)
                self._counted_for.update(dict.fromkeys(helpers, origin))
        _, *events = game_facts(game, layout)
        own_hand = Origin("hand", f"{game.me} holds {', '.join(game.hand) or 'no card'}", 0)
        self._extend(own_hand, list(clauses(own_hand_facts(game, layout))))
        face_up = Origin("hand", f"face up: {', '.join(game.table.face_up)}", 0)
        self._extend(face_up, list(clauses(face_up_facts(layout))))
        for facts, event in zip(events, game.events, strict=True):
            self._extend(Origin("event", write_event(event, game.table), facts.event), list(clauses(facts)))
        self.nv = max([layout.size, *self._counted_for])

    def _extend(self, origin: Origin, group: list[Clause]) -> None:
        self.clauses += group
        self.origins += [origin] * len(group)

    def variable(self, card: str, place: str) -> int:
        """The one that is true if this place holds this card."""
        card, place = names_of(self._game.table).cell((card, place))
        return self._layout.at(place, [card]).bit_length()

    def cell(self, variable: Whole) -> tuple[str, str] | None:
        """The card and the place of a variable or of its negation. None for a helper."""
        number = self._number(variable)
        return self._layout.names(1 << (number - 1))[0] if number <= self._layout.size else None

    def meaning(self, literal: Whole) -> str:
        """`Bob has Rope` or `Bob lacks Rope`. A helper is told by the constraint that it counts for."""
        is_true = whole(literal, "the literal") > 0
        if cell := self.cell(literal):
            card, place = cell
            return f"{place} {'has' if is_true else 'lacks'} {card}"
        number = self._number(literal)
        origin = self._counted_for.get(number)
        return f"{'' if is_true else 'not '}helper {number}{f' of “{origin}”' if origin else ''}"

    def _number(self, literal: Whole) -> int:
        number = abs(whole(literal, "the variable"))
        if not 1 <= number <= self.nv:
            raise InputError(f"no such variable: they go from 1 to {self.nv:,}")
        return number

    def __deepcopy__(self, memo: dict[int, Any]) -> "Formula":
        twin = object.__new__(Formula)
        twin.__dict__ = dict(self.__dict__)
        twin.clauses = [list(clause) for clause in self.clauses]
        twin.origins = list(self.origins)
        return twin

    def copy(self) -> "Formula":
        return self.__deepcopy__({})

    def __repr__(self) -> str:
        return (
            f"<Formula of {counted(self.nv, 'variable')} and {counted(len(self.clauses), 'clause')}, {self.encoding}>"
        )

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def cnf(notebook: Notebook, encoding: str = "seqcounter") -> Formula:
    """The formula of a notebook's events. `direct` has no helper variables, and so far more clauses."""
    check_notebook(notebook)
    choices = [DIRECT, *(name for name in ENCODINGS if name != NATIVE)]
    return Formula(notebook.game, Lexicon("encoding", choices).find(encoding))


def _constraints(layout: Layout) -> Iterator[Origin]:
    """In the order of `cardinalities`."""
    table = layout.table
    for card in table.deck.cards:
        yield Origin("card", f"{card} is in exactly one place")
    for place, (least, most) in zip(table.places, table.bounds, strict=False):
        yield Origin("size", f"{place} holds {'exactly' if least == most else f'{least} or'} {counted(most, 'card')}")
    for category in CATEGORIES:
        yield Origin("envelope", f"the envelope holds exactly one {category}")


def _groups(layout: Layout, encoding: str) -> list[list[Clause]]:
    if encoding != DIRECT:
        return [[list(clause) for clause in group] for group in counting_groups(layout, encoding)]
    size = sum(comb(len(literals), most + 1) for literals, most in at_most_constraints(layout))
    if size > MAX_DIRECT_CLAUSES:
        raise InputError(
            f"the direct encoding of this table has {size:,} clauses, but the limit is {MAX_DIRECT_CLAUSES:,}. "
            "Choose seqcounter, or a smaller deck"
        )
    return [[*_direct(at_most_pair(cardinality))] for cardinality in cardinalities(layout)]


def _direct(constraints: list[tuple[list[int], int]]) -> Iterator[Clause]:
    """At most k of some literals: of any k + 1 of them, one is false."""
    for literals, most in constraints:
        yield from map(list, combinations([-literal for literal in literals], most + 1))


# A game as plain DIMACS CNF, for any SAT solver or model counter.


def write_dimacs(game: Game) -> str:
    """The formula whose models, projected on the named variables, are the deals that fit the game."""
    layout = layout_of(game.table)
    rules = counting_clauses(layout, "seqcounter")
    sections = [("one place a card, one answer a category, and the hand sizes", rules)]
    for facts in game_facts(game, layout):
        if facts.event:
            told = f"event {facts.event}: {write_event(game.events[facts.event - 1], game.table)}"
        else:
            told = "what is seen from the start" if game.table.face_up else "my hand"
        sections.append((told, list(clauses(facts))))
    lines = ["c t pmc", f"c A game of Clue. Variables 1 to {layout.size} are cells; the rest count cards."]
    for variable, (card, place) in enumerate(layout.names(layout.cells), 1):
        lines.append(f"c var {variable} {written(place)} has {written(card)}")
    lines.append(f"p cnf {last_variable(layout, 'seqcounter')} {sum(len(found) for _, found in sections)}")
    lines.append(f"c p show {' '.join(map(str, range(1, layout.size + 1)))} 0")
    for comment, found in sections:
        if found:
            lines += [f"c {comment}", *(" ".join(map(str, [*clause, 0])) for clause in found)]
    return "\n".join(lines) + "\n"
