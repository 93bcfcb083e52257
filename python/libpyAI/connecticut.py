"""Connecticut's dialect: keys latch, lists are sorted, and what is absent has a sentinel."""

import math
import typing
from collections import abc

from libpyAI import _bot, _foresight, _hands, _makers, _senses
from libpyAI._bot import bot
from libpyAI._shared import *  # noqa: F403
from libpyAI._shared import selfHeadingDeg
from xpilot import _native

_T = typing.TypeVar("_T")
_A = typing.TypeVar("_A")
_FAR = 9999.0


def start(loop: _bot.Loop, args: abc.Sequence[str] = ()) -> int:
    bot.play(loop, args, forgives=True)
    return 0


def quitAI() -> None:
    bot.wants_to_quit = True


def scanMsg(index: int) -> str:
    return _senses.line(bot.chat, index)


# Keys

turnLeft = _makers.latch("TurnLeft")
turnRight = _makers.latch("TurnRight")
thrust = _makers.latch("Thrust")
tractorBeam = _makers.latch("TractorBeam")
pressorBeam = _makers.latch("PressorBeam")
connector = refuel = _makers.latch("Connector", "Refuel")
lockNext = _makers.tap("LockNext")
lockPrev = _makers.tap("LockPrev")
lockClose = _makers.tap("LockClose")
lockNextClose = _makers.tap("LockNextClose")
loadLock1, loadLock2, loadLock3, loadLock4 = (_makers.tap(f"LoadLock{n}") for n in "1234")
loadModifiers1, loadModifiers2, loadModifiers3, loadModifiers4 = (
    _makers.tap(f"LoadModifiers{n}") for n in "1234"
)


def shield(flag: object = 0, *_: object) -> None:
    bot.hands.latch(_hands.SHIELD, flag)


def turn(degrees: float) -> None:
    """A nudge: with the usual handling, `turn(64)` gives about 5 degrees."""
    bot.hands.turn(int(min(max(-64, int(degrees)), 64) * 128 / 360))


def turnToDeg(degrees: float) -> None:
    """One nudge towards that heading."""
    off = (int(degrees) - int(selfHeadingDeg()) + 180) % 360 - 180
    if abs(off) >= 2:
        turn(math.copysign(64 if abs(off) > 20 else 8, off))


def setTurnSpeed(speed: float) -> None:
    bot.hands.tune(_hands.TURN_SPEED, speed)


def setTurnSpeedDeg(degrees: float) -> None:
    setTurnSpeed(degrees * 8 / 3)


def getTurnSpeed() -> float:
    return bot.hands.handling[_hands.TURN_SPEED]


def fasterTurnrate() -> None:
    setTurnSpeed(getTurnSpeed() * 1.05)


def slowerTurnrate() -> None:
    setTurnSpeed(getTurnSpeed() * 0.95)


def setPower(power: float) -> None:
    bot.hands.tune(_hands.POWER, power)


def getPower() -> float:
    return bot.hands.handling[_hands.POWER]


def morePower() -> None:
    setPower(getPower() * 1.1)


def lessPower() -> None:
    setPower(getPower() * 0.9)


# The own ship


def selfID() -> int:
    return bot.view.me if bot.has_joined else -1


def selfVelX() -> int:
    return int(bot.velocity[0])


def selfVelY() -> int:
    return int(bot.velocity[1])


def selfSpeed() -> float:
    x, y = bot.velocity
    return math.hypot(int(x), int(y))


def selfTrackingDeg() -> float:
    x, y = selfVelX(), selfVelY()
    return math.degrees(math.atan2(y, x)) % 360 if x or y else selfHeadingDeg()


def selfTrackingRad() -> float:
    return math.radians(selfTrackingDeg())


def _drift(velocity: _senses.Pair) -> _senses.Pair:
    own = bot.velocity
    return velocity[0] - own[0], velocity[1] - own[1]


# Angles and walls. In the release of 2012 the feelers took two more flags, for drawing them.


def radToDeg(radians: float) -> int:
    return int(math.degrees(radians))


def angleDiff(first: float, second: float) -> int:
    difference = int(second) - int(first)
    return 180 - (180 - difference) % 360 if difference > 0 else (difference + 180) % 360 - 180


def angleAdd(first: float, second: float) -> int:
    return int(math.fmod(int(first) + int(second), 360))


