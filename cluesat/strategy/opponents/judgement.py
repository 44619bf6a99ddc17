"""EXPERT's judgement of a position, for people."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from cluesat.counting.odds import Odds, layers_of
from cluesat.model.deck import Trio
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.opponents.race import best_question, cards_to_show, stakes


@dataclass(frozen=True)
class Belief:
    """What follows if the opponents play as others do. Unlike a mark or the exact odds, it can be wrong."""

    envelope: Trio
    chance: float
    waiting: float
    """The chance of winning if your turn ended now with no accusation."""
    accuse: bool
    """Whether to accuse, once you have nothing left to ask this turn."""
    ask: Trio
    threats: dict[str, float]
    """The chance that each opponent who is still playing could win on their next turn."""
    show: dict[str, list[str]]
    """For each opponent, your cards, from the one that gives least away."""


def judge(odds: Odds, room: str | None, random: Random) -> Belief:
    """With a room, the game is taken to be on the board."""
    notebook = odds.notebook
    beliefs = Beliefs(notebook, layers_of(odds), random, board=room is not None)
    now, threats = stakes(beliefs), (beliefs.threats()[0] @ beliefs.weights).clip(0, 1).tolist()
    playing = {name: p for name, p, on in zip(beliefs.opponents, threats, beliefs.playing, strict=True) if on}
    ask = best_question(beliefs, room, guessing=True)
    return Belief(now.envelope, now.chance, now.waiting, now.accuse, ask, playing, cards_to_show(beliefs))


def card_to_show(odds: Odds, asker: str, cards: Sequence[str]) -> str:
    beliefs = Beliefs(odds.notebook, layers_of(odds), Random(1), board=True)
    return min(cards, key=cards_to_show(beliefs)[asker].index)
