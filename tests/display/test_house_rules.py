"""Every screen is drawn under random mixes of house rules, and what it says is checked against brute force."""

import json
import re
from dataclasses import replace
from html import unescape

import pytest

import cluesat
from cluesat import Deck, Shown, Suggestion
from cluesat.apps.companion import Companion, Overview
from cluesat.apps.explorer import Explorer, odds_by_event
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.protocol import Refusal
from cluesat.apps.review import review_of
from cluesat.apps.sheet import sheet_of
from cluesat.display.grid import pad_lines
from cluesat.display.terminal import Look
from cluesat.display.web import answer_to
from cluesat.model.events import Accusation, Departure
from cluesat.notation.checks import scene_of
from cluesat.notation.speech import read_line
from cluesat.notation.storage import Journal
from tests.games import HEADER, assert_plain, deck_of, notes, small_game
from tests.scale import seeds
from tests.twins import fitting_deals

SHOWING = re.compile(r"\b(show|shows|showed|shown|shower|passes|passed)\b", re.IGNORECASE)


def words(text):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", text, flags=re.S)).split())


class Position:
    """A seeded game in a file, with the deals that fit it."""

    def __init__(self, seed, folder):
        self.game = small_game(seed, house_rules=True)
        self.table = self.game.table
        self.deck = self.table.deck
        self.notebook = cluesat.Notebook(self.game)
        self.file = folder / "g.clue"
        self.notebook.save(self.file)
        self.deals = list(fitting_deals(self.game))
        self.envelopes = {tuple(card for card in self.deck.cards if deal[card] == "envelope") for deal in self.deals}

    def share(self, card, place):
        return sum(deal[card] == place for deal in self.deals) / len(self.deals)

    def check_wording(self, text):
        assert "None" not in text
        if not self.deck.is_usual:
            assert not re.search("suspect|weapon", text.replace("other than suspects, weapons", ""))
        lines = " ".join(map(self.notebook.line, range(1, self.notebook.turn + 1)))
        if self.table.answering == "yes-or-no" and not SHOWING.search(lines):
            assert not SHOWING.search(text.replace("Enter shows your", "").replace("Show them all", ""))


@pytest.fixture(params=seeds(120))
def at(request, tmp_path):
    return Position(request.param, tmp_path)


def said(ran):
    assert ran.status == 0, ran.err
    return words(ran.out)


def row_of(card, screen):
    (row,) = [line for line in screen.splitlines() if re.match(rf"{card} +[^a-z]*$", line)]
    return row


def test_the_commands_tell_the_truth(cli, at):
    solve, odds = cli("solve", at.file), cli("odds", at.file)
    for card in at.deck.cards:
        shares = [at.share(card, place) for place in at.table.places]
        assert re.findall("[✓✗]", row_of(card, solve.out)) == ["✗✓"[int(p)] for p in shares if p in (0, 1)]
        percents = [int(number) for number in re.findall(r"(\d+)%", row_of(card, odds.out))]
        assert percents == pytest.approx([100 * p for p in shares if 0 < p < 1], abs=1)
    assert row_of("cards", solve.out).split()[-1] == str(len(at.deck.categories))
    assert solve.out.split().count("dummy") == len(at.table.dummies)
    assert ("A question names any" in said(solve)) == bool(at.table.questions)
    assert f"over {len(at.deals):,} fitting deal" in said(odds)
    card = at.deck.cards[-1]
    why = said(cli("why", at.file, card, "envelope", "--full"))
    verb = {0: "does not hold", 1: "holds"}.get(at.share(card, "envelope"), "may or may not hold")
    assert why.startswith(f"The envelope {verb} {card}")
    query = said(cli("query", at.file, f"B has {card}", "--why"))
    assert {0: "Impossible", 1: "Proved"}.get(at.share(card, "B"), "Possible, but not proved") in query
    at.check_wording(" ".join([said(solve), said(odds), why, query]))


def test_advice_leads_with_one_thing_to_do(cli, at):
    ran = cli("suggest", at.file)
    if at.game.me is None and len(at.envelopes) > 1:
        assert (ran.status, "a spectator asks no questions" in ran.err) == (2, True)
        return
    text = said(ran)
    at.check_wording(text)
    advice = cluesat.suggest(at.notebook)
    assert words(advice._repr_html_())[:20] == text[:20]
    if advice.is_out:
        assert text.startswith("You are out of the game")
    elif len(at.envelopes) == 1:
        assert text == f"The envelope is proved. Accuse: {', '.join(*at.envelopes)}."
    elif not at.table.has_usual_questions and advice.suggestions[0].shows:
        best = advice.suggestions[0].cards
        assert len(best) == at.table.question_size
        assert re.match(f"(Ask|Do not accuse yet. Next turn, ask) {', '.join(best)}. Accuse only once", text)
        assert "There is no belief about how the others play, since beliefs do not cover" in text
        assert "gamble" not in text


