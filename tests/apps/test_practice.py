import json
import shutil
import sys

import numpy as np
import pytest

import cluesat
from cluesat import Action
from cluesat.apps.practice import Practice, Told, hint_for, screen_of
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.protocol import Refusal
from cluesat.apps.review import Review
from cluesat.errors import InputError
from cluesat.game import state as state_module
from tests.games import FRIDAY, ROOT, assert_plain, hinted_actions, typed
from tests.scale import scaled, seeds

CHOICES = {"seed": 5, "suspect": "Green"}
WRONG = Action("accuse", ["Plum", "Rope", "Hall"])


@pytest.mark.slow
def test_a_game_resumes_after_any_action_and_goes_on_the_same(tmp_path):
    choices = CHOICES | {"against": "smart-exact,basic"}
    game, saved = PracticeGame.open(tmp_path / "a.json", **choices), []
    for _ in hinted_actions(game):
        resumed = PracticeGame.open(tmp_path / "a.json")
        assert (resumed.state.history, resumed.legal) == (game.state.history, game.legal)
        saved.append((tmp_path / "a.json").read_text())
    (tmp_path / "b.json").write_text(saved[len(saved) // 2])
    list(hinted_actions(resumed := PracticeGame.open(tmp_path / "b.json")))
    assert resumed.state.history == game.state.history
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "b.json"]


@pytest.mark.slow
def test_a_whole_game_in_the_terminal_ends_in_a_review(cli, tmp_path):
    game = PracticeGame.open(None, **CHOICES)
    lines = [line for action in hinted_actions(game) for line in typed(action)]
    script = ["end", "accuse", "plum rope hall", "no", "hint", "help", "notes", "why plum", *lines]
    ran = cli("practice", tmp_path / "g.json", "--seed", 5, "--suspect", "gr", stdin="\n".join(script) + "\n")
    assert ran.status == 2  # A piped line was refused.
    assert ran.err.startswith("a player may not pass: roll the dice\n")
    assert PracticeGame.open(tmp_path / "g.json").state.history == game.state.history
    assert max(map(len, ran.out.splitlines())) <= 80
    assert ", ".join(game.state.envelope) in ran.out.partition("The true deal")[2]


@pytest.mark.slow
def test_every_reply_is_plain_data_and_nothing_is_printed(capfd):
    actions = list(hinted_actions(PracticeGame.open(None, **CHOICES)))
    app = Practice(PracticeGame.open(None, **CHOICES))
    reply = app.opening()
    for line in ["hint", "notes", "why plum", "list", "help", "fly", *(line for a in actions for line in typed(a))]:
        while reply.then:
            assert_plain(reply := app.take(reply.then))
        assert_plain(reply := app.take(reply.prompt.start + line))
        assert any(isinstance(part, Refusal) for part in reply.parts) == (line == "fly")
    while reply.then:
        assert_plain(reply := app.take(reply.then))
    assert isinstance(reply.parts[-1], Review)
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_nothing_on_show_depends_on_hidden_cards(monkeypatch):
    """Two deals that differ only in what the person has not seen give the same screen."""
    deal, compared = state_module.shuffle_and_deal, 0

    def swapped(table, random):
        true = deal(table, random)
        mine, (one, *rest), (other, *more) = true.hands
        return true._replace(hands=(mine, (other, *rest), (one, *more)))

    def screens(seed):
        game = PracticeGame.open(None, seed=seed, against="basic,basic")
        for _ in hinted_actions(game):
            yield screen_of(game, 0)
            for event in game.notebook.events:
                assert all(a.card is None or "Scarlett" in (a.player, event.by) for a in event.answers)

    for seed in range(4):
        true = list(screens(seed))
        told = [entry.line for entry in true[-1].log.entries if isinstance(entry, Told)]
        assert all("Scarlett asks" in line or "Scarlett shows" in line for line in told if " shows " in line)
        with monkeypatch.context() as patch:
            patch.setattr(state_module, "shuffle_and_deal", swapped)
            for screen, other in zip(true, screens(seed), strict=False):
                if screen.log != other.log:
                    break
                assert screen == other
                compared += 1
    assert compared > 8


def test_after_a_wrong_accusation_the_person_only_answers():
    game = PracticeGame.open(None, seed=1)
    game.act(WRONG)
    with pytest.raises(InputError, match="only answer"):
        game.act(Action("roll"))
    assert {action.kind for action in hinted_actions(game)} <= {"show"}
    assert game.state.winner not in (None, 1)


def test_a_summoned_person_asks_at_once_and_a_refused_question_does_not_make_them_stay():
    game = PracticeGame.open(None, **CHOICES)
    next(action for action in hinted_actions(game) if {"roll", "ask"} <= set(game.legal))
    elsewhere = "Hall" if game.room != "Hall" else "Study"
    with pytest.raises(InputError, match="the room that you are in"):
        game.act(Action("ask", ["Plum", "Rope", elsewhere]))
    assert "roll" in game.legal
    game.act(Action("ask", ["Plum", "Rope", game.room]))
    assert game.legal == ["accuse", "end"]


def test_an_action_that_cannot_be_saved_changes_nothing(tmp_path):
    one, other = PracticeGame.open(tmp_path / "g.json", seed=1), PracticeGame.open(tmp_path / "g.json")
    one.act(Action("roll"))
    with pytest.raises(InputError, match="another program"):
        other.act(Action("roll"))
    assert "roll" in other.legal


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer"),
        ({"actions": ["roll", "move Kitchen"]}, "g.json, $.actions[1]: Kitchen is 23 steps"),
        ({"actions": ["move"]}, "not an action"),
        ({"actions": ["fly"]}, "no action"),
        ({"practice": {"against": ["os:abort"]}}, "practice is against"),
        ({"practice": {"edition": "master-detective"}}, "not the board's"),
    ],
)
def test_a_broken_file_is_refused_and_kept(cli, tmp_path, change, cause):
    PracticeGame.open(path := tmp_path / "g.json", seed=1)
    data = json.loads(path.read_text())
    path.write_text(text := json.dumps(data | change | {"practice": data["practice"] | change.get("practice", {})}))
    ran = cli("practice", path)
    assert (ran.status, path.read_text()) == (2, text)
    assert cause in ran.err


