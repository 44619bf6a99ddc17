"""This script writes reference.md from the signatures and docstrings of the public names.

Run: python -m docs.make_reference    (a test fails while the page is out of date)
"""

import ast
import inspect
import re
import textwrap
from pathlib import Path

import cluesat

PAGE = Path(__file__).with_name("reference.md")
OPENING = """# Reference

A **notebook** is a detective's sheet, with a row for each card and a column for each place that could hold it. `load`
opens one from a file, and `Notebook.new` starts an empty one. Nearly everything else takes a notebook. The
[tutorial](tutorial.md) and the guide to [embedding](embedding.md) show how the pieces fit.

Every name below is imported from `cluesat`, and what is not listed is not public. This page is made from the
docstrings, so `help()` says the same.

An `Event` is any of the classes under [Events](#events) but `Answer` and `Query`. Every event has the methods `seen_by`
and `to_dict`, which are listed under `Suggestion`. A `Claim` is an event, a `Query`, a line of text, or the dict of an
event's JSON. An `Entrant` is a [spec](comparing.md#choose-the-players), a `RuleSet`, or a subclass of `Player`.
"""
ALIASES = ("Event", "Claim")
SECTIONS = {
    "Notebooks": "load loads Notebook dumps Mark Clue Comparison MarkChange ChanceChange Level RuleSet View",
    "Events": "Suggestion Answer Accusation Has Lacks OneOf Reveals Leaves Shown Known Query",
    "The set-up": "Game Table Deck Pile",
    "Reasons and odds": "why Explanation why_not Disproof odds Odds Envelope Fitting",
    "Advice": "suggest Advice Question Belief Move",
    "Errors": "ClueError InputError Contradiction corrections Correction PlayerError RuleError",
    "Games": "simulate Simulation State Action Turn History Deal Walk Reach pettingzoo_env",
    "Players": "player Player Seat TextPlayer",
    "Experiments": "bench league load_results Results Row Difference Rating Games Plan Inference LevelFigures Lead",
    "Reasoners": "describe exam Exam ExamQuestion grade Grade GradeRow grade_marks MarksGrade",
    "Teaching": "rule Rule check_rule RuleCheck Counterexample cnf Formula Origin BackboneStep puzzles Puzzles Puzzle",
    "Jupyter": "explore practice plot",
}
INTERNAL = {
    "Deal": "by_place",
    "Deck": "is_usual nouns cards_called dealt index category mask names",
    "Exam": "json_lines",
    "Fitting": "layout tilted",
    "Game": "origins remarks",
    "Games": "__getitem__",
    "History": "earlier notes accusers winner seen_by notes_of",
    "Notebook": "add_events condition_for deal_meeting",
    "Plan": "blocks by_size policy has_house_rules levels_read variant_of full_row_of pairs key choices",
    "Reach": "steps refusal __getitem__",
    "RuleSet": "own built_in sat names_solver functions",
    "Seat": "own_seed",
    "State": "apply_checked answerer",
    "Table": "has_usual_questions refuse_house_rules stacks index after question_count",
    "TextPlayer": "ask show accuse move",
    "View": "layout",
}
"""The members that other modules of the package use, and that users should not."""
MADE_BY_USERS = {"Notebook", "RuleSet", "Deck", "Action", "Answer", *SECTIONS["Events"].split()} - {"Query"}
"""These classes are shown with their constructors."""
SHARED_BY = {"Suggestion": "caught all_caught seen_by to_dict", "Explanation": "to_dict", "Disproof": "to_dict"}
"""These inherited members are shown too."""
PLAIN_TYPES = {
    "Whole": "int",
    "AnyPath": "str | Path",
    "Cards": "tuple[str, ...]",
    "Named": "tuple[str | None, ...]",
    "Interval": "tuple[float, float]",
    "Spot": "str",
    "Clause": "list[int]",
    "Floats": "numpy.ndarray",
    "Deals": "numpy.ndarray",
    "Operator": "Literal['and', 'or', 'not']",
    "Sizes": "Iterable[int | None] | Mapping[str, int | None] | str",
    "Piles": "Mapping[str, int]",
    "Replies": "str | Path | Mapping[str, str | None] | Iterable[dict] | Callable[[str], str]",
    "Rules": "str | Rule | Iterable[str | Rule]",
    "Progress": "Callable[[int, int], object]",
    "OwnFunction": "Callable[[Notebook], Iterable[Has | Lacks]]",
    "Value": "Literal['yes', 'no', 'unknown']",
    "Dummies": "Iterable[str | int]",
    "GameData": "str | bytes | dict",
    "Source": "Notebook | Simulation | str | Path",
}
WIDTH = 100


def definition(public):
    return ast.parse(textwrap.dedent(inspect.getsource(public))).body[0]


