"""This dialog sets up a game at a real table by asking one question at a time.

An `Interview` is a frozen value that holds the header lines given so far and the questions that are still open. Each
answer makes a new one, so going back only means returning to the last. If an answer contradicts an earlier one, the
earlier question is asked again. `TableSetUp` is the app that asks the questions and takes the answers.

The questions about house rules are opened only if the person types `rules` in place of an edition.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from textwrap import shorten
from typing import NamedTuple

from cluesat.apps.protocol import Caution, Draft, Prompt, Refusal, Remark, Reply
from cluesat.apps.setup import (
    USUAL_PILE,
    EvenDeal,
    cards_under,
    checked_game,
    face_down_line,
    sizes_told,
    with_sizes_unknown,
)
from cluesat.apps.shelf import OWN_DECK, Shelf, check_deck_name
from cluesat.errors import ClueError, InputError
from cluesat.model.cards import ANSWERING, FACE_UP, USUAL_HEADINGS, Cards, Deck, Table, deal_clockwise
from cluesat.model.events import Game
from cluesat.model.words import check_names, counted, is_number, key, listed, quoted, visible
from cluesat.notation.header import (
    ONE_OF_EACH,
    Header,
    category_line,
    deck_lines,
    header_line,
    header_of,
    headings_in,
    names_listed,
    phrase_in,
    read_header,
    read_table,
    sizes_written,
)
from cluesat.notation.names import Lexicon, comment_of, names_of, without_comment, written, written_list
from cluesat.notation.reseating import new_names
from cluesat.notation.set_up import IN_ORDER, edition_of, editions

# What each answer does to the header


DECK_NAME, LEFTOVERS = "DECK NAME", "LEFTOVERS"
"""These questions are no header lines. They are in capitals so that no category's line can have the same name."""
RULES = ("dummies", "questions", "answering")
BEFORE_THE_CARDS = ("players", "categories", "edition")
AFTER_THE_CARDS = (DECK_NAME, *RULES, "piles", "hands", LEFTOVERS, FACE_UP, "me", "hand")
FIRST_QUESTIONS = frozenset({"players", "edition", "piles", "hands", "me", "hand"})
ASKED_AGAIN = (*RULES, "hands", FACE_UP, "me", "hand")
"""Each of these is asked again if a later answer no longer agrees with it."""
UP = ("up", FACE_UP, "face-up")
UP_OR_DOWN = (*UP, "down", "face down", "face-down")
HOUSE_RULES = "rules"
"""What a person types, in place of an edition, to be asked about house rules."""


class Interview(NamedTuple):
    """The header lines that have been given so far, and the questions that are still to be asked."""

    header: Header
    pending: frozenset[str]
    decks: Mapping[str, Deck]
    """The themed decks that can be chosen by name."""
    table: Table | None = None
    on_table: int = 0
    """How many cards are known to be in no hand, while it is not yet known where they lie."""

    @property
    def card_lines(self) -> tuple[str, ...]:
        """The names of the lines that would list a themed deck's cards, one for each category."""
        return tuple(map(key, headings_in(self.header)))

    @property
    def lists(self) -> tuple[str, ...]:
        """The questions whose answers are lists of new names. In those, a "#" may be part of a name."""
        return ("players", "categories", *self.card_lines)

    @property
    def lacks_cards(self) -> bool:
        return not self.pending.isdisjoint(self.card_lines)

    @property
    def question(self) -> str | None:
        """The next question, or None once the set-up is whole."""
        in_order = (*BEFORE_THE_CARDS, *self.card_lines, *AFTER_THE_CARDS)
        return next((question for question in in_order if question in self.pending), None)

    def given(self, lines: Header, *answered: str) -> "Interview":
        """Add header lines, and close their questions and those in `answered`."""
        return self._replace(header=self.header | lines, pending=self.pending - {*lines, *answered})

    def without(self, *names: str) -> "Interview":
        """Drop header lines."""
        return self._replace(header={name: value for name, value in self.header.items() if name not in names})

    def asking(self, *questions: str) -> "Interview":
        """Open questions again."""
        return self._replace(pending=self.pending | {*questions})

    def with_deck(self, lines: Header) -> "Interview":
        """Replace the header lines of the deck, and close every question about it."""
        old = ("edition", "categories", *self.card_lines)
        return self.without(*old).given(lines, *old, DECK_NAME)

    def after(self, question: str, value: str) -> "Interview":
        """Return the interview after one answer, or raise InputError if the answer is refused."""
        if question in (*self.card_lines, *USUAL_HEADINGS):
            answers = _read_cards(self, question, value)
        elif question in _ANSWER_READERS:
            answers = _ANSWER_READERS[question](self, value)
        else:
            answers = self.given({question: value})
        if question in (*self.lists, "edition"):
            answers = _without_old_leftovers(answers, self)
        is_the_last = question == "hand" or (question == "me" and not value)
        if is_the_last:  # Header lines may have skipped some questions.
            answers = answers.given({}, "categories", "edition", *RULES, "piles", "hands")
        return _reconciled(answers, question)


