"""What keeps the machine's other users from a person's games."""

import hmac
import os
import stat
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

import cluesat
from cluesat.web.access import SECRET_FILE, Guard, token_for
from tests.games import HEADER
from tests.tapping import expect_event, listening, post, served, token_in, type_line, wait_for_python

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_without_the_token_nothing_is_listed_read_changed_or_deleted(tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER)
    requests = [
        {},
        {"command": "export", "game": "g.clue"},
        {"command": "delete", "game": "g.clue"},
        {"page": "table", "command": "bob has green", "game": "g.clue"},
    ]
    with served(tmp_path, "--games", tmp_path) as address:
        token = token_in(address)
        wrong = [{"Authorization": f"Bearer {guess}"} for guess in ("", token[:-1], token + "0", "é")]
        for headers in ({}, {"Cookie": f"token={token}"}, *wrong):
            for request in requests:
                status, text = post(address, headers, **request)
                assert (status, "lacks the token" in text) == (403, True)
        for path in ("/", "/index.html", "/proof", "/served-app.js", "/command?token=%ff"):
            assert token not in post(address, {}, path)[1]
        assert "Plum, Rope" in post(address, {"Authorization": f"Bearer {token}"}, **requests[1])[1]
    assert file.read_text() == HEADER


@posix_only
def test_the_token_outlasts_a_restart_unless_others_could_have_read_its_secret(tmp_path):
    token = token_for(8517, tmp_path / "settings")
    secret = tmp_path / "settings" / SECRET_FILE
    assert (mode_of(secret.parent), mode_of(secret)) == (0o700, 0o600)
    assert token_for(8517, secret.parent) == token
    assert token not in (token_for(8518, secret.parent), token_for(8517, tmp_path / "another user"))
    secret.chmod(0o644)
    assert (token_for(8517, secret.parent) != token, mode_of(secret)) == (True, 0o600)


def test_a_ticket_is_good_for_one_run_and_no_proof_is_a_ticket():
    guard = Guard("token")
    run = guard.proof("")["run"]
    ticket = hmac.new(b"token", f"page {run}".encode(), "sha256").hexdigest()
    assert (guard.admits(ticket), Guard("token").admits(ticket)) == (True, False)
    assert not guard.admits(guard.proof(f"page {run}")["proof"])


def test_a_secret_that_is_empty_or_cannot_be_kept_still_gives_a_token_that_cannot_be_guessed(tmp_path):
    tokens = set()
    for _ in range(2):
        (tmp_path / SECRET_FILE).touch(0o600)
        (tmp_path / SECRET_FILE).write_bytes(b"")
        tokens |= {token_for(1, tmp_path), token_for(1, tmp_path / SECRET_FILE / "no folder")}
    assert len(tokens) == 4


@posix_only
def test_games_their_folder_and_decks_are_made_private(tmp_path):
    tapped = {"edition": "own", "own": ["a, b", "c, d", "e, f, g"], "players": ["Ann", "Bob"]}
    with served(tmp_path) as address:
        post(address, {"Authorization": f"Bearer {token_in(address)}"}, command="table", data=tapped)
    (game,), (decks,) = tmp_path.rglob("*.clue"), tmp_path.rglob("decks.json")
    assert [mode_of(path) for path in (game.parent, game, decks)] == [0o700, 0o600, 0o600]


@posix_only
def test_the_browser_is_given_a_private_file_that_leads_to_the_app_and_not_the_token(phone, tmp_path):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "opening $*"\n')
    browser.chmod(0o700)
    settings = dict.fromkeys(["XDG_CONFIG_HOME", "HOME", "TMPDIR"], str(tmp_path)) | {"BROWSER": str(browser)}
    command = [sys.executable, "-m", "cluesat", "web", "--port", "0", "Mum & Dad.clue"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | settings, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            given = server.stdout.readline().strip().removeprefix("opening ")
            assert token_in(address) not in given
            assert mode_of(Path(url2pathname(urlsplit(given).path))) == 0o600
            assert phone(given).url == address
        finally:
            server.kill()


def test_a_page_without_the_token_says_what_to_do_and_one_with_it_leaks_it_nowhere(phone, audit, tmp_path):
    with served(tmp_path) as address:
        page = phone(address)
        sent = []
        page.on("request", lambda request: sent.append(request))
        page.reload()
        wait_for_python(page)
        assert not [one for one in sent if token_in(address) in (one.header_value("referer") or "")]
        assert not page.context.cookies()
        for other in (address.partition("?")[0], address + "0"):
            page.goto(other)
            expect(page.locator("h2")).to_have_text("Open the address that cluesat printed")
        audit(page)


def test_a_stranger_on_the_port_gets_neither_token_nor_turn_and_the_turn_is_sent_from_the_new_address(phone, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER)
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.requestline} {self.headers}")
            self.send_response(200)
            self.end_headers()

        do_POST = do_GET

    with served(tmp_path, file) as address:
        page = phone(address)
        expect(page.locator(".cs-advice")).to_contain_text("Ask")
    port = urlsplit(address).port
    with listening(Stranger, port):
        type_line(page, "bob has green")
        expect(page.locator(".cs-banner")).to_contain_text("Open the address that cluesat web printed")
    assert {request.split()[0] for request in heard} == {"GET"}
    assert not [request for request in heard if token_in(address) in request]

    next(tmp_path.rglob(SECRET_FILE)).unlink()
    with served(tmp_path, file, port=port) as new_address:
        assert new_address != address
        expect_event(phone(new_address), 1)
    assert cluesat.load(file).events == (cluesat.Has("Bob", "Green"),)


def test_an_open_page_goes_on_after_a_restart(phone, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER)
    with served(tmp_path, file) as address:
        page = phone(address)
    type_line(page, "bob has green")
    with served(tmp_path, file, port=urlsplit(address).port):
        expect_event(page, 1)
        expect(page.locator(".cs-banner")).to_be_hidden()


def test_undo_and_a_half_corrected_set_up_outlast_a_restart_and_a_reload(phone, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER + "bob has green\n")
    with served(tmp_path, file) as address:
        page = phone(address)
        type_line(page, "edit 1 cat has white")
        expect(page.locator(".cs-latest")).to_have_text("Turn 1 is now: Cat has White.")
        type_line(page, "hands: 4, 5, 5, 4")
        expect(page.locator(".cs-editing")).to_contain_text("Your cards")
    with served(tmp_path, file, port=urlsplit(address).port):
        page.reload()
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator(".cs-editing")).to_be_hidden()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".cs-latest")).to_have_text("Your last change is undone. Turn 1 is now: Bob has Green.")
