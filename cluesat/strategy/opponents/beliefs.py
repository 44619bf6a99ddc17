"""Fitting deals, each weighted by how well it explains what the opponents did."""

import copy
from random import Random

import numpy as np

from cluesat.counting.deals import Deals, envelope_cards, envelope_numbers
from cluesat.counting.fitting import Fitting
from cluesat.deduction.notebook import Notebook
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion
from cluesat.model.play import players_out
from cluesat.strategy.opponents.habits import Figures, card_classes, habits, logistic, nearness
from cluesat.strategy.opponents.minds import Masks, Minds, solved
from cluesat.strategy.scores import times_named, trio_named

DEALS = 2000
TILT = 0.2
"""Deals in which an opponent named their own card seldom matter, so they are drawn less and then count for more."""
SLIP = 0.01
"""Anyone may name any card. This keeps every deal's weight above 0, whatever the opponents do."""
STYLES = np.array([[0.45], [0.2], [0.15], [0.1], [0.05], [0.05]])
"""The chance of each style before any evidence. To take a good player for a poor one costs more than the reverse."""
ALIKE = 0.5
"""The chance, before any evidence, that all opponents have one style."""
MOST_READ = 60
"""Only the newest events are read for habits. The older still tell what each opponent knows."""


class Beliefs:
    """Nobody's style is given: it is inferred, in each deal, along with the deal's weight."""

    def __init__(self, notebook: Notebook, fitting: Fitting, random: Random, board: bool, count: int = DEALS) -> None:
        deals, bias = _proposed(notebook, fitting, count, random)
        self.layout, self.me, self.deals = fitting.layout, notebook.me or "", deals
        self.notebook = notebook
        self.habits, table, events = habits(board), self.layout.table, notebook.events
        out = players_out(events)
        self.opponents = table.after(self.me)
        self.playing = np.array([name not in out for name in self.opponents])
        self._generator = np.random.default_rng(random.getrandbits(64))
        self.minds = Minds(self.layout, deals, [table.index[name] for name in self.opponents], self._generator)
        evidence = np.zeros((len(self.opponents), len(self.habits.asking), len(deals)), np.float32)
        for number, event in enumerate(events, 1):
            if not isinstance(event, Suggestion):
                continue
            if event.by == self.me or number <= len(events) - MOST_READ:
                self.minds.hear(event)
                continue
            mind = self.opponents.index(event.by)
            self.minds.think(self.minds.doubts[mind])
            evidence[mind] += self._asking(mind, event.cards, 2 if board else 3)
            self.minds.hear(event)
            evidence[mind] += 0 if event.by in out else self._dawdling(mind)
        self.minds.think(self.minds.doubts)
        self.weights, self.styles = _weigh(evidence.astype(float), self._choosing() - bias)

    def _asking(self, mind: int, cards: Trio, chosen: int) -> Figures:
        """The log chance of a question, for each style and deal. On the board its room was not freely chosen."""
        deck, classes = self.layout.table.deck, card_classes(self.minds, mind)[:, :chosen]
        classes = classes.swapaxes(0, 1)  # A product for each category is too small to wake numpy's threads.
        named = self.habits.asking @ (classes & self.minds.kind(deck.mask(cards)) != 0).astype(np.float32)
        chance = named / (self.habits.asking @ np.bitwise_count(classes).astype(np.float32))
        slips = np.array([[[SLIP / len(category)]] for category in deck.categories[:chosen]], np.float32)
        found: Figures = np.log(((1 - SLIP) * chance + slips).prod(axis=0))
        return found

    def _dawdling(self, mind: int) -> Figures:
        """The log chance of not accusing after the answer."""
        found: Figures = solved(self.minds.think(self.minds.doubts[mind])) * np.log(self.habits.dawdling)[:, None]
        return found

    def _choosing(self) -> Figures:
        """The log chance of the cards that were shown to this seat: a holder of two might have shown the other."""
        table, found, seen = self.layout.table, np.zeros(len(self.deals)), set()
        for event in self.notebook.events:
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
        return trio_named(cards, self.layout.table.deck), min(1.0, float(shares.max())), bits

    def threats(self, doubts: Masks | None = None) -> Figures:
        """Each opponent's chance, in each deal, of winning on their next turn; and failing that, on the one after."""
        gaps = (self.playing.cumsum() - 1).astype(np.float32)[:, None]
        signs = nearness(self.minds, self.minds.doubts if doubts is None else doubts, gaps)
        chances = logistic(self.habits.finishing @ np.moveaxis(signs, 0, -2)[..., None, :, :])
        found: Figures = np.einsum("...ohsd,osd->h...od", chances, self.styles) * self.playing[:, None]
        return found


def _proposed(notebook: Notebook, fitting: Fitting, count: int, random: Random) -> tuple[Deals, Figures]:
    """Deals to weigh, and the log of how much each was favoured. If few fit, each stands for several shows."""
    if fitting.exact and fitting.count <= count:
        deals = np.tile(fitting.sample(count, random), (min(8, count // fitting.count), 1))
        return deals, np.zeros(len(deals))
    tilt = np.where(times_named(fitting.layout.table, notebook.me, notebook.events).T > 0, TILT, 1)
    deals = fitting.tilted(tilt).draw(count, random)
    return deals, np.log(tilt)[np.arange(deals.shape[1]), deals].sum(axis=1)


def _weigh(evidence: Figures, common: Figures) -> tuple[Figures, Figures]:
    """The deals' weights and the styles' chances, from the log chance of each opponent's play in each."""
    top = evidence.max(axis=1, keepdims=True)
    likely = np.exp(evidence - top)
    own = STYLES * likely
    apart, alike = own.sum(axis=1, keepdims=True), ALIKE * STYLES * likely.prod(axis=0)
    mixed = (1 - ALIKE) * apart.prod(axis=0)
    total = (mixed + alike.sum(axis=0))[0]
    logs = np.log(total) + top.sum(axis=(0, 1)) + common
    weights = np.exp(np.maximum(logs - logs.max(), -50))
    return weights / weights.sum(), ((mixed * own / apart + alike) / total).astype(np.float32)