def wallFeelerRad(reach: float, radians: float, *_drawing: int) -> int:
    return int(_senses.walls().feel(bot.x, bot.y, int(reach), radians, False) or reach)


def wallFeeler(reach: float, degrees: float, *_drawing: int) -> int:
    # Scripts call this more than any other, so it does not go by way of wallFeelerRad.
    radians = math.radians(int(degrees))
    return int(_senses.walls().feel(bot.x, bot.y, int(reach), radians, False) or reach)


def wallBetween(x1: float, y1: float, x2: float, y2: float, *_drawing: int) -> float:
    return _senses.walls().distance(x1, y1, x2, y2, False) or -1


# Other ships


@_bot.per_frame
def _enemies() -> list[_native.Ship]:
    others = [ship for ship in _senses.ships() if ship.pilot != bot.view.me]
    return sorted(others, key=_senses.distance_to)


def _ranked(
    things: abc.Callable[[], abc.Sequence[typing.Any]],
    read: abc.Callable[[typing.Any], _T],
    absent: _A,
) -> abc.Callable[[float], _T | _A]:
    def call(index: float) -> _T | _A:
        found = things()
        return read(found[int(index)]) if 0 <= index < len(found) else absent

    return call


def _by_rank(read: abc.Callable[[_native.Ship], _T], absent: _A) -> abc.Callable[[float], _T | _A]:
    return _ranked(_enemies, read, absent)


def _by_id(read: abc.Callable[[_native.Ship], _T], absent: _A) -> abc.Callable[[float], _T | _A]:
    return lambda id: next((read(ship) for ship in _enemies() if ship.pilot == id), absent)


def _row_by_id(
    read: abc.Callable[[_native.Player], _T], absent: _A
) -> abc.Callable[[float], _T | _A]:
    return lambda id: read(row) if (row := _senses.players().get(int(id))) else absent


def _row_by_rank(
    read: abc.Callable[[_native.Player], _T], absent: _A
) -> abc.Callable[[float], _T | _A]:
    return _by_rank(lambda ship: _row_by_id(read, absent)(ship.pilot), absent)


def _x(thing: _senses.Placed) -> int:
    return int(thing.position[0])


def _y(thing: _senses.Placed) -> int:
    return int(thing.position[1])


def _speed(ship: _native.Ship) -> float:
    return math.hypot(*ship.velocity)


def _heading(ship: _native.Ship) -> float:
    return ship.heading * _senses.DEGREES_A_STEP


def _course(ship: _native.Ship, at_rest: float) -> float:
    # Any slower, and it would be on the same pixel two frames later.
    is_moving = _speed(ship) >= 0.25
    return math.degrees(_senses.direction(ship.velocity)) % 360 if is_moving else at_rest


_last_shots: dict[int, int] = {}


@_bot.tracked
def _ticks_of_last_shots() -> dict[int, int]:
    """A ship has just fired if a shot is that far ahead of its nose, and leaves it that way."""
    speed = _senses.number("shotSpeed")
    for ship in _enemies():
        for shot in _senses.shots():
            way = _senses.world().offset(ship.position, shot.position)
            leaving = shot.velocity[0] - ship.velocity[0], shot.velocity[1] - ship.velocity[1]
            is_near = math.hypot(*way) < 15 + 1.5 * speed
            if is_near and way[0] * leaving[0] + way[1] * leaving[1] > 0.8 * speed * math.hypot(
                *way
            ):
                _last_shots[ship.pilot] = bot.view.tick
    return _last_shots


def _reload(ship: _native.Ship) -> int:
    since = bot.view.tick - _ticks_of_last_shots().get(ship.pilot, math.inf)
    frames = _senses.number("fireRepeatRate")
    return int(frames - 1 - since) if 0 <= since < frames else 0


def _aim(ship: _native.Ship) -> int:
    return _foresight.lead(_senses.way_to(ship), _drift(ship.velocity), _shot_speed())


_shot_speed = _bot.per_map(lambda: _senses.number("shotSpeed"))

