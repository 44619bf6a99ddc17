import pytest

from cluesat import Accusation, Suggestion
from cluesat.errors import PlayerError
from cluesat.game.chance import Luck, numbered_table, shuffle_and_deal
from cluesat.players.referee import Referee, turn_limit
from cluesat.players.standard import Perfect
from tests.games import simulated, true_places
from tests.twins import true_of

TABLE = numbered_table(4)


class Rash(Perfect):
    def accuse(self, seat):
        return [
            next((card for card in cards if card in seat.hand), cards[0]) for cards in seat.notebook.deck.categories
        ]


class Shy(Perfect):
    def accuse(self, seat):
        return None


@pytest.mark.parametrize("edition", ["classic", "master-detective"])
def test_answers_are_true_and_come_in_order(edition):
    for seed in range(10):
        history = simulated(seed, 5, edition=edition)
        assert tuple(map(len, history.deal.hands)) == history.table.sizes
        assert [turn[0].by for turn in history.turns] == [f"P{n % 5 + 1}" for n in range(len(history.turns))]
        for event in history.events:
            assert true_of(event, true_places(history))
            if isinstance(event, Suggestion):
                shows = [answer.shows for answer in event.answers]
                assert [a.player for a in event.answers] == list(history.table.after(event.by))[: len(shows)]
                assert len(shows) == (shows.index(True) + 1 if edition == "classic" and any(shows) else 4)


def test_onlookers_do_not_see_the_card():
    referee = Referee(TABLE, [Perfect] * 4, Luck(1))
    referee.play()
    for seat in referee.seats:
        for event in seat.notebook.events:
            assert all((a.card is not None) == (a.shows and seat.name in (event.by, a.player)) for a in event.answers)


def test_a_wrong_accuser_is_out_but_still_answers():
    history = Referee(TABLE, [Rash, Perfect, Perfect, Perfect], Luck(1)).play()
    first, *later = history.events
    assert isinstance(first, Accusation)
    assert history.accusers(False) == [0]
    assert all(event.by != "P1" for event in later)
    assert any(a.player == "P1" and a.shows for event in later[:-1] for a in event.answers)


def test_a_game_ends_when_all_are_wrong_or_at_the_turn_limit():
    rash, shy = (Referee(TABLE, [player] * 4, Luck(1)) for player in (Rash, Shy))
    assert (len(rash.play().turns), rash.over, rash.history.winner) == (4, True, None)
    assert (len(shy.play().turns), shy.over) == (turn_limit(TABLE), False)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"ask": lambda self, seat: ["Green", "White", "Hall"]}, r"illegal move in ask\(\): Green and White"),
        ({"ask": lambda self, seat: None}, "not a list"),
        ({"ask": lambda self, seat: 1 / 0}, "raised ZeroDivisionError at test_loop.py, line"),
        ({"show": lambda self, seat, asker, cards: "Joker"}, r'show\(\) gave "Joker"'),
        ({"accuse": lambda self, seat: True}, r"illegal move in accuse\(\)"),
        ({"level": "psychic"}, 'no level "psychic"'),
    ],
)
def test_a_faulty_player_is_named(methods, message):
    with pytest.raises(PlayerError, match=f"Faulty.*{message}"):
        Referee(TABLE, [type("Faulty", (Perfect,), methods)] * 4, Luck(1)).play()


def test_neighbouring_seeds_share_no_deals():
    deals = {shuffle_and_deal(TABLE, Luck(seed, deal).generator("deal")) for seed in (1, 2) for deal in range(1, 301)}
    assert len(deals) == 600
