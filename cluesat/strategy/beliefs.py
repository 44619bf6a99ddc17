"""Beliefs: the fitting deals, each weighted by how well it explains what the opponents did.

A sample of deals is drawn, and the game is replayed in all of them at once. `minds.py` says what each opponent would
have known, and `styles.py` how likely their questions then were. The weights of the deals become a chance for each
envelope.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from random import Random
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import CardSets, Deals, Fitting, Floats, Indices, envelope_sets
from cluesat.deduction.facts import event_facts
from cluesat.deduction.notebook import Notebook
from cluesat.model.cards import Envelope, members
from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.play import players_gone, players_out
from cluesat.strategy.minds import Masks, Minds, Truths
from cluesat.strategy.scores import times_named
from cluesat.strategy.styles import (
    CardChoice,
    Figures,
    Mentions,
    Model,
    Play,
    Traits,
    Trust,
    choices_in,
    fitted,
    traits_from,
    ways_to,
)

# The evidence from which card a player chose to show


ORDERS = list(permutations(range(3)))
"""A player may show at random, or part with the categories in one of these orders."""
AT_RANDOM = 0.5
"""The share of the players who do the first."""
OUT_OF_ORDER = 0.1
"""How often the others show at random too."""


def log_chance_of_cards_shown(events: Sequence[Event], me: str, minds: Minds) -> Figures:
    """Return, for each deal, the log of the chance that this seat was shown the very cards that it was."""
    at_random: dict[int, Figures] = defaultdict(lambda: np.ones(1))
    in_order: dict[int, Figures] = defaultdict(lambda: np.ones(1))
    for holder, card, asked in _first_shows(events, me, minds):
        matching = minds.held[holder] & minds.mask(asked)
        by_lot = 1 / np.bitwise_count(matching).astype(float)
        comes_first = np.array([matching & earlier == 0 for earlier in _cards_before(card, minds)])
        at_random[holder] = at_random[holder] * by_lot
        in_order[holder] = in_order[holder] * ((1 - OUT_OF_ORDER) * comes_first + OUT_OF_ORDER * by_lot)

    found = np.zeros(minds.seen.shape[-1])
    for holder in at_random:
        found += np.log(AT_RANDOM * at_random[holder] + (1 - AT_RANDOM) * in_order[holder].mean(axis=0))
    return found


def _first_shows(events: Sequence[Event], me: str, minds: Minds) -> Iterator[tuple[int, int, int]]:
    """Find the holder, the card and the cards asked about for each first show. A repeated show tells nothing."""
    layout = minds.layout
    seen = 0
    for event in events:
        if isinstance(event, Suggestion) and event.by == me:
            shown = event_facts(event, 0, layout).holds
            for cell in members(shown & ~seen):
                holder, card = divmod(cell, layout.width)
                yield holder, card, layout.table.deck.mask(event.caught)
            seen |= shown


def _cards_before(card: int, minds: Minds) -> Iterator[Masks]:
    """Return, for each order of preference, the cards that a player would sooner show."""
    categories = minds.categories[:, 0].tolist()
    own = next(number for number, cards in enumerate(categories) if cards >> card & 1)
    for order in ORDERS:
        yield minds.mask(sum(categories[number] for number in order[: order.index(own)]))


# The sample of deals


TILT = 0.15
"""Good players seldom name their own cards, so some deals are drawn with each such card made this much less likely."""
TILTED_SHARE = 0.6
MOST_COPIES = 8


class WeightedDeals(NamedTuple):
    deals: Deals
    shares: Floats
    """What each counts for if every fitting deal is equally likely. They add up to 1."""
    complete: bool
    """Whether it has every fitting deal."""


def sample_of(fitting: Fitting, is_named: Truths, size: int, random: Random) -> WeightedDeals:
    """Draw the deals for a belief. `is_named` says, by card and place, whether that opponent has named the card."""
    if fitting.exact and fitting.count <= size:
        # The copies of a deal differ in the cards that were shown out of sight.
        copies = min(MOST_COPIES, max(1, size // 2 // fitting.count))
        deals = np.tile(fitting.sample(size, random), (copies, 1))
        return WeightedDeals(deals, np.full(len(deals), 1 / len(deals)), complete=True)

    tilt = np.where(is_named, TILT, 1)
    tilted = round(TILTED_SHARE * size)
    deals = np.concatenate([fitting.tilted(tilt).draw(tilted, random), fitting.draw(size - tilted, random)])
    own_cards_named = is_named[np.arange(deals.shape[1]), deals].sum(axis=1)
    return WeightedDeals(deals, _shares(TILT ** (own_cards_named - own_cards_named.min())), complete=False)


def _shares(favour: Floats) -> Floats:
    """Return the weights that undo the sample's tilt. They depend on its mean over all deals, so they are iterated."""
    shares = np.full(len(favour), 1 / len(favour))
    for _ in range(20):
        mean_favour = shares @ favour
        times_as_often = (1 - TILTED_SHARE) + TILTED_SHARE * favour / mean_favour
        shares = 1 / times_as_often
        shares /= shares.sum()
    return shares


