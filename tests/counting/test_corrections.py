from dataclasses import replace
from random import Random

import pytest

import cluesat
from cluesat import Contradiction, Notebook, Suggestion
from tests import twins
from tests.games import SIZED, notes, simulated, small_game
from tests.scale import scaled, seeds


def refusal_of(make):
    with pytest.raises(Contradiction) as raised:
        make()
    return raised.value


def test_every_correction_fits_a_deal_and_changes_one_thing():
    checked = 0
    for seed in seeds(150):
        game = small_game(seed, lies=0.15)
        if twins.fitting_deals(game):
            continue
        error = refusal_of(lambda game=game: Notebook(game))
        found = cluesat.corrections(error, top=5) if error.cures else []
        assert [one.chance for one in found] == sorted((one.chance for one in found), reverse=True)
        for correction in found:
            changed = [n for n, (a, b) in enumerate(zip(game.events, correction.game.events, strict=True), 1) if a != b]
            assert changed == ([correction.event] if correction.event else [])
            assert twins.fitting_deals(correction.game)
            checked += 1
    assert checked >= scaled(51)


def test_a_false_pass_is_nearly_always_among_the_first_three():
    offered = []
    for seed in seeds(40):
        game = simulated(seed, 3 + seed % 4).seen_by("P1")
        last_to_answer = [
            at
            for at, event in enumerate(game.events)
            if isinstance(event, Suggestion) and event.answers[-1].shows and event.answers[-1].player != "P1"
        ]
        at = Random(seed).choice(last_to_answer)
        *passes, shower = game.events[at].answers
        events = list(game.events)
        events[at] = replace(events[at], answers=(*passes, cluesat.Answer(shower.player, False)))
        try:
            Notebook(replace(game, events=tuple(events)))
        except Contradiction as error:
            truth = f"event {at + 1}, {shower.player} passed by mistake"
            offered.append(any(truth in correction.text for correction in cluesat.corrections(error)))
    assert len(offered) >= scaled(21)
    assert sum(offered) >= 0.9 * len(offered)


def test_hand_sizes_the_other_way_round_are_found(cli):
    lines = "dan has green, white, wrench and kitchen", "dan has lounge"
    ran = cli("solve", "-", stdin=SIZED + "\n".join(lines))
    assert "check who holds how many cards" in ran.err
    found = cluesat.corrections(refusal_of(lambda: notes(*lines, header=SIZED)), top=100)
    (swap,) = [correction for correction in found if correction.event is None]
    assert swap.game.table.sizes == (5, 4, 4, 5)
    assert "Bob holds 4 and Dan holds 5" in swap.text


def test_a_pass_on_my_own_card_names_the_card_and_offers_a_skip():
    error = refusal_of(lambda: notes().record("bob green wrench hall -"))
    assert "in which Ann holds Hall" in str(error)
    first = cluesat.corrections(error)[0]
    assert "Ann passed by mistake" in first.text
    assert first.game.events == notes("Bob asks Green, Wrench, Hall; Cat passes; Dan passes").events


def test_of_two_mistakes_the_first_is_corrected_first():
    error = refusal_of(lambda: notes("bob green wrench hall -", "cat white rope lounge -"))
    first = cluesat.corrections(error)[0]
    (second, *_) = cluesat.corrections(refusal_of(lambda: Notebook(first.game)))
    assert (error.cures, first.event, second.event, Notebook(second.game).turn) == ([], 1, 2, 2)
