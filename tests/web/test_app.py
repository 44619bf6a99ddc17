"""The app in real Chromium on a phone's screen, served and built alike."""

import shutil
from dataclasses import replace
from urllib.parse import urlsplit

from playwright.sync_api import expect

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.display.turns import as_turns, told
from tests.games import FRIDAY, HEADER, marks, notes
from tests.tapping import (
    button,
    change_turn,
    choice,
    choose_box,
    enter_players,
    expect_event,
    exported,
    go_on,
    imported,
    in_panel,
    marks_on,
    play_practice,
    seat,
    served,
    set_up,
    six_players,
    tap_turn,
    taps_for,
    type_line,
)

FOUR = ["Ann", "Bob", "Cat", "Dan"]


def test_a_six_player_game_by_taps_with_a_mistake_and_a_reload_equals_the_librarys_notebook(address, phone, audit):
    whole = six_players(5)
    *questions, accusation = whole.events
    page = phone(address)
    audit(page)
    set_up(page, whole)
    overlooked = next(event for event in questions if event.answers[-1].shows and event.answers[-1].player == "Alice")
    for number, event in enumerate(questions, 1):
        *first, last = taps_for(event, "Alice")
        assert len(first) < 5
        if event is overlooked:
            for name in (*event.cards, "Nobody"):
                choice(page, name).click()
            expect(page.locator(".cs-offers button").first).to_contain_text("Alice passed by mistake")
            expect(page.locator(".cs-crumbs")).to_contain_text("".join(event.cards))
            audit(page)
            page.locator(".cs-offers button").first.click()
            expect_event(page, number)
            change_turn(page, number)
            expect(page.locator(".cs-crumbs")).to_contain_text("".join([event.by, "asks", *event.cards]))
            page.get_by_role("button", name="change the answer").click()
            first = first[len(event.cards) :]
        for name in first:
            choice(page, name).click()
        if number == 7:
            page.reload()
            expect(page.locator(".cs-crumbs")).to_contain_text(event.cards[0])
        choice(page, last).dblclick()
        if event is overlooked:
            choice(page, "Save").click()
        expect(page.locator(".cs-latest")).to_contain_text(told(event, whole.table, "Alice"))
    before_the_end = whole.at(len(questions))
    assert marks_on(page, whole) == marks(before_the_end)
    for corner in (page.locator(".cs-sheet td").last, page.locator(".cs-sheet tbody th").first, button(page, "More")):
        expect(corner).to_be_in_viewport(ratio=0.9)

    expect(page.locator(".cs-advice")).to_contain_text(", ".join(before_the_end.solution or ["Ask"]))
    button(page, "Odds").click()
    page.locator(".cs-sheet td").last.click()
    expect(page.locator(".cs-steps li")).to_have_text(
        [*map(as_turns, cluesat.why(before_the_end, "Study", "envelope").steps)]
    )
    audit(page)
    page.keyboard.press("Escape")
    button(page, "Hide").click()
    expect(page.locator(".cs-sheet")).to_be_hidden()
    page.get_by_role("button", name="Hidden").click()

    button(page, "Accusation").click()
    for name in (accusation.by, *accusation.cards, "Right"):
        choice(page, name).click()
    expect(page.locator(".cs-result h2")).to_contain_text("won")
    audit(page)
    button(page, "Review").click()
    expect(page.locator(".cs-panel")).to_contain_text("Your questions")
    page.keyboard.press("Escape")
    button(page, "Play again").click()
    expect(page.locator("h2")).to_have_text("Tap your cards: 0 of 3")
    assert cluesat.load(exported(page)).game == replace(whole.game, title="")


