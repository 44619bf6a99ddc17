"""The answers to the set-up's questions so far, and what each new one does to them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from cluesat.apps.companion import leftovers
from cluesat.apps.companion.reseating import new_names
from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.model.limits import ONLY_THREE_CATEGORIES
from cluesat.model.table import FACE_UP, Table, deal_clockwise
from cluesat.model.words import check_names, counted, is_number, key, quoted
from cluesat.notation.header import DECK_LINES, Header, names_listed, phrase_in, read_header, read_table, sizes_written
from cluesat.notation.names import Lexicon, names_of, written, written_list
from cluesat.notation.set_up import IN_ORDER, editions

QUESTIONS = ("players", "edition", *DECK_LINES, "deck name", "piles", "hands", "leftovers", FACE_UP, "me", "hand")
FIRST_QUESTIONS = frozenset({"players", "edition", "piles", "hands", "me", "hand"})
ASKED_AGAIN = ("hands", FACE_UP, "me", "hand")
"""If another answer no longer agrees with one of these."""
OWN_DECK = "own"
LISTS = ("players", *DECK_LINES)
"""The answers that give new names, in which a "#" need not start a comment."""


class Answers(NamedTuple):
    header: Header
    pending: frozenset[str]
    decks: Mapping[str, Deck]
    """The themed ones that can be chosen by name."""
    table: Table | None = None
    on_table: int = 0
    """How many cards are known to be in no hand, while it is not yet known where they lie."""

    @property
    def question(self) -> str | None:
        return next((question for question in QUESTIONS if question in self.pending), None)

    def given(self, lines: Header, *answered: str) -> "Answers":
        return self._replace(header=self.header | lines, pending=self.pending - {*lines, *answered})

    def without(self, *names: str) -> "Answers":
        return self._replace(header={name: value for name, value in self.header.items() if name not in names})

    def asking(self, *questions: str) -> "Answers":
        return self._replace(pending=self.pending | {*questions})

    def after(self, question: str, value: str) -> "Answers":
        if question in DECK_LINES:
            answers = _cards(self, question, value)
        elif question in _MEANINGS:
            answers = _MEANINGS[question](self, value)
        else:
            answers = self.given({question: value})
        if question in (*LISTS, "edition"):
            answers = _without_old_leftovers(answers, self)
        is_the_last = question == "hand" or (question == "me" and not value)
        if is_the_last:  # Header lines may have skipped some questions.
            answers = answers.given({}, "edition", "piles", "hands")
        return _settled(answers, question)


def _settled(answers: Answers, answered: str) -> Answers:
    """With its table. An earlier answer that this one rules out is asked for again."""
    if "players" not in answers.header or answers.on_table or not answers.pending.isdisjoint(DECK_LINES):
        return answers
    try:
        table = _table_so_far(answers)
        if answers.pending.isdisjoint({"hands", "me", "hand"}):
            read_header(answers.header)
    except InputError as error:
        field = "hand" if error.field == "size" else error.field
        if field == answered or field not in ASKED_AGAIN or field not in answers.header:
            raise
        return _settled(answers.without(field).asking(field), answered)
    answers = answers._replace(table=table)
    return answers if len(table.players) == 2 else answers.given({}, "piles")


def _table_so_far(answers: Answers) -> Table:
    """Until the leftover cards have been asked about, an edition with a Pool must not be refused for them."""
    header = answers.header
    if "hands" in answers.pending and "hands" not in header and "edition" in header:
        dealt = read_table(header | {"hands": IN_ORDER})
        if leftovers.left_over(dealt):
            return replace(dealt, sizes=(None,) * len(dealt.players))
    return read_table(header)


def _without_old_leftovers(answers: Answers, before: Answers) -> Answers:
    """Another deck or another number of players leaves other cards over, so a pile of them is asked about again."""
    old = before.table
    if old is None or not old.piles or "piles" not in answers.header or not answers.pending.isdisjoint(DECK_LINES):
        return answers
    new = read_table(answers.without("piles", FACE_UP).header | {"hands": IN_ORDER})
    if (len(new.players), len(new.deck.cards)) == (len(old.players), len(old.deck.cards)):
        return answers
    return answers.without("piles", "hands").asking("piles", "hands")


def _players(answers: Answers, value: str) -> Answers:
    """Each keeps their hand size, wherever they now sit."""
    players = names_listed(value, "players")
    answers = answers.given({"players": written_list(players)})
    old = answers.table
    if old is None or "hands" not in answers.header:
        return answers
    names = new_names(old.players, tuple(players))
    if me := answers.header.get("me"):
        owner = names_of(old).players.find_typed(phrase_in(me))
        answers = answers.given({"me": written(names.get(owner, owner))})
    size_of = {names.get(player, player): size for player, size in zip(old.players, old.sizes, strict=True)}
    if set(size_of) != set(players):
        return answers.without("hands").asking("hands")
    return answers.given({"hands": sizes_written(size_of[player] for player in players)})


def _edition(answers: Answers, value: str) -> Answers:
    typed = phrase_in(value)
    if not typed:
        return answers.given({}, "edition")
    spaced = {name.replace("-", gap): name for name in editions() for gap in " _"}
    name = Lexicon("edition", [*editions(), *answers.decks, OWN_DECK], spaced).find_typed(typed)
    answers = answers.without("edition", *DECK_LINES).given({}, "edition", *DECK_LINES, "deck name")
    if name == OWN_DECK:
        return answers.asking(*DECK_LINES, "deck name")
    if name in answers.decks:
        return answers.given(dict(zip(DECK_LINES, map(written_list, answers.decks[name].categories), strict=True)))
    return answers.given({"edition": name})


def _cards(answers: Answers, category: str, value: str) -> Answers:
    cards = names_listed(value, category)
    if not cards:
        raise InputError(f"name the {category}: {ONLY_THREE_CATEGORIES}")
    check_names(cards, category, set())
    answers = answers.without("edition").given({category: written_list(cards)}, "edition")
    return answers.asking(*(line for line in DECK_LINES if line not in answers.header))


def _piles(answers: Answers, value: str) -> Answers:
    answers = answers.given({}, "piles", "leftovers")._replace(on_table=0)
    if key(value) in ("", "none", "no", "0"):
        return answers.without("piles")
    return answers.given({"piles": f"{leftovers.USUAL_PILE} {value}" if is_number(value) else value})


def _hands(answers: Answers, value: str) -> Answers:
    answers = answers.given({}, "hands")
    table = answers.table
    if table is None:
        return answers.given({"hands": value})
    spare = leftovers.left_over(table)
    if spare and key(value) in leftovers.WAYS:
        return _leftovers(answers.without("hands")._replace(on_table=spare), value)
    if key(value) == IN_ORDER:
        return answers.given({"hands": sizes_written(deal_clockwise(table.deck, len(table.players), table.stacks))})
    if not value:
        is_pooled = spare and leftovers.own_pile(table) and "hands" not in answers.header
        return _piles(answers, leftovers.face_down(table, spare)) if is_pooled else answers
    if not re.fullmatch(r"(?:[\d?\s,;]|and)+", value):
        raise InputError(f"{quoted(value)} is not understood. Type {IN_ORDER}, ?, up, down, or a size for each hand")
    sizes = re.split(r"(?:[\s,;]|and)+", value.strip(" ,;"))
    if len(sizes) == 1:
        sizes *= len(table.players)
    answers = answers.given({"hands": ", ".join(sizes)})
    if len(sizes) != len(table.players) or not all(map(is_number, sizes)):
        return answers
    return _with_the_rest_on_the_table(answers, table, in_hands=sum(map(int, sizes)))


def _with_the_rest_on_the_table(answers: Answers, table: Table, in_hands: int) -> Answers:
    rest = len(table.deck.cards) - 3 - in_hands
    if in_hands == leftovers.cards_to_deal(table) or rest < 0:
        return answers
    answers = answers.without("piles", FACE_UP)
    return answers._replace(on_table=rest).asking("leftovers") if rest else answers


def _leftovers(answers: Answers, value: str) -> Answers:
    table = answers.table
    if key(value) not in leftovers.WAYS or table is None:
        raise InputError("type up or down, or back to give other hand sizes")
    answers = answers.given({}, "leftovers")
    if key(value) in leftovers.UP:
        return answers.asking(FACE_UP)
    return _piles(answers, leftovers.face_down(table, answers.on_table))


def _face_up(answers: Answers, value: str) -> Answers:
    table = answers.table
    answers = answers.given({FACE_UP: value}, "leftovers")
    if table is None:
        return answers
    named = len(read_table(answers.without("piles").header | {"hands": IN_ORDER}).face_up)
    if answers.on_table and named != answers.on_table:
        raise InputError(f"{counted(named, 'card')} named, but {answers.on_table} must lie face up")
    were_face_down = "hands" in answers.header and [pile.cards for pile in table.piles] == [named]
    return (answers.without("piles") if were_face_down else answers)._replace(on_table=0)


def _me(answers: Answers, value: str) -> Answers:
    if not value:
        return answers.without("me", "hand").given({}, "me", "hand")
    if answers.table:
        value = written(names_of(answers.table).players.find_typed(phrase_in(value)))
    answers = answers.given({"me": value})
    return answers if "hand" in answers.header else answers.asking("hand")


_MEANINGS: dict[str, Callable[[Answers, str], Answers]] = {
    "players": _players,
    "edition": _edition,
    "deck name": lambda answers, value: answers.given({}, "deck name"),
    "piles": _piles,
    "hands": _hands,
    "leftovers": _leftovers,
    FACE_UP: _face_up,
    "me": _me,
}
