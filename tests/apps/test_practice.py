import json

import pytest

import cluesat
from cluesat.apps.practice.game import Practice
from cluesat.errors import InputError
from cluesat.game.chance import Deal
from cluesat.players import referee
from tests.games import FRIDAY, hinted_actions

CHOICES = {"seed": 5, "suspect": "Green"}


def test_a_game_resumes_after_any_action_and_goes_on_the_same(tmp_path):
    choices = CHOICES | {"against": "smart-exact,basic"}
    game, saved = Practice.open(tmp_path / "a.json", **choices), []
    for _ in hinted_actions(game):
        resumed = Practice.open(tmp_path / "a.json")
        assert (resumed.story, resumed.legal) == (game.story, game.legal)
        saved.append((tmp_path / "a.json").read_text())
    (tmp_path / "b.json").write_text(saved[len(saved) // 2])
    list(hinted_actions(resumed := Practice.open(tmp_path / "b.json")))
    assert resumed.story == game.story


def test_a_whole_game_in_the_terminal_ends_in_a_review(cli, tmp_path):
    game = Practice.open(None, **CHOICES)
    typed = {"move": "go"}
    lines = [
        f"{typed.get(kind, kind)} {' '.join(what[: 2 if kind == 'ask' else 3])}" + "\nyes" * (kind == "accuse")
        for kind, what in hinted_actions(game)
    ]
    script = ["end", "accuse plum rope hall", "no", "hint", "help", "notes", "why plum", *lines]
    ran = cli("practice", tmp_path / "g.json", "--seed", 5, "--suspect", "gr", stdin="\n".join(script) + "\n")
    assert (ran.status, ran.err) == (0, "a player may not pass: roll the dice\n")
    assert Practice.open(tmp_path / "g.json").story == game.story
    assert max(map(len, ran.out.splitlines())) <= 80
    assert ", ".join(game.review().history.deal.envelope) in ran.out.partition("The true deal")[2]


def test_the_review_finds_the_first_turn_with_a_proof_and_the_best_questions():
    proved = 0
    for seed in range(3):
        list(hinted_actions(game := Practice.open(None, seed=seed, against="basic,basic", level="basic")))
        review = game.review()
        whole = cluesat.Notebook(game.notebook.game)
        first = next((turn for turn in range(whole.turn + 1) if whole.at(turn).solution), None)
        assert (review.notebook.turn if review.proof else None) == first
        proved += first is not None
        for turn, _, own, best in review.questions:
            assert own.cards == whole.events[turn - 1].cards
            assert best.cards[2] == own.cards[2]
            assert best.bits_left <= own.bits_left + 1e-9
    assert proved


def test_nothing_on_show_depends_on_hidden_cards(monkeypatch):
    """Two deals that differ only in what the person has not seen give the same screen."""
    deal, compared = referee.shuffle_and_deal, 0

    def swapped(table, random):
        envelope, (mine, (one, *rest), (other, *more)) = deal(table, random)
        return Deal(envelope, (mine, (other, *rest), (one, *more)))

    def screens(seed):
        widget = cluesat.practice(seed=seed, against="basic,basic")
        with pytest.raises(InputError):
            widget._game.review()
        for _ in hinted_actions(widget._game):
            screen = widget._drawn()
            yield screen.pop("log"), screen
            for event in widget.notebook.events:
                assert all(a.card is None or "Scarlett" in (a.player, event.by) for a in event.answers)

    for seed in range(4):
        true = list(screens(seed))
        with monkeypatch.context() as patch:
            patch.setattr(referee, "shuffle_and_deal", swapped)
            for (log, screen), (other_log, other) in zip(true, screens(seed), strict=False):
                if log != other_log:
                    break
                assert screen == other
                compared += 1
    assert compared > 8


def test_after_a_wrong_accusation_the_person_only_answers():
    game = Practice.open(None, seed=1)
    game.act("accuse", "Plum", "Rope", "Hall")
    with pytest.raises(InputError, match="only answer"):
        game.act("roll")
    assert {kind for kind, _ in hinted_actions(game)} <= {"show"}
    assert game.scene.winner not in (None, "Scarlett")


def test_an_action_that_cannot_be_saved_changes_nothing(tmp_path):
    one, other = Practice.open(tmp_path / "g.json", seed=1), Practice.open(tmp_path / "g.json")
    one.act("roll")
    with pytest.raises(InputError, match="another program"):
        other.act("roll")
    assert "roll" in other.legal


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"actions": ["roll", "move Kitchen"]}, "g.json, $.actions[1]: Kitchen is 23 steps"),
        ({"actions": ["move"]}, "not an action"),
        ({"actions": ["fly"]}, "no action"),
        ({"practice": {"against": ["os:abort"]}}, "practice is against"),
        ({"practice": {"edition": "master-detective"}}, "not the board's"),
    ],
)
def test_a_broken_file_is_refused_and_kept(cli, tmp_path, change, cause):
    Practice.open(path := tmp_path / "g.json", seed=1)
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


def test_the_file_has_a_line_for_every_card_shown_whether_or_not_there_was_a_choice(tmp_path):
    game = Practice.open(tmp_path / "g.json", seed=3)
    game.act("accuse", "Plum", "Rope", "Hall")
    hints = [game.card_to_show() in game.scene.choices for _ in hinted_actions(game)]
    shows = [line for line in json.loads((tmp_path / "g.json").read_text())["actions"] if line.startswith("show")]
    asked = [event for event in game.notebook.events if isinstance(event, cluesat.Suggestion)]
    assert len(shows) == sum(event.answers[-1].shows for event in asked)
    assert set(shows) == {"show 1", "show 2", "show 3"}
    assert all(hints)
