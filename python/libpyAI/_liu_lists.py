"""The calls of LiU's dialect that take an index into a list."""

import math
import typing
from collections import abc

from libpyAI import _bot, _makers, _senses
from libpyAI._bot import bot
from xpilot import _native

_T = typing.TypeVar("_T")
_V = typing.TypeVar("_V")
_Call = abc.Callable[[int], _V]


class _BadIndex(IndexError, TypeError):
    """The original raises the one for some lists, and the other for the rest."""


def _entry(things: abc.Sequence[_T], index: int) -> _T:
    if not 0 <= index < len(things):
        raise _BadIndex(f"there is no entry {index} in a list of {len(things)}")
    return things[int(index)]


class _List(typing.Generic[_T]):
    """Makes the calls that read one list. Each asks of the entries only what it reads."""

    def __init__(self, things: abc.Callable[[], abc.Sequence[_T]]) -> None:
        self.things = things

    def count(self) -> abc.Callable[[], int]:
        return lambda: len(self.things())

    def read(self, field: abc.Callable[[_T], _V]) -> _Call[_V]:
        return lambda index: field(_entry(self.things(), index))

    def pair(self, field: abc.Callable[[_T], tuple[_V, _V]]) -> tuple[_Call[_V], _Call[_V]]:
        return self.read(lambda it: field(it)[0]), self.read(lambda it: field(it)[1])

    def angle(self, field: abc.Callable[[_T], float]) -> tuple[_Call[float], _Call[float]]:
        """In radians and in degrees."""
        return self.read(field), self.read(lambda it: math.degrees(field(it)))


_Moving = _native.Ship | _native.Shot | _native.Object


def _whole(point: _senses.Pair) -> tuple[int, int]:
    return int(point[0]), int(point[1])


def _pixel(thing: _senses.Placed) -> tuple[int, int]:
    return _whole(thing.position)


def _block(thing: _senses.Placed) -> tuple[int, int]:
    return _whole((thing.position[0] / _senses.BLOCK, thing.position[1] / _senses.BLOCK))


def _velocity(thing: _Moving) -> _senses.Pair:
    return thing.velocity


def _speed(thing: _Moving) -> float:
    return math.hypot(*thing.velocity)


def _course(thing: _Moving) -> float:
    return _senses.direction(thing.velocity) if _speed(thing) else 0.0


def _steps(thing: _native.Ship | _native.Object) -> int:
    return thing.heading or 0


def _heading(thing: _native.Ship | _native.Object) -> float:
    return _steps(thing) * math.tau / 128


def _whole_degrees(thing: _native.Object) -> int:
    return int(_steps(thing) * _senses.DEGREES_A_STEP)


def _size(thing: _native.Object) -> int:
    return thing.size or 0


# What is on the screen

_ships = _List(_senses.ships)
shipCountScreen = _ships.count()
shipId = ship2serverId = _ships.read(lambda it: it.pilot)
shipX, shipY = _ships.pair(_pixel)
shipVelX, shipVelY = _ships.pair(_velocity)
shipSpeed = _ships.read(_speed)
shipDistance = _ships.read(_senses.distance_to)
shipTrackingRad, shipTrackingDeg = _ships.angle(_course)
shipHeadingRad, shipHeadingDeg = _ships.angle(_heading)
shipHeadingXdeg = _ships.read(_steps)
shipShield = _ships.read(lambda it: int(it.shield))

_shots = _List(_senses.shots)
shotCountScreen = _shots.count()
shotX, shotY = _shots.pair(_pixel)
shotVelX, shotVelY = _shots.pair(_velocity)
shotSpeed = _shots.read(_speed)
shotDist = _shots.read(_senses.distance_to)
shotTrackingRad, shotTrackingDeg = _shots.angle(_course)
shotFriendly = _shots.read(lambda it: int(it.kind == "harmless"))

_asteroids = _List(_senses.objects("asteroid"))
asteroidCountScreen = _asteroids.count()
asteroidX, asteroidY = _asteroids.pair(_pixel)
asteroidVelX, asteroidVelY = _asteroids.pair(_velocity)
asteroidSpeed = _asteroids.read(_speed)
asteroidDist = _asteroids.read(_senses.distance_to)
asteroidTrackingRad, asteroidTrackingDeg = _asteroids.angle(_course)
asteroidSize = _asteroids.read(_size)
asteroidRotation = _asteroids.read(_steps)
asteroidType = _makers.left_out("asteroidType", "the outline has no effect on play")

_ITEMS = _native.item_names()
_items = _List(_senses.objects("item"))
itemCountScreen = _items.count()
itemX, itemY = _items.pair(_pixel)
itemVelX, itemVelY = _items.pair(_velocity)
itemSpeed = _items.read(_speed)
itemDist = _items.read(_senses.distance_to)
itemTrackingRad, itemTrackingDeg = _items.angle(_course)
itemType = _items.read(lambda it: _ITEMS.index(str(it.item)))
itemRandom = _makers.left_out("itemRandom", "only LiU's own server tells that")

_missiles = _List(_senses.objects("missile"))
missileCountScreen = _missiles.count()
missileX, missileY = _missiles.pair(_pixel)
missileHeadingXdeg = _missiles.read(_steps)
missileHeadingDeg = _missiles.read(_whole_degrees)
missileHeadingRad = _missiles.read(_heading)
missileLen = _missiles.read(_size)

_lasers = _List(_senses.objects("laser"))
laserCountScreen = _lasers.count()
laserX, laserY = _lasers.pair(_pixel)
laserHeadingXdeg = _lasers.read(_steps)
laserHeadingDeg = _lasers.read(_whole_degrees)
laserHeadingRad = _lasers.read(_heading)
laserLen = _lasers.read(_size)

