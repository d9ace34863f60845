"""Experiments on a copy of a student's function. They run where the function lives.

In the grader that is the student's confined process, so requests and replies are plain data.
"""

import warnings
from functools import singledispatch
from typing import Any

from nlpeval.checks.diagnosis.search import lines
from nlpeval.checks.diagnosis.search.pitfalls import pitfalls
from nlpeval.checks.diagnosis.search.refusal import outside_refused
from nlpeval.checks.diagnosis.search.repairs import repair
from nlpeval.checks.diagnosis.search.replica import CannotCopy, Replica

_ON_LINES = lines.drawing_lines, lines.entry_lines, lines.leftover_raise, lines.rehearsal
_TASKS: dict[str, Any] = {f.__name__: f for f in (*_ON_LINES, pitfalls, repair)}


@singledispatch
def examine(function: Any, task: str, *data: Any) -> Any:
    """The task's result, or [] if the function cannot safely be tried out."""
    with warnings.catch_warnings(), outside_refused():
        warnings.simplefilter("ignore")
        try:
            return _TASKS[task](Replica(function), *data)
        except (CannotCopy, RecursionError):
            return []
