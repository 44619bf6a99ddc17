"""EXPERT's judgement of a position, for people."""

from cluesat.counting.odds import Odds
from cluesat.model.events import cards_shown
from cluesat.model.stream import Stream
from cluesat.strategy.advice import Belief
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.opponents.fitted import fitted


def beliefs_in(odds: Odds, seed: str = "1") -> Beliefs:
    """They rest on the game and the seed, and on nothing else that was asked for."""
    notebook = odds.notebook
    shares = {notebook.deck.mask(cards): share for cards, share in odds.envelopes}
    return Beliefs(
        notebook, odds.fitting, shares, notebook.game.board, fitted().record.caution, Stream(f"{seed}/beliefs")
    )


def judge(odds: Odds, room: str | None, seed: str) -> Belief:
    """Only the question depends on the room."""
    notebook = odds.notebook
    beliefs = beliefs_in(odds, seed)
    stakes = race.stakes(beliefs)
    threats = (race.threats(beliefs).next_turn @ beliefs.weights).clip(0, 1).tolist()
    chances = zip(beliefs.opponents, threats, beliefs.playing, strict=True)
    rivals = {name: threat for name, threat, is_playing in chances if is_playing}
    shown = cards_shown(notebook.events, notebook.me, notebook.hand)
    return Belief(
        envelope=stakes.envelope,
        chance=float(stakes.position.chance),
        waiting=stakes.waiting,
        accuse=stakes.accuse,
        ask=race.best_question(beliefs, room, guessing=True),
        threats=rivals,
        show={name: list(dict.fromkeys([*shown.get(name, ()), *notebook.hand])) for name in rivals},
        envelopes=tuple(beliefs.envelopes()),
    )
