"""Worker processes that grade in parallel. One that dies costs only the submission in hand."""

import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.grading.launch import ONE_THREAD, python_command
from evalcourse.grading.result import Result
from nlpeval.notebook.reading import Submission

DEFAULT_TIMEOUT = 10.0
WORTH_A_WORKER = 8  # submissions, which take about as long to grade as a worker takes to start
Name = TypeVar("Name")


def default_jobs() -> int:
    return min(8, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


class _Worker:
    def __init__(self, scratch: str, confined: bool) -> None:
        self.process = subprocess.Popen(
            python_command("evalcourse.grading.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
            start_new_session=True,  # Ctrl+C is for the command, which then stops its workers
        )
        self.blueprint: Blueprint | None = None
        self._gaps: list[str] | CourseError | None = None
        self.send((scratch, confined))

    def send(self, message: Any) -> None:
        assert self.process.stdin
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()

    def _receive(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def gaps(self) -> list[str]:
        if self._gaps is None:
            try:
                self._gaps = self._receive()
            except EOFError:
                raise CourseError("The grader's processes did not start; see above.") from None
        if isinstance(self._gaps, CourseError):
            raise self._gaps
        return self._gaps

    def grade(self, work: Path | Submission, blueprint: Blueprint, timeout: float) -> Result:
        self.gaps()
        if self.blueprint is not blueprint:
            self.blueprint = blueprint
            self.send(blueprint)
        self.send((work, timeout))
        return self._receive()

    def stop(self) -> None:
        with suppress(psutil.Error):  # one that is still warming up would outlive its folder
            worker = psutil.Process(self.process.pid)
            worker.suspend()
            for server in worker.children():
                server.kill()
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


class Pool:
    """One worker warms up in the background from the moment this is made, and others as needed.

    Student code cannot read the `hidden` paths, even where they lie among Python's libraries.
    Where the system cannot enforce that, and this is root, student code runs as `user`.
    With None for `hidden`, nothing can be graded until they are given to `hide`.
    """

    def __init__(
        self,
        hidden: Iterable[Path] | None,
        jobs: int | None = None,
        confined: bool = sys.platform == "linux",
        user: int | None = None,
    ) -> None:
        self.scratch = tempfile.mkdtemp(prefix="evalcourse-")
        self.jobs, self.confined, self.user = jobs or default_jobs(), confined, user
        self.workers = [_Worker(self.scratch, confined)]
        self.idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        self.threads = ThreadPoolExecutor(self.jobs)
        self.closed = False
        if hidden is not None:
            self.hide(hidden)

    def hide(self, hidden: Iterable[Path]) -> None:
        self.confinement = [str(path) for path in hidden], self.user
        self.workers[0].send(self.confinement)
        self.idle.put(0)

    def _new_worker(self) -> _Worker:
        worker = _Worker(self.scratch, self.confined)
        worker.send(self.confinement)
        return worker

    def gaps(self) -> list[str]:
        """What this system does not enforce."""
        return self.workers[0].gaps()

    def _grade(self, work: Path | Submission, blueprint: Blueprint, timeout: float) -> Result:
        number = self.idle.get()
        try:
            return self.workers[number].grade(work, blueprint, timeout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if not self.closed:
                self.workers[number].stop()
                self.workers[number] = self._new_worker()
            return Result(failure="the grader's process died on this submission")
        finally:
            self.idle.put(number)

    def expect(self, submissions: int) -> None:
        """Start as many workers as they are worth."""
        while len(self.workers) < min(self.jobs, 1 + submissions // WORTH_A_WORKER):
            self.workers.append(self._new_worker())
            self.idle.put(len(self.workers) - 1)

    def grade_all(
        self,
        works: dict[Name, Path] | dict[Name, Submission],
        blueprint: Blueprint,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Iterator[tuple[Name, Result]]:
        """Results in the order that they finish."""
        self.expect(len(works))
        names = {
            self.threads.submit(self._grade, work, blueprint, timeout): name
            for name, work in works.items()
        }
        for future in as_completed(names):
            yield names.pop(future), future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closed = True
        self.threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.workers:
            worker.stop()
        self.threads.shutdown()
        with suppress(RecursionError):
            shutil.rmtree(self.scratch, ignore_errors=True)
