"""This module runs versions of cluesat side by side, so that a benchmark can time them in turns.

Each version has a process of its own, which evaluates the expressions that it is sent and answers in JSON.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "8916bf9"

SERVER = '''
import json, sys, tempfile, time
import cluesat

def games_a_second(player, games, out=False, **options):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        cluesat.bench(player, games=games, jobs=1, out=folder if out else None, **options)
        return games / (time.perf_counter() - start)

def expert_costs(deals, players, board):
    """Return the seconds that EXPERT's decisions take against most-crosses, and the number of its questions."""
    try:
        from cluesat.players.smart import Expert
    except ImportError:  # An earlier commit has it in a file of its own.
        from cluesat.players.expert import Expert
    costs = [0, 0]

    def timed(name):
        def decide(self, *arguments):
            start = time.perf_counter()
            choice = getattr(Expert, name)(self, *arguments)
            costs[0] += time.perf_counter() - start
            costs[1] += name == "ask"
            return choice
        return decide

    timed_expert = type("Timed", (Expert,), {name: timed(name) for name in ("ask", "show", "accuse", "move")})
    for deal in deals:
        table = [timed_expert if seat == deal % players else "most-crosses" for seat in range(players)]
        cluesat.simulate(2027, table, deal=deal, board=board)
    return costs

def seconds_to_record(header, line, times=100):
    notebook = cluesat.loads(header)
    start = time.perf_counter()
    for _ in range(times):
        notebook.record(line)
    return (time.perf_counter() - start) / times

for line in sys.stdin:
    print(json.dumps(eval(line)), flush=True)
'''


class Version:
    """A process that has imported cluesat from the folder `source`. `kernels` is "always" or "never"."""

    def __init__(self, source, kernels="never"):
        self.source = source
        environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1", "CLUESAT_KERNELS": kernels}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen([sys.executable, "-P", "-c", SERVER], env=environment, **pipes)
        assert Path(self.value_of("cluesat.__file__")).is_relative_to(source)

    def value_of(self, expression):
        """Evaluate an expression in that process, where the functions of `SERVER` are defined."""
        print(expression, file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@contextmanager
def checked_out(commit):
    """Yield a folder that has the files of a commit."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)
