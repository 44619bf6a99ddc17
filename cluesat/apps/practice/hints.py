"""The best that can be done with what the person has seen, whatever the level of their notebook."""

from dataclasses import dataclass

from cluesat.apps.practice.game import PracticeGame
from cluesat.counting.odds import Odds
from cluesat.errors import InputError
from cluesat.game.actions import ASK, MOVE
from cluesat.model.board import Standing
from cluesat.model.play import ROLL
from cluesat.strategy.advice import Advice, Belief
from cluesat.strategy.adviser import advise
from cluesat.strategy.opponents.judgement import card_to_show

QUESTIONS_LISTED = 3


@dataclass(frozen=True)
class CardToShow:
    """Of the cards that the person must choose among, the one that gives least away."""

    card: str


def hint_for(game: PracticeGame) -> Advice | Belief | CardToShow:
    """Only the part of the advice that bears on what the person may do now."""
    if game.state.over:
        raise InputError("the game is over")
    odds = Odds(game.notebook)
    turn = game.state.turn
    if game.choices:
        return CardToShow(card_to_show(odds, turn.player, game.choices))
    if ROLL in game.legal or MOVE in game.legal:
        tokens = game.state.tokens
        roll = turn.reach.roll if turn.reach else None
        standing = Standing(tokens[game.me], roll, tuple(tokens.values()), summoned=ASK in game.legal)
        return advise(odds, top=QUESTIONS_LISTED, standing=standing)
    _, _, likeliest_room = odds.envelopes[0].cards
    advice = advise(odds, game.room or likeliest_room, top=QUESTIONS_LISTED)
    return advice.belief if advice.belief and not game.room else advice
