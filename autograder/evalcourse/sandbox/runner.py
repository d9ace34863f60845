"""Answers the grader's requests inside a student's process. The grader trusts no reply."""

import operator
import os
import random
import shutil
import signal
import socket
import sys
import threading
from importlib import import_module
from multiprocessing.context import BaseContext
from typing import Any, NoReturn

import nlpeval.checks
from evalcourse.sandbox.shell import StudentShell, losses, outputs, start_shell
from evalcourse.sandbox.wire import Inbox, decode, encode
from nlpeval.checks.diagnosis.search import examine
from nlpeval.checks.judging.calls import builtin_name, call_each
from nlpeval.notebook.errors import Error, error_of
from nlpeval.notebook.saved_run import SavedRun

MOST_ERRORS = 50
OPERATIONS: dict[str, Any] = {
    "getattr": getattr,
    "setattr": setattr,
    "getitem": operator.getitem,
    "setitem": operator.setitem,
    "contains": operator.contains,
    "isinstance": isinstance,
    "len": len,
    "iter": iter,
    "next": next,
    "str": str,
}


def _allow_harmless_calls() -> None:
    """Everyday code that would meet the confinement only by the way."""
    # A copy needs no mode or times of its own here.
    vars(shutil).update(dict.fromkeys(["copymode", "copystat"], lambda *args, **kwargs: None))
    # A ThreadPool asks for locks between processes, and there is only this one.
    for name in ("Lock", "RLock"):
        setattr(BaseContext, name, staticmethod(getattr(threading, name)))


def prepare() -> StudentShell:
    # The grader runs the real checks. A copy in a student's own cell must not stop that cell.
    nlpeval.checks.check = lambda *args, **kwargs: None
    for common in ("statistics", "nlpeval.data"):
        import_module(common)
    _allow_harmless_calls()
    return start_shell()


class Runner:
    def __init__(self, shell: StudentShell) -> None:
        self.shell = shell
        self.objects: dict[int, Any] = {}
        self.busy = False
        self.raised: dict[Error, None] = {}  # since the grader last asked, in order

    def refer(self, value: Any) -> int:
        self.objects[id(value)] = value
        return id(value)

    def run(self, source: str, shown: bool, saved: Any, newer_python: bool) -> list[Any]:
        outputs.reset()
        losses.next_cell(SavedRun.from_data(saved), newer_python)
        self.raised.clear()
        if not shown:
            self.shell.show_only()
        self.shell.run(source)
        lost = [[list(error), list(map(list, rest))] for error, rest in losses.in_this_cell]
        return [outputs.items if shown else [], outputs.capped, lost]

    def _note(self, error: BaseException) -> None:
        if len(self.raised) < MOST_ERRORS:
            self.raised[error_of(error)] = None

    def errors(self) -> list[Any]:
        raised, self.raised = self.raised, {}
        return list(map(list, raised))

    def get(self, name: str) -> Any:
        if name not in self.shell.user_ns:
            self._note(NameError(f"name {name!r} is not defined", name=name))
        return self.shell.user_ns[name]

    def call(self, function: Any, args: list[Any], kwargs: dict[str, Any]) -> list[Any]:
        """The arguments go back too, so that a test can see whether they were changed."""
        return [function(*args, **kwargs), [*args, *kwargs.values()]]

    def cases(self, function: Any, cases: list[Any], barred: list[str]) -> list[Any]:
        return [list(outcome) for outcome in call_each(function, cases, barred, self._note)]

    def examine(self, function: Any, task: str, *data: Any) -> Any:
        return examine(function, task, *data)

    def operate(self, operation: str, *operands: Any) -> Any:
        return OPERATIONS[operation](*operands)

    def _interrupt(self, *_: Any) -> None:
        if self.busy:
            raise KeyboardInterrupt

    def _reply(self, request: bytes) -> bytes:
        try:
            self.busy = True
            try:
                verb, *arguments = decode(request, self.objects.__getitem__)
                return encode(["", getattr(self, verb)(*arguments)], self.refer)
            finally:
                self.busy = False
        except BaseException as error:
            self._note(error)
            return encode([builtin_name(error), str(error)[:600]], self.refer)

    def serve(self, connection: socket.socket) -> NoReturn:
        try:
            signal.signal(signal.SIGINT, self._interrupt)
            sys.path.insert(0, "")
            random.seed(0)  # so that a regrade gives the same marks
            if numpy_random := sys.modules.get("numpy.random"):
                numpy_random.seed(0)
            inbox = Inbox(connection)
            connection.sendall(encode(["", None], self.refer))
            while True:
                if request := inbox.poll():
                    connection.sendall(self._reply(request))
        finally:
            os._exit(0)
