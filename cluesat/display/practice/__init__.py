"""The two screens of a practice game. Neither holds a rule."""
