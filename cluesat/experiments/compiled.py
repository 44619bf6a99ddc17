"""Playing a batch's games in the compiled kernel.

This module turns fixtures into the arrays that `kernels.games` takes, and turns the arrays that it fills into the
outcomes and records that the Python engine would have produced.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import msgspec
import numpy as np

from cluesat.deduction.levels import SEEN
from cluesat.deduction.rule_sets import ignores_order
from cluesat.experiments.outcomes import FINISHED, OUTCOME, UNFINISHED, Played, RowKey
from cluesat.experiments.plan import Fixture, Plan, TablePlan
from cluesat.experiments.records import GameRecord, Transcript
from cluesat.experiments.worker import KernelPlayer
from cluesat.game.history import DEAL_PURPOSE, GameSeed, seat_purpose
from cluesat.kernels import games as kernel
from cluesat.kernels.compiling import Numbers, Words
from cluesat.kernels.rules import LABELS, TOO_HARD
from cluesat.kernels.switch import playing_time
from cluesat.kernels.twister import seeded
from cluesat.model.cards import Table
from cluesat.model.events import Accusation, Answer, Suggestion
from cluesat.model.stream import key_of
from cluesat.notation.lines import write_event
from cluesat.players.standard import Bluffer, MostCrosses

DEALS_AT_ONCE = 100
"""This is small enough for the state of the deals' random generators to stay in the processor's cache."""

_STYLES: dict[type, int] = {MostCrosses: kernel.MOST_CROSSES, Bluffer: kernel.BLUFFER}


class CompiledGames:
    """Plays games at one table size in the kernel.

    It adds their outcomes to `played`. Unless `lines` is None, it also puts each game's encoded record there.
    """

    def __init__(
        self,
        plan: Plan,
        table_plan: TablePlan,
        players: Mapping[str, KernelPlayer],
        played: Played,
        lines: dict[int, bytes] | None,
    ) -> None:
        self._plan = plan
        self._table_plan = table_plan
        self._players = players
        self._played = played
        self._lines = lines
        deck = table_plan.table.deck
        categories = np.array([deck.mask(cards) for cards in deck.categories], np.uint64).view(np.int64)
        self._table = kernel.TableArrays(categories, table_plan.table.answering == "everyone", table_plan.turn_limit)
        self.handed_back: list[int] = []
        """The games whose clues were too many or too tangled for the kernel. The Python engine must play them."""

    def play(self, fixtures: Mapping[int, Fixture]) -> None:
        """Play these fixtures, which are keyed by game number and are in order."""
        for some in _by_deals(fixtures):
            started = playing_time()
            deals = list(dict.fromkeys(fixture.deal for fixture in some.values()))
            state = _generators(self._plan.seed, deals, self._table_plan.players)
            first_columns = {deal: at * (self._table_plan.players + 1) for at, deal in enumerate(deals)}
            by_row = defaultdict[str, dict[int, Fixture]](dict)
            for game, fixture in some.items():
                by_row[fixture.player][game] = fixture
            shared_seconds = (playing_time() - started) / len(some)
            for label, row in by_row.items():
                columns = np.array([first_columns[fixture.deal] for fixture in row.values()])
                self._play_row(label, row, state, columns, shared_seconds)

    def _play_row(
        self, label: str, row: dict[int, Fixture], state: Words, columns: Numbers, shared_seconds: float
    ) -> None:
        """Play one row's games. `columns` says where each game's random generators start in `state`."""
        seats = self._table_plan.players
        notes_rules = label in self._plan.full_row_of.values()
        seatings: dict[tuple[str, ...], int] = {}
        choices = [seatings.setdefault(fixture.seating, len(seatings)) for fixture in row.values()]
        described = np.array([[_described(self._players[name], notes_rules) for name in one] for one in seatings])
        endings = kernel.Endings(
            turns=np.zeros(len(row), np.int64),
            winners=np.zeros(len(row), np.int64),
            questions=np.zeros(len(row), np.int64),
            fired=np.zeros((len(row), seats), np.int64),
            hands=np.zeros((len(row), seats + 1), np.int64),
            log=np.empty((len(row), 0 if self._lines is None else self._table_plan.turn_limit), np.int64),
        )
        started = playing_time()
        kernel.play_games(self._table, state, columns, described[choices], endings)
        seconds = (playing_time() - started) / len(row) + shared_seconds

        games = np.array(list(row))
        too_hard = (endings.fired & TOO_HARD).any(axis=1)
        if too_hard.any():
            self.handed_back += games[too_hard].tolist()
            games = games[~too_hard]
            endings = kernel.Endings(*(column[~too_hard] for column in endings))
            row = {game: row[game] for game in games.tolist()}
        fired = _rules_fired(row, endings) if notes_rules else None
        self._add(RowKey(label, seats), games, endings, seconds, fired)
        if self._lines is not None:
            self._lines.update(self._lines_of(row, endings, round(seconds, 6), fired))

    def _add(
        self, key: RowKey, games: Numbers, endings: kernel.Endings, seconds: float, fired: list[list[str]] | None
    ) -> None:
        outcomes = np.zeros(len(games), OUTCOME)
        outcomes["game"] = games
        outcomes["state"] = np.where(endings.winners > 0, FINISHED, UNFINISHED)
        outcomes["winner"] = endings.winners
        outcomes["turns"] = endings.turns
        outcomes["seconds"] = round(seconds, 6)
        self._played.add_array(key, outcomes, seconds * len(games))
        self._played.fired[key].update(*fired or ())

    def _lines_of(
        self, row: dict[int, Fixture], endings: kernel.Endings, seconds: float, fired: list[list[str]] | None
    ) -> Iterator[tuple[int, bytes]]:
        """Yield each game's number and its encoded record."""
        transcripts = _log_for(self._table_plan.table).transcripts(endings)
        players = self._table_plan.players if len(self._plan.by_size) > 1 else msgspec.UNSET
        ends = zip(row.items(), endings.turns.tolist(), endings.winners.tolist(), transcripts, strict=True)
        for at, ((game, (deal, player, seat, _, _)), turns, winner, transcript) in enumerate(ends):
            record = GameRecord(game, deal, player, seat, turns, winner or None, [], winner > 0, seconds, transcript)
            record.players = players
            if fired:
                record.fired = fired[at]
            yield game, msgspec.json.encode(record)


