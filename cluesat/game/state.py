"""A game of Clue, played one action at a time.

A `State` holds the true deal and the turn that is being played. It lists the legal actions and applies them, and
knows nothing of who chooses them. Benchmarks, practice, replays and the environment all step this one class.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError, located
from cluesat.game.actions import (
    ACCUSE,
    ASK,
    END,
    ENDING,
    FORFEIT,
    GAME_OVER,
    MAY_ASK,
    MOVE,
    MUST_ASK,
    MUST_MOVE,
    MUST_SHOW,
    SHOW,
    Action,
    Pieces,
    Turn,
    check_details,
    naming_cards,
    refusal,
)
from cluesat.game.history import (
    DEAL_PURPOSE,
    Deal,
    Determinization,
    Dice,
    GameSeed,
    History,
    Walk,
    deal_of,
    highest_roller,
    shuffle_and_deal,
)
from cluesat.model.arguments import Whole, whole
from cluesat.model.board import Reach, Spot
from cluesat.model.cards import ROOM, YES_OR_NO, Cards, Deck, Table
from cluesat.model.events import Accusation, Answer, Event, Named, Suggestion, shared_answer
from cluesat.model.play import (
    PASSAGE,
    ROLL,
    STAY,
    Start,
    answering_order,
    next_player,
    players_gone,
    players_out,
    questions_asked,
    turn_limit,
    whose_turn,
)
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.board import read_spot, read_start, the_board
from cluesat.notation.checks import check_one_of_each, check_question, taking_a_turn
from cluesat.notation.names import names_of
from cluesat.notation.set_up import IN_ORDER, Dummies, hands_given, new_table, numbered_table, seated_at

_NO_PIECES = Pieces({}, {}, frozenset())
_shared_turn = lru_cache(maxsize=256)(Turn)


class State:
    """The true deal, whose move it is, and all that has happened. Seats count from 1.

    Make one with `State.new` or `State.from_notebook`. It holds no player and no solver, and no value in it is
    ever changed in place, so a clone shares them all.
    """

    def __init__(self, origin: History, dice: Dice, first: str) -> None:
        """Start a game from a history that has no turns yet."""
        if not isinstance(origin, History):
            raise InputError("to start a game, call State.new or State.from_notebook")
        self._origin = origin
        self._dice = dice
        self._table = table = origin.table
        self._active = frozenset(table.active)
        self._names = names_of(table)
        self._hands = dict(zip(table.players, map(frozenset, origin.deal.hands), strict=True))
        self._suspects = dict(zip(table.players, origin.suspects, strict=False))
        self._limit = turn_limit(table, board=bool(origin.suspects))
        self._pieces = Pieces.set_out(table.deck) if origin.suspects else _NO_PIECES
        self._played: tuple[Turn, ...] = ()
        self._out = players_out(origin.earlier)
        gone = players_gone(origin.earlier)
        self._orders = {player: answering_order(table, player, gone) for player in table.players}
        self._winner = origin.winner
        self._turn = Turn(first, GAME_OVER)
        if not self._decided:
            self._begin(first)

    @classmethod
    def new(
        cls,
        players: Whole | Iterable[str] = 4,
        seed: Whole = 1,
        deal: Whole = 1,
        *,
        hands: Mapping[str, Iterable[str]] | Iterable[Iterable[str]] | None = None,
        edition: str | Deck = "classic",
        board: bool = False,
        suspects: Iterable[str] = (),
        first: str = "scarlett",
        questions: Whole | None = None,
        answering: str | None = None,
        dummies: Dummies = (),
    ) -> "State":
        """Deal a new game, with the deal and the dice that `bench` and `simulate` would play.

        Args:
            players: The number of players, or their names in order of play.
            seed, deal: The seed, and the number of one of its deals.
            hands: A deal of your own, as each player's cards by name or in order. The envelope holds the rest.
            edition: The name of an edition, or a `Deck`.
            board: Whether the game is played on the board.
            suspects: On the board, each seat's suspect.
            first: On the board, who goes first: "scarlett", or "roll" for the highest roll.
            questions: How many different cards a question names. By default it names one of each category.
            answering: "first", "everyone" or "yes-or-no". By default it is the edition's rule.
            dummies: The seats, or the names such as "P2", of the players who answer and never take a turn.

        Raises:
            InputError: The arguments describe no table or no deal, or the deck or a house rule does not suit the board.

        >>> state = cluesat.State.new(players=3)
        >>> state.to_move, state.over
        (1, False)
        """
        if isinstance(players, Iterable) and not isinstance(players, str) and getattr(players, "ndim", None) != 0:
            table = new_table(players, edition, IN_ORDER, answering=answering, questions=questions, dummies=dummies)
        else:
            table = numbered_table(players, edition, questions, answering, dummies)  # type: ignore[arg-type]
        own = None if hands is None else deal_of(table.deck, hands_given(hands, table))
        if own:
            table = replace(table, sizes=tuple(map(len, own.hands)))
        game_seed = GameSeed(whole(seed, "seed"), whole(deal, "deal"))
        return dealt(table, game_seed, read_start(table, board, suspects, first), own)

    @classmethod
    def from_notebook(cls, notebook: Notebook, seed: Whole = 1, to_move: Whole | None = None) -> "State":
        """Make a game without a board that fits a notebook. Its hidden cards are drawn uniformly.

        Args:
            notebook: The position.
            seed: The seed from which the hidden cards are drawn.
            to_move: The seat whose turn it is. By default it is the one after the last who asked or accused.

        >>> notebook = cluesat.load("examples/friday.clue")
        >>> cluesat.State.from_notebook(notebook).notebook(1).hand == notebook.hand
        True
        """
        check_notebook(notebook)
        notes = notebook.game
        first = whose_turn(notes.table, notes.events) if to_move is None else seated_at(notes.table, to_move)
        taking_a_turn(first, notes.table)
        guess = Determinization(notes, whole(seed, "seed"))
        state = cls(guess.history_until(notes), guess.seed, first)
        if first in state._out and not state.over:
            raise InputError(f"{visible(first)} accused wrongly or has gone, and so takes no more turns")
        return state

    # What anyone at the table can see.

    @property
    def to_move(self) -> int | None:
        """The seat whose action is awaited, which during a suggestion is the one to show. None at the end."""
        turn = self._turn
        if turn.kinds == GAME_OVER:
            return None
        return self._table.index[self.answerer(turn.asked) if turn.asked else turn.player] + 1

    @property
    def turns(self) -> int:
        """The number of turns that have begun."""
        return len(self._played) + 1

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._turn.kinds == GAME_OVER

    @property
    def winner(self) -> int | None:
        """The winner's seat, or None."""
        return self._winner

    @property
    def unfinished(self) -> bool:
        """Whether the turn limit ended the game."""
        return self.over and not self._decided

    @property
    def out(self) -> tuple[int, ...]:
        """The seats that have accused wrongly, or had gone before the game was taken up."""
        return tuple(seat for seat, player in enumerate(self._table.players, 1) if player in self._out)

    @property
    def tokens(self) -> dict[str, Spot]:
        """On the board, where each suspect stands."""
        return dict(self._pieces.tokens)

    @property
    def weapons(self) -> dict[str, str]:
        """On the board, the room of each weapon that has been named."""
        return dict(self._pieces.weapons)

    @property
    def _decided(self) -> bool:
        return self._winner is not None or self._out >= self._active

    # The truth, and one seat's part of it.

    @property
    def envelope(self) -> Cards:
        """The true envelope."""
        return self._origin.deal.envelope

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        """The true hand of each seat."""
        return self._origin.deal.hands

    @property
    def turn(self) -> Turn:
        """The turn under way, with every card that was shown in it."""
        return self._turn

    @property
    def history(self) -> History:
        """The deal and all the events, with every card that was shown."""
        turns = (*self._played, self._turn)
        walks = tuple(turn.walk for turn in turns if turn.walk)
        return replace(self._origin, turns=tuple(turn.events for turn in turns), walks=walks)

    def notebook(self, seat: Whole | str | None, level: str | RuleSet = "perfect") -> Notebook:
        """Return a new notebook of what one seat has seen. A suggestion counts once it is answered.

        The seat is given by its number or by its player's name, and None is a spectator.
        """
        return Notebook(self.history.seen_by(self._viewer(seat)), level)

    def resample(self, seat: Whole | str | None, seed: Whole = 1) -> "State":
        """Return a state that this seat cannot tell from this one, with new dice and uniformly drawn hidden cards."""
        viewer = self._viewer(seat)
        seen = self.history.seen_by(viewer)
        if asked := self._turn.asked:
            due = Answer(self.answerer(asked), shows=True)
            so_far = replace(asked, answers=(*asked.answers, due))
            seen = replace(seen, events=(*seen.events, so_far.seen_by(viewer)))
        guess = Determinization(seen, whole(seed, "seed"))

        def guessed(turn: Turn) -> Turn:
            events = guess.filled(event.seen_by(viewer) for event in turn.events)
            return turn._replace(events=events, asked=turn.asked and guess.with_cards(turn.asked.seen_by(viewer)))

        origin = replace(guess.history_until(self._origin.notes_of(viewer)), suspects=self._origin.suspects)
        twin = type(self)(origin, guess.seed, self._turn.player)
        twin._played = tuple(map(guessed, self._played))
        twin._turn = guessed(self._turn)
        twin._pieces = self._pieces
        twin._out = self._out
        twin._winner = self._winner
        return twin

    def _viewer(self, seat: Whole | str | None) -> str | None:
        return None if seat is None else seated_at(self._table, seat)

    def clone(self) -> "State":
        """Return an independent state. It has the same dice to come, whereas `resample` draws new ones."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    __copy__ = clone

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.clone()

    def __repr__(self) -> str:
        if not self.over:
            return f"<State in turn {self.turns}: seat {self.to_move} may {listed(self._turn.kinds, 'or')}>"
        return f"<State after {counted(self.turns, 'turn')}: {f'seat {self.winner}' if self.winner else 'nobody'} won>"

    # The rules.

    def legal_actions(self) -> list[Action]:
        """Return a new list of all that the seat `to_move` may do. Past 100,000 of one kind it raises InputError."""
        turn = self._turn
        found: list[Action] = []
        for kind in turn.kinds:
            if kind in (ASK, ACCUSE):
                found += naming_cards(kind, self._table, turn.room if kind == ASK else None)
            elif turn.asked:
                found += [Action(SHOW, card=card) for card in self._showable(turn.asked)]
            elif kind == MOVE:
                found += [Action(MOVE, to=spot) for spot in turn.reach or ()]
            else:
                found.append(Action(kind))
        return found

    def apply(self, action: Action) -> Event | None:
        """Take an action of the seat `to_move`.

        Returns:
            The event that the action completes, with every shown card, or None if it completes none.

        Raises:
            InputError: The action is illegal. The message names the rule, and nothing changes.

        >>> state = cluesat.State.new()
        >>> state.apply(cluesat.Action("accuse", cards=state.envelope)).correct, state.winner
        (True, 1)
        """
        _check_open(action, self._turn)
        cards: Any = action.cards
        if action.kind in (ASK, ACCUSE):
            checked = (check_question if action.kind == ASK else check_one_of_each)(cards, self._names)
            action = action if checked is cards else Action(action.kind, checked)
        elif action.kind == SHOW and (card := self._names.cards.find(action.card)) != action.card:
            action = Action(SHOW, card=card)
        return self.apply_checked(action)

    def play(
        self, players: object = "perfect", seed: Whole = 1, *, on_fault: str = "stop", move_seconds: float | None = None
    ) -> "State":
        """Let computer players play this game from here to its end, and return it. To keep it, play a `clone()`.

        Args:
            players: One player for all the seats, or one for each, in order or by name. A player is a spec, a subclass
                of `Player`, or an object such as `cluesat.player` returns.
            seed: The seed of the players' random choices.
            on_fault, move_seconds: As for `simulate`.

        Raises:
            InputError: The players do not fit the seats, or an expert does not cover a house rule.
            PlayerError: A player cannot be loaded, or makes a fault that stops the game.

        >>> state = cluesat.State.new(["Ann", "Bob", "Cat"]).play("clauses")
        >>> state.notebook(state.winner).solution == state.envelope
        True
        """
        from cluesat.players.simulate import play_on

        play_on(self, players, seed, on_fault, move_seconds)
        return self

    def apply_checked(self, action: Any) -> Event | None:
        """Take an action as `apply` does, trusting that its kind is open and its cards are as the deck spells them."""
        turn = self._turn
        kind = action.kind
        if kind == ASK:
            return self._ask(action.cards)
        if turn.asked:
            return self._show(turn.asked, action.card)
        if kind == END:
            self._end()
        elif kind == ACCUSE:
            return self._accuse(action.cards)
        elif kind == FORFEIT:
            return self._accuse((None,) * len(self.envelope))
        elif turn.walk:
            self._act_on_board(action, turn.walk)
        return None

    def _act_on_board(self, action: Action, walk: Walk) -> None:
        if reach := self._turn.reach:
            spot = read_spot(action.to)
            if spot not in reach:
                raise InputError(reach.refusal(spot))
            self._arrive(walk, spot)
        elif action.kind == PASSAGE:
            self._arrive(walk, the_board().passages[walk.start])
        elif action.kind == STAY:
            self._turn = Turn(walk.player, MUST_ASK, walk)
        else:
            self._roll(walk)

    def _begin(self, player: str) -> None:
        if not self._suspects:
            may_pass = self._table.house_rules and self._has_asked_everything(player)
            self._turn = _shared_turn(player, MAY_ASK if may_pass else MUST_ASK)
            return
        suspect = self._suspects[player]
        at = self._pieces.tokens[suspect]
        ways = [ROLL]
        if at in the_board().passages:
            ways.append(PASSAGE)
        if suspect in self._pieces.summoned:
            ways.append(STAY)
            self._pieces = self._pieces.summons_spent(suspect)
        self._turn = Turn(player, (*ways, ACCUSE), Walk(player, at, (), at))

    def _has_asked_everything(self, player: str) -> bool:
        """Tell whether a player has no new question left, and so may pass. House rules can allow very few."""
        count = self._table.question_count
        if len(self._origin.earlier) + len(self._played) < count:
            return False
        return len(questions_asked(self.history.events, player)) == count

    def _roll(self, walk: Walk) -> None:
        dice = self._dice.roll(self.turns)
        reach = Reach(the_board(), walk.start, sum(dice), self._pieces.tokens.values())
        walk = walk._replace(dice=dice)
        self._turn = Turn(walk.player, MUST_MOVE, walk, reach=reach) if reach else Turn(walk.player, ENDING, walk)

    def _arrive(self, walk: Walk, spot: Spot) -> None:
        self._pieces = self._pieces.moved(self._suspects[walk.player], spot)
        self._turn = Turn(walk.player, MAY_ASK if spot in the_board().rooms else ENDING, walk._replace(end=spot))

    def _ask(self, cards: Cards) -> Suggestion | None:
        if self._suspects and (room := self._turn.room):
            if cards[ROOM] != room:
                raise InputError(f"a suggestion names the room that you are in, which is {room}")
            self._pieces = self._pieces.gathered(cards)
        if self._table.answering == YES_OR_NO:
            order = self._orders[self._turn.player]
            replies = [shared_answer(player, not self._hands[player].isdisjoint(cards)) for player in order]
            return self._answered(cards, tuple(replies))
        return self._go_round(cards, ())

    def _show(self, asked: Suggestion, card: str) -> Suggestion | None:
        answerer = self.answerer(asked)
        if card not in asked.cards or card not in self._hands[answerer]:
            showable = listed(self._showable(asked), "or")
            raise InputError(visible(f"the card must be yours and in the suggestion: {showable}"))
        answers = (*asked.answers, shared_answer(answerer, True, card))
        if self._table.answering == "first":
            return self._answered(asked.cards, answers)
        return self._go_round(asked.cards, answers)

    def _go_round(self, cards: Named, answers: tuple[Answer, ...]) -> Suggestion | None:
        """Let the players who are still to answer pass, up to the next one who holds one of the cards."""
        turn = self._turn
        for player in self._orders[turn.player][len(answers) :]:
            if not self._hands[player].isdisjoint(cards):
                self._turn = Turn(turn.player, MUST_SHOW, turn.walk, (), None, Suggestion(turn.player, cards, answers))
                return None
            answers += (shared_answer(player, False),)
        return self._answered(cards, answers)

    def _answered(self, cards: Named, answers: tuple[Answer, ...]) -> Suggestion:
        turn = self._turn
        event = Suggestion(turn.player, cards, answers)
        self._turn = Turn(turn.player, ENDING, turn.walk, (event,))
        return event

    def answerer(self, asked: Suggestion) -> str:
        """Return the player who must answer this suggestion next."""
        return self._orders[asked.by][len(asked.answers)]

    def _showable(self, asked: Suggestion) -> list[str]:
        hand = self._hands[self.answerer(asked)]
        return [card for card in asked.caught if card in hand]

    def _accuse(self, cards: Named) -> Accusation:
        turn = self._turn
        event = Accusation(turn.player, cards, correct=cards == self.envelope)
        if event.correct:
            self._winner = self.to_move
        else:
            self._out |= {turn.player}
            if turn.walk:
                self._pieces = self._pieces.door_cleared(self._suspects[turn.player])
        self._turn = Turn(turn.player, ENDING, turn.walk, (*turn.events, event))
        self._end()
        return event

    def _end(self) -> None:
        turn = self._turn
        if self._decided or len(self._played) + 1 >= self._limit:
            self._turn = turn._replace(kinds=GAME_OVER)
            return
        self._played += (turn,)
        self._begin(next_player(self._table, turn.player, self._out))


def dealt(table: Table, seed: GameSeed, start: Start | None, given: Deal | None = None) -> State:
    """Start a game, with the seed's deal unless one is given. It is on the board if a `Start` is given."""
    deal = given or shuffle_and_deal(table, seed.generator(DEAL_PURPOSE))
    if start is None:
        return State(History(table, deal), seed, table.active[0])
    if start.first == ROLL:
        first = highest_roller(table.players, seed.generator("first"))
    else:
        earliest = min(start.suspects, key=table.deck.suspects.index)
        first = table.players[start.suspects.index(earliest)]
    return State(History(table, deal, suspects=start.suspects), seed, first)


