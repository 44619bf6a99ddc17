"""This module writes games at the stated limits, for `scaling.py`. Each kind is hard in its own way."""

from random import Random

from cluesat.model.limits import MAX_EVENTS, MAX_FILE_BYTES

SUSPECTS, WEAPONS, ROOMS = ([f"{kind}{n:02}" for n in range(size)] for kind, size in (("S", 21), ("W", 21), ("R", 22)))
CARDS = SUSPECTS + WEAPONS + ROOMS


class GameWriter:
    """A deal of 64 cards to some players and piles, with methods that write random lines which are true of it."""

    def __init__(self, players=10, piles=10, sizes_known=False):
        self.random = Random(1)
        self.players = [f"P{letter}" for letter in "abcdefghij"[:players]]
        self.envelope = self.trio()
        rest = [card for card in CARDS if card not in self.envelope]
        self.random.shuffle(rest)
        dealt = rest[2 * piles :]
        self.hands = {player: dealt[seat::players] for seat, player in enumerate(self.players)}
        self.header = [
            f"suspects: {', '.join(SUSPECTS)}",
            f"weapons: {', '.join(WEAPONS)}",
            f"rooms: {', '.join(ROOMS)}",
            f"players: {', '.join(self.players)}",
            f"hands: {', '.join(str(len(hand)) if sizes_known else '?' for hand in self.hands.values())}",
            "me: Pa",
            f"hand: {', '.join(self.hands['Pa'])}",
        ]
        if piles:
            self.header.append(f"piles: {', '.join(f'T{letter} 2' for letter in 'abcdefghij'[:piles])}")

    def trio(self):
        return [self.random.choice(cards) for cards in (SUSPECTS, WEAPONS, ROOMS)]

    def suggestion(self):
        seat, trio = self.random.randrange(len(self.players)), self.trio()
        answering = self.players[seat + 1 :] + self.players[:seat]
        shower = next((player for player in answering if set(trio) & set(self.hands[player])), "nobody")
        return f"{self.players[seat]} asks {', '.join(trio)}; {shower} shows"

    def clue(self, others=2):
        player = self.random.choice(self.players[1:])
        cards = {self.random.choice(self.hands[player]), *self.random.sample(CARDS, others)}
        return f"{player} has one of {', '.join(sorted(cards))}"

    def wide_clue(self):
        return self.clue(others=11)

    def wrong_accusation(self):
        while (trio := self.trio()) == self.envelope:
            pass
        return f"{self.random.choice(self.players[1:])} accuses {', '.join(trio)}; wrong"

    def game(self, line, events, *last):
        """Return the text of a game of `events` events. The method `line` writes all but the `last` ones."""
        return "\n".join([*self.header, *(line(self) for _ in range(events - len(last))), *last, ""])


def games(scale):
    """Return the text of each kind of game. `scale` shrinks the number of events and the length of lines."""
    most, longest = int(MAX_EVENTS * scale), int(MAX_FILE_BYTES * scale) - 2000
    culprit = GameWriter().envelope[0]
    return {
        "suggestions": GameWriter().game(GameWriter.suggestion, most),
        "clues": GameWriter().game(GameWriter.clue, most),
        "wide clues": GameWriter().game(GameWriter.wide_clue, most),
        "wrong accusations": GameWriter().game(GameWriter.wrong_accusation, most),
        "a false last event": GameWriter().game(GameWriter.clue, most, f"Pb has {culprit}"),
        "a long comment": GameWriter().game(GameWriter.suggestion, 1, f"Pb lacks {culprit} #{'x' * longest}"),
        "a long line of quotes": GameWriter().game(GameWriter.suggestion, 1, "Pb has " + '\\"' * (longest // 2)),
        # The hardest games are not the longest, in which all is settled, but those that are half-way there.
        "early suggestions": GameWriter().game(GameWriter.suggestion, int(40 * scale)),
        "tangled clues": GameWriter(piles=0, sizes_known=True).game(GameWriter.clue, int(150 * scale)),
        "tangled clues, three players": GameWriter(3, piles=0).game(GameWriter.clue, int(100 * scale)),
        "a page of suggestions": GameWriter().game(GameWriter.suggestion, int(500 * scale)),
        "a page of wrong accusations": GameWriter().game(GameWriter.wrong_accusation, int(500 * scale)),
    }
