"""The passes that go without saying."""

from collections.abc import Sequence

from cluesat.errors import InputError
from cluesat.model.deck import Trio
from cluesat.model.events import Answer, Suggestion
from cluesat.model.table import Table
from cluesat.model.words import visible
from cluesat.notation.checking import check_answers
from cluesat.notation.scene import Scene


def with_passes(
    by: str, cards: Trio, answers: Sequence[Answer], skipping: Sequence[str], nobody: bool, scene: Scene
) -> Suggestion:
    """Whoever's turn to answer must have come has passed, unless the line says otherwise or they have gone."""
    table = scene.table
    named = {answer.player for answer in answers}
    showing = [answer.player for answer in answers if answer.shows]
    if nobody and showing:
        raise InputError(f"{visible(showing[0])} shows a card, but the line also says that nobody does")
    for player in skipping:
        if player in named or player == by:
            raise InputError(f"{visible(player)} cannot both skip and {'answer' if player in named else 'ask'}")
    asked = table.after(by) if nobody else asked_by_then(by, showing, table)
    accounted_for = {*named, *skipping, *scene.gone}
    passes = [Answer(player, False) for player in asked if player not in accounted_for]
    suggestion = check_answers(by, cards, [*answers, *passes], table)
    scene.check_answerers(suggestion)
    return suggestion


def asked_by_then(by: str, showing: Sequence[str], table: Table) -> tuple[str, ...]:
    """The players whose turn to answer must have come, given who showed a card."""
    order = table.after(by)
    if not showing or showing[0] == by:
        return ()
    return order if table.answering == "everyone" else order[: order.index(showing[0])]
