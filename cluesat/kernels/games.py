"""Whole games without the board, between the players of `players/standard.py` and `smart-exact`.

`play_games` deals as `game/state.py` does, and runs the turns as `players/loop.py` does. A notebook takes down each
event at once, and is settled only when its owner reads it.
"""

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Numbers, Record, Records, inner, kernel, lowest_number, nth, record, size
from cluesat.kernels.rules import MOST_HOLDERS, READS_CLUES, SLOTS, TOO_HARD, note_clue
from cluesat.kernels.search import CANDIDATES, EVERY_CELL, SOLUTION, settle
from cluesat.kernels.smart import Thinking, smart_question
from cluesat.kernels.twister import LANES, below, choice, seed
from cluesat.model.limits import MAX_CARDS, MAX_PLAYERS

STANDARD, MOST_CROSSES, BLUFFER, SMART_EXACT = range(4)

PLAYER = record(
    style="i8",
    rules="i8",
    is_eager="i8",  # Whether its notebook is settled after every event, because the order of the marks matters.
    samples="i8",
    weight="f8",
)

TABLE = record(
    categories=("i8", SLOTS),
    everyone_answers="i8",
    turn_limit="i8",
    # The rest belongs to the game that is being played.
    pack=("i8", MAX_CARDS),
    shown=("i8", MAX_PLAYERS, MAX_PLAYERS),  # By shower and asker, the cards shown so far.
)

GAME = record(
    deal="i8",  # The column of its keys.
    # The kernel fills in the rest.
    turns="i8",
    winner="i8",  # The seat from 1, or 0 if the game was not finished.
    questions="i8",
    fired=("i8", MAX_PLAYERS),  # By seat, the rules that made marks.
    holders=("i8", MOST_HOLDERS),  # The true deal.
)

CARD_BITS = 6
ANSWER_BITS = 2
ASKER_BITS = 4
"""A question is logged as one number. From the lowest bits up, it has the asker, the three cards, and then each answer,
which is 0 for a pass, or else the shown card's place in the question, from 1."""


@kernel
def play_games(
    table: Record,
    keys: NDArray[np.uint32],
    key_lengths: Numbers,
    games: Records,
    seatings: Records,
    logs: Numbers,
    books: Records,
    witnesses: Record,
    generators: Record,
    thinking: Thinking | None,
) -> None:
    """Play games that are in the order of their deals, each with its row of `seatings` and of `logs`.

    `keys` seed the generators, and are indexed by generator, word and deal. `logs` may have no columns. The last four
    arguments are room to work in. With no `thinking`, the code of `smart-exact` is not even compiled.
    """
    seats = len(books)
    first_deal = -LANES
    for number in range(len(games)):
        game = games[number]
        if game.deal >= first_deal + LANES:
            first_deal = game.deal
            for stream in range(seats + 1):
                seed(generators, stream, keys[stream], key_lengths[stream], first_deal)
        generators.lane = game.deal - first_deal
        for stream in range(seats + 1):
            generators.drawn[stream] = 0
        _deal(table, generators, seats, game.holders)
        players, log = seatings[number], logs[number]
        _open_notebooks(table, books, players, game.holders, witnesses)

        for turn in range(table.turn_limit):
            seat = turn % seats
            book, player = books[seat], players[seat]
            game.turns = turn + 1
            for other in range(seats):
                if players[other].is_eager:
                    settle(books[other], witnesses, EVERY_CELL)
            settle(book, witnesses, EVERY_CELL if player.style == SMART_EXACT else CANDIDATES)
            if not _has_solution(book):
                if thinking is not None and player.style == SMART_EXACT:
                    cards = smart_question(book, player, generators, thinking, turn)
                else:
                    cards = _standard_question(table, book, player.style, generators, seat)
                if book.fired & TOO_HARD:
                    break
                answers, taught = _go_round(table, books, game.holders, generators, seat, cards)
                if thinking is not None:
                    thinking.asked[turn], thinking.taught[turn] = cards, taught
                if len(log):
                    log[turn] = _logged(seat, cards, answers)
                game.questions = turn + 1
                settle(book, witnesses, EVERY_CELL if player.is_eager else SOLUTION)
            if _has_solution(book):
                game.winner = seat + 1
                break
        for seat in range(seats):
            if players[seat].is_eager:
                settle(books[seat], witnesses, EVERY_CELL)
            game.fired[seat] = books[seat].fired


