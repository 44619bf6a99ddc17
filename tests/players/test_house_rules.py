"""Whole games and advice under house rules, checked against the true deal."""

from random import Random

import pytest

import cluesat
from cluesat import Accusation, Action, ClueError, Has, InputError, Notebook, Shown, State, Suggestion
from cluesat.game.state import replayed
from cluesat.players.builtin import BUILT_IN
from tests import twins
from tests.games import LEVELS, deck_of, marks, notes, random_fact, simulated, small_game, true_places
from tests.scale import scaled, seeds

RULES = {
    "two categories": {"edition": deck_of((6, 7))},
    "four categories": {"edition": deck_of((5, 4, 6, 4))},
    "six categories": {"edition": deck_of((3, 3, 3, 3, 3, 3)), "answering": "everyone"},
    "one card": {"questions": 1},
    "two cards": {"questions": 2},
    "five cards": {"questions": 5, "edition": deck_of((4, 4, 4))},
    "yes or no": {"answering": "yes-or-no"},
    "dummies": {"dummies": [1, "P3"]},
    "all at once": {"edition": deck_of((4, 3, 4, 3)), "questions": 2, "answering": "yes-or-no", "dummies": ["P2"]},
}
PLAYERS = [name for name in BUILT_IN if not name.startswith("expert")]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("player", PLAYERS)
def test_games_end_in_a_right_accusation_and_no_question_is_repeated(player, rules):
    for deal in range(1, 1 + scaled(2 if player.startswith("smart") else 8)):
        game = cluesat.simulate(1, player, deal=deal, **RULES[rules])
        history, table = game.history, game.history.table
        where = true_places(history)
        assert all(twins.true_of(event, where, table) for event in history.events)
        assert history.events[-1] == Accusation(table.players[game.winner - 1], game.envelope, True)
        assert not history.accusers(correct=False)
        assert {event.by for event in history.events} <= set(table.active)
        asked = [(event.by, event.cards) for event in history.events if isinstance(event, Suggestion)]
        assert len(set(asked)) == len(asked)
        assert {len(cards) for _, cards in asked} <= {table.question_size}
        assert replayed(history).history == history
        assert [game.levels[table.index[dummy]] for dummy in table.dummies] == ["dummy"] * len(table.dummies)


@pytest.mark.parametrize("player", PLAYERS)
def test_where_the_rules_allow_no_proof_the_game_is_unfinished(player):
    """A question names all the cards but one, so everyone who has two cards always says yes."""
    game = cluesat.simulate(1, player, players=2, edition=deck_of((4, 4)), questions=7, answering="yes-or-no")
    asked = [(event.by, event.cards) for event in game.history.events]
    assert (game.winner, game.turns) == (None, 64)
    assert len(asked) == len(set(asked)) == 16
    assert replayed(game.history).unfinished


@pytest.mark.parametrize("rules", RULES)
def test_random_play_gives_every_seat_true_marks(rules):
    for seed in seeds(20):
        state, random = State.new(seed=seed, **RULES[rules]), Random(seed)
        table = state.history.table
        actions = state.legal_actions()
        assert len({action for action in actions if action.kind == "ask"}) == table.question_count
        while not state.over and state.turns < 12:
            assert state.turn.player in table.active
            state.apply(random.choice([action for action in state.legal_actions() if action.kind != "accuse"]))
        where = true_places(state.history)
        for seat, level in enumerate(LEVELS, 1):
            notebook = state.notebook(seat, level)
            assert all((where[card] == place) == (value == "yes") for (card, place), value in marks(notebook).items())
            assert state.resample(seat, seed).notebook(seat).game == notebook.game


def test_a_game_is_over_once_only_dummies_are_left():
    state = State.new(players=3, dummies=[1, 3])
    wrong = next(one for one in state.legal_actions() if one.kind == "accuse" and one.cards != state.envelope)
    assert state.to_move == 2
    state.apply(wrong)
    assert (state.over, state.unfinished, state.winner, state.out) == (True, False, None, (2,))


