"""Whether a run may go on in a folder: it must be the same experiment, with the same players and cards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.experiments.entries import Entry, check_distinct
from cluesat.experiments.folder import Folder
from cluesat.experiments.manifest import Manifest
from cluesat.experiments.plan import Plan, Sitting
from cluesat.experiments.schedule import numbered_after
from cluesat.model.deck import Deck
from cluesat.model.words import counted, listed, visible
from cluesat.notation.storage import source_of
from cluesat.players.identity import Identity, Survey, differing

MUST_AGREE = (
    *("league", "against", "players", "seed", "edition", "board", "suspects", "first"),
    *("inference", "inference_levels", "ablate"),
)
NEW_FOLDER = "Choose a new folder"


class _Change(NamedTuple):
    """One way in which a run differs from a folder's experiment."""

    what: str
    advice: str = NEW_FOLDER


class Resumption:
    """A comparison of a run with the folder that it is to go on in. `surveys` has the run's players, by label."""

    def __init__(self, folder: Folder, known: Manifest, surveys: Mapping[str, Survey]) -> None:
        self._folder = folder
        self._known = known
        self._surveys = surveys

    def checked(
        self, plan: Plan, entries: Sequence[Entry], readers: Sequence[Entry]
    ) -> tuple[Plan, list[Entry], dict[str, Survey]]:
        """Return the plan, its players and their surveys under the folder's labels, or raise `InputError`.

        The run may have more deals, rows and table sizes than the folder has.
        """
        old = self._known.arguments
        self._refuse([_Change(change) for change in _plan_changes(old, plan)])
        rows = entries[: len(plan.levels)]
        places = [*self._places_of_rows(rows), *range(len(rows), len(entries))]
        labels = dict(zip(places, old.labels, strict=True))
        pairs = [*((label, entries[at]) for at, label in labels.items()), *((one.label, one) for one in readers)]
        self._refuse([change for label, entry in pairs if (change := self._player_change(label, entry))])

        renamed = [entry._replace(label=labels.get(at, entry.label)) for at, entry in enumerate(entries)]
        check_distinct(renamed[: len(rows)])
        surveys = {
            new.label: self._surveys[entry.label]
            for new, entry in zip([*renamed, *readers], [*entries, *readers], strict=True)
        }
        levels = tuple(entry.label for entry in renamed[: len(rows)])
        plan = replace(plan, levels=levels, against=old.against, edition=old.edition)
        return numbered_after(old, plan), renamed, surveys

    def _refuse(self, changes: Sequence[_Change]) -> None:
        if changes:
            told = visible(listed(dict.fromkeys(change.what for change in changes)))
            advice = {change.advice for change in changes}
            remedy = advice.pop() if len(advice) == 1 else NEW_FOLDER
            raise InputError(f"{source_of(self._folder.path)}: holds a different experiment, with {told}. {remedy}")

    def _places_of_rows(self, rows: Sequence[Entry]) -> list[int]:
        """Find where each of the folder's rows is among these. They must keep their order."""
        old = self._known.arguments
        if len(rows) == len(old.levels):
            return list(range(len(rows)))
        places: list[int] = []
        for label in old.levels:
            later = range(places[-1] + 1 if places else 0, len(rows))
            same_label = [at for at in later if rows[at].label == label]
            same_player = (at for at in later if not self._player_change(label, rows[at]))
            place = next(chain(same_label, same_player), None)
            if place is None or old.league:
                change = f"levels {_told(old.levels)}, not {_told(tuple(row.label for row in rows))}"
                in_league = f"A league's seatings rest on who is in it. {NEW_FOLDER}"
                adding = "To add a player, name these too, in their order. Or choose a new folder"
                self._refuse([_Change(change, in_league if old.league else adding)])
            else:
                places.append(place)
        return places

    def _player_change(self, label: str, entry: Entry) -> _Change | None:
        """Say how `entry` differs from the player that the folder calls `label`, if it does."""
        if entry.label_chosen and entry.label != label:
            return _Change(f"a row called {label}, not {entry.label}")
        if entry.label == label and self._folder.is_unplayed():
            return None
        theirs = self._known.players.get(label) or Identity(label, unknown="the folder does not record its code")
        survey = self._surveys[entry.label]
        # A folder may have moved alone, and then its players' files are named from where it was.
        homes = [self._folder.home, *([Path(self._known.home)] if self._known.home else [])]
        homes.sort(key=lambda home: survey.identity(home).source != theirs.source)
        changes = [_change_of(label, theirs, survey.identity(home), home) for home in homes]
        return changes[0] if all(changes) else None


def _change_of(label: str, theirs: Identity, ours: Identity, home: Path) -> _Change | None:
    def unknown(reason: str) -> _Change:
        return _Change(f"a player as {label} that cannot be shown to be this one, because {reason}")

    if theirs.unknown:
        return unknown(theirs.unknown)
    if theirs.source != ours.source:
        return _Change(f"another player as {label} ({theirs.source}, not {ours.source})")
    edits = ours.edits_since(theirs)
    files = [name for name in edits if name in theirs.files | theirs.data | ours.files]
    if ours.unknown and not files:
        return unknown(ours.unknown)
    if theirs.parameters != ours.parameters and not files:
        return _Change(f"another player as {label} ({theirs.source}, with other parameters)")
    if edits:
        names = listed([_from_here(name, home) if name in files or ".py:" in name else name for name in edits])
        has, it = ("has", "it") if len(edits) == 1 else ("have", "them")
        advice = f"{NEW_FOLDER}, or restore {it}"
        return _Change(f"another player as {label} ({names} {has} changed since its games were played)", advice)
    if upgraded := differing(theirs.versions, ours.versions):
        versions = listed([f"{name} version {theirs.versions[name]}, not {ours.versions[name]}" for name in upgraded])
        return _Change(f"another player as {label} (its games were played by {versions})")
    return None


def _from_here(name: str, home: Path) -> str:
    """Name a file as the user would, given its path from the folder."""
    file = (home / name).resolve()
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def _plan_changes(known: Plan, plan: Plan) -> Iterator[str]:
    """List how two plans differ, ignoring their players."""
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