def type_of(annotation):
    text = annotation.value if isinstance(annotation, ast.Constant) and annotation.value else ast.unparse(annotation)
    return re.sub(r"\w+", lambda word: PLAIN_TYPES.get(word[0], word[0]), text)


def signature(name, function, annotations, returns=None):
    """Write a call with the types that the source gives, and the defaults that the running code has."""
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if parameter.name in annotations:
            star = "**" if parameter.kind is parameter.VAR_KEYWORD else ""
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            parts.append(f"{star}{parameter.name}: {type_of(annotations[parameter.name])}{default}")
    ending = f" -> {type_of(returns)}" if returns else ""
    line = f"{name}({', '.join(parts)}){ending}"
    if len(line) > WIDTH:
        line = "".join([f"{name}(\n", *(f"    {part},\n" for part in parts), f"){ending}"])
    return f"```py\n{line}\n```"


def annotations_of(function):
    arguments = function.args
    every = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *filter(None, [arguments.kwarg])]
    return {one.arg: one.annotation for one in every if one.annotation and one.arg != "self"}


def paragraphs(docstring, with_examples=True):
    """Turn a docstring into Markdown. A section such as "Args:" becomes a list."""
    for block in docstring.split("\n\n") if docstring else ():
        heading, _, body = block.partition("\n")
        if block.startswith(">>>"):
            if with_examples:
                yield f"```pycon\n{block}\n```"
        elif heading == "Returns:":
            yield f"**Returns:** {' '.join(body.split())}"
        elif heading in ("Args:", "Raises:", "Attributes:"):
            entries = (" ".join(entry.split()).partition(": ") for entry in re.split(r"\n(?=    \S)", body))
            start = "Raises " if heading == "Raises:" else ""
            yield "\n".join(f"- {start}`{name.replace('TooHard', 'ClueError')}`: {text}" for name, _, text in entries)
        else:
            yield block


def function_entry(name, function, node):
    return [signature(name, function, annotations_of(node), node.returns), *paragraphs(ast.get_docstring(node))]


def is_a_value(node):
    return any("property" in ast.unparse(decorator) for decorator in node.decorator_list)


def class_entry(name, public):
    node = definition(public)
    hidden = INTERNAL.get(name, "").split()
    docstring, _, rest = (ast.get_docstring(node) or "").partition("\n\nAttributes:\n")
    attributes, _, after = rest.partition("\n\n")
    described = dict(" ".join(one.split()).split(": ", 1) for one in re.split(r"\n(?=    \S)", attributes) if one)
    inherited = [getattr(public, member) for member in SHARED_BY.get(name, "").split()]
    body = [*node.body, *(definition(getattr(member, "fget", member)) for member in inherited)]
    values, methods, fields = [], [], {}
    for member, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(member, ast.AnnAssign) and (field := member.target.id)[0] != "_":
            fields[field] = member.annotation
            own = following.value.value if isinstance(following, ast.Expr) else described.pop(field, "")
            values.append((field, type_of(member.annotation), own))
        elif isinstance(member, ast.FunctionDef) and is_a_value(member):
            values.append(
                (member.name, type_of(member.returns), " ".join(paragraphs(ast.get_docstring(member), False)))
            )
        elif isinstance(member, ast.FunctionDef):
            methods.append(member)
    values += [(field, "", text) for field, text in described.items()]

    entry = []
    if name in MADE_BY_USERS:
        made = next((annotations_of(one) for one in methods if one.name == "__init__"), fields)
        entry.append(signature(name, public, made))
    entry += paragraphs("\n\n".join(filter(None, [docstring, after])), name in MADE_BY_USERS)
    rows = [
        f"- `{field}{kind and ': '}{kind}`{text and '. '}{' '.join(text.split())}"
        for field, kind, text in values
        if field[0] != "_" and field not in hidden
    ]
    entry += ["\n".join(rows)] if rows else []
    for method in methods:
        if (method.name[0] != "_" or method.name == "__getitem__") and method.name not in hidden:
            called = f"{name}.{method.name}"
            entry += [
                f"#### {called}".replace(".__getitem__", "[...]"),
                *function_entry(called, getattr(public, method.name), method),
            ]
    return entry


def page():
    contents = (
        f"- [{title}](#{title.lower().replace(' ', '-')}): `{names.replace(' ', '`, `')}`"
        for title, names in SECTIONS.items()
    )
    blocks = [OPENING.strip(), "\n".join(contents)]
    for title, names in SECTIONS.items():
        blocks.append(f"## {title}")
        for name in names.split():
            public = getattr(cluesat, name)
            is_a_class = inspect.isclass(public)
            blocks.append(f"### {name}" if is_a_class else f"### {name}()")
            blocks += class_entry(name, public) if is_a_class else function_entry(name, public, definition(public))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
