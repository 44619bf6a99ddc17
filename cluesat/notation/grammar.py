"""What can be said about a game, in a short line, in a sentence or in a claim.

The rules here only find what was said, and `meaning.py` turns that into events. The words are in `words.toml`.
Punctuation is free unless a `gap` says otherwise. A way of speaking is left out if people could mean two things by it.
Some of those are listed at the end all the same, so that they can be refused with a reason.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from cluesat.model.events import Leaves
from cluesat.model.words import listed
from cluesat.notation.parser import NO_WORDS, Pattern, Sentence, before, gap, many, maybe, times, unless, where, word

# What was said. None stands for a card or a player that was not caught.

THEM = ""
"""This stands for "him" or "her", or for a player whom the line does not name."""

Act = Literal[
    "shows", "is named", "did", "rest show",
    "passes", "fails", "says no", "did not", "rest fail", "rest did not", "nobody", "nobody did",
    "skips", "likewise",
]  # fmt: skip
"""One who `passes`, `fails` or `says no` shows no card. The acts with "did" borrow the verb of an earlier reply."""


class Showing(NamedTuple):
    card: str | None = None
    to: str = THEM


class Response(NamedTuple):
    act: Act
    players: tuple[str | None, ...] = ()
    shown: Showing = Showing()


class Asked(NamedTuple):
    by: str
    cards: tuple[str | None, ...]
    replies: tuple[Response, ...]
    restated: tuple[str, ...] = ()
    """The cards of a closing "nobody else has ..."."""


class Accused(NamedTuple):
    by: str
    cards: tuple[str | None, ...]
    """This is empty if no card was heard."""
    correct: bool
    judged: str = THEM
    """The player who is said to be right or wrong."""


How = Literal["all", "one", "none", "each lacked", "one lacked"]


class Holding(NamedTuple):
    how: How
    """Cards that are `each lacked` were joined by "and", and those of which `none` is held by "or"."""
    cards: tuple[str, ...]


class Held(NamedTuple):
    """Each of some places holds or lacks some cards."""

    places: tuple[str, ...]
    holdings: tuple[Holding, ...]


class HeldByOne(NamedTuple):
    """One of some places holds a card. With no places, some player does."""

    places: tuple[str, ...]
    card: str


class HeldByNobody(NamedTuple):
    card: str


class Solution(NamedTuple):
    """The envelope's card of a category is, or is not, one of some cards."""

    category: str
    is_so: bool
    cards: tuple[str, ...]


class Glimpsed(NamedTuple):
    """A player showed one of some cards outside any question, to a player or with None to everyone."""

    player: str
    cards: tuple[str, ...]
    """This is empty if the card was not seen."""
    to: str | None = THEM


class Revealed(NamedTuple):
    player: str
    is_whole_hand: bool
    """Whether the words themselves say that the cards are the whole hand."""
    cards: tuple[str, ...]
    has_left: bool = False


class Unsafe(NamedTuple):
    """Words that are refused. Those of a `rival` may well be what was meant, so no other reading is taken either."""

    reason: str
    rival: bool = False
    cards: tuple[str, ...] = ()
    """If one of these is named twice, the words were not meant in this way after all."""


# Names, and lists of them

TOUCHING = gap("")
NEAR = gap("", ",")
COMMA = gap(",")
AND = NEAR + word("and")
ARTICLE = maybe(word("article"))
UM = maybe(word("hesitation"))

PLAYER = word("player")
PLACE = maybe(word("the")) + word("place")
CARD = word("card") | word("the", "its") + TOUCHING + word("card")


def verb(*meanings: str) -> Pattern:
    return UM + many(word("auxiliary")) + word(*meanings) + UM


def and_list(item: Pattern) -> Pattern:
    return item + many((COMMA | AND) + item)


def listed_in_full(item: Pattern) -> Pattern:
    """Read one item, or a list that ends in "and". Without it, the "dan" of "dan, cat passed" may stand alone."""
    return item + maybe(many((COMMA | AND) + item) + AND + item + maybe(word("both")))


