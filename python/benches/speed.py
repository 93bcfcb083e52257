"""The speed and the memory of `Duel-v0`, beside Atari's Asteroids. It needs `ale-py` and Linux."""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import gymnasium
import numpy as np

GAMES = 256


def duels(games: int, threads: int) -> Callable[[], int]:
    """Gives a function that plays for a moment with random actions, and counts the steps."""
    envs = gymnasium.make_vec("xpilot:XPilot/Duel-v0", games, threads=threads)
    envs.reset(seed=0)
    script = np.random.default_rng(0).integers((5, 2, 3), size=(200, games, 3), dtype=np.int64)

    def play() -> int:
        for actions in script:
            envs.step(actions)
        return len(script) * games

    return play


def play_on_request(pipe: Connection) -> None:
    play = duels(GAMES, 1)
    with suppress(EOFError):
        while pipe.recv():
            pipe.send(play())


def two_processes() -> Callable[[], int]:
    """The control. Processes share nothing, so they show what two cores can give at best."""
    here, there = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    context.Process(target=play_on_request, args=(there,), daemon=True).start()
    play = duels(GAMES, 1)

    def play_both() -> int:
        here.send(True)
        return play() + int(here.recv())

    # The other process must have started before any timing.
    play_both()
    return play_both


def alone(name: str, **settings: object) -> Callable[[], int]:
    """The same for one game."""
    env = gymnasium.make(name, None, None, **settings)
    env.reset(seed=0)
    env.action_space.seed(0)
    script = [env.action_space.sample() for _ in range(2000)]

    def play() -> int:
        for action in script:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(script)

    return play


def kilobytes_for_a_game() -> float:
    def resident() -> int:
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    # A first environment loads the code, which is no part of a further game.
    duels(1, threads=1)()
    games, before = 2048, resident()
    envs = gymnasium.make_vec("xpilot:XPilot/Duel-v0", games, threads=1)
    envs.reset(seed=0)
    for _ in range(1000):
        envs.step(envs.action_space.sample())
    return (resident() - before) / games / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    print(f"Memory for each further game: {kilobytes_for_a_game():.1f} kB")

    players = {
        "ALE/Asteroids-v5": alone("ale_py:ALE/Asteroids-v5", obs_type="ram", frameskip=1),
        "Duel-v0, one game": alone("xpilot:XPilot/Duel-v0"),
        f"Duel-v0, {GAMES} games, one thread": duels(GAMES, 1),
        f"Duel-v0, {GAMES} games, two threads": duels(GAMES, 2),
        "control": two_processes(),
    }
    rates: dict[str, list[tuple[float, float]]] = {name: [] for name in players}
    # They take turns, so that a busy moment of the machine falls on all of them.
    for _ in range(rounds):
        for name, play in players.items():
            cpu, clock = time.process_time(), time.perf_counter()
            steps = play()
            cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
            rates[name].append((steps / cpu, steps / clock))
    medians = [[statistics.median(it) for it in zip(*all, strict=True)] for all in rates.values()]
    atari, _, one, two, control = medians
    for name, (by_cpu, by_clock) in zip(players, medians[:-1], strict=False):
        print(
            f"{name}: {by_cpu:,.0f} steps a CPU second ({by_cpu / atari[0]:.1f} times Asteroids), "
            f"{by_clock:,.0f} a second"
        )
    print(f"Two threads against one: {two[1] / one[1]:.2f} times")
    print(f"Two processes against one, as a control: {control[1] / one[1]:.2f} times")


if __name__ == "__main__":
    main()