aimdir = _by_rank(_aim, -1)
enemyDistance = _by_rank(_senses.distance_to, _FAR)
enemySpeed = _by_rank(_speed, -1.0)
enemyReload = _by_rank(_reload, -1)
enemyTrackingDeg = _by_rank(lambda it: _course(it, _heading(it)), -1.0)
enemyTrackingRad = _by_rank(lambda it: math.radians(_course(it, _heading(it))), -1.0)
enemyHeadingDeg = _by_rank(_heading, -_senses.DEGREES_A_STEP)
enemyHeadingRad = _by_rank(lambda it: math.radians(_heading(it)), -math.tau / 128)
enemyShield = _by_rank(lambda it: int(it.shield), 255)
screenEnemyX = _by_rank(_x, -1)
screenEnemyY = _by_rank(_y, -1)
enemyLives = _row_by_rank(lambda it: it.lives, -1)
enemyTeam = _row_by_rank(_senses.team_of, -1)
enemyName = _row_by_rank(lambda it: it.name, "")
enemyScore = _row_by_rank(lambda it: it.score, None)

enemySpeedId = _by_id(_speed, -1.0)
enemyReloadId = _by_id(_reload, None)
# Scripts test these two for NaN, to tell that a ship stands still.
enemyTrackingDegId = _by_id(lambda it: _course(it, math.nan), None)
enemyTrackingRadId = _by_id(lambda it: math.radians(_course(it, math.nan)), None)
enemyHeadingDegId = _by_id(_heading, -1.0)
enemyHeadingRadId = _by_id(lambda it: math.radians(_heading(it)), -1.0)
enemyShieldId = _by_id(lambda it: int(it.shield), -1)
screenEnemyXId = _by_id(_x, -1)
screenEnemyYId = _by_id(_y, -1)
enemyLivesId = _row_by_id(lambda it: it.lives, -1)
enemyTeamId = _row_by_id(lambda it: -1 if it.team is None else it.team, -1)
enemyNameId = _row_by_id(lambda it: it.name, None)
enemyScoreId = _row_by_id(lambda it: it.score, -1.0)


def enemyDistanceId(id: float) -> float:
    return _FAR if id == -1 else _by_id(_senses.distance_to, -1.0)(id)


def closestShipId() -> int:
    enemies = _enemies()
    return enemies[0].pilot if enemies else -1


# Shots


@_bot.per_frame
def _threats() -> list[tuple[int, float, _native.Shot]]:
    """Each shot after its alert and its distance, the most alarming first."""
    ways = ((_senses.way_to(shot), shot) for shot in _senses.shots())
    rated = [(_foresight.alert(way, _drift(it.velocity)), math.hypot(*way), it) for way, it in ways]
    return sorted(rated, key=lambda it: it[:2])


def _by_alert(read: abc.Callable[[_native.Shot], float]) -> abc.Callable[[float], int]:
    return _ranked(_threats, lambda it: int(read(it[2])), -1)


shotAlert: abc.Callable[[float], int] = _ranked(_threats, lambda it: it[0], -1)
shotDist = _by_alert(_senses.distance_to)
shotX = _by_alert(_x)
shotY = _by_alert(_y)
shotVel = _by_alert(lambda it: math.hypot(*it.velocity))
shotVelDir = _by_alert(lambda it: math.degrees(_senses.direction(it.velocity)) % 360)


# The radar, and the first or the nearest of other things


def _axes(
    find: abc.Callable[[], _senses.Pair | None],
) -> tuple[abc.Callable[[], int], abc.Callable[[], int]]:
    return (
        lambda: int(point[0]) if (point := find()) else -1,
        lambda: int(point[1]) if (point := find()) else -1,
    )


def _nearest(things: abc.Sequence[_senses.Placed]) -> _senses.Pair | None:
    return min(things, key=_senses.distance_to).position if things else None


def _on_radar(point: _senses.Pair | None) -> _senses.Pair | None:
    if point is None:
        return None
    scale = _senses.radar_scale()
    return point[0] * scale + 0.5, point[1] * scale + 0.5


_items = _senses.objects("item")

selfRadarX, selfRadarY = _axes(lambda: _on_radar(bot.centre if bot.is_alive else None))
closestRadarX, closestRadarY = _axes(lambda: _on_radar(_nearest(_senses.radar())))
closestItemX, closestItemY = _axes(lambda: _nearest(_items()))
ballX, ballY = _axes(lambda: next((it.position for it in _senses.balls()), None))
connectorX0, connectorY0 = _axes(lambda: next((it.start for it in _senses.connectors()), None))
connectorX1, connectorY1 = _axes(lambda: next((it.end for it in _senses.connectors()), None))
