"""Experiments on a copy of a student's function. They run where the function lives.

In the grader that is the student's confined process, so requests and replies are plain data.
"""

import warnings
from functools import singledispatch
from typing import Any

from nlpeval.checks.diagnosis.search.lines import (
    drawing_lines,
    entry_lines,
    leftover_raise,
    rehearsal,
)
from nlpeval.checks.diagnosis.search.pitfalls import pitfalls, unused_arguments
from nlpeval.checks.diagnosis.search.refusal import outside_refused
from nlpeval.checks.diagnosis.search.repairs import repair
from nlpeval.checks.diagnosis.search.replica import CannotCopy, Replica

_READINGS = drawing_lines, entry_lines, leftover_raise, unused_arguments
_TASKS: dict[str, Any] = {each.__name__: each for each in (*_READINGS, pitfalls, rehearsal, repair)}


@singledispatch
def examine(function: Any, task: str, *data: Any) -> Any:
    """The task's result, or [] if the function cannot safely be tried out."""
    with warnings.catch_warnings(), outside_refused():
        warnings.simplefilter("ignore")
        try:
            return _TASKS[task](Replica(function), *data)
        except (CannotCopy, RecursionError):
            return []
