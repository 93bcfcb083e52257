"""Observations and actions, which have the same form in every task."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from numpy.typing import ArrayLike, NDArray

from xpilot import _native

Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]

OBSERVATION_LENGTH = sum(count * length for _, count, length in _native.OBSERVATION_PARTS)


def observation_space() -> Space[Any]:
    return Box(-1.0, 1.0, (OBSERVATION_LENGTH,), np.float32)


def action_space() -> Space[Any]:
    return MultiDiscrete(_native.ACTION_CHOICES)


def parts(observations: Floats) -> Mapping[str, Floats]:
    """Names the parts of an observation, or of an array of them, without copying.

    A part that has room for several things, such as `foes`, has a row for each, nearest first.
    """
    if observations.shape[-1:] != (OBSERVATION_LENGTH,):
        raise ValueError(f"an array of the shape {observations.shape} holds no observations")
    named, start = {}, 0
    for name, count, length in _native.OBSERVATION_PARTS:
        part = observations[..., start : start + count * length]
        named[name] = part.reshape(*part.shape[:-1], count, length) if count > 1 else part
        start += count * length
    return named


def checked_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Checks their shape and kind. The native module checks their ranges."""
    array: NDArray[Any] = np.asarray(actions)
    if array.shape != shape:
        raise ValueError(
            f"actions must have the shape {shape}, not {array.shape}: each is [turn, thrust, gun]"
        )
    if array.dtype.kind not in "iub":
        raise TypeError(f"actions must be whole numbers, not {array.dtype}")
    return array.astype(np.int64, order="C")
