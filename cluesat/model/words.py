"""How names are compared, and the pieces of English from which messages are made."""

import re
import unicodedata
from collections.abc import Iterable

from cluesat.errors import InputError
from cluesat.model.limits import MAX_NAME_LENGTH

MOST_DIGITS = 8
MOST_COMPARED = 20 * MAX_NAME_LENGTH
"""Only this much of a name is compared, since normalizing a run of accents takes quadratic time."""

# Controls, line separators, direction overrides and lone surrogates: all that could rewrite a screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "æ": "ae", "œ": "oe", "þ": "th"}
)
"""Unicode does not take these letters apart into a plain letter and an accent."""


def key(name: str) -> str:
    """Return the form in which names are compared. It ignores letter case, spacing and Unicode form."""
    start = " ".join(name.split())[:MOST_COMPARED]
    if start.isascii():
        return start.lower().rstrip()
    return " ".join(unicodedata.normalize("NFKC", start).casefold().replace("’", "'").split())


def unaccented(name: str) -> str:
    """Return a name's key as it would be typed on a keyboard without accents."""
    spelling = key(name)
    if spelling.isascii():
        return spelling
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", spelling))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def usual_spelling(typed: str) -> str:
    """Normalize the name of a built-in player or a rule, in which a hyphen may be typed as an underscore."""
    return key(typed).replace("_", "-")


def visible(text: str) -> str:
    """Return the text with each control character spelled out as a JSON escape."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def quoted(text: object) -> str:
    """Quote a user's words, made safe and short enough to stand in a message."""
    try:
        words = str(text)
    except Exception:  # A number too long to write out, or an object whose own code fails.
        words = f"<{type(text).__name__}>"
    return f'"{visible(words if len(words) <= 60 else words[:57] + "...")}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """Join items as in "a, b and c"."""
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def is_number(word: str) -> bool:
    """Tell whether a typed word is a whole number that is short enough to mean something in a game."""
    return word.isdecimal() and len(word) <= MOST_DIGITS


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 card" or "2 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_words(number: int) -> str:
    """Spell out a number up to ten."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    return words[number] if number < len(words) else f"{number:,}"


def check_names(names: Iterable[object], field: str, taken: set[str]) -> None:
    """Refuse a name that is empty, too long or already in `taken`, and add the others to it."""
    for name in names:
        if not isinstance(name, str) or not (its_key := key(name)):
            raise InputError(f"{quoted(name)} is not a name", field)
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"{quoted(name)} is past the limit of {MAX_NAME_LENGTH} characters", field)
        if its_key in taken:
            raise InputError(f"the name {quoted(name)} is already taken", field)
        taken.add(its_key)
