"""What practice shows: its status, news and hints in words, and the board as SVG.

The terminal and the browser share the words. In the SVG one unit is one square, and each spot that the person can move
to is a button.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from cluesat.apps.practice import CardToShow, Hint, Screen, Told
from cluesat.display.advice import NOT_YET, advice_tables, best_guess, move_sentence, opponents_table, recommendation
from cluesat.display.html import Html, tag
from cluesat.display.text import Figures, paragraph, walk_sentence
from cluesat.game.history import Walk
from cluesat.model.board import Board, row_and_column, square_name
from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.words import listed
from cluesat.notation.board import the_board
from cluesat.strategy.advice import Advice

# The words of practice


TOKEN_COLOURS = ("#d62839", "#e0a800", "#e8e4da", "#1f9d55", "#2b7de9", "#9450c8")
"""The tokens' colours, in the order of the deck's suspects."""
DARK_INK = (1, 2)
"""The tokens that are too pale for white letters."""


def status(screen: Screen) -> str:
    """Say whose turn it is, and what the person has to do."""
    if screen.over:
        return "You win!" if screen.winner == screen.me else f"{screen.winner or 'Nobody'} wins."
    out = "You accused wrongly, and now only answer. " if screen.me in screen.out else ""
    if screen.asked:
        return f"{out}{screen.turn} asks {', '.join(screen.asked)}. Show {listed(screen.choices, 'or')}."
    if screen.waiting:
        return f"{out}{screen.turn}'s turn."
    if screen.reach:
        rooms = [spot for spot in screen.reach if spot in the_board().rooms]
        in_reach = f"Rooms in reach: {listed(rooms)}." if rooms else "No room is in reach."
        return f"You rolled {' + '.join(map(str, screen.dice))} = {sum(screen.dice)}. {in_reach}"
    if "roll" in screen.legal:
        summoned = f"You were summoned to {screen.room}, and may ask there without moving." if screen.room else ""
        return f"Your turn, {screen.me}. {summoned}".strip()
    return f"You are in {screen.room}, and may ask there." if screen.room else "End your turn, or accuse."


def log_line(entry: Walk | Told) -> tuple[str, str]:
    """Return an entry's event number, which is empty for a move, and its text."""
    if isinstance(entry, Walk):
        return "", walk_sentence(entry)
    out = f". {entry.puts_out} is out, but still answers" if entry.puts_out else ""
    return str(entry.number), entry.line + out


def latest_news(screen: Screen) -> list[str]:
    """Tell the last event, preceded by the latest one of this round in which the person took part."""
    events = [entry.event for entry in screen.log.entries if isinstance(entry, Told)][-len(screen.players) :]
    own = [event for event in events[:-1] if _has_a_part(screen.me, event)]
    return [_news(event, screen.me) for event in (*own[-1:], *events[-1:])]


def _has_a_part(me: str, event: Event) -> bool:
    if isinstance(event, Suggestion):
        return event.by == me or any(answer.shows and answer.player == me for answer in event.answers)
    return isinstance(event, Accusation) and event.by == me


def _news(event: Event, me: str) -> str:
    assert isinstance(event, Suggestion | Accusation)
    asker = "You" if event.by == me else event.by
    cards = ", ".join(event.caught)
    if isinstance(event, Accusation):
        outcome = "Right!" if event.correct else f"Wrong: {'you are' if event.by == me else f'{asker} is'} out."
        return f"{asker} accused {cards}. {outcome}"
    to = "you" if event.by == me else event.by
    shows = [
        f"{'You' if answer.player == me else answer.player} showed {to} {answer.card or 'a card'}."
        for answer in event.answers
        if answer.shows
    ]
    return f"{asker} asked {cards}. {' '.join(shows) or 'Nobody could show a card.'}"


def hint_tables(hint: Advice | Hint | CardToShow) -> list[Figures]:
    """Give a hint with its reasons. Plain `Advice` is for a real table, so it never leads with a gamble."""
    if isinstance(hint, CardToShow):
        why = "They have seen it before." if hint.is_known else "Any of them would do."
        return [paragraph(f"Show {hint.card}.", why)]
    if isinstance(hint, Advice):
        return advice_tables(hint)
    belief = hint.advice.belief
    if belief is None or not hint.ends_turn:
        return advice_tables(hint.advice)
    guess = best_guess(hint.advice)
    if belief.accuse:
        lead = paragraph(f"Accuse now: {guess.cards}.", f"This is a gamble. {guess.stakes()}")
    else:
        lead = paragraph(NOT_YET, guess.in_full())
    return [lead, opponents_table(belief)]


