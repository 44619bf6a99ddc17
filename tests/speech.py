"""Random events, said in many ways. It has its own words, and shares nothing with the grammar."""

import unicodedata
from random import Random

import cluesat
from cluesat import Accusation, Answer, Has, Lacks, Leaves, OneOf, Suggestion

FAMILY = "players: Ann, Mum, Dad, Sarah, Gran\nme: Ann\nhand: Scarlett, Knife, Wrench, Library\n"
TABLES = (
    FAMILY,
    "players: Zoë, Łukasz, Søren, José\nme: José\nhand: Plum, Rope, Hall, Study\n",
    "players: Ian, Meg, Andy, Will, Nora, Tom\nme: Tom\nhand: Plum, Rope, Hall\n",
    "players: Scarlett, Mustard, Reverend Green, Plum\nme: Plum\nhand: Plum, Rope, Hall, Study\n",
    "edition: master-detective\nplayers: Ann, Bob, Cat\nme: Cat\n"
    "hand: Plum, Rose, Grey, Peach, Rope, Knife, Poison, Gazebo, Studio\n",
)
OTHER_NAMES = {
    "Mustard": ["Colonel Mustard", "Col. Mustard", "the colonel"],
    "Plum": ["Professor Plum", "prof plum", "prof"],
    "Green": ["Reverend Green", "Mr. Green"],
    "Scarlett": ["Miss Scarlet"],
    "Knife": ["dagger"],
    "Wrench": ["spanner"],
    "Lead Pipe": ["pipe", "lead piping"],
    "Revolver": ["gun"],
}


def notebook_at(header):
    return cluesat.loads(header, "basic")


class Speaker:
    def __init__(self, game, seed):
        self.table, self.me, self.random = game.table, game.me, Random(seed)
        self.pick = self.random.choice

    def line(self):
        """Some words, and the events that they mean."""
        words, events = self.pick([self.question] * 4 + [self.accusation, self.facts, self.facts, self.leaving])()
        words = self.pick(["", "", "", "ok ", "um, ", "then "]) + words + self.pick(["", "", ".", "!"])
        return self.pick([str, str, str.lower, str.upper])(words), tuple(events)

    def player(self, name, me="I"):
        if name == self.me and self.random.random() < 0.6:
            return me
        bare = unicodedata.normalize("NFD", name.replace("Ł", "L").replace("ø", "o")).encode("ascii", "ignore").decode()
        return self.pick([name, bare, bare[:4]])

    def card(self, name):
        typed = self.pick([name, name, name[:5].strip(), *OTHER_NAMES.get(name, ())])
        is_a_thing = name not in self.table.deck.suspects
        return self.pick(["", "the "]) + typed if is_a_thing else typed

    def trio(self):
        cards = tuple(self.pick(cards) for cards in self.table.deck.categories)
        form = self.pick(
            ["{} {} {}", "{}, {}, {}", "{}, {} and {}", "{} with {} in {}", "{0} in {2} with {1}", "{}/{}/{}"]
        )
        return form.format(*map(self.card, cards)), cards

    def question(self):
        by = self.pick(self.table.players)
        said, cards = self.trio()
        verb = self.pick([" ", ": ", " asks ", " asked ", " asked about ", " has suggested ", " is asking if it was "])
        order = self.table.after(by)
        showers = [player for player in order if self.random.random() < 0.35]
        if self.table.answering == "first":
            showers = showers[:1]
            order = order[: order.index(showers[0]) + 1] if showers else order
        answers = [Answer(p, p in showers, self.pick([None, *cards]) if p in showers else None) for p in order]
        replies = [self.reply(answer, by) for answer in answers if answer.shows or self.random.random() < 0.3]
        if not showers:
            replies.append(self.pick(["nobody showed", "no one had any", "nobody could help", "noone", "no answer"]))
        joint = self.pick([", ", "; ", ". ", " and ", ", then "])
        words = self.player(by, self.pick(["I", "me"])) + verb + joint.join([said, *replies])
        return words, [Suggestion(by, cards, tuple(answers))]

    def reply(self, answer, asker):
        who = self.player(answer.player)
        if not answer.shows:
            return f"{who} " + self.pick(["passed", "passes", "had nothing", "couldn't help", "didn't show", "said no"])
        what = self.card(answer.card) if answer.card else self.pick(["", "a card", "something", "?"])
        to = self.player(asker, "me")
        forms = ["{0} showed {1}", "{0} shows {1}", "{0} showed {2} {1}", "{0} has shown {1} to {2}", "{0} {1}"]
        return self.pick(forms).format(who, what, to).strip()

    def accusation(self):
        by, correct = self.pick(self.table.players), self.pick([True, False])
        said, cards = self.trio()
        verdict = self.pick(
            ["right", "and was right", "correctly"] if correct else ["wrong", "but was wrong", "incorrect"]
        )
        verb = self.pick(["accuses", "accused", "has accused"])
        return f"{self.player(by)} {verb} {said}{self.pick([' ', ', ', ' - '])}{verdict}", [
            Accusation(by, cards, correct)
        ]

    def facts(self):
        player = self.pick(self.table.players)
        cards = self.random.sample(self.table.deck.cards, self.random.randint(2, 3))
        *most, last = map(self.card, cards)
        some = ", ".join(most)
        lacked = [Lacks(player, card) for card in cards]
        said, events = self.pick(
            [
                (f"has {some} and {last}", [Has(player, card) for card in cards]),
                (f"has got {last}", [Has(player, cards[-1])]),
                (f"holds {some} or {last}", [OneOf(player, tuple(cards))]),
                (f"had one of {some} and {last}", [OneOf(player, tuple(cards))]),
                (f"doesn't have {some} or {last}", lacked),
                (f"has neither {some} nor {last}", lacked),
                (f"hasn’t got {last}", lacked[-1:]),
                (f"has {some} but not {last}", [*(Has(player, card) for card in cards[:-1]), lacked[-1]]),
            ]
        )
        return f"{self.player(player)} {said}", events

    def leaving(self):
        player = self.pick(self.table.players)
        return f"{self.player(player)} {self.pick(['left', 'has left the game', 'went home'])}", [Leaves(player)]
