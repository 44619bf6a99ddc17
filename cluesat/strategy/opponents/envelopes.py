"""From weighted deals to a weight for every possible envelope, even one that no deal of the sample has."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import CardSets, Floats, Indices
from cluesat.strategy.opponents.sample import Sample

ENOUGH_DEALS = 4
"""An envelope that is worth so many deals is judged half by them, and half by its three cards."""


class Possible(NamedTuple):
    """The envelopes that are possible, in order."""

    cards: CardSets
    odds: Floats
    """If every fitting deal is equally likely."""


def possible_from(shares: Mapping[int, float]) -> Possible:
    envelopes = sorted(shares)
    return Possible(np.array(envelopes, np.uint64), np.array([shares[cards] for cards in envelopes]))


def envelope_chances(possible: Possible, sample: Sample, envelopes: Indices, weights: Floats) -> Floats:
    """`envelopes` and `weights` are those of the sample's deals.

    The sample says only how many times likelier than its odds each envelope is. So play that tells nothing gives
    the exact odds, with no noise.
    """
    before = np.asarray(np.bincount(envelopes, sample.shares, len(possible.cards)), float)
    after = np.asarray(np.bincount(envelopes, weights, len(possible.cards)), float)
    if sample.complete:
        return after
    worth = 1 / float(weights @ weights)  # As many equal deals would be as noisy.
    by_deals = possible.odds * after / np.maximum(before, 1e-300)
    by_cards = possible.odds * _gain_of_cards(possible.cards, before, after, noise=1 / worth)
    by_cards /= by_cards.sum()

    deals_met = np.where(before > 0, worth * np.maximum(after, by_cards), 0)
    trust = deals_met / (deals_met + ENOUGH_DEALS)
    chances: Floats = trust * by_deals + (1 - trust) * by_cards
    chances /= chances.sum()
    return chances


def _gain_of_cards(envelopes: CardSets, before: Floats, after: Floats, noise: float) -> Floats:
    """For each envelope, the product of how many times likelier each of its cards has become."""
    bits = np.uint64(1) << np.arange(int(envelopes.max()).bit_length(), dtype=np.uint64)
    has_card = (envelopes[:, None] & bits) != 0
    gains = (after @ has_card + noise) / (before @ has_card + noise)
    found: Floats = np.exp(has_card @ np.log(gains))
    return found
