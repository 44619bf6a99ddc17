"""These helpers make seeded games, deals, events and claims for the tests."""

import json
from dataclasses import replace
from functools import reduce
from itertools import count
from operator import and_, or_
from pathlib import Path
from random import Random

import msgspec

import cluesat
from cluesat import Accusation, Action, Answer, Deck, Has, Known, Lacks, Leaves, OneOf, Reveals, Shown, Suggestion
from cluesat.apps.home import GameFolder
from cluesat.apps.practice import hint_for
from cluesat.apps.shelf import Shelf
from cluesat.model.cards import Pile, Table, deal_clockwise
from cluesat.model.events import Game
from cluesat.model.play import answering_order, players_gone
from cluesat.web.bridge import Bridge
from tests.twins import true_of

ROOT = Path(__file__).parents[1]
FRIDAY = ROOT / "examples" / "friday.clue"
LEVELS = ("basic", "counting", "clauses", "perfect")
POSITIONS = [json.loads(line) for line in (ROOT / "tests/data/positions.jsonl").read_text().splitlines()]
HEADER = "players: Ann, Bob, Cat, Dan\nme: Ann\nhand: Plum, Rope, Knife, Hall, Study\n"
SIZED = HEADER + "hands: 5, 5, 4, 4\n"


def notes(*lines, level="perfect", header=HEADER):
    return cluesat.loads(header + "\n".join(lines), level)


def marks(notebook):
    return {(mark.card, mark.place): mark.value for mark in notebook.marks}


def position(name, level="perfect"):
    return cluesat.loads(json.dumps(next(case["game"] for case in POSITIONS if case["name"] == name)), level)


def only(game, turns):
    return replace(game, events=tuple(game.events[turn - 1] for turn in turns))


def simulated(seed, players=4, player="perfect", edition="classic"):
    return cluesat.simulate(seed, player, players=players, edition=edition).history


def true_places(history):
    return {card: place for place, cards in history.deal.by_place(history.table).items() for card in cards}


def named(deals, table):
    return [{card: table.places[place] for card, place in zip(table.deck.cards, deal, strict=True)} for deal in deals]


def small_game(seed, lies=0.0, half_caught=None, house_rules=None):
    """Return a game small enough for brute force, with any kind of table and event.

    `lies` is the chance that an event is drawn from another deal, and so may be untrue. By default two seeds in five
    give a game of half-caught turns, in which players may also leave. Three seeds in seven give a random mix of house
    rules, with cards that are shown outside a question and claims that are recorded.
    """
    if half_caught is None:
        half_caught = seed % 5 >= 3
    if house_rules is None:
        house_rules = seed % 7 in (1, 4, 6)
    random = Random(seed)
    deck = Deck(*([f"{kind}{n}" for n in range(random.choice(sizes))] for kind, sizes in _SIZES.items()))
    if house_rules and random.random() < 0.6:
        deck = deck_of(random.choice(_OTHER_SIZES))
    players = tuple("ABCD"[: random.randint(3 if half_caught else 2, 4 if len(deck.cards) < 10 else 3)])
    piles = (Pile("Table", 1),) if random.random() < 0.2 else ()
    sizes = list(deal_clockwise(deck, len(players), piles))
    random.shuffle(sizes)
    stated = tuple(None if seed % 3 == 0 and random.random() < 0.8 else size for size in sizes)
    table = Table(deck, players, stated, piles, random.choice(["first", "first", "everyone"]))
    if house_rules:
        table = with_house_rules(table, random)

    def deal():
        return random_deal(table, [*sizes, *(pile.cards for pile in piles)], random)

    truth, me = deal(), random.choice([None, None, players[0]])
    count = random.randint(0, 12)
    events = ()
    for _ in range(count):
        where = deal() if random.random() < lies else truth
        is_half_caught = half_caught and random.random() < 0.8
        gone = players_gone(events)
        make = half_caught_event if is_half_caught else random_event
        if house_rules and random.random() < 0.45:
            make = random.choice([random_fact, random_fact, random_fact, random_show])
        events += (make(table, where, random, gone),)
    return Game(table, me, tuple(card for card in deck.cards if truth[card] == me), events)


