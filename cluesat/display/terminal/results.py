"""The table of a comparison."""

from rich.console import Group
from rich.text import Text

from cluesat.display.terminal.look import Look, new_table, plain
from cluesat.display.wording import plan_heading
from cluesat.experiments.results import Results
from cluesat.model.words import counted


def results_screen(results: Results, look: Look) -> Group:
    rows, racing = results.rows, results.plan.against is not None
    width = max(8, min(30, look.width - (50 if racing else 38) - max(len(row.player) for row in rows)))
    if racing:
        table = new_table(look, "player", "wins", "95% interval", "", "mean turns")
    else:
        table = new_table(look, "player", "mean turns", "95% interval", "")
    for row in rows:
        if row.win_rate is not None and row.win_ci:
            figures = f"{row.win_rate:.1%}", "{:.1%} to {:.1%}".format(*row.win_ci)
            table.add_row(plain(row.player), *figures, look.bar(row.win_rate, width), f"{row.mean_turns:.2f}")
        else:
            figures = f"{row.mean_turns:.2f}", "{:.2f} to {:.2f}".format(*row.turns_ci)
            longest = max(other.mean_turns for other in rows)
            table.add_row(plain(row.player), *figures, look.bar(row.mean_turns / longest, width))
    notes = [f"A fair share of wins is {1 / results.plan.players:.1%}." if racing else "Fewer turns are better."]
    notes += [
        f"{row.player}: {counted(row.wrong_accusations, 'wrong accusation')}, "
        f"{counted(row.unfinished, 'unfinished game')}."
        for row in rows
        if row.wrong_accusations or row.unfinished
    ] or ["No wrong accusation, no unfinished game."]
    heading = plain(plan_heading(results.plan, rows[0].games), "bold")
    return Group(heading, Text(), table, Text(), plain(" ".join(notes)))
