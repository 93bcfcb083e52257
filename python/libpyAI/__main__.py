"""`python -m libpyAI`: runs scripts in lockstep with a seeded game."""

import argparse
import os
import random
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np

from libpyAI import _dialect, _lockstep
from libpyAI._bot import bot


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0 to 2^63 - 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m libpyAI",
        usage="%(prog)s [OPTION]... [SERVER FLAG]... SCRIPT.py [ARGUMENT]...",
        description="Runs a script for Xpilot-AI in a game of its own, as fast as it can think.",
        epilog="Any flag of xpilots sets up the game, such as -map FILE or -recordFile FILE.",
        allow_abbrev=False,
        add_help=False,
    )
    add = parser.add_argument
    add("--seed", type=_count, default=0, metavar="N", help="for the game and Python's random")
    add("--frames", type=_count, metavar="N", help="end the game after so many frames")
    add(
        "--with",
        dest="others",
        action="append",
        default=[],
        metavar="'SCRIPT [ARGUMENT]...'",
        help="a further script in the same game; may be repeated",
    )
    add("--dialect", type=str.lower, choices=_dialect.NAMES, help="if it is not told rightly")
    add("--help", action="help", help="print this help")
    return parser


def _plan(words: list[str]) -> tuple[_lockstep.Plan, list[str]]:
    """Also gives the first script and its arguments."""
    parser = _parser()
    after = ["", *words]
    scripts = (i for i, word in enumerate(words) if word.endswith(".py"))
    first = next(
        (i for i in scripts if after[i] != "--with" and not words[i].startswith("--with=")),
        len(words),
    )
    # Two of the server's spellings would mean something else to argparse.
    own = {"-seed": "--seed", "-h": "--help"}
    options, server_flags = parser.parse_known_args([own.get(it, it) for it in words[:first]])
    if first == len(words):
        parser.error("name a script whose name ends in .py")
    others = [[it] if Path(it).is_file() else shlex.split(it) or [it] for it in options.others]
    for script, *_ in [words[first:], *others]:
        if not Path(script).is_file():
            parser.error(f"there is no file {script!r}")
    if options.dialect:
        os.environ[_dialect.VARIABLE] = options.dialect
    return _lockstep.Plan(server_flags, options.seed, options.frames, others), words[first:]


def main() -> None:
    if seat := os.environ.pop(_lockstep.SEAT_VARIABLE, None):
        _lockstep.seat = _lockstep.Seat(seat)
        seed, sys.argv = _lockstep.seat.seed, sys.argv[1:]
    else:
        plan, sys.argv = _plan(sys.argv[1:])
        plan.publish()
        seed = plan.seed
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002, since scripts use this generator
    sys.path[0] = str(Path(sys.argv[0]).resolve().parent)
    runpy.run_path(sys.argv[0], run_name="__main__")
    if bot.failures:
        sys.exit(f"{sys.argv[0]}: the loop failed in {bot.failures.total()} frames")


if __name__ == "__main__":
    main()
