"""Whole games without the board, between the players of `players/standard.py`."""

from typing import NamedTuple

import numpy as np

from cluesat.kernels.compiling import Numbers, Words, inner, kernel, nth, number_of, size
from cluesat.kernels.rules import CLUES_FILL_HAND, LAST_OF_CLUE, MOST_CLUES, TOO_HARD, Notebooks, note_clue, settle
from cluesat.kernels.twister import WORDS, Streams, below, choice

STANDARD, MOST_CROSSES, BLUFFER = range(3)

RULES, STYLE, IS_EAGER = range(3)
"""What is known of each seat's player. An eager notebook is settled after every event, any other when it is read."""

CARD_BITS = 6
ANSWER_BITS = 2
ASKER_BITS = 4
"""A question is logged as one number. From the lowest bits up: the asker, the three cards, and then each answer, which
is 0 for a pass or else the shown card's place in the question, from 1."""


class TableArrays(NamedTuple):
    categories: Numbers
    everyone_answers: bool
    turn_limit: int


class Endings(NamedTuple):
    """Each array has a row for each game."""

    turns: Numbers
    winners: Numbers
    """From 1, or 0 for an unfinished game."""
    questions: Numbers
    """How many were asked."""
    fired: Numbers
    """By seat, the rules that made marks."""
    hands: Numbers
    """By place, with the envelope last."""
    log: Numbers
    """Each question, if it has any columns."""


class _GameArrays(NamedTuple):
    players: Numbers
    hands: Numbers
    fired: Numbers
    shown: Numbers
    """By shower and asker, the cards shown so far."""


@kernel
def play_games(table: TableArrays, seeded: Words, first_columns: Numbers, seatings: Numbers, endings: Endings) -> None:
    """A game's generators are consecutive columns of `seeded`: one for each seat, and then the deal's."""
    seats = seatings.shape[1]
    books = Notebooks(
        np.zeros((seats, seats + 1), np.int64),
        np.zeros((seats, seats + 1), np.int64),
        np.zeros((seats, seats, MOST_CLUES), np.int64),
        np.zeros((seats, seats), np.int64),
        np.zeros(seats, np.int64),
        table.categories,
        np.zeros((64, 3), np.int64),
    )
    drawn = np.zeros(seats + 1, np.int64)
    latest = np.zeros((seats + 1, WORDS), np.uint32)
    shown = np.zeros((seats, seats), np.int64)
    pack = np.zeros(64, np.int64)
    for number in range(len(seatings)):
        streams = Streams(seeded, first_columns[number], drawn, latest)
        game = _GameArrays(seatings[number], endings.hands[number], endings.fired[number], shown)
        for stream in range(seats + 1):
            drawn[stream] = 0
        _deal(table, streams, game.hands, pack)
        _open_notebooks(books, game)
        _play(table, streams, books, game, endings, number)


@inner
def _deal(table: TableArrays, streams: Streams, hands: Numbers, pack: Numbers) -> None:
    seats = len(hands) - 1
    rest = 0
    for category in range(3):
        answer = choice(streams, seats, table.categories[category])
        hands[seats] |= answer
        rest |= table.categories[category] ^ answer
    count = size(rest)
    for at in range(count):
        pack[at] = rest & -rest
        rest ^= pack[at]
    for last in range(count - 1, 0, -1):
        other = below(streams, seats, last + 1)
        pack[last], pack[other] = pack[other], pack[last]
    for at in range(count):
        hands[at % seats] |= pack[at]


@inner
def _open_notebooks(books: Notebooks, game: _GameArrays) -> None:
    seats = len(books.sizes)
    deck = books.categories[0] | books.categories[1] | books.categories[2]
    for seat in range(seats):
        books.sizes[seat] = size(game.hands[seat])
        for place in range(seats + 1):
            books.yes[seat, place] = game.hands[seat] if place == seat else 0
            books.possible[seat, place] = game.hands[seat] if place == seat else deck
        for other in range(seats):
            books.clue_counts[seat, other] = 0
            game.shown[seat, other] = 0


