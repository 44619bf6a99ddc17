"""Clue as a PettingZoo environment, in which agents act one at a time."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.environments.numbering import Bits, Numbering
from cluesat.environments.observing import Observer
from cluesat.errors import InputError
from cluesat.game.actions import Action
from cluesat.game.chance import Luck
from cluesat.game.state import State
from cluesat.model.arguments import Whole, described, flag, in_order, whole
from cluesat.model.deck import Deck
from cluesat.model.events import Accusation, seen_by
from cluesat.model.words import counted, listed, quoted
from cluesat.notation.lines import write_event
from cluesat.players.loop import Loop
from cluesat.players.player import Levelled
from cluesat.players.roster import find_player, listed_players, one_player
from cluesat.players.seat import Seat
from cluesat.players.spec import PlayerSpec

Observation = dict[str, Bits]


class _Agent(Levelled):
    """It stands in an agent's seat, so that a notebook is kept there."""

    def ask(self, seat: Seat) -> Sequence[str]:
        raise InputError("an agent makes its own suggestions")


class ClueEnv(AECEnv):  # type: ignore[misc]
    """The winner gets 1. A wrong accuser gets -1 at once, but stays to show cards. Other losers get it at the end."""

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

        self._numbering = Numbering(table.deck, self._board)
        self._observer = Observer(table, self._board)
        self.actions: tuple[Action, ...] = self._numbering.actions
        """What each number means."""
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self._luck = Luck(seed=secrets.randbelow(10**9), deal=0)
        self._playing: Loop | None = None

    def _new_observation_space(self) -> spaces.Dict:
        sizes = {"observation": self._observer.size, "action_mask": len(self.actions)}
        return spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: Whole | None = None, options: Mapping[str, Any] | None = None) -> None:
        """The first deal of a seed, or with none the next deal. The option `state` gives a game to go on from."""
        luck = Luck(self._luck.seed, self._luck.deal + 1) if seed is None else Luck(whole(seed, "seed"))
        given = options.get("state") if isinstance(options, Mapping) else None
        if given is None:
            state = self._new_game(luck.seed, luck.deal)
        elif isinstance(given, State) and given.history.table == self._table and bool(given.tokens) == self._board:
            state = given.clone()
        else:
            raise InputError("the option state is a State with this environment's players, deck and board")
        self._luck = luck
        self._playing = Loop(state, self._makers, self._labels, luck)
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
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._play_on()

    def step(self, action: Whole | None) -> None:
        """An action that is not in the mask is an InputError that names the rule, and changes nothing."""
        loop = self._loop
        if not self.agents:
            raise InputError("the game is over. Call reset()")
        if loop.state.over:
            if action is not None:
                raise InputError("the game is over, so the only action is None")
            self._was_dead_step(None)
            return
        loop.apply(self.actions[whole(action, "the action", 0, len(self.actions) - 1)])
        self._cumulative_rewards[self.agent_selection] = 0
        self._play_on()

    def _play_on(self) -> None:
        """Until an agent is to act."""
        state = self._loop.state
        self._loop.play(until=lambda: state.to_move in self._agent_in)
        if state.out != self._out:
            self._out = state.out
            events = state.history.events
            wrong = (event for event in events if isinstance(event, Accusation) and not event.correct)
            self._wrong = [event.trio for event in wrong if event.trio]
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
        seat = self._seat(agent)
        state = self._loop.state
        view = self._loop.chairs[seat - 1].notebook.view
        mask = self._numbering.mask(state) if state.to_move == seat else np.zeros(len(self.actions), np.int8)
        return {"observation": self._observer.observation(state, seat, view, self._wrong), "action_mask": mask}

    def parts(self, observation: Observation) -> dict[str, Bits]:
        """The named parts of an observation, each in its own shape."""
        return self._observer.parts(observation["observation"])

    def notebook(self, agent: str) -> Notebook:
        """A copy of what an agent has written down."""
        return self._loop.chairs[self._seat(agent) - 1].notebook.copy()

    @property
    def game(self) -> State:
        """A clone of the game, with its true deal."""
        return self._loop.state.clone()

    def render(self) -> str | None:
        """The events as a spectator saw them."""
        events = self._loop.state.history.events
        text = "\n".join(write_event(seen_by(event, None), self._table) for event in events)
        if self.render_mode != "human":
            return text
        print("".join(f"{line}\n" for line in text.splitlines()[self._printed :]), end="")
        self._printed = len(events)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    @property
    def _loop(self) -> Loop:
        if self._playing is None:
            raise InputError("call reset() first")
        return self._playing

    def _seat(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seat_of:
            raise InputError(f"no agent {quoted(agent)}. Choose {listed(self._seat_of, 'or')}")
        return self._seat_of[agent]


def _seated(opponents: Any, seats: int) -> list[PlayerSpec | None]:
    """None for an agent."""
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
