"""XPilot as environments for learning.

Importing it registers `XPilot/Duel-v0` and the other `TASKS` with Gymnasium.
"""

import gymnasium

from xpilot import _native
from xpilot._native import VERSION as __version__
from xpilot._native import Map, View
from xpilot._rows import Buffers
from xpilot.env import Env
from xpilot.live import play
from xpilot.parallel import ParallelEnv, parallel_env
from xpilot.spaces import parts
from xpilot.tournament import tournament
from xpilot.vector import VectorEnv, parallel_vector_env

__all__ = [
    "TASKS",
    "Buffers",
    "Env",
    "Map",
    "ParallelEnv",
    "VectorEnv",
    "View",
    "__version__",
    "parallel_env",
    "parallel_vector_env",
    "parts",
    "play",
    "tournament",
]

TASKS = tuple(_native.task_names())
"""From easy to hard."""

for _task in TASKS:
    gymnasium.register(
        f"XPilot/{_task}-v0",
        entry_point="xpilot.env:Env",
        vector_entry_point="xpilot.vector:VectorEnv",
        max_episode_steps=_native.describe_task(_task)[2],
        kwargs={"task": _task},
    )
