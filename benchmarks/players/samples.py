"""This script measures why more samples make `smart-exact` slower against itself.

Run: pip install ".[fast]" && python -m benchmarks.players.samples [GAMES]    (about two minutes)
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cluesat

SAMPLES = (120, 480, 2000)


def share_of_own_cards(folder):
    """Return, for each row, the share of the cards named in questions that the asker held."""
    own, named = Counter(), Counter()
    for line in Path(folder, "games.jsonl").read_text().splitlines():
        record = json.loads(line)
        hands = record["transcript"]["hands"]
        for turn, events in enumerate(record["transcript"]["turns"]):
            if " asks " in events[0]:
                cards = events[0].split(" asks ")[1].split(";")[0].split(", ")
                own[record["player"]] += len(set(cards) & set(hands[turn % len(hands)]))
                named[record["player"]] += len(cards)
    return {player: own[player] / named[player] for player in named}


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1500
    with tempfile.TemporaryDirectory() as folder:
        results = cluesat.bench("smart-exact", sweep={"weight": [0.3, 1], "samples": SAMPLES}, games=games, out=folder)
        print(results.table(only="rows"))
        for player, share in share_of_own_cards(folder).items():
            print(f"{player}: {share:.1%} of the named cards are its own")
    print(cluesat.bench("smart-exact(samples=2000)", against="smart-exact", games=games).table(only="rows"))
