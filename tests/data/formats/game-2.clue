version: 2
title: What version 2 adds
players: Ann, Bob, Cat
face up: Ballroom, Library, Wrench
board: yes
me: Ann
hand: Plum, Green, Rope, Knife, Hall

Bob asks White, Rope, Lounge; Cat passes; Ann shows Rope
Cat reveals Mustard, Peacock, Revolver, Kitchen, Study
Bob leaves