def test_a_practice_game_to_its_review_and_the_lab(address, phone, audit):
    page = phone(address)
    page.get_by_role("link", name="Practice").click()
    page.get_by_label("Opponents").select_option("2")
    page.get_by_label("Seed").fill("5")
    button(page, "Start").click()
    twin = play_practice(page.locator(".cs-practice"), PracticeGame.open(None, seed=5, against=["clauses"] * 2))
    audit(page)
    page.keyboard.press("Escape")
    expect(page.locator(".cs-news")).to_be_in_viewport(ratio=0.9)
    assert PracticeGame.open(exported(page)).state.history == twin.state.history

    page.get_by_role("link", name="The lab").click()
    page.get_by_label("Seed").first.fill("3")
    button(page, "Watch").click()
    page.get_by_label("Event", exact=True).fill("6")
    page.get_by_role("combobox", name="Level").select_option("basic")
    page.get_by_role("combobox", name="Seat").select_option("2")
    expect(page.locator(".cs-main")).to_contain_text("P2's notebook")
    seen = cluesat.simulate(3, "clauses").notebook(2, "basic").at(6)
    assert marks_on(page, seen) == marks(seen)
    audit(page)

    page.goto(f"{address}#/puzzle/basic%201")
    (puzzle,) = cluesat.puzzles("basic", 1, 1)
    expect(page.locator(".cs-story li")).to_have_count(puzzle.notebook.turn)
    for _ in puzzle.notebook.marks:
        button(page, "Hint").click()
        expect(page.locator(".cs-pointed, .cs-status a")).to_have_count(1)
        if "Solved" in page.locator(".cs-status").text_content():
            break
        number = page.locator(".cs-pointed").evaluate("cell => [...document.querySelectorAll('td')].indexOf(cell)")
        card, place = divmod(number, len(puzzle.notebook.places))
        is_held = puzzle.notebook[puzzle.notebook.deck.cards[card], puzzle.notebook.places[place]].value == "yes"
        page.locator("td").nth(number).click(click_count=2 if is_held else 1)
    expect(page.locator(".cs-status")).to_contain_text(f"Solved: {', '.join(puzzle.envelope)}")
    pencilled = page.locator(".cs-pencil").count()
    for seed in (2, 1):
        page.goto(f"{address}#/puzzle/basic%20{seed}")
        expect(page.locator(".cs-story li").first).to_be_visible()
    expect(page.locator(".cs-pencil")).to_have_count(pencilled)

    page.goto(f"{address}#/lab")
    button(page, "Compare").click()
    expect(page.locator(".cs-standings li").nth(1)).to_contain_text("turns fewer than basic", timeout=60_000)
    button(page, "Stop").click()
    audit(page)
    expect(button(page, "Go on")).to_be_visible()


