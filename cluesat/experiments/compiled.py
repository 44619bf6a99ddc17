"""Playing a batch's games in the compiled kernel.

This module turns fixtures into the arrays that `kernels.games` takes, and turns the arrays that it fills into the
outcomes and records that the Python engine would have produced. Only the records take any Python for each game.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha512
from itertools import pairwise
from operator import methodcaller
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from cluesat.deduction.levels import SEEN
from cluesat.deduction.rule_sets import ignores_order
from cluesat.experiments.fast import KernelPlayer
from cluesat.experiments.outcomes import FINISHED, OUTCOME, UNFINISHED, Played, RowKey
from cluesat.experiments.records import GameRecord, Transcript
from cluesat.experiments.schedule import FixtureArrays, Schedule
from cluesat.game.history import DEAL_PURPOSE, GameSeed, seat_purpose
from cluesat.kernels import games as kernel
from cluesat.kernels.compiling import Numbers, Records, card_sets
from cluesat.kernels.counts import PATHS
from cluesat.kernels.rules import NOTEBOOK, TOO_HARD
from cluesat.kernels.search import WITNESSES
from cluesat.kernels.smart import Thinking
from cluesat.kernels.switch import RULES, playing_time
from cluesat.kernels.twister import GENERATORS
from cluesat.model.cards import Table
from cluesat.model.events import Accusation, Answer, Suggestion
from cluesat.notation.lines import write_event
from cluesat.players.smart import SmartExact
from cluesat.players.standard import Bluffer, MostCrosses
from cluesat.strategy.scores import answers_for_kernel

DEALS_AT_ONCE = 1000
"""This bounds the memory of the keys and the logs. It is a power of ten, so that a run of deals has few lengths."""

_STYLES: dict[type, int] = {MostCrosses: kernel.MOST_CROSSES, Bluffer: kernel.BLUFFER, SmartExact: kernel.SMART_EXACT}


class _Keys(NamedTuple):
    """The numbers that seed the generators of some consecutive deals, as `model.stream.key_of` makes them."""

    first_deal: int
    words: NDArray[np.uint32]
    """By generator, word and deal, with the lowest word first."""
    lengths: Numbers


def _keys_of(seed: int, deals: range, seats: int) -> _Keys:
    """Make the keys of deals whose numbers all have as many digits."""
    digits = len(str(deals[0]))
    numerals = np.array(deals)[:, None] // 10 ** np.arange(digits)[::-1] % 10 + ord("0")
    prefix = GameSeed(seed, deals[0]).prefix
    examples = [(prefix + purpose).encode() for purpose in (*map(seat_purpose, range(1, seats + 1)), DEAL_PURPOSE)]
    lengths = np.array([(len(example) + sha512().digest_size + 3) // 4 for example in examples])
    words = np.empty((len(examples), lengths.max(), len(deals)), np.uint32)
    for its_words, example in zip(words, examples, strict=True):
        texts = np.tile(np.frombuffer(example, np.uint8), (len(deals), 1))
        texts[:, len(prefix) - 1 - digits : len(prefix) - 1] = numerals
        digests = b"".join(map(methodcaller("digest"), map(sha512, texts.view(f"S{len(example)}").ravel().tolist())))
        keys = np.hstack([texts, np.frombuffer(digests, np.uint8).reshape(len(deals), -1)])
        padded = np.zeros((len(deals), 4 * len(its_words)), np.uint8)
        padded[:, -keys.shape[1] :] = keys
        its_words[:] = padded.view(">u4").T[::-1]
    return _Keys(deals[0], words, lengths)


def _runs_of_deals(deals: Numbers) -> Iterator[slice]:
    """Split sorted deals into runs that `_keys_of` can take."""
    breaks = np.diff(deals // DEALS_AT_ONCE) | np.diff((deals[:, None] >= 10 ** np.arange(4)).sum(axis=1))
    return (slice(*ends) for ends in pairwise([0, *np.flatnonzero(breaks) + 1, len(deals)]) if len(deals))


class CompiledGames:
    """Plays a schedule's games at one table size in the kernel. `players` are those whose games it can play."""

    def __init__(self, schedule: Schedule, seats: int, players: Mapping[str, KernelPlayer]) -> None:
        self._schedule = schedule
        self._plan = plan = schedule.plan
        self._table_plan = plan.by_size[seats]
        self._is_known = np.array([label in players for label in plan.labels])
        self._players = np.zeros(len(plan.labels), kernel.PLAYER)
        for at in np.flatnonzero(self._is_known):
            self._players[at] = _described(players[plan.labels[at]])
        table, turns = self._table_plan.table, self._table_plan.turn_limit
        self._table = np.zeros(1, kernel.TABLE)[0]
        self._table["categories"] = card_sets([table.deck.mask(cards) for cards in table.deck.categories])
        self._table["everyone_answers"] = table.answering == "everyone"
        self._table["turn_limit"] = turns
        thinking = None
        if (self._players["style"] == kernel.SMART_EXACT).any():
            thinking = Thinking(np.empty(1, PATHS)[0], *answers_for_kernel(table), *np.empty((2, turns), np.int64))
        self._room = np.empty(seats, NOTEBOOK), np.empty(1, WITNESSES)[0], np.empty(1, GENERATORS)[0], thinking

    def load(self) -> None:
        """Call the kernel with no game to play."""
        seats = self._table_plan.players
        self._run(_keys_of(1, range(1, 2), seats), np.zeros(0, np.int64), np.zeros((0, seats), kernel.PLAYER), False)

    def play(self, games: range, played: Played, lines: dict[int, bytes] | None) -> list[int]:
        """Play those of some games that the kernel can, and return the numbers of the others.

        The outcomes are added to `played`. Unless `lines` is None, each game's encoded record is put there.
        """
        fixtures = self._schedule.fixture_arrays(games)
        numbers = np.arange(games.start, games.stop)
        is_covered = np.asarray(self._is_known[fixtures.seatings].all(axis=1))
        left: list[int] = numbers[~is_covered].tolist()
        fixtures, numbers = fixtures.only(is_covered), numbers[is_covered]
        for run in _runs_of_deals(fixtures.deals):
            started = playing_time()
            some = fixtures.only(run)
            keys = _keys_of(self._plan.seed, range(some.deals[0], some.deals[-1] + 1), self._table_plan.players)
            shared_seconds = (playing_time() - started) / len(some.deals)
            for player in np.unique(some.players):
                in_row = some.players == player
                left += self._play_row(numbers[run][in_row], some.only(in_row), keys, shared_seconds, played, lines)
        return sorted(left)

    def _run(self, keys: _Keys, deals: Numbers, seatings: Records, with_logs: bool) -> tuple[Records, Numbers]:
        endings = np.zeros(len(deals), kernel.GAME)
        endings["deal"] = deals - keys.first_deal
        logs = np.empty((len(deals), self._table_plan.turn_limit if with_logs else 0), np.int64)
        kernel.play_games(self._table, keys.words, keys.lengths, endings, seatings, logs, *self._room)
        return endings, logs

    def _play_row(
        self,
        games: Numbers,
        fixtures: FixtureArrays,
        keys: _Keys,
        shared_seconds: float,
        played: Played,
        lines: dict[int, bytes] | None,
    ) -> list[int]:
        """Play some games of one row, and return those that were too hard for the kernel."""
        row = RowKey(self._plan.labels[fixtures.players[0]], self._table_plan.players)
        notes_rules = row.label in self._plan.full_row_of.values()
        seatings = self._players[fixtures.seatings]
        seatings["is_eager"] |= notes_rules
        started = playing_time()
        endings, logs = self._run(keys, fixtures.deals, seatings, with_logs=lines is not None)
        seconds = (playing_time() - started) / len(games) + shared_seconds

        is_too_hard = (endings["fired"] & TOO_HARD).any(axis=1)
        handed_back: list[int] = games[is_too_hard].tolist()
        if handed_back:
            kept = ~is_too_hard
            games, fixtures, endings, logs = games[kept], fixtures.only(kept), endings[kept], logs[kept]
        outcomes = np.zeros(len(games), OUTCOME)
        outcomes["game"] = games
        outcomes["state"] = np.where(endings["winner"], FINISHED, UNFINISHED)
        outcomes["winner"], outcomes["turns"] = endings["winner"], endings["turns"]
        outcomes["seconds"] = round(seconds, 6)
        played.add_array(row, outcomes, seconds * len(games))
        fired = _rules_fired(fixtures, endings) if notes_rules and len(games) else None
        if fired is not None:
            played.fired[row].update(_labels_of(int(np.bitwise_or.reduce(fired))))
        if lines is not None:
            records = self._records(
                row, outcomes, fixtures, _log_for(self._table_plan.table).transcripts(endings, logs)
            )
            for at, record in enumerate(records):
                record.seconds = round(seconds, 6)
                if fired is not None:
                    record.fired = _labels_of(fired[at])
                lines[record.game] = msgspec.json.encode(record)
        return handed_back

    def _records(
        self, row: RowKey, outcomes: Records, fixtures: FixtureArrays, transcripts: Iterator[Transcript]
    ) -> Iterator[GameRecord]:
        players = row.players if len(self._plan.by_size) > 1 else msgspec.UNSET
        columns = outcomes["game"], fixtures.deals, fixtures.seats, outcomes["turns"], outcomes["winner"]
        for game, deal, seat, turns, winner, told in zip(*(one.tolist() for one in columns), transcripts, strict=True):
            record = GameRecord(game, deal, row.label, seat or None, turns, winner or None, [], winner > 0, 0.0, told)
            record.players = players
            yield record