def test_other_files_and_choices_are_refused(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not a practice game" in cli("practice", FRIDAY).err
    assert "1 to 5 opponents" in cli("practice", "--against", "basic," * 6).err
    assert "practice-1.json" in cli("practice", "--seed", 1).out
    assert "practice-1.json" in cli("practice").out
    assert "practice-2.json" in cli("practice", "--seed", 2).out
    assert "practice-2.json" in cli("practice", "--seed", 2).out
    assert "cluesat practice" in cli("solve", "practice-1.json").err
    assert "another choice of suspect" in cli("practice", "practice-1.json", "--suspect", "Plum").err
    (tmp_path / "practice-1.json").unlink()
    assert "practice-2.json" in cli("practice").out


def test_a_game_with_a_users_rule_resumes_if_it_is_chosen_again_and_stops_no_new_game(cli, tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples/my_rules.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    level = "basic(with=my_rules.py:only_card_left)"
    cli("practice", "--level", level, "--seed", 1, stdin="roll\n")
    again = cli("practice", "--level", level)
    assert (again.status, "practice-1.json" in again.out) == (0, True)
    assert "move" in PracticeGame.open("practice-1.json", level=level).legal
    (tmp_path / "my_rules.py").write_text("open('ran', 'w')")
    assert "practice-2.json" in cli("practice").out
    assert not (tmp_path / "ran").exists()


def test_the_file_has_a_line_for_every_card_shown_whether_or_not_there_was_a_choice(tmp_path):
    game = PracticeGame.open(tmp_path / "g.json", seed=3)
    game.act(WRONG)
    list(hinted_actions(game))
    shows = [line for line in json.loads((tmp_path / "g.json").read_text())["actions"] if line.startswith("show")]
    asked = [event for event in game.notebook.events if isinstance(event, cluesat.Suggestion)]
    assert len(shows) == sum(event.answers[-1].shows for event in asked)
    assert set(shows) == {"show 1", "show 2", "show 3"}


def test_the_hint_is_to_show_a_card_that_the_asker_has_seen():
    hinted = 0
    for seed in seeds(80, at_least=24):
        game = PracticeGame.open(None, seed=seed, against="basic,basic")
        game.act(WRONG)
        for _ in hinted_actions(game):
            asker = game.state.turn.player
            asked = [e for e in game.notebook.events if isinstance(e, cluesat.Suggestion) and e.by == asker]
            seen = {answer.card for event in asked for answer in event.answers} & set(game.choices)
            if len(seen) == 1:
                assert {hint_for(game).card} == seen
                hinted += 1
    assert hinted > scaled(2, at_least=0)


@pytest.mark.parametrize("line", ["move", "go", "toward"])
def test_a_move_with_no_spot_is_refused_and_a_pipe_is_told(cli, tmp_path, line):
    ran = cli("practice", tmp_path / "g.json", "--seed", 1, stdin=f"roll\n{line}\n")
    assert ran.status == 2
    assert "name a room, or a square" in ran.err


def test_an_action_with_no_spot_is_refused():
    game = PracticeGame.open(None, seed=1)
    game.act(Action("roll"))
    with pytest.raises(InputError, match="takes to="):
        game.act(Action("move"))


def test_choices_may_be_numpys_and_generators():
    game = PracticeGame.open(None, seed=np.int64(3), against=(name for name in np.array(["basic", "perfect"])))
    assert game.set_up == PracticeGame.open(None, seed=3, against="basic, perfect").set_up


@pytest.mark.parametrize("choice", [{"against": {"basic", "perfect"}}, {"seed": True}, {"edition": 3}, {"suspect": 3}])
def test_a_choice_with_no_one_meaning_is_refused_by_name(choice):
    with pytest.raises(InputError, match=f"^{next(iter(choice))} is "):
        PracticeGame.open(None, **choice)


@pytest.mark.slow
def test_a_practice_game_that_could_not_be_saved_is_not_started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(cluesat.InputError, match="this folder cannot be written"):
        cluesat.practice()
