"""`cluesat web`."""

from pathlib import Path
from typing import Annotated

import typer

from cluesat.cli.common import note, shelf
from cluesat.cli.progress import working

USUAL_PORT = 8517
USUAL_FOLDER = "cluesat-games"


def web(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A game to resume, or to start.", show_default=False)
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free one.")] = USUAL_PORT,
    games: Annotated[str, typer.Option(metavar="DIR", help="Where games are kept.")] = USUAL_FOLDER,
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

    if build is None:
        _serve(None if file is None else file_path(file, "FILE"), port, file_path(games, "--games"), no_open)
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


def _serve(file: str | None, port: int, folder: str, no_open: bool) -> None:
    from contextlib import nullcontext

    from cluesat.extras import need

    need("web", "cluesat web")
    from cluesat.apps.desk.games import Games
    from cluesat.notation.storage import source_of
    from cluesat.web.access import opened_in_a_browser, private_files, token_for
    from cluesat.web.bridge import Bridge
    from cluesat.web.server import HOST, listen, serve

    games = Games(Path(folder).absolute(), Path(file).absolute() if file else None)
    decks = shelf()
    route = _route_to(file) if file else ""
    where = f"in {source_of(games.folder)}" + (f", and {source_of(games.file)}" if games.file else "")
    with listen(port) as listener, private_files():
        port = listener.getsockname()[1]
        token = token_for(port, settings=decks.path.parent)
        address = f"http://{HOST}:{port}/?token={token}{route}"
        note(f"Games are saved after every change, {where}. Ctrl-C stops the server.")
        note("Open this address. Its token is the key to your games, so keep it to yourself:")
        print(address, flush=True)
        with nullcontext() if no_open else opened_in_a_browser(address):
            serve(Bridge(games, decks, where), listener, token)


def _route_to(file: str) -> str:
    """A file that cannot be read is refused here, before any page is opened."""
    from urllib.parse import quote

    from cluesat.apps.desk.games import name_of, page_and_summary
    from cluesat.errors import InputError
    from cluesat.notation.storage import Journal, check_game_ending, check_writable, source_of

    check_writable(file)
    if not Path(file).parent.is_dir():
        raise InputError(f"{source_of(file)}: cannot be saved: there is no such folder")
    text = Journal(file).text or ""
    if not text.strip():
        check_game_ending(file)
        return "#/new"
    page, _ = page_and_summary(text, file)
    return f"#/{page}/{quote(name_of(Path(file)))}"