def test_every_kind_of_turn_and_the_set_up_can_be_tapped_and_a_lost_reply_doubles_nothing(phone, audit, tmp_path):
    def lose_the_reply(route):
        if route.request.post_data_json.get("acts") and (sent := route.request.post_data_json["id"]) not in lost:
            lost.add(sent)
            route.fetch()
            return route.abort()
        return route.continue_()

    lost = set()
    with served(tmp_path) as address:
        page = phone(address)
        page.route("**/command", lose_the_reply)
        choose_box(page, "Classic")
        seat(page, ["Ann", "Cat", "Bobb", "Dan"], "Ann")
        for question in ("Where are the leftovers", "Tap your cards"):
            go_on(page, question)
        for name in ("Plum", "Rope", "Knife", "Lounge", "Study", "Start"):
            button(page, name).click()
        for name in ("No suggestion", "No suggestion", "Green", "Wrench", "Hall", "Ann", "Hall"):
            button(page.locator(".cs-composer"), name).click()
        in_panel(page, "I do hold the Hall.", "Lounge")
        expect_event(page, 1)

        button(page, "More").click()
        in_panel(page, "Change the set-up")
        for name in ("Players", "Move Bobb up", "Rename Bobb"):
            button(page, name).click()
        page.get_by_label("A new name for Bobb").fill("Bob")
        button(page, "Done").click()
        audit(page)
        button(page, "Save").click()
        for name in ("Accusation", "Bob", "Kept secret", "Wrong"):
            button(page.locator(".cs-composer"), name).click()
        expect_event(page, 2)
        button(page, "More").click()
        in_panel(
            page, "A player leaves", "Dan", "Yes, for all to see", "White", "Revolver", "Kitchen", "Library", "Done"
        )
        expect_event(page, 3)
        change_turn(page, 1)
        button(page, "Wrench: change the weapon").click()
        for name in ("Lead Pipe", "Save"):
            choice(page, name).click()
        expect(page.locator(".cs-latest")).to_contain_text("Turn 1 is now")

        button(page, "More").click()
        in_panel(page, "How much help", "A plain sheet", "Close")
        expect(page.locator(".cs-sheet tr", has_text="Rope").locator("td")).to_have_text(["✓", "", "", "✗", ""])
        for gone in (page.locator(".cs-advice"), button(page, "Odds")):
            expect(gone).to_be_hidden()
        page.get_by_role("link", name="Home").click()
        page.get_by_role("button", name="Rename, export or delete").click()
        in_panel(page, "Rename")
        page.get_by_label("Its new name").fill("At Gran's")
        in_panel(page, "Save")
        expect(page.locator(".cs-games b")).to_have_text(["At Gran's"])
        expect(page.get_by_role("alert")).to_be_hidden()
    lines = (
        "bob green pipe hall ann hall",
        "Bob accuses ?, ?, ?; wrong",
        "Dan reveals White, Revolver, Kitchen, Library",
    )
    assert cluesat.load(tmp_path / "cluesat-games/At Gran's.clue").game == notes(*lines).game


def test_names_stay_text_and_a_second_tab_overwrites_nothing(address, phone):
    name = "<img src=x id=x>"
    one = phone(address)
    imported(one, HEADER.replace("Dan", f'"{name}"'))
    other = phone(one.url)
    type_line(one, f'"{name}" has green')
    expect(one.locator(".cs-latest")).to_contain_text(name)
    type_line(other, "cat has white")
    expect(other.get_by_role("alert")).to_contain_text("another tab")
    expect(other.get_by_label("What happened")).to_have_value("cat has white")
    other.keyboard.press("Enter")
    expect_event(other, 2)
    type_line(other, "cat has wrnech")
    expect(other.get_by_role("alert")).to_contain_text("Did you mean Wrench?")
    other.locator(".cs-advice").click()
    other.get_by_text("The numbers behind this").click()
    expect(other.locator(".cs-panel tbody th").nth(2)).to_have_text(name)
    assert other.locator("#x").count() == 0
    assert cluesat.load(exported(other)).events == (cluesat.Has(name, "Green"), cluesat.Has("Cat", "White"))


def test_an_edit_follows_its_event_and_a_correction_of_the_set_up_can_be_cancelled(phone, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER + "bob has green\ncat has white\ndan has lounge\n")
    with served(tmp_path, file) as address:
        page = phone(address)
        button(page, "Undo").tap()
        expect(button(page, "Take back turn 3")).to_be_visible()
        button(page, "Close").click()
        change_turn(page, 2)
        change_turn(page, 1, "Delete it")
        expect(page.locator(".cs-editing")).to_contain_text("Changing turn 1")
        type_line(page, "cat has kitchen")
        expect(page.locator(".cs-latest")).to_have_text("Turn 1 is now: Cat has Kitchen.")
        type_line(page, "hands: 4, 5, 5, 4")
        expect(page.locator(".cs-editing")).to_contain_text("Your cards")
        page.reload()
        button(page, "Cancel").click()
        expect(page.locator(".cs-editing")).to_be_hidden()
    assert cluesat.load(file).game == notes("cat has kitchen", "dan has lounge").game


