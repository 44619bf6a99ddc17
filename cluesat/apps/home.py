"""The home page: the list of games, new games, and importing, exporting and deleting files.

A page names a game and never a path. `GameFolder` looks each name up among the files that are there, so that no
request can reach outside the folder. `Home` is the app that takes the page's commands.
"""

import binascii
import os
import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from cluesat.apps.companion import winner_of
from cluesat.apps.practice_game import PracticeGame, ending_of, read_practice
from cluesat.apps.protocol import Caution, Commands, Refusal, Remark, Reply, command
from cluesat.apps.setup import SetUpForm, game_of, needs_of
from cluesat.apps.shelf import OWN_DECK, PRIVATE_FOLDER, Shelf
from cluesat.deduction.levels import Level
from cluesat.errors import ClueError, InputError
from cluesat.extras import installed
from cluesat.model.cards import Deck
from cluesat.model.play import players_out
from cluesat.model.words import counted, key, listed, quoted, visible
from cluesat.notation.json_file import Strict, convert
from cluesat.notation.set_up import editions, find_edition
from cluesat.notation.storage import Journal, decode, game_text, is_json, parse_game, read_bytes, read_file, source_of
from cluesat.players.builtin import BUILT_IN

# The games of one folder


ENDINGS = (".clue", ".json")
DECKS_FILE = ".decks.json"
"""The built site keeps its themed decks in this file, beside its games."""
LONGEST_STEM = 60
MOST_NAMED = 5
_ONLY_A_DATE = re.compile(r"(practice )?\d{4}-\d\d-\d\d( \(\d+\))?")
_UNPORTABLE = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
"""The characters that some file system refuses in a name."""


@dataclass(frozen=True)
class ListedGame:
    """One row of the list of games."""

    name: str
    page: str
    """The page that opens it, which is `table` or `practice`."""
    title: str
    """The name that the person gave it, or "" if it has only its date."""
    players: str
    ending: str
    """How it ended, or how far it has come."""
    time: float
    """When it was last changed, in seconds since 1970."""


class GameList(NamedTuple):
    entries: tuple[ListedGame, ...]
    """Every game, with the latest first."""
    left_out: tuple[str, ...]
    """Sentences that say what else is in the folder, and why it is not listed."""


