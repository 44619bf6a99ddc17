"""The questions that start a game at a real table, and that follow a correction of its set-up."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cluesat.apps.companion import leftovers
from cluesat.apps.companion.decks import Shelf
from cluesat.apps.companion.reseating import new_names
from cluesat.apps.replies import Caution, Draft, Prompt, Refusal, Remark, Reply
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import ClueError, InputError
from cluesat.model.deck import Deck
from cluesat.model.game import Game
from cluesat.model.limits import ONLY_THREE_CATEGORIES
from cluesat.model.table import FACE_UP, Table
from cluesat.model.words import check_names, counted, is_number, key, listed
from cluesat.notation.editions import editions
from cluesat.notation.header import DECK_LINES, Header, header_line, header_of, players_in, read_header, read_table
from cluesat.notation.names import Lexicon, names_of
from cluesat.notation.tokens import comment_of, keyword, split, words_of, written, written_list

QUESTIONS = ("players", "edition", *DECK_LINES, "deck name", "piles", "hands", "leftovers", FACE_UP, "me", "hand")
FIRST_QUESTIONS = frozenset({"players", "edition", "piles", "hands", "me", "hand"})
OWN_DECK = "own"
ASKED_AGAIN = ("hands", FACE_UP, "me", "hand")
"""If another answer no longer agrees with one of these."""


class _Answers(NamedTuple):
    """So far."""

    header: Header
    pending: frozenset[str]
    table: Table | None = None
    on_table: int = 0
    """How many cards are known to be in no hand, while it is not yet known where they lie."""

    def given(self, lines: Header, *answered: str) -> "_Answers":
        return self._replace(header=self.header | lines, pending=self.pending - {*lines, *answered})

    def without(self, *names: str) -> "_Answers":
        return self._replace(header={name: value for name, value in self.header.items() if name not in names})

    def asking(self, *questions: str) -> "_Answers":
        return self._replace(pending=self.pending | {*questions})

    @property
    def question(self) -> str | None:
        return next((question for question in QUESTIONS if question in self.pending), None)


class TableSetUp:
    """Most answers are one line of the file's header. Header lines themselves, such as `piles: Table 4`, work too."""

    def __init__(self, shelf: Shelf | None = None, earlier: Game | None = None) -> None:
        self.game: Game | None = None
        """The set-up, once it is whole."""
        self._shelf = shelf
        self._answers = (
            _Answers(header_of(earlier), frozenset(), earlier.table) if earlier else _Answers({}, FIRST_QUESTIONS)
        )
        self._earlier_answers: list[_Answers] = []
        self._cautions: list[Caution] = []
        self._decks = self._remembered()
        self._takers: dict[str, Callable[[str], _Answers]] = {
            "players": self._players,
            "edition": self._edition,
            "deck name": self._deck_name,
            "piles": self._piles,
            "hands": self._hands,
            "leftovers": self._leftovers,
            FACE_UP: self._face_up,
            "me": self._me,
        }

    def _remembered(self) -> dict[str, Deck]:
        try:
            return self._shelf.decks() if self._shelf else {}
        except InputError as error:
            self._cautions.append(Caution(f"your decks are not on offer: {error}"))
            return {}

    def opening(self) -> Reply:
        return self._reply(Remark("A new game. Enter takes the answer in brackets. Type back to change one."))

    def take(self, line: str) -> Reply:
        answer = line.strip()
        if answer.lower() == "quit":
            return Reply(())
        if answer.lower() == "back":
            self._answers = self._earlier_answers.pop() if self._earlier_answers else self._answers
            return self._reply()
        try:
            name, value = header_line(answer) or (self._answers.question or "", answer)
            self._accept(name, value.strip())
        except ClueError as error:
            if isinstance(error, InputError) and error.field == "size":
                self._answers = self._answers.asking("hands", "hand")
                return self._reply(Refusal(str(error)), Remark("Correct the hand sizes, or press Enter to keep them."))
            return self._reply(Refusal(str(error)), Draft(answer))
        if comment_of(answer):
            self._cautions.append(Caution("the comment was dropped: the set-up keeps none"))
        return self._reply(*self._echo(name))

    def _accept(self, name: str, value: str) -> None:
        if name in DECK_LINES:
            answers = self._cards(name, value)
        else:
            answers = self._takers[name](value) if name in self._takers else self._answers.given({name: value})
        if name == "hand" or (name == "me" and not value):  # Header lines may have skipped some questions.
            answers = answers.given({}, "edition", "piles", "hands")
        answers = _settled(answers, name)
        if answers.question is None:
            game = read_header(answers.header)
            check_fits(game)
            self.game = game
        self._earlier_answers.append(self._answers)
        self._answers = answers

    # What each answer means.

    def _players(self, value: str) -> _Answers:
        """`Ann, Bob and Tom` are three. Each keeps their hand size, wherever they now sit."""
        words = ["," if keyword(word) in ("and", "&") else word for word in words_of(value)]
        runs = split(words, ",")
        is_one_list = len(runs) == 2 and "," not in value and len(runs[0]) > 1
        players = (
            [*runs[0], " ".join(runs[1])] if is_one_list else [*map(" ".join, runs)] if runs[1:] else players_in(value)
        )
        answers = self._answers.given({"players": written_list(players) + "," * (len(players) == 1)})
        old = answers.table
        if old is None or "hands" not in answers.header:
            return answers
        names = new_names(old.players, tuple(players))
        size_of = {names.get(player, player): size for player, size in zip(old.players, old.sizes, strict=True)}
        if me := answers.header.get("me"):
            owner = names_of(old).players.find(" ".join(words_of(me)))
            answers = answers.given({"me": written(names.get(owner, owner))})
        if set(size_of) != set(players):
            return answers.without("hands").asking("hands")
        return answers.given({"hands": _sizes_written([size_of[player] for player in players])})

    def _edition(self, value: str) -> _Answers:
        answers = self._answers.given({}, "edition")
        if not value:
            return answers
        choices = Lexicon("edition", [*editions(), *self._decks, OWN_DECK])
        found = choices.fitting(value) or choices.fitting("-".join(value.split()))
        name = found[0] if len(found) == 1 else choices.find(value.partition("#")[0].replace("_", "-").strip(' "'))
        answers = answers.without("edition", "answering", *DECK_LINES).given({}, *DECK_LINES, "deck name")
        if name == OWN_DECK:
            return answers.asking(*DECK_LINES, "deck name")
        if name in self._decks:
            return answers.given(dict(zip(DECK_LINES, map(written_list, self._decks[name].categories), strict=True)))
        return answers.given({"edition": name})

    def _cards(self, name: str, value: str) -> _Answers:
        cards = [" ".join(run) for run in split(words_of(value), ",")]
        if not cards:
            raise InputError(f"name the {name}: {ONLY_THREE_CATEGORIES}")
        if len(cards) == 1 and len(cards[0].split()) > 2:
            raise InputError(f"put commas between the {name}")
        check_names(cards, name, set())
        answers = self._answers.without("edition").given({name: value}, "edition")
        return answers.asking(*(line for line in DECK_LINES if line not in answers.header))

    def _deck_name(self, value: str) -> _Answers:
        name = value or self._free_deck_name()
        check_names([name], "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})
        if self._shelf and self._answers.table:
            try:
                self._shelf.keep(name, self._answers.table.deck)
            except InputError as error:
                self._cautions.append(Caution(f"the deck was not remembered: {error}"))
        return self._answers.given({}, "deck name")

    def _free_deck_name(self) -> str:
        names = ("mine", *(f"mine {number}" for number in range(2, len(self._decks) + 2)))
        return next(name for name in names if name not in self._decks)

    def _piles(self, value: str) -> _Answers:
        answers = self._answers.given({}, "piles", "leftovers")._replace(on_table=0)
        if key(value) in ("", "none", "no", "0"):
            return answers.without("piles")
        return answers.given({"piles": f"{leftovers.USUAL_PILE} {value}" if is_number(value) else value})

    def _hands(self, value: str) -> _Answers:
        answers = self._answers.given({}, "hands")
        table = answers.table
        if table is None:
            return answers.given({"hands": value})
        spare = leftovers.left_over(table)
        if spare and key(value) in (*leftovers.UP, *leftovers.DOWN):
            return self._lying(answers.without("hands")._replace(on_table=spare), value)
        if not value:
            is_pooled = spare and leftovers.own_pile(table) and "hands" not in answers.header
            return answers.given(leftovers.face_down(table, spare)) if is_pooled else answers
        sizes = re.split(r"[\s,;]+", value.partition("#")[0].strip(" ,;"))
        sizes *= len(table.players) if len(sizes) == 1 else 1
        answers = answers.given({"hands": ", ".join(sizes)})
        if len(sizes) != len(table.players) or not all(map(is_number, sizes)):
            return answers
        undealt = len(table.deck.cards) - 3 - sum(map(int, sizes))
        if undealt == len(table.deck.cards) - 3 - leftovers.cards_to_deal(table) or undealt < 0:
            return answers
        answers = answers.without("piles", FACE_UP)
        return answers._replace(on_table=undealt).asking("leftovers") if undealt else answers

    def _leftovers(self, value: str) -> _Answers:
        if key(value) not in (*leftovers.UP, *leftovers.DOWN):
            raise InputError("type up or down, or back to give other hand sizes")
        return self._lying(self._answers.given({}, "leftovers"), value)

    def _lying(self, answers: _Answers, how: str) -> _Answers:
        if key(how) in leftovers.UP or answers.table is None:
            return answers.asking(FACE_UP)
        return answers.given(leftovers.face_down(answers.table, answers.on_table))._replace(on_table=0)

    def _face_up(self, value: str) -> _Answers:
        answers = self._answers.given({FACE_UP: value}, "leftovers")
        if answers.table is None:
            return answers
        named = len(read_table(answers.without("hands", "piles").header).face_up)
        if answers.on_table and named != answers.on_table:
            raise InputError(f"{counted(named, 'card')} named, but {answers.on_table} must lie face up")
        were_face_down = "hands" in answers.header and [pile.cards for pile in answers.table.piles] == [named]
        return (answers.without("piles") if were_face_down else answers)._replace(on_table=0)

    def _me(self, value: str) -> _Answers:
        answers = self._answers
        if not value:
            return answers.without("me", "hand").given({}, "me", "hand")
        if answers.table:
            value = written(names_of(answers.table).players.find(" ".join(words_of(value))))
        answers = answers.given({"me": value})
        return answers if "hand" in answers.header else answers.asking("hand")

    # What is said back.

    def _echo(self, name: str) -> list[Remark]:
        table = self._answers.table
        if table is None or self.game or name not in ("players", "rooms", "hands", "leftovers", FACE_UP):
            return []
        if name == "players":
            return [Remark(f"  {counted(len(table.players), 'player')}: {listed(table.players)}.")]
        if name == "rooms":
            suspects, weapons, rooms = map(len, table.deck.categories)
            return [
                Remark(f"  {counted(suspects, 'suspect')}, {counted(weapons, 'weapon')} and {counted(rooms, 'room')}.")
            ]
        if self._answers.on_table:
            return []
        sizes = (*table.sizes, *(pile.cards for pile in table.stacks))
        held = (f"{place} {'?' if size is None else size}" for place, size in zip(table.places, sizes, strict=False))
        return [Remark(f"  Cards: {', '.join(held)}.")]

    def _reply(self, *parts: object) -> Reply:
        parts = (*self._cautions, *parts)
        self._cautions = []
        question = self._answers.question
        if question is None:
            return Reply(parts)
        help_, prompt = self._asking(question)
        return Reply((*parts, *map(Remark, filter(None, [help_]))), prompt)

    def _asking(self, question: str) -> tuple[str, Prompt]:
        """What to know before answering, and the question."""
        answers = self._answers
        table = answers.table
        if question in DECK_LINES:
            return "", Prompt(f"The {question}, with commas: ")
        if table is None or question == "players":
            return "", Prompt("Players, clockwise: ")
        cards = tuple(map(written, table.deck.cards))
        if question == "edition":
            names = (*editions(), *self._decks)
            return f"Editions: {', '.join(names)}.\nFor a themed box, type {OWN_DECK}.", Prompt(
                "Edition [classic]: ", names
            )
        if question == "hands":
            return _hands_question(table, is_first_time="hands" not in answers.header)
        prompts = {
            "deck name": Prompt(f"A name to choose this deck by next time [{self._free_deck_name()}]: "),
            "piles": Prompt("Face-down cards, as in 4 [none]: "),
            "leftovers": Prompt(f"That leaves {counted(answers.on_table, 'card')}. Face up or down: ", ("up", "down")),
            FACE_UP: Prompt("The cards that lie face up: ", cards),
            "me": Prompt("Which one are you [a spectator]: ", tuple(map(written, table.players))),
            "hand": Prompt("Your cards: ", cards),
        }
        return "", prompts[question]


def _hands_question(table: Table, is_first_time: bool) -> tuple[str, Prompt]:
    spare = leftovers.left_over(table)
    if not (spare and is_first_time):
        return "", Prompt(f"Their hand sizes, ? if not known [{_sizes_written(table.sizes)}]: ")
    pile = leftovers.own_pile(table)
    usual = f"down, in the {pile}" if pile else _sizes_written(table.sizes)
    return leftovers.explanation(table), Prompt(f"The leftovers [{usual}]: ", ("up", "down"))


def _sizes_written(sizes: "list[int | None] | tuple[int | None, ...]") -> str:
    return ", ".join("?" if size is None else str(size) for size in sizes)


def _settled(answers: _Answers, answered: str) -> _Answers:
    """With its table. An earlier answer that this one rules out is asked for again."""
    if "players" not in answers.header or answers.on_table or not answers.pending.isdisjoint(DECK_LINES):
        return answers
    try:
        table = read_table(answers.header)
        if answers.pending.isdisjoint({"me", "hand"}) and "hands" not in answers.pending:
            read_header(answers.header)
    except InputError as error:
        field = "hand" if error.field == "size" else error.field
        if field == answered or field not in ASKED_AGAIN or field not in answers.header:
            raise
        return _settled(answers.without(field).asking(field), answered)
    has_piles_to_ask = len(table.players) == 2
    return answers._replace(table=table, pending=answers.pending - (set() if has_piles_to_ask else {"piles"}))
