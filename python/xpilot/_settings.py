"""The settings that every form of environment takes."""

import difflib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import TypeAlias

import numpy as np

from xpilot import _native

OptionValue: TypeAlias = bool | int | float | str | os.PathLike[str]


def option_texts(options: Mapping[str, OptionValue]) -> list[tuple[str, str]]:
    """Server options, with each value as a map file would spell it."""

    def text(value: OptionValue) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return os.fspath(value) if isinstance(value, os.PathLike) else str(value)

    return [(name, text(value)) for name, value in options.items()]


def whole_number(name: str, value: object, limit: int | None = 2**32) -> int:
    """Checks only what the native module needs to take it. That knows the true range."""
    if not isinstance(value, int | np.integer) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if number < 0:
        raise ValueError(f"{name} cannot be negative, and is {number}")
    if limit is not None and number >= limit:
        raise ValueError(f"{name} must be below {limit}")
    return number


def suggestion(typo: object, names: Iterable[str]) -> str:
    (nearest,) = difflib.get_close_matches(str(typo), names, n=1, cutoff=0)
    return f"did you mean {nearest!r}?"


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a name or a path, not {value!r}")
    return os.fsdecode(value)


def _list(name: str, value: object) -> list[object]:
    if isinstance(value, str) or not isinstance(value, Sequence | np.ndarray):
        raise TypeError(f"{name} must be a list, not {value!r}")
    return list(value)


@dataclass(frozen=True)
class Request:
    """Settings in the form that the native module takes."""

    task: str
    options: list[tuple[str, str]]
    ship: str
    pilots: int
    robots: int
    teams: list[int]
    stand_ins: list[int | None]
    frame_skip: int
    max_steps: int | None


def request(
    task: str,
    pilots: int,
    max_episode_steps: int | EllipsisType | None,
    /,
    *,
    map: str | os.PathLike[str] | None = None,
    ship: str | os.PathLike[str] | None = None,
    options: Mapping[str, OptionValue] | None = None,
    robots: int | None = None,
    robot_skill: int | None = None,
    teams: int | Sequence[int] | None = None,
    stand_ins: Sequence[int | None] = (),
    frame_skip: int = 1,
    **unknown: object,
) -> Request:
    """Checks the kinds of the settings, which docs/environments.md describes.

    A limit of `...` is the task's usual one.
    """
    for name in unknown:
        others = ["task", "pilots", "max_episode_steps", "render_mode", "threads", "buffers"]
        known = [*(request.__kwdefaults__ or ()), *others, "autoreset_mode"]
        if name in known:
            raise TypeError(f"this form of environment has no setting {name!r}")
        raise TypeError(
            f"there is no setting {name!r}; {suggestion(name, known)} "
            "Server options go in `options`."
        )
    task, usual_ships, usual_steps = _native.describe_task(_text("task", task))
    pilots = whole_number("pilots", pilots)
    if robots is None:
        robots = usual_ships - 1 if pilots == 1 else 0
    robots = whole_number("robots", robots)

    if not isinstance(options, Mapping | None):
        raise TypeError(f"options must be a dictionary, not {options!r}")
    chosen = {_text("an option", name): value for name, value in (options or {}).items()}
    if map is not None:
        chosen["map"] = _text("map", map)
    if robot_skill is not None:
        chosen["robotSkill"] = whole_number("robot_skill", robot_skill)

    if isinstance(teams, Sequence | np.ndarray):
        numbers = [whole_number("a team", team) for team in _list("teams", teams)]
    elif teams is None:
        numbers = []
    elif count := whole_number("teams", teams):
        # Too many ships are refused later, and must not fill the memory first.
        numbers = [ship % count for ship in range(min(pilots + robots, 1000))]
    else:
        raise ValueError("teams must be at least 1")

    def optional(name: str, value: object) -> int | None:
        return None if value is None else whole_number(name, value)

    return Request(
        task=task,
        options=option_texts(chosen),
        ship="" if ship is None else _text("ship", ship),
        pilots=pilots,
        robots=robots,
        teams=numbers,
        stand_ins=[optional("a stand-in's skill", it) for it in _list("stand_ins", stand_ins)],
        frame_skip=whole_number("frame_skip", frame_skip),
        max_steps=(
            usual_steps
            if max_episode_steps is ...
            else optional("max_episode_steps", max_episode_steps)
        ),
    )
