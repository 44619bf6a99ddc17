"""The requests of a page, from JSON to JSON, with no server and no browser."""

import json
import os
from base64 import b64encode
from itertools import count
from random import Random

import pytest

import cluesat
from cluesat.apps.editor import revision_of
from cluesat.apps.home import GameFolder
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.shelf import Shelf
from cluesat.model.cards import Deck
from cluesat.model.limits import MAX_NAME_LENGTH
from cluesat.notation.storage import game_text
from cluesat.web.bridge import FAULT, Bridge
from tests.games import HEADER, bridge_to, notes

FOUR = {"edition": "classic", "players": ["Ann", "Bob", "Cat", "Dan"]}


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/g.clue").write_text(HEADER)
    return bridge_to(tmp_path)


def test_only_the_folders_own_games_are_read_or_written(ask, tmp_path):
    (outside := tmp_path / "other.clue").write_text(HEADER)
    (tmp_path / "games/link.clue").symlink_to(outside)
    for name in ("../other.clue", str(outside), "link.clue", "..", "", "g.clue\n", "missing.clue"):
        for page, command in (
            ("table", "bob has green"),
            ("home", "export"),
            ("explore", "open"),
            ("practice", "open"),
        ):
            assert "game" in ask(page, command, name)["error"]
        ask("home", "delete", name)
    content = b64encode(HEADER.encode()).decode()
    assert [ask("home", "import", "../g.clue", data=content)["entry"]["name"] for _ in "12"] == [
        "g (2).clue",
        "g (3).clue",
    ]
    assert (outside.read_text(), sorted(path.name for path in tmp_path.iterdir())) == (HEADER, ["games", "other.clue"])


