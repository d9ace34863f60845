"""The grader's end of a student's process: requests with a deadline, and stand-ins for objects."""

import builtins
import time
from collections.abc import Sequence
from typing import Any

from evalcourse.grading.launch import START_TIMEOUT, Child, NotStarted
from evalcourse.sandbox.wire import Inbox, decode, encode
from nlpeval.checks.diagnosis.search import examine
from nlpeval.checks.judging.calls import Arguments, Outcome, run_cases
from nlpeval.checks.judging.plain import plain
from nlpeval.notebook.errors import Error

GRACE = 1.0  # seconds between an interrupt and a kill
WATCH_EVERY = 0.1
# Limits are on CPU time, which other work on the machine does not use up. The clock is a backstop
# for code that waits for ever, and allows this many times as much.
CLOCK_FACTOR = 10
TOO_SLOW = "ran out of time"
STALLED = "ran out of time while waiting"
CRASHED = "crashed Python or exited"


class Stopped(BaseException):
    """The student's code had to be stopped. A test's `except Exception` must not hide that."""


class StudentProcess:
    def __init__(self, child: Child) -> None:
        self.child, self.inbox = child, Inbox(child.connection)
        self.alive = True
        self.out_of_memory = False
        self.next_look = time.monotonic() + WATCH_EVERY
        self.allow(START_TIMEOUT)
        child.connection.settimeout(WATCH_EVERY)
        try:
            error, cause = self._receive()
        except Stopped as why:
            error, cause = "Stopped", f"a new process {why}"
        if error:
            self.close()
            raise NotStarted(cause)

    def allow(self, seconds: float) -> None:
        """Begin a cell, whose requests share this much time."""
        self.allowed, self.began = seconds, time.monotonic()
        self.cpu_at_first_look: float | None = None  # most cells end before it
        self.used = 0.0  # CPU seconds, or the clock's share if that is more
        self.stopped = ""
        self.last_words: Any = None  # the reply to a request that was interrupted

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self.child.stop()

    def _kill(self, why: str) -> Stopped:
        self.close()
        self.stopped = self.stopped or why
        return Stopped(self.stopped)

    def _look(self) -> None:
        if excess := self.child.excess():
            raise self._kill(excess)
        cpu = self.child.cpu_seconds()
        if self.cpu_at_first_look is None:
            self.cpu_at_first_look = cpu
        cpu -= self.cpu_at_first_look
        self.used = max(cpu, (time.monotonic() - self.began) / CLOCK_FACTOR)
        why = TOO_SLOW if cpu > self.allowed else STALLED
        if self.used > self.allowed + GRACE:
            raise self._kill(why)
        if self.used > self.allowed and not self.stopped:
            self.stopped = why
            self.child.interrupt()

    def _watch(self) -> None:
        if time.monotonic() > self.next_look:
            self._look()
            self.next_look = time.monotonic() + WATCH_EVERY

    def _receive(self) -> tuple[str, Any]:
        while True:
            self._watch()
            try:
                if body := self.inbox.poll():
                    error, value = decode(body, lambda number: Remote(self, number))
                    return str(error), value
            except TimeoutError:
                pass
            except Exception:  # whatever was sent, it was not a reply
                raise self._kill(CRASHED) from None

    def ask(self, *request: Any) -> Any:
        """The reply's value. An exception there is raised here as its nearest built-in class."""
        if self.stopped:
            raise Stopped(self.stopped)
        message = memoryview(encode(list(request), _number_of))
        while message:
            try:
                message = message[self.child.connection.send(message) :]
            except TimeoutError:
                self._watch()
            except OSError:
                raise self._kill(CRASHED) from None
        name, value = self._receive()
        if self.stopped:
            self.last_words = value
            raise Stopped(self.stopped)
        if not name:
            return value
        self.out_of_memory |= name == "MemoryError"
        kind = getattr(builtins, name, None)
        if not (isinstance(kind, type) and issubclass(kind, Exception)):
            kind = RuntimeError
        raise kind.__new__(kind, str(value))


def errors_raised(student: StudentProcess) -> list[Error]:
    """What the student's code has raised since it was last asked."""
    try:
        return [Error.from_data(each) for each in student.ask("errors")]
    except (Exception, Stopped):  # a student can break the runner, and reply anything
        return []


def _number_of(value: Any) -> int:
    if not isinstance(value, Remote):
        raise TypeError(f"a test can pass only data to student code, not a {type(value).__name__}")
    return value._number


def _forward(operation: str) -> Any:
    return lambda self, *operands: self._student.ask("operate", operation, self, *operands)


class Remote:
    """A function or other object in the student's process. It equals nothing but itself."""

    _student: StudentProcess
    _number: int

    def __init__(self, student: StudentProcess, number: int) -> None:
        vars(self).update(_student=student, _number=number)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        value, afterwards = self._student.ask("call", self, list(args), kwargs)
        for ours, theirs in zip([*args, *kwargs.values()], afterwards, strict=True):
            if isinstance(ours, list | dict | set) and repr(ours) != repr(theirs):
                ours.clear()
                (ours.extend if isinstance(ours, list) else ours.update)(theirs)
        return value

    def __getattr__(self, name: str) -> Any:
        # NumPy and others ask for hooks by name, and would let the student do their comparing.
        if name.startswith("__") and name != "__name__":
            raise AttributeError(name)
        return self._student.ask("operate", "getattr", self, name)

    def __instancecheck__(self, value: Any) -> bool:
        return self._student.ask("operate", "isinstance", value, self) is True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Remote) and other._number == self._number

    def __hash__(self) -> int:
        return self._number

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return "<the student's object>"

    __setattr__ = _forward("setattr")
    __getitem__ = _forward("getitem")
    __setitem__ = _forward("setitem")
    __contains__ = _forward("contains")
    __len__ = _forward("len")
    __iter__ = _forward("iter")
    __next__ = _forward("next")
    __str__ = _forward("str")


@run_cases.register(Remote)
def _(function: Remote, cases: Sequence[Arguments], barred: Sequence[str]) -> list[Outcome]:
    student = function._student
    replies = student.ask("cases", function, [list(case) for case in cases], list(barred))
    outcomes = [
        Outcome(plain(value), *[str(text)[:600] for text in rest]) for value, *rest in replies
    ]
    student.out_of_memory |= any(outcome.error == "MemoryError" for outcome in outcomes)
    return outcomes


@examine.register(Remote)
def _(function: Remote, task: str, *data: Any) -> Any:
    return function._student.ask("examine", function, task, *data)