def or_list(item: Pattern, joiner: str) -> Pattern:
    """Read two items or more, with the joiner before the last or before each."""
    joined = NEAR + word(joiner) + item
    return item + (many(COMMA + item) | many(joined)) + joined


PUNCTUATED = where(lambda sentence, at: at < len(sentence.words) and sentence.words[at].gap not in ("", "-"))
CARDS = and_list(CARD)
CARDS_OR = maybe(word("either")) + or_list(CARD, "or")
CARDS_NOR = CARD | or_list(CARD, "nor")
# "dining hall" is two cards in a list that has no commas at all, and none in a list that has some.
CARD_LIST = CARD + (
    many((PUNCTUATED | word("glue")) + CARD) | many(TOUCHING + CARD) + maybe(TOUCHING + word("and") + CARD)
)
PLAYERS = listed_in_full(PLAYER).together()


# The replies to a question


def reply(act: Act, rule: Pattern) -> Pattern:
    return rule.gives(partial(Response, act))


def _is_unquoted(sentence: Sentence, at: int) -> bool:
    return at < len(sentence.words) and bool(sentence.words[at].plain)


def _ends_a_sentence(sentence: Sentence, at: int) -> bool:
    ends = [at, *(found.end for found in sentence.starts[at].get("closer", ()))]
    return len(sentence.words) in ends or sentence.words[at].plain == ")"


def _follows_no_empty_cell(sentence: Sentence, at: int) -> bool:
    return at < len(sentence.words) and sum(map(sentence.words[at].gap.count, ",;|")) < 2


def _follows_no_full_stop(sentence: Sentence, at: int) -> bool:
    return at < len(sentence.words) and "." not in sentence.words[at].gap


LAST = where(_ends_a_sentence)
FULL_STOP = gap(".", "!", "...")
JOINT = maybe(word("and", "but", "-")) + maybe(word("then", "next"))
# Without this between them, "dan showed me nothing" would be two replies.
BREAK = (PUNCTUATED | before(word("and", "but", "-", "then", "next"))) + JOINT
SOMEONE = word("someone", "someone_else", "?").means((None,))
RECIPIENT = PLAYER | word("them").means(THEM)
UNSEEN = (ARTICLE + word("unseen")).means(None)
SEEN = CARD + maybe(TOUCHING + word("unseen")) | word("(") + CARD + word(")")
NO_CARD = NO_WORDS.means(None)
SHOWN = (
    (SEEN | UNSEEN | NO_CARD).gives(Showing)
    | (TOUCHING + RECIPIENT + (SEEN | UNSEEN)).gives(lambda to, card: Showing(card, to))
    | (TOUCHING + where(_is_unquoted) + RECIPIENT).gives(lambda to: Showing(to=to))
    | ((SEEN | UNSEEN | NO_CARD) + word("to") + RECIPIENT).gives(Showing)
)
TO_THEM = maybe(TOUCHING + RECIPIENT).gives(lambda to=THEM: Showing(to=to))
ANYTHING = maybe(ARTICLE + word("anything"))
NOT = word("does_not", "cannot")
NOT_HAS = word("has_not") | NOT + word("has")
SHOWS = verb("shows", "disproves")
ANSWERS = verb("answers")

PASSES = verb("passes") + maybe(word("too"))
FAILS = (
    (verb("has") + word("nothing") | NOT_HAS + ANYTHING | word("says_no")).means(Showing())
    | (word("cannot") + maybe(word("answer")) + ANYTHING).means(Showing())
    | SHOWS + TO_THEM + word("nothing")
    | NOT + word("show") + TO_THEM + ANYTHING
)
HELPED = maybe(word("can")) + (SHOWS | ANSWERS | word("show")) + TO_THEM + ANYTHING | (
    word("can") | verb("has") + ANYTHING
).means(Showing())
NO_PLAYERS = NO_WORDS.means(())
SHOWERS = maybe(word("only")) + PLAYERS | SOMEONE
RECEIVED = (TO_THEM + word("received") + (SEEN | UNSEEN | NO_CARD)).gives(
    lambda shown, card: shown._replace(card=card)
) | (SEEN | UNSEEN).gives(Showing)

