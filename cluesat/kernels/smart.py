"""The question that `smart-exact` asks: the twin of `SmartExact.ask` in `players/smart.py`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Floats, Numbers, Record, inner, inner_with_arrays, lowest_number, size
from cluesat.kernels.counts import count_deals, deals_of_ranks
from cluesat.kernels.rules import SLOTS, TOO_HARD
from cluesat.kernels.scores import bits_left
from cluesat.kernels.twister import below

TIE_MARGIN = 1e-9
OPEN_CARD, CANDIDATE = 1, 4
"""These are as in Python. They are written here too, because the cache is rebuilt only when this package changes."""


class Thinking(NamedTuple):
    """What a smart player needs besides its notebook."""

    paths: Record
    category_sizes: Numbers
    kind_of: Numbers
    answers: Numbers
    answer_count: int
    asked: Numbers
    """The cards of each question so far."""
    taught: Numbers
    """For each of those, the cards whose marks its answer changed in the asker's notebook."""


@inner_with_arrays
def smart_question(book: Record, player: Record, generators: Record, thinking: Thinking, turn: int) -> int:
    """Return the question that leaves the least doubt. It gives up if the deals are too many to count."""
    seat = turn % book.hands
    count = count_deals(book, thinking.paths)
    if not count:
        book.fired |= TOO_HARD
        return 0
    sizes = thinking.category_sizes
    ranks = np.empty(min(count, player.samples), np.int64)
    for deal in range(len(ranks)):
        ranks[deal] = deal if count <= player.samples else below(generators, seat, count)
    places = np.empty((sizes[0] + sizes[1] + sizes[2], len(ranks)), np.int8)
    deals_of_ranks(book, thinking.paths, ranks, places)
    weights = _asking_weights(places, thinking.asked, turn, book.hands, player.weight)
    envelopes = np.zeros(len(ranks), np.int64)
    _to_answering_ranks(places, sizes, seat, book.hands, envelopes)

    scores = np.empty(sizes[0] * sizes[1] * sizes[2])
    bits_left(places, weights, envelopes, sizes, thinking.kind_of, thinking.answers, thinking.answer_count, scores)
    for earlier in range(seat, turn, book.hands):
        if not thinking.taught[earlier]:
            scores[_number_of(thinking.asked[earlier], sizes)] = np.inf
    best = np.empty(len(scores), np.int64)
    return int(best[below(generators, seat, _list_best(book, seat, scores, sizes, best))])


@inner_with_arrays
def _asking_weights(places: NDArray[np.int8], asked: Numbers, turn: int, seats: int, weight: float) -> Floats:
    """Weigh the deals. Each time that an opponent named a card of their own makes a deal `weight` times as likely."""
    times = np.zeros(places.shape[1], np.int64)
    for earlier in range(turn):
        asker = earlier % seats
        cards = 0 if asker == turn % seats else asked[earlier]
        while cards:
            its_places = places[lowest_number(cards)]
            for deal in range(len(times)):
                times[deal] += its_places[deal] == asker
            cards &= cards - 1
    least = turn * SLOTS
    for deal in range(len(times)):
        least = min(least, times[deal])
    weights = np.empty(len(times))
    total = 0.0
    for deal in range(len(times)):
        weights[deal] = weight ** (times[deal] - least)
        total += weights[deal]
    for deal in range(len(times)):
        weights[deal] = max(weights[deal] / total, 1e-300)
    return weights


@inner
def _to_answering_ranks(places: NDArray[np.int8], sizes: Numbers, asker: int, seats: int, envelopes: Numbers) -> None:
    """Number each deal's envelope, and replace each place by the number of players who would answer before it."""
    card = 0
    for category in range(SLOTS):
        for deal in range(len(envelopes)):
            envelopes[deal] *= sizes[category]
        for digit in range(sizes[category]):
            its_places = places[card]
            for deal in range(len(envelopes)):
                place = its_places[deal]
                envelopes[deal] += digit if place == seats else 0
                after = place - asker - 1 + (seats if place <= asker else 0)
                its_places[deal] = seats - 1 if place == seats else after
            card += 1


@inner
def _number_of(cards: int, sizes: Numbers) -> int:
    """Return the place of a question in the list of them all."""
    number = first = 0
    for category in range(SLOTS):
        number = number * sizes[category] + lowest_number(cards) - first
        first += sizes[category]
        cards &= cards - 1
    return number


@inner
def _list_best(book: Record, seat: int, scores: Floats, sizes: Numbers, best: Numbers) -> int:
    """List the questions with the best score and, among those, the most `promise`. Return how many there are."""
    held = unknown = candidates = 0
    for holder in range(book.hands + SLOTS):
        if holder >= book.hands:
            candidates |= book.possible[holder] ^ book.yes[holder]
        elif holder != seat:
            held |= book.yes[holder]
            unknown |= book.possible[holder] ^ book.yes[holder]
    least = np.inf
    for score in scores:
        least = min(least, score)
    most = count = one = 0
    for suspect in range(sizes[0]):
        for weapon in range(sizes[0], sizes[0] + sizes[1]):
            for room in range(sizes[0] + sizes[1], sizes[0] + sizes[1] + sizes[2]):
                if scores[one] <= least + TIE_MARGIN:
                    cards = (1 << suspect) | (1 << weapon) | (1 << room)
                    telling = 0 if cards & held else cards & unknown
                    promise = CANDIDATE * size(telling & candidates) + OPEN_CARD * size(telling & ~candidates)
                    if promise > most:
                        most, count = promise, 0
                    if promise == most:
                        best[count] = cards
                        count += 1
                one += 1
    return count
