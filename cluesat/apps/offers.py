"""Offer a person corrections when no deal fits their game.

An `Offer` has a correction in words and the file as it would then be. A slip in the owner's hand takes two steps,
since the events tell which card is wrong on one side of the swap and only the owner knows the other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cluesat.apps.editor import GameFile
from cluesat.apps.protocol import Prompt, Refusal, Remark, Reply
from cluesat.counting.corrections import Correction, corrections
from cluesat.counting.slips import set_aside
from cluesat.deduction.contradictions import check_fits
from cluesat.deduction.narrate import numbers_told
from cluesat.errors import Contradiction
from cluesat.model.cards import Deck
from cluesat.model.events import Event, Game
from cluesat.model.words import visible
from cluesat.notation.lines import write_event
from cluesat.notation.storage import Journal

MOST_EVENTS_LISTED = 6
MOST_OFFERS = 3
MOST_CORRECTIONS = 200


@dataclass(frozen=True)
class Offers:
    """The corrections on offer, as a screen shows them."""

    rows: tuple[tuple[str, str], ...]
    """Each key with what it would do, likeliest first."""
    otherwise: str
    """A sentence about what the person can do instead."""
    question: str = ""
    """What the rows answer, if they are the second step of a correction."""


class Offer(NamedTuple):
    """One correction in words, with the file as it would be afterwards."""

    text: str
    file: GameFile
    question: str = ""
    """What must be asked before the correction can be made. The file is then unchanged."""
    answers: tuple["Offer", ...] = ()


def keyed(offers: Iterable[Offer]) -> dict[str, Offer]:
    return {str(key): offer for key, offer in enumerate(offers, 1)}


def quick_keys(offers: dict[str, Offer]) -> tuple[str, ...]:
    """Return the keys that need no Enter. There are none if one key is the start of another."""
    return () if "10" in offers else tuple(offers)


def offers_for(file: GameFile, error: Contradiction, doubts_set_up: bool = True) -> dict[str, Offer]:
    """Return the corrections for a file that no deal fits, by the key that takes each."""
    groups = _grouped([one for one in corrections(error, MOST_CORRECTIONS) if one.event or doubts_set_up], file.game)
    likeliest = sorted(groups, key=lambda about: -sum(correction.chance for correction in groups[about]))
    found = [_offer_of(file, about, groups[about]) for about in likeliest[:MOST_OFFERS]]
    if doubtful := error.cures or error.events:
        found.append(_offer_to_set_aside(file, doubtful))
    return keyed(found)


def _grouped(found: Sequence[Correction], game: Game) -> dict[str | int, list[Correction]]:
    """Group the corrections of the owner's hand by the card that most of them share. Any other stands alone."""
    changed = [sorted(set(correction.game.hand) ^ set(game.hand)) for correction in found]
    times = Counter(card for cards in changed for card in cards)
    groups = defaultdict[str | int, list[Correction]](list)
    for number, (correction, cards) in enumerate(zip(found, changed, strict=True)):
        about = max(cards, key=lambda card: (times[card], card not in game.hand)) if cards else number
        groups[about].append(correction)
    return groups


def _offer_of(file: GameFile, about: str | int, group: Sequence[Correction]) -> Offer:
    if isinstance(about, int):
        return Offer(group[0].text, _corrected(file, group[0]))
    deck, hand = file.game.table.deck, file.game.hand
    by_card = {"".join((set(one.game.hand) ^ set(hand)) - {about}): _corrected(file, one) for one in group}
    answers = [Offer(visible(card), by_card[card]) for card in deck.cards if card in by_card]
    if "" in by_card:
        answers.append(Offer(f"None: I have a card {'fewer' if about in hand else 'more'}", by_card[""]))
    if about in hand:
        return Offer(f"I do not hold {_the(about, deck)}", file, "Which card do you hold instead?", tuple(answers))
    return Offer(f"I do hold {_the(about, deck)}", file, "Which card do you not hold?", tuple(answers))


