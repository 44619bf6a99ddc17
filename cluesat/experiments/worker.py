"""What a worker does: play the games of a plan, given their numbers.

A `GameRunner` holds a plan and its players, and is sent to a worker with each batch. It gives the compiled kernel the
games that it can play, and plays the rest with the Python engine. The games are the same either way.
"""

import copy
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import msgspec

from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import PlayerError, blamed
from cluesat.experiments.entries import Competitor, reader_label
from cluesat.experiments.fast import kernel_help
from cluesat.experiments.inference import extended_game, study
from cluesat.experiments.outcomes import Played
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import GameRecord, transcript_of
from cluesat.experiments.schedule import Fixture, Schedule
from cluesat.game.history import GameSeed
from cluesat.game.state import dealt
from cluesat.kernels import switch
from cluesat.kernels.switch import playing_time
from cluesat.model.words import listed, visible
from cluesat.modules import PACKAGE_PREFIX, open_folders, own_file, pin, reopen_folders
from cluesat.notation.specs import Spec, spec_list
from cluesat.players.base import Maker
from cluesat.players.faults import FaultPolicy
from cluesat.players.identity import Fingerprint, differing, is_reachable
from cluesat.players.loop import Loop
from cluesat.players.specs import BuiltInSpec


class GameRunner:
    """Plays any game of a plan by its number. With `transcripts`, it also encodes each game's record for a folder.

    `rules_file` is the file that the plan's rules came from, for the command that plays a failed game again.
    """

    def __init__(
        self, plan: Plan, entries: Mapping[str, Competitor], transcripts: bool, rules_file: str | None = None
    ) -> None:
        self.plan = plan
        self.transcripts = transcripts
        self.wants_kernels = False
        self._schedule = Schedule(plan)
        self._entries = entries
        self._rules_file = rules_file
        self._specs = {label: _typed_spec(entry) for label, entry in entries.items()}
        self._makers = {label: entry.maker for label, entry in entries.items()}
        self._pickled_players: dict[str, _PickledPlayer] = {}
        self.help = kernel_help(plan, entries)

    def packed(self, fingerprints: Mapping[str, Fingerprint], with_source: bool) -> "GameRunner":
        """Return a copy to send to workers. `with_source` includes the players' own modules, for other machines."""
        twin = copy.copy(self)
        twin._pickled_players = {
            label: _pickled(entry, fingerprints[label], with_source) for label, entry in self._entries.items()
        }
        twin._entries = {}
        twin._makers = {}
        return twin

    def _maker(self, label: str) -> Maker:
        if label not in self._makers:
            self._makers[label] = self._pickled_players[label].load()
        return self._makers[label]

    def _rules(self, spec: str) -> RuleSet:
        """Return the rules of a level in an inference study.

        A level with a user's rule is taken from a pickled player, since a worker could not load it from its spec.
        """
        key = reader_label(spec)
        return rule_set(self._maker(key)().level if key in self._specs else spec)

    def play(self, games: range, played: Played) -> None:
        """Play some games of one block, and add them to `played`. If this raises, `played` keeps those that ended."""
        for label, pickled in self._pickled_players.items():
            if pickled.is_unchecked:
                self._maker(label)  # Check it before any game can change the values in its modules.
        if self.wants_kernels:
            switch.turn_on()
        lines: dict[int, bytes] = {}
        players = self._schedule.block_of(games[0]).players
        try:
            left: Sequence[int] = games
            if self.help.players and switch.are_on():
                from cluesat.experiments.compiled import CompiledGames

                compiled = CompiledGames(self._schedule, players, self.help.players)
                left = compiled.play(games, played, lines if self.transcripts else None)
            for game in left:
                record = self.record_of(game)
                played.add(record, players)
                if self.transcripts:
                    lines[game] = msgspec.json.encode(record)
        finally:
            played.lines = b"".join([lines[game] + b"\n" for game in sorted(lines)])

    def load_kernels(self, may_compile: bool) -> bool:
        """Load the kernels that this plan uses. Return False if they would have to be compiled, and may not be."""
        return self.help.load(self._schedule, may_compile)

    def record_of(self, game: int) -> GameRecord:
        """Play one game with the Python engine, and return its record."""
        plan = self.plan
        fixture = self._schedule.fixture(game)
        table_plan = plan.by_size[fixture.players]
        makers = [self._maker(name) for name in fixture.seating]
        game_seed = GameSeed(plan.seed, fixture.deal)
        started = playing_time()
        try:
            with nullcontext() if plan.move_seconds is None else switch.held_off():
                state = dealt(table_plan.table, game_seed, table_plan.start)
                loop = Loop(state, makers, fixture.seating, game_seed, plan.policy)
                loop.play()
        except PlayerError as error:
            advice = _how_to_replay(plan, fixture, self._specs, self._rules_file)
            raise PlayerError(f"{error}\n{advice}") from error.__cause__
        seconds = playing_time() - started
        record = GameRecord(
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
        if len(plan.by_size) > 1:
            record.players = fixture.players
        own_seats = table_plan.seats if fixture.seat is None else [fixture.seat]
        if fixture.player in plan.full_row_of.values():
            record.fired = _rules_fired(loop, own_seats)
        if any(faults := [runner.faults for runner in loop.runners]):
            record.faults = faults
        if logged := _logged(loop, own_seats):
            record.logged = logged
        if plan.inference:
            with_accusations = plan.board or bool(plan.inference_levels)
            record.study = study(
                extended_game(state, game_seed, with_accusations),
                {spec: self._rules(spec) for spec in plan.levels_read},
            )
        return record


def _rules_fired(loop: Loop, seats: Iterable[int]) -> list[str]:
    """List the rules that made a mark in any of these seats."""
    runners = [loop.runners[seat - 1] for seat in seats]
    return sorted({mark.rule for runner in runners for mark in runner.seat.notebook.marks if mark.rule})


def _logged(loop: Loop, seats: Iterable[int]) -> dict[str, float]:
    """Sum the numbers that were logged in these seats."""
    totals: dict[str, float] = {}
    for seat in seats:
        for name, number in loop.runners[seat - 1].seat.logged.items():
            totals[name] = totals.get(name, 0) + number
    return totals


# Sending a player to a worker


class _PickledPlayer(NamedTuple):
    """A player on its way to a worker."""

    label: str
    pickled: bytes
    folders: list[Path]
    """The folders in which a worker on this machine finds the player's modules."""
    sources: dict[Path, bytes]
    """The player's files as they were when the run began. A worker on this machine imports these copies."""
    expected: dict[str, str]
    """The classes and constants that the worker should find in those files, unless a program changed them here."""

    @property
    def is_unchecked(self) -> bool:
        return bool(self.sources) and self.label not in _checked_labels

    def load(self) -> Maker:
        """Unpickle the player and, the first time, check that it is the player that the run began with."""
        is_new = self.is_unchecked
        if is_new:
            pin(self.sources)
        with blamed(f"player {self.label} cannot be loaded on a worker", advice="Install it there"):
            reopen_folders(self.folders)
            maker: Maker = cloudpickle.loads(self.pickled)
        if is_new and (changed := differing(self.expected, Fingerprint(maker).expected)):
            raise PlayerError(
                f"player {self.label} is another player when a worker imports it, because of {listed(changed)}. "
                "Reload a file that you have edited, give values as parameters or in a subclass, or use one job"
            )
        _checked_labels.add(self.label)
        return maker


_checked_labels = set[str]()
"""The players that this process has opened. A local worker serves a single run, so it checks each player once."""


def _pickled(entry: Competitor, fingerprint: Fingerprint, with_source: bool) -> _PickledPlayer:
    """Pickle a player. `with_source` includes the player's own modules, for machines that lack them."""
    with ExitStack() as undo:
        for module in _own_modules(fingerprint) if with_source else ():
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        with blamed(f"player {entry.label} cannot be sent to a worker", advice="Try one job"):
            pickled = cloudpickle.dumps(entry.maker)
    if with_source:
        return _PickledPlayer(entry.label, pickled, [], {}, {})
    return _PickledPlayer(entry.label, pickled, open_folders(), fingerprint.sources, fingerprint.expected)


def _own_modules(fingerprint: Fingerprint) -> list[ModuleType]:
    """List the modules to pickle by value. A folder's package brings with it every module imported from there."""
    folders = [module for name, module in sys.modules.items() if name.startswith(PACKAGE_PREFIX) and "." not in name]
    return [*fingerprint.modules, *folders]


# Telling the user how to play a failed game again


ON_WINDOWS = sys.platform == "win32"


def _how_to_replay(plan: Plan, fixture: Fixture, specs: Mapping[str, str | None], rules_file: str | None) -> str:
    """Give the command that plays a game again or, if there is none, the game's seed, deal and seating."""
    names = [spec for label in fixture.seating if (spec := specs[label])]
    table_options = _table_options(plan, fixture.players, rules_file)
    if len(names) == len(fixture.seating) and table_options is not None:
        return f"To play that game again: {_command(plan, table_options, fixture.deal, names)}"
    policy = [f"{name}={value!r}" for name, value in _unusual_policy(plan).items()]
    seating = visible(", ".join(fixture.seating))
    table = "this run's deck, board=True and its other options," if plan.board else "this run's deck,"
    game = ", ".join([*_rule_arguments(plan, fixture.players), *policy, f"seed={plan.seed}", f"deal={fixture.deal}"])
    return f"To play that game again, give cluesat.simulate {table} {game} and the players {seating}"


def _unusual_policy(plan: Plan) -> dict[str, str | float]:
    """Return the arguments about faults that do not have their default values."""
    usual = FaultPolicy()._asdict()
    return {name: value for name, value in plan.policy._asdict().items() if value != usual[name]}


def _rule_arguments(plan: Plan, players: int) -> list[str]:
    """List the arguments that give `simulate` a plan's rules."""
    rules = {"questions": plan.questions, "answering": plan.answering, "dummies": list(plan.dummies)}
    size = [f"players={players}"] if plan.dummies else []
    return [*size, *(f"{name}={value!r}" for name, value in rules.items() if value)]


def _table_options(plan: Plan, players: int, rules_file: str | None) -> list[str] | None:
    """List the options that give the command `simulate` a plan's deck and rules, or return None if none can."""
    if isinstance(plan.edition, str) and not _rule_arguments(plan, players):
        return [] if plan.edition == "classic" else ["--edition", plan.edition]
    if rules_file is None or rules_file == "-" or visible(rules_file) != rules_file:
        return None
    return ["--rules", rules_file, "--players", str(players)]


def _typed_spec(entry: Competitor) -> str | None:
    """Return the spec that names this player on a command line, if there is one."""
    name = _importable_name(entry)
    if not name:
        return None
    spec = str(Spec(name, entry.spec.parameters))
    return spec if spec_list(spec, "levels") == (spec,) else None


def _importable_name(entry: Competitor) -> str | None:
    """Return the name by which a command imports a player. A script's own class has none, as that would run it."""
    if isinstance(entry.spec, BuiltInSpec):
        return entry.spec.name if entry.spec.can_be_typed else None
    if isinstance(entry.given, str):
        return entry.spec.name
    maker: Any = entry.given
    if not is_reachable(maker) or maker.__module__ == "__main__":
        return None
    in_package = "." in maker.__module__
    file = None if in_package else own_file(sys.modules[maker.__module__])
    return f"{file or maker.__module__}:{maker.__qualname__}"


def _command(plan: Plan, table_options: Sequence[str], deal: int, names: Sequence[str]) -> str:
    words = ["cluesat", "simulate", "--seed", str(plan.seed), "--deal", str(deal), "--levels", ",".join(names)]
    words += table_options
    if plan.board:
        words += ["--board", "--first", plan.first]
    if plan.suspects:
        words += ["--suspects", ",".join(plan.suspects)]
    for name, value in _unusual_policy(plan).items():
        words += [f"--{name.replace('_', '-')}", str(value)]
    return shell_line(words)


def shell_line(words: Iterable[str]) -> str:
    """Join a command's words as they would be typed in this system's shell."""
    return " ".join(map(_quoted_for_windows if ON_WINDOWS else _quoted_for_posix, words))


def _quoted_for_posix(word: str) -> str:
    """Quote a word. One that holds single quotes is easier to read in double quotes, if nothing in it would expand."""
    return f'"{word}"' if "'" in word and not re.search(r'["$`\\!]', word) else shlex.quote(word)


def _quoted_for_windows(word: str) -> str:
    """Put a word in double quotes if it needs any, since cmd.exe does not know single quotes."""
    if re.fullmatch(r"[\w.:-]+", word):
        return word
    escaped = re.sub(r'\\+(?="|$)', lambda backslashes: backslashes[0] * 2, word).replace('"', '""')
    return f'"{escaped}"'
