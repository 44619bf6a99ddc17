"""This module says random true events in many ways, as people would.

It has its own lists of words, and shares none with the grammar that it tests.
"""

import unicodedata
from random import Random
from typing import NamedTuple

import cluesat
from cluesat import Accusation, Answer, Deck, Has, Lacks, Leaves, OneOf, Reveals, Shown, Suggestion
from tests.games import ROOT, random_deal

FAMILY = "players: Ann, Mum, Dad, Sarah, Gran\nme: Ann\nhand: Scarlett, Knife, Wrench, Library\n"
FIRST_NAMES = (ROOT / "tests/data/first-names.txt").read_text(encoding="utf-8").split()
TOKENS = [
    "Scarlett", "Mustard", "Reverend Green", "Plum", "Bob White", "Mary Ann", "Ann Lee", "Me", "Nobody", "Someone",
]  # fmt: skip
THINGS = [
    "Bow and Arrow", "Bow", "Will", "Last Will", "Card Room", "The Pass", "Pipe Wrench", "Pipe", "Dining Hall", "Hall",
    "Moe's", "Show Room", "Wrong Turn", "Skip", "Kit Bag", "Bill Hook", "Art Room", "Rose Garden", "Salt & Pepper",
]  # fmt: skip
OTHER_NAMES = {
    "Mustard": ["Colonel Mustard", "Col. Mustard", "the colonel"],
    "Plum": ["Professor Plum", "prof plum", "prof"],
    "Green": ["Reverend Green", "Mr. Green", "rev green", "rev"],
    "Scarlett": ["Miss Scarlet"],
    "Knife": ["dagger"],
    "Wrench": ["spanner"],
    "Lead Pipe": ["pipe", "lead piping"],
    "Revolver": ["gun"],
}
# People know that these are words, and so do not type them as the start of a name.
WORDS = {
    "and", "the", "has", "had", "not", "nor", "did", "can", "got", "one", "all", "her", "was", "ask", "pass", "none",
    "card",
}  # fmt: skip


class DealtTable(NamedTuple):
    """A table with its true deal, as card -> place, and the owner's notebook before the first event."""

    where: dict
    notebook: cluesat.Notebook


def dealt_table(seed):
    """Return a random table and deal. For every tenth seed no names collide, and the others seek out collisions."""
    random = Random(f"sitting {seed}")
    edition = random.choice(["classic"] * 4 + ["master-detective", "own"])
    players = ["Zelda", "Victor", "Jasmine", "Quentin", "Frank"]
    if seed % 10:
        at = random.randrange(len(FIRST_NAMES))
        pool = random.choice(
            [FIRST_NAMES, FIRST_NAMES, FIRST_NAMES[at - 8 : at + 8] + TOKENS, FIRST_NAMES + TOKENS * 20]
        )
        players = list(dict.fromkeys(random.sample(pool, 6)))
    else:
        edition = "classic"
    players = players[: random.randint(3, 6)] if len(players) > 2 else ["Mel", "Ian", "Noah"]
    if edition == "own":
        things = random.sample(THINGS, 12)
        people = dict.fromkeys([*random.sample(players, 2), *random.sample(FIRST_NAMES, 4)])
        edition = Deck([name for name in people if name not in things], things[:6], things[6:])
    table = cluesat.Notebook.new(players, edition=edition, hands="in order").game.table
    sizes = random.sample(table.sizes, len(players))
    where = random_deal(table, sizes, random)
    me = random.choice(players)
    hand = [card for card in where if where[card] == me]
    return DealtTable(where, cluesat.Notebook.new(players, edition=edition, me=me, hand=hand))


