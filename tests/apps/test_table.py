"""What a real table's page is sent: turns in a player's words, corrections, and only the help that is allowed."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.notation.lines import write_event
from cluesat.notation.reseating import carried_over
from tests.games import FRIDAY, HEADER, bridge_to, hinted_actions, marks, notes
from tests.scale import seeds


@pytest.fixture
def file(tmp_path):
    (tmp_path / "games").mkdir()
    (path := tmp_path / "games/g.clue").write_text(HEADER)
    return path


@pytest.fixture
def tap(file):
    """Send a command to the table, with the state of the last answer, and each time to a new server."""
    last = {}

    def send(command, **more):
        answer = bridge_to(file.parents[1])("table", command, file.name, data=last.get("state"), **more)
        last.update(answer)
        return answer

    return send


def key_of(answer, text):
    return next(key for key, offer in answer["offers"] if text in offer)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("ann green wrench lounge cat green", "You asked Green, Wrench, Lounge. Cat showed you Green."),
        ("dan green rope lounge ann rope", "Dan asked Green, Rope, Lounge. You showed Dan Rope."),
        ("Bob asks Green, ?, Lounge; ? shows", "Bob asked Green, ?, Lounge. Someone showed Bob a card."),
        ("Bob asks Green, Wrench, Lounge", "Bob asked Green, Wrench, Lounge. The answer is not known."),
        ("Bob accuses ?, ?, ?; wrong", "Bob accused in secret. Wrong: Bob is out."),
        ("Cat shows White to all of us", "Cat showed everyone White."),
        ("envelope lacks White", "The envelope does not have White."),
    ],
)
def test_a_turn_is_told_in_a_players_words_and_its_draft_means_the_same(tap, file, line, told):
    (turn,) = tap(line)["table"]["turns"]
    assert turn["text"] == told
    if draft := turn.get("draft"):
        start = f"{draft['asker']} {'accuses' if draft['accuses'] else 'asks'} {', '.join(draft['cards'])}"
        assert "error" not in tap(f"edit 1 {'; '.join(filter(None, [start, draft['answer']['clauses']]))}")
    assert cluesat.load(file).events == notes(line).events


def test_no_message_numbers_an_event(tap, file):
    file.write_text(FRIDAY.read_text())
    answers = [tap(line) for line in ("Bob has Wrench", "review", *(f"/cell {n}" for n in range(105)))]
    text = json.dumps([{key: one.get(key) for key in ("error", "offers", "panel")} for one in answers])
    assert "turn 3" in text
    assert not re.findall(r".{20}\b[Ee]vents?\b(?!\\).{20}", text)


def test_a_card_that_the_owner_shows_and_did_not_note_is_offered_first_and_no_turn_is_rewritten(tap, file):
    tried = 0
    for seed in seeds(40, at_least=12):
        true = cluesat.simulate(seed, players=3 + seed % 4).notebook(1)
        questions = [event for event in true.events if isinstance(event, cluesat.Suggestion)]
        shows = [(n, one.card) for n, e in enumerate(questions) for one in e.answers if one.player == "P1" and one.card]
        if not shows:
            continue
        before, held = shows[0]
        noted = Random(seed).choice([card for card in true.deck.cards if card not in true.hand])
        hand = tuple(noted if card == held else card for card in true.hand)
        try:
            cluesat.Notebook(replace(true.at(before).game, hand=hand)).save(file)
        except cluesat.Contradiction:
            continue
        offered = tap(true.line(before + 1))
        assert re.fullmatch(f"I do hold (the )?{held}", offered["offers"][0][1])
        assert "error" not in tap(f"/offer {key_of(tap('/offer 1'), noted)}")
        assert cluesat.load(file).game == true.at(before + 1).game
        tried += 1
    assert tried >= 3


def test_a_card_that_was_noted_and_turns_up_elsewhere_is_offered(tap, file):
    asked = tap(f"/offer {key_of(tap('ann green wrench hall bob hall'), 'I do not hold the Hall')}")
    assert asked["offersAsk"] == "Which card do you hold instead?"
    tap(f"/offer {key_of(asked, 'Library')}")
    assert set(cluesat.load(file).hand) == {*notes().hand, "Library"} - {"Hall"}


def test_a_wrong_seating_is_among_the_corrections(tap, file):
    found = tried = 0
    for seed in seeds(40, at_least=8):
        true = cluesat.simulate(seed, players=6).notebook(1)
        order = list(true.players)
        at = 1 + seed % 4
        order[at : at + 2] = order[at + 1], order[at]
        noted = carried_over(true.game, replace(true.game, table=replace(true.table, players=tuple(order)), events=()))
        sheet = cluesat.Notebook(replace(noted, events=()))
        try:
            for event in noted.events:
                sheet.record(event)
        except cluesat.Contradiction:
            if sheet.turn < 6:  # It takes a round for the order of the turns to tell the seating.
                continue
            sheet.save(file)
            offered = tap(write_event(event, noted.table))
            tried += 1
            if any("P1, P2, P3, P4, P5 and P6" in text for _, text in offered["offers"]):
                tap(f"/offer {key_of(offered, 'P1, P2, P3, P4, P5 and P6')}")
                assert cluesat.load(file).game == true.at(sheet.turn + 1).game
                found += 1
    assert found >= 0.9 * tried > 2


def test_an_edit_that_clashes_gets_corrections_too(tap, file):
    for line in ("bob green wrench lounge cat", "ann white revolver kitchen dan white"):
        tap(line)
    offered = tap("edit 1 ann white wrench lounge cat white")
    assert cluesat.load(file).events[0].by == "Bob"
    tap(f"/offer {key_of(offered, 'In turn 2, Cat showed a card')}")
    assert cluesat.load(file).game == notes("ann white wrench lounge cat white", "ann white rev kitchen cat white").game


def test_the_set_up_can_be_renamed_and_reseated_at_once_and_undone(tap, file):
    file.write_text(f"title: Friday\n{HEADER}bob green wrench lounge dan  # at last\n")
    before = file.read_text()
    form = tap("/form")["form"] | {
        "players": ["Ann", "Bob", "Daniel", "Kate"],
        "renamed": {"Daniel": "Dan", "Kate": "Cat"},
    }
    assert "error" not in tap(f"/set-up {json.dumps(form)}")
    saved = cluesat.load(file)
    assert (saved.line(1), saved.game.title) == ("Bob asks Green, Wrench, Lounge; Daniel shows", "Friday")
    assert "# at last" in file.read_text()
    tap("undo")
    assert file.read_text() == before


def test_a_corrected_hand_that_makes_two_passes_false_comes_with_their_corrections(tap, file):
    file.write_text(f"{HEADER}dan green wrench library bob\ndan white revolver library cat\n")
    form = tap("/form")["form"] | {"hand": ["Plum", "Rope", "Knife", "Hall", "Library"], "corrections": []}
    for turn in (1, 2):
        form["corrections"] += key_of(tap(f"/set-up {json.dumps(form)}"), f"In turn {turn}, Ann passed by mistake")
        assert "Study" in cluesat.load(file).hand
    tap(f"/set-up {json.dumps(form)}")
    assert cluesat.load(file).line(2) == "Dan asks White, Revolver, Library; Ann skips; Bob passes; Cat shows"


@pytest.mark.parametrize("deal", ["hands: 5, 7, 3, 3", "piles: Pool 1, Box 1\nhands: 5, 4, 4, 3"])
def test_a_deal_that_no_tap_describes_outlasts_a_change_to_the_hand(tap, file, deal):
    file.write_text(f"{deal}\n{HEADER}")
    table = cluesat.load(file).table
    tap(f"/set-up {json.dumps(tap('/form')['form'] | {'hand': ['Green', 'Rope', 'Knife', 'Hall', 'Study']})}")
    assert (cluesat.load(file).table, "Green" in cluesat.load(file).hand) == (table, True)


def test_a_plain_sheet_has_only_what_was_seen(tap):
    sheet = tap("ann green wrench lounge cat green", plain=True)["table"]["sheet"]
    assert (sheet.count("✓"), sheet.count("✗")) == (5 + 1, 16 + 3)
    assert tap("open")["table"]["sheet"].count("✗") == list(
        marks(notes("ann green wrench lounge cat green")).values()
    ).count("no")


def test_games_are_listed_by_who_played_and_how_they_ended_and_can_be_renamed(tap, file):
    ask = bridge_to(file.parents[1])
    assert tap("Bob accuses Green, Wrench, Lounge; right")["table"]["result"] == [
        "Bob won",
        "The envelope held Green, Wrench and Lounge.",
    ]
    practice = PracticeGame.open(file.with_name("practice 2026-01-02.json"), seed=5, against=["clauses"])
    assert [game["ending"] for game in ask("home")["home"]["games"] if game["page"] == "practice"] == ["Not begun"]
    list(hinted_actions(practice))
    assert "none of these signs" in ask("home", "rename", file.name, data="../elsewhere")["error"]
    for wanted in ("practice 2026-01-02", "At Gran's"):
        name = ask("home", "rename", file.name, data=wanted)["entry"]["name"]
        file = file.with_name(name)
    winner = "You" if practice.state.winner == practice.seat else "Mustard"
    assert {(game["title"], game["players"], game["ending"]) for game in ask("home")["home"]["games"]} == {
        ("At Gran's", "Ann, Bob, Cat and Dan", "Bob won"),
        ("", "Practice as Scarlett against 1 computer", f"{winner} won"),
    }
