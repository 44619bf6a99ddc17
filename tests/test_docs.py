"""Every example in the README and the docs is run.

A `console` block, which starts a server or a long run, is the exception. `test_docstrings.py` runs the reference's.
"""

import re
import shlex
import shutil
import sys

import pytest

import cluesat
from docs import make_reference
from tests.games import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SET_UP = "Ann, Bob, Cat\n" + "\n" * 2 + "Ann\nPlum, Green, Rope, Knife, Hall, Study\n"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S):
        assert kind in ("sh", "python", "clue", "json", "console", "text", "py", "pycon")
        if kind == "python":
            exec(text, {"__name__": "__main__"})
        elif kind in ("clue", "json"):
            assert cluesat.loads(text).turn
        for line in text.splitlines() if kind == "sh" else ():
            if line.startswith("cluesat "):
                few = re.sub(r"--games \d{3,}", "--games 1 --jobs 1", line)
                ran = cli(*shlex.split(few, comments=True)[1:], stdin=SET_UP if " play " in line else "")
                assert ran.status == 0, ran.err
            else:
                assert line in (ROOT / ".ci/run").read_text().splitlines() or line == ".ci/run"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    for path in re.findall(r"`(\w+/[\w/]+\.(?:py|pyi|toml))`", page.read_text(encoding="utf-8")):
        assert (ROOT / path).exists() or (ROOT / "cluesat" / path).exists(), path


def test_the_reference_is_made_from_the_docstrings_of_every_public_name():
    assert sorted([*" ".join(make_reference.SECTIONS.values()).split(), *make_reference.ALIASES]) == cluesat.__all__
    assert make_reference.PAGE.read_text(encoding="utf-8") == make_reference.page(), "Run python -m docs.make_reference"


@pytest.mark.parametrize(
    ("page", "start", "command"),
    [
        ("docs/tutorial.md", "   Ann", ("solve", ROOT / "examples/tutorial.clue", "--turn", 2)),
        pytest.param("README.md", "player", ("bench", "--levels", ",".join(cluesat.Level)), marks=pytest.mark.slow),
    ],
)
def test_a_page_shows_what_its_command_prints(cli, page, start, command):
    shown = re.search(rf"```text\n( *{start}.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)[1]
    printed = {line.rstrip() for line in cli(*command).out.splitlines()}
    # CP-SAT's deals, and so the games of `smart`, may differ with its version, so that row is not checked.
    assert {line for line in shown.splitlines() if not line.startswith("smart")} <= printed
