"""Fonts for the letters that matplotlib's own lacks, such as those of a Japanese name."""

from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text


def add_fallbacks(figure: Figure) -> None:
    """A letter that no installed font has stays a box."""
    for text in figure.findobj(Text):
        families = [family for letter in text.get_text() if not letter.isascii() and (family := _family_with(letter))]
        if families:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))


@cache
def _family_with(letter: str) -> str | None:
    """None too if the usual font has it."""
    if _has(font_manager.findfont(font_manager.FontProperties()), letter):
        return None
    fonts = (font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name)
    return next((font.name for font in fonts if _has(font.fname, letter)), None)


def _has(font_file: str, letter: str) -> bool:
    try:
        return font_manager.get_font(font_file).get_char_index(ord(letter)) != 0
    except (OSError, RuntimeError):
        return False
