"""Give an engine a game's events, and find what is to blame if its marks clash."""

from cluesat.deduction.effort import one_budget
from cluesat.deduction.engine import Engine
from cluesat.deduction.explain.contradiction import diagnose
from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.facts import facts_from, set_up_facts
from cluesat.deduction.grid import Clash
from cluesat.deduction.rule_sets import PERFECT
from cluesat.errors import ClueError, RuleError
from cluesat.model.game import Game
from cluesat.model.words import visible


def catch_up(engine: Engine, game: Game) -> None:
    """With the events that it has not had yet, on one budget."""
    layout = engine.layout
    with one_budget() as budget:
        try:
            if not engine.facts:
                engine.add(set_up_facts(game, layout), budget)
            for facts in facts_from(len(engine.facts), game, layout):
                engine.add(facts, budget)
        except Clash as clash:
            raise blame_for(clash, engine, game) from None


def blame_for(clash: Clash, engine: Engine, game: Game) -> ClueError:
    """The events, unless some deal fits them. Then a user's rule has made a mark that does not follow."""
    if not engine.rules.own:
        return diagnose(game)
    perfect = Engine(engine.layout, PERFECT)
    try:
        catch_up(perfect, game)
    except ClueError as error:
        return error
    proved = perfect.grid
    own_labels = {rule.label for rule in engine.rules.own}
    own_steps = [step for step in [*engine.grid.steps, clash.inference] if step.rule.label in own_labels]
    unproved = [step for step in own_steps if step.holds & ~proved.yes or step.lacks & ~proved.no]
    false = [step for step in unproved if step.holds & proved.no or step.lacks & proved.yes]
    step = (false or unproved)[0]
    claim = Narrator(game).claim(step.holds, step.lacks)
    verdict = "is false" if false else "does not follow from the events"
    fault = f"the rule {step.rule.label} is not sound: it marked that {claim}, which {verdict}"
    clashed = f"The marks clash by event {len(engine.facts) - 1}, though a deal fits"
    return RuleError(visible(f"{fault}. {clashed}. cluesat.check_rule finds a small case"))
