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

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.grading.launch import ONE_THREAD, python_command
from evalcourse.grading.result import Result
from nlpeval.notebook.reading import Submission

DEFAULT_TIMEOUT = 10.0
Name = TypeVar("Name")


def default_jobs() -> int:
    return min(8, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


class _Worker:
    def __init__(self, settings: tuple[str, list[str], bool, int | None]) -> None:
        self.process = subprocess.Popen(
            python_command("evalcourse.grading.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
            start_new_session=True,  # Ctrl+C is for the command, which then stops its workers
        )
        self.blueprint: Blueprint | None = None
        self._gaps: list[str] | CourseError | None = None
        self._send(settings)

    def _send(self, message: Any) -> None:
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
            self._send(blueprint)
        self._send((work, timeout))
        return self._receive()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


class Pool:
    """Workers warm up in the background from the moment this is made.

    Student code cannot read the `hidden` paths, even where they lie among Python's libraries.
    Where the system cannot enforce that, and this is root, student code runs as `user`.
    """

    def __init__(
        self,
        hidden: Iterable[Path],
        jobs: int | None = None,
        confined: bool = sys.platform == "linux",
        user: int | None = None,
    ) -> None:
        self.scratch = tempfile.mkdtemp(prefix="evalcourse-")
        self.settings = (self.scratch, [str(path) for path in hidden], confined, user)
        self.workers = [_Worker(self.settings) for _ in range(jobs or default_jobs())]
        self.idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in range(len(self.workers)):
            self.idle.put(number)
        self.threads = ThreadPoolExecutor(len(self.workers))
        self.closed = False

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
                self.workers[number] = _Worker(self.settings)
            return Result(failure="the grader's process died on this submission")
        finally:
            self.idle.put(number)

    def grade_all(
        self,
        works: dict[Name, Path] | dict[Name, Submission],
        blueprint: Blueprint,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Iterator[tuple[Name, Result]]:
        """Results in the order that they finish."""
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
