"""What can be said about a game. Punctuation is free, except where a `gap` says otherwise."""

from functools import partial

from cluesat.model.events import Accusation, Leaves, Reveals
from cluesat.notation.spoken.rules import NO_WORDS, Rule, gap, many, maybe, word
from cluesat.notation.spoken.said import THEM, Act, Facts, Holders, Holding, HowHeld, Question, Reply, Shown, Who


def _all(*values: object) -> tuple[object, ...]:
    return values


def verb(meaning: str) -> Rule:
    return maybe(word("auxiliary")) + word(meaning)


# Names, and lists of them.

TOUCHING = gap(lambda marks: not marks)
LIGHT = gap(lambda marks: set(marks) <= set(",:()[]"))
STOP = gap(lambda marks: not set(marks).isdisjoint(".;!")) | maybe(word("and")) + word("then")
AND = word("and")
ARTICLE = maybe(word("article"))

PLAYER = word("player")
PLACE = ARTICLE + word("place")
CARD = ARTICLE + word("card")


def and_list(item: Rule) -> Rule:
    return item + many(LIGHT + maybe(AND) + item)


def or_list(item: Rule, joiner: Rule) -> Rule:
    """Two or more, with the joiner before the last at least."""
    return item + many(LIGHT + maybe(joiner) + item) + LIGHT + joiner + item


CARDS = maybe(word("both")) + and_list(CARD)
CARDS_OR = maybe(word("either")) + or_list(CARD, word("or"))
CARDS_NOR = CARD | or_list(CARD, word("nor"))
PLAYERS = (and_list(PLAYER) + maybe(word("both"))).gives(_all)

# Replies to a question.

ANYBODY = PLAYER | word("somebody").means(None)
RECIPIENT = PLAYER | word("them").means(THEM)
UNSEEN = ARTICLE + word("unseen")
SHOWN_CARD = CARD + maybe(word("unseen")) | maybe(UNSEEN).means(None)
SHOWN = (
    SHOWN_CARD.gives(Shown)
    | (TOUCHING + RECIPIENT + SHOWN_CARD).gives(lambda to, card: Shown(card, to))
    | (SHOWN_CARD + word("to") + RECIPIENT).gives(Shown)
)
SHOWERS = PLAYERS | word("somebody").means((None,))
TO_THEM = maybe(TOUCHING + RECIPIENT).gives(lambda to=THEM: Shown(to=to))
ANYTHING = maybe(ARTICLE + word("anything"))
NOT_HAS = word("has_not") | (word("does_not") | word("cannot")) + word("has")

PASSES = (
    (verb("passes") | maybe(verb("has")) + word("nothing") | NOT_HAS + ANYTHING).means(Shown())
    | verb("shows") + TO_THEM + word("nothing")
    | (word("does_not") | word("cannot")) + word("show") + TO_THEM + ANYTHING
    | (word("cannot") + maybe(word("answer")) + ANYTHING).means(Shown())
)
NOBODY = (
    word("nobody") + maybe(word("can")) + (verb("shows") | word("show")) + TO_THEM + ANYTHING
    | (word("nobody") + maybe(word("can") | word("auxiliary") | verb("has") + ANYTHING)).means(Shown())
    | word("everyone") + PASSES
    | word("unanswered").means(Shown())
)


def reply(act: Act, rule: Rule) -> Rule:
    return rule.gives(lambda players, *shown: Reply(players, act, *shown))


RECEIVER = TO_THEM + word("received") | NO_WORDS.means(Shown())
RECEIVED = (RECEIVER + SHOWN_CARD).gives(lambda shown, card: shown._replace(card=card))
SHOW = (
    reply("shows", SHOWERS + (verb("shows") | verb("reveals")) + SHOWN)
    | reply("shows", SHOWERS + (word("agrees") | verb("has") + UNSEEN))
    | reply("has", ANYBODY.gives(_all) + verb("has") + CARD.gives(Shown))
    | (RECEIVED + word("shown_by") + ANYBODY).gives(lambda shown, player: Reply((player,), "shows", shown))
)
NAMED = reply("named", ANYBODY.gives(_all) + SHOWN_CARD.gives(Shown))
NO_SHOW = reply("passes", PLAYERS + PASSES) | reply("skips", PLAYERS + verb("skips"))
NONE_SHOWS = reply("nobody", NO_WORDS.means(()) + NOBODY)

