from dataclasses import replace
from importlib.util import find_spec
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import cluesat
from cluesat import Action, InputError, State, extras
from cluesat.game.history import GameSeed
from cluesat.game.state import dealt

SETTINGS = [
    {},
    {"board": True},
    {"players": 3, "opponents": "clauses", "level": "basic"},
    {"players": 5, "board": True, "opponents": {1: "perfect", 4: "basic"}},
    {"players": 2, "edition": "master-detective"},
]


def careful(env, random):
    """It never accuses, so that games get long."""
    mask = env.observe(env.agent_selection)["action_mask"]
    return random.choice([number for number in np.flatnonzero(mask) if env.actions[number].kind != "accuse"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("settings", SETTINGS, ids=range(len(SETTINGS)))
def test_pettingzoos_own_tests_pass(settings):
    api_test(cluesat.pettingzoo_env(**settings), num_cycles=200)
    seed_test(lambda: cluesat.pettingzoo_env(**settings), num_cycles=100)


@pytest.mark.parametrize("settings", SETTINGS, ids=range(len(SETTINGS)))
def test_the_mask_is_the_legal_actions_and_the_marks_are_the_seats(settings):
    env, random = cluesat.pettingzoo_env(**settings), Random(1)
    env.reset(seed=3)
    for _ in range(70):
        state = env.game
        if state.over:
            break
        observation = env.observe(env.agent_selection)
        assert {env.actions[number] for number in np.flatnonzero(observation["action_mask"])} == {
            *state.legal_actions()
        }
        notebook = state.notebook(state.to_move, settings.get("level", "perfect"))
        parts = env.parts(observation)
        cells = [[(card, place) for card in env.deck.cards] for place in notebook.places]
        for value in ("yes", "no"):
            assert parts[value].tolist() == [[notebook[cell].value == value for cell in row] for row in cells]
        clues = {
            (
                notebook.places[hand],
                *(cards[at] for cards, at in zip(env.deck.categories, trio, strict=True) if at < len(cards)),
            )
            for hand, *trio in np.argwhere(parts["clues"])
        }
        assert clues == {(clue.place, *clue.cards) for clue in notebook.clues}
        env.step(careful(env, random))


@pytest.mark.parametrize("board", [False, True])
def test_swapping_hidden_cards_changes_no_observation(board):
    env, other, random = cluesat.pettingzoo_env(board=board), cluesat.pettingzoo_env(board=board), Random(2)
    env.reset(seed=1)
    swapped = 0
    for step in range(60):
        env.step(careful(env, random))
        seat = random.randint(1, 4)
        twin = env.game.resample(seat, step)
        other.reset(options={"state": twin})
        ours, theirs = env.observe(f"seat_{seat}"), other.observe(f"seat_{seat}")
        assert all(np.array_equal(ours[name], theirs[name]) for name in ours)
        swapped += twin.hands != env.game.hands
    assert swapped > 50


def test_a_wrong_accuser_loses_at_once_but_stays_to_show_cards():
    env = cluesat.pettingzoo_env(3, render_mode="ansi")
    env.reset(seed=7)
    state = env.game
    assert state.hands == State.new(3, seed=7).hands
    suspect, weapon, room = (next(card for card in state.hands[0] if card in cards) for cards in env.deck.categories)

    def take(*action):
        env.step(env.actions.index(Action(*action)))

    take("accuse", (suspect, weapon, room))
    assert (env.rewards, any(env.terminations.values())) == ({"seat_1": -1, "seat_2": 0, "seat_3": 0}, False)
    assert env.parts(env.observe("seat_2"))["wrong"].sum() == 1
    take("ask", (suspect, weapon, room))
    assert (env.agent_selection, env.last()[1]) == ("seat_1", -1)
    with pytest.raises(InputError, match="must be answered first"):
        take("end")
    take("show", None, room)
    take("accuse", state.envelope)
    assert (env.rewards, all(env.terminations.values())) == ({"seat_1": 0, "seat_2": 1, "seat_3": -1}, True)
    assert "P1 shows\n" in env.render()
    for _ in env.agent_iter():
        env.step(None)
    env.reset()
    assert env.game.hands == State.new(3, seed=7, deal=2).hands


def test_a_game_that_meets_the_turn_limit_is_truncated():
    env, random = cluesat.pettingzoo_env(2, level="basic"), Random(1)
    with pytest.raises(InputError, match="call reset"):
        env.last()
    env.reset(seed=1)
    while not env.truncations["seat_1"]:
        env.step(careful(env, random))
    assert (any(env.terminations.values()), any(env.rewards.values())) == (False, False)


def test_without_pettingzoo_it_gives_the_line_that_installs_it(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "pettingzoo" else find_spec(name))
    with pytest.raises(cluesat.ClueError, match=r'pip install ".\[pettingzoo\]"'):
        cluesat.pettingzoo_env()


def test_a_state_is_taken_whatever_its_players_are_called():
    history = State.new(3, seed=2).history
    named = dealt(replace(history.table, players=("Ann", "Bob", "Cat")), GameSeed(2), None)
    env, numbered = (cluesat.pettingzoo_env(3, render_mode="ansi") for _ in range(2))
    env.reset(options={"state": named})
    numbered.reset(seed=2)
    for one in (env, numbered):
        one.step(0)
    assert (env.observe("seat_2")["observation"] == numbered.observe("seat_2")["observation"]).all()
    assert env.game.history.table.players == ("Ann", "Bob", "Cat")
    env.reset(seed=2)
    assert env.game.history.table == history.table
    with pytest.raises(InputError, match="number of players"):
        env.reset(options={"state": State.new(4)})


def test_each_step_returns_a_new_info():
    env, random, infos = cluesat.pettingzoo_env(2, opponents="perfect"), Random(1), []
    env.reset(seed=1)
    for _ in env.agent_iter():
        *_, terminated, truncated, info = env.last()
        infos.append(info)
        env.step(None if terminated or truncated else careful(env, random))
    assert len(set(map(id, infos))) == len(infos) > 2


def test_a_house_rule_is_refused_by_name():
    with pytest.raises(cluesat.InputError, match="the environment does not cover categories other than"):
        cluesat.pettingzoo_env(edition=cluesat.Deck.of({"ghosts": ["Nun", "Monk"], "lairs": ["Attic", "Crypt"]}))
    env = cluesat.pettingzoo_env()
    for words, rules in {
        "questions of any 2 cards": {"questions": 2},
        "yes-or-no answers": {"answering": "yes-or-no"},
        "dummy hands": {"dummies": [2]},
    }.items():
        with pytest.raises(cluesat.InputError, match=f"the environment does not cover {words}"):
            env.reset(options={"state": cluesat.State.new(**rules)})


def test_a_game_goes_on_from_a_notebook_with_shown_cards_and_facts():
    notebook = cluesat.loads(
        """players: Ann, Bob, Cat
        me: Ann
        hand: Plum, Green, Rope, Knife, Hall, Study
        Bob shows Wrench to everyone
        Bob shows ? to Cat
        known: Bob has Lounge or not Cat has White
        known: Bob has Kitchen or Cat has Mustard
        known: Cat has Peacock or Cat has Library
        known: Cat has Ballroom or Cat has Lounge or Cat has White or Cat has Revolver
        """
    )
    env = cluesat.pettingzoo_env(3, render_mode="ansi")
    env.reset(seed=1, options={"state": cluesat.State.from_notebook(notebook)})
    ann, cat = (env.parts(env.observe(agent)) for agent in ("seat_1", "seat_3"))
    assert ann["yes"][1, env.deck.index["Wrench"]] == cat["yes"][1, env.deck.index["Wrench"]] == 1
    assert [list(axis) for axis in ann["clues"].nonzero()] == [[2], [4], [6], [5]]
    assert env.render() == "Bob shows Wrench to everyone\nBob shows ? to Cat"
    for agent in env.agent_iter(30):
        observation, _, terminated, truncated, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        env.step(None if terminated or truncated else observation["action_mask"].argmax())
