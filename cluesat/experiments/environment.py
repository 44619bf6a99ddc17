"""Clue as a PettingZoo environment, in which agents act one at a time.

The environment steps the same `State` as every other game, and computer opponents play between the agents' actions. An
action is a number, and an observation is a row of bits made from the agent's notebook.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import prod
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cluesat.deduction.layout import View, layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import InputError
from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action, naming_cards
from cluesat.game.history import GameSeed
from cluesat.game.state import State
from cluesat.model.arguments import Whole, described, flag, in_order, whole
from cluesat.model.cards import Deck, Table, members
from cluesat.model.events import Accusation
from cluesat.model.play import PASSAGE, ROLL, STAY
from cluesat.model.words import counted, listed, quoted
from cluesat.notation.board import the_board
from cluesat.notation.lines import write_event
from cluesat.notation.set_up import numbered_table
from cluesat.players.base import PlayerWithLevel, Seat
from cluesat.players.loop import Loop
from cluesat.players.specs import PlayerSpec, find_player, listed_players, one_player

Bits = NDArray[np.int8]
Observation = dict[str, Bits]

_PART = "the environment"


class ClueEnv(AECEnv):  # type: ignore[misc]
    """The environment that `pettingzoo_env` returns.

    The winner's reward is 1. A wrong accuser gets -1 at once, but stays in the game to show cards. The other losers get
    -1 when the game ends.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "cluesat_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: Whole,
        board: bool,
        level: str | RuleSet,
        opponents: Any,
        edition: str | Deck,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if not (render_mode is None or (isinstance(render_mode, str) and render_mode in self.metadata["render_modes"])):
            raise InputError(f'render_mode is "ansi", "human" or None, not {described(render_mode)}')
        self.render_mode = render_mode
        self._board = flag(board, "board")
        numbered_table(players, edition).refuse_house_rules(_PART)
        self._new_game = partial(State.new, players, edition=edition, board=self._board)
        self._table = table = self._new_game().history.table
        self.deck = table.deck
        seated = _seated(opponents, len(table.players))
        self._makers = [spec.maker if spec else partial(_Agent, rule_set(level)) for spec in seated]
        self._labels = [spec.label if spec else f"seat_{seat}" for seat, spec in enumerate(seated, 1)]
        self._agent_in = {seat: f"seat_{seat}" for seat, spec in enumerate(seated, 1) if not spec}
        self._seat_of = {agent: seat for seat, agent in self._agent_in.items()}
        self.possible_agents = list(self._seat_of)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]

        self._numbering = _ActionNumbers(table, self._board)
        self._observer = _Observer(table, self._board)
        self.actions: tuple[Action, ...] = self._numbering.actions
        """The action that each number stands for."""
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self._game_seed = GameSeed(seed=secrets.randbelow(10**9), deal=0)
        self._playing: Loop | None = None

    def _new_observation_space(self) -> spaces.Dict:
        sizes = {"observation": self._observer.size, "action_mask": len(self.actions)}
        return spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: Whole | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start a game, and let the opponents play until an agent is to act.

        Args:
            seed: The seed whose first deal to play. Without one, the last seed's next deal is played.
            options: Under "state", a `State` to go on from in place of a new deal. It is cloned.

        Raises:
            InputError: The state has a house rule, or another number of players, deck, rules or board.
        """
        game_seed = (
            GameSeed(self._game_seed.seed, self._game_seed.deal + 1) if seed is None else GameSeed(whole(seed, "seed"))
        )
        given = options.get("state") if isinstance(options, Mapping) else None
        if isinstance(given, State):
            given.history.table.refuse_house_rules(_PART)
        if given is None:
            state = self._new_game(game_seed.seed, game_seed.deal)
        elif isinstance(given, State) and self._fits(given):
            state = given.clone()
        else:
            raise InputError(
                "the option state is a State with this environment's number of players, deck, rules and board"
            )
        if state.history.table != self._table:
            self._table = state.history.table
            self._observer = _Observer(self._table, self._board)
        self._game_seed = game_seed
        self._playing = Loop(state, self._makers, self._labels, game_seed)
        self._out: tuple[int, ...] | None = None
        self._wrong: list[tuple[str, ...]] = []
        self._lost = set(state.out)
        self._printed = 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._renew_infos()
        self._skip_agent_selection = None
        self._play_on()

    def _fits(self, state: State) -> bool:
        """Tell whether a game has this environment's set-up, whatever its players' names and hand sizes."""
        table = state.history.table
        if len(table.players) != len(self._table.players) or bool(state.tokens) != self._board:
            return False
        return replace(table, players=self._table.players, sizes=self._table.sizes) == self._table

    def step(self, action: Whole | None) -> None:
        """Take the selected agent's action, and let the opponents play until an agent is to act again.

        Args:
            action: An index into `actions`, or None once the game is over.

        Raises:
            InputError: The action is not in the mask. The error names the rule, and nothing is changed.
        """
        loop = self._loop
        if not self.agents:
            raise InputError("the game is over. Call reset()")
        if loop.state.over:
            if action is not None:
                raise InputError("the game is over, so the only action is None")
            self._renew_infos()
            self._was_dead_step(None)
            return
        loop.apply(self.actions[whole(action, "the action", 0, len(self.actions) - 1)])
        self._cumulative_rewards[self.agent_selection] = 0
        self._renew_infos()
        self._play_on()

    def _renew_infos(self) -> None:
        """Give each agent a new `info`, since a caller may have kept and filled the last one."""
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def _play_on(self) -> None:
        """Play the opponents' actions until an agent is to act, and then update the rewards and the endings."""
        state = self._loop.state
        self._loop.play(until=lambda: state.to_move in self._agent_in)
        if state.out != self._out:
            self._out = state.out
            events = state.history.events
            wrong = (event for event in events if isinstance(event, Accusation) and not event.correct)
            self._wrong = [event.caught for event in wrong if event.all_caught]
        for seat, agent in self._agent_in.items():
            has_lost = seat in self._out or state.winner not in (None, seat)
            self.rewards[agent] = 1 if state.winner == seat else 0
            if has_lost and seat not in self._lost:
                self.rewards[agent] = -1
                self._lost.add(seat)
        self._accumulate_rewards()
        if state.to_move:
            self.agent_selection = self._agent_in[state.to_move]
        else:
            self.truncations = dict.fromkeys(self.agents, state.unfinished)
            self.terminations = dict.fromkeys(self.agents, not state.unfinished)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """Return an agent's "observation" and "action_mask". The mask is all zeros unless the agent is to act."""
        seat = self._seat(agent)
        state = self._loop.state
        view = self._loop.runners[seat - 1].notebook.view
        mask = self._numbering.mask(state) if state.to_move == seat else np.zeros(len(self.actions), np.int8)
        return {"observation": self._observer.observation(state, seat, view, self._wrong), "action_mask": mask}

    def parts(self, observation: Observation) -> dict[str, Bits]:
        """Split an observation into its named parts, each in its own shape."""
        return self._observer.parts(observation["observation"])

    def notebook(self, agent: str) -> Notebook:
        """Return a copy of an agent's notebook."""
        return self._loop.runners[self._seat(agent) - 1].notebook.copy()

    @property
    def game(self) -> State:
        """A clone of the game, with its true deal."""
        return self._loop.state.clone()

    def render(self) -> str | None:
        """Return the events as a spectator saw them or, in the mode "human", print those that are new."""
        events = self._loop.state.history.events
        text = "\n".join(write_event(event.seen_by(None), self._table) for event in events)
        if self.render_mode != "human":
            return text
        print("".join(f"{line}\n" for line in text.splitlines()[self._printed :]), end="")
        self._printed = len(events)
        return None

    def close(self) -> None:
        """Do nothing, since the environment holds nothing that needs closing."""

    @property
    def _loop(self) -> Loop:
        if self._playing is None:
            raise InputError("call reset() first")
        return self._playing

    def _seat(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seat_of:
            raise InputError(f"no agent {quoted(agent)}. Choose {listed(self._seat_of, 'or')}")
        return self._seat_of[agent]


class _Agent(PlayerWithLevel):
    """Stands in an agent's seat, so that the game keeps a notebook for that seat."""

    def ask(self, seat: Seat) -> Sequence[str]:
        raise InputError("an agent makes its own suggestions")


def _seated(opponents: Any, seats: int) -> list[PlayerSpec | None]:
    """Read the argument `opponents`, and return each seat's player, or None for an agent's seat."""
    if opponents is None:
        chosen: list[Any] = [None] * seats
    elif isinstance(opponents, Mapping):
        by_seat = {whole(seat, "an opponent's seat", 1, seats): player for seat, player in opponents.items()}
        chosen = [by_seat.get(seat) for seat in range(1, seats + 1)]
    else:
        is_a_list = isinstance(opponents, Iterable) and not isinstance(opponents, str)
        chosen = list(in_order(opponents, "opponents") if is_a_list else listed_players(opponents, "opponents"))
        if len(chosen) == 1:
            chosen *= seats - 1
        if len(chosen) == seats - 1 and all(player is not None for player in chosen):
            chosen.insert(0, None)
    if len(chosen) != seats or all(player is not None for player in chosen):
        raise InputError(
            f"opponents names a player or None for each of {counted(seats, 'seat')}, with at least one None"
        )
    return [None if player is None else find_player(one_player(player)) for player in chosen]


# Actions as numbers, and observations as bits


class _ActionNumbers:
    """Numbers every action of a game.

    The order is questions, accusations, cards to show and `end`. On the board, the ways to start a turn and the moves
    come after those.
    """

    def __init__(self, table: Table, board: bool) -> None:
        deck = table.deck
        actions = [*naming_cards(ASK, table), *naming_cards(ACCUSE, table)]
        self._trios = len(actions) // 2
        self._rooms = deck.rooms
        actions += [*(Action(SHOW, card=card) for card in deck.cards), Action(END)]
        if board:
            actions += [*map(Action, (ROLL, PASSAGE, STAY)), *(Action(MOVE, to=spot) for spot in the_board().spots)]
        self.actions = tuple(actions)
        self._number = {action.to or action.kind: at for at, action in enumerate(actions)}
        self._first_show = 2 * self._trios
        self._cards = deck.index

    def mask(self, state: State) -> Bits:
        """Return a 1 for each legal action. This is far quicker than listing the hundreds that name three cards."""
        turn = state.turn
        mask = np.zeros(len(self.actions), np.int8)
        for kind in turn.kinds:
            if kind == ASK and turn.room:
                mask[self._rooms.index(turn.room) : self._trios : len(self._rooms)] = 1
            elif kind == ASK:
                mask[: self._trios] = 1
            elif kind == ACCUSE:
                mask[self._trios : 2 * self._trios] = 1
            elif kind == SHOW:
                mask[[self._first_show + self._cards[str(action.card)] for action in state.legal_actions()]] = 1
            elif kind == MOVE:
                mask[[self._number[spot] for spot in turn.reach or ()]] = 1
            else:
                mask[self._number[kind]] = 1
        return mask


class _Observer:
    """Encodes what one seat knows as a row of bits. It reads the seat's notebook and what is public, never the deal."""

    def __init__(self, table: Table, board: bool) -> None:
        self._table = table
        self._layout = layout_of(table)
        deck = table.deck
        seats = len(table.players)
        grid = (len(table.places), len(deck.cards))
        self.shapes: dict[str, tuple[int, ...]] = {
            "yes": grid,
            "no": grid,
            "clued": grid,
            "clues": (seats, *(len(cards) + 1 for cards in deck.categories)),
            "wrong": tuple(map(len, deck.categories)),
            "seat": (seats,),
            "turn": (seats,),
            "out": (seats,),
            "asked": (len(deck.cards),),
        }
        if board:
            self.shapes["tokens"] = (len(deck.suspects), len(the_board().spots))
        ends = list(accumulate(map(prod, self.shapes.values())))
        self.size = ends[-1]
        self._slices = {
            name: slice(start, end) for name, start, end in zip(self.shapes, [0, *ends], ends, strict=False)
        }
        self._spots = {spot: at for at, spot in enumerate(the_board().spots)}
        self._in_category = [
            (category, at) for category, cards in enumerate(deck.categories) for at in range(len(cards))
        ]

    def parts(self, bits: Bits) -> dict[str, Bits]:
        """Split a row into its named parts, each in its own shape. They share the row's memory."""
        return {name: bits[self._slices[name]].reshape(shape) for name, shape in self.shapes.items()}

    def observation(self, state: State, seat: int, view: View, wrong: list[tuple[str, ...]]) -> Bits:
        """Encode a seat's view of the grid, the wrong accusations and the public state of the turn."""
        table = self._table
        layout = self._layout
        bits = np.zeros(self.size, np.int8)
        parts = self.parts(bits)
        clues = [need for need in view.needs if not need & layout.envelope and layout.in_one_column(need)]
        clued = 0
        for clue in clues:
            clued |= clue
            if place := self._place_of(clue):
                parts["clues"][place] = 1
        cells = view.yes | (view.no << layout.size) | (clued << (2 * layout.size))
        raw = np.frombuffer(cells.to_bytes(3 * layout.size // 8 + 1, "little"), np.uint8)
        bits[: 3 * layout.size] = np.unpackbits(raw, count=3 * layout.size, bitorder="little")
        for cards in wrong:
            parts["wrong"][tuple(self._in_category[table.deck.index[card]][1] for card in cards)] = 1
        parts["seat"][seat - 1] = 1
        parts["turn"][table.index[state.turn.player]] = 1
        for out in state.out:
            parts["out"][out - 1] = 1
        for card in state.turn.asked.caught if state.turn.asked else ():
            parts["asked"][table.deck.index[card]] = 1
        for suspect, spot in state.tokens.items():
            parts["tokens"][table.deck.index[suspect], self._spots[spot]] = 1
        return bits

    def _place_of(self, clue: int) -> tuple[int, ...] | None:
        """Return a clue's index in the part "clues", or None if it has two open cards of one category.

        The index is the hand and then, for each category, the clue's open card, or the last position if it has none
        left in that category.
        """
        hand = 0
        cards = [-1, -1, -1]
        for cell in members(clue):
            hand, card = divmod(cell, self._layout.width)
            category, at = self._in_category[card]
            if cards[category] != -1:
                return None
            cards[category] = at
        return hand, *cards
