"""`play` as a family would use it."""

import re
from itertools import islice

import pytest

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.notation.lines import write_event
from tests.games import HEADER, SIZED, hinted_actions, notes, typed
from tests.scale import scaled

FOUR = "Ann, Bob, Cat and Dan"
FOUR_CARDS = "ann", "plum, rope, knife and study"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "g.clue"


@pytest.fixture
def play(cli, file):
    def run(*lines, text=None):
        if text:
            file.write_text(text)
        return cli("play", file, stdin="".join(f"{line}\n" for line in lines))

    return run


@pytest.mark.parametrize(
    ("answers", "header"),
    [
        (["Ann, Bob and Tom", "", "", ""], "players: Ann, Bob, Tom"),
        (["Ann & Bob & Tom", "", "", ""], "players: Ann, Bob, Tom"),
        (["Ann", "Ann and Bob", "", "4", "", ""], "players: Ann, Bob\npiles: Table 4"),
        ([FOUR, "", "up", "hall", "hall and lounge", ""], "players: Ann, Bob, Cat, Dan\nface up: Hall, Lounge"),
        ([FOUR, "", "4,4,4,4", "up", "hall lounge", ""], "players: Ann, Bob, Cat, Dan\nface up: Hall, Lounge"),
        ([FOUR, "", "4", "down", ""], "players: Ann, Bob, Cat, Dan\npiles: Table 2"),
        ([FOUR, "orchid", "back", "", "down", "back", "?", ""], "players: Ann, Bob, Cat, Dan\nhands: ? ? ? ?"),
        ([FOUR, "discover", "", ""], "players: Ann, Bob, Cat, Dan\nedition: discover-the-secrets\npiles: Pool 1"),
        (
            [FOUR, "discover the secrets", "6 5 5 5", ""],
            f"players: {FOUR}\nedition: discover-the-secrets\nhands: in order",
        ),
        ([FOUR, "discover", "?", ""], f"players: {FOUR}\nedition: discover-the-secrets\nhands: ? ? ? ?"),
        ([FOUR, "", "", ""], f"players: {FOUR}\nhands: ? ? ? ?"),
        ([FOUR, "", "in order", ""], f"players: {FOUR}\nhands: 5 5 4 4"),
    ],
)
def test_the_set_up_takes_the_box_that_they_own_and_reads_it_back(play, file, answers, header):
    out = play(*answers).out
    game = cluesat.loads(header).game
    assert cluesat.load(file).game == game
    assert ", ".join(game.table.players) in out.partition("The set-up")[2]


def test_another_number_of_players_leaves_no_pile_of_leftovers_behind(play, file):
    play(FOUR, "discover", "", "players: Ann, Bob, Cat", "", "")
    table = cluesat.load(file).game.table
    assert (table.piles, table.sizes) == ((), (7, 7, 7))
    play(f"players: {FOUR}", "")
    assert cluesat.load(file).game.table.piles == (("Pool", 1),)


def test_two_cards_that_could_be_one_are_not_recorded_as_two(play):
    ran = play(
        "Bob has Bed and Breakfast",
        text="players: A, Bob\nsuspects: s, t\nweapons: w, x\nrooms: r, Bed and Breakfast\n",
    )
    assert (ran.status, "could be one card or two" in " ".join(ran.err.split())) == (2, True)


def test_a_themed_deck_is_remembered_for_next_time(play, file):
    play(FOUR, "own", "Homer and Marge", "Donut, Sax, Rod", "Moe's, Plant", "Simpsons", "", "")
    first = cluesat.load(file).deck
    file.unlink()
    assert "Simpsons" in play("Eve, Fay", "simp", "", "", "").out
    assert (
        cluesat.load(file).deck
        == first
        == cluesat.Deck(["Homer", "Marge"], ["Donut", "Sax", "Rod"], ["Moe's", "Plant"])
    )


HAUNTED = "categories: ghosts, Dark Rooms\nghosts: Nun, Piper, Monk\nDark Rooms: Attic, Crypt, Tower\n"
HAUNTED_TYPED = "rules", "ghosts, Dark Rooms", "Nun, Piper, Monk", "Attic, Crypt, Tower"