def _reconciled(answers: Interview, answered: str) -> Interview:
    """Work out the table. If the latest answer rules out an earlier one, ask for the earlier one again."""
    if "players" not in answers.header or answers.on_table or answers.lacks_cards:
        return answers
    try:
        table = _table_so_far(answers)
        if answers.pending.isdisjoint({"hands", "me", "hand"}):
            read_header(answers.header)
    except InputError as error:
        field = "hand" if error.field == "size" else error.field
        if field == answered or field not in ASKED_AGAIN or field not in answers.header:
            raise
        return _reconciled(answers.without(field).asking(field), answered)
    answers = answers._replace(table=table)
    return answers if len(table.players) == 2 else answers.given({}, "piles")


def _table_so_far(answers: Interview) -> Table:
    """Read the table. While the leftovers have not yet been asked about, the hand sizes count as unknown."""
    header = answers.header
    if "hands" in answers.pending and "hands" not in header and "edition" in header:
        dealt = _dealt_in_order(header)
        if EvenDeal.at(dealt).left_over:
            return with_sizes_unknown(dealt)
    return read_table(header)


def _dealt_in_order(header: Header) -> Table:
    """Read the table as if every card were dealt clockwise, whatever the header says about hand sizes."""
    return read_table(header | {"hands": IN_ORDER})


def _without_old_leftovers(answers: Interview, before: Interview) -> Interview:
    """Ask again about a pile of leftovers, if the deck's size or the number of players has changed."""
    old = before.table
    if old is None or not old.piles or "piles" not in answers.header or answers.lacks_cards:
        return answers
    new = _dealt_in_order(answers.without("piles", FACE_UP, *RULES).header)
    if (len(new.players), new.deck.dealt) == (len(old.players), old.deck.dealt):
        return answers
    return answers.without("piles", "hands").asking("piles", "hands")


def _read_players(answers: Interview, value: str) -> Interview:
    """Take the list of players. Each keeps their hand size, and a dummy stays one, wherever they now sit."""
    players = names_listed(value, "players")
    answers = answers.given({"players": written_list(players)})
    old = answers.table
    if old is None or "hands" not in answers.header:
        return answers
    names = new_names(old.players, tuple(players))
    if me := answers.header.get("me"):
        owner = names_of(old).players.find_typed(phrase_in(me))
        answers = answers.given({"me": written(names.get(owner, owner))})
    dummies = [names.get(dummy, dummy) for dummy in old.dummies]
    if dummies and set(dummies) <= set(players):
        answers = answers.given({"dummies": ", ".join(map(written, dummies))})
    size_of = {names.get(player, player): size for player, size in zip(old.players, old.sizes, strict=True)}
    if set(size_of) != set(players):
        return answers.without("hands").asking("hands")
    return answers.given({"hands": sizes_written(size_of[player] for player in players)})


def _read_edition(answers: Interview, value: str) -> Interview:
    typed = phrase_in(value)
    if not typed:
        return answers.given({}, "edition")
    if key(typed) == HOUSE_RULES and HOUSE_RULES not in map(key, answers.decks):
        return answers.asking("categories", *RULES)
    spaced = {name.replace("-", gap): name for name in editions() for gap in " _"}
    name = Lexicon("edition", [*editions(), *answers.decks, OWN_DECK], spaced).find_typed(typed)
    if name == OWN_DECK:
        return answers.with_deck({}).asking(*USUAL_HEADINGS, DECK_NAME)
    return answers.with_deck(deck_lines(answers.decks[name]) if name in answers.decks else {"edition": name})


