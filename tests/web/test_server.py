"""The server's guards and the site's build, with no browser."""

import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from cluesat import extras
from cluesat.web import site
from cluesat.web.server import MAX_REQUEST_BYTES
from tests.tapping import served, token_in

OPEN = json.dumps({"id": "1", "page": "home"})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served")) as address:
        yield address


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/command", {}, 200),
        ("/command", {"Host": "elsewhere.example"}, 403),
        ("/command", {"Origin": "http://elsewhere.example"}, 403),
        ("/command", {"Origin": "null"}, 403),
        ("/command", {"Content-Type": "text/plain"}, 415),
        ("/command", {"Content-Length": MAX_REQUEST_BYTES + 1}, 413),
        ("/../../../cli/app.py", {}, 404),
    ],
)
def test_the_server_answers_only_its_own_page(server, path, headers, status):
    connection = HTTPConnection("127.0.0.1", urlsplit(server).port)
    usual = {"Content-Type": "application/json", "Authorization": f"Bearer {token_in(server)}"}
    connection.request("POST", path, OPEN, usual | headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_port_in_use_and_a_missing_extra_get_clear_messages(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("web", "--no-open", "--port", taken.getsockname()[1])
    assert (ran.status, "is in use" in ran.err) == (2, True)
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert 'pip install ".[web]"' in cli("web").err


def test_a_build_needs_npm_and_a_folder_of_its_own(cli, tmp_path, monkeypatch):
    (tmp_path / "mine.txt").touch()
    assert "something else is there" in cli("web", "--build", tmp_path).err
    monkeypatch.setenv("PATH", "")
    assert "needs npm" in cli("web", "--build", tmp_path / "site").err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(("part", "name"), [("pyodide", "integrity"), ("wheels", "lazy-loader==0.6")])
def test_a_download_with_another_hash_builds_nothing(cli, npm, tmp_path, monkeypatch, part, name):
    monkeypatch.setitem(site.pins()[part], name, "0" * 64)
    ran = cli("web", "--build", tmp_path / "site")
    assert (ran.status, "nothing was built" in ran.err, (tmp_path / "site").exists()) == (2, True, False)