def deck_of(sizes):
    headings = ("ghosts", "guests", "rooms", "motive", "murder times", "pets")
    cards = ([f"{kind}{n}" for n in range(size)] for kind, size in zip("ghrmtp", sizes, strict=False))
    return Deck.of(dict(zip(headings, cards, strict=False)))


def with_house_rules(table, random):
    return replace(
        table,
        questions=random.choice([None, None, 1, 2, 2, 3, 4]),
        answering=random.choice(["first", "everyone", "yes-or-no"]),
        dummies=random.choice([(), (), table.players[1:2], table.players[2:]]),
    )


def random_question(table, random):
    deck = table.deck
    if table.questions:
        return deck.names(deck.mask(random.sample(deck.cards, table.questions)))
    return tuple(random.choice(cards) for cards in deck.categories)


def random_show(table, where, random, gone=()):
    """Return a card that is shown outside a question, and that may not have been seen."""
    card = random.choice([card for card in table.deck.cards if where[card] in table.players])
    return Shown(where[card], random.choice([card, card, None]), random.choice([None, *table.after(where[card])]))


def random_fact(table, where, random, gone=()):
    """Return a recorded claim that is true of the deal `where`. It is often false of most others."""
    cards = table.deck.cards

    def claim(depth, may_ask):
        kind = random.random()
        if depth and kind < 0.7:
            is_denied = random.random() < 0.3
            parts = [claim(depth - 1, may_ask and not is_denied) for _ in range(random.randint(2, 3))]
            joined = reduce(random.choice([and_, or_, or_]), parts)
            return ~joined if is_denied else joined
        if may_ask and kind > 0.95:
            return random_event(table, where, random, gone)
        place = random.choice([*table.places, "envelope"])
        single = random.choice([Has, Has, Lacks])(place, random.choice(cards))
        return random.choice([single, single, single, ~single, OneOf(place, tuple(random.sample(cards, 2)))])

    def wrong_envelope():
        return reduce(or_, [Lacks("envelope", random.choice(some)) for some in table.deck.categories])

    while True:
        fact = Known(wrong_envelope() if random.random() < 0.15 else claim(random.choice([1, 1, 2]), may_ask=True))
        if true_of(fact, where, table):
            return fact


def random_deal(table, sizes, random):
    """Return a random deal as card -> place, for these sizes of the hands and piles."""
    envelope = [random.choice(cards) for cards in table.deck.categories]
    slots = [place for place, size in zip(table.places, sizes, strict=False) for _ in range(size)]
    random.shuffle(slots)
    rest = [card for card in table.deck.cards if card not in envelope]
    return dict.fromkeys(envelope, "envelope") | dict(zip(rest, slots, strict=True))


def random_event(table, where, random, gone=()):
    """Return a random event of any kind that is true of the deal `where`."""
    deck = table.deck
    by, named = random.choice(table.active), tuple(random.choice(cards) for cards in deck.categories)
    card, kind = random.choice(deck.cards), random.random()
    if kind < 0.15:
        return Accusation(by, named, all(where[card] == "envelope" for card in named))
    if kind < 0.25:
        place = random.choice(table.places)
        return Has(place, card) if where[card] == place else Lacks(place, card)
    if kind < 0.55:
        return OneOf(where[card], tuple(sorted({card, *random.sample(deck.cards, random.randint(1, 2))})))
    answers = []
    named = random_question(table, random) if table.questions else named
    for player in answering_order(table, by, gone):
        held = [card for card in named if where[card] == player]
        if random.random() < 0.7:
            is_seen = held and random.random() < 0.2 and table.answering != "yes-or-no"
            answers.append(Answer(player, bool(held), held[0] if is_seen else None))
        if held and table.answering == "first":
            break
    return Suggestion(by, named, tuple(answers))