def with_pieces_of(ended: State, origin: History, dice: Dice, first: str) -> State:
    """Return a game that starts with the tokens and the weapons where another game left them."""
    state = State(origin, dice, first)
    state._pieces = ended._pieces
    state._begin(first)
    return state


def _check_open(action: object, turn: Turn) -> None:
    if not isinstance(action, Action):
        raise InputError(f"{quoted(action)} is not an Action. Take one from legal_actions()")
    if type(action.kind) is not str or (ACCUSE if action.kind == FORFEIT else action.kind) not in turn.kinds:
        raise InputError(refusal(turn, action.kind))
    check_details(action)


# Replaying a record


class _RecordedDice(NamedTuple):
    walks: tuple[Walk, ...]

    def roll(self, turn: int) -> tuple[int, ...]:
        return self.walks[turn - 1].dice


def replayed(record: History) -> State:
    """Step through a recorded game and return its last state. A record that breaks a rule is refused."""
    first = record.walks[0].player if record.walks else record.table.active[0]
    state = State(replace(record, turns=(), walks=()), _RecordedDice(record.walks), first)
    for number, (events, walk) in enumerate(zip_longest(record.turns, record.walks), 1):
        with located(f"turn {number}"):
            for action in _actions(events, walk):
                state.apply(action)
    if state.history != record:
        raise InputError("the record's turns are not those of a whole game on its deal")
    return state


def _actions(events: tuple[Event, ...], walk: Walk | None) -> Iterator[Action]:
    if walk and walk.dice:
        yield Action(ROLL)
    if walk and walk.end != walk.start:
        yield Action(MOVE, to=walk.end) if walk.dice else Action(PASSAGE)
    for event in events:
        if isinstance(event, Suggestion):
            if walk and walk.stayed:
                yield Action(STAY)
            yield Action(ASK, event.caught)
            yield from (Action(SHOW, card=answer.card) for answer in event.answers if answer.card)
        elif isinstance(event, Accusation):
            yield Action(ACCUSE, event.caught) if event.caught else Action(FORFEIT)
            return
    yield Action(END)