def _read_categories(answers: Interview, value: str) -> Interview:
    """Take the names of the categories. Those whose cards have been listed keep them, and the rest are asked for."""
    if key(value) in ("", "none", "no"):
        return answers.given({}, "categories")
    lines = {"categories": value}
    names = [key(heading) for heading in headings_in(lines)]
    lines |= {name: answers.header[name] for name in names if name in answers.header}
    missing = [name for name in names if name not in lines]
    return answers.with_deck(lines).asking(*missing, *([DECK_NAME] if missing else []))


def _cards_on_offer(answers: Interview, category: str) -> Cards:
    """Return the cards that Enter gives a category that the person named: those that it had in the deck before."""
    return cards_under(category, answers.table.deck) if answers.table and "categories" in answers.header else ()


def _read_cards(answers: Interview, category: str, value: str) -> Interview:
    if category not in answers.card_lines:
        raise InputError(f'"{category}" is not among the categories. First add it to the "categories:" line')
    shown = visible(category)
    cards = names_listed(value, shown) or _cards_on_offer(answers, category)
    if not cards:
        raise InputError(f"name the {shown}")
    check_names(cards, shown, set())
    answers = answers.without("edition").given({category: written_list(cards)}, "categories", "edition")
    return answers.asking(*(line for line in answers.card_lines if line not in answers.header))


def _read_rule(rule: str, answers: Interview, value: str) -> Interview:
    """Take a house rule. A blank answer means the usual rule."""
    return answers.given({rule: value}) if value else answers.without(rule).given({}, rule)


def _read_piles(answers: Interview, value: str) -> Interview:
    answers = answers.given({}, "piles", LEFTOVERS)._replace(on_table=0)
    if key(value) in ("", "none", "no", "0"):
        return answers.without("piles")
    return answers.given({"piles": f"{USUAL_PILE} {value}" if is_number(value) else value})


def _read_hands(answers: Interview, value: str) -> Interview:
    answers = answers.given({}, "hands")
    table = answers.table
    if table is None:
        return answers.given({"hands": value})
    deal = EvenDeal.at(table)
    if deal.left_over and key(value) in UP_OR_DOWN:
        return _read_leftovers(answers.without("hands")._replace(on_table=deal.left_over), value)
    if key(value) == IN_ORDER:
        return answers.given({"hands": deal.hands(table.players[: deal.extra])})
    if not value:
        is_pooled = deal.pile and "hands" not in answers.header
        return _read_piles(answers, face_down_line(table, deal.left_over)) if is_pooled else answers
    if not re.fullmatch(r"(?:[\d?\s,;]|and)+", value):
        raise InputError(f"{quoted(value)} is not understood. Type {IN_ORDER}, ?, up, down, or a size for each hand")
    sizes = re.split(r"(?:[\s,;]|and)+", value.strip(" ,;"))
    if len(sizes) == 1:
        sizes *= len(table.players)
    answers = answers.given({"hands": ", ".join(sizes)})
    if len(sizes) != len(table.players) or not all(map(is_number, sizes)):
        return answers
    return _with_the_rest_on_the_table(answers, table, in_hands=sum(map(int, sizes)))


def _with_the_rest_on_the_table(answers: Interview, table: Table, in_hands: int) -> Interview:
    """Ask where the other cards lie, if the hands do not hold all that there are to deal."""
    rest = table.deck.dealt - in_hands
    if in_hands == EvenDeal.at(table).cards or rest < 0:
        return answers
    answers = answers.without("piles", FACE_UP)
    return answers._replace(on_table=rest).asking(LEFTOVERS) if rest else answers


def _read_leftovers(answers: Interview, value: str) -> Interview:
    table = answers.table
    if key(value) not in UP_OR_DOWN or table is None:
        raise InputError("type up or down, or back to give other hand sizes")
    answers = answers.given({}, LEFTOVERS)
    if key(value) in UP:
        return answers.asking(FACE_UP)
    return _read_piles(answers, face_down_line(table, answers.on_table))


def _read_face_up(answers: Interview, value: str) -> Interview:
    table = answers.table
    answers = answers.given({FACE_UP: value}, LEFTOVERS)
    if table is None:
        return answers
    named = len(_dealt_in_order(answers.without("piles").header).face_up)
    if answers.on_table and named != answers.on_table:
        raise InputError(f"{counted(named, 'card')} named, but {answers.on_table} must lie face up")
    were_face_down = "hands" in answers.header and [pile.cards for pile in table.piles] == [named]
    return (answers.without("piles") if were_face_down else answers)._replace(on_table=0)


