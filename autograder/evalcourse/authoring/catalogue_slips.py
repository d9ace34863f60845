"""Slips in a catalogue entry that would make a check wrong without anything failing."""

import inspect

from evalcourse.catalogue import Exercise, Function
from evalcourse.errors import CourseError
from nlpeval.checks.judging.calls import run_cases


def refuse_slips(exercise: Exercise, solution: Function, answers: str) -> None:
    """A key takes a solution's error for the right result, so `answers` must mention the error."""
    name, cases = exercise.name, [*exercise.cases, *exercise.edge_cases]
    if isinstance(exercise.hints, str):
        raise CourseError(f'{name}: give the hints as a list, such as hints=["..."].')
    if not exercise.cases:
        raise CourseError(f"{name} has no cases, so any answer would pass its check.")
    signature = inspect.signature(solution)
    for case in cases:
        try:
            signature.bind(*case)
            fits = isinstance(case, tuple)
        except TypeError:
            fits = False
        if not fits:
            raise CourseError(
                f"{name}: the case {case!r:.80} is not a tuple of arguments for {name}{signature}. "
                "A single argument needs a comma after it, as in cases=[(3,), (5,)]."
            )
    for case, outcome in zip(cases, run_cases(solution, cases, []), strict=True):
        if outcome.error and outcome.error not in answers:
            raise CourseError(
                f"{name}: the solution raises {outcome.error} ({outcome.detail}) on the case "
                f"{case!r:.80}. Mend one of them or, if you mean it, name the error in the "
                "function's docstring."
            )
