"""Stop code that runs without end. It traces lines, so it needs no signal and no thread."""

import itertools
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from types import FrameType, SimpleNamespace
from typing import Any

ENDLESS = "TimeoutError"  # the error of an Outcome that was stopped
SLOWEST_LINE = 0.25  # seconds that one line can count for: a first import is slow, but it ends
_LIBRARIES = (os.path.dirname(os.__file__), __file__.rpartition("checks")[0], "<frozen")
_SIZED = (list, tuple, str, set, dict)


class Endless(TimeoutError):
    pass


class _Stop(BaseException):
    """Raising it ends the trace. If a bare `except:` drops it, that starts the trace again."""

    resume: Callable[[], None]

    def __del__(self) -> None:
        self.resume()


_tick = eval(compile("lambda item: item", "<a step>", "eval"))  # no library's, so it is traced


def _ticking(make: Any) -> Any:
    return lambda *args, **kwargs: map(_tick, make(*args, **kwargs))


# `sum(itertools.count())` runs no line of Python. With these in their place, each item runs one.
_VAST = ["count", "cycle", "repeat", "product", "permutations", "combinations"]
_ticked = {name: _ticking(getattr(itertools, name)) for name in _VAST}
STAND_INS: dict[int, Any] = {id(getattr(itertools, name)): _ticked[name] for name in _VAST}
STAND_INS[id(itertools)] = SimpleNamespace(**vars(itertools) | _ticked)


@cache
def _is_library(file: str) -> bool:
    in_a_package = os.path.isfile(os.path.join(os.path.dirname(file), "__init__.py"))
    installed = file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file
    return installed or (in_a_package and os.path.isabs(file) and not file.startswith(os.getcwd()))


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    is_table = type(value).__name__ in ("DataFrame", "Series")
    return len(value) if type(value) in _SIZED or is_table else 0


class Meter:
    """Limits each run to so many lines or seconds of the student's code, and values to a size.

    `spent` adds up the lines and calls of all runs. Unlike a clock, a count is the same on a busy
    machine.
    """

    def __init__(
        self, namespace: Any, lines: float, largest: int = 20_000, seconds: float = 0
    ) -> None:
        self.namespace, self.lines, self.largest, self.seconds = namespace, lines, largest, seconds
        self.spent, self.most_spent = 0.0, float("inf")
        self.listener: Callable[[FrameType], None] | None = None

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Raises Endless at a limit."""
        outer, count, used, last = sys.gettrace(), 0, 0.0, time.monotonic()
        running, stopped = True, False

        def is_over(frame: FrameType) -> bool:
            nonlocal used, last
            if self.seconds:
                now = time.monotonic()
                used, last = used + min(now - last, SLOWEST_LINE), now
            # A value that doubles in a loop would fill the memory within a few dozen lines.
            look = count > 20 and count % (5 if count < 3000 else 997) == 0
            too_large = look and max(map(_size, frame.f_locals.values()), default=0) > self.largest
            too_long = count > self.lines or self.spent > self.most_spent or used > self.seconds
            return too_large or too_long

        def resume() -> None:
            frame: FrameType | None = sys._getframe()
            while running and frame:
                if frame.f_globals is self.namespace or not _is_library(frame.f_code.co_filename):
                    frame.f_trace = on_line
                    sys.settrace(on_call)
                frame = None if frame.f_code is Meter.run.__code__ else frame.f_back

        def stop() -> _Stop:
            signal = _Stop()
            signal.resume = resume
            return signal

        def on_line(frame: FrameType, event: str, _argument: object) -> Any:
            nonlocal count, stopped
            if event == "line":
                count += 1
                if self.listener:
                    self.listener(frame)
                if stopped := stopped or is_over(frame):
                    raise stop()
            return on_line

        def on_call(frame: FrameType, event: Any, argument: object) -> Any:
            self.spent += 0.25  # what a library's call costs beside a line
            if outer:
                outer(frame, event, argument)
            if frame.f_globals is not self.namespace and _is_library(frame.f_code.co_filename):
                return None
            return on_line

        sys.settrace(on_call)
        try:
            result = function(*arguments)
            if not stopped:
                return result
        except _Stop:
            pass
        finally:
            running = False
            sys.settrace(outer)
            self.spent += count
        raise Endless("it was still running, and was stopped")


def stoppable(function: Callable[..., Any], seconds: float) -> Callable[..., Any]:
    """Once one call has been stopped, later ones fail at once."""
    namespace = getattr(function, "__globals__", {})
    meter = Meter(namespace, float("inf"), 2_000_000, seconds)

    def run(*arguments: Any) -> Any:
        real = {name: value for name, value in namespace.items() if id(value) in STAND_INS}
        namespace.update({name: STAND_INS[id(value)] for name, value in real.items()})
        try:
            return meter.run(function, *arguments)
        except Endless:
            meter.lines = 0
            raise
        finally:
            namespace.update(real)

    return run
