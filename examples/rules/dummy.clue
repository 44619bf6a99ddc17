# The second seat of four answers, and never takes a turn.
players: Ann, Tin, Bob, Cat
dummies: Tin
