"""A game of Clue as a CNF formula, whose models are the deals that fit the game.

There is one variable for each cell, which is true if that place holds that card. Its number is the cell's bit
position plus one. The formula has two parts:

- Cardinality constraints give each card one place, each hand its size, and the envelope one card of each category.
  Some solvers take these natively. For the others, PySAT encodes them as clauses over auxiliary variables.
- Each event adds clauses: a unit clause for each cell that it settles, a positive clause for a card that was shown
  unseen, and a negative clause for a wrong accusation. A recorded claim adds its clauses, with no helper variables.

`solver.py` feeds these to an incremental solver. `Formula` gathers them for users, and `dimacs.py` prints that.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, combinations, compress
from math import comb
from typing import Any, Literal, NamedTuple

from pysat.card import CardEnc, EncType
from pysat.formula import CNF, IDPool

from cluesat.deduction.facts import Condition, Facts, face_up_facts, game_facts, own_hand_facts
from cluesat.deduction.layout import Layout, layout_of
from cluesat.errors import Contradiction, InputError
from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import members
from cluesat.model.events import Game
from cluesat.model.limits import MAX_CARDS, MAX_PILES, MAX_PLAYERS, TooHard
from cluesat.model.words import counted, listed, visible
from cluesat.notation.lines import write_event
from cluesat.notation.names import names_of

NATIVE = "native"
ENCODINGS = (NATIVE, "seqcounter", "sortnetwrk", "cardnetwrk", "totalizer", "mtotalizer", "kmtotalizer")

DIRECT = "direct"
MAX_DIRECT_CLAUSES = 1_000_000

Clause = list[int]


# Cells and literals

_DIGIT_VALUES = bytes.maketrans(b"01", bytes([0, 1]))
_SIGN_DIGITS = b"1" * 128 + b"0" * 128
_VARIABLES = list(range(1, MAX_CARDS * (MAX_PLAYERS + MAX_PILES + 1) + 1))


def variables(cells: int) -> list[int]:
    """Return the positive literal of each cell."""
    return list(compress(_VARIABLES, bin(cells).encode()[:1:-1].translate(_DIGIT_VALUES)))


def negated(cells: int) -> list[int]:
    """Return the negative literal of each cell."""
    return [-variable for variable in variables(cells)]


def literals_of(condition: Condition) -> list[int]:
    """Return the literals of a condition's own cells, without those of its parts."""
    literals = [cell + 1 for cell in members(condition.holds)]
    return literals + [-cell - 1 for cell in members(condition.lacks)] if condition.lacks else literals


def true_cells(model: list[int]) -> int:
    """Return the cells that are true in a model. Reading the sign bytes in bulk is much faster than a loop."""
    signs = _short_numbers(len(model)).pack(*model)[::-2]
    return int(signs.translate(_SIGN_DIGITS), 2)


@lru_cache(maxsize=64)
def _short_numbers(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}h")


# Constraints and clauses


class Cardinality(NamedTuple):
    """A constraint that between `least` and `most` of these cells are held."""

    cells: int
    least: int
    most: int


def cardinalities(layout: Layout) -> list[Cardinality]:
    """List the constraints: one place a card, the size of each hand, and one envelope card a category."""
    rows = [Cardinality(layout.spread << card, 1, 1) for card in range(layout.width)]
    return rows + [Cardinality(hand.cells, hand.least, hand.most) for hand in layout.holders]


def at_most_pair(cardinality: Cardinality) -> list[tuple[list[int], int]]:
    """Write a cardinality as up to two at-most constraints, each as (literals, bound).

    At least k of n literals are true exactly when at most n - k of their negations are.
    """
    cells, least, most = cardinality
    both = [(variables(cells), most), (negated(cells), cells.bit_count() - least)]
    return [(literals, most) for literals, most in both if most < len(literals)]


@lru_cache(maxsize=64)
def at_most_constraints(layout: Layout) -> list[tuple[list[int], int]]:
    """List all of a table's cardinalities as at-most constraints, for a solver that takes those natively."""
    return list(chain.from_iterable(map(at_most_pair, cardinalities(layout))))


@lru_cache(maxsize=16)
def counting_groups(layout: Layout, encoding: str) -> list[list[list[int]]]:
    """Encode each cardinality as a list of clauses. Auxiliary variables are numbered after the cells."""
    encode = partial(CardEnc.atmost, vpool=IDPool(start_from=layout.size + 1), encoding=getattr(EncType, encoding))
    return [
        [clause for literals, most in at_most_pair(cardinality) for clause in encode(literals, most).clauses]
        for cardinality in cardinalities(layout)
    ]


