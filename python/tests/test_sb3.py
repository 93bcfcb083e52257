import gymnasium
import numpy as np
import pytest

sb3 = pytest.importorskip("xpilot.sb3", reason="the extra `sb3` is not installed")


def test_the_adapter_gives_what_stable_baselines_own_gives():
    from stable_baselines3.common.vec_env import DummyVecEnv

    id, games, limit = "XPilot/Land-v0", 8, {"max_episode_steps": 40}
    ours = sb3.make_vec_env(id, games, **limit)
    theirs = DummyVecEnv([lambda: gymnasium.make(id, **limit)] * games)
    assert ours.seed(5) == theirs.seed(5)
    assert np.array_equal(ours.reset(), theirs.reset())
    endings = set()
    for actions in np.random.default_rng(0).integers((5, 2, 3), size=(200, games, 3)):
        (*found, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, found, expected))
        for row in np.flatnonzero(expected[2]):
            for key, value in their_infos[row].items():
                assert np.array_equal(infos[row][key], value)
            endings.add(infos[row]["TimeLimit.truncated"])
    assert endings == {False, True}
