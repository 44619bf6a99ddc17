import json
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random

import pytest

import cluesat
from cluesat import Notebook
from cluesat.deduction import backbone
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Condition, game_facts
from cluesat.deduction.grid import settled
from cluesat.deduction.layout import layout_of
from cluesat.deduction.matching import search
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.deduction.rules import disjoint_clues
from cluesat.model.cards import singles
from tests import twins
from tests.games import LEVELS, POSITIONS, SIZED, marks, notes, only, position, simulated, small_game, true_places
from tests.scale import scaled, seeds


@pytest.mark.parametrize("case", POSITIONS, ids=lambda case: case["name"])
def test_known_positions(case):
    signs = {"yes": "+", "no": "-", "unknown": "."}
    for level, grid in case["expect"]["grids"].items():
        notebook = cluesat.loads(json.dumps(case["game"]), level)
        assert {card: "".join(signs[notebook[card, p].value] for p in notebook.places) for card in grid} == grid


def test_perfect_equals_brute_force_on_small_decks():
    refused = beyond_rules = 0
    for seed in seeds(400):
        game = small_game(seed, lies=0.3 * (seed % 2))
        if deals := twins.fitting_deals(game):
            assert marks(Notebook(game)) == twins.agreed_marks(game, deals), seed
            beyond_rules += marks(Notebook(game)) != marks(Notebook(game, "clauses"))
        else:
            refused += 1
            with pytest.raises(cluesat.Contradiction):
                Notebook(game)
    assert refused >= scaled(21)
    assert beyond_rules >= scaled(21)


def test_matching_alone_decides_every_cell():
    for seed in seeds(150):
        game = small_game(seed)
        layout, deals = layout_of(game.table), twins.fitting_deals(game)
        grid = settled(layout, game_facts(game, layout), CLAUSES.functions)
        for cell in singles(grid.unknown):
            found = next(filter(None, search(grid, Condition(True, cell))), 0)
            (card, place), *_ = layout.names(cell)
            possible = [where for where in deals if where[card] == place]
            assert dict(layout.names(found)) in possible if found else not possible


def test_a_solver_out_of_budget_never_makes_a_mark(monkeypatch):
    games = [simulated(seed, 6).seen_by(None) for seed in seeds(6)]
    expected = [marks(Notebook(game)) for game in games]
    monkeypatch.setattr(backbone, "FIRST_CONFLICT_BUDGET", 1)
    monkeypatch.setattr(backbone, "CONFLICTS_A_BRANCH", 1)
    assert [marks(Notebook(game)) for game in games] == expected


@pytest.mark.parametrize("level", LEVELS[:3])
def test_each_lower_level_knows_exactly_what_its_rules_give(level):
    games = [small_game(seed) for seed in seeds(600)]
    for seed in seeds(40):
        game = simulated(seed, 3 + seed % 4, "basic").seen_by([None, "P2", "P3"][seed % 3])
        unsized = replace(game.table, sizes=(None,) * len(game.table.players))
        games.append(replace(only(game, range(1, len(game.events))), table=unsized if seed % 2 else game.table))
    for game in games:
        assert marks(Notebook(game, level)) == twins.marks_by_rules(game, level)


@pytest.mark.parametrize("players", [2, 3, 4, 6, 10])
def test_marks_are_true_and_each_level_includes_the_one_below(players):
    for seed in seeds(6):
        history = simulated(seed, players, "basic", "master-detective" if seed == 0 else "classic")
        truth, game = true_places(history), history.seen_by([None, "P2"][seed % 2])
        notebooks = [Notebook(game, level) for level in LEVELS]
        assert all((truth[card] == place) == (value == "yes") for (card, place), value in marks(notebooks[-1]).items())
        for turn in range(0, len(game.events), 3):
            for lower, higher in pairwise(notebooks):
                assert marks(lower.at(turn)).items() <= marks(higher.at(turn)).items()


def test_event_by_event_equals_all_at_once():
    for seed in seeds(30):
        game = simulated(seed, 3 + seed % 4).seen_by("P1")
        game = only(game, range(1, len(game.events)))
        layout = layout_of(game.table)
        at_once = settled(layout, game_facts(game, layout), [*CLAUSES.functions, backbone.Backbone(layout).rule])
        view = Notebook(game).view
        assert (view.yes, view.no) == (at_once.yes, at_once.no)


