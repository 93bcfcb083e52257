"""The native half of the package.

Positions are in pixels, with y pointing up, and velocities are in pixels a tick. A heading is
in 128ths of a turn, anticlockwise from the right.
"""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Final, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from xpilot._settings import Request

_Pair: TypeAlias = tuple[float, float]
_Floats: TypeAlias = NDArray[np.float32]
_Flags: TypeAlias = NDArray[np.bool_]

ACTION_CHOICES: Final[list[int]]
OBSERVATION_PARTS: Final[list[tuple[str, int, int]]]
VERSION: Final[str]

def xpilots(arguments: list[str]) -> int: ...
def xp_replay(arguments: list[str]) -> int: ...
def key_bits() -> dict[str, int]: ...
def item_names() -> list[str]: ...
def empty_view() -> View: ...
def task_names() -> list[str]: ...
def idle_action() -> list[int]: ...
def describe_task(name: str) -> tuple[str, int, int]: ...

@final
class Games:
    """A batch of games, with a row for each pilot of each game."""

    map: Final[Map]
    steps_per_second: Final[float]
    def __new__(cls, bytes: bytes) -> Games: ...
    @staticmethod
    def create(request: Request, games: int, threads: int | None, seed: int) -> Games: ...
    def reset(self, chosen: list[bool], seeds: list[int | None], observations: _Floats) -> None: ...
    def observe(self, observations: _Floats) -> None: ...
    def step(
        self,
        actions: NDArray[np.int64],
        restarts: bool,
        results: tuple[_Floats, _Floats, _Flags, _Flags],
    ) -> NDArray[np.int8]: ...
    def view(self, row: int) -> View | None: ...
    def destination(self, row: int) -> _Pair | None: ...
    def render(self, row: int) -> NDArray[np.uint8]: ...
    def save_recording(self, row: int, path: str | PathLike[str]) -> Path: ...

@final
class Frame:
    """What a connection knows after one tick."""

    view: Final[View]
    has_new_options: Final[bool]
    messages: Final[list[str]]
    map: Final[Map]
    players: Final[list[Player]]
    awards: Final[list[tuple[str, float, int]]]
    lag: Final[float]
    def option(self, name: str) -> int | float | str: ...

@final
class Link:
    """One pilot's connection, to a live server or to a game in lockstep."""

    handlings: Final[list[list[float]]]
    @staticmethod
    def live(words: list[str], ship: str | None = None) -> Link: ...
    @staticmethod
    def lockstep(
        words: list[str],
        owner_key: str,
        options: dict[str, str],
        exchange: Callable[[list[bytes]], tuple[int, list[bytes]] | None],
    ) -> Link: ...
    def wait(self) -> Frame | None: ...
    def press(self, keys: int, pointer: int = 0) -> None: ...
    def tune(self, handling: Sequence[float]) -> None: ...
    def talk(self, text: str) -> None: ...
    def close(self) -> None: ...

@final
class LivePilot:
    """A policy's observations and actions on a server."""

    def __new__(cls, link: Link, task: str, destination: _Pair | None) -> LivePilot: ...
    def observe(self, frame: Frame) -> _Floats: ...
    def decide(self, action: Sequence[int]) -> None: ...
    def act(self, link: Link, frame: Frame) -> None: ...

@final
class Lockstep:
    """A server whose clock moves only when it is told to."""

    owner_key: Final[str]
    options: Final[dict[str, str]]
    recording: Final[Path | None]
    def __new__(cls, words: list[str]) -> Lockstep: ...
    def tick(self, sent: list[list[bytes]]) -> tuple[int, list[list[bytes]]]: ...
    def stop(self) -> None: ...

@final
class Player:
    """A row of the score list."""

    id: Final[int]
    name: Final[str]
    team: Final[int | None]
    score: Final[float]
    lives: Final[int]
    base: Final[int | None]
    is_paused: Final[bool]
    is_tank: Final[bool]

@final
class Walls:
    """The walls as Xpilot-AI's scripts feel them."""

    def __new__(cls, map: Map) -> Walls: ...
    def distance(
        self, x1: float, y1: float, x2: float, y2: float, edge_is_wall: bool
    ) -> float | None: ...
    def feel(
        self, x: float, y: float, reach: float, radians: float, edge_is_wall: bool
    ) -> float | None: ...
    def code(self, column: int, row: int) -> int | None: ...

@final
class Place:
    """Something that stands on the map. Only bases and cannons have a heading."""

    position: Final[_Pair]
    team: Final[int | None]
    heading: Final[int | None]

@final
class Map:
    """The map, which every pilot knows."""

    name: Final[str]
    size: Final[tuple[int, int]]
    """In pixels."""
    wraps: Final[bool]
    mode: Final[Literal["free_for_all", "teams", "race"]]
    bases: Final[list[Place]]
    cannons: Final[list[Place]]
    fuel_stations: Final[list[Place]]
    treasures: Final[list[Place]]
    targets: Final[list[Place]]
    checkpoints: Final[list[Place]]
    wormholes: Final[list[Place]]
    def offset(self, start: _Pair, end: _Pair) -> _Pair:
        """The way from one position to another, over the map's seam if that is shorter."""
    def gravity_at(self, position: _Pair) -> _Pair:
        """In pixels a tick squared."""

