"""A query as a condition on cells. Its events get their meaning from their facts."""

from collections.abc import Iterator
from typing import NamedTuple

from cluesat.deduction.facts import Facts, event_facts
from cluesat.deduction.layout import Layout
from cluesat.model.bits import singles
from cluesat.model.events import Event, Has, Lacks
from cluesat.model.queries import Query
from cluesat.notation.checks import Scene, check_event

STEPS_A_PART = 2
"""To work out what is left of a condition."""


class Condition(NamedTuple):
    """All of some things are so, or any of them is. Each of its parts is of the other kind."""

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
        return Condition(not self.needs_all, self.lacks, self.holds, tuple([part.denied() for part in self.parts]))

    def given(self, yes: int, no: int) -> "Condition":
        """What is left to be met once some cells are marked. That may be ALWAYS or NEVER."""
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
        """Of one that needs any: each way to meet it, as one that needs all."""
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
    """In the usual form, in which a single cell needs all."""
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
            return part  # NEVER among all, or ALWAYS among any.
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
    if type(claim) is Has or type(claim) is Lacks:  # Most of a query is single cells, in the table's own spelling.
        try:
            cell = layout.rows[claim.card] & layout.columns[claim.place]
            return Condition(True, cell) if type(claim) is Has else Condition(True, 0, cell)
        except (KeyError, TypeError):
            pass
    return condition_from(event_facts(check_event(claim, scene.names), 0, layout, scene.gone))


def condition_from(facts: Facts) -> Condition:
    """Return the condition that a deal meets if these facts are true of it."""
    needs = [Condition(False, holds=cells) for cells in (*facts.clues, *facts.shows)]
    if facts.wrong:
        needs.append(Condition(False, lacks=facts.wrong))
    return combined(True, needs, facts.holds, facts.lacks) if needs else Condition(True, facts.holds, facts.lacks)
