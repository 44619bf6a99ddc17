"""The reader of whatever a person types: from the words of a line to its events.

A line that is not in the long form is read in every way that the grammar allows. A reading that breaks a rule of the
game, such as a question with two suspects, is dropped. The line is taken only if all the other readings agree.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar

from cluesat.errors import InputError
from cluesat.model.cards import CATEGORIES, ENVELOPE, Deck, Table
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, Leaves, OneOf, Reveals, Suggestion
from cluesat.model.limits import CARDS_STAY_PUT, MAX_SPOKEN_LENGTH, Budget, OverBudget
from cluesat.model.play import answering_order
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation import grammar
from cluesat.notation.checks import Scene, answered, as_named, distinct, with_passes
from cluesat.notation.grammar import (
    THEM,
    Accused,
    Asked,
    Glimpsed,
    Held,
    HeldByNobody,
    HeldByOne,
    Holding,
    Response,
    Revealed,
    Solution,
    Unsafe,
)
from cluesat.notation.lines import read_long_form, write_event
from cluesat.notation.names import (
    DOUBT,
    Lexicon,
    Names,
    Unreadable,
    card_lexicon,
    comment_of,
    grammar_words,
    in_quotes,
    without_comment,
)
from cluesat.notation.parser import Found, Pattern, Sentence, two_readings

T = TypeVar("T")

STEPS_A_LINE = 100_000
STEPS_A_CHARACTER = 40
MOST_STEPS = 5_000_000
"""A line may take some steps, and some more for each character up to this many. An everyday line takes about 300."""
STEPS_A_READING = 20
MOST_READINGS_LISTED = 4
NEARLY = 0.8
TOO_TANGLED = "the line has too many readings to try. Write its names in full, with commas between them"
STATEMENT = "statement"
CONJUNCTIONS = ("and", "then", ",")


class Part(NamedTuple):
    """A statement of a line with its events, or else a connective or a bracket."""

    kind: str
    events: tuple[Event, ...]
    column: int


def read_line(line: str, scene: Scene, budget: Budget | None = None) -> tuple[Event, ...]:
    """Return the events that a line records, or raise InputError. The lines of a file share a `budget`."""
    text = _checked(line, scene.table)
    event = read_long_form(text, scene)
    if event is not None:
        return (event,)
    parts = read_parts(_within_limit(text), scene, budget)
    for part in parts:
        if part.kind not in (STATEMENT, *CONJUNCTIONS):
            raise InputError(f'this "{part.kind}" makes a claim that can be asked about, but not recorded')
    return tuple(event for part in parts for event in part.events)


def _checked(line: str, table: Table) -> str:
    """Return a line without its comment. Refuse it if it is several lines, or if its `#` could be part of a name."""
    text = line.strip()
    if not text.isprintable() and len(text.splitlines()) > 1:
        raise InputError("give one line at a time")
    if "#" not in text:
        return text
    comment = "".join(key(comment_of(text)).split())
    for name in (*table.deck.cards, *table.places):
        if "#" in name and comment.startswith("".join(key(name[name.index("#") :]).split())):
            raise InputError(
                f'the "#" could start a comment or be part of a name. For the name, write {in_quotes(name)}'
            )
    return without_comment(text)


def _within_limit(text: str) -> str:
    if len(text) > MAX_SPOKEN_LENGTH:
        raise InputError(f"the line has more than {MAX_SPOKEN_LENGTH:,} characters, the limit outside the long form")
    return text


def read_parts(text: str, scene: Scene, budget: Budget | None = None) -> list[Part]:
    """Return the statements and connectives of a line that has no comment, or raise Unreadable."""
    with _sentence(text, _lexicons(scene.names), scene.table.deck, scene.me, budget) as sentence:
        parts = _LineReader(sentence, scene).parts()
        if parts is None:
            sentence.try_every_rule()
            _LineReader(sentence, scene).parts()
            raise _refusal(sentence)
        return parts


def cards_in(text: str, deck: Deck, players: tuple[str, ...] = (), counts: Collection[int] = ()) -> list[str]:
    """Read a list of cards. If the words allow lists of several lengths, one of the `counts` is meant."""
    cards = card_lexicon(deck, players)
    if not text.strip(" \t,;"):
        return []

    def best(readings: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        return [reading for reading in readings if len(reading) in counts] or readings

    with _sentence(_within_limit(text), {"card": cards}, deck) as sentence:
        return list(_only_reading(sentence, grammar.HAND_LIST, distinct, best))


def cell_in(text: str, scene: Scene) -> tuple[str, str]:
    """Read a card and then a place, which is the envelope unless it is given."""
    card, *place = read_names(text, grammar.CELL, scene)
    return card, place[0] if place else ENVELOPE


def read_names(text: str, rule: Pattern, scene: Scene, budget: Budget | None = None) -> tuple[Any, ...]:
    """Read some text by one rule of the grammar, and return the names in it."""
    with _sentence(_within_limit(text), _lexicons(scene.names), scene.table.deck, scene.me, budget) as sentence:
        return _only_reading(sentence, rule, tuple, list)


def _lexicons(names: Names) -> dict[str, Lexicon]:
    return {"card": names.cards, "player": names.players, "place": names.places}


@contextmanager
def _sentence(
    text: str, lexicons: Mapping[str, Lexicon], deck: Deck, me: str | None = None, shared: Budget | None = None
) -> Iterator[Sentence]:
    """Yield the sentence of some text, with a budget for reading it.

    If the `shared` one runs out, its owner is told.
    """
    allowance = min(MOST_STEPS, STEPS_A_LINE + STEPS_A_CHARACTER * len(text))
    budget = Budget(allowance)
    try:
        yield Sentence(text, lexicons, deck, me, budget)
    except OverBudget:
        raise Unreadable(TOO_TANGLED) from None
    if shared:
        shared.spend(allowance - budget.left)


def _only_reading(
    sentence: Sentence,
    rule: Pattern,
    check: Callable[[Any], tuple[T, ...]],
    best: Callable[[list[tuple[T, ...]]], list[tuple[T, ...]]],
) -> tuple[T, ...]:
    """Return the one reading of a whole sentence by a rule.

    `check` may refuse a reading, and `best` narrows the rest.
    """
    sentence.try_every_rule()
    doubts: dict[tuple[T, ...], str] = {}
    errors = []
    for found in rule.at(sentence, 0):
        sentence.note_wanted(found.end, frozenset())
        if found.end == len(sentence.words):
            try:
                reading = check(found.values)
            except InputError as error:
                errors.append(error)
            else:
                doubts[reading] = found.doubt and doubts.get(reading, found.doubt)
    if not doubts:
        raise errors[0] if errors else _refusal(sentence)
    readings = best(list(doubts))
    if doubt := next(filter(None, map(doubts.get, readings)), ""):
        raise Unreadable(doubt)
    if len(readings) > 1:
        each = (visible(", ".join(map(str, reading))) for reading in readings[:MOST_READINGS_LISTED])
        raise Unreadable(two_readings(sentence.line, each))
    return readings[0]


# Every reading of a line


class _Path(NamedTuple):
    """One reading of the words so far, as its last part and the reading before that."""

    before: "_Path | None"
    part: Part | None
    end: int
    scene: Scene
    doubt: Unreadable | None = None
    """Why the line must be refused if this reading reaches its end."""
    error: Unreadable | None = None
    """The rule of the game that this reading breaks. It is kept only to be reported if there is no other."""


class _LineReader:
    """A reader that follows all the readings of a line from left to right.

    Readings that meet at one word have the same future, so they go on as one, which is in doubt if they differed.
    That keeps the time linear even for a claim of thousands of statements.
    """

    def __init__(self, sentence: Sentence, scene: Scene) -> None:
        self._sentence = sentence
        self._start = _Path(None, None, 0, scene)
        self._before_statement = defaultdict[int, list[_Path]](list)
        self._after_statement = defaultdict[int, list[_Path]](list)

    def parts(self) -> list[Part] | None:
        """Return the parts of the one reading, or None if the grammar has none. Any other fault raises Unreadable."""
        sentence = self._sentence
        if not sentence.words:
            raise Unreadable("the line is empty")
        for found in grammar.OPENING.at(sentence, 0):
            self._before_statement[found.end].append(_Path(self._start, None, found.end, self._start.scene))
        finished = []
        for at in range(len(sentence.words) + 1):
            if at in self._after_statement:
                path = self._merged(self._after_statement.pop(at))
                finished += [path for found in grammar.ENDING.at(sentence, at) if found.end == len(sentence.words)]
                self._follow(path, grammar.BRACKET, self._after_statement)
                self._follow(path, grammar.CONNECTIVE, self._before_statement)
            if at in self._before_statement:
                path = self._merged(self._before_statement.pop(at))
                self._follow(path, grammar.PREFIX, self._before_statement)
                for found in grammar.STATEMENT.at(sentence, at):
                    self._after_statement[found.end].append(self._with_statement(path, found))
        if not finished:
            return None
        path = self._merged(finished)
        if refusal := path.error or path.doubt:
            raise refusal
        return _parts_since(None, path)

    def _column(self, at: int) -> int:
        return self._sentence.words[at].start + 1

    def _follow(self, path: _Path, rule: Pattern, paths: dict[int, list[_Path]]) -> None:
        for (kind,), end, _ in rule.at(self._sentence, path.end):
            scene = path.scene if kind in CONJUNCTIONS else self._start.scene
            part = Part(kind, (), self._column(path.end))
            paths[end].append(path._replace(before=path, part=part, end=end, scene=scene))

    def _with_statement(self, path: _Path, found: Found) -> _Path:
        self._sentence.budget.spend(STEPS_A_READING)
        column = self._column(path.end)
        doubt = path.doubt or (Unreadable(found.doubt, column) if found.doubt else None)
        error = path.error
        events: tuple[Event, ...] = ()
        last = path.scene.events[-1] if len(path.scene.events) > len(self._start.scene.events) else None
        question = last if isinstance(last, Suggestion) else None
        try:
            events = tuple(event for said in found.values for event in _events(said, path.scene, question))
            _check_is_no_reply(events, question)
            _check_is_no_single_card(events, self._sentence.text(path.end, found.end), path.scene.table.deck)
        except _Doubtful as reason:
            doubt = doubt or Unreadable(str(reason), column)
        except InputError as broken:
            error = error or Unreadable(found.doubt or str(broken), column)
        scene = path.scene if path.part and path.part.kind == "not" else path.scene.after(events)
        return _Path(path, Part(STATEMENT, events, column), found.end, scene, doubt, error)

    def _merged(self, paths: list[_Path]) -> _Path:
        sound = [path for path in paths if not path.error]
        if len(sound) < 2:
            return sound[0] if sound else min(paths, key=lambda path: len(str(path.error)))
        fork = _last_in_common(sound)
        readings: dict[tuple[object, ...], _Path] = {}
        for path in sorted(sound, key=lambda path: path.doubt is not None):
            readings.setdefault(tuple(part[:2] for part in _parts_since(fork, path)), path)
        first, *others = readings.values()
        if not others:
            return first
        doubt = next((path.doubt for path in readings.values() if path.doubt), None)
        if doubt is None:
            table = first.scene.table
            each = [_written(_parts_since(fork, path), table) for path in readings.values()][:MOST_READINGS_LISTED]
            doubt = Unreadable(two_readings(self._sentence.text(fork.end, first.end), each), self._column(fork.end))
        return first._replace(doubt=doubt)


def _last_in_common(paths: Sequence[_Path]) -> _Path:
    heads = list(paths)
    while any(head is not heads[0] for head in heads):
        furthest = max(heads, key=lambda head: (head.end, head.before is not None and head.before.end == head.end))
        heads = [head.before or head if head is furthest else head for head in heads]
    return heads[0]


def _parts_since(fork: _Path | None, last: _Path) -> list[Part]:
    parts = []
    path: _Path | None = last
    while path is not None and path is not fork:
        if path.part:
            parts.append(path.part)
        path = path.before
    return parts[::-1]


def _written(parts: Iterable[Part], table: Table) -> str:
    words = (" and ".join(write_event(event, table) for event in part.events) or part.kind for part in parts)
    return " ".join(words).replace(" , ", ". ")


# From what was said to events


class _Doubtful(InputError):
    """The words may well have been meant in this way, but their meaning is not sure."""


def _events(said: object, scene: Scene, question: Suggestion | None) -> Iterable[Event]:
    """Return the events of one statement. `question` is the statement before it in its line, if that is a question."""
    table = scene.table
    match said:
        case Asked():
            return [suggestion_of(said, scene)]
        case Accused(by, cards, correct, judged):
            if judged not in (THEM, by):
                raise InputError(visible(f"{by} accused, and not {judged}"))
            return [Accusation(by, as_named(cards, table.deck), correct)]
        case Held(places, holdings):
            return [event for holding in holdings for event in _holding_events(distinct(places), holding, table.deck)]
        case HeldByOne(places, card):
            holders = distinct(places) or table.players
            if len(holders) == len(table.places):
                raise InputError("every card is in one of those places, so this says nothing")
            return [Lacks(place, card) for place in table.places if place not in holders]
        case HeldByNobody(card):
            return _held_by_nobody(card, scene)
        case Solution(category, is_so, cards):
            if stray := [card for card in cards if table.deck.category[card] != category]:
                raise InputError(visible(f"{stray[0]} is not a {CATEGORIES[category]}"))
            return _holding_events([ENVELOPE], Holding(_one_of(cards) if is_so else "none", cards), table.deck)
        case Glimpsed(player, cards):
            if question:
                raise InputError("a card that is shown outside a question needs a line of its own")
            return _holding_events([player], Holding(_one_of(cards), cards), table.deck)
        case Revealed(player, is_whole_hand, cards):
            event = scene.checked(Reveals(player, cards))
            if not is_whole_hand and len(cards) < 3:
                raise _Doubtful(visible(f'this could be all of {player}\'s hand or a part. Write "reveals" or "has"'))
            return [event]
        case Unsafe(reason, rival, cards):
            distinct(cards)
            raise (_Doubtful if rival and (cards or not question) else InputError)(visible(reason))
    assert isinstance(said, Leaves)
    return [said]


def _check_is_no_reply(events: Iterable[Event], question: Suggestion | None) -> None:
    """Refuse "and dan has the rope" after a question with no answer, since it could mean that Dan showed it."""
    if question and not any(answer.shows for answer in question.answers):
        for event in events:
            if isinstance(event, Has) and event.card in question.cards and event.place not in (question.by, ENVELOPE):
                raise _Doubtful('"has" does not say that a card was shown. Write "shows", or give it a line of its own')


def _check_is_no_single_card(events: Sequence[Event], text: str, deck: Deck) -> None:
    """Refuse words such as "Bed and Breakfast" if the header read them as two rooms, since they may now mean one."""
    if deck.edition is None and len(events) > 1:
        for pair in (cards[-2:] for cards in deck.categories if len(cards) > 1):
            if key(name := " and ".join(pair)) in key(text):
                cure = "If they are two, put a comma between them. If not, put the name in double quotes in the set-up"
                raise _Doubtful(f"{quoted(name)} could be one card or two. {cure}")


def _one_of(cards: Sequence[str]) -> Literal["one", "all"]:
    return "one" if len(cards) > 1 else "all"


def _holding_events(places: Sequence[str], holding: Holding, deck: Deck) -> list[Event]:
    cards = distinct(holding.cards)
    if holding.how == "all" and len(places) > 1:
        raise InputError(visible(f"{listed(places)} cannot all hold {cards[0]}"))
    if holding.how == "one" and len(places) > 1:
        raise _Doubtful(visible(f"{listed(places)} could hold one each, or one between them. Give each a line"))
    if holding.how == "each lacked" and ENVELOPE in places and len({deck.category[card] for card in cards}) > 1:
        each = f"envelope has none of {', '.join(cards)}"
        raise _Doubtful(visible(f'this could rule out each card, or only all together. For the first, write "{each}"'))
    if holding.how == "one":
        return [OneOf(places[0], cards)]
    return [(Has if holding.how == "all" else Lacks)(place, card) for place in places for card in cards]


def _held_by_nobody(card: str, scene: Scene) -> list[Event]:
    """Return the events of "nobody has ...".

    Refuse it where it may leave out the speaker, an asker or one who has gone.
    """
    others = [player for player in scene.table.players if player != scene.me]
    category = scene.table.deck.category[card]
    questions = [event for event in scene.events if isinstance(event, Suggestion)]
    in_mind = [one for one in questions if one is questions[-1] or not any(answer.shows for answer in one.answers)]
    askers = {question.by for question in in_mind if question.cards[category] in (card, None)}
    left_out = [player for player in others if player in askers or player in scene.gone]
    if scene.me and card in scene.hand:
        left_out.insert(0, scene.me)
    if left_out:
        readings = f"no player holds {card}", f"no player but {listed(left_out, 'or')} holds {card}"
        cure = f'Name the players who lack it, or write "envelope has {card}"'
        raise _Doubtful(visible(f'"nobody" can be read in two ways here: “{readings[0]}” or “{readings[1]}”. {cure}'))
    return [Lacks(player, card) for player in others]


def suggestion_of(asked: Asked, scene: Scene) -> Suggestion:
    """Return the event for a question and its replies, with the passes that go without saying."""
    table = scene.table
    cards = as_named(asked.cards, table.deck)
    replies = _spelled_out(asked, scene)
    distinct(player for reply in replies for player in reply.players if player)
    answers = []
    for act, players, (card, to) in replies:
        if to not in (THEM, asked.by):
            raise InputError(visible(f"{asked.by} asked, so no card is shown to {to}"))
        if card and len(players) > 1:
            raise InputError(visible(f"only one player can show {card}"))
        if act != "skips":
            answers += [Answer(player, act == "shows", card) for player in players]
    skipping = [player for reply in replies if reply.act == "skips" for player in reply.players if player]
    nobody = any(reply.act == "nobody" for reply in replies)
    suggestion = answered(
        asked.by, cards, with_passes(asked.by, answers, skipping, nobody, table, scene.gone), table.deck
    )
    _check_unspoken(asked, suggestion, scene)
    if asked.restated and not (nobody and not skipping and set(asked.restated) <= set(cards)):
        raise _Doubtful('"nobody else" could leave out the asker, you or the player who showed. Name the players')
    return suggestion


def _spelled_out(asked: Asked, scene: Scene) -> list[Response]:
    """Return the replies with only the acts "shows", "passes", "skips" and "nobody"."""
    acts = {reply.act for reply in asked.replies}
    named = {player for reply in asked.replies for player in reply.players}
    rest = tuple(player for player in answering_order(scene.table, asked.by, scene.gone) if player not in named)
    replies: list[Response] = []
    for reply in asked.replies:
        match reply.act:
            case "is named" | "did":
                replies.append(reply._replace(act="shows"))
            case "fails" | "says no" | "did not":
                replies.append(reply._replace(act="passes"))
            case "nobody did":
                replies.append(reply._replace(act="nobody"))
            case "likewise":
                replies.append(reply._replace(act=replies[-1].act))
            case "rest show":
                replies.append(Response("shows", rest))
            case "rest fail" | "rest did not":
                if acts.isdisjoint({"shows", "is named", "did", "rest show"}):
                    replies.append(reply._replace(act="nobody"))
            case _:
                replies.append(reply)
    return replies


def _check_unspoken(asked: Asked, suggestion: Suggestion, scene: Scene) -> None:
    """Refuse replies whose missing verb or missing names could be filled in in another way."""
    acts = {reply.act for reply in asked.replies}
    order = answering_order(scene.table, asked.by, scene.gone)
    if acts & {"did", "did not", "nobody did", "rest did not"} and acts & {"passes", "skips"}:
        raise _Doubtful('after a pass, "did" could mean "passed" or "showed". Write the verb')
    if "did" in acts and acts.isdisjoint({"fails", "says no", "did not", "shows"}):
        raise _Doubtful('"did" does not say what was done. Write "showed" or "passed"')
    accounted_for = {answer.player for answer in suggestion.answers}
    accounted_for |= {player for reply in asked.replies for player in reply.players}
    unasked = [player for player in order if player not in accounted_for]
    if acts & {"rest fail", "rest did not", "rest show"} and (unasked or None in accounted_for):
        who = visible(listed(unasked or order))
        raise _Doubtful(f"this could mean that {who} passed, or had no turn to answer. Name only those who answered")
    _check_order(asked.replies, suggestion, order, one_shows=scene.table.answering == "first")


def _check_order(replies: Sequence[Response], suggestion: Suggestion, order: Sequence[str], one_shows: bool) -> None:
    """Refuse replies that may be passes, but could as well be shows or no answers at all."""
    shower = next((answer.player for answer in suggestion.answers if answer.shows), None)
    unasked = order[order.index(shower) + 1 :] if one_shows and shower in order else ()
    for reply in replies:
        late = [player for player in reply.players if player in unasked]
        if late and reply.act in ("fails", "says no", "did not", "likewise"):
            raise _Doubtful(visible(f"this could mean that {listed(late)} passed, or had no turn to answer"))
    if not replies:
        return
    first, last = replies[0], replies[-1]
    is_in_order = [player for player in order if player in first.players] == list(first.players)
    if len(first.players) > 2 and first.act != "shows" and not (one_shows and is_in_order):
        raise _Doubtful(visible(f"say whether {first.players[0]} showed a card or passed"))
    if last.act == "says no" and not any(answer.shows for answer in suggestion.answers):
        raise _Doubtful(
            visible(f"{last.players[-1]} could have passed, or shown a card that you did not see. Say which")
        )


# Why a line has no reading

_PLAYERS_VERBS = ("asks", "says", "accuses", "shows", "disproves", "passes", "skips", "has", "lacks", "does_not")


def _refusal(sentence: Sentence) -> Unreadable:
    """Explain what stopped the reading that got furthest."""
    at = sentence.furthest
    wanted = frozenset().union(*sentence.wanted)
    kinds = [kind for kind in sentence.lexicons if kind in wanted and not (kind == "place" and "player" in wanted)]
    if any("changes_hands" in starts for starts in sentence.starts[at : at + 1]):
        return Unreadable(f'{CARDS_STAY_PUT}. If a card was only shown, write "shows"')
    hedge = next((at for at, starts in enumerate(sentence.starts) if _is_a_hedge(starts)), None)
    if hedge is not None:
        words = quoted(sentence.text(hedge, sentence.starts[hedge]["hedge"][0].end))
        return Unreadable(f"{words} casts doubt on the line. Note only what is sure", sentence.words[hedge].start + 1)
    if mix_up := _card_for_player(sentence, wanted):
        return mix_up
    if at == len(sentence.words):
        return Unreadable(_missing_at_the_end(sentence, wanted, kinds), len(sentence.line) + 1)
    if at in (1, 2) and at < len(sentence.words) and _starts_a_name(sentence) and "article" in sentence.starts[0]:
        at, kinds = 0, list(sentence.lexicons)[::-1]  # The "a" of "a has rope" was not meant as an article.
    return Unreadable(_not_understood(sentence, at, kinds), sentence.words[at].start + 1)


def _is_a_hedge(starts: Mapping[str, Sequence[Found]]) -> bool:
    """Tell whether a word casts doubt on its line, and is not the name of a player such as Will or May."""
    return any(found.end not in [name.end for name in starts.get("player", ())] for found in starts.get("hedge", ()))


def _starts_a_name(sentence: Sentence) -> bool:
    players = sentence.lexicons.get("player")
    return bool(players and players.started_by(sentence.words[0].typed))


def _missing_at_the_end(sentence: Sentence, wanted: frozenset[str], kinds: Sequence[str]) -> str:
    if "wrong" in wanted:
        return 'an accusation ends in "; right" or "; wrong"'
    if "unanswered" in wanted:
        return 'the line does not say who showed a card. End it in a name, in "nobody", or in "someone"'
    if kinds and wanted.isdisjoint({"auxiliary", "is", "from", "in_hand", "too", "except", "with"}):
        return f"the line ends where a {kinds[0]} is needed"
    ending = quoted(sentence.text(max(0, len(sentence.words) - 3), len(sentence.words)))
    return f'the line is not whole at {ending}. Write it as "NAME asks A, B, C; NAME shows", or as "NAME has A and B"'


def _card_for_player(sentence: Sentence, wanted: frozenset[str]) -> Unreadable | None:
    """Notice a card where a player must stand, as when people call each other by the suspects that they play."""
    stop = sentence.furthest
    is_before_a_verb = not sentence.starts[stop].keys().isdisjoint(_PLAYERS_VERBS)
    ends_a_short_line = stop == len(sentence.words) and "from" in wanted and "unanswered" not in wanted
    ends_a_short_line = ends_a_short_line and "received" not in sentence.starts[1]
    for at in range(max(0, stop - 3), stop) if "player" in sentence.lexicons else ():
        if at > 0 and not sentence.starts[at - 1].keys().isdisjoint({*_PLAYERS_VERBS, "player"}):
            continue
        for (card,), end, _ in sentence.starts[at].get("card", ()) if "player" not in sentence.starts[at] else ():
            is_a_suspect = card in sentence.deck.suspects
            starts_a_short_line = at == 0 and "card" in sentence.starts[stop]
            if end == stop and (ends_a_short_line or (is_a_suspect and (is_before_a_verb or starts_a_short_line))):
                example = f"players: {sentence.lexicons['player'].names[0]} {card}, ..."
                cure = f', or add each token to its player\'s name, as in "{example}"' if is_a_suspect else ""
                message = f"{card} is a card, and not a player. Use the player's name{cure}"
                return Unreadable(visible(message), sentence.words[at].start + 1)
    return None


def _not_understood(sentence: Sentence, at: int, kinds: Sequence[str]) -> str:
    word = sentence.words[at]
    if word.plain == DOUBT:
        cure = 'Note only what is sure, and put "?" on its own for what was not caught'
        return f"the question mark could cast doubt on {quoted(sentence.words[at - 1].typed)}. {cure}"
    lexicons = [sentence.lexicons[kind] for kind in kinds]
    is_a_name = any(kind in sentence.starts[at] for kind in sentence.lexicons)
    is_a_word = word.plain in grammar_words()
    is_denied = word.plain.startswith(("!", "-", "~", "¬"))
    wanted_alone = len(sentence.lexicons) == 1
    likeness = NEARLY if at == 1 and "player" in sentence.starts[0] else 0.0  # A verb is likelier there than a card.
    for lexicon in lexicons:
        if lexicon.kind in sentence.starts[at]:
            continue
        if word.plain and not (at and "article" in sentence.starts[at]) and (started := lexicon.started_by(word.typed)):
            what = "a word" if is_a_word else "a name itself"
            cure = "If you mean that name, type more of it"
            return visible(f"{quoted(word.typed)} is {what}, so it is not taken for {listed(started, 'or')}. {cure}")
        if (
            not is_a_name
            and not is_a_word
            and not is_denied
            and (not word.plain or wanted_alone or lexicon.alike(word.typed, likeness))
        ):
            return str(lexicon.refusal(word.typed))
    where = f"after {quoted(sentence.text(max(0, at - 3), at))}" if at else "at the start"
    needed = f", where a {listed(kinds, 'or a')} could stand" if kinds and not is_a_name else ""
    return f"{quoted(word.typed)} is not understood {where}{needed}"
