"""Whether a run may go on in a folder: it must be the same experiment, with the same players and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

from cluesat.errors import InputError
from cluesat.experiments.entries import Entry, by_label
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Manifest
from cluesat.experiments.match import Match
from cluesat.experiments.plan import Plan
from cluesat.model.deck import Deck
from cluesat.model.words import counted, listed, visible
from cluesat.notation.files import source_of
from cluesat.players import standard
from cluesat.players.built_in import BUILT_IN
from cluesat.players.identity import Identity

GAMES_TRIED = 4
"""For each row, of a folder that does not say who played."""


def resumed(folder: Folder, known: Manifest, plan: Plan, entries: Sequence[Entry]) -> tuple[Plan, list[Entry]]:
    """The plan and its players under the folder's own labels. More deals of the same experiment are welcome."""
    changes = list(_plan_changes(known.arguments, plan))
    if not changes:
        pairs = zip(known.arguments.labels, entries, strict=True)
        changes = [change for label, entry in pairs if (change := _player_change(folder, known, label, entry))]
    if not changes:
        plan = replace(known.arguments, deals=plan.deals)
        entries = [entry._replace(label=label) for label, entry in zip(plan.labels, entries, strict=True)]
        changes = list(_other_games(folder, known, entries))
    if changes:
        told = visible(listed(dict.fromkeys(changes)))
        raise InputError(f"{source_of(folder.path)}: holds a different experiment, with {told}. Choose a new folder")
    return plan, list(entries)


def _plan_changes(known: Plan, plan: Plan) -> Iterator[str]:
    same_cards = known.table.deck.categories == plan.table.deck.categories
    alike = {
        "levels": len(known.levels) == len(plan.levels),
        "against": bool(known.against) == bool(plan.against),
        "edition": same_cards and known.table.answering == plan.table.answering,
        "deals": True,
    }
    for field in fields(Plan):
        theirs = getattr(known, field.name)
        ours = getattr(plan, field.name)
        if alike.get(field.name, theirs == ours):
            continue
        if isinstance(theirs, Deck) and isinstance(ours, Deck):
            yield "a deck of other cards"
        else:
            yield f"{field.name} {_told(theirs)}, not {_told(ours)}"
    if plan.deals < known.deals and plan.games_a_deal == known.games_a_deal:
        yield f"{counted(known.deals * known.games_a_deal, 'game')} a row, not {plan.deals * plan.games_a_deal:,}"


def _told(value: object) -> str:
    if isinstance(value, Deck):
        return "of your own"
    if isinstance(value, bool):
        return "on" if value else "off"
    return (",".join(value) if isinstance(value, tuple) else "" if value is None else str(value)) or "none"


def _player_change(folder: Folder, known: Manifest, label: str, entry: Entry) -> str | None:
    if entry.label_chosen and entry.label != label:
        return f"a row called {label}, not {entry.label}"
    if entry.label == label and folder.is_unplayed():
        return None
    ours = entry.survey(folder.home).identity
    theirs = known.identity_of(label)
    if theirs is None:
        return None if _may_be(known, label, entry.label, ours) else f"another player as {label}"
    before_a_move = entry.survey(Path(known.home)).identity if known.home else ours
    if theirs.is_same_player(ours) or theirs.is_same_player(before_a_move):
        return None
    difference = "with other parameters" if theirs.source == ours.source else f"not {ours.source}"
    return f"another player as {label} ({theirs.source}, {difference})"


def _may_be(known: Manifest, label: str, new_label: str, ours: Identity) -> bool:
    """For a player of whom the folder has only the label, and perhaps a digest of its file."""
    digests = known.digests_of(label)
    if label == new_label:
        return not (digests and ours.source in BUILT_IN)
    same_class = label.rpartition(":")[2] == ours.source.rpartition(":")[2]
    return same_class and not ours.parameters and ours.code in digests


def _other_games(folder: Folder, known: Manifest, entries: Sequence[Entry]) -> Iterator[str]:
    """Where the folder does not say who played, its games tell, for the players that are exact on every machine."""
    plan = known.arguments
    players = by_label(entries)
    exact = {label for label, entry in players.items() if getattr(entry.maker, "__module__", "") == standard.__name__}
    unknown = {label for label in players if known.identity_of(label) is None}
    if not unknown & exact:
        return
    match = Match(plan, players, transcripts=True)
    for record in islice(folder.records(plan), GAMES_TRIED * len(plan.levels) * plan.games_a_deal):
        seated = set(plan.seating(plan.fixture(record.game)))
        if seated <= exact and seated & unknown and match(record.game).transcript != record.transcript:
            yield f"another player as {listed(sorted(seated & unknown), 'or')}"