def _described(player: KernelPlayer) -> tuple[int, int, bool, int, float]:
    """Return the fields of a `kernel.PLAYER`."""
    rules = sum(1 << RULES.index(label) for label in player.rules.labels)
    style = _STYLES.get(player.class_, kernel.STANDARD)
    return style, rules, not ignores_order(player.rules), player.samples, player.weight


def _rules_fired(fixtures: FixtureArrays, endings: Records) -> Numbers:
    """Return for each game the rules that made a mark for the row's player, in whichever seats it had."""
    by_seat = endings["fired"]
    in_own_seat = by_seat[np.arange(len(endings)), fixtures.seats - 1]
    return np.where(fixtures.seats, in_own_seat, np.bitwise_or.reduce(by_seat, axis=1))


@lru_cache(maxsize=512)
def _labels_of(fired: int) -> list[str]:
    return sorted(label for bit, label in enumerate(RULES) if (fired >> bit) & 1 or label == SEEN.label)


LINES_CACHED = 2**15


class _QuestionLog:
    """Turns the kernel's log of numbers into the transcripts that the Python engine would have written.

    The same lines recur from game to game, so they are cached.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._turn = lru_cache(LINES_CACHED)(self._written_turn)
        self._accusation = lru_cache(LINES_CACHED)(self._written_accusation)
        self._cards = lru_cache(LINES_CACHED)(table.deck.names)

    def transcripts(self, endings: Records, logs: Numbers) -> Iterator[Transcript]:
        holders, seats = endings["holders"].view(np.uint64), len(self._table.players)
        deals = np.column_stack([holders[:, :seats], holders[:, seats:].sum(axis=1)]).tolist()
        counts = zip(*(endings[field].tolist() for field in ("turns", "questions", "winner")), strict=True)
        for log, (*hands, envelope), (turns, questions, winner) in zip(logs, deals, counts, strict=True):
            told = list(map(self._turn, log[:questions].tolist()))
            if winner:
                last_question = told.pop() if questions == turns else []
                told.append([*last_question, self._accusation(winner, envelope)])
            suspect, weapon, room = self._cards(envelope)
            yield Transcript((suspect, weapon, room), tuple(map(self._cards, hands)), told)

    def _written_accusation(self, winner: int, envelope: int) -> str:
        table = self._table
        return write_event(Accusation(table.players[winner - 1], table.deck.names(envelope), correct=True), table)

    def _written_turn(self, entry: int) -> list[str]:
        """Unpack one entry of the log, which holds the asker, the three cards and the answers, and write its line."""
        table = self._table
        entry, seat = divmod(entry, 1 << kernel.ASKER_BITS)
        entry, suspect = divmod(entry, 1 << kernel.CARD_BITS)
        entry, weapon = divmod(entry, 1 << kernel.CARD_BITS)
        entry, room = divmod(entry, 1 << kernel.CARD_BITS)
        cards = table.deck.cards[suspect], table.deck.cards[weapon], table.deck.cards[room]
        answers = []
        for player in table.after(table.players[seat]):
            entry, shown = divmod(entry, 1 << kernel.ANSWER_BITS)
            answers.append(Answer(player, shown > 0, cards[shown - 1] if shown else None))
            if shown and table.answering == "first":
                break
        return [write_event(Suggestion(table.players[seat], cards, tuple(answers)), table)]


_log_for = lru_cache(maxsize=4)(_QuestionLog)
