import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from cluesat.web.site import build
from tests.games import ROOT
from tests.processes import need_for_browsing
from tests.tapping import PHONE, hosted, served, wait_for_python

OWN_MACHINE = ("http://127.0.0.1:", "blob:http://127.0.0.1:", "file:")
NO_PAUSES = "const later = setTimeout; window.setTimeout = (work, ms) => later(work, ms === 900 ? 0 : ms);"


@pytest.fixture(scope="session")
def npm():
    need_for_browsing(shutil.which("npm"), "no npm on PATH")
    return shutil.which("npm")


@pytest.fixture(scope="session")
def axe(npm, tmp_path_factory):
    script = ROOT / "node_modules/axe-core/axe.min.js"
    with FileLock(tmp_path_factory.getbasetemp().parent / "npm.lock"):
        if not script.exists():
            subprocess.run([npm, "ci", "--silent", "--ignore-scripts"], cwd=ROOT, check=True)
    return script.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def site(browser, npm, tmp_path_factory):
    """Build the site, once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "host/clue"
    with FileLock(f"{folder.parent}.lock"):
        if not folder.exists():
            build(folder)
    return folder


@pytest.fixture(params=["served", pytest.param("built", marks=pytest.mark.slow)])
def address(request, browser, tmp_path):
    with served(tmp_path) if request.param == "served" else hosted(request.getfixturevalue("site")) as found:
        yield found


@pytest.fixture
def server(browser, tmp_path):
    with served(tmp_path) as found:
        yield found


@pytest.fixture
def phone(browser):
    """Give a function that opens a tab. The test fails if a tab meets an error or calls another host."""
    faults = []
    with browser.new_context(**PHONE) as context:
        context.add_init_script(NO_PAUSES)
        context.on("request", lambda sent: sent.url.startswith(OWN_MACHINE) or faults.append(sent.url))

        def open_tab(address):
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.goto(address)
            wait_for_python(page)
            return page

        yield open_tab
    assert not faults


@pytest.fixture
def audit(axe):
    def assert_accessible(page):
        page.evaluate(axe)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            assert not [
                (one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")
            ]

    return assert_accessible
