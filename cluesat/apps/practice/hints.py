"""The best that can be done with what the person has seen, whatever the level of their notebook."""

from dataclasses import dataclass, replace

from cluesat.apps.practice.game import PracticeGame
from cluesat.counting.odds import Odds
from cluesat.errors import InputError
from cluesat.game.actions import ASK, MOVE
from cluesat.model.board import Standing
from cluesat.model.events import cards_shown
from cluesat.model.play import ROLL
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

QUESTIONS_LISTED = 3


@dataclass(frozen=True)
class CardToShow:
    """One of the cards that the person must choose among."""

    card: str
    is_known: bool
    """Whether the asker has seen it before."""


@dataclass(frozen=True)
class Hint:
    """Advice for a game whose opponents are known to be computers. Unlike at a real table, it may lead with a bet."""

    advice: Advice
    ends_turn: bool = False
    """Whether all that the person can still do is to accuse or to end their turn."""


def hint_for(game: PracticeGame) -> Hint | CardToShow:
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
        return Hint(advise(odds, top=QUESTIONS_LISTED, standing=standing))
    advice = advise(odds, game.room, top=QUESTIONS_LISTED)
    if game.room:  # The last event may be the person's own question of an earlier turn.
        return Hint(replace(advice, has_asked=False))
    return Hint(advice, ends_turn=True)