_mines = _List(_senses.objects("mine"))
mineCountScreen = _mines.count()
mineX, mineY = _mines.pair(_pixel)
mineFriendly = _mines.read(lambda it: int(it.harmless))
mineId = _mines.read(lambda it: it.owner or 0)

_wormholes = _List(_senses.objects("wormhole"))
wormholeCountScreen = _wormholes.count()
wormholeX, wormholeY = _wormholes.pair(_pixel)

_ecms = _List(_senses.objects("ecm"))
ecmCountScreen = _ecms.count()
ecmX, ecmY = _ecms.pair(_pixel)

_balls = _List(_senses.balls)
ballCountScreen = _balls.count()
ballX, ballY = _balls.pair(_pixel)
ballId = _balls.read(lambda it: -1 if it.towed_by is None else it.towed_by)

_connectors = _List(_senses.connectors)
connectorCountScreen = _connectors.count()
connectorX0, connectorY0 = _connectors.pair(lambda it: _whole(it.start))
connectorX1, connectorY1 = _connectors.pair(lambda it: _whole(it.end))
connectorTractor = _connectors.read(lambda it: int(it.kind == "tractor"))

# The radar


def _on_radar(blip: _native.Blip) -> tuple[int, int]:
    scale = _senses.radar_scale()
    return _whole((blip.position[0] * scale, blip.position[1] * scale))


def closestRadarId() -> int:
    return min(range(radarCount()), key=radarDist, default=-1)


_radar = _List(_senses.radar)
radarCount = _radar.count()
radarX, radarY = _radar.pair(_on_radar)
radarDist = _radar.read(lambda it: _senses.distance_to(it) * _senses.radar_scale())
radarType, radarVelX, radarVelY = (
    _makers.left_out(name, "only LiU's own server tells that")
    for name in ("radarType", "radarVelX", "radarVelY")
)

# The score list

_players = _List(lambda: list(_senses.players().values()))
playerCountServer = _players.count()
playerId = player2serverId = _players.read(lambda it: it.id)
playerLives = _players.read(lambda it: it.lives)
playerTeam = _players.read(_senses.team_of)
playerName = _players.read(lambda it: it.name)
playerScore = _players.read(lambda it: it.score)


def pausedCountServer() -> int:
    return sum(it.is_paused for it in _players.things())


def tankCountServer() -> int:
    return sum(it.is_tank for it in _players.things())


# What stands on the map


def _team(place: _native.Place) -> int:
    """Servers do not tell the team of a fuel station or a cannon, which is its nearest base's."""
    world = _senses.world()
    if world.mode != "teams":
        raise _BadIndex("this map has no teams")
    if place.team is None:
        place = min(
            world.bases, key=lambda it: math.hypot(*world.offset(place.position, it.position))
        )
    return place.team or 0


@_bot.per_map
def _reports() -> tuple[dict[int, int], dict[int, bool]]:
    return {}, {}


@_bot.tracked
def _last_reports() -> tuple[dict[int, int], dict[int, bool]]:
    """The fuel in each station, and whether each cannon stands, when it was last in sight."""
    fuel, standing = _reports()
    fuel.update((it.index, it.fuel) for it in bot.view.stations)
    standing.update((it.index, it.standing) for it in bot.view.cannons)
    return fuel, standing


_stations = _List(_bot.per_map(lambda: _senses.world().fuel_stations))
fuelstationCount = _stations.count()
fuelstationX, fuelstationY = _stations.pair(_pixel)
fuelstationBlockX, fuelstationBlockY = _stations.pair(_block)
fuelstationTeam = _stations.read(_team)


def fuelstationFuel(index: int) -> int:
    """As in the original, a full station's 500 reads 507."""
    return _last_reports()[0].get(_entry(range(fuelstationCount()), index), 500) * 65 // 64


_cannons = _List(_bot.per_map(lambda: _senses.world().cannons))
cannonCountServer = _cannons.count()
cannonX, cannonY = _cannons.pair(_pixel)
cannonBlockX, cannonBlockY = _cannons.pair(_block)
cannonTeam = _cannons.read(_team)


def cannonAlive(index: int) -> int:
    return int(_last_reports()[1].get(_entry(range(cannonCountServer()), index), True))


_targets = _List(_bot.per_map(lambda: _senses.world().targets))
targetCountServer = _targets.count()
targetX, targetY = _targets.pair(_pixel)
targetBlockX, targetBlockY = _targets.pair(_block)
targetTeam = _targets.read(_team)
_target_states = _List(_bot.per_frame(lambda: bot.view.targets))
targetAlive = _target_states.read(lambda it: int(it.standing))
targetDamage = _target_states.read(lambda it: int(it.strength * 10))

_bases = _List(_bot.per_map(lambda: _senses.world().bases))
baseCountServer = _bases.count()
baseX, baseY = _bases.pair(_pixel)
baseBlockX, baseBlockY = _bases.pair(_block)
baseTeam = _bases.read(_team)


def baseId(index: int) -> int:
    base = _entry(range(baseCountServer()), index)
    return next((it.id for it in _players.things() if it.base == base), -1)


@_bot.per_map
def _checkpoint_blocks() -> list[tuple[int, int]]:
    """One for each letter, used or not."""
    blocks = [_block(it) for it in _senses.world().checkpoints]
    return blocks + [(0, 0)] * (26 - len(blocks))


_checkpoints = _List(_checkpoint_blocks)
checkpointBlockX, checkpointBlockY = _checkpoints.pair(lambda it: it)
# Scripts expect the block's corner.
checkpointX, checkpointY = _checkpoints.pair(
    lambda it: (it[0] * _senses.BLOCK, it[1] * _senses.BLOCK)
)
