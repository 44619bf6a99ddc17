"""This script times `record` and a tap in the app, here and at an earlier commit, in turns.

Run: pip install ".[test-all]" && python -m benchmarks.regressions [REV [no-taps]]
It takes about three minutes, and the taps need chromium.
"""

import json
import os
import subprocess
import sys
from statistics import median

from benchmarks.versions import LAST_RELEASE, ROOT, Version, checked_out

ROUNDS = 9
TAPPED_GAMES = 5
HEADER = "players: Ann, Mum, Dad, Sarah, Gran\nhands: 4, 4, 4, 3, 3\nme: Ann\nhand: Scarlett, Knife, Wrench, Library"
LINES = {
    "long": "Mum asks Plum, Rope, Hall; Dad passes; Sarah shows",
    "short": "mum plum rope hall sarah",
    "spoken": "Mum suggested Plum in the Hall with the Rope. Dad passed. Sarah showed a card.",
}
TAPPING_SCRIPTS = ("benchmarks/web/taps.py", "benchmarks/web.py")
"""Where a version keeps its benchmark of taps. An earlier commit may have it in the second place."""
TAPPING = """
import json, runpy, shutil, sys, tempfile, types
web = types.SimpleNamespace(**runpy.run_path(sys.argv[1]))
web.expect.set_options(timeout=60_000)
with tempfile.TemporaryDirectory() as folder, web.sync_playwright() as playwright, web.served(folder) as address:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
    page = chromium.new_context(**web.PHONE).new_page()
    page.goto(address)
    web.wait_for_python(page)
    print(json.dumps(web.play(page, 1, waits_for_advice=True)))
"""


def in_turns(versions, expression):
    """Return each version's values of an expression, after one round that warms it up."""
    rounds = [[version.value_of(expression) for version in versions] for _ in range(ROUNDS + 1)]
    return zip(*rounds[1:], strict=True)


def tap_times(version):
    """Tap one game of six players into that version's served app, with that version's own benchmark."""
    environment = os.environ | {"PYTHONPATH": str(version.source)}
    script = next(path for path in TAPPING_SCRIPTS if (version.source / path).exists())
    command = [sys.executable, "-c", TAPPING, script]
    return json.loads(subprocess.check_output(command, cwd=version.source, env=environment))


def report(name, earlier_ms, now_ms):
    print(f"{name:24}{earlier_ms:10.3f}{now_ms:10.3f}{now_ms / earlier_ms:7.2f}", flush=True)


if __name__ == "__main__":
    commit = sys.argv[1] if sys.argv[1:] else LAST_RELEASE
    print(f"{'milliseconds':24}{commit:>10}{'now':>10}{'ratio':>7}")
    with checked_out(commit) as folder:
        earlier, now = Version(folder), Version(ROOT)
        for name, line in LINES.items():
            seconds = in_turns((earlier, now), f"seconds_to_record({HEADER!r}, {line!r})")
            report(f"record, a {name} line", *(1e3 * min(each) for each in seconds))
        if "no-taps" in sys.argv[2:]:
            sys.exit()
        runs = [[tap_times(version) for version in (earlier, now)] for _ in range(TAPPED_GAMES)]
        for shown in ("marks", "advice"):
            report(f"a tap to the {shown}", *(median(ms for run in runs for ms in run[at][shown]) for at in (0, 1)))
