"""What to do: scores for questions, routes on the board, and advice."""
