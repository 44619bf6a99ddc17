"""This script measures the games a second of `cluesat.bench` on one core, here and at an earlier commit.

Run: pip install ".[fast]" && python -m benchmarks.experiments.speed [PLAYER ...] [--out | --board] [--commit REV]
"""

import argparse
from statistics import median, quantiles

from benchmarks.versions import FIRST_RELEASE, three_versions

PLAYERS = ("basic", "counting", "clauses", "perfect", "smart", "smart-exact")
SECONDS_A_RUN = 0.4
ROUNDS = 25
SECONDS_WITH_OUT = 5
ROUNDS_WITH_OUT = 3
"""Runs with `--out` are longer, since the report at the end takes the same time however many games there are."""
FAR_QUICKER = 10


def speed(version, player, games, **options):
    return version.value_of(f"games_a_second({player!r}, {games}, **{options})")


def warm_speed(version, player, board):
    speed(version, player, 3, board=board)
    roughly = speed(version, player, 10, board=board)
    return speed(version, player, max(3, round(roughly / 2)), board=board)


def compare(versions, player, out, board):
    """Time the versions in turns on the same games.

    A version that is far quicker than the first plays more games, so that it runs for about as long.
    """
    seconds, rounds = (SECONDS_WITH_OUT, ROUNDS_WITH_OUT) if out else (SECONDS_A_RUN, ROUNDS)
    warm = [warm_speed(version, player, board) for version in versions]
    games = [max(1, round(seconds * (one if one > FAR_QUICKER * warm[0] else warm[0]))) for one in warm]
    speeds = [[] for _ in versions]
    for version in versions if out else ():
        speed(version, player, 3, out=True, board=board)
    for seed in range(rounds):
        for at in [(seed + turn) % len(versions) for turn in range(len(versions))]:
            speeds[at].append(speed(versions[at], player, games[at], seed=seed, out=out, board=board))
    before, *others = speeds
    line = f"{player:12} {median(before):8,.1f}"
    for now in others:
        ratios = [after / earlier for earlier, after in zip(before, now, strict=True)]
        low, middle, high = quantiles(ratios)
        line += f" | {median(now):9,.1f} {middle:6.2f} ({low:.2f} to {high:.2f})"
    print(line, flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("players", nargs="*", default=PLAYERS)
    parser.add_argument("--out", action="store_true")
    parser.add_argument("--board", action="store_true")
    parser.add_argument("--commit", default=FIRST_RELEASE)
    arguments = parser.parse_args()
    print("games a second before | without fast, the median ratio and its quartiles | the same with fast")
    with three_versions(arguments.commit) as versions:
        for player in arguments.players:
            compare(versions, player, arguments.out, arguments.board)


if __name__ == "__main__":
    main()
