"""A user's rule, wherever a level goes."""

import itertools
import pickle
import shutil
import sys

import pytest

import cluesat
from cluesat import Contradiction, Has, InputError, Lacks, Notebook, RuleError, RuleSet
from cluesat.apps.practice_game import PracticeGame
from examples.my_rules import only_card_left, third_card
from tests import twins
from tests.games import FRIDAY, HEADER, ROOT, marks, notes, small_game
from tests.scale import scaled, seeds

MINE = RuleSet("counting", add=[only_card_left])
SPEC = "counting(with=rules.py:only_card_left)"
SAME = "counting(with=last-of-clue)"


@pytest.fixture
def home(tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples/my_rules.py", tmp_path / "rules.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])
    return tmp_path


def test_its_marks_are_those_of_the_naive_twin_and_bear_its_name():
    named = 0
    for game in map(small_game, seeds(150)):
        notebook = Notebook(game, MINE)
        assert marks(notebook) == twins.marks_by_rules(game, twins.COUNTING | {"last-of-clue"})
        assert pickle.loads(pickle.dumps(notebook)).marks == notebook.marks
        for mark in notebook.marks:
            reason = cluesat.why(notebook, mark.card, mark.place)
            assert reason.turn == mark.turn
            if mark.rule == "only-card-left":
                named += 1
                assert reason.steps[-1].startswith("The rule only-card-left applies, so")
    assert named >= scaled(21)


def test_it_sees_each_event_as_it_comes_and_after_an_edit():
    seen = []
    watcher = cluesat.rule("watcher")(lambda notebook: seen.append((notebook.turn, notebook.events[-1:])) or [])
    notebook = notes("Bob has Green", level=RuleSet("basic", add=[watcher]))
    notebook.record("Bob has Green")
    notebook.copy().record("Cat has White")
    notebook.replace(2, "Dan has White")
    green = (Has("Bob", "Green"),)
    assert seen == [(0, ()), (1, green), (2, green), (3, (Has("Cat", "White"),)), (2, (Has("Dan", "White"),))]


def test_a_rule_may_try_things_on_a_copy_and_ask_the_solver():
    @cluesat.rule("trial")
    def trial(notebook):
        for card in notebook.candidates[0]:
            try:
                notebook.copy().record(Has("envelope", card))
            except Contradiction:
                assert not notebook.possible(Has("envelope", card))
                yield Lacks("envelope", card)

    lines = [f"{player} has one of Green, White" for player in ("Bob", "Cat")]
    assert notes(*lines, level=RuleSet("clauses", add=trial))["Green", "envelope"].rule == "trial"


def test_queries_and_odds_do_not_trust_it():
    notebook = notes("Bob has Green", "Bob has Wrench", level=RuleSet("counting", add=[third_card]))
    notebook.record("Ann asks Green, Wrench, Library; Bob shows Green")
    assert notebook["Library", "Bob"].value == "yes"
    assert not notebook.proves(Has("Bob", "Library"))
    assert cluesat.odds(notebook)["Library", "Bob"] < 1
    with pytest.raises(RuleError, match="third-card is not sound: it marked that Bob holds Library, which is false"):
        notebook.record("Cat has Library")
    with pytest.raises(Contradiction):
        notebook.record("Cat has Green")
    assert notebook.turn == 3


def raises(notebook):
    yield {}["oops"]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (raises, "failed: KeyError at test_user_rules.py, line"),
        (lambda notebook: sys.exit(), "failed: SystemExit"),
        (lambda notebook: None, "gave None"),
        (lambda notebook: Has("Bob", "Green"), "gave the Has"),
        (lambda notebook: ["Bob has Green"], "and not a Has or a Lacks"),
        (lambda notebook: [Has("Bob", "Gren")], 'cannot be made: no card "Gren"'),
        (lambda notebook: itertools.repeat(Has("Ann", "Rope")), "never settles"),
        (lambda notebook: notebook.record("Bob has Green"), "cannot change its notebook"),
        (lambda notebook: notebook.undo(), "cannot change its notebook"),
    ],
)
def test_a_rule_that_goes_wrong_is_blamed_by_name_and_changes_nothing(function, cause):
    faulty = cluesat.rule("faulty")(lambda notebook: function(notebook) if notebook.turn else [])
    notebook = notes(level=RuleSet("basic", add=[faulty]))
    before = notebook.marks
    with pytest.raises(RuleError, match=f"^the rule faulty, at event 1, .*{cause}"):
        notebook.record("Cat has White")
    assert (notebook.turn, notebook.marks) == (0, before)
    with pytest.raises(RuleError, match=f"^the rule faulty, at event 1, .*{cause}"):
        cluesat.check_rule(faulty, games=1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cluesat.rule(raises), "a rule's label is"),
        (lambda: cluesat.rule("my rule"), "a rule's label is"),
        (lambda: cluesat.rule("Full_Hand"), "is built in"),
        (lambda: cluesat.rule("mine")(lambda: []), "takes a notebook"),
        (lambda: RuleSet("basic", add=[raises]), "Put @cluesat.rule"),
        (lambda: RuleSet(MINE, add=[cluesat.rule("only-card-left")(raises)]), "two different rules"),
        (lambda: RuleSet("basic(with=rules.py)"), "Its rules are only_card_left and third_card"),
        (lambda: RuleSet("basic(with=rules.py:Has)"), "is not a rule"),
        (lambda: RuleSet("basic(with=nowhere.py:x)"), "cannot be imported"),
        (lambda: cluesat.check_rule("full-hand"), "is built in"),
        (lambda: cluesat.bench([only_card_left]), "is a rule, and not a player"),
    ],
)
def test_what_is_no_rule_is_refused(call, cause, home):
    with pytest.raises(cluesat.ClueError, match=cause):
        call()