# A name with no verb might be one who passed if it follows a dash, or who was shown the card if it follows a verb.
COMMA = gap(lambda marks: marks in (",", ";", "."))
ALL_NAMED = NAMED + many(TOUCHING + NAMED)
MORE_SHOWS = many(maybe(AND) + (SHOW | NO_SHOW) | (AND | COMMA) + ALL_NAMED)
PASSING = many(maybe(AND) + NO_SHOW)
ANSWERED = (
    PASSING + maybe(AND) + (SHOW | ALL_NAMED) + MORE_SHOWS
    | PASSING + maybe(AND) + NONE_SHOWS + PASSING
    | (word("nothing") + maybe(word("shows"))).means(Reply((), "nobody"))
)
"""The replies say who showed a card, or that nobody did."""

# Questions and accusations.

GLUE = many(word("glue"))
NAMED_CARD = GLUE + CARD
ASKED_CARD = NAMED_CARD | GLUE + ARTICLE + word("not_caught").means(None)
TRIO = (ASKED_CARD + ASKED_CARD + ASKED_CARD).gives(_all)
ASKING = ANYBODY + verb("asks") + TRIO + maybe(word("query"))

QUESTION = ((ASKING | ANYBODY + TRIO) + ANSWERED.gives(_all)).gives(Question)
OPEN_QUESTION = (ASKING + PASSING.gives(_all) | ANYBODY + TRIO + (NO_SHOW + PASSING).gives(_all)).gives(Question)

ACCUSED = verb("accuses") + (NAMED_CARD + NAMED_CARD + NAMED_CARD).gives(_all)
VERDICT = maybe(AND) + maybe(word("was")) + (word("right").means(True) | word("wrong").means(False))
HOW_ACCUSED = word("rightly").means(True) | word("wrongly").means(False)
ACCUSATION = (PLAYER + ACCUSED + VERDICT).gives(Accusation) | (PLAYER + HOW_ACCUSED + ACCUSED).gives(
    lambda by, correct, cards: Accusation(by, cards, correct)
)

# Who holds what.


def holding(how: HowHeld, cards: Rule) -> Rule:
    return LIGHT + cards.gives(_all).gives(partial(Holding, how))


ANY_CARDS = CARDS | CARDS_OR | CARDS_NOR
DENIED = (word("no") | word("not")) + TOUCHING + CARDS_NOR
HAS = verb("has") + (
    holding("all", CARDS)
    | holding("one", CARDS_OR | word("one_of") + LIGHT + (CARDS | CARDS_OR))
    | holding("none", DENIED | word("none_of") + LIGHT + ANY_CARDS)
)
LACKS = NOT_HAS + holding("none", maybe(word("any_of")) + ANY_CARDS) | verb("lacks") + holding("none", CARDS)
BUT_NOT = holding("none", AND + DENIED | word("not") + TOUCHING + CARDS_NOR)
HOLDINGS = ((HAS + maybe(BUT_NOT) | LACKS) + many(AND + (HAS | LACKS))).gives(_all)


def holders(how: Who, places: Rule) -> Rule:
    return places.gives(_all).gives(partial(Holders, how))


EACH = holders("each", and_list(PLACE) + maybe(word("both")))
ONE = holders("one", maybe(word("either")) + or_list(PLACE, word("or"))) | holders("somebody", word("somebody"))
NEITHER = holders("each", word("none_of") + or_list(PLACE, word("nor"))) | holders("nobody", word("nobody"))
WHERE = (
    CARDS.gives(_all) + (word("is_in").means("all") | word("is_not_in").means("none")) + holders("each", PLACE)
).gives(lambda cards, how, place: Facts(place, (Holding(how, cards),)))
FACTS = WHERE | (
    EACH + HOLDINGS
    | ONE + verb("has") + holding("all", CARDS).gives(_all)
    | NEITHER + verb("has") + holding("none", maybe(word("any_of")) + ANY_CARDS).gives(_all)
).gives(Facts)

SEEN_BY = RECIPIENT.means(None)
SEEN = holding("all", CARDS).gives(_all)
GLIMPSE = (holders("each", PLAYER) + verb("shows") + (SEEN | SEEN_BY + SEEN | SEEN + word("to") + SEEN_BY)).gives(
    lambda place, *rest: Facts(place, next(filter(None, rest)))
)
"""A card that is shown outside any question."""

DEPARTURE = (PLAYER + verb("leaves")).gives(Leaves) | (
    PLAYER + maybe(verb("leaves") + AND) + verb("reveals") + CARDS.gives(_all)
).gives(Reveals)

# Whole lines.

REMARK = FACTS | DEPARTURE | ACCUSATION
REMARKS = REMARK + many(maybe(AND) + REMARK)
LINE = REMARKS | GLIMPSE | OPEN_QUESTION | QUESTION + maybe(STOP + REMARKS)

CARD_LIST = CARD + many(maybe(AND | word("glue")) + CARD)
CELL = CARD + maybe(maybe(word("glue")) + PLACE)
