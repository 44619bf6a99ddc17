"""Carry a game's events over to a corrected set-up, in which players may have other names or other seats.

A line such as `Ann asks ...; Cat shows` implies that those who sit between them passed. So a new seating changes the
passes of earlier questions too.
"""

from collections.abc import Mapping
from dataclasses import replace

from cluesat.errors import InputError, located
from cluesat.model.cards import Table
from cluesat.model.events import Accusation, Departure, Event, Game, Known, Shown, Suggestion, with_each_event
from cluesat.model.play import answering_order
from cluesat.model.words import visible
from cluesat.notation.checks import Scene, asked_by_then, scene_of, with_passes


def new_names(old: tuple[str, ...], new: tuple[str, ...]) -> dict[str, str]:
    """Map old names to new ones. A new name in the seat of a name that is gone belongs to the same player."""
    if len(old) != len(new):
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was not in new and now not in old}


def carried_over(game: Game, set_up: Game, names: Mapping[str, str] | None = None) -> Game:
    """Return `set_up` with the events of `game`. `names` maps old names to new ones, and by default goes by seat."""
    if names is None:
        names = new_names(game.table.players, set_up.table.players)
    renamed = replace(game.table, players=tuple(names.get(player, player) for player in game.table.players), dummies=())
    is_reseated = (renamed.players, renamed.answering) != (set_up.table.players, set_up.table.answering)
    scene = scene_of(set_up)
    events = []
    for number, old in enumerate(game.events, 1):
        event = _renamed(old, names)
        with located(f"event {number}"):
            if is_reseated and isinstance(event, Suggestion):
                event = _reseated(event, renamed, scene)
            events.append(scene.checked(event))
        scene = scene.after((events[-1],))
    return replace(set_up, events=tuple(events))


def _renamed(event: Event, names: Mapping[str, str]) -> Event:
    """Give the players of an event their new names."""
    if isinstance(event, Suggestion):
        answers = (
            replace(answer, player=answer.player and names.get(answer.player, answer.player))
            for answer in event.answers
        )
        return Suggestion(names.get(event.by, event.by), event.cards, tuple(answers))
    if isinstance(event, Accusation):
        return replace(event, by=names.get(event.by, event.by))
    if isinstance(event, Departure):
        return replace(event, player=names.get(event.player, event.player))
    if isinstance(event, Shown):
        return replace(event, by=names.get(event.by, event.by), to=event.to and names.get(event.to, event.to))
    if isinstance(event, Known):
        return Known(with_each_event(event.claim, lambda part: _renamed(part, names)))
    return replace(event, place=names.get(event.place, event.place))


def _reseated(event: Suggestion, old: Table, scene: Scene) -> Suggestion:
    """Work out again who passed on a question that was recorded at the table `old`."""
    players = scene.table.players
    shows = [answer for answer in event.answers if answer.shows]
    showers = [answer.player for answer in shows]
    for player in (event.by, *showers):
        if player is not None and player not in players:
            raise InputError(f"{visible(player)} plays in it. Correct or delete it first")
    answered = {answer.player for answer in event.answers}
    all_passed = not shows and answered == set(answering_order(old, event.by, scene.gone))
    if None in showers or not (shows or all_passed):  # None of its passes was implied by the seating.
        return replace(event, answers=tuple(answer for answer in event.answers if answer.player in (*players, None)))
    skipping = [player for player in asked_by_then(event.by, showers, old) if player not in answered]
    return replace(event, answers=with_passes(event.by, shows, skipping, all_passed, scene.table, scene.gone))
