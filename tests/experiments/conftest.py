import pytest


@pytest.fixture
def impatient(monkeypatch):
    """Shorten the wait for a scheduler, for an address at which none will answer."""
    monkeypatch.setattr("cluesat.experiments.pools.CONNECT_SECONDS", 0.2)


@pytest.fixture(autouse=True)
def plots_only_where_named(request):
    """Draw plots only in the tests that have "plots" in their names."""
    if "plots" not in request.node.name:
        request.getfixturevalue("no_plots")
