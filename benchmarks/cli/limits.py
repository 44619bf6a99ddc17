"""Games at the stated limits, each of a kind that is hard in its own way. `scale` shrinks their events and lines."""

from random import Random

from cluesat.model.limits import MAX_EVENTS, MAX_FILE_BYTES

SUSPECTS, WEAPONS, ROOMS = ([f"{kind}{n:02}" for n in range(size)] for kind, size in (("S", 21), ("W", 21), ("R", 22)))
CARDS = SUSPECTS + WEAPONS + ROOMS


class Maker:
    """64 cards, dealt to some players and piles. Each kind of line is true of that deal."""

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
        return "\n".join([*self.header, *(line(self) for _ in range(events - len(last))), *last, ""])


def games(scale):
    most, longest = int(MAX_EVENTS * scale), int(MAX_FILE_BYTES * scale) - 2000
    falsehood = f"Pb has {Maker().envelope[0]}"
    return {
        "suggestions": Maker().game(Maker.suggestion, most),
        "clues": Maker().game(Maker.clue, most),
        "wide clues": Maker().game(Maker.wide_clue, most),
        "wrong accusations": Maker().game(Maker.wrong_accusation, most),
        "a false last event": Maker().game(Maker.clue, most, falsehood),
        "a long comment": Maker().game(Maker.suggestion, 1, f"Pb lacks {Maker().envelope[0]} #{'x' * longest}"),
        "a long line of quotes": Maker().game(Maker.suggestion, 1, "Pb has " + '\\"' * (longest // 2)),
        # The hardest games are not the longest, in which all is settled, but those that are half-way there.
        "early suggestions": Maker().game(Maker.suggestion, int(40 * scale)),
        "tangled clues": Maker(piles=0, sizes_known=True).game(Maker.clue, int(150 * scale)),
        "tangled clues, three players": Maker(3, piles=0).game(Maker.clue, int(100 * scale)),
        "a page of suggestions": Maker().game(Maker.suggestion, int(500 * scale)),
        "a page of wrong accusations": Maker().game(Maker.wrong_accusation, int(500 * scale)),
    }
