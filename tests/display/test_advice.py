"""Advice leads with one thing to do, accuses only on proof at a real table, and names the kind of every chance."""

import re
from dataclasses import replace

import pytest

import cluesat
from cluesat.apps.companion import overview_of
from cluesat.apps.explorer import ExploredGame
from cluesat.apps.practice import Hint
from cluesat.display.advice import gamble_in_brief, recommendation
from cluesat.display.practice import hint_line, hint_tables
from cluesat.display.text import percent
from cluesat.display.web import drawn_advice, drawn_odds
from cluesat.strategy.advice import share_removed
from tests.games import ROOT

NEARLY_OVER = ROOT / "tests/data/faults/room-flips-advice.clue"


@pytest.mark.parametrize("turn", [5, 18])
@pytest.mark.parametrize("room", [None, "Ballroom"])
def test_the_first_words_are_the_question_to_ask(cli, turn, room):
    notebook = cluesat.load(NEARLY_OVER).at(turn)
    belief = cluesat.suggest(notebook, room=room).belief
    options = ["--room", room] if room else []
    said = " ".join(cli("suggest", "-", *options, stdin=cluesat.dumps(notebook)).out.split())
    assert said.startswith(f"Ask {', '.join(belief.ask)}.")
    assert ("Do not accuse yet" in said) != belief.accuse
    assert "Follow the advice at the top" in said


def words(text):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", text, flags=re.S).split())


@pytest.fixture(scope="module")
def tempting():
    """P1 has just asked, two envelopes are equally likely, and EXPERT would accuse one of them."""
    return cluesat.simulate(1, "most-crosses", deal=2).notebook(1).at(17)


@pytest.fixture(scope="module")
def advice(tempting):
    return cluesat.suggest(tempting)


@pytest.fixture(scope="module")
def lead(advice):
    belief = advice.belief
    return (
        f"Do not accuse yet. Next turn, ask {', '.join(belief.ask)}. "
        "You could gamble on White, Wrench, Study. It is 50% likely by the exact odds. "
        f"A belief about how the others play puts it at {percent(belief.chance)}, "
        f"and your chance of winning by waiting at {percent(belief.waiting)}. A wrong guess puts you out."
    )


@pytest.fixture(scope="module")
def brief(advice):
    return f"White, Wrench, Study (exact odds 50%, belief {percent(advice.belief.chance)})."


def test_suggest_offers_experts_gamble_second_and_does_not_accuse(cli, tempting, lead):
    text = cluesat.dumps(tempting)
    assert words(cli("suggest", "-", stdin=text).out).startswith(lead)
    found = cli("suggest", "-", "--json", stdin=text).json
    assert (found["accuse"], found["belief"]["accuse"]) == (None, True)
    assert (found["guess_odds"], found["guess_odds_exact"]) == (pytest.approx(0.5), True)


def test_jupyter_and_the_explorer_give_the_same_advice_and_name_the_grids_odds(tempting, advice, lead):
    assert words(advice._repr_html_()).startswith(lead)
    said = words(drawn_odds(ExploredGame(tempting.game).odds_at(17, advice=True))["html"])
    assert said.startswith("The chances in the grid Exact odds over 24 fitting deals")
    assert lead in said


def test_the_app_has_the_gamble_in_a_line_of_its_own(tempting, lead, brief):
    drawn = drawn_advice(overview_of(tempting, None, ()))
    assert lead.startswith(drawn["line"])
    assert (drawn["gamble"], drawn["legend"]) == (f"To gamble, accuse {brief}", "The grid shows exact odds.")
    assert words(drawn["lead"]).startswith(lead)


def test_play_has_the_gamble_in_a_line_of_its_own(cli, tmp_path, tempting, lead, brief):
    tempting.save(file := tmp_path / "g.clue")
    out = cli("play", file, stdin="h\n").out
    assert re.search(rf"^Advice  Do not accuse yet\..*\nGamble  {re.escape(brief)}$", out, re.M)
    assert "env envelope, exact odds" in out
    assert lead in words(out)
    assert "Accuse" not in out


@pytest.mark.parametrize(("edition", "event"), [("classic", 19), ("master-detective", 13)])
def test_a_gamble_and_the_kind_of_odds_fit_80_by_24_with_six_players(cli, tmp_path, monkeypatch, edition, event):
    notebook = cluesat.simulate(1, "most-crosses", players=6, edition=edition).notebook(1)
    notebook.at(event - 1).save(file := tmp_path / "g.clue")
    monkeypatch.setenv("LINES", "24")
    before, after, _ = re.split(r"^.*\d+> .*\n?", cli("play", file, stdin=notebook.line(event) + "\n").out, flags=re.M)
    assert "after asking." in words(before)
    for screen in (before, after):
        assert all(part in screen for part in ("Advice  ", "Gamble  ", "env envelope, exact odds"))
        assert len(screen.splitlines()) <= 23
        assert max(map(len, screen.splitlines())) <= 80


def test_practice_may_lead_with_the_bet_and_names_both_chances(advice, brief):
    hint = Hint(advice, ends_turn=True)
    assert hint_line(hint) == f"Gamble: accuse {brief}"
    first = hint_tables(hint)[0]
    assert first.title == "Accuse now: White, Wrench, Study."
    assert first.note.startswith("This is a gamble. It is 50% likely by the exact odds. A belief")


def test_the_review_gives_an_accusation_the_same_exact_odds_as_the_hint(cli, tmp_path, tempting):
    tempting.save(file := tmp_path / "g.clue")
    said = words(cli("play", file, stdin="P1 accuses White, Wrench, Study; right\nr\n").out)
    assert "By the exact odds, White, Wrench, Study had a chance of 50%." in said


def test_odds_that_were_not_counted_are_called_estimates(advice):
    estimated = replace(advice, exact=False, guess_odds_exact=False)
    said = words(estimated._repr_html_())
    assert "50% likely by the estimated odds" in said
    assert "These are estimated odds" in said
    assert "exact" not in said + gamble_in_brief(estimated)


def test_a_question_that_must_settle_the_envelope_removes_all_of_the_doubt():
    advice = cluesat.suggest(cluesat.simulate(1, "most-crosses", players=6).notebook(1).at(19))
    assert percent(share_removed(advice, advice.suggestions[0])) == "100%"


@pytest.mark.slow
def test_through_whole_games_the_advice_is_to_accuse_just_when_there_is_a_proof():
    gambles = proofs = 0
    for deal in range(1, 7):
        notebook = cluesat.simulate(1, "most-crosses", deal=deal).notebook(1)
        for event in range(12, notebook.turn + 1):
            position = notebook.at(event)
            advice = cluesat.suggest(position, top=1)
            what, why, is_accusation = recommendation(advice)
            assert advice.accuse == position.solution
            assert is_accusation == ("Accuse" in what) == bool(position.solution)
            if belief := advice.belief:
                assert advice.guess_odds == dict(cluesat.odds(position).envelopes)[belief.envelope]
                assert ("gamble" in why) == bool(gamble_in_brief(advice)) == belief.accuse
                assert why.index("exact odds") < why.index("belief")
                gambles += belief.accuse
            proofs += is_accusation
    assert gambles > 1
    assert proofs > 1