def test_no_request_loads_a_players_code(ask, tmp_path):
    (code := tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    choices = {"suspect": "Plum", "against": ["basic"], "level": "basic"}
    saved = {"version": 2, "practice": choices | {"seed": 1, "edition": "classic", "first": "roll"}, "actions": []}
    answers = [ask("watch", game=f"{code} 4 1"), ask("puzzle", game=f"basic(with={code}:rule) 1")]
    for change in ({"against": [str(code)]}, {"level": f"basic(with={code}:rule)"}):
        answers.append(ask("home", "practice", data=choices | change))
        (tmp_path / "games/p.json").write_text(json.dumps(saved | {"practice": saved["practice"] | change}))
        answers.append(ask("practice", game="p.json"))
    answers.append(ask("explore", f"why basic(with={code}:rule) 0 1", "g.clue"))
    assert all(answer["error"] for answer in answers)
    assert not (tmp_path / "ran").exists()


def test_a_turn_that_is_sent_again_is_recorded_once_even_after_a_restart(ask, tmp_path):
    again = {"id": "same", "seen": ask("table", game="g.clue")["revision"]}
    for asker in (ask, ask, bridge_to(tmp_path)):
        answer = asker("table", "bob green wrench lounge dan", "g.clue", **again)
        assert ("error" in answer, len(answer["table"]["turns"])) == (False, 1)
    assert "another tab" in bridge_to(tmp_path)("table", "undo", "g.clue", **again)["error"]


@pytest.mark.parametrize(
    ("page", "command", "more"),
    [
        ("table", "undo", {}),
        ("table", "delete 1", {}),
        ("table", "insert 1 cat has white", {}),
        ("home", "table", {"data": FOUR}),
        ("home", "import", {"data": b64encode(HEADER.encode()).decode()}),
        ("home", "practice", {"data": {"suspect": "Plum", "against": ["basic"], "level": "basic"}}),
        ("home", "rename", {"data": "Friday"}),
        ("home", "delete", {}),
    ],
)
def test_a_change_whose_reply_was_lost_is_made_once_and_is_said_to_be_made(ask, tmp_path, page, command, more):
    ask("table", "bob has green", "g.clue")
    request = {"id": "same", "acts": True, "seen": ask("table", "dan has lounge", "g.clue")["revision"]} | more
    first = ask(page, command, "g.clue", **request)
    files = {path: path.read_text() for path in (tmp_path / "games").iterdir()}
    again = bridge_to(tmp_path)(page, command, "g.clue", **request)
    assert "error" not in first | again
    assert {key: again[key] for key in first} == first
    assert {path: path.read_text() for path in (tmp_path / "games").iterdir()} == files


def test_a_correction_from_before_a_restart_is_refused_in_plain_words(ask, tmp_path):
    assert ask("table", "bob green wrench hall -", "g.clue")["offers"]
    assert "no longer on offer" in bridge_to(tmp_path)("table", "/offer 1", "g.clue")["error"]


def about(answer):
    """Name the position of an answer, as the page that shows it does."""
    return {"seen": answer["revision"], "data": answer["position"]["viewpoint"]}


def test_a_seat_and_its_what_ifs_outlast_a_restart_and_a_second_tab(ask, tmp_path):
    name, game = "basic 4 3", cluesat.simulate(3, "basic")
    card = game.notebook(3).hand[0]
    first_seat = ask("watch", game=name)
    third_seat = ask("watch", "sit 3", name, **about(first_seat))
    tried = ask("watch", f"try 0 envelope has {game.envelope[0]}", name, **about(third_seat))
    claim = f"query 1 P3 has {card} and envelope has {game.envelope[0]}"
    commands = (claim, "odds 1", "why perfect 1 2", "undo")
    expected = [ask("watch", command, name, **about(tried)) for command in commands]
    assert not any("error" in answer for answer in expected)
    assert ask("watch", claim, name, **about(first_seat)) != expected[0]
    ask("watch", "sit 2", name, **about(first_seat))
    for asker in (ask, bridge_to(tmp_path)):
        assert [asker("watch", command, name, **about(tried)) for command in commands] == expected


def test_a_file_that_is_opened_again_has_no_what_if(ask):
    opened = ask("explore", game="g.clue")
    assert ask("explore", "try 0 bob has green", "g.clue", **about(opened))["position"]["events"] == ["Bob has Green"]
    ask("home")
    assert ask("explore", game="g.clue") == opened


def test_a_question_about_a_file_that_was_edited_gets_the_new_position_and_no_answer(ask, tmp_path):
    tried = ask("explore", "try 0 bob has green", "g.clue")
    (tmp_path / "games/g.clue").write_text(HEADER + "cat has green\n")
    answer = ask("explore", "query 1 bob has green", "g.clue", **about(tried))
    assert ("reason" in answer, answer["position"]["events"]) == (False, ["Cat has Green"])
    assert "file was changed" in answer["error"]
    assert "reason" in ask("explore", "query 1 bob has green", "g.clue", **about(answer))


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"seat": 2},
        {"seat": "1"},
        *({"what_ifs": [{"seat": 1, "edit": "insert", "number": n, "line": "bob has green"}]} for n in (-5, 2)),
    ],
)
def test_a_position_that_cannot_be_is_refused(ask, data):
    assert ask("explore", "odds 0", "g.clue", data=data)["error"] != FAULT


def test_names_are_sent_so_that_no_tapped_line_is_a_command(ask, tmp_path):
    (tmp_path / "games/g.clue").write_text("players: Edit 1, Nobody, /advice\n")
    for asker in ask("table", game="g.clue")["table"]["places"][:3]:
        for weapon in ('"Rope"', "?"):
            assert "error" not in ask("table", f'{asker} asks "Plum", {weapon}, "Hall"; -', "g.clue")
    assert cluesat.load(tmp_path / "games/g.clue").turn == 3 * 2


def test_a_file_that_no_deal_fits_opens_on_its_corrections(ask, tmp_path):
    (tmp_path / "games/g.clue").write_text(HEADER + "bob green wrench hall -\n")
    assert "Ann passed by mistake" in ask("table", game="g.clue")["offers"][0][1]
    (turn,) = ask("table", "/offer 1", "g.clue")["table"]["turns"]
    assert turn["text"] == "Bob asked Green, Wrench, Hall. No answer counts from you. The others passed."


