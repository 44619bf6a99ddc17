from dataclasses import replace
from random import Random

import numpy as np
import pytest

import cluesat
from cluesat.counting.deals import envelope_numbers
from cluesat.deduction.layout import layout_of
from cluesat.errors import Contradiction
from cluesat.players.smart import Expert, ExpertSafe
from cluesat.players.standard import Bluffer
from cluesat.strategy.adviser import beliefs_in
from cluesat.strategy.minds import Minds
from tests.games import FRIDAY, ROOT, marks, notes, simulated, small_game, true_places
from tests.scale import scaled, seeds


def beliefs_of(notebook):
    return beliefs_in(cluesat.odds(notebook))


def gain(notebook, envelope):
    """The bits that the belief gives the truth, beyond the exact odds."""
    believed = dict(beliefs_of(notebook).envelopes())
    return np.log2(believed[envelope] / dict(cluesat.odds(notebook).envelopes)[envelope])


def test_minds_know_no_more_than_a_perfect_notebook_and_no_less_than_a_counting_one():
    for seed in range(12):
        history = simulated(seed, 3 + seed % 4)
        table, where, layout = history.table, true_places(history), layout_of(history.table)
        truth = np.array([[table.index[where[card]] for card in table.deck.cards]], np.int8)
        minds = Minds(layout, truth, range(len(table.players)), np.random.default_rng(0))
        for event in history.events[:12]:
            if isinstance(event, cluesat.Suggestion):
                minds.hear(event)
                turn = history.events.index(event) + 1
        for seat, possible in enumerate((minds.propagate(minds.doubts, rounds=9) | minds.held)[..., 0].tolist()):
            columns = zip(table.places, [*possible[:-3], sum(possible[-3:])], strict=True)
            crosses = {(card, place) for place, cards in columns for card in table.deck.names(layout.cards & ~cards)}
            least, most = (
                {
                    cell
                    for cell, value in marks(cluesat.Notebook(history.seen_by(f"P{seat + 1}"), level).at(turn)).items()
                    if value == "no"
                }
                for level in ("counting", "perfect")
            )
            assert least <= crosses <= most


@pytest.mark.parametrize("edition", ["classic", "master-detective"])
def test_minds_that_look_on_at_a_question_learn_what_they_would_on_hearing_it(edition):
    for seed in range(6):
        state = cluesat.State.new(4, seed, edition=edition)
        table, where = state.history.table, true_places(state.history)
        truth = np.array([[table.index[where[card]] for card in table.deck.cards]], np.int8)
        asks = Random(seed).sample([action for action in state.legal_actions() if action.kind == "ask"], 8)

        def fresh(table=table, truth=truth):
            return Minds(layout_of(table), truth, [1, 2, 3], np.random.default_rng(0))

        foreseen = fresh().doubts_after(np.array([[table.deck.index[card] for card in ask.cards] for ask in asks]))
        for ask, doubts in zip(asks, foreseen, strict=True):
            played = state.clone()
            event = played.apply(ask)
            while event is None:
                event = played.apply(played.legal_actions()[0])
            minds = fresh()
            minds.hear(event)
            assert (minds.propagate(minds.doubts) == doubts).all()


def test_tilted_deals_come_with_the_chances_that_the_tilt_gives():
    layers = cluesat.odds(cluesat.load(FRIDAY)).fitting
    tilt, every = np.random.default_rng(1).uniform(0.1, 1, (21, 5)), layers.sample(1000, Random(1))
    weights, drawn = tilt[np.arange(21), every].prod(axis=1), layers.tilted(tilt).draw(40_000, Random(1))
    for place in range(5):
        assert (drawn == place).mean(axis=0) == pytest.approx(weights @ (every == place) / weights.sum(), abs=0.012)


@pytest.mark.parametrize(
    ("player", "least"), [("most-crosses", 0.5), ("person(own=1,loyal=1)", 0.1), ("person(careless=1)", -0.1)]
)
def test_beliefs_give_the_truth_more_than_the_exact_odds_do_or_else_hardly_less(player, least):
    games = [cluesat.simulate(seed, player) for seed in seeds(80, at_least=60)]
    assert np.mean([gain(game.notebook(1).at(min(10, game.turns - 1)), game.envelope) for game in games]) > least


