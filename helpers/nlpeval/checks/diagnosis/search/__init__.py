"""Experiments on a copy of a student's function. They run where the function lives.

In the grader that is the student's confined process, so requests and replies are plain data.
"""

import warnings
from functools import singledispatch
from typing import Any

from nlpeval.checks.diagnosis.search import lines, oddities, repairs
from nlpeval.checks.diagnosis.search.replica import CannotCopy, Replica

_TASKS: dict[str, Any] = {
    "entry_lines": lines.entry_lines,
    "leftover_raise": lines.leftover_raise,
    "oddities": oddities.oddities,
    "rehearsal": lines.rehearsal,
    "repairs": repairs.repairs,
    "suspect_lines": lines.suspect_lines,
}


@singledispatch
def examine(function: Any, task: str, *data: Any) -> Any:
    """The task's result, or [] if the function cannot safely be tried out."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _TASKS[task](Replica(function), *data)
        except (CannotCopy, RecursionError):
            return []