SHOW = (
    reply("shows", SHOWERS + SHOWS + SHOWN + maybe(word("too")))
    | reply("shows", SHOWERS + (word("says_yes") | verb("has") + UNSEEN.gives(Showing)))
    | reply("shows", SHOWERS + ANSWERS + maybe(word("with")) + (SEEN | UNSEEN).gives(Showing))
    | reply("did", SHOWERS + word("does"))
    | ((RECEIVED + word("from", "shown_by") | word("shown_by").means(Showing())) + SHOWERS).gives(
        lambda shown, players: Response("shows", players, shown)
    )
    | reply("rest show", NO_PLAYERS + word("everyone", "the_rest") + SHOWS + maybe(UNSEEN.gives(Showing)))
    | reply("rest show", NO_PLAYERS + word("everyone", "the_rest") + word("says_yes"))
)
ALL_BUT = (word("nobody") + maybe(HELPED.means(None)) | word("everyone") + PASSES).means(Response("rest fail")) + reply(
    "shows", word("except") + PLAYERS
)
SKIP = reply("skips", PLAYERS + verb("skips"))
NO_SHOW = (
    reply("passes", PLAYERS + PASSES)
    | reply("fails", PLAYERS + FAILS + maybe(word("too")))
    | reply("fails", word("nothing") + word("from", "shown_by") + PLAYERS)
    | reply("says no", PLAYERS + gap("", ":") + word("nope", "nothing"))
    | reply("did not", PLAYERS + word("does_not") + maybe(word("too")))
    | SKIP
)
LIKEWISE = reply("likewise", PLAYERS + word("too") | word("so_did") + PLAYERS)
NONE_SHOWS = reply(
    "nobody",
    NO_PLAYERS + (word("nobody") + maybe(HELPED) | word("everyone") + (PASSES | FAILS) | word("unanswered")),
) | reply("nobody did", NO_PLAYERS + word("nobody") + word("does"))
REST_FAIL = reply(
    "rest fail", NO_PLAYERS + (word("the_rest") + (PASSES | FAILS) | word("nobody_else") + HELPED)
) | reply("rest did not", NO_PLAYERS + word("nobody_else") + maybe(word("does")))

SOME_PASS = NO_SHOW + many(JOINT + (NO_SHOW | LIKEWISE))
PASSING = maybe(JOINT + SOME_PASS)
MORE_REPLIES = many(BREAK + (SHOW | NO_SHOW | LIKEWISE | REST_FAIL))
ANSWERED = (
    PASSING + JOINT + SHOW + MORE_REPLIES
    | PASSING + JOINT + (NONE_SHOWS | REST_FAIL) + PASSING
    | maybe(JOINT + SKIP) + word("-").means(Response("nobody")) + maybe(SKIP)
    | JOINT + ALL_BUT
    | JOINT + word("nobody").means(Response("rest fail")) + reply("shows", word("except") + PLAYERS + SHOWS)
    | word("(") + PASSING + JOINT + SHOW + MORE_REPLIES + word(")")
    | JOINT + (word("nothing") + maybe(word("shows"))).means(Response("nobody"))
)


def named(shower: Pattern, unseen: Pattern) -> Pattern:
    """Read the replies of a short line, in which a name with no verb shows a card.

    More words could make that name the start of something else, as in "dan and cat lack plum", so few may follow.
    """
    with_its_card = reply("is named", shower + SEEN.gives(Showing))
    anyone = where(_follows_no_empty_cell) + (
        with_its_card | reply("is named", shower + maybe(TOUCHING + unseen.gives(Showing)))
    )
    first = (word("-") | where(_follows_no_full_stop)) + anyone | JOINT + SOME_PASS + PUNCTUATED + with_its_card
    more = (gap("", ",", ";", "/") | AND) + anyone
    sure_to_be_new = word("not", "(") | PLACE + word("has_now") + CARD | PLAYER + word("asks", "accuses")
    return first + many(more) + (LAST | FULL_STOP | before(word("and") + sure_to_be_new))


