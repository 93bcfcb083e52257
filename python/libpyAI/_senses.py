"""What both dialects read from a frame."""

import math
from collections.abc import Callable
from typing import Protocol

from libpyAI._bot import bot, per_frame, per_map
from xpilot import _native

BLOCK = 35
RADAR_WIDTH = 256
NO_TEAM = 255
DEGREES_A_STEP = 360 / 128

Pair = tuple[float, float]


class Placed(Protocol):
    @property
    def position(self) -> Pair: ...


ships = per_frame(lambda: bot.view.ships)
shots = per_frame(lambda: bot.view.shots)
balls = per_frame(lambda: bot.view.balls)
radar = per_frame(lambda: bot.view.radar)
world = per_map(lambda: bot.frame.map)
walls = per_map(lambda: _native.Walls(world()))
_objects = per_frame(lambda: bot.view.objects)


def objects(kind: str) -> Callable[[], list[_native.Object]]:
    return per_frame(lambda: [it for it in _objects() if it.kind == kind])


@per_frame
def connectors() -> list[_native.Beam]:
    return [it for it in bot.view.beams if it.kind in ("connector", "tractor")]


@per_frame
def players() -> dict[int, _native.Player]:
    """By id, with the own row first."""
    rows = bot.frame.players if bot.has_joined else []
    return {it.id: it for it in sorted(rows, key=lambda it: it.id != bot.view.me)}


def own_row() -> _native.Player | None:
    return players().get(bot.view.me)


def team_of(player: _native.Player) -> int:
    return NO_TEAM if player.team is None else player.team


def way_to(thing: Placed) -> Pair:
    """From the own ship, over the map's seam if that is shorter."""
    return world().offset(bot.centre, thing.position)


def distance_to(thing: Placed) -> float:
    return math.hypot(*way_to(thing))


def direction(vector: Pair) -> float:
    """In radians, from -pi to pi."""
    return math.atan2(vector[1], vector[0])


def radar_scale() -> float:
    return RADAR_WIDTH / world().size[0]


def number(option: str) -> float:
    return float(bot.frame.option(option))


def line(lines: list[str], index: float) -> str:
    return lines[int(index)] if 0 <= index < len(lines) else ""
