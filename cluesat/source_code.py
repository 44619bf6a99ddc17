"""This module reads a user's source code, without running it, to find what the code refers to.

`outline_of` parses a file or a function, and lists the modules that it imports, the files that it may read and the
variables that it uses. `players/identity.py` follows those to decide whether a player has changed. The reading goes by
patterns in the syntax tree, so it finds the usual ways of writing these things, and not every way.
"""

import ast
import inspect
import symtable
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from cluesat.modules import read_source

_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_IMPORT_FUNCTIONS = "import_module", "__import__", "run_module"
_MUTATING_METHODS = "add", "append", "clear", "extend", "pop", "setdefault", "update"


class SourceOutline(NamedTuple):
    """The modules, files and variables that a file or a single function refers to."""

    imports: set[str]
    """Every module that it may import, even inside a method. A relative name keeps its dots."""
    has_dynamic_imports: bool
    """Whether it computes the name of a module to import, or touches `sys.path` inside a function."""
    strings: set[str]
    """Its strings, any of which may name a file that it reads."""
    outputs: set[str]
    """The strings that name a file which it writes, such as a log."""
    names_read: set[str]
    """The variables and attributes that its functions read."""
    caches: set[str]
    """The variables and attributes that start empty and that its functions update, such as caches and counters."""
    literals: dict[str, object]
    """The global variables that it assigns once, to a literal."""


@lru_cache(maxsize=1024)
def outline_of(source: str | bytes) -> SourceOutline:
    """Outline what some source code refers to. Code that does not parse cannot run, so it refers to nothing."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        tree = ast.parse("")
    nodes = list(ast.walk(tree))
    in_functions = [inner for node in nodes if isinstance(node, _FUNCTIONS) for inner in ast.walk(node)]
    imports = {name for node in nodes for name in _imported(node)}
    changes_path = any(isinstance(node, ast.Attribute) and ast.unparse(node) == "sys.path" for node in in_functions)
    return SourceOutline(
        imports={name for name in imports if name},
        has_dynamic_imports=None in imports or changes_path,
        strings=_strings(tree),
        outputs=_output_files(nodes),
        names_read=set(map(_last_name, in_functions)),
        caches=set(map(_name_updated, in_functions)) - _names_with_values(tree),
        literals=_literals(tree),
    )


def globals_read(source: str) -> set[str]:
    """List the global variables that the text of a function reads."""
    tables = [symtable.symtable(source, "<function>", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}


def is_stale(function: FunctionType) -> bool:
    """Tell whether a function's file has been edited since Python loaded the function."""
    file = function.__code__.co_filename
    loader = function.__globals__.get("__loader__")
    compiled_as_usual = loader is None or isinstance(loader, SourceFileLoader)
    if file != function.__globals__.get("__file__") or not compiled_as_usual:
        return False
    try:
        return function.__code__ not in _code_objects(read_source(Path(file)))
    except (OSError, SyntaxError, ValueError):
        return True


@lru_cache(maxsize=256)
def _code_objects(source: bytes) -> list[CodeType]:
    """Compile a file, and list the code objects of the module and of everything that is defined in it."""
    codes = [compile(source, "<file>", "exec", dont_inherit=True)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return codes


def _imported(node: ast.AST) -> Iterator[str | None]:
    """Yield the modules that a statement or a call imports. None stands for a name that is computed."""
    match node:
        case ast.Import(names=aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases, level=level):
            package = "." * level + (f"{module}." if module else "")
            yield from (package + alias.name for alias in aliases)
        case ast.Call(func=called, args=[ast.Constant(value=str(name))]) if _last_name(called) in _IMPORT_FUNCTIONS:
            yield name
        case ast.Call(func=called) if _last_name(called) in _IMPORT_FUNCTIONS:
            yield None


def _last_name(node: ast.AST) -> str:
    """Return the last name in `a`, `a.b` or `a.b[c]`, and an empty string for any other node."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(value=container):
            return _last_name(container)
    return ""


def _name_updated(node: ast.AST) -> str:
    """Return the name of the variable that a node increments, fills or sets on first use, or an empty string."""
    match node:
        case ast.AugAssign(target=ast.Attribute(value=ast.Name(id="self"))):
            return ""  # This changes one player, and leaves its class as it was.
        case ast.AugAssign(target=target) | ast.Subscript(value=target, ctx=ast.Store()):
            return _last_name(target)
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _MUTATING_METHODS:
            return _last_name(target)
        case ast.If(test=test, body=[*_, ast.Assign(targets=[target])]):  # A value that is worked out on first use.
            is_tested = any(ast.unparse(part) == ast.unparse(target) for part in ast.walk(test))
            return _last_name(target) if is_tested else ""
    return ""


def _names_with_values(tree: ast.Module) -> set[str]:
    """Find the variables of a module and of its classes that start with a literal that is not empty."""
    in_classes = [inner for node in tree.body if isinstance(node, ast.ClassDef) for inner in node.body]
    return {name for name, value in _assigned_literals([*tree.body, *in_classes]) if value}


def _strings(tree: ast.AST) -> set[str]:
    """Find every string literal under a node."""
    return {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def _output_files(nodes: list[ast.AST]) -> set[str]:
    """Find the strings that name files which the code writes, whether directly or through a variable."""
    paths: list[ast.AST] = []
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        called = _last_name(call.func)
        opens_to_write = called == "open" and not _strings(call).isdisjoint({"a", "ab", "w", "wb"})
        if opens_to_write or called in ("write_text", "basicConfig", "FileHandler"):
            paths += [call.func] if called == "write_text" else [call]
    variables = {_last_name(node) for path in paths for node in ast.walk(path)} - {""}
    paths += [node.value for node in nodes if isinstance(node, ast.Assign) and _last_name(node.targets[0]) in variables]
    return {string for path in paths for string in _strings(path)}


def _literals(tree: ast.Module) -> dict[str, object]:
    """Find the global variables that are assigned once, to a literal, and never changed."""
    assigned = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    changed = {_name_updated(node) for node in ast.walk(tree)}
    return {
        name: value
        for name, value in _assigned_literals(tree.body)
        if assigned.count(name) == 1 and name not in changed
    }


def _assigned_literals(statements: list[ast.stmt]) -> Iterator[tuple[str, object]]:
    """Yield the name and the value of each assignment of a literal."""
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                with suppress(ValueError, TypeError):
                    yield name, ast.literal_eval(value)


def source_of(function: FunctionType) -> str:
    """Return a function's source in a form that parses by itself, or an empty string if there is none."""
    try:
        text = inspect.getsource(function)
    except (OSError, SyntaxError):
        return ""
    return f"if True:\n{text}" if text[:1].isspace() else text