@inner
def _play(
    table: TableArrays, streams: Streams, books: Notebooks, game: _GameArrays, endings: Endings, number: int
) -> None:
    seats = len(books.sizes)
    _settle_the_eager(books, game)
    for turn in range(table.turn_limit):
        seat = turn % seats
        endings.turns[number] = turn + 1
        if not _has_solution(books, game, seat):
            cards = _ask(streams, books, game, seat)
            answers = _go_round(table, streams, books, game, seat, cards)
            if endings.log.shape[1]:
                endings.log[number, turn] = _logged(seat, cards, answers)
            endings.questions[number] += 1
            _settle_the_eager(books, game)
            if not _has_solution(books, game, seat):
                if game.fired[seat] & TOO_HARD:
                    return
                continue
        endings.winners[number] = seat + 1
        return


@inner
def _settle_the_eager(books: Notebooks, game: _GameArrays) -> None:
    for seat in range(len(books.sizes)):
        if game.players[seat, IS_EAGER]:
            game.fired[seat] |= settle(books, seat, game.players[seat, RULES])


@inner
def _has_solution(books: Notebooks, game: _GameArrays, seat: int) -> bool:
    game.fired[seat] |= settle(books, seat, game.players[seat, RULES])
    return size(books.yes[seat, len(books.sizes)]) == 3


@inner
def _ask(streams: Streams, books: Notebooks, game: _GameArrays, seat: int) -> int:
    style = game.players[seat, STYLE]
    cards = 0
    unsolved = 0
    for category in range(3):
        candidates = books.possible[seat, len(books.sizes)] & books.categories[category]
        if size(candidates) == 1:
            favourites = game.hands[seat] & books.categories[category] or candidates
        else:
            favourites = _most_telling(books, seat, candidates, style)
            unsolved |= 1 << category
        cards |= choice(streams, seat, favourites)
    if style == BLUFFER and unsolved and below(streams, seat, 3) == 0:
        its_kind = books.categories[number_of(choice(streams, seat, unsolved))]
        if game.hands[seat] & its_kind:
            cards = (cards & ~its_kind) | choice(streams, seat, game.hands[seat] & its_kind)
    return cards


@inner
def _most_telling(books: Notebooks, seat: int, candidates: int, style: int) -> int:
    """Those with the most open cells in their row, or for MOST_CROSSES the most crosses."""
    best = 0
    most = 0
    while candidates:
        card = candidates & -candidates
        candidates ^= card
        count = 0
        for place in range(books.yes.shape[1]):
            possible = books.possible[seat, place]
            telling = ~possible if style == MOST_CROSSES else possible & ~books.yes[seat, place]
            count += (telling & card) != 0
        if count > most:
            best = card
            most = count
        elif count == most:
            best |= card
    return best


@inner
def _go_round(table: TableArrays, streams: Streams, books: Notebooks, game: _GameArrays, asker: int, cards: int) -> int:
    """Each notebook takes down its part of the answers, which are returned as the log has them."""
    seats = len(books.sizes)
    answers = 0
    for before in range(seats - 1):
        answerer = asker + 1 + before
        if answerer >= seats:
            answerer -= seats
        matching = game.hands[answerer] & cards
        if not matching:
            for seat in range(seats):
                books.possible[seat, answerer] &= ~cards
            continue
        card = matching
        if size(matching) > 1:
            card = choice(streams, answerer, matching & game.shown[answerer, asker] or matching)
        game.shown[answerer, asker] |= card
        books.yes[asker, answerer] |= card
        for seat in range(seats):
            if game.players[seat, RULES] & (LAST_OF_CLUE | CLUES_FILL_HAND):
                game.fired[seat] |= note_clue(books, seat, answerer, cards)
        answers |= (size(cards & (card - 1)) + 1) << (ANSWER_BITS * before)
        if not table.everyone_answers:
            break
    return answers


@inner
def _logged(asker: int, cards: int, answers: int) -> int:
    entry = answers
    for category in range(2, -1, -1):
        entry = (entry << CARD_BITS) | number_of(nth(cards, category))
    return (entry << ASKER_BITS) | asker
