"""The true deal, and the turns played on it."""
