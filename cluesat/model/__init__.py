"""The frozen values of a game: cards, the table, events and the board. Nothing here solves, reads or writes."""
