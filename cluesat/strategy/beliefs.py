"""A belief weights each fitting deal by how well it explains what the opponents did.

A sample of deals is drawn, and the game is replayed in all of them at once. `minds.py` says what each opponent would
have known, and `styles.py` says how likely their questions then were. The weights of the deals become a chance for each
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
from cluesat.model.cards import DUMMIES, Envelope, members
from cluesat.model.events import Accusation, Event, Shown, Suggestion
from cluesat.model.play import players_gone, players_out
from cluesat.strategy.minds import Masks, Minds, Truths
from cluesat.strategy.scores import times_named
from cluesat.strategy.styles import (
    Calibration,
    CardChoice,
    Evidence,
    Mentions,
    Model,
    Numbers,
    Traits,
    chances_of_choice,
    choices_in,
    fitted,
    traits_from,
)

# The evidence from which card a player chose to show


ORDERS = list(permutations(range(3)))
"""A player shows a card at random, or prefers the three categories in one of these orders."""
AT_RANDOM = 0.5
"""The share of players who show at random."""
OUT_OF_ORDER = 0.1
"""The chance that a player with an order of preference shows at random all the same."""


def log_chance_of_cards_shown(events: Sequence[Event], me: str, minds: Minds) -> Numbers:
    """Return, for each deal, the log of the chance that this seat was shown the very cards that it was."""
    at_random: dict[int, Numbers] = defaultdict(lambda: np.ones(1))
    in_order: dict[int, Numbers] = defaultdict(lambda: np.ones(1))
    for holder, card, asked in _first_shows(events, me, minds):
        matching = minds.held[holder] & minds.mask(asked)
        uniform = 1 / np.bitwise_count(matching).astype(float)
        comes_first = np.array([matching & earlier == 0 for earlier in _cards_before(card, minds)])
        at_random[holder] = at_random[holder] * uniform
        in_order[holder] = in_order[holder] * ((1 - OUT_OF_ORDER) * comes_first + OUT_OF_ORDER * uniform)

    found = np.zeros(minds.seen.shape[-1])
    for holder in at_random:
        found += np.log(AT_RANDOM * at_random[holder] + (1 - AT_RANDOM) * in_order[holder].mean(axis=0))
    return found


def _first_shows(events: Sequence[Event], me: str, minds: Minds) -> Iterator[tuple[int, int, int]]:
    """Yield the holder, the card and the cards asked about, for each card that this seat saw for the first time."""
    layout = minds.layout
    seen = 0
    for event in events:
        if isinstance(event, Suggestion) and event.by == me:
            shown = event_facts(event, 0, layout).holds
            for cell in members(shown & ~seen):
                holder, card = divmod(cell, layout.width)
                yield holder, card, layout.table.deck.mask(event.caught)
            seen |= shown
        elif isinstance(event, Shown) and event.to in (me, None):
            seen |= event_facts(event, 0, layout).holds


def _cards_before(card: int, minds: Minds) -> Iterator[Masks]:
    """Yield, for each order of preference, the cards that a player would show sooner than `card`."""
    categories = minds.categories[:, 0].tolist()
    own = next(number for number, cards in enumerate(categories) if cards >> card & 1)
    for order in ORDERS:
        yield minds.mask(sum(categories[number] for number in order[: order.index(own)]))


# The sample of deals


TILT = 0.15
"""Good players seldom name their own cards, so a tilted draw multiplies the chance of a deal by this for each one."""
TILTED_SHARE = 0.6
"""The share of the sample that is drawn with the tilt."""
MAX_COPIES = 8


class WeightedDeals(NamedTuple):
    """An importance sample of the fitting deals."""

    deals: Deals
    shares: Floats
    """The weight of each deal if all fitting deals are equally likely. The weights add up to 1."""
    complete: bool
    """Whether it has every fitting deal."""


def sample_of(fitting: Fitting, is_named: Truths, size: int, random: Random) -> WeightedDeals:
    """Draw the deals for a belief. `is_named` says, by card and place, whether that opponent has named the card."""
    if fitting.exact and fitting.count <= size:
        # The copies of a deal differ in the cards that were shown out of sight.
        copies = min(MAX_COPIES, max(1, size // 2 // fitting.count))
        deals = np.tile(fitting.sample(size, random), (copies, 1))
        return WeightedDeals(deals, np.full(len(deals), 1 / len(deals)), complete=True)

    tilt = np.where(is_named, TILT, 1)
    tilted = round(TILTED_SHARE * size)
    deals = np.concatenate([fitting.tilted(tilt).draw(tilted, random), fitting.draw(size - tilted, random)])
    own_cards_named = is_named[np.arange(deals.shape[1]), deals].sum(axis=1)
    return WeightedDeals(deals, _shares(TILT ** (own_cards_named - own_cards_named.min())), complete=False)


def _shares(tilts: Floats) -> Floats:
    """Return the importance weights that undo the sample's tilt.

    They depend on the mean tilt of all the fitting deals, which is estimated from them in turn, so they are iterated.
    """
    shares = np.full(len(tilts), 1 / len(tilts))
    for _ in range(20):
        mean_tilt = shares @ tilts
        times_as_often = (1 - TILTED_SHARE) + TILTED_SHARE * tilts / mean_tilt
        shares = 1 / times_as_often
        shares /= shares.sum()
    return shares


# From deals to envelopes


ENOUGH_DEALS = 4
"""An envelope with this many effective deals is judged half by those deals, and half by its three cards."""


class PossibleEnvelopes(NamedTuple):
    """The envelopes that are possible, in order."""

    cards: CardSets
    odds: Floats
    """The exact odds of each."""


def possible_from(shares: Mapping[int, float]) -> PossibleEnvelopes:
    envelopes = sorted(shares)
    return PossibleEnvelopes(np.array(envelopes, np.uint64), np.array([shares[cards] for cards in envelopes]))


def envelope_chances(possible: PossibleEnvelopes, sample: WeightedDeals, envelopes: Indices, weights: Floats) -> Floats:
    """Return the chance of each possible envelope, given the envelope and the weight of each deal in the sample.

    The sample only estimates the factor by which an envelope's exact odds have changed. So play that tells nothing
    gives the exact odds, with no noise. An envelope with few deals in the sample is judged by its three cards.
    """
    before = np.asarray(np.bincount(envelopes, sample.shares, len(possible.cards)), float)
    after = np.asarray(np.bincount(envelopes, weights, len(possible.cards)), float)
    if sample.complete:
        return after
    effective_size = 1 / float(weights @ weights)
    by_deals = possible.odds * after / np.maximum(before, 1e-300)
    by_cards = possible.odds * _gain_of_cards(possible.cards, before, after, noise=1 / effective_size)
    by_cards /= by_cards.sum()

    deals_met = np.where(before > 0, effective_size * np.maximum(after, by_cards), 0)
    share_by_deals = deals_met / (deals_met + ENOUGH_DEALS)
    chances: Floats = share_by_deals * by_deals + (1 - share_by_deals) * by_cards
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


MAX_ACTS = 12
"""Only this many of an opponent's newest acts are evidence of their habits. Older acts still add to what they know."""
REPEAT_DISCOUNT = 0.5
"""Each time a player names a card again, its weight as evidence is multiplied by this. So it counts at most twice."""
ECHO_DISCOUNT = 0.8
"""It is also multiplied by this for each other opponent who has named it. Like players may share an unknown reason."""
WILD_ACCUSATION = 0.2
"""The chance that a wrong accusation had nothing to do with what the accuser knew."""


