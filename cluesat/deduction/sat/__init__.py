"""A game as a formula, and the search that finds every mark which follows from it."""