# Every possible envelope gets a chance, even one that no deal of the sample has.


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


def envelope_chances(possible: Possible, sample: WeightedDeals, envelopes: Indices, weights: Floats) -> Floats:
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
    """Return, for each envelope, the product of how many times likelier each of its cards has become."""
    bits = np.uint64(1) << np.arange(int(envelopes.max()).bit_length(), dtype=np.uint64)
    has_card = (envelopes[:, None] & bits) != 0
    gains = (after @ has_card + noise) / (before @ has_card + noise)
    found: Floats = np.exp(has_card @ np.log(gains))
    return found


# Reading the opponents


MOST_READ = 12
"""Of each opponent, only so many of the newest acts are read for habits. The older still tell what they know."""
WORTH_OF_A_REPEAT = 0.5
"""As evidence, beside the last time that the player named that card. So no card ever counts more than twice."""
WILD_ACCUSATION = 0.2
"""The chance that a wrong accusation had nothing to do with what the accuser knew."""


class Act(NamedTuple):
    """An opponent's question or accusation."""

    mind: int
    event: Suggestion | Accusation
    choices: list[CardChoice]
    """One for each of its cards that was caught."""


def acts_in(events: Sequence[Event], minds: Minds) -> Iterator[Act]:
    """Yield the opponents' questions and accusations. At each, the minds have heard it and nothing later."""
    table = minds.layout.table
    mind_of = {table.players[seat]: mind for mind, seat in enumerate(minds.seats)}
    named_by = dict.fromkeys(table.players, 0)
    last_named_by = dict.fromkeys(table.players, 0)
    just_named = 0
    acts_left = Counter(event.by for event in events if isinstance(event, Suggestion | Accusation))
    for event in events:
        if not isinstance(event, Suggestion | Accusation):
            minds.hear(event)
            continue
        acts_left[event.by] -= 1
        named = table.deck.mask(event.caught)
        if event.by in mind_of and acts_left[event.by] < MOST_READ:
            mind = mind_of[event.by]
            minds.think(minds.doubts[mind])
            mentions = _mentions(named_by, event.by, just_named, minds.layout.cards)
            choices = choices_in(minds, mind, named, last_named_by[event.by], mentions)
            minds.hear(event)
            yield Act(mind, event, choices)
        else:
            minds.hear(event)
        named_by[event.by] |= named
        last_named_by[event.by] = named
        just_named = named


def _mentions(named_by: dict[str, int], asker: str, just_named: int, all_cards: int) -> Mentions:
    by_anybody = 0
    for cards in named_by.values():
        by_anybody |= cards
    by_the_asker = named_by[asker]
    return Mentions(
        by_nobody=all_cards & ~by_anybody,
        by_the_asker=by_the_asker,
        just_before=just_named & ~by_the_asker,
        by_others=by_anybody & ~(just_named | by_the_asker),
    )


def read_opponents(
    events: Sequence[Event], minds: Minds, board: bool | None, model: Model, wariness: float = 0
) -> Traits:
    """Weigh the opponents' play in each deal, and leave the minds as they are after the last event.

    If it is not known whether there is a board, both cases are weighed.
    """
    opponents, deals = minds.seen.shape
    habits = len(model.asking[0].likes)
    play = Play(np.ones((opponents, 3, habits, deals), np.float32), np.zeros((opponents, deals), bool))
    accusations = np.zeros(deals)
    last_questions = {event.by: event for event in events if isinstance(event, Suggestion)}
    times_named: Counter[tuple[int, str]] = Counter()
    category_of = minds.layout.table.deck.category
    for act in acts_in(events, minds):
        categories = [category_of[card] for card in act.event.caught]
        if isinstance(act.event, Accusation):
            accusations += _log_chance_of_accusing(act.choices, categories, model)
            continue
        for category, card, choice in zip(categories, act.event.caught, act.choices, strict=True):
            evidence = ways_to(choice, model.asking[category]).chance * choice.size
            worth = WORTH_OF_A_REPEAT ** times_named[act.mind, card]
            play.questions[act.mind, category] *= evidence if worth == 1 else evidence**worth
            times_named[act.mind, card] += 1
        if act.event is last_questions[act.event.by]:
            play.dawdled[act.mind] = minds.has_solved(act.mind)
    minds.think(minds.doubts)

    possible = (False, True) if board is None else (board,)
    settings = [(has_board, model.styles[has_board].wary(wariness)) for has_board in possible]
    traits = traits_from(play, settings)
    return traits._replace(log_chance=traits.log_chance + accusations)


