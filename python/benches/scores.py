"""The scores of a random pilot and of the robots on each task, as a Markdown table."""

import argparse
from typing import Any

import gymnasium
import numpy as np

import xpilot

PILOTS = {"Random": None, "Robot of skill 1": 1, "Robot of skill 4": 4, "Robot of skill 9": 9}


def score(task: str, skill: int | None, episodes: int, **settings: Any) -> str:
    """The mean return and the share of successes, over the first episode of each game."""
    envs = gymnasium.make_vec(f"XPilot/{task}-v0", episodes, stand_ins=[skill], **settings)
    envs.reset(seed=0)
    dice = np.random.default_rng(0)
    returns, successes = np.zeros(episodes), np.zeros(episodes, bool)
    playing = np.ones(episodes, bool)
    while playing.any():
        actions = dice.integers((5, 2, 3), size=(episodes, 3))
        _, rewards, terminated, truncated, info = envs.step(actions)
        returns += rewards * playing
        successes |= info["is_success"] & playing
        playing &= ~(terminated | truncated)
    return f"{returns.mean():.2f} ({successes.mean():.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    episodes = parser.parse_args().episodes
    print("| Task |", " | ".join(PILOTS), "|")
    print("|---" * (1 + len(PILOTS)) + "|")
    for task in xpilot.TASKS:
        scores = (score(task, skill, episodes) for skill in PILOTS.values())
        print(f"| `{task}-v0` |", " | ".join(scores), "|")


if __name__ == "__main__":
    main()