class Act(NamedTuple):
    """An opponent's question or accusation."""

    mind: int
    event: Suggestion | Accusation
    choices: list[CardChoice]
    """A choice for each of its cards that this seat heard."""


def acts_in(events: Sequence[Event], minds: Minds) -> Iterator[Act]:
    """Replay the events in `minds`, and yield the opponents' newest questions and accusations.

    When an act is yielded, the minds have heard it and nothing later.
    """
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
        if event.by in mind_of and acts_left[event.by] < MAX_ACTS:
            mind = mind_of[event.by]
            minds.propagate(minds.doubts[mind])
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
    """Sort the cards by who has named them, as the asker sees it."""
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


def read_opponents(events: Sequence[Event], minds: Minds, board: bool | None, model: Model) -> Traits:
    """Weigh the opponents' play in each deal, and leave the minds as they are after the last event.

    If it is not known whether there is a board, both cases are weighed.
    """
    opponents, deals = minds.seen.shape
    habits = len(model.asking[0].preferences)
    questions = np.ones((opponents, 3, habits, deals), np.float32)
    evidence = Evidence(questions, np.zeros((opponents, deals), bool), np.zeros((opponents, deals), np.float32))
    accusations = np.zeros(deals)
    last_questions = {event.by: event for event in events if isinstance(event, Suggestion)}
    namers: defaultdict[str, list[int]] = defaultdict(list)
    category_of = minds.layout.table.deck.category
    for act in acts_in(events, minds):
        categories = [category_of[card] for card in act.event.caught]
        if isinstance(act.event, Accusation):
            accusations += _log_chance_of_accusing(act.choices, categories, model)
            continue
        for category, card, choice in zip(categories, act.event.caught, act.choices, strict=True):
            ratio = chances_of_choice(choice, model.asking[category]).chance * choice.size
            power = REPEAT_DISCOUNT ** namers[card].count(act.mind) * ECHO_DISCOUNT ** len({*namers[card]} - {act.mind})
            evidence.questions[act.mind, category] *= ratio if power == 1 else ratio**power
            namers[card].append(act.mind)
        evidence.turns[act.mind] += 1
        if act.event is last_questions[act.event.by]:
            evidence.delayed[act.mind] = minds.has_solved(act.mind)
    minds.propagate(minds.doubts)

    possible = (False, True) if board is None else (board,)
    settings = [(has_board, model.styles[has_board]) for has_board in possible]
    traits = traits_from(evidence, settings)
    return traits._replace(log_chance=traits.log_chance + accusations)


