"""One game as a state: the true deal, whose move it is, the legal actions, and chance."""
