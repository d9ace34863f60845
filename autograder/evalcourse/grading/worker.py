"""Runs the tests, for the pool. Student code runs in separate, confined processes."""

import os
import pickle
import sys
from pathlib import Path
from typing import Any

from evalcourse.course.blueprint import Blueprint
from evalcourse.errors import CourseError
from evalcourse.grading.judge import grade, grade_folder
from evalcourse.grading.launch import ForkingLauncher, Launcher, NotStarted
from evalcourse.grading.result import Result
from nlpeval.checks.keys.unit_files import key_of_unit, use_key
from nlpeval.notebook.reading import Submission, Unreadable

WORKER_MEMORY = 2 * 2**30


def _result(
    work: Path | Submission, blueprint: Blueprint, launcher: Launcher, timeout: float
) -> Result:
    try:
        if isinstance(work, Path):
            return grade_folder(work, blueprint, launcher, timeout)
        return grade(work, blueprint, launcher, timeout)
    except Unreadable as why:
        return Result(failure=str(why))
    except (OSError, NotStarted) as error:
        cause = getattr(error, "strerror", None) or error
        return Result(failure=f"the grader failed, through no fault of the notebook: {cause}")


def serve() -> None:
    """Both ends of these pipes are the instructor's own processes, so pickle is safe here."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(value: Any) -> None:
        pickle.dump(value, replies)
        replies.flush()

    scratch, confined = pickle.load(requests)
    launcher = ForkingLauncher(scratch) if confined else Launcher(scratch)
    try:
        launcher.confine(*pickle.load(requests))
    except NotStarted as cause:
        reply(CourseError(f"The grader cannot start on this system. {cause}"))
        return
    if confined:
        from evalcourse.sandbox.confine import limit_memory

        limit_memory(WORKER_MEMORY)
    reply(launcher.gaps())
    while True:
        request = pickle.load(requests)
        if isinstance(request, Blueprint):
            blueprint = request
            os.chdir(blueprint.folder)  # tests may open or import the unit's other files
            sys.path.insert(0, blueprint.folder)
            use_key(key_of_unit(Path(blueprint.folder), blueprint.unit))
            continue
        work, timeout = request
        reply(_result(work, blueprint, launcher, timeout))


if __name__ == "__main__":
    sys.dont_write_bytecode = True  # nbgrader would release a __pycache__ left in source/
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    try:
        serve()
    except (EOFError, BrokenPipeError):
        os._exit(0)
