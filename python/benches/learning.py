"""Runs examples/train.py from three seeds, prints its times and successes, and draws the curves."""

import argparse
import runpy
import time
from pathlib import Path

import gymnasium
import numpy as np
from stable_baselines3 import PPO

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "train.py"))
TASKS = {"Land": "landings", "Duel": "wins against the default robot"}
# Game n of a batch has the seed plus n, so these are far enough apart to share no game.
SEEDS, HELD_OUT = {1000: "#0072b2", 2000: "#d55e00", 3000: "#009e73"}, 1_000_000
EPISODES, POINTS = 500, 10

Curve = list[tuple[float, float]]


def successes(model: PPO, task: str) -> float:
    """The share of successes in the first episode of each held-out game."""
    envs = gymnasium.make_vec(f"XPilot/{task}-v0", EPISODES, threads=1)
    observations, _ = envs.reset(seed=HELD_OUT)
    met, playing = np.zeros(EPISODES, bool), np.ones(EPISODES, bool)
    while playing.any():
        actions, _ = model.predict(observations, deterministic=True)
        observations, _, terminated, truncated, info = envs.step(actions)
        met |= info["is_success"] & playing
        playing &= ~(terminated | truncated)
    return float(met.mean())


def learn(task: str, seed: int) -> Curve:
    """The CPU seconds of training so far, and the successes, at even stages."""
    model = EXAMPLE["learner"](task, seed)
    model.verbose = 0
    curve = [(0.0, successes(model, task))]
    for point in range(1, POINTS + 1):
        start = time.process_time()
        steps = EXAMPLE["STEPS"] * point // POINTS - model.num_timesteps
        model.learn(steps, reset_num_timesteps=False)
        curve.append((curve[-1][0] + time.process_time() - start, successes(model, task)))
    return curve


def panel(title: str, curves: list[Curve]) -> str:
    """One chart of 340 by 220 pixels."""
    end = 10 * int(np.ceil(max(curve[-1][0] for curve in curves) / 10))

    def x(seconds: float) -> int:
        return round(45 + 280 * seconds / end)

    def y(share: float) -> int:
        return round(180 - 150 * share)

    def text(x: int, y: int, words: object, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    parts = [text(185, 18, title), text(185, 213, "CPU seconds of training")]
    parts += [text(x(seconds), 196, seconds) for seconds in range(0, end + 1, 10)]
    for share in (0, 0.5, 1):
        parts.append(f'<path d="M{x(0)} {y(share)}H{x(end)}" stroke="#ccc"/>')
        parts.append(text(40, y(share) + 4, f"{share:.0%}", "end"))
    for curve, colour in zip(curves, SEEDS.values(), strict=True):
        points = " ".join(f"{x(seconds)},{y(share)}" for seconds, share in curve)
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    picture = parser.parse_args().picture
    if picture.suffix != ".svg":
        parser.error("the picture's name must end in .svg")
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="680" height="220" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="680" height="220" fill="white"/>',
    ]
    for column, (task, title) in enumerate(TASKS.items()):
        curves = []
        for seed in SEEDS:
            curves.append(learn(task, seed))
            stages = (f"{share:.1%} at {seconds:.0f} s" for seconds, share in curves[-1])
            print(f"{task}-v0, seed {seed}:", ", ".join(stages), flush=True)
        chart = panel(f"{task}-v0: {title}", curves)
        parts.append(f'<g transform="translate({340 * column})">\n{chart}\n</g>')
    picture.write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
