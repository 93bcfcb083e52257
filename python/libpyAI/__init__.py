"""Xpilot-AI's module, so that the scripts of the courses run unchanged.

It has two dialects, `libpyAI.connecticut` and `libpyAI.liu`. This module takes on the calls of the
one that the script is written in.
"""

import difflib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from libpyAI import _dialect
from libpyAI._bot import Loop
from libpyAI._shared import headlessMode as headlessMode
from libpyAI._shared import switchLoop as switchLoop

_chosen: ModuleType | None = None


def start(loop: Loop, args: Sequence[str] = ()) -> int:
    """Joins the game that `args` name, and calls `loop` after each frame until it is over."""
    status: int = _choose(loop, args).start(loop, args)
    return status


def _choose(loop: Loop | None = None, args: Sequence[str] = ()) -> ModuleType:
    global _chosen
    if _chosen is None:
        _chosen = _dialect.of_script(loop, args)
        globals().update(_dialect.calls(_chosen))
    return _chosen


def __getattr__(name: str) -> Any:
    # Python and its tools ask for such names, which must not settle the dialect.
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'libpyAI' has no attribute '{name}'")
    chosen = _choose()
    calls = _dialect.calls(chosen)
    if name == "__all__":
        return list(calls)
    if name in calls:
        return calls[name]
    for other, module in _dialect.NAMES.items():
        if name in _dialect.calls(module):
            raise AttributeError(
                f"{name} is only in the dialect {other}, but this script runs in that of "
                f"{chosen.__name__}; set {_dialect.VARIABLE}={other} if that is wrong"
            )
    hint = "".join(f"; did you mean {it}?" for it in difflib.get_close_matches(name, calls, 1))
    raise AttributeError(f"{chosen.__name__} has no call {name}{hint}")
