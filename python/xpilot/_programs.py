"""The commands `xpilots` and `xp-replay`."""

import signal
import sys
from collections.abc import Callable

from xpilot import _native


def _run(program: Callable[[list[str]], int]) -> int:
    # The programs deal with Ctrl+C themselves, and Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return program(sys.argv)


def xpilots() -> int:
    return _run(_native.xpilots)


def xp_replay() -> int:
    return _run(_native.xp_replay)