@pytest.mark.parametrize(
    ("tapped", "header"),
    [
        ({"leftovers": "dealt", "larger": ["Bob", "Dan"]}, "hands: 4, 5, 4, 5"),
        ({"leftovers": "dealt", "larger": ["Dan"]}, "hands: ? ? ? 5"),
        ({"leftovers": "dealt"}, "hands: ? ? ? ?"),
        ({"leftovers": "unknown", "larger": ["Ann", "Bob"]}, "hands: ? ? ? ?"),
        ({}, "hands: ? ? ? ?"),
        ({"leftovers": "unknown", "edition": "discover-the-secrets"}, "edition: discover-the-secrets\nhands: ? ? ? ?"),
        ({"leftovers": "up", "face_up": ["Hall", "Rope"]}, "face up: Hall, Rope"),
        ({"leftovers": "down", "edition": "discover-the-secrets"}, "edition: discover-the-secrets\npiles: Pool 1"),
        ({"leftovers": "down", "edition": "master-detective"}, "edition: master-detective\npiles: Table 3"),
        ({"edition": "own", "own": ["a\nb", "c, d and e", "f, g"]}, "suspects: a, b\nweapons: c, d, e\nrooms: f, g"),
        (
            {"questions": 2, "answering": "yes-or-no", "dummies": ["Dan", "Bob"], "leftovers": "down"},
            "questions: 2\nanswering: yes-or-no\ndummies: Bob, Dan\npiles: Table 2",
        ),
        (
            {"edition": "own", "headings": ["Suspects", " Old Ghosts "], "own": ["", "Nun, Piper, Monk, Bride"]},
            "categories: Suspects, Old Ghosts\nsuspects: Scarlett, Mustard, White, Green, Peacock, Plum\n"
            "old ghosts: Nun, Piper, Monk, Bride",
        ),
    ],
)
def test_a_tapped_set_up_means_what_its_header_does(ask, tmp_path, tapped, header):
    name = ask("home", "table", data=FOUR | tapped)["entry"]["name"]
    game = notes(header=f"players: Ann, Bob, Cat, Dan\n{header}").game
    assert cluesat.load(tmp_path / "games" / name).game == game
    assert "error" not in ask("table", f"/set-up {json.dumps(ask('table', '/form', name)['form'])}", name)
    assert cluesat.load(tmp_path / "games" / name).game == game
    assert ("mine" in ask("home")["home"]["decks"]) == ("own" in tapped)


@pytest.mark.parametrize(
    ("tapped", "refusal"),
    [
        ({"edition": "discover-the-secrets"}, "lie in the Pool or were dealt"),
        ({"leftovers": "dealt", "larger": ["Ann", "Bob", "Cat"]}, "Only 2 players"),
        ({"dummies": ["Ann", "Bob", "Cat", "Dan"]}, "every player is a dummy"),
        ({"edition": "own", "headings": ["ghosts", " "], "own": ["a, b", "c, d"]}, "Give category 2 a name"),
        ({"edition": "own", "headings": ["ghosts", "ghosts"], "own": ["a, b", "c, d"]}, '"ghosts" is already taken'),
        ({"edition": "own", "headings": ["ghosts", "pets"], "own": ["a, b", ""]}, "at least one card among the pets"),
        ({"edition": "own", "own": ["a, b", "c, d"]}, "3 categories, but 2 lists"),
    ],
)
def test_a_tapped_set_up_that_is_wrong_or_leaves_the_deal_in_doubt_is_refused(ask, tapped, refusal):
    assert refusal in ask("home", "table", data=FOUR | tapped)["error"]
    assert names_listed(ask) == {"g.clue"}


def test_a_table_without_rooms_or_beliefs_is_advised_and_its_dummy_never_asks(ask, tmp_path):
    deck = "categories: ghosts, pets\nghosts: Nun, Piper, Monk\npets: Owl, Bat\n"
    (tmp_path / "games/h.clue").write_text(f"{deck}players: Tin, Ann, Bob\ndummies: Tin\nme: Ann\nhand: Nun\n")
    table = ask("table", game="h.clue")["table"]
    assert table["askers"] == ['"Ann"', '"Bob"']
    assert (table["toPlay"], table["rooms"]) == ('"Ann"', [])
    advice = ask("table", "/advice", "h.clue")["advice"]
    assert advice["line"].startswith("Ask ")
    assert (len(advice["chances"]), "gamble" in advice) == (5 * 4, False)


