"""Policies and robots play each other, and get ratings."""

import functools
import itertools
import random
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xpilot import _native
from xpilot._ratings import FEWEST_SEEDS, rate
from xpilot._referee import ForfeitError, Referee
from xpilot._settings import whole_number
from xpilot.live import Policy
from xpilot.parallel import ParallelEnv


@dataclass(frozen=True)
class Game:
    seed: int
    sides: tuple[str, str]
    winner: str | None
    forfeits: Mapping[str, str]
    """The reason for each side that forfeited. If both did, there is no winner."""


@dataclass(frozen=True)
class Standing:
    rating: float
    low: float
    high: float
    """The rating's 95% interval runs from `low` to `high`."""
    won: int
    drawn: int
    lost: int
    forfeits: Mapping[str, int]
    """How many games it forfeited for each reason."""


@dataclass(frozen=True)
class Results:
    """What `tournament` gives. It prints as a table."""

    standings: Mapping[str, Standing]
    """By name, from the best down."""
    games: Sequence[Game] = field(repr=False)

    def __str__(self) -> str:
        width = max(len(name) for name in ["Pilot", *self.standings])
        row = f"{{:<{width}}}  {{:>6}}  {{:>12}}  {{:>5}}  {{:>5}}  {{:>5}}".format
        lines = [row("Pilot", "Rating", "95% interval", "Won", "Drawn", "Lost")]
        notes = []
        for name, it in self.standings.items():
            interval = f"{it.low:.0f} to {it.high:4.0f}"
            lines.append(row(name, f"{it.rating:.0f}", interval, it.won, it.drawn, it.lost))
            if it.forfeits:
                count, reason = sum(it.forfeits.values()), next(iter(it.forfeits))
                notes.append(f"{name} forfeited {count} of its games. In the first, it {reason}")
        return "\n".join([*lines, "", *notes] if notes else lines)


def tournament(
    entrants: Mapping[str, Policy | int],
    task: str = "Duel",
    *,
    rounds: int = 50,
    seed: int = 0,
    patience: float = 30,
    **settings: Any,
) -> Results:
    """Rates entrants by rounds in which each pair plays from both sides. Round n has `seed + n`.

    An entrant is a function from an observation to an action, or the skill of a robot. The first
    pilot to meet the task's goal wins, and the first to fail loses. If time runs out, the greater
    sum of rewards wins, and then the most fuel left. A policy that raises an error, or gives no
    valid action, forfeits that game. One that takes more than `patience` seconds over an answer
    forfeits its later games too. `settings` are those of `parallel_env`.

    A lead of 400 in the ratings means odds of ten to one, and a pilot who is rated 1000 would take
    half of the points from this field.
    """
    skills = _skills(entrants)
    if whole_number("rounds", rounds) < FEWEST_SEEDS:
        raise ValueError(f"rounds is {rounds}, but reliable intervals need at least {FEWEST_SEEDS}")
    first = whole_number("seed", seed)
    seeds = range(first, first + rounds)
    if not isinstance(patience, int | float) or not patience > 0:
        raise ValueError(f"patience must be a number of seconds above 0, not {patience!r}")
    for name in sorted(settings.keys() & {"pilots", "teams", "stand_ins"}):
        raise TypeError(f"a tournament has no setting {name!r}: it pairs the entrants itself")

    @functools.cache
    def arena(*stand_ins: int | None) -> ParallelEnv:
        return ParallelEnv(2, task, stand_ins=stand_ins, **settings)

    # Sorted, so that the order of the entries cannot change a result.
    names = sorted(entrants)
    referee = Referee(patience)
    with referee.watching():
        games = [
            _play(arena(skills[one], skills[other]), referee, entrants, (one, other), it)
            for one, other in itertools.permutations(names, 2)
            for it in seeds
        ]
    return Results(_standings(names, games, seeds), games)


def _skills(entrants: Mapping[str, object]) -> dict[str, int | None]:
    """Checks the entrants, and gives each robot's skill."""
    if not isinstance(entrants, Mapping):
        raise TypeError("entrants must be a dictionary from names to policies or robots' skills")
    if len(entrants) < 2:
        raise ValueError(f"a tournament needs at least two entrants, not {len(entrants)}")
    skills: dict[str, int | None] = {}
    for name, entrant in entrants.items():
        if not isinstance(name, str):
            raise TypeError(f"an entrant's name must be a string, not {name!r}")
        if callable(entrant):
            skills[name] = None
        elif isinstance(entrant, int | np.integer) and not isinstance(entrant, bool):
            skills[name] = skill = int(entrant)
            if not 1 <= skill <= 9:
                raise ValueError(
                    f"the skill of the robot {name!r} must be from 1 to 9, not {skill}"
                )
        else:
            raise TypeError(
                f"the entrant {name!r} must be a function of an observation or a robot's skill, "
                f"not {reprlib.repr(entrant)}"
            )
    return skills


def _play(
    env: ParallelEnv,
    referee: Referee,
    entrants: Mapping[str, Policy | int],
    sides: tuple[str, str],
    seed: int,
) -> Game:
    agents = dict(zip(env.possible_agents, sides, strict=True))
    observations, _ = env.reset(seed)
    forfeits: dict[str, str] = {}
    marks = [0, 0]
    returns = dict.fromkeys(agents, 0.0)
    with _seeded_globals(seed):
        while len(env.agents) == 2:
            actions = dict.fromkeys(agents, _native.idle_action())
            for agent, name in agents.items():
                try:
                    if callable(policy := entrants[name]):
                        actions[agent] = referee.ask(name, policy, observations[agent])
                except ForfeitError as reason:
                    forfeits[name] = str(reason)
            if forfeits:
                marks = [-(name in forfeits) for name in sides]
                break
            observations, rewards, is_out, _, infos = env.step(actions)
            returns = {agent: returns[agent] + rewards[agent] for agent in agents}
            marks = [1 if infos[agent]["is_success"] else -is_out[agent] for agent in agents]
    # If the time has run out, hiding behind the shield must not earn a draw.
    one, other = (
        (mark, 0.0, 0) if any(marks) else (0, returns[agent], _fuel(env, agent))
        for mark, agent in zip(marks, agents, strict=True)
    )
    return Game(seed, sides, None if one == other else sides[other > one], forfeits)


def _fuel(env: ParallelEnv, agent: str) -> int:
    view = env.view(agent)
    return view.hud.fuel if view else 0


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Makes a policy repeat if it draws on `random` or `numpy.random`, as beginners' do."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


def _standings(names: Sequence[str], games: Sequence[Game], seeds: range) -> dict[str, Standing]:
    numbers = {name: number for number, name in enumerate(names)}
    points = np.zeros((len(seeds), len(names), len(names)))
    tallies = {name: Counter[float]() for name in names}
    forfeits = {name: Counter[str]() for name in names}
    for game in games:
        for name, foe in itertools.permutations(game.sides):
            taken = 0.5 if game.winner is None else float(game.winner == name)
            points[seeds.index(game.seed), numbers[name], numbers[foe]] += taken
            tallies[name][taken] += 1
        for name, reason in game.forfeits.items():
            forfeits[name][reason] += 1
    standings = {}
    for name, rating, low, high in zip(names, *(it.tolist() for it in rate(points)), strict=True):
        won, drawn, lost = (tallies[name][taken] for taken in (1, 0.5, 0))
        standings[name] = Standing(rating, low, high, won, drawn, lost, dict(forfeits[name]))
    return dict(sorted(standings.items(), key=lambda it: -it[1].rating))
