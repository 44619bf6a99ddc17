"""These helpers use the app as a person does, by taps in a real browser. The benchmarks use them too."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, urlsplit

from playwright.sync_api import expect

import cluesat
from cluesat.apps.practice import screen_of
from cluesat.display.practice import log_line, status
from tests.games import hinted_actions

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True}
NAMES = ["Alice", "Daniel", "Sophie", "Thomas", "Emma", "Oliver"]
SIGNS = {"✓": "yes", "✗": "no"}
ACTIONS = {"roll": "Roll Dice", "passage": "Secret Passage", "end": "End Turn"}


@contextmanager
def served(folder, *arguments, port=0):
    """Start `cluesat web`, yield the address that it prints, and kill it at the end.

    With --share, yield the phones' address too.
    """
    command = [sys.executable, "-m", "cluesat", "web", "--no-open", "--port", str(port), *map(str, arguments)]
    settings = dict.fromkeys(["XDG_CONFIG_HOME", "APPDATA", "HOME"], str(folder))
    with subprocess.Popen(command, cwd=folder, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            own = server.stdout.readline().strip()
            yield (own, server.stdout.readline().strip()) if "--share" in arguments else own
        finally:
            server.kill()


def token_in(address):
    return parse_qs(urlsplit(address).query)["token"][0]


def post(address, headers, path="/command", **request):
    """Send a request as a page would, and return the status and the text of its answer."""
    with closing(HTTPConnection(urlsplit(address).hostname, urlsplit(address).port)) as connection:
        body = json.dumps({"id": str(time.monotonic()), "page": "home"} | request)
        connection.request("POST", path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *message):
        pass


@contextmanager
def listening(handler, port=0):
    """Serve requests with a handler of `http.server`, and yield the port."""
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host.server_port
        finally:
            host.shutdown()


@contextmanager
def hosted(site, host=Host, port=0):
    """Serve a built site from a subfolder of a static host, and yield its address."""
    with listening(partial(host, directory=site.parent), port) as port:
        yield f"http://127.0.0.1:{port}/{site.name}/"


def six_players(seed):
    """Return Alice's record of a whole game of six players."""
    text = cluesat.dumps(cluesat.simulate(seed, players=6).notebook(1))
    return cluesat.loads(re.sub(r"\bP(\d)\b", lambda seat: NAMES[int(seat[1]) - 1], text))


def wait_for_python(page):
    page.wait_for_selector("html[data-ready]", state="attached", timeout=120_000)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def go_on(page, question):
    button(page, "Next").click()
    expect(page.locator("h2")).to_contain_text(question)


def choose_box(page, box):
    page.get_by_role("link", name="At the table").click()
    button(page, box).click()


def enter_players(page, players):
    for player in players:
        page.get_by_label("A player's name").fill(player)
        page.keyboard.press("Enter")


def seat(page, players, me):
    """Go on from the choice of the box, enter the players, and tap the notebook's owner."""
    go_on(page, "Who plays")
    enter_players(page, players)
    go_on(page, "Which one are you")
    button(page, me).click()


def set_up(page, notebook):
    choose_box(page, "Classic")
    seat(page, notebook.players, notebook.me)
    go_on(page, "Tap your cards")
    for card in notebook.hand:
        button(page, card).click()
    button(page, "Start").click()
    expect(page.locator(".cs-composer")).to_be_visible()


def taps_for(event, me):
    """Return the buttons to tap for a suggestion, once the app has filled in the asker."""
    shown = [answer for answer in event.answers if answer.shows]
    if not shown:
        return [*event.cards, "Nobody"]
    is_seen = me in (event.by, shown[0].player)
    return [*event.cards, shown[0].player, *([shown[0].card] if is_seen else [])]


def choice(page, name):
    return button(page.locator(".cs-composer .cs-choices"), name)


def tap_turn(page, event, me):
    for name in taps_for(event, me):
        choice(page, name).click()


def type_line(page, line):
    if not page.get_by_label("What happened").is_visible():
        button(page, "Type").click()
    page.get_by_label("What happened").fill(line)
    page.keyboard.press("Enter")


def expect_event(page, number):
    expect(page.locator(".cs-latest")).to_contain_text(f"Turn {number}:")


def in_panel(page, *names):
    """Tap some buttons of the panel, one after another."""
    for name in names:
        button(page.locator(".cs-panel"), name).click()


def change_turn(page, number, how="Change it"):
    button(page, "Turns").click()
    page.get_by_role("button", name=f"Turn {number}:").click()
    in_panel(page, how)


def exported(page):
    """Export the latest game, and return the file."""
    page.get_by_role("link", name="Home").click()
    page.get_by_role("button", name="Rename, export or delete").first.click()
    with page.expect_download() as download:
        in_panel(page, "Export")
    return download.value.path()


def imported(page, text, name="g.clue"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    page.locator(f'.cs-games a[href$="/{quote(name, safe=chr(39))}"]').click()


def marks_on(page, notebook):
    cells = [(card, place) for card in notebook.deck.cards for place in notebook.places]
    texts = zip(cells, page.locator(".cs-sheet td").all_text_contents(), strict=True)
    return {cell: SIGNS[text] for cell, text in texts if text in SIGNS}


def play_practice(view, twin):
    """Play a practice game by the hints of a twin game, and check that each screen matches the twin's."""
    for action in hinted_actions(twin):
        screen = screen_of(twin, 0)
        expect(view.locator(".cs-log li")).to_have_text(["".join(log_line(entry)) for entry in screen.log.entries])
        expect(view.get_by_role("status")).to_have_text(status(screen))
        expect(view.locator("[data-spot]")).to_have_count(len(screen.reach))
        match action.kind:
            case "move":
                names = [f"Move to {action.to}"]
            case "show":
                names = [f"Show {action.card}"]
            case "ask":
                names = ["Make Suggestion", *action.cards[:2]]
            case "accuse":
                names = ["Make Accusation", *action.cards, "Confirm"]
            case kind:
                names = [ACTIONS[kind]]
        for name in names:
            button(view, name).click()
    expect(view.get_by_role("status")).to_contain_text("win")
    button(view, "The Review").click()
    expect(view.locator(".cs-panel")).to_contain_text("The true deal")
    return twin
