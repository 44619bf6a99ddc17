"""Schedules of games, workers, raw results and statistics."""
