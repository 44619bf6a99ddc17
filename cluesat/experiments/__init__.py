"""Experiments: play many seeded games between computer players, and compare the players.

`api` turns a call's arguments into labelled players (`entries`) and a `plan`. `run` hands the plan's games to a pool of
workers (`pools`), where `worker` plays them, with the help of `compiled` if it can. The games come back as `outcomes`,
and may be kept as `records` in a `folder`. `stats` and `inference` turn them into `results`, which `export` writes
as CSV.
"""
