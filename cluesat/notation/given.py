"""An event or a claim in whichever form a program gives it: an object, words, or JSON as a dict or as text."""

import re
from collections.abc import Mapping
from typing import Any

from cluesat.model.arguments import mapping
from cluesat.model.events import Event
from cluesat.model.queries import Combinable, Query, joined
from cluesat.notation.json_data import json_of
from cluesat.notation.json_form import read_json_event
from cluesat.notation.queries import read_query
from cluesat.notation.reading import read_line
from cluesat.notation.scene import Scene

EventData = Event | str | Mapping[str, Any]
Claim = Query | EventData

_is_json = re.compile(r'\s*\{\s*"').match


def events_from(given: EventData, scene: Scene) -> tuple[Event, ...]:
    """In the table's own spelling. Only a line of text can mean more than one."""
    if isinstance(given, str):
        return (read_json_event(given, scene),) if "{" in given and _is_json(given) else read_line(given, scene).events
    if not isinstance(given, Combinable) and (fields := mapping(given, "the event")) is not None:
        return (read_json_event(json_of(fields, "the event"), scene),)
    return (scene.checked(given),)


def claim_from(given: Claim, scene: Scene) -> Query | Event:
    if isinstance(given, Query):
        return joined(given.operator, [claim_from(part, scene) for part in given.parts])
    if isinstance(given, str) and not _is_json(given):
        return read_query(given, scene)
    (event,) = events_from(given, Scene(scene.names))
    return event
