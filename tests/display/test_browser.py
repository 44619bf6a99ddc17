import re
import subprocess
import sys

import nbclient
import nbconvert
import nbformat
import pytest
from playwright.sync_api import expect

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.display.text import percent
from tests.games import ROOT
from tests.processes import wait_for
from tests.tapping import play_practice

TWO_CLUES = ROOT / "examples/two-clues.clue"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
KEEP_PYTHON_BUSY = f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(1)'}})"
SIGNS = {"✓": "yes", "✗": "no"}


def cells_of(notebook):
    return [(card, place) for card in notebook.deck.cards for place in notebook.places]


def cell(view, notebook, card, place):
    return view.locator(".cs-sheet td").nth(cells_of(notebook).index((card, place)))


def assert_shows(view, notebook):
    expect(view.locator("output")).to_contain_text(f"Event {notebook.turn} " if notebook.turn else "set-up")
    texts = dict(zip(cells_of(notebook), view.locator(".cs-sheet td").all_text_contents(), strict=True))
    for (card, place), text in texts.items():
        clues = [str(clue.turn) for clue in notebook.clues if clue.place == place and card in clue.cards]
        assert SIGNS.get(text, text) == notebook[card, place].value.replace("unknown", " ".join(clues))
    assert view.locator("td mark").count() == sum(mark.turn == notebook.turn > 0 for mark in notebook.marks)


def assert_explores(view, page):
    """A click, turns, levels and odds, on a view of the game with two clues."""
    notebook, clauses = cluesat.load(TWO_CLUES), cluesat.load(TWO_CLUES, "clauses")
    assert_shows(view, notebook)
    cell(view, notebook, "Green", "envelope").click()
    reason = cluesat.why(notebook, "Green", "envelope")
    expect(view.locator(".cs-steps li")).to_have_text(reason.steps)
    assert view.locator(".cs-events li").evaluate_all("items => items.map(item => item.value)") == reason.events
    expect(view.locator("td.cs-premise")).to_have_count(len(reason.premises))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(view.locator(".cs-steps li")).to_have_text(cluesat.why(notebook, "Plum", "envelope").steps)

    view.get_by_role("combobox", name="Level").select_option("clauses")
    assert_shows(view, clauses)
    view.get_by_label("Compare with").select_option("perfect")
    expect(view.locator("td.cs-differs")).to_have_count(len(notebook.marks) - len(clauses.marks))
    view.get_by_label("Compare with").select_option("")
    for turn in (0, 3):
        view.get_by_label("Event", exact=True).fill(str(turn))
        assert_shows(view, clauses.at(turn))
    view.get_by_label("Next event").click()
    assert_shows(view, clauses.at(4))
    view.get_by_label("Odds").check()
    chance = cluesat.odds(notebook.at(4))["Peacock", "envelope"]
    expect(cell(view, notebook, "Peacock", "envelope")).to_have_text(percent(chance))
    view.get_by_label("Event", exact=True).fill(str(notebook.turn))
    expect(cell(view, notebook, "Green", "envelope")).to_have_text("0%")  # Only `perfect` has that mark.
    view.get_by_label("Odds").uncheck()
    page.keyboard.press("PageUp")
    assert_shows(view, clauses.at(notebook.turn - 1))
    view.get_by_label("Event", exact=True).fill("4")