@pytest.mark.parametrize(
    ("answers", "header"),
    [
        (["rules", "", "", "", "", "", "", ""], "hands: ? ? ? ?"),
        (["rules", "back", "", "", ""], "hands: ? ? ? ?"),
        (
            ["rules", "", "orchid", "bob and dan", "2", "yes or no", "down", ""],
            "edition: orchid\ndummies: Bob, Dan\nquestions: 2\nanswering: yes-or-no\npiles: Table 2",
        ),
        (["rules", "", "master", "", "", "", "", ""], "edition: master-detective\nhands: ? ? ? ?"),
        (["questions: 4", "", "", ""], "questions: 4\nhands: ? ? ? ?"),
        ([*HAUNTED_TYPED, "", "", "", "everyone", "", ""], HAUNTED + "answering: everyone"),
        ([*HAUNTED_TYPED, "", "", "", "", "1 1 1 0", "down", ""], HAUNTED + "hands: 1 1 1 0\npiles: Table 1"),
        (
            ["rules", "weapons, leftovers", "", "Pie, Stew, Soup, Cake", "", "", "", "", "", ""],
            "categories: weapons, leftovers\nweapons: Candlestick, Knife, Lead Pipe, Revolver, Rope, Wrench\n"
            "leftovers: Pie, Stew, Soup, Cake",
        ),
    ],
)
def test_house_rules_are_asked_for_only_on_request(play, file, answers, header):
    assert play(FOUR, *answers).status == 0
    assert cluesat.load(file).game == cluesat.loads(f"players: {FOUR}\n{header}").game


def test_a_refused_house_rule_is_asked_for_again(play, file):
    ran = play(FOUR, "rules", "ghosts, hands", "", "", "Eve", "Dan", "11", "1", "nobody", "", "", "")
    for cause in ('cannot be called "hands"', 'no player "Eve"', "1 to 10 cards", 'not "nobody"'):
        assert cause in " ".join(ran.err.split())
    table = cluesat.load(file).table
    assert (table.dummies, table.questions, table.answering) == (("Dan",), 1, "first")


def test_a_deck_is_remembered_with_the_names_of_its_categories(play, file):
    play(FOUR, *HAUNTED_TYPED, "Haunted", "", "", "", "", "")
    file.unlink()
    play(FOUR, "haunted", "", "")
    assert cluesat.load(file).deck.headings == ("ghosts", "Dark Rooms")
    play("edition: classic", "")
    assert cluesat.load(file).deck == notes().deck


def test_a_dummy_who_is_renamed_stays_a_dummy(play, file):
    play("players: Ann, Zinc, Bob", text="players: Ann, Tin, Bob\ndummies: Tin\n")
    assert cluesat.load(file).table.dummies == ("Zinc",)


def test_decks_that_cannot_be_read_are_kept_and_stop_no_game(play, file, tmp_path):
    (tmp_path / "settings").mkdir()
    (shelf := tmp_path / "settings/decks.json").write_text("{broken")
    ran = play(FOUR, "own", "a, b", "c, d, e", "f, g", "", "", "")
    assert (ran.status, shelf.read_text(), cluesat.load(file).turn) == (0, "{broken", 0)
    assert "not remembered" in ran.err


@pytest.mark.parametrize(
    ("typed", "header"),
    [
        (["hands: 5, 4, 5, 4"], HEADER + "hands: 5, 4, 5, 4\n"),
        (["players: Ann, Bob, Dan, Cat"], SIZED.replace("Cat, Dan", "Dan, Cat")),
        (["hand: plum rope knife hall library"], SIZED.replace("Study", "Library")),
        (["face up: kitchen, white", "", FOUR_CARDS[1]], HEADER.replace("Hall, ", "") + "face up: Kitchen, White\n"),
    ],
)
def test_the_set_up_is_corrected_later_without_losing_a_turn(play, file, typed, header):
    lines = "bob green wrench lounge dan  # tea", "dan has green or wrench"
    ran = play(*typed, text="# ours\n" + SIZED + "\n".join(lines))
    assert (ran.status, cluesat.load(file).game) == (0, notes(*lines, header=header).game)
    assert re.findall("#.*", file.read_text()) == ["# ours", "# tea"]


