"""Telling which dialect a script is written in."""

import ast
import inspect
import linecache
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType

from libpyAI import connecticut, liu

VARIABLE = "LIBPYAI_DIALECT"
NAMES = {"connecticut": connecticut, "liu": liu}
# Connecticut's take a flag, and LiU's nothing.
HELD_KEYS = {"thrust", "turnLeft", "turnRight"}


def calls(dialect: ModuleType) -> dict[str, Callable[..., object]]:
    members = inspect.getmembers(dialect, inspect.isfunction)
    return {name: call for name, call in members if not name.startswith("_")}


def of_script(loop: object, args: Sequence[str]) -> ModuleType:
    """The user's choice, or else the one that the running program's source points to."""
    if choice := os.environ.get(VARIABLE):
        if choice.lower() not in NAMES:
            raise ValueError(f"{VARIABLE} is {choice!r}, but must be {' or '.join(NAMES)}")
        return NAMES[choice.lower()]
    trees = list(_sources())
    # A script that was piped in has no source left, but its loop still knows the names in it.
    compiled = getattr(getattr(loop, "__code__", None), "co_names", ())
    return of_source(trees, args, () if trees else compiled)


def of_source(
    trees: Sequence[ast.AST], args: Sequence[str] = (), names: Sequence[str] = ()
) -> ModuleType:
    uses = [use for tree in trees for use in _uses(tree)]
    used = {*names, *(name for name, _ in uses)}
    lead = len(used & calls(liu).keys()) - len(used & calls(connecticut).keys())
    if lead:
        return liu if lead > 0 else connecticut
    flags = {has_flag for name, has_flag in uses if name in HELD_KEYS} - {None}
    if flags:
        return connecticut if True in flags else liu
    nodes = (node for tree in trees for node in ast.walk(tree))
    words = [*args, *(node.value for node in nodes if isinstance(node, ast.Constant))]
    return liu if "-turnResistance" in words else connecticut


def _sources() -> Iterator[ast.AST]:
    """The main program, and each module that is running or has imported this package."""
    package = sys.modules["libpyAI"]
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    files = {it.get("__file__") for it in spaces if any(v is package for v in list(it.values()))}
    frame = inspect.currentframe()
    while frame:
        files.add(frame.f_code.co_filename)
        frame = frame.f_back
    own = os.path.dirname(__file__) + os.sep  # noqa: PTH120
    texts = ["".join(linecache.getlines(it)) for it in files if it and not it.startswith(own)]
    if sys.argv[:1] == ["-c"]:
        texts.append(sys.orig_argv[-len(sys.argv)])
    for text in texts:
        if "libpyAI" in text or "ai." in text:
            try:
                yield ast.parse(text)
            except SyntaxError:
                continue  # A notebook's cell need not be Python.


def _uses(tree: ast.AST) -> Iterator[tuple[str, bool | None]]:
    """Each name that is taken from the module, and for a call whether it has an argument."""
    nodes = list(ast.walk(tree))
    aliases, bare = {"ai", "libpyAI"}, set[str]()
    for node in nodes:
        if isinstance(node, ast.alias) and node.name == "libpyAI" and node.asname:
            aliases.add(node.asname)
        if isinstance(node, ast.ImportFrom) and node.module == "libpyAI":
            bare.update(it.name for it in node.names)
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        match node.func if isinstance(node, ast.Call) else node:
            case ast.Attribute(ast.Name(owner) | ast.Attribute(attr=owner), name) if (
                owner in aliases
            ):
                pass
            case ast.Name(name) if (
                isinstance(node, ast.Call) and {name, "*"} & bare and name not in defined
            ):
                pass
            case _:
                continue
        yield name, bool(node.args) if isinstance(node, ast.Call) else None
