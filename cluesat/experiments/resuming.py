"""Whether a run may go on in a folder: it must be the same experiment, with the same players and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from cluesat.errors import InputError
from cluesat.experiments.entries import Entry, by_label, check_distinct
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Manifest
from cluesat.experiments.match import Match
from cluesat.experiments.plan import Plan, Sitting
from cluesat.experiments.schedule import Schedule, numbered_after
from cluesat.model.deck import Deck
from cluesat.model.words import counted, listed, visible
from cluesat.notation.storage import source_of
from cluesat.players import standard
from cluesat.players.built_in import BUILT_IN
from cluesat.players.identity import Identity

MUST_AGREE = (
    *("league", "against", "players", "seed", "edition", "board", "suspects", "first"),
    *("inference", "inference_levels", "ablate"),
)
GAMES_TRIED = 4
"""For each row, of a folder that does not say who played."""


def resumed(folder: Folder, known: Manifest, plan: Plan, entries: Sequence[Entry]) -> tuple[Plan, list[Entry]]:
    """The plan and its players under the folder's own labels. More deals, rows and table sizes are welcome."""
    old = known.arguments
    _refuse(folder, list(_plan_changes(old, plan)))
    rows = entries[: len(plan.levels)]
    places = [*_places_of_rows(folder, known, rows), *range(len(rows), len(entries))]
    labels = dict(zip(places, old.labels, strict=True))
    changes = (_player_change(folder, known, label, entries[at]) for at, label in labels.items())
    _refuse(folder, [change for change in changes if change])

    entries = [entry._replace(label=labels.get(at, entry.label)) for at, entry in enumerate(entries)]
    check_distinct(entries[: len(rows)])
    _refuse(folder, list(_other_games(folder, known, entries)))
    levels = tuple(entry.label for entry in entries[: len(rows)])
    return numbered_after(old, replace(plan, levels=levels, against=old.against, edition=old.edition)), entries


def _refuse(folder: Folder, changes: Sequence[str], advice: str = "Choose a new folder") -> None:
    if changes:
        told = visible(listed(dict.fromkeys(changes)))
        raise InputError(f"{source_of(folder.path)}: holds a different experiment, with {told}. {advice}")


def _places_of_rows(folder: Folder, known: Manifest, rows: Sequence[Entry]) -> list[int]:
    """Where each of the folder's rows is among these. They must keep their order."""
    old = known.arguments
    if len(rows) == len(old.levels):
        return list(range(len(rows)))
    places: list[int] = []
    for label in old.levels:
        later = range(places[-1] + 1 if places else 0, len(rows))
        same_label = [at for at in later if rows[at].label == label]
        same_player = (at for at in later if not _player_change(folder, known, label, rows[at]))
        place = next(chain(same_label, same_player), None)
        if place is None or old.league:
            change = f"levels {_told(old.levels)}, not {_told(tuple(row.label for row in rows))}"
            adding = "To add a player, name these too, in their order. Or choose a new folder"
            _refuse(
                folder,
                [change],
                "A league's seatings rest on who is in it. Choose a new folder" if old.league else adding,
            )
        else:
            places.append(place)
    return places


def _plan_changes(known: Plan, plan: Plan) -> Iterator[str]:
    """But for the players."""
    sizes = [players for players in known.sittings if players in plan.sittings]
    pairs = [(known.sittings[players], plan.sittings[players]) for players in sizes]
    alike = {
        "against": len(known.rivals) == len(plan.rivals),
        "players": len(sizes) == len(known.sittings),
        "edition": known.deck.categories == plan.deck.categories
        and all(theirs.table.answering == ours.table.answering for theirs, ours in pairs),
        "suspects": all(_suspects(theirs) == _suspects(ours) for theirs, ours in pairs),
    }
    for name in MUST_AGREE:
        theirs = getattr(known, name)
        ours = getattr(plan, name)
        if alike.get(name, theirs == ours):
            continue
        if isinstance(theirs, Deck) and isinstance(ours, Deck):
            yield "a deck of other cards"
        else:
            yield f"{name.replace('_', ' ')} {_told(theirs)}, not {_told(ours)}"
    for had, asked in pairs:
        if asked.deals < had.deals and asked.games_a_deal == had.games_a_deal:
            yield f"{counted(had.games, 'game')}{'' if known.league else ' a row'}, not {asked.games:,}"
            return


def _suspects(sitting: Sitting) -> tuple[str, ...]:
    return sitting.start.suspects if sitting.start else ()


def _told(value: object) -> str:
    if isinstance(value, Deck):
        return "of your own"
    if isinstance(value, bool):
        return "on" if value else "off"
    return (",".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value)) or "none"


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
    unknown = {label for label in plan.labels if known.identity_of(label) is None}
    if not unknown & exact:
        return
    match = Match(plan, players, transcripts=True)
    schedule = Schedule(plan)
    games_a_deal = max(sitting.games_a_deal for sitting in plan.sittings.values())
    for record in islice(folder.records(plan), GAMES_TRIED * len(plan.levels) * games_a_deal):
        seated = set(schedule.fixture(record.game).seating)
        if seated <= exact and seated & unknown and match.record_of(record.game).transcript != record.transcript:
            yield f"another player as {listed(sorted(seated & unknown), 'or')}"
