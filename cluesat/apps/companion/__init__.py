"""Notes at a real table."""