def test_levels_name_the_seats_that_take_turns():
    assert cluesat.simulate(1, ["basic", "clauses"], dummies=[2]).levels == ("basic", "dummy", "clauses")
    with pytest.raises(InputError, match="dummies is a list of names or of seats"):
        cluesat.simulate(dummies=2)


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("four categories", "categories other than"),
        ("two cards", "questions of any 2 cards"),
        ("yes or no", "yes-or-no"),
        ("dummies", "dummy hands"),
    ],
)
def test_the_board_and_the_experts_refuse_a_rule_by_name(rules, name):
    with pytest.raises(InputError, match=f"the board does not cover {name}"):
        State.new(board=True, **RULES[rules])
    for expert in ("expert", "expert-safe(solver=glucose3)"):
        with pytest.raises(InputError, match=f"the player expert.* does not cover {name}"):
            cluesat.simulate(1, expert, **RULES[rules])


# Advice


def test_each_question_is_scored_as_playing_it_against_every_deal_would():
    advised = 0
    for seed in seeds(400, at_least=60):
        game = small_game(seed, half_caught=False, house_rules=True)
        notebook = Notebook(game)
        if game.me and not notebook.solution:
            deals = twins.fitting_deals(game)
            advice = cluesat.suggest(notebook, top=1000)
            assert advice.exact and len(advice.suggestions) == game.table.question_count
            for question in advice.suggestions[::7]:
                weights = [1 / len(deals)] * len(deals)
                expected = twins.naive_bits_left(deals, weights, game.table, game.me, question.cards)
                assert question.bits_left == pytest.approx(expected, abs=1e-9)
            advised += 1
    assert advised > 5


TWO_DEALS = """players: Ann, Bob, Cat
me: Ann
hand: Scarlett, Mustard, White, Candlestick, Knife, Kitchen
answering: {}
Bob has Green, Lead Pipe, Ballroom, Conservatory and Dining Room
Cat has Revolver, Billiard Room, Library, Lounge and Hall
known: (Bob has Plum and Cat has Rope) or (Bob has Wrench and Cat has Peacock)
"""


@pytest.mark.parametrize(("answering", "bits_left"), [("everyone", 0), ("yes-or-no", 1)])
def test_a_yes_that_either_deal_would_give_removes_no_doubt(answering, bits_left):
    advice = cluesat.suggest(cluesat.loads(TWO_DEALS.format(answering)), top=324)
    by_cards = {question.cards: question.bits_left for question in advice.suggestions}
    assert by_cards["Plum", "Wrench", "Kitchen"] == pytest.approx(bits_left)
    assert advice.suggestions[0].bits_left == pytest.approx(0)
    assert (advice.belief is None) == (answering == "yes-or-no")


def test_a_dummy_is_no_threat_and_is_shown_nothing():
    notebook = cluesat.simulate(3, "clauses", dummies=[2, 4]).notebook(1).at(6)
    belief = cluesat.suggest(notebook).belief
    assert (belief.threats["P2"], belief.threats["P4"], list(belief.show)) == (0, 0, ["P3"])
    assert belief.threats["P3"] > 0


def test_a_card_that_was_shown_outside_a_question_is_the_first_to_show():
    show = cluesat.suggest(notes("I showed Bob the rope", "Ann shows Study to everyone")).belief.show
    assert (show["Bob"][:2], show["Cat"][0]) == (["Rope", "Study"], "Study")


def test_an_opponent_who_has_been_shown_more_is_more_of_a_threat():
    def threats(to):
        cards = ["Plum", "Rope", "Knife", "Hall", "Study"]
        lines = [f"Ann shows {card} to {to}" for card in cards] + [f"Dan shows ? to {to}"] * 3
        return cluesat.suggest(notes(*lines)).belief.threats

    assert threats("Bob")["Bob"] > 2 * threats("Cat")["Bob"]


