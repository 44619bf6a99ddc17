Two players, with four cards face down
players: Ann, Bob
piles: Table 4
me: Ann
hand: Scarlett, Plum, Knife, Rope, Kitchen, Hall, Study

Ann asks Green, Wrench, Lounge; Bob shows Lounge
Bob asks Plum, Revolver, Library; Ann shows Plum
Ann asks Green, Wrench, Hall; nobody shows
Table has Wrench  # Ann was allowed a look at one card of the pile.
