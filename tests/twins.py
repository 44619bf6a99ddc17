"""These are slow, obvious versions of the clever code. They share nothing with it but the model's values."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations, product
from math import log2

from cluesat import Accusation, Has, Known, Lacks, Leaves, OneOf, Query, Reveals, Shown, Suggestion
from cluesat.model.board import row_and_column, square_name


def sizes_allowed(table):
    dealt = (
        len(table.deck.cards)
        - len(table.deck.categories)
        - sum(pile.cards for pile in table.piles)
        - len(table.face_up)
    )
    even = {dealt // len(table.players), -(-dealt // len(table.players))}
    lying = [pile.cards for pile in table.piles] + [len(table.face_up)] * bool(table.face_up)
    return [even if size is None else {size} for size in table.sizes] + [{size} for size in lying]


def still_there(table, events):
    gone = [event.player for event in events if isinstance(event, Leaves | Reveals)]
    return [player for player in table.players if player not in gone]


def showers(event, answer, present):
    """Return the players who may have given an answer."""
    spoken_for = [event.by, *(other.player for other in event.answers)]
    return [answer.player] if answer.player else [player for player in present if player not in spoken_for]


def showable(event, answer, table):
    """Return the cards that may have been shown in an answer."""
    if answer.card or None not in event.cards:
        return [answer.card] if answer.card else event.cards
    deck = table.deck
    missed = [deck.cards] * len(event.cards) if table.questions else deck.categories
    choices = [[card] if card else any_card for card, any_card in zip(event.cards, missed, strict=True)]
    return list(dict.fromkeys(card for cards in choices for card in cards))


def true_of(event, where, table=None, present=()):
    """Tell whether an event is true of a deal, given as card -> place, when the players `present` still answer.

    Only a half-caught turn needs the table and the players.
    """
    match event:
        case Suggestion(_, cards, answers):
            return all(
                any(where[card] in showers(event, answer, present) for card in showable(event, answer, table))
                if answer.shows
                else all(where[card] != answer.player for card in cards if card)
                for answer in answers
            )
        case Accusation(_, cards, True):
            return all(where[card] == "envelope" for card in cards if card)
        case Accusation(_, cards, False):
            return None in cards or any(where[card] != "envelope" for card in cards)
        case Has(place, card):
            return where[card] == place
        case Lacks(place, card):
            return where[card] != place
        case OneOf(place, cards):
            return any(where[card] == place for card in cards)
        case Reveals(player, cards):
            return set(cards) == {card for card in where if where[card] == player}
        case Leaves():
            return True
        case Shown(by, card):
            return card is None or where[card] == by
        case Known(claim):
            return true_of(claim, where, table, present)
        case Query(operator, parts):
            values = [true_of(part, where, table, present) for part in parts]
            return {"and": all(values), "or": any(values), "not": not values[0]}[operator]


def clauses_of(claim, table, is_denied=False):
    """Multiply a recorded claim out into clauses, each a set of (card, place, whether it is held)."""

    def units(cards, place, is_held):
        return [{(card, place, is_held)} for card in cards if card]

    match claim:
        case Query("not", (part,)):
            return clauses_of(part, table, not is_denied)
        case Query(operator, parts):
            each = [clauses_of(part, table, is_denied) for part in parts]
            if (operator == "and") != is_denied:
                return [clause for some in each for clause in some]
            return [set().union(*chosen) for chosen in product(*each)]
        case Has(place, card) | Lacks(place, card):
            return units([card], place, isinstance(claim, Has) != is_denied)
        case OneOf(place, cards):
            return units(cards, place, False) if is_denied else [{(card, place, True) for card in cards}]
        case Accusation(_, cards, correct):
            return units(cards, "envelope", True) if correct else [{(card, "envelope", False) for card in cards}]
        case Suggestion(_, cards, answers):
            passes = [unit for answer in answers if not answer.shows for unit in units(cards, answer.player, False)]
            shows = [answer for answer in answers if answer.shows]
            return passes + [{(card, one.player, True) for card in showable(claim, one, table)} for one in shows]


def fitting_deals(game):
    return list(_fitting_deals(game))


@lru_cache(maxsize=256)
def _fitting_deals(game):
    """List the deals that fit a game. The list is cached, since many tests ask about the same seeded games."""
    deals = _all_deals(game.table, game.me, game.hand)
    for at, event in enumerate(game.events):
        present = still_there(game.table, game.events[:at])
        deals = [where for where in deals if true_of(event, where, game.table, present)]
    return deals


@lru_cache(maxsize=8)
def _all_deals(table, me, my_hand):
    def hands(cards, places, where):
        if not places:
            yield from [] if cards else [where]
            return
        (place, sizes), *rest = places
        for size in sorted(sizes) if rest else sizes & {len(cards)}:
            for hand in combinations(cards, size):
                if place != me or set(hand) == set(my_hand):
                    left = [card for card in cards if card not in hand]
                    yield from hands(left, rest, where | dict.fromkeys(hand, place))

    places = list(zip(table.places, sizes_allowed(table), strict=False))
    deals = []
    for envelope in product(*table.deck.categories):
        rest = [card for card in table.deck.cards if card not in envelope]
        deals += hands(rest, places, dict.fromkeys(envelope, "envelope"))
    return [where for where in deals if all(where[card] == "face up" for card in table.face_up)]


def agreed_marks(game, deals):
    marks = {}
    for card, place in product(game.table.deck.cards, game.table.places):
        held = {where[card] == place for where in deals}
        if len(held) == 1:
            marks[card, place] = "yes" if True in held else "no"
    return marks


BASIC = {"one-place", "last-place", "one-answer", "last-answer"}
COUNTING = BASIC | {"full-hand", "last-cards"}
CLAUSES = COUNTING | {"last-of-clue", "wrong-accusation", "clues-fill-hand"}


def marks_by_rules(game, level):
    """Apply the rules as the docs word them, to a game that some deal fits. `level` is a name or a set of rules."""
    rules = {"basic": BASIC, "counting": COUNTING, "clauses": CLAUSES}[level] if isinstance(level, str) else level
    table, cards = game.table, game.table.deck.cards
    marks, shows, wrong = {}, [], []

    def mark(some, place, value):
        for card in some:
            marks.setdefault((card, place), value)

    def having(place, values, among=cards):
        return [card for card in among if marks.get((card, place)) in values]

    if game.me:
        mark(game.hand, game.me, "yes")
        mark(cards, game.me, "no")
    for at, event in enumerate(game.events):
        if isinstance(event, Suggestion):
            for answer in event.answers:
                players = showers(event, answer, still_there(table, game.events[:at]))
                if answer.card and answer.player:
                    mark([answer.card], answer.player, "yes")
                elif answer.card:
                    for place in set(table.places) - set(players):
                        mark([answer.card], place, "no")
                elif answer.shows:
                    shows.append(set(product(showable(event, answer, table), players)))
                else:
                    mark(filter(None, event.cards), answer.player, "no")
        elif isinstance(event, Accusation):
            if event.correct:
                mark(filter(None, event.cards), "envelope", "yes")
            elif None not in event.cards:
                wrong.append(event.cards)
        elif isinstance(event, OneOf):
            shows.append({(card, event.place) for card in event.cards})
        elif isinstance(event, Reveals):
            mark(event.cards, event.player, "yes")
            mark(cards, event.player, "no")
        elif isinstance(event, Shown):
            mark(filter(None, [event.card]), event.by, "yes")
        elif isinstance(event, Known):
            for clause in clauses_of(event.claim, table):
                lacked = sorted(card for card, place, is_held in clause if place == "envelope" and not is_held)
                if len(clause) == 1:
                    ((card, place, is_held),) = clause
                    mark([card], place, "yes" if is_held else "no")
                elif (
                    sorted(map(table.deck.category.get, lacked))
                    == [*range(len(table.deck.categories))]
                    == [*range(len(clause))]
                ):
                    wrong.append(lacked)
                else:  # To lack a card is for another place to hold it.
                    cells = product(cards, table.places)
                    shows.append(
                        {
                            (c, p)
                            for c, p in cells
                            for card, place, is_held in clause
                            if c == card and (p == place) == is_held
                        }
                    )
        elif not isinstance(event, Leaves):
            mark([event.card], event.place, "yes" if isinstance(event, Has) else "no")

    if "search" in rules:
        marks |= {cell: "no" for cell, value in agreed_marks(game, fitting_deals(game)).items() if value == "no"}
    before = None
    while before != len(marks):
        before = len(marks)
        rows = [[(card, place) for place in table.places] for card in cards]
        for group in rows + [[(card, "envelope") for card in category] for category in table.deck.categories]:
            left = [cell for cell in group if marks.get(cell) != "no"]
            kind = "place" if group in rows else "answer"
            if f"last-{kind}" in rules and len(left) == 1:
                marks[left[0]] = "yes"
            if f"one-{kind}" in rules and any(marks.get(cell) == "yes" for cell in group):
                marks.update({cell: "no" for cell in group if cell not in marks})
        if rules <= BASIC:
            continue
        able = [({place for card, place in cells if marks.get((card, place)) != "no"}, cells) for cells in shows]
        clues = [
            (min(places), [card for card, place in cells if place in places])
            for places, cells in able
            if len(places) == 1
        ]
        possible = [
            [size for size in sizes if len(having(place, ["yes"])) <= size <= len(having(place, ["yes", None]))]
            for place, sizes in zip(table.places, sizes_allowed(table), strict=False)
        ]
        adding_up = [sizes for sizes in product(*possible) if sum(sizes) == len(cards) - len(table.deck.categories)]
        for place, sizes in zip(table.places, zip(*adding_up, strict=True), strict=False):
            if "full-hand" in rules and len(having(place, ["yes"])) == max(sizes):
                mark(cards, place, "no")
            if "last-cards" in rules and len(having(place, ["yes", None])) == min(sizes):
                mark(cards, place, "yes")
            opened = [having(p, [None], some) for p, some in clues if p == place and not having(p, ["yes"], some)]
            for chosen in combinations(opened, max(sizes) - len(having(place, ["yes"]))):
                used = [card for clue in chosen for card in clue]
                if "clues-fill-hand" in rules and used and len(used) == len(set(used)):
                    mark([card for card in cards if card not in used], place, "no")
        for place, some in clues if "last-of-clue" in rules else ():
            if len(left := having(place, ["yes", None], some)) == 1:
                mark(left, place, "yes")
        for accused in wrong if "wrong-accusation" in rules else ():
            if len(having("envelope", ["yes"], accused)) == len(accused) - 1:
                mark(accused, "envelope", "no")
    return marks


def naive_bits_left(deals, weights, table, asker, cards):
    joint = defaultdict(lambda: defaultdict(float))
    for where, weight in zip(deals, weights, strict=True):
        options = [held for p in table.after(asker) if (held := [(p, card) for card in cards if where[card] == p])]
        ways = list(product(*(options[:1] if table.answering == "first" else options)))
        if table.answering == "yes-or-no":
            ways = [tuple(held[0][0] for held in options)]
        for way in ways:
            joint[way][tuple(card for card in where if where[card] == "envelope")] += weight / len(ways)
    return -sum(p * log2(p / sum(row.values())) for row in joint.values() for p in row.values())


def naive_reach(board, start, roll, tokens):
    """Return the rooms and squares that a roll reaches, by walking every path a step at a time."""

    def beside(square):
        row, column = row_and_column(square)
        near = [square_name(row + down, column + across) for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))]
        return [other for other in near if other in board.bit]

    rooms, ends, paths = set(), set(), [[start]]
    for _ in range(roll):
        rooms |= {door.room for door in board.doors for path in paths if door.outside == path[-1]} - {start}
        paths = [
            [*path, step]
            for path in paths
            for step in (
                [d.outside for d in board.doors if d.room == start] if path[-1] in board.rooms else beside(path[-1])
            )
            if step not in path and step not in tokens
        ]
        ends = {path[-1] for path in paths} or (set() if rooms else ends)
    return rooms | ends


def holds_in(claim, where, game):
    """Tell whether an event or a query is true of a deal, if it is claimed at the end of a game."""
    return true_of(claim, where, game.table, still_there(game.table, game.events))
