The tutorial's game
players: Ann, Bob, Cat
me: Ann
hand: Mustard, Peacock, Plum, Billiard Room, Lounge, Hall

Ann asks Green, Rope, Dining Room; Bob shows Rope
Bob asks Plum, Knife, Conservatory; Cat shows
Cat asks Scarlett, Knife, Billiard Room; Ann shows Billiard Room
Ann asks White, Knife, Dining Room; Bob passes; Cat shows White
Bob asks Green, Wrench, Billiard Room; Cat shows
Cat asks Scarlett, Knife, Dining Room; Ann passes; Bob shows
Ann asks Plum, Knife, Dining Room; nobody shows
