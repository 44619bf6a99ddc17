"""Results under other names, for the tables and plots of a paper."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from cluesat.errors import InputError
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.model.arguments import described, mapping, text
from cluesat.model.words import quoted
from cluesat.notation.names import Lexicon

T = TypeVar("T")


def new_names(plan: Plan, labels: object) -> dict[str, str]:
    """Read the argument `labels`, and return a name for every row, every rival and every player that was swept."""
    given = {} if labels is None else mapping(labels, "labels")
    if given is None:
        raise InputError(f"labels maps rows to new names, as in {{'basic': 'Ours'}}, not {described(labels)}", "labels")
    swept = list(dict.fromkeys(variant.swept_from for variant in plan.variants if variant.swept_from is not None))
    names = {label: label for label in (*plan.labels, *swept)}
    known = Lexicon("row", list(names))
    for label, name in given.items():
        found = known.whole(text(label, "each key of labels"))
        if found is None:
            raise InputError(f"in labels, there is {known.refusal(label)}", "labels")
        names[found] = text(name, f"the new name of {quoted(label)}")
        if not names[found].strip():
            raise InputError(f"the new name of {quoted(label)} is empty", "labels")
    for name, times in Counter(names[label] for label in {*plan.levels, *swept}).items():
        if times > 1:
            raise InputError(f"labels gives two rows the name {quoted(name)}. Give each its own", "labels")
    return names


def relabelled(results: Results, labels: object) -> Results:
    """Return the results with their players renamed by `labels`. The single games keep the names that they had."""
    if labels is None:
        return results
    old = results.plan
    names = new_names(old, labels)
    keys = {old.key(label, players): old.key(names[label], players) for label in old.levels for players in old.by_size}

    def rekeyed(by_row: Mapping[str, T]) -> dict[str, T]:
        return {keys[key]: value for key, value in by_row.items()}

    def renamed(label: str | None) -> str | None:
        return None if label is None else names[label]

    plan = replace(
        old,
        levels=tuple(names[label] for label in old.levels),
        against=tuple(names[label] for label in old.against),
        variants=tuple(replace(variant, swept_from=renamed(variant.swept_from)) for variant in old.variants),
        baseline=renamed(old.baseline),
        blocks=(),
    )
    inference = results.inference
    if inference:
        levels = (
            replace(one, envelope_turn_by_player=rekeyed(one.envelope_turn_by_player)) for one in inference.levels
        )
        inference = replace(inference, levels=tuple(levels))
    against = ",".join(plan.against) or None
    return replace(
        results,
        plan=plan,
        rows=tuple(replace(row, player=names[row.player], against=against) for row in results.rows),
        differences=tuple(
            replace(pair, player=keys[pair.player], baseline=keys[pair.baseline]) for pair in results.differences
        ),
        lengths=rekeyed(results.lengths),
        games_a_second=rekeyed(results.games_a_second),
        inference=inference,
        never_fired=rekeyed(results.never_fired),
        ratings=tuple(replace(rating, player=names[rating.player]) for rating in results.ratings),
        baseline=renamed(results.baseline),
    )
