"""The set-up: lists as people write them, and sizes that are unknown unless they are given."""

import json
from random import Random

import pytest

import cluesat
from cluesat import InputError
from cluesat.notation.set_up import editions
from tests.games import HEADER, ROOT, marks, random_deal, random_event
from tests.scale import seeds

DECK = "players: Ann, Bob\nweapons: Axe, Saw\nrooms: Barn, Loft\n"


@pytest.mark.parametrize(
    ("typed", "players"),
    [
        ("Ann, Bob and Tom", ("Ann", "Bob", "Tom")),
        ("Ann, Bob, and Tom.", ("Ann", "Bob", "Tom")),
        ("Player 1, Player 2", ("Player 1", "Player 2")),
        ("Ann and Bob", ("Ann", "Bob")),
        ("Ann & Bob & Tom", ("Ann", "Bob", "Tom")),
        ("Ann Bob Tom  # clockwise, from the window", ("Ann", "Bob", "Tom")),
        ("Mary Ann / Bob", ("Mary Ann", "Bob")),
        ("Mary Ann\tBob", ("Mary Ann", "Bob")),
        ('Ann, "Bob and Tom"', ("Ann", "Bob and Tom")),
        ("Ann, Mum & Dad\nhands: 9, 9", ("Ann", "Mum & Dad")),
        ("Ann, Mum & Dad\nhands: 6, 6 and 6", ("Ann", "Mum", "Dad")),
        ("Ann, Bob and Tom\nhands: ?, ?", ("Ann", "Bob and Tom")),
    ],
)
def test_players_are_listed_as_people_list_them(typed, players):
    assert cluesat.loads(f"players: {typed}").players == players


@pytest.mark.parametrize(
    ("typed", "suspects"),
    [
        ("Homer, Marge and Bart", ("Homer", "Marge", "Bart")),
        ("Mr Burns and Ned Flanders", ("Mr Burns", "Ned Flanders")),
        ("Draco, Crabbe & Goyle\nhands: 2, 1", ("Draco", "Crabbe & Goyle")),
        ("Draco, Crabbe & Goyle\nhands: 2, 2", ("Draco", "Crabbe", "Goyle")),
        ("Draco, Crabbe and Goyle\nhands: 2, 1", ("Draco", "Crabbe and Goyle")),
    ],
)
def test_the_size_of_the_deck_settles_what_could_be_one_name(typed, suspects):
    assert cluesat.loads(f"{DECK}suspects: {typed}").deck.suspects == suspects


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DECK + "suspects: Draco, Crabbe & Goyle", "line 4: the suspects can be read in more than one way: “Crabbe, G"),
        (DECK + "suspects: Crabbe and Goyle, Draco", "“Crabbe, Goyle” or “Crabbe and Goyle”"),
        (DECK + "suspects: Draco, Crabbe and Goyle\nAnn has Crabbe and Goyle", "more than one way"),
        (DECK + "suspects: Homer Marge Bart", "more than one way"),
        (DECK + "suspects: Bar, Room #1, Room #2, Plant", 'line 4: the "#" could start a comment or be part of'),
        (DECK + "suspects: Bar, C#, Plant", 'the "#" could start a comment'),
        ("players: Ann, Bob, Cat; me: Ann", '"me:" may be no part of a name'),
        ("players: Ann (me), Bob, Cat", '"(me)" may be no part of a name'),
        ("players: Ann, Bob then Cat, etc.", '"then" may be no part of a name'),
        ("players: Ann 6, Bob 6, Cat 6", "could be hand sizes or parts of names"),
        ("players: Mary Ann and Bob", "“Mary Ann” or “Mary, Ann”"),
        (HEADER.replace("Plum, Rope", "Mr Plum"), "line 3"),
        (HEADER.replace("Hall, Study", "dining hall"), "line 3"),
    ],
)
def test_a_list_with_two_readings_is_refused(text, message):
    with pytest.raises(InputError) as raised:
        cluesat.loads(text)
    assert message in str(raised.value)


