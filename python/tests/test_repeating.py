"""Seeds, copies, pickles and recordings give the same game again."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import xpilot

FIXTURES = Path(__file__).parent / "fixtures"


def play(envs, steps):
    """All that random actions bring, as arrays with a row for each step."""
    script = np.random.default_rng(1).integers((5, 2, 3), size=(steps, *envs.action_space.shape))
    return [np.array(it) for it in zip(*(envs.step(it)[:4] for it in script), strict=True)]


def started(task="Duel", games=9, seed=1, **settings):
    envs = gymnasium.make_vec(f"XPilot/{task}-v0", games, max_episode_steps=60, **settings)
    envs.reset(seed=seed)
    return envs


@pytest.mark.parametrize("task", xpilot.TASKS)
def test_a_seed_repeats_a_game_on_any_number_of_threads(task):
    expected = play(started(task, threads=1), 150)
    for threads in (2, 5):
        np.testing.assert_equal(play(started(task, threads=threads), 150), expected)
    assert (play(started(task, seed=100), 150)[0] != expected[0]).any()


def test_games_without_a_seed_differ():
    first, second = (gymnasium.make("XPilot/Land-v0").reset()[0] for _ in range(2))
    assert (first != second).any()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize(
    "settings",
    [
        *({"task": task} for task in xpilot.TASKS),
        {"map": "grotto", "ship": "manta", "frame_skip": 2},
        {"map": "tour", "options": {"itemProbMult": 1000, "gravity": -0.3}},
    ],
    ids=str,
)
def test_a_copy_goes_on_alike(settings, duplicate):
    envs = started(games=3, **settings)
    play(envs, 37)
    twin = duplicate(envs)
    np.testing.assert_equal(play(twin, 100), play(envs, 100))


def test_the_single_and_the_parallel_form_can_be_pickled_in_flight():
    single, parallel = gymnasium.make("XPilot/Duel-v0"), xpilot.parallel_env(2)
    for env, action in [(single, [1, 1, 2]), (parallel, {f"pilot_{n}": [1, 1, 2] for n in (0, 1)})]:
        env.reset(seed=2)
        env.step(action)
        twin = pickle.loads(pickle.dumps(env))
        for _ in range(5):
            np.testing.assert_equal(twin.step(action), env.step(action))
        np.testing.assert_equal(twin.reset(), env.reset())


def test_a_pickle_needs_no_map_file(tmp_path):
    file = tmp_path / "box.xp"
    file.write_text("mapName: Box\nmapData: \\multiline: End\n" + f"{'':20}\n" * 20 + "  _\nEnd\n")
    saved = pickle.dumps(started(map=file))
    file.unlink()
    assert pickle.loads(saved).map.name == "Box"


def test_a_pickle_of_the_first_release_opens():
    env = pickle.loads((FIXTURES / "duel-1.pickle").read_bytes())
    view = env.view()
    assert (env.map.name, view.tick, len(view.ships)) == ("Arena", 11, 2)
    env.step([2, 0, 0])
    moved = env.map.offset(view.centre, env.view().centre)
    assert moved == pytest.approx(view.velocity, abs=0.2)


def play_and_send(envs, pipe):
    pipe.send(play(envs, 20))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_goes_on_alike():
    envs = started(games=16, threads=3)
    play(envs, 5)
    here, there = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(
        target=play_and_send, args=(envs, there), daemon=True
    )
    child.start()
    assert here.poll(60)
    np.testing.assert_equal(here.recv(), play(envs, 20))


def verify(path):
    script = "import sys, xpilot._native as it; sys.exit(it.xp_replay(sys.argv))"
    command = [sys.executable, "-c", script, "--verify", path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("settings", [{"task": "Melee"}, {"task": "Ball"}, {"map": "grotto"}])
def test_an_episode_is_saved_as_a_sound_recording(settings, tmp_path):
    envs = started(games=2, **settings)
    play(envs, 80)
    assert "verified" in verify(envs.save_recording(tmp_path / "game.xpr", row=1))


def test_an_episode_can_be_saved_after_its_reset_and_overwrites_nothing(tmp_path):
    env = xpilot.Env("Duel")
    env.reset(seed=4)
    while not env.step([2, 0, 0])[2]:
        pass
    first = env.save_recording(tmp_path / "game.xpr")
    env.reset()
    second = env.save_recording(first)
    assert (first.name, second.name) == ("game.xpr", "game-2.xpr")
    assert first.read_bytes() == second.read_bytes()
