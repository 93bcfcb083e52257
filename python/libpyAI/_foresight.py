"""Connecticut's two predictions. Both take the way to a thing, and its velocity against ours."""

import math

from libpyAI._senses import Pair

HARMLESS = 30000
ALERT_A_FRAME = 5


def alert(way: Pair, drift: Pair) -> int:
    """By how many pixels a shot will miss, plus five for each whole frame until then."""
    (x, y), (dx, dy) = way, drift
    speed_squared = dx * dx + dy * dy
    frames = int(-(x * dx + y * dy) / speed_squared) if speed_squared else 0
    if frames <= 0:
        return HARMLESS
    return int(math.hypot(x + dx * frames, y + dy * frames)) + ALERT_A_FRAME * frames


def lead(way: Pair, drift: Pair, shot_speed: float) -> int:
    """The heading in degrees on which a shot meets a ship soonest, or -1 if there is none."""
    distance = math.hypot(*way)
    if distance == 0 or shot_speed <= 0:
        return -1
    (x, y), (dx, dy) = way, drift
    # The shot must match the ship's speed across the line of sight, and gain on it with the rest.
    across, away = (x * dy - y * dx) / distance, (x * dx + y * dy) / distance
    if abs(across) > shot_speed or math.sqrt(shot_speed**2 - across**2) <= away:
        return -1
    return int(math.degrees(math.atan2(y, x) + math.asin(across / shot_speed)) % 360)
