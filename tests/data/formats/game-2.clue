version: 2
title: What version 2 adds
players: Ann, Bob, Cat
board: yes
me: Ann
hand: Plum, Green, Rope, Knife, Hall, Study

Bob asks White, Rope, Lounge; Cat passes; Ann shows Rope
