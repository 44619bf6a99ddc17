"""One seat's record of a game."""

from dataclasses import dataclass, field

from cluesat.errors import InputError
from cluesat.model.events import Event
from cluesat.model.table import Table
from cluesat.model.words import counted, listed, visible


@dataclass(frozen=True)
class Game:
    """A table, whose notebook this is (None for a spectator's), their hand, and the events so far.

    `board` is whether it is played on a board, or None if the record does not say.
    `origins` says where each event was read, as in `friday.clue, line 9`, for messages. `remarks` tell the author
    of a file what they could add to it.
    """

    table: Table
    me: str | None = None
    hand: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    title: str = ""
    board: bool | None = field(default=None, kw_only=True)
    origins: tuple[str, ...] = field(default=(), compare=False, repr=False)
    remarks: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.me is None:
            if self.hand:
                raise InputError('a hand needs "me", to say whose it is', "hand")
            return
        if seen := [card for card in self.hand if card in self.table.face_up]:
            raise InputError(visible(f"{listed(seen)} cannot be both in the hand and face up"), "hand")
        bounds = list(self.table.bounds)
        least, most = bounds.pop(self.table.index[self.me])
        left = len(self.table.deck.cards) - 3
        least = max(least, left - sum(high for _, high in bounds))
        most = min(most, left - sum(low for low, _ in bounds))
        if not least <= len(self.hand) <= most:
            size = least if least == most else f"{least} or {most}"
            found = counted(len(self.hand), "card")
            raise InputError(f"the hand lists {found}, but {visible(self.me)} holds {size}", "size")
