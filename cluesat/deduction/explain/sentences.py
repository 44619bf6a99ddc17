"""The steps of a proof as plain sentences."""

import re
from collections.abc import Callable, Iterator

from cluesat.deduction.explain.proof import Refutation, Split
from cluesat.deduction.grid import Inference
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import OWN_REASON, SEARCH, Level, Rule
from cluesat.deduction.marks import Mark
from cluesat.deduction.own_rules import BUILT_IN_BY_LABEL
from cluesat.deduction.sat.matching import Shortage
from cluesat.model.deck import CATEGORIES
from cluesat.model.events import Accusation, OneOf, Reveals, Suggestion
from cluesat.model.game import Game
from cluesat.model.table import ENVELOPE, FACE_UP
from cluesat.model.words import counted, listed

TOO_MANY_CASES = "The cases from here are too many to list; a complete search finds that all fail."


def place_in_words(place: str) -> str:
    return {ENVELOPE: "the envelope", FACE_UP: "the face-up pile"}.get(place, place)


class Narrator:
    """Words the steps of proofs about one game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.layout = layout_of(game.table)

    def claim(self, holds: int, lacks: int) -> str:
        """`Bob holds Rope, and Cat and Dan do not hold Hall`."""
        parts = [f"{self._place(cells)} holds {self._cards(cells)}" for cells in self._columns(holds)]
        alike: dict[str, list[str]] = {}
        for cells in self._columns(lacks):
            alike.setdefault(self._cards(cells, "or"), []).append(self._place(cells))
        parts += [f"{listed(who)} {'do' if who[1:] else 'does'} not hold {cards}" for cards, who in alike.items()]
        return ", and ".join(parts)

    def hands(self, deal: int) -> list[str]:
        """A sentence for each place that has a card."""
        held = {place: self.layout.card_names(deal & column) for place, column in self.layout.columns.items()}
        return [f"{place}: {', '.join(cards)}." for place, cards in held.items() if cards]

    def step(self, step: Inference) -> str:
        """One rule's work, without its full stop."""
        cells, claim = step.holds | step.lacks, self.claim(step.holds, step.lacks)
        if not step.rule.reason:
            return self._seen(step, claim)
        column = self.layout.cards << (cells.bit_length() - 1) // self.layout.width * self.layout.width
        place, marked = self._place(cells), step.because & column
        adding_up = " (as the hand sizes must add up)" if step.because & ~column else ""
        fields: dict[str, Callable[[], str]] = {
            "label": lambda: step.rule.label,
            "place": lambda: place,
            "cards": lambda: self._cards(cells),
            "category": lambda: self._category(cells),
            "ticks": lambda: self.claim(step.because, 0),
            "marked": lambda: self._cards(marked) or "no cards",
            "unmarked": lambda: self._cards(column & ~marked),
            "size": lambda: counted((column & ~marked).bit_count(), "card"),
            "adding_up": lambda: adding_up,
            "clue": lambda: self._clue(step.events[0], cells),
            "crossed": lambda: self._crossed(marked),
            "accusation": lambda: self._accusation(step.events[0]),
            "filling": lambda: self._filling(step, place, marked, adding_up),
        }
        reason = re.sub(r"{(\w+)}", lambda field: fields[field[1]](), step.rule.reason)
        return capital(f"{reason}, so {claim}")

    def last_step(self, mark: Mark) -> str:
        """The step that made one mark, without its full stop."""
        cell = self.layout.at(mark.place, [mark.card])
        rule = BUILT_IN_BY_LABEL.get(str(mark.rule)) or Rule(str(mark.rule), Level.BASIC, "", OWN_REASON)
        if rule is SEARCH:
            return f"Every other way breaks a clue or a hand size, so {self.claim(0, cell)}"
        holds, lacks = (cell, 0) if mark.value == "yes" else (0, cell)
        because = sum(self.layout.at(place, [card]) for card, place in mark.premises)
        return self.step(Inference(rule, holds, lacks, because, mark.events))

    def refutation(self, proof: Refutation, label: str = "") -> Iterator[tuple[int, str]]:
        """Each sentence with its depth."""
        depth = label.count(".") + bool(label)
        supposed = self.claim(proof.supposed.holds, proof.supposed.lacks)
        yield depth, f"Case {label}: {supposed}." if label else f"Suppose that {supposed}."
        for step in proof.chain:
            yield depth + 1, f"{self.step(step)}."
        match proof.end:
            case Inference() as step:
                yield depth + 1, f"{self.step(step)}."
                yield depth + 1, f"But {self.claim(step.lacks, step.holds)}, so that cannot be."
            case Shortage() as shortage:
                yield depth + 1, f"{capital(self._shortage(shortage))}, so that cannot be."
            case Split() as split:
                yield depth + 1, f"{capital(self._split(split))}. Take each case."
                for number, case in enumerate(proof.cases, 1):
                    yield from self.refutation(case, f"{label}.{number}" if label else str(number))
            case None:
                yield depth + 1, TOO_MANY_CASES

    def _seen(self, step: Inference, claim: str) -> str:
        number = step.events[0]
        if not number:
            return f"From the set-up, {claim}"
        event = self.game.events[number - 1]
        if isinstance(event, Suggestion):
            acts = [f"{self._place(cells)} showed {self._cards(cells)}" for cells in self._columns(step.holds)]
            if not step.lacks:
                return f"In event {number}, {listed(acts)}"
            acts.append(f"{listed(map(self._place, self._columns(step.lacks)))} passed on {', '.join(event.cards)}")
            return f"In event {number}, {listed(acts)}, so {self.claim(0, step.lacks)}"
        if isinstance(event, Accusation):
            return f"In event {number}, {event.by}'s accusation was right, so {claim}"
        if isinstance(event, Reveals):
            return f"In event {number}, {event.player} revealed their whole hand, so {claim}"
        return f"Event {number} says that {claim}"

    def _clue_cards(self, number: int) -> tuple[str, ...]:
        event = self.game.events[number - 1]
        return event.cards if isinstance(event, Suggestion | OneOf | Accusation) else ()

    def _clue(self, number: int, cells: int) -> str:
        return f"by clue {number}, {self._place(cells)} holds {listed(self._clue_cards(number), 'or')}"

    def _accusation(self, number: int) -> str:
        return f"the accusation in event {number} ({', '.join(self._clue_cards(number))}) was wrong"

    def _crossed(self, cells: int) -> str:
        return f"; {self._cards(cells)} {'are' if cells & (cells - 1) else 'is'} crossed out there" if cells else ""

    def _filling(self, step: Inference, place: str, because: int, adding_up: str) -> str:
        marked = self.layout.card_names(because)
        clued = {card for number in step.events for card in self._clue_cards(number)}
        held = [card for card in marked if card not in clued]
        left = {number: [card for card in self._clue_cards(number) if card not in marked] for number in step.events}
        clues = listed(f"clue {number} ({listed(cards, 'or')})" for number, cards in left.items())
        room = f"{place} has room for only {counted(len(left), 'card')}{adding_up}"
        fill = "takes it" if len(left) == 1 else "share no card and take them all"
        return f"{room}{f' besides {listed(held)}' if held else ''}, and {clues} {fill}"

    def _shortage(self, shortage: Shortage) -> str:
        holders = [
            f"the envelope's {self._category(hand.cells)}" if hand in self.layout.slots else self._place(hand.cells)
            for hand in shortage.holders
        ]
        cards = f"{counted(shortage.cards.bit_count(), 'card')} ({self._cards(shortage.cards)})"
        if shortage.crowded:
            room = sum(hand.most for hand in shortage.holders)
            return f"there is no place for {cards} except {listed(holders)}, with room for only {room} in all"
        needed = counted(sum(hand.least for hand in shortage.holders), "card")
        return f"{listed(holders)} must have {needed} in all, but the crosses leave them only {cards}"

    def _split(self, split: Split) -> str:
        cells = sum(case.holds | case.lacks for case in split.cases)
        match split.kind:
            case "clue":
                return self._clue(split.events[0], cells) + self._crossed(split.because)
            case "accusation":
                return f"{self._accusation(split.events[0])}, so the envelope lacks {self._cards(cells, 'or')}"
            case "row":
                return f"only {listed(map(self._place, self._columns(cells)), 'or')} can hold {self._cards(cells)}"
        return f"the envelope's {self._category(cells)} is {self._cards(cells, 'or')}"

    def _columns(self, cells: int) -> list[int]:
        return [column for shift in self.layout.shifts if (column := cells & self.layout.cards << shift)]

    def _place(self, cells: int) -> str:
        return place_in_words(self.layout.place_name(cells))

    def _cards(self, cells: int, last: str = "and") -> str:
        return listed(self.layout.card_names(cells), last)

    def _category(self, cells: int) -> str:
        return CATEGORIES[self.game.table.deck.category[self.layout.card_names(cells)[0]]]


def capital(sentence: str) -> str:
    """Only our own opening words get a capital: a name stays as its owner spells it."""
    ours = sentence.startswith(("the ", "every ", "by clue ", "there ", "only "))
    return sentence[0].upper() + sentence[1:] if ours else sentence
