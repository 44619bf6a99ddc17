"""Events and claims in every form that a program may give: objects, words, or JSON as a dict or as text."""

import re
from collections.abc import Mapping
from typing import Any

from cluesat.model.arguments import mapping
from cluesat.model.events import Combinable, Event, Query, with_each_event
from cluesat.notation.checks import Scene, check_event
from cluesat.notation.json_file import json_of, read_json_claim, read_json_event
from cluesat.notation.speech import read_line, read_query

EventData = Event | str | Mapping[str, Any]
Claim = Query | EventData

_is_json = re.compile(r'\s*\{\s*"').match


def events_from(given: Claim, scene: Scene) -> tuple[Event, ...]:
    """Return the events in the table's own spelling. Only a line of text can mean more than one."""
    if isinstance(given, str) and "{" not in given:
        return read_line(given, scene)
    if (json := _as_json(given)) is not None:
        return (read_json_event(json, scene),)
    return read_line(given, scene) if isinstance(given, str) else (scene.checked(given),)


def claim_from(given: Claim, scene: Scene) -> Query | Event:
    """Return a claim in the table's own spelling."""
    if (json := _as_json(given)) is not None:
        return read_json_claim(json, scene)
    if isinstance(given, str):
        return read_query(given, scene)
    return with_each_event(given, lambda event: check_event(event, scene.names))  # type: ignore[arg-type]


def _as_json(given: Claim) -> str | None:
    if isinstance(given, str):
        return given if _is_json(given) else None
    fields = None if isinstance(given, Combinable) else mapping(given, "the event")
    return None if fields is None else json_of(fields, "the event")