def _log_chance_of_accusing(choices: Sequence[CardChoice], categories: Sequence[int], model: Model) -> Figures:
    pairs = zip(choices, categories, strict=True)
    reasoned = np.prod([ways_to(choice, model.accusing[category]).chance[0] for choice, category in pairs], axis=0)
    wild = 1 / np.prod([choice.size for choice in choices])
    found: Figures = np.log((1 - WILD_ACCUSATION) * reasoned + WILD_ACCUSATION * wild)
    return found


DEALS = 1500
LEAST_LOG_WEIGHT = -50
"""Beside 0 for the likeliest deal."""


class Beliefs:
    """One seat's beliefs after its last event. `odds` maps each possible envelope to its share of the fitting deals."""

    def __init__(
        self,
        notebook: Notebook,
        fitting: Fitting,
        odds: Mapping[int, float],
        board: bool | None,
        caution: Trust,
        random: Random,
    ) -> None:
        events = notebook.events
        table = fitting.layout.table
        self.notebook = notebook
        self.layout = fitting.layout
        self.me = notebook.me or ""
        self.opponents = table.after(self.me)
        self.gone = players_gone(events)
        out = players_out(events)
        self.playing = np.array([name not in out for name in self.opponents])

        is_named = times_named(table, self.me, events).T > 0
        self._sample = sample_of(fitting, is_named, DEALS, random)
        self.deals = self._sample.deals
        self._possible = possible_from(odds)
        self._envelopes = np.searchsorted(self._possible.cards, envelope_sets(self.deals, self.layout))

        self._generator = np.random.default_rng(random.getrandbits(64))
        seats = [table.index[name] for name in self.opponents]
        self.minds = Minds(self.layout, self.deals, seats, self._generator)
        self.model = fitted()
        self.traits = read_opponents(events, self.minds, board, self.model, caution.wariness)
        self._log_chance_of_shows = log_chance_of_cards_shown(events, self.me, self.minds)
        self.weigh(caution)

    def weigh(self, caution: Trust) -> None:
        """Set the `chances` of the envelopes, none of which is 0, and the `weights` of the deals to agree with them."""
        logs = caution.power * (self.traits.log_chance + self._log_chance_of_shows)
        weights = self._sample.shares * np.exp(np.maximum(logs - logs.max(), LEAST_LOG_WEIGHT))
        weights /= weights.sum()
        read = envelope_chances(self._possible, self._sample, self._envelopes, weights)
        self.chances: Floats = (1 - caution.exact_share) * read + caution.exact_share * self._possible.odds

        in_sample = np.bincount(self._envelopes, weights, len(self.chances))
        weights *= self.chances[self._envelopes] / in_sample[self._envelopes]
        self.weights: Floats = weights / weights.sum()

    def envelopes(self, most: int | None = None) -> list[Envelope]:
        """Return envelopes with their chances, likeliest first."""
        order = np.argsort(-self.chances, kind="stable")[:most]
        pairs = zip(self._possible.cards[order].tolist(), self.chances[order].clip(max=1).tolist(), strict=True)
        return [Envelope(self.notebook.deck.trio(cards), chance) for cards, chance in pairs]

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, float(-self.chances @ np.log2(self.chances)))

    def thinned(self, most: int) -> "Beliefs":
        """Return nearly the same beliefs on at most this many of the deals."""
        if len(self.deals) <= most:
            return self
        chance_kept = np.minimum(1, self.weights * most)
        for _ in range(3):  # What is capped at 1 leaves room for more of the rest.
            chance_kept = np.minimum(1, chance_kept * most / chance_kept.sum())
        kept_so_far = np.floor(chance_kept.cumsum() + self._generator.random())
        kept = np.flatnonzero(np.diff(kept_so_far, prepend=0))
        return self._only(kept, self.weights[kept] / chance_kept[kept])

    def _only(self, kept: Indices, weights: Floats) -> "Beliefs":
        twin = copy.copy(self)
        twin.deals = self.deals[kept]
        twin.minds = self.minds.only(kept)
        twin.traits = Traits(*(figures.take(kept, axis=-1) for figures in self.traits))
        twin.weights = weights / weights.sum()
        return twin
