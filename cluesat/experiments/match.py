"""A plan with its players: all that a worker needs to play any game of it."""

import copy
from collections.abc import Mapping

import msgspec

from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import PlayerError
from cluesat.experiments.entries import Entry, reader_label
from cluesat.experiments.parcels import Parcel, parcel_of
from cluesat.experiments.plan import Plan
from cluesat.experiments.played import Played
from cluesat.experiments.played_on import played_on
from cluesat.experiments.records import Record, transcript_of
from cluesat.experiments.rerun import how_to_rerun, mention_of
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.speeding import standard_players
from cluesat.experiments.study import study
from cluesat.game.chance import Luck
from cluesat.game.state import dealt
from cluesat.kernels import switch
from cluesat.kernels.clock import playing_time
from cluesat.players.identity import Survey
from cluesat.players.loop import Loop
from cluesat.players.player import Maker


class Match:
    """It plays a batch of games by their numbers."""

    def __init__(self, plan: Plan, entries: Mapping[str, Entry], transcripts: bool) -> None:
        self.plan = plan
        self.transcripts = transcripts
        self.wants_kernels = False
        self._schedule = Schedule(plan)
        self._entries = entries
        self._mentions = {label: mention_of(entry) for label, entry in entries.items()}
        self._makers = {label: entry.maker for label, entry in entries.items()}
        self._parcels: dict[str, Parcel] = {}
        self._standard = standard_players(plan, entries)

    def packed(self, surveys: Mapping[str, Survey], with_source: bool) -> "Match":
        """A copy for workers. `with_source` sends the players' own modules too, for machines that lack them."""
        twin = copy.copy(self)
        twin._parcels = {label: parcel_of(entry, surveys[label], with_source) for label, entry in self._entries.items()}
        twin._entries = {}
        twin._makers = {}
        return twin

    def _maker(self, label: str) -> Maker:
        if label not in self._makers:
            self._makers[label] = self._parcels[label].opened()
        return self._makers[label]

    def _rules(self, spec: str) -> RuleSet:
        """A level with a user's rule comes as the player that has it, since a spec alone would not reach a worker."""
        key = reader_label(spec)
        return rule_set(self._maker(key)().level if key in self._mentions else spec)

    def play(self, games: range, played: Played) -> None:
        """Games of one block. If this raises, `played` still has those that were finished."""
        for label, parcel in self._parcels.items():
            if parcel.is_unchecked:
                self._maker(label)  # It is checked before any game can have changed what its files hold.
        if self.wants_kernels:
            switch.turn_on()
        lines: dict[int, bytes] = {}
        players = self._schedule.block_of(games[0]).players
        try:
            for game in self._after_kernel(games, played, lines) if self._standard and switch.are_on() else games:
                record = self.record_of(game)
                played.add(record, players)
                if self.transcripts:
                    lines[game] = msgspec.json.encode(record)
        finally:
            played.lines = b"".join([lines[game] + b"\n" for game in sorted(lines)])

    def _after_kernel(self, games: range, played: Played, lines: dict[int, bytes]) -> list[int]:
        """Play the games that a kernel can, and give the others."""
        from cluesat.experiments.compiled import CompiledGames

        fixtures = self._schedule.fixtures(games)
        seatings = {fixture.seating for fixture in fixtures}
        covered = {seating for seating in seatings if self._standard.keys() >= set(seating)}
        chosen = {game: fixture for game, fixture in zip(games, fixtures, strict=True) if fixture.seating in covered}
        sitting = self.plan.sittings[fixtures[0].players]
        compiled = CompiledGames(self.plan, sitting, self._standard, played, lines if self.transcripts else None)
        compiled.play(chosen)
        return [*compiled.handed_back, *(game for game in games if game not in chosen)]

    def record_of(self, game: int) -> Record:
        """As the Python engine plays it."""
        plan = self.plan
        fixture = self._schedule.fixture(game)
        sitting = plan.sittings[fixture.players]
        makers = [self._maker(name) for name in fixture.seating]
        luck = Luck(plan.seed, fixture.deal)
        started = playing_time()
        try:
            loop = Loop(dealt(sitting.table, luck, sitting.start), makers, fixture.seating, luck)
            state = loop.play()
        except PlayerError as error:
            advice = how_to_rerun(plan, fixture.deal, [self._mentions[label] for label in fixture.seating])
            raise PlayerError(f"{error}\n{advice}") from error.__cause__
        seconds = playing_time() - started
        record = Record(
            game=game,
            deal=fixture.deal,
            player=fixture.player,
            seat=fixture.seat,
            turns=state.turns,
            winner=state.winner,
            wrong=state.history.accusers(correct=False) if state.out else [],
            finished=not state.unfinished,
            seconds=round(seconds, 6),
            transcript=transcript_of(state.history) if self.transcripts else None,
        )
        if len(plan.sittings) > 1:
            record.players = fixture.players
        if fixture.player in plan.whole_of.values():
            record.fired = _rules_fired(loop, fixture.seat)
        if plan.inference:
            with_accusations = plan.board or bool(plan.inference_levels)
            record.study = study(
                played_on(state, luck, with_accusations), {spec: self._rules(spec) for spec in plan.levels_read}
            )
        return record


def _rules_fired(loop: Loop, seat: int | None) -> list[str]:
    """In one seat, or with None in any."""
    chairs = loop.chairs if seat is None else [loop.chairs[seat - 1]]
    return sorted({mark.rule for chair in chairs for mark in chair.seat.notebook.marks if mark.rule})
