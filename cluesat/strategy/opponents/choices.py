"""Each card of a question as a choice: what its asker could have named, and how each card stood in their mind."""

from typing import Any, NamedTuple

import numpy as np

from cluesat.counting.deals import Indices
from cluesat.strategy.opponents.minds import HANDS, SLOTS, Masks, Minds, Truths, only_where

Figures = np.typing.NDArray[Any]


class Standings(NamedTuple):
    """Every card is in just one of these sets. A category is solved once the player knows its card in the envelope."""

    own: Masks
    """In an open category, when the question has no card of their own so far."""
    second_own: Masks
    third_own: Masks
    own_in_solved: Masks
    seen: Masks
    seen_in_solved: Masks
    deduced: Masks
    """To be out of the envelope, though never seen."""
    deduced_in_solved: Masks
    answer: Masks
    level: Masks
    """Candidates for the envelope, when as many hands may hold each."""
    vaguest: Masks
    """Otherwise, the candidates that the most hands may hold."""
    sharpest: Masks
    """And the fewest."""
    middling: Masks


class Mentions(NamedTuple):
    """Who has named each card so far, which everyone knows. Every card is in just one of these sets."""

    by_nobody: int
    by_the_asker: int
    just_before: int
    by_others: int


STANDINGS = Standings._fields
MENTIONS = Mentions._fields
NO_LAST_CARD = len(STANDINGS)


class Choice(NamedTuple):
    """One card of one question, in each deal. A kind of card is a mention together with a standing."""

    offered: Figures
    """How many cards there are of each kind."""
    named: Indices
    """The kind of the card that was named."""
    last: Indices
    """The standing of the card that this player named last time, or NO_LAST_CARD."""
    is_repeat: Truths
    size: Figures
    """How many cards the category has."""


def choices_in(minds: Minds, mind: int, named: int, last_named: int, mentions: Mentions) -> list[Choice]:
    """Return a choice for each card in `named`, in the order of the categories. It and `last_named` are card sets."""
    standings = np.array(_standings(minds, mind, minds.mask(named)))
    mentioned = np.array(mentions, minds.mask)[:, None, None]
    found = []
    for number, category in enumerate(minds.categories[:, 0].tolist()):
        cards = standings[:, number]
        card = named & category
        if not card:
            continue
        last_card = last_named & category
        offered = np.bitwise_count(mentioned & cards).reshape(-1, cards.shape[-1]).astype(np.float32)
        mention = next(at for at, some in enumerate(mentions) if some & card)
        kind = mention * len(STANDINGS) + _standing_of(card, cards)
        last = _standing_of(last_card, cards) if last_card else np.full(1, NO_LAST_CARD)
        is_repeat = np.full(1, card == last_card)
        found.append(Choice(offered, kind, last, is_repeat, np.full(1, category.bit_count(), np.float32)))
    return found


def _standing_of(card: int, standings: Masks) -> Indices:
    has_it = ((standings & standings.dtype.type(card)) != 0).view(np.uint8)
    numbers = np.arange(len(standings), dtype=np.uint8)[:, None]
    found: Indices = (numbers * has_it).max(axis=0).astype(np.intp)
    return found


def _standings(minds: Minds, mind: int, named: Any) -> Standings:
    """By category and deal."""
    doubts = minds.doubts[mind]
    seat = minds.seats[mind]
    in_open = only_where(doubts[SLOTS] != 0, minds.categories)
    in_solved = minds.categories & ~in_open
    own = minds.held[seat]
    seen = minds.seen[mind]
    possible = doubts[SLOTS] | minds.held[SLOTS]
    deduced = ~(possible | own | seen)

    is_own = (own & named & minds.categories) != 0
    own_so_far = np.zeros(is_own.shape, np.uint8)
    own_so_far[1:] += is_own[0]
    own_so_far[2:] += is_own[1]

    candidates = possible & in_open
    may_hold = np.delete((doubts | minds.held)[HANDS], seat, axis=0)
    vaguest, sharpest = _extremes(candidates, may_hold)
    return Standings(
        own=only_where(own_so_far == 0, own & in_open),
        second_own=only_where(own_so_far == 1, own & in_open),
        third_own=only_where(own_so_far == 2, own & in_open),
        own_in_solved=own & in_solved,
        seen=seen & in_open,
        seen_in_solved=seen & in_solved,
        deduced=deduced & in_open,
        deduced_in_solved=deduced & in_solved,
        answer=possible & in_solved,
        level=vaguest & sharpest,
        vaguest=vaguest & ~sharpest,
        sharpest=sharpest & ~vaguest,
        middling=candidates & ~(vaguest | sharpest),
    )


def _extremes(candidates: Masks, may_hold: Masks) -> tuple[Masks, Masks]:
    """The candidates that the most hands may hold, and those that the fewest may."""
    digits = [np.zeros_like(may_hold[0]) for _ in range(len(may_hold).bit_length())]
    """Each card's count of hands, in binary: a set of cards for each digit, lowest first."""
    for carried in may_hold:
        for place, digit in enumerate(digits):
            digits[place] = digit ^ carried
            carried = digit & carried
    most = fewest = candidates
    for digit in reversed(digits):
        most = _preferring(digit, most)
        fewest = _preferring(~digit, fewest)
    return most, fewest


def _preferring(preferred: Masks, cards: Masks) -> Masks:
    """Those of the cards that are preferred, or all of them if none is."""
    some = cards & preferred
    found: Masks = some | only_where(some == 0, cards)
    return found
