"""Turns of which a card or the shower was not caught. The tests against brute force draw such turns too."""

from dataclasses import replace
from random import Random

import pytest

import cluesat
from cluesat import Accusation, Answer, Clue, Contradiction, Has, Lacks, Leaves, Notebook, Suggestion
from cluesat.apps.explorer import ExploredGame
from cluesat.apps.review import review_of
from cluesat.display.review import review_tables
from cluesat.model.events import cards_shown
from tests.games import LEVELS, marks, simulated, true_places
from tests.scale import seeds

SOMEONE = Answer(None, True)
CARDS = ("Green", "Wrench", "Kitchen")
SOMEONE_SHOWS = Suggestion("Bob", CARDS, (SOMEONE,))


def noted(*events, level="perfect"):
    hand = ["Plum", "Rope", "Knife", "Hall", "Study"]
    notebook = Notebook.new({"Ann": 5, "Bob": 5, "Cat": 4, "Dan": 4}, me="Ann", hand=hand, level=level)
    for event in events:
        notebook.record(event)
    return notebook


def half_caught(game, random):
    """The same game, with some cards and showers missed."""

    def missed(event):
        answers = getattr(event, "answers", ())
        seen = [answer.card for answer in answers]
        event = replace(
            event, cards=tuple(card if card in seen or random.random() < 0.7 else None for card in event.cards)
        )
        if answers and answers[-1].shows and random.random() < 0.4:
            return replace(event, answers=(*answers[: random.randrange(len(answers))], Answer(None, True, seen[-1])))
        return event

    return replace(game, events=tuple(map(missed, game.events)))


def test_a_missed_card_stands_for_its_category_in_a_show_and_for_nothing_in_a_pass(cli, tmp_path):
    notebook = noted(Suggestion("Bob", ("Green", None, "Kitchen"), (Answer("Cat", False), Answer("Dan", True))))
    assert [notebook[card, "Cat"].value for card in CARDS] == ["no", "unknown", "no"]
    notebook.save(tmp_path / "game.json")
    assert "1  Dan holds Green, Kitchen or a weapon\n" in cli("solve", tmp_path / "game.json").out
    for card in ("Green", "Kitchen", "Lead Pipe", "Revolver", "Candlestick"):
        notebook.record(Lacks("Dan", card))
    assert "By clue 1, Dan holds Green, Kitchen or a weapon;" in cluesat.why(notebook, "Wrench", "Dan").steps[-1]


@pytest.mark.parametrize("level", ["clauses", "perfect"])
def test_an_unnamed_show_is_a_clue_once_a_single_player_could_have_made_it(level):
    notebook = noted(SOMEONE_SHOWS, Lacks("Cat", "Green"), Lacks("Cat", "Wrench"), level=level)
    assert notebook.clues == []
    notebook.record(Lacks("Cat", "Kitchen"))
    assert notebook.clues == [Clue(1, "Dan", CARDS)]
    notebook.undo()
    assert notebook.clues == []


def test_only_perfect_uses_a_show_that_several_players_could_have_made():
    events = SOMEONE_SHOWS, Has("Bob", "Green"), Has("Bob", "Wrench")
    assert noted(*events, level="clauses")["Kitchen", "envelope"].value == "unknown"
    assert noted(*events)["Kitchen", "envelope"].value == "no"
    assert noted(*events, level="basic").proves(Has("Cat", "Kitchen") | Has("Dan", "Kitchen"))


def test_a_reason_says_why_only_one_player_could_have_shown():
    notebook = noted(Leaves("Cat"), SOMEONE_SHOWS, Lacks("Dan", "Green"), Lacks("Dan", "Wrench"))
    reason = cluesat.why(notebook, "Kitchen", "Dan")
    assert (reason.level, reason.events) == ("clauses", [1, 2, 3, 4])
    assert reason.steps[-1] == (
        "By clue 2, Dan holds Green, Wrench or Kitchen (only Dan could have shown in event 2, since Bob asked, "
        "Cat stopped answering at event 1 and Ann cannot hold Green, Wrench or Kitchen); "
        "Green and Wrench are crossed out there, so Dan holds Kitchen."
    )


def test_a_player_who_leaves_later_could_still_have_shown():
    notebook = noted(SOMEONE_SHOWS, Leaves("Cat"))
    assert notebook.clues == []
    notebook.insert(1, notebook.remove(2))
    assert notebook.clues == [Clue(2, "Dan", CARDS)]


