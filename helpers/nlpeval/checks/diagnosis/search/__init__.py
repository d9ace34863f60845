"""Experiments on a copy of a student's function. They run where the function lives.

In the grader that is the student's confined process, so requests and replies are plain data.
"""

import warnings
from functools import singledispatch
from typing import Any

from nlpeval.checks.diagnosis.search import origins
from nlpeval.checks.diagnosis.search.crash_sites import rehearsal
from nlpeval.checks.diagnosis.search.pitfalls import pitfalls
from nlpeval.checks.diagnosis.search.refusal import outside_refused
from nlpeval.checks.diagnosis.search.repairs import repair
from nlpeval.checks.diagnosis.search.replica import CannotCopy, Replica

_ON_LINES = origins.call_lines, origins.crash_lines, origins.entry_lines, origins.result_lines
_ALL = *_ON_LINES, origins.leftover_raise, pitfalls, rehearsal, repair
_TASKS: dict[str, Any] = {task.__name__: task for task in _ALL}
_last: dict[str, tuple[Any, Any]] = {}  # an exercise's two checks mostly ask the same questions


@singledispatch
def examine(function: Any, task: str, *data: Any) -> Any:
    """The task's result, or [] if the function cannot safely be tried out."""
    with warnings.catch_warnings(), outside_refused():
        warnings.simplefilter("ignore")
        try:
            replica = Replica(function)
            asked = replica.fingerprint(), repr(data)
            if task not in _last or _last[task][0] != asked:
                replica.load()
                _last[task] = asked, _TASKS[task](replica, *data)
            return _last[task][1]
        except (CannotCopy, RecursionError):
            return []