def _log_chance_of_accusing(choices: Sequence[CardChoice], categories: Sequence[int], model: Model) -> Numbers:
    """Return, for each deal, the log of the chance that an accuser chose these cards."""
    pairs = zip(choices, categories, strict=True)
    reasoned = np.prod(
        [chances_of_choice(choice, model.accusing[category]).chance[0] for choice, category in pairs], axis=0
    )
    wild = 1 / np.prod([choice.size for choice in choices])
    found: Numbers = np.log((1 - WILD_ACCUSATION) * reasoned + WILD_ACCUSATION * wild)
    return found


DEALS = 1200
"""The size of the sample."""
MIN_LOG_WEIGHT = -50
"""A floor on the log weight of a deal, where the likeliest deal has 0."""


class Beliefs:
    """One seat's beliefs after its last event.

    `odds` maps each possible envelope to its share of the fitting deals. `board` is None if it is not known whether the
    game has a board.
    """

    def __init__(
        self,
        notebook: Notebook,
        fitting: Fitting,
        odds: Mapping[int, float],
        board: bool | None,
        random: Random,
    ) -> None:
        events = notebook.events
        table = fitting.layout.table
        table.refuse_house_rules("a belief", but=DUMMIES)
        self.notebook = notebook
        self.layout = fitting.layout
        self.me = notebook.me or ""
        self.opponents = table.after(self.me)
        self.gone = players_gone(events)
        out = players_out(events)
        self.not_dummies = np.array([name not in table.dummies for name in self.opponents])
        self.playing = np.array([name not in out for name in self.opponents]) & self.not_dummies

        is_named = times_named(table, self.me, events).T > 0
        self._sample = sample_of(fitting, is_named, DEALS, random)
        self.deals = self._sample.deals
        self._possible = possible_from(odds)
        self._envelopes = np.searchsorted(self._possible.cards, envelope_sets(self.deals, self.layout))

        self._generator = np.random.default_rng(random.getrandbits(64))
        seats = [table.index[name] for name in self.opponents]
        self.minds = Minds(self.layout, self.deals, seats, self._generator)
        self.model = fitted()
        self.traits = read_opponents(events, self.minds, board, self.model)
        self._log_chance_of_shows = log_chance_of_cards_shown(events, self.me, self.minds)
        self.weigh(self.model.record.calibration)

    def weigh(self, calibration: Calibration) -> None:
        """Set the `chances` of the envelopes, none of which is 0, and the `weights` of the deals to agree with them."""
        logs = calibration.power * (self.traits.log_chance + self._log_chance_of_shows)
        weights = self._sample.shares * np.exp(np.maximum(logs - logs.max(), MIN_LOG_WEIGHT))
        weights /= weights.sum()
        read = envelope_chances(self._possible, self._sample, self._envelopes, weights)
        self.chances: Floats = (1 - calibration.exact_share) * read + calibration.exact_share * self._possible.odds

        in_sample = np.bincount(self._envelopes, weights, len(self.chances))
        weights *= self.chances[self._envelopes] / in_sample[self._envelopes]
        self.weights: Floats = weights / weights.sum()

    def envelopes(self, most: int | None = None) -> list[Envelope]:
        """Return envelopes with their chances, likeliest first."""
        order = np.argsort(-self.chances, kind="stable")[:most]
        pairs = zip(self._possible.cards[order].tolist(), self.chances[order].clip(max=1).tolist(), strict=True)
        return [Envelope(self.notebook.deck.names(cards), chance) for cards, chance in pairs]

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, float(-self.chances @ np.log2(self.chances)))

    def thinned(self, most: int) -> "Beliefs":
        """Resample the deals down to about `most`, which gives nearly the same beliefs for less work."""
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
