"""One pass through a game, in many deals at once: what each opponent knew, and how likely their play was."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.strategy.opponents.choices import Choice, Figures, Mentions, choices_in
from cluesat.strategy.opponents.fitted import Model
from cluesat.strategy.opponents.habits import ways_to
from cluesat.strategy.opponents.minds import Minds
from cluesat.strategy.opponents.styles import Play, Traits, traits_from

MOST_READ = 12
"""Of each opponent, only so many of the newest acts are read for habits. The older still tell what they know."""
WORTH_OF_A_REPEAT = 0.5
"""As evidence, beside the last time that the player named that card. So no card ever counts more than twice."""
WILD_ACCUSATION = 0.2
"""The chance that a wrong accusation had nothing to do with what the accuser knew."""


class Act(NamedTuple):
    """An opponent's question or accusation."""

    mind: int
    event: Suggestion | Accusation
    choices: list[Choice]
    """One for each of its cards that was caught."""


def acts_in(events: Sequence[Event], minds: Minds) -> Iterator[Act]:
    """As each is yielded, the minds have heard it and nothing later."""
    table = minds.layout.table
    mind_of = {table.players[seat]: mind for mind, seat in enumerate(minds.seats)}
    named_by = dict.fromkeys(table.players, 0)
    last_named_by = dict.fromkeys(table.players, 0)
    just_named = 0
    acts_left = Counter(event.by for event in events if isinstance(event, Suggestion | Accusation))
    for event in events:
        if not isinstance(event, Suggestion | Accusation):
            minds.hear(event)
            continue
        acts_left[event.by] -= 1
        named = table.deck.mask(event.caught)
        if event.by in mind_of and acts_left[event.by] < MOST_READ:
            mind = mind_of[event.by]
            minds.think(minds.doubts[mind])
            mentions = _mentions(named_by, event.by, just_named, minds.layout.cards)
            choices = choices_in(minds, mind, named, last_named_by[event.by], mentions)
            minds.hear(event)
            yield Act(mind, event, choices)
        else:
            minds.hear(event)
        named_by[event.by] |= named
        last_named_by[event.by] = named
        just_named = named


def _mentions(named_by: dict[str, int], asker: str, just_named: int, all_cards: int) -> Mentions:
    by_anybody = 0
    for cards in named_by.values():
        by_anybody |= cards
    by_the_asker = named_by[asker]
    return Mentions(
        by_nobody=all_cards & ~by_anybody,
        by_the_asker=by_the_asker,
        just_before=just_named & ~by_the_asker,
        by_others=by_anybody & ~(just_named | by_the_asker),
    )


def read_opponents(
    events: Sequence[Event], minds: Minds, board: bool | None, model: Model, wariness: float = 0
) -> Traits:
    """If it is not known whether there is a board, both are weighed. The minds are left as after the last event."""
    opponents, deals = minds.seen.shape
    habits = len(model.asking[0].likes)
    play = Play(np.ones((opponents, 3, habits, deals), np.float32), np.zeros((opponents, deals), bool))
    accusations = np.zeros(deals)
    last_questions = {event.by: event for event in events if isinstance(event, Suggestion)}
    times_named: Counter[tuple[int, str]] = Counter()
    category_of = minds.layout.table.deck.category
    for act in acts_in(events, minds):
        categories = [category_of[card] for card in act.event.caught]
        if isinstance(act.event, Accusation):
            accusations += _log_chance_of_accusing(act.choices, categories, model)
            continue
        for category, card, choice in zip(categories, act.event.caught, act.choices, strict=True):
            evidence = ways_to(choice, model.asking[category]).chance * choice.size
            worth = WORTH_OF_A_REPEAT ** times_named[act.mind, card]
            play.questions[act.mind, category] *= evidence if worth == 1 else evidence**worth
            times_named[act.mind, card] += 1
        if act.event is last_questions[act.event.by]:
            play.dawdled[act.mind] = minds.has_solved(act.mind)
    minds.think(minds.doubts)

    possible = (False, True) if board is None else (board,)
    settings = [(has_board, model.styles[has_board].wary(wariness)) for has_board in possible]
    traits = traits_from(play, settings)
    return traits._replace(log_chance=traits.log_chance + accusations)


def _log_chance_of_accusing(choices: Sequence[Choice], categories: Sequence[int], model: Model) -> Figures:
    pairs = zip(choices, categories, strict=True)
    reasoned = np.prod([ways_to(choice, model.accusing[category]).chance[0] for choice, category in pairs], axis=0)
    wild = 1 / np.prod([choice.size for choice in choices])
    found: Figures = np.log((1 - WILD_ACCUSATION) * reasoned + WILD_ACCUSATION * wild)
    return found
