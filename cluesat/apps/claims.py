"""The answer to a query: whether a claim is possible, whether it is proved, how likely it is, and why.

`cluesat query` and the explorer both show a `Finding`. The solver is asked for a deal in which the claim is true and
for one in which it is false, and the chance comes from counting.
"""

from dataclasses import dataclass
from typing import Any

from cluesat.apps.sheet import Reason, listing_of
from cluesat.counting.odds import Odds
from cluesat.deduction.explain import why_not
from cluesat.deduction.facts import combined
from cluesat.deduction.notebook import Notebook, supposition_for
from cluesat.model.events import Event, Query
from cluesat.model.limits import TooHard
from cluesat.notation.checks import scene_of
from cluesat.notation.lines import write_query
from cluesat.notation.query import claim_from


@dataclass(frozen=True)
class Finding:
    """What is known about a claim, among the fitting deals in which `given` is true."""

    claim: str
    given: str | None
    possible: bool
    proved: bool
    chance: float | None
    """This is None if the game is too hard to count."""
    exact: bool
    reason: Reason | None
    """Why the claim is impossible, or why its negation is, or else a deal in which the claim is true."""

    @property
    def reason_is_of_another(self) -> bool:
        """Whether the reason is about the claim's negation, or about the claim together with what is given."""
        return self.proved or self.given is not None

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat query --json` prints."""
        found = {name: value for name, value in vars(self).items() if name != "reason"}
        return found | {"why": self.reason.explanation.to_dict()} if self.reason else found


def finding_of(notebook: Notebook, claim: str, given: str | None = None, with_reason: bool = False) -> Finding:
    """Judge a claim that is written in words, assuming `given`. The reason is slow, so it needs `with_reason`."""
    odds = Odds(notebook)
    notebook = odds.notebook
    table = notebook.game.table
    scene = scene_of(notebook.game)
    query = claim_from(claim, scene)
    supposed = supposition_for(notebook, given)
    condition = notebook.condition_for(query)
    possible = bool(notebook.deal_meeting(combined(True, [supposed, condition])))
    proved = not notebook.deal_meeting(combined(True, [supposed, condition.denied()]))
    try:
        chance = odds.chance(query, given)
    except TooHard:
        chance = None
    premise = None if given is None else claim_from(given, scene)
    reason = None
    if with_reason:
        tried = _denied(query) if proved else query
        disproof = why_not(notebook, premise & tried if premise is not None else tried)
        reason = Reason(disproof, listing_of(notebook.game, disproof.events))
    exact = proved or not possible or odds.exact
    given_words = None if premise is None else write_query(premise, table)
    return Finding(write_query(query, table), given_words, possible, proved, chance, exact, reason)


def _denied(claim: Query | Event) -> Query | Event:
    return claim.parts[0] if isinstance(claim, Query) and claim.operator == "not" else ~claim