def with_sizes(*sizes, **more):
    players = [{"name": name} | size for name, size in zip("ABCD", sizes, strict=True)]
    return cluesat.loads(json.dumps({"version": 1, "players": players, **more}))


def test_hand_sizes_that_were_not_given_are_unknown():
    unsaid = cluesat.loads(HEADER), cluesat.Notebook.new(list("ABCD")), with_sizes({}, {}, {}, {})
    assert {notebook.game.table.sizes for notebook in unsaid} == {(None,) * 4}
    assert with_sizes({"cards": 4}, {}, {}, {}).game.table.sizes == (4, None, None, None)
    assert cluesat.loads("players: A, B, C").game.table.sizes == (6, 6, 6)


def test_in_order_gives_the_extra_cards_to_the_first_players():
    dealt = cluesat.loads(HEADER + "hands: In order"), cluesat.Notebook.new(list("ABCD"), hands="in order")
    assert {notebook.game.table.sizes for notebook in (*dealt, cluesat.simulate().notebook())} == {(5, 5, 4, 4)}


def test_no_mark_is_false_whoever_was_dealt_the_extra_cards():
    for seed in seeds(40):
        random = Random(seed)
        table = cluesat.Notebook.new(list("ABCDE"[: 4 + seed % 2]), hands="in order").game.table
        where = random_deal(table, random.sample(table.sizes, len(table.sizes)), random)
        hand = ", ".join(card for card in where if where[card] == "A")
        notebook = cluesat.loads(f"players: {', '.join(table.players)}\nme: A\nhand: {hand}")
        for _ in range(60):
            notebook.record(random_event(table, where, random))
        assert all((value == "yes") == (where[card] == place) for (card, place), value in marks(notebook).items())


def test_an_edition_with_a_pool_must_be_told_where_its_leftovers_are():
    header = "edition: discover-the-secrets\nplayers: A, B, C, D\n"
    deck = editions()["discover-the-secrets"].deck
    for attempt in (
        lambda: cluesat.loads(header),
        lambda: cluesat.Notebook.new(list("ABCD"), edition=deck),
        lambda: with_sizes({}, {}, {}, {}, edition="discover-the-secrets"),
    ):
        with pytest.raises(InputError, match=r"lie in the Pool \(piles: Pool 1\) or have been dealt"):
            attempt()
    told = ("piles: Pool 1", "hands: ? ? ? ?", "hands: in order", "face up: Spa")
    assert [cluesat.loads(header + line).game.table.sizes[0] for line in told] == [5, None, 6, 5]


@pytest.mark.parametrize(
    ("text", "times"),
    [(HEADER, 1), (HEADER + "hands: 5 5 4 4", 0), (HEADER + "hands: ? ? ? ?", 0), ("players: A, B, C", 0)],
)
def test_a_command_says_once_where_hand_sizes_would_help(cli, text, times):
    ran = cli("solve", "-", "--json", stdin=text)
    assert (ran.status, ran.err.count("Count the hands"), "grid" in ran.json) == (0, times, True)


GAMES = {
    "classic": ("friday.clue", 21, "Wrench", "Cat"),
    "orchid": ("orchid.clue", 21, "Lead Pipe", "envelope"),
    "master-detective": ("master-detective.clue", 30, "Fountain", "Dan"),
    "discover-the-secrets": ("discover-the-secrets.json", 24, "Spa", "Cat"),
}


@pytest.mark.parametrize("edition", editions())
def test_each_edition_has_a_game(edition):
    file, cards, card, place = GAMES[edition]
    notebook = cluesat.load(ROOT / "examples" / file)
    assert (notebook.deck.edition, len(notebook.deck.cards), notebook[card, place].value) == (edition, cards, "yes")
    assert cluesat.odds(notebook)[card, place] == 1