def test_the_exported_page_works_offline(cli, page, tmp_path):
    cli("export", TWO_CLUES, "--to", "html", "--out", tmp_path / "game.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "game.html").as_uri())
    assert_explores(page.locator("#explorer"), page)
    assert requests == [page.url]


def test_names_stay_text_on_the_exported_page(cli, page, tmp_path):
    names = ["</script><b id=x>", "<!--<script>", "<img src=x id=x>"]
    notebook = cluesat.Notebook.new(
        names, title=names[0], edition=cluesat.Deck(["<i id=x>", "a"], ["b", "&lt;"], ["c", "d"])
    )
    notebook.record(cluesat.Has(names[2], "<i id=x>"))
    notebook.save(tmp_path / "game.json")
    cli("export", tmp_path / "game.json", "--to", "html", "--out", tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    page.get_by_label("Odds").check()
    cell(page, notebook, "<i id=x>", "envelope").click()
    expect(page.locator(".cs-steps li")).to_have_text(cluesat.why(notebook, "<i id=x>", "envelope").steps)
    assert page.locator("#x").count() == 0
    assert page.title() == names[0]


@pytest.mark.slow
def test_the_widget_in_jupyterlab(lab, page):
    home = lab(
        f"import cluesat\nview = cluesat.explore({str(TWO_CLUES)!r})\n"
        "view.observe(lambda change: view.notebook.save('taken.clue'), 'turn')\nview",
        "cluesat.explore(cluesat.simulate(4), turn=6)",
    )
    first, second = page.locator(".cs-explorer").nth(0), page.locator(".cs-explorer").nth(1)
    expect(second).to_be_visible(timeout=90_000)
    assert_explores(first, page)

    before, line = cluesat.load(TWO_CLUES, "clauses").at(4), first.get_by_label("An event to try")
    for typed, refusal in (("Bob has Wrnech", "Did you mean Wrench?"), ("Bob has Plum", "no deal fits")):
        line.fill(typed)
        line.press("Enter")
        expect(first.get_by_role("alert")).to_contain_text(refusal)
        assert_shows(first, before)
    claim, finding = first.get_by_label("A claim to ask about"), first.locator(".cs-finding").last
    claim.fill("envelope has Green or Wrnech")
    claim.press("Enter")
    expect(first.get_by_role("alert")).to_contain_text("column 23")
    claim.fill("envelope has green")
    claim.press("Enter")
    expect(finding).to_contain_text(f"Its chance is {percent(cluesat.odds(before)['Green', 'envelope'], 1)}")
    first.get_by_label("Event", exact=True).fill(str(cluesat.load(TWO_CLUES).turn))
    expect(finding.locator("li")).to_have_text(cluesat.why_not(cluesat.load(TWO_CLUES), "envelope has Green").steps)
    claim.fill("")
    claim.press("Enter")
    expect(finding).to_be_empty()
    first.get_by_label("Event", exact=True).fill("4")
    assert_shows(first, before)
    line.fill("dan has lounge")
    line.press("Enter")
    (after := cluesat.load(TWO_CLUES, "clauses")).insert(5, "Dan has Lounge")
    assert_shows(first, after)
    expect(first.locator("td.cs-changed")).to_have_count(len(cluesat.load(TWO_CLUES, "clauses").compare(after).marks))
    wait_for(lambda: cluesat.load(home / "taken.clue").events == after.events)
    first.get_by_role("button", name="Undo").click()
    assert_shows(first, before)

    page.evaluate(KEEP_PYTHON_BUSY)
    for typed in ("dan has lounge", "dan lacks ballroom"):
        line.fill(typed)
        line.press("Enter")
    line.fill("still typing")
    after.record("Dan lacks Ballroom")
    assert_shows(first, after)
    expect(line).to_have_value("still typing")
    cell(first, after, "Plum", "Ann").click()
    page.keyboard.press("Control+s")
    expect(page.locator("[class^=cs-still]").first).to_be_hidden()
    wait_for(lambda: any(f"after event {after.turn}" in path.read_text() for path in home.glob("*.ipynb")))

    game = cluesat.simulate(4)
    assert_shows(second, game.notebook(1).at(6))
    second.get_by_role("combobox", name="Seat").select_option("3")
    expect(second).to_contain_text("P3's notebook")
    assert_shows(second, game.notebook(3).at(6))
    second.get_by_label("True deal").check()
    for card in game.envelope:
        assert "cs-true" in cell(second, before, card, "envelope").get_attribute("class")
    assert (second.locator(".cs-true").count(), first.locator(".cs-true").count()) == (21, 0)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["7.7.1", None], ids=["as in Colab", "as installed"])
def test_the_widgets_are_shown_with_either_ipywidgets_and_a_converted_file_has_their_grids(release, page, tmp_path):
    if release:
        packages = [f"ipywidgets=={release}", "ipython_genutils"]
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", tmp_path, *packages], check=True
        )
    cells = [
        f"import cluesat, ipywidgets\nassert ipywidgets.__version__.startswith({release or '8'!r})",
        f"view = cluesat.explore({str(TWO_CLUES)!r}, level='clauses', compare='perfect', turn=1)\nview",
        "cluesat.practice(seed=5)",
        "view.turn = 99",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    models = notebook.metadata.pop("widgets")["application/vnd.jupyter.widget-state+json"]["state"]
    for shown_widget in notebook.cells[1:3]:
        view = shown_widget.outputs[0].data["application/vnd.jupyter.widget-view+json"]
        assert "render" in models[view["model_id"]]["state"]["_esm"]
    page.set_content(nbconvert.HTMLExporter(template_name="basic").from_notebook_node(notebook)[0])
    expect(page.locator(".cs-sheet:visible")).to_have_count(3)
    differing = cluesat.load(TWO_CLUES, "clauses").compare("perfect").marks
    assert page.locator(".cs-changed").count() == 2 * len(differing) > 0


@pytest.mark.slow
def test_a_practice_game_by_clicks(lab, page):
    home = lab("import cluesat\ngame = cluesat.practice(seed=5, suspect='Green')\ngame.pause = 0\ngame")
    view = page.locator(".cs-practice")
    expect(view).to_contain_text("Saved in practice-1.json", timeout=90_000)
    view.get_by_role("button", name="Make Accusation").click()
    for key in ("m", "r", "ArrowDown", "Escape"):  # None of them is JupyterLab's here.
        page.keyboard.press(key)
    expect(view.get_by_role("button", name="Roll Dice")).to_be_focused()
    twin = play_practice(view, PracticeGame.open(None, seed=5, suspect="Green"))
    assert PracticeGame.open(home / "practice-1.json").state.history == twin.state.history


@pytest.mark.slow
def test_practice_goes_on_after_a_wrong_accusation_and_a_widget_that_is_not_on_show_is_freed(lab, page):
    home = lab(
        "import cluesat, weakref\ngame = cluesat.practice('out.json', against=['basic'], seed=7)\ngame.pause = 0\n"
        "weakref.finalize(game, open, 'freed', 'w')\ndisplay(game)\ndel game"
    )
    view = page.locator(".cs-practice")
    for name in ("Make Accusation", "Plum", "Rope", "Hall", "Confirm"):
        view.get_by_role("button", name=name, exact=True).click(timeout=90_000)
    next_step = view.get_by_role("button", name=re.compile("^(Show |The Review)")).first
    while next_step.text_content() != "The Review":
        next_step.click()
        expect(view).to_have_attribute("aria-busy", "false")
    page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    collect = KEEP_PYTHON_BUSY.replace("import time;", "import gc, time; gc.collect();")
    wait_for(lambda: page.evaluate(collect) or page.wait_for_timeout(1000) or (home / "freed").exists())


def test_a_suspect_is_not_taken_for_the_name_of_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cluesat.InputError, match='suspect="Plum"'):
        cluesat.practice("Plum")
    assert not list(tmp_path.iterdir())
