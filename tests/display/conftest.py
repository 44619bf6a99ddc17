import os
import secrets
import socket
import sys
import urllib.request
from contextlib import suppress

import pytest

from tests.processes import running, wait_for


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 2200}) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def lab_server(browser, tmp_path_factory):
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    flags = [
        *("--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root", f"--IdentityProvider.token={token}"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]

    def answers():
        with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/api"):
            return True

    address = f"http://127.0.0.1:{port}"
    with running(sys.executable, "-m", "jupyterlab", *flags, cwd=home, env=os.environ | folders):
        wait_for(answers)
        yield home, address, token


@pytest.fixture
def lab(lab_server, page):
    """Return a function that runs cells in a real JupyterLab, and returns the folder of their kernel."""
    import nbformat  # The quick tests load this file too, and have no Jupyter.

    home, address, token = lab_server

    def run(*cells):
        name = secrets.token_hex(4)
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
        nbformat.write(notebook, home / f"{name}.ipynb")
        page.goto(f"{address}/lab/workspaces/{name}/tree/{name}.ipynb?token={token}")
        ready = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        page.wait_for_function(ready, timeout=90_000)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        return home

    return run