def test_every_export_keeps_the_rules(cli, at):
    for form in ("json", "clue"):
        assert cluesat.loads(cli("export", at.file, "--to", form).out).game == at.game
    cells = len(at.deck.cards) * len(at.table.places)
    assert int(re.search(r"^p cnf (\d+)", cli("export", at.file, "--to", "dimacs").out, re.M)[1]) >= cells
    page = cli("export", at.file, "--to", "html").out
    data = json.loads(re.search(r'id="answers">(.*?)</script>', page)[1])
    assert len(data["odds"]) == len(at.game.events) + 1
    assert f"over {len(at.deals):,} fitting deal" in data["odds"][-1]["html"]


def test_jupyter_and_the_explorer_draw_the_game(at):
    drawn = at.notebook._repr_html_()
    assert drawn.count("<tbody>") == len(at.deck.categories)
    assert drawn.count(", dummy)") == len(at.table.dummies)
    odds = words(cluesat.odds(at.notebook)._repr_html_())
    assert any(", ".join(envelope) in odds for envelope in at.envelopes)
    at.check_wording(f"{words(drawn)} {odds}")
    app = Explorer(at.notebook)
    last = at.notebook.turn
    card = at.deck.cards[0]
    place = at.deals[0][card]
    for line in [f"odds {last}", f"why perfect {last} 0", f"query {last} {place} has {card}"]:
        assert "error" not in answer_to(app.take(line))
    reply = app.take(f"try {last} {place} has {card} or B has {at.deck.cards[1]}")
    assert "position" in answer_to(reply)
    tried = app.notebook(reply.parts[0].viewpoint, "perfect", last + 1)
    left = [deal for deal in at.deals if deal[card] == place or deal[at.deck.cards[1]] == "B"]
    assert cluesat.odds(tried).deals == len(left)


def test_the_companion_answers_every_command(cli, at):
    looks = ["", "odds", "notes", "list", "help", "setup", "review", f"why {at.deck.cards[0]}"]
    text = said(cli("play", at.file, stdin="".join(f"{line}\n" for line in looks)))
    at.check_wording(text)
    for heading, cards in zip(at.deck.headings, at.deck.categories, strict=True):
        assert f"{heading}: {', '.join(cards)}" in text
    app = Companion(Journal(at.file))
    assert_plain(app.take(""))
    events = at.game.events
    out = {event.player for event in events if isinstance(event, Departure)}
    out |= {event.by for event in events if isinstance(event, Accusation)}
    is_won = any(isinstance(event, Accusation) and event.correct for event in events)
    last = [at.table.players[-1], *(event.by for event in events if isinstance(event, Suggestion | Accusation))][-1]
    order = [player for player in (*at.table.after(last), last) if player not in {*out, *at.table.dummies}]
    assert app.to_play == (order[0] if order and not is_won else None)


def test_the_examples_in_the_help_can_be_typed(at):
    game = replace(at.game, events=())
    cluesat.Notebook(game).save(at.file)
    short, spoken, answer, accusation, *others = (
        typed for typed, _ in Companion(Journal(at.file)).take("help").parts[0].rows
    )
    mine = [f"{spoken} {answer}", accusation] if game.me else []
    for line in [short, *mine, *others[: others.index("hint [ROOM]")]]:
        assert read_line(line, scene_of(game))


def test_the_review_judges_each_question_that_was_caught(at):
    review = review_of(at.game)
    events = enumerate(at.game.events, 1)
    end = next((n for n, event in events if isinstance(event, Accusation) and event.correct), len(at.game.events))
    own = [event for event in at.game.events[:end] if isinstance(event, Suggestion) and event.by == at.game.me]
    assert [asked.own.cards for asked in review.questions] == [event.cards for event in own if event.all_caught]
    for asked in review.questions:
        if asked.best_anywhere:
            assert asked.own.share <= asked.best_there.share <= asked.best_anywhere.share


# Particular tables


GHOSTS = """categories: ghosts, guests, rooms, murder times
ghosts: Nun, Piper, Monk
guests: Earl, Vicar, Nurse
rooms: Attic, Crypt, Tower, Chapel
murder times: Dusk, Noon, Night
players: Ann, Tin, Bob
dummies: Tin
me: Ann
hand: Nun, Earl, Attic
"""


def companion(tmp_path, text):
    (file := tmp_path / "g.clue").write_text(text)
    return Companion(Journal(file))


def test_a_dummy_is_never_waited_for_or_reminded_of(tmp_path):
    app = companion(tmp_path, GHOSTS)
    assert app.take("ann piper vicar crypt dusk tin").prompt.text == "Bob's turn, 2> "
    (overview,) = app.take("bob nun nurse tower noon ann nun").parts
    assert [news.label for news in overview.news] == ["Event 2"]
    (overview,) = app.take("Ann shows Attic to everyone").parts
    assert overview.shown == {"Bob": ["Nun", "Attic"]}


