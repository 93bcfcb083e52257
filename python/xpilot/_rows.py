"""What the three forms of environment share."""

import secrets
from typing import NamedTuple

import numpy as np

from xpilot import _native
from xpilot._settings import Request, suggestion, whole_number
from xpilot.spaces import OBSERVATION_LENGTH, Flags, Floats

RENDER_MODES = ["rgb_array"]


class Buffers(NamedTuple):
    """The arrays that a step fills, with a row for each pilot of each game."""

    observations: Floats
    rewards: Floats
    terminated: Flags
    truncated: Flags

    @classmethod
    def empty(cls, rows: int) -> "Buffers":
        return cls(
            np.empty((rows, OBSERVATION_LENGTH), np.float32),
            np.empty(rows, np.float32),
            np.empty(rows, np.bool_),
            np.empty(rows, np.bool_),
        )


def create_games(request: Request, games: int, threads: int | None) -> _native.Games:
    """Until they are given seeds, they have random ones."""
    if threads is not None:
        threads = whole_number("threads", threads)
    return _native.Games.create(request, games, threads, secrets.randbits(64))


def native_seed(seed: int | None) -> int | None:
    return None if seed is None else whole_number("a seed", seed, limit=None) % 2**64


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"there is no render_mode {mode!r}; {suggestion(mode, RENDER_MODES)}")
    return mode
