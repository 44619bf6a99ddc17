"""These players have simple ways of asking, which EXPERT's habits and styles are not fitted on.

They use only the public interface. Those in FOR_CALIBRATION set how far a belief is trusted. Those in HELD_OUT are for
judging, and no fitted number rests on them.
"""

from collections import Counter
from itertools import product

import cluesat

SUSPECT, WEAPON, ROOM = CATEGORIES = range(3)


def questions(seat, by=None):
    asked = (event for event in seat.notebook.events if isinstance(event, cluesat.Suggestion))
    return [event for event in asked if by in (None, event.by)]


def cards_of(seat, category):
    return seat.notebook.deck.categories[category]


def own(seat, category):
    return [card for card in seat.hand if card in cards_of(seat, category)]


def is_open(seat, category):
    return len(seat.notebook.candidates[category]) > 1


class Style(cluesat.Player):
    """A player whose `change` alters a plain question, which names three random candidates.

    After two questions that taught it nothing it asks the plain one, so that games end.
    """

    def ask(self, seat):
        plain = [seat.random.choice(cards) for cards in seat.notebook.candidates]
        view = seat.notebook.view
        events = enumerate(seat.notebook.events, 1)
        taught = [view.added_marks(number) for number, event in events if event.by == seat.name]
        return plain if taught[-2:] == [False, False] else self.change(seat, plain)

    def change(self, seat, plain):
        raise NotImplementedError


class AnyCards(Style):
    """It names cards at random."""

    def change(self, seat, plain):
        return [seat.random.choice(cards_of(seat, category)) for category in CATEGORIES]


class Anchor(Style):
    """It keeps naming one card of its own. It shows the last card that fits."""

    anchor = None

    def change(self, seat, plain):
        self.anchor = self.anchor or seat.random.choice(seat.hand)
        for category in CATEGORIES:
            others_open = any(is_open(seat, other) for other in CATEGORIES if other != category)
            if self.anchor in cards_of(seat, category) and others_open:
                plain[category] = self.anchor
        return plain

    def show(self, seat, asker, cards):
        return cards[-1]


class Isolator(Style):
    """It tests one open card at a time, with two of its own."""

    def change(self, seat, plain):
        tested = seat.random.choice([category for category in CATEGORIES if is_open(seat, category)])
        for category in CATEGORIES:
            if category != tested and own(seat, category):
                plain[category] = seat.random.choice(own(seat, category))
        return plain


class OneRoom(Style):
    """It picks any room, and names it until it has the suspect and the weapon. It shows the first card that fits."""

    room = None

    def change(self, seat, plain):
        self.room = self.room or seat.random.choice(cards_of(seat, ROOM))
        return [*plain[:ROOM], self.room] if is_open(seat, SUSPECT) or is_open(seat, WEAPON) else plain

    def show(self, seat, asker, cards):
        return cards[0]


class OneChange(Style):
    """It asks its last question again, but for the cards that are now ruled out."""

    def change(self, seat, plain):
        for event in questions(seat, seat.name)[-1:]:
            kept = zip(event.cards, seat.notebook.candidates, plain, strict=True)
            return [last if last in candidates else new for last, candidates, new in kept]
        return plain


class Decoy(Style):
    """It puts in one card that it knows another player to hold."""

    def change(self, seat, plain):
        category = seat.random.choice(CATEGORIES)
        ruled_out = set(cards_of(seat, category)) - {*seat.hand, *seat.notebook.candidates[category]}
        plain[category] = seat.random.choice(sorted(ruled_out) or [plain[category]])
        return plain


FOR_CALIBRATION = (AnyCards, Anchor, Isolator, OneRoom, OneChange, Decoy)


class ListOrder(Style):
    """It names the first open card in each list."""

    def change(self, seat, plain):
        return [cards[0] for cards in seat.notebook.candidates]


class Copycat(Style):
    """It takes the question just before, whoever holds its cards, and changes one of them."""

    def change(self, seat, plain):
        changed = seat.random.choice(CATEGORIES)
        for event in questions(seat)[-1:]:
            return [plain[category] if category == changed else event.cards[category] for category in CATEGORIES]
        return plain


class Forgetful(Style):
    """It avoids only its own cards and the last three that it was shown."""

    level = "counting"

    def change(self, seat, plain):
        shown = [answer.card for event in questions(seat, seat.name) for answer in event.answers if answer.card]
        avoided = {*seat.hand, *shown[-3:]}
        fresh = ([card for card in cards_of(seat, category) if card not in avoided] for category in CATEGORIES)
        return [seat.random.choice(cards) for cards in fresh]


class Hunch(Style):
    """It fixes on one suspect, whoever holds the card, and names them three times in four."""

    suspect = None

    def change(self, seat, plain):
        self.suspect = self.suspect or seat.random.choice(cards_of(seat, SUSPECT))
        return [self.suspect, *plain[WEAPON:]] if seat.random.random() < 0.75 else plain


