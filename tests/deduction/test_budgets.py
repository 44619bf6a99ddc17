"""Long and hard games: the same marks for less work, and a refusal in place of a wrong or missing one."""

import sys
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import cluesat
from cluesat import Accusation, Deck, Notebook, OneOf
from cluesat.deduction import contradictions, grid, rules
from cluesat.deduction.contradictions import check_fits
from cluesat.deduction.dimacs import write_dimacs
from cluesat.deduction.grid import Grid
from cluesat.deduction.solver import USUAL_SAT, Solver
from cluesat.model import limits
from cluesat.model.limits import TooHard, one_budget
from tests import twins
from tests.games import FRIDAY, marks, notes, only, small_game
from tests.scale import scaled, seeds

LARGE = Deck(*(tuple(f"{kind}{n:02}" for n in range(size)) for kind, size in (("S", 21), ("W", 21), ("R", 22))))
TEN = [f"P{letter}" for letter in "abcdefghij"]


def allow(monkeypatch, most, least=0):
    monkeypatch.setattr(limits, "MOST_STEPS", most)
    monkeypatch.setattr(limits, "LEAST_STEPS", least)


def accusing(trios):
    game = Notebook.new(TEN, edition=LARGE).game
    return replace(game, events=tuple(Accusation("Pa", trio, False) for trio in trios))


def clued(seed):
    """A classic game of many clues, which are true of one deal and mostly stay open."""
    random = Random(seed)
    game = Notebook.new(TEN[: random.randint(3, 6)]).game
    game = replace(game, table=replace(game.table, sizes=(None,) * len(game.table.players)))
    deck, players = game.table.deck, game.table.players
    dealt = [card for cards in deck.categories for card in random.sample(cards, len(cards) - 1)]
    random.shuffle(dealt)
    events = []
    for _ in range(120):
        seat = random.randrange(len(players))
        hand = dealt[seat :: len(players)]
        held = random.sample(hand[: 2 + seed % 5], random.choice([1, 2]))
        events.append(OneOf(players[seat], tuple({*held, *random.sample(deck.cards, random.randint(1, 2 + seed % 4))})))
        if random.random() < 0.15:
            events.append(cluesat.Lacks(players[seat], random.choice([c for c in deck.cards if c not in hand])))
    return replace(game, events=tuple(events))


@pytest.mark.slow
def test_every_wrong_accusation_but_one_names_the_envelope_on_a_fifth_of_the_budget(monkeypatch):
    allow(monkeypatch, limits.MOST_STEPS / 5)
    trios = list(product(*LARGE.categories))
    Random(0).shuffle(trios)
    notebook = Notebook(accusing(trios[1:]))
    assert notebook.solution == trios[0]
    for card, *_ in trios[:50]:
        last = max(number for number, trio in enumerate(trios) if card in trio)
        assert card in trios[0] or notebook[card, "envelope"].turn == last


@pytest.mark.slow
def test_each_recorded_event_has_a_budget_of_its_own(monkeypatch):
    game = accusing(Random(0).sample(list(product(*LARGE.categories)), 3000))
    allow(monkeypatch, 40_000)
    with pytest.raises(TooHard):
        Notebook(game)
    notebook = Notebook(only(game, []))
    for event in game.events:
        notebook.record(event)
    assert notebook.game == game


@pytest.mark.parametrize("many", [0, 10])
def test_the_short_cuts_for_many_clues_change_no_step(monkeypatch, many):
    games = [clued(seed) for seed in seeds(30, 8)]
    for module in (grid, rules):
        monkeypatch.setattr(module, "MANY_CLUES", many)
    quick = [Notebook(game, "clauses").marks for game in games]
    settle = Grid.settle
    monkeypatch.setattr(rules, "MANY_CLUES", 10_000)
    monkeypatch.setattr(Grid, "settle", lambda grid, rules: settle(grid, list(rules)))  # New rules check everything.
    assert quick == [Notebook(game, "clauses").marks for game in games]
    assert sum(mark.rule == "clues-fill-hand" for found in quick for mark in found) > scaled(20)