# Questions and accusations

ASKED_CARD = many(word("glue", "hesitation")) + ARTICLE + (word("card") | word("not_caught").means(None))
QUESTION_CARDS = times(ASKED_CARD, lambda sentence: sentence.question_size).together() + UM
ONE_OF_EACH = times(ASKED_CARD, lambda sentence: len(sentence.deck.categories)).together() + UM
ASKED = unless(PLAYER + word("about")) + QUESTION_CARDS  # "plum asked green about ..." may be put to the player Green.
ASKER = (PLAYER + maybe(word("turn")) | word("asker")) + maybe(word("-"))
NAMED = named(PLAYER.together(), unless(word("?")) + UNSEEN)
LEFT_OPEN = LAST | before(word("and", "or", "then"))
NO = word("nope").means(Response("nobody")) + LAST
ANY_CARDS = CARD + many(NEAR + maybe(word("and", "or", "nor")) + CARD)
RESTATED = maybe(JOINT + word("nobody_else") + verb("has") + ANY_CARDS.together())

QUESTION = (
    ASKER
    + QUESTION_CARDS
    + (ANSWERED | named(PLAYER.together() | SOMEONE, UNSEEN) | JOINT + NO | JOINT + SOME_PASS + LAST).together()
    | ASKER + verb("asks", "says") + ASKED + (ANSWERED | NAMED | JOINT + SOME_PASS + LEFT_OPEN).together() + RESTATED
    | ASKER + verb("asks", "says") + ASKED + reply("shows", word("someone").means((None,))).together() + LAST
    | ASKER + verb("asks") + ASKED + (JOINT + NO | LEFT_OPEN).together()
).gives(Asked)

NOT_HEARD = NO_WORDS.means(())
ACCUSED = ONE_OF_EACH | NOT_HEARD
RIGHT = word("right").means(True)
VERDICT = RIGHT | word("wrong").means(False)
HOW_ACCUSED = word("rightly").means(True) | word("wrongly").means(False)
ACCUSATION = (
    (PLAYER + verb("accuses") + ACCUSED + JOINT + maybe(word("it_was")) + VERDICT).gives(Accused)
    | (PLAYER + verb("says") + ONE_OF_EACH + word("and") + word("it_was") + RIGHT).gives(Accused)
    | (PLAYER + verb("accuses_wrongly") + ACCUSED + NO_WORDS.means(False)).gives(Accused)
    | (PLAYER + verb("wins_with") + ONE_OF_EACH + NO_WORDS.means(True)).gives(Accused)
    | (PLAYER + HOW_ACCUSED + verb("accuses") + ACCUSED).gives(lambda by, correct, cards: Accused(by, cards, correct))
    | (PLAYER + verb("accuses") + ACCUSED + JOINT + PLAYER + maybe(word("it_was")) + VERDICT).gives(
        lambda by, cards, judged, correct: Accused(by, cards, correct, judged)
    )
)


# Who holds what


def holding(how: How, cards: Pattern) -> Pattern:
    return gap("", ":") + cards.together().gives(partial(Holding, how)) + maybe(TOUCHING + word("too"))


ALL_CARDS = maybe(word("both")) + CARDS
ONE_OF = CARDS_OR | word("one_of") + (CARD_LIST | CARDS_OR)
OF_THESE = CARDS | CARDS_NOR
NONE_OF = word("no") + TOUCHING + CARDS_NOR | word("none_of") + OF_THESE
NONE_HELD = holding("none", CARDS_NOR | word("either") + CARDS_NOR | word("any_of") + OF_THESE)
HAS = verb("has") + (holding("all", ALL_CARDS) | holding("one", ONE_OF) | holding("none", NONE_OF))
LACKS = (
    NOT_HAS + NONE_HELD
    | verb("lacks", "passed_on") + holding("each lacked", ALL_CARDS)
    | verb("passed_on") + holding("each lacked", times(TOUCHING + CARD, lambda sentence: sentence.question_size))
    | verb("lacks") + holding("one lacked", word("one_of") + (CARD_LIST | CARDS_OR))
)
BUT_NOT = (word("and", "but") + word("no", "not") | NEAR + word("not")) + holding("none", CARDS_NOR)
HOLDINGS = ((HAS + maybe(BUT_NOT) | LACKS) + many(word("and", "but") + (HAS | LACKS))).together()

