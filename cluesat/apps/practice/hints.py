"""The best that can be done with what the person has seen, whatever the level of their notebook."""

from dataclasses import dataclass

from cluesat.apps.practice.game import PracticeGame
from cluesat.counting.odds import Odds
from cluesat.errors import InputError
from cluesat.game.actions import ASK, MOVE
from cluesat.model.board import Standing
from cluesat.model.events import cards_shown
from cluesat.model.play import ROLL
from cluesat.strategy.advice import Advice, Belief
from cluesat.strategy.adviser import advise

QUESTIONS_LISTED = 3


@dataclass(frozen=True)
class CardToShow:
    """One of the cards that the person must choose among."""

    card: str
    is_known: bool
    """Whether the asker has seen it before."""


def hint_for(game: PracticeGame) -> Advice | Belief | CardToShow:
    """Only the part of the advice that bears on what the person may do now."""
    if game.state.over:
        raise InputError("the game is over")
    notebook = game.notebook
    turn = game.state.turn
    if game.choices:
        seen = cards_shown(notebook.events, notebook.me, notebook.hand).get(turn.player, ())
        card = max(game.choices, key=lambda card: card in seen)
        return CardToShow(card, card in seen)
    odds = Odds(notebook)
    if ROLL in game.legal or MOVE in game.legal:
        tokens = game.state.tokens
        roll = turn.reach.roll if turn.reach else None
        standing = Standing(tokens[game.me], roll, tuple(tokens.values()), summoned=ASK in game.legal)
        return advise(odds, top=QUESTIONS_LISTED, standing=standing)
    advice = advise(odds, game.room, top=QUESTIONS_LISTED)
    return advice.belief if advice.belief and not game.room else advice
