"""The questions that start a game at a real table, and that follow a correction of its set-up."""

from cluesat.apps.companion.answers import FIRST_QUESTIONS, LISTS, OWN_DECK, Answers
from cluesat.apps.companion.decks import Shelf
from cluesat.apps.companion.questions import asking, echo
from cluesat.apps.replies import Caution, Draft, Refusal, Remark, Reply
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import ClueError, InputError
from cluesat.model.deck import Deck
from cluesat.model.game import Game
from cluesat.model.words import check_names, key, visible
from cluesat.notation.header import header_line, header_of, read_header
from cluesat.notation.names import comment_of, without_comment
from cluesat.notation.set_up import editions


class TableSetUp:
    """Most answers are one line of the file's header. Header lines themselves, such as `piles: Table 4`, work too."""

    def __init__(self, shelf: Shelf | None = None, earlier: Game | None = None) -> None:
        self.game: Game | None = None
        """The set-up, once it is whole."""
        self.comments: list[str] = []
        self._shelf = shelf
        self._notes: list[Caution | Remark] = []
        decks = self._remembered()
        self._answers = Answers({}, FIRST_QUESTIONS, decks)
        if earlier:
            self._answers = Answers(header_of(earlier), frozenset(), decks, earlier.table)
        self._before: list[Answers] = []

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
            question, value = header_line(answer) or (self._answers.question or "", answer)
            self._accept(question, value.strip() if question in LISTS else without_comment(value))
        except ClueError as error:
            if isinstance(error, InputError) and error.field == "size":
                self._answers = self._answers.asking("hands", "hand")
                return self._reply(Refusal(str(error)), Remark("Correct the hand sizes, or press Enter to keep them."))
            return self._reply(Refusal(str(error)), Draft(answer))
        self.comments += filter(None, [comment_of(answer)])
        return self._reply(*_remarks(echo(question, self._answers)))

    def _accept(self, question: str, value: str) -> None:
        answers = self._answers.after(question, value)
        if question == "deck name" and answers.table:
            self._remember(value, answers.table.deck)
        if answers.question is None:
            game = read_header(answers.header)
            check_fits(game)
            self.game = game
        self._before.append(self._answers)
        self._answers = answers

    def _remember(self, name: str, deck: Deck) -> None:
        check_names(filter(None, [name]), "deck name", {key(taken) for taken in (*editions(), OWN_DECK)})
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
        preface, prompt = asking(question, self._answers)
        return Reply((*parts, *_remarks(preface)), prompt)


def _remarks(text: str) -> list[Remark]:
    return [Remark(text)] if text else []
