from random import Random

import pytest

from cluesat import State
from cluesat.game.history import GameSeed, History
from cluesat.players.base import Seat
from cluesat.players.builtin import BUILT_IN
from cluesat.players.loop import Loop
from cluesat.players.smart import Smart
from cluesat.players.specs import find_player
from tests.games import marks, notes, simulated
from tests.scale import seeds


def choices(player, notebook, decide=lambda player, seat: tuple(player.ask(seat))):
    return {decide(player, Seat("Ann", notebook, Random(seed))) for seed in range(30)}


def test_standard_questions_name_the_least_known_candidate_and_most_crosses_the_best_known():
    notebook = notes("Bob lacks Green", "Cat lacks Green", "Bob lacks White", "Dan has Mustard")
    assert {trio[0] for trio in choices(find_player("perfect").maker(), notebook)} == {"Scarlett", "Peacock"}
    assert {trio[0] for trio in choices(find_player("most-crosses").maker(), notebook)} == {"Green"}


def test_a_solved_category_takes_a_card_of_ones_own_or_else_the_solved_card():
    header = "players: Ann, Bob, Cat, Dan\nme: Ann\nhand: Rope, Knife, Hall, Study, Lounge\n"
    notebook = notes("envelope has Green", "envelope has Wrench", header=header)
    assert {trio[:2] for trio in choices(find_player("perfect").maker(), notebook)} == {
        ("Green", "Rope"),
        ("Green", "Knife"),
    }


def test_a_card_already_shown_to_the_asker_is_shown_again():
    notebook, player = notes("dan green rope lounge ann rope"), find_player("basic").maker()
    assert choices(player, notebook, lambda p, seat: p.show(seat, "Dan", ["Plum", "Rope"])) == {"Rope"}
    assert choices(player, notebook, lambda p, seat: p.show(seat, "Bob", ["Plum", "Rope"])) == {
        "Plum",
        "Rope",
    }


def test_smart_asks_what_must_teach_it_something_when_its_sample_has_one_envelope():
    class OneDeal(Smart):
        def deals(self, seat):
            return super().deals(seat)[:1]

    notebook = notes("envelope has Green", "Bob has Wrench", "Bob has Pipe", "Cat has Lounge")
    before = marks(notebook)
    for trio in choices(OneDeal(), notebook):
        assert trio[1] in ("Candlestick", "Revolver")
        assert trio[2] in notebook.candidates[2]
    assert marks(notebook) == before


@pytest.mark.parametrize("name", BUILT_IN)
def test_swapping_hidden_cards_does_not_change_a_choice(name):
    """Until a seat's view of two deals differs, its questions in them are the same."""
    compared = 0
    for seed in seeds(14):
        dealt = State.new(4, seed).history
        hands = dealt.deal.hands
        one, other = hands[2][-1], hands[3][-1]
        swapped = (*hands[:2], (*hands[2][:-1], other), (*hands[3][:-1], one))
        views = []
        for deal in (dealt.deal, dealt.deal._replace(hands=swapped)):
            state, names = State(History(dealt.table, deal), GameSeed(seed), "P1"), [name, "basic", "basic", "basic"]
            Loop(state, [find_player(name).maker for name in names], names, GameSeed(seed)).play()
            views.append(state.notebook(1, "basic").events)
        for first, second in zip(*views, strict=False):
            if first.by == second.by == "P1":
                assert first.cards == second.cards
                compared += 1
            if first != second:
                break
    assert compared > 0.6 * len(seeds(14))


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize(
    ("players", "edition"), [(2, "classic"), (5, "discover-the-secrets"), (10, "master-detective")]
)
def test_every_player_finishes_at_any_table(name, players, edition):
    history = simulated(3, players, name, edition)
    assert history.winner is not None or len(history.accusers(False)) == players
