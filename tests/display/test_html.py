import re
import sys
from html.parser import HTMLParser

import pytest

import cluesat
from cluesat import extras
from cluesat.display.web import explorer_page
from tests.games import FRIDAY


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.titles = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.titles += [value for name, value in attributes if name == "title"]

    def handle_data(self, data):
        self.text += data


def test_every_display_has_no_script_and_keeps_names_as_text():
    name = '<blink x="$1">&amp;$'
    hand = ["Plum", "Rope", "Knife", "Hall", "Study", "Library"]
    notebook = cluesat.Notebook.new([name, "Bob", "Cat"], me="Cat", hand=hand)
    notebook.record(cluesat.Has(name, "Green"))
    results = cluesat.bench({name: "basic"}, games=2, jobs=1)
    why = cluesat.why(notebook, "Green", "Bob")
    for value in (notebook, cluesat.odds(notebook), why, cluesat.suggest(notebook), results):
        parsed = Parsed(value._repr_html_())
        assert name in parsed.text
        assert not parsed.tags & {"script", "blink"}
    assert f"{name} holds Green, so Bob does not hold Green. (basic, event 1)" in Parsed(notebook._repr_html_()).titles


def test_a_notebook_tells_seen_deduced_and_new_apart_without_styles():
    notebook = cluesat.load(FRIDAY)
    table = re.search("<table.*</table>", notebook._repr_html_())[0]
    assert table.count("<u ") == sum(not mark.seen for mark in notebook.marks)
    assert table.count("<mark>") == sum(mark.turn == 9 for mark in notebook.marks)
    assert table.count("✓") + table.count("✗") == len(notebook.marks)


def test_without_the_extra_explore_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.delitem(sys.modules, "cluesat.display.widgets", raising=False)
    with pytest.raises(cluesat.ClueError, match=r'pip install "\.\[jupyter\]"'):
        cluesat.explore(FRIDAY)
    assert "<table" in cluesat.load(FRIDAY)._repr_html_()


@pytest.mark.parametrize("arguments", [{"source": 3}, {"turn": 10}, {"seat": 2}, {"level": "psychic"}])
@pytest.mark.slow
def test_explore_refuses_what_is_not_there(arguments):
    with pytest.raises(cluesat.InputError):
        cluesat.explore(**{"source": FRIDAY} | arguments)


@pytest.mark.slow
def test_the_page_of_a_long_six_player_game_is_under_a_megabyte():
    game = cluesat.simulate(1, "basic", players=6).notebook(2).at(40).game
    assert len(explorer_page(game).encode()) < 1e6


def test_a_page_holds_no_control_character_or_lone_surrogate_of_a_name():
    names = ["A\x1b[2J", "B\u202e", "C\ud800", "D\x85"]
    notebook = cluesat.Notebook.new(
        names, title=names[1], edition=cluesat.Deck(["s\udfff", "t"], ["w", "x"], ["r", "q"])
    )
    notebook.record(cluesat.Has(names[2], "s\udfff"))
    page = explorer_page(notebook.game)
    assert not set(page) & set("\x1b\u202e\ud800\udfff\x85")
    assert "B\\u202e" in page.partition("<h1>")[2]


def test_a_notebook_gives_the_page_that_export_writes(cli, tmp_path):
    notebook = cluesat.load(FRIDAY)
    notebook.save(file := tmp_path / "page.HTML")
    assert (
        file.read_text(encoding="utf-8") == cluesat.dumps(notebook, "html") == cli("export", FRIDAY, "--to", "html").out
    )
