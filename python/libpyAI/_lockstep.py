"""A game that waits for its scripts.

The process that calls `start` runs the server, and each further script has a process of its own.
Every tick the server takes the datagrams of each script in turn, so a seed repeats the game.
"""

import json
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, field
from multiprocessing.connection import Client, Connection, Listener

from xpilot import _native

# These reach the programs that a script starts, such as a trainer's agents.
PLAN_VARIABLE = "LIBPYAI_LOCKSTEP"
SEAT_VARIABLE = "LIBPYAI_SEAT"
# How long a further script may take to end, once the game is over.
PARTING_SECONDS = 10

Datagrams = list[bytes]
Tick = tuple[int, Datagrams]


@dataclass
class Plan:
    server_flags: list[str]
    seed: int
    frames: int | None
    # For each further script, its file and its arguments.
    others: list[list[str]] = field(default_factory=list)

    def publish(self) -> None:
        os.environ[PLAN_VARIABLE] = json.dumps(asdict(self))


class Game:
    """The server, and the further scripts."""

    def __init__(self, plan: Plan, stack: ExitStack) -> None:
        try:
            self.server = _native.Lockstep([*plan.server_flags, "-seed", str(plan.seed)])
        except ValueError as error:
            # The mistake is on the command line, and not in the script that a traceback would show.
            sys.exit(f"python -m libpyAI: {error}")
        stack.callback(self.server.stop)
        if self.server.recording:
            print(f"Recording to {self.server.recording}", file=sys.stderr)
        self._others = [self._seat(plan, number, stack) for number in range(len(plan.others))]

    def _seat(
        self, plan: Plan, number: int, stack: ExitStack
    ) -> tuple[str, subprocess.Popen[bytes], Connection]:
        command, key = plan.others[number], secrets.token_hex()
        with Listener(authkey=key.encode()) as listener:
            seat = json.dumps([listener.address, key, plan.seed + number + 1])
            process = subprocess.Popen(
                [sys.executable, "-m", "libpyAI", *command], env=os.environ | {SEAT_VARIABLE: seat}
            )
            stack.callback(_see_off, process)
            pipe = stack.enter_context(listener.accept())
        pipe.send((self.server.owner_key, self.server.options))
        return command[0], process, pipe

    def exchange(self, sent: Datagrams) -> Tick:
        time, received = self.server.tick([sent, *(_hear(*it) for it in self._others)])
        for (_, _, pipe), datagrams in zip(self._others, received[1:], strict=True):
            with suppress(OSError):  # The next tick finds out why that script has ended.
                pipe.send((time, datagrams))
        return time, received[0]


def _hear(script: str, process: subprocess.Popen[bytes], pipe: Connection) -> Datagrams:
    try:
        sent: Datagrams = pipe.recv()
    except (EOFError, OSError):
        if process.wait() != 0:
            raise ChildProcessError(f"{script} ended with status {process.returncode}") from None
        return []
    return sent


def _see_off(process: subprocess.Popen[bytes]) -> None:
    try:
        process.wait(PARTING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Seat:
    """A further script's way to the game."""

    def __init__(self, text: str) -> None:
        address, key, self.seed = json.loads(text)
        self._pipe = Client(address, authkey=key.encode())
        self.owner_key, self.options = self._pipe.recv()

    def exchange(self, sent: Datagrams) -> Tick | None:
        try:
            self._pipe.send(sent)
            tick: Tick = self._pipe.recv()
        except (EOFError, OSError):
            return None
        return tick


seat: Seat | None = None


def join(words: list[str], stack: ExitStack) -> tuple[_native.Link, int | None]:
    """Joins the server that `words` name, unless `python -m libpyAI` has planned another game.

    It also gives the frames to be played, if there is a limit. Closing `stack` leaves the game.
    """
    if seat:
        link = _native.Link.lockstep(words, seat.owner_key, seat.options, seat.exchange)
    elif text := os.environ.get(PLAN_VARIABLE):
        plan = Plan(**json.loads(text))
        game = Game(plan, stack)
        key, options = game.server.owner_key, game.server.options
        return _native.Link.lockstep(words, key, options, game.exchange), plan.frames
    else:
        link = _native.Link.live(words)
    return stack.enter_context(closing(link)), None
