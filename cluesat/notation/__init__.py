"""How games are written down: lines, claims and files, and the names in them."""
