"""The final answer in a reply of free text, such as a language model writes.

A reply may reason before it answers, and may use Markdown. Its answer is what follows the last label, such as
"Answer:", or else its last sentence. A reply is only ever matched against patterns, and one that could mean two things
is never guessed at.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from cluesat.errors import InputError
from cluesat.model.cards import Cards, Table
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation.names import names_of

LONGEST_SENTENCE = 1000
"""Only this much of each end of a sentence is read, which bounds the work of the patterns."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# Sentences and labels


_THOUGHT_ENDS = _pattern(r"</think(?:ing)?>|\[/think\]")
_THOUGHT_STARTS = _pattern(r"<think(?:ing)?>|\[think\]")
_BOXED = _pattern(r"\\boxed\b|<answer>")
_COLOURS = re.compile(r"\x1b\[[\d;?]{0,20}[A-Za-z]|\x00")
_CHAT_TOKEN = r"<\|[\w▁]{1,30}\|>"
_EMOJI = r"[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
_MARKUP = _pattern(
    rf"{_CHAT_TOKEN}|{_EMOJI}|"
    r"</?\w{1,20} ?/?>|\\(?:text|math)\w{0,2}|[*_`#>\"“”{}\[\]$\\|]|(?<!\w)['‘]|'(?!\w)"
)
_BULLET = re.compile(r"(?:[-+•]|\d{1,3}[.)]) ")
_HEADING = _pattern(r"(?:final |my )?(?:answer|conclusion|verdict)")
_SENTENCE_END = re.compile(r"(?<=[.!?。]) ")
_LABEL = _pattern(
    r"\b(?:answer|conclusion|verdict)(?: to (?:the|this|your) question)?"
    r"(?: ?(?P<colon>[:=→]|[-–—] )| (?:is|must be|would be|should be)\b ?:?) ?"
)
_SUPPOSING = _pattern(r"\b(?:if|whether|suppose|assume|assuming|unless|might think|may think)\b[^,;]*$")
_CORRECTING = _pattern(r"\b(?:actually|wait|correction|on reflection|on second thoughts?|instead|I mean)\b")


def _plain(reply: str) -> str:
    """Remove a terminal's colour codes, and give each character its usual form."""
    return unicodedata.normalize("NFKC", html.unescape(_COLOURS.sub("", reply))).replace("’", "'")


def _sentences(reply: str) -> list[str]:
    """Split a reply into sentences without markup. What a model thinks aloud between <think> tags is left out."""
    spoken = _THOUGHT_STARTS.split(_THOUGHT_ENDS.split(reply)[-1])[0]
    bare = _MARKUP.sub(" ", _BOXED.sub(" Answer: ", spoken))
    lines: list[list[str]] = []
    was_item = False
    for raw in bare.splitlines():
        line = " ".join(raw.split())
        if not any(map(str.isalnum, line)) and not _NAME_SIGN.search(line):
            continue
        is_item = bool(_BULLET.match(line) or raw.startswith("  ") or _ITEM.fullmatch(line))
        line = _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
        line += ":" if _HEADING.fullmatch(line) else ""
        # A list of names is one answer, and so is a label with the line below it.
        is_item = is_item and bool(_NAME_SIGN.search(line)) and not _LABEL.search(line)
        if lines and (lines[-1][-1].endswith((":", ",")) or (is_item and was_item)):
            lines[-1].append(line)
        else:
            lines.append([line])
        was_item = is_item
    sentences = [sentence for parts in lines for sentence in _SENTENCE_END.split(" ".join(parts))]
    return [_shortened(re.sub(r" (?=[,.:;!?])", "", sentence)) for sentence in sentences]


def _shortened(sentence: str) -> str:
    if len(sentence) <= 2 * LONGEST_SENTENCE:
        return sentence
    return f"{sentence[:LONGEST_SENTENCE]} and so on {sentence[-LONGEST_SENTENCE:]}"


def _last_label(sentence: str) -> re.Match[str] | None:
    """Find the last label that gives an answer, and does not merely suppose one."""
    labels = reversed(list(_LABEL.finditer(sentence)))
    return next((one for one in labels if one["colon"] or not _SUPPOSING.search(sentence, 0, one.start())), None)


