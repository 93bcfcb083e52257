"""The command `xpilots`."""

import signal
import sys

from xpilot import _native


def xpilots() -> int:
    # The server deals with Ctrl+C itself, and Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.xpilots(sys.argv)
