"""What can be said about a game. Punctuation is free, except where a `gap` says otherwise."""

from functools import partial

from cluesat.model.events import Leaves, Reveals
from cluesat.model.table import ENVELOPE
from cluesat.notation.spoken.rules import NO_WORDS, Rule, gap, many, maybe, unless, word
from cluesat.notation.spoken.said import (
    THEM,
    Accused,
    Act,
    Facts,
    Holders,
    Holding,
    HowHeld,
    Question,
    Reply,
    Shown,
    Who,
)


def _all(*values: object) -> tuple[object, ...]:
    return values


def verb(meaning: str) -> Rule:
    return maybe(word("auxiliary")) + word(meaning)


# Names, and lists of them. A filler word in a list may be a speaker's correction, as in "plum, er, rope".

TOUCHING = gap(lambda marks: not marks)
LIGHT = gap(lambda marks: set(marks) <= set(",:()[]"))
COMMA = gap(lambda marks: marks in (",", ";", "."))
STOP = gap(lambda marks: not set(marks).isdisjoint(".;!")) | maybe(word("and")) + word("then")
AND = word("and")
JOINT = maybe(AND | word("but"))
NO_PAUSE = unless(word("filler"))
ARTICLE = maybe(word("article"))

PLAYER = word("player")
PLACE = ARTICLE + word("place")
CARD = ARTICLE + word("card")


def and_list(item: Rule, apart: Rule = LIGHT) -> Rule:
    return item + many((LIGHT + AND | LIGHT + apart + NO_PAUSE) + item)


def or_list(item: Rule, joiner: Rule) -> Rule:
    """Two or more, with the joiner before the last at least."""
    return item + many(LIGHT + (joiner | NO_PAUSE) + item) + LIGHT + joiner + item


CARDS = and_list(CARD)
ALL_CARDS = maybe(word("both")) + CARDS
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
SHOWERS = maybe(word("only")) + PLAYERS | word("somebody").means((None,))
TO_THEM = maybe(TOUCHING + RECIPIENT).gives(lambda to=THEM: Shown(to=to))
ANYTHING = maybe(ARTICLE + word("anything"))
NOT = word("does_not") | word("cannot")
NOT_HAS = word("has_not") | NOT + word("has")

PASSES = (
    (verb("passes") | maybe(verb("has")) + word("nothing") | NOT_HAS + ANYTHING).means(Shown())
    | verb("shows") + TO_THEM + word("nothing")
    | NOT + word("show") + TO_THEM + ANYTHING
    | (word("does_not") | word("cannot") + maybe(word("answer")) + ANYTHING).means(Shown())
)
DID = maybe(word("can")) + (verb("shows") | word("show")) + TO_THEM + ANYTHING | (
    maybe(word("can") | word("auxiliary") | verb("has") + ANYTHING).means(Shown())
)
NOBODY = word("nobody") + DID | word("everyone") + PASSES | word("unanswered").means(Shown())
NO_PLAYERS = NO_WORDS.means(())


def reply(act: Act, rule: Rule) -> Rule:
    return rule.gives(lambda players, *shown: Reply(players, act, *shown))


RECEIVER = TO_THEM + word("received") | NO_WORDS.means(Shown())
RECEIVED = (RECEIVER + SHOWN_CARD).gives(lambda shown, card: shown._replace(card=card))
SHOW = (
    reply("shows", SHOWERS + (verb("shows") | verb("reveals")) + SHOWN + maybe(word("too")))
    | reply("shows", SHOWERS + (word("agrees") | verb("has") + UNSEEN))
    | reply("has", ANYBODY.gives(_all) + verb("has") + CARD.gives(Shown))
    | (RECEIVED + word("shown_by") + ANYBODY).gives(lambda shown, player: Reply((player,), "shows", shown))
    | (NOBODY + word("except") + PLAYERS).gives(lambda _, players: Reply(players, "shows"))
    | reply("rest show", NO_PLAYERS + (word("everyone") | word("the_rest")) + verb("shows") + maybe(UNSEEN))
)
NO_SHOW = (
    reply("passes", PLAYERS + PASSES + maybe(word("too")))
    | reply("passes", word("nothing") + word("shown_by") + PLAYERS)
    | reply("skips", PLAYERS + verb("skips"))
)
LIKEWISE = reply("likewise", PLAYERS + word("too") | word("so_did") + PLAYERS)
NONE_SHOWS = reply("nobody", NO_PLAYERS + NOBODY)
REST_PASS = reply("rest pass", NO_PLAYERS + (word("the_rest") + PASSES | word("nobody_else") + DID))

# A name with no verb shows a card. After a dash or an "and" it might have passed, and after a verb have seen the card.
NAMED = reply("named", NO_PAUSE + ANYBODY.gives(_all) + SHOWN_CARD.gives(Shown))
ALL_NAMED = NAMED + many(TOUCHING + NAMED)
MORE_SHOWS = many(JOINT + (SHOW | NO_SHOW | LIKEWISE | REST_PASS) | (AND | COMMA) + ALL_NAMED)
SOME_PASS = NO_SHOW + many(JOINT + (NO_SHOW | LIKEWISE))
PASSING = maybe(JOINT + SOME_PASS)
ANSWERED = (
    (PASSING + JOINT + SHOW | (JOINT + maybe(word("then")) | JOINT + SOME_PASS) + ALL_NAMED) + MORE_SHOWS
    | PASSING + JOINT + (NONE_SHOWS | REST_PASS) + PASSING
    | (word("nothing") + maybe(word("shows"))).means(Reply((), "nobody"))
)
"""The replies say who showed a card, or that nobody did."""

