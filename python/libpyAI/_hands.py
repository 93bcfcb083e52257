"""What a script presses in a frame, and how that goes to the server."""

from collections import deque

from xpilot import _native

KEYS = _native.key_bits()
SHIELD, FIRE = KEYS["Shield"], KEYS["FireShot"]
TURNS = KEYS["TurnLeft"] | KEYS["TurnRight"]
WEAPONS = sum(
    KEYS[name]
    for name in (
        *("FireShot", "FireMissile", "FireTorpedo", "FireHeat", "FireLaser"),
        *("DropMine", "DetachMine"),
    )
)
# These look for a station or a target only at the moment when they are pressed.
LINKS = KEYS["Refuel"] | KEYS["Repair"]
POWER, TURN_SPEED, TURN_RESISTANCE = range(3)
RANGES = ((5, 55), (4, 64), (0, 1))


class Hands:
    """Gathers a frame's keys, so that one which is let go and pressed again simply stays down.

    Only the `LINKS` are pressed anew.
    """

    def __init__(self, handlings: list[list[float]]) -> None:
        self.handling, self.spare_handling = handlings
        self._told_handling = self.handling.copy()
        self._latched = 0
        self._for_this_frame = 0
        self._pressed_anew = 0
        self._sent = 0
        self._taps = deque[int]()
        self._moves = deque[int]()
        self._lines = deque[str]()
        # A new ship's shield is held until the script first touches that key.
        self._guards = False
        self._frames_of_fire = 0

    def latch(self, key: int, is_down: object) -> None:
        if is_down:
            self._pressed_anew |= key & LINKS & ~self._latched
        self._latched = self._latched | key if is_down else self._latched & ~key
        if key == SHIELD:
            self._guards = False

    def hold(self, key: int) -> None:
        self._for_this_frame |= key
        self._pressed_anew |= key & LINKS
        self.latch(key, False)

    def tap(self, key: int, under: int = 0) -> None:
        """`under` is held from before the tap until its end."""
        self._taps += (under, under | key, 0)

    def tap_once(self, key: int) -> None:
        """Further calls in the same frame do nothing."""
        if key not in self._taps:
            self.tap(key)

    def fire(self, reload: int) -> None:
        """A gun needs a whole reload once the shield is down, so a mere tap would fire nothing."""
        if self._guards and reload > 0:
            self._frames_of_fire = reload + 1
        else:
            self.tap(FIRE)

    def turn(self, steps: int) -> None:
        """Moves the pointer by 128ths of a turn, anticlockwise."""
        if steps:
            self._moves.append(-steps)

    def tune(self, control: int, value: float) -> None:
        least, most = RANGES[control]
        self.handling[control] = float(min(max(least, value), most))

    def say(self, line: str) -> None:
        self._lines.append(line)

    def let_go(self) -> None:
        self._latched = self._for_this_frame = 0

    def take_new_ship(self, link: _native.Link, has_shield: bool) -> None:
        """The server counts all keys of a new ship as up, so it must hear of each anew."""
        self._guards, self._frames_of_fire = has_shield, 0
        self._sent = SHIELD if has_shield else 0
        link.press(0)
        link.press(self._sent)

    def send(self, link: _native.Link) -> None:
        held = self._latched | self._for_this_frame
        self._for_this_frame = 0
        if self._guards:
            held |= SHIELD
        if self._frames_of_fire:
            self._frames_of_fire -= 1
            held |= FIRE
        if self.handling != self._told_handling:
            self._told_handling = self.handling.copy()
            # A turn keeps the speed with which it began, and on XPilot 3 must end with it too.
            self._press(link, self._sent & ~TURNS)
            link.tune(self.handling)
        if self._pressed_anew:
            self._press(link, self._sent & ~self._pressed_anew)
            self._pressed_anew = 0
        self._press(link, held)
        # A script's other threads may add to these at any time.
        while self._taps:
            self._press(link, held | self._taps.popleft())
        while self._moves:
            link.press(self._sent, self._moves.popleft())
        while self._lines:
            link.talk(self._lines.popleft())

    def _press(self, link: _native.Link, keys: int) -> None:
        if keys & WEAPONS:
            keys &= ~SHIELD
        if keys != self._sent:
            self._sent = keys
            link.press(keys)
