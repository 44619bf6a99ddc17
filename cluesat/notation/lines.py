"""One event as one line of text, in the long form or the short."""

from collections.abc import Callable, Iterator

from cluesat.errors import InputError
from cluesat.model.deck import Trio
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, Leaves, OneOf, Reveals, Suggestion
from cluesat.model.table import ENVELOPE, Table
from cluesat.model.words import key, quoted
from cluesat.notation.checks import Scene, as_trio, asked_by_then, check_event, with_passes
from cluesat.notation.effort import spend_on_names
from cluesat.notation.names import Names
from cluesat.notation.phrases import Phrase, read_cards
from cluesat.notation.plain_lines import plain_suggestion
from cluesat.notation.tokens import DEPARTURES, NOBODY, REPLIES, VERBS, keyword, split, words_of, written

STEPS_A_READING = 8


def read_event(line: str, scene: Scene) -> Event:
    """A suggestion, an accusation or a fact."""
    names = scene.names
    if not scene.gone and (event := plain_suggestion(line, names)):
        return event
    if "\n" in line.strip():
        raise InputError("give one line at a time")
    words = words_of(line.strip())
    clauses = split(words, ";")
    if not clauses:
        raise InputError("the line is empty")
    subject, verb, rest = _around(clauses[0], VERBS)
    if not verb:
        return _short([word for clause in clauses for run in split(clause, ",") for word in run], scene)
    if verb in ("has", "lacks"):
        if len(clauses) > 1:
            raise InputError(f'nothing may follow "{verb}" and its card. Give each event a line')
        return check_event(_fact(names.places.find_as_spelled(subject), verb, rest, names), names)
    by = names.players.find_as_spelled(subject)
    cards = as_trio(read_cards(rest, names.cards, 3), names.table.deck)
    if verb == "accuses":
        return Accusation(by, cards, _verdict(clauses[1:]))
    return _long(by, cards, clauses[1:], scene)


def read_departure(line: str, scene: Scene) -> Event | None:
    """`Dan leaves`, or `Dan reveals` and his cards. None for a line with neither word."""
    subject, verb, rest = _around(words_of(line), DEPARTURES)
    if not verb:
        return None
    names = scene.names
    player = names.players.find_as_spelled(subject)
    if verb == "leaves":
        if rest:
            raise InputError('nothing may follow "leaves"')
        return Leaves(player)
    size = names.table.sizes[names.table.index[player]]
    hand = [] if [*map(keyword, rest)] == ["none"] else read_cards(rest, names.cards, size)
    return check_event(Reveals(player, hand), names)


def _around(words: list[str], verbs: frozenset[str]) -> tuple[str, str, list[str]]:
    """The words before the first of these verbs, the verb, and the words after it."""
    for at, word in enumerate(words):
        if word.lower() in verbs and (verb := keyword(word)):
            return " ".join(words[:at]), verb, words[at + 1 :]
    return " ".join(words), "", []


def _fact(place: str, verb: str, words: list[str], names: Names) -> Event:
    if verb == "has" and [keyword(word) for word in words[:2]] == ["one", "of"]:
        return OneOf(place, tuple(read_cards(words[2:], names.cards)))
    cards = read_cards(words, names.cards, 1)
    if len(cards) != 1:
        raise InputError(f'"{verb}" takes one card. Give each card a line, or write "has one of"')
    return Has(place, cards[0]) if verb == "has" else Lacks(place, cards[0])


def _verdict(clauses: list[list[str]]) -> bool:
    verdict = [keyword(word) for clause in clauses for word in clause]
    if verdict not in (["right"], ["wrong"]):
        raise InputError('an accusation ends in "; right" or "; wrong"')
    return verdict == ["right"]


def _long(by: str, cards: Trio, clauses: list[list[str]], scene: Scene) -> Event:
    names = scene.names
    answers, skipping, nobody = [], [], False
    for clause in clauses:
        subject, verb, rest = _around(clause, REPLIES)
        if verb in ("shows", "") and not rest and keyword(clause[0]) and _is_nobody(subject, names):
            nobody = True
        elif not verb or (rest and verb != "shows"):
            found = quoted(" ".join(clause))
            raise InputError(f'{found} is not an answer. Write "NAME shows", "NAME passes" or "nobody shows"')
        elif verb == "skips":
            skipping.append(names.players.find_as_spelled(subject))
        else:
            card = names.cards.find_as_spelled(" ".join(rest)) if rest else None
            answers.append(Answer(names.players.find_as_spelled(subject), verb == "shows", card))
    return with_passes(by, cards, answers, skipping, nobody, scene)