# Questions and accusations.

GLUE = many(word("glue"))
NAMED_CARD = GLUE + CARD
ASKED_CARD = NAMED_CARD | GLUE + ARTICLE + word("not_caught").means(None)
TRIO = (ASKED_CARD + ASKED_CARD + ASKED_CARD).gives(_all) + maybe(word("query"))
ASKER = ANYBODY + maybe(word("turn"))

QUESTION = (ASKER + maybe(verb("asks")) + TRIO + ANSWERED.gives(_all)).gives(Question)
OPEN_QUESTION = (ASKER + (verb("asks") + TRIO + PASSING.gives(_all) | TRIO + SOME_PASS.gives(_all))).gives(Question)

CLAIM = (NAMED_CARD + NAMED_CARD + NAMED_CARD).gives(_all)
RIGHT = word("right").means(True)
VERDICT = RIGHT | word("wrong").means(False)
HOW_ACCUSED = word("rightly").means(True) | word("wrongly").means(False)
ACCUSATION = (
    (PLAYER + verb("accuses") + CLAIM + JOINT + maybe(word("was")) + VERDICT).gives(Accused)
    | (PLAYER + verb("guesses") + CLAIM + JOINT + maybe(word("was")) + RIGHT).gives(Accused)
    | (PLAYER + verb("wins_with") + CLAIM + NO_WORDS.means(True)).gives(Accused)
    | (PLAYER + HOW_ACCUSED + verb("accuses") + CLAIM).gives(lambda by, correct, cards: Accused(by, cards, correct))
    | (PLAYER + verb("accuses") + CLAIM + JOINT + PLAYER + maybe(word("was")) + VERDICT).gives(
        lambda by, cards, judged, correct: Accused(by, cards, correct, judged)
    )
)

# Who holds what.


def holding(how: HowHeld, cards: Rule) -> Rule:
    return LIGHT + cards.gives(_all).gives(partial(Holding, how)) + maybe(word("too"))


def holders(how: Who, places: Rule) -> Rule:
    return places.gives(_all).gives(partial(Holders, how))


ANY_CARDS = CARDS | CARDS_OR | CARDS_NOR
DENIED = (word("no") | word("not")) + TOUCHING + CARDS_NOR
SOME_HELD = holding("all", ALL_CARDS) | holding("one", CARDS_OR | word("one_of") + LIGHT + (CARDS | CARDS_OR))
NONE_HELD = holding("none", maybe(word("any_of")) + ANY_CARDS)
HAS = verb("has") + (SOME_HELD | holding("none", DENIED | word("none_of") + LIGHT + ANY_CARDS))
LACKS = NOT_HAS + NONE_HELD | (verb("lacks") | verb("passed_on")) + holding("none", ALL_CARDS)
ALSO = AND | word("but")
BUT_NOT = holding("none", ALSO + DENIED | word("not") + TOUCHING + CARDS_NOR)
HOLDINGS = ((HAS + maybe(BUT_NOT) | LACKS) + many(ALSO + (HAS | LACKS))).gives(_all)

EACH = holders("each", and_list(PLACE, apart=COMMA) + maybe(word("both")))
ONE = holders("one", maybe(word("either")) + or_list(PLACE, word("or"))) | holders("somebody", word("somebody"))
NEITHER = holders("each", word("none_of") + or_list(PLACE, word("nor")))
NONE = holders("nobody", word("nobody") | word("nobody_else"))
IS_IN = word("is_in").means("all") | word("is_not_in").means("none")
THE_ANSWER = holders("each", NO_WORDS.means(ENVELOPE))
FACTS = (
    EACH + HOLDINGS
    | ONE + verb("has") + holding("all", CARDS).gives(_all)
    | (NEITHER | NONE) + verb("has") + NONE_HELD.gives(_all)
    | THE_ANSWER + (word("it_is") + holding("all", CARD) | word("it_is_not") + NONE_HELD).gives(_all)
).gives(Facts) | (CARDS.gives(_all) + IS_IN + holders("each", PLACE)).gives(
    lambda cards, how, place: Facts(place, (Holding(how, cards),))
)

SEEN = SOME_HELD.gives(_all)
SEEN_BY = RECIPIENT.unheeded()
GLIMPSE = (holders("each", PLAYER) + verb("shows") + (maybe(SEEN_BY) + SEEN | SEEN + word("to") + SEEN_BY)).gives(
    Facts
) | (SEEN_BY + word("received") + SEEN + word("shown_by") + holders("each", PLAYER)).gives(
    lambda seen, player: Facts(player, seen)
)
"""A card that is shown outside any question."""

REVEALS = verb("reveals") + CARDS.gives(_all)
DEPARTURE = and_list(PLAYER.gives(Leaves), apart=COMMA) + verb("leaves") | (
    PLAYER + (maybe(verb("leaves") + AND) + REVEALS | REVEALS + AND + verb("leaves"))
).gives(Reveals)

# Whole lines.

REMARK = FACTS | DEPARTURE | ACCUSATION
REMARKS = REMARK + many(JOINT + REMARK)
GLIMPSES = GLIMPSE + many((AND | COMMA) + GLIMPSE)
LINE = maybe(word("opener")) + (REMARKS | GLIMPSES | OPEN_QUESTION | QUESTION + maybe(STOP + REMARKS))

CARD_LIST = maybe(word("i_have")) + CARD + many(maybe(AND | word("glue")) + CARD)
CELL = CARD + maybe(maybe(word("glue")) + PLACE)
