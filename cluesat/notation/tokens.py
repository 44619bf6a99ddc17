"""The words of a line of text: quoting, comments, commas and semicolons."""

import json
import re
from collections.abc import Iterable

from cluesat.errors import InputError
from cluesat.model.words import visible

VERBS = frozenset({"asks", "suggests", "accuses", "has", "lacks"})
REPLIES = frozenset({"shows", "passes", "skips"})
NOBODY = frozenset({"-", "–", "—", "nobody", "none", "no one", "no-one"})
DEPARTURES = frozenset({"reveals", "leaves"})
KEYWORDS = VERBS | REPLIES | DEPARTURES | NOBODY | {"one", "of", "right", "wrong", "?"}
_QUOTED_WORDS = KEYWORDS | {"and"}

QUOTED = r'"(?:[^"\\]++|\\.)*+"'
"""Text in straight quotes. It never backtracks, and so keeps nothing in memory for each character."""
_OPENERS = ('"', "“")
_TOKEN = re.compile(rf'[^\s,;#"“]+|[,;]|#.*|{QUOTED}|“[^”]*+”|["“]')
_PLAIN = re.compile(r'[^\s,;:#"“”{]+( [^\s,;:#"“”{]+)*')


class Quoted(str):
    """A word that stood in double quotes, and so is a name whatever it holds."""

    __slots__ = ()


def words_of(line: str) -> list[str]:
    """The words, commas and semicolons of a line, up to its comment."""
    if '"' not in line and "“" not in line:
        return line.partition("#")[0].replace(",", " , ").replace(";", " ; ").split()
    words = []
    for token in _TOKEN.finditer(line):
        word = token[0]
        if word in _OPENERS:
            raise InputError("a double quote is never closed")
        if word[0] != "#":
            words.append(_unquote(word) if word[0] in '"“' else word)
    return words


def comment_of(line: str) -> str:
    """The line's comment with its `#`, or nothing."""
    searched = line if "#" in line else ""
    at = 0
    while token := _TOKEN.search(searched, at):
        if token[0][0] == "#":
            return line[token.start() : token.end()]
        if token[0] in _OPENERS:  # No later one is closed either, and each would be followed to the end to learn that.
            searched = searched.replace(token[0], " ")
        at = token.end()
    return ""


def _unquote(word: str) -> Quoted:
    escapes = word[0] == '"' and "\\" in word
    try:
        return Quoted(json.loads(word, strict=False) if escapes else word[1:-1])
    except ValueError:
        return Quoted(word[1:-1])


def keyword(word: str) -> str:
    """The word in lower case, or nothing if it was quoted."""
    return "" if type(word) is Quoted else word.lower()


def split(words: list[str], mark: str) -> list[list[str]]:
    """The runs of words between commas or semicolons, without the empty ones."""
    runs, run = [], list[str]()
    for word in words:
        if word != mark or type(word) is Quoted:
            run.append(word)
        elif run:
            runs.append(run)
            run = []
    return [*runs, run] if run else runs


def written(name: str) -> str:
    """A name as it must be written to be read back."""
    if _PLAIN.fullmatch(name) and visible(name) == name and _QUOTED_WORDS.isdisjoint(name.lower().split()):
        return name
    return in_quotes(name)


def in_quotes(text: str) -> str:
    return visible(json.dumps(text, ensure_ascii=False))


def written_list(names: Iterable[str]) -> str:
    return ", ".join(map(written, names))