def _read_me(answers: Interview, value: str) -> Interview:
    if not value:
        return answers.without("me", "hand").given({}, "me", "hand")
    if answers.table:
        value = written(names_of(answers.table).players.find_typed(phrase_in(value)))
    answers = answers.given({"me": value})
    return answers if "hand" in answers.header else answers.asking("hand")


_ANSWER_READERS: dict[str, Callable[[Interview, str], Interview]] = {
    "players": _read_players,
    "edition": _read_edition,
    "categories": _read_categories,
    DECK_NAME: lambda answers, value: answers.given({}, DECK_NAME),
    **{rule: partial(_read_rule, rule) for rule in RULES},
    "piles": _read_piles,
    "hands": _read_hands,
    LEFTOVERS: _read_leftovers,
    FACE_UP: _read_face_up,
    "me": _read_me,
}


# The wording of the questions


SHORT_LIST = 24
"""The most characters of a list of cards that a prompt shows."""
PREFACES = {
    "categories": "Name two to six categories, as in ghosts, guests, rooms.\n"
    "To choose an edition or a deck that you have saved, press Enter.",
    "answering": "The first player who can may show a card, or everyone who can.\n"
    "Under yes-or-no, everyone says whether they hold one, and shows none.",
    "dummies": "A dummy is one of the players. It answers, but never takes a turn.",
}


def _prompt_for(question: str, answers: Interview) -> tuple[str, Prompt]:
    """Return the text that goes before a question, which may be empty, and the question's prompt."""
    table = answers.table
    if question in answers.card_lines:
        on_offer = ", ".join(_cards_on_offer(answers, question))
        usual = f" [{shorten(on_offer, SHORT_LIST, placeholder=' ...')}]" if on_offer else ""
        return "", Prompt(visible(f"The {question}, with commas{usual}: "))
    if table is None or question == "players":
        return "", Prompt("Players, clockwise: ")
    if question == "edition":
        names = (*editions(), *answers.decks)
        preface = f"Editions: {', '.join(names)}.\nFor a themed box, type {OWN_DECK}."
        if answers.pending.isdisjoint(RULES):
            preface += f" For other categories or house rules, type {HOUSE_RULES}."
        return preface, Prompt("Edition [classic]: ", names)
    if question == "hands":
        return _hands_prompt(table, is_first_time="hands" not in answers.header)
    cards = tuple(map(written, table.deck.cards))
    players = tuple(map(written, table.players))
    prompts = {
        "categories": Prompt("Categories of your own [none]: "),
        "questions": Prompt(f"Cards in a question, as in 2 for any two [{ONE_OF_EACH}]: "),
        "answering": Prompt(f"Who answers [{edition_of(table.deck).answering}]: ", ANSWERING),
        "dummies": Prompt("The dummies [none]: ", players),
        DECK_NAME: Prompt("A name to choose this deck by next time [any]: "),
        "piles": Prompt("Face-down cards, as in 4 [none]: "),
        LEFTOVERS: Prompt(f"That leaves {counted(answers.on_table, 'card')}. Face up or down: ", ("up", "down")),
        FACE_UP: Prompt("The cards that lie face up: ", cards),
        "me": Prompt("Which one are you [a spectator]: ", players),
        "hand": Prompt("Your cards: ", cards),
    }
    return PREFACES.get(question, ""), prompts[question]


def _hands_prompt(table: Table, is_first_time: bool) -> tuple[str, Prompt]:
    deal = EvenDeal.at(table)
    if not (deal.left_over and is_first_time):
        return "", Prompt(f"Their hand sizes, ? if not known [{sizes_written(table.sizes)}]: ")
    each = counted(deal.each, "card")
    pile = deal.pile
    sizes = deal_clockwise(table.deck, len(table.players))
    ways = {
        IN_ORDER: f"to the first players: {sizes_written(sizes)}",
        sizes_written(sizes[::-1]): "or any other hand sizes. Knowing them helps to prove more",
        "?" if pile else "Enter": "to some players, and you do not know which",
        "up, or down": "onto the table, face up or face down",
    }
    if pile:
        ways = {"Enter": f"face down in the {pile}, as this edition says"} | ways
    lines = [f"With {each} each, {deal.left_over} would be left over. How were they dealt?"]
    width = max(map(len, ways)) + 3
    lines += [f"  {typed:<{width}}{meaning}" for typed, meaning in ways.items()]
    usual = f"down, in the {pile}" if pile else "not known"
    return "\n".join(lines), Prompt(f"The leftovers [{usual}]: ", (IN_ORDER, "up", "down"))