# Yes, no or unknown


_CANNOT = r"(?:cannot|can ?not|can't|(?:is |are )?(?:impossible|not possible|unable) to|(?:there is )?no way to)"
_KNOW = r"(?:be )?(?:determined?|known?|tell|told|say|deduced?|decided?|proved?|proven|concluded?|sure|certain)"
_UNKNOWN = (
    r"(?<!not )(?<!n't )(?<!no longer )(?:unknown|undetermined|indeterminate|uncertain|unclear|inconclusive"
    rf"|{_CANNOT} {_KNOW}|(?:not |n't )(?:yet )?(?:known?|sure)|(?:not |n't )(?:have )?enough (?:information|evidence)"
    r"|insufficient (?:information|evidence))\b"
)
_SUBJECT = r"(?:(?:it|this|that|there|we|I|you|one)(?:'s| is| remains| do| am)? ?)?(?:still )?"
_NO = r"no(?= ?(?:$|[.,;:!(–—]|- )| (?:because|since|as|given|he|she|it|they|the|(?-i:[A-Z])))"
_VERDICT = rf"(?:(?P<unknown>(?:no, )?{_SUBJECT}{_UNKNOWN})|(?P<yes>yes\b)|(?P<no>{_NO}))"
_LEAD = (
    r"(?:so|therefore|thus|hence|then|well|but|actually|wait|definitely|clearly|certainly"
    r"|I(?: would|'d)? (?:say|think)|it is|it's)"
)

_OPENING = _pattern(rf"\W*(?:{_LEAD}[,:]? ){{0,4}}{_VERDICT}")
_CLOSING = _pattern(rf"(?:^|[,:;–—-] |\b{_LEAD} ){_VERDICT}[^\w?]*$")
_STOPS = re.compile(r" ?(?:$|[.,;:!(–—-])")
_ALTERNATIVE = _pattern(r"\?|(?: ?/ ?|,? or |, (?=\w+(?:,| or)))(?:yes|no|unknown)\b")
_SAYS_UNKNOWN = _pattern(rf"{_UNKNOWN}(?!.*\b(?:but|however|yet|so|therefore)\b)")
_ECHO = _pattern(r" or answer ?:")
"""A reply that lists several answers with their labels has only repeated its instructions."""
_CONDITIONAL = _pattern(
    r"\banswer (?:is|must be|would be|should be) (?:yes|no|unknown),? (?:only )?(?:if|when|unless)\b.*"
)
"""Words such as "the answer is yes if Cat passed" give a rule, as the question itself does, and no answer."""
_CONFIRMING = _pattern(r"yes\W+(?:that|this|it)(?:'s| is| was| seems| looks) (?:right|correct)\b")
_PREMISE = _pattern(rf"(?:since|because|as|although|though|while)\b[^,]*{_UNKNOWN}")
_GOES_ON = _pattern(r"(?:but|however|so|therefore|thus|hence)\b")


def verdict_in(reply: str) -> str | None:
    """Return the final answer of a reply as "yes", "no" or "unknown", or None if it gives no single one."""
    sentences = [_CONDITIONAL.sub("", sentence) for sentence in _sentences(_plain(reply))]
    for at in reversed(range(len(sentences))):
        if label := _last_label(sentences[at]):
            if _ECHO.search(sentences[at]):
                return None
            answer = sentences[at][label.end() :]
            verdict = _opening_verdict(answer) or _bare_verdict(answer) or _unknown_in(answer)
            if verdict or label["colon"]:
                return _after_second_thoughts(verdict, sentences[at + 1 :])
    if not sentences:
        return None
    first, last = sentences[0], sentences[-1]
    return _bare_verdict(last) or _bare_verdict(first) or _unknown_in(last) or _opening_unknown(sentences)


def _opening_verdict(text: str) -> str | None:
    found = _OPENING.match(text)
    return found.lastgroup if found and not _ALTERNATIVE.match(text, found.end()) else None