PLACES = listed_in_full(PLACE).together()
EITHER = (maybe(word("either")) + or_list(PLACE, "or")).together() | word("someone", "?").means(())
NEITHER = (word("none_of") + or_list(PLACE, "nor")).together()
IS = word("is", "was")
IS_NOT = word("is_not", "was_not")
WHERE_HELD = (word("in") + PLACE + maybe(word("in_hand")) | word("with") + PLACE).together()
HELD = (
    (PLACES + HOLDINGS).gives(Held)
    | (NEITHER + verb("has") + NONE_HELD.together()).gives(Held)
    | (CARDS.together() + (IS.means("all") | IS_NOT.means("each lacked")) + WHERE_HELD).gives(
        lambda cards, how, place: Held(place, (Holding(how, cards),))
    )
    | (EITHER + verb("has") + CARD).gives(HeldByOne)
    | (word("nobody") + word("has_now") + CARD).gives(HeldByNobody)
)

ANSWER = ARTICLE + (
    word("murderer").means("suspect") | word("murder_weapon").means("weapon") | word("murder_room").means("room")
)
PRESENT = word("is").means(True) | word("is_not").means(False)
IS_SO = IS.means(True) | IS_NOT.means(False)
DID_IT = word("did_it").means(True) | word("did_not_do_it").means(False)
SOLUTION = (
    (ANSWER + IS_SO | ARTICLE + (word("weapon").means("weapon") | word("room").means("room")) + PRESENT)
    + (CARD | CARDS_OR).together()
).gives(Solution) | (CARD.together() + (IS_SO + ANSWER | DID_IT + NO_WORDS.means("suspect"))).gives(
    lambda cards, is_so, category: Solution(category, is_so, cards)
)

GLIMPSED = (CARD | ONE_OF).together()
SHOWING = PLAYER + verb("shows") + TOUCHING + unless(before(PLAYER) + word("card"))
VIEWER = RECIPIENT | word("everyone").means(None)
NOT_GLIMPSED = UNSEEN.means(())
GLIMPSE = (
    (SHOWING + (GLIMPSED | (GLIMPSED | NOT_GLIMPSED) + word("to") + VIEWER)).gives(Glimpsed)
    | (PLAYER + verb("reveals", "revealed") + CARD.together() + word("to") + VIEWER).gives(Glimpsed)
    | (SHOWING + VIEWER + (GLIMPSED | NOT_GLIMPSED)).gives(lambda player, to, cards: Glimpsed(player, cards, to))
    | (RECIPIENT + word("received") + GLIMPSED + word("from", "shown_by") + PLAYER).gives(
        lambda to, cards, player: Glimpsed(player, cards, to)
    )
)

HAND = (verb("reveals", "reveals_hand").means(True) | verb("revealed").means(False)) + CARD_LIST.together()
HAND_AND_GOES = (verb("leaves") + AND + HAND | HAND + AND + verb("leaves")) + NO_WORDS.means(True)
DEPARTURE = (PLAYER + (HAND | HAND_AND_GOES)).gives(Revealed) | (
    PLAYER.gives(Leaves) + maybe(many(COMMA + PLAYER.gives(Leaves)) + AND + PLAYER.gives(Leaves)) + verb("leaves")
)


# What cannot be made safe


def unsafe(rule: Pattern, reason: Callable[..., str]) -> Pattern:
    return rule.gives(lambda *values: Unsafe(reason(*values)))


