"""The native vector environment for Stable-Baselines3, which has an interface of its own.

It needs the extra `sb3`, so `import xpilot` leaves it out.
"""

from collections.abc import Iterable
from typing import Any, NoReturn

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from xpilot.spaces import Flags, Floats


def make_vec_env(id: str, games: int, **settings: Any) -> VecEnv:
    """As `gymnasium.make_vec`. It also reports returns and successes for the training log."""
    envs = gymnasium.make_vec(id, games, autoreset_mode=AutoresetMode.SAME_STEP, **settings)
    return VecMonitor(_Adapter(envs))


class _Adapter(VecEnv):
    def __init__(self, envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        self._envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Floats:
        observations: Floats = self._envs.reset(seed=self._seeds[0])[0]
        self._reset_seeds()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Floats, Floats, Flags, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            infos[row] = {
                "terminal_observation": info["final_obs"][row],
                "TimeLimit.truncated": truncated[row],
                "is_success": info["final_info"]["is_success"][row],
            }
        return observations, rewards, ended, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> list[Any]:
        return list(self._envs.render() or ())

    def get_attr(self, attr_name: str, indices: int | Iterable[int] | None = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type, indices: int | Iterable[int] | None = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError("the games of a batch have no environments of their own")

    set_attr = env_method = _refuse
