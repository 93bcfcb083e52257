"""Asking a stranger's policy for an action, whatever it does in return."""

import ctypes
import reprlib
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from numpy.typing import ArrayLike

from xpilot import _native, spaces
from xpilot.live import Policy
from xpilot.spaces import Floats


class ForfeitError(Exception):
    """Its text says what the policy did."""


class _Overdue(BaseException):
    """It is no `Exception`, so that a policy's own handlers let it pass."""


class Referee:
    """Serves the thread that made it."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._asked_at: float | None = None
        self._disqualified: dict[str, str] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Within this, a policy that has not answered in time is interrupted."""
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(done,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(min(self._patience, 1.0)):
            with self._lock:
                if self._asked_at and time.monotonic() - self._asked_at > self._patience:
                    self._asked_at = None
                    # Unlike an alarm signal, this works on Windows and in any thread.
                    error = ctypes.py_object(_Overdue)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, error)

    def _timed(self, policy: Policy, observation: Floats) -> ArrayLike:
        self._asked_at = time.monotonic()
        try:
            return policy(observation)
        finally:
            with self._lock:
                self._asked_at = None

    def ask(self, name: str, policy: Policy, observation: Floats) -> list[int]:
        """Gives a valid action, or raises `ForfeitError`."""
        if name in self._disqualified:
            raise ForfeitError(self._disqualified[name])
        try:
            # The array itself is part of one that also holds the other side's observation.
            answer = self._timed(policy, observation.copy())
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Not even `exit()` may end the others' games.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{frame.filename}:{frame.lineno}"
            if not isinstance(error, _Overdue):
                raise ForfeitError(f"raised {error!r} at {place}") from error
            # Waiting as long in each of its other games would take hours.
            self._disqualified[name] = f"had no answer after {self._patience:g} s, at {place}"
            raise ForfeitError(self._disqualified[name]) from None
        return _checked(answer)


def _checked(answer: ArrayLike) -> list[int]:
    # An answer is a stranger's object, which can raise anything as it becomes an array.
    with suppress(Exception):
        action: list[int] = spaces.checked_actions(answer, (3,)).tolist()
        if all(0 <= it < end for it, end in zip(action, _native.ACTION_CHOICES, strict=True)):
            return action
    raise ForfeitError(
        f"returned {reprlib.repr(answer)}, which is no action: that is three whole numbers, "
        "the turn from 0 to 4, the thrust 0 or 1, and the gun from 0 to 2"
    )