def test_a_card_shown_outside_a_question_is_the_first_to_show(cli):
    game = cluesat.dumps(notes("Ann shows Study to Cat"))
    assert isinstance(cluesat.loads(game).events[0], Shown)
    assert re.search(r"Cat +<?\d+% +Study, ", cli("suggest", "-", stdin=game).out)


def test_the_set_up_is_corrected_by_the_lines_of_house_rules(tmp_path):
    app = companion(tmp_path, GHOSTS + "Bob has Crypt\n")
    for line in ["questions: 2", "answering: yes-or-no", "dummies: Bob", "murder times: Dusk, Noon, Dawn"]:
        assert not any(isinstance(part, Refusal) for part in app.take(line).parts)
    table = cluesat.load(tmp_path / "g.clue").table
    assert (table.questions, table.answering, table.dummies) == (2, "yes-or-no", ("Bob",))
    assert table.deck.categories[-1] == ("Dusk", "Noon", "Dawn")
    completed = app.take("").prompt.words
    assert ("says" in completed, "shows" in completed, "Dawn" in completed) == (True, False, True)


def test_a_dummy_may_own_the_notes(tmp_path):
    (overview,) = companion(tmp_path, GHOSTS.replace("dummies: Tin", "dummies: Ann")).take("").parts
    assert (type(overview), overview.advice) == (Overview, None)


def test_a_fact_stands_among_the_clues_while_it_is_open(cli):
    def clues(*lines):
        return cli("solve", "-", stdin=HEADER + "\n".join(lines)).out.partition("Open clues")[2].partition("Still")[0]

    fact = "known: Bob has Green or Cat has Wrench"
    assert clues(fact).strip() == f"1  {fact}"
    assert clues(fact, "Cat has Wrench") == clues(fact, "Cat lacks Wrench") == ""
    assert clues(f"{fact} or Cat has White", "Bob lacks Green").strip() == "1  Cat holds White or Wrench"


def test_the_pad_keeps_categories_whole_in_blocks():
    notebook = cluesat.Notebook.new(["Ann", "Bob"], edition=deck_of([6] * 6))
    _, first, *rest = pad_lines(sheet_of(notebook), Look(80, False, True, 24), 16)
    assert re.findall(r"[a-z]\d", first.plain) == ["g0", "r0", "t0"]
    assert len(rest) == 12


def test_the_review_finds_a_question_that_a_sample_would_miss():
    hand = ["g0", "g1", "g2", "g3", "h0", "h1", "h2", "h3"]
    notebook = cluesat.Notebook.new(["Ann", "Bob"], edition=deck_of([9, 9]), questions=9, me="Ann", hand=hand)
    notebook.record("Bob has g4, g5, h4, h5, h6")
    notebook.record("Ann asks g0, g1, g2, g3, g4, h0, h1, h2, h3; Bob shows g4")
    (asked,) = review_of(notebook.game).questions
    assert asked.own.share == 0 < asked.best_anywhere.share


@pytest.fixture
def vast(tmp_path):
    """Six categories of ten cards, of which the owner holds nine and has found one more."""
    hand = ["g0", "h0", "r0", "m0", "t0", "p0", "m1", "t1", "p1"]
    notebook = cluesat.Notebook.new(list("ABCDEF"), edition=deck_of([10] * 6), me="A", hand=hand)
    notebook.record("A asks g0, h0, r0, m0, t0, p3; B shows")
    notebook.save(tmp_path / "vast.clue")
    return tmp_path / "vast.clue"


TOO_MANY = f"{9 * 9 * 9 * 8 * 8 * 7:,} envelopes are still open, and odds and advice need 100,000 or fewer"


def test_too_many_envelopes_are_refused_before_any_count(cli, vast, monkeypatch):
    monkeypatch.delattr("cluesat.counting.counter.Counter.deals")
    for command in (["odds"], ["odds", "--json"], ["suggest"]):
        ran = cli(*command, vast)
        assert (ran.status, ran.err) == (2, f"cluesat: {TOO_MANY}\n")
    assert "✓" in row_of("p3", cli("solve", vast).out)
    played = cli("play", vast, stdin="review\n")
    assert "✓" in row_of("p3", played.out)
    assert f"Odds {TOO_MANY}." in said(played)
    assert "1 question of yours cannot be judged" in said(played)
    assert TOO_MANY in cli("export", vast, "--to", "html").out
    assert TOO_MANY in answer_to(Explorer(vast).take("odds 1"))["eventOdds"]["html"]


def test_a_plot_starts_where_there_are_odds(vast):
    notebook = cluesat.load(vast)
    with pytest.raises(cluesat.ClueError, match=TOO_MANY):
        odds_by_event(notebook)
    notebook.record("envelope has g5")
    assert [odds.notebook.turn for odds in odds_by_event(notebook)] == [2]


def test_practice_refuses_other_categories_by_name(tmp_path):
    with pytest.raises(cluesat.InputError, match="on the board, which does not cover categories other than"):
        PracticeGame.open(tmp_path / "p.json", edition=Deck.of({"ghosts": ["Nun", "Monk"], "pets": ["Cat", "Dog"]}))
