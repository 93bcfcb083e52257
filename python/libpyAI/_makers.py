"""Makers of the calls that differ only in a key or a name."""

from collections.abc import Callable
from typing import NoReturn

from libpyAI._bot import bot
from libpyAI._hands import KEYS


def tap(name: str) -> Callable[[], None]:
    key = KEYS[name]
    return lambda: bot.hands.tap(key)


def tap_once(name: str) -> Callable[[], None]:
    key = KEYS[name]
    return lambda: bot.hands.tap_once(key)


def hold(*names: str) -> Callable[[], None]:
    key = sum(KEYS[name] for name in names)
    return lambda: bot.hands.hold(key)


def latch(*names: str) -> Callable[[float], None]:
    key = sum(KEYS[name] for name in names)
    return lambda flag: bot.hands.latch(key, int(flag))


def window_only() -> Callable[[], None]:
    """There is no window, so it has nothing to do."""
    return lambda: None


def left_out(name: str, why: str) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise NotImplementedError(f"{name} is left out of this libpyAI, since {why}")

    return refuse
