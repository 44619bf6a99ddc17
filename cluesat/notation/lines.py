"""The long form, in which a file holds each event on one line: `Bob asks Plum, Rope, Hall; Cat passes; Dan shows`.

Its reader is quick because it takes only what its writer gives, with every name spelled exactly or in double quotes.
Any other line is left to the grammar, which also explains what is wrong with it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cluesat.errors import InputError
from cluesat.model.cards import YES_OR_NO, Table
from cluesat.model.events import (
    TOO_LONG,
    Accusation,
    Answer,
    Event,
    Has,
    Known,
    Lacks,
    Leaves,
    Named,
    OneOf,
    Query,
    Reveals,
    Shown,
    Suggestion,
)
from cluesat.model.limits import MAX_NAME_LENGTH, MAX_QUERY_EVENTS
from cluesat.model.words import key
from cluesat.notation.checks import Scene, answered, as_question, asked_by_then, one_of_each, taking_a_turn, with_passes
from cluesat.notation.grouping import STATEMENT, Part, grouped
from cluesat.notation.names import QUOTED, Lexicon, Names, Unreadable, in_quotes, unquoted, written

VERBS = ("asks", "accuses", "has", "lacks", "reveals", "leaves", "shows", "passes", "skips")
NOT_CAUGHT = "?"
EVERYONE = "everyone"
ALL_OF_US = "all of us"
"""This stands for everyone where a player is called Everyone. A name with "of" in it is always quoted."""
MOST_PARTS = 10 * MAX_QUERY_EVENTS
LONGEST_NAME = 7 * MAX_NAME_LENGTH
MOST_CHARACTERS = 100_000
"""No line of the long form is longer, even if every character of every name is escaped. Only a fact may be."""
FACT_LABEL = re.compile(r"\s*known\s*:", re.IGNORECASE)

_NAME = rf'(?:{QUOTED}|[^,;"“]+?)'
_EVENT = re.compile(rf"({_NAME}) (asks|accuses|has one of|has|lacks|reveals|leaves|shows)(?: |$)")
_SHOWN = re.compile(rf"({_NAME}) to ({_NAME})")
_ITEM = re.compile(rf'({QUOTED}|[^,;"“]+)(, |; |$)')
_REPLY = re.compile(rf"({_NAME}) (shows|passes|skips|says yes|says no)(?: ({_NAME}))?(?:; |$)")
_CONNECTIVE = re.compile(rf"{QUOTED}|(?:^|(?<=[ (]))(?P<not>not) | (?P<joiner>and|or) |(?P<bracket>[()])")


class _NotLongForm(Exception):
    pass


def read_long_form(line: str, scene: Scene) -> Event | None:
    """Return the event of a line in the long form, or None for any other line. The line has no comment."""
    try:
        return _fact(line.removeprefix("known: "), scene) if line.startswith("known: ") else _event(line, scene)
    except _NotLongForm:
        return None


def _fact(text: str, scene: Scene) -> Event:
    """Read a claim that has only "and", "or", "not" and brackets between its events. No name has those unquoted."""
    parts = []
    at = 0

    def read_up_to(end: int) -> None:
        if statement := text[at:end].strip():
            parts.append(Part(STATEMENT, (_event(statement, scene),), at + 1))
        if len(parts) > MOST_PARTS:
            raise InputError(TOO_LONG)

    for found in _CONNECTIVE.finditer(text):
        if found.lastgroup:
            read_up_to(found.start())
            parts.append(Part(found[found.lastgroup], (), found.start() + 1))
            at = found.end()
    read_up_to(len(text))
    try:
        claim = grouped(parts, text)
    except Unreadable:
        raise _NotLongForm from None
    return scene.checked(Known(claim))


def _event(line: str, scene: Scene) -> Event:
    start = _EVENT.match(line) if len(line) <= MOST_CHARACTERS else None
    if start is None:
        raise _NotLongForm
    subject, verb = start.groups()
    rest = line[start.end() :]
    names = scene.names
    if verb == "shows":
        return scene.checked(_shown(_name(subject, names.players), rest, names))
    spelled, ending = _split_list(rest)
    if verb in ("asks", "accuses"):
        by = _name(subject, names.players)
        cards = _named(tuple(spelled), names, verb)
        if verb == "asks":
            return answered(by, cards, _answers(by, ending, names, scene.me, scene.gone), names.table)
        if ending in ("right", "wrong"):
            return Accusation(taking_a_turn(by, names.table), cards, correct=ending == "right")
    elif not ending:
        some = () if rest == "none" else tuple(_name(card, names.cards) for card in spelled)
        if verb in ("has", "lacks") and len(some) == 1:
            return (Has if verb == "has" else Lacks)(_name(subject, names.places), some[0])
        if verb == "has one of" and some:
            return scene.checked(OneOf(_name(subject, names.places), some))
        if verb == "reveals" and rest:
            return scene.checked(Reveals(_name(subject, names.players), some))
        if verb == "leaves" and not rest:
            return Leaves(_name(subject, names.players))
    raise _NotLongForm


def _shown(by: str, text: str, names: Names) -> Shown:
    found = _SHOWN.fullmatch(text) if len(text) <= 2 * LONGEST_NAME else None
    if found is None:
        raise _NotLongForm
    if found[2] == EVERYONE and (player := names.players.whole(EVERYONE)):
        raise InputError(f'"everyone" could be that word or that player. Write "all of us" or {in_quotes(player)}')
    card = None if found[1] == NOT_CAUGHT else _name(found[1], names.cards)
    return Shown(by, card, None if found[2] in (EVERYONE, ALL_OF_US) else _name(found[2], names.players))


def read_long_list(text: str, lexicon: Lexicon) -> list[str] | None:
    """Return the names of a list that is spelled as the long form spells them, or None for any other text."""
    try:
        spelled, ending = _split_list(text)
        return None if ending else [_name(one, lexicon) for one in spelled]
    except _NotLongForm:
        return None


def _split_list(text: str) -> tuple[list[str], str]:
    """Return the items of a list, and whatever follows its semicolon."""
    if '"' not in text:
        items, _, ending = text.partition("; ")
        return items.split(", ") if items else [], ending
    spelled = []
    at = 0
    while item := _ITEM.match(text, at):
        spelled.append(item[1])
        at = item.end()
        if item[2] != ", ":
            return spelled, text[at:]
    raise _NotLongForm


def _name(spelled: str, lexicon: Lexicon) -> str:
    name = _as_written(lexicon).get(spelled)
    if name is None and re.fullmatch(QUOTED, spelled):
        name = lexicon.whole(unquoted(spelled))
    if name is None:
        raise _NotLongForm
    return name


@lru_cache(maxsize=256)
def _as_written(lexicon: Lexicon) -> dict[str, str]:
    return {written(name): name for name in lexicon.names}


@lru_cache(maxsize=4096)
def _named(spelled: tuple[str, ...], names: Names, verb: str) -> Named:
    cards = [None if card == NOT_CAUGHT else _name(card, names.cards) for card in spelled]
    return as_question(cards, names.table) if verb == "asks" else one_of_each(cards, names.table.deck)


@lru_cache(maxsize=4096)
def _answers(by: str, text: str, names: Names, me: str | None, gone: frozenset[str]) -> tuple[Answer, ...]:
    """A table has few ways to answer a question, so each is read only once."""
    answers: list[Answer] = []
    skipping = []
    nobody = False
    at = 0
    while at < len(text):
        reply = _REPLY.match(text, at)
        if reply is None or (reply[3] and reply[2] != "shows") or len(answers) > len(names.table.players):
            raise _NotLongForm
        at = reply.end()
        who, verb, shown = reply.groups()
        verb = "shows" if verb == "says yes" else verb
        card = _name(shown, names.cards) if shown else None
        if who in ("nobody", "someone") and names.players.whole(who):
            raise _NotLongForm
        if (who, verb, card) == ("nobody", "shows", None):
            nobody = True
        elif who in ("someone", NOT_CAUGHT) and verb == "shows":
            answers.append(Answer(None, True, card))
        elif verb == "skips":
            skipping.append(_name(who, names.players))
        else:
            answers.append(Answer(_name(who, names.players), verb == "shows", card))
        # An onlooker does not see the card, so their "Green shows Plum" may well mean the player Plum, who asked.
        if shown and key(shown) == key(by) and me not in (by, answers[-1].player or by):
            raise _NotLongForm
    return with_passes(by, answers, skipping, nobody, names.table, gone)


def write_event(event: Event, table: Table) -> str:
    """Return the event in the long form, with every answer spelled out."""

    def named(cards: Iterable[str | None]) -> str:
        return ", ".join([NOT_CAUGHT if card is None else written(card) for card in cards])

    match event:
        case Suggestion(by, cards):
            return "; ".join([f"{written(by)} asks {named(cards)}", *_write_answers(event, table)])
        case Accusation(by, cards, correct):
            return f"{written(by)} accuses {named(cards)}; {'right' if correct else 'wrong'}"
        case Has(place, card):
            return f"{written(place)} has {written(card)}"
        case Lacks(place, card):
            return f"{written(place)} lacks {written(card)}"
        case OneOf(place, some):
            return f"{written(place)} has one of {named(some)}"
        case Reveals(player, hand):
            return f"{written(player)} reveals {named(hand) or 'none'}"
        case Leaves(player):
            return f"{written(player)} leaves"
        case Shown(by, card, to):
            everyone = ALL_OF_US if EVERYONE in map(key, table.players) else EVERYONE
            what = _beside_to(card) if card else NOT_CAUGHT
            return f"{written(by)} shows {what} to {_beside_to(to) if to else everyone}"
        case Known(claim):
            return f"known: {write_query(claim, table)}"


def _beside_to(name: str) -> str:
    return in_quotes(name) if {"to", EVERYONE} & {*key(name).split()} else written(name)


def write_query(claim: Query | Event, table: Table) -> str:
    """Write a claim in words that read back as the same claim."""
    if not isinstance(claim, Query):
        return write_event(claim, table)
    parts = []
    for part in claim.parts:
        needs_brackets = part.operator != "not" if isinstance(part, Query) else isinstance(part, Suggestion)
        parts.append(f"({write_query(part, table)})" if needs_brackets else write_query(part, table))
    return f"not {parts[0]}" if claim.operator == "not" else f" {claim.operator} ".join(parts)


def _write_answers(event: Suggestion, table: Table) -> Iterator[str]:
    given = {answer.player: answer for answer in event.answers}
    showers = [answer.player for answer in event.answers if answer.shows]
    order = table.after(event.by)
    says_yes_or_no = table.answering == YES_OR_NO
    if not (showers or says_yes_or_no) and len(given) == len(order) and "nobody" not in map(key, table.players):
        yield "nobody shows"
        return
    asked = asked_by_then(event.by, showers, table)
    for player in (*order, None):
        if player in given:
            someone = NOT_CAUGHT if player is None and "someone" in map(key, table.players) else "someone"
            yield f"{written(player) if player else someone} {_write_answer(given[player], event.by, says_yes_or_no)}"
        elif player and player in asked:
            yield f"{written(player)} skips"


def _write_answer(answer: Answer, asker: str, says_yes_or_no: bool) -> str:
    if says_yes_or_no:
        return "says yes" if answer.shows else "says no"
    if answer.card is None:
        return "shows" if answer.shows else "passes"
    could_be_the_asker = key(answer.card) == key(asker)
    return f"shows {in_quotes(answer.card) if could_be_the_asker else written(answer.card)}"