def test_a_half_caught_turn_is_reseated_edited_and_undone_whole(play, file):
    play("bob green ? kitchen dan", "cat white pipe lounge someone", text=HEADER)
    assert "Dan's turn" in play().out
    play("players: Ann, Cat, Bob, Dan")
    assert file.read_text().splitlines()[-2:] == [
        "Bob asks Green, ?, Kitchen; Dan shows",
        "Cat asks White, Lead Pipe, Lounge; someone shows",
    ]
    play("undo", "edit 1 bob green wrench kitchen dan")
    assert cluesat.load(file).line(1) == "Bob asks Green, Wrench, Kitchen; Dan shows"
    play("undo")
    assert cluesat.load(file).turn == 0


def test_an_edit_never_changes_what_a_later_spoken_line_means(play, file):
    text = "players: Ann, Bob\nme: Ann\nhand: plum rope knife hall study white pipe lounge library\nnobody has green\n"
    play("insert 1 bob green rope hall ann", text=text)
    assert cluesat.load(file).events[1] == cluesat.Lacks("Bob", "Green")


def test_with_nobody_left_to_answer_a_guess_is_offered_only_as_a_gamble(play):
    out = play("bob, cat and dan left", text=HEADER).out
    assert "Advice  Nobody is left to answer, so no question can prove the envelope." in out
    assert re.search(r"^Gamble  .* \(exact odds <?1%, belief <?1%\)\.$", out, re.M)
    assert "Accuse" not in out


def test_a_player_is_renamed_in_every_event_and_that_can_be_undone(play, file):
    text = HEADER + "bob green wrench lounge dan\nann plum rope hall -\n"
    play("players: Anne, Rob, Cat, Dan", text=text)
    assert cluesat.load(file).game == cluesat.loads(re.sub("[Bb]ob", "Rob", text.replace("nn", "nne"))).game
    play("players: Ann, Bob, Cat, Dan", "undo", "undo", "redo")
    assert cluesat.load(file).players[0] == "Anne"


def test_a_line_of_several_events_is_numbered_saved_in_full_and_undone_whole(play, file):
    ran = play("delete 2", "I don't have green or white", text=HEADER + "bob has green, white and wrench  # peek\n")
    assert "Events 3-4 Ann lacks Green and White" in ran.out
    assert file.read_text() == HEADER + "Bob has Green  # peek\nBob has Wrench\nAnn lacks Green\nAnn lacks White\n"
    play("u", text=HEADER + "cat has lounge\nbob has green and white\n")
    assert file.read_text() == HEADER + "cat has lounge\n"


def test_a_departure_can_be_noted_late_once_the_passes_since_are_corrected(play, file):
    text = "version: 1\n" + HEADER + "bob green wrench lounge dan\n"
    play("edit 1 Bob asks Green, Wrench, Lounge; Cat skips; Dan shows", "insert 1 cat left", text=text)
    assert cluesat.load(file).game == notes("Cat leaves", "bob green wrench lounge dan").game
    assert file.read_text().startswith("version: 3\n")
    play("delete 1")
    assert cluesat.load(file).game == notes("Bob asks Green, Wrench, Lounge; Cat skips; Dan shows").game


@pytest.mark.parametrize(
    ("key", "meant"),
    [("1", "Bob asks Green, Wrench, Hall; Cat passes; Dan passes"), ("4", "Bob asks Green, Wrench, Hall")],
)
def test_a_correction_is_taken_with_one_key_and_the_old_line_stays_as_a_comment(play, file, key, meant):
    for lines, text in ((["bob green wrench hall -", key], HEADER), ([key], HEADER + "bob green wrench hall -\n")):
        assert "Ann passed by mistake" in " ".join(play(*lines, text=text).out.split())
        assert cluesat.load(file).game == notes(meant).game
        assert "Bob asks Green, Wrench, Hall; nobody shows" in file.read_text().partition("#")[2]