def test_tapping_straight_through_the_set_up_assumes_no_hand_size_and_no_pile(phone, audit, tmp_path):
    with served(tmp_path) as address:
        page = phone(address)
        choose_box(page, "Discover the secrets")
        seat(page, FOUR, "Dan")
        go_on(page, "Where are the leftovers")
        button(page, "Next").click()
        expect(page.get_by_role("alert")).to_have_text("Choose an answer first.")
        button(page, "Dealt, and I can say who has more").click()
        expect(page.locator(".cs-question [aria-pressed=true]")).to_have_count(1)
        button(page, "Ann").click()
        audit(page)

        page.reload()
        expect(button(page, "Ann")).to_have_attribute("aria-pressed", "true")
        button(page, "Box").click()
        button(page, "Classic").click()
        for question in ("Who plays", "Which one are you", "Where are the leftovers", "0 of 4 or 5"):
            go_on(page, question)
        for card in notes().hand:
            button(page, card).click()
        button(page, "Start").click()
        expect(page.locator(".cs-composer")).to_be_visible()
        notebook = cluesat.load(exported(page))
    assert notebook.game.table.sizes[:3] == (None, None, None)
    assert (notebook.game.table.piles, notebook["Green", "Dan"].value) == ((), "no")


def test_themed_decks_are_all_kept_and_a_game_keeps_its_name(server, phone):
    page = phone(server)
    for room, name, said in (
        ("Dock", "", 'saved as "mine".'),
        ("Pier", "", 'saved as "mine 2".'),
        ("Quay", "mine", 'Another deck is named "mine", so this one is saved as "mine 3".'),
    ):
        choose_box(page, "A themed deck")
        for label, text in {"Suspects": "Fox, Owl", "Weapons": "Oar, Net", "Rooms": f"Inn, {room}"}.items():
            page.get_by_label(label).fill(text)
        page.get_by_label("A name to choose it by").fill(name)
        seat(page, FOUR[:3], "I only watch")
        button(page, "Next").click()
        expect(page.locator(".cs-latest")).to_contain_text(said)
        page.get_by_role("link", name="Home").click()
    imported(page, HEADER, "Mum & Dad's #1 50%.clue")
    type_line(page, "bob has green")
    expect_event(page, 1)
    page.get_by_role("link", name="Home").click()
    expect(page.locator(".cs-games li")).to_have_count(4)
    expect(page.locator(".cs-left-out")).to_be_empty()
    choose_box(page, "Mine 3")


def test_house_rules_are_set_up_and_played_by_taps(server, phone, audit):
    page = phone(server)
    choose_box(page, "Classic")
    page.get_by_text("House rules").click()
    page.get_by_label("A question names").select_option("2")
    page.get_by_label("Who answers").select_option("yes-or-no")
    page.get_by_label("Dummies").select_option("some")
    page.get_by_role("combobox", name="Categories").select_option("4")
    page.get_by_label("The name of category 4").fill("<b>motives")
    page.get_by_label("The cards of category 4").fill("Greed, Love, Spite")
    audit(page)
    go_on(page, "Who plays")
    enter_players(page, ["Ann", "Tin", "Bob", "Cat"])
    go_on(page, "Which are the dummies")
    button(page, "Tin").click()
    go_on(page, "Which one are you")
    button(page, "Ann").click()
    go_on(page, "Tap your cards: 0 of 5")
    for name in ("Plum", "Rope", "Hall", "Study", "Greed", "Start"):
        button(page, name).click()
    for name in ("Love", "Spite", "Tin says no", "Bob says yes", "Missed it"):
        choice(page, name).click()
    expect_event(page, 1)
    button(page, "Bob: change whose turn it is").click()
    expect(page.locator(".cs-composer .cs-choices button")).to_have_text(["Ann", "Bob", "Cat"])
    choice(page, "Bob").click()
    button(page, "asks: change to an accusation").click()
    for name in ("Green", "Knife", "Lounge"):
        choice(page, name).click()
    expect(page.locator(".cs-asked")).to_have_text("Which card among the <b>motives?")
    for name in ("Love", "Wrong"):
        choice(page, name).click()
    expect_event(page, 2)
    button(page, "More").click()
    for name in ("A card is shown", "Cat", "To everyone", "White"):
        button(page.locator(".cs-panel"), name).click()
    expect_event(page, 3)
    audit(page)
    saved = cluesat.load(exported(page))
    classic = notes().deck
    categories = dict(zip(classic.headings, classic.categories, strict=True))
    assert saved.deck == cluesat.Deck.of(categories | {"<b>motives": ["Greed", "Love", "Spite"]})
    assert (saved.table.questions, saved.table.answering, saved.table.dummies) == (2, "yes-or-no", ("Tin",))
    assert saved.events == (
        cluesat.Suggestion("Ann", ("Love", "Spite"), (cluesat.Answer("Tin", False), cluesat.Answer("Bob", True))),
        cluesat.Accusation("Bob", ("Green", "Knife", "Lounge", "Love"), False),
        cluesat.Shown("Cat", "White", None),
    )


