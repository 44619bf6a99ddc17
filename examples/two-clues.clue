Two clues that only PERFECT can put together
players: Ann, Bob, Cat, Dan
hands: 5, 5, 4, 4
me: Ann
hand: Plum, Rope, Knife, Hall, Study

# Bob and Cat each hold Green or the Wrench, so between them they hold both.
Dan asks Green, Wrench, Hall; Ann shows Hall
Ann asks White, Rope, Lounge; Bob passes; Cat shows White
Dan asks Green, Wrench, Kitchen; Bob shows
Bob asks Green, Wrench, Study; Cat shows
Cat asks Mustard, Revolver, Kitchen; nobody shows
