"""The three forms of environment keep Gymnasium's and PettingZoo's contracts."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

import xpilot


def random_actions(steps, *rows):
    return np.random.default_rng(5).integers((5, 2, 3), size=(steps, *rows, 3))


@pytest.mark.parametrize("task", xpilot.TASKS)
def test_gymnasium_s_checker_passes(task):
    check_env(gymnasium.make(f"xpilot:XPilot/{task}-v0", render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"teams": 2},
        {"map": "grotto", "robots": 1, "frame_skip": 3},
        *({"task": task, "pilots": 2} for task in xpilot.TASKS),
    ],
    ids=str,
)
def test_pettingzoo_s_checkers_pass(settings):
    parallel_api_test(xpilot.parallel_env(**settings), num_cycles=400)
    parallel_seed_test(lambda: xpilot.parallel_env(**settings), num_cycles=100)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_form_plays_as_gymnasium_s_own_does(mode):
    settings = {"max_episode_steps": 40, "robot_skill": 9}
    ours = gymnasium.make_vec("XPilot/Duel-v0", 6, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec("XPilot/Duel-v0", 6, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(ours, xpilot.VectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = np.zeros(2, int)
    for actions in random_actions(150, 6):
        results, expected = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(results[:4], expected[:4])
        ended = results[2] | results[3]
        endings += results[2].sum(), results[3].sum()
        if ended.any():
            info, their_info = results[4], expected[4]
            if mode is AutoresetMode.SAME_STEP:
                np.testing.assert_equal(list(info["final_obs"]), list(their_info["final_obs"]))
                info, their_info = info["final_info"], their_info["final_info"]
            np.testing.assert_equal(info["is_success"][ended], their_info["is_success"][ended])
            if mode is AutoresetMode.DISABLED:
                again = [envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)]
                np.testing.assert_equal(*again)
    assert endings.all()


def test_arrays_are_fresh_unless_buffers_are_given():
    buffers = xpilot.Buffers.empty(3)
    fresh = gymnasium.make_vec("XPilot/Land-v0", 3)
    reusing = gymnasium.make_vec("XPilot/Land-v0", 3, buffers=buffers)
    earlier = [fresh.reset(seed=1)[0]]
    assert reusing.reset(seed=1)[0] is buffers.observations
    for actions in random_actions(5, 3):
        results = fresh.step(actions)[:4]
        assert not any(np.shares_memory(old, new) for old in earlier for new in results)
        earlier += results
        assert all(a is b for a, b in zip(reusing.step(actions)[:4], buffers, strict=True))
        np.testing.assert_equal(tuple(buffers), results)


def test_the_batched_parallel_form_plays_as_the_plain_one_does():
    batch = xpilot.parallel_vector_env(games=2, pilots=4, teams=2, stand_ins=[9, 9])
    plain = xpilot.parallel_env(pilots=4, teams=2, stand_ins=[9, 9])
    assert batch.num_envs == 8
    first, _ = plain.reset(seed=8)
    np.testing.assert_equal(batch.reset(seed=7)[0][4:], list(first.values()))
    waited = 0
    for actions in random_actions(1000, 8):
        observations, rewards, terminated, truncated, info = batch.step(actions)
        seen, earned, *_ = plain.step(dict(zip(plain.possible_agents, actions[4:], strict=True)))
        for row, agent in enumerate(plain.possible_agents, 4):
            np.testing.assert_equal(observations[row], seen.get(agent, 0))
            assert rewards[row] == earned.get(agent, 0)
            assert (terminated | truncated)[row] == (not plain.agents)
            assert info["is_playing"][row] == (agent in plain.agents)
            waited += agent not in seen
        if not plain.agents:
            break
    assert waited
    assert not plain.agents


@pytest.mark.parametrize("mode", AutoresetMode)
def test_is_playing_tells_whose_next_action_counts(mode):
    envs = xpilot.parallel_vector_env(2, 2, "Duel", max_episode_steps=2, autoreset_mode=mode)
    envs.reset(seed=1)
    actions = random_actions(1, 4)[0]
    assert envs.step(actions)[4]["is_playing"].all()
    assert envs.step(actions)[4]["is_playing"].tolist() == [mode is AutoresetMode.SAME_STEP] * 4
    if mode is AutoresetMode.DISABLED:
        envs.reset()
    assert envs.step(actions)[4]["is_playing"].all()


@pytest.mark.parametrize("task", xpilot.TASKS)
@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"options": {"maxRoundTime": 1}}, 14),
        ({"options": {"maxRoundTime": 1, "roundsToPlay": 1}, "frame_skip": 3}, 5),
        ({"options": {"gameDuration": 0.01, "maxRoundTime": 1}}, 8),
    ],
    ids=str,
)
def test_a_server_s_time_limit_truncates_with_the_ship_still_flying(task, settings, steps):
    env = gymnasium.make(f"XPilot/{task}-v0", **settings)
    env.reset(seed=1)
    results = [env.step([2, 0, 0]) for _ in range(steps)]
    assert [it[2:4] for it in results] == [(False, False)] * (steps - 1) + [(False, True)]
    observation, reward, *_ = results[-1]
    assert observation[0] == 1
    assert reward > -0.5


@pytest.mark.parametrize(("limit", "ends"), [({}, [600]), ({"max_episode_steps": None}, [])])
def test_the_vector_form_has_the_task_s_limit_unless_it_is_lifted(limit, ends):
    envs = xpilot.VectorEnv(2, pilots=2, options={"gravity": 0}, **limit)
    envs.reset(seed=1)
    assert [step for step in range(1, 700) if envs.step([[2, 0, 2]] * 2)[3][0]] == ends


def test_render_shows_the_game_with_no_display():
    env = gymnasium.make("XPilot/Land-v0", render_mode="rgb_array")
    env.reset(seed=1)
    before = env.render()
    for _ in range(10):
        env.step([0, 1, 0])
    assert (before.shape, before.dtype) == ((608, 800, 3), np.uint8)
    assert (before == (0x3F, 0xD0, 0x60)).all(axis=2).sum() > 50, "the goal's ring"
    assert (before != env.render()).any()
