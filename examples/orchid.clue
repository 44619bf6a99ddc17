The edition with Dr Orchid, typed in short lines
edition: orchid
players: Ann, Bob, Cat
me: Bob
hand: Dr. Orchid, Miss Scarlet, dagger, spanner, hall, study

ann orch rope lib bob orch
bob plum rev kit cat rev
cat green pipe lou -
ann pea candle ball cat
bob green pipe hall -
