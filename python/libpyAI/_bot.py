"""The one bot of this process: what it knows of the frame, and the loop that calls the script."""

import itertools
import signal
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from libpyAI import _lockstep
from libpyAI._hands import Hands
from xpilot import _native

T = TypeVar("T")
Loop = Callable[[], object]

# A loop that fails in so many frames in a row has no chance of flying.
HOPELESS_FRAMES = 140


class Bot:
    def __init__(self) -> None:
        self.loop: Loop = lambda: None
        self.kept_messages = 8
        # Counts the games, the maps and the changes of option.
        self.changes = 0
        # How often the loop has raised an exception and been called again, by the place.
        self.failures = Counter[tuple[str, int | None]]()
        # Called before the loop in each frame, once a script has asked for what they track.
        self.watchers: list[Callable[[], object]] = []
        self._forget_the_game()

    def _forget_the_game(self) -> None:
        self._frame: _native.Frame | None = None
        self.view = _native.empty_view()
        self.hud = self.view.hud
        self.centre = self.velocity = 0.0, 0.0
        self.x = self.y = 0
        self.is_alive = False
        self.hands = Hands([[45, 35, 0.12], [35, 25, 0.12]])
        # Frames until the gun is ready, by the script's own shots.
        self.reload = 0
        # Newest first.
        self.chat: list[str] = []
        self.news: list[str] = []
        self.wants_to_quit = self._is_interrupted = False

    @property
    def frame(self) -> _native.Frame:
        if self._frame is None:
            raise RuntimeError("the game has not been joined yet: call this from the loop")
        return self._frame

    @property
    def has_joined(self) -> bool:
        return self._frame is not None

    def play(self, loop: Loop, args: Sequence[str], forgives: bool) -> None:
        """If it `forgives`, an exception in the loop is printed and the game goes on."""
        if not callable(loop) or isinstance(args, str):
            raise TypeError("start takes a function, and then a list of words such as ['-join']")
        self._forget_the_game()
        self.loop = loop
        with ExitStack() as stack:
            self._catch_ctrl_c(stack)
            link, frames = _lockstep.join([str(word) for word in args], stack)
            self.hands = Hands(link.handlings)
            failed = 0
            for _ in itertools.count() if frames is None else range(frames):
                if (frame := link.wait()) is None:
                    break
                self._take_frame(link, frame)
                try:
                    self.loop()
                    failed = 0
                except Exception as error:
                    failed += 1
                    if not forgives or failed == HOPELESS_FRAMES:
                        raise
                    self._report(error)
                if self._is_interrupted:
                    raise KeyboardInterrupt
                self.hands.send(link)
                if self.wants_to_quit:
                    break

    def _take_frame(self, link: _native.Link, frame: _native.Frame) -> None:
        view = frame.view
        self._frame, self.view, self.hud = frame, view, view.hud
        self.changes += frame.has_new_options
        x, y = self.centre = view.centre
        self.velocity = view.velocity
        self.x, self.y = int(x), int(y)
        was_alive = self.is_alive
        self.is_alive = self.hud.flying and not (self.hud.game_over or self.hud.paused)
        if self.is_alive and not was_alive:
            self.hands.take_new_ship(link, bool(frame.option("allowShields")))
        if self.reload:
            self.reload -= 1
        for text in frame.messages:
            # Scripts count on the server's headlines being chat, to find a death among the news.
            lines = self.chat if text.endswith("]") or text.startswith(" <") else self.news
            lines.insert(0, text)
            del lines[self.kept_messages :]
        for watch in self.watchers:
            watch()

    def _report(self, error: Exception) -> None:
        self.hands.let_go()
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        place = frame.f_code.co_filename, line
        self.failures[place] += 1
        if self.failures[place] == 1:
            traceback.print_exception(error)
            print("The bot flies on, and this error is not shown again.", file=sys.stderr)

    def _catch_ctrl_c(self, stack: ExitStack) -> None:
        """Many scripts catch every exception, and so would swallow a plain KeyboardInterrupt."""

        def interrupt(*_: object) -> None:
            self._is_interrupted = True
            raise KeyboardInterrupt

        usual = signal.default_int_handler
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is usual:
            signal.signal(signal.SIGINT, interrupt)
            stack.callback(signal.signal, signal.SIGINT, usual)


bot = Bot()


def per_frame(work_out: Callable[[], T]) -> Callable[[], T]:
    """Keeps the answer until the next frame."""
    seen: _native.View | None = None
    answer: T

    def get() -> T:
        nonlocal seen, answer
        if seen is not bot.view:
            answer, seen = work_out(), bot.view
        return answer

    return get


def per_map(work_out: Callable[[], T]) -> Callable[[], T]:
    """Keeps the answer until the map or an option changes."""
    seen: int | None = None
    answer: T

    def get() -> T:
        nonlocal seen, answer
        if seen != bot.changes:
            answer, seen = work_out(), bot.changes
        return answer

    return get


def tracked(follow: Callable[[], T]) -> Callable[[], T]:
    """Like `per_frame`, but from its first use on it is worked out in every frame."""
    once = per_frame(follow)

    def get() -> T:
        if once not in bot.watchers:
            bot.watchers.append(once)
        return once()

    return get
