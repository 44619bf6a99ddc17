"""An event or a claim in whichever form a program gives it: an object, words, or JSON as a dict or as text."""

import re
from collections.abc import Mapping
from typing import Any

from cluesat.model.arguments import mapping
from cluesat.model.events import Event
from cluesat.model.queries import Combinable, Query, joined
from cluesat.notation.checking import check_event
from cluesat.notation.json_data import json_of
from cluesat.notation.json_form import read_json_event
from cluesat.notation.lines import read_event
from cluesat.notation.names import Names
from cluesat.notation.queries import read_query

EventData = Event | str | Mapping[str, Any]
Claim = Query | EventData

_is_json = re.compile(r'\s*\{\s*"').match


def event_from(given: EventData, names: Names) -> Event:
    """In the table's own spelling."""
    if isinstance(given, str):
        return read_json_event(given, names) if "{" in given and _is_json(given) else read_event(given, names)
    if not isinstance(given, Combinable) and (fields := mapping(given, "the event")) is not None:
        return read_json_event(json_of(fields, "the event"), names)
    return check_event(given, names)


def claim_from(given: Claim, names: Names) -> Query | Event:
    if isinstance(given, Query):
        return joined(given.operator, [claim_from(part, names) for part in given.parts])
    if isinstance(given, str) and not _is_json(given):
        return read_query(given, names)
    return event_from(given, names)
