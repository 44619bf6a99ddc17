Friday at the cottage
edition: classic
players: Ann, Bob, Cat, Dan
hands: 5, 5, 4, 4
me: Ann
hand: Plum, Rope, Knife, Hall, Study

Ann asks Green, Wrench, Kitchen; Bob passes; Cat shows Wrench
Bob asks White, Revolver, Lounge; Dan shows  # Cat passed, which goes without saying.
Cat asks Peacock, Lead Pipe, Library; nobody shows
Dan asks Mustard, Candlestick, Study; Ann shows Study
Ann asks White, Lead Pipe, Ballroom; Bob shows Ballroom
Bob asks Scarlett, Rope, Conservatory; Cat shows
Cat asks Green, Candlestick, Lounge; Bob shows
Dan accuses Peacock, Lead Pipe, Kitchen; wrong
Ann asks Mustard, Revolver, Hall; Dan shows Mustard
