# The classic deck, with a fourth category.
categories: suspects, weapons, rooms, motives
suspects: Scarlett, Mustard, White, Green, Peacock, Plum
weapons: Candlestick, Knife, Lead Pipe, Revolver, Rope, Wrench
rooms: Kitchen, Ballroom, Conservatory, Dining Room, Billiard Room, Library, Lounge, Hall, Study
motives: Greed, Jealousy, Revenge, Fear, Love, Spite
