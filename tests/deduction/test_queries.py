"""Queries against brute force."""

import pickle
from dataclasses import replace
from functools import reduce
from operator import and_, or_
from random import Random

import pytest

import cluesat
from cluesat import Contradiction, Deck, Has, InputError, Lacks, Notebook, OneOf
from cluesat.deduction import backbone
from cluesat.model.play import players_gone
from cluesat.notation.checks import Scene, scene_of
from cluesat.notation.lines import write_query
from cluesat.notation.names import names_of
from cluesat.notation.speech import read_query
from tests import twins
from tests.games import (
    FRIDAY,
    LEVELS,
    large_deck,
    notes,
    only,
    random_claim,
    simulated,
    small_game,
)
from tests.scale import scaled, seeds


def positions(some_seeds):
    """A game, its fitting deals, and some claims. Half are about deals that the events rule out."""
    for seed in some_seeds:
        game = small_game(seed)
        random = Random(seed)
        deals = twins.fitting_deals(game)
        others = twins.fitting_deals(replace(game, events=game.events[: len(game.events) // 2]))
        yield game, deals, [random_claim(game.table, random.choice([deals, others]), random) for _ in range(6)]


@pytest.mark.parametrize(
    "level", [*LEVELS, "perfect(solver=cadical195,encoding=totalizer)", "perfect(without=one-place)"]
)
def test_possible_proves_and_witness_are_those_of_brute_force(level):
    answers = set()
    for game, deals, claims in positions(seeds(20, 4)):
        notebook = Notebook(game, level)
        before = notebook.marks
        for claim in claims:
            meeting = [deal for deal in deals if twins.holds_in(claim, deal, game)]
            answer = notebook.possible(claim), notebook.proves(claim)
            assert answer == (bool(meeting), len(meeting) == len(deals))
            assert notebook.witness(claim) in (meeting or [None])
            answers.add(answer)
        assert notebook.marks == before
    assert len(answers) == 3


@pytest.mark.parametrize("claim", [Has("Bob", "Plum"), Lacks("Bob", "Plum"), OneOf("Bob", ["Plum", "Hall"])])
def test_pythons_and_cannot_drop_half_of_a_claim(claim):
    with pytest.raises(TypeError, match="Join with &"):
        cluesat.load(FRIDAY).proves(claim and Has("Dan", "Mustard"))


def test_a_turn_is_true_so_that_it_can_be_told_from_none():
    assert cluesat.Suggestion("Bob", ("Plum", "Rope", "Hall"))
    assert cluesat.Accusation("Bob", ("Plum", "Rope", "Hall"), False)


def test_the_matching_search_alone_gives_the_same_answers(monkeypatch):
    monkeypatch.setattr(backbone.Solver, "deal_with", lambda *arguments: None)
    monkeypatch.setattr(backbone.Solver, "conflicts_within", lambda *arguments: 1000)
    for game, deals, claims in positions(range(40, 40 + scaled(40))):
        for claim in claims:
            meeting = [deal for deal in deals if twins.holds_in(claim, deal, game)]
            assert Notebook(game).at(len(game.events)).witness(claim) in (meeting or [None])


@pytest.mark.parametrize("few_parts", [0, 1000], ids=["listed", "layered"])
def test_chances_are_those_of_brute_force(few_parts, monkeypatch):
    monkeypatch.setattr("cluesat.counting.odds.FEW_PARTS", few_parts)
    for game, deals, claims in positions(range(80, 80 + scaled(20))):
        odds = cluesat.odds(Notebook(game))
        for claim, given in zip(claims, [None, *claims], strict=False):
            among = [deal for deal in deals if given is None or twins.holds_in(given, deal, game)]
            if not among:
                with pytest.raises(InputError, match="what is given is impossible"):
                    odds.chance(claim, given)
                continue
            share = sum(twins.holds_in(claim, deal, game) for deal in among) / len(among)
            assert odds.chance(claim, given) == (share if share in (0, 1) else pytest.approx(share, rel=1e-12))


def test_the_chance_of_the_rest_of_a_game_is_the_share_of_deals_that_it_leaves():
    notebook = Notebook(simulated(5, players=6).seen_by(None)).at(18)
    rest = reduce(and_, notebook.events[2:])
    early = cluesat.odds(notebook.at(2))
    late = cluesat.odds(notebook)
    assert early.chance(rest) == pytest.approx(late.deals / early.deals, rel=1e-9)
    assert early.chance(Has("P2", "Hall"), given=rest) == pytest.approx(late["Hall", "P2"])


def test_where_the_odds_are_estimates_so_is_a_chance(monkeypatch):
    notebook = cluesat.load(FRIDAY).at(4)
    claim, given = "envelope has Green or Bob has Kitchen", "not Cat has Green"
    exact = cluesat.odds(notebook).chance(claim, given)
    monkeypatch.setattr("cluesat.counting.counter.LAYER_STEPS", 0)
    odds = cluesat.odds(notebook)
    assert not odds.exact
    assert odds.chance(claim, given) == pytest.approx(exact, abs=0.02)
    assert (odds.chance("Bob has Rope"), odds.chance("Ann has Rope")) == (0, 1)


@pytest.mark.parametrize("level", ["basic", "perfect"])
def test_queries_between_events_change_no_later_mark(level, monkeypatch):
    monkeypatch.setattr(backbone, "MOST_IDLE_VARIABLES", 30)
    for seed in seeds(4):
        game = simulated(seed, players=3 + seed).seen_by("P1")
        random = Random(seed)
        deals = cluesat.odds(Notebook(replace(game, events=()))).draw(20)
        asked = Notebook(replace(game, events=()), level)
        for event in game.events:
            for claim in [random_claim(game.table, deals, random) for _ in range(3)]:
                assert asked.possible(claim) == Notebook(asked.game).possible(claim)
            asked.record(event)
        assert asked.marks == Notebook(game, level).marks


def test_a_pigeonhole_in_a_query_is_seen_through():
    notebook = Notebook.new({"A": 7, "B": 7, "C": 7, "D": 6}, edition=large_deck((10, 10, 10)))
    confined = reduce(and_, [Lacks(player, card) for player in "AB" for card in notebook.deck.cards[:17]])
    assert not notebook.possible(confined | (Has("A", "s0") & Has("B", "s0")))


def test_a_game_that_no_deal_fits_is_told_as_that_at_any_level():
    notebook = notes("Bob has one of Green, White", "Bob lacks Green", level="basic")
    notebook.record("Bob lacks White")
    for _ in range(2):
        with pytest.raises(Contradiction):
            notebook.possible("Cat has Green")
    notebook.undo()
    assert notebook.proves("Bob has White")


def test_an_impossible_claim_has_a_reason_whose_events_are_enough_and_all_needed():
    told = 0
    for game, deals, claims in positions(range(140, 140 + scaled(40, 12))):
        for claim in claims:
            reason = cluesat.why_not(Notebook(game, "basic"), claim)
            assert reason.possible == any(twins.holds_in(claim, deal, game) for deal in deals)
            assert len(reason.steps) == len(reason.depths) > 0
            if not reason.possible and len(reason.events) > 1:
                told += 1
                for left_out in [None, *reason.events]:
                    rest = only(game, [number for number in reason.events if number != left_out])
                    left = twins.fitting_deals(rest)
                    assert any(twins.holds_in(claim, deal, game) for deal in left) == bool(left_out)
    assert told >= scaled(6)


def test_a_reason_takes_the_claims_cases():
    notebook = notes("Bob asks Green, Wrench, Lounge; Cat passes; Dan shows", "Dan lacks Lounge")
    reason = cluesat.why_not(notebook, "Cat has Green or (Dan lacks Green and Bob has Wrench)")
    assert str(reason).splitlines() == REASON.splitlines()


REASON = """\
In event 1, Cat passed on Green, Wrench, Lounge, so Cat does not hold Green.
Event 2 says that Dan does not hold Lounge.
The claim needs one of 2 things. Take each case.
  Case 1: Cat holds Green.
    But Cat does not hold Green, so that cannot be.
  Case 2: Bob holds Wrench, and Dan does not hold Green.
    Bob holds Wrench, so Dan does not hold Wrench.
    By clue 1, Dan holds Green, Wrench or Lounge; Wrench and Lounge are crossed out there, so Dan holds Green.
    But Dan does not hold Green, so that cannot be.
So this cannot be true: Cat has Green or (Dan lacks Green and Bob has Wrench)."""


def test_a_query_in_words_reads_back_as_itself():
    for game, _, claims in positions(seeds(30)):
        notebook = Notebook(game)
        names = names_of(game.table)
        for claim in claims:
            words = cluesat.why_not(notebook, claim).claim
            if " leaves" in words:
                continue
            assert write_query(read_query(words, Scene(names)), game.table) == words
            if not players_gone(game.events):  # In words, as in a record, a player who has gone cannot answer.
                assert cluesat.odds(notebook).chance(words) == pytest.approx(cluesat.odds(notebook).chance(claim))
            assert pickle.loads(pickle.dumps(claim)) == claim


def test_not_binds_most_tightly_and_or_least():
    words = "bob has green OR not cat has hall and (envelope has one of Plum, White or Dan lacks pipe)"
    inside = OneOf("envelope", ("Plum", "White")) | Lacks("Dan", "Lead Pipe")
    assert read_query(words, scene_of(notes().game)) == Has("Bob", "Green") | ~Has("Cat", "Hall") & inside


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Bob has Rope and Cat has Wrnech", 'column 26: no card "Wrnech". Did you mean Wrench'),
        ("Bob has Rope and", "column 17: the line is not whole"),
        ("Bob has not Rope", 'column 9: "not" is not understood after "Bob has"'),
        ("(Bob has Rope", "column 14: a closing bracket is missing before the end"),
        ("Bob has Rope)", "column 13: this bracket was never opened"),
        ("Bob has Rope and or Cat has Hall", 'column 18: "or" is not understood after "has Rope and"'),
        ("Bob has Rope (Cat has Hall)", r'column 14: "\(" is not understood'),
        ("Bob has Rope # or Cat has Hall", "column 14: a query has no comment"),
        ("Bob has " + "“" * 400_000, "column 9: a double quote is never closed"),
        ("", "column 1: the line is empty"),
        ("(" * 5000 + "Bob has Rope", "column 101: the query is nested more than 100 deep"),
        ("not " * 5000 + "Bob has Rope", "column 401: the query is nested more than 100 deep"),
        pytest.param(
            " or ".join(["Bob has Rope"] * 10_001),
            "column 1: the query has more than 10,000 events",
            marks=pytest.mark.slow,
        ),
        ("Bob has Rope, Cat has Hall or Dan has Plum", 'column 15: write "and" or "or" here'),
        ("not Bob has Rope and Hall", 'column 1: "not" could deny all that follows, or its first part'),
        ("Bob has Rope then Cat has Hall", 'column 14: "then" needs an "if"'),
        ("Bob has Rope or Cat has Hall but Dan has Plum", 'column 30: write "and" or "or" here'),
        ("if Bob has Rope", 'column 16: "then" is missing'),
        ("Bob has Rope and if Cat has Hall then Dan has Plum", 'column 18: put brackets round a claim with "if"'),
        ("Bob asks Green, Rope, Hall and Dan has Green", 'column 32: "has" does not say that a card was shown'),
    ],
    ids=range(20),
)
def test_a_bad_query_is_refused_with_the_place(words, message):
    with pytest.raises(InputError, match=f"the query, {message}"):
        notes().possible(words)


def test_a_name_with_an_operator_in_it_is_read_whole_or_refused():
    deck = Deck(["Plum", "Green"], ["Bow and Arrow", "Rope (long)"], ["Hall", "Study"])
    notebook = Notebook.new(["Bob", "Not Bob", "Cat"], edition=deck)
    with pytest.raises(InputError, match="more than one way"):
        notebook.possible("not bob has Plum")
    witness = notebook.witness("Cat has Bow and Arrow and (envelope has rope (long))")
    assert (witness["Bow and Arrow"], witness["Rope (long)"]) == ("Cat", "envelope")
    words = '"Not Bob" has "Bow and Arrow" and not Cat has "Rope (long)"'
    assert notebook.witness(words)["Bow and Arrow"] == "Not Bob"
    assert cluesat.why_not(notebook, words).claim == words


def test_a_long_run_is_no_deep_one_but_the_limits_hold_for_objects():
    notebook = notes()
    cell = Has("Bob", "Green")
    assert notebook.possible(reduce(or_, [cell] * 2000))
    deep = cell
    for _ in range(50):
        deep = (deep | Has("Cat", "Green")) & Lacks("Dan", "White")
    assert 0 < cluesat.odds(notebook).chance(deep) < 1
    with pytest.raises(InputError, match="nested more than 100"):
        notebook.possible(~deep)
    with pytest.raises(InputError, match="more than 10,000 events"):
        reduce(lambda query, _: query & query, range(100), cell)


def test_a_query_is_neither_true_nor_false():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(~Has("Bob", "Rope"))


def test_the_command_gives_the_three_answers(cli):
    def answer(*arguments):
        found = cli("query", FRIDAY, *arguments, "--json").json
        return found["possible"], found["proved"], found["chance"]

    assert answer("Dan has Mustard") == (True, True, 1)
    assert answer("Bob has Rope and not Cat has Hall") == (False, False, 0)
    assert answer("envelope has Green") == (
        True,
        False,
        pytest.approx(cluesat.odds(cluesat.load(FRIDAY))["Green", "envelope"]),
    )
    assert answer("envelope lacks White", "--given", "envelope has Green") == (True, True, 1)
    assert "Dan holds Mustard" in cli("query", FRIDAY, "Dan has Mustard", "--why").out
    refused = cli("query", FRIDAY, "Dan has Mustard", "--given", "Bob has Rope")
    assert (refused.status, "what is given is impossible" in refused.err) == (2, True)
