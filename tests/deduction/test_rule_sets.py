import pickle
from random import Random

import pytest

import cluesat
from cluesat import InputError, Notebook, RuleSet
from tests import twins
from tests.games import FRIDAY, LEVELS, marks, small_game
from tests.scale import seeds

BASIC = RuleSet("basic").labels
HARDER = RuleSet("clauses").labels[len(BASIC) :]


def test_a_level_is_its_rules_however_it_is_put_together():
    counting = RuleSet("basic", add=["last-cards", "full-hand"])
    assert counting == RuleSet("counting") == cluesat.load(FRIDAY, "counting").rules != RuleSet("basic")
    assert (str(counting), counting.level) == ("basic(with=full-hand+last-cards)", "counting")
    for seed in seeds(100):
        game = small_game(seed)
        assert marks(Notebook(game, counting)) == twins.marks_by_rules(game, "counting")


def test_any_set_makes_true_marks_by_its_own_rules_alone_and_explains_them():
    used = set()
    for seed in seeds(250, 100):
        random, game = Random(seed), small_game(seed)
        rules = RuleSet("clauses", without=random.sample([*BASIC[1:], *HARDER], 3))
        notebook = Notebook(game, rules)
        assert marks(notebook).items() <= twins.marks_by_rules(game, "clauses").items()
        assert {mark.rule for mark in notebook.marks} <= set(rules.labels)
        used |= {mark.rule for mark in notebook.marks}
        for mark in notebook.marks[-1:]:
            assert mark.card in cluesat.why(notebook, mark.card, mark.place).steps[-1]
    assert used == {*BASIC, *HARDER}


def test_any_set_knows_exactly_what_its_rules_give():
    for seed in [110, *seeds(400)]:
        random, game = Random(seed), small_game(seed)
        without = {*random.sample([*BASIC[1:], *HARDER], 1 + seed % 3), *(["search"] if seed % 4 else [])}
        if "full-hand" in without:  # Alone, clues-fill-hand would depend on when the hand's last tick came.
            without.add("clues-fill-hand")
        rules = RuleSet(without=without)
        assert marks(Notebook(game, rules)) == twins.marks_by_rules(game, set(rules.labels[1:])), (seed, rules)


def test_a_clue_with_one_card_left_still_helps_to_fill_a_hand():
    notebook = Notebook.new({"Ann": 16, "Bob": 2}, level="clauses(without=last-of-clue)")
    for line in ("Bob has one of Rope, Hall", "Bob lacks Hall", "Bob has one of Plum, Green"):
        notebook.record(line)
    assert (notebook["Rope", "Bob"].value, notebook["Study", "Bob"].rule) == ("unknown", "clues-fill-hand")


def test_search_without_the_rules_of_basic_goes_on_from_a_copy_and_has_reasons():
    for seed in seeds(60):
        game = small_game(seed)
        notebook = Notebook(game, RuleSet(without=Random(seed).sample(BASIC[1:], 2)))
        twin = notebook.at(notebook.turn // 2)
        for event in game.events[twin.turn :]:
            twin.record(event)
        assert marks(twin) == marks(notebook)
        for mark in notebook.marks[-1:]:
            assert mark.card in cluesat.why(notebook, mark.card, mark.place).steps[-1]


@pytest.mark.slow
def test_a_spec_names_a_level_wherever_one_is_taken(cli):
    spec = "counting(with=last-of-clue,without=full-hand)"
    typed = " Counting( WITHOUT = full_hand , with='last-of-clue' ) "
    rules = RuleSet("counting", ["last-of-clue"], ["full-hand"])
    assert str(RuleSet(typed)) == str(RuleSet(rules)) == spec
    assert cluesat.load(FRIDAY, typed).rules == cluesat.State.new().notebook(1, typed).rules == rules
    assert cli("solve", FRIDAY, "--level", typed, "--json").json["level"] == spec
    explorer = cluesat.explore(cluesat.load(FRIDAY, typed))
    assert (explorer.level, explorer.notebook.marks) == (spec, cluesat.load(FRIDAY, rules).marks)
    explorer.level = "basic(without=one-place)"
    assert list(explorer._position["levels"]) == [*LEVELS, spec, "basic(without=one-place)"]


def test_search_makes_up_for_any_harder_rule():
    for seed in seeds(150):
        game = small_game(seed)
        notebook = Notebook(game, RuleSet("perfect", without=Random(seed).sample(HARDER, 1 + seed % 5)))
        assert marks(notebook) == twins.agreed_marks(game, twins.fitting_deals(game))
        for mark in notebook.marks[-1:]:
            assert mark.card in cluesat.why(notebook, mark.card, mark.place).steps[-1]


def test_a_copy_keeps_the_rules():
    notebook = cluesat.load(FRIDAY, RuleSet("clauses", without="last-place"))
    for twin in (notebook.at(9), pickle.loads(pickle.dumps(notebook))):
        assert (twin.rules, twin.marks) == (notebook.rules, notebook.marks)
    assert "clauses(without=last-place)" in notebook._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"without": ["full-hnad"]}, "Did you mean full-hand"),
        ({"without": ["seen"]}, "seen cannot be taken out"),
        ({"add": ["full-hand"], "without": ["full-hand"]}, "both added and taken out"),
        ({"level": "psychic"}, "no level"),
    ],
)
def test_a_set_that_cannot_work_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        RuleSet(**arguments)


@pytest.mark.parametrize("level", LEVELS)
def test_the_view_has_the_notebooks_marks_and_stays_as_it_was(level):
    notebook = cluesat.load(FRIDAY, level)
    view, before = notebook.view, marks(notebook)
    notebook.record("Dan has White")
    assert dict.fromkeys(view.names(view.yes), "yes") | dict.fromkeys(view.names(view.no), "no") == before
    assert view.names(view.row("rope") & view.column("Ann") & view.yes) == [("Rope", "Ann")]
    assert view.row("Mustard") & view.column("Cat") == 1 << (2 * 21 + 1)
    assert view.unknown_after == tuple(notebook.at(event).view.unknown for event in range(10))
    with pytest.raises(AttributeError):
        view.yes = 0


def test_a_view_alone_tells_which_deals_fit():
    for seed in seeds(60):
        game = small_game(seed)
        view = Notebook(game, "clauses").view
        fitting = twins.fitting_deals(game)
        for where in twins.fitting_deals(Notebook(game).at(0).game)[::7]:
            cells = sum(view.row(card) & view.column(place) for card, place in where.items())
            fits = cells & view.yes == view.yes and not cells & view.no and all(cells & need for need in view.needs)
            assert fits == (where in fitting)