def test_a_question_that_is_repeated_is_not_fresh_evidence():
    def belief_after(times):
        notebook = notes(*["Bob asks Green, Wrench, Lounge; Cat shows"] * times)
        return sum(chance for cards, chance in beliefs_of(notebook).envelopes() if "Lounge" in cards)

    assert belief_after(12) == pytest.approx(belief_after(6), abs=0.06)
    assert belief_after(12) < 0.5


def test_a_card_that_several_opponents_name_is_not_independent_evidence(monkeypatch):
    notebook = notes(
        "Bob asks Green, Wrench, Lounge; Cat shows",
        "Cat asks Green, Wrench, Lounge; Dan shows",
        "Dan asks Green, Wrench, Kitchen; Bob shows",
    )

    spread_of_evidence = beliefs_of(notebook).traits.log_chance.std()
    monkeypatch.setattr("cluesat.strategy.beliefs.ECHO_DISCOUNT", 1)
    assert spread_of_evidence < 0.95 * beliefs_of(notebook).traits.log_chance.std()


@pytest.mark.parametrize("player", ["most-crosses", "basic"])
def test_threats_come_true_about_as_often_as_they_claim_at_a_quick_table_and_a_slow_one(player):
    claims, wins = [], []
    for seed in seeds(40, at_least=12):
        game = cluesat.simulate(seed, player)
        notebook = game.notebook(1)
        for turn in range(9, game.turns, 4):
            if not notebook.at(turn).solution:
                claims += cluesat.suggest(notebook.at(turn)).belief.threats.values()
                wins += [game.turns == turn + later for later in (1, 2, 3)]
    assert np.mean(claims) == pytest.approx(np.mean(wins), abs=0.08)
    assert np.mean(claims, where=wins) > 1.5 * np.mean(claims)


def test_what_is_said_as_a_fact_is_read_as_what_everyone_knows():
    crosses = ["envelope has Green", "envelope lacks Wrench", "envelope lacks Revolver", "Cat has Lounge"]
    threats = [cluesat.suggest(notes(*lines)).belief.threats["Bob"] for lines in ([], crosses)]
    assert threats[1] > 2 * threats[0]


def test_only_the_question_depends_on_the_room():
    notebook = cluesat.load(ROOT / "tests/data/faults/room-flips-advice.clue")
    anywhere = cluesat.suggest(notebook).belief
    for room in notebook.deck.rooms:
        there = cluesat.suggest(notebook, room=room).belief
        assert there.ask[2] == room
        assert replace(there, ask=anywhere.ask) == anywhere


def test_a_game_that_does_not_say_whether_it_has_a_board_weighs_both():
    text = (ROOT / "tests/data/faults/room-flips-advice.clue").read_text()
    board_of = {}
    for line in ("board: no", "", "board: yes"):
        beliefs = beliefs_of(cluesat.loads(f"{line}\n{text}"))
        board_of[line] = beliefs.traits.board @ beliefs.weights
    assert (board_of["board: no"], board_of["board: yes"]) == pytest.approx((0, 1))
    assert 0 < board_of[""] < 1


def test_json_gives_every_possible_envelope_a_weight(cli):
    belief = cli("suggest", FRIDAY, "--json").json["belief"]
    believed = {tuple(entry["cards"]): entry["p"] for entry in belief["envelopes"]}
    assert set(believed) == set(dict(cluesat.odds(cluesat.load(FRIDAY)).envelopes))
    assert list(believed.values()) == sorted(believed.values(), reverse=True)
    assert next(iter(believed.items())) == (tuple(belief["envelope"]), belief["chance"])


def test_thinning_keeps_the_beliefs():
    beliefs = beliefs_of(cluesat.load(FRIDAY).at(5))
    thin = beliefs.thinned(600)
    assert len(thin.deals) <= 601 < len(beliefs.deals)
    assert thin.weights @ (thin.deals == 4) == pytest.approx(beliefs.weights @ (beliefs.deals == 4), abs=0.06)
    assert envelope_numbers(thin.deals, thin.layout).max() > 5


