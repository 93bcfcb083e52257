"""The tasks' observations, actions and rewards are as documented."""

import math

import gymnasium
import numpy as np
import pytest

import xpilot

NOTHING, LEFT, THRUST, FIRE, SHIELD = [2, 0, 0], [0, 0, 0], [2, 1, 0], [2, 0, 1], [2, 0, 2]


def episode(env, seed, pilot=lambda observation: NOTHING):
    """Its rewards, and how it ended."""
    observation, _ = env.reset(seed=seed)
    rewards = []
    while True:
        observation, reward, terminated, truncated, info = env.step(pilot(observation))
        assert env.observation_space.contains(observation)
        rewards.append(reward)
        if terminated or truncated:
            return rewards, "time" if truncated else "success" if info["is_success"] else "failure"


def as_the_ship_sees(vector, view):
    angle = view.hud.heading * math.tau / 128
    turned = complex(*vector) / complex(math.cos(angle), math.sin(angle))
    return np.array([turned.real, turned.imag])


@pytest.mark.parametrize("task", xpilot.TASKS)
def test_an_ace_succeeds_and_a_pilot_who_does_nothing_does_not(task):
    rewards, ending = episode(gymnasium.make(f"XPilot/{task}-v0", stand_ins=[9]), seed=1)
    idle_rewards, idle_ending = episode(gymnasium.make(f"XPilot/{task}-v0"), seed=1)
    assert (ending, rewards[-1] > 0.9) == ("success", True)
    assert idle_ending != "success"
    assert sum(rewards) > sum(idle_rewards) + 1


@pytest.mark.parametrize("task", ["Land", "Navigate", "Duel", "Melee"])
@pytest.mark.parametrize("name", ["grotto", "harbours", "serpent", "tour", "wild"])
def test_a_task_starts_in_the_open_on_any_map(task, name):
    envs = gymnasium.make_vec(f"XPilot/{task}-v0", 20, map=name)
    envs.reset(seed=0)
    observations, _, terminated, _, _ = envs.step([NOTHING] * 20)
    assert not terminated.any()
    assert xpilot.parts(observations)["own"][:, 0].all()


def test_a_death_terminates_and_the_time_limit_truncates():
    rewards, ending = episode(gymnasium.make("XPilot/Duel-v0", robot_skill=9), seed=0)
    assert (ending, rewards[-1], any(rewards[:-1])) == ("failure", -1, False)
    rewards, ending = episode(gymnasium.make("XPilot/Duel-v0", max_episode_steps=3), seed=0)
    assert (ending, rewards) == ("time", [0, 0, 0])


def test_melee_pays_for_each_kill():
    rewards, ending = episode(gymnasium.make("XPilot/Melee-v0", stand_ins=[9], robots=1), seed=0)
    assert (ending, sum(rewards)) == ("success", 2)


def test_navigate_pays_for_the_way_made_good():
    env = xpilot.Env("Navigate")
    env.reset(seed=0)

    def distance():
        return math.hypot(*env.map.offset(env.view().centre, env.destination()))

    before = distance()
    earned = sum(env.step(THRUST)[1] for _ in range(4))
    assert earned == pytest.approx((before - distance()) / 500 - 4 * 0.0005, abs=1e-5)


def test_an_observation_agrees_with_the_view():
    env = xpilot.Env("Duel")
    env.reset(seed=3)
    parts = xpilot.parts(env.step(SHIELD)[0])
    view = env.view()
    (foe,) = (ship for ship in view.ships if ship.pilot != view.me)
    way = as_the_ship_sees(env.map.offset(view.centre, foe.position), view)
    drift = as_the_ship_sees(np.subtract(foe.velocity, view.velocity), view)
    gravity = as_the_ship_sees(env.map.gravity_at(view.centre), view)
    distance, angle = math.hypot(*way), view.hud.heading * math.tau / 128
    own = [1, *as_the_ship_sees(view.velocity, view) / 15, *gravity / 0.5]
    own += [math.cos(angle), math.sin(angle), view.hud.fuel / 1000, 1, 0]
    assert parts["own"] == pytest.approx(own, abs=1e-4)
    assert parts["goal"][:4] == pytest.approx([1, *way / distance, distance / 1000], abs=1e-4)
    nearest = [1, *way / distance, distance / 512, *drift / 30]
    assert parts["foes"][0, :6] == pytest.approx(nearest, abs=1e-4)
    assert not parts["foes"][1:].any()
    assert not parts["friends"].any()