SOME_CARDS = ANY_CARDS.together()
UNSAFE = (
    (PLAYER + verb("shows") + TOUCHING + PLAYER).gives(
        lambda player, to: Unsafe(
            f'this could mean that {player} showed a card to {to}. Give the question too, or write "{player} has" '
            "and the card",
            rival=True,
        )
    )
    | (PLACES + (verb("has", "lacks") | NOT_HAS) + (CARDS + TOUCHING + CARDS).together()).gives(
        lambda places, cards: Unsafe(
            f'this could name {listed(cards)}, or fewer cards. Put commas, "and" or "or" between cards',
            rival=True,
            cards=cards,
        )
    )
    | (PLACES + HAS + (word("and", "but") | NEAR) + word("not") + PLACE).gives(
        lambda places, held, other: Unsafe(f'say what {other} lacks, as in "and {other} lacks ..."', rival=True)
    )
    | ((PLACE + COMMA + PLACE + many(COMMA + PLACE)).together() + (LACKS | verb("leaves"))).gives(
        lambda places, *lacked: Unsafe(
            f'put "and" before {places[-1]}, if this is said of {listed(places)}', rival=True
        )
    )
    | unsafe(
        PLACES + verb("has") + (CARD + (NEAR | gap("/")) + maybe(word("and", "or")) + ANY_CARDS).together(),
        lambda places, cards: 'join cards that are all held by commas and "and", or write "has one of"',
    )
    | unsafe(
        PLAYER + verb("shows") + maybe(RECIPIENT.means(None)) + SOME_CARDS,
        lambda player, *rest: f'{player} could hold all of those cards, or one. Write "has" or "has one of"',
    )
    | unsafe(
        PLACES + (NOT_HAS | verb("lacks")) + maybe(word("both")) + SOME_CARDS,
        lambda places, cards: (
            "this could deny each of those cards, or only that all of them are held. "
            f'For the first, write "has none of {", ".join(cards)}". For the second, write "lacks one of"'
        ),
    )
    | unsafe(
        word("it") + (IS | IS_NOT) + ASKED_CARD + many(maybe(word("or")) + ASKED_CARD),
        lambda *cards: (
            '"it" could be the envelope, a card that was shown or an accusation. Say which, as in '
            '"envelope has" or "envelope lacks" and a card'
        ),
    )
    | unsafe(
        word("nobody", "nobody_else") + verb("has") + maybe(word("any_of")) + SOME_CARDS,
        lambda cards: (
            f"this could mean that no player holds {listed(cards, 'or')}, or that none but an asker does. "
            'End the question with "nobody shows", or name the players who lack the cards'
        ),
    )
    | unsafe(
        word("?", "someone") + maybe(verb("asks", "says")) + QUESTION_CARDS + (ANSWERED | NAMED | PASSING),
        lambda *values: (
            'a question needs its asker, since the passes depend on it. For what you caught, write "has '
            'one of" or "lacks"'
        ),
    )
)

# Whole lines. `speech.py` reads them as statements with connectives between.

STATEMENT = QUESTION | ACCUSATION | HELD | SOLUTION | GLIMPSE | DEPARTURE | UNSAFE
OPENING = many(word("opener", "next", "hesitation"))
ENDING = maybe(word("closer"))
PREFIX = word("not").means("not") | word("if").means("if") | word("(").means("(")
BRACKET = word(")").means(")")
CONNECTIVE = (
    (TOUCHING + word("and") + maybe(word("then", "next"))).means("and")
    | ((PUNCTUATED + word("and") | word("but")) + maybe(word("then", "next"))).means(",")
    | word("or").means("or")
    | word("then").means("then")
    | (gap(",", ";", ".", "!", "...") + maybe(word("next"))).means(",")
)

HAND_LIST = maybe(word("i_have")) + CARD_LIST
CELL = CARD + maybe(maybe(word("glue")) + PLACE)

# The cells of a spreadsheet's row.

ROW_CARD = CARD | word("not_caught").means(None)
ROW_SHOWERS = and_list(PLAYER) | word("someone", "?").means(None) | word("nobody", "nothing", "nope", "-")
ROW_SHOWN = CARD | word("unseen", "-").means(None)