def decision(player, notebook, ending=True):
    return player.accuse(cluesat.Seat("Ann", notebook, Random(1), ending=ending))


def test_it_guesses_only_at_the_end_of_its_turn_and_only_while_a_rival_is_near():
    guessed = 0
    for seed in seeds(40, at_least=6):
        game = cluesat.simulate(seed, ["expert", "most-crosses", "most-crosses", "most-crosses"])
        last = game.notebook().events[-1]
        turn = next((n for n, e in enumerate(game.notebook().events) if isinstance(e, cluesat.Accusation)), None)
        notebook = game.notebook().at(turn)
        if last.by == "P1" and not notebook.solution:
            guessed += 1
            assert decision(Expert(), notebook, ending=False) is decision(ExpertSafe(), notebook) is None
            for rival in notebook.players[1:]:
                wrong = [next((c for c in notebook.hand if c in cards), cards[0]) for cards in notebook.deck.categories]
                notebook.record(cluesat.Accusation(rival, wrong, False))
            assert decision(Expert(), notebook) is None
    assert guessed >= scaled(4)


@pytest.mark.slow
def test_it_beats_three_of_the_best_simple_player():
    assert cluesat.bench("expert", against="most-crosses", games=100, seed=3, jobs=1).rows[0].win_ci[0] > 0.33


def test_wild_opponents_leave_it_a_belief():
    class Wild(cluesat.Player):
        def ask(self, seat):
            return [
                seat.random.choice([c for c in seat.hand if c in cards] or cards)
                for cards in seat.notebook.deck.categories
            ]

        def accuse(self, seat):
            return self.ask(seat) if seat.random.random() < 0.1 else None

    for deal in range(1, 7):
        game = cluesat.simulate(1, ["expert-safe", Wild, "bluffer", Wild], deal=deal, board=deal % 2 == 0)
        assert game.winner in (1, 3)
        belief = cluesat.suggest(game.notebook().at(3)).belief
        assert all(0 <= p <= 1 for p in (belief.chance, belief.waiting, *belief.threats.values()))


@pytest.mark.filterwarnings("error")
def test_it_advises_at_any_table_and_makes_no_mark():
    advised = 0
    for seed in range(150):
        try:
            notebook = cluesat.Notebook(small_game(seed, lies=0.1))
        except Contradiction:
            continue
        out = any(isinstance(event, cluesat.Accusation) and event.by == notebook.me for event in notebook.events)
        if notebook.me and not notebook.solution and not out:
            before, belief = marks(notebook), cluesat.suggest(notebook).belief
            assert (belief is not None) == notebook.table.has_usual_questions
            if belief is None:
                continue
            believed = dict(belief.envelopes)
            assert set(believed) == set(dict(cluesat.odds(notebook).envelopes))
            assert min(believed.values()) > 0
            assert sum(believed.values()) == pytest.approx(1)
            assert all(0 <= p <= 1 for p in (belief.chance, belief.waiting, *belief.threats.values()))
            assert all(sorted(cards) == sorted(notebook.hand) for cards in belief.show.values())
            assert marks(notebook) == before
            advised += None in notebook.game.table.sizes
    assert advised > 3


def test_beliefs_are_labelled_and_a_card_that_was_seen_is_shown_first(cli):
    assert "Beliefs about the others" in cli("suggest", FRIDAY).out
    assert cli("suggest", FRIDAY, "--room", "hall", "--json").json["belief"]["ask"][2] == "Hall"
    assert cluesat.suggest(notes("dan green rope lounge ann rope")).belief.show["Dan"][0] == "Rope"


def test_the_bluffer_names_one_card_of_its_own_on_a_third_of_its_turns():
    notebook = notes()
    own = [
        len(set(Bluffer().ask(cluesat.Seat("Ann", notebook, Random(seed)))) & set(notebook.hand)) for seed in range(600)
    ]
    assert set(own) == {0, 1}
    assert 170 < sum(own) < 230
