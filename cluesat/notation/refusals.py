"""The reason why a line has no reading, in words that tell its author what to change.

The parser notes the furthest word that any rule reached, and what the rules wanted there. The message is made from
that.
"""

from collections.abc import Mapping, Sequence

from cluesat.model.cards import Table
from cluesat.model.limits import CARDS_STAY_PUT
from cluesat.model.words import listed, quoted, visible
from cluesat.notation.checks import what_to_name
from cluesat.notation.names import (
    DOUBT,
    Unreadable,
    grammar_words,
)
from cluesat.notation.parser import Found, Sentence

NEARLY = 0.8
"""A word must be this much like a name to be taken for a misspelling of it, where a verb is likelier."""

_PLAYERS_VERBS = ("asks", "says", "accuses", "shows", "disproves", "passes", "skips", "has", "lacks", "does_not")
_NOT_IN_A_QUESTION = ("has_now", "lacks", "reveals", "leaves", "changes_hands")


def refusal_of_line(sentence: Sentence, table: Table) -> Unreadable:
    """Explain why a whole line has no reading. Under house rules, it may have too few cards or too many."""
    refusal = refusal_of(sentence)
    may_be_a_question = "player" in sentence.starts[0] and sentence.meanings_typed.isdisjoint(_NOT_IN_A_QUESTION)
    if (table.questions or not table.deck.is_usual) and may_be_a_question:
        is_an_accusation = "accuses" in sentence.meanings_typed
        cards = what_to_name(table.deck, None if is_an_accusation else table.questions)
        reminder = f"Here {'an accusation' if is_an_accusation else 'a question'} names {cards}"
        return Unreadable(
            f"{str(refusal).rstrip('.')}{'' if str(refusal)[-1] == '?' else '.'} {reminder}", refusal.column
        )
    return refusal


def refusal_of(sentence: Sentence) -> Unreadable:
    """Explain what stopped the reading that got furthest."""
    at = sentence.furthest
    wanted = frozenset().union(*sentence.wanted)
    kinds = [kind for kind in sentence.lexicons if kind in wanted and not (kind == "place" and "player" in wanted)]
    if any("changes_hands" in starts for starts in sentence.starts[at : at + 1]):
        return Unreadable(f'{CARDS_STAY_PUT}. If a card was only shown, write "shows"')
    hedge = next((at for at, starts in enumerate(sentence.starts) if _is_a_hedge(starts)), None)
    if hedge is not None:
        words = quoted(sentence.text(hedge, sentence.starts[hedge]["hedge"][0].end))
        return Unreadable(f"{words} casts doubt on the line. Note only what is sure", sentence.words[hedge].start + 1)
    if mix_up := _card_for_player(sentence, wanted):
        return mix_up
    if at == len(sentence.words):
        return Unreadable(_missing_at_the_end(sentence, wanted, kinds), len(sentence.line) + 1)
    if at in (1, 2) and at < len(sentence.words) and _starts_a_name(sentence) and "article" in sentence.starts[0]:
        at, kinds = 0, list(sentence.lexicons)[::-1]  # The "a" of "a has rope" was not meant as an article.
    return Unreadable(_not_understood(sentence, at, kinds), sentence.words[at].start + 1)


def _is_a_hedge(starts: Mapping[str, Sequence[Found]]) -> bool:
    """Tell whether a word casts doubt on its line, and is not the name of a player such as Will or May."""
    return any(found.end not in [name.end for name in starts.get("player", ())] for found in starts.get("hedge", ()))


def _starts_a_name(sentence: Sentence) -> bool:
    players = sentence.lexicons.get("player")
    return bool(players and players.started_by(sentence.words[0].typed))


def _missing_at_the_end(sentence: Sentence, wanted: frozenset[str], kinds: Sequence[str]) -> str:
    if "wrong" in wanted:
        return 'an accusation ends in "; right" or "; wrong"'
    if "unanswered" in wanted:
        return 'the line does not say who showed a card. End it in a name, in "nobody", or in "someone"'
    if kinds and wanted.isdisjoint({"auxiliary", "is", "from", "in_hand", "too", "except", "with"}):
        return f"the line ends where a {kinds[0]} is needed"
    ending = quoted(sentence.text(max(0, len(sentence.words) - 3), len(sentence.words)))
    return f'the line is not whole at {ending}. Write it as "NAME asks A, B, C; NAME shows", or as "NAME has A and B"'


def _card_for_player(sentence: Sentence, wanted: frozenset[str]) -> Unreadable | None:
    """Notice a card where a player must stand, as when people call each other by the suspects that they play."""
    stop = sentence.furthest
    is_before_a_verb = not sentence.starts[stop].keys().isdisjoint(_PLAYERS_VERBS)
    ends_a_short_line = stop == len(sentence.words) and "from" in wanted and "unanswered" not in wanted
    ends_a_short_line = ends_a_short_line and "received" not in sentence.starts[1]
    for at in range(max(0, stop - 3), stop) if "player" in sentence.lexicons else ():
        if at > 0 and not sentence.starts[at - 1].keys().isdisjoint({*_PLAYERS_VERBS, "player"}):
            continue
        for (card,), end, _ in sentence.starts[at].get("card", ()) if "player" not in sentence.starts[at] else ():
            is_a_suspect = card in sentence.deck.suspects
            starts_a_short_line = at == 0 and "card" in sentence.starts[stop]
            if end == stop and (ends_a_short_line or (is_a_suspect and (is_before_a_verb or starts_a_short_line))):
                example = f"players: {sentence.lexicons['player'].names[0]} {card}, ..."
                cure = f', or add each token to its player\'s name, as in "{example}"' if is_a_suspect else ""
                message = f"{card} is a card, and not a player. Use the player's name{cure}"
                return Unreadable(visible(message), sentence.words[at].start + 1)
    return None


def _not_understood(sentence: Sentence, at: int, kinds: Sequence[str]) -> str:
    word = sentence.words[at]
    if word.plain == DOUBT:
        cure = 'Note only what is sure, and put "?" on its own for what was not caught'
        return f"the question mark could cast doubt on {quoted(sentence.words[at - 1].typed)}. {cure}"
    lexicons = [sentence.lexicons[kind] for kind in kinds]
    is_a_name = any(kind in sentence.starts[at] for kind in sentence.lexicons)
    is_a_word = word.plain in grammar_words()
    is_denied = word.plain.startswith(("!", "-", "~", "¬"))
    wanted_alone = len(sentence.lexicons) == 1
    likeness = NEARLY if at == 1 and "player" in sentence.starts[0] else 0.0  # A verb is likelier there than a card.
    for lexicon in lexicons:
        if lexicon.kind in sentence.starts[at]:
            continue
        if word.plain and not (at and "article" in sentence.starts[at]) and (started := lexicon.started_by(word.typed)):
            what = "a word" if is_a_word else "a name itself"
            cure = "If you mean that name, type more of it"
            return visible(f"{quoted(word.typed)} is {what}, so it is not taken for {listed(started, 'or')}. {cure}")
        if (
            not is_a_name
            and not is_a_word
            and not is_denied
            and (not word.plain or wanted_alone or lexicon.alike(word.typed, likeness))
        ):
            return str(lexicon.refusal(word.typed))
    where = f"after {quoted(sentence.text(max(0, at - 3), at))}" if at else "at the start"
    needed = f", where a {listed(kinds, 'or a')} could stand" if kinds and not is_a_name else ""
    return f"{quoted(word.typed)} is not understood {where}{needed}"
