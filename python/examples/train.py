"""Teaches a pilot a task with Stable-Baselines3, and saves it as, for example, Duel.zip."""

import argparse

import torch
from stable_baselines3 import PPO

import xpilot
from xpilot.sb3 import make_vec_env

STEPS = 1_000_000


def learner(task: str, seed: int) -> PPO:
    # The network is so small that more threads would mostly wait for each other.
    torch.set_num_threads(1)
    return PPO(
        "MlpPolicy",
        make_vec_env(f"XPilot/{task}-v0", games=512, threads=1),
        # Games cost far less than gradients, so it takes large batches and reuses them little.
        n_steps=32,
        batch_size=2048,
        n_epochs=3,
        learning_rate=3e-3,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.003,
        seed=seed,
        device="cpu",
        verbose=1,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=xpilot.TASKS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    model = learner(arguments.task, arguments.seed).learn(arguments.steps, log_interval=10)
    model.save(arguments.task)