def test_only_the_two_players_see_a_card_that_is_shown_between_them():
    event = Shown("Ann", "Rope", "Bob")
    assert [event.seen_by(one).card for one in ("Ann", "Bob", "Cat", None)] == ["Rope", "Rope", None, None]
    assert Shown("Ann", "Rope", None).seen_by(None).card == "Rope"
    state = State.from_notebook(notes("Ann shows Rope to Bob"))
    assert [state.notebook(seat)["Rope", "Ann"].value for seat in (2, 3)] == ["yes", "unknown"]


def test_a_room_is_one_of_the_cards_of_a_free_question():
    notebook = cluesat.loads("questions: 2\nplayers: Ann, Bob\nme: Ann\nhands: 1, 17\nhand: Hall")
    questions = cluesat.suggest(notebook, room="Study", top=100).suggestions
    assert len(questions) == 20 and all("Study" in question.cards for question in questions)
    with pytest.raises(InputError, match="the board does not cover questions of any 2 cards"):
        cluesat.suggest(notebook, at="Hall")
    with pytest.raises(InputError, match="this deck has no rooms"):
        cluesat.suggest(cluesat.simulate(edition=deck_of((4, 4))).notebook(1).at(0), room="Hall")


# Decks with more than can be listed


def test_too_many_envelopes_leave_the_marks_and_the_cells():
    state = State.new(edition=deck_of((10,) * 6))
    notebook = state.notebook(1)
    assert sum(cluesat.odds(notebook)[card, "envelope"] for card in notebook.deck.cards) == pytest.approx(6)
    for refused in (lambda: cluesat.odds(notebook).envelopes, lambda: cluesat.suggest(notebook), state.legal_actions):
        with pytest.raises(ClueError, match="100,000"):
            refused()
    assert state.apply(Action("accuse", state.envelope)).correct


@pytest.mark.slow
def test_too_many_questions_are_sampled():
    notebook = cluesat.simulate(1, "clauses", questions=8).notebook(1).at(4)
    advice = cluesat.suggest(notebook)
    assert not advice.exact and advice.suggestions[0].bits_left < advice.bits_now
    shown = [mark.card for mark in notebook.marks if mark.value == "yes" and mark.place != notebook.me]
    assert shown and all(set(question.cards).isdisjoint(shown) for question in advice.suggestions)


# Facts in a game of full size


@pytest.mark.parametrize("seed", seeds(10))
def test_facts_in_a_whole_game_are_marked_as_the_formula_has_them(seed):
    from pysat.solvers import Solver

    history, random = simulated(seed), Random(seed)
    where, table = true_places(history), history.table
    notebook = Notebook(history.seen_by("P1")).at(6)
    for _ in range(40):
        fact = random_fact(table, where, random)
        if not notebook.proves(fact):
            notebook.record(fact)
    formula, odds = cluesat.cnf(notebook), cluesat.odds(notebook)
    with Solver(bootstrap_with=formula.clauses) as solver:
        for card in table.deck.cards:
            for place in table.places:
                is_possible = solver.solve(assumptions=[formula.variable(card, place)])
                assert is_possible == (notebook[card, place].value != "no") == (odds[card, place] > 0)
            assert notebook[card, where[card]].value != "no"


def test_a_reason_cites_a_fact():
    notebook = notes("known: Bob has Green or not Cat has Kitchen", "Cat has Kitchen", level="clauses")
    assert cluesat.why(notebook, "Green", "Bob").steps[-1] == (
        "The fact in event 1 (Bob has Green or not Cat has Kitchen) is true, and Cat holds Kitchen, so Bob holds Green."
    )
    assert Notebook(notebook.game, "counting")["Green", "Bob"].value == "unknown"


def test_a_fact_that_denies_itself_is_a_contradiction_at_every_level():
    for level in LEVELS:
        with pytest.raises(cluesat.Contradiction, match="No deal with this set-up makes it true"):
            notes(level=level).record(Has("Bob", "Green") & ~Has("Bob", "Green"))
