"""Any of cluesat's players as a program, which shows how the requests of the protocol map onto a `Player`.

Try it: cluesat bench --levels 'program(command="python examples/relay.py most-crosses")' --against perfect --games 20
"""

import json
import sys
from typing import Any

import cluesat


def reply(bot: cluesat.Player, request: dict[str, Any]) -> dict[str, Any]:
    seat = cluesat.Seat.of(cluesat.loads(request["game"], bot.level), request["seed"], request["room"])
    match request["type"]:
        case "ask":
            return {"cards": bot.ask(seat)}
        case "accuse":
            seat.ending = request["ending"]
            return {"cards": bot.accuse(seat)}
        case "show":
            return {"choice": bot.show(seat, request["asker"], request["choices"])}
        case "move":
            seat.tokens, seat.suspects = request["tokens"], request["suspects"]
            return {"choice": bot.move(seat, request["choices"])}
    return {}


if __name__ == "__main__":
    player = cluesat.player(sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(reply(player, json.loads(line))), flush=True)
