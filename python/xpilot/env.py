"""One pilot in one game, as a Gymnasium environment."""

import os
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from xpilot import spaces
from xpilot._native import Map, View
from xpilot._rows import RENDER_MODES, Buffers, checked_render_mode, create_games, native_seed
from xpilot._settings import request
from xpilot.spaces import Floats


class Env(gymnasium.Env[Floats, Any]):
    """What `gymnasium.make("xpilot:XPilot/Duel-v0", **settings)` wraps. The wrapper limits time."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 14}  # noqa: RUF012

    def __init__(self, task: str = "Duel", render_mode: str | None = None, **settings: Any) -> None:
        self._games = create_games(request(task, 1, None, **settings), games=1, threads=1)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {**self.metadata, "render_fps": self._games.steps_per_second}
        self.observation_space = spaces.observation_space()
        self.action_space = spaces.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        seed = native_seed(seed)
        super().reset(seed=seed)
        observation = np.empty(spaces.OBSERVATION_LENGTH, np.float32)
        self._games.reset([True], [seed], observation)
        return observation, {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        results = Buffers.empty(1)
        verdict = self._games.step(spaces.checked_actions(action, (3,)), False, results).item()
        observation, reward = results.observations[0], results.rewards.item()
        truncated = results.truncated.item()
        return observation, reward, verdict != 0, truncated, {"is_success": verdict > 0}

    def render(self) -> NDArray[np.uint8] | None:
        """The pilot's screen, if the `render_mode` is `rgb_array`."""
        return self._games.render(0) if self.render_mode else None

    @property
    def map(self) -> Map:
        return self._games.map

    def view(self) -> View | None:
        """All that the pilot sees."""
        return self._games.view(0)

    def destination(self) -> tuple[float, float] | None:
        """Where the pilot is to go, in the tasks Land and Navigate."""
        return self._games.destination(0)

    def save_recording(self, path: str | os.PathLike[str]) -> Path:
        """Saves the episode so far for `xp-replay`, or the one before if this has had no step.

        It never overwrites a file, and gives the path that it has used.
        """
        return self._games.save_recording(0, path)
