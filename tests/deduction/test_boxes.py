"""Cards that lie face up, and players who reveal their hand or leave."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver

import cluesat
from cluesat import Answer, Deck, InputError, Leaves, Notebook, Reveals, State, Suggestion
from cluesat.model.cards import Table
from cluesat.model.events import Game
from tests import twins
from tests.games import LEVELS, marks, notes, random_deal, random_event, true_places
from tests.scale import scaled, seeds

DECK = Deck(["s0", "s1", "s2"], ["w0", "w1", "w2"], ["r0", "r1", "r2", "r3"])
SEEDS = seeds(25)


def open_game(seed):
    """One card lies face up, and somewhere in it C leaves or reveals."""
    random = Random(seed)
    table = Table(DECK, ("A", "B", "C"), (2, 2, 2), (), random.choice(["first", "everyone"]), ("r0",))
    where = random_deal(table, [2, 2, 2, 1], random)
    hands = {place: tuple(card for card in DECK.cards if where[card] == place) for place in table.places}
    table = replace(table, face_up=hands["face up"])
    before, after = ([random_event(table, where, random) for _ in range(random.randint(0, 2))] for _ in range(2))
    later = [without_c(event) for event in after if not isinstance(event, cluesat.Accusation)]
    earlier = [event for event in before if not isinstance(event, cluesat.Accusation)]
    departure = random.choice([Leaves("C"), Reveals("C", hands["C"])])
    return Game(table, "A", hands["A"], (*earlier, departure, *later))


def without_c(event):
    if not isinstance(event, Suggestion):
        return event
    return replace(event, answers=tuple(answer for answer in event.answers if answer.player != "C"))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_level_the_odds_and_the_formula_agree_with_brute_force(seed):
    game = open_game(seed)
    deals = twins.fitting_deals(game)
    truth = twins.agreed_marks(game, deals)
    for level in LEVELS:
        found = marks(Notebook(game, level))
        assert found.items() <= truth.items()
        assert found[game.table.face_up[0], "envelope"] == "no"
    assert found == truth
    notebook = Notebook(game)
    assert cluesat.odds(notebook).deals == len(deals)
    formula = cluesat.cnf(notebook, "direct")
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert len(list(solver.enum_models())) == len(deals)
    for card, place in truth:
        assert cluesat.why(notebook, card, place).steps
    for form in ("text", "json"):
        assert cluesat.loads(cluesat.dumps(notebook, form)).game == game


def test_advice_expects_no_answer_from_one_who_has_gone():
    compared = 0
    for game in map(open_game, SEEDS):
        deals = twins.fitting_deals(game)
        hidden = [{card: "face up" if at == "C" else at for card, at in where.items()} for where in deals]
        advice = cluesat.suggest(Notebook(game), top=36)
        for question in advice.suggestions:
            truth = twins.naive_bits_left(hidden, [1 / len(deals)] * len(deals), game.table, "A", question.cards)
            assert (question.bits_left, list(question.shows)) == (pytest.approx(truth, abs=1e-9), ["B"])
            compared += 1
        if advice.belief:
            assert list(advice.belief.show) == list(advice.belief.threats) == ["B"]
    assert compared > scaled(300)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_taken_up_from_a_notebook_goes_on_without_them(seed):
    game = open_game(seed)
    state = State.from_notebook(Notebook(game), seed)
    assert true_places(state.history) in twins.fitting_deals(game)
    for question in list(product(*DECK.categories))[:: 7 + seed % 3]:
        assert state.to_move != 3
        event = state.apply(cluesat.Action("ask", question))
        event = event or state.apply(state.legal_actions()[0])
        assert [answer.player for answer in event.answers] == [{"A": "B", "B": "A"}[event.by]]
        state.apply(cluesat.Action("end"))
        state = state.resample(1, seed)
    assert state.notebook(2).turn


def test_passes_that_go_without_saying_leave_out_whoever_has_gone():
    lines = "Cat leaves", "bob green wrench lounge dan", "Bob asks White, Revolver, Kitchen; nobody shows"
    recorded = notes()
    for line in lines:
        recorded.record(line)
    assert recorded.events == notes(*lines).events
    assert recorded.events[1].answers == (Answer("Dan", shows=True),)
    assert recorded["White", "Cat"].value == "unknown"
    assert recorded.possible("bob green wrench lounge dan and cat has wrench")
    for _ in lines:
        recorded.undo()
    assert recorded.record(lines[1]).answers[0] == Answer("Cat", shows=False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda nb: nb.record("Bob asks Green, Rope, Hall; Dan passes"), "Dan has left"),
        (lambda nb: nb.record(Suggestion("Bob", ("Green", "Rope", "Hall"), [Answer("Dan", True)])), "Dan has left"),
        (lambda nb: nb.insert(1, "Cat leaves"), "event 2: Cat has left"),
        (lambda nb: nb.record("Cat reveals Green, Wrench"), "Cat holds 4 or 5 cards, but reveals 2"),
        (lambda nb: notes(header="players: A, B\nface up: Hall, Rope\nme: A\nhand: Hall\n"), "line 4: Hall cannot be"),
        (lambda nb: notes(header="players: A, B\nface up: Hall, Rpoe\n"), 'line 2: no card "Rpoe"'),
        (lambda nb: notes(header="players: A, B\nhands: 9, 9\nface up: Hall\n"), "hands and cards face up add up"),
        (lambda nb: Notebook.new(["A", "B"], face_up=nb.deck.suspects), "leaves none for the envelope"),
    ],
)
def test_what_cannot_be_is_refused(change, cause):
    notebook = notes("bob green wrench lounge dan", "Dan leaves")
    with pytest.raises(InputError, match=cause):
        change(notebook)
    assert notebook.turn == 2


def test_the_hands_are_dealt_from_what_is_not_face_up():
    notebook = cluesat.loads("Face-up: the hall and the rope\nplayers: A, B, C, D\n")
    assert (notebook.game.table.sizes, notebook.game.table.face_up) == ((4, 4, 4, 4), ("Hall", "Rope"))
