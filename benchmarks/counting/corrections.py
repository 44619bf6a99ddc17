"""This script measures how often the true correction is offered after a false pass.

In each simulated game, one opponent passes once although they could have shown a card.

Run: python -m benchmarks.counting.corrections [GAMES]    (about half a minute on two cores)
"""

import sys
import time
from dataclasses import replace
from functools import partial
from math import sqrt
from random import Random
from statistics import median

import cluesat
from benchmarks.common import in_parallel
from cluesat import Answer, Suggestion

GAMES = 600
PLAYERS = ("perfect", "person")


def passed_over(event, history):
    """Return the suggestion as it would have gone if the player who showed had overlooked their card."""
    hands = dict(zip(history.table.players, history.deal.hands, strict=True))
    *passes, shower = event.answers
    answers = [*passes, Answer(shower.player, False)]
    for player in history.table.after(event.by)[len(answers) :]:
        held = [card for card in event.cards if card in hands[player]]
        answers.append(Answer(player, bool(held), held[0] if held else None))
        if held:
            break
    return Suggestion(event.by, event.cards, tuple(answers))


def one_false_pass(seed, player):
    """Put one false pass by an opponent into a game.

    Return the record, the number of that event and its best correction, or None if no opponent showed a card.
    """
    random = Random(seed)
    history = cluesat.simulate(seed, player, players=3 + seed % 4).history
    me = random.choice(history.table.players)
    game = history.seen_by(me)
    events = [event for event in history.events if isinstance(event, Suggestion)]
    shows = [at for at, event in enumerate(events) if event.answers[-1].shows and event.answers[-1].player != me]
    if not shows:
        return None
    at = random.choice(shows)
    culprit = events[at].answers[-1].player
    events[at] = passed_over(events[at], history)
    seen = tuple(event.seen_by(me) for event in events)
    corrected = replace(seen[at], answers=tuple(answer for answer in seen[at].answers if answer.player != culprit))
    return replace(game, events=seen), at + 1, corrected


def ranks(seed, player):
    """Return the rank of the true correction when no deal first fits, its rank at the end, and the seconds taken.

    Return None if the false pass is never noticed.
    """
    mistake = one_false_pass(seed, player)
    if mistake is None:
        return None
    game, number, corrected = mistake
    try:
        cluesat.Notebook(game)
    except cluesat.Contradiction as at_the_end:
        try:
            cluesat.Notebook(replace(game, events=game.events[: at_the_end.events[-1]]))
        except cluesat.Contradiction as at_once:
            start = time.perf_counter()
            first = rank_among(cluesat.corrections(at_once), number, corrected)
            seconds = time.perf_counter() - start
            return first, rank_among(cluesat.corrections(at_the_end), number, corrected), seconds
    return None


def rank_among(offers, number, corrected):
    return next((rank for rank, offer in enumerate(offers, 1) if offer.game.events[number - 1] == corrected), None)


def share(hits):
    p = sum(hits) / len(hits)
    return f"{p:.1%} ± {196 * sqrt(p * (1 - p) / len(hits)):.1f}"


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else GAMES
    for player in PLAYERS:
        noticed = [found for found in in_parallel(partial(ranks, player=player), range(1, games + 1)) if found]
        *moments, seconds = zip(*noticed, strict=True)
        print(f"{player}: no deal fitted in {len(noticed)} of {games} games")
        print(f"  median {median(seconds):.2f} s, worst {max(seconds):.2f} s")
        for moment, found in zip(("at once", "at the end"), moments, strict=True):
            first, offered = share([rank == 1 for rank in found]), share([rank is not None for rank in found])
            print(f"  {moment}: first {first}, among the three {offered}")