@inner
def _deal(table: Record, generators: Record, seats: int, holders: Numbers) -> None:
    """Deal the cards with the generator that follows those of the seats."""
    pack = table.pack
    rest = 0
    for category in range(SLOTS):
        holders[seats + category] = choice(generators, seats, table.categories[category])
        rest |= table.categories[category] ^ holders[seats + category]
    count = size(rest)
    for at in range(count):
        pack[at] = rest & -rest
        rest ^= pack[at]
    for last in range(count - 1, 0, -1):
        other = below(generators, seats, last + 1)
        pack[last], pack[other] = pack[other], pack[last]
    for seat in range(seats):
        for at in range(seat, count, seats):
            holders[seat] |= pack[at]


@inner
def _open_notebooks(table: Record, books: Records, players: Records, holders: Numbers, witnesses: Record) -> None:
    seats = len(books)
    deck = table.categories[0] | table.categories[1] | table.categories[2]
    for seat in range(seats):
        book = books[seat]
        book.hands, book.rules, book.fired = seats, players[seat].rules, 0
        for holder in range(seats + SLOTS):
            witnesses.truth[holder] = holders[holder]
            book.sizes[holder] = size(holders[holder])
            book.yes[holder] = 0
            book.possible[holder] = deck if holder < seats else table.categories[holder - seats]
        book.yes[seat] = book.possible[seat] = holders[seat]
        for other in range(seats):
            book.clue_counts[other] = table.shown[seat, other] = 0


@inner
def _has_solution(book: Record) -> bool:
    return size(book.yes[book.hands] | book.yes[book.hands + 1] | book.yes[book.hands + 2]) == SLOTS


@inner
def _standard_question(table: Record, book: Record, style: int, generators: Record, seat: int) -> int:
    cards = unsolved = 0
    for category in range(SLOTS):
        candidates = book.possible[book.hands + category]
        if size(candidates) == 1:
            favourites = book.yes[seat] & table.categories[category] or candidates
        else:
            favourites = _most_telling(book, candidates, style)
            unsolved |= 1 << category
        cards |= choice(generators, seat, favourites)
    if style == BLUFFER and unsolved and below(generators, seat, 3) == 0:
        its_kind = table.categories[lowest_number(choice(generators, seat, unsolved))]
        own = book.yes[seat] & its_kind
        if own:
            cards = (cards & ~its_kind) | choice(generators, seat, own)
    return cards


@inner
def _most_telling(book: Record, candidates: int, style: int) -> int:
    """Return the candidates with the most open cells in their row or, for MOST_CROSSES, the most crosses.

    All the rows are counted at once, with a set of cards for each binary digit of the count.
    """
    ones = twos = fours = eights = 0
    for holder in range(book.hands + SLOTS):
        carry = ~book.possible[holder] if style == MOST_CROSSES else book.possible[holder] & ~book.yes[holder]
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights |= carry
    for digit in (eights, fours, twos, ones):
        candidates = candidates & digit or candidates
    return candidates


@inner
def _go_round(
    table: Record, books: Records, holders: Numbers, generators: Record, asker: int, cards: int
) -> tuple[int, int]:
    """Let each notebook take down what it sees of the answers.

    Return the answers as the log has them, and the cards whose marks changed in the asker's notebook.
    """
    seats = len(books)
    answers = taught = 0
    answerer = asker
    for before in range(seats - 1):
        answerer = answerer + 1 if answerer + 1 < seats else 0
        card = matching = holders[answerer] & cards
        if not matching:
            taught |= books[asker].possible[answerer] & cards
            for seat in range(seats):
                books[seat].possible[answerer] &= ~cards
            continue
        if size(matching) > 1:
            card = choice(generators, answerer, matching & table.shown[answerer, asker] or matching)
        table.shown[answerer, asker] |= card
        taught |= card & ~books[asker].yes[answerer]
        books[asker].yes[answerer] |= card
        for seat in range(seats):
            if books[seat].rules & READS_CLUES:
                note_clue(books[seat], answerer, cards)
        answers |= (size(cards & (card - 1)) + 1) << (ANSWER_BITS * before)
        if not table.everyone_answers:
            break
    return answers, taught


@inner
def _logged(asker: int, cards: int, answers: int) -> int:
    entry = answers
    for category in range(SLOTS - 1, -1, -1):
        entry = (entry << CARD_BITS) | lowest_number(nth(cards, category))
    return (entry << ASKER_BITS) | asker
