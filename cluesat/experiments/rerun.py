"""How to play one game of an experiment again: a command where there is one, and otherwise a line of Python."""

import ast
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from cluesat.experiments.entries import Entry
from cluesat.experiments.plan import Plan
from cluesat.model.deck import Deck
from cluesat.modules import own_file
from cluesat.notation.specs import Spec, spec_list
from cluesat.players.built_in_spec import BuiltInSpec
from cluesat.players.identity import is_reachable
from cluesat.players.own_spec import WithKeywords


class Mention(NamedTuple):
    """How to name a player."""

    in_command: str | None
    in_python: str
    by_argument: bool = False
    """Whether the Python rests on what `bench` was given."""


def mention_of(entry: Entry) -> Mention:
    if name := _importable_name(entry):
        spec = str(Spec(name, entry.spec.parameters))
        return Mention(spec if spec_list(spec, "levels") == (spec,) else None, repr(spec))
    if expression := _in_script(entry.maker):
        return Mention(None, expression)
    if isinstance(entry.maker, WithKeywords):
        return Mention(None, f"lambda: {entry.argument}(**{entry.maker.keywords!r})", by_argument=True)
    return Mention(None, entry.argument, by_argument=True)


def _importable_name(entry: Entry) -> str | None:
    """A script's own class has none, since to import the script is to run it."""
    if isinstance(entry.spec, BuiltInSpec):
        return entry.spec.name if entry.spec.can_be_typed else None
    if isinstance(entry.given, str):
        return entry.spec.name
    maker: Any = entry.given
    if not is_reachable(maker) or maker.__module__ == "__main__":
        return None
    in_package = "." in maker.__module__
    file = None if in_package else own_file(sys.modules[maker.__module__])
    return f"{file or maker.__module__}:{maker.__qualname__}"


def _in_script(maker: Any) -> str | None:
    """An expression that gives this maker in the script or notebook that is running."""
    if isinstance(maker, partial):
        called = None if isinstance(maker.func, partial) else _in_script(maker.func)
        if not called or not all(map(_is_literal, [*maker.args, *maker.keywords.values()])):
            return None
        arguments = [*map(repr, maker.args), *(f"{name}={value!r}" for name, value in maker.keywords.items())]
        return f"lambda: {called}({', '.join(arguments)})"
    name = getattr(maker, "__name__", "")
    return name if getattr(sys.modules["__main__"], name, None) is maker else None


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except Exception:
        return False


def how_to_rerun(plan: Plan, deal: int, seating: Sequence[Mention]) -> str:
    names = [mention.in_command for mention in seating if mention.in_command]
    if len(names) == len(seating) and isinstance(plan.edition, str):
        return f"To play that game again: {_command(plan, plan.edition, deal, names)}"
    needs = ", with the arguments of bench" if any(mention.by_argument for mention in seating) else ""
    return f"To play that game again in Python{needs}: {_call(plan, deal, seating)}"


def _command(plan: Plan, edition: str, deal: int, names: Sequence[str]) -> str:
    words = ["cluesat", "simulate", "--seed", str(plan.seed), "--deal", str(deal), "--levels", ",".join(names)]
    if edition != "classic":
        words += ["--edition", edition]
    if plan.board:
        words += ["--board", "--first", plan.first]
    if plan.suspects:
        words += ["--suspects", ",".join(plan.suspects)]
    return shlex.join(words)


def _call(plan: Plan, deal: int, seating: Sequence[Mention]) -> str:
    players = ", ".join(mention.in_python for mention in seating)
    arguments = [str(plan.seed), f"[{players}]", f"deal={deal}"]
    if isinstance(plan.edition, Deck):
        arguments.append(f"edition=cluesat.Deck{plan.edition.categories!r}")
    elif plan.edition != "classic":
        arguments.append(f"edition={plan.edition!r}")
    if plan.board:
        arguments += ["board=True", f"suspects={plan.suspects!r}", f"first={plan.first!r}"]
    return f"cluesat.simulate({', '.join(arguments)})"
