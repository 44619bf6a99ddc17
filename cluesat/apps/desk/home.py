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
from cluesat.apps.replies import Caution, Refusal, Remark, Reply
from cluesat.deduction.levels import Level
from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.model.words import key, quoted
from cluesat.notation.json_file import Strict, convert
from cluesat.notation.set_up import editions, find_edition
from cluesat.notation.storage import game_text


@dataclass(frozen=True)
class Overlook:
    """What there is to choose from."""

    games: tuple[Entry, ...]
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
                return self._delete(name)
        raise InputError(f"no command {quoted(command)}")

    def opening(self) -> Reply:
        cautions = []
        decks = tuple(editions())
        try:
            decks += tuple(self._shelf.decks())
        except InputError as error:
            cautions.append(Caution(f"your decks are not on offer: {error}"))
        suspects = find_edition("classic").deck.suspects
        games, left_out = self._games.catalogue()
        overlook = Overlook(games, left_out, self._where, decks, suspects, players_on_offer(), tuple(Level))
        return Reply((overlook, *cautions))

    def _delete(self, name: str) -> Reply:
        """A refusal comes with the list too, since another tab may have deleted the game first."""
        try:
            self._games.remove(name)
        except InputError as error:
            return Reply((*self.opening().parts, Refusal(str(error))))
        return self.opening()

    def _new_table(self, tapped: Tapped) -> Reply:
        game = game_of(tapped, self._shelf)
        journal = self._games.journal_for_a_table()
        journal.save(game_text(game, journal.path))
        entry = entry_of(Path(journal.path))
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
