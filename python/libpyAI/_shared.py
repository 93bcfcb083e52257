"""The calls that mean the same in both dialects."""

import math

from libpyAI import _bot, _makers, _senses
from libpyAI._bot import bot

_NOTICE_FRAMES = 100

fireMissile = _makers.tap("FireMissile")
fireTorpedo = _makers.tap("FireTorpedo")
fireHeat = _makers.tap("FireHeat")
dropMine = _makers.tap("DropMine")
detachMine = _makers.tap("DetachMine")
detonateMines = _makers.tap("DetonateMines")
tankDetach = _makers.tap("TankDetach")
nextTank = _makers.tap("TankNext")
prevTank = _makers.tap("TankPrev")
cloak = _makers.tap("Cloak")
ecm = _makers.tap("Ecm")
transporter = _makers.tap("Transporter")
phasing = _makers.tap("Phasing")
emergencyShield = _makers.tap("EmergencyShield")
emergencyThrust = _makers.tap("EmergencyThrust")
hyperjump = _makers.tap("Hyperjump")
deflector = _makers.tap("Deflector")
toggleAutopilot = _makers.tap("ToggleAutopilot")
selectItem = _makers.tap("SelectItem")
loseItem = _makers.tap("LoseItem")
toggleCompass = _makers.tap("ToggleCompass")
toggleNuclear = _makers.tap("ToggleNuclear")
togglePower = _makers.tap("TogglePower")
toggleVelocity = _makers.tap("ToggleVelocity")
toggleCluster = _makers.tap("ToggleCluster")
toggleMini = _makers.tap("ToggleMini")
toggleSpread = _makers.tap("ToggleSpread")
toggleLaser = _makers.tap("ToggleLaser")
toggleImplosion = _makers.tap("ToggleImplosion")
clearModifiers = _makers.tap("ClearModifiers")
dropBall = _makers.tap("DropBall")
keyHome = _makers.tap("ChangeHome")
selfDestruct = _makers.tap("SelfDestruct")
pauseAI = _makers.tap("Pause")

# These act only while they are down, so a tap would do nothing.
fireLaser = _makers.hold("FireLaser")
repair = _makers.hold("Repair")
reprogram = _makers.hold("Reprogram")

headlessMode = _makers.window_only()
talkKey = _makers.window_only()
toggleUserName = _makers.window_only()
toggleShowMessage = _makers.window_only()
toggleShowItems = _makers.window_only()

_reload_frames = _bot.per_map(lambda: math.ceil(_senses.number("fireRepeatRate")))


def switchLoop(loop: _bot.Loop) -> None:
    if not callable(loop):
        raise TypeError("switchLoop takes a function")
    bot.loop = loop


def fireShot() -> None:
    frames = _reload_frames()
    bot.hands.fire(frames)
    bot.reload = bot.reload or max(frames - 1, 0)


def swapSettings() -> None:
    hands = bot.hands
    hands.handling, hands.spare_handling = hands.spare_handling, hands.handling


def talk(text: str) -> None:
    bot.hands.say(str(text))


def scanGameMsg(index: int) -> str:
    return _senses.line(bot.news, index)


def selfX() -> int:
    return bot.x


def selfY() -> int:
    return bot.y


def selfAlive() -> int:
    return int(bot.is_alive)


def selfHeadingDeg() -> float:
    return bot.hud.heading * _senses.DEGREES_A_STEP


def selfHeadingRad() -> float:
    return math.radians(selfHeadingDeg())


def selfReload() -> int:
    return bot.reload


def selfShield() -> int:
    return next((int(it.shield) for it in _senses.ships() if it.pilot == bot.view.me), -1)


def selfName() -> str:
    return row.name if (row := _senses.own_row()) else ""


def selfScore() -> float:
    return row.score if (row := _senses.own_row()) else -1.0


def selfLives() -> int:
    return row.lives if (row := _senses.own_row()) else -1


def selfTeam() -> int:
    return _senses.team_of(row) if (row := _senses.own_row()) else -1


def lockHeadingDeg() -> float:
    lock = bot.hud.lock
    return ((lock and lock.heading) or 0) * _senses.DEGREES_A_STEP


def lockHeadingRad() -> float:
    return math.radians(lockHeadingDeg())


def selfLockDist() -> int:
    lock = bot.hud.lock
    return (lock and lock.distance) or 0


def degToRad(degrees: float) -> float:
    return math.radians(degrees)


def _notice(slot: int) -> tuple[str, str, int]:
    """Its label, its points and the frames that it has left. Slot 0 is the newest."""
    fresh = [it for it in reversed(bot.frame.awards) if it[2] < _NOTICE_FRAMES]
    if not 0 <= slot < len(fresh):
        return "", "", 0
    label, points, age = fresh[int(slot)]
    return label, f"{points:.2f}", _NOTICE_FRAMES - age


def hud(slot: int) -> str:
    return " ".join(_notice(slot)[:2]).strip()


def hudScore(slot: int) -> str:
    return _notice(slot)[1]


def hudTimeLeft(slot: int) -> int:
    return _notice(slot)[2]
