"""Fitting deals, each weighted by how well it explains what the opponents did."""

import copy
from random import Random

import numpy as np

from cluesat.counting.belief.habits import Figures, card_classes, habits, logistic, nearness
from cluesat.counting.belief.minds import Masks, Minds, solved
from cluesat.counting.deals import Deals, envelope_cards, envelope_numbers
from cluesat.counting.layers import Layers
from cluesat.counting.scores import times_named
from cluesat.deduction.notebook import Notebook, engine_of
from cluesat.model.deck import Trio
from cluesat.model.events import Accusation, Suggestion

DEALS = 2000
TILT = 0.2
"""Deals in which an opponent named their own card seldom matter, so they are drawn less and then count for more."""
SLIP = 0.01
"""Anyone may name any card. This keeps every deal's weight above 0, whatever the opponents do."""
ALIKE = 0.5
"""The chance, before any evidence, that all opponents have one style."""
MOST_READ = 60
"""Only the newest events are read for habits. The older still tell what each opponent knows."""


class Beliefs:
    """Nobody's style is given: it is inferred, in each deal, along with the deal's weight."""

    def __init__(self, notebook: Notebook, layers: Layers, random: Random, board: bool, count: int = DEALS) -> None:
        deals, bias = _proposed(notebook, layers, count, random)
        self.layout, self.me, self.deals = engine_of(notebook).layout, notebook.me or "", deals
        self.notebook = notebook
        self.habits, table, events = habits(board), self.layout.table, notebook.events
        out = {event.by for event in events if isinstance(event, Accusation) and not event.correct}
        self.opponents = table.after(self.me)
        self.playing = np.array([name not in out for name in self.opponents])
        self._generator = np.random.default_rng(random.getrandbits(64))
        self.minds = Minds(self.layout, deals, [table.index[name] for name in self.opponents], self._generator)
        evidence = np.zeros((len(self.opponents), len(self.habits.asking), len(deals)), np.float32)
        for turn, event in enumerate(events, 1):
            if not isinstance(event, Suggestion):
                continue
            if event.by == self.me or turn <= len(events) - MOST_READ:
                self.minds.hear(event)
                continue
            mind = self.opponents.index(event.by)
            self.minds.think(self.minds.doubts[mind])
            evidence[mind] += self._asking(mind, event.cards, 2 if board else 3)
            self.minds.hear(event)
            if event.by not in out:
                evidence[mind] += (
                    solved(self.minds.think(self.minds.doubts[mind])) * np.log(self.habits.dawdling)[:, None]
                )
        self.minds.think(self.minds.doubts)
        self.weights, self.styles = _weigh(evidence.astype(float), self._choosing(notebook) - bias)

    def _asking(self, mind: int, cards: Trio, chosen: int) -> Figures:
        """The log chance of a question, for each style and deal. On the board its room was not freely chosen."""
        deck, classes = self.layout.table.deck, card_classes(self.minds, mind)[:, :chosen]
        flat = len(classes), -1
        named = self.habits.asking @ (classes & self.minds.kind(deck.mask(cards)) != 0).reshape(flat).astype(np.float32)
        chance = named / (self.habits.asking @ np.bitwise_count(classes).reshape(flat).astype(np.float32))
        slips = np.array([[SLIP / len(category)] for category in deck.categories[:chosen]], np.float32)
        found: Figures = np.log(((1 - SLIP) * chance.reshape(len(named), chosen, -1) + slips).prod(axis=1))
        return found

    def _choosing(self, notebook: Notebook) -> Figures:
        """The log chance of the cards that were shown to this seat: a holder of two might have shown the other."""
        table, found, seen = self.layout.table, np.zeros(len(self.deals)), set()
        for event in notebook.events:
            if isinstance(event, Suggestion) and event.by == self.me:
                for answer in event.answers:
                    if answer.card and answer.card not in seen:
                        seen.add(answer.card)
                        cards = self.minds.kind(table.deck.mask(event.cards))
                        found -= np.log(
                            np.bitwise_count(self.minds.held[table.index[answer.player]] & cards), dtype=float
                        )
        return found

    def thinned(self, most: int) -> "Beliefs":
        """About the same beliefs, on at most so many of the deals."""
        if len(self.deals) <= most:
            return self
        kept = np.minimum(1, self.weights * most)
        for _ in range(3):  # What is capped at 1 leaves room for more of the rest.
            kept = np.minimum(1, kept * most / kept.sum())
        chosen = np.flatnonzero(np.diff(np.floor(kept.cumsum() + self._generator.random()), prepend=0))
        twin, weights = copy.copy(self), self.weights[chosen] / kept[chosen]
        twin.deals, twin.minds, twin.styles = self.deals[chosen], self.minds.only(chosen), self.styles[..., chosen]
        twin.weights = weights / weights.sum()
        return twin

    def likeliest(self) -> tuple[Trio, float, float]:
        """The envelope, its chance, and the bits of doubt."""
        numbers = envelope_numbers(self.deals, self.layout)
        shares = np.bincount(numbers, self.weights)
        cards = envelope_cards(self.deals[numbers == shares.argmax()][:1], self.layout)[0].tolist()
        bits = float(-shares @ np.log2(np.maximum(shares, 1e-300)))
        return self.layout.table.deck.trio(sum(1 << card for card in cards)), min(1.0, float(shares.max())), bits

    def threats(self, doubts: Masks | None = None) -> Figures:
        """For each opponent and deal, the chance that they win on their next turn, if this seat's is just ending."""
        gaps = (self.playing.cumsum() - 1).astype(np.float32)[:, None]
        signs = nearness(self.minds, self.minds.doubts if doubts is None else doubts, gaps)
        chances = logistic(np.tensordot(self.habits.finishing, signs, 1))
        found: Figures = np.einsum("s...od,osd->...od", chances, self.styles) * self.playing[:, None]
        return found


def _proposed(notebook: Notebook, layers: Layers, count: int, random: Random) -> tuple[Deals, Figures]:
    """Deals to weigh, and the log of how much each was favoured. If few fit, each stands for several shows."""
    if layers.exact and layers.count <= count:
        deals = np.tile(layers.sample(count, random), (min(8, count // layers.count), 1))
        return deals, np.zeros(len(deals))
    tilt = np.where(times_named(layers.layout.table, notebook.me, notebook.events).T > 0, TILT, 1)
    deals = layers.tilted(tilt).draw(count, random)
    return deals, np.log(tilt)[np.arange(deals.shape[1]), deals].sum(axis=1)


def _weigh(evidence: Figures, common: Figures) -> tuple[Figures, Figures]:
    """The deals' weights and the styles' chances, from the log chance of each opponent's play in each."""
    top = evidence.max(axis=1, keepdims=True)
    likely = np.exp(evidence - top)
    apart, alike = likely.mean(axis=1, keepdims=True), ALIKE * likely.prod(axis=0) / evidence.shape[1]
    mixed = (1 - ALIKE) * apart.prod(axis=0)
    total = (mixed + alike.sum(axis=0))[0]
    logs = np.log(total) + top.sum(axis=(0, 1)) + common
    weights = np.exp(np.maximum(logs - logs.max(), -50))
    return weights / weights.sum(), ((mixed * likely / apart / evidence.shape[1] + alike) / total).astype(np.float32)
