"""Whatever Python passes, it gets an error that names the cause."""

import pickle
import threading
import zlib

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import xpilot

FORMS = [
    lambda **settings: gymnasium.make("XPilot/Duel-v0", **settings),
    lambda **settings: gymnasium.make_vec("XPilot/Duel-v0", 2, **settings),
    lambda **settings: xpilot.parallel_env(**{"pilots": 1, "task": "Duel", **settings}),
]


@pytest.mark.parametrize("make", FORMS)
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"map": "citadle"}, "`citadle`.*did you mean `citadel`"),
        ({"map": 3}, "map must be a name or a path"),
        ({"map": "a\0b"}, "cannot read"),
        ({"ship": "mnata"}, "`mnata`.*nearest name is `Manta`"),
        ({"ship": "nofile.shp"}, "cannot read.*nofile.shp"),
        ({"ship": "ships/nofile"}, "cannot read.*nofile"),
        ({"task": 3}, "task must be a name"),
        ({"ship": "(SH: 1,1 2,2)"}, "ship:1"),
        ({"options": {"gravty": 0}}, "`gravty`.*did you mean `gravity`"),
        ({"options": {"gravity": "heavy"}}, "gravity.*heavy|heavy.*gravity"),
        ({"options": {"gravity": float("nan")}}, "gravity"),
        ({"options": {"shotLife": -1}}, "shotLife"),
        ({"options": [("gravity", 0)]}, "options must be a dictionary"),
        ({"frameskip": 2}, "'frameskip'; did you mean 'frame_skip'"),
        ({"gravity": 0}, "Server options go in `options`"),
        ({"frame_skip": 0}, "frame_skip must be from 1 to 100, not 0"),
        ({"frame_skip": -1}, "frame_skip cannot be negative"),
        ({"frame_skip": 10**30}, "frame_skip must be below"),
        ({"frame_skip": 1.5}, "frame_skip must be a whole number"),
        ({"robot_skill": 10}, "robotSkill"),
        ({"robots": 64}, "robots must be from 0 to 63"),
        ({"robots": 0}, "a fight needs two sides"),
        ({"teams": 1}, "a fight needs two sides"),
        ({"teams": [0, 1, 2]}, "teams has 3 numbers"),
        ({"teams": [0, 10]}, "a team must be from 0 to 9"),
        ({"stand_ins": [0]}, "skill must be from 1 to 9"),
        ({"stand_ins": 4}, "stand_ins must be a list"),
        ({"task": "Dual"}, "`Dual`; did you mean `Duel`"),
        ({"task": "Race", "map": "citadel"}, "checkpoint|race course"),
        ({"task": "Ball", "map": "citadel"}, "teams with bases and treasures"),
    ],
    ids=str,
)
def test_a_wrong_setting_is_named(make, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make(**settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"num_envs": 0}, "number of games must be from 1"),
        ({"num_envs": 10**9}, "number of games must be from 1"),
        ({"pilots": 0}, "pilots must be from 1"),
        ({"num_envs": 3, "pilots": 2}, "no multiple of 2"),
        ({"threads": 0}, "threads must be from 1"),
        ({"max_episode_steps": 0}, "max_episode_steps must be from 1"),
        ({"autoreset_mode": "same_step"}, "did you mean 'SameStep'"),
        ({"render_mode": "rgb"}, "did you mean 'rgb_array'"),
        ({"buffers": xpilot.Buffers.empty(2)}, r"observations .* shape \(1, 96\)"),
    ],
    ids=str,
)
def test_a_wrong_setting_of_the_vector_form_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        xpilot.VectorEnv(**settings)


@pytest.mark.parametrize(
    "action",
    [None, 1, [], [2, 0], [[2, 0, 0]], [5, 0, 0], [2, -1, 0], [2, 0, 10**30], [np.nan] * 3, "abc"],
    ids=str,
)
def test_a_wrong_action_changes_nothing(action):
    env = xpilot.Env()
    env.reset(seed=0)
    before = env.view()
    with pytest.raises((ValueError, TypeError), match="action"):
        env.step(action)
    assert env.view() == before