def _bare_verdict(sentence: str) -> str | None:
    """Read a sentence such as "So, no." or "Yes, Bob must hold it", but not "No player showed it"."""
    if any(_ALTERNATIVE.match(sentence, word.end()) for word in re.finditer(r"(?i)\b(?:yes|no)\b", sentence)):
        return None
    if closing := _CLOSING.search(sentence):
        return closing.lastgroup
    opening = _OPENING.match(sentence)
    if opening and (opening["no"] or sentence.lower().startswith("no, ") or _STOPS.match(sentence, opening.end())):
        return opening.lastgroup
    return None


def _unknown_in(sentence: str) -> str | None:
    has_other_verdict = re.search(r"(?i)\b(?:yes|no) ?(?:,|/|or\b)", sentence)
    return "unknown" if _SAYS_UNKNOWN.search(sentence) and not has_other_verdict else None


def _opening_unknown(sentences: Sequence[str]) -> str | None:
    """Read a doubt in the first sentence, unless it is only where an argument starts."""
    first, *later = sentences
    argues_on = _PREMISE.match(first) or any(_GOES_ON.match(one) and not _unknown_in(one) for one in later)
    return None if argues_on else _unknown_in(first)


def _after_second_thoughts(verdict: str | None, later: Sequence[str]) -> str | None:
    """Return the verdict that stands after the later sentences, which may take it back, as in "Wait, it is no"."""
    if not any(map(_CORRECTING.search, later)) or _CONFIRMING.match(later[-1]):
        return verdict
    last = _bare_verdict(later[-1]) or verdict
    may_answer_another_question = len(later) > 1 and later[-2].endswith("?")
    return None if may_answer_another_question and last != verdict else last


# Cards and moves


_FIRST_SIGN = 0xE000
_SIGNS = "[\ue000-\ue7ff]"
_NAME_SIGN = re.compile(_SIGNS)
"""While a reply is read, each name in it is one of these private characters, so its punctuation is no trouble."""
_ITEM = re.compile(rf"(?:\w+ ?: )?{_SIGNS}[,.]?")

_NEGATION = _pattern(r"\b(?:not|never|cannot|neither|nor|avoid|except|without)\b|n't\b")
_VERB = _pattern(r".*(?:\b(?:ask|suggest|show|reveal|choose|pick|name|about|is|be|go|try)(?:s|ing)?\b|:)")
_REASON = _pattern(r"\b(?:because|since|as|so|which|to (?:see|test|learn|find|check|narrow))\b|\(| [-–—] ")
_FILLERS = frozenset(
    {"a", "and", "at", "by", "card", "cards", "did", "in", "is", "it", "my", "of", "on", "please", "that", "the", "to"}
    | {"him", "her", "them", "suggestion", "question", "for", "using", "was", "with", "category"}
)


@lru_cache(maxsize=64)
def _finder(spellings: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    choices = "|".join(r" {1,3}".join(map(re.escape, spelling.split())) for spelling in longest_first)
    return _pattern(rf"(?<![^\W_])(?:{choices})(?![^\W_])")


class _Reading:
    """The sentences of a reply, with a sign in place of each name that `spellings` maps a key to."""

    def __init__(self, reply: str, spellings: Mapping[str, str]) -> None:
        self._names = list(dict.fromkeys(spellings.values()))
        signs = {key(spelling): chr(_FIRST_SIGN + self._names.index(name)) for spelling, name in spellings.items()}
        plain = _NAME_SIGN.sub("?", _plain(reply))
        self.sentences = _sentences(_finder(tuple(spellings)).sub(lambda found: signs.get(key(found[0]), "?"), plain))

    def names_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._names[ord(sign) - _FIRST_SIGN] for sign in _NAME_SIGN.findall(text)))

    def answer(self) -> str:
        """Return what follows the last label, or else the last sentence that has a name."""
        for sentence in reversed(self.sentences):
            label = _last_label(sentence)
            if label and (label["colon"] or _NAME_SIGN.search(sentence, label.end())):
                return sentence[label.end() :]
        ends = [*self.sentences[-1:], *self.sentences[:1]]
        return next(filter(_NAME_SIGN.search, ends), "")