def test_a_table_with_too_many_envelopes_has_its_marks_and_a_sentence_for_the_odds(ask, tmp_path):
    deck = Deck.of({name: [f"{name}{number}" for number in range(8)] for name in "uvwxyz"})
    cluesat.Notebook.new(["Ann", "Bob"], edition=deck).save(tmp_path / "games/h.clue")
    assert ask("table", "Ann has u1", "h.clue")["table"]["sheet"].count("✓") == 1
    advice = ask("table", "/advice", "h.clue")["advice"]
    assert advice["chances"] == []
    assert "100,000" in advice["odds"]
    assert "100,000" in advice["legend"]


def test_a_deck_never_replaces_another(tmp_path):
    (file := tmp_path / "decks.json").write_text(
        '{"version": 1, "decks": {"mine": {"suspects": ["a", "b"], "weapons": ["c", "d"], "rooms": ["e", "0"]}}}'
    )
    shelf = Shelf(file)
    decks = [Deck(("a", "b"), ("c", "d"), ("e", str(number))) for number in range(6)]
    long = "x" * MAX_NAME_LENGTH
    wanted = [("", 1), (" ", 0), ("MINE", 2), ("Mine", 0), ("mine", 2), ("Ship", 0), (long, 3), (long, 4)]
    used = [shelf.keep(name, decks[number]) for name, number in wanted]
    assert used == ["mine 2", "mine", "MINE 3", "mine", "MINE 3", "Ship", long, f"{long[:-2]} 2"]
    assert shelf.decks() == {name: decks[number] for name, (_, number) in zip(used, wanted, strict=True)}


def test_the_same_cards_under_other_headings_are_another_deck(tmp_path):
    usual = Deck(["a", "b"], ["c", "d"], ["e", "f"])
    haunted = Deck.of({"ghosts": ["a", "b"], "guests": ["c", "d"], "rooms": ["e", "f"]})
    names = [Shelf(tmp_path / "decks.json").keep("", deck) for deck in (usual, haunted, haunted)]
    assert names == ["mine", "mine 2", "mine 2"]
    assert Shelf(tmp_path / "decks.json").decks() == {"mine": usual, "mine 2": haunted}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_a_new_shelf_is_private(tmp_path):
    Shelf(file := tmp_path / "settings/decks.json").keep("", notes().deck)
    assert [path.stat().st_mode & 0o777 for path in (file.parent, file)] == [0o700, 0o600]


def names_listed(ask):
    return {entry["name"] for entry in ask("home")["home"]["games"]}


@pytest.mark.parametrize(
    "name",
    [
        *("Ann's game.clue", "Mum & Dad.clue", "UP.CLUE", "#1 50%?.clue", ".hidden.clue", "-x.clue", " .clue"),
        *("🎲 e\u0301.clue", "a\\b:c\n.clue", "x" * 250 + ".clue", "caf\udce9.clue"),
    ],
)
def test_a_game_of_any_name_is_listed_opened_exported_and_deleted(ask, tmp_path, name):
    try:
        (file := tmp_path / "games" / name).write_text(HEADER)
    except (OSError, UnicodeError):
        pytest.skip("this file system does not allow the name")
    (shown,) = names_listed(ask) - {"g.clue"}
    assert shown == name.replace("\udce9", "\\xe9")
    assert len(ask("table", "bob has green", shown)["table"]["turns"]) == 1
    assert ask("home", "export", shown)["download"]["text"] == file.read_text() != HEADER
    ask("home", "delete", shown)
    assert not file.exists()


