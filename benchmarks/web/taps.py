"""This script times the app in Chromium, both served and built as a static site.

It measures the start beside that of the last release, the time from a tap to the new marks and to the advice, and the
size of the site.

Run: pip install ".[test-all]" && python -m benchmarks.web.taps    (about two minutes; it needs chromium and npm)
"""

import gzip
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import expect, sync_playwright

from benchmarks.versions import LAST_RELEASE, checked_out
from cluesat.web.site import build
from tests.tapping import PHONE, expect_event, hosted, served, set_up, six_players, tap_turn, wait_for_python

SEEDS = (1, 2)
SETTLING_MS = 3000
"""The time in which the second worker has started."""
WATCH = """() => {
    window.times = { marks: [], advice: [] };
    let tapped = 0;
    document.addEventListener("click", (tap) => (tapped = tap.timeStamp), true);
    const watch = (selector, list, isDone) => new MutationObserver(() => {
        const since = tapped;
        const painted = () => setTimeout(() => list.push(performance.now() - since));
        if (isDone(document.querySelector(selector).textContent)) requestAnimationFrame(painted);
    }).observe(document.querySelector(selector), { childList: true });
    watch(".cs-latest", times.marks, () => true);
    watch(".cs-advice", times.advice, (text) => text !== "Thinking…");
}"""


def play(page, seed, waits_for_advice):
    """Tap in one game, and return the milliseconds from each turn to its marks and to its advice.

    Unless `waits_for_advice`, the next turn is tapped at once, while the advice is being worked out.
    """
    game = six_players(seed)
    page.get_by_role("link", name="Home").click()
    set_up(page, game)
    expect(page.locator(".cs-advice")).to_contain_text("Ask", ignore_case=True)
    page.evaluate(WATCH)
    for number, event in enumerate(game.events[:-1], 1):
        tap_turn(page, event, game.me)
        expect_event(page, number)
        if waits_for_advice:
            expect(page.locator(".cs-advice")).not_to_have_text("Thinking…")
            page.wait_for_timeout(50)
    return page.evaluate("times")


def summary(times):
    return f"median {median(times):.0f} ms, 9 in 10 within {quantiles(times, n=10)[-1]:.0f}, worst {max(times):.0f}"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(browser, name, address):
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        first = seconds(lambda: (page.goto(address), wait_for_python(page)))
        patient, hasty = ([play(page, seed, waits) for seed in SEEDS] for waits in (True, False))
        screen = seconds(lambda: (page.reload(), page.wait_for_selector(".cs-sheet")))
        again = screen + seconds(lambda: wait_for_python(page))
    marks = [[ms for times in run for ms in times["marks"]] for run in (patient, hasty)]
    print(f"{name}: ready in {first:.1f} s, and again in {again:.1f} s, with the last screen in {screen:.2f} s")
    print(f"  {len(marks[0])} taps to the marks: {summary(marks[0])}")
    print(f"  the same, while the advice is worked out: {summary(marks[1])}")
    print(f"  to the advice: {summary([ms for times in patient for ms in times['advice']])}")


def starts(browser, address):
    """Return the seconds until Python is ready, at a first visit and from the browser's store."""
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        first = seconds(lambda: (page.goto(address), wait_for_python(page)))
        page.wait_for_selector("html[data-offline]", state="attached")
        page.wait_for_timeout(SETTLING_MS)
        return first, seconds(lambda: (page.reload(), wait_for_python(page)))


def compare_starts(browser, site):
    with checked_out(LAST_RELEASE) as folder:
        released = site.with_name("released")
        subprocess.run([sys.executable, "-m", "cluesat", "web", "--build", released], cwd=folder, check=True)
    with hosted(released) as old, hosted(site) as new:
        rounds = [(*starts(browser, old), *starts(browser, new)) for _ in range(3)]
    old_first, old_again, first, again = map(median, zip(*rounds, strict=True))
    print(f"ready at a first visit in {first:.1f} s, which is {first / old_first:.2f} of the last release's time")
    print(f"ready from the store in {again:.1f} s, which is {again / old_again:.2f}")


if __name__ == "__main__":
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        size = build(site := Path(folder, "site"))
        zipped = sum(len(gzip.compress(path.read_bytes())) for path in site.rglob("*") if path.is_file())
        print(f"the site: {size / 1e6:.1f} MB, or {zipped / 1e6:.1f} MB gzipped")
        with served(folder) as address:
            measure(chromium, "served", address)
        with hosted(site) as address:
            measure(chromium, "built", address)
        compare_starts(chromium, site)
