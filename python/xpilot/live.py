"""A trained policy on a live server."""

import os
from collections.abc import Callable
from contextlib import closing

from numpy.typing import ArrayLike

from xpilot import _native, spaces
from xpilot._settings import whole_number
from xpilot.spaces import Floats

Policy = Callable[[Floats], ArrayLike]


def play(
    policy: Policy,
    host: str,
    *,
    task: str = "Duel",
    name: str | None = None,
    team: int | None = None,
    ship: str | os.PathLike[str] | None = None,
    frame_skip: int = 1,
    destination: tuple[float, float] | None = None,
    max_ticks: int | None = None,
) -> float:
    """Flies `policy` on the server at `host`, which is `NAME` or `NAME:PORT`, and gives its score.

    The policy gets the observations of `task` while its ship flies, and answers with actions as it
    did in training. It plays until the server ends the game, `max_ticks` have passed, or Ctrl-C
    raises KeyboardInterrupt. ConnectionError tells why it could not join or stay.
    """
    if not callable(policy):
        raise TypeError(f"the policy must be a function of an observation, not {policy!r}")
    if whole_number("frame_skip", frame_skip) == 0:
        raise ValueError("frame_skip must be at least 1")
    if max_ticks is not None and whole_number("max_ticks", max_ticks) == 0:
        raise ValueError("max_ticks must be at least 1")
    words = [host]
    if name is not None:
        words += ["-name", name]
    if team is not None:
        words += ["-team", str(whole_number("team", team))]

    with closing(_native.Link.live(words, None if ship is None else os.fspath(ship))) as link:
        return fly(policy, link, _native.LivePilot(link, task, destination), frame_skip, max_ticks)


def fly(
    policy: Policy,
    link: _native.Link,
    pilot: _native.LivePilot,
    frame_skip: int,
    max_ticks: int | None,
) -> float:
    ticks = ticks_in_flight = 0
    score = 0.0
    while ticks != max_ticks and (frame := link.wait()):
        ticks, view = ticks + 1, frame.view
        if not view.hud.flying:
            ticks_in_flight = 0
            pilot.observe(frame)
            pilot.decide(_native.idle_action())
        else:
            if ticks_in_flight % frame_skip == 0:
                pilot.decide(spaces.checked_actions(policy(pilot.observe(frame)), (3,)).tolist())
            ticks_in_flight += 1
        pilot.act(link, frame)
        score = next((it.score for it in frame.players if it.id == view.me), score)
    return score
