"""The events of a game, carried over to a corrected set-up."""

from collections.abc import Mapping
from dataclasses import replace

from cluesat.errors import InputError, located
from cluesat.model.events import Accusation, Departure, Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import answering_order
from cluesat.model.table import Table
from cluesat.model.words import visible
from cluesat.notation.checks import Scene, asked_by_then, scene_of, with_passes


def new_names(old: tuple[str, ...], new: tuple[str, ...]) -> dict[str, str]:
    """A new name in the seat of one that has gone is the same player."""
    if len(old) != len(new):
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was not in new and now not in old}


def carried_over(game: Game, set_up: Game) -> Game:
    """If the seating has changed, so have the passes that went without saying."""
    names = new_names(game.table.players, set_up.table.players)
    renamed = replace(game.table, players=tuple(names.get(player, player) for player in game.table.players))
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
    return replace(event, place=names.get(event.place, event.place))


def _reseated(event: Suggestion, old: Table, scene: Scene) -> Suggestion:
    players = scene.table.players
    shows = [answer for answer in event.answers if answer.shows]
    showers = [answer.player for answer in shows]
    for player in (event.by, *showers):
        if player is not None and player not in players:
            raise InputError(f"{visible(player)} plays in it. Correct or delete it first")
    answered = {answer.player for answer in event.answers}
    nobody = not shows and answered == set(answering_order(old, event.by, scene.gone))
    if None in showers or not (shows or nobody):  # None of its passes went without saying.
        return replace(event, answers=tuple(answer for answer in event.answers if answer.player in (*players, None)))
    skipping = [player for player in asked_by_then(event.by, showers, old) if player not in answered]
    return replace(event, answers=with_passes(event.by, shows, skipping, nobody, scene.table, scene.gone))