def hint_line(hint: Hint | CardToShow) -> str:
    if isinstance(hint, CardToShow):
        return f"Show {hint.card}."
    advice, belief = hint.advice, hint.advice.belief
    if advice.move and advice.move.how != "stay":
        return move_sentence(advice.move)
    if belief and hint.ends_turn:
        return f"Gamble: accuse {best_guess(advice).in_brief()}." if belief.accuse else NOT_YET
    what = recommendation(advice).what
    return f"{what} Then it may be time to accuse." if belief and belief.accuse else what


# The board as SVG


SIDES = {(-1, 0): "M{x} {y}h1", (1, 0): "M{x} {below}h1", (0, -1): "M{x} {y}v1", (0, 1): "M{right} {y}v1"}


def _floor(squares: Sequence[str]) -> str:
    return "".join(f"M{column} {row}h1v1h-1z" for row, column in map(row_and_column, squares))


@cache
def _room(board: Board, room: str) -> tuple[str, str, float, float]:
    """Return a room's floor and walls as SVG paths, with a gap for each door, and the x and y of its centre."""
    squares = board.floor(room)
    doors = {(door.inside, door.outside) for door in board.doors}
    walls = ""
    for square in squares:
        y, x = row_and_column(square)
        for (down, across), side in SIDES.items():
            beyond = square_name(y + down, x + across)
            if beyond not in squares and (square, beyond) not in doors:
                walls += side.format(x=x, y=y, below=y + 1, right=x + 1)
    top, bottom, left, right = board.extent(room)
    return _floor(squares), walls, (left + right + 1) / 2, (top + bottom + 1) / 2


def _choice(spot: str) -> dict[str, object]:
    return {"data_spot": spot, "role": "button", "tabindex": 0, "aria_label": f"Move to {spot}"}


def _square(square: str) -> Html:
    """Draw a square that is in reach, with a dot so that it does not depend on colour alone."""
    row, column = row_and_column(square)
    dot = tag("circle.cs-dot", cx=column + 0.5, cy=row + 0.5, r=0.18)
    return tag("g", tag("title", square), tag("path.cs-floor", d=_floor([square])), dot, **_choice(square))


def _rooms(board: Board, screen: Screen) -> Iterator[Html]:
    for room in board.rooms:
        floor, walls, x, y = _room(board, room)
        weapons = [weapon for weapon, where in screen.weapons.items() if where == room]
        notes = [", ".join(weapons[at : at + 2]) for at in range(0, len(weapons), 2)]
        words = room.split()
        yield tag(
            "g",
            tag("path.cs-floor", d=floor),
            tag("path.cs-wall", d=walls),
            (tag("text.cs-name", word, x=x, y=y - 0.85 * (len(words) - at)) for at, word in enumerate(words)),
            tag("text.cs-passage", f"⇄ {board.passages[room]}", x=x, y=y + 1.45) if room in board.passages else None,
            (
                tag("text.cs-aside", note, x=x, y=y + (2.05 if room in board.passages else 1.25) + 0.55 * at)
                for at, note in enumerate(notes)
            ),
            data_room=room,
            **(_choice(room) if room in screen.reach else {}),
        )


def _tokens(board: Board, screen: Screen) -> Iterator[Html]:
    for number, (suspect, spot) in enumerate(screen.tokens.items()):
        if spot in board.rooms:
            together = [other for other, where in screen.tokens.items() if where == spot]
            _, _, x, y = _room(board, spot)
            x, y = x + min(1.3, 5 / len(together)) * (together.index(suspect) - (len(together) - 1) / 2), y + 0.1
        else:
            y, x = (at + 0.5 for at in row_and_column(spot))
        yield tag(
            "g.cs-token.cs-mine" if suspect == screen.me else "g.cs-token",
            tag("title", f"{suspect}, in {spot}"),
            tag("circle", cx=x, cy=y, r=0.62, fill=TOKEN_COLOURS[number]),
            tag("text", suspect[:2], x=x, y=y + 0.23, style=f"fill:{'#000' if number in DARK_INK else '#fff'}"),
        )


def board_picture(screen: Screen) -> Html:
    board = the_board()
    squares = [spot for spot in screen.reach if spot in board.bit]
    return tag(
        "svg.cs-board",
        tag("path.cs-corridor", d=_floor(list(board.bit))),
        _rooms(board, screen),
        map(_square, squares),
        _tokens(board, screen),
        viewBox=f"-0.2 -0.2 {board.width + 0.4} {board.height + 0.4}",
        role="group",
        aria_label="The board",
    )