@final
class View:
    """All that one pilot sees at one moment. Each read of a list or of `hud` makes a new one."""

    me: Final[int]
    """The pilot's id, as in `Ship.pilot`."""
    tick: Final[int]
    centre: Final[_Pair]
    """Where the pilot's ship is."""
    velocity: Final[_Pair]
    size: Final[tuple[int, int]]
    """Of the rectangle in sight."""
    blinded: Final[int]
    """Ticks of blindness left."""
    hud: Final[Hud]
    ships: Final[list[Ship]]
    """The pilot's own is among them while it flies."""
    shots: Final[list[Shot]]
    sparks: Final[list[Spark]]
    balls: Final[list[Ball]]
    beams: Final[list[Beam]]
    objects: Final[list[Object]]
    radar: Final[list[Blip]]
    """The whole map over, without the pilot's own ship."""
    stations: Final[list[Station]]
    cannons: Final[list[Cannon]]
    targets: Final[list[Target]]
    paused: Final[list[Paused]]
    appearing: Final[list[Appearing]]

@final
class Hud:
    """The pilot's instruments."""

    flying: Final[bool]
    """False while dead, returning home or paused."""
    paused: Final[bool]
    game_over: Final[bool]
    """Out of the round."""
    thrusting: Final[bool]
    autopilot_lamp: Final[bool]
    heading: Final[int]
    power: Final[float]
    turn_speed: Final[float]
    turn_resistance: Final[float]
    fuel: Final[int]
    fuel_capacity: Final[int]
    selected_tank: Final[int]
    items: Final[dict[str, int]]
    """Those on board, by names such as `missile` and `emergency_shield`."""
    selected_item: Final[str | None]
    modifiers: Final[str]
    lock: Final[Lock | None]
    next_checkpoint: Final[int]
    """An index into `Map.checkpoints`."""
    countdowns: Final[list[Countdown]]
    time_left: Final[int | None]
    """Seconds until the round or the game ends."""

@final
class Lock:
    """The ship that the compass points to. A hidden one has no heading or distance."""

    pilot: Final[int]
    heading: Final[int | None]
    distance: Final[int | None]

@final
class Countdown:
    """A running meter, such as `phasing` or `self_destruct`."""

    meter: Final[str]
    ticks_left: Final[int]
    full: Final[int]

@final
class Ship:
    """A ship in sight."""

    pilot: Final[int]
    position: Final[_Pair]
    velocity: Final[_Pair]
    heading: Final[int]
    friend: Final[bool]
    """A team mate or an ally, and not the pilot's own ship."""
    shield: Final[bool]
    cloak: Final[bool]
    emergency_shield: Final[bool]
    phasing: Final[bool]
    deflector: Final[bool]

@final
class Shot:
    """A shot from a gun or a cannon. A pilot's own shots can be deadly too."""

    position: Final[_Pair]
    velocity: Final[_Pair]
    kind: Final[Literal["plain", "harmless", "nuclear"]]

@final
class Spark:
    """Exhaust or debris."""

    position: Final[_Pair]
    velocity: Final[_Pair]
    life: Final[int]
    blue: Final[bool]

@final
class Ball:
    """A ball in sight, whether loose or in its treasure."""

    position: Final[_Pair]
    velocity: Final[_Pair]
    towed_by: Final[int | None]

@final
class Beam:
    """A line between two things."""

    kind: Final[Literal["refuel", "connector", "tractor", "transporter"]]
    start: Final[_Pair]
    end: Final[_Pair]

@final
class Object:
    """Anything else in flight."""

    kind: Final[
        Literal["item", "mine", "missile", "laser", "ecm", "wreckage", "asteroid", "wormhole"]
    ]
    position: Final[_Pair]
    velocity: Final[_Pair]
    harmless: Final[bool]
    item: Final[str | None]
    """Which item it is, as in `Hud.items`."""
    owner: Final[int | None]
    """Who laid a mine, if that can be seen."""
    heading: Final[int | None]
    size: Final[int | None]
    """Pixels for a missile, a laser or an ECM, 1 to 4 for an asteroid, and 256ths for wreckage."""

@final
class Blip:
    """A dot on the radar."""

    position: Final[_Pair]
    size: Final[int]
    """0 is a missile or a mine, 2 a ball and 3 a ship."""
    friend: Final[bool]

@final
class Station:
    """A fuel station in sight, with its index in `Map.fuel_stations`."""

    index: Final[int]
    fuel: Final[int]

@final
class Cannon:
    """A cannon in sight, with its index in `Map.cannons`."""

    index: Final[int]
    standing: Final[bool]

@final
class Target:
    """A target, with its index in `Map.targets`."""

    index: Final[int]
    standing: Final[bool]
    strength: Final[float]
    """From 0 to 1."""

@final
class Paused:
    """The marker of a paused pilot."""

    position: Final[_Pair]
    ticks_left: Final[int]

@final
class Appearing:
    """A ship that is about to appear on its base."""

    pilot: Final[int]
    position: Final[_Pair]
    ticks_left: Final[float]
