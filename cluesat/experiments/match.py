"""A plan with its players: all that a worker needs to play any game of it."""

import copy
from collections.abc import Mapping
from time import thread_time

from cluesat.errors import PlayerError
from cluesat.experiments.entries import Entry
from cluesat.experiments.parcels import Parcel, parcel_of
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record, transcript_of
from cluesat.experiments.rerun import how_to_rerun, mention_of
from cluesat.experiments.study import study
from cluesat.game.chance import Luck
from cluesat.game.state import dealt
from cluesat.players.loop import Loop
from cluesat.players.player import Maker


class Match:
    """Call it with a game's number for that game's record."""

    def __init__(self, plan: Plan, entries: Mapping[str, Entry], transcripts: bool) -> None:
        self.plan = plan
        self.transcripts = transcripts
        self._entries = entries
        self._mentions = {label: mention_of(entry) for label, entry in entries.items()}
        self._makers = {label: entry.maker for label, entry in entries.items()}
        self._parcels: dict[str, Parcel] = {}

    def packed(self, with_source: bool) -> "Match":
        """A copy for workers. `with_source` sends the players' own modules too, for machines that lack them."""
        twin = copy.copy(self)
        twin._parcels = {label: parcel_of(entry, with_source) for label, entry in self._entries.items()}
        twin._entries = {}
        twin._makers = {}
        return twin

    def _maker(self, label: str) -> Maker:
        if label not in self._makers:
            self._makers[label] = self._parcels[label].opened()
        return self._makers[label]

    def __call__(self, game: int) -> Record:
        plan = self.plan
        fixture = plan.fixture(game)
        seating = plan.seating(fixture)
        makers = [self._maker(name) for name in seating]
        luck = Luck(plan.seed, fixture.deal)
        started = thread_time()
        try:
            state = Loop(dealt(plan.table, luck, plan.start), makers, seating, luck).play()
        except PlayerError as error:
            advice = how_to_rerun(plan, fixture.deal, [self._mentions[label] for label in seating])
            raise PlayerError(f"{error}\n{advice}") from error.__cause__
        seconds = thread_time() - started
        history = state.history
        return Record(
            game=game,
            deal=fixture.deal,
            player=plan.levels[fixture.row],
            seat=fixture.seat,
            turns=state.turns,
            winner=state.winner,
            wrong=history.accusers(correct=False),
            finished=not state.unfinished,
            seconds=round(seconds, 6),
            transcript=transcript_of(history) if self.transcripts else None,
            study=study(history, luck) if plan.inference else None,
        )
