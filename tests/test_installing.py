import subprocess
import sys
import tomllib
from importlib.util import find_spec

import pytest
from packaging.requirements import Requirement

from cluesat import extras
from tests.games import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINUX = {"python_version": "3.11", "sys_platform": "linux", "platform_machine": "x86_64"}


@pytest.mark.parametrize(
    ("machine", "has_wheel"),
    [
        ({}, True),
        ({"python_version": "3.14", "sys_platform": "darwin", "platform_machine": "arm64"}, True),
        ({"sys_platform": "win32", "platform_machine": "AMD64"}, True),
        ({"python_version": "3.15"}, False),
        ({"sys_platform": "win32", "platform_machine": "ARM64"}, False),
        ({"sys_platform": "emscripten", "platform_machine": "wasm32"}, False),
    ],
)
def test_or_tools_is_asked_for_only_where_it_has_a_wheel(machine, has_wheel):
    ortools = next(one for one in map(Requirement, PROJECT["dependencies"]) if one.name == "ortools")
    assert ortools.marker.evaluate(LINUX | {"platform_python_implementation": "CPython"} | machine) == has_wheel


def test_the_widgets_do_not_bring_jupyterlab():
    assert [Requirement(one).name for one in PROJECT["optional-dependencies"]["widgets"]] == ["anywidget"]


def test_without_or_tools_only_smart_is_missing_and_it_says_so_before_any_game(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "ortools" else find_spec(name))
    monkeypatch.setitem(sys.modules, "cluesat.counting.cpsat", None)
    ran = cli("bench", "--levels", "basic,smart", "--out", tmp_path / "run")
    assert (ran.status, "pip install ortools" in ran.err, (tmp_path / "run").exists()) == (2, True, False)
    ran = cli("bench", "--games", 1, "--jobs", 1, "--json")
    assert (ran.json["rows"][-1]["player"], "smart-exact plays in its place" in ran.err) == ("smart-exact", True)


def test_the_app_imports_where_python_has_no_thread_clock_as_in_a_browser():
    script = "import time; del time.thread_time; import cluesat.web.bridge"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stderr == b""
