title: What version 3 adds
version: 3
edition: classic
players: Ann, Bob, Cat, Dan
hands: ?, ?, ?, ?

Bob asks White, ?, Lounge; Cat passes; Dan shows  # A comment.
Cat asks Green, Rope, Hall; Dan passes; someone shows
Dan accuses ?, ?, ?; wrong