def test_out_of_budget_a_notebook_is_refused_or_perfect_and_stays_as_it_was(monkeypatch):
    refused = 0
    for seed in seeds(150):
        game = small_game(seed)
        notebook = Notebook(only(game, []))
        for event in game.events:
            before = notebook.game, notebook.marks
            with monkeypatch.context() as patch:
                allow(patch, seed)
                try:
                    notebook.record(event)
                    continue
                except TooHard:
                    refused += 1
            assert (notebook.game, notebook.marks) == before
            notebook.record(event)
        assert marks(notebook) == twins.agreed_marks(game, twins.fitting_deals(game))
    assert refused > scaled(50, 3)


def test_a_refusal_names_a_level_that_answers(monkeypatch, cli):
    expected = cli("solve", FRIDAY, "--level", "counting", "--json").json
    allow(monkeypatch, 10)
    refusal = cli("solve", FRIDAY)
    assert refusal.status != 0
    assert "Choose level clauses or counting" in refusal.err
    assert cli("solve", FRIDAY, "--level", "counting", "--json").json == expected


def test_a_check_that_is_out_of_budget_says_so(monkeypatch):
    game = cluesat.load(FRIDAY).game
    assert check_fits(game)
    allow(monkeypatch, 10)
    assert not check_fits(game)


def test_the_tasks_of_one_command_share_a_budget(monkeypatch):
    with one_budget() as budget:
        cluesat.load(FRIDAY)
    allow(monkeypatch, 1.5 * (limits.MOST_STEPS - budget.left))
    with one_budget():
        cluesat.load(FRIDAY)
        with pytest.raises(TooHard):
            cluesat.load(FRIDAY)
    cluesat.load(FRIDAY)


def test_a_diagnosis_that_is_cut_short_claims_only_what_is_true(monkeypatch):
    cut = 0
    for seed in seeds(100, 20):
        game = small_game(seed, lies=0.5)
        if twins.fitting_deals(game):
            continue
        allow(monkeypatch, 400 + 4 * seed, least=200)
        try:
            check_fits(game)
        except cluesat.Contradiction as raised:
            error = raised
        else:
            continue
        numbers = range(1, len(game.events) + 1)
        assert not twins.fitting_deals(only(game, error.events))
        assert all(twins.fitting_deals(only(game, [n for n in numbers if n != cure])) for cure in error.cures)
        if "would take too long" in str(error):
            cut += 1
            assert "No single event" not in str(error)
    assert cut >= scaled(6)


@pytest.mark.parametrize("huge", [100, 1000])
def test_a_long_list_of_events_at_odds_is_cut_in_the_message_only(monkeypatch, huge):
    monkeypatch.setattr(contradictions, "HUGE_CORE", huge)
    trios = list(product(*notes().candidates))
    with pytest.raises(cluesat.Contradiction) as raised:
        notes(*(f"Bob accuses {', '.join(trio)}; wrong" for trio in trios))
    assert raised.value.events == list(range(1, len(trios) + 1))
    assert f"and {len(trios) - 30} events between" in str(raised.value)
    assert len(str(raised.value).splitlines()) < 40


def test_a_contradiction_shows_control_characters(tmp_path):
    path = tmp_path / "a\x1b[2J.clue"
    path.write_text('players: "A\\u001b[2J", Bob\n"A\\u001b[2J" has Rope\nBob has Rope\n')
    with pytest.raises(cluesat.Contradiction) as raised:
        cluesat.load(path)
    assert "\x1b" not in str(raised.value)


def test_the_formula_asks_for_a_projected_count():
    assert write_dimacs(notes().game).splitlines()[0] == "c t pmc"


def test_freeing_a_solver_runs_no_python_in_which_an_interrupt_could_be_lost():
    solvers = [Solver(notes().view.layout, limits.allowance(), USUAL_SAT)]
    calls = []
    sys.setprofile(lambda frame, kind, _: calls.append(frame.f_code.co_name) if kind == "call" else None)
    try:
        solvers.clear()
    finally:
        sys.setprofile(None)
    assert calls == []
