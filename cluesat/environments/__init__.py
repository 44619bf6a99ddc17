"""A thin adapter from `State` to PettingZoo."""