NEEDS = {
    "one-place": ("basic", "Green", "Cat", "no", ["Bob has Green"]),
    "last-place": ("basic", "Green", "envelope", "yes", ["Bob lacks Green", "Cat lacks Green", "Dan lacks Green"]),
    "one-answer": ("basic", "White", "envelope", "no", ["envelope has Green"]),
    "last-answer": ("basic", "Wrench", "envelope", "yes", ["Bob has Pipe", "Cat has Revolver", "Dan has Candle"]),
    "full-hand": ("counting", "Green", "Dan", "no", [f"Dan has {c}" for c in ("White", "Pipe", "Lounge", "Kitchen")]),
    "last-cards": (
        "counting", "Green", "Dan", "yes",
        [f"Cat asks {c}; Dan passes" for c in ("wh cand kit", "sc pipe ball", "mu rev con", "pe rope din", "pl kn bi")],
    ),
    "last-of-clue": ("clauses", "Lounge", "Dan", "yes", ["cat plum rope lounge dan"]),
    "wrong-accusation": (
        "clauses", "Lounge", "envelope", "no",
        ["envelope has Green", "envelope has Wrench", "Bob accuses Green, Wrench, Lounge; wrong"],
    ),
    "clues-fill-hand": (
        "clauses", "Library", "Dan", "no",
        ["Dan has White", "Dan has Pipe", "cat gr wr kit dan", "cat mu rev lou dan"],
    ),
    "search": ("perfect", "Green", "envelope", "no", [f"{p} has one of Green, White" for p in ("Bob", "Cat")]),
}  # fmt: skip


@pytest.mark.parametrize("rule", NEEDS)
def test_each_rule_has_a_position_that_needs_it(rule):
    level, card, place, value, lines = NEEDS[rule]
    mark = notes(*lines, level=level, header=SIZED)[card, place]
    assert (mark.value, mark.rule, mark.level, mark.turn, mark.seen) == (
        value,
        rule,
        level,
        len(lines),
        False,
    )
    assert mark.premises
    if level != "basic":
        assert notes(*lines, level=LEVELS[LEVELS.index(level) - 1])[card, place].value == "unknown"


def test_a_refutation_by_a_known_holder_says_nothing_of_the_third_card():
    notebook = notes("Cat has Mustard", "Cat has Wrench", "Bob asks Mustard, Wrench, Library; Cat shows")
    assert notebook["Library", "Cat"].value == "unknown"
    assert notebook.clues == []


def test_an_unanswered_suggestion_does_not_name_the_envelope():
    notebook = notes("Bob asks Green, Wrench, Library; nobody shows")
    assert {notebook["Green", place].value for place in ("Bob", "envelope")} == {"unknown"}


def test_sizes_that_must_add_up_narrow_an_unknown_hand():
    header = "players: Ann, Bob, Cat, Dan\nhands: 5, 4, ?, ?\n"
    four = [f"Dan has {card}" for card in ("White", "Pipe", "Lounge", "Kitchen")]
    five = [f"Cat has {card}" for card in ("Green", "Rope", "Hall", "Study", "Library")]
    assert notes(*four, level="counting", header=header)["Plum", "Dan"].value == "unknown"
    assert notes(*four, *five, level="counting", header=header)["Plum", "Dan"].value == "no"


def test_a_pigeonhole_takes_few_solver_calls():
    notebook = position("30-cards-pigeonhole")
    engine = Engine(notebook.view.layout, notebook.rules)
    for facts in game_facts(notebook.game, engine.layout):
        engine.add(facts)
    assert notebook["Guest B", "P3"].value == "no"
    assert engine.backbone.sat_calls < 200


def test_disjoint_clues_are_found_whenever_there_are_any():
    for seed in seeds(400):
        random = Random(seed)
        cells, count = random.randint(6, 12), random.randint(1, 5)
        clues = tuple({sum(1 << c for c in random.sample(range(cells), random.randint(2, 3))) for _ in range(9)})
        everything = (1 << cells) - 1
        wanted = [
            set(some)
            for some in combinations(clues, count)
            if sum(some).bit_count() == sum(map(int.bit_count, some)) and sum(some) != everything
        ]
        found = disjoint_clues(clues, count, everything)
        assert set(found) in wanted if found else not wanted