class Speaker:
    def __init__(self, game, where, seed):
        self.table, self.me, self.where, self.random = game.table, game.me, where, Random(seed)
        self.pick = self.random.choice
        gone = {event.player for event in game.events if isinstance(event, Leaves | Reveals)}
        self.present = [player for player in self.table.players if player not in gone]
        self.last = next((event for event in game.events[-1:] if isinstance(event, Suggestion)), None)
        names = [*self.table.places, *self.table.deck.cards, *(name for some in OTHER_NAMES.values() for name in some)]
        self.taken = {bare(name).lower() for name in names} | WORDS

    def line(self):
        """Return some words and the events that they mean. Words with no sure meaning have None."""
        kinds = [self.question] * 8 + [self.short_line] * 4 + [self.facts] * 4 + [self.loose_talk] * 3
        kinds += [self.accusation, self.glimpse] + [self.leaving] * (len(self.present) > 3)
        words, events = self.pick(kinds)()
        words = self.pick(["", "", "", "ok ", "um, ", "then "]) + words + self.pick(["", "", "", "."])
        return self.pick([str, str, str.lower, str.upper])(words), events and tuple(events)

    def cut(self, name):
        """Type a name whole, without accents, or only its start."""
        start = bare(name)[: self.random.randint(3, 6)].strip()
        is_fair = start.lower() not in self.taken and start.isalpha()
        is_unique = [bare(other) for other in (*self.table.players, *self.table.deck.cards)].count(bare(name)) == 1
        return self.pick([name, name, bare(name) if is_unique else name, start if is_fair else name])

    def player(self, name, me="I"):
        return me if name == self.me and self.random.random() < 0.6 else self.cut(name)

    def card(self, name):
        if name is None:
            return "?"
        others = [other for other in OTHER_NAMES.get(name, ()) if self.table.deck.edition]
        typed = self.pick([self.cut(name), self.cut(name), *others])
        is_a_thing = name not in self.table.deck.suspects and not typed.lower().startswith("the ")
        return self.pick(["", "the "]) + typed if is_a_thing else typed

    def held(self, place, cards=None):
        return [card for card in cards or self.table.deck.cards if self.where[card] == place]

    def trio(self, forms=("{} {} {}", "{}, {}, {}", "{}, {} and {}", "{} with {} in {}", "{0} in {2} with {1}")):
        cards = tuple(self.pick(cards) for cards in self.table.deck.categories)
        caught = tuple(card if self.random.random() < 0.93 else None for card in cards)
        return self.pick(forms).format(*map(self.card, caught)), cards, caught

    def answers(self, by, cards, caught):
        answers = []
        for player in (player for player in self.table.after(by) if player in self.present):
            held = self.held(player, cards)
            seen = self.pick(held) if held and self.me in (by, player) and self.random.random() < 0.8 else None
            answers.append(Answer(player, bool(held), seen if seen in caught else None))
            if held and self.table.answering == "first":
                break
        return answers

    def question(self):
        by = self.pick(self.present)
        said, cards, caught = self.trio()
        verb = self.pick([" ", ": ", " asks ", " asked ", " asked about ", " has suggested ", " is asking if it was "])
        answers = self.answers(by, cards, caught)
        replies = [self.reply(answer, by) for answer in answers if answer.shows or self.random.random() < 0.3]
        if not any(answer.shows for answer in answers):
            replies.append(self.pick(["nobody showed", "no one had any", "nobody could help", "noone", "no answer"]))
        elif self.random.random() < 0.1:
            answers = [Answer(None, True)]
            replies = [self.pick(["someone showed", "somebody shows a card", "? showed"])]
        joint = self.pick([", ", "; ", ". ", " and ", ", then "])
        words = self.player(by, self.pick(["I", "me"])) + verb + joint.join([said, *replies])
        return words, [Suggestion(by, caught, tuple(answers))]

    def reply(self, answer, asker):
        who = self.player(answer.player)
        if not answer.shows:
            return f"{who} " + self.pick(["passed", "passes", "had nothing", "couldn't help", "didn't show", "said no"])
        what = self.card(answer.card) if answer.card else self.pick(["", "", "a card", "something", "?"])
        to = self.player(asker, "me")
        # Between the two who see the card, "Green shows Plum" is the long form, and so names a card.
        could_be_a_card = asker in self.table.deck.cards and self.me in (asker, answer.player) and not what
        forms = ["{0} showed {1}", "{0} shows {1}", "{0} has shown {1} to {2}", "{0} showed {2} {1}"]
        return self.pick(forms + ["{0} shows {2} {1}"] * (not could_be_a_card)).format(who, what, to).strip()

    def short_line(self):
        by = self.pick(self.present)
        said, cards, caught = self.trio(["{} {} {}", "{2} {0} {1}", "{},{},{},"])
        answers = self.answers(by, cards, caught)
        shows = [
            f"{self.player(one.player, 'me')} {self.card(one.card) if one.card else ''}" for one in answers if one.shows
        ]
        ending = " ".join(shows) or self.pick(["-", "nobody", "no", "none", "no one"])
        return f"{self.player(by, self.pick(['I', 'me']))} {said} {ending}".strip(), [
            Suggestion(by, caught, tuple(answers))
        ]

    def accusation(self):
        by = self.pick(self.present)
        said, cards, caught = self.trio()
        correct = len(self.held("envelope", cards)) == 3
        verdict = self.pick(["right", "and was right"] if correct else ["wrong", "but was wrong", "incorrect"])
        verb = self.pick(["accuses", "accused", "has accused"])
        words = f"{self.player(by)} {verb} {said}{self.pick([' ', ', ', '; ', ' - '])}{verdict}"
        return words, [Accusation(by, caught, correct)]

    def facts(self):
        player = self.pick(self.table.players)
        hand = self.held(player)
        held = self.random.sample(hand, 2)
        lacked = self.random.sample([card for card in self.table.deck.cards if card not in hand], 2)
        mixed = self.random.sample([held[0], lacked[0]], 2)
        form, cards, events = self.pick(
            [
                ("has {} and {}", held, [Has(player, card) for card in held]),
                ("has {}, {}", held, [Has(player, card) for card in held]),
                ("has got {}", held, [Has(player, held[0])]),
                ("holds {} or {}", mixed, [OneOf(player, tuple(mixed))]),
                ("had one of {} and {}", mixed, [OneOf(player, tuple(mixed))]),
                ("doesn't have {} or {}", lacked, [Lacks(player, card) for card in lacked]),
                ("has neither {} nor {}", lacked, [Lacks(player, card) for card in lacked]),
                ("hasn’t got {}", lacked, [Lacks(player, lacked[0])]),
                ("has {} but not {}", [held[0], lacked[0]], [Has(player, held[0]), Lacks(player, lacked[0])]),
            ]
        )
        return f"{self.player(player)} {form.format(*map(self.card, cards))}", events

    def glimpse(self):
        player = self.pick([player for player in self.table.players if player != self.me])
        card = self.pick(self.held(player))
        form = self.pick(["{} showed {}", "{} showed me {}", "{} shows {} to me", "I got {1} from {0}"])
        event = Has(player, card) if form == "{} showed {}" else Shown(player, card, self.me)
        return form.format(self.player(player), self.card(card)), [event]

    def leaving(self):
        player = self.pick([player for player in self.present if player != self.me])
        if self.random.random() < 0.5:
            hand = self.held(player)
            return f"{self.player(player)} reveals {', '.join(map(self.card, hand))}", [Reveals(player, tuple(hand))]
        return f"{self.player(player)} {self.pick(['left', 'has left the game', 'went home'])}", [Leaves(player)]

    def loose_talk(self):
        """Say something true that a literal reader would turn into something false."""
        one, other = self.random.sample(self.table.players, 2)
        card = self.pick(self.held(one))
        trio = [card if card in cards else self.pick(cards) for cards in self.table.deck.categories]
        a, b, c = map(self.card, trio)
        lines = [
            f"{self.cut(one)} showed {self.cut(other)}",
            f"{self.cut(one)} showed {self.cut(other)} {a} {b} {c}",
            f"{self.cut(one)} showed {self.cut(other)} {a}, {b} and {c}",
            f"{self.pick(['he', 'she', 'they', 'we', 'you'])} {self.pick(['has', 'had'])} {self.card(card)}",
            f"it wasn't {a}{self.pick([' ', ', '])}{b} {self.pick(['', 'and '])}{c}",
            f"{self.cut(other)} doesn't have {a}, {b} and {c}",
            f"it was {self.card(card)}",
            f"nobody else has {self.card(card)}",
            f"{self.cut(other)} {self.pick(['may have', 'might have', 'will have', 'got'])} {self.card(card)}",
        ]
        if self.last and not any(answer.shows for answer in self.last.answers):
            asked = [self.card(card) for card in self.last.cards if card]
            lines = [f"nobody {self.pick(['has', 'had'])} {some}" for some in (*asked, " or ".join(asked))] or lines
        return self.pick(lines), None


def bare(name):
    return unicodedata.normalize("NFD", name.replace("Ł", "L").replace("ø", "o")).encode("ascii", "ignore").decode()


class Outcome(NamedTuple):
    kind: str
    """This is "read", "refused", or else a fault."""
    line: str
    is_sure: bool


def evening(seed, lines=12):
    """Say some lines to one notebook, and yield what became of each."""
    where, notebook = dealt_table(seed)
    for number in range(lines):
        line, meant = Speaker(notebook.game, where, f"{seed}/{number}").line()
        before = notebook.turn
        try:
            notebook.record(line)
            kind = "read" if meant in (None, notebook.events[before:]) else "misread"
        except cluesat.InputError:
            kind = "refused" if notebook.turn == before else "refused, but changed"
        except cluesat.Contradiction:
            kind = "misread as impossible"
        if any((mark.value == "yes") != (where[mark.card] == mark.place) for mark in notebook.marks):
            kind = "false mark"
        yield Outcome(kind, line, meant is not None)
        if kind not in ("read", "refused"):
            return