def test_a_slip_in_the_hand_is_corrected_with_two_keys(play, file):
    line = "bob green wrench library ann library"
    for lines, text in (([line, "1", "5"], HEADER), (["1", "5"], f"{HEADER}{line}\n")):
        assert "Which card do you not hold?" in play(*lines, text=text).out
        assert cluesat.load(file).hand == ("Plum", "Rope", "Knife", "Hall", "Library")


def test_setting_aside_drops_every_answer_that_may_be_the_wrong_one(play, file):
    play("bob green wrench lounge dan", "dan has white", "cat has green", "4", text=HEADER)
    assert cluesat.load(file).game == notes("Bob asks Green, Wrench, Lounge", "dan has white").game


def test_the_prompt_says_whose_turn_it_is_and_a_skipped_one_is_noticed(play):
    lines = ["ann green wrench lounge bob", "bob plum ? hall ann", "cat accuses plum rope hall wrong"]
    out = play(*lines, "bob green wrench lounge dan", "dan plum rope hall ann", text=HEADER).out
    assert re.findall(r"^(\w+)'s turn", out, re.M) == ["Ann", "Bob", "Cat", "Dan", "Dan", "Ann"]
    assert re.findall(r"Skipped: (.*?)\.", out) == ["Dan and Ann"]


def test_one_who_is_out_is_not_listed_with_cards_to_show(play):
    out = play("dan green rope lounge ann", "dan accuses plum rope hall wrong", "h", text=HEADER).out
    assert "Dan" not in out.partition("Beliefs about")[2].partition("The questions")[0]
    assert out.count("Rope to Dan") == 1


@pytest.mark.parametrize("edition", ["classic", pytest.param("master-detective", marks=pytest.mark.slow)])
def test_every_screen_of_six_players_fits_80_by_24_in_a_players_words(play, cli, file, monkeypatch, edition):
    game = cluesat.simulate(3, players=6, edition=edition).notebook(1)
    names = dict(zip(game.players, ["Christopher", "Christine", "Grandmother", "Bob", "Anastasia", "Eve"], strict=True))

    def renamed(text):
        return re.sub(r"\bP\d\b", lambda found: names[found[0]], text)

    file.write_text(renamed(cluesat.dumps(game.at(0))))
    monkeypatch.setenv("LINES", "24")
    lines = [renamed(write_event(event, game.game.table)) for event in game.events[: scaled(12, at_least=3)]]
    out = play(*lines, "?", "h").out
    _, *screens, _ = re.split(r"^.*\d+> .*\n", out, flags=re.M)
    assert len(screens) == len(lines) + 2
    for screen in screens[:-1]:  # A long hint goes on to a second page.
        assert len(screen.splitlines()) <= 23
        assert max(map(len, screen.splitlines())) <= 80
    for screen in screens[:-2]:
        assert all(word in screen for word in (*(card[:9] for card in game.deck.cards), "Advice", "Event"))
    assert not re.search(r"\b(bits?|perfect|clauses|expert)\b", out, re.I)


@pytest.mark.slow
def test_practice_fits_80_by_24_and_a_room_needs_no_go(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("LINES", "24")
    against = ",".join(["basic"] * 5)
    game = PracticeGame.open(None, seed=3, against=against)
    lines = [
        "b",
        "help",
        *(line.removeprefix("go ") for one in islice(hinted_actions(game), 12) for line in typed(one)),
    ]
    ran = cli("practice", tmp_path / "p.json", "--seed", 3, "--against", against, stdin="\n".join(lines))
    screens = re.split(r"^Scarlett> .*\n", ran.out, flags=re.M)[1:]
    assert max(len(screen.splitlines()) for screen in screens) <= 23
    assert (ran.status, "Scarlett asks" in ran.out) == (0, True)
    assert all(words in screens[2] for words in ("Candlestick", "Billiard Room", "Advice"))
