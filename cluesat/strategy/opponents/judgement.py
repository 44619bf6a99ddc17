"""EXPERT's judgement of a position, for people."""

from collections.abc import Sequence
from random import Random

from cluesat.counting.odds import Odds
from cluesat.strategy.advice import Belief
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.opponents.race import best_question, cards_to_show, stakes


def judge(odds: Odds, room: str | None, random: Random) -> Belief:
    """With a room, the game is taken to be on the board."""
    notebook = odds.notebook
    beliefs = Beliefs(notebook, odds.fitting, random, board=room is not None)
    now, threats = stakes(beliefs), (beliefs.threats()[0] @ beliefs.weights).clip(0, 1).tolist()
    playing = {name: p for name, p, on in zip(beliefs.opponents, threats, beliefs.playing, strict=True) if on}
    ask = best_question(beliefs, room, guessing=True)
    return Belief(now.envelope, now.chance, now.waiting, now.accuse, ask, playing, cards_to_show(beliefs))


def card_to_show(odds: Odds, asker: str, cards: Sequence[str]) -> str:
    beliefs = Beliefs(odds.notebook, odds.fitting, Random(1), board=True)
    return min(cards, key=cards_to_show(beliefs)[asker].index)
