title: Someone, I & Plum
version: 2
suspects: Draco, Crabbe & Goyle, Plum, Fred Jr.
weapons: Wand (long), Rope, Love or Money
rooms: Great Hall
players: Someone, I, Plum, Mum & Dad
hands: ?, ?, ?, ?
piles: Lost & Found 1
board: no
me: I
hand: Rope

Plum asks Plum, Rope, Great Hall; Mum & Dad passes; Someone shows Plum
I asks Crabbe & Goyle, Wand (long), Great Hall; Plum passes; Mum & Dad shows
Lost & Found has one of Fred Jr., Love or Money
Someone accuses Fred Jr., Rope, Great Hall; wrong
Someone leaves