def _card_reading(reply: str, table: Table) -> _Reading:
    return _Reading(reply, names_of(table).cards.spellings)


def _without_reason(text: str) -> str:
    """Cut off any reason that follows the first name."""
    first = _NAME_SIGN.search(text)
    reason = first and _REASON.search(text, first.end())
    return text[: reason.start()] if reason else text


def _check_only_cards(text: str, table: Table) -> None:
    """Refuse a word in a list of cards that could be an invented card, or a part of one."""
    known = [*table.players, *table.deck.headings, *(heading.removesuffix("s") for heading in table.deck.headings)]
    allowed = _FILLERS.union(*(re.findall(r"\w+", key(name)) for name in known))
    for word in re.findall(r"\w+", text):
        if key(word) == "or":
            raise InputError("it offers a choice of cards")
        if key(word) not in allowed:
            raise InputError(f"there is no card {quoted(word)}")


def cards_in(reply: str, table: Table) -> Cards:
    """Return the cards that a reply finally names, or raise InputError if it names none or invents one."""
    reading = _card_reading(reply, table)
    answer = _without_reason(reading.answer())
    first = _NAME_SIGN.search(answer)
    if not first:
        raise InputError("its answer names no card")
    verb = _VERB.match(answer, 0, first.start())
    lead = verb[0] if verb else ""
    if _NEGATION.search(re.split("[,;]", lead)[-1]):
        raise InputError("it says only what it would not choose")
    _check_only_cards(answer[len(lead) :], table)
    return tuple(reading.names_in(answer))


def choice_in(reply: str, choices: Iterable[str]) -> str:
    """Return the one choice that a reply finally names, or raise InputError."""
    reading = _Reading(reply, {choice: choice for choice in choices})
    answer = _without_reason(reading.answer())
    named = reading.names_in(answer)
    if len(named) > 1:
        raise InputError(visible(f"its answer names {listed(named)}, and not just one of them"))
    if not named or _NEGATION.search(answer):
        raise InputError("its answer is none of the choices")
    return named[0]


_ACCUSING = _pattern(
    r"(?:.*[,;] (?=so |therefore))?(?:(?:so|therefore|thus|yes|now)\b\W{1,3}){0,3}"
    r"(?:(?:I(?: will|'ll| now| hereby)? )?accuse\b|(?:my )?accusation(?: is\b|:)|yes\b)"
)
_DECLINING = _pattern(
    r"\W*(?:(?:so|therefore|thus|I|I'll|I'd|will|would|rather)\b\W{1,3}){0,4}"
    rf"(?:{_NO}|(?:none|pass|not yet|play on)\b)|.*(?:\bnot|n't|\bnever|\bno)(?: \w+){{0,3}} accus"
)
_DOUBT = _pattern(r"\?|\b(?:if|unless|when|once|would|could|might|maybe|perhaps|later|but|however|example)\b")
_BECAUSE = _pattern(r"\b(?:because|since)\b")


def accusation_in(reply: str, table: Table) -> Cards | None:
    """Return the cards that a reply accuses, or None if it declines. Raise InputError if it does neither plainly.

    A wrong accusation loses the game, so it must be the last sentence, say "accuse" or "yes", and voice no doubt.
    """
    reading = _card_reading(reply, table)
    sentences = reading.sentences or [""]
    labels = {at: label for at, sentence in enumerate(sentences) if (label := _last_label(sentence)) and label["colon"]}
    at = max(labels, default=len(sentences) - 1)
    answer = sentences[at][labels[at].end() :] if labels else sentences[at]
    opens_with_no = not labels and _DECLINING.match(sentences[0])
    if accusing := _ACCUSING.match(answer):
        is_doubted = _DOUBT.search(sentences[at]) or _NEGATION.search(sentences[at].removesuffix(answer))
        if at == len(sentences) - 1 and not opens_with_no and not is_doubted:
            cards = _BECAUSE.split(answer[accusing.end() :])[0]
            _check_only_cards(cards, table)
            return tuple(reading.names_in(cards))
    elif opens_with_no or _DECLINING.match(answer):
        return None
    raise InputError('it ends neither in "no" nor in a plain "accuse" with the cards')