class Tourist(Style):
    """It goes through the rooms in order, with two questions in each."""

    start = None

    def next_room(self, seat):
        rooms = cards_of(seat, ROOM)
        if self.start is None:
            self.start = seat.random.randrange(len(rooms))
        return rooms[(self.start + len(questions(seat, seat.name)) // 2) % len(rooms)]

    def change(self, seat, plain):
        return [*plain[:ROOM], self.next_room(seat)]

    def room_worth(self, seat):
        worth = super().room_worth(seat)
        worth[self.next_room(seat)] += 2
        return worth


class Homebody(Style):
    """It asks from a room of its own until it has the suspect and the weapon."""

    def homes(self, seat):
        return own(seat, ROOM) if is_open(seat, SUSPECT) or is_open(seat, WEAPON) else []

    def change(self, seat, plain):
        return [*plain[:ROOM], seat.random.choice(self.homes(seat) or plain[ROOM:])]

    def room_worth(self, seat):
        homes = self.homes(seat)
        return {room: worth + 3 * (room in homes) for room, worth in super().room_worth(seat).items()}


class Methodical(Style):
    """It solves one category at a time, padding with its own cards. It guesses once two envelopes are left."""

    def change(self, seat, plain):
        tested = next(category for category in CATEGORIES if is_open(seat, category))
        padding = [(own(seat, category) or [plain[category]])[0] for category in CATEGORIES]
        return [plain[category] if category == tested else padding[category] for category in CATEGORIES]

    def accuse(self, seat):
        candidates = seat.notebook.candidates
        if seat.ending and sum(map(len, candidates)) == 4:
            return [seat.random.choice(cards) for cards in candidates]
        return seat.notebook.solution


class Trickster(Style):
    """On one turn in three, it names nothing but its own cards, as far as it can."""

    def change(self, seat, plain):
        if seat.random.randrange(3):
            return plain
        return [seat.random.choice(own(seat, category) or [plain[category]]) for category in CATEGORIES]


class OwnWeapon(Style):
    """It always names the same weapon of its own, or else suspect, until only that category is left."""

    def change(self, seat, plain):
        category = WEAPON if own(seat, WEAPON) else SUSPECT
        if own(seat, category) and any(is_open(seat, other) for other in CATEGORIES if other != category):
            plain[category] = own(seat, category)[-1]
        return plain


class Novelty(Style):
    """It names the cards that the table has named least, its own too."""

    def change(self, seat, plain):
        times = Counter(card for event in questions(seat) for card in event.cards)
        pools = ([*seat.notebook.candidates[category], *own(seat, category)] for category in CATEGORIES)
        return [min(cards, key=lambda card: times[card] + seat.random.random()) for cards in pools]


class Follower(Style):
    """It names the open cards that the table has named most."""

    def change(self, seat, plain):
        times = Counter(card for event in questions(seat) for card in event.cards)
        return [max(cards, key=lambda card: times[card] + seat.random.random()) for cards in seat.notebook.candidates]


class Child(Style):
    """It names its favourite suspect and weapon half of the time, and any room. It shows the first card that fits."""

    level = "basic"
    favourites = None

    def change(self, seat, plain):
        self.favourites = self.favourites or [seat.random.choice(cards_of(seat, at)) for at in (SUSPECT, WEAPON)]
        named = [seat.random.choice(pair) for pair in zip(self.favourites, plain, strict=False)]
        return [*named, seat.random.choice(cards_of(seat, ROOM))]

    def show(self, seat, asker, cards):
        return cards[0]


class Odometer(Style):
    """It goes through all the questions in alphabetical order, and skips those with a card that it has seen."""

    level = "basic"

    def change(self, seat, plain):
        asked = questions(seat, seat.name)
        seen = {*seat.hand, *(answer.card for event in asked for answer in event.answers)}
        lists = (sorted(set(cards_of(seat, category)) - seen) for category in CATEGORIES)
        return next((cards for cards in product(*lists) if all(cards != event.cards for event in asked)), plain)


class WorstAnswer(Style):
    """It asks the first question, alphabetically, whose worst answer would leave the fewest envelopes."""

    def change(self, seat, plain):
        candidates = seat.notebook.candidates

        def left(question):
            shown = [(card, cards) for card, cards in zip(question, candidates, strict=True) if card not in seat.hand]
            return max([1 - 1 / len(cards) for _, cards in shown if len(cards) > 1], default=1)

        return min(product(*(sorted([*candidates[at], *own(seat, at)]) for at in CATEGORIES)), key=left)


class FewHolders(Style):
    """It names the cards that the fewest players may hold, and a card of its own in place of one that three may."""

    level = "clauses"

    def change(self, seat, plain):
        notebook = seat.notebook

        def holders(card):
            return 2.5 if card in seat.hand else sum(notebook[card, name].value != "no" for name in notebook.players)

        named = [min([*notebook.candidates[at], *own(seat, at)], key=holders) for at in CATEGORIES]
        return plain if set(named) <= set(seat.hand) else named


class Muddled(Style):
    """It thinks that a player who shows a card has shown one that it did not know of, and may accuse on that."""

    level = "counting"

    def suspected(self, seat):
        candidates = [list(cards) for cards in seat.notebook.candidates]
        for event in questions(seat):
            unplaced = [(card, cards) for card, cards in zip(event.cards, candidates, strict=True) if card in cards]
            if event.by != seat.name and any(answer.shows for answer in event.answers) and len(unplaced) == 1:
                ((card, cards),) = unplaced
                if len(cards) > 1:
                    cards.remove(card)
        return candidates

    def change(self, seat, plain):
        return [seat.random.choice(cards) for cards in self.suspected(seat)]

    def accuse(self, seat):
        suspected = self.suspected(seat)
        return [cards[0] for cards in suspected] if sum(map(len, suspected)) == 3 else None


HELD_OUT = (
    *(ListOrder, Copycat, Forgetful, Hunch, Tourist, Homebody),
    *(Methodical, Trickster, OwnWeapon, Novelty, Follower, Child),
    *(Odometer, WorstAnswer, FewHolders, Muddled),
)
