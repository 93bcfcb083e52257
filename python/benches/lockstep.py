"""How much faster than real time a course's bot runs: `python python/benches/lockstep.py`.

Any further words are flags for the server, such as `-map FILE`.
"""

import resource
import subprocess
import sys
from pathlib import Path

BOT = str(Path(__file__).parents[1] / "examples/wall_dodger.py")
FRAMES = 100_000
FRAMES_A_SECOND = 14
GAMES = {
    "Against a robot, one step a tick": ["-maxRobots", "2", "-stepsPerTick", "1"],
    "Against three robots, four steps a tick": ["-maxRobots", "4"],
    "Against a second script, one step a tick": [
        *("-maxRobots", "0", "-stepsPerTick", "1"),
        *("--with", BOT),
    ],
}


def seconds(flags: list[str], seed: int) -> float:
    """The CPU time of every process in the game, with Python's start."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [sys.executable, "-m", "libpyAI", "--seed", str(seed), "--frames", str(FRAMES)]
    subprocess.run([*command, *flags, BOT], check=True, stdout=subprocess.DEVNULL)
    return used() - before


for name, flags in GAMES.items():
    times = [seconds(["-map", "citadel", *flags, *sys.argv[1:]], seed) for seed in (1, 2, 3)]
    least, median, most = sorted(FRAMES / FRAMES_A_SECOND / it for it in times)
    print(f"{name}: {median:.0f} times real time ({least:.0f} to {most:.0f})")
