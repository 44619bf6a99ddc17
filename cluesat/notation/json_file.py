"""Games as JSON, and the reader that every JSON file shares.

A file is converted to a structure that refuses unknown keys, and an error names the path of the value at fault.
"""

import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from cluesat.errors import InputError, located
from cluesat.model.arguments import described
from cluesat.model.cards import FACE_UP, USUAL_CATEGORIES, Deck
from cluesat.model.events import TOO_DEEP, Answer, Event, Game, Known, Operator, Query, joined
from cluesat.model.limits import CARDS_STAY_PUT, MAX_EVENTS, MAX_NAME_LENGTH, MAX_QUERY_DEPTH, TOO_MANY_EVENTS
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation.checks import Scene, scene_of
from cluesat.notation.migrations import GAME_VERSION, check_version
from cluesat.notation.names import means
from cluesat.notation.set_up import (
    NUMBERED,
    TableRules,
    new_game,
    new_table,
    remarks_on_sizes,
    rules_of,
    states_answering,
)
from cluesat.notation.speech import read_query

T = TypeVar("T")

# Any JSON file


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt key is refused, since ignoring it would lose what it says."""


def parse(text: str, source: str, newest: int) -> Any:
    """Return the plain values of a file, if this release can read its version."""
    data = plain_values(text, source)
    if isinstance(data, dict):
        with located(f"{source}, $.version"):
            check_version(data.get("version"), newest)
    return data


def plain_values(text: str, source: str, line: int | None = None) -> Any:
    """Return the values of a whole file, or of the one `line` of it that the text is."""
    where = f"{source}, line {line}" if line else source
    try:
        with located(where):
            return json.loads(text, object_pairs_hook=_no_twice)
    except json.JSONDecodeError as error:
        place = f"line {line or error.lineno}, column {error.colno}"
        raise InputError(f"{source}, {place}: broken JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{where}: broken JSON: a value is too long or too deeply nested") from None


def json_of(values: Mapping[str, object], source: str) -> str:
    """Return a program's dict as text, so that it can be read just as a file is."""
    try:
        return json.dumps(dict(values), default=_plain, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{source}: JSON cannot hold this: {visible(f'{error!s:.300}')}") from None


def _plain(value: Any) -> object:
    """Convert numpy's values, and any kind of mapping."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(described(value))


def _no_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise InputError(f"the key {quoted(name)} stands twice in one object")
        found[name] = value
    return found


def convert(data: object, shape: type[T], source: str, path: str = "$") -> T:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, ValueError) as error:
        for step, part, its_shape in _parts(data, shape, f"{source}, {path}"):
            convert(part, its_shape, source, path + step)  # A part that is at fault raises for itself.
        raise InputError(f"{source}, {path}: {visible(f'{error!s:.300}')}") from None


def _parts(data: object, shape: Any, where: str) -> Iterator[tuple[str, object, Any]]:
    """Yield each item or field of a value, with the step to it and the shape that it should have."""
    options = get_args(shape) if isinstance(shape, UnionType) else (shape,)
    if isinstance(data, list) and get_origin(options[0]) in (list, tuple):
        item_shape = get_args(options[0])[0]
        yield from ((f"[{at}]", item, item_shape) for at, item in enumerate(data))
    elif isinstance(data, dict) and get_origin(options[0]) is None:
        fields = get_type_hints(_option_meant(data, options, where))
        yield from ((f".{name}", value, fields[name]) for name, value in data.items() if name in fields)


def _option_meant(data: dict[str, object], options: tuple[Any, ...], where: str) -> Any:
    structs = [option for option in options if issubclass(option, msgspec.Struct)]
    if len(structs) < 2 or "type" not in data:
        return options[0]
    tags = [struct.__struct_config__.tag for struct in structs]
    if data["type"] not in tags:
        raise InputError(f"{where}.type: no type {quoted(data['type'])}. Choose {listed(tags, 'or')}")
    return structs[tags.index(data["type"])]


# A game


class _Commented(Strict, kw_only=True):
    comment: str = ""


class _Place(Strict):
    name: str
    cards: int | msgspec.UnsetType | None = msgspec.UNSET


class _Pile(Strict):
    name: str
    cards: int


class _Joined(Strict):
    type: Operator
    parts: tuple[Any, ...]


def _shape_of(kind: Any, base: type[Strict], tag: str | None = None) -> Any:
    """Derive the JSON shape of an event or an answer from its class. Unlike the class, it refuses unknown keys."""
    shapes: list[Any] = []
    for field in dataclasses.fields(kind):
        shape = tuple[_Answer, ...] if field.name == "answers" else Any if field.name == "claim" else field.type
        default = () if field.default is dataclasses.MISSING else (field.default,)
        shapes.append((field.name, shape, *default))
    return msgspec.defstruct(kind.__name__, shapes, bases=(base,), tag=tag)


_KINDS = {kind._type: kind for kind in get_args(Event)}
_Answer: Any = _shape_of(Answer, Strict)
_AnyEvent: Any = reduce(or_, (_shape_of(kind, _Commented, tag) for tag, kind in _KINDS.items()))


class _Game(_Commented):
    version: int
    players: tuple[_Place, ...]
    title: str | None = None
    edition: str | None = None
    deck: dict[str, Any] | None = None
    piles: tuple[_Pile, ...] = ()
    face_up: tuple[str, ...] = ()
    questions: int | None = None
    answering: str | None = None
    dummies: tuple[str, ...] = ()
    board: bool | None = None
    me: str | None = None
    hand: tuple[str, ...] | None = None
    events: tuple[_AnyEvent, ...] = ()


_PATHS = {"hands": "players", "size": "hand", FACE_UP: "face_up", "categories": "deck"}


def read_json(text: str, source: str) -> Game:
    return _game_of(parse(text, source, GAME_VERSION), source)


def read_json_rules(text: str, source: str) -> TableRules:
    """Read the deck and the rules of a game, which need not name the players."""
    values = parse(text, source, GAME_VERSION)
    is_seated = isinstance(values, dict) and "players" in values
    if isinstance(values, dict):
        values = {"players": [{"name": name, "cards": None} for name in NUMBERED]} | values | {"events": []}
    table = _game_of(values, source).table
    try:
        return rules_of(table, is_seated)
    except InputError as error:
        raise InputError(f"{source}, $.{_PATHS.get(error.field, error.field)}: {error}") from None


def _game_of(values: Any, source: str) -> Game:
    if isinstance(values, dict) and "practice" in values:
        raise InputError(f"{source}: this is a practice game. Open it with: cluesat practice")
    if isinstance(values, dict):
        _check_covered(values, source)
    data = convert(values, _Game, source)
    paths = dict(_PATHS)
    for heading, cards in (data.deck or {}).items():
        step = f"deck.{visible(heading[:MAX_NAME_LENGTH])}"
        convert(cards, tuple[str, ...], source, f"$.{step}")
        paths |= dict.fromkeys((key(heading), f"{heading}s"), step)
    path = "$"
    try:
        game = _set_up(data)
        paths = {}
        if len(data.events) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS, "events")
        scene = scene_of(game)
        events, origins = [], []
        for number, raw in enumerate(data.events):
            path = f"$.events[{number}]"
            event = _event_of(raw, scene)
            scene = scene.after((event,))
            events.append(event)
            origins.append(f"{source}, {path}")
    except InputError as error:
        raise InputError(f"{source}, {path}.{paths.get(error.field, error.field)}: {error}") from None
    return dataclasses.replace(game, events=tuple(events), origins=tuple(origins))


def _check_covered(values: dict[str, Any], source: str) -> None:
    events = values.get("events")
    for number, event in enumerate(events if isinstance(events, list) else ()):
        _check_type_covered(event, f"{source}, $.events[{number}]")


def _check_type_covered(event: object, where: str) -> None:
    kind = event.get("type") if isinstance(event, dict) else None
    if isinstance(kind, str) and kind not in _KINDS and means(kind, "changes_hands"):
        raise InputError(f"{where}.type: {CARDS_STAY_PUT}")


def read_json_event(text: str, scene: Scene) -> Event:
    values = plain_values(text, "the event")
    _check_type_covered(values, "the event, $")
    if _is_joined(values):
        return scene.checked(_claim_of(values, scene, "the event", "$"))
    raw = convert(values, _AnyEvent, "the event")
    try:
        return _event_of(raw, scene)
    except InputError as error:
        raise InputError(f"the event, $.{error.field}: {error}") from None


def read_json_claim(text: str, scene: Scene) -> Query | Event:
    return _claim_of(plain_values(text, "the event"), scene, "the event", "$")


def _is_joined(values: object) -> bool:
    return isinstance(values, dict) and values.get("type") in get_args(Operator)


def _claim_of(values: object, scene: Scene, source: str, path: str, depth: int = 0) -> Query | Event:
    """Read a claim, which is its words, an event, or some claims that are joined."""
    if depth > MAX_QUERY_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(values, str):
        return read_query(values, scene)
    if isinstance(values, dict) and values.get("type") == "known":
        return _claim_of(convert(values, _AnyEvent, source, path).claim, scene, source, f"{path}.claim", depth + 1)
    if not _is_joined(values):
        raw = convert(values, _AnyEvent, source, path)
        try:
            return _event_of(raw, Scene(scene.names))
        except InputError as error:
            raise InputError(f"{source}, {path}.{error.field}: {error}") from None
    query = convert(values, _Joined, source, path)
    if not query.parts or (query.type == "not" and len(query.parts) > 1):
        needs = "exactly one part" if query.type == "not" else "at least one part"
        raise InputError(f'{source}, {path}.parts: "{query.type}" needs {needs}')
    parts = [_claim_of(part, scene, source, f"{path}.parts[{at}]", depth + 1) for at, part in enumerate(query.parts)]
    return joined(query.type, [*parts]) if parts[1:] or query.type == "not" else parts[0]


def _event_of(raw: _AnyEvent, scene: Scene) -> Event:
    fields = msgspec.structs.asdict(raw)
    del fields["comment"]
    if "claim" in fields:
        try:
            return scene.checked(Known(_claim_of(raw.claim, scene, "in the claim", "$")))
        except InputError as error:
            raise InputError(str(error), "claim") from None
    if "answers" in fields:
        fields["answers"] = tuple(Answer(a.player, a.shows, a.card) for a in raw.answers)
    return scene.checked(_KINDS[str(raw.__struct_config__.tag)](**fields))


def _set_up(data: _Game) -> Game:
    if data.deck is not None and data.edition is not None:
        raise InputError("give an edition or a deck of your own, not both", "deck")
    edition: str | Deck = "classic" if data.edition is None else data.edition
    if data.deck is not None:
        edition = Deck.of(data.deck)
    players = [player.name for player in data.players]
    sizes = [None if player.cards is msgspec.UNSET else player.cards for player in data.players]
    has_sizes = any(player.cards is not msgspec.UNSET for player in data.players)
    piles = [(pile.name, pile.cards) for pile in data.piles]
    hands = sizes if has_sizes else None
    table = new_table(players, edition, hands, piles, data.answering, data.face_up, data.questions, data.dummies)
    game = new_game(table, data.me, data.hand or (), data.title or "", data.board)
    return game if has_sizes else dataclasses.replace(game, remarks=remarks_on_sizes(game, '"cards" for each player'))


def comments_in(text: str) -> tuple[str, ...]:
    """Return the comment on the set-up and on each event, from the JSON of a game that can be read."""
    data = json.loads(text)
    return tuple(part.get("comment", "") for part in (data, *data.get("events", ())))


def game_data(game: Game) -> dict[str, Any]:
    """Return the game as the plain values that its JSON holds."""
    table, deck = game.table, game.table.deck
    data: dict[str, Any] = {"version": GAME_VERSION}
    if game.title:
        data["title"] = game.title
    if deck.edition:
        data["edition"] = deck.edition
    else:
        headings = USUAL_CATEGORIES if deck.is_usual else deck.headings
        data["deck"] = dict(zip(headings, map(list, deck.categories), strict=True))
    data["players"] = [{"name": name, "cards": size} for name, size in zip(table.players, table.sizes, strict=True)]
    if table.piles:
        data["piles"] = [pile._asdict() for pile in table.piles]
    if table.face_up:
        data["face_up"] = list(table.face_up)
    if table.questions:
        data["questions"] = table.questions
    if states_answering(table):
        data["answering"] = table.answering
    if table.dummies:
        data["dummies"] = list(table.dummies)
    if game.board is not None:
        data["board"] = game.board
    if game.me is not None:
        data |= {"me": game.me, "hand": list(game.hand)}
    return data | {"events": [event.to_dict() for event in game.events]}


def write_json(game: Game, comments: Sequence[str] = ()) -> str:
    """Return JSON with a line for each key and each event. `comments` are as `comments_in` gives them."""
    data = game_data(game)
    for part, comment in zip((data, *data["events"]), comments, strict=False):
        if comment:
            part["comment"] = comment
    events = ",".join(f"\n  {json.dumps(event)}" for event in data.pop("events"))
    keys = "".join(f" {json.dumps(name)}: {json.dumps(value)},\n" for name, value in data.items())
    return f'{{\n{keys} "events": [{events}\n ]\n}}\n'
