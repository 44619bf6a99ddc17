Master Detective: everyone answers, and nobody counted the hands
edition: master-detective
players: Ann, Bob, Cat, Dan, Eve
hands: ?, ?, ?, ?, ?
me: Ann
hand: Rose, Plum, Poison, Gazebo, Studio

Ann asks Peach, Horseshoe, Fountain; Bob shows Peach; Dan shows Fountain
Bob asks Grey, Rope, Courtyard; Cat shows; Eve shows
Cat asks Brunette, Poison, Library; Dan shows; Ann shows Poison
Dan asks Green, Horseshoe, Kitchen; Eve shows
