"""Linköping University's dialect: keys last one frame, turns arrive, and a bad index raises."""

import functools
import math
import sys
from collections import abc

from libpyAI import _bot, _hands, _liu_lists, _makers, _senses
from libpyAI._bot import bot
from libpyAI._liu_lists import *  # noqa: F403
from libpyAI._shared import *  # noqa: F403
from libpyAI._shared import lockHeadingDeg, selfHeadingRad
from xpilot import _native

# Each unit of angle, as the size of a whole turn.
_XDEG, _DEG, _RAD = 128, 360, math.tau
_MOST_MESSAGES = 15
_max_turn = 16


def start(loop: _bot.Loop, args: abc.Sequence[str] = ()) -> int:
    bot.play(loop, args, forgives=False)
    if bot.wants_to_quit:
        sys.exit()
    return 0


def quitAI() -> None:
    # The flag is for scripts that catch every exception.
    bot.wants_to_quit = True
    sys.exit()


def version() -> str:
    return f"Xpilot-AI-fork 1.1 20140928, on XPilot {_native.VERSION}"


def getLag() -> int:
    return round(bot.frame.lag)


def getOption(name: str) -> int | float | str:
    try:
        return bot.frame.option(name)
    except ValueError as error:
        raise TypeError(error) from None


# Keys

turnLeft = _makers.hold("TurnLeft")
turnRight = _makers.hold("TurnRight")
thrust = _makers.hold("Thrust")
shield = _makers.hold("Shield")
tractorBeam = _makers.hold("TractorBeam")
pressorBeam = _makers.hold("PressorBeam")
connector = refuel = _makers.hold("Connector", "Refuel")
lockNext = _makers.tap_once("LockNext")
lockPrev = _makers.tap_once("LockPrev")
lockClose = _makers.tap_once("LockClose")
lockNextClose = _makers.tap_once("LockNextClose")


def _bank_key(name: str, under: int) -> abc.Callable[[int], None]:
    def call(bank: int) -> None:
        if bank not in (1, 2, 3, 4):
            raise IndexError(f"the banks are 1 to 4, and {bank} is none")
        bot.hands.tap(_hands.KEYS[f"{name}{int(bank)}"], under)

    return call


loadLock = _bank_key("LoadLock", 0)
saveLock = _bank_key("LoadLock", _hands.KEYS["Reprogram"])
loadModifiers = _bank_key("LoadModifiers", 0)
saveModifiers = _bank_key("LoadModifiers", _hands.KEYS["Reprogram"])


def _setter(control: int, name: str) -> abc.Callable[[float], None]:
    def call(value: float) -> None:
        least, most = _hands.RANGES[control]
        if not least <= value <= most:
            raise ValueError(f"the {name} must be from {least} to {most}, not {value}")
        bot.hands.tune(control, value)

    return call


setPower = _setter(_hands.POWER, "power")
setTurnSpeed = _setter(_hands.TURN_SPEED, "turn speed")
setTurnResistance = _setter(_hands.TURN_RESISTANCE, "turn resistance")


def getPower() -> float:
    return float(round(bot.hud.power))


def getTurnSpeed() -> float:
    return bot.hands.handling[_hands.TURN_SPEED]


def getTurnResistance() -> float:
    return bot.hands.handling[_hands.TURN_RESISTANCE]


# Angles


def _turner(unit: float, is_absolute: bool) -> abc.Callable[[float], None]:
    def call(angle: float) -> None:
        steps = angle * _XDEG / unit - (bot.hud.heading if is_absolute else 0)
        steps = math.remainder(steps, _XDEG)
        bot.hands.turn(round(min(max(-_max_turn, steps), _max_turn)))

    return call


def _limiter(unit: float) -> abc.Callable[[float], None]:
    def call(limit: float) -> None:
        global _max_turn
        if limit < 0:
            raise TypeError(f"the largest turn cannot be negative, as {limit} is")
        _max_turn = int(min(limit * _XDEG / unit, _XDEG / 2))

    return call


def _limit_in(unit: float) -> abc.Callable[[], float]:
    return lambda: _max_turn * unit / _XDEG


def _converter(old: float, new: float) -> abc.Callable[[float], float]:
    return lambda angle: angle * new / old


_UNITS = (_XDEG, _DEG, _RAD)
turnXdeg, turnDeg, turnRad = (_turner(unit, False) for unit in _UNITS)
turnToXdeg, turnToDeg, turnToRad = (_turner(unit, True) for unit in _UNITS)
setMaxTurnXdeg, setMaxTurnDeg, setMaxTurnRad = map(_limiter, _UNITS)
getMaxTurnXdeg, getMaxTurnDeg, getMaxTurnRad = map(_limit_in, _UNITS)
xdegToDeg, xdegToRad = _converter(_XDEG, _DEG), _converter(_XDEG, _RAD)
radToDeg, radToXdeg = _converter(_RAD, _DEG), _converter(_RAD, _XDEG)
degToXdeg = _converter(_DEG, _XDEG)


# Messages


def setMaxMsgs(count: int) -> None:
    if not 1 <= count <= _MOST_MESSAGES:
        raise ValueError(f"from 1 to {_MOST_MESSAGES} messages can be kept, not {count}")
    bot.kept_messages = int(count)


def getMaxMsgs() -> int:
    return bot.kept_messages


def scanTalkMsg(index: int) -> str:
    return _senses.line(bot.chat, index) if index < _MOST_MESSAGES else "invalid id"


