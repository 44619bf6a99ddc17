"""The Jupyter notebooks that come with the project."""

import nbclient
import nbformat
import pytest

from tests.games import ROOT


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_each_notebook_runs_from_a_clean_kernel_and_prints_what_is_saved(path, tmp_path):
    def printed(notebook):
        return [[output.get("text") for output in cell.get("outputs", [])] for cell in notebook.cells]

    notebook = nbformat.read(path, 4)
    saved = printed(notebook)
    nbclient.NotebookClient(notebook, coalesce_streams=True, resources={"metadata": {"path": tmp_path}}).execute()
    assert printed(notebook) == saved
