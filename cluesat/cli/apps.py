"""The commands that start an interactive app: `play`, `practice` and `web`.

Each opens or sets up a game, and hands it to the terminal or to the local server. A command's docstring is its help.
Commands import the library when they run, which keeps `--help` quick.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cluesat.cli.io import console, note, shelf, working
from cluesat.cli.options import EDITION, FIRST, LEVEL, players_option, whole_suspects

if TYPE_CHECKING:
    from cluesat.web.sharing import Devices


def play(file: Annotated[str, typer.Argument(metavar="FILE", help="The game to resume, or to start.")]) -> None:
    """Keep notes at a real table, one line an event.

    Example: cluesat play tonight.clue
    """
    from cluesat.apps.companion import Companion
    from cluesat.apps.editor import GameFile
    from cluesat.apps.offers import CorrectionDialog
    from cluesat.apps.setup_dialog import TableSetUp
    from cluesat.cli.terminal import Terminal
    from cluesat.errors import Contradiction, InputError
    from cluesat.notation.storage import Journal, check_game_ending, check_writable, source_of

    if file == "-":
        raise InputError("play saves after every line, so it needs the name of a file")
    journal = Journal(file)
    check_writable(file)
    terminal = Terminal()
    if not (journal.text or "").strip():
        check_game_ending(file)
        set_up = TableSetUp(shelf())
        with suppress(EOFError):
            terminal.converse(set_up)
        if set_up.game is None:
            if terminal.at_keyboard:
                return
            raise InputError(f"{source_of(file)}: not saved, as the input ended before the set-up was whole")
        journal.save(GameFile.new(journal, set_up.game, set_up.comments).text)
    try:
        with working("Reading the game"):
            companion = Companion(journal, shelf())
    except Contradiction:
        uncorrected = journal.text
        with suppress(EOFError):
            terminal.converse(CorrectionDialog(journal))
        if journal.text == uncorrected:
            raise Contradiction(f"{source_of(file)}: no deal fits, and nothing was changed") from None
        companion = Companion(journal, shelf())
    with suppress(EOFError):
        terminal.converse(companion)
    terminal.check_all_taken()


def practice(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="The game to resume, or to start.", show_default=False)
    ] = None,
    suspect: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your token.", show_default="Scarlett", callback=whole_suspects)
    ] = None,
    against: Annotated[
        str | None, players_option("One to five computer players.", show_default="three clauses")
    ] = None,
    level: Annotated[str | None, LEVEL] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same cards and dice.", show_default="any")
    ] = None,
    edition: Annotated[str | None, EDITION] = None,
    first: Annotated[str | None, FIRST] = None,
) -> None:
    """Play the board game against the computer.

    Example: cluesat practice --suspect Plum --against basic,perfect,smart
    """
    from cluesat.apps.practice import Practice, PracticeSetUp, usual_file
    from cluesat.apps.practice_game import PracticeGame
    from cluesat.cli.terminal import Terminal
    from cluesat.display.terminal import plain
    from cluesat.errors import InputError
    from cluesat.notation.storage import source_of

    if file == "-":
        raise InputError("practice saves after every action, so it needs the name of a file")
    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    with working("Finding the game"):
        file = usual_file(choices) if file is None else file
    nothing_chosen = all(value is None for value in choices.values())
    terminal = Terminal()
    with suppress(EOFError):
        if terminal.interactive and nothing_chosen and not os.path.lexists(file):
            set_up = PracticeSetUp()
            terminal.converse(set_up)
            choices |= set_up.choices
        with working("Reading the game"):
            game = PracticeGame.open(file, **choices)
        console().print(plain(f"This game is saved in {source_of(file)} after every action. Type help for help."))
        terminal.converse(Practice(game, advising=True))
    terminal.check_all_taken()


USUAL_PORT = 8517
USUAL_FOLDER = "cluesat-games"


def web(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A game to resume, or to start.", show_default=False)
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free one.")] = USUAL_PORT,
    games: Annotated[str, typer.Option(metavar="DIR", help="Where games are kept.")] = USUAL_FOLDER,
    share: Annotated[bool, typer.Option("--share", help="Serve the phones on the local network too.")] = False,
    address: Annotated[
        str | None, typer.Option(metavar="IP", help="With --share, the address of this machine to serve them at.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    build: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write a static site here, and serve nothing. It needs npm.")
    ] = None,
) -> None:
    """Open cluesat in a browser: a notepad, practice and the lab.

    Example: cluesat web
    """
    from cluesat.errors import InputError
    from cluesat.model.arguments import file_path

    if address is not None and not share:
        raise InputError("--address is for --share. Without that, only this machine is served")
    if build is None:
        named = None if file is None else file_path(file, "FILE")
        _serve(named, port, file_path(games, "--games"), no_open, share, address)
    elif share:
        raise InputError("--build serves nothing, so leave out --share")
    elif file is None:
        _build(Path(file_path(build, "--build")))
    else:
        raise InputError("a built site holds no game. Leave out FILE, and import it in the browser")


def _build(folder: Path) -> None:
    from cluesat.notation.storage import source_of
    from cluesat.web.site import build

    with working("Building the site"):
        size = build(folder)
    note(
        f"Built the site in {source_of(folder)} ({size / 1e6:.0f} MB). Copy that folder to any static host with HTTPS."
    )


def _serve(file: str | None, port: int, folder: str, no_open: bool, share: bool, chosen_address: str | None) -> None:
    from contextlib import ExitStack

    from cluesat.extras import need

    need("web", "cluesat web")
    from cluesat.apps.home import GameFolder
    from cluesat.notation.storage import source_of
    from cluesat.web.access import opened_in_a_browser, private_files, token_for
    from cluesat.web.bridge import Bridge
    from cluesat.web.server import HOST, application, listen, serve
    from cluesat.web.sharing import Devices, address_to_share

    games = GameFolder(Path(folder).absolute(), Path(file).absolute() if file else None)
    decks = shelf()
    route = _route_to(file) if file else ""
    where = f"in {source_of(games.folder)}" + (f", and {source_of(games.file)}" if games.file else "")
    shared_at = address_to_share(chosen_address) if share else None
    with ExitStack() as stack:
        stack.enter_context(private_files())
        listeners = [stack.enter_context(listen(port))]
        port = listeners[0].getsockname()[1]
        if shared_at and shared_at != HOST:
            listeners.append(stack.enter_context(listen(port, shared_at)))
        token = token_for(port, settings=decks.path.parent)
        devices = Devices(shared_at, token, games.folder) if shared_at else None
        address = f"http://{HOST}:{port}/?token={token}{route}"
        note(f"Games are saved after every change, {where}. Ctrl-C stops the server.")
        note("Open this address. Its token is the key to your games, so keep it to yourself:")
        print(address, flush=True)
        if devices:
            _invite(devices, port)
        if not no_open:
            stack.enter_context(opened_in_a_browser(address))
        serve(application(Bridge(games, decks, where), port, token, devices), listeners)


def _invite(devices: "Devices", port: int) -> None:
    """Print the address for the phones and its QR code, and say who can then reach the app."""
    from cluesat.model.words import listed
    from cluesat.web.sharing import local_addresses, qr_code

    note(
        "\nAnyone on this network who has the address below can keep games on this computer. Each device sees only its "
        "own games, and none sees yours. The traffic is not encrypted, so share only on a network that you trust."
    )
    if others := [other for other in local_addresses() if other != devices.address]:
        note(f"If the phones cannot reach it, try --address {listed(others, 'or')}.")
    address = f"http://{devices.address}:{port}/?token={devices.invitation}"
    print(address, flush=True)
    console().print(qr_code(address), style="#ffffff on #000000", soft_wrap=True)
    sys.stdout.flush()


def _route_to(file: str) -> str:
    """Return the route of the page for `file`. A file that cannot be read is refused before any page opens."""
    from urllib.parse import quote

    from cluesat.apps.home import entry_in, name_of
    from cluesat.errors import InputError
    from cluesat.notation.storage import Journal, check_game_ending, check_writable, source_of

    check_writable(file)
    if not Path(file).parent.is_dir():
        raise InputError(f"{source_of(file)}: cannot be saved: there is no such folder")
    text = Journal(file).text or ""
    if not text.strip():
        check_game_ending(file)
        return "#/new"
    return f"#/{entry_in(text, file).page}/{quote(name_of(Path(file)))}"
