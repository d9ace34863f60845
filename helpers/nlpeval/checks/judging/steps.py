"""Stop code after a number of steps. Unlike a clock, a count is the same on a busy machine."""

import linecache
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

STILL_RUNNING = "it was still running"
PATIENCE = 300_000  # lines, for one call on one small case
LARGEST = 20_000  # items in a variable, or bits in a whole number
_SIZED = (list, tuple, str, set, dict)


class _Stop(BaseException):
    """Not an Exception, which the code itself might catch."""


class Endless(RuntimeError):
    def __init__(self, line: int) -> None:
        super().__init__(f"{STILL_RUNNING} at line {line}, and was stopped")


def _too_large(value: Any) -> bool:
    if type(value) is int:
        return value.bit_length() > LARGEST
    return type(value) in _SIZED and len(value) > LARGEST


def is_vast(value: Any) -> bool:
    """A result that holds itself, or one part many times over, has no end when it is read."""
    waiting = [value]
    for _ in range(LARGEST // 4):
        if not waiting:
            return False
        each = waiting.pop()
        if isinstance(each, dict | list | tuple | set):
            waiting += each.values() if isinstance(each, dict) else each
    return True


class Meter:
    """Steps are lines run in the namespace, and calls anywhere. `lines` limits each run."""

    def __init__(self, namespace: dict[str, Any], lines: int, watch_sizes: bool = True) -> None:
        self.namespace, self.lines, self.watch_sizes = namespace, lines, watch_sizes
        self.spent, self.steps_a_library_call = 0, 1
        self.listener: Callable[[FrameType], None] | None = None

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        outer, count = sys.gettrace(), 0

        def on_line(frame: FrameType, _event: str, _argument: object) -> Any:
            nonlocal count
            count += 1
            if self.listener:
                self.listener(frame)
            # A value that doubles in a loop would fill the memory long before the steps ran out.
            look = self.watch_sizes and count > 20 and count % 7 == 0
            if count > self.lines or (look and any(map(_too_large, frame.f_locals.values()))):
                raise _Stop(frame.f_lineno)
            return on_line

        def on_call(frame: FrameType, event: Any, argument: object) -> Any:
            own = frame.f_globals is self.namespace
            self.spent += 1 if own else self.steps_a_library_call
            if outer:
                outer(frame, event, argument)
            return on_line if own else None

        sys.settrace(on_call)
        try:
            return function(*arguments)
        except _Stop as stop:
            raise Endless(stop.args[0]).with_traceback(stop.__traceback__) from None
        finally:
            sys.settrace(outer)
            self.spent += count


def stoppable(function: Any) -> Any:
    """A function with a `while` in its cell is stopped if it runs on. Any other is as it was."""
    if type(function) is not FunctionType:
        return function
    lines = linecache.getlines(function.__code__.co_filename)
    if not any(line.lstrip().startswith("while") for line in lines):
        return function
    meter = Meter(function.__globals__, PATIENCE, watch_sizes=False)

    def run(*arguments: Any) -> Any:
        try:
            return meter.run(function, *arguments)
        except Endless:
            meter.lines = (
                PATIENCE // 100
            )  # the verdict is settled, so the other cases need not wait
            raise

    return run
