"""The board game against the computer."""
