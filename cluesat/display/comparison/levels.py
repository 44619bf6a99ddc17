"""The tables that compare levels of inference on the same events."""

from collections.abc import Iterator, Sequence

from cluesat.deduction.own_rules import BUILT_IN_RULES
from cluesat.display.comparison.phrases import sized, span, with_margin
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.inference import Lead, LevelFigures
from cluesat.experiments.results import Results
from cluesat.model.words import listed


def levels_by_size(results: Results) -> dict[int, list[LevelFigures]]:
    found: dict[int, list[LevelFigures]] = {}
    for figures in results.inference.levels if results.inference else ():
        found.setdefault(figures.players, []).append(figures)
    return found


def levels_table(results: Results, levels: Sequence[LevelFigures]) -> Figures:
    """For the levels of one table size."""
    players = levels[0].players
    columns = {
        "level": [figures.level for figures in levels],
        "envelope at turn": [f"{figures.envelope_turn:.2f}" for figures in levels],
        "95% interval": [span(figures.envelope_ci, ".2f") for figures in levels],
    }
    remarks = []
    if results.plan.inference_levels and levels[1:]:
        columns["after the first"] = [_later(figures) for figures in levels]
    if any(figures.unfinished for figures in levels):
        columns["unfinished"] = [f"{figures.unfinished / figures.seats:.1%}" for figures in levels]
        remarks.append("A seat that never has the envelope is unfinished, and counts at the last turn.")
    columns["µs an event"] = [f"{figures.microseconds_an_event:.0f}" for figures in levels]
    columns["SAT calls"] = [f"{figures.sat_calls_an_event:.2f}" for figures in levels]
    leads = results.inference.leads if results.inference else ()
    remarks += [_lead_sentence(lead) for lead in leads if lead.players == players]
    remarks += _idle_rules(levels)
    rows: Rows = [list(cells) for cells in zip(*columns.values(), strict=True)]
    return Figures(
        sized("The same games, read at each level", results.plan, players), list(columns), rows, " ".join(remarks)
    )


def _later(figures: LevelFigures) -> str:
    return "" if figures.later is None or figures.later_ci is None else with_margin(figures.later, figures.later_ci)


def _lead_sentence(lead: Lead) -> str:
    return (
        f"Until clauses has the envelope, perfect has a mark that it lacks in {lead.ahead:.1%} of turns "
        f"({span(lead.ahead_ci, '.1%')}). It has the envelope sooner in {lead.sooner:.1%} of "
        f"seats ({span(lead.sooner_ci, '.1%')})."
    )


def _idle_rules(levels: Sequence[LevelFigures]) -> Iterator[str]:
    for rule in _rules_in(levels):
        having = [figures.level for figures in levels if rule in figures.rules]
        idle = [figures.level for figures in levels if rule in figures.never_fired]
        if idle:
            yield f"The rule {rule} never fired{'' if idle == having else f' at {listed(idle)}'}."


def _rules_in(levels: Sequence[LevelFigures]) -> list[str]:
    found = dict.fromkeys(rule for figures in levels for rule in figures.rules)
    built_in = [rule.label for rule in BUILT_IN_RULES if rule.label in found]
    return [*built_in, *(rule for rule in found if rule not in built_in)]


def level_details(results: Results, levels: Sequence[LevelFigures]) -> Iterator[Figures]:
    def table(title: str, first_heading: str, rows: Rows) -> Figures:
        headings = [first_heading, *(figures.level for figures in levels)]
        return Figures(sized(title, results.plan, levels[0].players), headings, rows)

    if len(players := levels[0].envelope_turn_by_player) > 1:
        rows: Rows = [[row, *(f"{figures.envelope_turn_by_player[row]:.2f}" for figures in levels)] for row in players]
        yield table("The envelope's turn, by whose games were read", "games of", rows)
    turns = range(0, min(len(levels[0].marks_by_turn), 41), 5)
    rows = [[str(turn), *(f"{figures.marks_by_turn[turn]:.1f}" for figures in levels)] for turn in turns]
    yield table("Marks known", "after turn", rows)
    rows = [[rule, *(_times(figures, rule) for figures in levels)] for rule in _rules_in(levels)]
    yield table("Times a rule adds marks, in one seat's game", "rule", rows)


def _times(figures: LevelFigures, rule: str) -> str:
    if rule not in figures.rules:
        return ""
    return "never" if rule in figures.never_fired else f"{figures.rules[rule]:.2f}"
