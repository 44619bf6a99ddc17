"""A game to look through, event by event and level by level."""
