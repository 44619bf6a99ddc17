"""The built-in players and those of users, and the loop that lets them drive a game."""
