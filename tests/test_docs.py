"""Every example in the README and the docs is run. A `console` block, which starts a server, is the exception."""

import re
import shlex
import shutil
import sys

import pytest

import cluesat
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
        assert kind in ("sh", "python", "clue", "json", "console", "text")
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


def test_the_reference_has_every_public_name():
    words = set(
        re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs/library.md").read_text(encoding="utf-8"))))
    )
    assert set(cluesat.__all__) <= words
