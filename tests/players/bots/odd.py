"""A program that plays simply, and misbehaves in the way that its first argument names.

If there is a second, each request is added to that file, after the ids of this process and of a child that it starts.
"""

import json
import os
import random
import subprocess
import sys
import time

way, *log = sys.argv[1:]
if log:
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
print("warming up", file=sys.stderr, flush=True)

for line in sys.stdin:
    request = json.loads(line)
    for path in log:
        with open(path, "a") as file:  # noqa: PTH123
            print(os.getpid(), child.pid, line, end="", file=file)
    pick = random.Random(request["seed"]).choice
    reply = {"log": {"requests": 1}}
    if request["type"] == "accuse":
        reply["cards"] = request["solution"]
    elif "choices" in request:
        reply["choice"] = pick([one for one in request["choices"] if not one[-1].isdigit()] or request["choices"])
    elif request["type"] == "ask":
        reply["cards"] = [pick(cards) for cards in request["candidates"]]
        if way == "dies":
            sys.exit("out of cheese")
        if way == "hangs":
            time.sleep(300)
        while way == "floods":
            print("x" * 10_000, end="")
        if way == "chatters":
            print(json.dumps(reply), "thinking", sep="\n", flush=True)
            time.sleep(0.2)
        odd = {"invents": {"cards": ["Plum", "Banana", "Hall"]}, "logs": reply | {"log": {"x": "y"}}, "lists": []}
        reply = odd.get(way, reply)
        if way == "evaluates":
            print("__import__('os').abort()")
    print(json.dumps(reply), flush=True)