def test_every_game_is_listed_and_whatever_is_left_out_is_said(ask, tmp_path):
    folder = tmp_path / "games"
    for name in (*(f"{number}.clue" for number in range(150)), "notes.txt", ".DS_Store"):
        (folder / name).write_text(HEADER)
    (folder / "link.clue").symlink_to(folder / "g.clue")
    (folder / "old").mkdir()
    assert len(names_listed(ask)) == 151
    assert ask("home")["home"]["left_out"] == [
        'The list leaves out "link.clue", as a link may lead out of the folder.',
        'The list leaves out "notes.txt", as a game\'s name ends in .clue or .json.',
        'The list leaves out "old", as only the files of the folder itself are games.',
    ]
    ask("table", "bob has green", "7.clue")
    assert ask("home")["home"]["games"][0]["ending"] == "Unfinished, after 1 turn"


def test_a_named_file_hides_no_game_of_the_same_name_and_is_listed_once(tmp_path):
    (folder := tmp_path / "games").mkdir()
    for file in (inside := folder / "g.clue", outside := tmp_path / "g.clue"):
        file.write_text(HEADER)
    games = GameFolder(folder, outside)
    paths = {entry.name: games.path(entry.name) for entry in games.listing().entries}
    assert paths == {"g.clue": outside, "games/g.clue": inside}
    assert len(GameFolder(folder, inside).listing().entries) == 1


def test_practice_sends_no_hidden_card(ask, tmp_path):
    """Two deals that give the person the same hand give the same page."""
    hands = {}
    for seed in count():
        game = PracticeGame.open(None, seed=seed, against=["basic"] * 5)
        twin = hands.setdefault(game.notebook.hand, game)
        if twin.state.envelope != game.state.envelope:
            break
    pages = []
    for one in (twin, game):
        choices = {"suspect": "Scarlett", "against": ["basic"] * 5, "level": "perfect", "seed": one.set_up.seed}
        name = ask("home", "practice", data=choices)["entry"]["name"]
        pages.append(
            [ask("practice", command, name) | {"revision": ""} for command in ("open", "hint", "why hall", "list")]
        )
    assert pages[0] == pages[1]


@pytest.mark.parametrize("text", ["", "[]", '{"id": 1}', '{"id": "1", "page": "elsewhere"}', "[" * 100_000])
def test_a_request_that_cannot_be_read_is_refused(tmp_path, text):
    assert "the request" in json.loads(Bridge(GameFolder(tmp_path), Shelf(tmp_path / "d"), "").answer(text))["error"]


class Tab:
    """A page that keeps the revision and the state of its last answer, as session.js does."""

    def __init__(self, folder, name, text, *, restarts, page="table"):
        self.folder, self.name, self.page, self.restarts = folder, name, page, restarts
        self.file = folder / "games" / name
        self.file.parent.mkdir(parents=True)
        self.file.write_text(text)
        self.ask = bridge_to(folder)
        self.position = {}

    def tap(self, command):
        ask = bridge_to(self.folder) if self.restarts else self.ask
        answer = ask(self.page, command, self.name, **self.position)
        self.position = {"seen": answer["revision"], "data": answer.get("state", self.position.get("data"))}
        assert answer.get("error") != FAULT
        return answer


def both_tabs(tmp_path, name, text, page="table"):
    """Return a function that taps in two copies of a game, of which one gets a new server for every request."""
    steady, restarted = (Tab(tmp_path / str(flag), name, text, restarts=flag, page=page) for flag in (False, True))

    def tap(command):
        answer = steady.tap(command)
        assert restarted.tap(command) == answer, command
        assert restarted.file.read_text() == steady.file.read_text()
        return answer

    return tap


TAPS = (
    *(["undo"], ["undo", "undo", "redo"], ["redo"], ["open"], ["/cell 7"], ["# tea"], ["delete 1"], ["room hall"]),
    *(["bob wh rev lou dan"], ["cat has white"], ["dan lacks green, kitchen"], ["insert 1 bob has green"]),
    ["bob green wrench hall -", "open", "/offer 1"],
    ["bob green wrench library ann library", "/offer 1", "open", "/offer 2", "undo"],
    ["cat has lounge", "dan has lounge", "edit 1 cat lacks study"],
    ["hands: 4, 5, 5, 4", "nonsense", "open", "quit"],
    ["hands: 4, 5, 5, 4", "# recounted", ", ".join(notes().hand[:4]), "undo"],
)


