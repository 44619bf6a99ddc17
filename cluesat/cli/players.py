"""`cluesat players`."""

from dataclasses import asdict

from cluesat.cli.common import print_json, show_tables
from cluesat.cli.options import AsJson

OWN_PLAYERS = "Your own is bots.py:Gambler, or just bots.py if it defines one player."
SPECS = (
    'They go in brackets, which a shell needs quotes round: "smart(samples=30,weight=0.5)", '
    '"clauses(without=full-hand+last-cards)", "bots.py:Gambler(threshold=0.7)".'
)


def players(as_json: AsJson = False) -> None:
    """List the players and the rules, with their parameters.

    Example: cluesat players
    """
    from cluesat.display.tables import Figures, Rows
    from cluesat.players.catalogue import catalogue

    found = catalogue()
    if as_json:
        print_json(asdict(found))
        return
    named: Rows = [[one.name, one.summary] for one in found.players]
    takers: dict[str, list[str]] = {}
    for player in found.players:
        takers.setdefault(", ".join(player.parameters), []).append(player.name)
    taken: Rows = [[", ".join(names), parameters] for parameters, names in takers.items()]
    parameters: Rows = [[one.name, str(one.default), one.meaning] for one in found.parameters]
    rules: Rows = [[one.name, str(one.level), one.summary] for one in found.rules]
    show_tables(
        [
            Figures("Players", ["player", "how it plays"], named, OWN_PLAYERS, prose=True),
            Figures("What each takes", ["players", "parameters"], taken, prose=True),
            Figures("Parameters", ["name", "default", "meaning"], parameters, SPECS, prose=True),
            Figures("Rules", ["rule", "from level", "what it says"], rules, prose=True),
        ]
    )
