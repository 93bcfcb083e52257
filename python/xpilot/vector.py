"""Many games that one call steps, as a Gymnasium vector environment."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import EllipsisType
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from xpilot import spaces
from xpilot._native import Map, View
from xpilot._rows import RENDER_MODES, Buffers, checked_render_mode, create_games, native_seed
from xpilot._settings import request, suggestion, whole_number
from xpilot.spaces import Flags, Floats


class VectorEnv(gymnasium.vector.VectorEnv[Floats, Any, NDArray[Any]]):
    """What `gymnasium.make_vec` and `parallel_vector_env` give.

    It has a row for each pilot of each game: first all those of game 0, and so on.
    """

    metadata = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        task: str = "Duel",
        *,
        pilots: int = 1,
        max_episode_steps: int | EllipsisType | None = ...,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        buffers: Buffers | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        wanted = request(task, pilots, max_episode_steps, **settings)
        self.num_envs = whole_number("num_envs", num_envs)
        self.pilots = wanted.pilots
        self.games, spare = divmod(self.num_envs, self.pilots or 1)
        if spare:
            raise ValueError(f"num_envs is {num_envs}, which is no multiple of {pilots} pilots")
        self._games = create_games(wanted, self.games, threads)
        self._buffers = None if buffers is None else _checked_buffers(buffers, self.num_envs)
        self.autoreset_mode = _checked_autoreset_mode(autoreset_mode)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {
            **self.metadata,
            "autoreset_mode": self.autoreset_mode,
            "render_fps": self._games.steps_per_second,
        }
        self.single_observation_space = spaces.observation_space()
        self.single_action_space = spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """Game n gets `seed + n`, or its own from a list. The option `reset_mask` chooses rows."""
        if isinstance(seed, Sequence | np.ndarray):
            seeds = [native_seed(it) for it in seed]
        elif (first := native_seed(seed)) is None:
            seeds = [None] * self.games
        else:
            super().reset(seed=first)
            seeds = [(first + game) % 2**64 for game in range(self.games)]
        observations = (self._buffers or Buffers.empty(self.num_envs)).observations
        chosen: Flags = np.ones(self.num_envs, np.bool_)
        if options is not None and "reset_mask" in options:
            chosen = np.asarray(options["reset_mask"])
            if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
                raise ValueError(f"reset_mask must be {self.num_envs} booleans")
            observations[...] = 0
            self._games.observe(observations)
        self._games.reset(self._games_of(chosen), seeds, observations)
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        results = self._buffers or Buffers.empty(self.num_envs)
        verdicts = self._games.step(
            spaces.checked_actions(actions, (self.num_envs, 3)),
            self.autoreset_mode is AutoresetMode.NEXT_STEP,
            results,
        )
        ended = results.terminated | results.truncated
        info: dict[str, Any] = {"is_success": verdicts > 0, "_is_success": ended}
        restarts_now = self.autoreset_mode is AutoresetMode.SAME_STEP
        if restarts_now:
            info = self._restart(ended, results.observations, info) if ended.any() else {}
        if self.pilots > 1:
            is_playing = np.where(ended, restarts_now, verdicts == 0)
            info |= {"is_playing": is_playing, "_is_playing": np.ones_like(ended)}
        return *results, info

    def _restart(self, ended: Flags, observations: Floats, info: dict[str, Any]) -> dict[str, Any]:
        last = np.full(self.num_envs, None, dtype=object)
        for row in np.flatnonzero(ended):
            last[row] = observations[row].copy()
        self._games.reset(self._games_of(ended), [None] * self.games, observations)
        return {
            "final_obs": last,
            "_final_obs": ended.copy(),
            "final_info": info,
            "_final_info": ended.copy(),
        }

    def _games_of(self, rows: Flags) -> list[bool]:
        return np.ravel(rows.reshape(self.games, self.pilots).any(axis=1)).tolist()

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        """Each row's screen, if the `render_mode` is `rgb_array`."""
        if not self.render_mode:
            return None
        return tuple(self._games.render(row) for row in range(self.num_envs))

    @property
    def map(self) -> Map:
        return self._games.map

    def view(self, row: int) -> View | None:
        """All that a row's pilot sees, or None once it has left its game."""
        return self._games.view(whole_number("row", row))

    def destination(self, row: int) -> tuple[float, float] | None:
        """Where a row's pilot is to go, in the tasks Land and Navigate."""
        return self._games.destination(whole_number("row", row))

    def save_recording(self, path: str | os.PathLike[str], row: int = 0) -> Path:
        """As `Env.save_recording`, for the game of one row."""
        return self._games.save_recording(whole_number("row", row), path)


def parallel_vector_env(
    games: int, pilots: int = 4, task: str = "Melee", **settings: Any
) -> VectorEnv:
    """The batched form of `parallel_env`, for self-play. It has `games * pilots` rows.

    A pilot who is out before its game ends gets its reward at once. Then it gets zeros, until all
    the rows of that game end together.
    """
    rows = whole_number("games", games) * whole_number("pilots", pilots)
    return VectorEnv(rows, task, pilots=pilots, **settings)


def _checked_autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    names = [it.value for it in AutoresetMode]
    if not isinstance(mode, AutoresetMode) and mode not in names:
        raise ValueError(f"there is no autoreset_mode {mode!r}; {suggestion(mode, names)}")
    return AutoresetMode(mode)


def _checked_buffers(buffers: Buffers, rows: int) -> Buffers:
    """A fault that a step found only as it wrote would lose that step's results."""
    buffers = Buffers(*buffers)
    for name, given, model in zip(Buffers._fields, buffers, Buffers.empty(rows), strict=True):
        if not (
            isinstance(given, np.ndarray)
            and (given.shape, given.dtype) == (model.shape, model.dtype)
            and given.flags.carray
        ):
            raise ValueError(
                f"the buffer for {name} must be a writable, contiguous array "
                f"of {model.dtype} with the shape {model.shape}"
            )
        if sum(np.shares_memory(given, other) for other in buffers) > 1:
            raise ValueError(f"the buffer for {name} shares memory with another")
    return buffers
