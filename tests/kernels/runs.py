"""These helpers make seeded runs of the players that the kernels can stand in for.

The tests play a few, and `benchmarks/kernels/same_games.py` plays many more.
"""

import json
import tempfile
from pathlib import Path
from random import Random

import cluesat
from tests.games import large_deck

RULES = [label for label in cluesat.RuleSet("perfect").labels if label != "seen"]
LEVELS = ("basic", "counting", "clauses", "perfect", "perfect", "perfect")
ROOMY = ("master-detective", large_deck((20, 21, 23)))
EDITIONS = ("classic", "orchid", "discover-the-secrets", large_deck((1, 3, 9)), *ROOMY)


def random_player(random, levels):
    """Return the spec of a player with random rules. Most get most rules, since games with few do not end."""
    level = random.choice(levels)
    changed = random.sample(RULES, random.choice([0, 1, 1, 2, 3, 6]))
    own = cluesat.RuleSet(level).labels
    added = "+".join(rule for rule in changed if rule not in own) or "none"
    removed = "+".join(rule for rule in changed if rule in own) or "none"
    style = random.choice([None, None, "most-crosses", "bluffer"])
    rules = f"with={added},without={removed}"
    return f"{style}(level={level},{rules})" if style else f"{level}({rules})"


def random_run(seed, games, levels=LEVELS):
    """Return random arguments for `bench`, for a run of about `games` games."""
    random = Random(seed)
    edition = random.choice(EDITIONS)
    players = random.randint(2, 10 if edition in ROOMY else 6)
    rows = {name: random_player(random, levels) for name in "AB"}
    if seed % 11 == 0:
        rows["B"] = f"smart-exact(samples={random.choice([1, 7, 40, 100])},weight={random.choice([0, 0.3, 1])})"
    run = {
        "levels": rows,
        "edition": edition,
        "players": players,
        "seed": random.randrange(10 ** random.choice([1, 2, 3, 4, 15, 200])) * random.choice([1, -1]),
    }
    if seed % 3 == 0:
        return run | {"against": random_player(random, levels), "games": max(1, games // 2 // players) * players}
    if seed % 7 == 0:
        return run | {"levels": [random.choice(levels)], "ablate": True, "games": max(1, games // 10)}
    return run | {"games": games // 2}


def records_of(run, play=cluesat.bench):
    """Play a run, and return the record of each game without its timing."""
    with tempfile.TemporaryDirectory() as folder:
        play(**run, jobs=1, out=folder, progress=False)
        records = [json.loads(line) for line in Path(folder, "games.jsonl").read_text().splitlines()]
    for record in records:
        del record["seconds"]
    return records
