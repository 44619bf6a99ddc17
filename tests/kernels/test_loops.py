"""The kernels that cover cells, draw deals and score questions are checked, with their twins, by brute force."""

from random import Random

import numpy as np
import pytest

from cluesat import Notebook, simulate
from cluesat.counting.counter import sample_of_deals
from cluesat.deduction.grid import Grid
from cluesat.strategy.scores import all_suggestions, cards_named, doubt_left
from tests import twins
from tests.games import named, simulated, small_game

BOTH_WAYS = pytest.mark.parametrize("kernels", ["never", "always"])


def test_a_cell_is_covered_only_if_a_deal_holds_it():
    pytest.importorskip("numba")
    from cluesat.deduction.backbone import CompiledBackbone

    impossible = missed = covered = 0
    for game in [small_game(seed, house_rules=False) for seed in range(150) if seed % 3]:
        view = Notebook(game, "counting(with=last-of-clue+wrong-accusation)").view
        doubtful = CompiledBackbone(view.layout)._uncovered(Grid.from_view(view), view.unknown)
        found = set(view.names(view.unknown ^ doubtful))
        held = {cell for deal in twins.fitting_deals(game) for cell in deal.items()}
        assert found <= held, game
        covered += len(found)
        missed += len(held.intersection(view.names(doubtful)))
        impossible += len(set(view.names(doubtful)) - held)
    assert impossible > 20
    assert missed < covered / 50


@BOTH_WAYS
def test_a_sample_with_room_for_all_has_each_fitting_deal_once(kernels, use_kernels):
    use_kernels(kernels)
    for game in map(small_game, range(60)):
        deals = named(sample_of_deals(Notebook(game).view, 10**6, Random(1)), game.table)
        assert sorted(map(sorted, map(dict.items, deals))) == sorted(
            map(sorted, map(dict.items, twins.fitting_deals(game)))
        )


def test_the_same_deals_are_drawn(use_kernels):
    def drawn(setting):
        use_kernels(setting)
        return [sample_of_deals(view, 50, Random(at)).tolist() for at, view in enumerate(views)]

    games = [simulated(seed, players=seed).seen_by("P2") for seed in range(2, 7)]
    views = [notebook.at(turn).view for notebook in map(Notebook, games) for turn in range(0, notebook.turn, 3)]
    assert drawn("always") == drawn("never")


@BOTH_WAYS
def test_the_doubt_left_is_that_of_playing_each_question_against_each_deal(kernels, use_kernels):
    use_kernels(kernels)
    for seed in range(30):
        game = small_game(seed)
        table = game.table
        view = Notebook(game).view
        deals = sample_of_deals(view, 25, Random(seed))
        weights = np.random.default_rng(seed).dirichlet(np.ones(len(deals)))
        trios = [cards_named(trio, table.deck) for trio in all_suggestions(table)]
        expected = [twins.naive_bits_left(named(deals, table), weights, table, "B", trio) for trio in trios]
        assert doubt_left(deals, weights, view.layout, "B") == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("player", ["smart", "smart-exact"])
def test_a_game_on_the_board_is_the_same_with_either_scorer(player, use_kernels):
    pytest.importorskip("numba")

    def played(setting):
        use_kernels(setting)
        return [simulate(seed, player, players=3 + seed % 4, board=True).history for seed in range(6)]

    assert played("always") == played("never")
