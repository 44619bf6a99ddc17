"""This script measures the games a second of `cluesat.bench` on one core, here and at an earlier commit.

Run: pip install ".[fast]" && python -m benchmarks.experiments.speed [CASE ...] [--out] [--commit REV]
A case is a player, and may end in a table size or the board, as in perfect@6 or smart@board. All take five minutes.
"""

import argparse
from statistics import median

from benchmarks.versions import LAST_RELEASE, ROOT, Version, checked_out

CASES = (
    *("basic", "counting", "clauses", "perfect", "perfect@6", "most-crosses", "bluffer"),
    *("smart-exact", "smart", "expert", "perfect@board", "smart-exact@board", "smart@board"),
)
SECONDS_A_RUN = 0.4
ROUNDS = 11
SECONDS_WITH_OUT = 4
ROUNDS_WITH_OUT = 3
"""Runs with `--out` are longer, since the report at the end takes the same time however many games there are."""
FAR_QUICKER = 1.5


def speed(version, case, games, **options):
    player, _, table = case.partition("@")
    options |= {"board": True} if table == "board" else {"players": int(table or 4)}
    return version.value_of(f"games_a_second({player!r}, {games}, **{options})")


def warm_speed(version, case, out):
    """Return a rough speed, after the runs that pay for imports and compiling."""
    speed(version, case, 2, out=out)
    roughly = speed(version, case, 3)
    for _ in range(2):
        roughly = speed(version, case, max(2, round(roughly / 5)))
    return roughly


def compared(versions, case, out):
    """Time two versions in turns, and describe their speeds and the median ratio.

    They play the same games, unless the second is far quicker. It then plays more, so that it runs for about as long.
    """
    seconds, rounds = (SECONDS_WITH_OUT, ROUNDS_WITH_OUT) if out else (SECONDS_A_RUN, ROUNDS)
    warm = [warm_speed(version, case, out) for version in versions]
    games = [max(1, round(seconds * (one if one > FAR_QUICKER * warm[0] else warm[0]))) for one in warm]
    speeds = [], []
    for seed in range(rounds):
        for at in (seed % 2, 1 - seed % 2):
            speeds[at].append(speed(versions[at], case, games[at], seed=seed, out=out))
    ratio = median(now / before for before, now in zip(*speeds, strict=True))
    return f"{median(speeds[0]):9,.1f} {median(speeds[1]):9,.1f} {ratio:6.2f}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--out", action="store_true", help="write a folder, and only with fast")
    parser.add_argument("--commit", default=LAST_RELEASE)
    arguments = parser.parse_args()
    settings = ["always"] if arguments.out else ["always", "never"]
    print("games a second before, now, and their ratio: with fast | without it")
    with checked_out(arguments.commit) as folder:
        pairs = [(Version(folder, kernels), Version(ROOT, kernels)) for kernels in settings]
        for case in arguments.cases:
            print(f"{case:18}", " | ".join(compared(pair, case, arguments.out) for pair in pairs), flush=True)


if __name__ == "__main__":
    main()