class GameFolder:
    """The games of one folder. `file` is one more game, which the person named and which may lie anywhere."""

    def __init__(self, folder: Path, file: Path | None = None) -> None:
        self.folder = folder
        self.file = file
        self._entries: dict[tuple[str, bytes], ListedGame] = {}
        """The rows by each game's name and the hash of its file, so that a long list is parsed only once."""

    def path(self, name: str) -> Path:
        """Look a name up among the games that are there. No path is ever built from what a page sent."""
        found = self._paths().get(name)
        if found is None:
            raise InputError(f"there is no game {quoted(name)}")
        return found

    def journal(self, name: str) -> Journal:
        journal = Journal(self.path(name))
        if not (journal.text or "").strip():
            raise InputError(f"there is no game {quoted(name)}")
        return journal

    def listing(self) -> GameList:
        games = [(name, path) for name, path in self._paths().items() if path.is_file()]
        games.sort(key=lambda game: (_time_of(game[1]), game[0]), reverse=True)
        return GameList(tuple(self._entry(name, path) for name, path in games), self._left_out())

    def _contents(self) -> list[Path]:
        if not self._can_be_read():
            return []
        return sorted(path for path in self.folder.iterdir() if path.name != DECKS_FILE)

    def _can_be_read(self) -> bool:
        return os.access(self.folder, os.R_OK | os.X_OK) and self.folder.is_dir()

    def _paths(self) -> dict[str, Path]:
        """Return each game's path by the name that pages use. If two clash, the second gains its folder's name."""
        paths = {name_of(self.file): self.file} if self.file else {}
        for path in self._contents():
            if _why_no_game(path) or self._is_the_named_file(path):
                continue
            name = name_of(path)
            while name in paths:
                name = f"{name_of(self.folder)}/{name}"
            paths[name] = path
        return paths

    def _is_the_named_file(self, path: Path) -> bool:
        if self.file is None or path.name != self.file.name:
            return False
        return os.path.realpath(path) == os.path.realpath(self.file)

    def _left_out(self) -> tuple[str, ...]:
        if os.path.lexists(self.folder) and not self._can_be_read():
            return (f"The folder {source_of(self.folder)} cannot be read, so its games are not listed.",)
        by_reason: dict[str, list[str]] = {}
        for path in self._contents():
            is_housekeeping = path.name.startswith(".") and not path.name.lower().endswith(ENDINGS)
            if (reason := _why_no_game(path)) and not is_housekeeping and not self._is_the_named_file(path):
                by_reason.setdefault(reason, []).append(quoted(name_of(path)))
        return tuple(f"The list leaves out {_some_of(names)}, as {reason}." for reason, names in by_reason.items())

    def _entry(self, name: str, path: Path) -> ListedGame:
        try:
            version = (name, sha256(read_bytes(os.fspath(path))).digest())
        except InputError:
            return _entry_of(path, name)
        if version not in self._entries:
            self._entries[version] = _entry_of(path, name)
        return replace(self._entries[version], time=_time_of(path))

    def new_journal(self, stem: str, ending: str) -> Journal:
        """Return the journal of a file that does not exist yet."""
        try:
            self.folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(self.folder)}: cannot be made: {error.strerror}") from None
        return Journal(self._free_path(stem, ending))

    def _free_path(self, stem: str, ending: str, own: Path | None = None) -> Path:
        """Return a path like this name that no file has but `own`."""
        stem = _UNPORTABLE.sub("_", stem)[:LONGEST_STEM].lstrip(" .-") or "game"
        paths = (self.folder / f"{stem}{f' ({number})' if number > 1 else ''}{ending}" for number in count(1))
        taken = {path.name.lower() for path in (*self._contents(), *filter(None, [self.file])) if path != own}
        return next(path for path in paths if path.name.lower() not in taken and (own or not os.path.lexists(path)))

    def journal_for_a_table(self) -> Journal:
        """Return the journal for a new game: the file that the person named if it is empty, or else a new one."""
        if self.file and not ((journal := Journal(self.file)).text or "").strip():
            return journal
        return self.new_journal(date.today().isoformat(), ".clue")

    def import_file(self, name: str, content: bytes) -> ListedGame:
        """Save a game under a free name, so that no other game is written over."""
        text = decode(content, name)
        entry_in(text, name)
        journal = self.new_journal(Path(name).stem, ".json" if is_json(name, text) else ".clue")
        journal.save(text)
        return _entry_of(Path(journal.path))

    def rename(self, name: str, wanted: str) -> ListedGame:
        path = self.path(name)
        if path == self.file:
            raise InputError("this game's file was named on the command line, so it keeps its name")
        if not 0 < len(wanted.strip()) <= LONGEST_STEM or _UNPORTABLE.search(wanted):
            raise InputError(f'A name has 1 to {LONGEST_STEM} letters, and none of these signs: / \\ : * ? " < > |')
        try:
            return _entry_of(path.rename(self._free_path(wanted.strip(), path.suffix, own=path)))
        except OSError as error:
            raise InputError(f"{quoted(name)} cannot be renamed: {error.strerror}") from None

    def remove(self, name: str) -> None:
        try:
            self.path(name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{quoted(name)} cannot be deleted: {error.strerror}") from None


def name_of(path: Path) -> str:
    """Return a file's name as text. A byte that is not UTF-8 is spelled out, since an address cannot hold it."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def _why_no_game(path: Path) -> str | None:
    if path.is_symlink():
        return "a link may lead out of the folder"
    if not path.is_file():
        return "only the files of the folder itself are games"
    return None if path.name.lower().endswith(ENDINGS) else f"a game's name ends in {listed(ENDINGS, 'or')}"


def _time_of(path: Path) -> float:
    with suppress(OSError):  # Another program may just have deleted it.
        return path.stat().st_mtime
    return 0


def _some_of(names: list[str]) -> str:
    rest = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{rest} more"] if rest > 0 else names)


def _entry_of(path: Path, name: str | None = None) -> ListedGame:
    name = name or name_of(path)
    try:
        entry = entry_in(read_file(path), name)
    except ClueError as error:
        entry = ListedGame(name, "table", name, "", f"It cannot be read: {error}", 0)
    return replace(entry, time=_time_of(path))


def entry_in(text: str, name: str) -> ListedGame:
    """Describe the game of a file's text, or raise InputError if it has none."""
    stem = Path(name).stem
    title = "" if _ONLY_A_DATE.fullmatch(stem) else stem
    if is_json(name, text) and re.search(r'"practice"\s*:', text):
        set_up, actions = read_practice(text, source_of(name))
        players = f"Practice as {set_up.suspect} against {counted(len(set_up.against), 'computer')}"
        return ListedGame(name, "practice", title, players, ending_of(set_up, actions), 0)
    game = parse_game(text, name)
    winner = winner_of(game.events)
    if winner or players_out(game.events).issuperset(game.table.active):
        ending = f"{'You' if winner and winner == game.me else winner or 'Nobody'} won"
    else:
        ending = f"Unfinished, after {counted(len(game.events), 'turn')}" if game.events else "Not begun"
    return ListedGame(name, "table", title, visible(listed(game.table.players)), visible(ending), 0)


# The players and levels that a page may choose


def players_on_offer() -> dict[str, str]:
    """Return each player's name and what it does. `smart` is left out if OR-Tools is missing."""
    return {name: player.summary for name, player in BUILT_IN.items() if name != "smart" or installed("smart")}


def offered_player(name: str) -> str:
    """Check that a name is that of a built-in player. A page may not give a spec, or a file to import."""
    if name not in players_on_offer():
        raise InputError(f"no player {quoted(name)} is on offer. Choose {listed(players_on_offer(), 'or')}")
    return name


def offered_level(name: str) -> Level:
    if name not in list(Level):
        raise InputError(f"no level {quoted(name)} is on offer. Choose {listed(Level, 'or')}")
    return Level(name)


# The app


@dataclass(frozen=True)
class HomePage:
    """The games, and the choices for a new one."""

    games: tuple[ListedGame, ...]
    left_out: tuple[str, ...]
    where: str
    decks: tuple[str, ...]
    suspects: tuple[str, ...]
    players: dict[str, str]
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Download:
    name: str
    text: str


class _NewPractice(Strict):
    suspect: str
    against: tuple[str, ...]
    level: str
    seed: int | None = None


class Home:
    """The app of the home page. `where` says in words where the games are kept."""

    def __init__(self, games: GameFolder, shelf: Shelf, where: str) -> None:
        self._games = games
        self._shelf = shelf
        self._where = where
        self._commands = Commands(self)

    def take(self, command_name: str, game: str, data: Any) -> Reply:
        """Carry out a command. Its method is given the name of a game and the request's data."""
        return self._commands.run(command_name, game, data)

    def opening(self) -> Reply:
        cautions = []
        decks = tuple(editions())
        try:
            decks += tuple(self._shelf.decks())
        except InputError as error:
            cautions.append(Caution(f"your decks are not on offer: {error}"))
        suspects = find_edition("classic").deck.suspects
        games, left_out = self._games.listing()
        page = HomePage(games, left_out, self._where, decks, suspects, players_on_offer(), tuple(Level))
        return Reply((page, *cautions))

    @command("import")
    def _import(self, name: str, data: Any) -> Reply:
        return Reply((self._games.import_file(name, _decoded(data)),))

    @command("export")
    def _export(self, name: str, data: Any) -> Reply:
        return Reply((Download(name, self._games.journal(name).text or ""),))

    @command("rename")
    def _rename(self, name: str, data: Any) -> Reply:
        entry = self._games.rename(name, convert(data, str, "the name"))
        return Reply((entry, *self.opening().parts))

    @command("delete")
    def _delete(self, name: str, data: Any) -> Reply:
        """Delete a game. A refusal comes with the list too, since another tab may have deleted it first."""
        try:
            self._games.remove(name)
        except InputError as error:
            return Reply((*self.opening().parts, Refusal(str(error))))
        return self.opening()

    @command("needs")
    def _needs(self, name: str, data: Any) -> Reply:
        """Return what the set-up page must ask next, given the form so far."""
        return Reply((needs_of(convert(data, SetUpForm, "the set-up"), self._shelf),))

    @command("table")
    def _new_table(self, name: str, data: Any) -> Reply:
        tapped = convert(data, SetUpForm, "the set-up")
        game = game_of(tapped, self._shelf)
        journal = self._games.journal_for_a_table()
        journal.save(game_text(game, journal.path))
        entry = _entry_of(Path(journal.path))
        if tapped.edition != OWN_DECK:
            return Reply((entry,))
        return Reply((entry, self._keep_deck(tapped.deck_name, game.table.deck)))

    def _keep_deck(self, wanted: str, deck: Deck) -> Remark | Caution:
        try:
            name = self._shelf.keep(wanted, deck)
        except InputError as error:
            return Caution(f"The deck was not remembered: {error}")
        if key(wanted) in ("", key(name)):
            return Remark(f"Your deck is saved as {quoted(name)}.")
        return Remark(f"Another deck is named {quoted(wanted.strip())}, so this one is saved as {quoted(name)}.")

    @command("practice")
    def _new_practice(self, name: str, data: Any) -> Reply:
        chosen = convert(data, _NewPractice, "the set-up")
        against = [offered_player(player) for player in chosen.against]
        level = offered_level(chosen.level)
        journal = self._games.new_journal(f"practice {date.today().isoformat()}", ".json")
        PracticeGame.open(journal.path, suspect=chosen.suspect, against=against, level=level, seed=chosen.seed)
        return Reply((_entry_of(Path(journal.path)),))


def _decoded(data: object) -> bytes:
    try:
        return b64decode(convert(data, str, "the file"), validate=True)
    except (binascii.Error, ValueError):
        raise InputError("the file did not arrive whole") from None
