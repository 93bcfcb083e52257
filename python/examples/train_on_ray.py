"""Teaches a pilot a task with RLlib, while several workers play the games."""

import argparse
import os
import site
import tempfile
from pathlib import Path

import xpilot


def keep_ray_on_this_machine(home: Path) -> None:
    """Call this before importing Ray, which reads some of these variables as it loads."""
    # Despite its name, this makes Ray listen on loopback alone under Linux too.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Even so, Ray asks the clouds' metadata services where it runs, unless it finds this file.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ |= {"PYTHONUSERBASE": site.getuserbase(), "HOME": str(home)}


def train(task: str, workers: int, iterations: int, address: str) -> None:
    import ray
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig

    config = (
        PPOConfig()
        .environment(f"xpilot:XPilot/{task}-v0", env_config={"threads": 1})
        .env_runners(
            num_env_runners=workers,
            num_envs_per_env_runner=32,
            gym_env_vectorize_mode="vector_entry_point",
        )
        .rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64], vf_share_layers=False))
        .training(
            train_batch_size_per_learner=4096,
            minibatch_size=512,
            num_epochs=4,
            lr=2e-3,
            gamma=0.98,
            lambda_=0.9,
            entropy_coeff=0.003,
        )
    )
    with ray.init(address, include_dashboard=False):
        algorithm = config.build_algo()
        for _ in range(iterations):
            games = algorithm.train()["env_runners"]
            steps, mean = games["num_env_steps_sampled_lifetime"], games.get("episode_return_mean")
            print(f"{steps:.0f} steps, mean return {mean or 0:.2f}", flush=True)
        print("Saved in", algorithm.save_to_path(Path(f"{task}-rllib").resolve()))
        algorithm.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=xpilot.TASKS)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--address", default="local", help="of a Ray cluster that is running")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if arguments.address == "local":
            keep_ray_on_this_machine(Path(home))
        train(arguments.task, arguments.workers, arguments.iterations, arguments.address)