def _blank(lines: list[str], index: int) -> None:
    if not 0 <= index < _MOST_MESSAGES:
        raise IndexError(f"messages are numbered from 0 to {_MOST_MESSAGES - 1}, not {index}")
    if index < len(lines):
        lines[int(index)] = ""


def removeTalkMsg(index: int) -> None:
    _blank(bot.chat, index)


def removeGameMsg(index: int) -> None:
    _blank(bot.news, index)


# The own ship


def selfId() -> int:
    return bot.view.me if bot.has_joined else -1


def selfVelX() -> float:
    return bot.velocity[0]


def selfVelY() -> float:
    return bot.velocity[1]


def selfSpeed() -> float:
    return math.hypot(*bot.velocity)


def selfTrackingRad() -> float:
    return _senses.direction(bot.velocity) if selfSpeed() else selfHeadingRad()


def selfTrackingDeg() -> float:
    return math.degrees(selfTrackingRad())


def selfHeadingXdeg() -> int:
    return bot.hud.heading


def lockHeadingXdeg() -> int:
    return round(degToXdeg(lockHeadingDeg()))


def getLockId() -> int:
    return lock.pilot if (lock := bot.hud.lock) else -1


def selfItem(kind: int) -> int:
    name = _liu_lists._entry(_liu_lists._ITEMS, kind)
    return bot.hud.fuel if name == "fuel" else bot.hud.items.get(name, 0)


def selfFuel() -> int:
    return bot.hud.fuel


def selfFuelMax() -> int:
    return bot.hud.fuel_capacity


def selfFuelCurrent() -> int:
    return bot.hud.selected_tank


def selfMass() -> float:
    """It counts only a 256th of the fuel's mass, since scripts add that themselves."""
    items, ship = bot.hud.items, _senses.number("shipMass")
    armor = items.pop("armor", 0) * ship / 14
    cargo = sum(items.values()) * _senses.number("minItemMass")
    return ship + cargo + armor + bot.hud.fuel * 0.005 / 256


def phasingTime() -> int:
    return next((it.full for it in bot.hud.countdowns if it.meter == "phasing"), 0)


def nextCheckpoint() -> int:
    return bot.hud.next_checkpoint


def timeLeftSec() -> int:
    return -1 if bot.hud.time_left is None else bot.hud.time_left


def selfRadarX() -> int:
    return int(bot.x * _senses.radar_scale())


def selfRadarY() -> int:
    return int(bot.y * _senses.radar_scale())


def radarWidth() -> int:
    return _senses.RADAR_WIDTH


def radarHeight() -> int:
    return _senses.RADAR_WIDTH * mapHeightPixels() // mapWidthPixels()


# The map


def blockSize() -> int:
    return _senses.BLOCK


def mapWidthPixels() -> int:
    return _senses.world().size[0]


def mapHeightPixels() -> int:
    return _senses.world().size[1]


def mapWidthBlocks() -> int:
    return math.ceil(mapWidthPixels() / _senses.BLOCK)


def mapHeightBlocks() -> int:
    return math.ceil(mapHeightPixels() / _senses.BLOCK)


_WALL, _BURIED_WALL, _CHECKPOINTS = 1, 2, range(80, 106)
# For each neighbour, the walls, fuel stations and slants that cover the side which it shares.
_COVERS = {(-1, 0): (1, 3, 4, 5), (1, 0): (1, 3, 6, 7), (0, 1): (1, 3, 5, 7), (0, -1): (1, 3, 4, 6)}


# Many scripts read the whole map in every frame.
_known_codes = _bot.per_map(lambda: functools.cache(_code))


def mapData(column: int, row: int) -> int:
    return _known_codes()(int(column), int(row))


def _code(column: int, row: int) -> int:
    code_at = _senses.walls().code
    width, height = mapWidthBlocks(), mapHeightBlocks()
    if column >= width or row >= height:
        raise _liu_lists._BadIndex(f"({column}, {row}) is beyond the map's {width} x {height}")
    code = code_at(column, row)
    if code is None:
        # Searches that step off the left or the bottom get no error in the original.
        return _WALL
    if code == _WALL and all(code_at(column + x, row + y) in it for (x, y), it in _COVERS.items()):
        return _BURIED_WALL
    return _CHECKPOINTS[0] if code in _CHECKPOINTS else code


def wallBetween(x1: float, y1: float, x2: float, y2: float) -> float:
    return _senses.walls().distance(x1, y1, x2, y2, True) or -1


def wallFeelerRad(reach: float, radians: float) -> float:
    return _senses.walls().feel(bot.x, bot.y, reach, radians, True) or -1.0


def wallFeelerDeg(reach: float, degrees: float) -> float:
    return wallFeelerRad(reach, math.radians(degrees))


# Calls that later releases dropped, and which the course's earlier scripts use


def _gap_in(unit: float) -> abc.Callable[[float, float], float]:
    return lambda first, second: abs(math.remainder(second - first, unit))


def _sum_in(unit: float) -> abc.Callable[[float, float], float]:
    return lambda first, second: math.fmod(first + second, unit)


angleDiffXdeg, angleDiffDeg, angleDiffRad = map(_gap_in, _UNITS)
angleAddXdeg, angleAddDeg, angleAddRad = map(_sum_in, _UNITS)
nextCheckPoint = nextCheckpoint
checkPointX, checkPointY = _liu_lists.checkpointBlockX, _liu_lists.checkpointBlockY
numTargetServer = _liu_lists.targetCountServer