def test_actions_may_have_any_layout_and_kind_of_whole_number():
    actions = np.array([[0, 1, 2], [4, 0, 1], [3, 1, 0]])
    unaligned = np.frombuffer(b"\0" + actions.astype(np.int64).tobytes(), np.int64, offset=1)
    results = []
    for given in [
        actions.tolist(),
        actions.astype(np.uint8),
        actions.astype(">i8"),
        np.asfortranarray(actions),
        np.repeat(actions, 2, axis=1)[:, ::2],
        unaligned.reshape(3, 3),
    ]:
        envs = xpilot.VectorEnv(3)
        envs.reset(seed=0)
        results.append(envs.step(given)[0])
        np.testing.assert_equal(results[-1], results[0])


def test_a_game_that_is_not_under_way_asks_for_a_reset():
    env = xpilot.Env(render_mode="rgb_array")
    for call in (lambda: env.step([2, 0, 0]), env.view, env.render):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=4)
    while not env.step([2, 0, 0])[2]:
        pass
    env.close()
    with pytest.raises(ResetNeeded, match="is over"):
        env.step([2, 0, 0])


def test_wrong_seeds_rows_and_agents_are_named():
    envs, parallel = xpilot.VectorEnv(2), xpilot.parallel_env(2)
    envs.reset(seed=2**70)
    parallel.reset()
    for call, message in [
        (lambda: envs.reset(seed=-1), "a seed cannot be negative"),
        (lambda: envs.reset(seed=[1]), "there are 1 seeds, and there must be 2"),
        (lambda: envs.reset(options={"reset_mask": [1]}), "reset_mask must be 2 booleans"),
        (lambda: envs.view(2), "no row 2"),
        (lambda: envs.map.gravity_at((np.nan, 0)), "no position"),
        (lambda: parallel.step({"pilot_0": [2, 0, 0]}), "no action for 'pilot_1'"),
        (lambda: parallel.view("pilot1"), "did you mean 'pilot_1'"),
    ]:
        with pytest.raises((ValueError, IndexError), match=message):
            call()


def test_a_buffer_that_has_been_locked_is_refused():
    buffers = xpilot.Buffers.empty(1)
    envs = xpilot.VectorEnv(buffers=buffers)
    buffers.observations.flags.writeable = False
    with pytest.raises(ValueError, match="writeable"):
        envs.reset()


def test_a_second_thread_is_refused_while_the_first_steps():
    envs = xpilot.VectorEnv(200, frame_skip=100, threads=1)
    envs.reset(seed=0)
    refusals = []

    def step():
        while not refusals:
            try:
                envs.step(envs.action_space.sample())
            except RuntimeError as error:
                refusals.append(str(error))

    threads = [threading.Thread(target=step, daemon=True) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert "another thread" in refusals[0]


def test_a_damaged_pickle_is_refused():
    env = xpilot.Env()
    env.reset(seed=0)
    saved = pickle.dumps(env)
    start = saved.index(b"XPilot games\n") + 13
    for place, message in [(start, "saved in format 254"), (start + 500, "damaged")]:
        with pytest.raises(ValueError, match=message):
            pickle.loads(saved[:place] + bytes([saved[place] ^ 255]) + saved[place + 1 :])


def test_saved_games_that_are_forged_are_refused_or_played():
    env = xpilot.Env("Land", map="tour")
    env.reset(seed=0)
    load, (saved,) = env._games.__reduce__()
    played = 0
    for place in [*range(14, 30), *range(len(saved) - 120, len(saved) - 4)]:
        forged = bytearray(saved[:-4])
        forged[place] ^= 0x7F
        try:
            env._games = load(bytes(forged) + zlib.crc32(forged).to_bytes(4, "little"))
            assert env.observation_space.contains(env.step([2, 1, 0])[0])
            played += 1
        except (ValueError, ResetNeeded):
            pass
    assert played
