"""The built site, on hosts and in browsers that misbehave."""

import io
import shutil
import subprocess
import sys
import tarfile
from typing import ClassVar

import pytest
from playwright.sync_api import expect

import cluesat
from benchmarks.versions import LAST_RELEASE
from tests.games import HEADER, ROOT, marks, notes
from tests.tapping import (
    Host,
    button,
    choice,
    expect_event,
    exported,
    hosted,
    imported,
    marks_on,
    type_line,
    wait_for_python,
)

pytestmark = pytest.mark.slow

FAIL_TO_STORE = """(name) => {
    self.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => { throw new DOMException("", name); };
}"""
COME_BACK = "document.dispatchEvent(new Event('visibilitychange'))"


def wait_until_stored(page):
    page.wait_for_selector("html[data-offline]", state="attached", timeout=120_000)


def test_the_site_starts_and_is_stored_from_a_host_that_redirects_mistypes_and_drops_requests(phone, site):
    class Unruly(Host):
        to_drop: ClassVar = {"table.js", "pyodide.asm.wasm", "NOTICE.txt"}

        def guess_type(self, path):
            return "application/octet-stream" if path.endswith((".mjs", ".wasm", ".pack")) else super().guess_type(path)

        def do_GET(self):
            name = self.path.rpartition("/")[2]
            if name in self.to_drop:
                self.to_drop.discard(name)
                return self.send_error(503)
            if name != "index.html":
                return super().do_GET()
            self.send_response(301)
            self.send_header("Location", self.path.removesuffix(name))
            return self.end_headers()

    with hosted(site, Unruly) as address:
        page = phone(address)
        expect(page.locator(".cs-footnote")).to_contain_text("It will try again", timeout=60_000)
        wait_until_stored(page)
        expect(page.locator(".cs-footnote")).to_contain_text("ready to work without a network")
        imported(page, HEADER)
        expect(page.locator(".cs-sheet")).to_be_visible()
        page.close()
    assert not Unruly.to_drop
    assert marks_on(phone(f"{address}index.html"), notes()) == marks(notes())


@pytest.fixture
def released_site(npm, tmp_path):
    archive = subprocess.run(["git", "archive", LAST_RELEASE, "cluesat"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path, filter="data")
    subprocess.run([sys.executable, "-m", "cluesat", "web", "--build", "site"], cwd=tmp_path, check=True)
    return tmp_path / "site"


def test_a_half_played_game_of_the_last_release_outlasts_half_an_upload_and_then_the_update(phone, site, released_site):
    with hosted(released_site) as address:
        page = phone(address)
        page.locator("input[type=file]").set_input_files({"name": "g.clue", "mimeType": "", "buffer": HEADER.encode()})
        page.get_by_role("link", name="g.clue").click()
        for name in ("Green", "Wrench", "Lounge", "Cat", "Green", "White", "Revolver"):
            choice(page, name).click()
        wait_until_stored(page)

        shutil.copytree(
            site,
            released_site,
            copy_function=shutil.copy,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("table.js"),
        )
        outcome = """navigator.serviceWorker.getRegistration().then(async (keeper) => {
            const { installing } = await keeper.update();
            return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
        })"""
        assert page.evaluate(outcome) == "redundant"
        shutil.copytree(site, released_site, copy_function=shutil.copy, dirs_exist_ok=True)
        assert page.evaluate(outcome) == "installed"
        with page.expect_navigation():
            button(page, "Update").click()
        wait_for_python(page)
        for name in ("Kitchen", "Dan"):
            choice(page, name).click()
        expect_event(page, 2)
        lines = "ann green wrench lounge cat green", "bob white revolver kitchen dan"
        assert cluesat.load(exported(page)).game == notes(*lines).game

        keeper = released_site / "service-worker.js"
        keeper.write_text(f"{keeper.read_text()}// Another build.")
        page.evaluate(COME_BACK)
        expect(button(page, "Update")).to_be_visible(timeout=30_000)


def test_no_turn_is_lost_to_a_full_store_a_dead_one_or_a_tab_that_closes_while_python_starts(phone, site):
    with hosted(site) as address:
        page = phone(address)
        imported(page, HEADER)
        expect(page.locator(".cs-sheet")).to_be_visible()
        python = page.workers[0]
        python.evaluate(FAIL_TO_STORE, "QuotaExceededError")
        type_line(page, "cat has white")
        expect(page.get_by_role("alert")).to_contain_text("store is full")
        python.evaluate(FAIL_TO_STORE, "UnknownError")
        with page.expect_navigation():
            button(page, "Record").click()
        wait_for_python(page)
        expect_event(page, 1)

        page.reload()
        expect_event(page, 1)
        type_line(page, "dan has lounge")
        expect(page.locator(".cs-sending")).to_contain_text("as soon as the notebook has started")
        page.close()
        page = phone(f"{address}#/")
        assert cluesat.load(exported(page)).game == notes("cat has white", "dan has lounge").game