def _by_deals(fixtures: Mapping[int, Fixture]) -> Iterator[dict[int, Fixture]]:
    """Split the fixtures into groups of at most `DEALS_AT_ONCE` deals."""
    some: dict[int, Fixture] = {}
    last_deal = 0
    for game, fixture in fixtures.items():
        if fixture.deal > last_deal:
            if some:
                yield some
            some = {}
            last_deal = fixture.deal + DEALS_AT_ONCE - 1
        some[game] = fixture
    if some:
        yield some


def _generators(seed: int, deals: Sequence[int], seats: int) -> Words:
    """Seed a random generator for each seat of each deal and one for its cards, as the Python engine does."""
    purposes = [*map(seat_purpose, range(1, seats + 1)), DEAL_PURPOSE]
    keys = [
        key_of(prefix + purpose) for prefix in [GameSeed(seed, deal).prefix for deal in deals] for purpose in purposes
    ]
    lengths = (np.array(list(map(len, keys))) + 3) // 4
    width = 4 * int(lengths.max())
    highest_first = np.frombuffer(b"".join([key.rjust(width, b"\0") for key in keys]), ">u4").reshape(len(keys), -1)
    return seeded(highest_first[:, ::-1].astype(np.uint32), lengths)


def _described(player: KernelPlayer, notes_rules: bool) -> tuple[int, int, int]:
    """Describe a player by the kernel's fields RULES, STYLE and IS_EAGER."""
    rules = sum(1 << LABELS.index(label) for label in player.rules.labels)
    return rules, _STYLES.get(player.class_, kernel.STANDARD), int(notes_rules or not ignores_order(player.rules))


def _rules_fired(row: dict[int, Fixture], endings: kernel.Endings) -> list[list[str]]:
    """List for each game the rules that made a mark for the row's player, in whichever seats it had."""
    anywhere = np.bitwise_or.reduce(endings.fired, axis=1).tolist()
    by_seat = endings.fired.tolist()
    seats = (fixture.seat for fixture in row.values())
    return [_labels_of(anywhere[at] if seat is None else by_seat[at][seat - 1]) for at, seat in enumerate(seats)]


@lru_cache(maxsize=512)
def _labels_of(fired: int) -> list[str]:
    return sorted(label for bit, label in enumerate(LABELS) if (fired >> bit) & 1 or label == SEEN.label)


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

    def transcripts(self, endings: kernel.Endings) -> Iterator[Transcript]:
        deals = endings.hands.view("uint64").tolist()
        counts = zip(endings.turns.tolist(), endings.questions.tolist(), endings.winners.tolist(), strict=True)
        for log, (*hands, envelope), (turns, questions, winner) in zip(endings.log, deals, counts, strict=True):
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
