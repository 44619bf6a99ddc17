"""This checkout, with and without its kernels, beside an earlier commit: are the games the same?

It covers the players that rest on floating point or on CP-SAT's search, whose games the tests cannot pin. EXPERT
is left out, as it has changed since the first release.

Run: pip install ".[fast]" && python benchmarks/release.py [REV]    (about five minutes)
"""

import sys

from versions import FIRST_RELEASE, three_versions

QUICK = ("basic", "counting", "clauses", "perfect", "most-crosses", "bluffer")
SLOW = ("smart", "smart-exact")


def games_agree(before, *now):
    calls = {}
    for table in before.value_of("list(TABLES)"):
        calls[f"{table}, quick players"] = f"bench_records({table!r}, {QUICK}, games=40)"
        calls[f"{table}, slow players"] = f"bench_records({table!r}, {SLOW}, games=3)"
    for opponents in (["smart", "most-crosses", "bluffer"], ["perfect", "smart-exact", "basic"]):
        calls[f"practice against {', '.join(opponents)}"] = f"practice_played_on({opponents})"
    agree = True
    for name, call in calls.items():
        expected = before.value_of(call)
        same = all(version.value_of(call) == expected for version in now)
        print(f"{name}: {len(expected)} records, {'the same' if same else 'DIFFERENT'}", flush=True)
        agree = agree and same
    return agree


if __name__ == "__main__":
    with three_versions(sys.argv[1] if sys.argv[1:] else FIRST_RELEASE) as versions:
        if not games_agree(*versions):
            sys.exit("Some games differ.")
