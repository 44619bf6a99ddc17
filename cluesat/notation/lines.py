"""The long form, in which a file holds each event on one line: `Bob asks Plum, Rope, Hall; Cat passes; Dan shows`.

Its reader is quick because it takes only what its writer gives, with every name spelled exactly or in double quotes.
Any other line is left to the grammar, which also explains what is wrong with it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cluesat.model.cards import Table
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, Leaves, Named, OneOf, Reveals, Suggestion
from cluesat.model.words import key
from cluesat.notation.checks import Scene, answered, as_named, asked_by_then, with_passes
from cluesat.notation.names import QUOTED, Lexicon, Names, in_quotes, unquoted, written

VERBS = ("asks", "accuses", "has", "lacks", "reveals", "leaves", "shows", "passes", "skips")
NOT_CAUGHT = "?"
MOST_CHARACTERS = 100_000
"""No line of the long form is longer, even if every character of every name is escaped."""

_NAME = rf'(?:{QUOTED}|[^,;"“]+?)'
_EVENT = re.compile(rf"({_NAME}) (asks|accuses|has one of|has|lacks|reveals|leaves)(?: |$)")
_ITEM = re.compile(rf'({QUOTED}|[^,;"“]+)(, |; |$)')
_REPLY = re.compile(rf"({_NAME}) (shows|passes|skips)(?: ({_NAME}))?(?:; |$)")


class _NotLongForm(Exception):
    pass


def read_long_form(line: str, scene: Scene) -> Event | None:
    """Return the event of a line in the long form, or None for any other line. The line has no comment."""
    start = _EVENT.match(line) if len(line) <= MOST_CHARACTERS else None
    if start is None:
        return None
    try:
        return _event(start[1], start[2], line[start.end() :], scene)
    except _NotLongForm:
        return None


def _event(subject: str, verb: str, rest: str, scene: Scene) -> Event:
    names = scene.names
    deck = names.table.deck
    spelled, ending = _split_list(rest)
    if verb in ("asks", "accuses"):
        by = _name(subject, names.players)
        cards = _named(tuple(spelled), names)
        if verb == "asks":
            return answered(by, cards, _answers(by, ending, names, scene.me, scene.gone), deck)
        if ending in ("right", "wrong"):
            return Accusation(by, cards, correct=ending == "right")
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
def _named(spelled: tuple[str, ...], names: Names) -> Named:
    return as_named([None if card == NOT_CAUGHT else _name(card, names.cards) for card in spelled], names.table.deck)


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


def _write_answers(event: Suggestion, table: Table) -> Iterator[str]:
    given = {answer.player: answer for answer in event.answers}
    showers = [answer.player for answer in event.answers if answer.shows]
    order = table.after(event.by)
    if not showers and len(given) == len(order) and "nobody" not in map(key, table.players):
        yield "nobody shows"
        return
    asked = asked_by_then(event.by, showers, table)
    for player in (*order, None):
        if player in given:
            someone = NOT_CAUGHT if player is None and "someone" in map(key, table.players) else "someone"
            yield f"{written(player) if player else someone} {_write_answer(given[player], event.by)}"
        elif player and player in asked:
            yield f"{written(player)} skips"


def _write_answer(answer: Answer, asker: str) -> str:
    if answer.card is None:
        return "shows" if answer.shows else "passes"
    could_be_the_asker = key(answer.card) == key(asker)
    return f"shows {in_quotes(answer.card) if could_be_the_asker else written(answer.card)}"