def half_caught_event(table, where, random, gone=()):
    """Return a turn of which some cards or the shower may have been missed, or else a departure.

    The event is true of the deal `where`.
    """
    by = random.choice(table.active)
    named = tuple(random.choice(cards) for cards in table.deck.categories)
    cards = [card if random.random() < 0.8 else None for card in named]
    kind = random.random()
    if kind < 0.08 and by not in gone:
        hand = tuple(card for card in table.deck.cards if where[card] == by)
        return Leaves(by) if kind < 0.06 else Reveals(by, hand)
    if kind < 0.15:
        return Accusation(by, tuple(cards), all(where[card] == "envelope" for card in named))
    if table.questions:
        named = random_question(table, random)
        cards = [card if random.random() < 0.9 else None for card in named]
    answers, unnamed = [], []
    for player in answering_order(table, by, gone):
        held = [card for card in named if where[card] == player]
        seen = random.choice(held) if held and random.random() < 0.15 and table.answering != "yes-or-no" else None
        if seen:
            cards[named.index(seen)] = seen
        if held and not unnamed and random.random() < 0.75:
            unnamed.append(Answer(None, True, seen))
        elif random.random() < (0.7 if held else 0.25):
            answers.append(Answer(player, bool(held), seen))
        if held and table.answering == "first":
            break
    if table.questions:
        cards.sort(key=lambda card: card is None)
    return Suggestion(by, tuple(cards), (*answers, *unnamed))


_OTHER_SIZES = [(3, 4), (4, 4), (3, 3, 3), (2, 3, 2, 3), (2, 2, 2, 3), (2, 2, 2, 2, 2), (2, 1, 2, 2, 2, 2)]
_SIZES = {"s": (1, 2, 3, 3), "w": (2, 3, 3), "r": (3, 4)}


def large_deck(sizes):
    return Deck(*([f"{kind}{n}" for n in range(size)] for kind, size in zip("swr", sizes, strict=True)))


def hinted_actions(game):
    """Play a practice game by its hints, and yield each of the person's actions just before it is taken."""
    while not game.state.over:
        if game.waiting:
            game.advance()
            continue
        action = (
            Action("show", card=game.choices[-1]) if game.choices else _following(hint_for(game).advice, game.legal)
        )
        yield action
        game.act(action)


def _following(hint, legal):
    if hint.accuse:
        return Action("accuse", hint.accuse)
    if hint.move and hint.move.how == "walk":
        return Action("move", to=hint.move.to)
    if hint.move and hint.move.how != "stay":
        return Action(hint.move.how)
    return Action("ask", hint.suggestions[0].cards) if "ask" in legal else Action("end")


def typed(action):
    """Return the lines that a person types to take an action."""
    if action.kind == "accuse":
        return [f"accuse {' '.join(action.cards)}", "yes"]
    detail = action.to or action.card or " ".join((action.cards or ())[:2])
    return [f"{'go' if action.kind == 'move' else action.kind} {detail}"]


def assert_plain(reply):
    """Check that a reply holds no live object and no markup."""
    text = json.dumps(msgspec.to_builtins(reply))
    assert "</" not in text


def random_claim(table, deals, random, depth=3):
    """Return a random nested claim, each of whose events is true of one of these deals."""
    if not depth or random.random() < 0.25:
        make = half_caught_event if random.random() < 0.25 else random_event
        return make(table, random.choice(deals), random)
    parts = [random_claim(table, deals, random, depth - 1) for _ in range(random.randint(2, 3))]
    claim = reduce(random.choice([and_, or_]), parts)
    return ~claim if random.random() < 0.35 else claim


_IDS = count()


def bridge_to(folder):
    """Return a function that sends a page's request to a new server, and returns its answer."""
    bridge = Bridge(GameFolder(folder / "games"), Shelf(folder / "decks.json"), "here")
    return lambda page, command="open", game="", **more: json.loads(
        bridge.answer(json.dumps({"id": str(next(_IDS)), "page": page, "command": command, "game": game} | more))
    )