def test_a_files_name_stays_text_and_hidden_notes_do_not_show_the_hand_in_the_buttons(phone, tmp_path):
    (tmp_path / "cluesat-games").mkdir()
    for name in ("<img src=x id=x>.CLUE", "<img src=x id=x>.txt"):
        (tmp_path / "cluesat-games" / name).write_text(HEADER)
    with served(tmp_path) as address:
        page = phone(address)
        expect(page.locator(".cs-left-out")).to_contain_text("<img src=x id=x>.txt")
        assert page.locator("#x").count() == 0
        page.get_by_role("link", name="<img src=x id=x>").click()
        button(page, "Hide").click()
        page.get_by_role("button", name="change whose turn").click()
        for name in ("Dan", "Green", "Rope", "Lounge", "Ann"):
            choice(page, name).click()
        expect(page.locator(".cs-composer .cs-choices button")).to_have_text(["Green", "Rope", "Lounge", "Not sure"])
        expect(page.locator(".cs-composer .cs-quiet")).to_have_text(["Not sure"])


def test_the_explorer_answers_about_the_position_on_its_screen(phone, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER)
    with served(tmp_path, file) as address:
        explorer = f"{address.partition('#')[0]}#/explore/g.clue"
        page = phone(explorer)
        page.get_by_label("An event to try").fill("bob has green")
        button(page, "Try").click()
        expect(page.locator(".cs-log li")).to_have_text(["Bob has Green"])
        other = phone(explorer)
        expect(other.locator("output")).to_have_text("The set-up")
    deck, places = notes().deck, notes().places
    cell = page.locator(".cs-sheet td").nth(deck.cards.index("Green") * len(places) + places.index("Bob"))
    with served(tmp_path, file, port=urlsplit(address).port):
        cell.click()
        expect(page.locator(".cs-steps li")).to_have_text(cluesat.why(notes("bob has green"), "Green", "Bob").steps)
        file.write_text(HEADER + "cat has green\n")
        page.get_by_label("Odds").check()
        expect(page.get_by_role("alert")).to_contain_text("file was changed")
        expect(page.locator(".cs-log li")).to_have_text(["Cat has Green"])
        expect(page.locator(".cs-steps li")).to_have_text(cluesat.why(notes("cat has green"), "Green", "Bob").steps)


def test_a_killed_server_loses_no_turn(phone, tmp_path):
    file = shutil.copy(FRIDAY, tmp_path / "friday.clue")
    event = notes("bob green rope hall ann rope").events[0]
    with served(tmp_path, file) as address:
        page = phone(address)
        page.get_by_role("button", name="change whose turn").click()
        choice(page, "Bob").click()
    tap_turn(page, replace(event, answers=event.answers[-1:]), "Ann")
    expect(page.locator(".cs-banner")).to_contain_text("connection to cluesat is lost")
    port = address.split(":")[2].partition("/")[0]
    page.close()
    with served(tmp_path, file, port=port):
        page = phone(address)
        expect(page.locator(".cs-banner")).to_be_hidden()
        expect_event(page, 10)
    assert cluesat.load(file).events == (*cluesat.load(FRIDAY).events, event)
