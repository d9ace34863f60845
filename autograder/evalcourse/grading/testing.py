"""Run one test cell in the grader's process, against the student's names in theirs."""

import ast
import builtins
import io
import numbers
import signal
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any

from evalcourse.course.blueprint import Blueprint
from evalcourse.grading.remote import GRACE, TOO_SLOW, Stopped, StudentProcess, errors_raised
from nlpeval.checks import CheckFailed
from nlpeval.checks.judging.failures import failure_of
from nlpeval.checks.judging.hidden import HiddenTestFailed
from nlpeval.checks.judging.verdicts import Verdict
from nlpeval.notebook.errors import Error

LONGEST_MESSAGE = 2000


@dataclass
class Trial:
    score: float = 0.0
    printed: str = ""
    error: str = ""
    verdict: Verdict | None = None
    stopped: str = ""
    example: str = ""  # why a hidden test failed, in words that a student may see
    errors: list[Error] = field(default_factory=list)  # what the answer raised, if it lost marks


class Namespace(dict[str, Any]):
    """A test's globals. The master's imports and helpers come first: no student can swap them."""

    student: StudentProcess

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(__name__="__main__")
        self.trusted = blueprint.trusted
        self.asked_for = {name for slot in blueprint.slots if slot.is_answer for name in slot.names}

    def __missing__(self, name: str) -> Any:
        if name in self.trusted:
            exec(_compiled(self.trusted[name])[0], self)
            return self[name]
        if name not in self.asked_for and hasattr(builtins, name):
            return self.setdefault(name, getattr(builtins, name))
        return self.student.ask("get", name)


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType | None]:
    """The cell's statements, and apart from them a closing expression, as Jupyter would show it."""
    tree = ast.parse(source)
    last = tree.body[-1] if tree.body else None
    closing = None
    if isinstance(last, ast.Expr) and not source.rstrip().endswith(";"):
        tree.body.pop()
        closing = compile(ast.Expression(last.value), "<test>", "eval")
    return compile(tree, "<test>", "exec"), closing


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """A student's value can also keep a test itself busy: `list(range(10**12))`, say."""

    def ring(*_: Any) -> None:
        raise Stopped(TOO_SLOW)

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, seconds, GRACE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _credit(closing: Any, points: float) -> float:
    """As in nbgrader, a closing number is partial credit. An impossible one earns nothing."""
    if isinstance(closing, bool) or not isinstance(closing, numbers.Real):
        return points
    return float(closing) if 0 <= float(closing) <= points else 0.0


def run_test(source: str, points: float, namespace: Namespace, seconds: float) -> Trial:
    """The only path to a mark is the one on which the whole cell has run without an error."""
    trial, printed, student = Trial(), io.StringIO(), namespace.student
    try:
        with _alarm(seconds + 2 * GRACE), redirect_stdout(printed), redirect_stderr(printed):
            statements, closing = _compiled(source)
            exec(statements, namespace)
            earned = _credit(eval(closing, namespace) if closing else None, points)
        if not student.stopped:  # a bare `except:` in the test may have swallowed it
            trial.score = earned
    except CheckFailed as failure:
        trial.verdict, trial.error = failure.verdict, str(failure)
    except HiddenTestFailed as failure:
        trial.error = f"AssertionError: {str(failure)[:LONGEST_MESSAGE]}"
        trial.example = failure.example
    except Stopped as why:
        if not student.stopped:
            student.stopped = str(why)
            student.close()
    except (Exception, SystemExit) as error:
        trial.error = failure_of(error, source)
    if trial.error or trial.score != points:
        trial.errors = errors_raised(student)
    if student.stopped:
        trial.stopped, trial.error = student.stopped, f"Your code {student.stopped}."
    trial.printed = printed.getvalue()[:LONGEST_MESSAGE]
    return trial
