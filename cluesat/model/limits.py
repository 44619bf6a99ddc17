"""The largest input that cluesat takes."""

MAX_CARDS = 64
MIN_PLAYERS = 2
MAX_PLAYERS = 10
MAX_PILES = 10
MAX_EVENTS = 10_000
MAX_NAME_LENGTH = 200
MAX_SPOKEN_LENGTH = 2_000
MAX_TITLE_LINES = 100
MAX_FILE_BYTES = 4 * 1024 * 1024

ONLY_THREE_CATEGORIES = "cluesat covers only decks of three categories: suspects, weapons and rooms"
CARDS_STAY_PUT = "cluesat does not cover games in which cards change hands"
TOO_MANY_EVENTS = f"more than {MAX_EVENTS:,} events, which is the limit"

MAX_QUERY_DEPTH = 100
MAX_QUERY_EVENTS = 10_000
MAX_QUERY_LENGTH = 500_000
