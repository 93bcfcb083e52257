"""Several pilots in one game, as a PettingZoo parallel environment."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from numpy.typing import ArrayLike, NDArray

from xpilot import spaces
from xpilot._native import Map, View
from xpilot._rows import RENDER_MODES, Buffers, checked_render_mode, create_games, native_seed
from xpilot._settings import request, suggestion
from xpilot.spaces import Floats

_Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Floats, Any]):
    """What `parallel_env` gives. Its agents are `pilot_0`, `pilot_1` and so on."""

    metadata = {"name": "xpilot_v0", "render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(
        self, pilots: int = 4, task: str = "Melee", render_mode: str | None = None, **settings: Any
    ) -> None:
        limit = settings.pop("max_episode_steps", ...)
        wanted = request(task, pilots, limit, **settings)
        self._games = create_games(wanted, games=1, threads=1)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {**self.metadata, "render_fps": self._games.steps_per_second}
        self.possible_agents = [f"pilot_{row}" for row in range(wanted.pilots)]
        self.agents = []
        self._rows = {agent: row for row, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: spaces.observation_space() for agent in self._rows}
        self.action_spaces = {agent: spaces.action_space() for agent in self._rows}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], _Infos]:
        observations = Buffers.empty(len(self._rows)).observations
        self._games.reset([True], [native_seed(seed)], observations)
        self.agents = list(self._rows)
        return dict(zip(self.agents, observations, strict=True)), {it: {} for it in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        """Takes an action for each of the `agents`, and ignores any for those who are out."""
        if not self.agents:
            raise ResetNeeded("no episode is under way: call reset first")
        for agent in actions:
            self._row(agent)
        rows = {agent: self._rows[agent] for agent in self.agents}
        choices = np.zeros((len(self._rows), 3), np.int64)
        for agent, row in rows.items():
            if agent not in actions:
                raise ValueError(f"there is no action for {agent!r}")
            choices[row] = spaces.checked_actions(actions[agent], (3,))
        results = Buffers.empty(len(self._rows))
        verdicts = self._games.step(choices, False, results).tolist()
        terminated = {agent: verdicts[row] != 0 for agent, row in rows.items()}
        truncated = {agent: bool(results.truncated[row]) for agent, row in rows.items()}
        self.agents = [agent for agent in rows if not (terminated[agent] or truncated[agent])]
        return (
            {agent: results.observations[row] for agent, row in rows.items()},
            {agent: float(results.rewards[row]) for agent, row in rows.items()},
            terminated,
            truncated,
            {agent: {"is_success": verdicts[row] > 0} for agent, row in rows.items()},
        )

    def _row(self, agent: str) -> int:
        if agent not in self._rows:
            raise ValueError(f"there is no agent {agent!r}; {suggestion(agent, self._rows)}")
        return self._rows[agent]

    def render(self) -> NDArray[np.uint8] | None:
        """The screen of the first pilot who still plays, if the `render_mode` is `rgb_array`."""
        row = self._rows[self.agents[0]] if self.agents else 0
        return self._games.render(row) if self.render_mode else None

    @property
    def map(self) -> Map:
        return self._games.map

    def view(self, agent: str) -> View | None:
        """All that a pilot sees, or None once it has left the game."""
        return self._games.view(self._row(agent))

    def destination(self, agent: str) -> tuple[float, float] | None:
        """Where a pilot is to go, in the tasks Land and Navigate."""
        return self._games.destination(self._row(agent))

    def save_recording(self, path: str | os.PathLike[str]) -> Path:
        """As `Env.save_recording`."""
        return self._games.save_recording(0, path)


def parallel_env(pilots: int = 4, task: str = "Melee", **settings: Any) -> ParallelEnv:
    """A game of several pilots. With `teams=2`, they are dealt into two teams in turn."""
    return ParallelEnv(pilots, task, **settings)