def test_feelers_measure_from_the_nose_to_the_left():
    grid = "\n".join(["xxxxxxxx", *["x      x"] * 3, "x _   Ax", "xxxxxxxx"])
    options = {
        "mapData": grid.replace("x      x", "xB     x", 1),
        "gravity": 0,
        "checkpointRadius": 0,
    }
    env = xpilot.Env("Race", options=options)
    env.reset(seed=0)
    walls = xpilot.parts(env.step(THRUST)[0])["walls"]
    view = env.view()
    angles = np.array([0, 12, 32, 56, -56, -32, -12]) + view.hud.heading
    ways = [*np.exp(1j * angles * math.tau / 128), complex(*view.velocity)]
    x, y = view.centre
    for felt, way in zip(350 * (1 - walls), ways, strict=True):
        across = ((245 if way.real > 0 else 35) - x) / way.real if way.real else math.inf
        along = ((175 if way.imag > 0 else 35) - y) / way.imag if way.imag else math.inf
        assert felt == pytest.approx(min(across, along) * abs(way), abs=0.1)


@pytest.mark.parametrize("frame_skip", [1, 3])
def test_actions_work_the_ship(frame_skip):
    env = xpilot.Env("Duel", frame_skip=frame_skip, robot_skill=1)
    env.reset(seed=3)
    for turn, steps in enumerate([12, 3, 0, -3, -12]):
        before = env.view()
        env.step([turn, 0, 0])
        assert env.view().hud.heading == (before.hud.heading + steps * frame_skip) % 128
        assert env.view().tick == before.tick + frame_skip
    shots = len(env.view().shots)
    env.step([2, 1, 1])
    assert env.view().hud.thrusting
    assert len(env.view().shots) > shots


def test_the_shield_that_a_ship_starts_with_comes_down():
    env = xpilot.Env("Ball")
    shields = [env.reset(seed=0)[0], env.step(FIRE)[0], env.step(FIRE)[0]]
    assert [xpilot.parts(it)["own"][8] for it in shields] == [1, 1, 0]


def test_aiming_by_the_lead_beats_a_novice():
    def pilot(observation):
        lead = xpilot.parts(observation)["foes"][0, 8] * 16
        return [np.abs(np.array([12, 3, 0, -3, -12]) - lead).argmin(), 0, 1]

    env = gymnasium.make("XPilot/Duel-v0", robot_skill=1)
    assert [episode(env, seed, pilot)[1] for seed in range(30)].count("success") > 15


@pytest.mark.parametrize("task", ["Melee", "Ball"])
def test_team_mates_see_each_other_as_friends_and_win_together(task):
    env = xpilot.parallel_env(4, task, teams=2, stand_ins=[9, None, 9])
    env.reset(seed=1)
    assert [blip.friend for blip in env.view("pilot_0").radar if blip.size == 3].count(True) == 1
    successes = {}
    while env.agents:
        infos = env.step(dict.fromkeys(env.agents, NOTHING))[4]
        successes |= {agent: info["is_success"] for agent, info in infos.items()}
    assert list(successes.values()) == [True, False, True, False]


def test_items_and_shots_are_observed():
    envs = gymnasium.make_vec("XPilot/Melee-v0", 8, options={"itemProbMult": 10000})
    envs.reset(seed=0)
    parts = xpilot.parts(np.array([envs.step([SHIELD] * 8)[0] for _ in range(100)]))
    assert parts["items"][..., 0].any()
    dangers = parts["dangers"][parts["dangers"][..., 0] == 1]
    assert len(dangers)
    assert (np.sum(dangers[:, 1:3] * dangers[:, 3:5], axis=1) < 0).mean() > 0.95