def _the(card: str, deck: Deck) -> str:
    return visible(f"the {card}" if deck.edition and card not in deck.suspects else card)


def listed_offers(offers: dict[str, Offer], otherwise: str, question: str = "") -> Offers:
    """Return the offers for a screen, without their files."""
    return Offers(tuple((key, offer.text) for key, offer in offers.items()), otherwise, question)


def conflict_of(error: Contradiction) -> Refusal:
    """Describe a contradiction briefly enough to leave room on the screen for the offers."""
    if len(error.events) > MOST_EVENTS_LISTED:
        return Refusal(f"No deal fits: events {numbers_told(error.events)} cannot all be true.")
    message = str(error)
    return Refusal(message[0].upper() + message[1:])


def _corrected(file: GameFile, correction: Correction) -> GameFile:
    if correction.event is None:
        return file.with_set_up(correction.game)
    return _replaced(file, correction.event, (correction.game.events[correction.event - 1],), "corrected from")


def _offer_to_set_aside(file: GameFile, numbers: list[int]) -> Offer:
    """Offer to drop the answers of every doubtful event, since a mark from any that stayed might be false."""
    for number in reversed(numbers):
        file = _replaced(file, number, set_aside(file.game.events[number - 1]), "set aside")
    which = f"events {numbers_told(numbers)}, as any may be wrong" if numbers[1:] else f"event {numbers[0]}"
    return Offer(f"Set aside the answers of {which}, and play on", file)


def _replaced(file: GameFile, number: int, events: tuple[Event, ...], why: str) -> GameFile:
    """Replace one event, and keep its old line as a comment."""
    old = write_event(file.game.events[number - 1], file.game.table)
    return file.edited(number, 1, events, f"# {why}: {old}")


# Opening a file that no deal fits


class CorrectionDialog:
    """The dialog that offers corrections for a file that no deal fits. It saves the file only once some deal fits."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._offers: dict[str, Offer] = {}
        self.keys_taken: tuple[str, ...] = ()
        """The corrections that were taken and did not yet make a deal fit. They are all that the dialog remembers."""

    def opening(self) -> Reply:
        self.keys_taken = ()
        return self._save_or_offer(GameFile.read(self._journal, self._journal.text or ""))

    def take(self, line: str) -> Reply:
        offer = self._offers.get(line.strip())
        if offer is None:
            return Reply(())
        if offer.answers:
            self._offers = keyed(offer.answers)
            reply = self._asking(question=offer.question)
        else:
            reply = self._save_or_offer(offer.file, Remark(f"{offer.text}."))
        self.keys_taken += (line.strip(),)
        return reply

    def restore(self, keys: tuple[str, ...]) -> None:
        """Take the same corrections as an earlier dialog, but save nothing. If one fails, nothing is on offer."""
        if self._offers and keys == self.keys_taken:
            return
        self.opening()
        for key in keys:
            offer = self._offers.get(key)
            self._offers = keyed(offer.answers if offer else ())
            if offer and not offer.answers and (error := contradiction_in(offer.file)):
                self._offers = offers_for(offer.file, error)
        self.keys_taken = keys

    def _save_or_offer(self, file: GameFile, *parts: object) -> Reply:
        """Save the file if some deal fits it, and otherwise offer corrections for it."""
        error = contradiction_in(file)
        if error is None:
            self._journal.save(file.text)
            return Reply(parts)
        self._offers = offers_for(file, error)
        if not self._offers:
            return Reply(parts)
        return self._asking(*parts, Remark(conflict_of(error).message))

    def _asking(self, *parts: object, question: str = "") -> Reply:
        offers = listed_offers(self._offers, "Anything else leaves the file as it is.", question)
        return Reply((*parts, offers), Prompt("Which: ", keys=quick_keys(self._offers)))


def contradiction_in(file: GameFile) -> Contradiction | None:
    try:
        check_fits(replace(file.game, origins=()))
    except Contradiction as error:
        return error
    return None
