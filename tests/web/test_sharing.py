"""`cluesat web --share`, tried on a second loopback address."""

import json
import socket
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import segno
from playwright.sync_api import expect

from cluesat.web import sharing
from tests.games import HEADER
from tests.tapping import PHONE, expect_event, imported, post, served, token_in, type_line, wait_for_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has 127.0.0.2 without setting it up")

SHARE = ("--share", "--address", "127.0.0.2")
AS_ON_PLAIN_HTTP = """
    delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID; delete window.caches;
    for (const name of ["serviceWorker", "locks", "storage"]) delete Navigator.prototype[name];"""


def bearing(secret):
    return {"Authorization": f"Bearer {secret}"}


def test_a_device_reaches_only_its_own_games(tmp_path):
    (tmp_path / "cluesat-games").mkdir()
    (tmp_path / "cluesat-games/host.clue").write_text(HEADER)
    with served(tmp_path, *SHARE) as (own, shared):
        one, other = (json.loads(post(shared, bearing(token_in(shared)), "/join")[1]) for _ in range(2))
        form = {"edition": "classic", "players": ["Ann", "Bob"]}
        name = json.loads(post(shared, bearing(one), command="table", data=form)[1])["entry"]["name"]
        homes = [
            json.loads(post(*where)[1])["home"] for where in ((shared, bearing(other)), (own, bearing(token_in(own))))
        ]
        assert [([game["name"] for game in home["games"]], home["left_out"]) for home in homes] == [
            ([], []),
            (["host.clue"], []),
        ]
        assert str(tmp_path) not in homes[0]["where"]
        device = one.partition(".")[0]
        for game in (name, "host.clue", "../../host.clue", f"../{device}/{name}"):
            assert "no game" in post(shared, bearing(other), command="export", game=game)[1]
        forged = f"{device}.{other.partition('.')[2]}"
        for secret in ("", token_in(shared), token_in(own), forged, f"{one}0", "../..", "é"):
            assert post(shared, bearing(secret))[0] == 403
        assert [post(shared, bearing(secret), "/join")[0] for secret in ("", one, token_in(shared)[:-1])] == [403] * 3
    with served(tmp_path, port=urlsplit(own).port) as alone:
        assert [post(alone, bearing(one))[0], post(alone, bearing(token_in(shared)), "/join")[0]] == [403, 403]
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", urlsplit(alone).port))


def test_a_phone_keeps_its_games_on_a_plain_http_page_through_a_restart(browser, tmp_path):
    with browser.new_context(**PHONE) as first, browser.new_context(**PHONE) as second:
        first.add_init_script(AS_ON_PLAIN_HTTP)
        page, neighbour = first.new_page(), second.new_page()
        with served(tmp_path, *SHARE) as (_, shared):
            page.goto(shared)
            imported(page, HEADER)
            expect(page.locator(".cs-composer")).to_be_visible()
        type_line(page, "bob has green")
        with served(tmp_path, *SHARE, port=urlsplit(shared).port) as (_, again):
            page.goto(again)
            page.get_by_role("link", name="after 1 turn").click()
            expect_event(page, 1)
            neighbour.goto(again)
            wait_for_python(neighbour)
            expect(neighbour.locator("main")).to_contain_text("There are none yet")


def test_the_printed_code_has_the_squares_of_the_address():
    address = f"http://192.168.1.20:8517/?token={'a1' * 16}"
    lines = sharing.qr_code(address).split("\n")
    is_dark = [[sign not in light for sign in line] for line in lines for light in ("█▀", "█▄")]
    squares = [[*map(bool, row)] for row in segno.make_qr(address).matrix_iter(border=2)]
    assert is_dark[: len(squares)] == squares


def test_a_home_network_is_chosen_first_and_a_public_address_never(cli, monkeypatch):
    def having(*addresses):
        adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address, is_IPv4=True) for address in addresses])
        monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])

    having("127.0.0.1", "169.254.3.4", "172.17.0.1", "8.8.8.8", "10.0.0.5", "192.168.1.20")
    assert sharing.local_addresses() == ["192.168.1.20", "10.0.0.5", "172.17.0.1", "169.254.3.4"]
    having("127.0.0.1", "8.8.8.8")
    assert "no local network" in cli("web", "--share").err
    for address, cause in (("0.0.0.0", "outside"), ("8.8.8.8", "outside"), ("wifi", "such as 192")):
        assert cause in cli("web", "--share", "--address", address).err
    assert "is for --share" in cli("web", "--address", "127.0.0.2").err
