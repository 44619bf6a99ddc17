"""This module writes games at the stated limits, for `scaling.py`. Each kind is hard in its own way."""

from random import Random

from cluesat.model.limits import MAX_EVENTS, MAX_FILE_BYTES

USUAL = {"suspects": 21, "weapons": 21, "rooms": 22}
"""The size of each category."""


class GameWriter:
    """A deal to some players and piles, with methods that write random lines which are true of it."""

    def __init__(self, players=10, piles=10, sizes_known=False, sizes=USUAL, questions=None, answering="first"):
        self.random = Random(1)
        self.players = [f"P{letter}" for letter in "abcdefghij"[:players]]
        deck = {name: [f"{name[0].upper()}{n:02}" for n in range(size)] for name, size in sizes.items()}
        self.categories = list(deck.values())
        self.cards = [card for cards in self.categories for card in cards]
        self.questions = questions
        self.answering = answering
        self.envelope = self.one_of_each()
        rest = [card for card in self.cards if card not in self.envelope]
        self.random.shuffle(rest)
        dealt = rest[2 * piles :]
        self.hands = {player: dealt[seat::players] for seat, player in enumerate(self.players)}
        self.header = [
            f"categories: {', '.join(deck)}",
            *(f"{name}: {', '.join(cards)}" for name, cards in deck.items()),
            f"players: {', '.join(self.players)}",
            f"hands: {', '.join(str(len(hand)) if sizes_known else '?' for hand in self.hands.values())}",
            f"questions: {questions or 'one of each'}",
            f"answering: {answering}",
            "me: Pa",
            f"hand: {', '.join(self.hands['Pa'])}",
        ]
        if piles:
            self.header.append(f"piles: {', '.join(f'T{letter} 2' for letter in 'abcdefghij'[:piles])}")

    def one_of_each(self):
        return [self.random.choice(cards) for cards in self.categories]

    def suggestion(self):
        seat = self.random.randrange(len(self.players))
        cards = self.random.sample(self.cards, self.questions) if self.questions else self.one_of_each()
        order = self.players[seat + 1 :] + self.players[:seat]
        showers = [player for player in order if set(cards) & set(self.hands[player])] or ["nobody"]
        answers = [f"{player} shows" for player in showers[: 1 if self.answering == "first" else None]]
        return "; ".join([f"{self.players[seat]} asks {', '.join(cards)}", *answers])

    def fact(self):
        """Write a claim of 27 clauses, each of which spans several hands."""
        true, *others = self.random.sample(self.players[1:], 3)
        ways = [[f"{true} has {card}" for card in self.random.sample(self.hands[true], 3)]]
        ways += [[f"{player} has {card}" for card in self.random.sample(self.cards, 3)] for player in others]
        return "known: " + " or ".join(f"({' and '.join(way)})" for way in ways)

    def clue(self, others=2):
        player = self.random.choice(self.players[1:])
        cards = {self.random.choice(self.hands[player]), *self.random.sample(self.cards, others)}
        return f"{player} has one of {', '.join(sorted(cards))}"

    def wide_clue(self):
        return self.clue(others=11)

    def wrong_accusation(self):
        while (cards := self.one_of_each()) == self.envelope:
            pass
        return f"{self.random.choice(self.players[1:])} accuses {', '.join(cards)}; wrong"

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


def six_categories(*sizes):
    return dict(zip(("suspects", "weapons", "rooms", "motives", "hours", "alibis"), sizes, strict=True))


def house_games():
    """Return games of six categories. With 64 cards 1.5 million envelopes are possible, and with 46 a seventh."""
    largest, listable = six_categories(11, 11, 11, 11, 10, 10), six_categories(8, 8, 8, 8, 7, 7)

    def game(line, events, players=6, sizes=listable, **rules):
        return GameWriter(players, piles=0, sizes=sizes, **rules).game(line, events)

    return {
        "64 cards, at the start": game(GameWriter.suggestion, 0, sizes=largest),
        "64 cards, half-way": game(GameWriter.suggestion, 150, players=10, sizes=largest),
        "46 cards, at the start": game(GameWriter.suggestion, 0),
        "46 cards, early": game(GameWriter.suggestion, 20),
        "46 cards, yes or no": game(GameWriter.suggestion, 12, answering="yes-or-no"),
        "46 cards, questions of ten": game(GameWriter.suggestion, 6, questions=10, answering="everyone"),
        "46 cards, facts": game(GameWriter.fact, 4),
    }
