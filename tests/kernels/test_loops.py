"""The kernels that search, draw deals and score questions are checked, with their twins, by brute force."""

from functools import reduce
from operator import or_
from random import Random

import numpy as np
import pytest

from cluesat import Notebook, simulate
from cluesat.counting.counter import kernel_notebook, sample_of_deals
from cluesat.strategy.scores import all_suggestions, cards_named, doubt_left
from tests import twins
from tests.games import named, simulated, small_game

BOTH_WAYS = pytest.mark.parametrize("kernels", ["never", "always"])


def test_the_search_crosses_out_exactly_the_cells_that_no_deal_holds():
    pytest.importorskip("numba")
    from cluesat.kernels import compiling, rules, search

    settle = compiling.kernel(
        eval("lambda book, deals: settle(book, deals, needed)", {"settle": search.settle, "needed": 2})
    )
    crossed = 0
    for game in [small_game(seed, house_rules=False) for seed in range(300)]:
        view = Notebook(game, "basic(with=wrong-accusation)").view
        layout = view.layout
        if layout.unsized or any(need & layout.envelope or not layout.in_one_column(need) for need in view.needs):
            continue
        deals = [
            sum(view.row(card) & view.column(place) for card, place in deal.items())
            for deal in twins.fitting_deals(game)
        ]
        book, witnesses = kernel_notebook(view), np.zeros(1, search.WITNESSES)[0]
        book["rules"] = rules.SEARCH
        by_holder = [
            [(cells & one.cells) >> one.shift for one in layout.holders] for cells in (deals[-1], reduce(or_, deals))
        ]
        witnesses["truth"][: len(layout.holders)] = by_holder[0]
        settle(book, witnesses)
        assert book["possible"][: len(layout.holders)].tolist() == by_holder[1], game
        crossed += (view.unknown & ~reduce(or_, deals)).bit_count()
    assert crossed > 50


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
