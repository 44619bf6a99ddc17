"""The commands that are about no one game: the list, new games, and files in and out."""

import binascii
from base64 import b64decode
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from cluesat.apps.companion.answers import OWN_DECK
from cluesat.apps.companion.decks import Shelf
from cluesat.apps.desk.games import Entry, Games, entry_of
from cluesat.apps.desk.lab import offered_level, offered_player, players_on_offer
from cluesat.apps.desk.tapped import Tapped, game_of, needs_of
from cluesat.apps.practice.game import PracticeGame
from cluesat.apps.replies import Caution, Reply
from cluesat.deduction.levels import Level
from cluesat.errors import InputError
from cluesat.model.words import quoted
from cluesat.notation.json_file import Strict, convert
from cluesat.notation.set_up import editions, find_edition
from cluesat.notation.storage import game_text


@dataclass(frozen=True)
class Overlook:
    """What there is to choose from."""

    games: tuple[Entry, ...]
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
    """`where` says where the games are kept, in words."""

    def __init__(self, games: Games, shelf: Shelf, where: str) -> None:
        self._games = games
        self._shelf = shelf
        self._where = where

    def take(self, command: str, name: str, data: Any) -> Reply:
        match command:
            case "needs":
                return Reply((needs_of(convert(data, Tapped, "the set-up"), self._shelf),))
            case "table":
                return self._new_table(convert(data, Tapped, "the set-up"))
            case "practice":
                return Reply((self._new_practice(convert(data, _NewPractice, "the set-up")),))
            case "import":
                return Reply((self._games.take_in(name, _decoded(data)),))
            case "export":
                return Reply((Download(name, self._games.journal(name).text or ""),))
            case "delete":
                self._games.remove(name)
                return self.opening()
        raise InputError(f"no command {quoted(command)}")

    def opening(self) -> Reply:
        cautions = []
        decks = tuple(editions())
        try:
            decks += tuple(self._shelf.decks())
        except InputError as error:
            cautions.append(Caution(f"your decks are not on offer: {error}"))
        suspects = find_edition("classic").deck.suspects
        games = tuple(self._games.entries())
        return Reply((Overlook(games, self._where, decks, suspects, players_on_offer(), tuple(Level)), *cautions))

    def _new_table(self, tapped: Tapped) -> Reply:
        game = game_of(tapped, self._shelf)
        journal = self._games.journal_for_a_table()
        journal.save(game_text(game, journal.path))
        entry = entry_of(Path(journal.path))
        try:
            if tapped.edition == OWN_DECK:
                self._shelf.keep(tapped.deck_name.strip() or "mine", game.table.deck)
        except InputError as error:
            return Reply((entry, Caution(f"the deck was not remembered: {error}")))
        return Reply((entry,))

    def _new_practice(self, chosen: _NewPractice) -> Entry:
        against = [offered_player(name) for name in chosen.against]
        level = offered_level(chosen.level)
        journal = self._games.new_journal(f"practice {date.today().isoformat()}", ".json")
        PracticeGame.open(journal.path, suspect=chosen.suspect, against=against, level=level, seed=chosen.seed)
        return entry_of(Path(journal.path))


def _decoded(data: object) -> bytes:
    try:
        return b64decode(convert(data, str, "the file"), validate=True)
    except (binascii.Error, ValueError):
        raise InputError("the file did not arrive whole") from None
