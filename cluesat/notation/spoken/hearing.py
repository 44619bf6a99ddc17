"""The one reading of spoken words, or else why they have none."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from cluesat.errors import InputError
from cluesat.model.budget import OverBudget
from cluesat.model.limits import CARDS_STAY_PUT
from cluesat.model.table import ENVELOPE
from cluesat.model.words import listed, quoted
from cluesat.notation.checks import Scene, distinct
from cluesat.notation.effort import spend_on_names
from cluesat.notation.lines import write_event
from cluesat.notation.names import Lexicon
from cluesat.notation.phrases import TwoReadings
from cluesat.notation.spoken.grammar import CARD_LIST, CELL, LINE
from cluesat.notation.spoken.meaning import Reading, reading_of
from cluesat.notation.spoken.rules import Rule
from cluesat.notation.spoken.sentence import Found, Sentence
from cluesat.notation.spoken.spellings import Spellings, card_spellings, spellings_at
from cluesat.notation.spoken.synonyms import is_a, known_words
from cluesat.notation.spoken.words import QUERY, spoken_words
from cluesat.notation.tokens import KEYWORDS, REPLIES, VERBS, comment_of

T = TypeVar("T")

MOST_CHARACTERS = 2_000
MOST_WORDS = 150
LONGEST_SUBJECT = 3
"""A verb after more words than this is seldom the long form's."""
STEPS_A_READING = 40
NOT_WHOLE = 'the line is not whole. Write it as "NAME asks A, B, C; NAME shows", or as "NAME has A, B and C"'
SHARE_CHARGED = 1 / 4
"""Of a line's steps, to the budget of its file."""


class Unheard(InputError):
    """The words were not meant for this grammar, so its reason for refusing them would not help."""


def hear_line(line: str, scene: Scene) -> Reading:
    def write(reading: Reading) -> str:
        return " / ".join(write_event(event, scene.table) for event in reading.events)

    sentence = _sentence(line, spellings_at(scene.names), scene.me)
    return _one(line, _meanings(sentence, LINE, partial(reading_of, scene=scene)), write)


def hear_cards(text: str, cards: Lexicon, count: int | None) -> list[str]:
    lists = _meanings(_sentence(text, {"card": card_spellings(cards)}), CARD_LIST, lambda found: distinct([*found]))
    likely: list[tuple[str, ...]] = [found for found in lists if len(found) == count] or lists
    return [*_one(text, likely, lambda found: ", ".join(found))]


def hear_cell(text: str, scene: Scene) -> tuple[str, str]:
    def cell(names: tuple[str, ...]) -> tuple[str, str]:
        card, place, *_ = *names, ENVELOPE
        return card, place

    return _one(text, _meanings(_sentence(text, spellings_at(scene.names), scene.me), CELL, cell), ", ".join)


def _one(text: str, meanings: list[T], write: Callable[[T], str]) -> T:
    if len(meanings) > 1:
        raise TwoReadings.of(text.strip(), write(meanings[0]), write(meanings[1]))
    return meanings[0]


def _sentence(line: str, spellings: Mapping[str, Spellings], me: str | None = None) -> Sentence:
    words = []
    if "\n" not in line.strip() and len(line) - len(comment_of(line)) <= MOST_CHARACTERS:
        words = spoken_words(line)
    if not 0 < len(words) <= MOST_WORDS:
        raise Unheard("")
    return Sentence(words, spellings, me)


def _meanings(sentence: Sentence, rule: Rule, meaning_of: Callable[[tuple[Any, ...]], T]) -> list[T]:
    """All that differ. There is at least one."""
    doubts: dict[T, str] = {}
    errors: list[InputError] = []
    for found in _parses(sentence, rule):
        try:
            meaning = meaning_of(found.values)
        except InputError as error:
            errors.append(InputError(found.doubt) if found.doubt else error)
        else:
            doubts[meaning] = found.doubt and doubts.get(meaning, found.doubt)
    if doubts and all(doubts.values()):
        raise InputError(next(iter(doubts.values())))
    if doubts:
        return list(doubts)
    if any(is_a("changes_hands", word.plain) for word in sentence.words) and not errors:
        raise InputError(f'{CARDS_STAY_PUT}. If a card was only shown, write "shows"')
    if not _sounds_spoken(sentence):
        raise Unheard("")
    raise min(errors, key=lambda error: len(str(error))) if errors else _refusal(sentence)


def _parses(sentence: Sentence, rule: Rule) -> list[Found]:
    parses = None
    with suppress(OverBudget):
        whole = [found for found in rule.at(sentence, 0) if sentence.is_over_at(found.end)]
        sentence.budget.spend(STEPS_A_READING * len(whole))
        parses = whole
    spend_on_names(SHARE_CHARGED * (sentence.allowance - sentence.budget.left))
    if parses is None:
        raise Unheard("")
    return parses


def _sounds_spoken(sentence: Sentence) -> bool:
    """Whether it has any word or mark that the long and the short form do not."""
    plain = [word.plain for word in sentence.words]
    has_clauses = any(";" in word.gap for word in sentence.words)
    if not has_clauses and not (REPLIES.isdisjoint(plain) and VERBS.isdisjoint(plain[LONGEST_SUBJECT + 1 :])):
        return True
    for word in sentence.words:
        is_new_word = word.plain in known_words() and word.plain not in KEYWORDS and len(word.plain) > 1
        if is_new_word or word.plain in ("?", QUERY) or is_a("me", word.plain) or set(word.gap) - set(",;."):
            return True
    return False


def _refusal(sentence: Sentence) -> InputError:
    """From the furthest that any reading got."""
    kinds = [kind for kind in ("card", "player", "place") if kind in sentence.wanted]
    if {"player", "place"} <= set(kinds):
        kinds.remove("place")
    if sentence.furthest == len(sentence.words):
        if "wrong" in sentence.wanted:
            return InputError('an accusation ends in "right" or "wrong"')
        if "nobody" in sentence.wanted and "end" not in sentence.wanted:
            return InputError('the line does not say who showed a card. End it in a name, or in "nobody"')
        if kinds:
            return InputError(f"the line ends where a {kinds[0]} is needed")
        return InputError(NOT_WHOLE)
    word = sentence.words[sentence.furthest]
    if word.plain == QUERY:
        return InputError('note only what is sure. A card or a player that was not caught is a "?" on its own')
    lexicons = [sentence.spellings[kind].lexicon for kind in kinds]
    is_a_name = any(spellings.lexicon.fits(word.typed) for spellings in sentence.spellings.values())
    if not is_a_name and word.plain not in known_words():
        for lexicon in lexicons:
            if lexicon.alike(word.typed):
                return lexicon.refusal(word.typed)
    before = " ".join(earlier.typed for earlier in sentence.words[max(0, sentence.furthest - 3) : sentence.furthest])
    where = f"after {quoted(before)}" if before else "at the start of a line"
    needed = f", where a {listed(kinds, 'or a')} could stand" if kinds else ""
    return InputError(f"{quoted(word.typed)} is not understood {where}{needed}")
