"""Exercises that need exactly one level or rule."""