def test_a_spec_names_it_by_its_file_and_sees_an_edit(home, cli):
    assert (str(RuleSet(SPEC)), RuleSet(SPEC).labels[-1]) == (SPEC, "only-card-left")
    assert RuleSet(SPEC, without=["only-card-left"]) == RuleSet("counting") != RuleSet(SPEC)
    (home / "game.clue").write_text(HEADER + "Bob asks Plum, Rope, Kitchen; Cat shows")
    assert "The rule only-card-left applies" in cli("why", "game.clue", "Kitchen", "Cat", "--level", SPEC).out
    assert cli("solve", "game.clue", "--level", SPEC).status == 0
    (home / "rules.py").write_text((home / "rules.py").read_text().replace("only-card-left", "renamed"))
    assert cluesat.load(FRIDAY, SPEC).rules.labels[-1] == "renamed"


@pytest.mark.parametrize("mine", [SPEC, MINE], ids=["spec", "object"])
@pytest.mark.slow
def test_in_bench_it_plays_and_reads_as_its_built_in_twin_and_its_folder_opens_without_it(mine, home):
    results = cluesat.bench([mine, SAME], games=6, jobs=2, inference_levels=[mine, SAME], out="run")
    own, built_in = results.inference.levels
    assert results.rows[0].mean_turns == results.rows[1].mean_turns
    assert (own.marks_by_turn, own.rules["only-card-left"] > 0) == (built_in.marks_by_turn, True)
    (home / "rules.py").write_text("raise SystemExit")
    assert cluesat.load_results("run").table("markdown") == results.table("markdown")


@pytest.mark.slow
def test_an_ablation_takes_it_out_too(home):
    results = cluesat.bench(MINE, games=2, jobs=1, ablate=True, inference_levels=MINE)
    assert results.rows[-1].player == "counting"
    assert results.table("markdown").count("| only-card-left ") >= 2


def test_an_unsound_rule_stops_a_study(home):
    with pytest.raises(RuleError, match="third-card is not sound"):
        cluesat.bench("basic", games=20, jobs=1, inference_levels="counting(with=rules.py:third_card)")


@pytest.mark.slow
def test_the_explorer_offers_it_and_imports_nothing_on_a_commands_word(home):
    explorer = cluesat.explore(cluesat.load(FRIDAY, MINE))
    assert explorer.notebook.rules == MINE
    (refusal,) = explorer._app.take(f"why {SPEC} 1 0").parts
    assert "is on offer" in refusal.message


def test_a_practice_file_does_not_run_it_unless_it_is_chosen_again(home):
    PracticeGame.open("game.json", level=SPEC, seed=1)
    assert PracticeGame.open("game.json", level=SPEC).notebook.rules == RuleSet(SPEC)
    assert PracticeGame.open(None, level=MINE).notebook.rules == MINE
    (home / "rules.py").write_text("open('ran', 'w')")
    for choices in ({}, {"level": "basic"}):
        with pytest.raises(InputError, match="choose it again"):
            PracticeGame.open("game.json", **choices)
    with pytest.raises(InputError, match="only your own notebook"):
        PracticeGame.open(None, against=[SPEC])
    assert not (home / "ran").exists()


def test_the_checker_refutes_the_guides_tip_in_a_small_position():
    check = cluesat.check_rule(third_card)
    found = check.counterexample
    game = found.notebook.game
    assert not check.sound
    assert 1 <= len(game.events) <= 4
    assert all(twins.true_of(event, found.deal) for event in game.events)
    assert {card for card, place in found.deal.items() if place == game.me} == set(game.hand)
    assert found.deal[found.card] != found.place
    assert found.notebook[found.card, found.place].rule == "third-card"
    assert "But this deal fits too" in str(check)


@pytest.mark.slow
def test_the_checker_counts_what_a_sound_rule_gains_and_what_is_still_missed():
    check = cluesat.check_rule(only_card_left, games=4)
    nothing = cluesat.check_rule(only_card_left, "clauses", games=4)
    everything = cluesat.rule("all")(
        lambda notebook: [Lacks(m.place, m.card) for m in Notebook(notebook.game).marks if m.value == "no"]
    )
    whole = cluesat.check_rule(everything, games=4)
    assert (check.sound, nothing.sound, whole.sound) == (True, True, True)
    assert (nothing.marks_gained, nothing.marks_made, whole.marks_missed) == (0, 0, 0)
    assert check.marks_gained > 0 < check.marks_missed
    assert check.marks_gained + check.marks_missed == whole.marks_gained
    assert "no new mark at all" in str(nothing)


def test_what_it_prints_stays_out_of_the_json(home, cli):
    (home / "loud.py").write_text(
        "import cluesat\nprint('hello')\nloud = cluesat.rule('loud')(lambda nb: print(nb.turn) or [])"
    )
    ran = cli("solve", FRIDAY, "--level", "basic(with=loud.py)", "--json")
    assert (ran.json["level"], "hello" in ran.err) == ("basic(with=loud.py)", True)