def counting_clauses(layout: Layout, encoding: str) -> list[list[int]]:
    """Encode all of a table's cardinalities as one list of clauses."""
    return list(chain.from_iterable(counting_groups(layout, encoding)))


@lru_cache(maxsize=16)
def last_variable(layout: Layout, encoding: str) -> int:
    """Return the highest variable that the cells and an encoding use."""
    return max(layout.size, max(map(abs, chain.from_iterable(counting_clauses(layout, encoding))), default=0))


def clauses(facts: Facts, layout: Layout) -> Iterator[list[int]]:
    """Yield a unit clause for each settled cell, and then the longer clauses."""
    yield from ([literal] for literal in variables(facts.holds) + negated(facts.lacks))
    yield from map(variables, facts.clues)
    for cells in facts.wide:
        lacked = layout.left_out_of(cells)
        yield variables(cells & ~(layout.cards_in(lacked) * layout.spread)) + negated(lacked)
    yield from map(negated, facts.wrong)


# The whole formula


@dataclass(frozen=True)
class Origin:
    """The source of some clauses: a constraint of the game, a hand that is seen from the start, or an event."""

    kind: Literal["card", "size", "envelope", "hand", "event"]
    text: str
    event: int | None = None
    """The number of an event, or 0 for the owner's hand and the cards face up."""

    def __str__(self) -> str:
        return f"event {self.event}: {self.text}" if self.event else self.text


@dataclass(frozen=True)
class BackboneStep:
    """One call of the SAT solver in `Formula.backbone_steps`. Print it to see it in words.

    Attributes:
        literal: The candidate that was tested by assuming its negation, or None for the first call.
        proved: Whether that left no model, so that the literal is in the backbone.
        ruled_out: The candidates that the new model falsifies, which are therefore not in the backbone.
        left: How many candidates are still to be tested.
        text: The step in a sentence.
    """

    literal: int | None
    proved: bool
    ruled_out: tuple[int, ...]
    left: int
    text: str

    def __str__(self) -> str:
        return self.text


MOST_NAMED = 3
BACKBONE_CONFLICTS = 300_000
"""The textbook algorithm gives up after this many conflicts, since a pigeonhole could take it for ever."""