def _echo(question: str, answers: Interview) -> str:
    """Say how the answer to a question was understood, or return "" if there is no need."""
    table = answers.table
    if table is None or answers.on_table or answers.question is None:
        return ""
    if question == "players":
        return f"  {counted(len(table.players), 'player')}: {listed(table.players)}."
    if question == answers.card_lines[-1] and not answers.lacks_cards:
        return "\n".join(_cards_told(table.deck))
    if question not in ("hands", LEFTOVERS, FACE_UP):
        return ""
    return f"  Cards: {sizes_told(table)}."


def _cards_told(deck: Deck) -> Iterator[str]:
    for heading, noun, cards in zip(deck.headings, deck.nouns, deck.categories, strict=True):
        count = counted(len(cards), noun) if deck.is_usual else f"{heading} ({len(cards)})"
        yield f"  {count}: {', '.join(cards)}."


# The dialog


class TableSetUp:
    """The dialog that sets up a new game, or corrects the set-up of an `earlier` one.

    Most answers become one line of the file's header. A header line, such as `piles: Table 4`, is an answer too.
    """

    def __init__(self, shelf: Shelf | None = None, earlier: Game | None = None) -> None:
        self.game: Game | None = None
        """The game before its first event, once every question is answered."""
        self.comments: list[str] = []
        self._shelf = shelf
        self._notes: list[Caution | Remark] = []
        decks = self._remembered()
        self._answers = Interview({}, FIRST_QUESTIONS, decks)
        if earlier:
            self._answers = Interview(header_of(earlier), frozenset(), decks, earlier.table)
        self._before: list[Interview] = []

    def _remembered(self) -> dict[str, Deck]:
        try:
            return self._shelf.decks() if self._shelf else {}
        except InputError as error:
            self._notes.append(Caution(f"your decks are not on offer: {error}"))
            return {}

    def opening(self) -> Reply:
        return self._reply(Remark("A new game. Enter takes the answer in brackets. Type back to change one."))

    def take(self, line: str) -> Reply:
        answer = line.strip()
        if answer.startswith("#"):
            self.comments.append(answer)
            return self._reply()
        if answer.lower() == "quit":
            return Reply(())
        if answer.lower() == "back":
            self._answers = self._before.pop() if self._before else self._answers
            return self._reply()
        try:
            labelled = category_line(answer, self._answers.header) or header_line(answer, self._answers.header)
            question, value = labelled or (self._answers.question or "", answer)
            self._accept(question, value.strip() if question in self._answers.lists else without_comment(value))
        except ClueError as error:
            if isinstance(error, InputError) and error.field == "size":
                self._answers = self._answers.asking("hands", "hand")
                return self._reply(Refusal(str(error)), Remark("Correct the hand sizes, or press Enter to keep them."))
            return self._reply(Refusal(str(error)), Draft(answer))
        self.comments += filter(None, [comment_of(answer)])
        return self._reply(*_remarks(_echo(question, self._answers)))

    def _accept(self, question: str, value: str) -> None:
        answers = self._answers.after(question, value)
        if question == DECK_NAME and answers.table:
            self._remember(value, answers.table.deck)
        if answers.question is None:
            self.game = checked_game(answers.header)
        self._before.append(self._answers)
        self._answers = answers

    def _remember(self, name: str, deck: Deck) -> None:
        check_deck_name(name)
        try:
            if self._shelf:
                self._notes.append(Remark(f"  Next time, choose this deck as {visible(self._shelf.keep(name, deck))}."))
        except InputError as error:
            self._notes.append(Caution(f"the deck was not remembered: {error}"))

    def _reply(self, *parts: object) -> Reply:
        parts = (*self._notes, *parts)
        self._notes = []
        question = self._answers.question
        if question is None:
            return Reply(parts)
        preface, prompt = _prompt_for(question, self._answers)
        return Reply((*parts, *_remarks(preface)), prompt)


def _remarks(text: str) -> list[Remark]:
    return [Remark(text)] if text else []
