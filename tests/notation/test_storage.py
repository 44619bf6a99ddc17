import errno
import os
import stat
import subprocess
import sys

import pytest

import cluesat
from cluesat import InputError
from cluesat.apps.practice_game import PracticeGame
from cluesat.notation.storage import Journal, replacing, save_file
from tests.games import HEADER, notes

BY_HAND = HEADER + "bob has green  # a peek\n"
NOBODY = 65534
posix = pytest.mark.skipif(os.name != "posix", reason="needs owners, modes and links")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root gives a file away")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "g.clue").write_text(BY_HAND)
    return path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("name", "old"),
    [
        ("g.clue", (HEADER + "Bob has White\n").encode()),
        ("g.clue", BY_HAND.encode()),
        ("g.clue", b"plyers: Ann, Bob\n"),
        ("g.txt", (HEADER + "Bob has Wrnech\n").encode()),
        ("g.txt", BY_HAND.encode("utf-16")),
        ("g.json", b'{"version": 1, "players": [{"name": "Ann"}, {"name": "Bob"}]}'),
        ("g.json", b'{"version": 1, "players": [{"name": "Ann"},'),
    ],
    ids=["another event", "a comment", "a slip in the header", "a slip", "UTF-16", "JSON", "broken JSON"],
)
def test_a_game_that_would_be_lost_is_kept(tmp_path, name, old):
    (tmp_path / name).write_bytes(old)
    notes("bob has green").save(tmp_path / name)
    assert (tmp_path / f"{name}.bak").read_bytes() == old
    assert cluesat.load(tmp_path / name).game == notes("bob has green").game


def test_a_practice_game_is_kept(tmp_path):
    PracticeGame.open(tmp_path / "p.json", seed=7)
    notes().save(tmp_path / "p.json")
    assert PracticeGame.open(tmp_path / "p.json.bak").set_up.seed == 7


def test_a_game_is_kept_from_a_text_that_is_written_in_pieces(file):
    with replacing(file) as pieces:
        pieces.write("a,b\n")
    assert (file.read_text(), file.with_name("g.clue.bak").read_text()) == ("a,b\n", BY_HAND)


def test_an_older_backup_is_neither_destroyed_nor_repeated(file, tmp_path):
    (tmp_path / "g.clue.bak").write_text("older")
    for _ in range(2):
        file.write_text(BY_HAND)
        assert save_file(file, HEADER) == tmp_path / "g.clue.2.bak"
    assert names(tmp_path) == ["g.clue", "g.clue.2.bak", "g.clue.bak"]
    assert (tmp_path / "g.clue.bak").read_text() == "older"


@pytest.mark.parametrize("name", ["g.clue", "g.json"])
def test_a_game_that_only_grows_leaves_no_backup(tmp_path, name):
    (tmp_path / name).write_text(HEADER if name == "g.clue" else "")
    notebook = notes()
    for line in ("bob has green", "cat has white"):
        notebook.record(line)
        notebook.save(tmp_path / name)
        notebook.save(tmp_path / name)
    assert names(tmp_path) == [name]


@pytest.mark.parametrize("old", ["<!doctype html>\nplayers: 4\n", '{"plan": {"players": [1]}}', "p cnf 1 1\n"])
def test_what_is_no_game_is_simply_replaced(tmp_path, old):
    (tmp_path / "out").write_text(old)
    assert save_file(tmp_path / "out", "new") is None
    assert names(tmp_path) == ["out"]


@posix
def test_a_symbolic_link_stays_a_link_and_the_mode_stays(file, tmp_path):
    file.chmod(0o640)
    (tmp_path / "link.clue").symlink_to(file)
    backup = save_file(tmp_path / "link.clue", HEADER)
    assert (file.read_text(), backup.read_text()) == (HEADER, BY_HAND)
    assert file.samefile(tmp_path / "link.clue")
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, backup)} == {0o640}


@posix
def test_a_file_with_a_hard_link_is_replaced_and_never_written_in_place(file, tmp_path):
    os.link(file, tmp_path / "link.clue")
    Journal(file).save(HEADER)
    assert (file.read_text(), (tmp_path / "link.clue").read_text()) == (HEADER, BY_HAND)


@as_root
@pytest.mark.parametrize(("may_give_away", "owner", "mode"), [(True, NOBODY, 0o660), (False, 0, 0o600)])
def test_the_owner_stays_if_it_can_and_no_other_group_gains_a_right(file, monkeypatch, may_give_away, owner, mode):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    os.chown(file, NOBODY, NOBODY)
    file.chmod(0o660)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    save_file(file, HEADER)
    found = file.stat()
    assert (file.read_text(), found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == (HEADER, owner, owner, mode)


def test_a_read_only_file_is_refused(file, tmp_path):
    file.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        notes().save(file)
    assert (names(tmp_path), file.read_text()) == (["g.clue"], BY_HAND)


@pytest.mark.parametrize(("name", "cause"), [("-", "not a file"), ("new/", "a folder"), ("g.PDF", "says .pdf")])
def test_a_name_that_means_something_else_is_refused(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        notes().save(name)
    assert names(tmp_path) == []


@pytest.mark.parametrize("characters", [80, 83])
def test_a_long_name_is_saved_and_kept(tmp_path, characters):
    path = tmp_path / f"{'推' * characters}.clue"
    notes("bob has green").save(path)
    notes().save(path)
    assert sorted(cluesat.load(saved).turn for saved in tmp_path.iterdir()) == [0, 1]


def test_what_a_killed_save_leaves_is_cleared_by_the_next(tmp_path):
    script = "import os, cluesat; os.fsync = lambda _: os._exit(9); cluesat.Notebook.new(['A', 'B']).save('g.clue')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert any(name.endswith(".tmp") for name in names(tmp_path))
    notes().save(tmp_path / "g.clue")
    assert names(tmp_path) == ["g.clue"]


def test_a_rename_that_is_refused_once_is_tried_again(tmp_path, monkeypatch):
    rename = os.replace

    def refuse_once(*_):
        monkeypatch.setattr(os, "replace", rename)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse_once)
    notes().save(tmp_path / "g.clue")
    assert os.replace is rename
    assert cluesat.load(tmp_path / "g.clue").game == notes().game
