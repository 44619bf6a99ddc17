version: 1
title: Everything that a game file can say
suspects: Ash, Birch, "Elm, the Elder"
weapons: Axe, Saw, Spade
rooms: Barn, Loft, Mill, Yard
players: Ann, Bob, Cat
hands: 2, ?, ?
piles: Table 2
answering: everyone
me: Ann
hand: Ash, Barn

Ann asks Birch, Axe, Loft; Bob shows Axe; Cat skips
Bob asks Birch, Saw, Mill; Cat shows  # A comment.
Cat accuses "Elm, the Elder", Saw, Loft; wrong
Table has Yard
envelope lacks Axe
Table has one of Spade, Saw