class Formula(CNF):  # type: ignore[misc]
    """A PySAT `CNF` that knows what its variables and clauses mean. `cluesat.cnf` makes one.

    Its models, projected on the cells, are the deals that fit. The cells have the first variables, and any helper
    variables of the encoding come after them.
    """

    clauses: list[Clause]
    nv: int

    def __init__(self, game: Game, encoding: str) -> None:
        super().__init__()
        self._game = game
        self._layout = layout = layout_of(game.table)
        self.encoding = encoding
        self.origins: list[Origin] = []
        """The origin of each clause that the formula was made with."""
        self._counted_for: dict[int, Origin] = {}
        for origin, group in zip(_constraints(layout), _groups(layout, encoding), strict=True):
            self._extend(origin, group)
            if encoding != DIRECT:
                helpers = (abs(literal) for clause in group for literal in clause if abs(literal) > layout.size)
                self._counted_for.update(dict.fromkeys(helpers, origin))
        _, *events = game_facts(game, layout)
        own_hand = Origin("hand", f"{game.me} holds {', '.join(game.hand) or 'no card'}", 0)
        self._extend(own_hand, list(clauses(own_hand_facts(game, layout), layout)))
        face_up = Origin("hand", f"face up: {', '.join(game.table.face_up)}", 0)
        self._extend(face_up, list(clauses(face_up_facts(layout), layout)))
        for facts, event in zip(events, game.events, strict=True):
            self._extend(Origin("event", write_event(event, game.table), facts.event), list(clauses(facts, layout)))
        self.nv = max([layout.size, *self._counted_for])

    def _extend(self, origin: Origin, group: list[Clause]) -> None:
        self.clauses += group
        self.origins += [origin] * len(group)

    def variable(self, card: str, place: str) -> int:
        """Return the variable that is true if `place` holds `card`.

        Raises:
            InputError: The game has no such card or place.

        >>> formula = cluesat.cnf(cluesat.load("examples/friday.clue"))
        >>> formula.cell(formula.variable("Rope", "Bob"))
        ('Rope', 'Bob')
        """
        card, place = names_of(self._game.table).cell((card, place))
        return self._layout.at(place, [card]).bit_length()

    def cell(self, variable: Whole) -> tuple[str, str] | None:
        """Return the card and the place of a variable or of its negation, or None for a helper variable.

        Raises:
            InputError: The formula has no such variable.
        """
        number = self._number(variable)
        return self._layout.names(1 << (number - 1))[0] if number <= self._layout.size else None

    def meaning(self, literal: Whole) -> str:
        """Return a literal in words. A helper variable is described by the constraint that it encodes.

        Raises:
            InputError: The formula has no such variable.

        >>> formula = cluesat.cnf(cluesat.load("examples/friday.clue"))
        >>> formula.meaning(-formula.variable("Rope", "Bob"))
        'Bob lacks Rope'
        """
        is_true = whole(literal, "the literal") > 0
        if cell := self.cell(literal):
            card, place = cell
            return f"{place} {'has' if is_true else 'lacks'} {card}"
        number = self._number(literal)
        origin = self._counted_for.get(number)
        return f"{'' if is_true else 'not '}helper {number}{f' of “{origin}”' if origin else ''}"

    def backbone(self) -> list[int]:
        """Return the literals of the cells that are true in every model. They are the marks of level `perfect`.

        Clauses that you have added count too. It raises as `backbone_steps` does.

        >>> notebook = cluesat.load("examples/friday.clue")
        >>> len(cluesat.cnf(notebook).backbone()) == len(notebook.marks)
        True
        """
        return [step.literal for step in self.backbone_steps() if step.literal and step.proved]

    def backbone_steps(self) -> Iterator[BackboneStep]:
        """Find the backbone by the textbook algorithm, and yield a step for each call of the solver.

        The literals of one model are the candidates. The solver assumes that each in turn is false. If no model is
        left, the literal is in the backbone. Otherwise the new model rules out every candidate that it falsifies.

        Raises:
            Contradiction: The formula has no model.
            ClueError: The solver would take too long.

        >>> print(next(cluesat.cnf(cluesat.load("examples/friday.clue")).backbone_steps()))
        A first model gives 105 candidates, one for each cell.
        """
        from pysat.solvers import Solver

        with Solver(bootstrap_with=self.clauses) as solver:

            def model_with(*assumptions: int) -> list[int] | None:
                solver.conf_budget(max(1, BACKBONE_CONFLICTS - solver.accum_stats()["conflicts"]))
                has_model = solver.solve_limited(assumptions)
                if has_model is None:
                    raise TooHard(
                        "this formula is too hard for the textbook algorithm. A notebook's marks are the same"
                    )
                return solver.get_model()[: self._layout.size] if has_model else None

            candidates = model_with()
            if candidates is None:
                raise Contradiction("the formula has no model, and so no backbone")
            first = f"A first model gives {counted(len(candidates), 'candidate')}, one for each cell."
            yield BackboneStep(None, False, (), len(candidates), first)
            while candidates:
                literal = candidates[0]
                model = model_with(-literal)
                settled = (literal,) if model is None else tuple(one for one in candidates if -one in model)
                candidates = [one for one in candidates if one not in settled]
                if model is None:
                    outcome = f"No model is left, so “{self.meaning(literal)}” is in the backbone."
                else:
                    named = [f"“{self.meaning(one)}”" for one in settled[:MOST_NAMED]]
                    others = [counted(len(settled) - MOST_NAMED, "more candidate")] if settled[MOST_NAMED:] else []
                    outcome = f"There is a model, and it rules out {listed([*named, *others])}."
                text = visible(f"Assume “{self.meaning(-literal)}”. {outcome}")
                yield BackboneStep(literal, model is None, () if model is None else settled, len(candidates), text)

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
        """Return an independent copy, to which clauses can be added."""
        return self.__deepcopy__({})

    def __repr__(self) -> str:
        return (
            f"<Formula of {counted(self.nv, 'variable')} and {counted(len(self.clauses), 'clause')}, {self.encoding}>"
        )

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def _constraints(layout: Layout) -> Iterator[Origin]:
    """Yield the origin of each constraint, in the order of `cardinalities`."""
    table = layout.table
    for card in table.deck.cards:
        yield Origin("card", f"{card} is in exactly one place")
    for place, (least, most) in zip(table.places, table.bounds, strict=False):
        yield Origin("size", f"{place} holds {'exactly' if least == most else f'{least} or'} {counted(most, 'card')}")
    for category in table.deck.nouns:
        yield Origin("envelope", f"the envelope holds exactly one {category}")


def _groups(layout: Layout, encoding: str) -> list[list[Clause]]:
    """Return fresh clauses for each cardinality, since users may change a formula."""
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
    """Encode "at most k" with no helper variables: among any k + 1 of the literals, one is false."""
    for literals, most in constraints:
        yield from map(list, combinations([-literal for literal in literals], most + 1))