@pytest.mark.parametrize("name", ["g.clue", "g.json"])
def test_a_new_server_answers_every_tap_at_a_table_as_the_old_one_would(tmp_path, name):
    tap = both_tabs(tmp_path, name, game_text(notes().game, tmp_path / name))
    random = Random(name)
    answers = [tap(command) for _ in range(2) for taps in random.sample(TAPS, len(TAPS)) for command in taps]
    assert any(answer.get("offersAsk") for answer in answers)
    assert any("set-up is corrected" in note for answer in answers for note in answer.get("notes", ()))


def test_a_new_server_goes_on_with_the_corrections_of_a_file_that_needs_two(tmp_path):
    tap = both_tabs(tmp_path, "g.clue", HEADER + "bob green wrench hall -\ncat has white\ndan has white\n")
    tap("open")
    assert "table" not in tap("/offer 1")
    assert "table" in tap("/offer 1")


def test_a_new_server_answers_every_tap_in_practice_as_the_old_one_would(tmp_path):
    PracticeGame.open(file := tmp_path / "p.json", seed=1, against=["basic", "basic"])
    tap = both_tabs(tmp_path, "p.json", file.read_text(), page="practice")
    view = tap("open")["practice"]
    for _ in range(25):
        tap("list")
        commands = {"show": f"show {''.join(view['choices'][:1])}", "move": "toward hall", "ask": "ask plum rope"}
        action = next((commands[kind] for kind in commands if kind in view["legal"]), "")
        view = tap(view["next"] or action)["practice"]
    assert any(number for number, _ in view["log"])


@pytest.mark.parametrize(
    ("memory", "command"),
    [
        ([], "redo"),
        ({"history": {"undo": [{"start": 0, "end": 1, "text": "", "revision": "wrong"}]}}, "undo"),
        ({"history": {"redo": [{"start": -(10**30), "end": 10**30, "text": "", "revision": ""}]}}, "redo"),
        ({"history": {"redo": [{"start": 0, "end": 99, "text": "x", "revision": revision_of("x")}]}}, "redo"),
        ({"refused": "cat has white"}, "/offer 1"),
        ({"refused": "nonsense"}, "/offer 1"),
        ({"refused": "# a comment"}, "/offer 1"),
        ({"set_up_lines": ["board: yes", "board: no"]}, "nonsense"),
        ({"set_up_lines": ["hands: 4, 5, 5, 4", "# a\ncat has white"]}, ", ".join(notes().hand[:4])),
        ({"room": "Attic", "held": "\x00"}, "redo"),
    ],
)
def test_a_malformed_state_leaves_the_game_as_it_was(ask, tmp_path, memory, command):
    revision = ask("table", "bob has green", "g.clue")["revision"]
    before = (tmp_path / "games/g.clue").read_text()
    assert ask("table", command, "g.clue", data={"revision": revision, "memory": memory})["error"] != FAULT
    assert (tmp_path / "games/g.clue").read_text() == before


def test_the_state_of_another_revision_is_dropped(ask, tmp_path):
    state = ask("table", "bob has green", "g.clue")["state"]
    assert ask("table", game="g.clue", data=state)["table"]["hasChanges"]
    assert not ask("table", game="g.clue")["table"]["hasChanges"]
    (tmp_path / "games/g.clue").write_text(HEADER + "cat has green\n")
    assert not ask("table", game="g.clue", data=state)["table"]["hasChanges"]


def test_a_state_that_grows_too_large_forgets_its_oldest_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("cluesat.apps.table.MOST_STATE_CHARACTERS", 1000)
    tab = Tab(tmp_path, "g.clue", HEADER, restarts=False)
    sizes = [len(json.dumps(tab.tap(f"# note {number}")["state"])) for number in range(30)]
    tab.tap("undo")
    assert max(sizes) < 1100
    assert tab.file.read_text().endswith("# note 28\n")