def test_a_claim_about_an_unnamed_show_leaves_out_those_who_have_gone():
    notebook = noted(Leaves("Cat"), *(Lacks("Dan", card) for card in CARDS))
    assert not notebook.possible(SOMEONE_SHOWS)
    with pytest.raises(Contradiction) as raised:
        notebook.record(SOMEONE_SHOWS)
    assert raised.value.cures == [1, 2, 3, 4, 5]


def test_corrections_are_found_where_a_revealed_hand_alone_could_have_shown():
    revealed = cluesat.Reveals("Cat", ("Green", "White", "Lounge", "Library"))
    with pytest.raises(Contradiction) as raised:
        noted(revealed, Suggestion("Bob", CARDS, (Answer("Dan", False), SOMEONE)))
    assert raised.value.cures == [1, 2]
    assert "Dan passed by mistake" in cluesat.corrections(raised.value)[0].text


@pytest.mark.parametrize("level", LEVELS)
def test_a_card_that_an_unnamed_player_showed_is_crossed_out_everywhere_else(level):
    notebook = noted(Suggestion("Ann", CARDS, (Answer("Bob", False), Answer(None, True, "Green"))), level=level)
    assert [notebook["Green", place].value for place in notebook.places] == ["no", "no", "unknown", "unknown", "no"]
    assert cluesat.why(notebook, "Green", "envelope").steps == [
        "In event 1, an unnamed player showed Green to Ann, so the envelope does not hold Green."
    ]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("card", [None, "Green"])
def test_a_show_after_everyone_has_passed_is_a_contradiction(level, card):
    passes = [Answer(player, False) for player in ("Bob", "Cat", "Dan")]
    with pytest.raises(Contradiction, match="No player is left who could have shown") as raised:
        noted(Suggestion("Ann", CARDS, (*passes, Answer(None, True, card))), level=level)
    assert "passed by mistake" in cluesat.corrections(raised.value)[0].text


def test_a_half_caught_accusation_tells_only_what_was_caught_of_a_right_one():
    wrong = noted(Has("envelope", "Green"), Accusation("Bob", ("Green", "Wrench", None), False))
    assert cluesat.odds(wrong).deals == cluesat.odds(wrong.at(1)).deals
    assert cluesat.State.from_notebook(wrong).out == (2,)
    assert marks(noted(Accusation("Bob", ("Green", None, None), True))) == marks(wrong)


def test_only_the_asker_sees_the_card_of_an_unnamed_player():
    event = Suggestion("Bob", CARDS, (Answer(None, True, "Green"),))
    assert [event.seen_by(player) for player in ("Bob", "Cat", None)] == [event, SOMEONE_SHOWS, SOMEONE_SHOWS]
    assert cards_shown(noted().table, [event], None, ()) == {}


def test_the_card_that_i_showed_is_not_inferred_from_half_a_question():
    event = Suggestion("Bob", ("Plum", None, "Kitchen"), (Answer("Ann", True),))
    assert cards_shown(noted().table, [event], "Ann", ["Plum", "Rope"]) == {}


def test_beliefs_read_the_cards_that_were_caught():
    def believed(*cards):
        belief = cluesat.suggest(noted(*[Suggestion("Bob", cards)] * 3)).belief
        return sum(chance for envelope, chance in belief.envelopes if "Green" in envelope)

    assert believed(None, None, None) == pytest.approx(1 / 5)
    assert believed("Green", None, None) != pytest.approx(1 / 5, abs=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", seeds(3))
def test_whole_games_are_marked_truly_and_can_be_explored_and_reviewed(seed):
    history = simulated(seed, players=3 + seed)
    truth, game = true_places(history), half_caught(history.seen_by("P2"), Random(seed))
    position = ExploredGame(game)
    for notebook in position.notebooks.values():
        assert all((truth[card] == place) == (value == "yes") for (card, place), value in marks(notebook).items())
    assert len(position.timeline().lines) == len(game.events)
    assert position.odds_at(len(game.events) // 2, advice=True).advice
    assert "None" not in str(review_tables(review_of(game))).replace("=None", "")


@pytest.mark.parametrize("player", ["clauses", "smart", "smart-exact", "person", "expert"])
@pytest.mark.slow
def test_the_environment_and_its_players_go_on_from_half_caught_notes(player):
    game = half_caught(simulated(1).seen_by("P2"), Random(1))
    env = cluesat.pettingzoo_env(players=4, opponents=player)
    env.reset(1, {"state": cluesat.State.from_notebook(Notebook(game).at(8), to_move=2)})
    observation = env.observe(env.agent_selection)
    assert env.observation_space(env.agent_selection).contains(observation)
