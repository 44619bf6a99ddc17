import re
from random import Random

import pytest

import cluesat
from cluesat import Notebook
from cluesat.deduction import narrate
from cluesat.model import limits
from cluesat.model.limits import TooHard
from tests.games import FRIDAY, ROOT, only, small_game
from tests.scale import scaled, seeds

LONG = ROOT / "tests/data/faults/why-2228-lines.clue"


def counts_left_out(text):
    return [int(count.replace(",", "")) for count in re.findall(r"\.\.\. ([\d,]+) steps? left out", text)]


@pytest.mark.slow
def test_a_long_reason_keeps_every_step_and_is_shown_in_outline():
    reason = cluesat.why(cluesat.load(LONG), "R12", "envelope")
    assert len(reason.steps) == 1491
    *lines, note = str(reason).splitlines()
    gaps = counts_left_out(str(reason))
    assert len(lines) <= 40
    assert len(lines) - len(gaps) + sum(gaps) == 1491
    assert lines[-1] == "So the envelope does not hold R12."
    assert f"leaves out {sum(gaps):,} steps" in note
    shown, folded = reason._repr_html_().split("<details")
    assert (shown.count("<li"), folded.count("<li")) == (len(lines), 1491)


def test_an_outline_accounts_for_every_step_in_order():
    for seed in seeds(100):
        random = Random(seed)
        depths = [0]
        for _ in range(random.randint(1, 400)):
            depths.append(random.randint(0, depths[-1] + 1) if random.random() < seed / 100 else depths[-1])
        steps = [str(number) for number in range(len(depths))]
        lines = narrate.outline_of(depths, steps).lines
        at = 0
        for line in lines:
            assert line.left_out or (line.depth, line.text) == (depths[at], steps[at])
            at += line.left_out or 1
        assert at == len(steps)
        assert len(lines) == len(steps) <= 100 or len(lines) <= 40


def test_the_command_prints_the_outline_unless_asked_for_all(cli, monkeypatch):
    command = "why", ROOT / "examples/two-clues.clue", "Green", "envelope"
    whole = cli(*command).out
    data = cli(*command, "--json").json
    monkeypatch.setattr(narrate, "MOST_WHOLE", 2)
    monkeypatch.setattr(narrate, "OUTLINE_LINES", 2)
    monkeypatch.setattr(narrate, "EACH_END", 1)
    assert counts_left_out(cli(*command).out) == [len(data["steps"]) - 2]
    assert "--full" in cli(*command).out
    assert (cli(*command, "--full").out, cli(*command, "--json").json) == (whole, data)


def test_a_reason_that_is_cut_short_still_rests_on_enough(monkeypatch):
    cut = 0
    for seed in seeds(150, 50):
        game = small_game(seed)
        notebook = Notebook(game)
        for mark in notebook.marks[-2:]:
            with monkeypatch.context() as patch:
                patch.setattr(limits, "MOST_STEPS", 200 + 4 * seed)
                patch.setattr(limits, "LEAST_STEPS", 2 * seed)
                try:
                    reason = cluesat.why(notebook, mark.card, mark.place)
                except TooHard:
                    continue
            cut += "may not be needed" in reason.steps[0]
            assert Notebook(only(game, reason.events), reason.level)[mark.card, mark.place].value == mark.value
    assert cut >= scaled(21)


def test_a_printed_reason_shows_control_characters():
    notebook = Notebook.new(["A\x1b[2J", "Bob"])
    notebook.record(cluesat.Has("A\x1b[2J", "Rope"))
    assert str(cluesat.why(notebook, "Rope", "Bob")).splitlines()[0] == "Event 1 says that A\\u001b[2J holds Rope."


@pytest.mark.parametrize("odd", [None, 3, b"Rope", ["Rope"], {"Rope": 1}, ("Rope", "Bob"), ""])
def test_ill_typed_arguments_are_refused(odd):
    notebook = cluesat.load(FRIDAY)
    for arguments in ((odd, "Rope", "Bob"), (notebook, odd, "Bob"), (notebook, "Rope", odd)):
        with pytest.raises(cluesat.InputError):
            cluesat.why(*arguments)