def _is_nobody(words: str, names: Names) -> bool:
    if words.lower() not in NOBODY:
        return False
    if names.players.fits(words, starts=False):
        raise InputError(f"{quoted(words)} could be that player or no one. Put the player's name in double quotes")
    return True


def _short(words: list[str], scene: Scene) -> Event:
    """`bob wh rev lou dan`: the asker, three cards, then who showed what, or `-` for nobody."""
    names = scene.names
    phrase = Phrase(words)

    def trios(at: int, before: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
        if len(before) == 3:
            yield before, at
            return
        for card, end in phrase.names(names.cards, at):
            yield from trios(end, (*before, card))

    def shows(at: int, before: tuple[Answer, ...]) -> Iterator[tuple[Answer, ...]]:
        for player, after in phrase.names(names.players, at):
            endings: list[tuple[str | None, int]] = [(None, after)]
            if after < len(words):
                endings += phrase.names(names.cards, after)
            for card, end in endings:
                answers = (*before, Answer(player, True, card))
                yield from [answers] if end == len(words) else shows(end, answers)

    def readings() -> Iterator[Event]:
        for by, start in phrase.names(names.players, 0):
            for cards, at in trios(start, ()):
                spend_on_names(STEPS_A_READING + len(words) / 10)
                try:
                    trio = as_trio([*cards], names.table.deck)
                    if at == len(words):
                        raise InputError('the line does not say who showed a card. End it in a name, or in "-"')
                    nobody = _is_nobody(" ".join(map(keyword, words[at:])), names)
                except InputError as error:
                    phrase.fail(at + 0.5 if len(set(cards)) == 3 else 0, error)
                    continue
                for answers in [()] if nobody else shows(at, ()):
                    spend_on_names(STEPS_A_READING + len(answers))
                    try:
                        yield with_passes(by, trio, answers, [], nobody, scene)
                    except InputError as error:
                        phrase.fail(len(words) + 1, error)

    return phrase.only(readings(), lambda event: write_event(event, names.table))


def read_cell(text: str, names: Names) -> tuple[str, str]:
    """A card and then a place, which is the envelope unless given."""
    phrase = Phrase([word for run in split(words_of(text), ",") for word in run])

    def readings() -> Iterator[tuple[str, str]]:
        for card, at in phrase.names(names.cards, 0):
            places = phrase.names(names.places, at) if at < len(phrase.words) else [(ENVELOPE, at)]
            yield from ((card, place) for place, end in places if end == len(phrase.words))
            phrase.fail(at, InputError("give one card and one place"))

    return phrase.only(readings(), ", ".join)


def write_event(event: Event, table: Table, spell: Callable[[str], str] = written) -> str:
    """The event in the long form, with every answer spelled out."""
    match event:
        case Suggestion(by, cards):
            question = f"{spell(by)} asks {', '.join(spell(card) if card else '?' for card in cards)}"
            return "; ".join([question, *_write_answers(event, table, spell)])
        case Accusation(by, cards, correct):
            return f"{spell(by)} accuses {', '.join(spell(card) if card else '?' for card in cards)}; {'right' if correct else 'wrong'}"
        case Has(place, card):
            return f"{spell(place)} has {spell(card)}"
        case Lacks(place, card):
            return f"{spell(place)} lacks {spell(card)}"
        case OneOf(place, some):
            return f"{spell(place)} has one of {', '.join(map(spell, some))}"
        case Reveals(player, hand):
            return f"{spell(player)} reveals {', '.join(map(spell, hand)) or 'none'}"
        case Leaves(player):
            return f"{spell(player)} leaves"


def _write_answers(event: Suggestion, table: Table, spell: Callable[[str], str]) -> Iterator[str]:
    given = {answer.player: answer for answer in event.answers}
    showing = [answer.player for answer in event.answers if answer.shows]
    order = table.after(event.by)
    if None in given:
        for answer in event.answers:
            reply = f"shows {spell(answer.card)}" if answer.card else "shows" if answer.shows else "passes"
            yield f"{spell(answer.player) if answer.player else 'someone'} {reply}"
        return
    if not showing and len(given) == len(order) and "nobody" not in map(key, table.players):
        yield "nobody shows"
        return
    for player in order:
        if player not in given:
            if player in asked_by_then(event.by, showing, table):
                yield f"{spell(player)} skips"
        elif card := given[player].card:
            yield f"{spell(player)} shows {spell(card)}"
        else:
            yield f"{spell(player)} {'shows' if given[player].shows else 'passes'}"
