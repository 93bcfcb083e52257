import os
import random
import signal
import socket
import threading

import numpy as np
import pytest

import xpilot
from xpilot import _native, live

NOTHING = [2, 0, 0]
# Ball is the task that starts on a base. Each team has one, so both games begin at the same place.
COURT = """\
gravity: -0.1
teamPlay: yes
reserveRobotTeam: no
maxRobots: 0
allowShields: no
playerStartsShielded: no
maxUnshieldedWallBounceSpeed: 99
maxUnshieldedPlayerWallBounceAngle: 180
shotsWallBounce: yes
selfImmunity: yes
treasureCollisionMayKill: no
mapData: \\multiline: END
xxxxxxxxxxxxxxxxxxxxxxxx
x                      x
x                  * 2 x
x               q      x
x    *                 x
x                 +    x
x        1             x
x                      x
x                      x
x                      x
xxxxxxxxxxxxxxxxxxxxxxxx
END
"""


@pytest.fixture
def court(tmp_path):
    path = tmp_path / "court.xp"
    path.write_text(COURT)
    return str(path)


@pytest.mark.parametrize("frame_skip", [1, 3])
def test_a_client_observes_and_acts_as_in_training(court, frame_skip):
    dice, seen, actions = random.Random(1), [], []

    def policy(observation):
        seen.append(observation)
        actions.append([dice.randrange(5), int(dice.random() < 0.3), 0])
        return actions[-1]

    server = _native.Lockstep(["-map", court, "-seed", "1"])

    def exchange(sent):
        time, (received,) = server.tick([sent])
        return time, received

    link = _native.Link.lockstep(["-team", "1"], server.owner_key, server.options, exchange)
    live.fly(policy, link, _native.LivePilot(link, "Ball", None), frame_skip, 150)
    assert len(seen) == 150 // frame_skip

    # The ship has fallen for a few ticks by the time that a client has logged in.
    env = xpilot.Env("Ball", map=court, robots=0)
    observation, _ = env.reset(seed=1)
    for _ in range(5):
        if np.allclose(observation, seen[0], atol=1e-3):
            break
        observation = env.step(NOTHING)[0]
    for action, wanted in zip(actions, seen, strict=True):
        np.testing.assert_allclose(observation, wanted, atol=0.01)
        for _ in range(frame_skip):
            observation = env.step(action)[0]
    assert np.ptp(xpilot.parts(np.array(seen))["walls"], axis=0).min() > 0.1


def test_a_policy_flies_on_a_real_server(server, court):
    port, seen = server(f"-map {court} -gravity 0 -fps 50"), []

    def policy(observation):
        seen.append(xpilot.parts(observation)["own"])
        return [1, 0, 0]

    xpilot.play(policy, f"127.0.0.1:{port}", task="Ball", name="Ace", max_ticks=30)
    headings = np.unwrap([np.arctan2(own[6], own[5]) for own in seen]) * 128 / (2 * np.pi)
    assert len(seen) == 30
    assert headings[-1] - headings[0] > 30
    np.testing.assert_allclose((np.diff(headings) + 1) % 3, 1, atol=0.01)


@pytest.fixture
def silent_host():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{silent.getsockname()[1]}"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_the_wait_for_a_server(silent_host):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        xpilot.play(lambda _: NOTHING, silent_host)


def test_errors_name_their_cause(server, silent_host):
    host = f"127.0.0.1:{server('-map citadel')}"
    for where, settings, error, cause in [
        (silent_host, {}, ConnectionError, "no answer from 127.0.0.1"),
        ("127.0.0.1:port", {}, ValueError, "is not a port"),
        (host, {"task": "Dual"}, ValueError, "did you mean `Duel`"),
        (host, {"task": "Navigate"}, ValueError, "needs a destination"),
        (host, {"ship": "no such ship"}, ValueError, "no such ship"),
        (host, {"frame_skip": 0}, ValueError, "at least 1"),
        (host, {}, ValueError, "is no action"),
    ]:
        with pytest.raises(error, match=cause):
            xpilot.play(lambda _: [9, 0, 0], where, **settings)
